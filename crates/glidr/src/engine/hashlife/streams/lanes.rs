//! Proving that two squares which flow along one diagonal never touch.
//!
//! A cell's *lane* is x - y, or x + y for the other diagonal. Every fourth generation, a square that flows has its
//! cells on lanes that it had at first. In between they stray by at most one lane a generation, since a birth needs
//! two parents, and only one neighbour is two lanes away. Cells five lanes apart have no neighbour in common.

use rustc_hash::FxHashMap;

use super::square_of;
use crate::engine::hashlife::store::{Level, SquareId, Squares};
use crate::pattern::LEAF;

/// Lanes that differ by more than this are safe: three generations' straying on each side, and four.
const CLEARANCE: u32 = 10;

/// A bit for each lane, modulo 512, and a word for each leaf's side. Lanes that are taken for one another can only
/// cost a shortcut.
type LaneSet = [u32; WORDS];
const WORDS: usize = 16;

/// One thread's. It must be cleared when ids change.
#[derive(Default)]
pub(in crate::engine::hashlife) struct LaneMemo {
    /// For each diagonal.
    known: [FxHashMap<SquareId, LaneSet>; 2],
}

impl LaneMemo {
    pub fn bytes(&self) -> usize {
        self.known.iter().map(|known| known.capacity() * size_of::<(SquareId, LaneSet)>()).sum()
    }

    /// `diagonal` is an index of [`Headings::DIAGONALS`](super::Headings::DIAGONALS).
    pub(super) fn are_apart(
        &mut self,
        squares: &Squares,
        layers: [SquareId; 2],
        level: Level,
        diagonal: usize,
    ) -> bool {
        let [one, other] = layers.map(|layer| self.lanes_of(squares, layer, level, diagonal));
        (0..WORDS).all(|word| {
            let [before, own, after] =
                [word + WORDS - 1, word, word + 1].map(|word| u128::from(one[word % WORDS]));
            let around = before | own << u32::BITS | after << (2 * u32::BITS);
            let near = (0..=2 * CLEARANCE).fold(0, |near, shift| near | around >> shift);
            (near >> (u32::BITS - CLEARANCE)) as u32 & other[word] == 0
        })
    }

    fn lanes_of(&mut self, squares: &Squares, id: SquareId, level: Level, diagonal: usize) -> LaneSet {
        if let Some(&lanes) = self.known[diagonal].get(&id) {
            return lanes;
        }
        let mut lanes = [0; WORDS];
        let quarters = squares.quarters(id);
        if level == Level::LOWEST {
            let rows = square_of(squares.leaves(quarters)).into_iter().enumerate();
            // Every lane of x - y is numbered 64 too high, which makes no difference.
            let shift = |y: usize| if diagonal == 0 { 2 * LEAF - y } else { y };
            let all = rows.fold(0, |all, (y, row)| all | u128::from(row) << shift(y));
            for (index, word) in lanes[..4].iter_mut().enumerate() {
                *word = (all >> (index * LEAF)) as u32;
            }
        } else {
            let side = if level.0 < WORDS.ilog2() as usize { 1 << level.0 } else { 0 };
            let down = if diagonal == 0 { WORDS - side } else { side };
            for (quarter, offset) in quarters.into_iter().zip([0, side, down, side + down]) {
                if quarter != SquareId::EMPTY {
                    for (index, word) in
                        self.lanes_of(squares, quarter, level.below(), diagonal).into_iter().enumerate()
                    {
                        lanes[(index + offset) % WORDS] |= word;
                    }
                }
            }
        }
        self.known[diagonal].insert(id, lanes);
        lanes
    }
}
