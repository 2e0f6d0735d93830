//! What is shown of a failure, its replay command, and `--save`.

use crate::fixtures::{ECHO_C, SEED_C, number_c, numbers};
use crate::support::{Outcome, Workspace};
use std::process::Command;

fn shell(workspace: &Workspace, line: &str) -> Outcome {
    let mut command = Command::new("sh");
    command
        .args([
            "-c",
            &format!(
                "hardcase() {{ '{}' \"$@\"; }}; {line}",
                crate::support::HARDCASE
            ),
        ])
        .current_dir(workspace.root());
    Outcome::of(
        command.envs(
            workspace
                .command()
                .get_envs()
                .filter_map(|(name, value)| Some((name, value?))),
        ),
    )
}

#[track_caller]
fn after<'a>(text: &'a str, label: &str) -> &'a str {
    text.split_once(label)
        .expect(text)
        .1
        .lines()
        .next()
        .unwrap()
}

#[test]
fn the_report_has_the_input_both_outputs_the_difference_and_standard_error() {
    let workspace = numbers(1);
    workspace
        .write("gen.c", number_c("n = 4100;"))
        .write("double.c", number_c("n *= 2;"));
    workspace.write(
        "sol.c",
        number_c(r#"for (int i = 0; i <= 5000; i++) fprintf(stderr, "step %d\n", i); n *= 3;"#),
    );
    let outcome =
        workspace.run("stress sol.c --generator gen.c --reference double.c --shrink-time 0s");
    outcome
        .exits(1)
        .stdout_has("WA")
        .stdout_has("4100")
        .stdout_has("step 5000")
        .never_says("step 2500");
    let verdict = outcome.stdout.lines().next().unwrap();
    assert!(
        verdict.contains("8200") && verdict.contains("12300"),
        "{outcome}"
    );
    outcome.stdout_has("output").stdout_has("answer");
    assert_eq!(workspace.read(after(&outcome.stdout, "input:  ")), "4100\n");
}

#[test]
fn the_replay_command_fails_until_the_solution_is_mended_whatever_the_files_are_called() {
    for name in ["sol.c", "it's a $HOME; \"풀이\" *.c", "-dash.c"] {
        let workspace = numbers(1);
        workspace
            .write(name, number_c("n++;"))
            .write("my ref.c", ECHO_C);
        let options = [
            "stress",
            "--generator=seed.c",
            "--reference=my ref.c",
            "--shrink-time=0s",
            "--",
            name,
        ];
        let outcome = workspace.run_args(options);
        let replay = after(&outcome.exits(1).stdout, "replay: ");
        shell(&workspace, replay).exits(1).stdout_has("WA");
        workspace.write(name, ECHO_C);
        shell(&workspace, replay).exits(0);
    }
}

#[test]
fn the_replay_command_keeps_the_checker_and_the_limits() {
    let workspace = numbers(1);
    workspace.write("space.c", number_c("putchar(' ');"));
    workspace.write(
        "big.c",
        number_c("for (int i = 0; i < 9000; i++) *(volatile char *)malloc(4096) = 1;"),
    );
    for (options, verdict) in [
        ("space.c --checker exact", "WA"),
        ("big.c --memory-limit 16MiB --time-limit 1.5s", "MLE"),
    ] {
        let line = format!(
            "stress {options} --generator seed.c --reference echo.c --shrink-time 0s --json"
        );
        let failure = workspace.run(&line).failure(verdict);
        let again = shell(
            &workspace,
            &format!("{} --json", failure["replay"].as_str().unwrap()),
        );
        assert_eq!(again.failure(verdict)["input"], failure["input"]);
    }
}

#[test]
fn json_holds_the_start_of_a_long_input_and_the_file_all_of_it() {
    let workspace = numbers(1);
    workspace.write(
        "gen.c",
        number_c(r#"for (int i = 0; i < 30000; i++) printf("가");"#),
    );
    workspace.write("crash.c", number_c("abort();"));
    let failure = workspace
        .run("stress crash.c --generator gen.c --shrink-time 0s --json")
        .failure("RE");
    assert_eq!(failure["input"], "가".repeat(65536 / 3));
    assert_eq!(
        workspace.read(failure["input_path"].as_str().unwrap()),
        "가".repeat(30000) + "0\n"
    );
}

#[test]
fn a_saved_failure_is_a_test_from_then_on() {
    let workspace = Workspace::new();
    workspace.write(
        "p/problem.toml",
        "format = 1\nsolver = 'echo.c'\ngenerator = 'seed.c'\n",
    );
    workspace
        .write("p/echo.c", ECHO_C)
        .write("p/seed.c", SEED_C)
        .write("p/tests/old.in", "1\n");
    workspace.write("sol.c", number_c("if (n > 500) n++;"));
    workspace.run("judge p sol.c --json").verdict_is("AC");
    for _ in 0..2 {
        let input = workspace
            .run("stress p sol.c --seed 1 --shrink-time 0s --save --json")
            .failing_input("WA");
        let tests = workspace.list("p/tests");
        assert!(
            tests.len() == 2 && workspace.read(format!("p/tests/{}", tests[1])) == input,
            "{tests:?}"
        );
    }
    workspace.run("judge p sol.c --json").verdict_is("WA");
}

#[test]
fn saving_to_a_bundled_problem_works_after_making_the_copy_that_is_advised() {
    let workspace = Workspace::new();
    workspace.write("sol.c", number_c("n = 0;"));
    let refused = workspace.run("stress 1525 sol.c --save");
    shell(&workspace, refused.exits(2).stderr.lines().last().unwrap()).exits(0);
    workspace
        .run("stress 1525 sol.c --save")
        .exits(1)
        .stderr_has("saved as");
    assert_eq!(workspace.list("1525/tests").len(), 1);
}

#[test]
fn loose_files_have_nowhere_to_save_to() {
    numbers(1)
        .run("stress echo.c --generator seed.c --save")
        .exits(2)
        .stderr_has("needs a folder with a problem.toml");
}
