//! A program and the processes around it.

use crate::lab::{Guard, Lab, Role, assert_ruling};
use crate::process_table::{Background, Process, eventually, running};
use crate::support::Outcome;

#[test]
fn a_submission_may_start_threads_but_not_fork() {
    for lab in Lab::for_each_user() {
        lab.assert_stopped_with(&[Role::Submission], "fork", |_| {});
        for guard in Guard::ON {
            let tests = lab.judge(guard, &["fork", "thread"], "");
            assert_ruling(&tests[0], "WA", "denied its call of fork");
            assert_ruling(&tests[1], "AC", "");
            assert_eq!(tests[1]["message"], "");
        }
    }
}

#[test]
fn compilers_and_jury_programs_may_fork() {
    for lab in Lab::for_each_user() {
        for guard in Guard::ON {
            assert!(
                lab.can(guard, Role::Compiler, "fork") && lab.can(guard, Role::Jury, "fork"),
                "{guard:?}"
            );
        }
    }
}

#[test]
fn too_many_threads_end_the_run_for_root_and_ordinary_users_alike() {
    for lab in Lab::for_each_user() {
        for guard in Guard::ALL {
            assert_ruling(
                &lab.judge(guard, &["threads 600"], "--time-limit 10s")[0],
                "RE",
                "too many threads",
            );
        }
    }
}

#[test]
fn the_launcher_cannot_be_signalled_or_inspected() {
    for lab in Lab::for_each_user() {
        lab.assert_stopped("signal-parent");
        lab.assert_stopped("inspect-parent");
    }
}

#[test]
fn hardcase_and_other_runs_cannot_be_signalled_or_inspected() {
    for lab in Lab::for_each_user() {
        let other =
            Background::start(&mut lab.asking(Guard::Landlock, Role::Submission, "sleep 60"));
        let family = other.family_with(1, &lab.probe());
        for process in [family.first().unwrap(), family.last().unwrap()] {
            lab.assert_stopped(&format!("signal {}", process.id));
            lab.assert_stopped(&format!("inspect {}", process.id));
        }
    }
}

#[test]
fn no_process_outlives_a_run() {
    for lab in Lab::for_each_user() {
        Outcome::of(&mut lab.directly("linger 0")).stdout_is("yes\n");
        let orphans = eventually("the orphan shows", || {
            Some(running(&lab.probe())).filter(|all| !all.is_empty())
        });
        orphans.iter().for_each(Process::kill);
        eventually("the orphan has gone", || {
            running(&lab.probe()).is_empty().then_some(())
        });
        for guard in Guard::ALL {
            for role in Role::ALL {
                assert_eq!(
                    lab.can(guard, role, "linger 0"),
                    role != Role::Submission || guard == Guard::Off
                );
                assert!(running(&lab.probe()).is_empty(), "{guard:?} {role:?}");
            }
        }
    }
}

#[test]
fn abort_ends_a_submission() {
    for lab in Lab::for_each_user() {
        for guard in Guard::ALL {
            assert_ruling(&lab.judge(guard, &["abort"], "")[0], "RE", "SIGABRT");
        }
    }
}
