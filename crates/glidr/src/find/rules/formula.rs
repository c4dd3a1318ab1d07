//! The search for a rule as a formula, with a variable for each transition and for each cell on the way.
//!
//! Three cells side by side have a variable for each of their eight states. So a cell's rule is clauses of the form
//! "these three rows, and their transition, give this successor".

use std::sync::Arc;

use glidr_kernel::logic::Map;
use rustc_hash::FxHashMap;

use super::question::{Decisions, RuleQuestion};
use crate::base::error::Result;
use crate::base::platform::GoesOn;
use crate::find::Place;
use crate::find::portfolio::{CONFLICTS_IN_TURN, Method, TurnEnd, WORK_OF_CONFLICT};
use crate::find::solver::{BYTES_PER_CLAUSE, Literal, SatSolver};
use crate::identify::cells::Corners;
use crate::rule::Transition;

/// Such a formula is slower than one with a fixed rule.
const WORK_OF_OWN_CONFLICT: u64 = 4 * WORK_OF_CONFLICT;

pub(super) struct RuleFormula<'a> {
    question: &'a RuleQuestion,
    displacement: Place,
    /// Where each generation may have cells, the last included.
    rooms: Vec<Corners>,
    built: Option<RuleVariables>,
}

/// The variables of the transitions come first, in their order.
struct RuleVariables {
    solver: SatSolver,
    never: Literal,
    /// For each generation. Any other cell is dead.
    cells: Vec<FxHashMap<Place, Literal>>,
}

fn variable_of(transition: Transition) -> Literal {
    transition.index() as Literal + 1
}

impl<'a> RuleFormula<'a> {
    pub fn new(question: &'a RuleQuestion, displacement: Place, margin: i64) -> Self {
        let period = question.motion.period;
        let start = question.cells.corners();
        let mut rooms: Vec<_> =
            (0..period).map(|time| start.on_the_way(displacement, period, time, margin)).collect();
        rooms.push(start.moved(displacement));
        Self { question, displacement, rooms, built: None }
    }

    /// In bytes.
    pub fn estimate(&self) -> usize {
        self.rooms.iter().map(|room| room.area()).sum::<usize>() * 2 * Map::CASES * BYTES_PER_CLAUSE
    }

    /// Each cell that the rule decides, with the generation that it sees.
    fn checked(&self) -> impl Iterator<Item = (usize, Place)> {
        let rooms = self.rooms.windows(2).map(|pair| pair[0].grown(1).enclosing(pair[1]));
        rooms.enumerate().flat_map(|(time, room)| room.places().map(move |place| (time, place)))
    }

    fn build(&self) -> RuleVariables {
        let mut solver = SatSolver::new(&Arc::default(), Transition::COUNT, 0);
        let never = solver.new_falsehood();
        solver.add(&[-variable_of(Transition::of_case(0))]);
        for transition in Transition::all() {
            if let Some(is_in_rule) = self.question.given[transition.index()] {
                solver.add(&[if is_in_rule { variable_of(transition) } else { -variable_of(transition) }]);
            }
        }
        let period = self.question.motion.period;
        let known =
            |[dx, dy]: Place| self.question.cells.places().map(|[x, y]| ([x + dx, y + dy], -never)).collect();
        let mut cells = vec![known([0, 0])];
        cells.extend(
            self.rooms[1..period]
                .iter()
                .map(|room| room.places().map(|place| (place, solver.new_variable())).collect()),
        );
        cells.push(known(self.displacement));
        let mut variables = RuleVariables { solver, never, cells };

        let transitions: Vec<_> =
            (0..Map::CASES).map(|case| variable_of(Transition::of_case(case))).collect();
        let mut rows = FxHashMap::default();
        for (time, [x, y]) in self.checked() {
            let [above, middle, below] = [y - 1, y, y + 1]
                .map(|y| *rows.entry((time, x, y)).or_insert_with(|| variables.add_row(time, [x, y])));
            let successor = variables.cell(time + 1, [x, y]);
            for (case, &transition) in transitions.iter().enumerate() {
                let [above, middle, below] = [above[case >> 6], middle[case >> 3 & 7], below[case & 7]];
                if ![above, middle, below].contains(&never) {
                    variables.solver.add(&[-above, -middle, -below, -transition, successor]);
                    variables.solver.add(&[-above, -middle, -below, transition, -successor]);
                }
            }
        }
        for shorter in self.question.motion.subperiods() {
            let [dx, dy] = self.displacement.map(|whole| whole * shorter.period as i64 / period as i64);
            let both = self.rooms[0].enclosing(self.rooms[shorter.period].moved([-dx, -dy]));
            let pairs: Vec<_> = both
                .places()
                .map(|[x, y]| [variables.cell(0, [x, y]), variables.cell(shorter.period, [x + dx, y + dy])])
                .collect();
            variables.solver.add_difference(pairs);
        }
        variables
    }

    /// The transitions that the solution meets, which the next one must not share.
    fn take_solution(&self, variables: &mut RuleVariables) -> Decisions {
        let mut decisions = self.question.given;
        let mut other = Vec::new();
        for (time, [x, y]) in self.checked() {
            let bit = |bit: i64| {
                usize::from(
                    variables.solver.is_true(variables.cell(time, [x + 1 - bit % 3, y + 1 - bit / 3])),
                ) << bit
            };
            let case: usize = (0..9).map(bit).sum();
            let transition = Transition::of_case(case);
            if case != 0 && decisions[transition.index()].is_none() {
                let is_in_rule = variables.solver.is_true(variable_of(transition));
                decisions[transition.index()] = Some(is_in_rule);
                other.push(if is_in_rule { -variable_of(transition) } else { variable_of(transition) });
            }
        }
        variables.solver.add(&other);
        decisions
    }
}

impl RuleVariables {
    fn cell(&self, time: usize, place: Place) -> Literal {
        self.cells[time].get(&place).copied().unwrap_or(self.never)
    }

    /// A literal for each state of the three cells round this one, numbered as a row of a case is.
    fn add_row(&mut self, time: usize, [x, y]: Place) -> [Literal; 8] {
        let cells = [x + 1, x, x - 1].map(|x| self.cell(time, [x, y]));
        std::array::from_fn(|state| {
            let literals = [0, 1, 2].map(|bit| if state >> bit & 1 == 1 { cells[bit] } else { -cells[bit] });
            if literals.contains(&self.never) {
                return self.never;
            }
            let has_state = self.solver.new_variable();
            self.solver.add(&[-literals[0], -literals[1], -literals[2], has_state]);
            for literal in literals {
                self.solver.add(&[-has_state, literal]);
            }
            has_state
        })
    }
}

impl Method<Decisions> for RuleFormula<'_> {
    fn take_turn(&mut self, work: &mut u64, goes_on: GoesOn) -> Result<TurnEnd<Decisions>> {
        let mut variables = self.built.take().unwrap_or_else(|| self.build());
        let before = variables.solver.conflicts();
        let end = match variables.solver.solve(CONFLICTS_IN_TURN, goes_on) {
            None => TurnEnd::Unfinished,
            Some(false) => TurnEnd::Exhausted,
            Some(true) => TurnEnd::Found(self.take_solution(&mut variables)),
        };
        *work += WORK_OF_OWN_CONFLICT * (variables.solver.conflicts() - before);
        self.built = Some(variables);
        Ok(end)
    }

    fn bytes(&self) -> usize {
        self.built.as_ref().map_or(self.estimate(), |variables| variables.solver.bytes())
    }
}
