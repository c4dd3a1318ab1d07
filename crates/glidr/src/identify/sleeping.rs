//! The quick way to classify a soup that is asleep, as most are when they have settled.
//!
//! Such a soup repeats every two generations, so all that is left to find is its objects. Its small clusters
//! are looked up by their bits. If those and the rest each repeat alone, they do so side by side too.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::ash::{Ash, Placed};
use super::cells::{CellList, ListedCell};
use super::classifier::Classifier;
use crate::base::budget::{Budget, Budgeted};
use crate::engine::{SmallCluster, SoupBatch};

const PERIOD: u64 = 2;
const MOST_KNOWN: usize = 1 << 16;
/// Enough for the ash of most soups.
const USUAL_CLUSTERS: usize = 64;

/// For each small cluster that has been met: what it is, placed as from its anchor, if it repeats alone.
#[derive(Default)]
pub(crate) struct KnownClusters(FxHashMap<SmallCluster, Option<Placed>>);

impl KnownClusters {
    /// This spoils the soup in the slot.
    pub fn ash(
        &mut self,
        batch: &mut SoupBatch,
        slot: usize,
        classifier: &mut Classifier,
        budget: &mut Budget,
    ) -> Budgeted<Ash> {
        if self.0.len() > MOST_KNOWN {
            self.0.clear();
        }
        let mut ash = Ash { clusters: Vec::with_capacity(USUAL_CLUSTERS) };
        let mut outcome = Ok(());
        batch.peel(slot, |patch, [x, y]| match self.look_up(patch, classifier, budget) {
            Ok(Some(Placed { periodic, corner })) => {
                ash.clusters
                    .push(Placed { periodic: periodic.clone(), corner: [x + corner[0], y + corner[1]] });
                true
            }
            Ok(None) => false,
            Err(halt) => {
                outcome = Err(halt);
                false
            }
        });
        outcome?;
        let mut rest = CellList::default();
        if batch.population(slot) > 0 {
            batch.for_each_cell(slot, |x, y| rest.push(ListedCell { y, x, state: 1 }));
            if let Some(others) = in_place(rest.clusters(classifier.reach()), classifier, budget)? {
                ash.clusters.extend(others.clusters);
                rest = CellList::default();
            }
        }
        if rest.is_empty() && !has_clusters_that_touch(&ash) {
            return Ok(ash);
        }
        let whole = CellList::joined([&rest, &ash.cells_at(0)]);
        match in_place(whole.clusters(classifier.reach()), classifier, budget)? {
            Some(parts) => Ok(parts),
            None => Ok(in_place(vec![whole], classifier, budget)?.unwrap_or_default()),
        }
    }

    fn look_up(
        &mut self,
        patch: SmallCluster,
        classifier: &mut Classifier,
        budget: &mut Budget,
    ) -> Budgeted<Option<&Placed>> {
        Ok(match self.0.entry(patch) {
            Entry::Occupied(known) => known.into_mut().as_ref(),
            Entry::Vacant(unknown) => {
                let cells = patch.cells().map(|[x, y]| ListedCell { y, x, state: 1 }).collect();
                unknown
                    .insert(in_place(vec![cells], classifier, budget)?.and_then(|mut ash| ash.clusters.pop()))
                    .as_ref()
            }
        })
    }
}

/// The clusters as ash, if they repeat where they are.
fn in_place(
    clusters: Vec<CellList>,
    classifier: &mut Classifier,
    budget: &mut Budget,
) -> Budgeted<Option<Ash>> {
    let ash = classifier.periodic_parts(clusters, PERIOD, budget)?;
    Ok(ash.filter(|ash| !ash.clusters.iter().any(Placed::moves)))
}

/// Clusters that are apart now may touch a generation later, and are then one object.
fn has_clusters_that_touch(ash: &Ash) -> bool {
    let oscillators = ash.clusters.iter().filter(|cluster| cluster.periodic.orbit.period() > 1);
    oscillators.clone().enumerate().any(|(index, one)| {
        let mut earlier = oscillators.clone().take(index);
        earlier.any(|other| one.track().ever_comes_within(&other.track(), 1.0))
    })
}
