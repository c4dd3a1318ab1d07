//! Stepping strips: rows of bytes in which a cell's left and right neighbours are the same bit of the
//! bytes before and after it. An unaligned load then does the work of a shift, for free.

use fearless_simd::prelude::*;

use super::counting::{Circuit, Row};
use super::gates::{load, store};

/// The bytes of the widest vector.
pub(crate) const VECTOR: usize = 64;

/// A row is its planes, one after the other. A plane is `range` bytes of the left margin, `width` bytes
/// of cells, the right margin, and padding.
#[derive(Clone, Copy, Debug)]
pub(crate) struct StripShape {
    pub width: usize,
    pub range: usize,
    pub plane_bytes: usize,
    pub row_bytes: usize,
}

impl StripShape {
    /// Leaves room for whole vectors to be read and written past the cells.
    pub fn new(width: usize, range: usize, planes: usize) -> Self {
        let plane_bytes = (width.next_multiple_of(VECTOR) + 2 * range).next_multiple_of(VECTOR);
        Self { width, range, plane_bytes, row_bytes: plane_bytes * planes }
    }
}

/// Walks down each column of vectors, so that every row is loaded and summed once.
#[inline(always)]
pub(super) fn step<S: Simd>(simd: S, circuit: impl Circuit<S>, shape: &StripShape, source: &[u8], target: &mut [u8]) {
    let stride = shape.row_bytes;
    let (head, rest) = source.split_at(2 * stride);
    let (paired, odd_row) = target.split_at_mut(target.len() / (2 * stride) * (2 * stride));
    let (rest, odd_source) = rest.split_at(paired.len());
    let (source_pairs, pairs) = (rest.chunks_exact(2 * stride), paired.len() / (2 * stride));
    for x in (0..shape.width).step_by(S::u8s::LEN) {
        assert!(x < stride && stride - x >= S::u8s::LEN + 2);
        let (mut above, mut upper) = (row(simd, head, x).all, row(simd, &head[stride..], x));
        let (mut from, mut to) = (source_pairs.clone(), &mut paired[..]);
        for _ in 0..pairs {
            let (Some(two_rows), Some((outputs, later))) = (from.next(), to.split_at_mut_checked(2 * stride)) else {
                break;
            };
            let ((first, second), (upper_out, lower_out)) = (two_rows.split_at(stride), outputs.split_at_mut(stride));
            let (lower, below) = (row(simd, first, x), row(simd, &second[..stride], x));
            let next = circuit.pair(simd, above, upper, lower, below.all);
            store::<S>(next[0], upper_out, x + 1);
            store::<S>(next[1], &mut lower_out[..stride], x + 1);
            (above, upper, to) = (lower.all, below, later);
        }
        if !odd_row.is_empty() {
            let lower = row(simd, odd_source, x);
            store::<S>(circuit.pair(simd, above, upper, lower, lower.all)[0], odd_row, x + 1);
        }
    }
}

#[inline(always)]
fn row<S: Simd>(simd: S, bytes: &[u8], x: usize) -> Row<S> {
    let bytes = &bytes[x..][..S::u8s::LEN + 2];
    Row::new(simd, load(simd, bytes, 0), load(simd, bytes, 1), load(simd, bytes, 2))
}
