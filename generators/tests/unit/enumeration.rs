//! An exhaustive run lists each result once, and a random run reaches just the same results.

use super::drawn;
use crate::choices::{Choices, Ending};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;

fn all<T>(make: impl Fn(&mut Choices) -> T) -> Vec<T> {
    let mut choices = Choices::new(vec![]);
    let mut results = Vec::new();
    loop {
        assert_ne!(
            choices.replay(&mut |c| results.push(make(c)), 0, 1000),
            Ending::TooManyChoices
        );
        if !choices.advance() {
            return results;
        }
    }
}

/// With the known count of valid results, none twice and none invalid means that none is missing.
#[track_caller]
fn lists<T: Ord + Debug>(
    count: usize,
    make: impl Fn(&mut Choices) -> T,
    is_valid: impl Fn(&T) -> bool,
) {
    let results = all(make);
    assert_eq!(results.iter().find(|result| !is_valid(result)), None);
    assert_eq!(
        (results.len(), results.iter().collect::<BTreeSet<_>>().len()),
        (count, count)
    );
}

/// How often each result comes up in 400 draws for each, fewest first.
#[track_caller]
fn frequencies<T: Ord + Debug>(make: impl Fn(&mut Choices) -> T) -> Vec<usize> {
    let mut counts: BTreeMap<T, usize> = all(&make).into_iter().map(|result| (result, 0)).collect();
    for seed in 0..400 * counts.len() as u64 {
        drawn(
            |c| {
                *counts
                    .get_mut(&make(c))
                    .expect("the exhaustive run lists it") += 1
            },
            seed,
            0,
            false,
        );
    }
    sorted(counts.into_values().collect())
}

fn sorted<T: Ord>(mut items: Vec<T>) -> Vec<T> {
    items.sort();
    items
}

fn ascends_within(values: &[i64], count: usize, low: i64, high: i64) -> bool {
    let ascends = values.windows(2).all(|pair| pair[0] < pair[1]);
    ascends && values.len() == count && values.iter().all(|value| (low..=high).contains(value))
}

fn is_simple(edges: &[(usize, usize)], n: usize, m: usize) -> bool {
    let distinct = edges.iter().collect::<BTreeSet<_>>().len();
    (edges.len(), distinct) == (m, m) && edges.iter().all(|&(u, v)| 1 <= u && u < v && v <= n)
}

fn is_connected(edges: &[(usize, usize)], n: usize) -> bool {
    let mut reached = BTreeSet::from([1]);
    for &(u, v) in edges.iter().cycle().take(n * edges.len()) {
        if reached.contains(&u) || reached.contains(&v) {
            reached.extend([u, v]);
        }
    }
    reached.len() == n
}

#[test]
fn later_choices_may_depend_on_earlier_ones() {
    let list = |c: &mut Choices| {
        let n = c.integer(0, 2);
        c.integers(n as usize, -1, 0)
    };
    assert_eq!(
        all(list),
        [&[][..], &[0], &[-1], &[0, 0], &[0, -1], &[-1, 0], &[-1, -1]]
    );
}

#[test]
fn require_skips_a_case_and_no_other() {
    let odd = |c: &mut Choices| {
        let n = c.integer(0, 6);
        c.require(n % 2 == 1);
        n
    };
    assert_eq!(all(odd), [1, 3, 5]);
}

#[test]
fn picks_and_strings_follow_the_order_given() {
    assert_eq!(all(|c| *c.pick(&["z", "a"])), ["z", "a"]);
    assert_eq!(all(|c| c.string(2, "éa")), ["éé", "éa", "aé", "aa"]);
}

#[test]
fn there_are_n_factorial_permutations() {
    for (n, count) in [1, 1, 2, 6, 24, 120, 720].into_iter().enumerate() {
        lists(
            count,
            |c| c.permutation(n),
            |order| ascends_within(&sorted(order.clone()), n, 1, n as i64),
        );
    }
}

#[test]
fn samples_are_counted_by_falling_factorials_and_binomials() {
    for (k, (ordered, unordered)) in [(1, 1), (5, 5), (20, 10), (60, 10), (120, 5), (120, 1)]
        .into_iter()
        .enumerate()
    {
        for low in [-2, i64::MIN, i64::MAX - 4] {
            let is_valid = |values: &Vec<i64>| ascends_within(values, k, low, low + 4);
            lists(
                ordered,
                |c| c.distinct(k, low, low + 4),
                |values| is_valid(&sorted(values.clone())),
            );
            lists(unordered, |c| c.subset(k, low, low + 4), is_valid);
        }
    }
}

#[test]
fn trees_are_counted_by_cayleys_formula() {
    for (n, count) in (1..).zip([1, 1, 3, 16, 125, 1296]) {
        lists(
            count,
            |c| sorted(c.tree(n)),
            |edges| is_simple(edges, n, n - 1) && is_connected(edges, n),
        );
    }
}

#[test]
fn graphs_are_counted_by_binomials() {
    for (n, counts) in [
        (0, &[1][..]),
        (1, &[1]),
        (2, &[1, 1]),
        (4, &[1, 6, 15, 20, 15, 6, 1]),
    ] {
        for (m, &count) in counts.iter().enumerate() {
            lists(
                count,
                |c| sorted(c.graph(n, m)),
                |edges| is_simple(edges, n, m),
            );
        }
    }
}

#[test]
fn connected_graphs_have_their_known_counts() {
    // By edges, from n - 1 up. The rows add up to 1, 1, 4, 38 and 728.
    for (n, counts) in (1..).zip([
        &[1][..],
        &[1],
        &[3, 1],
        &[16, 15, 6, 1],
        &[125, 222, 205, 120, 45, 10, 1],
    ]) {
        for (m, &count) in (n - 1..).zip(counts) {
            lists(
                count,
                |c| sorted(c.connected_graph(n, m)),
                |edges| is_simple(edges, n, m) && is_connected(edges, n),
            );
        }
    }
}

#[test]
fn random_results_are_uniform() {
    for counts in [
        frequencies(|c| c.integer(-3, 9)),
        frequencies(|c| c.permutation(4)),
        frequencies(|c| c.distinct(2, 1, 5)),
        frequencies(|c| c.subset(3, 1, 6)),
        frequencies(|c| c.tree(4)),
        frequencies(|c| c.graph(4, 3)),
    ] {
        assert!(
            counts.iter().all(|count| (320..480).contains(count)),
            "{counts:?}"
        );
    }
}

#[test]
fn every_connected_graph_comes_up_at_random() {
    for (n, m) in [(1, 0), (2, 1), (4, 3), (4, 4), (4, 6), (5, 8)] {
        assert!(frequencies(|c| c.connected_graph(n, m))[0] > 0, "{n} {m}");
    }
}
