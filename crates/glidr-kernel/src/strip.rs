//! Stepping strips: rows of bytes in which a cell's left and right neighbours are the same bit of the
//! bytes before and after it. An unaligned load then does the work of a shift, for free.
//!
//! ```text
//!   bytes of a row    | margin | 0 | 1 | 2 | ...
//!   left neighbours   [ a vector ........ ]
//!   cells                      [ a vector ........ ]
//!   right neighbours               [ a vector ........ ]
//! ```

use fearless_simd::prelude::*;

use crate::address::{Address, read, write};
use crate::circuits::{Circuit, Row};

/// The bytes of the widest vector.
pub const VECTOR: usize = 64;
/// How many bytes to the right a row is fetched before its turn.
const PREFETCH_DISTANCE: usize = 96;

/// A row is its planes, one after the other. A plane is `range` bytes of the left margin, `width` bytes
/// of cells, the right margin, and padding.
#[derive(Clone, Copy, Debug)]
pub struct StripShape {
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

/// Steps the strip in columns, each one vector wide. `source` has one more row at each end than `target`.
#[inline(always)]
pub(crate) fn step<S: Simd>(
    simd: S,
    circuit: impl Circuit<S>,
    shape: &StripShape,
    source: &[u8],
    target: &mut [u8],
) {
    let row_bytes = shape.row_bytes;
    let rows = target.len() / row_bytes;
    assert!(source.len() >= (rows + 2) * row_bytes);
    assert!(shape.width.next_multiple_of(S::u8s::LEN) + 2 <= row_bytes);
    for x in (0..shape.width).step_by(S::u8s::LEN) {
        // SAFETY: by the assertions, a vector and two bytes from x lie within each of the `rows + 2` rows
        // of the source and the `rows` of the target.
        unsafe {
            let from = Address::for_reading(source).plus(x);
            let to = Address::for_writing(target).plus(x + 1);
            step_column(simd, circuit, from, to, rows, row_bytes);
        }
    }
}

/// Walks down a column, so that every row is loaded and summed once. With bounds checks, the loop would
/// spill registers.
///
/// ```text
/// above, upper = the first two rows
/// for each pair of outputs:
///     lower, below = the next two rows
///     write circuit(above, upper, lower, below)
///     above, upper = lower, below
/// ```
///
/// # Safety
/// In `rows + 2` rows from `from`, a vector and two more bytes must be readable. In `rows` rows from `to`,
/// a vector must be writable. Rows are `row_bytes` apart.
#[inline(always)]
unsafe fn step_column<S: Simd>(
    simd: S,
    circuit: impl Circuit<S>,
    from: Address,
    to: Address,
    rows: usize,
    row_bytes: usize,
) {
    from.require_readable((rows + 1) * row_bytes + S::u8s::LEN + 2);
    if rows > 0 {
        to.require_writable((rows - 1) * row_bytes + S::u8s::LEN);
    }
    // SAFETY: the last row read is number `rows + 1`, and the last written is `rows - 1`.
    unsafe {
        let mut above = read_row(simd, from).sum;
        let mut upper = read_row(simd, from.plus(row_bytes));
        for pair in 0..rows / 2 {
            let y = 2 * pair;
            // The processor does not foresee a walk down columns.
            from.plus((y + 2) * row_bytes + PREFETCH_DISTANCE).prefetch();
            from.plus((y + 3) * row_bytes + PREFETCH_DISTANCE).prefetch();
            let lower = read_row(simd, from.plus((y + 2) * row_bytes));
            let below = read_row(simd, from.plus((y + 3) * row_bytes));
            let [next_upper, next_lower] = circuit.step_pair(simd, above, upper, lower, below.sum);
            write::<S>(next_upper, to.plus(y * row_bytes));
            write::<S>(next_lower, to.plus((y + 1) * row_bytes));
            above = lower.sum;
            upper = below;
        }
        if rows % 2 == 1 {
            let lower = read_row(simd, from.plus((rows + 1) * row_bytes));
            let [next_upper, _] = circuit.step_pair(simd, above, upper, lower, lower.sum);
            write::<S>(next_upper, to.plus((rows - 1) * row_bytes));
        }
    }
}

/// # Safety
/// A vector and two more bytes must be readable at `start`.
#[inline(always)]
unsafe fn read_row<S: Simd>(simd: S, start: Address) -> Row<S> {
    start.require_readable(S::u8s::LEN + 2);
    // SAFETY: the caller's promise.
    unsafe { Row::new(simd, read(simd, start), read(simd, start.plus(1)), read(simd, start.plus(2))) }
}
