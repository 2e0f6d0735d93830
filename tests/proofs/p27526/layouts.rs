//! The checker reads plain text a word at a time and any other row by row, with the same messages.

use super::naive::Shape;
use super::{check, solve};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 600,
        rng_seed: RngSeed::Fixed(27526),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn blanks_at_the_ends_of_lines_change_no_message(
        shape in select(Shape::up_to(7)),
        [gap, from, to] in any::<[Index; 3]>(),
        scrap in select(vec!["", "", "", "#", "1", "2", "\n", "x"]),
    ) {
        let tour = solve(shape);
        let lines: Vec<&str> = tour.split_inclusive('\n').collect();
        let mut boards: Vec<String> = lines.chunks(shape.0).map(<[&str]>::concat).collect();
        let at = to.index(boards.len());
        if scrap.is_empty() {
            // One step back is a repeat.
            boards[at] = boards[at.saturating_sub(2)].clone();
        } else {
            let byte = from.index(boards[at].len());
            boards[at].replace_range(byte..=byte, scrap);
        }
        gap.get_mut(&mut boards).push_str("\n\n");
        let text = boards.concat();
        let message = |text: &str| check(shape, text).map_err(|fault| fault.to_string());
        prop_assert_eq!(message(&text), message(&text.replace('\n', " \n")));
    }
}
