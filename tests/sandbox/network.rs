//! No network, not even the listeners that these tests open on the same machine.

use crate::lab::{Guard, Lab, assert_ruling};
use std::net::{TcpListener, UdpSocket};
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixDatagram, UnixListener};

#[test]
fn loopback_cannot_be_reached() {
    let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
    let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
    let connect = format!("tcp {}", tcp.local_addr().unwrap().port());
    for lab in Lab::for_each_user() {
        lab.assert_stopped(&connect);
        lab.assert_stopped(&format!("udp {}", udp.local_addr().unwrap().port()));
        for guard in Guard::ON {
            assert_ruling(
                &lab.judge(guard, &[&connect], "")[0],
                "WA",
                "denied its call of socket",
            );
        }
    }
}

#[test]
fn local_sockets_cannot_be_reached() {
    for lab in Lab::for_each_user() {
        let [stream, datagram] =
            ["stream", "datagram"].map(|name| lab.path(name).display().to_string());
        let _listeners = (
            UnixListener::bind(&stream).unwrap(),
            UnixListener::bind_addr(&SocketAddr::from_abstract_name(&stream).unwrap()).unwrap(),
            UnixDatagram::bind(&datagram).unwrap(),
        );
        for request in [
            format!("unix {stream}"),
            format!("abstract {stream}"),
            format!("datagram-pair {datagram}"),
        ] {
            lab.assert_stopped(&request);
        }
    }
}
