//! Stepping windows under any 3x3 rule, a band of rows at a time, and only where something can happen.
//!
//! A vector is a *band*: some consecutive rows of a [window](crate::window). The rows above and below it are
//! the same memory, loaded one row earlier and later. Since a band may start at any row, a glider takes one
//! band and not the whole window.
//!
//! ```text
//! for each generation, and each window:
//!     needed = the rows in or next to one that has just changed or, at first, that has a cell
//!     cover those with bands, and compute each from the old rows
//!     store the bands
//! ```

use fearless_simd::prelude::*;

use crate::Stride;
use crate::bits::{WINDOW, Window};
use crate::circuits::{Circuit, Polynomial};
use crate::fading::Planes;
use crate::gates::Bits;
use crate::parity::ByParity;
use crate::scratch::Scratch;

/// The fewest rows in a vector, on any processor.
const NARROWEST_BAND: usize = 4;

/// A 3x3 rule on bands.
pub(crate) trait BandRule<S: Simd>: Copy {
    /// Which cells of `middle` are alive next.
    fn lives(self, simd: S, above: Bits<S>, middle: Bits<S>, below: Bits<S>) -> Bits<S>;
}

impl<S: Simd> BandRule<S> for &Polynomial {
    #[inline(always)]
    fn lives(self, simd: S, above: Bits<S>, middle: Bits<S>, below: Bits<S>) -> Bits<S> {
        self.step_one::<32>(simd, above, middle, below)
    }
}

/// Advances windows in place. With more than two states, the live cells are stepped on their own and the rest fade.
#[inline(always)]
pub(crate) fn step_windows<S: Simd, Rule>(
    simd: S,
    rules: &ByParity<Rule>,
    states: usize,
    rows: &mut [u32],
    stride: Stride,
    scratch: &mut Scratch,
) where
    for<'a> &'a Rule: BandRule<S>,
{
    let length = rows.len() / Planes::<u32>::count_for(states);
    let spare_bytes = if states > 2 { 2 * length * size_of::<u32>() } else { 0 };
    let (spare, lively_rows) = scratch.bytes_and_list(spare_bytes);
    lively_rows.resize(length / WINDOW, 0);
    let spare: &mut [u32] = bytemuck::cast_slice_mut(spare);
    let (alive, fading) = spare.split_at_mut(spare.len() / 2);
    let mut planes = Planes { words: rows, length, states };
    // Otherwise a row that has just stayed as it was may still change next.
    let follows_changes = states == 2 && rules.all().len() == 1;
    for generation in 0..stride.generations {
        let rule = &rules[stride.parity.after(generation as u64)];
        if states > 2 {
            planes.find_alive(alive, fading);
        }
        let two_states = if states > 2 { &mut *alive } else { &mut *planes.words };
        for (window, lively_rows) in two_states.as_chunks_mut().0.iter_mut().zip(&mut *lively_rows) {
            if generation == 0 || !follows_changes {
                *lively_rows = occupied_rows(simd, window) as usize;
            }
            *lively_rows = step(simd, rule, window, *lively_rows as u32, generation + 1) as usize;
        }
        if states > 2 {
            planes.fade(alive, fading);
        }
    }
}

/// One generation of the rows in or next to the lively ones. It is the `spoiled`-th since the window was whole, so
/// that many rows at each end are left undefined. Returns the rows that changed.
#[inline(always)]
fn step<S: Simd>(
    simd: S,
    rule: impl BandRule<S>,
    window: &mut Window,
    lively_rows: u32,
    spoiled: usize,
) -> u32 {
    let height = S::u32s::LEN;
    let unspoiled = (u32::MAX << spoiled) & (u32::MAX >> spoiled);
    let mut bands = [(0, Bits::<S>::splat(simd, 0)); WINDOW / NARROWEST_BAND];
    let mut needed = (lively_rows << 1 | lively_rows | lively_rows >> 1) & unspoiled;
    let mut count = 0;
    let mut changed_rows = 0;
    while needed != 0 {
        let top = (needed.trailing_zeros() as usize).clamp(1, WINDOW - 1 - height);
        needed &= u32::MAX << (top + height);
        let above = Bits::<S>::from_slice(simd, &window[top - 1..][..height]);
        let middle = Bits::<S>::from_slice(simd, &window[top..][..height]);
        let below = Bits::<S>::from_slice(simd, &window[top + 1..][..height]);
        let next = rule.lives(simd, above, middle, below);
        let same_rows = ((next ^ middle) & unspoiled).simd_eq(0).to_bitmask() as u32;
        changed_rows |= (same_rows ^ ((1 << height) - 1)) << top;
        bands[count] = (top, next);
        count += 1;
    }
    for &(top, band) in &bands[..count] {
        band.store_slice(&mut window[top..][..height]);
    }
    changed_rows
}

/// A bit for each row that is not empty.
#[inline(always)]
pub(crate) fn occupied_rows<S: Simd>(simd: S, window: &Window) -> u32 {
    let mut empty = 0;
    for (index, rows) in window.chunks_exact(S::u32s::LEN).enumerate() {
        let is_empty = Bits::<S>::from_slice(simd, rows).simd_eq(0);
        empty |= (is_empty.to_bitmask() as u32) << (index * S::u32s::LEN);
    }
    !empty
}
