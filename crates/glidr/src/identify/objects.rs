//! The objects of a pattern, each in its place.

use super::ash::Placed;
use super::cells::CellList;
use super::classifier::Classifier;
use super::listing::Listing;
use super::separate;
use crate::base::budget::{Budget, Budgeted, Halt};
use crate::base::error::Result;
use crate::base::platform::Machine;
use crate::engine::{Options, Setup, Stepper};
use crate::pattern::Pattern;

/// An oscillator of a longer period, such as a gun with an eater, may be taken as several things.
const LONGEST_PERIOD: u64 = 256;

impl Pattern {
    /// Its still lifes, oscillators and spaceships, told apart as in a census, and a pattern for each cluster
    /// of the other cells. They are in their places and in reading order, and have every cell just once.
    /// The marks of a History or Super pattern are no cells.
    ///
    /// ```
    /// let ash = glidr::Pattern::load("r-pentomino")?.advance(1103)?;
    /// assert_eq!(ash.objects()?.len(), 25);
    /// # Ok::<(), glidr::Error>(())
    /// ```
    pub fn objects(&self) -> Result<Vec<Self>> {
        if let Some(live_cells) = self.live_cells_among_marks()? {
            return live_cells.objects()?.iter().map(|object| object.with_rule(self.rule())).collect();
        }
        let listing = Listing::of(self)?;
        let stepper = Stepper::new(&Setup::new(self.rule(), &Options::new())?)?;
        let mut classifier = Classifier::new(&stepper)?;
        let clusters = listing.clusters(classifier.reach());
        // The classifier starts from even generations.
        let mut objects = if self.rule().parity(self.generation()).is_odd() {
            clusters
        } else {
            take_apart(clusters, &mut classifier, &mut Budget::new(Machine::memory()))
                .map_err(Halt::into_failure)?
        };
        objects.sort_unstable();
        Ok(objects.iter().map(|cells| listing.pattern_of(cells)).collect())
    }
}

fn take_apart(
    clusters: Vec<CellList>,
    classifier: &mut Classifier,
    budget: &mut Budget,
) -> Budgeted<Vec<CellList>> {
    let (periodic, mut objects) = classifier.periodic_and_other_clusters(clusters, LONGEST_PERIOD, budget)?;
    for Placed { periodic, corner } in periodic {
        for phases in separate::phases_of_objects(classifier.rule(), &periodic.orbit, budget)? {
            objects.push(phases[0].clone().moved(corner));
        }
    }
    Ok(objects)
}
