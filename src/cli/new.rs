//! `hardcase new`.

use super::exit::ExitStatus;
use super::options::Global;
use crate::common::error::{Blame, Result, usage};
use crate::common::files;
use crate::common::text::printable_name;
use crate::common::text::shell_words;
use crate::common::units::counted;
use crate::report::{console, json};
use crate::workflow::native_copy::{Content, Contents, native_copy};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// Start a problem from a small, complete one that passes `verify`, or from any other
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  hardcase new problems/subarray\n  \
        hardcase new subarray --lang python\n  hardcase new mine --from package.zip")]
pub struct New {
    /// The folder to write it in, which must be empty or not exist yet
    dir: PathBuf,
    /// The language of its programs
    #[arg(long, value_enum, default_value_t = Template::Rust)]
    lang: Template,
    /// Make it an editable native copy of this problem, in any format
    #[arg(long, value_name = "PROBLEM", conflicts_with = "lang")]
    from: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Template {
    Rust,
    Cpp,
    Python,
}

/// A file's name in the problem, its text, and what it is for.
type Entry = (&'static str, &'static str, &'static str);

macro_rules! entry {
    ($folder:literal, $name:expr, $purpose:literal) => {
        (
            $name,
            include_str!(concat!("../templates/", $folder, "/", $name)),
            $purpose,
        )
    };
}

macro_rules! programs {
    ($folder:literal, $extension:literal) => {
        [
            entry!($folder, concat!("generator.", $extension), "makes inputs"),
            entry!(
                $folder,
                concat!("validator.", $extension),
                "refuses inputs that the statement does not allow"
            ),
            entry!($folder, concat!("solver.", $extension), "makes answers"),
            entry!(
                $folder,
                concat!("solutions/accepted/prefix_sums.", $extension),
                "must pass"
            ),
            entry!(
                $folder,
                concat!("solutions/wrong_answer/allows_empty.", $extension),
                "must fail"
            ),
        ]
    };
}

/// One lock serves all three languages, because their kits make the same bytes from a seed.
const COMMON: [Entry; 7] = [
    entry!(
        "common",
        "problem.toml",
        "limits, programs and groups of tests"
    ),
    entry!("common", "statement.md", "what contestants read"),
    entry!("common", "samples/1.in", "samples are run first"),
    entry!("common", "samples/1.ans", ""),
    entry!("common", "samples/2.in", ""),
    entry!("common", "samples/2.ans", ""),
    entry!("common", "tests.lock", "a hash of each generated test"),
];

impl New {
    pub fn run(self, global: &Global) -> Result<ExitStatus> {
        if let Some(original) = &self.from {
            return self.copy(global, original);
        }
        let (extension, programs) = match self.lang {
            Template::Rust => ("rs", programs!("rust", "rs")),
            Template::Cpp => ("cpp", programs!("cpp", "cpp")),
            Template::Python => ("py", programs!("python", "py")),
        };
        require_vacant(&self.dir)?;
        let entries = [&COMMON[..], &programs].concat();
        for (name, text, _) in &entries {
            let path = self.dir.join(name);
            create(
                &path,
                &mut text.replace("{extension}", extension).as_bytes(),
            )
            .or_usage(|| format!("cannot write {}", path.display()))?;
        }
        ExitStatus::Success.after(if global.json {
            let files: Vec<_> = entries.iter().map(|(name, ..)| name).collect();
            json::print(
                None,
                serde_json::json!({ "path": self.dir.to_string_lossy(), "files": files }),
            )
        } else {
            console::print(&describe(&self.dir, &entries))
        })
    }

    fn copy(&self, global: &Global, original: &Path) -> Result<ExitStatus> {
        require_vacant(&self.dir)?;
        let (mut problem, toolchain) = global.open(original)?;
        global.generate_tests(&mut problem, toolchain)?;
        global.settle_time_limit(&mut problem, toolchain)?;
        let Contents(contents) = native_copy(global.context(&problem, toolchain))?;
        // A folder is a problem once it has its configuration, so that comes last.
        let mut contents = Vec::from_iter(contents);
        contents.sort_by_key(|(name, _)| name == Path::new("problem.toml"));
        for (name, content) in &contents {
            let path = self.dir.join(name);
            match content {
                Content::Bytes(bytes) => create(&path, &mut &bytes[..]),
                Content::CopyOf(original) => create(&path, &mut files::open(original)?),
            }
            .or_usage(|| format!("cannot write {}", path.display()))?;
        }
        console::clear_bar();
        let dir = printable_name(&as_argument(&self.dir));
        ExitStatus::Success.after(if global.json {
            let files = Vec::from_iter(contents.iter().map(|(name, _)| files::spelt(name)));
            json::print(
                None,
                serde_json::json!({ "path": self.dir.to_string_lossy(), "files": files }),
            )
        } else {
            console::print(&format!(
                "wrote {} in {dir}\nCheck it, and record its generated tests:\n  hardcase \
                         verify {dir} --update",
                counted(contents.len(), "file")
            ))
        })
    }
}

/// Hidden files such as `.git` may be there already.
fn require_vacant(dir: &Path) -> Result<()> {
    if !dir.exists() {
        return Ok(());
    }
    let mut names = fs::read_dir(dir)
        .or_usage(|| format!("cannot use {}", dir.display()))?
        .flatten();
    if names.any(|entry| !entry.file_name().as_encoded_bytes().starts_with(b".")) {
        return Err(usage!(
            "{} is not empty, and `new` overwrites nothing; name another folder",
            dir.display()
        ));
    }
    Ok(())
}

fn create(path: &Path, content: &mut impl Read) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    io::copy(content, &mut File::create_new(path)?).map(drop)
}

fn describe(dir: &Path, entries: &[Entry]) -> String {
    let width = entries
        .iter()
        .map(|(name, ..)| name.len())
        .max()
        .unwrap_or(0);
    let lines: Vec<String> = entries
        .iter()
        .map(|(name, _, purpose)| format!("  {name:width$}  {purpose}").trim_end().to_owned())
        .collect();
    let dir = printable_name(&as_argument(dir));
    let list = lines.join("\n");
    format!(
        "wrote the problem \"Maximum subarray\" in {dir}\n\n{list}\n\n\
         Check it as it stands:\n  hardcase verify {dir}\n\
         Then make it your own, and record its new tests:\n  hardcase verify {dir} --update"
    )
}

/// The folder as one word of a shell command.
fn as_argument(dir: &Path) -> String {
    let text = dir.to_string_lossy();
    let text = if text.starts_with('-') {
        format!("./{text}")
    } else {
        text.into_owned()
    };
    shell_words([text.into()])
}
