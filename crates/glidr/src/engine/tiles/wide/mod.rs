//! Tiles for rules whose range is too long for a window, and for those on the triangular grid.
//!
//! A tile is several ranges wide, which is far more than a spaceship needs. So a tile is not just awake or
//! asleep: it has a *dirty* rectangle, round all that lies within the range of a change, and only that is computed.
//!
//! ```text
//!   +-----------------------+
//!   |   . . . . . . . .     |      c  changed in the last generation
//!   |   . +---------+ .     |      +  the dirty rectangle: one range round that
//!   |   . |   c c   | .     |      .  what its cells see: one range more
//!   |   . +---------+ .     |
//!   |   . . . . . . . .     |
//!   +-----------------------+
//! ```
//!
//! Each generation computes every dirty rectangle from the old cells, and then writes them all back.

mod bitmap;

use std::ops::Range;

use glidr_kernel::{Rectangle, Scratch};
use num_bigint::BigUint;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::base::error::Result;
use crate::base::platform::Deadline;
use crate::engine::EngineKind;
use crate::engine::interface::{Engine, Setup, State, advance_in_slices};
use crate::pattern::{Bounds, Cells, Point, Rows, Word};
use crate::rule::Join;
use bitmap::{Bitmap, Blit, Extent, enclosing, moved};

/// A tile's side is a power of two, of at least so many ranges and so many cells.
const RANGES_ACROSS: usize = 4;
const LEAST_SIDE: usize = 128;
/// Fewer dirty cells than this do not repay waking the threads.
const LEAST_SHARED_CELLS: usize = 1 << 17;
/// Nominal seconds for a dirty rectangle, and for each cell in each of its planes.
const EFFORT_PER_RECTANGLE: f64 = 6e-7;
const EFFORT_PER_CELL: f64 = 3e-10;

/// A tile's column and row among tiles.
type WidePlace = [i64; 2];

/// One axis of the grid. On a finite one, the last tile may be only partly used.
struct WideAxis {
    tile_side: i64,
    length: Option<i64>,
    wraps: bool,
}

/// A piece of a range of coordinates that lies in one tile.
#[derive(Clone, Copy)]
struct TileSpan {
    tile: i64,
    start_in_tile: usize,
    start_in_range: usize,
    length: usize,
}

impl WideAxis {
    /// What lies behind a wall is left out.
    fn pieces(&self, range: Range<i64>) -> impl Iterator<Item = TileSpan> {
        let on_grid = match self.length {
            Some(length) if !self.wraps => range.start.max(0)..range.end.min(length),
            _ => range.clone(),
        };
        let mut next = on_grid.start;
        std::iter::from_fn(move || {
            if next >= on_grid.end {
                return None;
            }
            let cell = self.length.map_or(next, |length| next.rem_euclid(length));
            let start_in_tile = cell.rem_euclid(self.tile_side);
            let to_edge = self.length.map_or(i64::MAX, |length| length - cell);
            let length = (on_grid.end - next).min(self.tile_side - start_in_tile).min(to_edge);
            let start_in_range = (next - range.start) as usize;
            next += length;
            Some(TileSpan {
                tile: cell.div_euclid(self.tile_side),
                start_in_tile: start_in_tile as usize,
                start_in_range,
                length: length as usize,
            })
        })
    }
}

/// The next generation of a dirty rectangle.
#[derive(Default)]
struct Patch {
    place: WidePlace,
    /// Within the tile.
    dirty: Extent,
    cells: Bitmap,
    /// Within the rectangle.
    changed: Option<Extent>,
}

impl Patch {
    fn size(&self) -> [usize; 2] {
        self.dirty.each_ref().map(|range| (range.end - range.start) as usize)
    }

    fn corner(&self) -> [usize; 2] {
        self.dirty.each_ref().map(|range| range.start as usize)
    }
}

/// One thread's room for a dirty rectangle.
#[derive(Default)]
struct Workspace {
    old: Bitmap,
    surroundings: Bitmap,
    scratch: Scratch,
}

pub(super) struct WideTiles {
    setup: Setup,
    generation: BigUint,
    origin: Point,
    /// Whether its x + y is even, counted from the grid's corner.
    has_even_origin: bool,
    side: usize,
    axes: [WideAxis; 2],
    tiles: FxHashMap<WidePlace, Bitmap>,
    /// Rectangles of the grid that hold all that the last generation changed.
    changed: Vec<Extent>,
    patches: Vec<Patch>,
    workspace: Workspace,
    effort: f64,
}

impl WideTiles {
    pub fn new(setup: &Setup, state: &State) -> Result<Self> {
        let side = (RANGES_ACROSS * setup.kernel.range).next_power_of_two().max(LEAST_SIDE);
        let topology = setup.rule.topology();
        let axes = [0, 1].map(|axis| WideAxis {
            tile_side: side as i64,
            length: topology.sides[axis],
            wraps: topology.joins[axis] != Join::Wall,
        });
        let mut tiles = Self {
            setup: setup.clone(),
            generation: BigUint::ZERO,
            origin: Point::default(),
            has_even_origin: true,
            side,
            axes,
            tiles: FxHashMap::default(),
            changed: Vec::new(),
            patches: Vec::new(),
            workspace: Workspace::default(),
            effort: 0.0,
        };
        tiles.load(state)?;
        Ok(tiles)
    }

    fn tile_bytes(&self) -> usize {
        self.setup.kernel.planes * self.side * self.side / 8
    }

    fn check_room_for(&self, tiles: usize) -> Result<()> {
        self.setup.memory.check("the tiles engine", tiles.saturating_mul(self.tile_bytes()))
    }

    fn find_or_make(&mut self, place: WidePlace) -> &mut Bitmap {
        self.tiles.entry(place).or_insert_with(|| Bitmap::new(self.setup.kernel.planes, [self.side; 2]))
    }

    fn corner_of(&self, place: WidePlace) -> [i64; 2] {
        place.map(|tile| tile * self.side as i64)
    }

    /// The parts of a rectangle of the grid, each with its tile and how to copy it out of that.
    fn parts(&self, [columns, rows]: Extent) -> impl Iterator<Item = (WidePlace, Blit)> {
        self.axes[1].pieces(rows).flat_map(move |down| {
            self.axes[0].pieces(columns.clone()).map(move |across| {
                let blit = Blit {
                    size: [across.length, down.length],
                    from: [across.start_in_tile, down.start_in_tile],
                    to: [across.start_in_range, down.start_in_range],
                };
                ([across.tile, down.tile], blit)
            })
        })
    }

    fn dirty_rectangles(&self) -> FxHashMap<WidePlace, Extent> {
        let mut dirty = FxHashMap::<WidePlace, Extent>::default();
        for changed in &self.changed {
            for (place, blit) in self.parts(widened(changed, [self.setup.kernel.range; 2])) {
                let own =
                    [0, 1].map(|axis| blit.from[axis] as i64..(blit.from[axis] + blit.size[axis]) as i64);
                dirty.entry(place).and_modify(|all| *all = enclosing(all, &own)).or_insert(own);
            }
        }
        dirty
    }

    fn compute(&self, patch: &mut Patch, workspace: &mut Workspace) {
        let Workspace { old, surroundings, scratch } = workspace;
        let kernel = &self.setup.kernel;
        let size = patch.size();
        old.reset(kernel.planes, size);
        if let Some(tile) = self.tiles.get(&patch.place) {
            old.copy(tile, Blit { size, from: patch.corner(), to: [0, 0] });
        }

        let margins = Rectangle::margins(kernel.range);
        let dirty = moved(&patch.dirty, self.corner_of(patch.place));
        let seen = widened(&dirty, margins);
        surroundings.reset(kernel.planes, [0, 1].map(|axis| size[axis] + 2 * margins[axis]));
        for (place, blit) in self.parts(seen) {
            if let Some(tile) = self.tiles.get(&place) {
                surroundings.copy(tile, blit);
            }
        }

        patch.cells.reset(kernel.planes, size);
        patch.cells.words.copy_from_slice(&old.words);
        let [width, height] = size;
        let has_even_corner = self.has_even_origin == ((dirty[0].start + dirty[1].start) % 2 == 0);
        let rectangle = Rectangle {
            width,
            height,
            cells: &mut patch.cells.words,
            surroundings: &surroundings.words,
            has_even_corner,
        };
        kernel.step_rectangle(rectangle, self.setup.rule.parity(&self.generation), scratch);
        // Under a rule that strobes, what stays the same for one generation may well change in the next.
        patch.changed = if self.setup.rule.strobes() {
            patch.cells.extent_where(old, |new, old| new | old)
        } else {
            patch.cells.extent_where(old, |new, old| new ^ old)
        };
    }

    fn step(&mut self) -> Result<()> {
        let dirty = self.dirty_rectangles();
        // Each may become a new tile, and is a patch meanwhile.
        self.check_room_for(self.tiles.len() + 2 * dirty.len())?;
        let mut patches = std::mem::take(&mut self.patches);
        patches.resize_with(dirty.len(), Patch::default);
        for (patch, (place, dirty)) in patches.iter_mut().zip(dirty) {
            patch.place = place;
            patch.dirty = dirty;
        }

        let cells: usize = patches.iter().map(|patch| patch.size().iter().product::<usize>()).sum();
        self.effort += patches.len() as f64 * EFFORT_PER_RECTANGLE + cells as f64 * EFFORT_PER_CELL;
        let mut workspace = std::mem::take(&mut self.workspace);
        match self.setup.workers.pool_if(patches.len() > 1 && cells >= LEAST_SHARED_CELLS) {
            Some(pool) => pool.install(|| {
                let compute = |workspace: &mut Workspace, patch| self.compute(patch, workspace);
                patches.par_iter_mut().for_each_init(Workspace::default, compute);
            }),
            None => {
                for patch in &mut patches {
                    self.compute(patch, &mut workspace);
                }
            }
        }
        self.workspace = workspace;

        self.changed.clear();
        for patch in &patches {
            self.apply(patch);
        }
        self.patches = patches;
        self.generation += 1u32;
        Ok(())
    }

    fn apply(&mut self, patch: &Patch) {
        let Some(changed) = &patch.changed else { return };
        let in_tile = moved(changed, patch.corner().map(|at| at as i64));
        self.changed.push(moved(&in_tile, self.corner_of(patch.place)));
        let tile = self.find_or_make(patch.place);
        let blit = Blit {
            size: changed.each_ref().map(|range| (range.end - range.start) as usize),
            from: changed.each_ref().map(|range| range.start as usize),
            to: in_tile.map(|range| range.start as usize),
        };
        tile.copy(&patch.cells, blit);
        if tile.is_empty() {
            self.tiles.remove(&patch.place);
        }
    }

    fn extents(&self) -> impl Iterator<Item = Extent> {
        self.tiles.iter().filter_map(|(&place, tile)| Some(moved(&tile.extent()?, self.corner_of(place))))
    }

    fn to_rows(&self) -> Rows {
        let planes = self.setup.kernel.planes;
        let mut tiles: Vec<_> =
            self.tiles.iter().map(|(&place, tile)| (self.corner_of(place), tile)).collect();
        tiles.sort_unstable_by_key(|&([left, top], _)| (top, left));
        let mut rows = Rows::new(planes);
        let mut word = Word::default();
        for band in tiles.chunk_by(|([_, top], _), ([_, next_top], _)| top == next_top) {
            for y in 0..self.side {
                for &([left, top], tile) in band {
                    for x in (0..self.side).step_by(64) {
                        for (plane, bits) in word[..planes].iter_mut().enumerate() {
                            *bits = tile.word(plane, x, y);
                        }
                        rows.put(left + x as i64, top + y as i64, &word[..planes]);
                    }
                }
            }
        }
        rows
    }
}

fn widened(extent: &Extent, by: [usize; 2]) -> Extent {
    [0, 1].map(|axis| extent[axis].start - by[axis] as i64..extent[axis].end + by[axis] as i64)
}

impl Engine for WideTiles {
    fn load(&mut self, state: &State) -> Result<()> {
        let (origin, rows) = state.cells.rows_from_corner(self.setup.rule.topology())?;
        let [left, top] = self.setup.rule.topology().corner();
        self.has_even_origin = !(&origin[0] - left + &origin[1] - top).bit(0);
        self.origin = origin;
        self.generation.clone_from(&state.generation);
        self.tiles.clear();
        let side = self.side as i64;
        for (x, y, word) in rows.words() {
            self.check_room_for(self.tiles.len() + 1)?;
            let tile = self.find_or_make([x.div_euclid(side), y.div_euclid(side)]);
            for (plane, &bits) in word.iter().enumerate() {
                *tile.word_mut(plane, x.rem_euclid(side) as usize, y.rem_euclid(side) as usize) = bits;
            }
        }
        self.changed = self.extents().collect();
        Ok(())
    }

    fn advance(&mut self, target: &BigUint, deadline: Deadline) -> Result<()> {
        advance_in_slices(self, target, deadline, |tiles, _| {
            if tiles.is_asleep() {
                tiles.generation.clone_from(target);
                return Ok(());
            }
            tiles.step()
        })
    }

    fn generation(&self) -> &BigUint {
        &self.generation
    }

    fn population(&self) -> BigUint {
        self.tiles.values().map(Bitmap::population).sum::<u64>().into()
    }

    fn bounds(&self) -> Option<Bounds> {
        let extent = self.extents().reduce(|all, own| enclosing(&all, &own))?;
        Some(Bounds::from_extent(&self.origin, extent))
    }

    fn snapshot(&mut self) -> Result<State> {
        Ok(State::new(Cells::Rows(self.origin.clone(), self.to_rows()), &self.generation))
    }

    fn is_asleep(&self) -> bool {
        self.changed.is_empty()
    }

    fn effort(&self) -> f64 {
        self.effort
    }

    fn memory(&self) -> usize {
        self.tiles.len() * self.tile_bytes()
    }

    fn kind(&self) -> EngineKind {
        EngineKind::Tiles
    }
}
