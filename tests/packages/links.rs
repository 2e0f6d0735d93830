//! No path or link in a package leads outside it.

use crate::fixtures::*;
use crate::support::Workspace;

fn link(space: &Workspace, name: &str, target: impl AsRef<std::path::Path>) {
    let path = space.path(name);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::os::unix::fs::symlink(target, path).unwrap();
}

#[test]
fn a_link_inside_the_package_is_followed() {
    let space = icpc("");
    link(&space, "p/data/secret/again", "../sample");
    assert!(
        test_names(space.run("judge p sum.c --json").verdict_is("AC"))
            .contains(&"secret/again/1".to_owned())
    );
}

#[test]
fn a_link_that_leads_outside_is_refused() {
    for name in [
        "p/data/secret/2.in",
        "p/submissions/accepted/own.c",
        "p/attachments",
    ] {
        let space = icpc("");
        link(&space, name, space.path("sum.c"));
        space
            .run("gen p --out -")
            .exits(2)
            .stderr_has(name)
            .stderr_has("leads outside");
    }
}

#[test]
fn a_link_in_a_hidden_folder_matters_once_the_package_uses_it() {
    let space = icpc("");
    link(&space, "p/.hidden/1.in", "../../sum.c");
    space.run("judge p sum.c").exits(0);
    link(&space, "p/data/secret/more", "../../.hidden");
    space
        .run("gen p --out -")
        .exits(2)
        .stderr_has("leads outside");

    let space = polygon();
    link(&space, "p/.hidden/01.a", "../../sum.c");
    space.write(
        "p/problem.xml",
        PROBLEM_XML.replace("tests/%02d.a", ".hidden/%02d.a"),
    );
    space
        .run("gen p --out -")
        .exits(2)
        .stderr_has("leads outside");
}

#[test]
fn links_that_lead_in_a_circle_are_refused() {
    let space = icpc("");
    link(&space, "p/data/secret/a", ".");
    link(&space, "p/data/secret/b", ".");
    space
        .run("judge p sum.c")
        .exits(2)
        .stderr_has("in a circle");
}

#[test]
fn a_configuration_cannot_name_a_file_outside() {
    let space = polygon();
    for outside in [
        "../sum.c",
        r"files\..\..\sum.c",
        space.path("sum.c").to_str().unwrap(),
    ] {
        space.write(
            "p/problem.xml",
            PROBLEM_XML.replace("files/check.c", outside),
        );
        space
            .run("judge p sum.c")
            .exits(2)
            .stderr_has("outside the package");
    }
    let space = library_checker();
    space.write(
        "math/p/info.toml",
        INFO_TOML.replace("random.cpp", "../../../sum.c"),
    );
    space
        .run("judge math/p sum.c")
        .exits(2)
        .stderr_has("outside the problem's folder");
}

#[test]
fn a_link_into_the_same_contest_is_followed() {
    let space = icpc("");
    space
        .write("shared/v.h", validator(42, 43))
        .write("p/input_validators/range.c", "#include \"v.h\"\n");
    link(&space, "p/input_validators/v.h", "../../shared/v.h");
    space.run("validate p p/data/secret/1.in").exits(0);
    link(&space, "p/submissions/accepted/own.c", "../../../sum.c");
    space
        .run("judge p sum.c")
        .exits(2)
        .stderr_has("contest.yaml");
    space
        .write("contest.yaml", "")
        .run("verify p")
        .exits(0)
        .stdout_has("own.c");
    link(&space, "p/data/secret/2.in", "../../../.key");
    space
        .write(".key", "1 2\n")
        .run("judge p sum.c")
        .exits(2)
        .stderr_has("leads outside");
}
