//! Halving a case of many choices by its sizes, before it is worth probing for its lists.

use super::draft::size_of;
use super::shrinker::{Shrinker, Step, forgiving};
use crate::{Case, Choice, ChoiceKind, Replay, Replayer, ranks_of, scale};
use hardcase_common::error::Result;

/// A case of this many choices is left to the other passes.
const FEW_CHOICES: usize = 4096;
/// How many of the first sites may be those of sizes.
const MAX_SITES: usize = 4;

enum Cut {
    /// It says no at the first question for more in its second half.
    End,
    /// These sites get half of their first rank.
    Sizes(Vec<u32>),
}

/// Cuts `case`, which satisfies the predicate, for as long as it is large and that helps.
pub fn by_halves(shrinker: &mut Shrinker, source: &mut dyn Replayer, mut case: Case) -> Step<Case> {
    if case.choices.len() <= FEW_CHOICES {
        return Ok(case);
    }
    for cut in cuts(&case.choices) {
        while case.choices.len() > FEW_CHOICES {
            shrinker.check_time()?;
            let made = forgiving(cut.applied(source, &case.choices))?.flatten();
            let is_shorter = |made: &Case| 8 * made.choices.len() <= 7 * case.choices.len();
            match made.filter(is_shorter) {
                Some(made) if shrinker.holds(&made.input)? => case = made,
                _ => break,
            }
            shrinker.offer(case.input.clone(), size_of(&case.input)?)?;
        }
    }
    Ok(case)
}

fn cuts(choices: &[Choice]) -> Vec<Cut> {
    let mut sites = Vec::new();
    for choice in choices.iter().take(2 * MAX_SITES) {
        let could_count = (8..=choices.len() as u64).contains(&choice.rank);
        if could_count && sites.len() < MAX_SITES && !sites.contains(&choice.site) {
            sites.push(choice.site);
        }
    }
    // An element of a list is no size.
    let repeats = |site: &u32| choices.iter().filter(|it| it.site == *site).count();
    sites.retain(|site| 16 * repeats(site) < choices.len());
    let together = (sites.len() > 1).then(|| Cut::Sizes(sites.clone()));
    let each = sites.iter().map(|&site| Cut::Sizes(vec![site]));
    [Cut::End].into_iter().chain(together).chain(each).collect()
}

impl Cut {
    fn applied(&self, source: &mut dyn Replayer, choices: &[Choice]) -> Result<Option<Case>> {
        match self {
            Cut::End => {
                let is_question = |it: &Choice| it.kind == ChoiceKind::More;
                let Some(site) = choices.iter().find(|it| is_question(it)).map(|it| it.site) else {
                    return Ok(None);
                };
                let Some(end) =
                    (choices.len() / 2..choices.len()).find(|&at| choices[at].site == site)
                else {
                    return Ok(None);
                };
                Ok(source
                    .replay(Replay::of(&ranks_of(&choices[..end])))?
                    .made())
            }
            Cut::Sizes(sites) => {
                let first = |&site: &u32| choices.iter().find(|it| it.site == site);
                let halves = sites
                    .iter()
                    .filter_map(first)
                    .map(|it| (it.site, it.rank / 2));
                scale::resized(source, choices, &Vec::from_iter(halves))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Replayed;
    use std::time::{Duration, Instant};

    /// Cases up to the end of the input, each with `n q`, `n` values and `q` places among them.
    struct Queries;

    impl Replayer for Queries {
        fn replay(&mut self, replay: Replay) -> Result<Replayed> {
            let mut choices: Vec<Choice> = Vec::new();
            let mut choose = |site, max, kind| {
                let rank = replay.ranks.get(choices.len()).map_or(0, |&it| it.min(max));
                choices.push(Choice {
                    rank,
                    max,
                    site,
                    kind,
                });
                rank
            };
            while choose(0, 1, ChoiceKind::More) == 1 {
                let [n, q] = [1, 2].map(|site| choose(site, 20_000, ChoiceKind::Bounded));
                (0..n).for_each(|_| _ = choose(3, 99, ChoiceKind::Bounded));
                (0..q).for_each(|_| _ = choose(4, n, ChoiceKind::Bounded));
            }
            let input = "1 ".repeat(choices.len()).into();
            Ok(Replayed::Made(Case { input, choices }))
        }
    }

    #[test]
    fn cases_and_lists_that_refer_to_each_other_are_halved_in_a_few_runs() {
        let one = [vec![1, 20_000, 20_000], vec![7; 40_000]].concat();
        let case = Queries
            .replay(Replay::of(&one.repeat(4)))
            .unwrap()
            .made()
            .unwrap();
        let is_long = Box::new(|input: &hardcase_common::data::Data| Ok(input.len() > 2 * 4500));
        let deadline = Instant::now() + Duration::from_secs(3600);
        let mut shrinker = Shrinker::new(vec![is_long], case.input.clone(), deadline).unwrap();
        let thinned = by_halves(&mut shrinker, &mut Queries, case).ok().unwrap();
        assert_eq!(ranks_of(&thinned.choices[..4]), [1, 2500, 2500, 7]);
        assert_eq!(shrinker.best().len(), 2 * 5004);
        assert!(shrinker.runs() < 10);
    }
}
