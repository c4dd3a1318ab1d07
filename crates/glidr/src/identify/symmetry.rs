//! The symmetry of a pattern, in Catagolue's notation.
//!
//! `C` is for turns and `D` for reflections, and the number is how many images coincide. `+` has mirrors along
//! the axes and `x` along the diagonals. The suffix counts the cells at the centre: 1 for a cell, 2 for an
//! edge, 4 for a corner.

use super::cells::CellList;
use crate::io::load::soup::Symmetry;
use crate::rule::{SQUARE, Transform, transformed};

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

/// A symmetry in one orientation. A centre is given *doubled*, so that one between two cells is whole too.
#[derive(Clone, PartialEq)]
pub(crate) struct SymmetryGroup {
    pub transforms: Vec<Transform>,
    /// Along each axis, whether the centre lies between two cells, if that matters.
    pub is_even: [Option<bool>; 2],
}

impl SymmetryGroup {
    /// Left to right, with an axis of either kind.
    pub fn mirror() -> Self {
        Self::generated_by(&[FLIP_X], [None; 2])
    }

    /// Each way in which it can lie. `None` if it is not one of the 16 on squares.
    pub fn orientations_of(symmetry: Symmetry) -> Option<Vec<Self>> {
        let name = symmetry.to_string();
        let (kind, centre) = name.split_at(name.trim_end_matches(['1', '2', '4']).len());
        let [odd, even] = [Some(false), Some(true)];
        let generators: &[Transform] = match kind {
            "C" if centre == "1" => return Some(vec![Self::generated_by(&[], [None; 2])]),
            "D2_x" => {
                return Some(
                    [FLIP_DIAGONAL, FLIP_ANTIDIAGONAL]
                        .map(|flip| Self::generated_by(&[flip], [None; 2]))
                        .into(),
                );
            }
            "D2_+" => {
                let axis = Some(centre == "2");
                return Some(vec![
                    Self::generated_by(&[FLIP_X], [axis, None]),
                    Self::generated_by(&[FLIP_Y], [None, axis]),
                ]);
            }
            "C2_" => &[HALF_TURN],
            "C4_" => &[QUARTER_TURN],
            "D4_+" => &[FLIP_X, FLIP_Y],
            "D4_x" => &[FLIP_DIAGONAL, FLIP_ANTIDIAGONAL],
            "D8_" => &[QUARTER_TURN, FLIP_X],
            _ => return None,
        };
        let centres = match centre {
            "1" => vec![[odd, odd]],
            "2" => vec![[even, odd], [odd, even]],
            _ => vec![[even, even]],
        };
        Some(centres.into_iter().map(|is_even| Self::generated_by(generators, is_even)).collect())
    }

    fn generated_by(generators: &[Transform], is_even: [Option<bool>; 2]) -> Self {
        // No two transforms take this cell to the same place.
        const PROBE: [i64; 2] = [1, 2];
        let mut images = vec![PROBE];
        for index in 0..SQUARE.len() {
            let Some(&image) = images.get(index) else { break };
            let new: Vec<_> = generators
                .iter()
                .map(|&each| transformed(each, image))
                .filter(|next| !images.contains(next))
                .collect();
            images.extend(new);
        }
        Self {
            transforms: SQUARE
                .into_iter()
                .filter(|&each| images.contains(&transformed(each, PROBE)))
                .collect(),
            is_even,
        }
    }

    pub fn swaps_axes(&self) -> bool {
        self.transforms.iter().any(|transform| transform[0][0] == 0)
    }

    pub fn can_have_centre(&self, doubled: [i64; 2]) -> bool {
        let is_even = doubled.map(|at| at % 2 != 0);
        (0..2).all(|axis| self.is_even[axis].is_none_or(|wanted| wanted == is_even[axis]))
            && (is_even[0] == is_even[1] || !self.swaps_axes())
    }

    /// With the cell itself.
    pub fn images(&self, doubled_centre: [i64; 2], cell: [i64; 2]) -> impl Iterator<Item = [i64; 2]> {
        let from_centre = [0, 1].map(|axis| 2 * cell[axis] - doubled_centre[axis]);
        self.transforms.iter().map(move |&transform| {
            let image = transformed(transform, from_centre);
            [0, 1].map(|axis| (image[axis] + doubled_centre[axis]) / 2)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::io::load::soup;

    #[test]
    fn each_soup_has_the_symmetry_that_it_is_named_for() {
        let on_squares = Symmetry::names().take_while(|&name| name != "8x32");
        for expected in on_squares {
            let soup = soup::rows("seed", expected.parse().unwrap(), &Default::default());
            let cells = CellList::from_rows(&soup);
            assert_eq!(name(&cells), expected);

            let corners = cells.corners();
            let centre = [0, 1].map(|axis| corners.least[axis] + corners.most[axis]);
            let fits = |group: &SymmetryGroup| {
                let images = cells.places().flat_map(|cell| group.images(centre, cell));
                group.can_have_centre(centre) && CellList::from_places(images).without_repeats() == cells
            };
            let groups = SymmetryGroup::orientations_of(expected.parse().unwrap()).unwrap();
            assert!(groups.iter().any(fits), "{expected}");
            assert_eq!(groups[0].transforms.len().to_string(), expected[1..2]);
        }
    }
}
