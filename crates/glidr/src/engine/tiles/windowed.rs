//! Tiles that fit the kernels' windows.
//!
//! The kernel takes a 32x32 window four generations on without looking outside it, and its middle
//! 24x24 cells are then right. So a tile is 24x24, and the four cells round it are its *halo*. (Where the
//! kernel is dear, a thinner halo wastes less.) A window centred on a tile would draw on nine tiles, so
//! the tiles move instead: each step takes them four cells down and right, or back again, and a window
//! is a tile with the *rims* of just three neighbours.
//!
//! ```text
//!   +-------+-+         +-+-------+
//!   | rest- | |         +-+-------+
//!   | ing   | |   <->   | | moved |
//!   +-------+-+         | |       |
//!   +-------+-+         +-+-------+
//! ```
//!
//! Each of the two phases has its own cells, so a step reads one and writes the other, and threads need
//! no locks. What a step overwrites is the tile eight generations earlier. If that is what it writes,
//! the same window will come again, and the tile sleeps until it or a neighbour's rim changes: still
//! lifes and oscillators of period 2, 4 and 8 cost nothing.
//!
//! On a torus the tiles are cut a little smaller, to [fit](super::axis), and linked in loops. Other
//! joins are [seams](super::seams).

use glidr_kernel::tile::{BATCH, Changes, Phase, Step, Task, TileId, Windows};
use glidr_kernel::{LONGEST_WINDOW_RANGE, Stride, dispatch};
use num_bigint::BigUint;
use rayon::prelude::*;

use super::axis::Axis;
use super::seams::Seams;
use super::store::{TileStore, inside_walls};
use super::wake::WakeSet;
use crate::base::error::Result;
use crate::base::platform::Deadline;
use crate::engine::EngineKind;
use crate::engine::interface::{Engine, Setup, State, advance_in_slices};
use crate::engine::kind::slowdown_of_tiles;
use crate::pattern::frame::Viewport;
use crate::pattern::{Bounds, Cells, Point};
use crate::rule::{Join, Rule};

/// The work that a thread takes at a time, in tile steps of Life.
const TASK_WORK: usize = 512;
/// Fewer tasks than this do not repay waking the threads.
const LEAST_TASKS: usize = 4;
/// The work between two looks at the clock, in tile steps of Life.
const SLICE_WORK: usize = 1024;
/// The work of a step besides its tiles.
const STEP_WORK: usize = 4;
/// Empty tiles are dropped when the number of tiles has doubled, and grown by so many more.
const SWEEP_SLACK: usize = 256;

/// Nominal seconds for a step, and for each of its tiles: to move a plane, and for a generation of Life.
const EFFORT_PER_STEP: f64 = 5e-8;
const EFFORT_PER_PLANE: f64 = 1.6e-8;
const EFFORT_PER_GENERATION: f64 = 4.5e-9;

/// How a rule's grid is cut into tiles.
pub(super) struct Geometry {
    halo: usize,
    axes: [Axis; 2],
    has_seams: bool,
}

impl Geometry {
    /// `None` if windows cannot hold the rule.
    pub fn of(rule: &Rule) -> Option<Self> {
        let halo = if rule.is_cheap_to_step() { 4 } else { rule.range().max(2) };
        if halo > LONGEST_WINDOW_RANGE || rule.needs_rectangles() {
            return None;
        }
        let topology = rule.topology();
        let linked_axes = [0, 1].map(|axis| match (topology.sides[axis], topology.joins[axis]) {
            (side @ None, _) | (side, Join::Wall) => Some(Axis::line(side, halo)),
            (Some(side), Join::Straight { shift: 0 }) => Axis::closed(side, halo),
            _ => None,
        });
        if let [Some(across), Some(down)] = linked_axes {
            return Some(Self { halo, axes: [across, down], has_seams: false });
        }
        if rule.range() > 1 {
            return None;
        }
        Some(Self { halo, axes: topology.sides.map(|side| Axis::line(side, halo)), has_seams: true })
    }
}

pub(super) struct Tiles {
    setup: Setup,
    generation: BigUint,
    origin: Point,
    store: TileStore,
    phase: Phase,
    seams: Option<Seams>,
    /// The tiles of the last step, in rising order, and how they changed.
    stepped: Vec<TileId>,
    changes: Vec<Changes>,
    woken: WakeSet,
    /// The last step from each phase. Sleep holds only for a step of the same kind.
    strides: [Option<Stride>; 2],
    /// The number of tiles at which empty ones are next dropped.
    sweep_at: usize,
    windows: Box<Windows>,
    /// The kernel's, which is slow to ask for in every step.
    cost: usize,
    /// How many tiles a thread takes at a time.
    task_size: usize,
    /// The generations that a window allows.
    full_stride: usize,
    effort: f64,
}

impl Tiles {
    pub fn new(setup: &Setup, state: &State, geometry: Geometry) -> Result<Self> {
        let mut tiles = Self {
            setup: setup.clone(),
            generation: BigUint::ZERO,
            origin: Point::default(),
            store: TileStore::new(geometry.axes, geometry.halo, setup.kernel.planes, setup.memory)?,
            phase: Phase::Resting,
            seams: geometry.has_seams.then(|| Seams::new(*setup.rule.topology())),
            stepped: Vec::new(),
            changes: Vec::new(),
            woken: WakeSet::default(),
            strides: [None; 2],
            sweep_at: 0,
            windows: Windows::new(),
            cost: setup.kernel.cost(),
            task_size: TASK_WORK.div_ceil(setup.kernel.cost()).next_multiple_of(BATCH),
            full_stride: geometry.halo / setup.kernel.range,
            effort: 0.0,
        };
        tiles.load(state)?;
        Ok(tiles)
    }

    /// Takes at least one generation, and at most `most`.
    fn slice(&mut self, mut most: u64) -> Result<()> {
        let mut work = 0;
        while most > 0 && work < SLICE_WORK {
            let generations = most.min(self.longest_stride() as u64);
            self.step(generations as usize)?;
            most -= generations;
            work += self.stepped.len() * self.cost + STEP_WORK;
        }
        Ok(())
    }

    fn longest_stride(&mut self) -> usize {
        if self.seams.as_mut().is_some_and(|seams| seams.are_in_use(&self.store, self.phase)) {
            return 1;
        }
        self.full_stride
    }

    /// A failure leaves the engine at the generation before.
    fn step(&mut self, generations: usize) -> Result<()> {
        let stride = self.setup.stride(&self.generation, generations);
        let phase = self.phase;
        if self.strides[phase as usize] != Some(stride) {
            self.disturb_all();
        }
        if let Some(seams) = &mut self.seams {
            self.stepped.extend(seams.add_ghosts(&mut self.store, phase)?);
            self.changes.resize(self.stepped.len(), Changes::EVERYWHERE);
        }
        let outcome = self.wake().map(|()| self.compute(stride));
        if let Some(seams) = &self.seams {
            seams.remove_ghosts(&mut self.store, phase);
        }
        outcome?;
        self.strides[phase as usize] = Some(stride);
        self.generation += generations;
        self.effort += self.effort_of_step(generations);
        self.phase = phase.other();
        Ok(())
    }

    fn effort_of_step(&self, generations: usize) -> f64 {
        let moving = EFFORT_PER_PLANE * self.store.planes as f64;
        let computing = EFFORT_PER_GENERATION * (generations * self.cost) as f64;
        EFFORT_PER_STEP
            + self.stepped.len() as f64 * (moving + computing) * slowdown_of_tiles(self.stepped.len() as f64)
    }

    /// Treats everything in either phase as new.
    fn disturb_all(&mut self) {
        self.stepped.clear();
        self.changes.clear();
        for id in self.store.ids() {
            let is_empty = self.store.is_empty(id, self.phase);
            self.stepped.push(id);
            self.changes.push(if is_empty { Changes::INSIDE } else { Changes::EVERYWHERE });
        }
    }

    /// Lists the tiles that the last step's changes reach. A failure leaves the lists as they were.
    fn wake(&mut self) -> Result<()> {
        // The last step came from the other phase, and the neighbours that it read are those that read it now.
        let readers = self.phase.other();
        let changed = || self.stepped.iter().copied().zip(self.changes.iter().copied());
        for (id, changes) in changed() {
            if changes.intersects(self.store.tiles[id.index()].missing[readers as usize]) {
                self.store.make_neighbours(id, readers, changes)?;
            }
        }

        let tiles = &self.store.tiles[..];
        let woken = changed().map(|(id, changes)| {
            let [horizontal, vertical, diagonal] = tiles[id.index()].links[readers as usize];
            changes.woken([id, horizontal, vertical, diagonal])
        });
        self.woken.fill(tiles.len(), woken);
        self.woken.move_into(&mut self.stepped);
        self.changes.resize(self.stepped.len(), Changes::NONE);

        if self.store.tiles.len() >= self.sweep_at {
            self.store.sweep(&mut self.stepped);
            self.plan_sweep();
        }
        Ok(())
    }

    fn plan_sweep(&mut self) {
        self.sweep_at = 2 * self.store.tiles.len() + SWEEP_SLACK;
    }

    /// Writes the other phase of the tiles that are awake.
    fn compute(&mut self, stride: Stride) {
        let pool = self.setup.workers.pool_if(self.repays_threads());
        let tile_words = self.store.tile_words();
        let TileStore { axes, tiles, places, cells: [resting, moved], halo, .. } = &mut self.store;
        let (source, target) = match self.phase {
            Phase::Resting => (resting, moved),
            Phase::Moved => (moved, resting),
        };
        let kernel = &*self.setup.kernel;
        let from = self.phase;
        let halo = *halo;
        let has_full_tiles = axes.iter().all(|axis| axis.has_full_tiles(halo));
        let inside_walls = &|id: TileId| inside_walls(axes, places[id.index()], from.offset(halo));
        let step = Step { kernel, has_full_tiles, tiles, inside_walls, source, from, halo, stride };
        let whole = Task { ids: &self.stepped, changes: &mut self.changes, target, first: TileId::NONE };
        match pool {
            Some(pool) => pool.install(|| {
                let tasks = whole.split(self.task_size, tile_words).into_par_iter();
                tasks.for_each_init(Windows::new, |windows, task| step.run(task, windows));
            }),
            None => step.run(whole, &mut self.windows),
        }
    }

    fn repays_threads(&self) -> bool {
        self.stepped.len() >= LEAST_TASKS * self.task_size
    }

    /// The generations after which everything repeats, if every tile is asleep.
    fn sleeping_period(&self) -> Option<usize> {
        let [Some(first), Some(second)] = self.strides else { return None };
        if !self.stepped.is_empty() || first.generations != second.generations {
            return None;
        }
        Some(first.generations + second.generations)
    }
}

impl Engine for Tiles {
    fn load(&mut self, state: &State) -> Result<()> {
        let (origin, rows) = state.cells.rows_from_corner(self.setup.rule.topology())?;
        self.store.clear();
        self.store.fill(&rows)?;
        self.origin = origin;
        self.generation.clone_from(&state.generation);
        self.phase = Phase::Resting;
        self.strides = [None; 2];
        self.plan_sweep();
        Ok(())
    }

    fn advance(&mut self, target: &BigUint, deadline: Deadline) -> Result<()> {
        if let Some(period) = self.sleeping_period() {
            self.generation = target - (target - &self.generation) % period;
        }
        // Steps are too short to be handed to the pool one by one.
        let workers = self.setup.workers.clone();
        match workers.pool_if(self.repays_threads()) {
            Some(pool) => pool.install(|| advance_in_slices(self, target, deadline, Self::slice)),
            None => advance_in_slices(self, target, deadline, Self::slice),
        }
    }

    fn generation(&self) -> &BigUint {
        &self.generation
    }

    fn population(&self) -> BigUint {
        // Inside `dispatch`, counting bits is a vector instruction.
        dispatch!(self.setup.kernel.level, _ => self.store.population(self.phase)).into()
    }

    fn bounds(&self) -> Option<Bounds> {
        Some(Bounds::from_extent(&self.origin, self.store.extent(self.phase)?))
    }

    fn snapshot(&mut self) -> Result<State> {
        let rows = self.store.to_rows(self.phase, None);
        Ok(State::new(Cells::Rows(self.origin.clone(), rows), &self.generation))
    }

    fn samples(&mut self, viewport: &Viewport) -> Result<Vec<u8>> {
        let rows = self.store.to_rows(self.phase, viewport.extent_from(&self.origin).as_ref());
        Ok(viewport.samples(&Cells::Rows(self.origin.clone(), rows)))
    }

    fn effort(&self) -> f64 {
        self.effort
    }

    fn is_asleep(&self) -> bool {
        self.sleeping_period().is_some()
    }

    fn memory(&self) -> usize {
        self.store.memory()
    }

    fn kind(&self) -> EngineKind {
        EngineKind::Tiles
    }
}
