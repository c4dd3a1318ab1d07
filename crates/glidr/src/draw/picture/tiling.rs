//! Cells as hexagons or triangles. Lengths are in cells: from one hexagon to the next, or a triangle's side.
//!
//! ```text
//!      / \ / \ / \         Each row of hexagons lies           ___________
//!     |0,0|1,0|2,0|        half a cell further left.           \0,0/ \2,0/ \      Triangles overlap their
//!    / \ / \ / \ /                                              \ /1,0\ /3,0\     neighbours by half a side.
//!   |0,1|1,1|2,1|                                                v_____v_____\
//!    \ / \ / \ /
//! ```

use crate::rule::Lattice;

/// From one row to the next.
const ROW: f64 = 0.866_025_403_784_438_6;
/// From a hexagon's centre to its top.
const HEXAGON_RADIUS: f64 = 2.0 / 3.0 * ROW;

/// A rectangle of cells, laid out in an image.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tiling {
    pub lattice: Lattice,
    /// Whether the first cell is a triangle that points down.
    pub has_even_corner: bool,
    /// Pixels for one length.
    pub pitch: f64,
    /// The pixel at the first cell's centre, or at the top left of the first triangle's box.
    pub origin: [f64; 2],
}

/// The width and height of so many columns and rows, and where the origin lies within that.
pub(super) fn measure(lattice: Lattice, [columns, rows]: [f64; 2]) -> ([f64; 2], [f64; 2]) {
    if lattice == Lattice::Hexagonal {
        let size = [columns + (rows - 1.0) / 2.0, (rows - 1.0) * ROW + 2.0 * HEXAGON_RADIUS];
        return (size, [rows / 2.0, HEXAGON_RADIUS]);
    }
    ([(columns + 1.0) / 2.0, rows * ROW], [0.0, 0.0])
}

impl Tiling {
    /// The pixel of a cell's centre, or of the top left of a triangle's box.
    pub fn place_of(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        let across = if self.lattice == Lattice::Hexagonal { x - y / 2.0 } else { x / 2.0 };
        [self.origin[0] + across * self.pitch, self.origin[1] + y * ROW * self.pitch]
    }

    fn points_down(&self, x: i64, y: i64) -> bool {
        self.has_even_corner == ((x + y) % 2 == 0)
    }

    /// The column and row of the cell under a pixel.
    pub fn cell_at(&self, x: usize, y: usize) -> [i64; 2] {
        let across = (x as f64 + 0.5 - self.origin[0]) / self.pitch;
        let down = (y as f64 + 0.5 - self.origin[1]) / self.pitch / ROW;
        let row = down.floor();
        if self.lattice == Lattice::Hexagonal {
            // The nearest centre is in this row or the next.
            let [upper, lower] = [row, row + 1.0].map(|row| {
                let column = (across + row / 2.0).round();
                ((across + row / 2.0 - column).hypot((down - row) * ROW), [column as i64, row as i64])
            });
            return if upper.0 <= lower.0 { upper.1 } else { lower.1 };
        }
        // A strip of half a side holds the left half of one triangle, and the right half of the one before.
        let column = (2.0 * across).floor();
        let depth = down - row;
        let edge = if self.points_down(column as i64, row as i64) { depth } else { 1.0 - depth };
        let is_past_edge = 2.0 * across - column >= edge;
        [column as i64 - i64::from(!is_past_edge), row as i64]
    }

    /// The corners of a cell, in pixels.
    pub fn outline(&self, x: i64, y: i64) -> Vec<[f64; 2]> {
        const HIGH: f64 = HEXAGON_RADIUS;
        const LOW: f64 = HEXAGON_RADIUS / 2.0;
        let corners: &[[f64; 2]] = if self.lattice == Lattice::Hexagonal {
            &[[0.0, -HIGH], [0.5, -LOW], [0.5, LOW], [0.0, HIGH], [-0.5, LOW], [-0.5, -LOW]]
        } else if self.points_down(x, y) {
            &[[0.0, 0.0], [1.0, 0.0], [0.5, ROW]]
        } else {
            &[[0.5, 0.0], [1.0, ROW], [0.0, ROW]]
        };
        let [left, top] = self.place_of([x as f64, y as f64]);
        corners.iter().map(|[dx, dy]| [left + dx * self.pitch, top + dy * self.pitch]).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_middle_of_each_outline_lies_in_its_own_cell() {
        for (lattice, has_even_corner) in
            [(Lattice::Hexagonal, true), (Lattice::Triangular, true), (Lattice::Triangular, false)]
        {
            let tiling = Tiling { lattice, has_even_corner, pitch: 20.0, origin: [90.0, 30.0] };
            for (x, y) in (0..16).map(|index| (index % 4, index / 4)) {
                let corners = tiling.outline(x, y);
                let middle = |axis: usize| {
                    corners.iter().map(|corner| corner[axis]).sum::<f64>() / corners.len() as f64
                };
                for corner in &corners {
                    let [near_x, near_y] =
                        [0, 1].map(|axis| (0.7 * corner[axis] + 0.3 * middle(axis)) as usize);
                    assert_eq!(tiling.cell_at(near_x, near_y), [x, y], "{lattice:?}");
                }
            }
        }
    }
}
