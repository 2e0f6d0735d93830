//! Whose a file is, and for which problem, by its path.

use super::names::{self, words};
use super::sites;
use std::collections::BTreeSet;
use std::ops::Range;

/// Words that name no person. A number may follow one.
const COMMON: &str = "src source sources code main java kotlin python cpp my solution solutions \
    sol answer answers problem problems prob task q hw homework assignment lab week submission \
    submissions section class old new late";
/// Those that tell one attempt from another.
const OF_ATTEMPTS: &str = "attempt try v ver version final copy fixed";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Person {
    pub name: String,
    /// A site's id, and whether a roster may have it.
    pub id: Option<(String, bool)>,
    /// Whether another in the same download has this name.
    pub has_namesake: bool,
}

/// What a path allows. One of each settles it.
#[derive(Debug, Default)]
pub struct Reading {
    pub problems: BTreeSet<usize>,
    pub people: Vec<Person>,
}

pub struct Layout<'a> {
    /// The words of each problem's name.
    pub problems: Vec<Vec<String>>,
    pub is_on_roster: &'a dyn Fn(&str) -> bool,
}

fn is_among(list: &str, word: &str) -> bool {
    let word = word.trim_end_matches(|c: char| c.is_ascii_digit());
    list.split_whitespace()
        .any(|known| known.eq_ignore_ascii_case(word))
}

fn is_common(name: &str) -> bool {
    let is_one = |word: &String| is_among(COMMON, word) || is_among(OF_ATTEMPTS, word);
    let words = words(name);
    // With its capital, that is a given name.
    name != "Sol"
        && words.first().is_none_or(is_one)
        && words
            .iter()
            .all(|word| is_one(word) || word.parse::<u8>().is_ok())
}

/// Without the ` (2)` of a second download, or a `_v2`.
fn without_attempt(stem: &str) -> &str {
    let counted = stem
        .strip_suffix(')')
        .and_then(|rest| rest.rsplit_once('('));
    let counted = counted.filter(|(_, number)| number.parse::<u16>().is_ok());
    let versioned = stem
        .rsplit_once(names::is_separator)
        .filter(|(_, last)| is_among(OF_ATTEMPTS, last) && last.len() > 1);
    counted
        .or(versioned)
        .map_or(stem, |(rest, _)| rest.trim_end())
}

/// The text of the words of `name` that lie in `range`.
fn part_of(name: &str, range: Range<usize>) -> &str {
    let mut words = name
        .split(names::is_separator)
        .filter(|word| !word.is_empty())
        .take(range.end)
        .skip(range.start);
    let Some(first) = words.next() else {
        return "";
    };
    let last = words.last().unwrap_or(first);
    let offset = |word: &str| word.as_ptr() as usize - name.as_ptr() as usize;
    &name[offset(first)..offset(last) + last.len()]
}

impl Layout<'_> {
    pub fn named_by(&self, name: &str) -> BTreeSet<usize> {
        let words = words(name);
        (0..self.problems.len())
            .filter(|&at| self.problems[at] == words)
            .collect()
    }

    /// The problems whose words stand in `name`, each with their place. `sum` does not count within
    /// `sum_large`.
    fn mentioned_in(&self, name: &str) -> Vec<(usize, Range<usize>)> {
        let words = words(name.split('(').next().unwrap_or(name));
        let mut found = Vec::new();
        for (problem, own) in self
            .problems
            .iter()
            .enumerate()
            .filter(|(_, own)| !own.is_empty())
        {
            let place = words.windows(own.len()).rposition(|window| window == own);
            found.extend(place.map(|at| (problem, at..at + own.len())));
        }
        let is_inside = |inner: &Range<usize>| {
            found.iter().any(|(_, outer)| {
                outer != inner && outer.start <= inner.start && inner.end <= outer.end
            })
        };
        found
            .iter()
            .filter(|(_, place)| !is_inside(place))
            .cloned()
            .collect()
    }

    pub fn is_problem(&self, folder: &str) -> bool {
        !self.named_by(folder).is_empty()
    }

    /// `parts` are its folders and then its own name, without the extension.
    pub fn read(&self, parts: &[String]) -> Reading {
        let Some((at, label)) = parts
            .iter()
            .enumerate()
            .find_map(|(at, part)| Some((at, sites::label(part)?)))
        else {
            return self.read_plain(parts);
        };
        let mut rest = parts.to_vec();
        rest[at] = label.rest.to_owned();
        // Canvas counts the files of one name.
        if let Some((stem, count)) = label.rest.rsplit_once('-')
            && count.parse::<u8>().is_ok()
            && !self.is_problem(label.rest)
        {
            rest[at] = stem.to_owned();
        }
        let mut reading = self.read_plain(&rest);
        let stated = label
            .problem
            .map(|id| &self.named_by(id) | &self.named_by(&format!("p{id}")));
        reading.problems = stated
            .filter(|stated| !stated.is_empty())
            .unwrap_or(reading.problems);
        let id = Some((label.id.to_owned(), label.is_lasting));
        Reading {
            people: vec![Person {
                name: label.name.to_owned(),
                id,
                has_namesake: false,
            }],
            ..reading
        }
    }

    fn read_plain(&self, parts: &[String]) -> Reading {
        let Some((stem, folders)) = parts.split_last() else {
            return Reading::default();
        };
        let in_stem = self.mentioned_in(stem);
        let mut problems = BTreeSet::from_iter(in_stem.iter().map(|(problem, _)| *problem));
        problems.extend(folders.iter().flat_map(|folder| self.named_by(folder)));
        let mut people = Vec::from_iter(
            folders
                .iter()
                .map(String::as_str)
                .filter(|folder| !self.is_problem(folder)),
        );
        if problems.is_empty() && self.problems.len() > 1 {
            for folder in &mut people {
                // In `Ana B` and `team_2`, the last word is a part of the name.
                let mut mentioned = self.mentioned_in(folder);
                mentioned.retain(|(at, _)| {
                    !folder.contains(' ') && self.problems[*at].concat().parse::<u64>().is_err()
                });
                problems.extend(mentioned.iter().map(|(problem, _)| problem));
                *folder = mentioned
                    .first()
                    .map_or(folder, |(_, place)| part_of(folder, 0..place.start));
            }
        }
        let is_person = |name: &&str| (self.is_on_roster)(name) || !is_common(name);
        people.retain(is_person);
        // In a person's folder, only what stands before the problem's name may be another person.
        let own = match in_stem.first() {
            Some((_, place)) if place.start > 0 => Some(part_of(stem, 0..place.start)),
            Some((_, place)) => {
                Some(part_of(stem, place.end..usize::MAX)).filter(|name| (self.is_on_roster)(name))
            }
            None if (self.is_on_roster)(stem) => Some(stem.as_str()),
            None => Some(without_attempt(stem))
                .filter(|name| people.is_empty() || (self.is_on_roster)(name)),
        };
        let is_new = |name: &&str| {
            !people
                .iter()
                .any(|known| words(name).iter().all(|word| words(known).contains(word)))
        };
        let own = own.filter(is_person).filter(is_new);
        people.dedup_by_key(|name| names::key(name));
        // Only the innermost folder can be settled by the roster. Another may be a stranger's.
        let is_listed = people.last().is_some_and(|name| (self.is_on_roster)(name));
        people.extend(own);
        if is_listed {
            people.retain(|name| (self.is_on_roster)(name));
        }
        let people = people.into_iter().map(|name| Person {
            name: name.to_owned(),
            ..Person::default()
        });
        Reading {
            problems,
            people: people.collect(),
        }
    }

    /// What the folders around all of the files say, the innermost first. It counts only where a
    /// path itself says nothing.
    pub fn read_outer(&self, folders: &[String]) -> Reading {
        let each = folders
            .iter()
            .rev()
            .map(|folder| self.read(&[folder.clone(), String::new()]));
        each.fold(Reading::default(), |inner, outer| Reading {
            problems: if inner.problems.is_empty() {
                outer.problems
            } else {
                inner.problems
            },
            people: if inner.people.is_empty() {
                outer.people
            } else {
                inner.people
            },
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PROBLEMS: [&str; 4] = ["A", "b", "sum", "sum-large"];

    #[track_caller]
    fn reads(roster: &[&str], cases: &[(&str, &str)]) {
        let is_on_roster = |name: &str| roster.contains(&name);
        let layout = Layout {
            problems: PROBLEMS.map(words).into(),
            is_on_roster: &is_on_roster,
        };
        for (path, expected) in cases {
            let reading = layout.read(&Vec::from_iter(path.split('/').map(str::to_owned)));
            let people = Vec::from_iter(reading.people.iter().map(|person| &*person.name));
            let problems = Vec::from_iter(reading.problems.iter().map(|&at| PROBLEMS[at]));
            assert_eq!(
                format!("{}: {}", people.join("|"), problems.join("|")),
                *expected,
                "{path}"
            );
        }
    }

    #[test]
    fn the_three_plain_layouts_and_their_attempts_are_read() {
        let paths = [
            "kim/a",
            "A/kim",
            "kim_A",
            "kim/A (2)",
            "kim/A_v2",
            "kim/A_fast",
            "A/kim (1)",
            "A/kim_v2",
            "kim_A_2",
            "kim/A/Main",
            "A/kim/x",
            "kim/src/A",
            "kim/problem_A",
            "kim/kim_A",
            "kim_A/main",
        ];
        reads(&[], &paths.map(|path| (path, "kim: A")));
        reads(
            &[],
            &[
                ("ana_li_sum_large", "ana_li: sum-large"),
                ("Ann A. Li/B", "Ann A. Li: b"),
                ("A/s_1", "s_1: A"),
                ("17/A", "17: A"),
                ("A/Lee Sol", "Lee Sol: A"),
                ("Sol/A", "Sol: A"),
            ],
        );
    }

    #[test]
    fn the_bulk_downloads_are_read() {
        reads(
            &[],
            &[
                ("Ana B_17_assignsubmission_file_/A", "Ana B: A"),
                ("Ana Li_17_assignsubmission_file/work/A", "Ana Li: A"),
                (
                    "Ana Li_17_assignsubmission_file_sum_large",
                    "Ana Li: sum-large",
                ),
                ("liana_LATE_17_90210_A-1", "liana: A"),
                ("c1.s20.t7.psum.cpp.0.A", "t7: sum"),
            ],
        );
    }

    #[test]
    fn a_doubt_stays_unless_the_roster_settles_it() {
        reads(
            &[],
            &[
                ("A/b", ": A|b"),
                ("kim_A_b", "kim: A|b"),
                ("kim/lee_A", "kim|lee: A"),
                ("east/kim/A", "east|kim: A"),
                ("kim/notes", "kim: "),
                ("A/main", ": A"),
                ("Ana B/main", "Ana B: "),
            ],
        );
        reads(
            &["kim", "lee"],
            &[
                ("east/kim/A", "kim: A"),
                ("A_kim", "kim: A"),
                ("A/kim/lee", "kim|lee: A"),
                ("park/kim_A", "park|kim: A"),
            ],
        );
    }
}
