//! A SAT solver that knows the rule.
//!
//! It is a *conflict-driven* solver, as all fast ones are:
//!
//! ```text
//! until every variable has a state:
//!     assign all that the constraints force                                       cells, clauses
//!     on a conflict, learn a clause that rules out its cause, and jump back       learn
//!     otherwise decide the variable that has been in most conflicts lately        order
//! ```
//!
//! Two things suit it to Life. A cell's rule is [one constraint](cells), and not hundreds of clauses. And a decision
//! takes the state that its variable had in the largest assignment without a conflict, which Armin Biere calls its
//! *target phase*. So the parts of a board that are solved stay solved, while the solver works on the rest.

mod cells;
mod clauses;
mod learn;
mod order;
#[cfg(test)]
mod tests;
mod trail;

use std::sync::Arc;

use super::luby;
use super::transitions::{CELLS, CubeTable};
use crate::base::platform::GoesOn;
use cells::CellConstraints;
use clauses::Clauses;
use learn::{Learner, Reasons};
use order::VariableOrder;
use trail::{Lit, Reason, Trail};

/// As in DIMACS: variables count from 1, and a negative one is false, or dead.
pub(super) type Literal = i32;

/// About what a variable and its cell's constraint take, and a short clause.
pub(super) const BYTES_PER_CELL: usize = 400;
pub(super) const BYTES_PER_CLAUSE: usize = 64;

/// Each conflict counts for this share of the next in the order of the variables.
const DECAY: f64 = 0.98;
/// In conflicts. The waits between restarts follow Luby's sequence, and the others grow steadily.
const RESTART_UNIT: u64 = 512;
const NEW_TARGET_UNIT: u64 = 1000;
const CLEARANCE_UNIT: u64 = 1200;
const CONFLICTS_BETWEEN_LOOKS: u64 = 32;

/// Something that is done again and again, after ever more conflicts.
#[derive(Default)]
struct Schedule {
    times_done: u64,
    done_at: u64,
}

impl Schedule {
    /// `wait` is given the number of the next time, counted from 1.
    fn is_due(&mut self, conflicts: u64, wait: fn(u64) -> u64) -> bool {
        let is_due = conflicts >= self.done_at + wait(self.times_done + 1);
        if is_due {
            *self = Self { times_done: self.times_done + 1, done_at: conflicts };
        }
        is_due
    }
}

pub(super) struct SatSolver {
    trail: Trail,
    /// How many literals of the trail the constraints have taken in.
    noted: usize,
    cells: CellConstraints,
    clauses: Clauses,
    order: VariableOrder,
    learner: Learner,
    is_refuted: bool,
    /// The last state of each variable, and its state in the largest assignment without a conflict, of so many.
    saved_phases: Vec<bool>,
    target_phases: Vec<Option<bool>>,
    target_length: usize,
    conflicts: u64,
    restarts: Schedule,
    new_targets: Schedule,
    clearances: Schedule,
    /// It breaks ties among the variables. Without it the first comes first.
    random: Option<fastrand::Rng>,
}

fn lit_of(literal: Literal) -> Lit {
    Lit::new(literal.unsigned_abs() as usize, literal > 0)
}

impl SatSolver {
    /// The table is that of the rule of [`add_cell`](Self::add_cell). Solvers with different seeds go different ways.
    pub fn new(table: &Arc<CubeTable>, variables: usize, seed: u64) -> Self {
        let mut solver = Self {
            trail: Trail::default(),
            noted: 0,
            cells: CellConstraints::new(table.clone()),
            clauses: Clauses::default(),
            order: VariableOrder::default(),
            learner: Learner::default(),
            is_refuted: false,
            saved_phases: Vec::new(),
            target_phases: Vec::new(),
            target_length: 0,
            conflicts: 0,
            restarts: Schedule::default(),
            new_targets: Schedule::default(),
            clearances: Schedule::default(),
            random: (seed > 0).then(|| fastrand::Rng::with_seed(seed)),
        };
        for _ in 0..=variables {
            solver.new_variable();
        }
        solver.trail.assign(Lit::new(0, false), Reason::Decision);
        solver.propagate();
        solver
    }

    /// It is tried as false first.
    pub fn new_variable(&mut self) -> Literal {
        let variable = self.trail.add_variable();
        self.cells.add_variable();
        self.clauses.add_variable();
        self.learner.add_variable();
        self.order
            .add_variable(self.random.as_mut().map_or(0.5 / (1.0 + variable as f64), fastrand::Rng::f64));
        self.saved_phases.push(false);
        self.target_phases.push(None);
        variable as Literal
    }

    /// A literal that is never true.
    pub fn new_falsehood(&mut self) -> Literal {
        let variable = self.new_variable();
        self.add(&[-variable]);
        variable
    }

    /// One of the literals must be true.
    pub fn add(&mut self, clause: &[Literal]) {
        self.undo_decisions();
        let mut open = std::mem::take(&mut self.learner.clause);
        open.clear();
        open.extend(clause.iter().copied().map(lit_of).filter(|&literal| !self.trail.is_true(!literal)));
        open.sort_unstable();
        open.dedup();
        let is_true = open.iter().any(|&literal| self.trail.is_true(literal))
            || open.windows(2).any(|pair| pair[0] == !pair[1]);
        match open[..] {
            _ if is_true || self.is_refuted => {}
            [] => self.is_refuted = true,
            [only] => {
                self.trail.assign(only, Reason::Decision);
                self.is_refuted = self.propagate().is_some();
            }
            _ => _ = self.clauses.add(&open, 0),
        }
        self.learner.clause = open;
    }

    /// The last of the ten variables must be the successor of the other nine. 0 stands for a cell whose state is known,
    /// and `alive` has a bit for each of those that is alive.
    pub fn add_cell(&mut self, variables: [Literal; CELLS], alive: u16) {
        self.undo_decisions();
        self.is_refuted = self.is_refuted
            || self.cells.add(variables.map(Literal::unsigned_abs), alive, &mut self.trail).is_some()
            || self.propagate().is_some();
    }

    /// The two of at least one pair must differ.
    pub fn add_difference(&mut self, pairs: impl IntoIterator<Item = [Literal; 2]>) {
        let mut differences = Vec::new();
        for [one, other] in pairs.into_iter().filter(|[one, other]| one != other) {
            let differs = self.new_variable();
            self.add(&[-differs, one, other]);
            self.add(&[-differs, -one, -other]);
            differences.push(differs);
        }
        self.add(&differences);
    }

    /// At most so many of the literals may be true.
    pub fn add_limit(&mut self, literals: &[Literal], most: usize) {
        if most < literals.len() {
            let more_than = self.count(literals, most + 1);
            self.add(&[-more_than[most]]);
        }
    }

    /// About what [`add_limit`](Self::add_limit) takes.
    pub fn bytes_of_limit(literals: usize, most: usize) -> usize {
        if most < literals { literals.saturating_mul(2 * BYTES_PER_CLAUSE * (most + 8)) } else { 0 }
    }

    /// Adds a totalizer. Its output i is true if more than i of the literals are, for each i below `limit`.
    pub fn count(&mut self, literals: &[Literal], limit: usize) -> Vec<Literal> {
        if literals.len() <= 1 {
            return literals.to_vec();
        }
        let (left, right) = literals.split_at(literals.len() / 2);
        let [left, right] = [left, right].map(|half| self.count(half, limit));
        let sum: Vec<Literal> = (0..limit.min(literals.len())).map(|_| self.new_variable()).collect();
        let fewer = |outputs: &[Literal], count: usize| count.checked_sub(1).map(|index| -outputs[index]);
        let mut clause = Vec::new();
        for in_left in 0..=left.len() {
            for in_right in
                (0..=right.len()).filter(|in_right| (1..=sum.len()).contains(&(in_left + in_right)))
            {
                clause.clear();
                clause.extend([fewer(&left, in_left), fewer(&right, in_right)].into_iter().flatten());
                clause.push(sum[in_left + in_right - 1]);
                self.add(&clause);
            }
        }
        sum
    }

    /// Whether there is a solution. `None` if so many conflicts were not enough to tell, or it was stopped; another
    /// call then goes on from there.
    pub fn solve(&mut self, conflicts: u64, goes_on: GoesOn) -> Option<bool> {
        let last_conflict = self.conflicts.saturating_add(conflicts);
        while !self.is_refuted {
            if let Some(conflict) = self.propagate() {
                self.learn(conflict);
                let must_look = self.conflicts.is_multiple_of(CONFLICTS_BETWEEN_LOOKS);
                if !self.is_refuted && (self.conflicts >= last_conflict || (must_look && !goes_on())) {
                    return None;
                }
            } else if self.clearances.is_due(self.conflicts, |number| CLEARANCE_UNIT * number.isqrt()) {
                self.back_to(0);
                self.clauses.clear_out(&self.trail);
            } else if !self.decide() {
                return Some(true);
            }
        }
        Some(false)
    }

    /// In the solution that has just been found.
    pub fn is_true(&self, literal: Literal) -> bool {
        self.trail.is_true(lit_of(literal))
    }

    pub fn conflicts(&self) -> u64 {
        self.conflicts
    }

    pub fn bytes(&self) -> usize {
        self.saved_phases.len() * BYTES_PER_CELL + self.clauses.bytes()
    }

    /// Returns a conflict.
    fn propagate(&mut self) -> Option<Reason> {
        while let Some(&literal) = self.trail.literals.get(self.noted) {
            self.noted += 1;
            let conflict = self
                .cells
                .note(literal, &mut self.trail)
                .or_else(|| self.clauses.note(literal, &mut self.trail));
            if conflict.is_some() {
                return conflict;
            }
        }
        None
    }

    fn learn(&mut self, conflict: Reason) {
        self.conflicts += 1;
        let Some(&without_conflict) = self.trail.decisions.last() else {
            self.is_refuted = true;
            return;
        };
        // An old target may be a dead end.
        if self.new_targets.is_due(self.conflicts, |number| NEW_TARGET_UNIT * number) {
            self.target_length = 0;
        }
        if without_conflict > self.target_length {
            self.target_length = without_conflict;
            for literal in &self.trail.literals[..without_conflict] {
                self.target_phases[literal.variable()] = Some(literal.is_positive());
            }
        }

        let mut reasons = Reasons { trail: &self.trail, cells: &self.cells, clauses: &mut self.clauses };
        let glue = self.learner.learn(conflict, &mut reasons, &mut self.order);
        self.order.decay(DECAY);
        self.back_to(self.learner.clause.get(1).map_or(0, |literal| self.trail.level_of(literal.variable())));
        let clause = &self.learner.clause;
        let reason = if clause.len() > 1 { self.clauses.add(clause, glue) } else { Reason::Decision };
        self.trail.assign(clause[0], reason);
    }

    /// Returns false if no variable is free.
    fn decide(&mut self) -> bool {
        let Some(variable) = self.order.best(|variable| self.trail.is_free(variable)) else { return false };
        if self.restarts.is_due(self.conflicts, |number| RESTART_UNIT * luby(number)) {
            // The decisions that would be made again may as well stay.
            let score_at = |&place: &usize| self.order.score(self.trail.literals[place].variable());
            let kept = self
                .trail
                .decisions
                .iter()
                .map(score_at)
                .take_while(|&score| score > self.order.score(variable));
            self.back_to(kept.count() as u32);
        } else {
            self.trail.decide(Lit::new(
                variable,
                self.target_phases[variable].unwrap_or(self.saved_phases[variable]),
            ));
        }
        true
    }

    fn undo_decisions(&mut self) {
        self.back_to(0);
        self.is_refuted = self.is_refuted || self.propagate().is_some();
    }

    fn back_to(&mut self, level: u32) {
        self.trail.back_to(level, |place, literal| {
            if place < self.noted {
                self.cells.undo(literal);
            }
            self.saved_phases[literal.variable()] = literal.is_positive();
            self.order.insert(literal.variable());
        });
        self.noted = self.noted.min(self.trail.literals.len());
    }
}
