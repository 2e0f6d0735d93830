//! `hardcase receive`, with a client of our own.

use crate::running::Running;
use crate::support::{SUM_C, Workspace};
use serde_json::{Value, json};
use std::io::{self, Write};
use std::net::{TcpListener, TcpStream};

struct Server {
    _running: Running,
    address: String,
}

impl Server {
    fn start(space: &Workspace) -> Server {
        let running = Running::start(space.command(), "receive got --port 0");
        let said = running.until("listening on ");
        let address = said
            .split(' ')
            .find(|word| word.starts_with("127.0.0.1:"))
            .unwrap();
        Server {
            address: address.trim_end_matches(':').to_owned(),
            _running: running,
        }
    }

    /// The status code of the response.
    fn request(&self, headers: &str, body: &str) -> String {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        write!(stream, "POST / HTTP/1.1\r\n{headers}\r\n{body}").unwrap();
        io::read_to_string(stream).unwrap()[9..12].to_owned()
    }

    fn post(&self, headers: &str, task: &Value) -> String {
        let body = task.to_string();
        self.request(
            &format!("{headers}Content-Length: {}\r\n", body.len()),
            &body,
        )
    }
}

fn task(name: &str, answer: &str) -> Value {
    json!({
        "name": name, "group": "Round 1", "url": "https://judge.example/1", "interactive": false,
        "memoryLimit": 64, "timeLimit": 1500, "testType": "single",
        "input": { "type": "stdin" }, "output": { "type": "stdout" },
        "tests": [{ "input": "1 2\n", "output": answer }, { "input": "2 2", "output": "4" }],
        "batch": { "id": "b", "size": 2 },
    })
}

#[test]
fn a_contest_becomes_folders_that_can_be_judged() {
    let space = Workspace::new();
    let server = Server::start(&space);
    let mut farm = task("B. 소 \"farm\"", "3\n");
    farm["output"] = json!({ "type": "file", "fileName": "cow.out" });
    for task in [task("A. Sum", "3\n"), farm] {
        assert_eq!(
            server.post("Host: localhost:1\r\nOrigin: moz-extension://x\r\n", &task),
            "200"
        );
    }
    assert_eq!(space.list("got"), ["A-Sum", "B-소-farm"]);
    space.write("a.c", SUM_C);
    let json = space
        .run("judge got/A-Sum a.c --json")
        .verdict_is("AC")
        .json();
    assert_eq!(
        [
            &json["passed"],
            &json["time_limit_ms"],
            &json["memory_limit_kib"]
        ],
        [2, 1500, 65536]
    );
    space
        .run("judge got/B-소-farm a.c --json")
        .message_has("cow.out");
}

#[test]
fn nothing_is_overwritten_and_no_name_leads_outside() {
    let space = Workspace::new();
    let server = Server::start(&space);
    for (name, answer) in [
        ("A", "3"),
        ("A", "3"),
        ("A", "5"),
        ("../../x", "3"),
        ("/", "3"),
    ] {
        assert_eq!(server.post("", &task(name, answer)), "200");
    }
    assert_eq!(space.list("got"), ["A", "A-2", "problem", "x"]);
    assert_eq!(space.read("got/A/samples/1.ans"), "3\n");
    assert_eq!(space.list(""), ["got"]);
}

#[test]
fn pages_large_bodies_and_other_json_are_refused() {
    let space = Workspace::new();
    let server = Server::start(&space);
    for header in [
        "Origin: https://page.example",
        "origin: null",
        "Host: page.example",
    ] {
        assert_eq!(
            server.post(&format!("{header}\r\n"), &task("A", "3")),
            "403"
        );
    }
    assert_eq!(server.request("Content-Length: 99999999999\r\n", ""), "413");
    assert_eq!(server.post("", &json!({ "name": "A" })), "400");
    assert!(space.list("got").is_empty());
    assert_eq!(server.post("", &task("A", "3")), "200");
}

#[test]
fn a_port_in_use_comes_with_advice() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port();
    Workspace::new()
        .run(&format!("receive --port {port}"))
        .exits(2)
        .stderr_has("--port");
}
