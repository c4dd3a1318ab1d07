//! One step of some tiles.
//!
//! ```text
//! for each batch of tiles:
//!     gather    each tile and the rims of its three neighbours into a window
//!     step      all the windows through the kernel
//!     scatter   each window's middle over the tile's other phase, and note what that changed
//! ```
//!
//! A row is a `u32` with its leftmost cell in bit 0, and a vector is eight rows.

use fearless_simd::{prelude::*, u32x8};

use super::{Changes, Phase, Tile, TileId};
use crate::scratch::Scratch;
use crate::{Kernel, MOST_PLANES, Stride, WINDOW, dispatch, eight};

/// Enough windows for their cache misses to overlap, and few enough to stay in the cache.
pub const BATCH: usize = 16;

/// Stands for a size that is not a constant.
const ANY: usize = 0;

/// One thread's room for a batch. A gathered window may spill into the next, which is written after it;
/// the last needs spare room.
#[repr(C, align(64))]
pub struct Windows {
    rows: [u32; (BATCH * MOST_PLANES + 1) * WINDOW],
    scratch: Scratch,
}

impl Windows {
    pub fn new() -> Box<Self> {
        Box::new(Self { rows: [0; _], scratch: Scratch::default() })
    }
}

/// Some tiles to compute, and all that is written for them.
pub struct Task<'a> {
    /// In rising order.
    pub ids: &'a [TileId],
    pub changes: &'a mut [Changes],
    /// The other phase's cells, from the tile `first` on.
    pub target: &'a mut [u32],
    pub first: TileId,
}

impl Task<'_> {
    /// Cuts it into tasks of `size` tiles. Since the ids rise, each has a piece of the target to itself.
    pub fn split(mut self, size: usize, tile_words: usize) -> Vec<Self> {
        let mut tasks = Vec::new();
        while self.ids.len() > size {
            let (ids, later_ids) = self.ids.split_at(size);
            let (changes, later_changes) = self.changes.split_at_mut(size);
            let own_words = (later_ids[0].index() - self.first.index()) * tile_words;
            let (target, later_target) = self.target.split_at_mut(own_words);
            tasks.push(Self { ids, changes, target, first: self.first });
            self = Self { ids: later_ids, changes: later_changes, target: later_target, first: later_ids[0] };
        }
        tasks.push(self);
        tasks
    }
}

/// All that is read during a step.
pub struct Step<'a> {
    pub kernel: &'a Kernel,
    /// Whether every tile is as large as a window allows.
    pub has_full_tiles: bool,
    pub tiles: &'a [Tile],
    /// For a tile at a wall, the cells of its window that lie on the grid.
    pub inside_walls: &'a (dyn Fn(TileId) -> [u32; WINDOW] + Sync),
    pub source: &'a [u32],
    pub from: Phase,
    pub halo: usize,
    pub stride: Stride,
}

/// The columns of a tile in which something changed, in eight lanes.
struct ChangedColumns<S: Simd> {
    in_any_row: u32x8<S>,
    in_rim_rows: u32x8<S>,
}

/// Read from index `WINDOW - n`, it gives n full rows and then empty ones.
static FIRST_ROWS: [u32; 2 * WINDOW] = {
    let mut rows = [0; 2 * WINDOW];
    let mut row = 0;
    while row < WINDOW {
        rows[row] = !0;
        row += 1;
    }
    rows
};

impl Step<'_> {
    /// In the commonest cases every size is a constant, which saves a third of the work.
    pub fn run(&self, task: Task, windows: &mut Windows) {
        dispatch!(self.kernel.level, simd => match (self.halo, self.kernel.planes, self.has_full_tiles) {
            (4, 1, true) => self.run_sized::<_, 24, 8, 4, 1>(simd, task, windows),
            (2, 1, true) => self.run_sized::<_, 32, 8, 2, 1>(simd, task, windows),
            (2, _, true) => self.run_sized::<_, 32, 8, 2, ANY>(simd, task, windows),
            (4, ..) => self.run_sized::<_, 24, 8, ANY, ANY>(simd, task, windows),
            (..4, ..) => self.run_sized::<_, 32, 8, ANY, ANY>(simd, task, windows),
            _ => self.run_sized::<_, 32, 16, ANY, ANY>(simd, task, windows),
        });
    }

    /// `BODY` rows hold a tile and `RIM` rows two halos; both are whole vectors.
    /// Each size is a function of its own, since one that held them all would be slow to compile.
    #[inline(never)]
    fn run_sized<S: Simd, const BODY: usize, const RIM: usize, const HALO: usize, const PLANES: usize>(
        &self,
        simd: S,
        task: Task,
        windows: &mut Windows,
    ) {
        simd.vectorize(
            #[inline(always)]
            || {
                // Life's size has a loop for each phase.
                if const { HALO == 4 } && self.from == Phase::Resting {
                    self.run_batches::<S, BODY, RIM, HALO, PLANES>(simd, Phase::Resting, task, windows)
                } else {
                    self.run_batches::<S, BODY, RIM, HALO, PLANES>(simd, self.from, task, windows)
                }
            },
        )
    }

    #[inline(always)]
    fn run_batches<S: Simd, const BODY: usize, const RIM: usize, const HALO: usize, const PLANES: usize>(
        &self,
        simd: S,
        from: Phase,
        task: Task,
        windows: &mut Windows,
    ) {
        let halo = if HALO == ANY { self.halo } else { HALO };
        let planes = if PLANES == ANY { self.kernel.planes } else { PLANES };
        let tiles = self.tiles;
        let sized_tile = |id: TileId| {
            let size = [(WINDOW - 2 * HALO) as u8; 2];
            let tile = tiles[id.index()];
            if HALO == ANY { tile } else { Tile { size, size_before: size, ..tile } }
        };
        let source = self.source.as_chunks::<BODY>().0;
        let target = task.target.as_chunks_mut::<BODY>().0;

        for (ids, changes) in task.ids.chunks(BATCH).zip(task.changes.chunks_mut(BATCH)) {
            let window_start = |plane: usize, slot: usize| (plane * ids.len() + slot) * WINDOW;
            let mut at_wall = false;
            for plane in 0..planes {
                for (slot, &id) in ids.iter().enumerate() {
                    let [horizontal, vertical, diagonal] = tiles[id.index()].links[from as usize];
                    let cells = |id: TileId| &source[id.index() * planes + plane];
                    let four_tiles = [cells(id), cells(horizontal), cells(vertical), cells(diagonal)];
                    let window = &mut windows.rows[window_start(plane, slot)..][..2 * WINDOW];
                    gather::<S, BODY, RIM>(simd, from, &sized_tile(id), four_tiles, halo, window);
                    at_wall |= tiles[id.index()].at_wall;
                }
            }

            let batch = &mut windows.rows[..window_start(planes, 0)];
            if at_wall {
                self.step_within_walls(ids, batch, &mut windows.scratch);
            } else {
                self.kernel.step_windows(batch, self.stride, &mut windows.scratch);
            }

            for (slot, (&id, changes)) in ids.iter().zip(changes).enumerate() {
                let none = u32x8::splat(simd, 0);
                let mut changed = ChangedColumns { in_any_row: none, in_rim_rows: none };
                for plane in 0..planes {
                    let middle = &windows.rows[window_start(plane, slot) + halo..][..BODY];
                    let rows = &mut target[(id.index() - task.first.index()) * planes + plane];
                    scatter(simd, from, &sized_tile(id), halo, middle, rows, &mut changed);
                }
                *changes = changed.summary(from, &sized_tile(id), halo);
            }
        }
    }

    /// Kills what is born behind a wall before it can affect the inside.
    fn step_within_walls(&self, ids: &[TileId], batch: &mut [u32], scratch: &mut Scratch) {
        let mut masks = [[!0; WINDOW]; BATCH];
        for (mask, &id) in masks.iter_mut().zip(ids) {
            if self.tiles[id.index()].at_wall {
                *mask = (self.inside_walls)(id);
            }
        }
        for generation in 0..self.stride.generations {
            let parity = self.stride.parity.after(generation as u64);
            self.kernel.step_windows(batch, Stride { generations: 1, parity }, scratch);
            for plane in batch.chunks_exact_mut(ids.len() * WINDOW) {
                for (row, mask) in plane.iter_mut().zip(masks.as_flattened()) {
                    *row &= mask;
                }
            }
        }
    }
}

/// Lays a tile and its neighbours' rims out as a window.
///
/// ```text
///   from resting:  own       horizontal        from moved:  diagonal    vertical
///                  vertical  diagonal                       horizontal  own
/// ```
#[inline(always)]
fn gather<S: Simd, const BODY: usize, const RIM: usize>(
    simd: S,
    from: Phase,
    tile: &Tile,
    [own, horizontal, vertical, diagonal]: [&[u32; BODY]; 4],
    halo: usize,
    window: &mut [u32],
) {
    if from == Phase::Resting {
        let shifts = [0, tile.size[0].into()];
        let height = within_window(tile.size[1]);
        join::<S, BODY>(simd, own, horizontal, shifts, window);
        join::<S, RIM>(simd, vertical, diagonal, shifts, &mut window[height..]);
    } else {
        let rim = 2 * halo;
        let shifts = [u32::from(tile.size_before[0]) - rim as u32, rim as u32];
        let rim_top = usize::from(tile.size_before[1]) - rim;
        join::<S, RIM>(simd, &diagonal[rim_top..], &vertical[rim_top..], shifts, window);
        join::<S, BODY>(simd, horizontal, own, shifts, &mut window[rim..]);
    }
}

/// A tile's side, which is less than a window's. Telling the compiler so saves its bounds checks.
#[inline(always)]
fn within_window(side: u8) -> usize {
    usize::from(side) % WINDOW
}

/// For each row: `rows = left >> left_shift | right << right_shift`.
#[inline(always)]
fn join<S: Simd, const ROWS: usize>(
    simd: S,
    left: &[u32],
    right: &[u32],
    [left_shift, right_shift]: [u32; 2],
    rows: &mut [u32],
) {
    for vector in 0..ROWS / 8 {
        let first = 8 * vector;
        let joined = eight(simd, left, first) >> left_shift | eight(simd, right, first) << right_shift;
        joined.store_slice(&mut rows[first..][..8]);
    }
}

/// Stores a tile's new rows over those of two steps ago, and notes where they differ. The next step reads
/// the far rim of a moved tile and the near rim of a resting one.
#[inline(always)]
fn scatter<S: Simd, const BODY: usize>(
    simd: S,
    from: Phase,
    tile: &Tile,
    halo: usize,
    middle: &[u32],
    rows: &mut [u32; BODY],
    changed: &mut ChangedColumns<S>,
) {
    let width = within_window(tile.size[0]);
    let height = within_window(tile.size[1]);
    let rim = 2 * halo;
    // The rim's rows are the first few, or all but the first few.
    let first_rows = if from == Phase::Resting { (height - rim) % WINDOW } else { rim };
    let all_but = if from == Phase::Resting { !0 } else { 0 };
    for vector in 0..BODY / 8 {
        let first = 8 * vector;
        let in_tile = eight(simd, &FIRST_ROWS, WINDOW - height + first) & ((1 << width) - 1);
        let in_rim = eight(simd, &FIRST_ROWS, WINDOW - first_rows + first) ^ all_but;
        let new = eight(simd, middle, first) >> halo as u32 & in_tile;
        let difference = new ^ eight(simd, rows, first);
        new.store_slice(&mut rows[first..][..8]);
        changed.in_any_row |= difference;
        changed.in_rim_rows |= difference & in_rim;
    }
}

impl<S: Simd> ChangedColumns<S> {
    #[inline(always)]
    fn summary(self, from: Phase, tile: &Tile, halo: usize) -> Changes {
        let rim_columns: u32 = match from {
            Phase::Resting => !0 << (within_window(tile.size[0]) - 2 * halo),
            Phase::Moved => (1 << (2 * halo)) - 1,
        };
        let side = any(self.in_any_row & rim_columns);
        let top_or_bottom = any(self.in_rim_rows);
        let corner = any(self.in_rim_rows & rim_columns);
        Changes::new(any(self.in_any_row), [side, top_or_bottom, corner])
    }
}

#[inline(always)]
fn any<S: Simd>(bits: u32x8<S>) -> bool {
    bits.simd_eq(0).any_false()
}
