//! The answers, one for each thing that the reaction can become. Each is run again by an ordinary engine.

use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use glidr_kernel::Parity;
use rustc_hash::FxHashMap;

use super::task::{CatalystTask, Placement};
use super::world::{CellIndex, UndoableWorld};
use crate::base::error::{Error, Result};
use crate::base::platform::{Allowance, GoesOn};
use crate::engine::{Options, Stepper};
use crate::find::product::{MOST_GENERATIONS, ObjectCounts, census_of, has_all};
use crate::identify::Identifier;
use crate::identify::cells::{CellList, ListedCell};
use crate::identify::listing::Listing;
use crate::pattern::Pattern;
use crate::rule::SQUARE;

/// Of an answer as a pattern, and later as text.
const BYTES_FOR_EACH: usize = 2048;

enum Product {
    /// How many there must be of each object in the end.
    Ash(ObjectCounts),
    /// In each orientation.
    Reaction([CellList; 8]),
}

/// Of several answers with one outcome, the least is kept.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Example {
    population: usize,
    placements: Vec<Placement>,
}

#[derive(Default)]
struct KeptAnswers {
    /// By the cells of the last generation, without the catalysts that stand then.
    by_outcome: FxHashMap<Vec<CellIndex>, Example>,
    bytes: usize,
    failure: Option<Error>,
}

pub(super) struct Answers<'a> {
    task: &'a CatalystTask<'a>,
    product: Option<Product>,
    wanted: usize,
    memory: Allowance,
    kept: Mutex<KeptAnswers>,
}

impl<'a> Answers<'a> {
    /// `bytes` of the memory are in use already.
    pub fn new(task: &'a CatalystTask, wanted: usize, memory: Allowance, bytes: usize) -> Result<Self> {
        let product = task.settings.product.as_ref().map(|product| {
            let product = product.with_rule(task.reaction.pattern.rule())?;
            let cells = Listing::of(&product)?.cells;
            let as_reaction = |_| Product::Reaction(SQUARE.map(|transform| cells.transformed(transform)));
            Result::Ok(census_of(&product).map_or_else(as_reaction, Product::Ash))
        });
        Ok(Self {
            task,
            product: product.transpose()?,
            wanted,
            memory,
            kept: Mutex::new(KeptAnswers { bytes, ..KeptAnswers::default() }),
        })
    }

    fn kept(&self) -> MutexGuard<'_, KeptAnswers> {
        self.kept.lock().expect("a panic ends the search")
    }

    pub fn count(&self) -> usize {
        self.kept().by_outcome.len()
    }

    pub fn are_enough(&self) -> bool {
        let kept = self.kept();
        kept.by_outcome.len() >= self.wanted || kept.failure.is_some()
    }

    pub fn fail(&self, error: Error) {
        self.kept().failure = Some(error);
    }

    /// `world` is in the last generation.
    pub fn offer(
        &self,
        mut placements: Vec<Placement>,
        world: &UndoableWorld,
        stepper: &mut Stepper,
        goes_on: GoesOn,
    ) -> Result<()> {
        let CatalystTask { shapes, arena, .. } = self.task;
        placements.sort_unstable();
        let standing = placements
            .iter()
            .filter(|placement| world.has_standing(&shapes[placement.shape], placement.corner));
        let standing: Vec<_> = standing.map(|&placement| self.cells_of(placement)).collect();
        let standing = CellList::joined(&standing);
        let mut outcome = world.live_cells();
        outcome.retain(|&spot| {
            let [x, y] = arena.place(spot);
            standing.index_at(x, y).is_none()
        });

        let population = placements.iter().map(|placement| shapes[placement.shape].cells.len()).sum();
        let example = Example { population, placements };
        let is_best = |kept: &KeptAnswers| kept.by_outcome.get(&outcome).is_none_or(|other| example < *other);
        if !is_best(&self.kept()) || !self.is_wanted(&example.placements, stepper, goes_on)? {
            return Ok(());
        }
        let mut kept = self.kept();
        if is_best(&kept) {
            let bytes = BYTES_FOR_EACH + size_of_val(&outcome[..]);
            if kept.by_outcome.insert(outcome, example).is_none() {
                kept.bytes += bytes;
            }
        }
        self.memory.check("the list of catalysts", kept.bytes)
    }

    /// In the order of their contacts, and with what has ended the search early.
    pub fn into_patterns(self) -> (Vec<Pattern>, Option<Error>) {
        let KeptAnswers { by_outcome, failure, .. } = std::mem::take(&mut *self.kept());
        let mut answers: Vec<_> = by_outcome.into_values().map(|example| example.placements).collect();
        answers.sort_unstable();
        answers.truncate(self.wanted);
        (
            answers
                .iter()
                .map(|placements| self.task.reaction.pattern_of(&self.start_of(placements)))
                .collect(),
            failure,
        )
    }

    fn cells_of(&self, placement: Placement) -> CellList {
        self.task.shapes[placement.shape].cells.clone().moved(placement.corner)
    }

    fn start_of(&self, placements: &[Placement]) -> CellList {
        let catalysts: Vec<_> = placements.iter().map(|&placement| self.cells_of(placement)).collect();
        CellList::joined(catalysts.iter().chain([&self.task.reaction.cells]))
    }

    fn is_wanted(&self, placements: &[Placement], stepper: &mut Stepper, goes_on: GoesOn) -> Result<bool> {
        let settings = self.task.settings;
        let last_contact = placements[placements.len() - 1].contact;
        let last = match self.product {
            Some(Product::Reaction(_)) => settings.generations,
            _ => settings.deadline(last_contact) + settings.stable,
        };
        let history = history_of(self.start_of(placements), last, stepper)?;
        for &placement in placements {
            // Three things that meet at one cell can act otherwise than any two of them, which the search overlooks.
            if !self.is_catalyst(placement, &history, stepper)? {
                return Ok(false);
            }
        }
        match &self.product {
            None => Ok(true),
            Some(Product::Ash(objects)) => self.leaves(placements, objects, goes_on),
            Some(Product::Reaction(images)) => {
                let later = &history[last_contact as usize..];
                Ok(later.iter().any(|cells| images.iter().any(|image| has_anywhere(cells, image))))
            }
        }
    }

    fn is_catalyst(&self, placement: Placement, history: &[CellList], stepper: &mut Stepper) -> Result<bool> {
        let settings = self.task.settings;
        let catalyst = self.cells_of(placement);
        let stands = |cells: &CellList| has_apart(cells, &catalyst);
        let (before, after) = history.split_at(placement.contact as usize);

        let without = history_of(before[before.len() - 1].without(&catalyst, [0, 0]), 1, stepper)?;
        let is_changed = after[0] != CellList::joined([&without[1], &catalyst]).without_repeats();
        let returns = (settings.deadline(placement.contact) - placement.contact + 1) as usize;
        let comes_back =
            after.windows(settings.stable as usize).take(returns).any(|spell| spell.iter().all(stands));
        Ok(before.iter().all(stands) && is_changed && comes_back)
    }

    fn leaves(&self, placements: &[Placement], objects: &ObjectCounts, goes_on: GoesOn) -> Result<bool> {
        let identifier = Identifier::new()
            .generations(MOST_GENERATIONS)
            .time(Duration::MAX)
            .options(Options::new().threads(1).memory(self.memory.bytes()));
        let reaction = &self.task.reaction;
        let identity =
            identifier.identify_while(&reaction.pattern_of(&self.start_of(placements)), |_| goes_on())?;
        let Some(mut census) = identity.census.filter(|left| has_all(left, objects)) else {
            return Ok(false);
        };
        for &placement in placements {
            let catalyst = reaction.pattern_of(&self.cells_of(placement));
            if &identity.outcome & &catalyst == catalyst {
                for (apgcode, count) in census_of(&catalyst)? {
                    census.entry(apgcode).and_modify(|left| *left = left.saturating_sub(count));
                }
            }
        }
        Ok(has_all(&census, objects))
    }
}

/// From generation 0 to `last`.
fn history_of(start: CellList, last: u32, stepper: &mut Stepper) -> Result<Vec<CellList>> {
    stepper.load(&start.to_rows(1), Parity::Steady)?;
    let mut history = vec![start];
    for _ in 0..last {
        stepper.step()?;
        history.push(CellList::from_rows(&stepper.rows()?));
    }
    Ok(history)
}

/// Whether `cells` has `part`, and nothing else next to it.
fn has_apart(cells: &CellList, part: &CellList) -> bool {
    let touches =
        |cell: &&ListedCell| part.iter().any(|own| own.x.abs_diff(cell.x).max(own.y.abs_diff(cell.y)) <= 1);
    cells.within(part.corners().grown(1)).filter(touches).eq(part.iter())
}

fn has_anywhere(cells: &CellList, part: &CellList) -> bool {
    let Some(first) = part.first() else { return true };
    let mut shifts = cells.places().map(|[x, y]| [x - first.x, y - first.y]);
    shifts.any(|shift| cells.holds(part, shift) && has_apart(cells, &part.clone().moved(shift)))
}
