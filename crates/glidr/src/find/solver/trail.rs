//! The literals that are true, in the order in which they became so, and why.

use std::ops::Not;

/// A variable with a state. Variable 0 is always false.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Lit(pub u32);

impl Lit {
    pub fn new(variable: usize, is_true: bool) -> Self {
        Self(2 * variable as u32 + u32::from(is_true))
    }

    pub fn variable(self) -> usize {
        self.0 as usize / 2
    }

    pub fn is_positive(self) -> bool {
        self.0 % 2 == 1
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Not for Lit {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// What has forced a literal, or is in conflict.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reason {
    Decision,
    /// Where it starts among the clauses.
    Clause(u32),
    /// A [cell's constraint](super::cells) and an impossible cube of it. That has the opposite of a forced literal
    /// as its member `forced`.
    Cell {
        cell: u32,
        cube: u16,
        forced: u8,
    },
}

#[derive(Default)]
pub(super) struct Trail {
    pub literals: Vec<Lit>,
    /// For each literal.
    is_true: Vec<bool>,
    /// For each variable that has a state.
    levels: Vec<u32>,
    reasons: Vec<Reason>,
    /// Where each decision is among the literals.
    pub decisions: Vec<usize>,
}

impl Trail {
    pub fn add_variable(&mut self) -> usize {
        self.is_true.extend([false; 2]);
        self.levels.push(0);
        self.reasons.push(Reason::Decision);
        self.levels.len() - 1
    }

    #[inline]
    pub fn is_true(&self, literal: Lit) -> bool {
        self.is_true[literal.index()]
    }

    #[inline]
    pub fn is_free(&self, variable: usize) -> bool {
        self.is_true[2 * variable..][..2] == [false; 2]
    }

    /// The literal of a variable that has a state.
    #[inline]
    pub fn literal_of(&self, variable: usize) -> Lit {
        Lit::new(variable, self.is_true(Lit::new(variable, true)))
    }

    /// The number of decisions.
    pub fn level(&self) -> u32 {
        self.decisions.len() as u32
    }

    #[inline]
    pub fn level_of(&self, variable: usize) -> u32 {
        self.levels[variable]
    }

    #[inline]
    pub fn reason_for(&self, variable: usize) -> Reason {
        self.reasons[variable]
    }

    #[inline]
    pub fn assign(&mut self, literal: Lit, reason: Reason) {
        self.is_true[literal.index()] = true;
        self.levels[literal.variable()] = self.level();
        self.reasons[literal.variable()] = reason;
        self.literals.push(literal);
    }

    pub fn decide(&mut self, literal: Lit) {
        self.decisions.push(self.literals.len());
        self.assign(literal, Reason::Decision);
    }

    /// Keeps so many decisions, and tells `undo` each literal that goes, with its place.
    #[inline]
    pub fn back_to(&mut self, level: u32, mut undo: impl FnMut(usize, Lit)) {
        let Some(&length) = self.decisions.get(level as usize) else { return };
        self.decisions.truncate(level as usize);
        for (place, literal) in (length..).zip(self.literals.drain(length..)) {
            self.is_true[literal.index()] = false;
            undo(place, literal);
        }
    }
}
