//! A rule as a constraint on ten cells: a 3x3 block, and the successor of its middle.
//!
//! A *cube* is what is known of the ten. It is a number with a ternary digit for each: unknown, dead or alive.
//! The cell search and the SAT solver look up what each cube forces. Other solvers are given clauses that rule out
//! the impossible ones.

use std::cmp::Reverse;

use glidr_kernel::Parity;
use glidr_kernel::bits::ones;
use glidr_kernel::logic::{Map, bit_at_offset};

use crate::base::error::{Error, Result};
use crate::rule::{Lattice, Rule, SQUARE};

/// The first nine are the bits of a case of a [`Map`].
pub(super) const CELLS: usize = 10;
pub(super) const SUCCESSOR: usize = 9;

const ALL_CELLS: u16 = (1 << CELLS) - 1;
const CUBES: usize = 3usize.pow(CELLS as u32);

/// Fails for a rule that no method here can search.
pub(super) fn map_of(rule: &Rule) -> Result<Map> {
    let lack = if rule.states() > 2 {
        "has more than two states"
    } else if rule.has_b0() {
        "has B0"
    } else if rule.range() > 1 || rule.lattice() != Lattice::Square {
        "has another neighbourhood than the eight nearest squares"
    } else if !SQUARE.iter().all(|transform| rule.symmetries().contains(transform)) {
        "is not the same in all directions"
    } else {
        let state = |case: usize, dx, dy| bit_at_offset(dx, dy).map_or(0, |bit| (case >> bit & 1) as u8);
        return Ok(Map::new(|case| rule.next_state(Parity::Steady, |dx, dy| state(case, dx, dy)) == 1));
    };
    Err(Error::unsupported(format!(
        "patterns are found only in isotropic rules with two states and no B0, and {} {lack}",
        rule.on_the_plane()
    )))
}

/// Whether a cell that sees two patterns does otherwise than it would for each alone.
#[inline]
pub(super) fn interact(map: &Map, one: usize, other: usize) -> bool {
    one & other != 0 || map.lives(one | other) != (map.lives(one) | map.lives(other))
}

/// What a cell adds to a cube when it is known.
#[inline]
pub(super) const fn digit(cell: usize, is_alive: bool) -> u16 {
    const POWERS_OF_THREE: [u16; CELLS] = [1, 3, 9, 27, 81, 243, 729, 2187, 6561, 19683];
    POWERS_OF_THREE[cell] << is_alive as u32
}

/// Two sets of the ten cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct CellSets {
    pub dead: u16,
    pub alive: u16,
}

impl CellSets {
    pub fn either(self) -> u16 {
        self.dead | self.alive
    }
}

/// For each cube: the cells that it knows, and the states that the cells have in the ways to complete it.
fn cubes(map: &Map) -> Vec<[CellSets; 2]> {
    let mut known = vec![CellSets::default()];
    for cell in 0..CELLS {
        let dead = known.iter().map(|cells| CellSets { dead: cells.dead | 1 << cell, ..*cells });
        let alive = known.iter().map(|cells| CellSets { alive: cells.alive | 1 << cell, ..*cells });
        known.extend(dead.chain(alive).collect::<Vec<_>>());
    }
    let mut possible = vec![CellSets::default(); CUBES];
    for cube in (0..CUBES).rev() {
        let CellSets { dead, alive } = known[cube];
        if let Some(unknown) = ones((ALL_CELLS ^ dead ^ alive).into()).next() {
            let [one, other] = [false, true].map(|state| possible[cube + usize::from(digit(unknown, state))]);
            possible[cube] = CellSets { dead: one.dead | other.dead, alive: one.alive | other.alive };
        } else if map.lives(usize::from(alive) % Map::CASES) == (alive >> SUCCESSOR == 1) {
            possible[cube] = known[cube];
        }
    }
    known.into_iter().zip(possible).map(Into::into).collect()
}

/// What follows from a cube, in a byte so that the table stays in the cache.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Implication(u8);

impl Implication {
    pub const NOTHING: Self = Self(0);
    pub const CONFLICT: Self = Self(1 << 7);
    const FORCES: u8 = 1 << 6;
    const ALIVE: u8 = 1 << 5;
    const CELL: u8 = 0b1111;

    /// The first unknown cell that can have only one state. The cube that knows it then forces the next.
    fn of([known, possible]: [CellSets; 2]) -> Self {
        if possible.either() == 0 {
            return Self::CONFLICT;
        }
        let forced = (possible.dead ^ possible.alive) & !known.either();
        let Some(cell) = ones(forced.into()).next() else { return Self::NOTHING };
        let state = if possible.alive >> cell & 1 == 1 { Self::ALIVE } else { 0 };
        Self(Self::FORCES | state | cell as u8)
    }

    /// For telling, without a branch for each, whether any of several is a conflict.
    #[inline]
    pub fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    #[inline]
    pub fn has_conflict(self) -> bool {
        self.0 >= Self::CONFLICT.0
    }

    /// The cell, and whether it must be alive.
    #[inline]
    pub fn forced(self) -> Option<(usize, bool)> {
        (self.0 & Self::FORCES != 0).then_some(((self.0 & Self::CELL).into(), self.0 & Self::ALIVE != 0))
    }
}

/// For each cube.
pub(super) fn implications(map: &Map) -> Vec<Implication> {
    cubes(map).into_iter().map(Implication::of).collect()
}

/// All that the SAT solver asks about a cube. The default is for a solver with no cells.
#[derive(Default)]
pub(super) struct CubeTable {
    implications: Vec<Implication>,
    known: Vec<CellSets>,
    forced: Vec<CellSets>,
}

impl CubeTable {
    pub fn new(map: &Map) -> Self {
        let cubes = cubes(map);
        let forced = |&[known, possible]: &[CellSets; 2]| CellSets {
            dead: possible.dead & !possible.alive & !known.dead,
            alive: possible.alive & !possible.dead & !known.alive,
        };
        Self {
            implications: cubes.iter().copied().map(Implication::of).collect(),
            known: cubes.iter().map(|&[known, _]| known).collect(),
            forced: cubes.iter().map(forced).collect(),
        }
    }

    /// Whether it is impossible, or forces a cell.
    #[inline]
    pub fn has_consequence(&self, cube: u16) -> bool {
        self.implications[usize::from(cube)] != Implication::NOTHING
    }

    #[inline]
    pub fn is_impossible(&self, cube: u16) -> bool {
        self.implications[usize::from(cube)].has_conflict()
    }

    #[inline]
    pub fn known(&self, cube: u16) -> CellSets {
        self.known[usize::from(cube)]
    }

    /// The unknown cells that can have only one state.
    #[inline]
    pub fn forced(&self, cube: u16) -> CellSets {
        self.forced[usize::from(cube)]
    }
}

/// Impossible cubes that cover all others, with no cell and no cube to spare: an irredundant set of the rule's
/// prime implicates. Life has 190.
pub(super) fn forbidden_cubes(map: &Map) -> Vec<CellSets> {
    let cubes = cubes(map);
    let is_impossible = |cube: usize| cubes[cube][1].either() == 0;
    let is_prime = |&cube: &usize| {
        let known = cubes[cube][0];
        let without = |cell: usize| cube - usize::from(digit(cell, known.alive >> cell & 1 == 1));
        is_impossible(cube) && !ones(known.either().into()).map(without).any(is_impossible)
    };
    let mut primes: Vec<CellSets> = (0..CUBES).filter(is_prime).map(|cube| cubes[cube][0]).collect();

    let covered = |cube: CellSets| (0..=ALL_CELLS).filter(move |alive| alive & cube.either() == cube.alive);
    let mut covers = [0; 1 << CELLS];
    for alive in primes.iter().copied().flat_map(covered) {
        covers[usize::from(alive)] += 1;
    }
    // Long clauses propagate least, so they are the first to go.
    primes.sort_by_key(|cube| Reverse(cube.either().count_ones()));
    primes.retain(|&cube| {
        let is_needed = covered(cube).any(|alive| covers[usize::from(alive)] == 1);
        if !is_needed {
            covered(cube).for_each(|alive| covers[usize::from(alive)] -= 1);
        }
        is_needed
    });
    primes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_forbidden_cubes_cover_just_what_the_rule_forbids() {
        for rule in ["B3/S23", "B2n3/S23-q", "B13/S012V"] {
            let map = map_of(&rule.parse().unwrap()).unwrap();
            let cubes = forbidden_cubes(&map);
            for alive in 0..=ALL_CELLS {
                let is_allowed = map.lives(usize::from(alive) % Map::CASES) == (alive >> SUCCESSOR == 1);
                assert_eq!(cubes.iter().any(|cube| alive & cube.either() == cube.alive), !is_allowed);
            }
            assert!(rule != "B3/S23" || cubes.len() <= 190);
        }
    }
}
