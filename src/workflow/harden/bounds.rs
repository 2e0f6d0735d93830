//! The bounds and costly shapes that no test reaches, and inputs that do.

use super::bench::Bench;
use super::clock::Deadline;
use super::cover;
use super::names::Names;
use super::pool::Pool;
use super::profile::{self, Goal, Profile, Reach, WHOLE};
use super::supply::{MAX_SMALL_BYTES, Supply};
use crate::common::data::Data;
use crate::common::error::Result;
use crate::common::parallel;
use crate::jury::{self, Backward, Case};
use std::collections::{BTreeMap, BTreeSet};

/// How many tests are added for bounds and shapes alone.
const MAX_TESTS: usize = 14;
/// How many further large inputs the search is given.
const SPARE_LARGE: usize = 8;

#[derive(Default)]
pub struct Bounds {
    /// What no test reaches, with the probe that does.
    pub unreached: Vec<(String, Option<usize>)>,
    /// Each with the reason for it.
    pub probes: Vec<(usize, String)>,
    /// For each test, the numbers of the goals that it reaches.
    pub of_tests: Vec<Vec<usize>>,
    pub was_cut_short: bool,
}

struct Measured {
    input: Data,
    /// Where it is in the pool, once it is.
    probe: Option<usize>,
    profile: Profile,
    names: Names,
}

/// With no validator to read it, an input has the profile of the choices that made it.
fn measure(reader: &mut Option<Backward>, case: &Case) -> Result<Option<Measured>> {
    let reading = reader
        .as_mut()
        .map(|reader| reader.read(&case.input))
        .transpose()?;
    let (values, fields) = match &reading {
        Some(Some(reading)) => (&reading.values, reading.fields.clone()),
        Some(None) => return Ok(None),
        None => (&case.choices, BTreeMap::new()),
    };
    Ok(Some(Measured {
        input: case.input.clone(),
        probe: None,
        profile: Profile::of(values),
        names: Names::of(values, fields),
    }))
}

/// The pool has its first small inputs already.
pub fn survey<'a>(
    benches: &mut [Bench<'a>],
    supply: &Supply,
    pool: &mut Pool<'a>,
    deadline: Deadline,
) -> Result<Bounds> {
    let context = benches[0].context;
    context
        .progress
        .stage("measuring the tests", Some(pool.probes.len() as u64));
    let mut readers = vec![supply.backward.clone(); context.jobs];
    let known = parallel::map(
        &mut readers,
        pool.probes.iter().enumerate(),
        |reader, (index, probe)| {
            if deadline.has_passed() {
                return Ok(None);
            }
            let input = jury::tidied(&probe.load(&context.toolchain.cache)?.input)?.data;
            context.progress.step();
            let measured = measure(
                reader,
                &Case {
                    input,
                    choices: Vec::new(),
                },
            )?;
            Ok(measured.map(|measured| Measured {
                probe: Some(index),
                input: Data::default(),
                ..measured
            }))
        },
    )?;
    if known[..pool.tests].iter().any(Option::is_none) {
        let cause = if deadline.has_passed() {
            "there is too little time"
        } else {
            "the validator cannot turn each test into choices"
        };
        context
            .progress
            .note(&format!("bounds are not checked: {cause}"));
        return Ok(Bounds {
            was_cut_short: deadline.has_passed(),
            ..Bounds::default()
        });
    }
    let mut largest = Vec::new();
    let is_whole = supply.largest(&benches[0], deadline, measure, &mut largest)?;
    let mut all = Vec::from_iter(known.into_iter().flatten());
    for measured in largest.into_iter().flatten() {
        if pool.seen.insert(measured.input.key()?) {
            all.push(measured);
        }
    }
    let size_of = |measured: &Measured| {
        measured
            .probe
            .map_or(measured.input.len(), |probe| pool.probes[probe].size)
    };
    all[pool.tests..].sort_by_key(size_of);
    let sizes = Vec::from_iter(all.iter().map(size_of));
    let mut reached = profile::goals_of(&Vec::from_iter(
        all.iter().map(|measured| &measured.profile),
    ));
    let mut names = Names::default();
    all.iter().for_each(|measured| names.add(&measured.names));
    let mut goals: BTreeSet<Goal> = reached.iter().flatten().copied().collect();
    if supply.backward.is_some() {
        goals.extend(all.iter().flat_map(|measured| measured.profile.bounds()));
    } else {
        goals = goals_by_size(&mut reached, &sizes, pool.tests);
    }
    goals.retain(|&goal| names.is_worth_a_test(goal));
    let goals = Vec::from_iter(goals);
    let numbered = |own: &BTreeSet<Goal>| {
        Vec::from_iter(own.iter().flat_map(|goal| goals.binary_search(goal)))
    };
    let sets = Vec::from_iter(reached.iter().map(numbered));
    let mut wanted = vec![1; goals.len()];
    sets[..pool.tests]
        .iter()
        .for_each(|set| cover::count_off(set, &mut wanted));

    context.progress.stage("answering the largest inputs", None);
    let chosen = choose(benches, pool, &mut all, sets.clone(), &wanted)?;
    let mut bounds = Bounds {
        of_tests: sets[..pool.tests].to_vec(),
        was_cut_short: !is_whole,
        ..Bounds::default()
    };
    for &(candidate, probe) in &chosen {
        let own = Vec::from_iter(
            sets[candidate]
                .iter()
                .filter(|&&goal| wanted[goal] > 0)
                .map(|&goal| goals[goal]),
        );
        bounds
            .unreached
            .extend(own.iter().map(|&goal| (names.describe(goal), Some(probe))));
        let chief = own.iter().min_by_key(|(site, reach)| {
            (
                *reach,
                names.line_of(*site),
                names.as_reason((*site, *reach)),
            )
        });
        bounds
            .probes
            .extend(chief.map(|&goal| (probe, names.as_reason(goal))));
        cover::count_off(&sets[candidate], &mut wanted);
    }
    let left = goals
        .iter()
        .zip(&wanted)
        .filter(|((_, reach), wanted)| **wanted > 0 && !reach.needs_long_list());
    bounds
        .unreached
        .extend(left.map(|(&goal, _)| (names.describe(goal), None)));
    bounds
        .unreached
        .sort_by_cached_key(|(description, _)| (description.contains(':'), description.clone()));
    let mut seen = BTreeSet::new();
    bounds
        .unreached
        .retain(|(description, _)| seen.insert(description.clone()));

    // Whatever the tests reach, the search needs large inputs of its own.
    let spare = all.iter().rev().filter(|measured| measured.probe.is_none());
    let step = (spare.clone().count() / (2 * SPARE_LARGE)).max(1);
    let spare = parallel::map(
        benches,
        spare.step_by(step).take(SPARE_LARGE),
        |bench, measured| {
            if deadline.has_passed() {
                Ok(None)
            } else {
                bench.probe(&measured.input)
            }
        },
    )?;
    for probe in spare.into_iter().flatten() {
        let index = pool.add(probe);
        pool.large.push(index);
    }
    Ok(bounds)
}

/// With no validator to read them, nothing is known of the tests but their sizes. If one is large,
/// they stand as they are.
fn goals_by_size(reached: &mut [BTreeSet<Goal>], sizes: &[u64], tests: usize) -> BTreeSet<Goal> {
    let most = sizes.iter().copied().max().unwrap_or(0);
    for (own, &size) in reached.iter_mut().zip(sizes) {
        own.retain(|(_, reach)| reach.needs_long_list() && 2 * size > most);
        own.extend((2 * size > most).then_some((WHOLE, Reach::Most)));
    }
    if reached[..tests].iter().any(|own| !own.is_empty()) {
        return [(WHOLE, Reach::Most)].into();
    }
    reached.iter().flatten().copied().collect()
}

/// A cover of the wanted goals by candidates that can be tests, each with its place in the pool.
fn choose<'a>(
    benches: &mut [Bench<'a>],
    pool: &mut Pool<'a>,
    all: &mut [Measured],
    mut sets: Vec<Vec<usize>>,
    wanted: &[u32],
) -> Result<Vec<(usize, usize)>> {
    // If the accepted solutions fail on the largest inputs, to try every one would only take time.
    for attempt in 1.. {
        let chosen = cover::greedy(&sets, &mut wanted.to_vec(), |_| 1.0, MAX_TESTS);
        let open = Vec::from_iter(
            chosen
                .iter()
                .copied()
                .filter(|&index| all[index].probe.is_none()),
        );
        if open.is_empty() {
            return Ok(chosen
                .into_iter()
                .flat_map(|index| Some((index, all[index].probe?)))
                .collect());
        }
        let probes = parallel::map(benches, open.iter(), |bench, &index| {
            bench.probe(&all[index].input)
        })?;
        for (index, probe) in open.into_iter().zip(probes) {
            all[index].probe = probe.map(|probe| pool.add(probe));
            match all[index].probe {
                Some(probe) if pool.probes[probe].size > MAX_SMALL_BYTES => pool.large.push(probe),
                Some(probe) => pool.small.push(probe),
                None => sets[index].clear(),
            }
        }
        let unanswered = sets
            .iter_mut()
            .zip(&*all)
            .filter(|(_, measured)| measured.probe.is_none());
        unanswered
            .filter(|_| attempt >= 2)
            .for_each(|(set, _)| set.clear());
    }
    Ok(Vec::new())
}
