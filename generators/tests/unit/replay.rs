//! Recorded choices give their case again, and edited ones still give a case.

use super::{drawn, everything, replayed, text};
use crate::choices::{Choices, Ending};

fn ranks(choices: &Choices) -> Vec<u64> {
    choices.record.iter().map(|choice| choice.rank).collect()
}

#[test]
fn a_recorded_case_replays_to_the_same_bytes() {
    for seed in 0..300 {
        for cap in [0, 1, 3] {
            let recorded = drawn(everything, seed, cap, true);
            assert_eq!(
                replayed(everything, &ranks(&recorded)),
                (Ending::Made, text(&recorded)),
                "{seed} {cap}"
            );
            assert_eq!(
                text(&drawn(everything, seed, cap, false)),
                text(&recorded),
                "{seed} {cap}"
            );
        }
    }
}

#[test]
fn ranks_are_clamped_and_missing_ones_are_zero() {
    let three = |c: &mut Choices| {
        let values = c.integers(3, 5, 9);
        c.line(values);
    };
    assert_eq!(
        replayed(three, &[u64::MAX, 1]),
        (Ending::Made, "9 6 5\n".to_owned())
    );
}

#[test]
fn the_lowest_ranks_give_the_simplest_results() {
    let simplest = |c: &mut Choices| {
        let results = (
            c.integer(-9, 9),
            c.permutation(3),
            c.distinct(2, -5, 5),
            c.subset(2, -5, 5),
            c.tree(4),
        );
        write!(c, "{results:?}");
    };
    assert_eq!(
        replayed(simplest, &[]).1,
        "(0, [1, 2, 3], [-5, -4], [-5, -4], [(1, 2), (1, 3), (1, 4)])"
    );
}

#[test]
fn a_replay_that_never_ends_is_stopped() {
    assert_eq!(
        replayed(|c| while c.integer(0, 1) == 0 {}, &[]).0,
        Ending::TooManyChoices
    );
}

#[test]
fn a_cap_keeps_values_small_but_lets_a_waiting_loop_end() {
    let waiting = drawn(|c| while c.integer(0, 9) != 9 {}, 1, 2, true);
    assert_eq!(ranks(&waiting)[..1000].iter().max(), Some(&2));
    assert_eq!(ranks(&waiting).last(), Some(&9));
}

#[test]
fn a_requirement_that_never_holds_is_an_error() {
    let error = Choices::new(vec![])
        .draw(&mut |c| c.require(false), 1, 0, false, &mut || Ok(()))
        .unwrap_err();
    assert_eq!(
        error.to_string(),
        "`require` discarded 100000 random cases in a row"
    );
}

#[test]
#[should_panic(expected = "integer(2, 1): the range is empty")]
fn a_generators_panic_is_not_taken_for_a_discard() {
    replayed(|c| _ = c.integer(2, 1), &[]);
}

#[test]
#[should_panic(expected = "distinct(3, 1, 2): the range has too few values")]
fn a_sample_cannot_outnumber_its_range() {
    replayed(|c| _ = c.distinct(3, 1, 2), &[]);
}
