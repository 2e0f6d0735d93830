//! One thing that a package says of a solution's results, on all tests or on some.

use super::checker::Scale;
use super::scoring::{Score, fraction};
use crate::common::verdict::{Ruling, Verdict};
use globset::GlobSet;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::path::Path;

#[derive(Clone, Default)]
pub struct Requirement {
    /// A pattern for tests or their groups, as written and as compiled.
    pub scope: Option<(String, GlobSet)>,
    pub permitted: Option<Vec<Verdict>>,
    pub required: Option<Vec<Verdict>>,
    pub points: Option<[f64; 2]>,
    /// The checker must say this of some test.
    pub message: Option<String>,
}

impl Requirement {
    fn covers(&self, test: &str) -> bool {
        let mut groups = Path::new(test).ancestors();
        self.scope
            .as_ref()
            .is_none_or(|(_, glob)| groups.any(|name| glob.is_match(name)))
    }

    /// Whether it names this test as one on which the solution may not be too slow.
    pub fn bounds_time_on(&self, test: &str) -> bool {
        let forbids = self
            .permitted
            .as_ref()
            .is_some_and(|permitted| !permitted.contains(&Verdict::Tle));
        forbids && self.scope.is_some() && self.covers(test)
    }

    /// How these results, each with its test's name, fall short of it.
    pub fn complaint(&self, results: &[(&str, &Ruling)], score: Option<&Score>) -> Option<String> {
        let results = Vec::from_iter(results.iter().filter(|(name, _)| self.covers(name)));
        let none = match &self.scope {
            _ if results.is_empty() => return None,
            Some((pattern, _)) => format!("no test of `{pattern}`"),
            None => "no test".to_owned(),
        };
        if let Some(permitted) = &self.permitted
            && let Some((name, ruling)) = results
                .iter()
                .find(|(_, ruling)| !permitted.contains(&ruling.verdict))
        {
            return Some(format!(
                "test {name} gets {}, and not {}",
                ruling.verdict,
                either(permitted)
            ));
        }
        if let Some(required) = &self.required
            && !results
                .iter()
                .any(|(_, ruling)| required.contains(&ruling.verdict))
        {
            return Some(format!("{none} gets {}", either(required)));
        }
        if let Some(message) = &self.message
            && !results
                .iter()
                .any(|(_, ruling)| ruling.message.contains(message))
        {
            return Some(format!("{none} gets the message `{message}`"));
        }
        self.complaint_about(score?)
    }

    fn complaint_about(&self, score: &Score) -> Option<String> {
        let target = Target {
            points: self.points,
            passes: None,
        };
        let groups = score
            .groups
            .iter()
            .map(|group| (group.name.as_str(), group.points));
        let scores = match &self.scope {
            Some((_, glob)) => Vec::from_iter(groups.filter(|(name, _)| glob.is_match(name))),
            None => vec![("it", score.points)],
        };
        let (name, points) = scores
            .into_iter()
            .find(|&(_, points)| !target.allows(points))?;
        Some(format!(
            "{name} scores {}, and not {target}",
            fraction(points, None)
        ))
    }
}

/// What a solution must score.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Target {
    /// The least and the most points.
    pub points: Option<[f64; 2]>,
    /// It passes these groups, and no other.
    pub passes: Option<Vec<String>>,
}

impl Target {
    pub fn allows(&self, points: f64) -> bool {
        self.points.is_none_or(|[least, most]| {
            (least - Scale::SLACK..=most + Scale::SLACK).contains(&points)
        })
    }

    pub fn is_met(&self, score: &Score) -> bool {
        let passes_those = |names: &Vec<String>| {
            score
                .groups
                .iter()
                .all(|group| (group.verdict == Verdict::Ac) == names.contains(&group.name))
        };
        self.allows(score.points) && self.passes.as_ref().is_none_or(passes_those)
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let points = self.points.map(|[least, most]| {
            if least == most {
                format!("{least} points")
            } else {
                format!("{least} to {most} points")
            }
        });
        let passes = self.passes.as_ref().map(|names| match &names[..] {
            [] => "no group".to_owned(),
            names => format!("only {}", names.join(", ")),
        });
        f.pad(&Vec::from_iter(points.into_iter().chain(passes)).join(" and "))
    }
}

fn either(verdicts: &[Verdict]) -> String {
    Vec::from_iter(verdicts.iter().map(Verdict::to_string)).join(" or ")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::paths::glob;
    use globset::GlobBuilder;

    #[test]
    fn a_scope_covers_the_tests_below_what_it_matches() {
        let wrong = Ruling::new(Verdict::Wa, "too far");
        let results = [
            ("secret/easy/1", &Ruling::ACCEPTED),
            ("secret/hard/1", &wrong),
        ];
        let complaint = |pattern: &str| {
            let scope = (
                pattern.to_owned(),
                glob(&GlobBuilder::new(pattern), pattern).unwrap(),
            );
            let rule = Requirement {
                scope: Some(scope),
                required: Some(vec![Verdict::Wa]),
                message: Some("far".to_owned()),
                ..Requirement::default()
            };
            rule.complaint(&results, None)
        };
        assert_eq!(complaint("secret/hard"), None);
        assert_eq!(
            complaint("secret/e*y").unwrap(),
            "no test of `secret/e*y` gets WA"
        );
    }
}
