//! The guide for contestants, followed to the letter.

use crate::guide_runner::follow_page;
use crate::support::{Workspace, needs};

#[test]
fn the_commands_of_the_guide_do_what_it_shows() {
    if needs("g++") && needs("python3") {
        let space = Workspace::new();
        follow_page(&space, include_str!("../../docs/contestants.md"));
        assert!(!space.list(".hardcase/slowest").is_empty());
    }
}
