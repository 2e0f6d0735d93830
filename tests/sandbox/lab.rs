//! Running the probe (`probe.c`) in each role, under each isolation, as each user.
//!
//! The probe is installed as two languages whose sources are requests: `.run` files are tried when
//! they run, and `.build` files when they are compiled. So no call has to wait for a real compiler.

use crate::machine;
use crate::support::{HARDCASE, Outcome, Workspace};
use serde_json::Value;
use std::io::Write;
use std::os::unix::fs::{MetadataExt, PermissionsExt, lchown};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs, io, ops};
use tempfile::TempDir;
use walkdir::WalkDir;

pub const PROBE_SOURCE: &str = include_str!("probe.c");
const NOBODY: u32 = 65534;
const LANGUAGES: &str = r#"format = 1

[run-probe]
name = "Probe"
extensions = ["run"]
programs = ["probe"]
run = ["{tool}", "{dir}/{source}"]

[build-probe]
name = "Probe as a compiler"
extensions = ["build"]
programs = ["probe"]
build = ["{tool}", "{source}", "fail"]
run = ["{tool}", "{dir}/{source}"]
"#;

static PROBE: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let draft = folder.join(format!("probe-{}", std::process::id()));
    let probe = folder.join("probe");
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/sandbox/probe.c");
    Outcome::of(
        Command::new("cc")
            .args([source, "-pthread", "-o"])
            .arg(&draft),
    )
    .exits(0);
    fs::rename(draft, &probe).unwrap();
    probe
});

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Guard {
    Namespaces,
    Landlock,
    Off,
}

impl Guard {
    pub const ON: [Guard; 2] = [Guard::Namespaces, Guard::Landlock];
    pub const ALL: [Guard; 3] = [Guard::Namespaces, Guard::Landlock, Guard::Off];

    /// What results call it.
    pub fn name(self) -> &'static str {
        ["namespaces", "landlock", "none"][self as usize]
    }

    pub fn apply(self, command: &mut Command) {
        match self {
            Guard::Namespaces => {}
            Guard::Landlock => machine::refuse(command, &[libc::SYS_unshare]),
            Guard::Off => drop(command.arg("--no-sandbox")),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Submission,
    Compiler,
    Jury,
}

impl Role {
    pub const ALL: [Role; 3] = [Role::Submission, Role::Compiler, Role::Jury];
}

/// A workspace that belongs to one user, with a cache and a temporary folder of its own.
pub struct Lab {
    workspace: Workspace,
    /// Programs for that user to run. They may be hard links, so their owner is never changed.
    tools: TempDir,
    other_user: Option<u32>,
}

impl ops::Deref for Lab {
    type Target = Workspace;

    fn deref(&self) -> &Workspace {
        &self.workspace
    }
}

impl Lab {
    /// For whoever runs the tests.
    pub fn new() -> Lab {
        let lab = Lab {
            workspace: Workspace::new(),
            tools: TempDir::new().unwrap(),
            other_user: None,
        };
        fs::set_permissions(lab.tools.path(), fs::Permissions::from_mode(0o755)).unwrap();
        lab.install(Path::new(HARDCASE), "hardcase");
        lab.install(&PROBE, "probe");
        lab.write(".config/hardcase/languages.toml", LANGUAGES)
            .write("stdin.run", "stdin")
            .write("echo.run", "echo");
        fs::create_dir(lab.path("tmp")).unwrap();
        lab
    }

    /// One for whoever runs the tests and, if that is root, one for an ordinary user.
    pub fn for_each_user() -> impl Iterator<Item = Lab> {
        let users = [None]
            .into_iter()
            .chain(rustix::process::geteuid().is_root().then_some(Some(NOBODY)));
        users.map(|other_user| Lab {
            other_user,
            ..Lab::new()
        })
    }

    /// Root's Rust is usually in root's home, so an ordinary user gets a copy.
    pub fn install_rust(&self) {
        if self.other_user.is_some() {
            let printed = Outcome::of(Command::new("rustc").args(["--print", "sysroot"])).stdout;
            let sysroot = Path::new(printed.trim());
            if !is_public(sysroot) {
                fs::create_dir_all(self.tools.path().join("rust/bin")).unwrap();
                self.install(&sysroot.join("bin/rustc"), "rust/bin/rustc");
                self.install(&sysroot.join("lib"), "rust/lib");
            }
        }
    }

    /// Copies with `cp`: a file that this process wrote could still be open in another test's fork,
    /// and so not run.
    fn install(&self, from: &Path, name: &str) {
        let to = self.tools.path().join(name);
        let copy = |how| Outcome::of(Command::new("cp").arg(how).arg(from).arg(&to));
        if copy("-RTl").code != Some(0) {
            copy("-RT").exits(0);
        }
    }

    pub fn probe(&self) -> PathBuf {
        self.tools.path().join("probe")
    }

    pub fn cache(&self) -> PathBuf {
        self.path("cache")
    }

    pub fn forget_builds(&self) {
        let _ = fs::remove_dir_all(self.cache().join("v1/builds"));
    }

    /// `program`, set to run as this lab's user, who is given all that the workspace holds by now.
    fn as_user(&self, program: PathBuf) -> Command {
        let mut command = Command::new(program);
        let template = self.workspace.command();
        command.envs(
            template
                .get_envs()
                .filter_map(|(name, value)| Some((name, value?))),
        );
        command
            .current_dir(self.root())
            .stdin(std::process::Stdio::null())
            .env_remove("CLICOLOR_FORCE");
        command.env_remove("HARDCASE_LANGUAGES");
        command
            .env("HARDCASE_CACHE", self.cache())
            .env("TMPDIR", self.path("tmp"));
        let mut path: Vec<_> = env::split_paths(&env::var_os("PATH").unwrap()).collect();
        if let Some(user) = self.other_user {
            for entry in WalkDir::new(self.root()).into_iter().flatten() {
                let _ = lchown(entry.path(), Some(user), Some(user));
            }
            path.retain(|folder| is_public(folder));
            command.uid(user).gid(user).env("HOME", self.root());
        }
        let own = [
            self.tools.path().to_owned(),
            self.tools.path().join("rust/bin"),
        ];
        command.env(
            "PATH",
            env::join_paths(own.into_iter().chain(path)).unwrap(),
        );
        command
    }

    /// hardcase with the words of `line` as its arguments, on the machine as it is.
    pub fn plain(&self, line: &str) -> Command {
        let mut command = self.as_user(self.tools.path().join("hardcase"));
        command.args(line.split_whitespace());
        command
    }

    pub fn hardcase(&self, guard: Guard, line: &str) -> Command {
        let mut command = self.plain(line);
        guard.apply(&mut command);
        command
    }

    pub fn call(&self, guard: Guard, line: &str) -> Outcome {
        Outcome::of(&mut self.hardcase(guard, line))
    }

    /// The probe with no hardcase around it, set to try `request`.
    pub fn directly(&self, request: &str) -> Command {
        self.write("direct/request", request);
        let mut command = self.as_user(self.probe());
        command.arg("request").current_dir(self.path("direct"));
        command
    }

    /// Writes the problem `asks`, with a test for each request, on which `stdin.run` is right if it
    /// says "yes".
    pub fn ask_problem(&self, requests: &[&str]) {
        let _ = fs::remove_dir_all(self.path("asks"));
        for (index, request) in requests.iter().enumerate() {
            self.write(format!("asks/{index}.in"), format!("{request}\n"))
                .write(format!("asks/{index}.ans"), "yes\n");
        }
    }

    /// The results of a submission that tries each request in a test of its own, one after the
    /// other.
    #[track_caller]
    pub fn judge(&self, guard: Guard, requests: &[&str], options: &str) -> Vec<Value> {
        self.ask_problem(requests);
        let outcome = self.call(
            guard,
            &format!("judge asks stdin.run --json --all-tests -j1 {options}"),
        );
        let result = outcome.json();
        assert_eq!(result["isolation"], guard.name(), "{outcome}");
        let tests = result["tests"].as_array().unwrap();
        assert_eq!(tests.len(), requests.len(), "{outcome}");
        tests.clone()
    }

    /// The call in which the probe tries `request` in `role`. [`said`] finds its words in the
    /// outcome.
    pub fn asking(&self, guard: Guard, role: Role, request: &str) -> Command {
        self.ask_problem(&[request]);
        self.write("request.build", request);
        self.write("jury/problem.toml", "format = 1\nsolver = \"solver.run\"\n")
            .write("jury/solver.run", "stdin");
        let line = match role {
            Role::Submission => "judge asks stdin.run --json --checker echo.run --time-limit 30s",
            Role::Compiler => "judge asks request.build --json",
            Role::Jury => "solve jury asks/0.in --json",
        };
        self.hardcase(guard, line)
    }

    /// Whether `request` works.
    #[track_caller]
    pub fn can(&self, guard: Guard, role: Role, request: &str) -> bool {
        said(&Outcome::of(&mut self.asking(guard, role, request)))
    }

    /// In each of `roles`, `request` fails under both isolations and works with none. `prepare`
    /// precedes each try.
    #[track_caller]
    pub fn assert_stopped_with(
        &self,
        roles: &[Role],
        request: &str,
        prepare: impl Fn(&mut Command),
    ) {
        for &role in roles {
            for guard in Guard::ALL {
                let mut command = self.asking(guard, role, request);
                prepare(&mut command);
                let outcome = Outcome::of(&mut command);
                let user = self.other_user;
                assert_eq!(
                    said(&outcome),
                    guard == Guard::Off,
                    "`{request}`, {role:?}, {guard:?}, {user:?}\n{outcome}"
                );
            }
        }
    }

    /// In every role, `request` fails under both isolations and works with none.
    #[track_caller]
    pub fn assert_stopped(&self, request: &str) {
        self.assert_stopped_with(&Role::ALL, request, |_| {});
    }

    /// Whether this kernel has what `request` needs. If not, that is announced.
    pub fn kernel_offers(&self, request: &str) -> bool {
        let offers = Outcome::of(&mut self.directly(request)).stdout == "yes\n";
        if !offers {
            let notice =
                format!("skipped the probe `{request}`: it fails here even with no sandbox\n");
            io::stderr().write_all(notice.as_bytes()).unwrap();
        }
        offers
    }
}

/// What the probe answered in a call that [`Lab::asking`] made.
#[track_caller]
pub fn said(outcome: &Outcome) -> bool {
    let result = outcome.json();
    match result["answer"]
        .as_str()
        .or(result["message"].as_str())
        .and_then(|words| words.lines().next())
    {
        Some("yes") => true,
        Some("no") => false,
        _ => panic!("the probe did not answer\n{outcome}"),
    }
}

/// A test's result has this verdict, and these words in its message.
#[track_caller]
pub fn assert_ruling(test: &Value, verdict: &str, words: &str) {
    let is_so = test["verdict"] == verdict && test["message"].as_str().unwrap().contains(words);
    assert!(is_so, "expected {verdict} with {words:?}: {test}");
}

fn is_public(folder: &Path) -> bool {
    folder
        .ancestors()
        .all(|folder| fs::metadata(folder).is_ok_and(|folder| folder.mode() & 1 != 0))
}
