//! What a seed gives is a stored format. If this fails, fix the code and leave the expected bytes
//! alone.

use super::{drawn, everything, text};

#[test]
fn a_seed_gives_the_same_bytes_for_ever() {
    let mut cases = String::new();
    for (seed, cap) in [(0, 0), (1, 0), (1525, 0), (u64::MAX, 0), (1, 2)] {
        cases += &format!(
            "seed {seed}, cap {cap}\n{}",
            text(&drawn(everything, seed, cap, false))
        );
    }
    assert_eq!(cases, include_str!("stream.txt"));
}
