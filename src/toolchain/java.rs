//! What a Java source must be called, and which class starts it.

use super::imports::Token::{self, Mark, Newline, Word};
use super::imports::{Lexer, Syntax};

#[derive(Debug, PartialEq)]
pub struct Layout {
    /// The name that javac demands for the file, without `.java`.
    pub file_stem: String,
    /// The binary name of the class with `main`, if there is one.
    pub main_class: Option<String>,
}

/// A method `void main(...)`.
struct Main<'a> {
    /// The classes around it, the outermost first.
    classes: Vec<&'a [u8]>,
    /// Whether it is static and takes strings, as older versions of Java demand.
    is_classic: bool,
}

/// The modifiers of the declaration that is being read.
#[derive(Default)]
struct Modifiers {
    is_public: bool,
    is_static: bool,
}

pub fn layout(source: &str) -> Layout {
    let mut package = Vec::new();
    let mut public_class: Option<&[u8]> = None;
    let mut mains = Vec::new();
    // One entry for each open brace: the name of the type that it opens, if it opens one.
    let mut scopes: Vec<Option<&[u8]>> = Vec::new();
    let mut declared = None;
    let mut modifiers = Modifiers::default();
    let mut tokens = Lexer::new(Syntax::Java, source.as_bytes());
    let mut recent = [Newline; 3];
    while let Some(token) = tokens.next() {
        recent = [recent[1], recent[2], token];
        match recent {
            [.., Word(b"package")] if scopes.is_empty() => {
                package = words_before(Mark(b';'), &mut tokens);
            }
            [.., Word(b"public")] => modifiers.is_public = true,
            [.., Word(b"static")] => modifiers.is_static = true,
            [before, Word(keyword), Word(name)] if before != Mark(b'.') && is_type(keyword) => {
                declared = Some(name);
                if scopes.is_empty() && modifiers.is_public {
                    public_class = Some(name);
                }
            }
            [Word(b"void"), Word(b"main"), Mark(b'(')] if scopes.iter().all(Option::is_some) => {
                let parameters = words_before(Mark(b')'), &mut tokens);
                mains.push(Main {
                    classes: scopes.iter().flatten().copied().collect(),
                    is_classic: modifiers.is_static && parameters.contains(&&b"String"[..]),
                });
            }
            [.., Mark(b'{')] => scopes.push(declared.take()),
            [.., Mark(b'}')] => _ = scopes.pop(),
            _ => {}
        }
        if let Mark(b'{' | b'}' | b';') = token {
            modifiers = Modifiers::default();
        }
    }
    let file_stem = public_class.unwrap_or(b"Main");
    let main_class = best_of(&mains, file_stem).map(|main| {
        // Newer versions of Java allow a `main` outside any class, and name the class after the
        // file.
        let class = match main.classes[..] {
            [] => file_stem.to_owned(),
            _ => main.classes.join(&b'$'),
        };
        let name = [&package[..], &[&class]].concat().join(&b'.');
        String::from_utf8_lossy(&name).into_owned()
    });
    Layout {
        file_stem: String::from_utf8_lossy(file_stem).into_owned(),
        main_class,
    }
}

fn is_type(keyword: &[u8]) -> bool {
    matches!(keyword, b"class" | b"interface" | b"enum" | b"record")
}

/// Takes the tokens up to `end`, and returns the words among them.
fn words_before<'a>(end: Token, tokens: &mut Lexer<'a>) -> Vec<&'a [u8]> {
    let words = tokens
        .take_while(|&token| token != end)
        .filter_map(|token| match token {
            Word(word) => Some(word),
            _ => None,
        });
    words.collect()
}

/// A classic `main` comes first, then that of the file's own class, of `Main`, and the outermost.
fn best_of<'a>(mains: &'a [Main<'a>], file_stem: &[u8]) -> Option<&'a Main<'a>> {
    mains.iter().min_by_key(|main| {
        let class_rank = match main.classes[..] {
            [class] if class == file_stem => 0,
            [b"Main"] => 1,
            _ => 2 + main.classes.len(),
        };
        (!main.is_classic, class_rank)
    })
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
                    "/* public class X {{ */ class A {{ char c = '{{'; String s = \"\\\"}}\"; \
                     Object o = A.class; {main} }}"
                ),
                "Main",
                "A",
            ),
            (
                format!(
                    "// public class X\n@SuppressWarnings({{\"all\"}}) \
                     public class A {{ {main} }}"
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
