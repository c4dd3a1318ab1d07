//! The smallest squares, and how they reach the kernel.
//!
//! The dearer a kernel is, the more a look-up is worth, and the smaller the leaves are: 32x32 for a
//! circuit, 4x4 for a table, and 8x8 otherwise, or 16x16 where the kernel is cheap or the range needs it.

use glidr_kernel::{Kernel, Memo, Scratch, Stride, WINDOW};

use super::store::Level;
use crate::pattern::LEAF;

/// The most squares that are solved together.
pub(super) const BATCH: usize = 16;

/// A kernel is cheap up to this [cost](Kernel::cost).
const CHEAP_KERNEL: usize = 2;

const WORD_BITS: usize = u32::BITS as usize;

/// The words of a square's north-west, north-east, south-west and south-east leaves.
type FourLeaves<'a> = [&'a [u32]; 4];

/// The side of a table's leaves, which have a byte for each cell and so a word for each row.
const BYTE_LEAF: usize = 4;

/// Any other leaf is its rows of bits, packed into words plane after plane.
#[derive(Clone, Copy)]
pub(super) struct LeafLayout {
    pub side: usize,
    pub planes: usize,
    /// A multiple of four, which is how many the hash takes at a time.
    pub words: usize,
}

impl LeafLayout {
    pub fn new(kernel: &Kernel) -> Self {
        if kernel.is_table() {
            return Self { side: BYTE_LEAF, planes: kernel.planes, words: BYTE_LEAF };
        }
        let side = if kernel.is_circuit() {
            LEAF
        } else if kernel.range == 1 && kernel.cost() > CHEAP_KERNEL {
            8
        } else {
            16
        };
        let words = (kernel.planes * side * side / WORD_BITS).next_multiple_of(4);
        Self { side, planes: kernel.planes, words }
    }

    /// Nominal seconds for the kernel to take a square of four leaves as far as it can see.
    pub fn effort_of_square(self, kernel: &Kernel) -> f64 {
        const BYTE_SQUARE: f64 = 1e-7;
        const UPDATE_IN_LIFE: f64 = 3e-12;
        /// To lay one row of one plane out in a window, and to read it back.
        const ROW: f64 = 3e-9;
        if self.side == BYTE_LEAF {
            return BYTE_SQUARE;
        }
        let updates = 4 * self.side * self.side * (self.side / 2 / kernel.range);
        (updates * kernel.cost()) as f64 * UPDATE_IN_LIFE + (2 * self.side * self.planes) as f64 * ROW
    }

    /// The level of a node of 64x64 cells, which is the smallest root of a pattern's tree.
    pub fn least_root_level(self) -> Level {
        Level((LEAF / self.side).ilog2() as usize)
    }

    #[inline(always)]
    fn row_mask(self) -> u32 {
        u32::MAX >> (WORD_BITS - self.side)
    }

    #[inline(always)]
    pub fn row(self, leaf: &[u32], plane: usize, y: usize) -> u32 {
        if self.side == BYTE_LEAF {
            return bit_of_each_byte(leaf[y] >> plane);
        }
        let first_bit = (plane * self.side + y) * self.side;
        leaf[first_bit / WORD_BITS] >> (first_bit % WORD_BITS) & self.row_mask()
    }

    /// Fills a leaf from the low bits of `row(plane, y)`.
    #[inline(always)]
    pub fn fill(self, leaf: &mut [u32], row: impl Fn(usize, usize) -> u32) {
        if self.side == BYTE_LEAF {
            for (y, word) in leaf.iter_mut().enumerate() {
                *word = (0..self.planes).map(|plane| byte_for_each_bit(row(plane, y)) << plane).sum();
            }
            return;
        }
        let rows_a_word = WORD_BITS / self.side;
        let words_a_plane = self.side * self.side / WORD_BITS;
        for plane in 0..self.planes {
            for (index, word) in leaf[plane * words_a_plane..][..words_a_plane].iter_mut().enumerate() {
                let mut packed = 0;
                for place in 0..rows_a_word {
                    packed |=
                        (row(plane, index * rows_a_word + place) & self.row_mask()) << (place * self.side);
                }
                *word = packed;
            }
        }
    }

    /// Calls `work` with a copy whose side the compiler knows.
    #[inline(always)]
    fn with_constant_side(self, work: impl FnOnce(Self)) {
        match self.side {
            8 => work(Self { side: 8, ..self }),
            16 => work(Self { side: 16, ..self }),
            _ => work(Self { side: LEAF, ..self }),
        }
    }

    #[inline(always)]
    fn cut_middle(self, square: FourLeaves, middle: &mut [u32]) {
        let half = self.side / 2;
        self.fill(
            middle,
            #[inline(always)]
            |plane, y| {
                let west = if y < half { 0 } else { 2 };
                let y = (y + half) % self.side;
                self.row(square[west], plane, y) >> half | self.row(square[west + 1], plane, y) << half
            },
        );
    }
}

/// The lowest bit of each of four bytes.
const LOW_BITS: u32 = 0x0101_0101;

/// The product is four shifts, of which one takes each bit to its place in the top byte.
#[inline(always)]
fn bit_of_each_byte(bytes: u32) -> u32 {
    (bytes & LOW_BITS).wrapping_mul(0x0102_0408) >> 24
}

/// The product is four copies, seven bits apart.
#[inline(always)]
fn byte_for_each_bit(bits: u32) -> u32 {
    ((bits & 0xF) * 0x0020_4081) & LOW_BITS
}

/// Finds the middles of squares of four leaves, for one thread.
pub(super) struct LeafStepper {
    layout: LeafLayout,
    /// A batch of leaves.
    middles: Vec<u32>,
    windows: Vec<u32>,
    pub scratch: Scratch,
    memo: Option<Memo>,
}

impl LeafStepper {
    pub fn new(layout: LeafLayout) -> Self {
        Self {
            layout,
            middles: vec![0; BATCH * layout.words],
            windows: Vec::new(),
            scratch: Scratch::default(),
            memo: None,
        }
    }

    /// The blocks that a table has been asked about since the last call.
    pub fn take_table_blocks(&mut self) -> u64 {
        self.memo.as_mut().map_or(0, Memo::take_misses)
    }

    /// The middle of a square as it is.
    pub fn middle_now(&mut self, square: FourLeaves) -> &[u32] {
        let middle = &mut self.middles[..self.layout.words];
        if self.layout.side == BYTE_LEAF {
            let [nw, ne, sw, se] = square;
            let across = |west: &[u32], east: &[u32], y: usize| west[y] >> 16 | east[y] << 16;
            middle.copy_from_slice(&[
                across(nw, ne, 2),
                across(nw, ne, 3),
                across(sw, se, 0),
                across(sw, se, 1),
            ]);
            return middle;
        }
        self.layout.with_constant_side(
            #[inline(always)]
            |layout| layout.cut_middle(square, middle),
        );
        middle
    }

    /// The middle of a square of the batch that was stepped last.
    #[inline(always)]
    pub fn middle(&self, index: usize) -> &[u32] {
        &self.middles[index * self.layout.words..][..self.layout.words]
    }

    #[inline]
    pub fn step(&mut self, kernel: &Kernel, batch: &[FourLeaves], stride: Stride) {
        if self.layout.side == BYTE_LEAF {
            for (square, middle) in batch.iter().zip(self.middles.as_chunks_mut().0) {
                let leaves = square.map(|leaf| &leaf.as_chunks().0[0]);
                *middle = kernel.step_byte_square(leaves, stride.generations, &mut self.memo);
            }
            return;
        }
        if !kernel.is_circuit() {
            return self.layout.with_constant_side(
                #[inline(always)]
                |layout| self.step_in_windows(layout, kernel, batch, stride),
            );
        }
        let mut squares = [[&[0; LEAF]; 4]; BATCH];
        for (square, [nw, ne, sw, se]) in squares.iter_mut().zip(batch) {
            *square =
                [&nw.as_chunks().0[0], &ne.as_chunks().0[0], &sw.as_chunks().0[0], &se.as_chunks().0[0]];
        }
        kernel.step_squares(&squares[..batch.len()], stride.generations, self.middles.as_chunks_mut().0);
    }

    /// Small squares share a window, since each spoils no more of its neighbour than the edge would.
    ///
    /// ```text
    ///   +---+---+
    ///   | 0 | 1 |     A window of 32x32 cells with four squares of 16x16.
    ///   +---+---+     The next window lies below it.
    ///   | 2 | 3 |
    ///   +---+---+
    /// ```
    #[inline(always)]
    fn step_in_windows(&mut self, layout: LeafLayout, kernel: &Kernel, batch: &[FourLeaves], stride: Stride) {
        let side = layout.side;
        let squares_across = (WINDOW / 2 / side).max(1);
        let rows_a_plane = (batch.len().div_ceil(squares_across) * 2 * side).next_multiple_of(WINDOW);
        let corner = |index: usize| [index % squares_across * 2 * side, index / squares_across * 2 * side];

        self.windows.clear();
        self.windows.resize(layout.planes * rows_a_plane, 0);
        for (plane, rows) in self.windows.chunks_exact_mut(rows_a_plane).enumerate() {
            for (index, square) in batch.iter().enumerate() {
                let [left, top] = corner(index);
                for (half, rows) in rows[top..][..2 * side].chunks_exact_mut(side).enumerate() {
                    for (y, row) in rows.iter_mut().enumerate() {
                        let west = layout.row(square[2 * half], plane, y);
                        let east = layout.row(square[2 * half + 1], plane, y);
                        // Leaves of a whole word never come here, but the code for them must compile.
                        *row |= (west | east << (side % WORD_BITS)) << left;
                    }
                }
            }
        }

        kernel.step_windows(&mut self.windows, stride, &mut self.scratch);

        for (index, middle) in self.middles.chunks_exact_mut(layout.words).take(batch.len()).enumerate() {
            let [left, top] = corner(index);
            layout.fill(
                middle,
                #[inline(always)]
                |plane, y| self.windows[plane * rows_a_plane + top + side / 2 + y] >> (left + side / 2),
            );
        }
    }
}
