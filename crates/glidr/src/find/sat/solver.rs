//! The SAT solver, batsat, in short stretches of work.

use std::time::Duration;

use batsat::{Callbacks, ClauseKind, Lit, SolverInterface, SolverOpts, Var, lbool};

use super::formula::Literal;
use crate::base::platform::Deadline;

pub(super) struct SatSolver {
    inner: batsat::Solver<SolverLimit>,
    clause: Vec<Lit>,
}

struct SolverLimit {
    conflicts_left: u64,
    deadline: Deadline,
}

impl Callbacks for SolverLimit {
    fn on_new_clause(&mut self, _clause: &[Lit], kind: ClauseKind) {
        if matches!(kind, ClauseKind::Learnt) {
            self.conflicts_left = self.conflicts_left.saturating_sub(1);
            if self.deadline.has_passed() {
                self.conflicts_left = 0;
            }
        }
    }

    fn stop(&self) -> bool {
        self.conflicts_left == 0
    }
}

fn literal_of(literal: Literal) -> Lit {
    Lit::new(Var::unsafe_from_idx(literal.unsigned_abs() - 1), literal > 0)
}

impl SatSolver {
    /// Solvers with different seeds go different ways.
    pub fn new(variables: usize, seed: u32) -> Self {
        let mut options = SolverOpts::default();
        if seed > 0 {
            options.random_seed = seed.into();
            options.rnd_init_act = true;
        }
        let limit = SolverLimit { conflicts_left: 0, deadline: Deadline::NEVER };
        let mut solver = Self { inner: batsat::Solver::new(options, limit), clause: Vec::new() };
        for _ in 0..variables {
            solver.new_variable();
        }
        solver
    }

    pub fn new_variable(&mut self) -> Literal {
        self.inner.new_var_default().idx() as Literal + 1
    }

    pub fn add(&mut self, clause: &[Literal]) {
        self.clause.clear();
        self.clause.extend(clause.iter().copied().map(literal_of));
        self.inner.add_clause_reuse(&mut self.clause);
    }

    /// Whether there is a solution. `None` if so many conflicts, or the time, were not enough to tell; another
    /// call then goes on with what has been learnt.
    pub fn solve(&mut self, conflicts: u64, deadline: Deadline) -> Option<bool> {
        *self.inner.cb_mut() = SolverLimit { conflicts_left: conflicts, deadline };
        let outcome = self.inner.solve_limited(&[]);
        (outcome != lbool::UNDEF).then_some(outcome == lbool::TRUE)
    }

    /// In the last solution.
    pub fn is_true(&self, literal: Literal) -> bool {
        self.inner.value_lit(literal_of(literal)) == lbool::TRUE
    }

    pub fn conflicts(&self) -> u64 {
        self.inner.num_conflicts()
    }

    /// Adds a totalizer. Its output i is true if more than i of the literals are, for each i below `limit`.
    pub fn count(&mut self, literals: &[Literal], limit: usize) -> Vec<Literal> {
        if literals.len() <= 1 {
            return literals.to_vec();
        }
        let (left, right) = literals.split_at(literals.len() / 2);
        let [left, right] = [left, right].map(|half| self.count(half, limit));
        let sum: Vec<Literal> = (0..limit.min(literals.len())).map(|_| self.new_variable()).collect();
        for in_left in 0..=left.len() {
            for in_right in 0..=right.len() {
                if (1..=sum.len()).contains(&(in_left + in_right)) {
                    let fewer =
                        |outputs: &[Literal], count: usize| count.checked_sub(1).map(|index| -outputs[index]);
                    let clause =
                        [fewer(&left, in_left), fewer(&right, in_right), Some(sum[in_left + in_right - 1])];
                    self.add(&Vec::from_iter(clause.into_iter().flatten()));
                }
            }
        }
        sum
    }
}

pub(super) const LONGEST_TURN: Duration = Duration::from_millis(300);
