//! Spaceships and oscillators with a symmetry, a limit on the population or some known cells, by the SAT solver.
//!
//! The question is cut into [problems](problem): one for each room, direction, way for the symmetry to lie, and
//! generation that may be the smallest. Those of the room that was asked for are its parts, and smaller rooms take turns
//! with them. So may a search [by cells](by_cells).

mod answer;
mod by_cells;
mod plan;
mod problem;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use super::question::{Answer, Question};
use super::speed_limit;
use crate::base::error::Result;
use crate::base::platform::GoesOn;
use crate::find::constraints::Constraints;
use crate::find::portfolio::{self, CONFLICTS_IN_TURN, Entrant, Method, TurnEnd, WORK_OF_CONFLICT};
use crate::find::transitions::CubeTable;
use crate::find::{Finding, Means};
use answer::answer;
use by_cells::CellSearch;
use plan::Planner;
use problem::{PeriodicFormula, PeriodicProblem};

pub(in crate::find) fn find(
    question: &Question,
    constraints: &Constraints,
    count: usize,
    means: &mut Means,
) -> Result<Finding> {
    let planner = Planner::new(question, constraints)?;
    if speed_limit::is_too_fast(&question.rule, question.motion) {
        return Ok(Finding::new(Vec::new(), true));
    }
    let (whole, smaller) = match &constraints.like {
        Some(like) => planner.like(like)?,
        None => planner.in_boxes(),
    };
    if whole.as_ref().is_some_and(Vec::is_empty) {
        return Ok(Finding::new(Vec::new(), true));
    }

    let table = &Arc::new(CubeTable::new(&question.map));
    let method = |problem, seed| RoomSolver { question, table, problem, seed, formula: None };
    let mut entrants = Vec::new();
    for (rank, problems) in (0..).zip(smaller) {
        entrants.extend(problems.into_iter().map(|problem| Entrant::new(method(problem, 0), rank, None)));
    }
    let whole = whole.unwrap_or_default();
    // Threads that would be idle try the same problems in other ways.
    for seed in 0..means.workers.count().div_ceil(whole.len().max(1)) as u64 {
        let parts = whole.iter().cloned().enumerate();
        entrants.extend(
            parts.map(|(part, problem)| Entrant::new(method(problem, seed), u32::from(seed > 0), Some(part))),
        );
    }
    // It passes over patterns that differ only in a stable top, so it cannot list them all.
    if count == 1 {
        entrants
            .extend(CellSearch::new(question, constraints).map(|search| Entrant::new(search, 0, Some(0))));
    }
    means.progress.activity = "solving".into();
    let (answers, is_exhausted) = portfolio::run(entrants, count, means);
    means.finding(answers.into_iter().map(|answer| answer.pattern).collect(), count, is_exhausted)
}

struct RoomSolver<'a> {
    question: &'a Question,
    table: &'a Arc<CubeTable>,
    problem: PeriodicProblem<'a>,
    seed: u64,
    formula: Option<PeriodicFormula>,
}

impl Method<Answer> for RoomSolver<'_> {
    fn take_turn(&mut self, work: &mut u64, goes_on: GoesOn) -> Result<TurnEnd<Answer>> {
        let PeriodicFormula { solver, first_generation } =
            self.formula.get_or_insert_with(|| self.problem.formula(self.table, self.seed));
        let before = solver.conflicts();
        let outcome = solver.solve(CONFLICTS_IN_TURN, goes_on);
        *work += WORK_OF_CONFLICT * (solver.conflicts() - before);
        match outcome {
            None => Ok(TurnEnd::Unfinished),
            Some(false) => Ok(TurnEnd::Exhausted),
            Some(true) => {
                let cells: Vec<_> = first_generation
                    .iter()
                    .filter(|&&(_, cell)| solver.is_true(cell))
                    .map(|&(place, _)| place)
                    .collect();
                let other =
                    first_generation.iter().map(|&(_, cell)| if solver.is_true(cell) { -cell } else { cell });
                solver.add(&Vec::from_iter(other));
                *work += (cells.len() * self.problem.motion.period) as u64 * WORK_OF_CONFLICT;
                let most_cells = self.problem.limit.map(|(_, most)| most);
                answer(self.question, &cells, most_cells, self.problem.like.is_some()).map(TurnEnd::Found)
            }
        }
    }

    fn bytes(&self) -> usize {
        self.formula.as_ref().map_or(self.problem.bytes(), |formula| formula.solver.bytes())
    }
}
