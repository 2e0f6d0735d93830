//! The tutorial, followed to the letter.

use crate::guide_runner::follow_page;
use crate::support::Workspace;

#[test]
fn the_commands_of_the_tutorial_do_what_it_shows() {
    let space = Workspace::new();
    follow_page(&space, include_str!("../../docs/tutorial.md"));
    assert!(
        space
            .read("subarray/problem.toml")
            .contains("[checker]\nprogram")
    );
    space
        .run("verify subarray")
        .exits(0)
        .stdout_has("0 faults, 0 warnings");
}
