//! The catalysts, in each of their orientations.

use std::collections::BTreeSet;

use glidr_kernel::WINDOW;
use glidr_kernel::logic::Map;

use super::Catalysis;
use crate::base::error::{Error, Result};
use crate::find::transitions::interact;
use crate::find::{Place, plain_step};
use crate::identify::cells::{Cases, CellList, Corners, cases_of};
use crate::identify::listing::Listing;
use crate::io::load::names;
use crate::pattern::Pattern;
use crate::rule::{Rule, SQUARE};

/// A set of shapes is a word.
pub(super) type ShapeSet = u64;
/// With the cells next to it, a catalyst fits in a window of the kernel.
const LONGEST_SIDE: usize = WINDOW - 2;

/// A still life in a box that has a border of one cell, with the corner at (0, 0).
pub(super) struct CatalystShape {
    pub cells: CellList,
    pub size: Place,
    /// Its keys are the cells and those next to them.
    pub cases: Cases,
    pub rows: Vec<ShapeRow>,
}

/// A bit for each column of the box.
#[derive(Clone, Copy, Default)]
pub(super) struct ShapeRow {
    pub alive: u32,
    /// The cells, and those next to them.
    pub watched: u32,
}

impl CatalystShape {
    /// With none given, the common ones that are still lifes in the rule.
    pub fn all_of(catalysts: &[Pattern], rule: &Rule) -> Result<Vec<Self>> {
        let mut still_lifes = Vec::new();
        for (number, catalyst) in (1..).zip(catalysts) {
            still_lifes.push(checked_cells(catalyst, rule, number)?);
        }
        if catalysts.is_empty() {
            for name in Catalysis::COMMON {
                let rows = names::find(name).expect("it is built in").rows(&Rule::default())?;
                still_lifes.extend(Some(CellList::from_rows(&rows)).filter(|cells| is_still(cells, rule)));
            }
        }
        let mut images = Vec::from_iter(BTreeSet::from_iter(
            still_lifes.iter().flat_map(|cells| SQUARE.map(|transform| cells.transformed(transform))),
        ));
        images.sort_by_key(|cells| cells.len());
        if images.is_empty() {
            return Err(Error::invalid(format!(
                "none of the common catalysts is a still life in {rule}; name some that are"
            )));
        }
        if images.len() > ShapeSet::BITS as usize {
            return Err(Error::too_large(format!(
                "the catalysts have {} orientations in all, and a search takes {}",
                images.len(),
                ShapeSet::BITS
            )));
        }
        Ok(images.into_iter().map(Self::new).collect())
    }

    fn new(cells: CellList) -> Self {
        let cells = cells.moved([1, 1]);
        let size = cells.corners().grown(1).size();
        let cases = cases_of(cells.places());
        let mut rows = vec![ShapeRow::default(); size[1] as usize];
        for [x, y] in cells.places() {
            rows[y as usize].alive |= 1 << x;
        }
        for &[x, y] in cases.keys() {
            rows[y as usize].watched |= 1 << x;
        }
        Self { cells, size, cases, rows }
    }

    pub fn box_at(&self, corner: Place) -> Corners {
        Corners::of_size(self.size).moved(corner)
    }

    /// Whether the other, with its corner at `offset`, is next to this one or acts on it.
    pub fn clashes_with(&self, other: &Self, offset: Place, map: &Map) -> bool {
        let clashes_at = |(&[x, y], &case): (&Place, &usize)| {
            self.cases.get(&[x + offset[0], y + offset[1]]).is_some_and(|&own| is_contact(map, own, case))
        };
        self.box_at([0, 0]).distance(other.box_at(offset)) == 0 && other.cases.iter().any(clashes_at)
    }
}

/// The bit of a case for the cell itself.
pub(super) const MIDDLE: usize = 1 << 4;

/// Whether two patterns, of which a cell sees these cases, are side by side there or act on each other.
pub(super) fn is_contact(map: &Map, one: usize, other: usize) -> bool {
    one != 0 && other != 0 && ((one | other) & MIDDLE != 0 || interact(map, one, other))
}

fn is_still(cells: &CellList, rule: &Rule) -> bool {
    let cells = BTreeSet::from_iter(cells.places());
    plain_step(rule, &cells) == cells
}

fn checked_cells(catalyst: &Pattern, rule: &Rule, number: usize) -> Result<CellList> {
    let bounds =
        catalyst.bounds().ok_or_else(|| Error::invalid(format!("catalyst {number} has no cells")))?;
    if bounds.width.max(bounds.height) > LONGEST_SIDE.into() {
        return Err(Error::too_large(format!(
            "catalyst {number} is larger than {LONGEST_SIDE}x{LONGEST_SIDE}"
        )));
    }
    let cells = Listing::of(&catalyst.with_rule(rule)?)?.cells;
    if !is_still(&cells, rule) {
        return Err(Error::invalid(format!("catalyst {number} is not a still life in {rule}")));
    }
    Ok(cells)
}
