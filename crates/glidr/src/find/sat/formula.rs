//! A question within a room, as a formula.
//!
//! Each generation is a *layer*, whose cells are free or fixed. A free cell is a variable. Each cell that is
//! *checked* must follow the rule.

use glidr_kernel::bits::ones;
use glidr_kernel::logic::offset_of_bit;
use rustc_hash::FxHashMap;

use super::question::{Region, Relation, SatQuestion, Watch};
use crate::base::budget::Budgeted;
use crate::find::Place;
use crate::find::solver::{Literal, SatSolver};
use crate::find::transitions::{CELLS, CellSets, SUCCESSOR};

/// The live cells of each generation. A still life has one, and an ancestor one more than its steps.
pub(super) type Phases = Vec<Region>;

pub(super) struct Formula<'a> {
    question: &'a SatQuestion,
    /// What the cells are that are not free.
    fixed: &'a [Region],
    free: Vec<FxHashMap<Place, Literal>>,
    /// The place of each variable of generation 0. These come first.
    pub first_places: Vec<Place>,
    pub variables: usize,
    /// Each with its generation.
    pub checked: Vec<(usize, Place)>,
}

impl SatQuestion {
    /// With nothing alive but what was given.
    pub(super) fn bare_history(&self) -> Phases {
        let mut history = match self.relation {
            Relation::Ancestor { .. } => vec![Region::new(); self.steps()],
            Relation::StillLife => Vec::new(),
        };
        history.push(self.given.clone());
        history
    }
}

/// The room, and so many more regions that are each a cell wider than the last. Fails as soon as they are too large.
fn widening(question: &SatQuestion, room: &Region, more: usize, watch: Watch) -> Budgeted<Vec<Region>> {
    let mut regions = vec![room.clone()];
    for _ in 0..more {
        let last = &regions[regions.len() - 1];
        let checked: usize = regions[1..].iter().map(Region::len).sum();
        watch(question.bytes_for(checked + (question.steps() + 1 - regions.len()) * last.len()))?;
        regions.push(question.grown(last, 1, watch)?);
    }
    Ok(regions)
}

impl<'a> Formula<'a> {
    /// Generation 0 may differ from `fixed` within the room, and each later one a cell further out, up to
    /// `most_spread`. Cells that no free one can affect are not checked.
    pub fn closed(
        question: &'a SatQuestion,
        fixed: &'a [Region],
        room: &Region,
        most_spread: usize,
        watch: Watch,
    ) -> Budgeted<Self> {
        let last_spread = most_spread.min(question.steps() - 1);
        let regions = widening(question, room, last_spread + 1, watch)?;
        let layers = |beyond: usize| (0..question.steps()).map(move |step| step.min(last_spread) + beyond);
        watch(question.bytes_for(layers(1).map(|spread| regions[spread].len()).sum()))?;
        let [free, checked] = [0, 1].map(|beyond| layers(beyond).map(|spread| &regions[spread]).collect());
        Self::new(question, fixed, free, checked, watch)
    }

    /// Only the room must come out right, and all round it is free. If even that cannot be, no room would help.
    pub fn open(
        question: &'a SatQuestion,
        fixed: &'a [Region],
        room: &Region,
        watch: Watch,
    ) -> Budgeted<Self> {
        let regions = widening(question, room, question.steps(), watch)?;
        let layers: Vec<&Region> = regions.iter().rev().collect();
        Self::new(question, fixed, layers[..question.steps()].to_vec(), layers[1..].to_vec(), watch)
    }

    fn new(
        question: &'a SatQuestion,
        fixed: &'a [Region],
        free: Vec<&Region>,
        checked: Vec<&Region>,
        watch: Watch,
    ) -> Budgeted<Self> {
        let is_free =
            |place: &Place| question.relation != Relation::StillLife || !question.given.contains(place);
        let first_places = free[0].iter().copied().filter(is_free).collect();
        let mut formula =
            Self { question, fixed, free: Vec::new(), first_places, variables: 0, checked: Vec::new() };
        for (step, (free, checked)) in free.into_iter().zip(checked).enumerate() {
            let numbered = free.iter().copied().filter(is_free).zip(formula.variables as Literal + 1..);
            formula.free.push(numbered.collect());
            formula.variables += formula.free[step].len();
            formula.checked.extend(checked.iter().map(|&place| (step, place)));
            watch(formula.bytes())?;
        }
        formula.free.resize(fixed.len(), FxHashMap::default());
        Ok(formula)
    }

    /// About how much a solver needs for it.
    pub fn bytes(&self) -> usize {
        self.question.bytes_for(self.checked.len())
    }

    /// The variables of a checked cell's constraint, with 0 for each that is fixed, and the states of those.
    fn members_of(&self, (generation, [x, y]): (usize, Place)) -> ([Literal; CELLS], CellSets) {
        let mut known = CellSets::default();
        let mut variables = [0; CELLS];
        for (cell, variable) in variables.iter_mut().enumerate() {
            let (dx, dy) = if cell == SUCCESSOR { (0, 0) } else { offset_of_bit(cell) };
            let layer = (generation + usize::from(cell == SUCCESSOR)) % self.fixed.len();
            match self.state_at(layer, [x + dx, y + dy]) {
                Ok(true) => known.alive |= 1 << cell,
                Ok(false) => known.dead |= 1 << cell,
                Err(number) => *variable = number,
            }
        }
        (variables, known)
    }

    /// Whether the cell is alive, or else its variable.
    fn state_at(&self, generation: usize, place: Place) -> Result<bool, Literal> {
        let Some(place) = self.question.locate(place) else { return Ok(false) };
        self.free[generation]
            .get(&place)
            .map_or_else(|| Ok(self.fixed[generation].contains(&place)), |&variable| Err(variable))
    }

    pub fn add_cell(&self, cell: (usize, Place), solver: &mut SatSolver) {
        let (variables, known) = self.members_of(cell);
        solver.add_cell(variables, known.alive);
    }

    /// For another solver: a clause for each of the rule's forbidden cubes, less those that the fixed cells settle.
    pub fn clauses_of(&self, cell: (usize, Place), forbidden: &[CellSets], mut emit: impl FnMut(&[Literal])) {
        let (variables, known) = self.members_of(cell);
        let mut clause = Vec::with_capacity(CELLS);
        for cube in
            forbidden.iter().filter(|cube| cube.dead & known.alive == 0 && cube.alive & known.dead == 0)
        {
            clause.clear();
            clause.extend(ones((cube.dead & !known.dead).into()).map(|cell| variables[cell]));
            clause.extend(ones((cube.alive & !known.alive).into()).map(|cell| -variables[cell]));
            emit(&clause);
        }
    }

    /// The clauses of the picture and the symmetry.
    pub fn restrictions(&self, mut emit: impl FnMut(&[Literal])) {
        for (&place, variable) in self.first_places.iter().zip(1..) {
            let literal = |is_alive: bool| if is_alive { variable } else { -variable };
            if let Some(is_alive) = self.question.pictured_state(place) {
                emit(&[literal(is_alive)]);
            }
            for image in self.question.images(place).filter(|&image| image != place) {
                match self.state_at(0, image) {
                    Ok(is_alive) => emit(&[literal(is_alive)]),
                    Err(other) => emit(&[-variable, other]),
                }
            }
        }
        // A still life that is only pictured must not be empty.
        let is_pictured = self.question.relation == Relation::StillLife && self.question.like.is_some();
        if is_pictured && self.fixed[0].iter().all(|place| self.free[0].contains_key(place)) {
            emit(&Vec::from_iter(1..=self.first_places.len() as Literal));
        }
    }

    /// The clause that generation 0 lacks one of these cells. `None` if it does in any case.
    pub fn lacks_one_of(&self, cells: &Region) -> Option<Vec<Literal>> {
        let mut clause = Vec::new();
        for place in cells {
            match self.free[0].get(place) {
                Some(&variable) => clause.push(-variable),
                None if self.fixed[0].contains(place) => {}
                None => return None,
            }
        }
        Some(clause)
    }

    /// The generation, place and state of each free cell.
    pub fn read(&self, is_true: impl Fn(Literal) -> bool) -> Vec<CellValue> {
        let mut settings = Vec::with_capacity(self.variables);
        for (generation, layer) in self.free.iter().enumerate() {
            settings.extend(layer.iter().map(|(&place, &variable)| CellValue {
                generation,
                place,
                is_alive: is_true(variable),
            }));
        }
        settings
    }
}

/// The state of one cell.
#[derive(Clone, Copy)]
pub(super) struct CellValue {
    pub generation: usize,
    pub place: Place,
    pub is_alive: bool,
}

impl CellValue {
    /// Says whether that is a change.
    pub fn apply(self, history: &mut Phases) -> bool {
        let layer = &mut history[self.generation];
        if self.is_alive { layer.insert(self.place) } else { layer.remove(&self.place) }
    }
}
