//! Folders of tests, as other tools lay them out.

use crate::fixtures::*;

#[test]
fn each_known_layout_is_judged_in_numerical_order() {
    for (input, answer, name) in [
        ("test/sample-#.in", "test/sample-#.out", "test/sample-#"),
        ("a/b/#.in", "a/b/#.ans", "a/b/#"),
        ("input/input#.txt", "output/output#.txt", "input#"),
        ("input#.txt", "output#.txt", "input#"),
        ("tests/#", "tests/#.a", "#"),
        ("in/case_#.in", "out/case_#.out", "case_#"),
    ] {
        let space = space_with(&[]);
        for (number, pair, sum) in [("99", "1 2\n", "3\n"), ("100", "-5 30\n", "25\n")] {
            space.write(format!("p/{input}").replace('#', number), pair);
            space.write(format!("p/{answer}").replace('#', number), sum);
        }
        let names = test_names(space.run("judge p wrong.c --json").verdict_is("WA"));
        assert_eq!(names, ["99", "100"].map(|number| name.replace('#', number)));
        assert_eq!(
            space.run("gen p --out -").exits(0).json_lines()[1]["answer"],
            "25\n"
        );
        space.run("verify p").exits(0);
    }
}

#[test]
fn ans_is_preferred_to_out() {
    let space = space_with(&[("p/1.in", "1 2\n"), ("p/1.ans", "3\n"), ("p/1.out", "4\n")]);
    space.run("judge p sum.c --json").verdict_is("AC");
}

#[test]
fn an_input_without_an_answer_is_not_passed_over() {
    let space = space_with(&[
        ("p/input1.txt", "1 2\n"),
        ("p/output1.txt", "3\n"),
        ("p/input2.txt", "1 1\n"),
    ]);
    space.run("judge p sum.c").exits(2).stderr_has("input2");
}

#[test]
fn a_folder_around_a_package_draws_a_warning() {
    icpc("")
        .run("judge . sum.c")
        .stderr_has("p/problem.yaml is ignored");
}
