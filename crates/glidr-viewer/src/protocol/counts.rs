//! How many of its eight neighbours are alive, for each cell in view.

use glidr::{BigInt, Pattern};
use num_traits::ToPrimitive;

use crate::error::Result;

/// For a cell that is off the grid, or like all of empty space.
const NO_COUNT: u8 = u8::MAX;
const NEIGHBOURS: u8 = 8;
/// No screen shows digits in more cells.
pub(super) const MOST_CELLS: usize = 1 << 18;

/// Row by row. On a bounded grid they are counted round its edges.
pub(super) fn neighbour_counts(
    pattern: &Pattern,
    left: &BigInt,
    top: &BigInt,
    width: usize,
    height: usize,
) -> Result<Vec<u8>> {
    let [left, top] = [left - 1, top - 1];
    let columns = width + 2;
    let mut states = pattern.states(&left, &top, columns, height + 2)?;
    let mut is_on_grid = vec![true; states.len()];
    let sides = pattern.rule().grid_size();
    if let (Some(left), Some(top), true) = (left.to_i64(), top.to_i64(), sides != [None; 2]) {
        for index in 0..states.len() {
            let [x, y] =
                [left.saturating_add((index % columns) as i64), top.saturating_add((index / columns) as i64)];
            let distance = distance_from_grid(x, sides[0]).max(distance_from_grid(y, sides[1]));
            is_on_grid[index] = distance == 0;
            if distance == 1 {
                states[index] = pattern.rule().cell_seen_at(x, y).map_or(0, |(x, y)| pattern.get(x, y));
            }
        }
    }
    let count_at = |middle: usize| {
        let block: u8 = [middle - columns, middle, middle + columns]
            .iter()
            .flat_map(|&row| &states[row - 1..=row + 1])
            .sum();
        match block - states[middle] {
            _ if block == 0 || !is_on_grid[middle] => NO_COUNT,
            stored if pattern.is_inverted() => NEIGHBOURS - stored,
            stored => stored,
        }
    };
    Ok((1..=height).flat_map(|y| (1..=width).map(move |x| y * columns + x)).map(count_at).collect())
}

/// Along one axis. A grid is centred on the origin.
fn distance_from_grid(at: i64, side: Option<u64>) -> u64 {
    let Some(side) = side.map(|side| side as i64) else { return 0 };
    at.abs_diff(at.clamp(-(side / 2), side - side / 2 - 1))
}
