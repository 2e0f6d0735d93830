//! The system calls that namespaces alone would not make safe.

use crate::lab::{Guard, Lab, Role, assert_ruling};

#[test]
fn a_denied_call_fails_and_is_named() {
    for lab in Lab::for_each_user() {
        let calls = [
            "memfd_create",
            "shmget",
            "ptrace",
            "process_vm_readv",
            "add_key",
        ];
        for call in calls.into_iter().filter(|call| lab.kernel_offers(call)) {
            lab.assert_stopped(call);
            for guard in Guard::ON {
                assert_ruling(
                    &lab.judge(guard, &[call], "")[0],
                    "WA",
                    &format!("denied its call of {call}"),
                );
            }
        }
    }
}

#[test]
fn io_uring_vsock_clone3_and_unshare_are_refused() {
    for lab in Lab::for_each_user() {
        for request in ["io_uring", "vsock", "clone3", "unshare"]
            .into_iter()
            .filter(|call| lab.kernel_offers(call))
        {
            lab.assert_stopped(request);
        }
    }
}

#[test]
fn locks_on_shared_files_have_no_effect() {
    for lab in Lab::for_each_user() {
        lab.assert_stopped("lock");
    }
}

#[test]
fn a_thread_cannot_have_descriptors_of_its_own() {
    for lab in Lab::for_each_user() {
        lab.assert_stopped_with(&[Role::Submission], "thread-with-own-files", |_| {});
    }
}

#[test]
#[cfg(target_arch = "x86_64")]
fn a_call_of_another_architecture_ends_the_run() {
    for lab in Lab::for_each_user() {
        for request in ["x32", "i386"]
            .into_iter()
            .filter(|call| lab.kernel_offers(call))
        {
            assert_ruling(&lab.judge(Guard::Off, &[request], "")[0], "AC", "");
            for guard in Guard::ON {
                assert_ruling(
                    &lab.judge(guard, &[request], "")[0],
                    "RE",
                    "another architecture",
                );
            }
        }
    }
}
