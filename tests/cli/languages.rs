//! What must hold in each of the eight languages.

use crate::support::{Outcome, Workspace};

struct Language {
    id: &'static str,
    extension: &'static str,
    comment: &'static str,
    /// Adds two numbers with many habits at once: it opens `/dev/stdin` and reads to the end,
    /// recurses as deep as the first number says, writes to standard error, prints no last newline
    /// and leaves through `exit`.
    sum: &'static str,
}

const C: Language = Language {
    id: "c",
    extension: "c",
    comment: "//",
    sum: r#"#include <stdio.h>
#include <stdlib.h>
long add(long a, long b) { volatile long one = 1; if (!a) return b; long rest = add(a - 1, b); return rest + one; }
int main(void) {
    FILE *in = fopen("/dev/stdin", "r");
    for (long a, b; fscanf(in, "%ld %ld", &a, &b) != EOF;) printf("%ld", add(a, b));
    fputs("debug", stderr);
    exit(0);
}
"#,
};

const CPP: Language = Language {
    id: "cpp",
    extension: "cpp",
    ..C
};

const RUST: Language = Language {
    id: "rust",
    extension: "rs",
    comment: "//",
    sum: r#"fn add(a: i64, b: i64) -> i64 { if a == 0 { b } else { std::hint::black_box(add(a - 1, b)) + 1 } }
fn main() {
    let text = std::fs::read_to_string("/dev/stdin").unwrap();
    let numbers: Vec<i64> = text.split_whitespace().map(|word| word.parse().unwrap()).collect();
    print!("{}", add(numbers[0], numbers[1]));
    eprint!("debug");
    std::process::exit(0);
}
"#,
};

const PYTHON: Language = Language {
    id: "python",
    extension: "py",
    comment: "#",
    sum: r#"import sys
sys.setrecursionlimit(2 * 10**6)
def add(a, b):
    return add(a - 1, b) + 1 if a else b
print(add(*map(int, open("/dev/stdin").read().split())), end="")
print("debug", file=sys.stderr)
exit()
"#,
};

const PYPY: Language = Language {
    id: "pypy",
    ..PYTHON
};

const JAVA: Language = Language {
    id: "java",
    extension: "java",
    comment: "//",
    sum: r#"public class Main {
    static int add(int a, int b) { return a == 0 ? b : add(a - 1, b) + 1; }
    public static void main(String[] args) throws Exception {
        java.util.Scanner in = new java.util.Scanner(new java.io.FileInputStream("/dev/stdin"));
        while (in.hasNext()) System.out.print(add(in.nextInt(), in.nextInt()));
        System.err.print("debug");
        System.exit(0);
    }
}
"#,
};

const NODE: Language = Language {
    id: "node",
    extension: "js",
    comment: "//",
    sum: r#"const add = (a, b) => (a ? add(a - 1, b) + 1 : b);
const [a, b] = require("fs").readFileSync("/dev/stdin", "utf8").split(" ").map(Number);
process.stdout.write(String(add(a, b)));
console.error("debug");
process.exit();
"#,
};

const GO: Language = Language {
    id: "go",
    extension: "go",
    comment: "//",
    sum: r#"package main

import ("fmt"; "os")

func add(a, b int) int { if a == 0 { return b }; return add(a-1, b) + 1 }
func main() {
	in, _ := os.ReadFile("/dev/stdin")
	var a, b int
	fmt.Sscan(string(in), &a, &b)
	fmt.Print(add(a, b))
	fmt.Fprint(os.Stderr, "debug")
	os.Exit(0)
}
"#,
};

impl Language {
    /// Judges `source` on one test, `a + 2`, under a name with a space and Korean in it.
    fn judge(&self, source: impl AsRef<[u8]>, a: u32) -> Outcome {
        let space = Workspace::new();
        let name = format!("내 풀이.{}", self.extension);
        space
            .write("p/1.in", format!("{a} 2\n"))
            .write("p/1.ans", format!("{}\n", a + 2))
            .write(&name, source);
        space.run_args([
            "judge",
            "p",
            &name,
            "--json",
            "--lang",
            self.id,
            "--time-limit",
            "20s",
            "--memory-limit",
            "1GiB",
        ])
    }

    fn saved_on_windows(&self, start: &[u8], comment: &[u8]) -> Vec<u8> {
        [
            start,
            self.comment.as_bytes(),
            comment,
            b"\r\n",
            self.sum.replace('\n', "\r\n").as_bytes(),
        ]
        .concat()
    }
}

macro_rules! languages {
    ($($module:ident: $language:ident, $tool:literal;)*) => {$(
        mod $module {
            use super::$language as LANGUAGE;
            use crate::support::needs;

            #[test]
            fn a_source_with_a_bom_and_crlf_can_recurse_deeply() {
                if needs($tool) {
                    let source = LANGUAGE.saved_on_windows(b"\xEF\xBB\xBF", " 퍼즐".as_bytes());
                    // A PyPy frame takes a kibibyte, so a million of them would truly pass the
                    // limit.
LANGUAGE.judge(source, if LANGUAGE.id == "pypy" { 200_000 } else { 1_000_000 }).verdict_is("AC");
                }
            }

            #[test]
            fn a_source_with_cp949_comments_builds() {
                if needs($tool) {
                    LANGUAGE.judge(LANGUAGE.saved_on_windows(b"", b" \xC6\xDB\xC1\xF1 \x8C\x63"), 1).verdict_is("AC");
                }
            }

            #[test]
            fn a_syntax_error_is_a_compile_error_that_names_the_file() {
                if needs($tool) {
                    LANGUAGE.judge("int ) main", 1).verdict_is("CE").message_has("내 풀이");
                }
            }
        }
    )*};
}

languages! {
    c: C, "cc";
    cpp: CPP, "g++";
    rust: RUST, "rustc";
    python: PYTHON, "python3";
    pypy: PYPY, "pypy3";
    java: JAVA, "javac";
    node: NODE, "node";
    go: GO, "go";
}
