//! The files in the folders and zip files that were handed in.

use crate::common::error::{Error, Result, usage};
use crate::common::files;
use crate::problem::archive::{self, Holding};
use crate::toolchain::Toolchain;
use std::path::{Path, PathBuf};

const MAX_FILES: usize = 200_000;

pub struct File {
    pub path: PathBuf,
    /// Its path from what the command line names, where a zip file counts as a folder.
    pub inner: PathBuf,
    /// Why it cannot be anyone's submission.
    pub fault: Option<String>,
}

/// One argument of the command line.
pub struct Delivery {
    /// What each file's `inner` is seen from.
    pub name: PathBuf,
    pub files: Vec<File>,
}

impl Delivery {
    pub fn name_of(&self, file: &File) -> String {
        files::spelt(&self.name.join(&file.inner))
    }
}

/// Single files are one delivery together, since their paths say whose they are.
pub fn gather(paths: &[PathBuf], toolchain: &Toolchain) -> Result<Vec<Delivery>> {
    let mut loose = Delivery {
        name: PathBuf::new(),
        files: Vec::new(),
    };
    let mut deliveries = Vec::new();
    for path in paths {
        let folder = if archive::is_archive(path) {
            archive::unpack_as(path, &toolchain.cache, Holding::Submissions)?.0
        } else if path.is_dir() {
            path.clone()
        } else {
            files::open(path)?;
            loose.files.push(File {
                path: path.clone(),
                inner: path.clone(),
                fault: None,
            });
            continue;
        };
        toolchain.host.keep_private(&folder);
        let mut delivery = Delivery {
            name: path.clone(),
            files: Vec::new(),
        };
        add_folder(&mut delivery, &folder, Path::new(""), toolchain)?;
        deliveries.push(delivery);
    }
    deliveries.push(loose);
    Ok(deliveries)
}

/// `place` is empty, or the path of the contestant's own zip file that `folder` was unpacked from.
fn add_folder(
    delivery: &mut Delivery,
    folder: &Path,
    place: &Path,
    toolchain: &Toolchain,
) -> Result<()> {
    let real = folder.canonicalize().unwrap_or_default();
    for path in files::walk(folder)? {
        let relative = path.strip_prefix(folder).unwrap_or(&path).to_owned();
        let inner = place.join(&relative);
        let mut fault = None;
        if path
            .canonicalize()
            .is_ok_and(|own| own != real.join(&relative))
            || path.is_symlink()
        {
            fault = Some("it is a link, which could lead to anyone's file".to_owned());
        } else if !path.is_file() {
            fault = Some("it is not a regular file".to_owned());
        } else if archive::is_archive(&path) && place != Path::new("") {
            fault = Some("zip files are nested too deeply".to_owned());
        } else if archive::is_archive(&path) {
            match archive::unpack_as(&path, &toolchain.cache, Holding::OneSubmission) {
                Ok((unpacked, _)) => {
                    add_folder(delivery, &unpacked, &inner, toolchain)?;
                    continue;
                }
                Err(Error::Usage(cause)) => {
                    fault = Some(cause.replacen(&format!("{}: ", path.display()), "", 1))
                }
                Err(error) => return Err(error),
            }
        }
        if delivery.files.len() == MAX_FILES {
            return Err(usage!(
                "{} holds more than the limit of {MAX_FILES} files",
                delivery.name.display()
            ));
        }
        delivery.files.push(File { path, inner, fault });
    }
    Ok(())
}
