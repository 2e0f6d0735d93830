//! From the PROBLEM on a command line to a loaded problem.

use super::native::CONFIG;
use super::{
    Format, KnownSolution, Problem, archive, bundled, icpc, library_checker, links, native, plain,
    polygon,
};
use crate::common::error::{Error, Result, usage};
use crate::common::files;
use crate::common::text::suggestion;
use crate::toolchain::Toolchain;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// The files that say which format a folder is in.
const CONFIGS: [&str; 5] = [
    CONFIG,
    icpc::CONFIGS[0],
    polygon::CONFIG,
    library_checker::CONFIG,
    icpc::CONFIGS[1],
];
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
    match places
        .iter()
        .find(|place| place.is_dir() || archive::is_archive(place))
    {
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
            let (name, hint) = (
                name.display().to_string(),
                suggestion(&name.to_string_lossy(), known),
            );
            Err(usage!(
                "there is no problem `{name}`: it is not a folder, not under ./{SHELF}/ and not bundled{hint}"
            ))
        }
    }
}

/// The problems under `./problems/`, then the bundled ones that those do not stand in for. Each
/// comes with its name.
pub fn available(toolchain: &Toolchain) -> Vec<(String, Result<Problem>)> {
    let is_bundled = |place: &PathBuf| bundled::ids().any(|id| place.ends_with(id));
    let name_of = |place: &PathBuf| {
        place
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned()
    };
    let own = on_shelf()
        .into_iter()
        .filter(|place| !is_bundled(place))
        .map(|place| (name_of(&place), load(&place, toolchain)));
    let mut problems: Vec<_> = own
        .chain(bundled::ids().map(|id| (id.to_owned(), find(Path::new(id), toolchain))))
        .collect();
    problems.sort_by(|a, b| files::natural_order(&a.0, &b.0));
    problems
}

/// The working folder if it is a problem, and else the folders under `./problems/`.
pub fn nearby() -> Vec<PathBuf> {
    let mut places = if CONFIGS.iter().any(|config| Path::new(config).exists()) {
        vec![".".into()]
    } else {
        on_shelf()
    };
    places.sort_by(|a, b| files::natural_order(&a.to_string_lossy(), &b.to_string_lossy()));
    places
}

fn on_shelf() -> Vec<PathBuf> {
    let entries = std::fs::read_dir(SHELF).into_iter().flatten().flatten();
    let visible = entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    visible
        .map(|entry| entry.path())
        .filter(|place| place.is_dir())
        .collect()
}

fn load(place: &Path, toolchain: &Toolchain) -> Result<Problem> {
    if archive::is_archive(place) {
        return load_archive(place, toolchain);
    }
    toolchain.host.keep_private(place);
    let Some(config) = CONFIGS.into_iter().find(|name| place.join(name).exists()) else {
        let mut problem = plain::load(place)?;
        problem.warnings.extend(problem_inside(&problem));
        return Ok(problem);
    };
    links::refuse_escapes(place, place)?;
    let mut problem = match config {
        CONFIG => native::load(place, &toolchain.languages),
        polygon::CONFIG => polygon::load(place),
        library_checker::CONFIG => library_checker::load(place),
        _ => icpc::load(place, &toolchain.languages),
    }?;
    links::refuse_hidden_escapes(&problem)?;
    if problem.format == Format::Package {
        problem.solver = solver_that_runs(&problem, toolchain);
    }
    Ok(problem)
}

/// Messages name a file by its place in the archive, not by that of its copy in the cache.
fn load_archive(place: &Path, toolchain: &Toolchain) -> Result<Problem> {
    let folder = archive::unpack(place, &toolchain.cache)?;
    let folder = folder.components().as_path();
    let renamed =
        |message: &String| message.replace(&*folder.to_string_lossy(), &place.to_string_lossy());
    let problem = load(folder, toolchain).map_err(|error| match error {
        Error::Usage(message) => Error::Usage(renamed(&message)),
        other => other,
    })?;
    let name = place
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned();
    let title = if problem.title == problem.name {
        name.clone()
    } else {
        problem.title.clone()
    };
    let warnings = problem.warnings.iter().map(renamed).collect();
    Ok(Problem {
        name,
        title,
        warnings,
        archive: Some(place.to_owned()),
        ..problem
    })
}

/// A folder around a package passes for a plain one, and would be judged without the package's
/// checker and limits.
fn problem_inside(plain: &Problem) -> Option<String> {
    let folders: BTreeSet<&Path> = plain
        .stored_tests()
        .flat_map(|test| {
            test.input
                .ancestors()
                .skip(1)
                .take_while(|folder| *folder != plain.root)
        })
        .collect();
    let config = folders
        .iter()
        .flat_map(|folder| CONFIGS.map(|name| folder.join(name)))
        .find(|path| path.exists())?;
    Some(format!(
        "{} is ignored, with its checker and limits: give its own folder as PROBLEM",
        config.display()
    ))
}

/// The solver that a package prefers, or else any accepted solution, in a language that is
/// installed.
fn solver_that_runs(problem: &Problem, toolchain: &Toolchain) -> Option<PathBuf> {
    let is_plain = |known: &&KnownSolution| known.expected.is_accepted() && known.entry.is_none();
    let accepted = problem
        .solutions
        .iter()
        .filter(is_plain)
        .map(|known| &known.path);
    let is_installed = |path: &Path| {
        toolchain
            .languages
            .by_extension(path)
            .is_some_and(Toolchain::is_installed)
    };
    let runs = |path: &&PathBuf| {
        files::walk(path).is_ok_and(|sources| sources.iter().any(|path| is_installed(path)))
    };
    problem
        .solver
        .iter()
        .chain(accepted)
        .find(runs)
        .filter(|_| problem.interactor.is_none())
        .cloned()
}
