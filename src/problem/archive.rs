//! Zip files, which are unpacked into the cache. Nothing in one can name a place outside it.

use crate::common::error::{Blame, Result, usage};
use crate::common::files;
use crate::common::key::Key;
use crate::common::units::{GIB, Size};
use crate::toolchain::Cache;
use std::collections::BTreeMap;
use std::convert::Infallible;
use std::fs::File;
use std::io::{BufReader, Read};
use std::os::unix::fs::MetadataExt;
use std::path::{Component, Path, PathBuf};
use zip::ZipArchive;

const MAX_BYTES: u64 = GIB;
const MAX_ENTRIES: usize = 100_000;

pub fn is_archive(path: &Path) -> bool {
    path.is_file()
        && path.extension().is_some_and(|extension| {
            ["zip", "kpp"]
                .iter()
                .any(|known| extension.eq_ignore_ascii_case(known))
        })
}

/// The folder that holds the archive's files, or their one top folder.
pub fn unpack(path: &Path, cache: &Cache) -> Result<PathBuf> {
    let file = files::open(path)?;
    let stamp = file
        .metadata()
        .or_usage(|| format!("cannot read {}", path.display()))?;
    let key = Key::of(&(
        "zip",
        stamp.dev(),
        stamp.ino(),
        stamp.len(),
        stamp.ctime(),
        stamp.ctime_nsec(),
    ));
    let Ok((folder, top)) = cache.folder("archives", key, || {
        let contents = read(file).map_err(|error| error.about(path.display()))?;
        let top = top_folder(contents.keys()).to_string_lossy().into_owned();
        Ok(Ok::<_, Infallible>((contents.into_iter().collect(), top)))
    })?;
    Ok(folder.join(top))
}

/// The deepest folder that holds everything. Archivers add hidden files beside it, which do not
/// count.
fn top_folder<'a>(names: impl Iterator<Item = &'a PathBuf> + Clone) -> &'a Path {
    let visible = names.filter(|name| {
        !name
            .iter()
            .any(|part| part.as_encoded_bytes().starts_with(b"."))
    });
    let holds_all = |folder: &&Path| visible.clone().all(|name| name.starts_with(folder));
    visible
        .clone()
        .next()
        .and_then(|first| first.ancestors().skip(1).find(holds_all))
        .unwrap_or(Path::new(""))
}

fn read(file: File) -> Result<BTreeMap<PathBuf, Vec<u8>>> {
    let broken = || "this is not a zip file that can be read";
    let too_large = || {
        usage!(
            "it holds more than the limit of {} in {MAX_ENTRIES} files; unpack it yourself",
            Size(MAX_BYTES)
        )
    };
    let mut archive = ZipArchive::new(BufReader::new(file)).or_usage(broken)?;
    if archive.len() > MAX_ENTRIES {
        return Err(too_large());
    }
    (0..archive.len()).try_fold(MAX_BYTES, |room, index| {
        room.checked_sub(archive.by_index_raw(index).or_usage(broken)?.size())
            .ok_or_else(too_large)
    })?;
    let (mut contents, mut links, mut room) = (BTreeMap::new(), Vec::new(), MAX_BYTES);
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index).or_usage(broken)?;
        let given = entry.name().or_usage(broken)?.replace('\\', "/");
        let name = inside(Path::new(""), &given)
            .ok_or_else(|| usage!("its entry `{given}` leads outside it"))?;
        if given.ends_with('/') || name.starts_with("__MACOSX") || name.as_os_str().is_empty() {
            continue;
        }
        // The sizes in the index may lie.
        let mut bytes = Vec::new();
        entry
            .by_ref()
            .take(room + 1)
            .read_to_end(&mut bytes)
            .or_usage(|| format!("cannot unpack `{given}`"))?;
        room = room.checked_sub(bytes.len() as u64).ok_or_else(too_large)?;
        if entry.is_symlink() {
            let target = inside(
                name.parent().unwrap_or(Path::new("")),
                &String::from_utf8_lossy(&bytes),
            );
            links.push((
                name,
                target.ok_or_else(|| usage!("its link `{given}` leads outside it"))?,
            ));
        } else {
            contents.insert(name, bytes);
        }
    }
    // A link becomes a copy of what it points at. Each round settles the links to links of the
    // round before.
    for _ in 0..8 {
        for (name, target) in std::mem::take(&mut links) {
            let below = contents.range(target.clone()..).map_while(
                |(path, bytes): (&PathBuf, &Vec<u8>)| {
                    Some((path.strip_prefix(&target).ok()?, bytes))
                },
            );
            room = room
                .checked_sub(below.clone().map(|(_, bytes)| bytes.len() as u64).sum())
                .ok_or_else(too_large)?;
            let copies: Vec<(PathBuf, Vec<u8>)> = below
                .map(|(rest, bytes)| (name.iter().chain(rest).collect(), bytes.clone()))
                .collect();
            if copies.is_empty() {
                links.push((name, target));
            }
            contents.extend(copies);
            if contents.len() > MAX_ENTRIES {
                return Err(too_large());
            }
        }
    }
    if let Some((name, _)) = links.first() {
        return Err(usage!("its link `{}` leads to nothing", name.display()));
    }
    match contents.keys().find(|name| {
        name.ancestors()
            .skip(1)
            .any(|folder| contents.contains_key(folder))
    }) {
        Some(name) => Err(usage!("its entry `{}` lies under a file", name.display())),
        None => Ok(contents),
    }
}

/// `name` as seen from `base`, unless it climbs out or is absolute.
pub fn inside(base: &Path, name: &str) -> Option<PathBuf> {
    Path::new(name)
        .components()
        .try_fold(base.to_owned(), |mut path, part| match part {
            Component::Normal(part) => Some(path.join(part)).filter(|_| !name.contains('\0')),
            Component::CurDir => Some(path),
            Component::ParentDir => path.pop().then_some(path),
            _ => None,
        })
}
