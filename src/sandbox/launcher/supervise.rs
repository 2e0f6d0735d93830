//! Watching one run until it ends, and making sure that all of it has.

use super::seccomp_supervisor::SeccompSupervisor;
use super::spawn::Child;
use super::sys::{self, Pass};
use super::{Launcher, meter};
use crate::sandbox::protocol::{Channel, Exit, Isolation, Request, Role, RunLimits, Status, Stop};
use rustix::event::{PollFd, PollFlags, Timespec};
use std::os::fd::AsFd;
use std::time::Duration;

/// The most threads, or threads and processes, that one run may have.
const MAX_TASKS: u64 = 512;
/// Time spent waiting for a core does not count toward the wall limit, up to this many times that
/// limit.
const MAX_STRETCH: u32 = 10;

pub fn supervise(
    launcher: &Launcher,
    child: &Child,
    limits: RunLimits,
    channel: &mut Channel,
) -> Exit {
    let (setup, pass) = (&launcher.setup, launcher.pass);
    let mut seccomp = SeccompSupervisor::new(setup.role, child.pid, limits.memory);
    let period = Duration::from_millis(if setup.role == Role::Solution { 10 } else { 40 });
    let (mut next_sample, mut peak) = (period, 0);
    let stop = loop {
        let listener = launcher
            .listener
            .as_ref()
            .map_or(child.pidfd.as_fd(), AsFd::as_fd);
        let mut watched = [child.pidfd.as_fd(), channel.as_fd(), listener]
            .map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN));
        let timeout = Timespec::try_from(next_sample.saturating_sub(child.started.elapsed())).ok();
        let _ = rustix::event::poll(&mut watched, timeout.as_ref());
        let [ended, told, asked] = watched.map(|polled| !polled.revents().is_empty());
        if ended {
            break None;
        }
        if told {
            // A request to kill, or the end of the socket: both mean the same here.
            let _ = channel.receive::<Request>();
            break Some(Stop::Asked);
        }
        if let Some(listener) = launcher.listener.as_ref().filter(|_| asked) {
            seccomp.answer(listener, pass);
            if seccomp.has_had_enough() {
                break Some(Stop::Denials);
            }
        }
        if child.started.elapsed() >= next_sample {
            if let Some(stop) = overrun(launcher, child, limits, &mut peak) {
                break Some(stop);
            }
            next_sample = child.started.elapsed() + period;
        }
    };
    let wall = child.started.elapsed();

    // The group is killed while its leader is still unreaped, so that the number cannot be
    // another's.
    if stop.is_some() || setup.role != Role::Solution || setup.isolation == Isolation::None {
        pass.kill(-child.pid);
        pass.kill(child.pid);
    }
    let (_, status, usage) = sys::reap(child.pid, 0);
    kill_children(pass);

    let time =
        |value: libc::timeval| Duration::new(value.tv_sec as u64, value.tv_usec as u32 * 1000);
    let files = if setup.role == Role::Solution {
        meter::scratch_bytes(setup, &[])
    } else {
        0
    };
    Exit {
        status: Status::from_raw(status),
        stop,
        cpu: time(usage.ru_utime) + time(usage.ru_stime),
        wall,
        memory: peak.max(1024 * usage.ru_maxrss as u64 + files),
        denied: seccomp.first_denied.map(str::to_owned),
    }
}

/// Takes a sample, and says which limit it breaks.
fn overrun(launcher: &Launcher, child: &Child, limits: RunLimits, peak: &mut u64) -> Option<Stop> {
    let setup = &launcher.setup;
    let is_alone = setup.role == Role::Solution && setup.isolation != Isolation::None;
    let pids = if is_alone {
        vec![child.pid]
    } else {
        meter::family(child.pid, MAX_TASKS as usize)
    };
    let sample = meter::sample(&pids, !is_alone);
    let files = meter::scratch_bytes(setup, &pids);
    // Page tables are a fraction of a percent of honest memory, but reading a sparse mapping grows
    // nothing else.
    let tables = if sample.page_tables > limits.memory / 4 {
        sample.page_tables
    } else {
        0
    };
    *peak =
        (sample.resident + tables + if setup.role == Role::Helper { 0 } else { files }).max(*peak);
    let elapsed = child.started.elapsed();
    let waited = || {
        pids.iter()
            .map(|&pid| meter::time_kept_waiting(pid))
            .max()
            .unwrap_or_default()
    };
    if *peak > limits.memory {
        Some(Stop::Memory)
    } else if sample.cpu > limits.cpu {
        Some(Stop::Cpu)
    } else if elapsed > limits.wall
        && (elapsed / MAX_STRETCH > limits.wall || elapsed > limits.wall + waited())
    {
        Some(Stop::Wall)
    } else if sample.tasks > MAX_TASKS {
        Some(Stop::Tasks)
    } else {
        (files > setup.scratch_bytes).then_some(Stop::Scratch)
    }
}

/// Kills and reaps this process's children, and the orphans that become its children meanwhile.
pub fn kill_children(pass: Pass) {
    loop {
        match sys::reap(-1, libc::WNOHANG).0 {
            ..0 => return,
            0 => {
                let children = meter::children(std::process::id() as i32);
                if children.is_empty() {
                    // This kernel does not list children. Those in the run's group have been killed
                    // all the same.
                    return;
                }
                for &child in &children {
                    pass.kill(-child);
                    pass.kill(child);
                }
                sys::reap(children[0], 0);
            }
            _ => {}
        }
    }
}
