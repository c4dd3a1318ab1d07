//! Boards side by side in the lanes of vectors.
//!
//! The kernel for strips takes a cell's left and right neighbours from the same bit of the next bytes, and
//! never mixes the bits of a byte. So a byte can hold one cell of each of eight boards, a *stack*. Stacks
//! lie side by side until a row is several vectors long, each within margins of its own:
//!
//! ```text
//!     m m m m m   m m m m m       m  a margin: a copy of the cell at the opposite edge, or a dead cell
//!     m . . . m   m . . . m
//!     m . . . m   m . . . m       .  a byte, whose bit i belongs to board i of the stack
//!     m m m m m   m m m m m
//!    boards 0-7  boards 8-15
//! ```
//!
//! A generation is one call of the kernel, which spoils the margins, after a pass that mends them. A batch
//! is small enough to stay in the cache from its first generation to its last.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use glidr_kernel::{Kernel, Parity, Scratch, StripShape, VECTOR, stack};

use super::settings::{BoardGroup, Boards, Edges};
use crate::base::error::Result;

pub(super) const BOARDS_IN_BYTE: usize = 8;

/// Two strips of this size about fill the first cache.
const STRIP_BYTES: usize = 18 << 10;

/// With a shorter row, much of the last vector would be wasted.
const LEAST_ROW_BYTES: usize = 4 * VECTOR;

pub(super) struct Lanes<'a> {
    boards: &'a Boards,
    kernel: Arc<Kernel>,
    shape: StripShape,
    present: AlignedRows,
    next: AlignedRows,
    /// Each column of margin, with the column that it repeats if the boards wrap.
    margins: Vec<[usize; 2]>,
    /// One plane of one stack, with no margins.
    stack: Vec<u8>,
    scratch: Scratch,
}

impl<'a> Lanes<'a> {
    /// How many of `count` boards to take at once.
    pub fn best_capacity(boards: &Boards, count: usize) -> usize {
        let margins = 2 * boards.rule.range();
        let row_bytes = STRIP_BYTES / boards.rule.planes() / (boards.height + margins);
        let stacks = row_bytes.max(LEAST_ROW_BYTES) / VECTOR * VECTOR / (boards.width + margins);
        stacks.clamp(1, count.div_ceil(BOARDS_IN_BYTE)) * BOARDS_IN_BYTE
    }

    pub fn new(boards: &'a Boards, capacity: usize) -> Result<Self> {
        let Boards { width, height, .. } = *boards;
        let kernel = boards.rule.kernel()?;
        let range = kernel.range;
        let pitch = width + 2 * range;
        let stacks = capacity / BOARDS_IN_BYTE;
        let shape = StripShape::new(stacks * pitch - 2 * range, range, kernel.planes);
        let mut margins = Vec::new();
        for left in (0..stacks).map(|stack| stack * pitch) {
            margins.extend(wrapped(width, range).map(|columns| columns.map(|column| left + column)));
        }
        let rows = height + 2 * range;
        Ok(Self {
            boards,
            kernel,
            present: AlignedRows::new(&shape, rows),
            next: AlignedRows::new(&shape, rows),
            shape,
            margins,
            stack: vec![0; boards.area()],
            scratch: Scratch::default(),
        })
    }

    /// Says whether it went all the way.
    pub fn run(&mut self, batch: BoardGroup, interval: u64, cancelled: &AtomicBool) -> Result<bool> {
        let mut parity = self.boards.rule.first_parity();
        self.pack(batch.start, parity)?;
        for later in batch.later {
            for _ in 0..interval {
                if cancelled.load(Ordering::Relaxed) {
                    return Ok(false);
                }
                self.step(parity);
                parity = parity.after(1);
            }
            self.unpack(later, parity);
        }
        Ok(true)
    }

    /// The kernel works on the difference from the background. This is a truly dead cell of every board.
    fn dead_byte(&self, parity: Parity) -> u8 {
        if self.boards.rule.background(parity) { u8::MAX } else { 0 }
    }

    /// Where the top-left cell of a stack is in a strip.
    fn corner(&self, stack: usize, plane: usize) -> usize {
        let StripShape { range, plane_bytes, row_bytes, .. } = self.shape;
        range * row_bytes + plane * plane_bytes + stack * (self.boards.width + 2 * range) + range
    }

    fn pack(&mut self, states: &[u8], parity: Parity) -> Result<()> {
        let dead = self.dead_byte(parity);
        let width = self.boards.width;
        for (index, boards) in states.chunks(BOARDS_IN_BYTE * self.stack.len()).enumerate() {
            for plane in 0..self.kernel.planes {
                let highest = stack::pack(self.kernel.level, boards, plane, dead, &mut self.stack);
                self.boards.rule.check_state(highest)?;
                let corner = self.corner(index, plane);
                let rows = self.present.bytes()[corner..].chunks_mut(self.shape.row_bytes);
                for (row, cells) in rows.zip(self.stack.chunks_exact(width)) {
                    row[..width].copy_from_slice(cells);
                }
            }
        }
        Ok(())
    }

    fn unpack(&mut self, states: &mut [u8], parity: Parity) {
        let dead = self.dead_byte(parity);
        let width = self.boards.width;
        for (index, boards) in states.chunks_mut(BOARDS_IN_BYTE * self.stack.len()).enumerate() {
            for plane in 0..self.kernel.planes {
                let corner = self.corner(index, plane);
                let rows = self.present.bytes()[corner..].chunks(self.shape.row_bytes);
                for (row, cells) in rows.zip(self.stack.chunks_exact_mut(width)) {
                    cells.copy_from_slice(&row[..width]);
                }
                stack::unpack(self.kernel.level, &self.stack, plane, dead, boards);
            }
        }
    }

    fn step(&mut self, parity: Parity) {
        match self.boards.edges {
            Edges::Wrap => self.wrap_margins(),
            Edges::Dead => self.fill_margins(self.dead_byte(parity)),
        }
        let StripShape { range, row_bytes, .. } = self.shape;
        let target = &mut self.next.bytes()[range * row_bytes..][..self.boards.height * row_bytes];
        self.kernel.step_strip(&self.shape, self.present.bytes(), target, parity, &mut self.scratch);
        std::mem::swap(&mut self.present, &mut self.next);
    }

    fn wrap_margins(&mut self) {
        let StripShape { range, plane_bytes, row_bytes, .. } = self.shape;
        let strip = self.present.bytes();
        for plane in strip.chunks_exact_mut(plane_bytes) {
            for &[margin, original] in &self.margins {
                plane[margin] = plane[original];
            }
        }
        for [margin, original] in wrapped(self.boards.height, range) {
            strip.copy_within(original * row_bytes..(original + 1) * row_bytes, margin * row_bytes);
        }
    }

    fn fill_margins(&mut self, dead: u8) {
        let StripShape { range, plane_bytes, row_bytes, .. } = self.shape;
        let strip = self.present.bytes();
        for plane in strip.chunks_exact_mut(plane_bytes) {
            for &[margin, _] in &self.margins {
                plane[margin] = dead;
            }
        }
        for [margin, _] in wrapped(self.boards.height, range) {
            strip[margin * row_bytes..][..row_bytes].fill(dead);
        }
    }
}

/// Along a side with `range` places of margin at each end: each of those, and the place that it repeats.
fn wrapped(side: usize, range: usize) -> impl Iterator<Item = [usize; 2]> {
    let margins = (0..range).chain(range + side..side + 2 * range);
    margins.map(move |margin| [margin, range + (margin + range * (side - 1)) % side])
}

/// Rows whose first cells lie on a vector's boundary.
struct AlignedRows {
    buffer: Vec<u8>,
    start: usize,
}

impl AlignedRows {
    fn new(shape: &StripShape, rows: usize) -> Self {
        let bytes = rows * shape.row_bytes;
        let mut buffer = vec![0; bytes + VECTOR];
        let start = (buffer.as_ptr().addr() + shape.range).wrapping_neg() % VECTOR;
        buffer.truncate(start + bytes);
        Self { buffer, start }
    }

    fn bytes(&mut self) -> &mut [u8] {
        &mut self.buffer[self.start..]
    }
}
