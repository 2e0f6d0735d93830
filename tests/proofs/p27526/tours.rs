//! Right tours are accepted, whoever found them.

use super::naive::{Board, Shape};
use super::{check, solve};
use hardcase_checkers::internal::Blame;

/// Each board one swap of any two cells away, with those cells.
fn swaps(board: &Board) -> impl Iterator<Item = (usize, usize, Board)> {
    (0..board.len())
        .flat_map(|b| (0..b).map(move |a| (a, b)))
        .map(|(a, b)| {
            let mut next = board.clone();
            next.swap(a, b);
            (a, b, next)
        })
}

/// Calls `found` with every way to finish `path`, a list of vertices.
fn search(
    neighbours: &[Vec<usize>],
    path: &mut Vec<usize>,
    seen: u32,
    found: &mut impl FnMut(&[usize]),
) {
    if path.len() == neighbours.len() {
        found(path);
    }
    for &next in neighbours[path[path.len() - 1]]
        .iter()
        .filter(|&&next| seen >> next & 1 == 0)
    {
        path.push(next);
        search(neighbours, path, seen | 1 << next, found);
        path.pop();
    }
}

#[test]
fn the_solvers_tour_is_right_for_all_22_shapes() {
    let shapes = Shape::up_to(9);
    assert_eq!(shapes.len(), 22);
    for shape in shapes {
        let tour = solve(shape);
        assert_eq!(
            tour.len(),
            shape.total() * (shape.cells() + shape.0),
            "{shape:?}"
        );
        assert!(shape.accepts(&tour), "{shape:?}");
        assert_eq!(check(shape, &tour), Ok(()), "{shape:?}");
    }
}

#[test]
fn the_judges_samples_are_accepted() {
    assert_eq!(check(Shape(1, 3), "12#\n21#\n2#1\n#21\n#12\n1#2\n"), Ok(()));
    assert_eq!(check(Shape(2, 1), "1\n#\n#\n1\n"), Ok(()));
}

#[test]
fn tours_from_a_search_of_the_whole_2x2_swap_graph_are_accepted() {
    let shape = Shape(2, 2);
    let orders = (0..256).map(|code| {
        (0..4)
            .map(|cell| b"123#"[code >> (2 * cell) & 3])
            .collect::<Board>()
    });
    let boards: Vec<Board> = orders
        .filter(|board| b"123#".iter().all(|tile| board.contains(tile)))
        .collect();
    let neighbours: Vec<Vec<usize>> = boards
        .iter()
        .map(|from| {
            (0..24)
                .filter(|&to| shape.is_step(from, &boards[to]))
                .collect()
        })
        .collect();
    let texts: Vec<String> = boards.chunks(1).map(|board| shape.print(board)).collect();
    let solved = boards
        .iter()
        .position(|board| *board == shape.solved())
        .unwrap();

    let mut tours = 0;
    let mut closed = 0;
    let mut taken = [[false; 24]; 24];
    search(&neighbours, &mut vec![solved], 1 << solved, &mut |path| {
        let output: String = path.iter().map(|&board| texts[board].as_str()).collect();
        assert_eq!(check(shape, &output), Ok(()), "{output}");
        tours += 1;
        closed += usize::from(neighbours[solved].contains(&path[23]));
        path.windows(2)
            .for_each(|step| taken[step[0]][step[1]] = true);
    });
    assert!(0 < closed && closed < tours, "{closed} of {tours} close");
    // Every edge in both directions, but for the four that lead back to the start.
    assert_eq!(
        taken.as_flattened().iter().filter(|&&taken| taken).count(),
        24 * 4 - 4
    );
}

#[test]
fn a_step_may_cross_any_side_and_nothing_else() {
    for shape in Shape::up_to(9) {
        for (a, b, next) in swaps(&shape.solved()) {
            let outcome = check(shape, &shape.print(&[shape.solved(), next]));
            if shape.total() == 2 {
                assert_eq!(outcome, Ok(()));
                continue;
            }
            let message = crate::rejection(outcome, Blame::Output);
            let expected = if shape.share_a_side(a, b) {
                "ends after 2 of the"
            } else {
                "do not share a side"
            };
            assert!(message.contains(expected), "{shape:?} {a} {b}: {message}");
        }
    }
}
