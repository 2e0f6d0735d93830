//! `--help` and `completions`.

use crate::support::{Outcome, Workspace, needs};
use std::process::Command;

fn commands(space: &Workspace) -> Vec<String> {
    let help = space.run("--help").stdout;
    let lines = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    let names = lines
        .filter(|line| !line.starts_with("   "))
        .filter_map(|line| line.split_whitespace().next());
    let names: Vec<String> = names
        .filter(|name| *name != "help")
        .map(str::to_owned)
        .collect();
    assert!(names.iter().any(|name| name == "verify"), "{help}");
    names
}

#[test]
fn every_command_has_an_example_whose_options_exist() {
    let space = Workspace::new();
    for command in commands(&space) {
        let outcome = space.run(&format!("{command} --help"));
        let (options, examples) = outcome
            .exits(0)
            .stdout_has("\nExample")
            .stdout
            .split_once("\nExample")
            .unwrap();
        let calls: Vec<_> = examples
            .lines()
            .filter(|line| line.contains(&format!("hardcase {command}")))
            .collect();
        assert!(!calls.is_empty(), "{outcome}");
        for option in calls
            .iter()
            .flat_map(|call| call.split([' ', '=']))
            .filter(|word| word.starts_with("--"))
        {
            assert!(options.contains(option), "{option} is no option\n{outcome}");
        }
    }
}

#[test]
fn completions_name_every_command_in_each_shell() {
    let space = Workspace::new();
    for shell in ["bash", "zsh", "fish"] {
        let outcome = space.run(&format!("completions {shell}"));
        for command in commands(&space) {
            outcome.exits(0).stdout_has(&command);
        }
    }
    space.run("completions tcsh").exits(2).stderr_has("bash");
}

#[test]
fn bash_completes_a_command_with_the_script() {
    if !needs("bash") {
        return;
    }
    let space = Workspace::new();
    space.write("script", space.run("completions bash").stdout);
    let ask = r#". ./script; COMP_WORDS=(hardcase veri); COMP_CWORD=1; _hardcase hardcase veri hardcase; echo "${COMPREPLY[@]}""#;
    Outcome::of(
        Command::new("bash")
            .args(["-c", ask])
            .current_dir(space.root()),
    )
    .stdout_is("verify\n");
}
