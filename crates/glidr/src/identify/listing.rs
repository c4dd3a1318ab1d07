//! A pattern as a list of cells, and parts of that list as patterns again.

use super::cells::{CellList, ListedCell};
use super::identifier::clusters_on_grid;
use crate::base::error::{Error, Result};
use crate::pattern::{Cells, Notes, Pattern, Point};

const MOST_CELLS: u32 = 1 << 24;

pub(crate) struct Listing<'a> {
    pub pattern: &'a Pattern,
    /// Where the list's (0, 0) is: the corner of a bounded grid.
    pub origin: Point,
    pub cells: CellList,
}

impl<'a> Listing<'a> {
    pub fn of(pattern: &'a Pattern) -> Result<Self> {
        super::classifier::check_lattice(pattern.rule())?;
        if pattern.population() > MOST_CELLS.into() {
            return Err(Error::too_large(
                "a pattern of more than 2^24 cells is not taken apart; crop it first",
            ));
        }
        let (origin, rows) = pattern.cells().rows_from_corner(pattern.rule().topology())?;
        Ok(Self { pattern, origin, cells: CellList::from_rows(&rows) })
    }

    /// The sets of cells that steps up to `reach` connect, also over the seams of a torus. If one goes all the
    /// way round, they are all cut at the seams.
    pub fn clusters(&self, reach: i64) -> Vec<CellList> {
        let clusters = clusters_on_grid(&self.cells, self.pattern.rule().topology(), reach);
        let on_grid: CellList =
            clusters.iter().flat_map(|cells| cells.iter()).filter_map(|&cell| self.on_grid(cell)).collect();
        if on_grid == self.cells { clusters } else { self.cells.clusters(reach) }
    }

    /// The cell of the grid that is seen in this cell's place. `None` is behind a wall.
    pub fn on_grid(&self, cell: ListedCell) -> Option<ListedCell> {
        let (x, y) = self.pattern.rule().topology().locate(cell.x, cell.y)?;
        Some(ListedCell { x, y, ..cell })
    }

    /// With the rule and the generation of the whole. The cells may reach over a seam.
    pub fn pattern_of(&self, cells: &[ListedCell]) -> Pattern {
        let rule = self.pattern.rule();
        let cells: CellList = cells.iter().filter_map(|&cell| self.on_grid(cell)).collect();
        let cells = Cells::Rows(self.origin.clone(), cells.to_rows(rule.planes()));
        Pattern::new(cells, rule.clone(), self.pattern.generation().clone(), Notes::default())
    }
}
