//! The statement as LaTeX, which is all that the legacy format takes.

use crate::common::error::Result;
use crate::common::{files, text};
use crate::problem::Problem;
use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};

pub fn latex(problem: &Problem) -> Result<String> {
    let first_of = |names: &[&str]| {
        let path = names.iter().map(|name| problem.root.join(name)).find(|path| path.is_file() && !path.is_symlink());
        path.map(|path| files::read(&path).map(|bytes| text::as_utf8(text::as_unix(bytes)))).transpose()
    };
    if let Some(ready) =
        first_of(&["problem_statement/problem.en.tex", "problem_statement/problem.tex", "statement/problem.en.tex"])?
    {
        return Ok(ready);
    }
    let markdown = first_of(&["statement.md", "statement/problem.en.md", "task.md"])?.unwrap_or_default();
    Ok(format!("\\problemname{{{}}}\n\n{}\n", escaped(&problem.title), from_markdown(&markdown).trim()))
}

fn escaped(text: &str) -> String {
    let escape = |c: char| match c {
        '\\' => "\\textbackslash{}".to_owned(),
        '^' | '~' => format!("\\{c}{{}}"),
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{c}"),
        '<' | '>' => format!("${c}$"),
        '≤' => "$\\le$".to_owned(),
        '≥' => "$\\ge$".to_owned(),
        '−' => "$-$".to_owned(),
        _ => c.to_string(),
    };
    text.chars().map(escape).collect()
}

fn from_markdown(markdown: &str) -> String {
    let (mut latex, mut is_verbatim, mut is_first_cell) = (String::new(), false, false);
    // The title stands in \problemname.
    let events = Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_MATH);
    for event in events {
        latex += &match event {
            Event::End(TagEnd::Heading(HeadingLevel::H1))
                if latex.starts_with("\\section*{") && !latex.contains('\n') =>
            {
                latex.clear();
                continue;
            }
            Event::Text(text) if is_verbatim => text.replace("\\end{verbatim}", "\\end {verbatim}"),
            Event::Text(text) | Event::InlineHtml(text) => escaped(&text),
            Event::Code(code) => format!("\\texttt{{{}}}", escaped(&code)),
            Event::InlineMath(math) => format!("${math}$"),
            Event::DisplayMath(math) => format!("\\[{math}\\]"),
            Event::Start(Tag::Table(columns)) => format!("\\begin{{tabular}}{{{}}}\n", "l".repeat(columns.len())),
            Event::Start(Tag::CodeBlock(_)) | Event::End(TagEnd::CodeBlock) => {
                is_verbatim = !is_verbatim;
                if is_verbatim { "\\begin{verbatim}\n" } else { "\\end{verbatim}\n\n" }.to_owned()
            }
            Event::Start(Tag::TableHead | Tag::TableRow) => {
                is_first_cell = true;
                continue;
            }
            other => match other {
                Event::Start(Tag::TableCell) if !std::mem::take(&mut is_first_cell) => " & ",
                Event::Start(Tag::Heading { .. }) => "\\section*{",
                Event::Start(Tag::Emphasis) => "\\emph{",
                Event::Start(Tag::Strong) => "\\textbf{",
                Event::Start(Tag::List(None)) => "\\begin{itemize}\n",
                Event::Start(Tag::List(Some(_))) => "\\begin{enumerate}\n",
                Event::Start(Tag::Item) => "\\item{} ",
                Event::End(TagEnd::Heading(_)) => "}\n\n",
                Event::End(TagEnd::Emphasis | TagEnd::Strong) => "}",
                Event::End(TagEnd::List(false)) => "\\end{itemize}\n\n",
                Event::End(TagEnd::List(true)) => "\\end{enumerate}\n\n",
                Event::End(TagEnd::Table) => "\\end{tabular}\n\n",
                Event::End(TagEnd::Paragraph) => "\n\n",
                Event::End(TagEnd::TableHead | TagEnd::TableRow) | Event::HardBreak => " \\\\{}\n",
                Event::End(TagEnd::Item) | Event::SoftBreak => "\n",
                _ => "",
            }
            .to_owned(),
        };
    }
    latex
}
