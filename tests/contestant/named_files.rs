//! Solutions that read and write named files.

use crate::fixtures::numbers;
use crate::support::{SUM_C, Workspace};

const THROUGH_FILES: &str = r#"#include <stdio.h>
int main(void) {
    long sum = 0;
    FILE *in = fopen("cow.in", "r"), *out = fopen("cow.out", "w");
    for (long n; in && fscanf(in, "%ld", &n) == 1;) sum += n;
    puts("chatter");
    while (sum == 99) fputs("moo moo moo moo moo moo moo moo\n", out), fflush(out), sum += ferror(out);
    fprintf(out, "%ld\n", sum);
}
"#;
const FILES: &str = "--input-file cow.in --output-file cow.out";

#[test]
fn options_name_the_files_for_each_command() {
    let space = numbers(5);
    space.sum_problem().write("cow.c", THROUGH_FILES);
    space.run("judge sum cow.c").exits(1);
    space.run(&format!("judge sum cow.c {FILES}")).exits(0);
    space
        .run(&format!("judge sum cow.c {FILES} --no-sandbox"))
        .exits(0);
    space
        .run(&format!("run cow.c sum/2.in {FILES}"))
        .exits(0)
        .stdout_has("25\n");
    space
        .run(&format!(
            "stress cow.c -g gen.py -r echo.c --exhaustive --json {FILES}"
        ))
        .proves(5);
    space
        .run("judge sum cow.c --input-file ../cow.in")
        .exits(2)
        .stderr_has("no folder");
}

#[test]
fn a_problem_names_them_and_then_the_streams_do_not_count() {
    let space = Workspace::new();
    let config = "solver = 'sum.c'\n[limits]\noutput = '64KiB'\n[files]\ninput = 'cow.in'\noutput = 'cow.out'\n";
    space
        .write("p/problem.toml", config)
        .write("p/sum.c", SUM_C)
        .write("p/tests/1.in", "1 2\n");
    space
        .write("cow.c", THROUGH_FILES)
        .write("streams.py", "print(3)\n");
    space.run("judge p cow.c --json").verdict_is("AC");
    space
        .run("judge p streams.py --json")
        .verdict_is("WA")
        .message_has("cow.out");
    space.write("p/tests/2.in", "90 9\n");
    space.run("judge p cow.c --json").verdict_is("OLE");
}

#[test]
fn an_output_file_that_is_a_link_is_not_followed() {
    let space = Workspace::new();
    let link = format!(
        "import os\nos.symlink({:?}, 'cow.out')\n",
        space.path("sum/1.ans")
    );
    space.sum_problem().write("link.py", link);
    space
        .run(&format!("judge sum link.py --test 1 --json {FILES}"))
        .verdict_is("WA");
}
