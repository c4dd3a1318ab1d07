//! What a slot holds.

use std::ops::Range;

use fearless_simd::{prelude::*, u32x8};
use glidr_kernel::bits::ones;
use glidr_kernel::dispatch;

use super::{COLUMNS_PER_SLOT, HALO, ORIGIN, ROWS, SoupBatch, WIDTH, columns_of};
use crate::pattern::Rows;

impl SoupBatch {
    /// Each column of a slot, with the rows that may hold cells.
    pub(super) fn columns_in_use(&self, slot: usize) -> impl Iterator<Item = (usize, Range<usize>)> {
        columns_of(slot).map(|column| (column, self.rows_in_use(column))).filter(|(_, rows)| !rows.is_empty())
    }

    pub fn population(&self, slot: usize) -> u64 {
        dispatch!(self.kernel.level, simd => {
            let mut counts = u32x8::splat(simd, 0);
            for (column, rows) in self.columns_in_use(slot) {
                // The rows that make up the last eight are empty.
                let rows = &self.cells[column][rows.start..][..rows.len().next_multiple_of(8)];
                for eight_rows in rows.chunks_exact(8) {
                    counts += u32x8::from_slice(simd, eight_rows).count_ones();
                }
            }
            counts.reduce_sum().into()
        })
    }

    /// Calls `visit` with the x and y of every live cell, in reading order.
    #[inline]
    pub fn for_each_cell(&self, slot: usize, mut visit: impl FnMut(i64, i64)) {
        // The array goes column by column, so first find which columns have cells in each row.
        let mut filled_columns = [0u32; ROWS];
        let mut top = ROWS;
        let mut bottom = 0;
        for (column, rows) in self.columns_in_use(slot) {
            top = top.min(rows.start);
            bottom = bottom.max(rows.end);
            for (filled, &row) in filled_columns[rows.clone()].iter_mut().zip(&self.cells[column][rows]) {
                *filled |= u32::from(row != 0) << (column % COLUMNS_PER_SLOT);
            }
        }

        let columns = &self.cells[columns_of(slot)];
        for (y, &filled) in filled_columns.iter().enumerate().take(bottom).skip(top) {
            for column in ones(filled.into()) {
                for x in ones((columns[column][y] >> HALO).into()) {
                    visit((column * WIDTH + x) as i64 - ORIGIN[0], y as i64 - ORIGIN[1]);
                }
            }
        }
    }

    pub fn rows(&self, slot: usize) -> Rows {
        let mut rows = Rows::new(1);
        self.for_each_cell(slot, |x, y| rows.put(x, y, &[1]));
        rows
    }
}
