//! Full Polygon packages, described by `problem.xml`.

use super::scoring::{Fold, Group, Part, TestSelector};
use super::solutions::python_2_warning;
use super::{
    CheckerSpec, Expected, Flags, Format, Interactor, KnownSolution, Problem, Protocol, Scale,
    StoredTest, TestSpec,
};
use crate::common::error::{Blame, Error, Result, usage};
use crate::common::verdict::Verdict::*;
use crate::common::{files, text};
use crate::toolchain::Extras;
use roxmltree::{Document, Node};
use std::path::{Path, PathBuf};
use std::time::Duration;

pub const CONFIG: &str = "problem.xml";

/// The elements at `path` below `node`.
fn below<'a, 'b>(node: Node<'a, 'b>, path: &str) -> Vec<Node<'a, 'b>> {
    path.split('/').fold(vec![node], |nodes, name| {
        nodes
            .iter()
            .flat_map(Node::children)
            .filter(|child| child.has_tag_name(name))
            .collect()
    })
}

struct Loader<'a> {
    root: &'a Path,
    config: PathBuf,
}

pub fn load(root: &Path) -> Result<Problem> {
    let loader = Loader {
        root,
        config: root.join(CONFIG),
    };
    let source = text::as_utf8(text::without_bom(files::read(&loader.config)?));
    let document = Document::parse(&source).or_usage(|| loader.config.display())?;
    let top = document.root_element();
    let mut problem = Problem {
        format: Format::Package,
        scale: Scale::Absolute,
        ..Problem::empty(root.to_owned())
    };
    let names = below(top, "names/name");
    let name = names
        .iter()
        .find(|name| name.attribute("language") == Some("english"))
        .or(names.first());
    problem.title = name
        .and_then(|name| name.attribute("value"))
        .map_or(problem.title, str::to_owned);

    let judging = *below(top, "judging")
        .first()
        .ok_or_else(|| loader.error(top, "there is no <judging>"))?;
    let is_file = |key| {
        judging
            .attribute(key)
            .is_some_and(|name| !["", "stdin", "stdout"].contains(&name))
    };
    for (is_present, feature) in [
        (
            is_file("input-file") || is_file("output-file"),
            "input and output through named files",
        ),
        (
            judging
                .attribute("run-count")
                .is_some_and(|count| count != "1"),
            "multi-pass problems (run-count)",
        ),
        (
            !below(top, "files/resources/file/assets/asset").is_empty(),
            "graders that are built with solutions",
        ),
    ] {
        if is_present {
            return Err(loader.error(
                judging,
                &format!(
                    "hardcase does not support {feature}, without which verdicts would change"
                ),
            ));
        }
    }
    let sources = |path| {
        below(top, path)
            .into_iter()
            .map(|node| loader.source(node))
            .collect::<Result<Vec<_>>>()
    };
    problem.validators = sources("assets/validators/validator")?;
    if let Some(path) = sources("assets/checker")?.pop() {
        problem.checker = CheckerSpec::program(path, Some(Protocol::Testlib));
    }
    problem.interactor = sources("assets/interactor")?.pop().map(|path| Interactor {
        path,
        protocol: Protocol::Testlib,
    });
    for node in below(top, "assets/solutions/solution") {
        let tag = node.attribute("tag").unwrap_or_default();
        let Some(expected) = expected(tag) else {
            problem.warnings.extend((tag != "do-not-run").then(|| {
                loader
                    .error(node, &format!("a solution tagged `{tag}` is ignored"))
                    .to_string()
            }));
            continue;
        };
        let path = loader.source(node)?;
        let kind = below(node, "source")
            .first()
            .and_then(|source| source.attribute("type"))
            .unwrap_or_default();
        if ["python.2", "python.pypy2"].contains(&kind) {
            problem.warnings.push(python_2_warning(&path));
            continue;
        }
        if tag == "main" {
            problem.solver = Some(path.clone());
        }
        problem.solutions.push(KnownSolution::new(path, expected));
    }
    let testsets = below(judging, "testset");
    let testset = testsets
        .iter()
        .find(|set| set.attribute("name") == Some("tests"))
        .or(testsets.first());
    loader.tests(
        &mut problem,
        *testset.ok_or_else(|| loader.error(judging, "there is no <testset>"))?,
    )?;
    problem.extras = Extras {
        includes: vec![root.join("files")],
        ..Extras::default()
    }
    .into();
    Ok(problem)
}

fn expected(tag: &str) -> Option<Expected> {
    let (required, permitted): (&[_], &[_]) = match tag {
        "main" | "accepted" => (&[], &[]),
        "wrong-answer" | "presentation-error" => (&[Wa], &[]),
        "time-limit-exceeded" => (&[Tle], &[]),
        "memory-limit-exceeded" => (&[Mle], &[]),
        "time-limit-exceeded-or-accepted" => (&[], &[Tle]),
        "time-limit-exceeded-or-memory-limit-exceeded" => (&[Tle, Mle], &[]),
        "rejected" | "failed" => (&[Wa, Tle, Mle, Ole, Re], &[]),
        _ => return None,
    };
    Some(Expected::PerTest {
        required: required.to_vec(),
        permitted: permitted.to_vec(),
    })
}

/// An older testlib fails on `--group`, so a checker is given it only if it reads it.
fn asks_for_group(checker: &CheckerSpec) -> bool {
    let CheckerSpec::Program { path, .. } = checker else {
        return false;
    };
    let source = text::as_utf8(files::read(path).unwrap_or_default());
    ["checker.group(", "checker.testset("]
        .iter()
        .any(|call| source.contains(call))
}

impl Loader<'_> {
    fn error(&self, node: Node, message: &str) -> Error {
        usage!(
            "{}:{}: {message}",
            self.config.display(),
            node.document().text_pos_at(node.range().start)
        )
    }

    fn path(&self, node: Node, name: &str) -> Result<PathBuf> {
        let relative = super::archive::inside(Path::new(""), &name.replace('\\', "/"));
        Ok(self.root.join(
            relative
                .ok_or_else(|| self.error(node, &format!("`{name}` is outside the package")))?,
        ))
    }

    fn source(&self, node: Node) -> Result<PathBuf> {
        let name = below(node, "source")
            .first()
            .and_then(|source| source.attribute("path"));
        self.path(
            node,
            name.ok_or_else(|| self.error(node, "there is no <source path=...>"))?,
        )
    }

    fn text<'a>(&self, node: Node<'a, '_>, name: &str) -> Result<&'a str> {
        below(node, name)
            .first()
            .and_then(Node::text)
            .map(str::trim)
            .ok_or_else(|| self.error(node, &format!("there is no <{name}>")))
    }

    fn number(&self, node: Node, name: &str) -> Result<u64> {
        let number = self
            .text(node, name)?
            .parse()
            .ok()
            .filter(|number| (1..1 << 40).contains(number));
        number.ok_or_else(|| self.error(node, &format!("<{name}> must be a positive integer")))
    }

    /// Fills in a pattern such as `tests/%02d`.
    fn numbered(&self, testset: Node, name: &str, number: usize) -> Result<PathBuf> {
        let parts = self
            .text(testset, name)?
            .split_once('%')
            .and_then(|(before, rest)| Some((before, rest.split_once('d')?)));
        let (before, (width, after)) =
            parts.ok_or_else(|| self.error(testset, &format!("<{name}> has no %d")))?;
        self.path(
            testset,
            &format!(
                "{before}{number:0width$}{after}",
                width = width.parse().unwrap_or(0).min(20)
            ),
        )
    }

    fn tests(&self, problem: &mut Problem, testset: Node) -> Result<()> {
        problem.limits.base.time = Duration::from_millis(self.number(testset, "time-limit")?);
        problem.limits.base.memory = self.number(testset, "memory-limit")?;
        let points = |node: Node| {
            node.attribute("points")
                .and_then(|points| points.parse().ok())
                .filter(|points: &f64| points.is_finite())
        };
        let (mut groups, asks_for_group) = (Vec::<Group>::new(), asks_for_group(&problem.checker));
        let listed = below(testset, "tests/test");
        let count = if listed.is_empty() {
            self.number(testset, "test-count")? as usize
        } else {
            listed.len()
        };
        for number in 1..=count {
            let node = listed.get(number - 1).copied().unwrap_or(testset);
            let input = self.numbered(testset, "input-path-pattern", number)?;
            if !input.exists() {
                return Err(usage!(
                    "{} is missing: download the full package, or complete this one with its doall.sh",
                    input.display()
                ));
            }
            let (name, group) = (
                format!("{number:02}"),
                node.attribute("group").unwrap_or_default(),
            );
            let place = groups
                .iter()
                .position(|known| known.name == group)
                .unwrap_or_else(|| {
                    groups.push(Group::new(group, Fold::Sum, Vec::new()));
                    groups.len() - 1
                });
            groups[place].parts.push(Part::Tests(
                TestSelector::Named(name.clone()),
                points(node).unwrap_or(0.0),
            ));
            let args = ["--testset", "tests", "--group", group].map(str::to_owned)
                [..if group.is_empty() { 2 } else { 4 }]
                .to_vec();
            let flags = Flags {
                checker: if asks_for_group {
                    args.clone()
                } else {
                    Vec::new()
                },
                scale: Some(
                    points(node)
                        .filter(|&worth| worth > 0.0)
                        .map_or(Scale::Absolute, Scale::AtLeast),
                ),
                validators: vec![args; problem.validators.len()],
                comparison: None,
            }
            .into();
            let answer = Some(self.numbered(testset, "answer-path-pattern", number)?)
                .filter(|path| path.exists());
            problem.tests.push(TestSpec::Stored(StoredTest {
                name,
                is_sample: node.attribute("sample") == Some("true"),
                input,
                answer,
                flags,
            }));
        }
        let declared = below(testset, "groups/group");
        for node in &declared {
            let Some(group) = groups
                .iter_mut()
                .find(|group| Some(&*group.name) == node.attribute("name"))
            else {
                continue;
            };
            group.requires = below(*node, "dependencies/dependency")
                .iter()
                .filter_map(|on| on.attribute("group"))
                .map(str::to_owned)
                .collect();
            if node.attribute("points-policy") == Some("complete-group") {
                group.fold = Fold::Whole;
                let each = points(*node)
                    .filter(|&points| points > 0.0)
                    .map(|points| points / group.parts.len() as f64);
                for part in &mut group.parts {
                    if let (Part::Tests(_, worth), Some(each)) = (part, each) {
                        *worth = each;
                    }
                }
            }
        }
        let is_scored = listed
            .iter()
            .chain(&declared)
            .any(|&node| points(node).is_some_and(|points| points > 0.0));
        let parts = groups.into_iter().flat_map(|group| {
            if group.name.is_empty() {
                group.parts
            } else {
                vec![Part::Group(group)]
            }
        });
        problem.scoring = is_scored.then(|| Group::new("", Fold::Sum, parts.collect()));
        Ok(())
    }
}
