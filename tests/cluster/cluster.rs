//! A real Slurm of one node, in namespaces of its own: it has no network but its own loopback, and
//! ends with the test.

use crate::gated::wait_until;
use crate::support::{Outcome, Workspace, needs};
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::{Child, Command, Stdio};

/// This is the first process of its PID namespace, so the daemons and jobs end when its input does.
const BOOT: &str = r#"set -e
hostname localhost
ip link set lo up
# Slurm's address look-up fails where 127.0.0.1 is the only address.
ip address add 127.0.0.2/8 dev lo
(umask 077; head -c 128 /dev/urandom >munge.key)
munged --foreground --force --key-file="$PWD/munge.key" --socket="$PWD/munge.socket" \
    --pid-file="$PWD/munge.pid" --seed-file="$PWD/munge.seed" &
until [ -S munge.socket ]; do kill -0 $!; sleep 0.05; done
slurmctld -D &
slurmd -D -N node &
touch started
read -r _
"#;

const CONFIG: &str = "ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthType=auth/munge
AuthInfo=socket=@/munge.socket
StateSaveLocation=@/state
SlurmdSpoolDir=@/spool
SlurmctldPidFile=@/slurmctld.pid
SlurmdPidFile=@/slurmd.pid
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
JobAcctGatherType=jobacct_gather/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1,sched_min_interval=0
SlurmdParameters=config_overrides
MessageTimeout=60
ReturnToService=2
NodeName=node NodeAddr=127.0.0.1 NodeHostname=localhost CPUs=4
PartitionName=main Nodes=node Default=YES State=UP
PartitionName=other Nodes=node State=UP
";

/// slurmd looks for cgroups even when no plugin uses them. This shows it an empty folder instead of
/// the machine's.
const NO_CGROUPS: &str = "CgroupPlugin=cgroup/v1\nCgroupMountpoint=@/empty\n";

pub struct Cluster {
    home: Workspace,
    boot: Child,
}

impl Cluster {
    /// `None` where the test has to be skipped.
    pub fn start() -> Option<Cluster> {
        let tools = [
            "python3",
            "unshare",
            "nsenter",
            "ip",
            "munged",
            "slurmctld",
            "slurmd",
            "sbatch",
        ];
        let is_root = rustix::process::geteuid().is_root();
        if !tools.into_iter().all(needs) || !(is_root || needs("a way to start Slurm without root"))
        {
            return None;
        }
        let home = Workspace::new();
        let root = home.root().to_str().unwrap();
        home.write("slurm.conf", CONFIG.replace('@', root))
            .write("cgroup.conf", NO_CGROUPS.replace('@', root));
        fs::set_permissions(root, fs::Permissions::from_mode(0o755)).unwrap();
        ["state", "spool", "empty"]
            .into_iter()
            .for_each(|name| fs::create_dir(home.path(name)).unwrap());
        let log = fs::File::create(home.path("log")).unwrap();
        let mut unshare = Command::new("unshare");
        unshare.args(["-npuf", "--mount-proc", "--kill-child", "sh", "-c", BOOT]);
        unshare
            .current_dir(root)
            .env("SLURM_CONF", home.path("slurm.conf"));
        let boot = unshare
            .stdin(Stdio::piped())
            .stdout(log.try_clone().unwrap())
            .stderr(log)
            .spawn()
            .unwrap();
        let mut cluster = Cluster { home, boot };
        wait_until("the daemons start", || {
            assert!(
                cluster.boot.try_wait().unwrap().is_none(),
                "Slurm did not start"
            );
            cluster.home.path("started").exists()
        });
        wait_until("the node is idle", || {
            cluster.call("sinfo --noheader --format=%t").stdout.trim() == "idle"
        });
        Some(cluster)
    }

    /// The same command, in the cluster's network. It is still the process that is spawned, and so
    /// can be signalled.
    pub fn enter(&self, command: &Command) -> Command {
        let mut entered = Command::new("nsenter");
        entered.args([
            "--net",
            "--uts",
            "--target",
            &self.boot.id().to_string(),
            "--",
        ]);
        entered
            .arg(command.get_program())
            .args(command.get_args())
            .stdin(Stdio::null());
        entered.current_dir(command.get_current_dir().unwrap_or(self.home.root()));
        for (name, value) in command.get_envs() {
            match value {
                Some(value) => entered.env(name, value),
                None => entered.env_remove(name),
            };
        }
        entered.env("SLURM_CONF", self.home.path("slurm.conf"));
        entered
    }

    /// Runs one of Slurm's commands.
    pub fn call(&self, line: &str) -> Outcome {
        let words: Vec<&str> = line.split_whitespace().collect();
        Outcome::of(&mut self.enter(Command::new(words[0]).args(&words[1..])))
    }

    /// A line in `squeue`'s format for each task there has been, in order.
    pub fn history(&self, format: &str) -> Vec<String> {
        let listed = self.call(&format!(
            "squeue --noheader --array --states=all --format={format}"
        ));
        let mut lines: Vec<String> = listed.exits(0).stdout.lines().map(str::to_owned).collect();
        lines.sort();
        lines
    }

    pub fn wait_for_empty_queue(&self) {
        wait_until("the queue is empty", || {
            self.call("squeue --noheader").exits(0).stdout.is_empty()
        });
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        // This closes its input first.
        let _ = self.boot.wait();
        if std::thread::panicking() {
            eprintln!("--- Slurm's log\n{}", self.home.read("log"));
        }
    }
}
