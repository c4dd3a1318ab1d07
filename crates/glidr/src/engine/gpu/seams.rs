//! The seam of a torus whose width is not a whole number of blocks.
//!
//! The blocks next to the seam are not stored as the threads need them, so they are pieced together as
//! they are loaded. With blocks of 4 cells and a width of 10:
//!
//! ```text
//!   column       -1        0         1         2         3
//!   stored             | 0 1 2 3 | 4 5 6 7 | 8 9 . . |
//!   loaded   | 6 7 8 9 | 0 1 2 3 | 4 5 6 7 | 8 9 0 1 | 2 3 4 5 |
//! ```

use std::collections::BTreeMap;

use super::layout::{SlabLayout, WORD_CELLS};
use super::names::{block, mask, word};

/// Where a piece of a loaded block comes from.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct SeamSource {
    column: i64,
    /// How many cells to the right it moves within the block.
    distance: i64,
}

/// The statements of `load` that return the blocks at the seam, for a pass of `depth` generations.
pub(super) fn loads(layout: &SlabLayout, depth: usize) -> String {
    if !layout.is_torus || !layout.has_partial_block() {
        return String::new();
    }
    let blocks = layout.blocks() as i64;
    [-1, blocks - 1, blocks].map(|column| load(layout, depth, column)).concat()
}

fn load(layout: &SlabLayout, depth: usize, column: i64) -> String {
    let mut value = "Block()".to_owned();
    for (origin, cells) in pieces(layout, depth, column) {
        value += &format!(" | ({} & {})", moved_block(layout, &origin), mask(layout, cells));
    }
    format!("if column == {column} {{ return {value}; }}\n")
}

/// The cells of a loaded block by their origin, apart from those too far out to matter within a pass.
fn pieces(layout: &SlabLayout, depth: usize, column: i64) -> BTreeMap<SeamSource, Vec<usize>> {
    let width = layout.width as i64;
    let block_cells = layout.block_cells() as i64;
    let within_reach = -(depth as i64)..width + depth as i64;

    let mut pieces = BTreeMap::<SeamSource, Vec<usize>>::new();
    for cell in 0..block_cells {
        let x = column * block_cells + cell;
        if within_reach.contains(&x) {
            let stored_x = x.rem_euclid(width);
            let origin =
                SeamSource { column: stored_x / block_cells, distance: cell - stored_x % block_cells };
            pieces.entry(origin).or_default().push(cell as usize);
        }
    }
    pieces
}

/// As cells are interleaved, moving them rotates the words of a block and shifts each.
fn moved_block(layout: &SlabLayout, origin: &SeamSource) -> String {
    let words = layout.words as i64;
    let stored = format!("source[start + {}u]", origin.column);
    block(layout, |index| {
        let first_cell = index as i64 - origin.distance;
        let source = word(layout, &stored, first_cell.rem_euclid(words) as usize);
        let shift = first_cell.div_euclid(words);
        if shift.abs() >= WORD_CELLS as i64 {
            return "0u".into();
        }
        let operator = if shift > 0 { ">>" } else { "<<" };
        format!("{source} {operator} {}u", shift.abs())
    })
}
