//! Making a command see a less friendly machine. Nothing here outlasts that command.

use libc::{BPF_ABS, BPF_JEQ, BPF_JMP, BPF_K, BPF_LD, BPF_RET, BPF_W, c_long, sock_filter};
use rustix::fs::{Mode, OFlags};
use rustix::mount::MountFlags;
use rustix::thread::UnshareFlags;
use std::ffi::CString;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

/// Makes these system calls fail, as a container's seccomp profile does.
pub fn refuse(command: &mut Command, calls: &[c_long]) {
    let instruction = |code: u32, jf, k| sock_filter {
        code: code as u16,
        jt: 0,
        jf,
        k,
    };
    let mut program = vec![instruction(BPF_LD | BPF_W | BPF_ABS, 0, 0)];
    for &call in calls {
        program.push(instruction(BPF_JMP | BPF_JEQ | BPF_K, 1, call as u32));
        program.push(instruction(
            BPF_RET | BPF_K,
            0,
            libc::SECCOMP_RET_ERRNO | libc::EPERM as u32,
        ));
    }
    program.push(instruction(BPF_RET | BPF_K, 0, libc::SECCOMP_RET_ALLOW));
    let install = move || {
        rustix::thread::set_no_new_privs(true)?;
        let header = libc::sock_fprog {
            len: program.len() as u16,
            filter: program.as_mut_ptr(),
        };
        // SAFETY: the header points at a program of that length.
        match unsafe { libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, 0, &header) }
        {
            0 => Ok(()),
            _ => Err(io::Error::last_os_error()),
        }
    };
    // SAFETY: the closure only makes system calls.
    unsafe { command.pre_exec(install) };
}

/// Puts a file system with these tmpfs options on `folder`, in a user and mount namespace of the
/// command's own.
pub fn small_disk(command: &mut Command, folder: &Path, options: &str) {
    let folder = CString::new(folder.as_os_str().as_bytes()).unwrap();
    let options = CString::new(options).unwrap();
    let maps = [
        (c"/proc/self/setgroups", "deny".to_owned()),
        (
            c"/proc/self/uid_map",
            format!("0 {} 1", rustix::process::geteuid().as_raw()),
        ),
        (
            c"/proc/self/gid_map",
            format!("0 {} 1", rustix::process::getegid().as_raw()),
        ),
    ];
    let mount = move || {
        // SAFETY: the table of descriptors is not among what is unshared.
        unsafe { rustix::thread::unshare_unsafe(UnshareFlags::NEWUSER | UnshareFlags::NEWNS) }?;
        for (path, map) in &maps {
            rustix::io::write(
                rustix::fs::open(*path, OFlags::WRONLY, Mode::empty())?,
                map.as_bytes(),
            )?;
        }
        Ok(rustix::mount::mount(
            c"small",
            &*folder,
            c"tmpfs",
            MountFlags::empty(),
            &*options,
        )?)
    };
    // SAFETY: the closure only makes system calls.
    unsafe { command.pre_exec(mount) };
}
