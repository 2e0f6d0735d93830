//! The distance of every board from the solved one, shared by the solver and the generator.
//!
//! A board is split into the cell of its blank and the order of its eight tiles. Sliding sideways leaves that order
//! alone and sliding up or down rotates three neighbours in it, so the search only ever looks up small tables.

/// The tiles in reading order, with 0 for the blank.
pub type Board = [u8; 9];

pub const BOARDS: usize = 9 * ORDERS;
pub const FARTHEST: u8 = 31;
const ORDERS: usize = 40_320;
const UNREACHED: u8 = u8::MAX;
const FACTORIAL: [usize; 9] = [1, 1, 2, 6, 24, 120, 720, 5040, 40_320];

/// The fewest moves for each board, by [`index_of`].
pub struct Table(Vec<u8>);

impl Table {
    pub fn build() -> Table {
        let rotations: Vec<Vec<u16>> = (0..6).map(rotation_at).collect();
        let mut distance = vec![UNREACHED; BOARDS];
        let mut frontier = vec![(8u8, 0u16)];
        // Every board is written here, and only a new one is kept: a branch on that would be mispredicted.
        let mut next = vec![(0, 0); 1 << 15];
        distance[8 * ORDERS] = 0;
        for moves in 1..=FARTHEST {
            let mut found = 0;
            let mut visit = |blank: u8, order: u16| {
                let known = &mut distance[usize::from(blank) * ORDERS + usize::from(order)];
                next[found] = (blank, order);
                found += usize::from(*known == UNREACHED);
                *known = moves.min(*known);
            };
            for &(blank, order) in &frontier {
                let rotate = |first: u8, order: u16| rotated(&rotations[usize::from(first)], first, order);
                if blank % 3 > 0 {
                    visit(blank - 1, order);
                }
                if blank % 3 < 2 {
                    visit(blank + 1, order);
                }
                if blank >= 3 {
                    visit(blank - 3, rotate(blank - 3, order));
                }
                if blank < 6 {
                    visit(blank + 3, rotate(blank, rotate(blank, order)));
                }
            }
            frontier.clear();
            frontier.extend_from_slice(&next[..found]);
        }
        Table(distance)
    }

    /// The fewest moves that solve the board at `index`, or `None` if it cannot be solved.
    pub fn distance(&self, index: usize) -> Option<u8> {
        Some(self.0[index]).filter(|&moves| moves != UNREACHED)
    }
}

/// A number below [`BOARDS`] for a board: the blank's cell, then the lexicographic rank of the tiles' order.
pub fn index_of(board: &Board) -> usize {
    let tiles: Vec<u8> = board.iter().copied().filter(|&tile| tile != 0).collect();
    let smaller_after = |place: usize| tiles[place..].iter().filter(|&&tile| tile < tiles[place]).count();
    let order: usize = (0..8).map(|place| smaller_after(place) * FACTORIAL[7 - place]).sum();
    board.iter().take_while(|&&tile| tile != 0).count() * ORDERS + order
}

/// The inverse of [`index_of`].
pub fn board_at(index: usize) -> Board {
    let (blank, mut order) = (index / ORDERS, index % ORDERS);
    let mut board = [1, 2, 3, 4, 5, 6, 7, 8, 0];
    for place in 0..8 {
        board[place..=place + order / FACTORIAL[7 - place]].rotate_right(1);
        order %= FACTORIAL[7 - place];
    }
    board[blank..].rotate_right(1);
    board
}

/// The rank of an order after the tile at `first` has moved behind the next two. That changes only three digits of
/// the rank in factorial base, which `rotation` maps.
fn rotated(rotation: &[u16], first: u8, order: u16) -> u16 {
    let unit = FACTORIAL[usize::from(5 - first)] as u16;
    let digits = order / unit % rotation.len() as u16;
    order - digits * unit + rotation[usize::from(digits)] * unit
}

/// For each value of the three digits from `first` on, their value after the rotation.
fn rotation_at(first: usize) -> Vec<u16> {
    let unit = FACTORIAL[5 - first];
    let rotate = |digits: usize| {
        let mut board = board_at(8 * ORDERS + digits * unit);
        board[first..first + 3].rotate_left(1);
        (index_of(&board) % ORDERS / unit) as u16
    };
    (0..FACTORIAL[8 - first] / unit).map(rotate).collect()
}
