//! Shrinking a plain generator's failure: by further seeds, and as text where there is a validator.

use crate::fixtures::{number_c, numbers};

/// A plain generator that runs `statements` with `n` from 20 to 39.
fn generator(statements: &str) -> String {
    let start = "int main(int argc, char **argv) { srand(atoi(argv[1])); int n = 20 + rand() % 20;";
    format!("#include <stdio.h>\n#include <stdlib.h>\n{start} {statements} }}")
}

/// `valid` and `crashes` are C conditions on the `k` numbers `v` of an input; `any(...)` tries each
/// `i` from 1.
fn shrunk(prints: &str, valid: &str, crashes: &str) -> String {
    let read = r#"static long v[999]; int k = 1; v[0] = n; while (scanf("%ld", v + k) == 1) k++;"#;
    let any = "#define any(test) ({ int is = 0; for (int i = 1; i < k; i++) is |= (test); is; })\n";
    let workspace = numbers(1);
    workspace.write("gen.c", generator(prints));
    workspace.write(
        "val.c",
        any.to_owned() + &number_c(&format!("{read} return !({valid});")),
    );
    workspace.write(
        "sol.c",
        any.to_owned() + &number_c(&format!("{read} if ({crashes}) abort();")),
    );
    let line =
        "stress sol.c --generator gen.c --validator val.c --seed 1 --shrink-time 300s --json";
    workspace.run(line).failing_input("RE")
}

#[test]
fn without_a_validator_the_smallest_failure_of_further_seeds_is_kept_as_it_was_printed() {
    let workspace = numbers(1);
    workspace.write(
        "gen.c",
        generator(r#"printf("%d\n", n); while (n--) printf("7 ");"#),
    );
    workspace.write("sol.c", number_c("if (n >= 23) abort();"));
    let outcome =
        workspace.run("stress sol.c --generator gen.c --seed 1 --shrink-time 300s --json");
    assert_eq!(
        outcome.failing_input("RE"),
        format!("23\n{}", "7 ".repeat(23))
    );
}

#[test]
fn tokens_are_cut_and_lowered_as_far_as_the_validator_allows() {
    let prints =
        r#"printf("%d\n", n); while (n--) printf("%d%c", 5 + rand() % 995, n ? ' ' : '\n');"#;
    assert_eq!(
        shrunk(
            prints,
            "n >= 2 && k == n + 1 && !any(v[i] < 5)",
            "any(i > 1 && v[i] >= 900)"
        ),
        "2\n5 900\n"
    );
}

#[test]
fn lines_are_cut_and_their_count_mended() {
    let prints =
        r#"printf("%d\n", n); while (n--) printf("%d %d\n", rand() % 999, -(rand() % 999));"#;
    assert_eq!(
        shrunk(
            prints,
            "k == 2 * n + 1",
            "any(i % 2 && v[i] >= 800 && v[i + 1] <= -700)"
        ),
        "1\n800 -700\n"
    );
}

#[test]
fn parallel_lists_lose_whole_columns() {
    let prints = r#"printf("%d\n", n); for (int i = 1; i <= 2 * n; i++) printf("%d%c", rand() % 999, i % n ? 32 : 10);"#;
    assert_eq!(
        shrunk(
            prints,
            "k == 2 * n + 1",
            "any(i <= n && v[i] >= 800 && v[i + n] >= 700)"
        ),
        "1\n800\n700\n"
    );
}
