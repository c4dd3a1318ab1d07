//! The cells that are known, and all that follows from them.
//!
//! Each constraint keeps its [cube](crate::find::transitions). Setting a cell adds to ten cubes, and one look-up
//! for each says whether it forces anything. Going back subtracts the same amounts.

use std::sync::Arc;

use super::activity::Activity;
use super::space::{OUTSIDE, Space, Variable};
use crate::find::transitions::{CELLS, Implication};

/// As a number, it is what a link's weight is multiplied by.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(u8)]
pub(super) enum CellState {
    Unknown = 0,
    Dead = 1,
    Alive = 2,
}

impl CellState {
    pub fn of(is_alive: bool) -> Self {
        if is_alive { Self::Alive } else { Self::Dead }
    }
}

pub(super) struct Assignment {
    pub space: Arc<Space>,
    pub states: Vec<CellState>,
    cubes: Vec<u16>,
    /// The known variables, in the order in which they were set.
    trail: Vec<Variable>,
    /// Room for the constraints that force something.
    queue: Vec<u32>,
    pub activity: Activity,
}

impl Assignment {
    /// With all that the edges of the box force. They cannot conflict, since the empty box is a solution.
    pub fn new(space: Arc<Space>) -> Self {
        let variables = space.links.len();
        let mut states = vec![CellState::Unknown; variables];
        states[OUTSIDE as usize] = CellState::Dead;
        let mut assignment = Self {
            states,
            cubes: space.first_cubes.clone(),
            trail: Vec::new(),
            queue: vec![0; CELLS * variables],
            activity: Activity::new(variables),
            space: space.clone(),
        };
        for (constraint, members) in space.members.iter().enumerate() {
            if let Some((cell, is_alive)) =
                space.implications[usize::from(assignment.cubes[constraint])].forced()
            {
                assignment.assume(members[cell], CellState::of(is_alive));
            }
        }
        assignment
    }

    pub fn known_count(&self) -> usize {
        self.trail.len()
    }

    pub fn alive_among(&self, variables: impl Iterator<Item = Variable>) -> impl Iterator<Item = Variable> {
        variables.filter(|&variable| self.states[variable as usize] == CellState::Alive)
    }

    /// The live ones among all but the first so many known variables.
    pub fn alive_since(&self, known_count: usize) -> impl Iterator<Item = Variable> {
        self.alive_among(self.trail[known_count..].iter().copied())
    }

    /// Says whether that is possible. If not, the caller must go back.
    pub fn assume(&mut self, variable: Variable, state: CellState) -> bool {
        if self.states[variable as usize] != CellState::Unknown {
            return self.states[variable as usize] == state;
        }
        self.propagate(variable, state)
    }

    /// Forgets all but the first so many variables.
    pub fn back_to(&mut self, known_count: usize) {
        let cubes = &mut self.cubes[..];
        for variable in self.trail.drain(known_count..) {
            let state = std::mem::replace(&mut self.states[variable as usize], CellState::Unknown);
            for link in &self.space.links[variable as usize] {
                cubes[link.constraint as usize] -= link.weight * state as u16;
            }
        }
    }

    /// Sets an unknown variable, and then whatever is forced, oldest first.
    fn propagate(&mut self, mut variable: Variable, mut state: CellState) -> bool {
        let Space { links, members, implications, .. } = &*self.space;
        let cubes = &mut self.cubes[..];
        let queue = &mut self.queue[..];
        let mut head = 0;
        let mut tail = 0;
        loop {
            self.states[variable as usize] = state;
            self.trail.push(variable);
            let links = &links[variable as usize];
            let mut all = Implication::NOTHING;
            for link in links {
                let cube = &mut cubes[link.constraint as usize];
                *cube += link.weight * state as u16;
                let implication = implications[usize::from(*cube)];
                // Whether it forces anything cannot be predicted, so there is no branch on that.
                queue[tail] = link.constraint;
                tail += usize::from(implication != Implication::NOTHING);
                all = all.or(implication);
            }
            let implication_of = |constraint: u32| implications[usize::from(cubes[constraint as usize])];
            if all.has_conflict() {
                if let Some(link) = links.iter().find(|link| implication_of(link.constraint).has_conflict()) {
                    self.activity.note_conflict(&members[link.constraint as usize]);
                }
                return false;
            }
            (variable, state) = loop {
                if head == tail {
                    return true;
                }
                let constraint = queue[head];
                head += 1;
                if let Some((cell, is_alive)) = implication_of(constraint).forced() {
                    break (members[constraint as usize][cell], CellState::of(is_alive));
                }
            };
        }
    }
}
