//! From the PROBLEM on a command line to a loaded problem.

use super::native::CONFIG;
use super::{Problem, bundled, native, plain};
use crate::common::error::{Result, usage};
use crate::common::files;
use crate::common::text::suggestion;
use crate::toolchain::Toolchain;
use std::path::{Path, PathBuf};

const SHELF: &str = "problems";

pub fn find(name: &Path, toolchain: &Toolchain) -> Result<Problem> {
    let places = [name.to_owned(), Path::new(SHELF).join(name)];
    // A contestant's own folder of samples must not shadow a bundled problem's special checker.
    if let Some(id) = bundled::ids().find(|id| name.as_os_str() == *id) {
        return match places.iter().find(|place| place.join(CONFIG).exists()) {
            Some(place) => load(place, toolchain),
            None => bundled::load(id, toolchain),
        };
    }
    match places.iter().find(|place| place.is_dir()) {
        Some(place) => load(place, toolchain),
        None if name.is_file() && name.ends_with(CONFIG) => load(files::folder_of(name), toolchain),
        None if name.exists() => {
            Err(usage!("{} is a file; PROBLEM comes first, and is a folder or a bundled id", name.display()))
        }
        None => {
            let shelf = on_shelf();
            let mut known: Vec<&str> = bundled::ids().collect();
            known.extend(shelf.iter().filter_map(|place| place.file_name()?.to_str()));
            let (name, hint) = (name.display().to_string(), suggestion(&name.to_string_lossy(), known));
            Err(usage!("there is no problem `{name}`: it is not a folder, not under ./{SHELF}/ and not bundled{hint}"))
        }
    }
}

/// The problems under `./problems/`, then the bundled ones that those do not stand in for. Each comes with its name.
pub fn available(toolchain: &Toolchain) -> Vec<(String, Result<Problem>)> {
    let is_bundled = |place: &PathBuf| bundled::ids().any(|id| place.ends_with(id));
    let name_of = |place: &PathBuf| place.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let own = on_shelf()
        .into_iter()
        .filter(|place| !is_bundled(place))
        .map(|place| (name_of(&place), load(&place, toolchain)));
    let mut problems: Vec<_> =
        own.chain(bundled::ids().map(|id| (id.to_owned(), find(Path::new(id), toolchain)))).collect();
    problems.sort_by(|a, b| files::natural_order(&a.0, &b.0));
    problems
}

/// The working folder if it is a problem, and else the folders under `./problems/`.
pub fn nearby() -> Vec<PathBuf> {
    let mut places = if Path::new(CONFIG).exists() { vec![".".into()] } else { on_shelf() };
    places.sort_by(|a, b| files::natural_order(&a.to_string_lossy(), &b.to_string_lossy()));
    places
}

fn on_shelf() -> Vec<PathBuf> {
    let entries = std::fs::read_dir(SHELF).into_iter().flatten().flatten();
    let visible = entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    visible.map(|entry| entry.path()).filter(|place| place.is_dir()).collect()
}

fn load(root: &Path, toolchain: &Toolchain) -> Result<Problem> {
    toolchain.host.keep_private(root);
    if root.join(CONFIG).exists() { native::load(root, &toolchain.languages) } else { plain::load(root) }
}
