//! Long dialogues and floods.

use crate::fixtures::{always, play};

#[test]
fn a_long_dialogue_ends_by_the_same_rules_as_a_short_one() {
    always("AC", 3, "", &["ly Lj", "lye Lj", "ly Lje", "ly Ljf"]);
    always(
        "WA",
        3,
        "",
        &["ln Lj", "lnk Lj", "lnk Lzj", "lns Lj", "l Lj"],
    );
    always("RE", 3, "", &["lk Lj", "lyk Lj"]);
    always("JE", 3, "", &["lh Lk"]);
}

#[test]
fn an_interactor_finds_no_files_from_before_the_dialogue_was_begun_again() {
    assert_eq!(
        play("icpc", "ln oLj").json()["message"],
        "begun\nthat is not yes"
    );
}

#[test]
fn more_than_the_pipes_hold_arrives_in_either_direction() {
    always("AC", 2, "", &["f e", "ye jf"]);
}

#[test]
fn a_side_that_has_left_does_not_block_the_other() {
    always("AC", 3, "", &["yf j", "y jf"]);
}

#[test]
fn output_beyond_the_limit_is_ole_whether_or_not_it_is_read() {
    always("OLE", 3, "", &["F e", "yF j", "yff j", "ff e"]);
}
