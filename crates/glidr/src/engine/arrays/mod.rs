//! Many boards of one size, as arrays of states.
//!
//! Most jobs go to the [lanes], which step every cell of eight boards with each byte of a vector. A job that
//! an engine does better, such as a long run of a large board, goes to a [`Simulation`], a board at a time.

mod lanes;
mod settings;
#[cfg(test)]
mod tests;

use std::sync::atomic::AtomicBool;

use rayon::prelude::*;

use super::Options;
use super::simulation::Simulation;
use crate::base::error::{Error, Result};
use crate::base::platform::Workers;
use crate::pattern::Pattern;
use crate::rule::Rule;
use lanes::{BOARDS_IN_BYTE, Lanes};
use settings::BoardGroup;
pub use settings::{Boards, Edges};

/// Fewer cell updates than this are done before threads have started.
const LEAST_WORK_FOR_THREADS: u64 = 1 << 22;

impl Boards {
    /// Boards that wrap, on all cores. The rule must not have a grid of its own.
    pub fn new(rule: &Rule, width: usize, height: usize) -> Result<Self> {
        if !rule.topology().is_unbounded() {
            return Err(Error::invalid(format!(
                "the boards have their own size and edges, so give the rule as {}, with no grid",
                rule.on_the_plane()
            )));
        }
        rule.check_true_states()?;
        if width.checked_mul(height).is_none() {
            return Err(Error::too_large(format!("no memory can hold a board of {width}x{height}")));
        }
        Ok(Self { rule: rule.clone(), width, height, edges: Edges::Wrap, options: Options::new() })
    }

    /// With these edges.
    #[must_use]
    pub fn edges(self, edges: Edges) -> Self {
        Self { edges, ..self }
    }

    /// Uses at most this many threads, from 1 to 1,024.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { options: self.options.threads(threads), ..self }
    }

    /// The boards so many generations later.
    pub fn evolve(&self, states: &[u8], generations: u64) -> Result<Vec<u8>> {
        let mut later = vec![0; states.len()];
        self.evolve_into(states, generations, &mut later, &AtomicBool::new(false))?;
        Ok(later)
    }

    /// All the boards at generation 0, then all of them at generation 1, and so on up to `generations`.
    pub fn trajectory(&self, states: &[u8], generations: usize) -> Result<Vec<u8>> {
        let bytes = states.len().saturating_mul(generations.saturating_add(1));
        self.options.allowance().check("the trajectory", bytes)?;
        let mut trajectory = vec![0; bytes];
        self.trajectory_into(states, &mut trajectory, &AtomicBool::new(false))?;
        Ok(trajectory)
    }

    /// Like [`evolve`](Self::evolve), into a buffer as long as `states`. It stops soon after any thread sets
    /// `cancelled`, and says whether it went all the way.
    pub fn evolve_into(
        &self,
        states: &[u8],
        generations: u64,
        later: &mut [u8],
        cancelled: &AtomicBool,
    ) -> Result<bool> {
        if later.len() != states.len() {
            return Err(Error::invalid("the result must be as long as the boards"));
        }
        self.run(states, generations, later, cancelled)
    }

    /// Like [`trajectory`](Self::trajectory), for as many generations as fill the buffer. It stops as
    /// [`evolve_into`](Self::evolve_into) does.
    pub fn trajectory_into(
        &self,
        states: &[u8],
        trajectory: &mut [u8],
        cancelled: &AtomicBool,
    ) -> Result<bool> {
        if trajectory.len() < states.len() || !trajectory.len().is_multiple_of(states.len()) {
            return Err(Error::invalid("a trajectory must be a whole number of times as long as the boards"));
        }
        let (first, later) = trajectory.split_at_mut(states.len());
        first.copy_from_slice(states);
        self.run(states, 1, later, cancelled)
    }

    fn area(&self) -> usize {
        self.width * self.height
    }

    /// Fills `later` with the boards as they are after each `interval`.
    fn run<'a>(
        &'a self,
        states: &[u8],
        interval: u64,
        later: &mut [u8],
        cancelled: &AtomicBool,
    ) -> Result<bool> {
        if states.is_empty() {
            return Ok(true);
        }
        if !states.len().is_multiple_of(self.area()) {
            let Self { width, height, .. } = self;
            return Err(Error::invalid(format!(
                "{} cells do not make boards of {width}x{height}",
                states.len()
            )));
        }
        let count = states.len() / self.area();
        let grid = self.grid_for_engines(count, interval)?;
        let workers = Workers::new(self.options.threads);
        let is_long = (later.len() as u64).saturating_mul(interval) >= LEAST_WORK_FOR_THREADS;
        let threads = if is_long { workers.count() } else { 1 };

        let boards_in_batch = match grid {
            Some(_) => 1,
            None => Lanes::best_capacity(self, count.div_ceil(threads)),
        };
        let batches = batches(states, later, boards_in_batch * self.area());
        // Threads take whole batches, unless there are too few for them all.
        let pool = workers.pool_if(is_long && batches.len() > 1);
        let options = self.options.clone().threads(threads / batches.len());
        let run_batch = |lanes: &mut Option<Lanes<'a>>, batch: BoardGroup| match (&grid, lanes) {
            (Some(grid), _) => self.simulate(batch, grid, &options, interval, cancelled),
            (None, Some(lanes)) => lanes.run(batch, interval, cancelled),
            (None, lanes) => lanes.insert(Lanes::new(self, boards_in_batch)?).run(batch, interval, cancelled),
        };
        let finished: Result<Vec<bool>> = match pool {
            Some(pool) => pool.install(|| batches.into_par_iter().map_init(|| None, run_batch).collect()),
            None => {
                let mut lanes = None;
                batches.into_iter().map(|batch| run_batch(&mut lanes, batch)).collect()
            }
        };
        Ok(!finished?.contains(&false))
    }

    /// The rule on a grid like a board, if the engines should take the job.
    fn grid_for_engines(&self, count: usize, interval: u64) -> Result<Option<Rule>> {
        let must = self.rule.needs_rectangles();
        if !must && !self.suits_engines(count, interval) {
            return Ok(None);
        }
        let Self { width, height, rule, edges, .. } = self;
        let letter = if *edges == Edges::Wrap { 'T' } else { 'P' };
        // Beyond the walls of a grid lies the background, which B0 brings to life.
        let has_live_walls = *edges == Edges::Dead && rule.has_b0();
        let size = [*width, *height].map(|side| Some(side as u64));
        match rule.on_grid(&format!("{letter}{width},{height}")) {
            Ok(grid) if grid.grid_size() == size && !has_live_walls => Ok(Some(grid)),
            _ if !must => Ok(None),
            Ok(_) => {
                Err(Error::unsupported(format!("{rule} does not run on such boards of {width}x{height}")))
            }
            Err(error) => Err(error),
        }
    }

    /// Engines take long to start. In return they skip what is settled, leap over cycles, fill their
    /// vectors with one board, and keep a large board in the cache.
    fn suits_engines(&self, count: usize, interval: u64) -> bool {
        let leaves_lanes_empty = count < BOARDS_IN_BYTE && self.area() >= 64 * 64 && interval >= 256;
        let outgrows_cache = self.area() >= 256 * 256 && interval >= 64;
        leaves_lanes_empty || outgrows_cache || interval >= 1 << 22
    }

    fn simulate(
        &self,
        board: BoardGroup,
        grid: &Rule,
        options: &Options,
        interval: u64,
        cancelled: &AtomicBool,
    ) -> Result<bool> {
        let pattern = Pattern::from_true_states(board.start, self.width, grid)?;
        let [x, y] = grid.topology().corner().map(Into::into);
        let mut simulation = Simulation::new(pattern, options)?;
        for later in board.later {
            if !simulation.advance_unless(interval, cancelled)? {
                return Ok(false);
            }
            later.copy_from_slice(&simulation.pattern()?.true_states(&x, &y, self.width, self.height)?);
        }
        Ok(true)
    }
}

/// Cuts the boards, and each of their later copies, into batches of so many cells.
fn batches<'a>(states: &'a [u8], later: &'a mut [u8], cells: usize) -> Vec<BoardGroup<'a>> {
    let mut batches: Vec<_> =
        states.chunks(cells).map(|start| BoardGroup { start, later: Vec::new() }).collect();
    for generation in later.chunks_exact_mut(states.len()) {
        for (batch, part) in batches.iter_mut().zip(generation.chunks_mut(cells)) {
            batch.later.push(part);
        }
    }
    batches
}
