//! A depth-first search through the rules.
//!
//! ```text
//! for each generation:
//!     list the transition of each cell in or next to the pattern
//!     try both values of each that is still undecided
//!     go back if the pattern has died, is too large, has come back too soon, or is too far from where it must end
//! in the last generation there is no choice, since each cell must become what it was at the start
//! ```
//!
//! One such search would spend for ever under its first few choices. So it makes many short attempts, in random orders.
//! Their lengths follow Luby's sequence, so that in the end one is long enough to try every rule.

use std::ops::ControlFlow;

use glidr_kernel::logic::{Map, offset_of_bit};

use super::question::{Decisions, RuleQuestion};
use crate::base::error::Result;
use crate::base::platform::GoesOn;
use crate::find::portfolio::{Method, TurnEnd};
use crate::find::{Place, luby};
use crate::rule::Transition;

/// The pattern may stray so far from the straight way to its goal.
const MARGIN: i64 = 64;
/// Few births and survivals make small patterns, so those are tried first more often.
const SHARE_ALIVE_FIRST: f32 = 0.3;
const STEPS_BETWEEN_LOOKS: u64 = 1024;
const STEPS_IN_SHORTEST_ATTEMPT: u64 = 4096;
const STEPS_IN_UNIT_OF_WORK: u64 = 2;

/// A cell's place in the grid, row by row.
type GridIndex = usize;

/// A cell in or next to the pattern, and the number of its transition.
type Exposed = (GridIndex, u8);

type WalkEnd = TurnEnd<Decisions>;

pub(super) struct RuleWalk<'a> {
    question: &'a RuleQuestion,
    transition_of_case: [u8; Map::CASES],
    /// Of the pattern, and of the grid.
    size: [i64; 2],
    side: usize,
    /// Where the pattern's (0, 0) is, in x and in y.
    inset: i64,
    /// All zeros between generations.
    cases: Vec<u16>,
    start: Vec<GridIndex>,
    is_in_start: Vec<bool>,
    decisions: Decisions,
    found: Vec<Decisions>,
    random: fastrand::Rng,
    most_cells: usize,
    attempts: u64,
    steps_left: u64,
    /// Whether a pattern was passed over for its size.
    is_cut: bool,
}

impl<'a> RuleWalk<'a> {
    /// The population may rise by `extra_cells`.
    pub fn new(question: &'a RuleQuestion, extra_cells: Option<usize>, seed: u64) -> Self {
        let motion = question.motion;
        let inset = (motion.period as i64).min(motion.dx.max(motion.dy) as i64 + MARGIN) + 2;
        let size = question.cells.corners().size();
        let side = (size[0].max(size[1]) + 2 * inset) as usize;
        Self {
            question,
            transition_of_case: std::array::from_fn(|case| Transition::of_case(case).index() as u8),
            size,
            side,
            inset,
            cases: Vec::new(),
            start: question
                .cells
                .places()
                .map(|[x, y]| (y + inset) as usize * side + (x + inset) as usize)
                .collect(),
            is_in_start: Vec::new(),
            decisions: question.given,
            found: Vec::new(),
            random: fastrand::Rng::with_seed(seed),
            most_cells: extra_cells.map_or(usize::MAX, |extra| question.cells.len() + extra),
            attempts: 0,
            steps_left: 0,
            is_cut: false,
        }
    }

    /// `cells` are those of generation `time`.
    fn advance(&mut self, cells: &[GridIndex], time: usize, goes_on: GoesOn) -> ControlFlow<WalkEnd> {
        let exposed = self.exposed(cells);
        let mut counts = [0u16; Transition::COUNT];
        let mut undecided = Vec::new();
        let mut population = 0;
        for &(_, transition) in &exposed {
            let decision = self.decisions[usize::from(transition)];
            population += usize::from(decision == Some(true));
            if decision.is_none() {
                if counts[usize::from(transition)] == 0 {
                    undecided.push((transition, 0));
                }
                counts[usize::from(transition)] = counts[usize::from(transition)].saturating_add(1);
            }
        }
        if time + 1 == self.question.motion.period {
            return if population <= self.start.len() {
                self.come_back(&exposed)
            } else {
                ControlFlow::Continue(())
            };
        }
        for (transition, count) in &mut undecided {
            *count = counts[usize::from(*transition)].into();
        }
        self.decide(&exposed, &undecided, population, time + 1, goes_on)
    }

    fn take_step(&mut self, goes_on: GoesOn) -> ControlFlow<WalkEnd> {
        if self.steps_left == 0 || (self.steps_left.is_multiple_of(STEPS_BETWEEN_LOOKS) && !goes_on()) {
            return ControlFlow::Break(TurnEnd::Unfinished);
        }
        self.steps_left -= 1;
        ControlFlow::Continue(())
    }

    fn exposed(&mut self, cells: &[GridIndex]) -> Vec<Exposed> {
        let mut exposed = Vec::with_capacity(9 * cells.len());
        for &cell in cells {
            for bit in 0..9 {
                let (dx, dy) = offset_of_bit(bit);
                let seer = cell.wrapping_add_signed(-(dy * self.side as i64 + dx) as isize);
                if self.cases[seer] == 0 {
                    exposed.push((seer, 0));
                }
                self.cases[seer] |= 1 << bit;
            }
        }
        for (cell, transition) in &mut exposed {
            *transition = self.transition_of_case[usize::from(std::mem::take(&mut self.cases[*cell]))];
        }
        exposed
    }

    /// Tries every choice of the `undecided` transitions, which come with their numbers of cells. Those that are
    /// decided give generation `time` this `population`.
    fn decide(
        &mut self,
        exposed: &[Exposed],
        undecided: &[(u8, usize)],
        population: usize,
        time: usize,
        goes_on: GoesOn,
    ) -> ControlFlow<WalkEnd> {
        if population > self.most_cells {
            self.is_cut = true;
            return ControlFlow::Continue(());
        }
        let Some((&(transition, count), later)) = undecided.split_first() else {
            let lives = |&&(_, transition): &&Exposed| self.decisions[usize::from(transition)] == Some(true);
            let next: Vec<_> = exposed.iter().filter(lives).map(|&(cell, _)| cell).collect();
            self.take_step(goes_on)?;
            return if self.may_come_back(&next, time) {
                self.advance(&next, time, goes_on)
            } else {
                ControlFlow::Continue(())
            };
        };
        let first = self.random.f32() < SHARE_ALIVE_FIRST;
        for lives in [first, !first] {
            self.decisions[usize::from(transition)] = Some(lives);
            self.decide(exposed, later, population + if lives { count } else { 0 }, time, goes_on)?;
        }
        self.decisions[usize::from(transition)] = None;
        ControlFlow::Continue(())
    }

    fn may_come_back(&mut self, cells: &[GridIndex], time: usize) -> bool {
        let place_of =
            |cell: &GridIndex| [cell % self.side, cell / self.side].map(|at| at as i64 - self.inset);
        let Some(first) = cells.first().map(place_of) else { return false };
        let widen = |[least, most]: [Place; 2], [x, y]: Place| {
            [[least[0].min(x), least[1].min(y)], [most[0].max(x), most[1].max(y)]]
        };
        let [least, most] = cells.iter().map(place_of).fold([first; 2], widen);

        let size = self.size;
        let time_left = (self.question.motion.period - time) as i64;
        let can_reach = |goal: &Place| {
            (0..2).all(|axis| {
                least[axis] - time_left <= goal[axis] && goal[axis] + size[axis] - 1 <= most[axis] + time_left
            })
        };
        let is_start =
            cells.len() == self.start.len() && cells.iter().all(|&cell| self.was_in_start(cell, least));
        if is_start || !self.question.displacements.iter().any(can_reach) {
            return false;
        }
        let is_at_edge =
            least.iter().chain(&most).any(|at| !(2..self.side as i64 - 2).contains(&(at + self.inset)));
        self.is_cut |= is_at_edge;
        !is_at_edge
    }

    /// Whether the cell is alive in the start, once that has moved so far.
    fn was_in_start(&self, cell: GridIndex, [dx, dy]: Place) -> bool {
        let earlier = cell.wrapping_add_signed(-(dy * self.side as i64 + dx) as isize);
        self.is_in_start.get(earlier) == Some(&true)
    }

    fn come_back(&mut self, exposed: &[Exposed]) -> ControlFlow<WalkEnd> {
        for &displacement in &self.question.displacements {
            let mut decisions = self.decisions;
            let mut population = 0;
            let agrees = exposed.iter().all(|&(cell, transition)| {
                let must_live = self.was_in_start(cell, displacement);
                population += usize::from(must_live);
                *decisions[usize::from(transition)].get_or_insert(must_live) == must_live
            });
            if agrees && population == self.start.len() && !self.found.contains(&decisions) {
                self.found.push(decisions);
                return ControlFlow::Break(TurnEnd::Found(decisions));
            }
        }
        ControlFlow::Continue(())
    }
}

impl Method<Decisions> for RuleWalk<'_> {
    /// One attempt, in another order than the last.
    fn take_turn(&mut self, work: &mut u64, goes_on: GoesOn) -> Result<TurnEnd<Decisions>> {
        if self.cases.is_empty() {
            self.cases = vec![0; self.side * self.side];
            self.is_in_start = vec![false; self.side * self.side];
            for &cell in &self.start {
                self.is_in_start[cell] = true;
            }
        }
        self.attempts += 1;
        let steps = STEPS_IN_SHORTEST_ATTEMPT * luby(self.attempts);
        self.steps_left = steps;
        self.decisions = self.question.given;
        self.is_cut = false;
        let end = match self.advance(&self.start.clone(), 0, goes_on) {
            ControlFlow::Break(end) => end,
            ControlFlow::Continue(()) if self.is_cut => TurnEnd::GivenUp,
            ControlFlow::Continue(()) => TurnEnd::Exhausted,
        };
        *work += (steps - self.steps_left) / STEPS_IN_UNIT_OF_WORK;
        Ok(end)
    }

    fn bytes(&self) -> usize {
        self.side * self.side * (size_of::<u16>() + size_of::<bool>())
    }
}
