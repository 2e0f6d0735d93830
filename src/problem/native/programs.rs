//! The files and folders that `problem.toml` names.

use crate::common::config::ConfigFile;
use crate::common::error::{Error, Result};
use crate::common::text::{shortened, suggestion};
use crate::problem::paths;
use crate::toolchain::Languages;
use std::path::{Path, PathBuf};
use toml::Spanned;

pub struct Folder<'a> {
    pub root: &'a Path,
    pub file: ConfigFile,
    pub languages: &'a Languages,
}

impl Folder<'_> {
    pub fn error<T>(&self, at: &Spanned<T>, message: &str) -> Error {
        self.file.error(Some(at.span()), message)
    }

    /// The path of a jury program, which must be a source file or a folder of sources inside the folder.
    pub fn program(&self, name: &Spanned<String>) -> Result<PathBuf> {
        let path = self.root.join(name.as_ref().replace('\\', "/"));
        let Some(real) = path.canonicalize().ok() else {
            let entries = paths::entries(self.root);
            let names: Vec<String> = entries.iter().map(|path| paths::file_name(path)).collect();
            let given = shortened(name.as_ref().as_bytes());
            let hint = suggestion(&given, names.iter().map(String::as_str));
            let cause = format!("there is no file `{given}` in the problem's folder{hint}");
            return Err(self.error(name, &cause));
        };
        let cause = match real.strip_prefix(self.root.canonicalize().unwrap_or_default()) {
            Ok(relative)
                if self.languages.by_extension(relative).is_some()
                    || (real.is_dir() && relative != Path::new("")) =>
            {
                return Ok(self.root.join(relative));
            }
            Ok(_) => "is not a source file in a known language",
            Err(_) => "is outside the problem's folder",
        };
        Err(self.error(name, &format!("`{name}` {cause}")))
    }

    pub fn optional_program(&self, name: Option<&Spanned<String>>) -> Result<Option<PathBuf>> {
        name.map(|name| self.program(name)).transpose()
    }

    pub fn include(&self, name: &Spanned<String>) -> Result<PathBuf> {
        let path = self.root.join(name.as_ref().replace('\\', "/"));
        if !path.is_dir() {
            return Err(self.error(
                name,
                &format!("there is no folder `{name}`, as seen from the problem's"),
            ));
        }
        Ok(path)
    }
}
