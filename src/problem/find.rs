//! From the PROBLEM on a command line to a loaded problem.

use super::native::CONFIG;
use super::{Problem, archive, bundled, icpc, library_checker, native, plain, polygon};
use crate::common::error::{Result, usage};
use crate::common::files;
use crate::common::text::suggestion;
use crate::toolchain::Toolchain;
use std::path::{Path, PathBuf};

/// The files that say which format a folder is in.
const CONFIGS: [&str; 5] = [CONFIG, icpc::CONFIGS[0], polygon::CONFIG, library_checker::CONFIG, icpc::CONFIGS[1]];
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
    match places.iter().find(|place| place.is_dir() || archive::is_archive(place)) {
        Some(place) => load(place, toolchain),
        None if name.is_file() && CONFIGS.iter().any(|config| name.ends_with(config)) => {
            load(files::folder_of(name), toolchain)
        }
        None if name.exists() => Err(usage!(
            "{} is a file; PROBLEM comes first, and is a folder, a zip file or a bundled id",
            name.display()
        )),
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
    let mut places =
        if CONFIGS.iter().any(|config| Path::new(config).exists()) { vec![".".into()] } else { on_shelf() };
    places.sort_by(|a, b| files::natural_order(&a.to_string_lossy(), &b.to_string_lossy()));
    places
}

fn on_shelf() -> Vec<PathBuf> {
    let entries = std::fs::read_dir(SHELF).into_iter().flatten().flatten();
    let visible = entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    visible.map(|entry| entry.path()).filter(|place| place.is_dir()).collect()
}

fn load(place: &Path, toolchain: &Toolchain) -> Result<Problem> {
    if archive::is_archive(place) {
        let problem = load(&archive::unpack(place, &toolchain.cache)?, toolchain)?;
        let name = place.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let title = if problem.title == problem.name { name.clone() } else { problem.title.clone() };
        return Ok(Problem { name, title, archive: Some(place.to_owned()), ..problem });
    }
    toolchain.host.keep_private(place);
    let has = |name: &&str| place.join(name).exists();
    if CONFIGS.iter().any(has) {
        refuse_escapes(place)?;
    }
    match CONFIGS.into_iter().find(has) {
        Some(CONFIG) => native::load(place, &toolchain.languages),
        Some(polygon::CONFIG) => polygon::load(place),
        Some(library_checker::CONFIG) => library_checker::load(place),
        Some(_) => icpc::load(place, &toolchain.languages),
        None => plain::load(place),
    }
}

/// Problems get downloaded, and a link in one could hand any of the user's files to its programs.
fn refuse_escapes(root: &Path) -> Result<()> {
    let real_root = root.canonicalize().unwrap_or_default();
    let counts = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !(entry.file_type().is_dir() && entry.file_name().as_encoded_bytes().starts_with(b"."))
    };
    let links = walkdir::WalkDir::new(root)
        .min_depth(1)
        .into_iter()
        .filter_entry(counts)
        .flatten()
        .filter(|entry| entry.path_is_symlink());
    match links
        .map(walkdir::DirEntry::into_path)
        .find(|link| link.canonicalize().is_ok_and(|real| !real.starts_with(&real_root)))
    {
        Some(link) => {
            Err(usage!("{} is a link that leads outside the problem's folder; put a copy in its place", link.display()))
        }
        None => Ok(()),
    }
}
