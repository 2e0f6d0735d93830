//! From the files that were handed in to contestants and their attempts. Nothing is guessed.

use super::contest_archive;
use super::handed_in::{Delivery, File};
use super::layout::{Layout, Person, Reading};
use super::roster::Roster;
use super::{names, sites};
use crate::common::error::Result;
use crate::common::files;
use crate::problem::archive;
use crate::toolchain::Languages;
use crate::workflow::gradebook::{Contestant, Entry, Unplaced};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Component, Path, PathBuf};

const NOT_UTF8: &str = "its name is not UTF-8, as when a zip file is made in a Windows code page; \
    unpack it with that code page, as in `unzip -O cp949`, and judge the folder";

const NO_PROBLEM: &str = "its path names none of the problems; a program of several files belongs \
    in name/PROBLEM/, with --as-one";

pub struct Placer<'a> {
    /// Each problem's name, and whether it takes answers.
    pub problems: Vec<(&'a str, bool)>,
    pub roster: Option<&'a Roster>,
    pub languages: &'a Languages,
    /// Whether the files in one folder are one program.
    pub as_one: bool,
}

#[derive(Default)]
pub struct Placed {
    pub contestants: Vec<Contestant>,
    /// In the order of contestants and then problems, each with its file or folder.
    pub entries: Vec<(Entry, PathBuf)>,
    pub unplaced: Vec<Unplaced>,
}

/// Those on the roster come first.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Who {
    Listed(usize),
    Named(String),
}

struct Found {
    person: Person,
    problem: usize,
    name: String,
    path: PathBuf,
}

/// The folders and the name of a file, without the extensions of that and of zip files.
fn parts_of(inner: &Path) -> Vec<String> {
    let parts = Vec::from_iter(
        inner
            .components()
            .filter(|part| matches!(part, Component::Normal(_)))
            .map(|part| Path::new(part.as_os_str())),
    );
    let stem = |(at, part): (usize, &&Path)| {
        let has_extension = at + 1 == parts.len() || archive::has_archive_name(part);
        let stem = part
            .file_stem()
            .filter(|_| has_extension)
            .unwrap_or(part.as_os_str());
        names::composed(&stem.to_string_lossy())
    };
    parts.iter().enumerate().map(stem).collect()
}

impl Placer<'_> {
    pub fn place(&self, deliveries: &[Delivery]) -> Result<Placed> {
        let mut placed = Placed::default();
        let mut found = Vec::new();
        for delivery in deliveries {
            let mut own = self.read(delivery, &mut placed.unplaced)?;
            tell_namesakes_apart(&mut own);
            found.extend(own);
        }
        let mut seen = HashSet::new();
        found.retain(|one| seen.insert(one.path.clone()));
        self.assign(found, &mut placed);
        Ok(placed)
    }

    fn is_source(&self, file: &File) -> bool {
        self.languages.by_extension(&file.inner).is_some()
    }

    fn read(&self, delivery: &Delivery, unplaced: &mut Vec<Unplaced>) -> Result<Vec<Found>> {
        let is_on_roster = |name: &str| {
            self.roster
                .is_some_and(|roster| !roster.matches(name).is_empty())
        };
        let layout = Layout {
            problems: self
                .problems
                .iter()
                .map(|(name, _)| names::words(name))
                .collect(),
            is_on_roster: &is_on_roster,
        };
        let stated = contest_archive::Submissions::read(delivery)?;
        let takes_answers = self
            .problems
            .iter()
            .any(|&(_, takes_answers)| takes_answers);
        let is_candidate =
            |file: &&File| file.fault.is_none() && (takes_answers || self.is_source(file));
        let paths = Vec::from_iter(
            delivery
                .files
                .iter()
                .filter(is_candidate)
                .map(|file| parts_of(&file.inner)),
        );
        // Folders that hold all of the files, such as `handed-in/`, tell nobody from anybody else.
        let is_wrapper = |&depth: &usize| {
            let is_shared =
                |path: &Vec<String>| depth + 1 < path.len() && path[depth] == paths[0][depth];
            paths.iter().all(is_shared)
                && !layout.is_problem(&paths[0][depth])
                && sites::label(&paths[0][depth]).is_none()
        };
        let wrappers = (0..paths.first().map_or(0, Vec::len))
            .take_while(is_wrapper)
            .count();
        let mut around =
            Vec::from_iter(parts_of(&delivery.name.join("x")).into_iter().rev().nth(1));
        around.extend(
            paths
                .iter()
                .take(1)
                .flat_map(|path| path[..wrappers].to_vec()),
        );
        let mut outer = layout.read_outer(&around);
        if paths.iter().any(|path| {
            let reading = layout.read(&path[wrappers..]);
            !reading.people.is_empty()
                && (!reading.problems.is_empty()
                    || !outer.problems.is_empty()
                    || self.problems.len() == 1)
        }) {
            outer.people.clear();
        }

        let reading_of = |file: &File, parts: &[String]| {
            let mut reading = layout.read(parts.get(wrappers..).unwrap_or_default());
            if let Some(all) = &stated {
                let stated = all.of(&file.inner);
                let mut named = stated
                    .iter()
                    .flat_map(|stated| &stated.problem)
                    .map(|name| layout.named_by(name));
                reading.problems = named
                    .find(|problems| !problems.is_empty())
                    .unwrap_or_default();
                reading.people = Vec::from_iter(stated.map(|stated| stated.team.clone()));
                return reading;
            }
            if reading.problems.is_empty() {
                reading.problems = if self.problems.len() == 1 {
                    [0].into()
                } else {
                    outer.problems.clone()
                };
            }
            if reading.people.is_empty() {
                reading.people.clone_from(&outer.people);
            }
            reading
        };
        let mut found = Vec::new();
        for file in &delivery.files {
            let name = delivery.name_of(file);
            let mut parts = parts_of(&file.inner);
            let reading = reading_of(file, &parts);
            let is_answer =
                !self.is_source(file) && reading.problems.iter().any(|&at| self.problems[at].1);
            let is_meant =
                self.is_source(file) || is_answer || archive::has_archive_name(&file.inner);
            let settled = match &file.fault {
                Some(fault) => Err(fault.clone()),
                None if !is_meant => Err("not a source file in a known language".to_owned()),
                None if file.inner.to_string_lossy().contains('\u{FFFD}') => {
                    Err(NOT_UTF8.to_owned())
                }
                None => self.settle(&reading),
            };
            match settled {
                Ok((person, problem)) => {
                    // A folder is one submission only if it says by itself whose it is, and for what.
                    parts.last_mut().into_iter().for_each(String::clear);
                    let is_settled =
                        self.settle(&reading_of(file, &parts)) == Ok((person.clone(), problem));
                    let is_folder = is_settled
                        && (self.as_one || is_answer || stated.is_some())
                        && has_sibling(delivery, file);
                    let own = |path: &Path| {
                        if is_folder {
                            files::folder_of(path).to_owned()
                        } else {
                            path.to_owned()
                        }
                    };
                    found.push(Found {
                        person,
                        problem,
                        name: files::spelt(&own(Path::new(&name))),
                        path: own(&file.path),
                    });
                }
                Err(reason) => unplaced.push(Unplaced {
                    name,
                    reason,
                    is_error: is_meant,
                }),
            }
        }
        Ok(found)
    }

    fn settle(&self, reading: &Reading) -> Result<(Person, usize), String> {
        let problems = Vec::from_iter(reading.problems.iter().copied());
        match (&reading.people[..], &problems[..]) {
            (_, []) => Err(NO_PROBLEM.to_owned()),
            (_, [_, _, ..]) => {
                let names = Vec::from_iter(problems.iter().map(|&at| self.problems[at].0));
                Err(format!(
                    "it could be for the problem {}",
                    names.join(" or ")
                ))
            }
            ([], _) => Err("its path names no contestant".to_owned()),
            ([person], &[problem]) => Ok((person.clone(), problem)),
            (people, _) => {
                let names = Vec::from_iter(people.iter().map(|person| &*person.name));
                Err(format!("it could belong to {}", names.join(" or ")))
            }
        }
    }

    /// The person on the roster, if any, with the column to call them by. The error says why it is
    /// unclear. `spelt_out` are those whom some file names exactly.
    fn on_roster(
        &self,
        person: &Person,
        spelt_out: &HashSet<usize>,
    ) -> Result<Option<(usize, usize)>, String> {
        let Some(roster) = self.roster else {
            return Ok(None);
        };
        let mut by_name = roster.matches(&person.name);
        // Beside `Li Yang`, a folder `Yang Li` is somebody else's.
        by_name.retain(|(at, _)| {
            person.id.is_some() || roster.has_exactly(&person.name) || !spelt_out.contains(at)
        });
        let by_id = match &person.id {
            Some((id, true)) => roster.matches(id),
            // As in Moodle's grading worksheet.
            Some((id, false)) => roster.matches(&format!("Participant {id}")),
            None => Vec::new(),
        };
        // A site's id could be another's id at the school, so a name that fits comes first.
        let is_named = |found: &(usize, usize)| {
            by_name.is_empty() || by_name.iter().any(|named| named.0 == found.0)
        };
        match (
            &Vec::from_iter(by_id.into_iter().filter(is_named))[..],
            &by_name[..],
        ) {
            (&[(at, _)], _) => Ok(Some((at, 0))),
            (_, []) => Ok(None),
            (_, [_]) if person.has_namesake => Err(format!(
                "two people called `{}` handed in, and the roster has one",
                person.name
            )),
            (_, &[only]) => Ok(Some(only)),
            (_, several) => Err(format!(
                "`{}` fits {} people on the roster",
                person.name,
                several.len()
            )),
        }
    }

    fn assign(&self, found: Vec<Found>, placed: &mut Placed) {
        let mut by_person: BTreeMap<Who, Vec<Found>> = BTreeMap::new();
        let mut columns: BTreeMap<usize, usize> = BTreeMap::new();
        let exactly = |one: &Found| {
            let roster = self
                .roster
                .filter(|roster| roster.has_exactly(&one.person.name))?;
            Some(roster.matches(&one.person.name).first()?.0)
        };
        let spelt_out = found.iter().filter_map(exactly).collect();
        for mut one in found {
            let who = match self.on_roster(&one.person, &spelt_out) {
                Ok(None) => {
                    if let Some((id, _)) =
                        one.person.id.as_ref().filter(|_| one.person.has_namesake)
                    {
                        one.person.name += &format!(" ({id})");
                    }
                    Who::Named(names::key(&one.person.name))
                }
                Ok(Some((person, column))) => {
                    *columns.entry(column).or_default() += 1;
                    Who::Listed(person)
                }
                Err(reason) => {
                    placed.unplaced.push(Unplaced {
                        name: one.name,
                        reason,
                        is_error: true,
                    });
                    continue;
                }
            };
            by_person.entry(who).or_default().push(one);
        }
        // All are called as most of the files call them.
        let column = columns
            .into_iter()
            .rev()
            .max_by_key(|&(_, count)| count)
            .map_or(0, |(column, _)| column);
        let labels = self
            .roster
            .map(|roster| roster.labels(column))
            .unwrap_or_default();
        let listed = labels.into_iter().enumerate().map(|(at, name)| {
            (
                Contestant {
                    name,
                    is_unlisted: false,
                },
                by_person.remove(&Who::Listed(at)).unwrap_or_default(),
            )
        });
        let listed = Vec::from_iter(listed);
        let mut others = Vec::from_iter(by_person.into_values().map(|own| {
            (
                Contestant {
                    name: own[0].person.name.clone(),
                    is_unlisted: self.roster.is_some(),
                },
                own,
            )
        }));
        others.sort_by(|(a, _), (b, _)| {
            files::natural_order(&a.name.to_lowercase(), &b.name.to_lowercase())
        });
        for (contestant, (about, mut own)) in listed.into_iter().chain(others).enumerate() {
            own.sort_by_key(|one| one.problem);
            placed.contestants.push(about);
            placed.entries.extend(own.into_iter().map(
                |Found {
                     problem,
                     name,
                     path,
                     ..
                 }| {
                    (
                        Entry {
                            contestant,
                            problem,
                            name,
                        },
                        path,
                    )
                },
            ));
        }
    }
}

fn has_sibling(delivery: &Delivery, file: &File) -> bool {
    let is_listed = !delivery.name.as_os_str().is_empty();
    is_listed
        && std::fs::read_dir(files::folder_of(&file.path)).is_ok_and(|entries| entries.count() > 1)
}

/// Two people of one name in one download are known by their ids.
fn tell_namesakes_apart(found: &mut [Found]) {
    let mut ids: HashMap<String, BTreeSet<String>> = HashMap::new();
    for Found { person, .. } in found.iter() {
        ids.entry(names::key(&person.name))
            .or_default()
            .extend(person.id.iter().map(|(id, _)| id.clone()));
    }
    for Found { person, .. } in found {
        person.has_namesake = ids[&names::key(&person.name)].len() > 1;
    }
}

/// Whether most of the source files name one of these problems.
pub fn are_for(problems: &[String], deliveries: &[Delivery], languages: &Languages) -> bool {
    let layout = Layout {
        problems: problems.iter().map(|name| names::words(name)).collect(),
        is_on_roster: &|_| false,
    };
    let files = deliveries.iter().flat_map(|delivery| &delivery.files);
    let sources = files.filter(|file| languages.by_extension(&file.inner).is_some());
    let (named, others): (Vec<_>, Vec<_>) =
        sources.partition(|file| !layout.read(&parts_of(&file.inner)).problems.is_empty());
    named.len() > others.len()
}
