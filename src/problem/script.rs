//! Command lines that each make one test, as in Polygon's scripts.

use super::paths::{self, entries, file_stem};
use crate::toolchain::Languages;
use std::path::{Path, PathBuf};

/// Where generators are usually kept.
const FOLDERS: [&str; 4] = ["", "generators", "gen", "files"];

/// The words of a line, without Polygon's `> $` or `> 7`. There are none in a comment.
pub fn words(line: &str) -> Result<Vec<String>, &'static str> {
    if line.trim_start().starts_with("<#") || line.contains("${") {
        return Err("templates such as <#list> are not read; write each line out");
    }
    let is_number = |target: &str| target == "$" || target.parse::<u32>().is_ok();
    let command = line
        .rsplit_once('>')
        .filter(|(_, target)| is_number(target.trim()))
        .map_or(line, |(command, _)| command);
    let words = shlex::split(command).ok_or("a quotation is not closed")?;
    if words
        .iter()
        .any(|word| [">", "<", "|", "&&"].contains(&word.as_str()))
    {
        return Err("a line runs one generator, with no shell, and that prints one test");
    }
    Ok(words)
}

/// The generator that a line's first word stands for: a path, or a name without its extension.
/// The `known` ones come first.
pub fn generator(
    root: &Path,
    word: &str,
    known: &[&PathBuf],
    languages: &Languages,
) -> Result<PathBuf, String> {
    let relative = paths::inside(Path::new(""), word)
        .ok_or(format!("`{word}` is outside the problem's folder"))?;
    let is_source = |path: &PathBuf| path.is_file() && languages.by_extension(path).is_some();
    let name = paths::file_name(&relative);
    let is_called_so = |path: &PathBuf| file_stem(path) == name || path.ends_with(&name);
    if let Some(path) = known
        .iter()
        .find(|path| path.ends_with(&relative) || (word == name && is_called_so(path)))
    {
        return Ok((*path).clone());
    }
    for folder in FOLDERS {
        let mut found = entries(root.join(folder).join(&relative).parent().unwrap_or(root));
        found.retain(|path| is_source(path) && is_called_so(path));
        match &found[..] {
            [] => {}
            [only] => return Ok(only.clone()),
            several => {
                let names = Vec::from_iter(several.iter().map(|path| paths::file_name(path)));
                return Err(format!(
                    "`{word}` could be {}; give its extension",
                    names.join(" or ")
                ));
            }
        }
    }
    Err(format!(
        "there is no generator `{word}` in the problem's folder"
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_split_as_a_shell_would_without_polygons_target() {
        for line in [
            "gen -n 5 'a b'",
            " gen\t-n 5 \"a b\" > $\r",
            "gen -n 5 'a b' >12",
            "gen -n 5 'a b' # note",
        ] {
            assert_eq!(words(line).unwrap(), ["gen", "-n", "5", "a b"], "{line}");
        }
        assert_eq!(words("# gen 1"), Ok(Vec::new()));
        for line in [
            "gen 'a",
            "gen > {1-3}",
            "gen | sort",
            "<#list 1..3 as i>",
            "gen ${i} > $",
        ] {
            assert!(words(line).is_err(), "{line}");
        }
    }
}
