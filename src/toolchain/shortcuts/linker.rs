//! A quicker link: a faster linker than GCC's usual one, and a fork server that is compiled already.

use super::by_product::ByProduct;
use crate::common::error::Result;
use crate::common::key::Key;
use crate::common::units::MIB;
use crate::toolchain::compile::{Job, Shortcuts};
use crate::toolchain::languages::{CODE_WITH_CONSTANTS, FORK_SERVER};
use crate::toolchain::locate::stamp;
use crate::toolchain::machine::Toolchain;
use crate::toolchain::tree::Tree;
use std::path::Path;

const FASTEST_FIRST: [&str; 3] = ["mold", "gold", "lld"];
const SERVER_OBJECT: &str = "hardcase_warm.o";

impl Toolchain {
    pub(super) fn quicken_link(
        &self,
        job: &Job,
        command: &[String],
        shortcuts: &mut Shortcuts,
    ) -> Result<()> {
        let has = |start: &str| command.iter().any(|word| word.starts_with(start));
        if ["-fuse-ld", "-c"].into_iter().any(has) {
            return Ok(());
        }
        // Of the three, only gold lays a warm build out in that way, and it has no option for it.
        let is_warm = has(CODE_WITH_CONSTANTS);
        let linkers = if is_warm {
            &["gold"][..]
        } else {
            &FASTEST_FIRST
        };
        if !has("-fsanitize")
            && let Some(option) = self.first_linker(job, linkers)?
        {
            shortcuts.replace(&[CODE_WITH_CONSTANTS], &[]);
            shortcuts.arguments.push(option);
        }
        if is_warm && let Some(object) = self.server_object(job)? {
            shortcuts.replace(&["c", FORK_SERVER.name], &["none", SERVER_OBJECT]);
            shortcuts.files.push((SERVER_OBJECT.into(), object));
        }
        Ok(())
    }

    /// The option for the first that is installed, and links a program that runs.
    fn first_linker(&self, job: &Job, names: &[&str]) -> Result<Option<String>> {
        let language = job.language;
        if language.hello.is_empty() {
            return Ok(None);
        }
        let tree = Tree::of_text(&format!("main.{}", language.extensions[0]), &language.hello);
        for name in names {
            let mut folders = job.tool.search_path.split(':').map(Path::new);
            let Some(stamp) = folders.find_map(|folder| stamp(&folder.join(format!("ld.{name}"))))
            else {
                continue;
            };
            let option = format!("-fuse-ld={name}");
            let command = [&language.build[..], std::slice::from_ref(&option)].concat();
            let probe = Job::new(language, job.tool, &tree, command);
            let works =
                self.cache
                    .shared_value("linkers", Key::of(&(probe.key(), stamp)), || {
                        let built =
                            probe.attempt(&self.host, &probe.command, &Shortcuts::default())?;
                        Ok(built.succeeded()
                            && probe.run(built.sandbox, &language.run)?.mentions("hello"))
                    })?;
            if works {
                return Ok(Some(option));
            }
        }
        Ok(None)
    }

    fn server_object(&self, job: &Job) -> Result<Option<Vec<u8>>> {
        let object = ByProduct {
            kind: "objects",
            tree: Tree::of_text(FORK_SERVER.name, FORK_SERVER.text),
            command: &["{tool}", "-O1", "-c", "-x", "c", "{source}"],
            file: SERVER_OBJECT,
            max_bytes: MIB,
        };
        self.by_product(job, object, |bytes| bytes)
    }
}
