//! Problems in zip files.

use crate::fixtures::*;
use crate::support::{HARDCASE, Outcome, Workspace};
use std::fs::{self, File};
use std::io::Write;
use std::process::Command;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

/// Packs `p` into `p.zip`, with `prefix` before each name and then further entries. A text `->
/// TARGET` makes a link.
pub fn pack(space: &Workspace, prefix: &str, further: &[(&str, &str)]) {
    let mut zip = ZipWriter::new(File::create(space.path("p.zip")).unwrap());
    let options = SimpleFileOptions::default();
    let files = walkdir::WalkDir::new(space.path("p"))
        .into_iter()
        .flatten()
        .filter(|entry| entry.path().is_file());
    let own = files.map(|entry| {
        let name = entry
            .path()
            .strip_prefix(space.path("p"))
            .unwrap()
            .display();
        (
            format!("{prefix}{name}"),
            fs::read_to_string(entry.path()).unwrap(),
        )
    });
    for (name, text) in own.chain(
        further
            .iter()
            .map(|&(name, text)| (name.to_owned(), text.to_owned())),
    ) {
        if let Some(target) = text.strip_prefix("-> ") {
            zip.add_symlink(name, target, options).unwrap();
        } else {
            zip.start_file(name, options).unwrap();
            zip.write_all(text.as_bytes()).unwrap();
        }
    }
    zip.finish().unwrap();
}

#[test]
fn every_command_reads_a_zip() {
    for space in [icpc(""), polygon()] {
        pack(&space, "", &[]);
        every_command_reads(&space, "p.zip");
    }
}

#[test]
fn the_package_may_lie_in_folders_among_an_archiver_s_litter() {
    for prefix in ["sum/", "contest/sum/", "./", "sum\\"] {
        let space = icpc("validation: custom\n");
        space.write("p/output_validators/check.c", icpc_checker());
        pack(
            &space,
            prefix,
            &[(".DS_Store", ""), ("__MACOSX/sum/._problem.yaml", "")],
        );
        space.run("judge p.zip negated.c --json").verdict_is("AC");
    }
}

#[test]
fn a_zip_that_is_replaced_is_read_again() {
    let space = icpc("");
    pack(&space, "", &[]);
    space.run("judge p.zip sum.c --json").verdict_is("AC");
    pack(
        &space,
        "",
        &[("data/secret/2.in", "1 1\n"), ("data/secret/2.ans", "3\n")],
    );
    space.run("judge p.zip sum.c --json").verdict_is("WA");
}

#[test]
fn messages_name_files_by_their_place_in_the_zip() {
    for (config, code) in [("stray: 1", 0), ("validation: custom", 2)] {
        let space = icpc(config);
        pack(&space, "", &[]);
        space
            .run("judge p.zip sum.c")
            .exits(code)
            .stderr_has("p.zip/problem.yaml");
    }
}

#[test]
fn links_inside_a_zip_are_followed() {
    let space = icpc("");
    pack(&space, "", &[("data/secret/again", "-> ../sample")]);
    assert_eq!(
        test_names(space.run("judge p.zip sum.c --json").verdict_is("AC")).len(),
        3
    );
}

#[test]
fn an_entry_that_leads_outside_is_refused() {
    let space = icpc("");
    let absolute = space.path("escaped").display().to_string();
    let link = format!("-> {absolute}");
    for entry in [
        ("../escaped", ""),
        (r"data\..\..\escaped", ""),
        (&absolute, ""),
        ("up", "-> .."),
        ("data/x", &link),
    ] {
        pack(&space, "", &[entry]);
        space
            .run("judge p.zip sum.c")
            .exits(2)
            .stderr_has("leads outside");
        assert!(!space.path("escaped").exists());
    }
}

#[test]
fn a_zip_that_states_too_large_a_size_is_refused_before_it_is_unpacked() {
    let space = icpc("");
    pack(&space, "", &[]);
    let mut bytes = fs::read(space.path("p.zip")).unwrap();
    // The last record of the index. Its entry is made to hold 2 GiB, and to be unreadable.
    let record = bytes
        .windows(4)
        .rposition(|mark| mark == b"PK\x01\x02")
        .unwrap();
    bytes[record + 24..record + 28].copy_from_slice(&(1u32 << 31).to_le_bytes());
    bytes[record + 16] ^= 1;
    space
        .write("p.zip", &bytes)
        .run("judge p.zip sum.c")
        .exits(2)
        .stderr_has("more than the limit of 1");
    // This flag marks an entry that was written as a stream.
    bytes[record + 8] |= 8;
    space
        .write("p.zip", &bytes)
        .run("judge p.zip sum.c")
        .exits(2)
        .stderr_has("more than the limit of 1");
}

#[test]
fn a_file_that_is_no_zip_is_refused() {
    space_with(&[("p.zip", "<html>Sign in</html>")])
        .run("judge p.zip sum.c")
        .exits(2)
        .stderr_has("not a zip file");
}

#[test]
fn an_entry_that_is_larger_than_the_index_says_is_refused() {
    let space = icpc("");
    pack(&space, "", &[("data/secret/2.in", &"1 ".repeat(1000))]);
    let mut bytes = fs::read(space.path("p.zip")).unwrap();
    let is_record = |mark: &[u8]| mark == b"PK\x01\x02";
    let record = bytes.windows(4).rposition(is_record).unwrap();
    bytes[record + 24..record + 28].copy_from_slice(&10u32.to_le_bytes());
    space
        .write("p.zip", &bytes)
        .run("judge p.zip sum.c")
        .exits(2)
        .stderr_has("cannot unpack `data/secret/2.in`");
}

#[test]
fn a_test_larger_than_the_memory_at_hand_is_unpacked_and_so_is_a_link_to_it() {
    const MIB: usize = 1 << 20;
    let space = Workspace::with_private_cache();
    space.write("problems/set/p.zip", "");
    let mut zip = ZipWriter::new(File::create(space.path("problems/set/p.zip")).unwrap());
    let options = SimpleFileOptions::default().compression_level(Some(1));
    zip.start_file("problem.toml", options).unwrap();
    zip.add_symlink("tests/2.in", "1.in", options).unwrap();
    zip.start_file("tests/1.in", options).unwrap();
    let block = vec![b'7'; MIB];
    for _ in 0..100 {
        zip.write_all(&block).unwrap();
    }
    zip.finish().unwrap();
    // `list` loads each problem and runs nothing. Its heap is limited to 32 MiB.
    let mut command = Command::new("sh");
    command
        .args(["-c", r#"ulimit -S -d 32768 && exec "$0" list"#, HARDCASE])
        .current_dir(space.root())
        .env("HARDCASE_CACHE", space.cache());
    Outcome::of(&mut command).exits(0).stdout_has("set/p.zip");
    let sizes: Vec<u64> = walkdir::WalkDir::new(space.cache().join("v1/archives"))
        .into_iter()
        .flatten()
        .filter(|entry| entry.path().extension().is_some_and(|found| found == "in"))
        .map(|entry| entry.metadata().unwrap().len())
        .collect();
    assert_eq!(sizes, [100 * MIB as u64; 2]);
}
