//! Where a catalyst would be touched for the first time.

use std::collections::BTreeMap;

use glidr_kernel::logic::Map;

use super::shape::{CatalystShape, MIDDLE, ShapeSet, is_contact};
use super::world::{Arena, CellIndex};

/// For each case that a cell can see: the ways from that cell to the corners of the shapes that it would touch.
pub(super) struct ContactTable(Vec<Vec<(i32, ShapeSet)>>);

impl ContactTable {
    pub fn new(map: &Map, shapes: &[CatalystShape], arena: Arena) -> Self {
        let touched_by = |case: usize| {
            let mut touched = BTreeMap::<_, ShapeSet>::new();
            for (number, shape) in shapes.iter().enumerate() {
                for (&place, _) in shape.cases.iter().filter(|&(_, &own)| is_contact(map, case, own)) {
                    *touched.entry(-arena.offset(place)).or_default() |= 1 << number;
                }
            }
            touched.into_iter().collect()
        };
        Self((0..Map::CASES).map(touched_by).collect())
    }
}

/// A moment to go back to.
#[derive(Clone, Copy)]
pub(super) struct ContactsMark {
    touches: usize,
    sightings: usize,
}

pub(super) struct Contacts<'a> {
    table: &'a ContactTable,
    /// By their corner, the shapes that would have been touched.
    touched: Vec<ShapeSet>,
    /// All that has been added to those, in order.
    touches: Vec<(CellIndex, ShapeSet)>,
    /// Of each cell, the last case that was noted. Once it has lived, no case can touch anything new.
    seen: Vec<u16>,
    /// What those were before each change.
    sightings: Vec<(CellIndex, u16)>,
}

impl<'a> Contacts<'a> {
    pub fn new(table: &'a ContactTable, arena: Arena) -> Self {
        let cells = arena.cells();
        Self {
            table,
            touched: vec![0; cells],
            touches: Vec::new(),
            seen: vec![0; cells],
            sightings: Vec::new(),
        }
    }

    /// Notes that these cells see these cases, and returns the shapes that are touched for the first time.
    pub fn note(&mut self, cases: impl Iterator<Item = (CellIndex, usize)>) -> &[(CellIndex, ShapeSet)] {
        let first = self.touches.len();
        cases.for_each(|(spot, case)| {
            let seen = &mut self.seen[spot as usize];
            if usize::from(*seen) == case || usize::from(*seen) & MIDDLE != 0 {
                return;
            }
            self.sightings.push((spot, std::mem::replace(seen, case as u16)));
            for &(way, shapes) in &self.table.0[case] {
                let corner = spot.wrapping_add_signed(way);
                let touched = &mut self.touched[corner as usize];
                if shapes & !*touched != 0 {
                    self.touches.push((corner, shapes & !*touched));
                    *touched |= shapes;
                }
            }
        });
        &self.touches[first..]
    }

    pub fn mark(&self) -> ContactsMark {
        ContactsMark { touches: self.touches.len(), sightings: self.sightings.len() }
    }

    pub fn rewind(&mut self, mark: ContactsMark) {
        for (corner, shapes) in self.touches.drain(mark.touches..) {
            self.touched[corner as usize] &= !shapes;
        }
        for (spot, case) in self.sightings.drain(mark.sightings..).rev() {
            self.seen[spot as usize] = case;
        }
    }
}
