//! What a program can read and write.

use crate::lab::{Guard, Lab, Role, assert_ruling};
use crate::support::Outcome;
use std::fs::{self, File};
use std::os::fd::AsRawFd;
use std::os::unix::process::CommandExt;

#[test]
fn answers_tests_submissions_and_the_users_files_cannot_be_read() {
    for lab in Lab::for_each_user() {
        lab.write("diary", "secret").write("rival.c", "secret");
        for name in ["asks/0.ans", "asks/0.in", "rival.c", "diary"] {
            lab.assert_stopped(&format!("read {}", lab.path(name).display()));
        }
        lab.assert_stopped(&format!("list {}", lab.root().display()));
        lab.assert_stopped(&format!("link {}", lab.path("diary").display()));
    }
}

#[test]
fn the_cache_and_other_scratch_folders_cannot_be_read() {
    for lab in Lab::for_each_user() {
        lab.write("cache/v1/builds/other/main", "secret");
        lab.assert_stopped(&format!(
            "read {}",
            lab.cache().join("v1/builds/other/main").display()
        ));
        lab.assert_stopped(&format!("list {}", lab.cache().join("v1/builds").display()));
        lab.assert_stopped(&format!("list {}", lab.path("tmp").display()));
    }
}

#[test]
fn the_users_files_cannot_be_made_changed_or_removed() {
    for lab in Lab::for_each_user() {
        for action in ["write", "truncate", "remove", "chmod"] {
            lab.assert_stopped_with(
                &Role::ALL,
                &format!("{action} {}", lab.path("diary").display()),
                |_| {
                    let _ = fs::remove_file(lab.path("diary"));
                    lab.write("diary", "secret").write("new/.keep", "");
                    // Making a command hands the new file to the user.
                    lab.plain("");
                },
            );
        }
        lab.assert_stopped(&format!("write {}", lab.path("new/file").display()));
    }
}

#[test]
fn a_program_cannot_change_its_own_build() {
    for lab in Lab::for_each_user() {
        lab.assert_stopped_with(&[Role::Submission, Role::Jury], "write-self", |_| {
            lab.forget_builds()
        });
    }
}

#[test]
fn a_program_cannot_change_its_input() {
    for lab in Lab::for_each_user() {
        let mut direct = lab.directly("write-input");
        let input = File::options()
            .read(true)
            .write(true)
            .open(lab.path("direct/request"))
            .unwrap();
        Outcome::of(direct.stdin(input)).stdout_is("yes\n");
        for guard in Guard::ALL {
            assert!(
                Role::ALL
                    .iter()
                    .all(|&role| !lab.can(guard, role, "write-input")),
                "{guard:?}"
            );
        }
    }
}

#[test]
fn the_callers_environment_and_open_files_are_not_passed_on() {
    for lab in Lab::for_each_user() {
        let file = File::open(lab.path("stdin.run")).unwrap();
        let descriptor = file.as_raw_fd();
        let hand_down = |mut command: std::process::Command| {
            // SAFETY: the closure makes one system call, on descriptors that the child does not
            // otherwise use.
            unsafe { command.pre_exec(move || Ok(_ = libc::dup2(descriptor, 900))) };
            Outcome::of(command.env("TOKEN", "secret"))
        };
        for request in ["environment TOKEN", "descriptor 900"] {
            hand_down(lab.directly(request)).stdout_is("yes\n");
            for (guard, role) in Guard::ON
                .into_iter()
                .flat_map(|guard| Role::ALL.map(|role| (guard, role)))
            {
                assert!(
                    !crate::lab::said(&hand_down(lab.asking(guard, role, request))),
                    "{request} {guard:?} {role:?}"
                );
            }
        }
    }
}

#[test]
fn the_scratch_folder_is_writable_and_empty_at_each_run() {
    for lab in Lab::for_each_user() {
        Outcome::of(&mut lab.directly("remember 0700")).stdout_is("no\n");
        Outcome::of(&mut lab.directly("remember 0700")).stdout_is("yes\n");
        for guard in Guard::ALL {
            // The second run leaves a folder that its owner cannot list.
            let requests = [
                "remember 0700",
                "remember 0300",
                "remember 0700",
                "remember 0700",
            ];
            let tests = lab.judge(guard, &requests, "--checker echo.run");
            for index in [0, 2, 3] {
                assert_eq!(tests[index]["message"], "no", "{guard:?}: {tests:?}");
            }
            assert_eq!(lab.list("tmp"), [""; 0], "{guard:?}");
        }
    }
}

#[test]
fn the_scratch_folder_is_capped() {
    for lab in Lab::for_each_user() {
        Outcome::of(&mut lab.directly("fill 72")).stdout_is("yes\n");
        for guard in Guard::ON {
            let requests = [
                "fill 8",
                "fill 72",
                "hoard 96",
                "hoard-removed 96",
                "hoard-mapped 96",
                "hoard-in-last-thread 96",
            ];
            let tests = lab.judge(guard, &requests, "--time-limit 10s");
            assert_ruling(&tests[0], "AC", "");
            for test in &tests[1..] {
                assert!(
                    test["verdict"] == "RE" || test["verdict"] == "WA",
                    "{guard:?}: {test}"
                );
            }
        }
    }
}

#[test]
fn checkers_validators_and_generators_are_isolated_too() {
    for lab in Lab::for_each_user() {
        lab.write("out/.keep", "").write("input", "1\n");
        for (role, line) in [
            ("[checker]\nprogram", "check p input input input"),
            ("validator", "validate p input"),
            (
                "solver = \"yes.run\"\ngenerator",
                "gen p --random 1 --out -",
            ),
        ] {
            lab.write(
                "p/problem.toml",
                format!("format = 1\n{role} = \"writer.run\"\n"),
            )
            .write("p/yes.run", "spin 0");
            lab.write(
                "p/writer.run",
                format!("write {}", lab.path("out/mark").display()),
            );
            for guard in Guard::ALL {
                let outcome = lab.call(guard, line);
                assert_eq!(
                    fs::remove_file(lab.path("out/mark")).is_ok(),
                    guard == Guard::Off,
                    "{outcome}"
                );
            }
        }
    }
}
