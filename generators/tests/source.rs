use hardcase_generators::internal::SOURCE;
use std::collections::BTreeMap;
use std::fs;

#[test]
fn the_exported_source_is_every_file_of_the_crate() {
    let files = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src"))
        .unwrap()
        .map(Result::unwrap);
    let on_disk: BTreeMap<_, _> = files
        .map(|file| {
            (
                file.file_name().into_string().unwrap(),
                fs::read_to_string(file.path()).unwrap(),
            )
        })
        .collect();
    assert_eq!(SOURCE.len(), on_disk.len(), "{:?}", on_disk.keys());
    for (name, text) in on_disk {
        assert!(SOURCE.contains(&(&name, &text)), "{name}");
    }
}

#[test]
fn the_crate_depends_on_nothing() {
    assert!(!include_str!("../Cargo.toml").contains("[dependencies"));
}
