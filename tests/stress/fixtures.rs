//! Small programs, and assertions on what `stress --json` prints.

use crate::support::{Outcome, Workspace};
use serde_json::Value;

/// Prints its input.
pub const ECHO_C: &str =
    "#include <stdio.h>\nint main(void) { for (int c; (c = getchar()) != EOF;) putchar(c); }\n";

/// A plain generator of one number below 1000.
pub const SEED_C: &str = r#"#include <stdio.h>
#include <stdlib.h>
int main(int argc, char **argv) { printf("%d\n", atoi(argv[argc - 1]) % 1000); }
"#;

/// A Python kit generator whose function has these lines.
pub fn kit(body: &str) -> String {
    let body: String = body.lines().map(|line| format!("    {line}\n")).collect();
    format!("import hardcase\n\n@hardcase.generator\ndef case(c):\n{body}")
}

/// A C program that reads a number `n`, runs `statements`, and prints `n`.
pub fn number_c(statements: &str) -> String {
    let headers = ["stdio", "stdlib", "unistd"]
        .map(|name| format!("#include <{name}.h>\n"))
        .concat();
    format!(
        r#"{headers}int main(void) {{ long n = 0; scanf("%ld", &n); {statements} printf("%ld\n", n); }}"#
    )
}

/// A folder with `echo.c`, the plain generator `seed.c`, and the kit generator `gen.py` of the
/// numbers 1 to `most`.
pub fn numbers(most: u64) -> Workspace {
    let workspace = Workspace::new();
    workspace.write("echo.c", ECHO_C).write("seed.c", SEED_C);
    workspace.write("gen.py", kit(&format!("print(c.integer(1, {most}))")));
    workspace
}

impl Outcome {
    /// The failure of a run that ended with this verdict.
    #[track_caller]
    pub fn failure(&self, verdict: &str) -> Value {
        let mut json = self.exits(if verdict == "JE" { 3 } else { 1 }).json();
        assert!(
            json["failure"]["verdict"] == verdict && json["complete"] == false,
            "expected {verdict}\n{self}"
        );
        json["failure"].take()
    }

    #[track_caller]
    pub fn failing_input(&self, verdict: &str) -> String {
        self.failure(verdict)["input"].as_str().unwrap().to_owned()
    }

    #[track_caller]
    pub fn proves(&self, cases: u64) -> &Self {
        let json = self.exits(0).json();
        let is_proof =
            json["complete"] == true && json["cases"] == cases && json["failure"].is_null();
        assert!(is_proof, "expected all of {cases} inputs to pass\n{self}");
        self
    }
}
