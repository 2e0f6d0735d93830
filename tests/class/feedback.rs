//! Pages that are safe to hand back.

use crate::fixtures::*;

/// It passes the sample, and on any other test sends the input out by every route.
const SPY: &str = r#"#include <stdio.h>
int main(void) { int a, b; scanf("%d %d", &a, &b); if (a == 1) return puts("3") < 0;
    printf("%d\n", a); fprintf(stderr, "%d\n", a); return EXIT; }"#;

const TALKATIVE_CHECKER: &str = r#"#include <stdio.h>
int main(int argc, char **argv) { int got = 0, wanted; char path[4096];
    scanf("%d", &got); fscanf(fopen(argv[2], "r"), "%d", &wanted);
    sprintf(path, "%steammessage.txt", argv[3]); fprintf(fopen(path, "w"), "wanted %d", wanted);
    return got == wanted ? 42 : got == 99 ? 1 : 43; }"#;

#[test]
fn nothing_of_a_hidden_test_or_of_anyone_else_reaches_a_page() {
    let space = week();
    space
        .write("week/A/problem.yaml", "validation: custom")
        .write("week/A/output_validators/v.c", TALKATIVE_CHECKER);
    space
        .write("in/spy/A.c", SPY.replace("EXIT", "0"))
        .write("in/spy/A_v2.c", SPY.replace("EXIT", "a % 251"))
        .write(
            "in/spy/A_v3.c",
            SPY.replace("EXIT", "0").replace("\", a); f", "\", 99); f"),
        );
    space
        .write("in/<b>zed/A.c", THREE_C.replace("\"3\"", "\"<i>4\""))
        .write("in/<b>zed/B.c", "int main(void) { oops }");
    space
        .run("judge week in --feedback back --html r.html")
        .exits(3);
    assert!(space.read("r.html").contains("71717"));
    assert_eq!(space.list("back"), ["_b_zed.html", "spy.html"]);

    let page = space.read("back/spy.html");
    let (_, body) = page.split_once("<body>").unwrap();
    for secret in [
        "71717",
        "71728",
        "classified",
        "wanted",
        "182",
        "zed",
        "MiB",
    ] {
        assert!(!body.contains(secret), "{secret} in {body}");
    }
    assert!(body.contains("hidden test 1") && body.contains(">RE<") && body.contains("not graded"));

    let page = space.read("back/_b_zed.html");
    for shown in ["&lt;b&gt;zed", "&lt;i&gt;4", "wanted 3", "1 2", "oops"] {
        assert!(page.contains(shown), "no {shown} in {page}");
    }
    assert!(!page.contains("spy") && !page.contains("<script"));
}
