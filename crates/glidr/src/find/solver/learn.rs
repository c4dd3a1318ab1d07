//! Learning a clause from a conflict.
//!
//! The literals of the last level are replaced by their causes, latest first, until just one is left. Then any literal
//! that follows from the others is dropped.

use super::cells::CellConstraints;
use super::clauses::Clauses;
use super::order::VariableOrder;
use super::trail::{Lit, Reason, Trail};

const DEEPEST_IMPLICATION: u32 = 100;

#[derive(Clone, Copy, PartialEq)]
enum Mark {
    None,
    /// It is in the clause, or follows from what is.
    Known,
    Independent,
}

#[derive(Default)]
pub(super) struct Learner {
    /// The first literal is that of the last level, and the second is of the highest level among the rest.
    pub clause: Vec<Lit>,
    marks: Vec<Mark>,
    marked: Vec<usize>,
    /// A stack of variables.
    causes: Vec<usize>,
    /// For each level, the last conflict whose clause had a literal of it.
    level_stamps: Vec<u64>,
    stamp: u64,
}

/// All that can be a reason.
pub(super) struct Reasons<'a> {
    pub trail: &'a Trail,
    pub cells: &'a CellConstraints,
    pub clauses: &'a mut Clauses,
}

impl Learner {
    pub fn add_variable(&mut self) {
        self.marks.push(Mark::None);
        self.level_stamps.push(0);
    }

    /// Returns the clause's *glue*, which is the number of levels in it.
    pub fn learn(&mut self, conflict: Reason, reasons: &mut Reasons, order: &mut VariableOrder) -> u32 {
        self.resolve(conflict, reasons);
        for &variable in &self.marked {
            order.bump(variable);
        }

        let trail = reasons.trail;
        self.stamp += 1;
        let mut glue = 0;
        for literal in &self.clause[1..] {
            let stamp = &mut self.level_stamps[trail.level_of(literal.variable()) as usize];
            glue += u32::from(std::mem::replace(stamp, self.stamp) != self.stamp);
        }
        let mut clause = std::mem::take(&mut self.clause);
        let asserted = clause[0];
        clause.retain(|&literal| literal == asserted || !self.follows(literal.variable(), reasons, 0));
        if let Some(highest) = (1..clause.len()).max_by_key(|&place| trail.level_of(clause[place].variable()))
        {
            clause.swap(1, highest);
        }
        self.clause = clause;
        for variable in self.marked.drain(..) {
            self.marks[variable] = Mark::None;
        }
        glue.max(1)
    }

    fn resolve(&mut self, conflict: Reason, reasons: &mut Reasons) {
        let trail = reasons.trail;
        self.clause.clear();
        self.clause.push(Lit(0));
        let mut latest_first = trail.literals.iter().rev();
        let mut unresolved = 0;
        let mut reason = conflict;
        loop {
            if let Reason::Clause(clause) = reason {
                reasons.clauses.note_use(clause);
            }
            self.push_causes(reason, reasons);
            while let Some(variable) = self.causes.pop() {
                if self.marks[variable] == Mark::None {
                    self.mark(variable, Mark::Known);
                    if trail.level_of(variable) == trail.level() {
                        unresolved += 1;
                    } else {
                        self.clause.push(!trail.literal_of(variable));
                    }
                }
            }
            let &latest = latest_first
                .find(|literal| self.marks[literal.variable()] == Mark::Known)
                .expect("a conflict has a cause on its level");
            unresolved -= 1;
            if unresolved == 0 {
                self.clause[0] = !latest;
                return;
            }
            reason = trail.reason_for(latest.variable());
        }
    }

    /// It may leave out those that are known already, and those that hold for good.
    #[inline]
    fn push_causes(&mut self, reason: Reason, Reasons { trail, cells, clauses }: &Reasons) {
        let is_known = |variable: usize| self.marks[variable] == Mark::Known;
        match reason {
            Reason::Decision => {}
            Reason::Clause(clause) => {
                let causes =
                    clauses.literals(clause).filter(|&literal| !trail.is_true(literal)).map(Lit::variable);
                self.causes
                    .extend(causes.filter(|&variable| !is_known(variable) && trail.level_of(variable) > 0));
            }
            Reason::Cell { cell, cube, forced } => {
                cells.explain((cell, cube, forced), trail, is_known, &mut self.causes)
            }
        }
    }

    fn mark(&mut self, variable: usize, mark: Mark) {
        self.marks[variable] = mark;
        self.marked.push(variable);
    }

    /// Whether its state follows from the other literals of the clause.
    fn follows(&mut self, variable: usize, reasons: &Reasons, depth: u32) -> bool {
        let reason = reasons.trail.reason_for(variable);
        let has_level_in_clause = self.level_stamps[reasons.trail.level_of(variable) as usize] == self.stamp;
        if reason == Reason::Decision || !has_level_in_clause || depth == DEEPEST_IMPLICATION {
            return false;
        }
        let first = self.causes.len();
        self.push_causes(reason, reasons);
        let follows = (first..self.causes.len()).all(|place| {
            let cause = self.causes[place];
            if self.marks[cause] == Mark::None {
                let follows = self.follows(cause, reasons, depth + 1);
                self.mark(cause, if follows { Mark::Known } else { Mark::Independent });
            }
            self.marks[cause] == Mark::Known
        });
        self.causes.truncate(first);
        follows
    }
}
