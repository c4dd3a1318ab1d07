//! Finding predecessors and still lifes with a SAT solver.
//!
//! A *closed* room has dead cells all round it, so a solution there is an answer. An *open* room has free cells all
//! round it, so if it has no solution, no room has: the pattern is an orphan, or Garden of Eden. Any one of these
//! problems may be very hard, so they take turns:
//!
//! ```text
//! until there are enough answers, or it is known that there is none:
//!     give each thread a turn at a problem, most often at the first that is still undecided
//!     if a closed room has a solution, shrink it, and forbid it from then on
//! ```

mod dimacs;
mod formula;
mod question;
mod shrink;

use rayon::prelude::*;

use super::solver::{Literal, SatSolver};
use super::{Finding, Means, Outcome};
use crate::base::budget::{Budgeted, Halt};
use crate::base::error::{Error, Result};
pub(super) use dimacs::{read_solution, to_dimacs};
use formula::Formula;
use question::{LONGEST_TURN, Region, Watch};
pub(super) use question::{Relation, SatQuestion};
use shrink::Shrinker;

const CONFLICTS_IN_TURN: u64 = 2000;

/// Constraints are added for so many cells between two looks at the clock.
const CELLS_BETWEEN_LOOKS: usize = 4096;

/// For Life, Salo and Törmä have shown that so thick a border of dead cells is enough to expose any orphan.
const ORPHAN_BORDER: usize = 4;

/// In cells.
const SMALL_PATTERN: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq)]
enum SatRoom {
    /// Closed, and within so many cells of a live one. It is small, and so are its answers.
    Near(usize),
    /// Closed, with this margin round the bounds.
    Closed(usize),
    /// Open, with this margin.
    Open(usize),
    WholeGrid,
    /// Closed, and just where the picture allows cells.
    Pictured,
}

/// The rooms to try, and the largest of them.
fn plan(question: &SatQuestion, margin: Option<u32>) -> (Vec<SatRoom>, SatRoom) {
    if question.like.is_some() {
        return (vec![SatRoom::Pictured], SatRoom::Pictured);
    }
    let reach = question.steps() + 1;
    let whole = match margin {
        Some(margin) => SatRoom::Closed(margin as usize),
        None if question.has_finite_grid() => SatRoom::WholeGrid,
        None => SatRoom::Closed(reach + 4 * ORPHAN_BORDER),
    };
    let mut rooms = match margin {
        Some(margin) => vec![SatRoom::Near(reach.min(margin as usize)), whole, SatRoom::Open(0)],
        None => vec![
            SatRoom::Near(reach),
            SatRoom::Open(0),
            SatRoom::Near(reach + 2),
            SatRoom::Closed(reach + ORPHAN_BORDER),
            whole,
        ],
    };
    rooms.insert(rooms.len().min(4), SatRoom::Open(ORPHAN_BORDER));
    // In a roomy place, a small pattern has a vast number of large ancestors, which hide the small ones.
    if margin.is_none() && question.given.len() <= SMALL_PATTERN {
        let closer = (0..).map(|doublings| 1 << doublings).take_while(|&distance| distance < reach);
        rooms.splice(..0, closer.map(SatRoom::Near));
    }
    (rooms, whole)
}

struct Instance<'a> {
    room: SatRoom,
    seed: u32,
    work: Option<Encoding<'a>>,
}

struct Encoding<'a> {
    region: Region,
    formula: Formula<'a>,
    solver: SatSolver,
    /// How many of the answers the solver has been told to avoid.
    avoided: usize,
}

struct SatSearch<'a, 'b> {
    question: &'a SatQuestion,
    bare: &'a [Region],
    means: &'a mut Means<'b>,
    problems: Vec<Instance<'a>>,
    answers: Vec<Region>,
    refuted: Vec<SatRoom>,
    /// Why a room was passed over.
    lack: Option<Error>,
    turns: u32,
}

pub(super) fn find(
    question: &SatQuestion,
    margin: Option<u32>,
    count: usize,
    means: &mut Means,
) -> Result<Finding> {
    if question.is_contradictory() {
        return Ok(Finding::new(Vec::new(), true));
    }
    let (rooms, whole) = plan(question, margin);
    let bare = question.bare_history();
    let problems = rooms.into_iter().map(|room| Instance { room, seed: 0, work: None }).collect();
    let mut hunt = SatSearch {
        question,
        bare: &bare,
        means,
        problems,
        answers: Vec::new(),
        refuted: Vec::new(),
        lack: None,
        turns: 0,
    };
    while hunt.answers.len() < count && !hunt.problems.is_empty() && !hunt.is_orphan() && hunt.means.goes_on()
    {
        hunt.take_turns()?;
        let has_none = hunt.refuted.contains(&whole);
        let has_some = !hunt.answers.is_empty();
        hunt.problems
            .retain(|problem| if matches!(problem.room, SatRoom::Open(_)) { !has_some } else { !has_none });
    }

    let patterns: Result<Vec<_>> = hunt.answers.iter().map(|cells| question.answer(cells)).collect();
    let is_refuted = hunt.is_orphan() || hunt.refuted.contains(&whole);
    let is_stopped = hunt.means.is_stopped && hunt.answers.len() < count && !is_refuted;
    let is_exhausted =
        hunt.is_orphan() || (is_refuted && (margin.is_some() || holds_every_answer(whole, question)));
    let mut finding = Finding { is_stopped, ..Finding::new(patterns?, is_exhausted) };
    if finding.outcome == Outcome::None {
        let is_decided = hunt.is_orphan() || (hunt.problems.is_empty() && hunt.lack.is_none());
        let says_much = hunt.is_orphan() || !question.is_restricted();
        finding.orphan = (is_decided && says_much).then_some(hunt.is_orphan());
    } else if let Some(lack) = hunt.lack.filter(|_| finding.patterns.is_empty() && !is_refuted && !is_stopped)
    {
        return Err(lack);
    }
    Ok(finding)
}

/// The plane has no largest room. But a cell matters only through a chain of live ones, so few cells lie near.
fn holds_every_answer(room: SatRoom, question: &SatQuestion) -> bool {
    match room {
        SatRoom::Closed(margin) => {
            question.most_cells.is_some_and(|most| 2 * question.steps() * most <= margin)
        }
        _ => true,
    }
}

impl<'a> SatSearch<'a, '_> {
    fn is_orphan(&self) -> bool {
        let has_no_parent_on_grid =
            self.refuted.contains(&SatRoom::WholeGrid) && !self.question.is_restricted();
        has_no_parent_on_grid || self.refuted.iter().any(|room| matches!(room, SatRoom::Open(_)))
    }

    /// Each problem gets a quarter of the turns of the one before it. After the first few turns, the other threads
    /// take the problems that follow, and copies of the first if there are too few.
    fn choose_problems(&mut self) -> Vec<usize> {
        const TURNS_ALONE: u32 = 3;
        self.turns += 1;
        let threads = if self.turns > TURNS_ALONE { self.means.workers.count() } else { 1 };
        while self.problems.len() < threads {
            let seed = self.turns * self.problems.len() as u32;
            self.problems.push(Instance { room: self.problems[0].room, seed, work: None });
        }
        let last = (threads - 1 + self.turns.trailing_zeros() as usize / 2).min(self.problems.len() - 1);
        (0..threads - 1).chain([last]).collect()
    }

    fn take_turns(&mut self) -> Result<()> {
        let chosen = self.choose_problems();
        let mut outcomes = vec![None; self.problems.len()];
        let mut passed_over = Vec::new();
        for &index in &chosen {
            if self.problems[index].work.is_none() {
                match self.begin(self.problems[index].room, self.problems[index].seed) {
                    Ok(work) => self.problems[index].work = Some(work),
                    Err(Halt::Spent) => return Ok(()),
                    Err(Halt::Failed(lack)) => {
                        self.lack = Some(lack);
                        passed_over.push(index);
                    }
                }
            }
        }
        self.means.progress.activity = "solving".into();
        let deadline = self.means.budget.deadline().within(LONGEST_TURN);
        let answers = &self.answers;
        let take_turn = |(index, (problem, outcome)): (usize, (&mut Instance, &mut Option<bool>))| {
            let Some(work) = problem.work.as_mut().filter(|_| chosen.contains(&index)) else { return 0 };
            work.avoid(answers);
            let before = work.solver.conflicts();
            *outcome = work.solver.solve(CONFLICTS_IN_TURN, &mut || !deadline.has_passed());
            work.solver.conflicts() - before
        };
        let problems = &mut self.problems;
        let conflicts: u64 = match self.means.workers.pool_if(chosen.len() > 1) {
            Some(pool) => pool.install(|| {
                problems.par_iter_mut().zip(&mut outcomes).enumerate().with_max_len(1).map(take_turn).sum()
            }),
            None => problems.iter_mut().zip(&mut outcomes).enumerate().map(take_turn).sum(),
        };
        self.means.progress.steps += conflicts;
        self.take_in(&outcomes, &passed_over)
    }

    /// Drops the problems that are decided. A closed room that has an answer stays, since it may have more.
    fn take_in(&mut self, outcomes: &[Option<bool>], passed_over: &[usize]) -> Result<()> {
        let mut decided = Vec::new();
        let answers_before = self.answers.len();
        for (Instance { room, work, .. }, outcome) in self.problems.iter().zip(outcomes) {
            match (outcome, work) {
                (Some(false), _) => self.refuted.push(*room),
                (Some(true), _) if matches!(room, SatRoom::Open(_)) => decided.push(*room),
                (Some(true), Some(work)) if self.answers.len() == answers_before => {
                    let mut history = self.bare.to_vec();
                    for setting in work.formula.read(|variable| work.solver.is_true(variable)) {
                        setting.apply(&mut history);
                    }
                    let shrinker =
                        Shrinker { question: self.question, room: &work.region, earlier: &self.answers };
                    shrinker.shrink(&mut history, self.means)?;
                    self.answers.push(history.swap_remove(0));
                    self.means.progress.found = self.answers.len();
                }
                _ => {}
            }
        }
        for &index in passed_over.iter().rev() {
            self.problems.remove(index);
        }
        self.problems
            .retain(|problem| !decided.contains(&problem.room) && !self.refuted.contains(&problem.room));
        Ok(())
    }

    /// Fails if the room is too large.
    fn begin(&mut self, room: SatRoom, seed: u32) -> Budgeted<Encoding<'a>> {
        let question = self.question;
        let in_use: usize =
            self.problems.iter().flat_map(|problem| &problem.work).map(|work| work.solver.bytes()).sum();
        let means = &mut *self.means;
        let watch: Watch = &mut |bytes| {
            means.memory.check("the SAT solver", in_use + bytes)?;
            if means.goes_on() { Ok(()) } else { Err(Halt::Spent) }
        };
        let region = match room {
            SatRoom::Near(reach) => question.grown(&question.given, reach, watch)?,
            SatRoom::Closed(margin) | SatRoom::Open(margin) => question.within_margin(margin, watch)?,
            SatRoom::Pictured => question.pictured_cells().chain(question.given.iter().copied()).collect(),
            SatRoom::WholeGrid => question.whole_grid().expect("only a finite grid is planned for")?,
        };
        let formula = match room {
            SatRoom::Open(_) => Formula::open(question, self.bare, &region, watch)?,
            SatRoom::Near(_) => Formula::closed(question, self.bare, &region, 0, watch)?,
            SatRoom::Closed(_) | SatRoom::WholeGrid | SatRoom::Pictured => {
                Formula::closed(question, self.bare, &region, usize::MAX, watch)?
            }
        };
        let mut solver = SatSolver::new(&question.table, formula.variables, seed.into());
        for cells in formula.checked.chunks(CELLS_BETWEEN_LOOKS) {
            watch(formula.bytes())?;
            for &cell in cells {
                formula.add_cell(cell, &mut solver);
            }
        }
        // An open room is to show that there is no answer at all.
        if !matches!(room, SatRoom::Open(_)) {
            formula.restrictions(|clause| solver.add(clause));
            if let Some(most) = question.most_cells {
                let cells = Vec::from_iter(1..=formula.first_places.len() as Literal);
                let most = most - self.bare[0].len();
                watch(formula.bytes().saturating_add(SatSolver::bytes_of_limit(cells.len(), most)))?;
                solver.add_limit(&cells, most);
            }
        }
        Ok(Encoding { region, formula, solver, avoided: 0 })
    }
}

impl Encoding<'_> {
    fn avoid(&mut self, answers: &[Region]) {
        for clause in answers[self.avoided..].iter().filter_map(|cells| self.formula.lacks_one_of(cells)) {
            self.solver.add(&clause);
        }
        self.avoided = answers.len();
    }
}
