//! Putting cells into tiles, and reading them out.

use std::ops::Range;

use glidr_kernel::WINDOW;
use glidr_kernel::bits::low_bits;
use glidr_kernel::tile::{Phase, TileId, stored_rows};

use super::axis::Stretch;
use super::store::TileStore;
use crate::base::error::Result;
use crate::pattern::{Rows, Word, occupied};

/// A rectangle of a tile that lies in one piece on the grid.
pub(super) struct Part {
    pub id: TileId,
    pub columns: Stretch,
    pub rows: Stretch,
}

impl Part {
    /// Its cells in a row of the tile, from bit 0 on.
    pub fn cut(&self, row: u32) -> u64 {
        (u64::from(row) & low_bits(self.columns.cells.end)) >> self.columns.cells.start
    }

    /// The y of each of its rows, and which row of the tile that is.
    pub fn lines(&self) -> impl Iterator<Item = (i64, usize)> + use<> {
        (self.rows.start..).zip(self.rows.cells.start as usize..self.rows.cells.end as usize)
    }

    /// Whether it may have cells within a rectangle.
    fn is_near(&self, [columns, rows]: &[Range<i64>; 2]) -> bool {
        let overlaps = |own: &Stretch, other: &Range<i64>| {
            own.start < other.end && other.start < own.start + WINDOW as i64
        };
        overlaps(&self.columns, columns) && overlaps(&self.rows, rows)
    }
}

impl TileStore {
    /// Puts cells into the resting phase.
    pub fn fill(&mut self, rows: &Rows) -> Result<()> {
        let rows_in_plane = stored_rows(self.halo);
        for (x, y, word) in rows.words() {
            let tile_row = self.axes[1].tile_at(y);
            let row = (y - self.axes[1].start_of(tile_row)) as usize;
            // A word of 64 cells lies across several tiles. Each turn deals with the leftmost.
            let mut unplaced = occupied(word);
            while unplaced != 0 {
                let tile_column = self.axes[0].tile_at(x + i64::from(unplaced.trailing_zeros()));
                let tile_start = self.axes[0].start_of(tile_column) - x;
                let taken = unplaced & low_bits(self.axes[0].start_of(tile_column + 1) - x);
                unplaced &= !taken;

                let id = self.find_or_make([tile_column, tile_row])?;
                let cells = self.cells_of_mut(id, Phase::Resting);
                for (plane, bits) in word.iter().enumerate() {
                    // The tile may start before the word.
                    let moved = (u128::from(bits & taken) << WINDOW) >> (tile_start + WINDOW as i64);
                    cells[plane * rows_in_plane + row] |= moved as u32;
                }
            }
        }
        Ok(())
    }

    /// The cells of a tile that are not dead, a `u32` a row.
    #[inline(always)]
    pub fn occupied(&self, id: TileId, phase: Phase) -> [u32; WINDOW] {
        let mut all = [0; WINDOW];
        for plane in self.cells_of(id, phase).chunks_exact(stored_rows(self.halo)) {
            for (all, row) in all.iter_mut().zip(plane) {
                *all |= row;
            }
        }
        all
    }

    #[inline(always)]
    pub fn population(&self, phase: Phase) -> u64 {
        let mut population = 0;
        if self.planes == 1 {
            let rows = &self.cells[phase as usize][..self.tiles.len() * self.tile_words()];
            for two_rows in bytemuck::cast_slice::<u32, u64>(rows) {
                population += u64::from(two_rows.count_ones());
            }
            return population;
        }
        for id in self.ids() {
            for row in self.occupied(id, phase) {
                population += u64::from(row.count_ones());
            }
        }
        population
    }

    /// The one to four parts of a tile.
    pub fn parts_of(&self, id: TileId, phase: Phase) -> impl Iterator<Item = Part> {
        let [column, row] = self.places[id.index()];
        let offset = phase.offset(self.halo);
        self.axes[1].stretches(row, offset).flat_map(move |rows| {
            let part = move |columns| Part { id, columns, rows: rows.clone() };
            self.axes[0].stretches(column, offset).map(part)
        })
    }

    fn parts(&self, phase: Phase) -> impl Iterator<Item = Part> {
        self.ids().flat_map(move |id| self.parts_of(id, phase))
    }

    /// The smallest ranges of x and y that hold every cell.
    pub fn extent(&self, phase: Phase) -> Option<[Range<i64>; 2]> {
        let mut extent: Option<[Range<i64>; 2]> = None;
        for part in self.parts(phase) {
            // Most tiles lie well inside what is known already, and need no look at their cells.
            if let Some([columns, rows]) = &extent
                && encloses(columns, &part.columns)
                && encloses(rows, &part.rows)
            {
                continue;
            }
            let Some(own) = self.extent_of(&part, phase) else { continue };
            for (all, own) in extent.get_or_insert_with(|| own.clone()).iter_mut().zip(own) {
                *all = all.start.min(own.start)..all.end.max(own.end);
            }
        }
        extent
    }

    fn extent_of(&self, part: &Part, phase: Phase) -> Option<[Range<i64>; 2]> {
        let occupied = self.occupied(part.id, phase);
        let mut used_columns = 0;
        let mut used_rows = 0;
        for (index, (_, row)) in part.lines().enumerate() {
            let cells = part.cut(occupied[row]);
            used_columns |= cells;
            used_rows |= u64::from(cells != 0) << index;
        }
        let span = |start: i64, used: u64| {
            let last = used.checked_ilog2()?;
            Some(start + i64::from(used.trailing_zeros())..start + i64::from(last) + 1)
        };
        Some([span(part.columns.start, used_columns)?, span(part.rows.start, used_rows)?])
    }

    /// All the cells, or at least those `within` a rectangle.
    pub fn to_rows(&self, phase: Phase, within: Option<&[Range<i64>; 2]>) -> Rows {
        let is_wanted = |part: &Part| {
            within.is_none_or(|rectangle| part.is_near(rectangle)) && !self.is_empty(part.id, phase)
        };
        let mut parts: Vec<Part> = self.parts(phase).filter(is_wanted).collect();
        parts.sort_unstable_by_key(|part| (part.rows.start, part.columns.start));

        let mut rows = Rows::new(self.planes);
        let mut lines = Vec::new();
        for band in parts.chunk_by(|first, second| first.rows.start == second.rows.start) {
            let left = band[0].columns.start & !63;
            let words_across = (band[band.len() - 1].columns.start - left) / 64 + 2;
            // Where tiles stand close, whole lines of words are quicker than a piece at a time.
            if self.planes == 1 && words_across <= band.len() as i64 {
                self.draw_band(band, phase, left, words_across as usize, &mut lines);
                for (line, y) in lines.chunks_exact(words_across as usize).zip(band[0].rows.start..) {
                    rows.put_words(left, y, line);
                }
            } else {
                self.put_pieces(band, phase, &mut rows);
            }
        }
        rows
    }

    /// Draws parts that stand side by side on lines of words that start at x = `left`.
    fn draw_band(&self, band: &[Part], phase: Phase, left: i64, words_across: usize, lines: &mut Vec<u64>) {
        lines.clear();
        lines.resize(words_across * band[0].lines().count(), 0);
        for part in band {
            let x = (part.columns.start - left) as usize;
            let own_rows = &self.cells_of(part.id, phase)[part.rows.cells.start as usize..];
            for (line, &row) in lines.chunks_exact_mut(words_across).zip(own_rows) {
                let moved = u128::from(part.cut(row)) << (x % 64);
                line[x / 64] |= moved as u64;
                line[x / 64 + 1] |= (moved >> 64) as u64;
            }
        }
    }

    fn put_pieces(&self, band: &[Part], phase: Phase, rows: &mut Rows) {
        let mut word = Word::default();
        for (y, row) in band[0].lines() {
            for part in band {
                let planes = self.cells_of(part.id, phase).chunks_exact(stored_rows(self.halo));
                for (bits, plane) in word.iter_mut().zip(planes) {
                    *bits = part.cut(plane[row]);
                }
                rows.put(part.columns.start, y, &word[..self.planes]);
            }
        }
    }
}

fn encloses(range: &Range<i64>, stretch: &Stretch) -> bool {
    range.start <= stretch.start && stretch.start + (stretch.cells.end - stretch.cells.start) <= range.end
}
