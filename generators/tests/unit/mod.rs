//! Unit tests, which drive [`Choices`] as the resident protocol does. They lie outside src/ because
//! hardcase carries all of that folder.

mod enumeration;
mod replay;
mod stream;

use crate::choices::{Choices, Ending};

/// A case that uses every helper.
fn everything(c: &mut Choices) {
    let n = c.integer(3, 6) as usize;
    let wide = [
        c.integer(i64::MIN, i64::MAX),
        c.integer(-5, 1 << 40),
        c.integer(-9, -2),
    ];
    c.line(wide);
    for list in [
        c.integers(n, -3, 7),
        c.permutation(n),
        c.distinct(n, -4, 9),
        c.subset(n, -4, 9),
    ] {
        c.line(list);
    }
    let word = c.string(n, "abé");
    c.require(!word.starts_with('a'));
    writeln!(c, "{word}");
    for edges in [c.tree(n), c.graph(n, n - 1), c.connected_graph(n, n)] {
        c.line(edges.iter().map(|(u, v)| format!("{u}-{v}")));
    }
}

fn text(choices: &Choices) -> String {
    String::from_utf8(choices.text.clone()).unwrap()
}

fn drawn(mut case: impl FnMut(&mut Choices), seed: u64, cap: u64, recording: bool) -> Choices {
    let mut choices = Choices::new(vec![]);
    choices
        .draw(&mut case, seed, cap, recording, &mut || Ok(()))
        .unwrap();
    choices
}

fn replayed(mut case: impl FnMut(&mut Choices), ranks: &[u64]) -> (Ending, String) {
    let mut choices = Choices::new(vec![]);
    choices.given = ranks.to_vec();
    (choices.replay(&mut case, 0, 1000), text(&choices))
}
