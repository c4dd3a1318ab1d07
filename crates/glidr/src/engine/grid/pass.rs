//! A pass: several generations for one trip through memory, by time skewing.
//!
//! A few rows at a time, a *chunk*, go through all the generations while they are in the cache. A row needs
//! the rows below it from the generation before, so each generation lags that one by `range` rows. The lag
//! is also just enough for two buffers to do: no row is overwritten while a later chunk still needs it.
//!
//! ```text
//! rows ->     a a a a b b b b c c c c      generation 1, into the second buffer
//!             . a a b b b b c c c c .      generation 2, into the first
//!             . . b b b b c c c c . .      generation 3, into the second
//!                 |-- the band's own -|
//! ```
//!
//! Chunk a is done first, then b. Each generation takes in less of the halos, and the last takes in none.

use std::ops::Range;

use glidr_kernel::{Kernel, Scratch, Stride};
use rayon::prelude::*;

use super::bands::Bands;
use super::layout::RowLayout;
use crate::base::platform::Workers;

/// What a core's first-level cache holds with room to spare. A chunk takes half, in each buffer.
const CACHE_BYTES: usize = 24 << 10;
/// A kernel reads `range` more rows at each end of a chunk, so a chunk has at least so many times that.
const LEAST_RANGES_IN_CHUNK: usize = 16;
/// Kernels take rows in small groups, and the last group of a chunk should be whole.
const CHUNK_MULTIPLE: usize = 6;

pub(super) struct Pass<'a> {
    pub kernel: &'a Kernel,
    pub layout: &'a RowLayout,
    pub bands: Bands,
    pub stride: Stride,
    /// Rows outside these are behind a wall, and must stay as they are.
    pub open_rows: Range<i64>,
}

impl Pass<'_> {
    /// The generations alternate between the two buffers, starting from the first.
    pub fn run(&self, workers: &Workers, [first, second]: [&mut [u8]; 2], scratch: &mut Scratch) {
        let band_bytes = self.bands.slots_in_band() * self.layout.shape.row_bytes;
        if let Some(pool) = workers.pool_if(self.bands.count > 1) {
            let bands = first.par_chunks_exact_mut(band_bytes).zip(second.par_chunks_exact_mut(band_bytes));
            pool.install(|| {
                bands.enumerate().for_each_init(Scratch::default, |scratch, (band, (first, second))| {
                    self.run_band(band, first, second, scratch)
                })
            });
        } else {
            let bands = first.chunks_exact_mut(band_bytes).zip(second.chunks_exact_mut(band_bytes));
            for (band, (first, second)) in bands.enumerate() {
                self.run_band(band, first, second, scratch);
            }
        }
    }

    fn run_band(&self, band: usize, first: &mut [u8], second: &mut [u8], scratch: &mut Scratch) {
        let shape = &self.layout.shape;
        let range = shape.range as i64;
        let own = self.bands.own_rows(band);
        let chunk = self.chunk_rows();
        let last_lag = (self.stride.generations as i64 - 1) * range;
        for front in (own.start - last_lag..own.end + last_lag).step_by(chunk) {
            let mut source = &mut *first;
            let mut target = &mut *second;
            let mut parity = self.stride.parity;
            for lag in (0..=last_lag).step_by(shape.range) {
                let halo_rows = last_lag - lag;
                let top = (front - lag).max(own.start - halo_rows).max(self.open_rows.start);
                let bottom = (front - lag + chunk as i64).min(own.end + halo_rows).min(self.open_rows.end);
                if top < bottom {
                    let read = &source[self.bytes_of(band, top - range..bottom + range)];
                    let written = &mut target[self.bytes_of(band, top..bottom)];
                    self.kernel.step_strip(shape, read, written, parity, scratch);
                    self.layout.fill_margins(written);
                }
                std::mem::swap(&mut source, &mut target);
                parity = parity.after(1);
            }
        }
    }

    fn chunk_rows(&self) -> usize {
        let shape = &self.layout.shape;
        let rows_in_cache = CACHE_BYTES / 2 / shape.row_bytes;
        rows_in_cache.max(LEAST_RANGES_IN_CHUNK * shape.range).next_multiple_of(CHUNK_MULTIPLE)
    }

    /// Where rows are among the bytes of their band.
    fn bytes_of(&self, band: usize, rows: Range<i64>) -> Range<usize> {
        let start_of = |y| self.bands.slot_in_band(band, y) * self.layout.shape.row_bytes;
        start_of(rows.start)..start_of(rows.end)
    }
}
