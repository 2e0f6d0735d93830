//! A new folder or zip file, which appears only once it is whole.

use crate::common::error::{Blame, Result, usage};
use crate::common::files;
use std::collections::HashSet;
use std::fs::{self, File, Permissions};
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};
use tempfile::{NamedTempFile, TempDir};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

pub struct Destination {
    path: PathBuf,
    draft: Draft,
    taken: HashSet<String>,
}

enum Draft {
    Folder(TempDir),
    Zip(Box<ZipWriter<BufWriter<NamedTempFile>>>),
}

impl Destination {
    pub fn create(path: &Path) -> Result<Destination> {
        let is_empty_folder = fs::read_dir(path).is_ok_and(|mut entries| entries.next().is_none());
        if path.symlink_metadata().is_ok() && !is_empty_folder {
            return Err(usage!(
                "{} exists; move it away, or choose another --out",
                path.display()
            ));
        }
        let is_zip = ["zip", "kpp"].iter().any(|known| {
            path.extension()
                .unwrap_or_default()
                .eq_ignore_ascii_case(known)
        });
        let draft = if is_zip {
            files::draft_for(path)
                .map(|file| Draft::Zip(ZipWriter::new(BufWriter::new(file)).into()))
        } else {
            let beside = files::folder_of(path);
            let make = |()| {
                tempfile::Builder::new()
                    .prefix(".hardcase-")
                    .permissions(Permissions::from_mode(0o777))
                    .tempdir_in(beside)
            };
            fs::create_dir_all(beside).and_then(make).map(Draft::Folder)
        };
        Ok(Destination {
            draft: draft.or_usage(|| format!("cannot write {}", path.display()))?,
            path: path.to_owned(),
            taken: HashSet::new(),
        })
    }

    pub fn put(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        let mode = if bytes.starts_with(b"#!") && !name.starts_with("data/") {
            0o755
        } else {
            0o644
        };
        let written = match &mut self.draft {
            Draft::Folder(folder) => {
                let path = folder.path().join(name);
                let create = |()| {
                    File::options()
                        .write(true)
                        .create_new(true)
                        .mode(mode)
                        .open(&path)
                };
                fs::create_dir_all(files::folder_of(&path))
                    .and_then(create)
                    .and_then(|mut file| file.write_all(bytes))
            }
            Draft::Zip(zip) => {
                let options = SimpleFileOptions::default()
                    .unix_permissions(mode)
                    .large_file(bytes.len() >= 1 << 31);
                zip.start_file(name, options)
                    .map_err(io::Error::other)
                    .and_then(|()| zip.write_all(bytes))
            }
        };
        written.or_judge(|| format!("cannot write {name} in {}", self.path.display()))
    }

    /// Writes a program under `folder`, with a number before its name if that is taken. A file with
    /// an empty path is the program itself.
    pub fn put_unique(
        &mut self,
        folder: &str,
        name: &str,
        files: &[(PathBuf, Vec<u8>)],
    ) -> Result<()> {
        let candidates = [format!("{folder}/{name}")]
            .into_iter()
            .chain((2..).map(|number| format!("{folder}/{number}_{name}")));
        let place = candidates
            .into_iter()
            .find(|place| self.taken.insert(place.clone()))
            .expect("the numbers never end");
        files.iter().try_for_each(|(path, bytes)| {
            self.put(
                format!("{place}/{}", path.display()).trim_end_matches('/'),
                bytes,
            )
        })
    }

    pub fn finish(self) -> Result<()> {
        let doing = || format!("cannot write {}", self.path.display());
        match self.draft {
            Draft::Folder(folder) => fs::rename(folder.path(), &self.path).or_judge(doing),
            Draft::Zip(zip) => zip
                .finish()
                .or_judge(doing)?
                .into_inner()
                .or_judge(doing)?
                .persist_noclobber(&self.path)
                .map(drop)
                .or_judge(doing),
        }
    }
}
