//! The keeper and the launcher: the processes on the far side of a sandbox's socket.

mod bpf;
mod filter;
mod footprint;
mod landlock;
mod meter;
mod namespaces;
mod seccomp_supervisor;
mod spawn;
mod supervise;
mod sys;

use super::protocol::{Channel, Isolation, MAX_DESCRIPTORS, Reply, Request, Role, Setup};
use super::scratch;
use footprint::Footprint;
pub use meter::program_is_asleep;
use rustix::process::{self, Signal};
use std::fs::{DirBuilder, File};
use std::io;
use std::os::fd::{FromRawFd, OwnedFd};
use std::os::unix::fs::DirBuilderExt;
use sys::{Context, Pass};

/// The `argv[0]` under which hardcase executes itself.
pub const LAUNCHER_NAME: &str = "hardcase-launcher";

/// Does not return if this process was started as a sandbox's keeper.
pub fn become_launcher_if_asked() {
    if std::env::args_os()
        .next()
        .is_none_or(|name| name != LAUNCHER_NAME)
    {
        return;
    }
    // SAFETY: hardcase made descriptor 0 the socket, and nothing else in this process uses standard
    // input.
    let mut channel = Channel::new(unsafe { OwnedFd::from_raw_fd(0) });
    if let Err(error) = keep(&mut channel) {
        let _ = channel.send(&Reply::Failed(error.to_string()), &[]);
    }
    sys::exit()
}

/// Whether this process was started with SIGHUP ignored, as `nohup` does.
pub fn hangup_is_ignored() -> bool {
    sys::is_ignored(libc::SIGHUP)
}

/// The keeper's life. It also returns in the launcher, which it forks.
fn keep(channel: &mut Channel) -> io::Result<()> {
    sys::forget_inheritance();
    let (setup, _): (Setup, _) = channel.receive()?;
    if setup.isolation == Isolation::Namespaces {
        namespaces::enter()?;
    } else {
        process::set_child_subreaper(Some(process::getpid()))?;
        if let Err(error) = DirBuilder::new().mode(0o700).create(&setup.scratch) {
            let cause = format!(
                "cannot create the scratch folder {}: {error}",
                setup.scratch.display()
            );
            return channel.send(&Reply::NoScratch(cause), &[]);
        }
    }
    // SAFETY: this process has one thread.
    let launcher = unsafe { libc::fork() };
    if launcher == 0 {
        return Launcher::set_up(setup)?.serve(channel);
    }
    let forked = sys::check(launcher.into()).context("cannot fork");
    if forked.is_ok() {
        sys::reap(launcher, 0);
    }
    if setup.isolation != Isolation::Namespaces {
        // If the launcher was killed, its runs are this process's children now.
        supervise::kill_children(Pass::NONE);
        let _ = scratch::empty(&setup.scratch).and_then(|()| std::fs::remove_dir(&setup.scratch));
    }
    forked.map(drop)
}

/// What the launcher keeps between runs.
struct Launcher {
    setup: Setup,
    pass: Pass,
    /// Where the filter sends the calls that need a decision.
    listener: Option<OwnedFd>,
    /// The Landlock rules that each run takes on.
    ruleset: Option<OwnedFd>,
    root: Option<namespaces::Root>,
    /// Keeps descriptor 3 taken, so that received descriptors never sit where the program wants
    /// others.
    _placeholder: OwnedFd,
}

impl Launcher {
    fn set_up(mut setup: Setup) -> io::Result<Launcher> {
        const { assert!(MAX_DESCRIPTORS == 4) };
        let _placeholder = File::open("/dev/null")?.into();
        let footprint = (setup.role == Role::Solution).then(Footprint::open);
        let (mut root, mut ruleset) = (None, None);
        if setup.isolation == Isolation::Namespaces {
            process::set_parent_process_death_signal(Some(Signal::KILL))?;
            root = Some(namespaces::Root::build(&setup)?);
        } else {
            process::set_child_subreaper(Some(process::getpid()))?;
        }
        if setup.isolation == Isolation::Landlock {
            ruleset = Some(landlock::ruleset(&setup)?);
            sys::drop_capabilities()?;
        }
        let (mut pass, mut listener) = (Pass::NONE, None);
        if setup.isolation != Isolation::None {
            process::set_dumpable_behavior(process::DumpableBehavior::NotDumpable)?;
            rustix::thread::set_no_new_privs(true)?;
            pass = Pass::random()?;
            listener = filter::install(&setup, pass).context("cannot install a seccomp filter")?;
        }
        setup.plan = Default::default();
        if let Some(footprint) = footprint {
            footprint.shed();
        }
        Ok(Launcher {
            setup,
            pass,
            listener,
            ruleset,
            root,
            _placeholder,
        })
    }

    /// Runs programs until hardcase has gone.
    fn serve(mut self, channel: &mut Channel) -> io::Result<()> {
        channel.send(&Reply::Ready, &[])?;
        let mut stack = spawn::Stack::new();
        loop {
            let (Request::Start(command), descriptors) = channel.receive()? else {
                continue;
            };
            if let Some(root) = &mut self.root {
                root.prepare_run(&self.setup, self.pass)?;
            } else if self.setup.role == Role::Solution {
                scratch::empty(&self.setup.scratch).context("cannot empty the scratch folder")?;
            }
            let reply = match spawn::spawn(&self, &command, descriptors, &mut stack) {
                Ok(child) => match supervise::supervise(&self, &child, command.limits, channel) {
                    _ if meter::has_met_full_disk(&self.setup) => Reply::NoScratch(format!(
                        "the disk that holds {} is full",
                        self.setup.scratch.display()
                    )),
                    exit => Reply::Ended(exit),
                },
                Err(error) => Reply::Failed(format!("cannot start {}: {error}", command.argv[0])),
            };
            channel.send(&reply, &[])?;
        }
    }
}
