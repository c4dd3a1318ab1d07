//! An array of cells whose entries point into the grid, and are pointed at from there.
//!
//! A cell is in the array only if this *loop of references* closes: its grid entry gives an index, and the entry
//! at that index points back. So a stale grid entry does no harm, and the grid is never scanned or cleared.
//!
//! ```text
//!   before deleting (2, 2)                  after
//!
//!   grid        array                       grid        array
//!   . . . .     0: (1, 1)                   . . . .     0: (1, 1)
//!   . 0 . 2     1: (2, 2)                   . 0 . 1     1: (3, 1)   the last entry fills the hole
//!   . . 1 .     2: (3, 1)                   . . 1 .                 and (2, 2) no longer closes a loop
//! ```

use super::grid::{PagedGrid, Spot};

/// The live cells. It is named for the grid, which need not be initialised.
#[doc(alias = "unInit-array")]
pub(super) type UninitArray = CellArray<0, ()>;

/// The cells that may be alive next: the live ones and their neighbours.
#[doc(alias = "aux-array")]
pub(super) type AuxArray = CellArray<1, Status>;

/// What a step has found out about a cell.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Status {
    pub is_alive: bool,
    pub live_neighbours: u8,
}

/// `WHICH` says which index of a grid entry is this array's.
#[derive(Default)]
pub(super) struct CellArray<const WHICH: usize, Value> {
    entries: Vec<(Spot, Value)>,
}

impl<const WHICH: usize, Value: Default> CellArray<WHICH, Value> {
    pub fn entries(&self) -> &[(Spot, Value)] {
        &self.entries
    }

    /// The cell's index, if it is in the array.
    #[inline(always)]
    pub fn find(&self, grid: &mut PagedGrid, spot: Spot) -> Option<usize> {
        let index = grid.entry(spot)[WHICH] as usize;
        let (points_to, _) = self.entries.get(index)?;
        (*points_to == spot).then_some(index)
    }

    /// Adds the cell at the end, unless it is in the array already, and gives its value.
    #[inline(always)]
    pub fn insert(&mut self, grid: &mut PagedGrid, spot: Spot) -> &mut Value {
        let index = self.find(grid, spot).unwrap_or_else(|| {
            grid.entry(spot)[WHICH] = self.entries.len() as u32;
            self.entries.push((spot, Value::default()));
            self.entries.len() - 1
        });
        &mut self.entries[index].1
    }

    /// The last entry fills the hole, and the grid is told of its move.
    pub fn delete(&mut self, grid: &mut PagedGrid, spot: Spot) {
        let Some(hole) = self.find(grid, spot) else { return };
        self.entries.swap_remove(hole);
        if let Some(&(moved, _)) = self.entries.get(hole) {
            grid.entry(moved)[WHICH] = hole as u32;
        }
    }

    /// No loop closes afterwards, so the grid is left as it is.
    pub fn clear(&mut self) {
        self.entries.clear();
    }

    pub fn memory(&self) -> usize {
        size_of::<(Spot, Value)>() * self.entries.capacity()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The cells of the figure above.
    fn figure() -> (PagedGrid, UninitArray, [Spot; 3]) {
        let mut grid = PagedGrid::new(Default::default());
        let mut array = UninitArray::default();
        let spots = [(1, 1), (2, 2), (3, 1)].map(|cell| grid.spot_of(cell));
        for spot in spots {
            array.insert(&mut grid, spot);
        }
        (grid, array, spots)
    }

    #[test]
    fn insert_adds_at_the_end_and_only_once() {
        let (mut grid, mut array, spots) = figure();
        array.insert(&mut grid, spots[0]);
        assert_eq!(array.entries(), spots.map(|spot| (spot, ())));
        assert!(array.memory() >= size_of_val(&spots));
    }

    #[test]
    fn find_needs_the_loop_to_close() {
        let (mut grid, array, spots) = figure();
        let other = grid.spot_of((0, 0));
        assert_eq!(grid.entry(other)[0], 0, "it points at an entry that exists");
        assert_eq!([spots[2], other].map(|spot| array.find(&mut grid, spot)), [Some(2), None]);
    }

    #[test]
    fn delete_swaps_in_the_last_entry_and_leaves_a_stale_reference() {
        let (mut grid, mut array, spots) = figure();
        array.delete(&mut grid, spots[1]);
        assert_eq!(grid.entry(spots[1])[0], 1);
        assert_eq!(spots.map(|spot| array.find(&mut grid, spot)), [Some(0), None, Some(1)]);
    }

    #[test]
    fn clear_leaves_the_grid_alone() {
        let (mut grid, mut array, spots) = figure();
        array.clear();
        assert_eq!((array.find(&mut grid, spots[2]), grid.entry(spots[2])[0]), (None, 2));
    }

    #[test]
    fn the_two_arrays_share_the_grid_without_disturbing_each_other() {
        let (mut grid, array, spots) = figure();
        let mut aux_array = AuxArray::default();
        aux_array.insert(&mut grid, spots[2]).live_neighbours = 3;
        assert_eq!(
            [array.find(&mut grid, spots[2]), aux_array.find(&mut grid, spots[2])],
            [Some(2), Some(0)]
        );
    }
}
