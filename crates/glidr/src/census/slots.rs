//! The soups that one thread is running: each in the batch engine while it fits there, and after that on
//! the unbounded plane.

use glidr_kernel::Parity;

use crate::base::budget::{Budget, Budgeted};
use crate::base::error::Result;
use crate::engine::{SLOTS, Setup, SoupBatch, Stepper};
use crate::identify::cells::{CellList, Corners, ListedCell};
use crate::pattern::Rows;

pub(super) const GLIDER_CELLS: u64 = 5;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Location {
    Nowhere,
    Batch,
    Plane,
}

struct Slot {
    location: Location,
    /// Holds the soup while it is on the plane.
    stepper: Stepper,
    escaped_gliders: u64,
    /// Where the soup began.
    home: Corners,
}

/// Soups in numbered slots. They are always at an even generation.
pub(super) struct Slots {
    batch: Option<SoupBatch>,
    slots: Vec<Slot>,
    removes_gliders: bool,
}

impl Slots {
    pub fn new(setup: &Setup) -> Result<Self> {
        let batch = SoupBatch::new(setup);
        // Without the batch engine, nothing is gained by running several.
        let count = if batch.is_some() { SLOTS } else { 1 };
        let mut slots = Vec::new();
        for _ in 0..count {
            slots.push(Slot {
                location: Location::Nowhere,
                stepper: Stepper::new(setup)?,
                escaped_gliders: 0,
                home: Corners::default(),
            });
        }
        let removes_gliders = slots[0].stepper.rule().is_life();
        Ok(Self { batch, slots, removes_gliders })
    }

    pub fn count(&self) -> usize {
        self.slots.len()
    }

    pub fn stepper(&mut self, slot: usize) -> &mut Stepper {
        &mut self.slots[slot].stepper
    }

    pub fn clear(&mut self, slot: usize) {
        if let Some(batch) = &mut self.batch {
            batch.clear(slot);
        }
        self.slots[slot].location = Location::Nowhere;
        self.slots[slot].escaped_gliders = 0;
    }

    /// Takes up a fresh soup, which may lose the gliders that escape.
    pub fn load_soup(&mut self, slot: usize, soup: &Rows) -> Result<()> {
        let extent = soup.extent().unwrap_or_default();
        let home = Corners {
            least: extent.clone().map(|range| range.start),
            most: extent.map(|range| range.end - 1),
        };
        self.slots[slot].home = home;
        let fits = home.least.iter().chain(&home.most).all(|at| at.abs() <= SoupBatch::SOUP_RADIUS);
        let Some(batch) = self.batch.as_mut().filter(|_| fits) else { return self.load_on_plane(slot, soup) };
        batch.load(slot, soup);
        self.slots[slot].location = Location::Batch;
        self.slots[slot].escaped_gliders = 0;
        Ok(())
    }

    /// Takes up any cells, and loses none.
    pub fn load_on_plane(&mut self, slot: usize, cells: &Rows) -> Result<()> {
        self.clear(slot);
        self.slots[slot].location = Location::Plane;
        self.slots[slot].stepper.load(cells, Parity::Even)
    }

    /// Advances them all, by an even count.
    pub fn advance(&mut self, mut generations: u64, budget: &mut Budget) -> Budgeted<()> {
        budget.check()?;
        for slot in &mut self.slots {
            if slot.location == Location::Plane {
                slot.stepper.advance(generations, budget)?;
            }
        }
        let Some(batch) = &mut self.batch else { return Ok(()) };
        while let Some(overflow) = batch.advance(generations) {
            generations = overflow.generations_left;
            let slot = &mut self.slots[overflow.slot];
            slot.stepper.load(&batch.rows(overflow.slot), Parity::Even)?;
            slot.stepper.advance(generations, budget)?;
            slot.location = Location::Plane;
            batch.clear(overflow.slot);
        }
        if self.removes_gliders {
            batch.remove_escaped_gliders(|slot, _| self.slots[slot].escaped_gliders += 1);
        }
        Ok(())
    }

    pub fn home(&self, slot: usize) -> Corners {
        self.slots[slot].home
    }

    /// Whether the soup is on the plane, as one that grows is bound to be in the end.
    pub fn has_spread(&self, slot: usize) -> bool {
        self.slots[slot].location == Location::Plane
    }

    /// How many have been taken out.
    pub fn escaped_gliders(&self, slot: usize) -> u64 {
        self.slots[slot].escaped_gliders
    }

    pub fn is_asleep(&self, slot: usize) -> bool {
        match self.batch_holding(slot) {
            Some(batch) => batch.is_asleep(slot),
            None => self.slots[slot].stepper.is_asleep(),
        }
    }

    /// With the gliders that were taken out.
    pub fn population(&self, slot: usize) -> u64 {
        let present = match self.batch_holding(slot) {
            Some(batch) => batch.population(slot),
            None => self.slots[slot].stepper.population(),
        };
        present + GLIDER_CELLS * self.escaped_gliders(slot)
    }

    pub fn cells(&mut self, slot: usize) -> Result<CellList> {
        /// Enough for the ash of most soups.
        const USUAL_CELLS: usize = 256;

        let Some(batch) = self.batch_holding(slot) else {
            return Ok(CellList::from_rows(&self.stepper(slot).rows()?));
        };
        let mut cells = CellList::with_capacity(USUAL_CELLS);
        batch.for_each_cell(slot, |x, y| cells.push(ListedCell { y, x, state: 1 }));
        Ok(cells)
    }

    pub fn rows(&mut self, slot: usize) -> Result<Rows> {
        match self.batch_holding(slot) {
            Some(batch) => Ok(batch.rows(slot)),
            None => self.stepper(slot).rows(),
        }
    }

    /// The batch engine, if it holds this soup and the soup is asleep.
    pub fn batch_with_sleeping(&mut self, slot: usize) -> Option<&mut SoupBatch> {
        self.batch
            .as_mut()
            .filter(|batch| self.slots[slot].location == Location::Batch && batch.is_asleep(slot))
    }

    fn batch_holding(&self, slot: usize) -> Option<&SoupBatch> {
        if self.slots[slot].location == Location::Batch { self.batch.as_ref() } else { None }
    }
}
