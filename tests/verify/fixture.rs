//! A sound problem for each test to spoil in one way, and assertions on what `verify` then finds.

use crate::support::{Outcome, SUM_C, Workspace};
use serde_json::Value;

pub const CONFIG: &str =
    "solver = 'solver.c'\nvalidator = 'validator.c'\ngenerator = 'generator.c'\n";
pub const GROUP: &str = "[[tests]]\nname = 'random'\ncount = 3\n";

/// Two integers from -999 to 999, spelt and spaced as `printf` would.
pub const VALIDATOR: &str = r#"char in[32] = "", plain[64]; long a, b; size_t size = fread(in, 1, 31, stdin);
if (sscanf(in, "%ld %ld", &a, &b) != 2 || a < -999 || a > 999 || b < -999 || b > 999) return 1;
return (size_t)sprintf(plain, "%ld %ld\n", a, b) != size || strcmp(in, plain);"#;

/// A C program whose `main` has this body.
pub fn c(body: &str) -> String {
    let headers = ["stdio", "stdlib", "string", "time", "unistd"]
        .map(|name| format!("#include <{name}.h>\n"));
    format!(
        "{}int main(int argc, char **argv) {{\n{body}\n}}\n",
        headers.concat()
    )
}

/// A solution that prints this expression of `a` and `b`.
pub fn printing(expression: &str) -> String {
    SUM_C.replace("a + b", expression)
}

/// The problem `p`: add two integers. It has two stored tests and a right solution, and generates
/// no tests.
pub fn sound() -> Workspace {
    sound_in(Workspace::new(), "p")
}

pub fn sound_in(space: Workspace, folder: &str) -> Workspace {
    let generator = c(
        r#"long seed = labs(atol(argv[argc - 1])); printf("%ld %ld\n", seed % 997, seed / 997 % 997);"#,
    );
    for (name, text) in [
        ("problem.toml", CONFIG),
        ("solver.c", SUM_C),
        ("validator.c", &c(VALIDATOR)),
        ("generator.c", &generator),
        ("tests/1.in", "1 2\n"),
        ("tests/2.in", "-5 30\n"),
        ("solutions/accepted/sum.c", SUM_C),
    ] {
        space.write(format!("{folder}/{name}"), text);
    }
    space
}

/// Gives `p` these tables in place of any that it had.
pub fn configure<'a>(space: &'a Workspace, tables: &str) -> &'a Workspace {
    space.write("p/problem.toml", format!("{CONFIG}{tables}"))
}

pub fn verify(space: &Workspace) -> Outcome {
    space.run("verify p --json")
}

/// Assertions on the output of `verify --json`.
pub trait Verified {
    fn check(&self, name: &str) -> Value;
    fn status_is(&self, name: &str, status: &str) -> &Self;
    /// The check has a finding of this severity, with `text` in its message or its advice.
    fn finds(&self, name: &str, severity: &str, text: &str) -> &Self;
    /// It exited 0, with no fault and no warning.
    fn is_clean(&self) -> &Self;
}

impl Verified for Outcome {
    #[track_caller]
    fn check(&self, name: &str) -> Value {
        let Some(check) = self
            .json_lines()
            .into_iter()
            .find(|line| line["check"] == name)
        else {
            panic!("expected the check {name}\n{self}")
        };
        check
    }

    #[track_caller]
    fn status_is(&self, name: &str, status: &str) -> &Self {
        assert!(
            self.check(name)["status"] == status,
            "expected {name} to be {status}\n{self}"
        );
        self
    }

    #[track_caller]
    fn finds(&self, name: &str, severity: &str, text: &str) -> &Self {
        let is_found = self.check(name)["findings"]
            .as_array()
            .unwrap()
            .iter()
            .any(|finding| {
                let [message, advice] =
                    ["message", "advice"].map(|key| finding[key].as_str().unwrap());
                finding["severity"] == severity
                    && !advice.is_empty()
                    && (message.contains(text) || advice.contains(text))
            });
        assert!(
            is_found,
            "expected a {severity} of {name} with {text:?}\n{self}"
        );
        self
    }

    #[track_caller]
    fn is_clean(&self) -> &Self {
        let lines = self.exits(0).status_is("time-limit", "ok").json_lines();
        assert!(
            lines.iter().all(|line| line["status"] != "warning"),
            "expected no warning\n{self}"
        );
        self.never_says("warning:")
    }
}
