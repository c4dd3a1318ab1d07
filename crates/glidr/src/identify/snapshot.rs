//! A pattern at one generation, and finding the generation at which something first held.

use glidr_kernel::Parity;

use super::ash::Ash;
use super::cells::CellList;
use super::populations::PopulationHistory;
use crate::base::budget::{Budget, Budgeted};
use crate::base::error::Result;
use crate::engine::Stepper;
use crate::pattern::Rows;
use crate::rule::Rule;

#[derive(Clone)]
pub(crate) struct Snapshot {
    /// Generations since the analysis began.
    pub time: u64,
    pub rows: Rows,
    pub parity: Parity,
}

impl Snapshot {
    /// What the stepper holds, which is of this time.
    pub fn of(stepper: &mut Stepper, time: u64) -> Result<Self> {
        Ok(Self { time, rows: stepper.rows()?, parity: stepper.parity() })
    }

    /// Cells of an even generation, as time 0.
    pub fn of_cells(cells: &CellList, rule: &Rule) -> Self {
        Self { time: 0, rows: cells.to_rows(rule.planes()), parity: rule.first_parity() }
    }

    pub fn load_into(&self, stepper: &mut Stepper) -> Result<()> {
        stepper.load(&self.rows, self.parity)
    }

    pub fn cells(&self) -> CellList {
        CellList::from_rows(&self.rows)
    }

    /// Leaves the stepper at that later snapshot.
    pub fn after(&self, generations: u64, stepper: &mut Stepper, budget: &mut Budget) -> Budgeted<Self> {
        self.load_into(stepper)?;
        stepper.advance(generations, budget)?;
        Ok(Self::of(stepper, self.time + generations)?)
    }

    /// The population at each of so many generations, from this one on.
    pub fn populations(
        &self,
        generations: u64,
        stepper: &mut Stepper,
        budget: &mut Budget,
    ) -> Budgeted<Vec<u64>> {
        self.load_into(stepper)?;
        let mut populations = Vec::new();
        for _ in 0..generations {
            populations.push(stepper.population());
            budget.spend(populations[populations.len() - 1] as usize)?;
            stepper.step()?;
        }
        Ok(populations)
    }

    /// How far the cells have moved since `earlier`, if that is all that has happened.
    pub fn shift_since(&self, earlier: &Self) -> Option<[i64; 2]> {
        let now = self.rows.extent()?;
        let then = earlier.rows.extent()?;
        let shift = [0, 1].map(|axis| now[axis].start - then[axis].start);
        let is_same_size = (0..2).all(|axis| now[axis].end - then[axis].end == shift[axis]);
        let is_copy = self.parity == earlier.parity && is_same_size && earlier.rows.moved(shift) == self.rows;
        is_copy.then_some(shift)
    }

    /// The first snapshot from this one on at which something `holds`. It must hold at `latest`, and once it
    /// does, for good.
    ///
    /// The answer is usually near, so this is a binary search whose steps start small and double.
    pub fn first_where(
        self,
        latest: u64,
        stepper: &mut Stepper,
        budget: &mut Budget,
        mut holds: impl FnMut(&Self, &mut Stepper, &mut Budget) -> Budgeted<bool>,
    ) -> Budgeted<Self> {
        if holds(&self, stepper, budget)? {
            return Ok(self);
        }
        let mut fails_at = self;
        let mut holds_at = latest;
        let mut step = 2;
        while fails_at.time + 1 < holds_at {
            let half_way = (holds_at - fails_at.time) / 2;
            let probe = fails_at.after(half_way.min(step), stepper, budget)?;
            if holds(&probe, stepper, budget)? {
                holds_at = probe.time;
            } else {
                fails_at = probe;
                step *= 2;
            }
        }
        fails_at.after(holds_at.saturating_sub(fails_at.time), stepper, budget)
    }

    /// The first snapshot that has nothing but the objects of `ash`. The history starts at this snapshot, which
    /// is time 0, and ends where the ash was found.
    pub fn first_settled(
        &self,
        ash: &Ash,
        history: &PopulationHistory,
        stepper: &mut Stepper,
        budget: &mut Budget,
    ) -> Budgeted<Self> {
        let end = history.time();
        let earliest = self.after(history.last_unlike(ash, 0, budget)?, stepper, budget)?;
        earliest.first_where(end, stepper, budget, |snapshot, _, _| {
            Ok(snapshot.cells() == ash.cells_at(snapshot.time as i64 - end as i64))
        })
    }
}
