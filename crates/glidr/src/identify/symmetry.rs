//! The symmetry of a pattern, in Catagolue's notation.
//!
//! `C` is for turns and `D` for reflections, and the number is how many images coincide. `+` has mirrors along
//! the axes and `x` along the diagonals. The suffix counts the cells at the centre: 1 for a cell, 2 for an
//! edge, 4 for a corner.

use super::cells::CellList;
use crate::rule::Transform;

const HALF_TURN: Transform = [[-1, 0], [0, -1]];
const QUARTER_TURN: Transform = [[0, -1], [1, 0]];
const FLIP_X: Transform = [[-1, 0], [0, 1]];
const FLIP_Y: Transform = [[1, 0], [0, -1]];
const FLIP_DIAGONAL: Transform = [[0, 1], [1, 0]];
const FLIP_ANTIDIAGONAL: Transform = [[0, -1], [-1, 0]];

pub(super) fn name(cells: &CellList) -> &'static str {
    let cells = cells.clone().at_origin();
    let keeps = |transform: Transform| cells.transformed(transform) == cells;
    let flips_y = keeps(FLIP_Y);
    let has_upright_mirror = flips_y || keeps(FLIP_X);
    let has_diagonal_mirror = keeps(FLIP_DIAGONAL) || keeps(FLIP_ANTIDIAGONAL);

    // Each is 1 if that side is even, so that the centre lies between two cells. They choose the suffix.
    let [even_width, even_height] = cells.corners().most.map(|last| (last % 2) as usize);
    let even_sides = even_width + even_height;

    if keeps(QUARTER_TURN) {
        if has_upright_mirror { ["D8_1", "D8_4"][even_width] } else { ["C4_1", "C4_4"][even_width] }
    } else if keeps(HALF_TURN) {
        if has_upright_mirror {
            ["D4_+1", "D4_+2", "D4_+4"][even_sides]
        } else if has_diagonal_mirror {
            ["D4_x1", "D4_x4"][even_width]
        } else {
            ["C2_1", "C2_2", "C2_4"][even_sides]
        }
    } else if has_upright_mirror {
        ["D2_+1", "D2_+2"][if flips_y { even_height } else { even_width }]
    } else if has_diagonal_mirror {
        "D2_x"
    } else {
        "C1"
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::io::load::soup::{self, Symmetry};

    #[test]
    fn each_soup_has_the_symmetry_that_it_is_named_for() {
        let on_squares = Symmetry::names().take_while(|&name| name != "8x32");
        for expected in on_squares {
            let soup = soup::rows("seed", expected.parse().unwrap(), &Default::default());
            assert_eq!(name(&CellList::from_rows(&soup)), expected);
        }
    }
}
