//! Copies of a slot, from which a soup can be run again.

use super::{BandSet, COLUMNS_PER_SLOT, SoupBatch, columns_of};

/// It keeps its memory from one copy to the next.
#[derive(Default)]
pub(crate) struct SavedSoup {
    /// Each column that is in use, counted within the slot, with its bands that are.
    columns: Vec<(usize, BandSet)>,
    rows: Vec<u32>,
}

impl SoupBatch {
    pub fn save(&self, slot: usize, copy: &mut SavedSoup) {
        copy.columns.clear();
        copy.rows.clear();
        for (column, rows) in self.columns_in_use(slot) {
            copy.columns
                .push((column % COLUMNS_PER_SLOT, self.used[column] | self.awake.bands[column].get()));
            copy.rows.extend_from_slice(&self.cells[column][rows]);
        }
    }

    /// All of the soup is then awake.
    pub fn restore(&mut self, slot: usize, copy: &SavedSoup) {
        self.clear(slot);
        let mut saved_rows = &copy.rows[..];
        for &(column, bands) in &copy.columns {
            let column = columns_of(slot).start + column;
            self.awake.bands[column].set(bands);
            self.awake.columns |= 1 << column;
            let rows = self.rows_in_use(column);
            let (own, later) = saved_rows.split_at(rows.len());
            self.cells[column][rows].copy_from_slice(own);
            saved_rows = later;
        }
    }
}
