//! Making an answer tidy.
//!
//! A solver's first answer is full of junk, and asking it for the fewest cells of all would take far too long. But in
//! a small window, with everything round it held as it is, fewer cells are quickly found:
//!
//! ```text
//! for each size of window, from small to large, until a sweep gains little:
//!     for each window that has a live cell:
//!         while there is a quick solution with fewer live cells in the window, take it
//! ```

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::formula::{CellValue, Formula, Phases};
use super::question::{LONGEST_TURN, Region, SatQuestion, unwatched};
use crate::base::error::Result;
use crate::base::platform::Deadline;
use crate::find::solver::SatSolver;
use crate::find::{Means, Place};

/// The side of each window, and the conflicts that it is worth for each cell removed.
const WINDOWS: [(i64, u64); 2] = [(6, 100), (10, 400)];
const MOST_SWEEPS: i64 = 4;

/// A sweep that removes less than one cell in so many is the last of its size.
const LEAST_GAIN: usize = 50;

/// Later generations may change so much further out than the window.
const MOST_SPREAD: usize = 2;

/// Windows whose numbers differ by so many along an axis seldom get in each other's way.
const WINDOWS_APART: i64 = 3;

pub(super) struct Shrinker<'a> {
    pub question: &'a SatQuestion,
    pub room: &'a Region,
    /// The answer must not have all the cells of any of these.
    pub earlier: &'a [Region],
}

/// Fewer cells for a window.
struct Improvement {
    settings: Vec<CellValue>,
    /// It holds only while none of these changes.
    relied_on: Region,
}

impl Shrinker<'_> {
    /// If it is stopped, the history is still an answer.
    pub fn shrink(&self, history: &mut Phases, means: &mut Means) -> Result<()> {
        for (side, conflicts) in WINDOWS {
            for sweep in 0..MOST_SWEEPS {
                let before = history[0].len();
                // Each sweep has its seams in other places.
                let offset = [sweep * side / 2 + sweep / 2, sweep * side / 2 + sweep / 2 * (side / 2)];
                self.sweep(history, side, offset, conflicts, means)?;
                if sweep > 0 && (before - history[0].len()) * LEAST_GAIN <= before {
                    break;
                }
            }
        }
        Ok(())
    }

    fn sweep(
        &self,
        history: &mut Phases,
        side: i64,
        offset: Place,
        conflicts: u64,
        means: &mut Means,
    ) -> Result<()> {
        let window_of = |place: &Place| [0, 1].map(|axis| (place[axis] + offset[axis]).div_euclid(side));
        let windows: BTreeSet<Place> = history[0].iter().map(window_of).collect();
        let mut windows = Vec::from_iter(windows);
        windows.sort_by_key(|window| window.map(|number| number.rem_euclid(WINDOWS_APART)));

        for batch in windows.chunks(means.workers.count()) {
            means.progress.activity = format!("shrinking, at {} cells", history[0].len());
            if !means.goes_on() {
                break;
            }
            let deadline = means.budget.deadline().within(LONGEST_TURN);
            let improve = |window: &Place| {
                let [left, top] = [0, 1].map(|axis| window[axis] * side - offset[axis]);
                let places = (left..left + side).flat_map(|x| (top..top + side).map(move |y| [x, y]));
                let places = places.flat_map(|place| self.question.images(place).chain([place]));
                self.improve(
                    history,
                    &places.filter(|place| self.room.contains(place)).collect(),
                    conflicts,
                    deadline,
                )
            };
            let improvements: Result<Vec<_>> = match means.workers.pool_if(batch.len() > 1) {
                Some(pool) => pool.install(|| batch.par_iter().map(improve).collect()),
                None => batch.iter().map(improve).collect(),
            };
            self.apply(improvements?.into_iter().flatten(), history);
        }
        Ok(())
    }

    fn apply(&self, improvements: impl Iterator<Item = Improvement>, history: &mut Phases) {
        let mut changed = Region::new();
        for Improvement { settings, relied_on } in improvements {
            // Whether it repeats an earlier answer depends on all its cells.
            if relied_on.is_disjoint(&changed) && (changed.is_empty() || self.earlier.is_empty()) {
                changed.extend(
                    settings
                        .into_iter()
                        .filter(|setting| setting.apply(history))
                        .map(|setting| setting.place),
                );
            }
        }
    }

    fn improve(
        &self,
        history: &Phases,
        window: &Region,
        conflicts: u64,
        deadline: Deadline,
    ) -> Result<Option<Improvement>> {
        let formula = unwatched(|watch| Formula::closed(self.question, history, window, MOST_SPREAD, watch))?;
        let mut alive = formula.first_places.iter().filter(|place| history[0].contains(*place)).count();
        let mut solver = SatSolver::new(&self.question.table, formula.variables, 0);
        for &cell in &formula.checked {
            formula.add_cell(cell, &mut solver);
        }
        formula.restrictions(|clause| solver.add(clause));
        for clause in self.earlier.iter().filter_map(|cells| formula.lacks_one_of(cells)) {
            solver.add(&clause);
        }
        let variables = Vec::from_iter(1..=formula.first_places.len() as i32);
        let more_than = solver.count(&variables, alive);

        let mut best = None;
        while alive > 0 {
            solver.add(&[-more_than[alive - 1]]);
            if solver.solve(conflicts, &mut || !deadline.has_passed()) != Some(true) {
                break;
            }
            alive = variables.iter().filter(|&&variable| solver.is_true(variable)).count();
            best = Some(formula.read(|variable| solver.is_true(variable)));
        }
        let Some(settings) = best else { return Ok(None) };
        let checked = formula.checked.iter().map(|&(_, place)| place).collect();
        Ok(Some(Improvement {
            settings,
            relied_on: unwatched(|watch| self.question.grown(&checked, 1, watch))?,
        }))
    }
}
