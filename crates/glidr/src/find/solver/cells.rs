//! The rule itself as a constraint, in place of some two hundred clauses for each cell.
//!
//! Each constraint keeps its [cube](crate::find::transitions). Setting a variable adds to ten cubes, and one look-up for
//! each gives all that it forces. The clause that explains that is made only if a conflict needs it, and then from as
//! few new literals as can be.

use std::sync::Arc;

use glidr_kernel::bits::ones;

use super::trail::{Lit, Reason, Trail};
use crate::find::transitions::{CELLS, CubeTable, digit};

/// In a conflict, no member is forced.
const NO_MEMBER: u8 = CELLS as u8;

/// A constraint that a variable is in, and what the variable adds to its cube when it is dead.
#[derive(Clone, Copy)]
struct Membership {
    cell: u32,
    weight: u16,
}

pub(super) struct CellConstraints {
    table: Arc<CubeTable>,
    /// The variables of each constraint. Variable 0 stands for any cell whose state was given.
    members: Vec<[u32; CELLS]>,
    cubes: Vec<u16>,
    /// For each variable.
    memberships: Vec<Vec<Membership>>,
}

impl CellConstraints {
    pub fn new(table: Arc<CubeTable>) -> Self {
        Self { table, members: Vec::new(), cubes: Vec::new(), memberships: Vec::new() }
    }

    pub fn add_variable(&mut self) {
        self.memberships.push(Vec::new());
    }

    /// `alive` says which of the members that are variable 0 are alive. There must be no decision, and all on the trail
    /// must have been [noted](Self::note). Returns a conflict.
    pub fn add(&mut self, mut members: [u32; CELLS], alive: u16, trail: &mut Trail) -> Option<Reason> {
        let cell = self.members.len() as u32;
        let mut cube = 0;
        for (member, variable) in members.iter_mut().enumerate() {
            if !trail.is_free(*variable as usize) {
                cube += digit(
                    member,
                    alive >> member & 1 == 1 || trail.is_true(Lit::new(*variable as usize, true)),
                );
                *variable = 0;
                continue;
            }
            // On a small torus, or beside a mirror, a variable can be several members.
            let memberships = &mut self.memberships[*variable as usize];
            match memberships.last_mut().filter(|last| last.cell == cell) {
                Some(last) => last.weight += digit(member, false),
                None => memberships.push(Membership { cell, weight: digit(member, false) }),
            }
        }
        self.members.push(members);
        self.cubes.push(cube);
        self.enforce(cell, trail)
    }

    /// Takes in a literal that has become true, and assigns all that this forces. Returns a conflict.
    #[inline]
    pub fn note(&mut self, literal: Lit, trail: &mut Trail) -> Option<Reason> {
        let mut conflict = None;
        for &Membership { cell, weight } in &self.memberships[literal.variable()] {
            let cube = &mut self.cubes[cell as usize];
            *cube += weight << u16::from(literal.is_positive());
            // After a conflict the cubes are still brought up to date, so that the literal can be undone.
            if self.table.has_consequence(*cube) && conflict.is_none() {
                conflict = self.enforce(cell, trail);
            }
        }
        conflict
    }

    #[inline]
    pub fn undo(&mut self, literal: Lit) {
        for &Membership { cell, weight } in &self.memberships[literal.variable()] {
            self.cubes[cell as usize] -= weight << u16::from(literal.is_positive());
        }
    }

    #[inline]
    fn enforce(&self, cell: u32, trail: &mut Trail) -> Option<Reason> {
        let cube = self.cubes[cell as usize];
        if self.table.is_impossible(cube) {
            return Some(Reason::Cell { cell, cube, forced: NO_MEMBER });
        }
        let forced = self.table.forced(cube);
        for member in ones(forced.either().into()) {
            let variable = self.members[cell as usize][member] as usize;
            // If it has the other state, that shows as a conflict when it is noted.
            if trail.is_free(variable) {
                let is_alive = forced.alive >> member & 1 == 1;
                let reason =
                    Reason::Cell { cell, cube: cube + digit(member, !is_alive), forced: member as u8 };
                trail.assign(Lit::new(variable, is_alive), reason);
            }
        }
        None
    }

    /// Lists variables whose states are enough for the reason. It does without the latest first, and never without
    /// one that `is_known` to the caller already.
    #[inline]
    pub fn explain(
        &self,
        (cell, mut cube, forced): (u32, u16, u8),
        trail: &Trail,
        is_known: impl Fn(usize) -> bool,
        causes: &mut Vec<usize>,
    ) {
        let members = &self.members[cell as usize];
        let known = self.table.known(cube);
        let mut candidates = [0u32; CELLS];
        let mut count = 0;
        for member in ones((known.either() & !(1 << forced)).into()) {
            let variable = members[member] as usize;
            let level = trail.level_of(variable);
            if level > 0 {
                candidates[count] = if is_known(variable) { 0 } else { level << 4 } | member as u32;
                count += 1;
            }
        }
        candidates[..count].sort_unstable();
        for member in candidates[..count].iter().rev().map(|candidate| (candidate & 0xF) as usize) {
            let without = cube - digit(member, known.alive >> member & 1 == 1);
            if self.table.is_impossible(without) {
                cube = without;
            } else {
                causes.push(members[member] as usize);
            }
        }
    }
}
