//! Proving that a pattern has settled, and finding what it has settled into.
//!
//! It has settled if its cells fall into clusters that are each periodic alone and that never again come
//! near enough to affect one another.
//!
//! ```text
//! cut the cells into clusters, and follow each alone to see whether it is periodic
//! repeat:
//!     while some are not: merge those with ever more distant neighbours, or give up
//!     merge the periodic ones that stay in touch with each other
//! until there were none to merge
//! check that no spaceship's track comes near that of anything else
//! ```
//!
//! Soups leave the same clusters over and over, so what is learnt about each is cached.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::ash::{Ash, Periodic, Placed};
use super::cells::{CellList, ListedCell};
use super::orbit::Orbit;
use super::track::{SLACK, Track};
use super::union_find::UnionFind;
use crate::base::budget::{Budget, Budgeted};
use crate::base::error::{Error, Result};
use crate::engine::Stepper;
use crate::rule::{Lattice, Rule};

/// The cache is emptied when it holds this many cells, or takes more than a part of the memory.
const MOST_CACHED_CELLS: usize = 1 << 21;
const CACHE_PARTS_OF_MEMORY: usize = 4;

/// Pieces of one oscillator are sought up to this many times the [reach](Classifier::reach) apart.
const WIDEST_GAP: i64 = 16;

/// The clusters of a pattern that are periodic alone, and its other cells.
pub(crate) struct Parts {
    pub objects: Vec<Placed>,
    pub rest: CellList,
}

struct Cluster {
    /// At the origin.
    cells: CellList,
    corner: [i64; 2],
    periodic: Option<Arc<Periodic>>,
}

impl Cluster {
    fn is_periodic(&self) -> bool {
        self.periodic.is_some()
    }

    fn into_placed(self) -> Option<Placed> {
        Some(Placed { periodic: self.periodic?, corner: self.corner })
    }

    fn track(&self) -> Track {
        match &self.periodic {
            Some(periodic) => periodic.track.moved(self.corner),
            None => Track::at_rest(self.cells.corners()).moved(self.corner),
        }
    }

    fn stays_near(&self, other: &Self, reach: i64) -> bool {
        let (Some(own), Some(others)) = (&self.periodic, &other.periodic) else { return false };
        let offset = [self.corner[0] - other.corner[0], self.corner[1] - other.corner[1]];
        own.stays_near(others, offset, reach)
    }
}

/// In their places.
fn cells_of(clusters: &[Cluster]) -> CellList {
    clusters.iter().flat_map(|cluster| cluster.cells.iter().map(|cell| cell.moved(cluster.corner))).collect()
}

/// What came of following a cluster alone.
enum LoneRun {
    Periodic(Arc<Periodic>),
    NoPeriodUpTo(u64),
}

pub(crate) struct Classifier {
    stepper: Stepper,
    cache: FxHashMap<CellList, LoneRun>,
    cached_cells: usize,
}

impl Classifier {
    /// [`parts`](Self::parts) does not know objects with longer periods.
    pub const LONGEST_PERIOD_OF_PART: u64 = 64;

    /// For the stepper's rule, on the plane.
    pub fn new(like: &Stepper) -> Result<Self> {
        Ok(Self { stepper: like.on_the_plane()?, cache: FxHashMap::default(), cached_cells: 0 })
    }

    /// Cells further apart than this cannot affect each other in one generation.
    pub fn reach(&self) -> i64 {
        2 * self.stepper.rule().range() as i64
    }

    /// Bytes in use.
    pub fn memory(&self) -> usize {
        self.stepper.memory() + self.cached_cells * size_of::<ListedCell>()
    }

    /// What the cells of an even generation on the plane have settled into, if they have.
    pub fn settled(
        &mut self,
        cells: &CellList,
        longest_period: u64,
        budget: &mut Budget,
    ) -> Budgeted<Option<Ash>> {
        let reach = self.reach();
        let Some(ash) = self.periodic_parts(cells.clusters(reach), longest_period, budget)? else {
            return Ok(None);
        };
        Ok(ash.is_calm(&[], reach, budget)?.then_some(ash))
    }

    /// Takes apart the cells of an even generation, which need not have settled.
    pub fn parts(&mut self, cells: &CellList, budget: &mut Budget) -> Budgeted<Parts> {
        const LONGEST_ISLAND_PERIOD: u64 = 4;

        let reach = self.reach();
        let mut objects = Vec::new();
        let mut take_objects = |clusters: &mut Vec<Cluster>| {
            let periodic = clusters.extract_if(.., |cluster| cluster.is_periodic());
            objects.extend(periodic.filter_map(Cluster::into_placed));
        };
        let mut clusters = self.study_all(cells.clusters(reach), Self::LONGEST_PERIOD_OF_PART, budget)?;
        take_objects(&mut clusters);
        // An oscillator may be in pieces.
        for gap in [2 * reach, 4 * reach] {
            self.merge(&mut clusters, gap, |_, _| true, Self::LONGEST_PERIOD_OF_PART, budget)?;
            take_objects(&mut clusters);
        }
        // A close row of objects may lead right up to the puffer that makes it.
        let mut islands =
            self.study_all(cells_of(&clusters).clusters(reach / 2), LONGEST_ISLAND_PERIOD, budget)?;
        take_objects(&mut islands);
        Ok(Parts { objects, rest: cells_of(&islands) })
    }

    /// Sorts the clusters of an even generation. Those that are periodic only together are joined.
    pub fn periodic_and_other_clusters(
        &mut self,
        clusters: Vec<CellList>,
        longest_period: u64,
        budget: &mut Budget,
    ) -> Budgeted<(Vec<Placed>, Vec<CellList>)> {
        if let Some(ash) = self.periodic_parts(clusters.clone(), longest_period, budget)? {
            return Ok((ash.clusters, Vec::new()));
        }
        let reach = self.reach();
        let mut clusters = self.study_all(clusters, longest_period, budget)?;
        let mut periodic = Vec::new();
        for gap in [0, 2 * reach, 4 * reach] {
            if gap > 0 {
                self.merge(&mut clusters, gap, |_, _| true, longest_period, budget)?;
            }
            let found = clusters.extract_if(.., |cluster| cluster.is_periodic());
            periodic.extend(found.filter_map(Cluster::into_placed));
        }
        Ok((periodic, cells_of(&clusters).clusters(reach)))
    }

    /// Whether a cluster is periodic alone, with a period up to this.
    pub fn is_object(
        &mut self,
        cells: &CellList,
        longest_period: u64,
        budget: &mut Budget,
    ) -> Budgeted<bool> {
        Ok(self.study(cells.clone(), longest_period, budget)?.is_periodic())
    }

    /// A stepper for the same rule, on the plane.
    pub fn spare_stepper(&self) -> Result<Stepper> {
        self.stepper.on_the_plane()
    }

    pub fn rule(&self) -> &Rule {
        self.stepper.rule()
    }

    /// Merges clusters of an even generation until each is periodic, and none stays in touch with another.
    /// Spaceships may yet collide.
    pub fn periodic_parts(
        &mut self,
        clusters: Vec<CellList>,
        longest_period: u64,
        budget: &mut Budget,
    ) -> Budgeted<Option<Ash>> {
        let all_periodic = |clusters: &[Cluster]| clusters.iter().all(Cluster::is_periodic);
        let both_pieces = |one: &Cluster, other: &Cluster| !one.is_periodic() && !other.is_periodic();
        let either_a_piece = |one: &Cluster, other: &Cluster| !one.is_periodic() || !other.is_periodic();
        let reach = self.reach();
        let in_touch = |one: &Cluster, other: &Cluster| one.stays_near(other, reach);

        let mut clusters = self.study_all(clusters, longest_period, budget)?;
        let mut gap = reach;
        loop {
            // An oscillator can be in pieces in some phases, so a piece takes in more and more around it.
            while !all_periodic(&clusters) {
                gap *= 2;
                if gap > WIDEST_GAP * reach {
                    return Ok(None);
                }
                self.merge(&mut clusters, gap, both_pieces, longest_period, budget)?;
                if !all_periodic(&clusters) {
                    self.merge(&mut clusters, gap, either_a_piece, longest_period, budget)?;
                }
            }
            if !self.merge(&mut clusters, reach, in_touch, longest_period, budget)? {
                break;
            }
        }
        Ok(Some(Ash { clusters: clusters.into_iter().filter_map(Cluster::into_placed).collect() }))
    }

    /// Finds which of the clusters are periodic alone.
    fn study_all(
        &mut self,
        clusters: Vec<CellList>,
        longest_period: u64,
        budget: &mut Budget,
    ) -> Budgeted<Vec<Cluster>> {
        let mut studied = Vec::with_capacity(clusters.len());
        for cells in clusters {
            studied.push(self.study(cells, longest_period, budget)?);
        }
        Ok(studied)
    }

    /// Merges every two clusters that are within `gap` of each other and `belong_together`, and studies
    /// what results. Says whether there were any.
    fn merge(
        &mut self,
        clusters: &mut Vec<Cluster>,
        gap: i64,
        belong_together: impl Fn(&Cluster, &Cluster) -> bool,
        longest_period: u64,
        budget: &mut Budget,
    ) -> Budgeted<bool> {
        let labels = link_neighbours(clusters, gap, belong_together, budget)?.into_labels();
        if labels.set_count == clusters.len() {
            return Ok(false);
        }
        let mut sets: Vec<Vec<Cluster>> = (0..labels.set_count).map(|_| Vec::new()).collect();
        for (cluster, label) in clusters.drain(..).zip(labels.of_item) {
            sets[label].push(cluster);
        }
        for mut set in sets {
            if set.len() == 1 {
                clusters.append(&mut set);
                continue;
            }
            clusters.push(self.study(cells_of(&set), longest_period, budget)?);
        }
        Ok(true)
    }

    /// The answer does not depend on what is in the cache.
    fn study(&mut self, mut cells: CellList, longest_period: u64, budget: &mut Budget) -> Budgeted<Cluster> {
        let corner = cells.move_to_origin();
        let periodic = match self.cache.get(&cells) {
            Some(LoneRun::Periodic(periodic)) if periodic.orbit.period() <= longest_period => {
                Some(periodic.clone())
            }
            Some(LoneRun::Periodic(_)) => None,
            Some(&LoneRun::NoPeriodUpTo(tried)) if tried >= longest_period => None,
            _ => self.run_trial(&cells, longest_period, budget)?,
        };
        Ok(Cluster { cells, corner, periodic })
    }

    fn run_trial(
        &mut self,
        cells: &CellList,
        longest_period: u64,
        budget: &mut Budget,
    ) -> Budgeted<Option<Arc<Periodic>>> {
        budget.spend(cells.len())?;
        let Some(orbit) = Orbit::find(&mut self.stepper, cells, longest_period, budget)? else {
            self.remember(cells, LoneRun::NoPeriodUpTo(longest_period), budget);
            return Ok(None);
        };
        let periodic = Arc::new(Periodic::new(orbit, self.stepper.rule(), budget)?);
        self.remember(cells, LoneRun::Periodic(periodic.clone()), budget);
        Ok(Some(periodic))
    }

    fn remember(&mut self, cells: &CellList, trial: LoneRun, budget: &Budget) {
        // The key, and for a periodic cluster its envelope and its phases too.
        let copies = match &trial {
            LoneRun::Periodic(periodic) => 2 + periodic.orbit.phases.len(),
            LoneRun::NoPeriodUpTo(_) => 1,
        };
        self.cached_cells += copies * cells.len();
        let room = budget.memory().bytes() / CACHE_PARTS_OF_MEMORY / size_of::<ListedCell>();
        if self.cached_cells > MOST_CACHED_CELLS.min(room) {
            self.cache = FxHashMap::default();
            self.cached_cells = 0;
        }
        self.cache.insert(cells.clone(), trial);
    }
}

/// Links every two clusters whose rectangles are within `gap` of each other, if they `belong_together`.
/// The plane is cut into strips, and each is swept from left to right, so that only those that are near are compared.
fn link_neighbours(
    clusters: &[Cluster],
    gap: i64,
    belong_together: impl Fn(&Cluster, &Cluster) -> bool,
    budget: &mut Budget,
) -> Budgeted<UnionFind> {
    /// In gaps, with the height of a small object.
    const STRIP_HEIGHT: f64 = 32.0;

    struct Rectangle {
        strip: i64,
        least: [f64; 2],
        most: [f64; 2],
        cluster: usize,
    }
    let gap = gap as f64 + SLACK;
    let strip_of = |y: f64| (y / (STRIP_HEIGHT * gap)).floor() as i64;
    let mut rectangles = Vec::with_capacity(clusters.len());
    for (cluster, Track { least, most, .. }) in clusters.iter().map(Cluster::track).enumerate() {
        let strips = strip_of(least[1])..=strip_of(most[1] + gap);
        rectangles.extend(strips.map(|strip| Rectangle { strip, least, most, cluster }));
    }
    rectangles.sort_unstable_by(|one, other| {
        one.strip.cmp(&other.strip).then(one.least[0].total_cmp(&other.least[0]))
    });

    let mut sets = UnionFind::new(clusters.len());
    for (index, one) in rectangles.iter().enumerate() {
        let is_near_in_x =
            |other: &&Rectangle| other.strip == one.strip && other.least[0] <= one.most[0] + gap;
        let mut compared = 0;
        for other in rectangles[index + 1..].iter().take_while(is_near_in_x) {
            let is_near_in_y = other.least[1] <= one.most[1] + gap && one.least[1] <= other.most[1] + gap;
            if is_near_in_y && belong_together(&clusters[one.cluster], &clusters[other.cluster]) {
                sets.union(one.cluster, other.cluster);
            }
            compared += 1;
        }
        budget.spend(compared)?;
    }
    Ok(sets)
}

/// Objects are studied wherever it suits, but a move by one cell turns every triangle over.
pub(crate) fn check_lattice(rule: &Rule) -> Result<()> {
    if rule.lattice() == Lattice::Triangular {
        return Err(Error::unsupported(format!(
            "patterns on the triangular grid of {rule} cannot be classified"
        )));
    }
    Ok(())
}
