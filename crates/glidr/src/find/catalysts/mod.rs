//! Still lifes that change a reaction and come back.
//!
//! A still life that nothing has touched yet could have been there from the start. So the reaction is run, and in each
//! generation a catalyst is tried in every place where it would be touched for the first time:
//!
//! ```text
//! add to (reaction):
//!     run it ahead, to see whether one of its catalysts fails, and when
//!     if it has all its catalysts, keep it unless one fails
//!     else, in each generation until then:
//!         for each catalyst that would be touched now for the first time: add to (reaction + catalyst)
//! ```
//!
//! Nearly all the tries are for the last catalyst, and nearly all fail. Most are ruled out by the speed of light, and
//! most others by stepping a small window with the vector kernel.

mod answers;
mod contacts;
mod search;
mod settings;
mod shape;
mod task;
#[cfg(test)]
mod tests;
mod world;

use std::sync::atomic::Ordering;

use super::{Finding, Means, transitions};
use crate::base::error::{Error, Result};
use crate::base::platform::run_watched;
use crate::engine::{Options, Setup};
use crate::identify::listing::Listing;
use crate::pattern::Pattern;
use answers::Answers;
use contacts::ContactTable;
use search::{CatalystSearch, PassProgress, SearchPass};
pub use settings::Catalysis;
use shape::CatalystShape;
use task::CatalystTask;
use world::Arena;

const LONGEST_SIDE: u32 = 256;

pub(super) fn find(
    reaction: &Pattern,
    settings: &Catalysis,
    count: usize,
    means: &mut Means,
) -> Result<Finding> {
    let rule = reaction.rule();
    let map = transitions::map_of(rule)?;
    settings.check()?;
    check_reaction(reaction)?;
    let listing = Listing::of(reaction)?;
    let shapes = CatalystShape::all_of(&settings.catalysts, rule)?;
    let arena = Arena::round(listing.cells.corners(), settings);
    let threads = means.workers.count();
    let bytes = threads * arena.bytes();
    means.memory.check("the search for catalysts", bytes)?;

    let setup = Setup::new(rule, &Options::new().threads(1))?;
    let contacts = ContactTable::new(&map, &shapes, arena);
    let task = CatalystTask { map, setup, reaction: listing, settings, shapes, arena, contacts };
    let answers = Answers::new(&task, count, means.memory, bytes)?;

    // Catalysts that need no help from later ones are far quicker to find.
    let passes = [SearchPass::Unaided, SearchPass::Rescued].into_iter().take(settings.count as usize);
    let mut steps_before = 0;
    for pass in passes {
        let shared = PassProgress::default();
        let mut report = || {
            let generation = shared.first_contact.load(Ordering::Relaxed);
            means.progress.activity = format!("{pass}, first contact in generation {generation}");
            means.progress.steps = steps_before + shared.tries.load(Ordering::Relaxed);
            means.progress.found = answers.count();
            means.goes_on()
        };
        run_watched(threads, &mut report, |goes_on| {
            let mut is_wanted = || goes_on() && !answers.are_enough();
            let searched = CatalystSearch::new(&task, pass, &shared, &answers, &mut is_wanted)
                .and_then(CatalystSearch::run);
            if let Err(error) = searched {
                answers.fail(error);
            }
        });
        steps_before += shared.tries.into_inner();
    }
    let (patterns, failure) = answers.into_patterns();
    means.failure = failure;
    means.finding(patterns, count, !means.is_stopped)
}

fn check_reaction(reaction: &Pattern) -> Result<()> {
    let bounds = reaction.bounds().ok_or_else(|| Error::invalid("the reaction has no cells"))?;
    if bounds.width.max(bounds.height) > LONGEST_SIDE.into() {
        return Err(Error::too_large(format!(
            "a reaction starts within {LONGEST_SIDE}x{LONGEST_SIDE} cells"
        )));
    }
    let rule = reaction.rule();
    if !rule.topology().is_unbounded() {
        return Err(Error::unsupported(format!(
            "catalysts are sought on the plane, so give the rule as {}",
            rule.on_the_plane()
        )));
    }
    Ok(())
}
