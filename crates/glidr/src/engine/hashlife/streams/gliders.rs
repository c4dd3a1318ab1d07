//! Picking the gliders out of a square. This only guides the sharing of cells between layers, so it need not find all.

use std::sync::LazyLock;

use glidr_kernel::bits::ones;

use super::{Headings, Square};
use crate::pattern::LEAF;

/// The four phases of a glider bound for the south-east, in one frame, as x and y.
const PHASES: [[[i32; 2]; 5]; 4] = [
    [[1, 0], [2, 1], [0, 2], [1, 2], [2, 2]],
    [[0, 1], [2, 1], [1, 2], [2, 2], [1, 3]],
    [[2, 1], [0, 2], [2, 2], [1, 3], [2, 3]],
    [[1, 1], [2, 2], [3, 2], [1, 3], [2, 3]],
];

/// A glider is looked for in a patch of 5 rows of 7 cells, a byte to a row. Its first cell in reading order is the
/// middle one of the second row.
const PATCH_ROWS: usize = 5;
const PATCH_LEFT: usize = 3;

#[derive(Clone, Copy)]
pub(super) struct GliderShape {
    pub heading: Headings,
    /// Its bit among the headings.
    direction: usize,
    phase: usize,
    /// Where the frame of its phases is, from its first cell.
    frame: [i32; 2],
    cells: u64,
    /// Its cells and their neighbours.
    surroundings: u64,
}

static SHAPES: LazyLock<[GliderShape; 16]> =
    LazyLock::new(|| std::array::from_fn(|index| GliderShape::new(index / 4, index % 4)));

impl GliderShape {
    fn new(direction: usize, phase: usize) -> Self {
        let cells = cells_at(direction, phase);
        let [first_x, first_y] = cells.into_iter().min_by_key(|&[x, y]| (y, x)).expect("it has five cells");
        let bit = |[x, y]: [i32; 2]| 1u64 << (8 * (y - first_y + 1) + x - first_x + PATCH_LEFT as i32);
        let cells = cells.into_iter().map(bit).sum();
        let across: u64 = cells | cells << 1 | cells >> 1;
        let surroundings = across | across << 8 | across >> 8;
        Self {
            heading: Headings(1 << direction),
            direction,
            phase,
            frame: [-first_x, -first_y],
            cells,
            surroundings,
        }
    }
}

/// In the frame of its phases, after any number of generations.
fn cells_at(direction: usize, generation: usize) -> [[i32; 2]; 5] {
    let [dx, dy] = Headings::STEPS[direction];
    let laps = (generation / PHASES.len()) as i32;
    PHASES[generation % PHASES.len()].map(|[x, y]| [(x + laps) * dx, (y + laps) * dy])
}

/// Calls `visit` with each glider that nothing touches, and the x and y of its first cell, if that is at least
/// `border` cells from the edge. The border must be 3 or more.
#[inline]
pub(super) fn for_each_glider(square: &Square, border: usize, mut visit: impl FnMut(&GliderShape, [i32; 2])) {
    let shapes = &*SHAPES;
    let inside = u64::MAX >> (2 * border) << border;
    for y in border..square.len() - border {
        let above = square[y - 1];
        let firsts = square[y] & !(square[y] << 1 | above << 1 | above | above >> 1) & inside;
        for x in ones(firsts) {
            let rows = square[y - 1..][..PATCH_ROWS].iter().rev();
            let patch = rows.fold(0, |patch, row| patch << 8 | row >> (x - PATCH_LEFT) & 0x7F);
            if let Some(shape) = shapes.iter().find(|shape| patch & shape.surroundings == shape.cells) {
                visit(shape, [x as i32, y as i32]);
            }
        }
    }
}

/// Where the gliders that fly north will be in the middle of the square, if nothing is in their way.
pub(super) fn northbound_in_middle(square: &Square, generations: usize) -> [u32; LEAF] {
    /// One that begins further out cannot get there.
    const BORDER: usize = LEAF / 2 - 8;
    let mut middle = [0; LEAF];
    for_each_glider(square, BORDER, |shape, first| {
        if !shape.heading.meets(Headings::NORTHWARDS) {
            return;
        }
        for cell in cells_at(shape.direction, shape.phase + generations) {
            let [x, y] =
                [0, 1].map(|axis| (first[axis] + shape.frame[axis] + cell[axis] - LEAF as i32 / 2) as usize);
            if x < LEAF && y < LEAF {
                middle[y] |= 1 << x;
            }
        }
    });
    middle
}
