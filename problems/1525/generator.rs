//! Chooses a class (a distance, or unsolvable) and then a board in it. That reaches the rare distances at random,
//! lists every board once, easiest first, and shrinks toward the fewest moves. Arguments select the suite's groups.

mod table;

use std::fmt;
use table::{BOARDS, FARTHEST, Table, board_at};

const UNSOLVABLE: usize = FARTHEST as usize + 1;

/// The board at an index. It is worked out only as it is printed, which a shard skips for the boards of the others.
struct Drawn(usize);

impl fmt::Display for Drawn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        board_at(self.0).chunks(3).try_for_each(|row| writeln!(f, "{} {} {}", row[0], row[1], row[2]))
    }
}

fn main() {
    let table = Table::build();
    let mut classes = vec![Vec::new(); UNSOLVABLE + 1];
    for index in 0..BOARDS {
        classes[table.distance(index).map_or(UNSOLVABLE, usize::from)].push(index);
    }
    hardcase_generators::generator(|c| {
        let index = match c.args.first().map(String::as_str) {
            None => {
                let class = c.pick(&classes);
                *c.pick(class)
            }
            Some("uniform") => c.integer(0, BOARDS as i64 - 1) as usize,
            Some("farthest") => *c.pick(&classes[usize::from(FARTHEST)]),
            Some("each-distance") => {
                let class = c.pick(&classes[..usize::from(FARTHEST)]);
                class[class.len() / 2]
            }
            // Neighbouring orders from an even rank differ by one swap of tiles: just one of the two can be solved.
            Some("each-blank") => {
                let blank = c.integer(0, 8) as usize;
                blank * BOARDS / 9 + (blank + 1) * 4002 + c.integer(0, 1) as usize
            }
            Some(other) => panic!("unknown argument `{other}`: use uniform, farthest, each-distance or each-blank"),
        };
        write!(c, "{}", Drawn(index));
    })
}
