//! A package's title, programs and solutions.

use super::testset;
use super::xml::{Xml, below, source_attribute};
use crate::common::error::Result;
use crate::common::verdict::Verdict::*;
use crate::problem::checker::{CheckerSpec, Interactor, Protocol, Scale};
use crate::problem::model::{Format, Problem};
use crate::problem::solutions::{Expected, KnownSolution, python_2_warning};
use crate::toolchain::Extras;
use roxmltree::Node;
use std::path::{Path, PathBuf};

/// Each test holds arguments for each validator.
const MAX_VALIDATORS: usize = 16;

pub fn load(root: &Path) -> Result<Problem> {
    let xml = Xml::read(root)?;
    let document = xml.parse()?;
    let top = document.root_element();
    let mut problem = Problem {
        format: Format::Package,
        scale: Scale::Absolute,
        ..Problem::empty(root.to_owned())
    };
    let name = preferred(&below(top, "names/name"), "language", "english");
    if let Some(title) = name.and_then(|name| name.attribute("value")) {
        problem.title = title.to_owned();
    }
    let Some(&judging) = below(top, "judging").first() else {
        return Err(xml.error(top, "there is no <judging>"));
    };
    if let Some(feature) = unsupported_feature(top, judging) {
        let cause =
            format!("hardcase does not support {feature}, without which verdicts would change");
        return Err(xml.error(judging, &cause));
    }
    add_jury(&mut problem, &xml, top)?;
    add_solutions(&mut problem, &xml, top)?;
    let Some(tests) = preferred(&below(judging, "testset"), "name", "tests") else {
        return Err(xml.error(judging, "there is no <testset>"));
    };
    testset::load(&mut problem, &xml, tests)?;
    problem.extras = Extras {
        includes: vec![root.join("files")],
        ..Extras::default()
    }
    .into();
    Ok(problem)
}

/// The element whose `attribute` has this `value`, or else the first.
fn preferred<'a, 'b>(nodes: &[Node<'a, 'b>], attribute: &str, value: &str) -> Option<Node<'a, 'b>> {
    let matching = nodes
        .iter()
        .find(|node| node.attribute(attribute) == Some(value));
    matching.or(nodes.first()).copied()
}

fn unsupported_feature(top: Node, judging: Node) -> Option<&'static str> {
    let is_file = |key| !matches!(judging.attribute(key), None | Some("" | "stdin" | "stdout"));
    if is_file("input-file") || is_file("output-file") {
        Some("input and output through named files")
    } else if !matches!(judging.attribute("run-count"), None | Some("1")) {
        Some("multi-pass problems (run-count)")
    } else if !below(top, "files/resources/file/assets/asset").is_empty() {
        Some("graders that are built with solutions")
    } else {
        None
    }
}

fn add_jury(problem: &mut Problem, xml: &Xml, top: Node) -> Result<()> {
    let sources = |path| -> Result<Vec<PathBuf>> {
        let nodes = below(top, path).into_iter();
        nodes.map(|node| xml.source(node)).collect()
    };
    problem.validators = sources("assets/validators/validator")?;
    if problem.validators.len() > MAX_VALIDATORS {
        let cause = format!("there are more than the limit of {MAX_VALIDATORS} validators");
        return Err(xml.error(top, &cause));
    }
    if let Some(path) = sources("assets/checker")?.pop() {
        problem.checker = CheckerSpec::program(path, Some(Protocol::Testlib));
    }
    problem.interactor = sources("assets/interactor")?.pop().map(|path| Interactor {
        path,
        protocol: Protocol::Testlib,
    });
    Ok(())
}

fn add_solutions(problem: &mut Problem, xml: &Xml, top: Node) -> Result<()> {
    for node in below(top, "assets/solutions/solution") {
        let tag = node.attribute("tag").unwrap_or_default();
        if tag == "do-not-run" {
            continue;
        }
        let Some(expected) = expected(tag) else {
            let name = source_attribute(node, "path").unwrap_or("a solution");
            let message = format!("{name} tagged `{tag}` is ignored");
            problem.warnings.push(xml.warning(&message));
            continue;
        };
        let path = xml.source(node)?;
        if let Some("python.2" | "python.pypy2") = source_attribute(node, "type") {
            problem.warnings.push(python_2_warning(&path));
            continue;
        }
        if tag == "main" {
            problem.solver = Some(path.clone());
        }
        problem.solutions.push(KnownSolution::new(path, expected));
    }
    Ok(())
}

fn expected(tag: &str) -> Option<Expected> {
    Some(match tag {
        "main" | "accepted" => Expected::per_test(&[], &[]),
        "wrong-answer" | "presentation-error" => Expected::per_test(&[Wa], &[]),
        "time-limit-exceeded" => Expected::per_test(&[Tle], &[]),
        "memory-limit-exceeded" => Expected::per_test(&[Mle], &[]),
        "time-limit-exceeded-or-accepted" => Expected::per_test(&[], &[Tle]),
        "time-limit-exceeded-or-memory-limit-exceeded" => Expected::per_test(&[Tle, Mle], &[]),
        "rejected" | "failed" => Expected::per_test(&[Wa, Tle, Mle, Ole, Re], &[]),
        _ => return None,
    })
}
