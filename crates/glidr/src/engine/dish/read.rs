//! What a well holds.

use std::ops::Range;

use fearless_simd::{dispatch, prelude::*, u32x8};

use super::{Dish, HALO, ORIGIN, ROWS, WELL_COLUMNS, WIDTH, columns_of, ones_in, span};
use crate::pattern::Rows;

impl Dish {
    /// Each column of a well, with the rows that may hold cells.
    pub(super) fn occupied(&self, well: usize) -> impl Iterator<Item = (usize, Range<usize>)> {
        let spans =
            columns_of(well).map(|column| (column, span(self.used[column] | self.awake[column].get())));
        spans.filter(|(_, rows)| !rows.is_empty())
    }

    pub fn population(&self, well: usize) -> u64 {
        dispatch!(self.kernel.level, simd => {
            let mut counts = u32x8::splat(simd, 0);
            for (column, rows) in self.occupied(well) {
                for rows in self.cells[column][rows.start..][..rows.len().next_multiple_of(8)].chunks_exact(8) {
                    counts += u32x8::from_slice(simd, rows).count_ones();
                }
            }
            counts.reduce_sum().into()
        })
    }

    /// The x and y of every live cell, in reading order.
    pub fn live_cells(&self, well: usize) -> impl Iterator<Item = [i64; 2]> {
        let (mut filled, mut top, mut bottom) = ([0u32; ROWS], ROWS, 0);
        for (column, rows) in self.occupied(well) {
            let pairs = filled[rows.clone()].iter_mut().zip(&self.cells[column][rows.clone()]);
            pairs.for_each(|(filled, &row)| *filled |= u32::from(row != 0) << (column % WELL_COLUMNS));
            (top, bottom) = (top.min(rows.start), bottom.max(rows.end));
        }
        (top..bottom).flat_map(move |y| {
            ones_in(filled[y].into()).flat_map(move |column| {
                let row = self.cells[columns_of(well).start + column][y] >> HALO;
                ones_in(row.into())
                    .map(move |x| [(column * WIDTH + x) as i64 - ORIGIN[0], y as i64 - ORIGIN[1]])
            })
        })
    }

    pub fn rows(&self, well: usize) -> Rows {
        Rows::from_cells(1, self.live_cells(well).map(|[x, y]| (x, y, 1)).collect())
    }
}
