//! One depth-first search through the rules.
//!
//! ```text
//! for each generation:
//!     list the transition of each cell in or next to the pattern
//!     try both values of each that is still undecided
//!     go back if the pattern has died, is too large, has come back too soon, or is too far from where it must end
//! in the last generation there is no choice, since each cell must become what it was at the start
//! ```

use std::ops::ControlFlow;

use glidr_kernel::logic::{Map, offset_of_bit};

use super::{Decisions, RuleQuestion};
use crate::base::platform::GoesOn;
use crate::find::Place;
use crate::rule::Transition;

/// The pattern may stray so far from the straight way to its goal.
const MARGIN: i64 = 64;
/// Few births and survivals make small patterns, so those are tried first more often.
const SHARE_ALIVE_FIRST: f32 = 0.3;
const STEPS_BETWEEN_LOOKS: u64 = 1024;

/// A cell's place in the grid, row by row.
type GridIndex = usize;

/// A cell in or next to the pattern, and the number of its transition.
type Exposed = (GridIndex, u8);

pub(super) enum WalkEnd {
    Found,
    /// Every rule has been tried, unless some were passed over for their size.
    Exhausted {
        is_cut: bool,
    },
    OutOfSteps,
}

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
    /// After a search that has found a rule, its transitions.
    pub decisions: Decisions,
    random: fastrand::Rng,
    most_cells: usize,
    steps_left: u64,
    is_cut: bool,
}

impl<'a> RuleWalk<'a> {
    pub fn side_for(question: &RuleQuestion) -> usize {
        let [width, height] = question.cells.corners().size();
        (width.max(height) + 2 * Self::inset_for(question)) as usize
    }

    fn inset_for(question: &RuleQuestion) -> i64 {
        let motion = question.motion;
        (motion.period as i64).min(motion.dx.max(motion.dy) as i64 + MARGIN) + 2
    }

    pub fn new(question: &'a RuleQuestion) -> Self {
        let side = Self::side_for(question);
        let inset = Self::inset_for(question);
        let start: Vec<_> = question
            .cells
            .places()
            .map(|[x, y]| (y + inset) as usize * side + (x + inset) as usize)
            .collect();
        let mut is_in_start = vec![false; side * side];
        for &cell in &start {
            is_in_start[cell] = true;
        }
        Self {
            question,
            transition_of_case: std::array::from_fn(|case| Transition::of_case(case).index() as u8),
            size: question.cells.corners().size(),
            side,
            inset,
            cases: vec![0; side * side],
            start,
            is_in_start,
            decisions: question.given,
            random: fastrand::Rng::with_seed(0),
            most_cells: 0,
            steps_left: 0,
            is_cut: false,
        }
    }

    /// Looks for a rule that `is_new`, in an order that follows from the seed. Also returns the steps that it took.
    pub fn search(
        &mut self,
        seed: u64,
        most_cells: usize,
        steps: u64,
        caller: &mut Caller,
    ) -> (WalkEnd, u64) {
        self.decisions = self.question.given;
        self.random.seed(seed);
        self.most_cells = most_cells;
        self.steps_left = steps;
        self.is_cut = false;
        let ending = match self.advance(&self.start.clone(), 0, caller) {
            ControlFlow::Break(ending) => ending,
            ControlFlow::Continue(()) => WalkEnd::Exhausted { is_cut: self.is_cut },
        };
        (ending, steps - self.steps_left)
    }

    /// `cells` are those of generation `time`.
    fn advance(&mut self, cells: &[GridIndex], time: usize, caller: &mut Caller) -> ControlFlow<WalkEnd> {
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
                self.come_back(&exposed, caller)
            } else {
                ControlFlow::Continue(())
            };
        }
        for (transition, count) in &mut undecided {
            *count = counts[usize::from(*transition)].into();
        }
        self.decide(&exposed, &undecided, population, time + 1, caller)
    }

    fn take_step(&mut self, caller: &mut Caller) -> ControlFlow<WalkEnd> {
        if self.steps_left == 0
            || (self.steps_left.is_multiple_of(STEPS_BETWEEN_LOOKS) && !(caller.goes_on)())
        {
            return ControlFlow::Break(WalkEnd::OutOfSteps);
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
        caller: &mut Caller,
    ) -> ControlFlow<WalkEnd> {
        if population > self.most_cells {
            self.is_cut = true;
            return ControlFlow::Continue(());
        }
        let Some((&(transition, count), later)) = undecided.split_first() else {
            let lives = |&&(_, transition): &&Exposed| self.decisions[usize::from(transition)] == Some(true);
            let next: Vec<_> = exposed.iter().filter(lives).map(|&(cell, _)| cell).collect();
            self.take_step(caller)?;
            return if self.may_come_back(&next, time) {
                self.advance(&next, time, caller)
            } else {
                ControlFlow::Continue(())
            };
        };
        let first = self.random.f32() < SHARE_ALIVE_FIRST;
        for lives in [first, !first] {
            self.decisions[usize::from(transition)] = Some(lives);
            self.decide(exposed, later, population + if lives { count } else { 0 }, time, caller)?;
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

    fn come_back(&mut self, exposed: &[Exposed], caller: &mut Caller) -> ControlFlow<WalkEnd> {
        for &displacement in &self.question.displacements {
            let mut decisions = self.decisions;
            let mut population = 0;
            let agrees = exposed.iter().all(|&(cell, transition)| {
                let must_live = self.was_in_start(cell, displacement);
                population += usize::from(must_live);
                *decisions[usize::from(transition)].get_or_insert(must_live) == must_live
            });
            if agrees && population == self.start.len() && (caller.is_new)(&decisions) {
                self.decisions = decisions;
                return ControlFlow::Break(WalkEnd::Found);
            }
        }
        ControlFlow::Continue(())
    }
}

/// What a search asks its caller.
pub(super) struct Caller<'a> {
    pub goes_on: GoesOn<'a>,
    pub is_new: &'a dyn Fn(&Decisions) -> bool,
}
