//! Seeing that a pattern is a replicator.
//!
//! It is one if, again and again, it is nothing but a few copies of its start. Each copy must then do the same.

use crate::identify::cells::CellList;

/// So many times it must be seen, each at least twice as late as the one before.
const SIGHTINGS_NEEDED: u32 = 3;
const MOST_COPIES: u64 = 16;

pub(crate) struct Sightings {
    original: CellList,
    count: u32,
    last_time: u64,
    /// A replicator's copies annihilate. Without this limit, any pattern would be copies of a single cell.
    most_copies: u64,
}

impl Sightings {
    pub fn new(original: CellList) -> Self {
        Self { original, count: 0, last_time: 0, most_copies: MOST_COPIES }
    }

    /// Whether a generation with this population could be the next sighting.
    pub fn is_possible(&self, time: u64, population: u64) -> bool {
        let size = self.original.len() as u64;
        let is_few_copies = size > 0
            && population.is_multiple_of(size)
            && (2..=self.most_copies).contains(&(population / size));
        is_few_copies && time >= 2 * self.last_time
    }

    /// Looks at such a generation, and says whether there have now been enough sightings.
    pub fn look(&mut self, time: u64, cells: CellList) -> bool {
        let copies = (cells.len() / self.original.len()) as u64;
        if self.tiles(cells) {
            self.count += 1;
            self.last_time = time;
            self.most_copies = copies;
        }
        self.count >= SIGHTINGS_NEEDED
    }

    /// The first cell that is left can only be the first cell of a copy.
    fn tiles(&self, mut cells: CellList) -> bool {
        while let Some(first) = cells.first() {
            let shift = [first.x - self.original[0].x, first.y - self.original[0].y];
            if !cells.holds(&self.original, shift) {
                return false;
            }
            cells = cells.without(&self.original, shift);
        }
        true
    }
}
