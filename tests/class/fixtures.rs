//! The contest `week`: `A` adds two numbers, and `B` does so for points, in another format.

use crate::support::{SUM_C, Workspace};
use std::io::Write;

/// Right on `1 2` only.
pub const THREE_C: &str = "#include <stdio.h>\nint main(void) { puts(\"3\"); }\n";

pub fn week() -> Workspace {
    let space = Workspace::new();
    let groups = "[[groups]]\nname = 'easy'\npoints = 30\n[[groups]]\nname = 'hard'\npoints = 70\n";
    space
        .write("week/A/problem.yaml", "name: Sum")
        .write("week/A/.timelimit", "2")
        .write("week/B/problem.toml", groups);
    for (stem, input, answer) in [
        ("A/data/sample/1", "1 2", "3"),
        ("A/data/secret/classified", "71717 11", "71728"),
        ("B/tests/easy-1", "1 2", "3"),
        ("B/tests/hard-1", "5 5", "10"),
    ] {
        space
            .write(format!("week/{stem}.in"), format!("{input}\n"))
            .write(format!("week/{stem}.ans"), format!("{answer}\n"));
    }
    space
}

pub const GRADES: &str = "contestant,A,B,total|ana,100,30,130|bo,0,100,100";

/// The class `in`, which gets [`GRADES`].
pub fn class() -> Workspace {
    let space = week();
    space
        .write("in/ana/a.c", SUM_C)
        .write("in/ana/B.c", THREE_C)
        .write("in/A/bo.c", THREE_C)
        .write("in/bo_B.c", SUM_C)
        .write("in/bo_B (2).c", THREE_C);
    space
}

/// `g.csv`, with `|` between its rows.
pub fn grades(space: &Workspace) -> String {
    Vec::from_iter(space.read("g.csv").trim_start_matches('\u{feff}').lines()).join("|")
}

pub fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes) in files {
        writer
            .start_file(name, zip::write::SimpleFileOptions::default())
            .unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}
