//! One room of a spaceship or an oscillator, as a formula.
//!
//! Cells that the motion or a symmetry makes equal are one variable, so only the independent cells are searched.

use std::sync::Arc;

use glidr_kernel::logic::{bit_at_offset, offset_of_bit};
use rustc_hash::FxHashSet;

use crate::find::solver::{BYTES_PER_CELL, Literal, SatSolver};
use crate::find::transitions::{CELLS, CubeTable, SUCCESSOR};
use crate::find::{Motion, Place, Template};
use crate::identify::cells::Corners;
use crate::identify::symmetry::SymmetryGroup;
use crate::identify::union_find::UnionFind;
use crate::rule::{SQUARE, Transform, transformed};

/// A reflection, and then a shift.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Glide {
    pub reflection: Transform,
    pub shift: Place,
}

impl Glide {
    pub fn image(self, place: Place) -> Place {
        moved(transformed(self.reflection, place), self.shift)
    }
}

#[derive(Clone, PartialEq)]
pub(super) struct PeriodicProblem<'a> {
    pub motion: Motion,
    pub displacement: Place,
    /// Where each generation of a period may have cells.
    pub rooms: Vec<Corners>,
    pub group: SymmetryGroup,
    /// Doubled.
    pub centre: Place,
    pub glide: Option<Glide>,
    pub like: Option<&'a Template>,
    /// A generation, and the most cells that it may have.
    pub limit: Option<(usize, usize)>,
}

fn moved([x, y]: Place, [dx, dy]: Place) -> Place {
    [x + dx, y + dy]
}

/// The cells of all generations, numbered from 1. Number 0 stands for those outside the rooms.
struct SpaceTime<'a> {
    problem: &'a PeriodicProblem<'a>,
    first_numbers: Vec<usize>,
}

impl SpaceTime<'_> {
    /// The generation may be up to a period before or after the first period.
    fn number(&self, generation: i64, place: Place) -> usize {
        let period = self.problem.motion.period as i64;
        let [x, y] =
            moved(place, self.problem.displacement.map(|step| -step * generation.div_euclid(period)));
        let generation = generation.rem_euclid(period) as usize;
        let room = self.problem.rooms[generation];
        if !room.contains([x, y]) {
            return 0;
        }
        self.first_numbers[generation] + ((y - room.least[1]) * room.size()[0] + x - room.least[0]) as usize
    }

    fn cells(&self) -> impl Iterator<Item = (i64, Place)> {
        (0..)
            .zip(&self.problem.rooms)
            .flat_map(|(generation, room)| room.places().map(move |place| (generation, place)))
    }

    /// For each cell, the number of its class of equal cells, and how many classes there are.
    fn classes(&self) -> (Vec<usize>, usize) {
        let PeriodicProblem { group, centre, glide, motion, displacement, .. } = self.problem;
        let half = motion.period as i64 / 2;
        let mut classes = UnionFind::new(1 + self.problem.cells());
        for (generation, place) in self.cells() {
            let number = self.number(generation, place);
            for image in group.images(*centre, place) {
                classes.union(number, self.number(generation, image));
            }
            if let Some(glide) = glide {
                // Two glides are one period, so this is also the way back.
                debug_assert_eq!(glide.image(glide.image(place)), moved(place, *displacement));
                classes.union(number, self.number(generation + half, glide.image(place)));
            }
        }
        let labels = classes.into_labels();
        (labels.of_item, labels.set_count)
    }
}

/// A solver for a problem, and the variable of each cell of generation 0.
pub(super) struct PeriodicFormula {
    pub solver: SatSolver,
    pub first_generation: Vec<(Place, Literal)>,
}

impl PeriodicProblem<'_> {
    fn cells(&self) -> usize {
        self.rooms.iter().map(|room| room.area()).sum()
    }

    pub fn bytes(&self) -> usize {
        let limit = self
            .limit
            .map_or(0, |(generation, most)| SatSolver::bytes_of_limit(self.rooms[generation].area(), most));
        self.cells().saturating_mul(2 * BYTES_PER_CELL).saturating_add(limit)
    }

    pub fn formula(&self, table: &Arc<CubeTable>, seed: u64) -> PeriodicFormula {
        let first_numbers = self
            .rooms
            .iter()
            .scan(1, |next, room| Some(std::mem::replace(next, *next + room.area())))
            .collect();
        let space = SpaceTime { problem: self, first_numbers };
        let (class_of, classes) = space.classes();
        let variable = |generation, place| class_of[space.number(generation, place)] as Literal + 1;
        let dead = class_of[0] as Literal + 1;
        let mut solver = SatSolver::new(table, classes, seed);
        solver.add(&[-dead]);

        let first_generation: Vec<_> =
            self.rooms[0].places().map(|place| (place, variable(0, place))).collect();
        for &(place, cell) in &first_generation {
            if let Some(is_alive) = self.like.and_then(|like| like.state_at(place)) {
                solver.add(&[if is_alive { cell } else { -cell }]);
            }
        }
        self.add_rule(&mut solver, variable);
        solver.add(&Vec::from_iter(first_generation.iter().map(|&(_, cell)| cell)));
        for shorter in self.motion.subperiods() {
            let step =
                self.displacement.map(|whole| whole * shorter.period as i64 / self.motion.period as i64);
            let later = self.rooms[shorter.period].moved(step.map(|step| -step));
            let pair = |place| [variable(0, place), variable(shorter.period as i64, moved(place, step))];
            solver.add_difference(self.rooms[0].enclosing(later).places().map(pair));
        }
        // A pattern that can slide along an axis may as well touch the first edge.
        for axis in (0..2).filter(|&axis| self.can_slide_along(axis)) {
            let on_edge = space.cells().filter(|(_, place)| place[axis] == self.rooms[0].least[axis]);
            solver.add(&Vec::from_iter(on_edge.map(|(generation, place)| variable(generation, place))));
        }
        if let Some((generation, most)) = self.limit {
            let cells = self.rooms[generation].places().map(|place| variable(generation as i64, place));
            solver.add_limit(&Vec::from_iter(cells.filter(|&cell| cell != dead)), most);
        }
        PeriodicFormula { solver, first_generation }
    }

    fn can_slide_along(&self, axis: usize) -> bool {
        let step = [i64::from(axis == 0), i64::from(axis == 1)];
        let mut transforms =
            self.group.transforms.iter().chain(self.glide.as_ref().map(|glide| &glide.reflection));
        self.like.is_none() && transforms.all(|&transform| transformed(transform, step) == step)
    }

    /// Each constraint once, whichever way it is turned.
    fn add_rule(&self, solver: &mut SatSolver, variable: impl Fn(i64, Place) -> Literal) {
        let turned_members = SQUARE.map(|transform| -> [usize; CELLS] {
            std::array::from_fn(|member| {
                let [dx, dy] = transformed(transform, offset_of_bit(member).into());
                bit_at_offset(dx, dy).filter(|_| member != SUCCESSOR).unwrap_or(SUCCESSOR)
            })
        });
        let mut added = FxHashSet::default();
        for (generation, room) in (0..).zip(&self.rooms) {
            let next_room = self
                .rooms
                .get(generation as usize + 1)
                .copied()
                .unwrap_or(self.rooms[0].moved(self.displacement));
            for place in room.grown(1).enclosing(next_room).places() {
                let members: [Literal; CELLS] = std::array::from_fn(|member| match member {
                    SUCCESSOR => variable(generation + 1, place),
                    _ => variable(generation, moved(place, offset_of_bit(member).into())),
                });
                if added.insert(turned_members.iter().map(|order| order.map(|member| members[member])).min())
                {
                    solver.add_cell(members, 0);
                }
            }
        }
    }
}
