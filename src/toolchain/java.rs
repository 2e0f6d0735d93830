//! What a Java source must be called, and which class starts it.

#[derive(Debug, PartialEq)]
pub struct Layout {
    /// The name that javac demands for the file, without `.java`.
    pub file_stem: String,
    /// The binary name of the class with `main`, if there is one.
    pub main_class: Option<String>,
}

pub fn layout(source: &str) -> Layout {
    let tokens = tokens(source);
    let (mut package, mut public, mut mains) = (String::new(), None, Vec::new());
    // One entry for each open brace: the name of the type that it opens, if it opens one.
    let mut scopes: Vec<Option<&str>> = Vec::new();
    let (mut declared, mut statement) = (None, 0);
    for (at, &token) in tokens.iter().enumerate() {
        let next = tokens.get(at + 1).copied().unwrap_or_default();
        let before = &tokens[statement..at];
        match token {
            "package" if scopes.is_empty() => {
                package = tokens[at + 1..]
                    .iter()
                    .take_while(|&&part| part != ";")
                    .copied()
                    .chain(["."])
                    .collect();
            }
            "class" | "interface" | "enum" | "record"
                if before.last() != Some(&".") && next.starts_with(is_word) =>
            {
                declared = Some(next);
                if scopes.is_empty() && before.contains(&"public") {
                    public = Some(next);
                }
            }
            "main"
                if next == "("
                    && before.last() == Some(&"void")
                    && scopes.iter().all(Option::is_some) =>
            {
                let path: Vec<&str> = scopes.iter().flatten().copied().collect();
                let takes_strings = tokens[at..]
                    .iter()
                    .take_while(|&&part| part != ")")
                    .any(|&part| part == "String");
                mains.push((before.contains(&"static") && takes_strings, path));
            }
            "{" => scopes.push(declared.take()),
            "}" => drop(scopes.pop()),
            _ => {}
        }
        if matches!(token, "{" | "}" | ";") {
            statement = at + 1;
        }
    }
    let file_stem = public.unwrap_or("Main");
    let best = mains.iter().min_by_key(|(classic, path)| {
        (
            !classic,
            *path != [file_stem],
            *path != ["Main"],
            path.len(),
        )
    });
    // Newer versions of Java allow a `main` outside any class, and name the class after the file.
    let name = |path: &[&str]| {
        if path.is_empty() {
            file_stem.to_owned()
        } else {
            path.join("$")
        }
    };
    Layout {
        file_stem: file_stem.to_owned(),
        main_class: best.map(|(_, path)| package + &name(path)),
    }
}

fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

/// Words and single marks, without comments and literals.
fn tokens(source: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    let mut rest = source.trim_start();
    while let Some(first) = rest.chars().next() {
        let length = if rest.starts_with("//") {
            rest.find(['\n', '\r']).unwrap_or(rest.len())
        } else if let Some(comment) = rest.strip_prefix("/*") {
            comment.find("*/").map_or(rest.len(), |end| end + 4)
        } else if let Some(quote) = ["\"\"\"", "\"", "'"]
            .into_iter()
            .find(|quote| rest.starts_with(quote))
        {
            literal_length(rest, quote)
        } else {
            let length = if is_word(first) {
                rest.find(|c| !is_word(c)).unwrap_or(rest.len())
            } else {
                first.len_utf8()
            };
            tokens.push(&rest[..length]);
            length
        };
        rest = rest[length..].trim_start();
    }
    tokens
}

fn literal_length(text: &str, quote: &str) -> usize {
    let mut characters = text.char_indices().skip(quote.len());
    while let Some((at, c)) = characters.next() {
        if c == '\\' {
            characters.next();
        } else if text[at..].starts_with(quote) {
            return at + quote.len();
        }
    }
    text.len()
}

#[cfg(test)]
mod tests {
    use super::layout;

    #[test]
    fn the_file_name_and_the_main_class_are_found() {
        let main = "public static void main(String[] a) {}";
        for (source, stem, class) in [
            (
                format!("package a.b; public final class 퍼즐 {{ {main} }}"),
                "퍼즐",
                "a.b.퍼즐",
            ),
            (
                format!("class Helper {{}} class Solve {{ {main} }}"),
                "Main",
                "Solve",
            ),
            (
                format!("public class A {{ static class B {{ {main} }} }}"),
                "A",
                "A$B",
            ),
            (
                format!("class T {{ {main} }} public class A {{ void main(int n) {{}} {main} }}"),
                "A",
                "A",
            ),
            (
                format!(
                    "/* public class X {{ */ class A {{ char c = '{{'; String s = \"\\\"}}\"; Object o = A.class; {main} }}"
                ),
                "Main",
                "A",
            ),
            (
                format!(
                    "// public class X\n@SuppressWarnings({{\"all\"}}) public class A {{ {main} }}"
                ),
                "A",
                "A",
            ),
        ] {
            let found = layout(&source);
            assert_eq!(
                (&*found.file_stem, found.main_class.as_deref()),
                (stem, Some(class)),
                "{source}"
            );
        }
        assert_eq!(layout("public class A { int main; }").main_class, None);
    }
}
