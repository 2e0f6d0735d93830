//! A problem with one weak sample: the greatest of n numbers, and their sum.

use crate::support::{Outcome, Workspace};
use serde_json::Value;

pub const CONFIG: &str = "validator = 'validator.rs'\n[limits]\ntime = '300ms'\n";

const VALIDATOR: &str = r#"fn main() {
    let most = if std::env::args().any(|word| word == "small") { 3 } else { 40 };
    hardcase_checkers::validator(|input| {
        let n = input.integer("n", 1..=most)?;
        input.newline()?;
        input.integers("a", n as usize, -1_000_000_000..=1_000_000_000).map(drop)
    })
}
"#;

pub const SOLUTION: &str = r#"#include <stdio.h>
int main(void) {
    int n, x, best = -1000000001;
    long long sum = 0;
    scanf("%d", &n);
    for (int i = 0; i < n; i++) {
        scanf("%d", &x);
        if (x > best) best = x;
        sum += x;
    }
    printf("%d %lld\n", best, sum);
}
"#;

/// The problem `p`, with no solution yet.
pub fn unsolved() -> Workspace {
    let space = Workspace::new();
    space
        .write("p/problem.toml", CONFIG)
        .write("p/validator.rs", VALIDATOR)
        .write("p/samples/1.in", "3\n2 9 4\n");
    space
}

pub fn weak() -> Workspace {
    let space = unsolved();
    space.write("p/solutions/accepted/a.c", SOLUTION);
    space
}

pub fn harden(space: &Workspace, options: &str) -> Outcome {
    space.run(&format!("harden p --seed 1 --time 10min --json {options}"))
}

pub fn strings(list: &Value) -> Vec<&str> {
    list.as_array()
        .unwrap()
        .iter()
        .map(|item| item.as_str().unwrap())
        .collect()
}

/// The program whose diff has this text in a new line.
#[track_caller]
pub fn program<'a>(result: &'a Value, text: &str) -> &'a Value {
    let has_it = |program: &&Value| {
        program["diff"]
            .as_str()
            .unwrap()
            .lines()
            .any(|line| line.starts_with('+') && line.contains(text))
    };
    let found = result["programs"].as_array().unwrap().iter().find(has_it);
    found.unwrap_or_else(|| panic!("no mutant has {text}: {result:#}"))
}
