//! A head: a gun, a puffer or a rake, with all that it has made regularly and nothing else.
//!
//! Seen from a frame that moves with it, such a pattern only ever gains cells, and those are its products:
//!
//! ```text
//! now                 b  b  b  HEAD
//! a period later      b  b  b  b  HEAD
//! the same, moved back     [b] b  b  b  HEAD        [b] is the product
//! ```

use rustc_hash::FxHashMap;

use super::sites;
use crate::base::budget::{Budget, Budgeted};
use crate::engine::Stepper;
use crate::identify::ash::{Ash, Placed};
use crate::identify::cells::{CellList, ListedCell};
use crate::identify::snapshot::Snapshot;

/// So many periods are compared one by one. The first stage of a period multiplier shows within them.
const MOST_PERIODS_COMPARED: u64 = 8;

pub(super) struct Head<'a> {
    pub period: u64,
    pub displacement: [i64; 2],
    pub sites: Vec<&'a CellList>,
    /// Its catalysts, its escorts and its trail.
    pub objects: Vec<Placed>,
}

impl Head<'_> {
    pub fn moves(&self) -> bool {
        self.displacement != [0, 0]
    }

    pub fn cells(&self) -> CellList {
        let objects: Vec<CellList> = self.objects.iter().map(|object| object.cells_at(0)).collect();
        CellList::joined(objects.iter().chain(self.sites.iter().copied()))
    }

    pub fn start(&self, stepper: &Stepper) -> Snapshot {
        Snapshot::of_cells(&self.cells(), stepper.rule())
    }

    /// Takes those of the objects that come back with it. `later` is the whole pattern after a period.
    ///
    /// An object's place in the moving frame must be taken next by something that belongs too. So the trail
    /// ends at its first flaw, whatever lies beyond.
    pub fn take_objects(&mut self, objects: &mut Vec<Placed>, later: &CellList) {
        let mut owner_later = FxHashMap::default();
        for (index, object) in objects.iter().enumerate() {
            owner_later.extend(object.cells_at(self.period as i64).iter().map(|&cell| (cell, index)));
        }
        let mut belongs = vec![true; objects.len()];
        let mut dependants = vec![Vec::new(); objects.len()];
        let mut to_drop = Vec::new();
        for (index, object) in objects.iter().enumerate() {
            let place_later = object.cells_at(0).moved(self.displacement);
            if !later.holds(&place_later, [0, 0]) {
                to_drop.push(index);
            }
            for &owner in place_later.iter().filter_map(|cell: &ListedCell| owner_later.get(cell)) {
                dependants[owner].push(index);
            }
        }
        while let Some(index) = to_drop.pop() {
            belongs[index] = false;
            to_drop.append(&mut dependants[index]);
        }

        let mut belongs = belongs.into_iter();
        self.objects.extend(objects.extract_if(.., |_| belongs.next() == Some(true)));
    }

    /// Runs it alone for `span` generations. Returns the cells that the first period adds, and all the cells at the
    /// end; or `None` if it loses a cell in its own frame, or only lengthens a wick.
    pub fn run_alone(
        &self,
        span: u64,
        stepper: &mut Stepper,
        budget: &mut Budget,
    ) -> Budgeted<Option<[CellList; 2]>> {
        let mut cells = self.cells();
        self.start(stepper).load_into(stepper)?;
        let mut added = None;
        let periods = (span / self.period).min(MOST_PERIODS_COMPARED);
        for periods_done in 0..periods {
            stepper.advance(self.period, budget)?;
            let next = CellList::from_rows(&stepper.rows()?);
            budget.spend(next.len())?;
            if !next.holds(&cells, self.displacement) {
                return Ok(None);
            }
            let [dx, dy] = self.displacement;
            let added = added.get_or_insert_with(|| next.without(&cells, self.displacement));
            if periods_done == 0
                && added.iter().any(|cell| cells.indices_near(cell.x - dx, cell.y - dy, 1).next().is_some())
            {
                return Ok(None);
            }
            cells = next;
        }
        stepper.advance(span - periods * self.period, budget)?;
        Ok(Some([added.unwrap_or_default(), CellList::from_rows(&stepper.rows()?)]))
    }

    /// Gives back the objects that stand still and take no part. To a gun, all the ash round it seems to belong.
    /// `outcome` is the head after `span` generations.
    pub fn release_bystanders(
        &mut self,
        outcome: &CellList,
        span: u64,
        stepper: &mut Stepper,
        budget: &mut Budget,
    ) -> Budgeted<Vec<Placed>> {
        let mut radius = stepper.rule().range() as i64;
        loop {
            radius *= 2;
            let is_far = |object: &Placed| !object.moves() && sites::distance(object, &self.sites) > radius;
            let (far, near): (Vec<_>, _) = self.objects.iter().cloned().partition(is_far);
            if far.is_empty() {
                return Ok(far);
            }
            let far = Ash { clusters: far };
            let smaller = Self { objects: near, sites: self.sites.clone(), ..*self };
            let without_far = smaller.start(stepper).after(span, stepper, budget)?.cells();
            if CellList::joined([&without_far, &far.cells_at(span as i64)]) == *outcome {
                *self = smaller;
                return Ok(far.clusters);
            }
        }
    }

    /// Its population at each of so many generations. Only one period need be run, since each adds the products.
    pub fn populations(
        &self,
        products: &Ash,
        generations: u64,
        stepper: &mut Stepper,
        budget: &mut Budget,
    ) -> Budgeted<Vec<u64>> {
        let mut populations = self.start(stepper).populations(self.period, stepper, budget)?;
        for time in 0..generations.saturating_sub(self.period) {
            budget.spend(products.clusters.len())?;
            populations.push(populations[time as usize] + products.population_at(time as i64));
        }
        Ok(populations)
    }
}
