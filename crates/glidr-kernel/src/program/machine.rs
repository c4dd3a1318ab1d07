//! The virtual machine: its registers, and the interpreter of its instructions.
//!
//! ```text
//!   | spare | register 0 | gap | register 1 | gap | ... | spare |
//! ```
//!
//! A read at an offset strays past the end of its register. That only spoils the rows at the block's edge,
//! which nobody keeps, and the spare room keeps it within the scratch memory.

use fearless_simd::{Level, prelude::*};

use super::loops::{Operands, TURN_BYTES, Total};
use super::{Instruction, Operand, Operation, Program, Register};
use crate::address::{Address, require};
use crate::scratch::Scratch;
use crate::{VECTOR, dispatch};

/// Where the cell to the right of a cell is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Spacing {
    /// In the next bit, as in a window.
    Bit,
    /// In the next byte, as in a strip.
    Byte,
}

/// The block of cells of which each register holds one plane.
#[derive(Clone, Copy)]
pub(super) struct Block {
    pub rows: usize,
    pub row_bytes: usize,
    pub spacing: Spacing,
}

pub(super) struct Machine<'a> {
    bytes: &'a mut [u8],
    /// Where each register is in `bytes`.
    starts: &'a mut Vec<usize>,
    /// A multiple of [`TURN_BYTES`].
    register_bytes: usize,
    block: Block,
}

impl<'a> Machine<'a> {
    /// With enough registers for each of the programs.
    pub fn new(programs: &[Program], block: Block, scratch: &'a mut Scratch) -> Self {
        let count = programs.iter().map(|program| program.registers).max().unwrap_or(0);
        let register_bytes = (block.rows * block.row_bytes).next_multiple_of(TURN_BYTES);
        let spare = (2 * programs[0].range * (block.row_bytes + 1)).next_multiple_of(VECTOR);
        // The gap keeps registers from sharing cache sets.
        let pitch = register_bytes + VECTOR;
        let (bytes, starts) = scratch.bytes_and_list(2 * spare + count * pitch);
        starts.clear();
        starts.extend((0..count).map(|register| spare + register * pitch));
        Self { bytes, starts, register_bytes, block }
    }

    /// One plane of the present generation.
    pub fn plane(&mut self, plane: usize) -> &mut [u8] {
        &mut self.bytes[self.starts[plane]..][..self.register_bytes]
    }

    /// Steps the planes by one generation. So many `unwanted` rows at each end are not computed, which takes
    /// rows of whole vectors.
    pub fn run(&mut self, level: Level, program: &Program, unwanted: usize) {
        dispatch!(level, simd => self.interpret(simd, program, unwanted));
        for (plane, output) in program.outputs.iter().enumerate() {
            self.starts.swap(plane, output.index());
        }
    }

    #[inline(always)]
    fn interpret<S: Simd>(&mut self, simd: S, program: &Program, unwanted: usize) {
        let Block { row_bytes, spacing, .. } = self.block;
        let register_bytes = self.register_bytes;
        assert!(2 * unwanted * row_bytes < register_bytes);
        assert!(unwanted == 0 || row_bytes.is_multiple_of(VECTOR));
        let last_start = self.bytes.len() - register_bytes;
        let base = Address::for_writing(self.bytes);
        let starts = &self.starts[..];
        for &instruction in &program.instructions {
            let skipped = unwanted.saturating_sub(instruction.reach.into()) * row_bytes;
            let length = register_bytes - 2 * skipped;
            let span = Span { base, starts, last_start, row_bytes, spacing, skipped, length };
            // SAFETY: `self.bytes` is borrowed mutably, and a whole register fits at `last_start`. By the
            // assertions, `2 * skipped` is a whole number of turns, and less than a register.
            unsafe { span.execute(simd, instruction) };
        }
    }
}

/// The part of every register that one instruction works on: `length` bytes after the first `skipped`.
#[derive(Clone, Copy)]
struct Span<'a> {
    base: Address,
    starts: &'a [usize],
    last_start: usize,
    row_bytes: usize,
    spacing: Spacing,
    skipped: usize,
    length: usize,
}

impl Span<'_> {
    /// Where the span starts in an operand, moved by `dx` bytes. Panics if it would leave the memory.
    #[inline(always)]
    fn source(self, operand: Operand, dx: isize) -> Address {
        let offset = isize::from(operand.dy) * self.row_bytes as isize + dx;
        let start = self.starts[operand.register.index()].wrapping_add_signed(offset);
        assert!(start <= self.last_start);
        self.base.plus(start + self.skipped)
    }

    #[inline(always)]
    fn target(self, register: Register) -> Address {
        self.source(Operand { register, dy: 0 }, 0)
    }

    /// # Safety
    /// `length` must be a multiple of [`TURN_BYTES`], and `last_start + skipped + length` bytes from `base`
    /// must be this thread's to read and write.
    #[inline(always)]
    unsafe fn execute<S: Simd>(self, simd: S, instruction: Instruction) {
        require(self.length.is_multiple_of(TURN_BYTES));
        self.base.require_writable(self.last_start + self.skipped + self.length);
        let [first, second, third] = instruction.inputs;
        let operands = Operands {
            inputs: [self.source(first, 0), self.source(second, 0), self.source(third, 0)],
            target: self.target(instruction.target),
            length: self.length,
        };
        // SAFETY: every pointer has been checked by `source`, so `length` bytes at it are the caller's.
        unsafe {
            match instruction.operation {
                Operation::Total { twos, fours, eights } => {
                    let highest = eights.unwrap_or(fours);
                    let targets =
                        [operands.target, self.target(twos), self.target(fours), self.target(highest)];
                    let total = self.total(first, targets);
                    match (self.spacing, eights) {
                        (Spacing::Bit, None) => total.count::<S, true, 3>(simd),
                        (Spacing::Bit, Some(_)) => total.count::<S, true, 4>(simd),
                        (Spacing::Byte, _) => total.count::<S, false, 4>(simd),
                    }
                }
                Operation::Shift(dx) if self.spacing == Spacing::Byte || dx == 0 => {
                    let moved = self.source(first, dx as isize);
                    Operands { inputs: [moved; 3], ..operands }.copy(simd)
                }
                Operation::Shift(dx) => operands.shift_lanes(simd, dx),
                Operation::TwoInputGate(table) => operands.two_input_gate(simd, table),
                Operation::ThreeInputGate(table) => operands.three_input_gate(simd, table),
            }
        }
    }

    /// Checks both far corners of the 3x3 blocks, and so all that lies between.
    #[inline(always)]
    fn total(self, cells: Operand, targets: [Address; 4]) -> Total {
        let dx = isize::from(self.spacing == Spacing::Byte);
        let north_west = self.source(Operand { dy: cells.dy - 1, ..cells }, -dx);
        let _south_east = self.source(Operand { dy: cells.dy + 1, ..cells }, dx);
        Total { north_west, row_bytes: self.row_bytes, targets, length: self.length }
    }
}
