//! Searching a box cell by cell, for an oscillator or for a spaceship in any direction.
//!
//! ```text
//! choose the first live cell of the top row
//! while a cell is unknown:
//!     choose the state of one of the first few, and set all that this forces; on a conflict, go back
//!     when a row is complete, and the rows so far have a shorter period:
//!         go back if their last two have been seen before, no further down
//! ```
//!
//! The first line leaves out the copies of a pattern that are moved down, mirrored or begun in another phase. The
//! last rejects lower periods early. A box holds countless still lifes, but the rows below a stable top see only its
//! last two rows, and there are few of those.

mod activity;
mod assignment;
mod limit;
mod space;

use std::sync::Arc;

use glidr_kernel::logic::Map;
use rustc_hash::FxHashMap;

use super::backtrack::{Backtracker, Continuation, Guess, SearchTree};
use crate::base::error::Result;
use crate::base::platform::Allowance;
use crate::find::{Motion, Place};
use assignment::{Assignment, CellState};
use limit::PopulationLimit;
use space::{Space, Variable};

/// A limit of `most_cells` is not for a mirrored box.
pub(super) fn search(
    map: &Map,
    motion: Motion,
    size: [usize; 2],
    is_mirrored: bool,
    most_cells: Option<usize>,
    memory: Allowance,
) -> Result<Backtracker> {
    memory.check("the box", Space::bytes(motion, size))?;
    let space = Arc::new(Space::new(map, motion, size, is_mirrored));
    Ok(Backtracker::new(Box::new(move || Box::new(CellTree::new(space.clone(), most_cells)))))
}

pub(super) fn bytes(motion: Motion, size: [usize; 2]) -> usize {
    Space::bytes(motion, size)
}

/// The next variable is chosen among the generations of so many cells.
const CELLS_TO_CHOOSE_FROM: usize = 7;

/// The search after some choices.
#[derive(Clone, Copy)]
struct PartialSearch {
    known_count: usize,
    first_unknown: Variable,
    /// How many variables at the start of the space's order are known.
    known_in_order: usize,
    /// How many rows are known, and the first variable after the next row.
    whole_rows: usize,
    end_of_next_row: Variable,
    /// A bit for each of the motion's subperiods that those rows have.
    subperiods: u8,
}

/// All that the whole rows mean to those below them.
#[derive(PartialEq, Eq, Hash)]
struct LastRows {
    states: Box<[CellState]>,
    /// Those of all the whole rows.
    subperiods: u8,
    /// The same, if there is a limit.
    populations: Option<Box<[usize]>>,
}

struct CellTree {
    assignment: Assignment,
    /// One for each depth, the root included.
    stages: Vec<PartialSearch>,
    /// For each frontier that still had a subperiod, the fewest rows at which it was reached.
    visited: FxHashMap<LastRows, usize>,
    limit: Option<PopulationLimit>,
}

impl CellTree {
    fn new(space: Arc<Space>, most_cells: Option<usize>) -> Self {
        let limit = most_cells.map(|most| PopulationLimit::new(most, space.motion.period));
        let subperiods = (1 << space.subperiods.len()) - 1;
        let end_of_next_row = space.end_of_row(0);
        let assignment = Assignment::new(space);
        let known_count = assignment.known_count();
        let root = PartialSearch {
            known_count,
            first_unknown: 1,
            known_in_order: 0,
            whole_rows: 0,
            end_of_next_row,
            subperiods,
        };
        Self { assignment, stages: vec![root], visited: FxHashMap::default(), limit }
    }

    fn space(&self) -> &Space {
        &self.assignment.space
    }

    /// Unless the pattern moves sideways, its mirror image would do as well.
    fn can_be_flipped(&self) -> bool {
        self.space().motion.dx == 0 && !self.space().is_mirrored
    }

    fn next_variable(&mut self) -> Variable {
        let Assignment { space, states, activity, .. } = &self.assignment;
        let stage = self.stages.last_mut().expect("the root stays");
        // A frontier stands for all that can follow it only if nothing beyond it has been chosen.
        if stage.subperiods != 0 {
            return stage.first_unknown;
        }
        let is_unknown = |variable: Variable| states[variable as usize] == CellState::Unknown;
        let rest = &space.order[stage.known_in_order..];
        stage.known_in_order += rest.iter().take_while(|&&variable| !is_unknown(variable)).count();

        let mut best = (0, 0);
        for &variable in
            space.order[stage.known_in_order..].iter().take(CELLS_TO_CHOOSE_FROM * space.motion.period)
        {
            let rank = activity.rank(variable) * u32::from(is_unknown(variable));
            best = std::hint::select_unpredictable(rank > best.0, (rank, variable), best);
        }
        best.1
    }

    /// Makes this the first live variable.
    fn begin_with(&mut self, first: Variable) -> bool {
        let space = self.space();
        let column = (first as usize - 1) / space.motion.period;
        let end = space.end_of_row(0);
        // No cell of the top row is nearer to the right edge than this one is to the left.
        let right_end =
            if self.can_be_flipped() { end - (column * space.motion.period) as Variable } else { end };
        let mut dead = (1..first).chain(right_end..end);
        dead.all(|variable| self.assignment.assume(variable, CellState::Dead))
            && self.assignment.assume(first, CellState::Alive)
    }

    /// Those of `subperiods` that row y of generation 0 does not break. The rows up to it must be known.
    fn subperiods_kept(&self, y: usize, mut subperiods: u8) -> u8 {
        let space = self.space();
        let state = |place, generation| self.assignment.states[space.variable(place, generation) as usize];
        for (index, part) in space.subperiods.iter().enumerate() {
            let [dx, dy] = [part.dx as i64, part.dy as i64];
            let comes_back = |x: i64| state([x, y as i64], 0) == state([x - dx, y as i64 - dy], part.period);
            if subperiods >> index & 1 == 1 && !(0..space.columns as i64 + dx).all(comes_back) {
                subperiods &= !(1 << index);
            }
        }
        subperiods
    }

    /// Notes the frontier of a stage that has just completed a row, and says whether that is needless.
    fn revisits(&mut self, stage: PartialSearch) -> bool {
        let space = self.space();
        // Generation 0 is also the last, so many rows further up.
        let Some(first_row) = stage.whole_rows.checked_sub(2 + space.motion.dy) else { return false };
        let variables = space.start_of_row(first_row) as usize..space.start_of_row(stage.whole_rows) as usize;
        let states = &self.assignment.states[variables];
        // This is the root again, with less room.
        if stage.subperiods == self.stages[0].subperiods && !states.contains(&CellState::Alive) {
            return true;
        }
        let in_whole_rows = self.assignment.alive_among(1..space.start_of_row(stage.whole_rows));
        let populations = self.limit.as_ref().map(|limit| limit.spent_on(in_whole_rows));
        let last_rows = LastRows { states: states.into(), subperiods: stage.subperiods, populations };
        let fewest_rows = self.visited.entry(last_rows).or_insert(usize::MAX);
        let is_needless = *fewest_rows <= stage.whole_rows;
        *fewest_rows = stage.whole_rows.min(*fewest_rows);
        is_needless
    }

    /// Takes in the rows that have been completed.
    fn complete_rows(&mut self, stage: &mut PartialSearch) -> Continuation {
        let height = self.space().height;
        let whole_rows = self.space().rows_before(stage.first_unknown);
        // A shorter period's image of the last rows lies below the box.
        let end = if whole_rows == height { height + self.space().motion.dy } else { whole_rows };
        for y in stage.whole_rows..end {
            stage.subperiods = self.subperiods_kept(y, stage.subperiods);
        }
        stage.whole_rows = whole_rows;
        stage.end_of_next_row = self.space().end_of_row(whole_rows);
        match (whole_rows == height, stage.subperiods == 0) {
            (true, true) => Continuation::Goal,
            (true, false) => Continuation::Dead,
            (false, false) if self.revisits(*stage) => Continuation::Seen,
            (false, _) => Continuation::Open { rows: whole_rows },
        }
    }
}

impl SearchTree for CellTree {
    fn list_choices(&mut self, _first: Guess, choices: &mut Vec<Guess>) {
        if self.stages.len() > 1 {
            // A choice is a variable, and in its lowest bit whether that is alive.
            let variable = self.next_variable();
            return choices.extend([2 * variable + 1, 2 * variable]);
        }
        let space = self.space();
        let Motion { period, dx, dy } = space.motion;
        let columns = if self.can_be_flipped() { space.width.div_ceil(2) } else { space.columns };
        // An oscillator fits its box whichever phase comes first.
        let step = if dx == 0 && dy == 0 { period } else { 1 };
        choices.extend((1..=(columns * period) as Variable).step_by(step));
    }

    fn back_to(&mut self, depth: usize) {
        self.stages.truncate(depth + 1);
        self.assignment.back_to(self.stages[depth].known_count);
    }

    fn choose(&mut self, choice: Guess) -> Continuation {
        let mut stage = self.stages[self.stages.len() - 1];
        let is_possible = if self.stages.len() == 1 {
            self.begin_with(choice)
        } else {
            self.assignment.assume(choice / 2, CellState::of(choice % 2 == 1))
        };
        if !is_possible {
            return Continuation::Dead;
        }
        if let Some(limit) = &mut self.limit
            && !limit.allows(self.stages.len(), self.assignment.alive_since(stage.known_count))
        {
            return Continuation::Dead;
        }
        let rest = &self.assignment.states[stage.first_unknown as usize..];
        stage.first_unknown +=
            rest.iter().take_while(|&&state| state != CellState::Unknown).count() as Variable;
        stage.known_count = self.assignment.known_count();
        let node = if stage.first_unknown < stage.end_of_next_row {
            Continuation::Open { rows: stage.whole_rows }
        } else {
            self.complete_rows(&mut stage)
        };
        self.stages.push(stage);
        node
    }

    /// Its few frontiers are remembered as they are met.
    fn remember_path(&mut self) {}

    fn forget_beyond(&mut self, bytes: usize) {
        /// The allocator's and the map's share.
        const OVERHEAD: usize = 80;
        let bytes_of =
            |rows: &LastRows| rows.states.len() + rows.populations.as_deref().map_or(0, size_of_val);
        let frontier_bytes = self.visited.keys().next().map_or(0, |rows| bytes_of(rows) + OVERHEAD);
        if self.visited.len() * frontier_bytes > bytes {
            self.visited = FxHashMap::default();
        }
    }

    fn cells(&self) -> Vec<Place> {
        let space = self.space();
        let places = (0..space.height as i64).flat_map(|y| (0..space.width as i64).map(move |x| [x, y]));
        places
            .filter(|&place| self.assignment.states[space.variable(place, 0) as usize] == CellState::Alive)
            .collect()
    }
}
