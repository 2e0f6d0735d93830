//! Kotlin, C# and C++23.

use crate::support::{Outcome, Workspace, needs};

/// Judges a program that prints its input, by recursing that deep. It throws at 1, and fills its
/// memory at 2.
fn assert_judged(name: &str, source: &str) {
    let space = Workspace::new();
    space.write(
        "p/problem.toml",
        "[limits]\ntime = '10s'\nmemory = '128MiB'\nallowances = 'boj'\n",
    );
    for n in ["1", "2", "100000"] {
        space
            .write(format!("p/tests/{n}.in"), n)
            .write(format!("p/tests/{n}.ans"), n);
    }
    space.write(name, format!("\u{feff}{}", source.replace('\n', "\r\n")));
    let outcome = space.run_args(["judge", "p", name, "--all-tests", "--json"]);
    let json = outcome.never_says("denied").json();
    let verdicts = [0, 1, 2].map(|test| &json["tests"][test]["verdict"]);
    assert_eq!(verdicts, ["RE", "MLE", "AC"], "{outcome}");
    assert_eq!(
        [&json["time_limit_ms"], &json["memory_limit_kib"]],
        [21_000, 272 << 10]
    );

    space.write(name, "class {");
    space
        .run_args(["judge", "p", name, "--json"])
        .verdict_is("CE")
        .message_has(name);
}

#[test]
fn kotlin_takes_any_file_and_package_name() {
    let source = "package contest.round1 // 퍼즐
fun depth(n: Int): Int = if (n == 0) 0 else depth(n - 1) + 1
fun main() {
    val n = readLine()!!.toInt()
    check(n != 1)
    val blocks = List(if (n == 2) 100 else 0) { ByteArray(8 shl 20) { 1 } }
    println(depth(n) + blocks.size)
}
";
    if needs("kotlinc") {
        assert_judged("1 풀이.kt", source);
    }
}

#[test]
fn csharp_takes_any_file_and_namespace_name() {
    let source = "using System; using System.Linq; // 퍼즐
namespace Contest { class Round1 {
    static int Depth(int n) => n == 0 ? 0 : Depth(n - 1) + 1;
    static void Main() {
        int n = (int)System.Numerics.BigInteger.Parse(Console.ReadLine());
        string text = n == 1 ? null : \"\";
        var blocks = new byte[n == 2 ? 100 : 0][];
        for (int i = 0; i < blocks.Length; i++) {
            blocks[i] = new byte[8 << 20];
            for (int at = 0; at < 8 << 20; at += 4096) blocks[i][at] = 1;
        }
        Console.WriteLine(Depth(n) + text.Length + blocks.Count());
    }
} }
";
    if needs("mcs") {
        assert_judged("1 풀이.cs", source);
    }
}

#[test]
fn a_missing_compiler_names_its_package() {
    let space = Workspace::new();
    space.write("a.cs", "");
    Outcome::of(
        space
            .command()
            .args(["run", "a.cs"])
            .env("PATH", space.root()),
    )
    .exits(2)
    .stderr_has("mono-mcs");
}

#[test]
fn cpp23_builds_and_so_does_what_only_older_standards_take() {
    if !needs("g++") {
        return;
    }
    let space = Workspace::new();
    space.write(
        "new.cpp",
        "#include <utility>\nenum class E { a };\nint main() { return std::to_underlying(E::a); }",
    );
    space.write(
        "old.cpp",
        "int main() { int requires = 0; return requires; }",
    );
    space.run("run new.cpp").exits(0);
    space.run("run old.cpp").exits(0);
}
