//! Copying windows and strips into a program's registers, and its results out.
//!
//! Windows go in batches. A full batch is transposed, so that its windows lie side by side. A row of the block
//! is then a whole vector, the row above is as quick to load, and the rows that are spoiled can be left out.
//! The windows of a smaller batch stay as they are, one above the other.
//!
//! ```text
//!   side by side    a0 b0 c0 ... p0        stacked    a0
//!                   a1 b1 c1 ... p1                   a1
//!                   ...                               ... a31, b0, b1 ...
//! ```

use std::ops::Range;

use fearless_simd::Level;

use super::Program;
use super::machine::{Block, Machine, Spacing};
use crate::bits::Window;
use crate::parity::ByParity;
use crate::scratch::Scratch;
use crate::transpose::transpose;
use crate::{Stride, StripShape, VECTOR, WINDOW};

/// A block is at most this many bytes wide, margins included, so that its registers stay in the cache.
const WIDEST_BLOCK: usize = 192;
const WINDOW_ROW_BYTES: usize = size_of::<u32>();
const FULL_BATCH: usize = VECTOR / WINDOW_ROW_BYTES;

pub(crate) fn step_windows(
    level: Level,
    programs: &ByParity<Program>,
    rows: &mut [u32],
    stride: Stride,
    scratch: &mut Scratch,
) {
    let (windows, _) = rows.as_chunks_mut::<WINDOW>();
    let count = windows.len() / programs[stride.parity].planes();
    for start in (0..count).step_by(FULL_BATCH) {
        let batch = Batch { windows: start..count.min(start + FULL_BATCH) };
        let mut machine = Machine::new(programs.all(), batch.block(), scratch);
        for (plane, windows) in windows.chunks_exact(count).enumerate() {
            batch.copy_in(level, windows, machine.plane(plane));
        }
        let mut parity = stride.parity;
        for generation in 1..=stride.generations {
            let program = &programs[parity];
            let unwanted = if batch.is_full() { generation * program.range } else { 0 };
            machine.run(level, program, unwanted);
            parity = parity.after(1);
        }
        for (plane, windows) in windows.chunks_exact_mut(count).enumerate() {
            batch.copy_out(level, machine.plane(plane), windows);
        }
    }
}

struct Batch {
    windows: Range<usize>,
}

impl Batch {
    fn is_full(&self) -> bool {
        self.windows.len() == FULL_BATCH
    }

    fn block(&self) -> Block {
        if self.is_full() {
            Block { rows: WINDOW, row_bytes: FULL_BATCH * WINDOW_ROW_BYTES, spacing: Spacing::Bit }
        } else {
            Block { rows: self.windows.len() * WINDOW, row_bytes: WINDOW_ROW_BYTES, spacing: Spacing::Bit }
        }
    }

    fn copy_in(&self, level: Level, all_windows: &[Window], register: &mut [u8]) {
        let from = all_windows[self.windows.clone()].as_flattened();
        let to = bytemuck::cast_slice_mut(register);
        if self.is_full() {
            transpose::<FULL_BATCH, WINDOW>(level, from, to);
        } else {
            to.copy_from_slice(from);
        }
    }

    fn copy_out(&self, level: Level, register: &[u8], all_windows: &mut [Window]) {
        let from = bytemuck::cast_slice(register);
        let to = all_windows[self.windows.clone()].as_flattened_mut();
        if self.is_full() {
            transpose::<WINDOW, FULL_BATCH>(level, from, to);
        } else {
            to.copy_from_slice(from);
        }
    }
}

/// ```text
/// cut the strip into blocks of equal width
/// for each block: copy it in with its margins, run the program, and copy it out without them
/// ```
pub(crate) fn step_strip(
    level: Level,
    program: &Program,
    shape: &StripShape,
    source: &[u8],
    target: &mut [u8],
    scratch: &mut Scratch,
) {
    let range = shape.range;
    let margins = 2 * range;
    let blocks = shape.width.div_ceil(WIDEST_BLOCK - margins);
    let block_width = shape.width.div_ceil(blocks);
    let row_bytes = padded(block_width + margins);
    let block = Block { rows: source.len() / shape.row_bytes, row_bytes, spacing: Spacing::Byte };
    let mut machine = Machine::new(std::slice::from_ref(program), block, scratch);
    for x in (0..shape.width).step_by(block_width) {
        let width = block_width.min(shape.width - x);
        for plane in 0..program.planes() {
            let start = plane * shape.plane_bytes + x;
            let block_rows = machine.plane(plane).chunks_mut(row_bytes);
            for (to, from) in block_rows.zip(source.chunks_exact(shape.row_bytes)) {
                to[..width + margins].copy_from_slice(&from[start..][..width + margins]);
            }
        }
        machine.run(level, program, 0);
        for plane in 0..program.planes() {
            let start = plane * shape.plane_bytes + x + range;
            let block_rows = machine.plane(plane).chunks(row_bytes).skip(range);
            for (from, to) in block_rows.zip(target.chunks_exact_mut(shape.row_bytes)) {
                to[start..][..width].copy_from_slice(&from[range..][..width]);
            }
        }
    }
}

/// Whole vectors to a row keep the loads aligned, which is worth wasting up to a quarter.
fn padded(row_bytes: usize) -> usize {
    let aligned = row_bytes.next_multiple_of(VECTOR);
    if aligned <= row_bytes + row_bytes / 4 { aligned } else { row_bytes }
}
