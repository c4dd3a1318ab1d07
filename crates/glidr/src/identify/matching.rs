//! Finding the copies of a small pattern in a large one, and replacing them.
//!
//! ```text
//! for each cell of the large pattern, and each variant (phase and orientation) of the small one:
//!     lay the variant's first cell on it
//!     it is a match if all the variant's cells are there, and all the places next to them are dead
//! ```

use num_traits::ToPrimitive;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Identifier;
use super::cells::{CellList, ListedCell};
use super::identity::Kind;
use super::listing::Listing;
use crate::base::error::{Error, Result};
use crate::engine::board::NEIGHBOURS;
use crate::pattern::{Pattern, REACH};
use crate::rule::SQUARE;

/// The phases of a longer period are not tried.
const LONGEST_PERIOD: u64 = 4096;

/// Which copies of a pattern count as a match, wherever they are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Likeness {
    /// Just as it is.
    #[default]
    Same,
    /// Also turned and flipped, in every way that leaves the rule as it is.
    AnyOrientation,
    /// Also in its other phases. It must be an oscillator, a spaceship or a still life.
    AnyPhase,
    /// Both.
    AnyOrientationAndPhase,
}

/// One phase and orientation of what is sought, and of what replaces it.
struct Appearance {
    /// Its cells, and then the dead cells next to them.
    expected: Vec<ListedCell>,
    cells: CellList,
    replacement: CellList,
}

struct Match<'a> {
    variant: &'a Appearance,
    shift: [i64; 2],
}

impl Pattern {
    /// Each copy of `other` that no other cell touches, in its place and in reading order.
    ///
    /// ```
    /// use glidr::{Likeness, Pattern};
    ///
    /// let ash = Pattern::load("r-pentomino")?.advance(1103)?;
    /// assert_eq!(ash.matches(&Pattern::load("block")?, Likeness::Same)?.len(), 8);
    /// assert_eq!(ash.matches(&Pattern::load("glider")?, Likeness::AnyOrientationAndPhase)?.len(), 6);
    /// # Ok::<(), glidr::Error>(())
    /// ```
    pub fn matches(&self, other: &Self, likeness: Likeness) -> Result<Vec<Self>> {
        if let Some(live_cells) = self.live_cells_among_marks()? {
            let matches = live_cells.matches(other, likeness)?;
            return matches.iter().map(|found| found.with_rule(self.rule())).collect();
        }
        let listing = Listing::of(self)?;
        let variants = self.variants(other, &Self::empty(self.rule()), likeness)?;
        let in_place = |found: Match| listing.pattern_of(&found.variant.cells.clone().moved(found.shift));
        Ok(find(&listing, &variants).into_iter().map(in_place).collect())
    }

    /// With `new` in place of each [match](Self::matches) of `old`. It lies as it does beside `old`, and is
    /// turned and advanced as the match is. A match that shares a cell with an earlier one is passed over.
    pub fn replace(&self, old: &Self, new: &Self, likeness: Likeness) -> Result<Self> {
        if let Some(before) = self.live_cells_among_marks()? {
            let after = before.replace(old, new, likeness)?;
            return self.difference(&before.difference(&after)?)?.union(&after.difference(&before)?);
        }
        let listing = Listing::of(self)?;
        let variants = self.variants(old, new, likeness)?;
        let mut removed = FxHashSet::default();
        let mut added = Vec::new();
        for Match { variant, shift } in find(&listing, &variants) {
            let on_grid = |cell: &ListedCell| listing.on_grid(cell.moved(shift));
            let cells: Vec<ListedCell> = variant.cells.iter().filter_map(on_grid).collect();
            if cells.iter().any(|cell| removed.contains(cell)) {
                continue;
            }
            removed.extend(cells);
            for cell in variant.replacement.iter() {
                let off_grid =
                    || Error::invalid(format!("some cells would lie outside the grid of {}", self.rule()));
                added.push(on_grid(cell).ok_or_else(off_grid)?);
            }
        }
        let removed = Vec::from_iter(removed);
        self.difference(&listing.pattern_of(&removed))?.union(&listing.pattern_of(&added))
    }

    /// Those that differ, the plainest first. They are run in this pattern's rule.
    fn variants(&self, old: &Self, new: &Self, likeness: Likeness) -> Result<Vec<Appearance>> {
        use Likeness::{AnyOrientation, AnyOrientationAndPhase, AnyPhase};

        let rule = self.rule().on_the_plane();
        let mut old = old.with_rule(&rule)?;
        let mut new = new.with_rule(&rule)?;
        let turns = matches!(likeness, AnyOrientation | AnyOrientationAndPhase);
        let transforms = if turns { rule.symmetries() } else { &SQUARE[..1] };
        let phases = if matches!(likeness, AnyPhase | AnyOrientationAndPhase) { period(&old)? } else { 1 };

        let mut variants = Vec::new();
        let mut shapes = FxHashSet::default();
        for phase in 0..phases {
            if phase > 0 {
                old = old.advance(1)?;
                new = new.advance(1)?;
            }
            let [old_cells, new_cells] = listed_together(&old, &new)?;
            for &transform in transforms {
                let cells = old_cells.image(transform);
                if shapes.insert(cells.clone().at_origin()) {
                    variants.push(Appearance::new(cells, new_cells.image(transform)));
                }
            }
        }
        Ok(variants)
    }
}

impl Appearance {
    fn new(cells: CellList, replacement: CellList) -> Self {
        let neighbours =
            |cell: ListedCell| NEIGHBOURS.map(|(dx, dy)| ListedCell { state: 0, ..cell.moved([dx, dy]) });
        let around: CellList = cells.iter().copied().flat_map(neighbours).collect();
        let mut expected = cells.to_vec();
        expected
            .extend(around.without_repeats().iter().filter(|cell| cells.index_at(cell.x, cell.y).is_none()));
        Self { expected, cells, replacement }
    }
}

fn period(pattern: &Pattern) -> Result<u64> {
    let identity = Identifier::new().generations(4 * LONGEST_PERIOD).identify(pattern)?;
    match (identity.kind, identity.period) {
        (Kind::StillLife | Kind::Oscillator | Kind::Spaceship, Some(period @ ..=LONGEST_PERIOD)) => {
            Ok(period)
        }
        _ => Err(Error::invalid(format!(
            "what is sought has no phases: it does not come back within {LONGEST_PERIOD} generations"
        ))),
    }
}

/// The cells of both, counted from the corner of the first.
fn listed_together(old: &Pattern, new: &Pattern) -> Result<[CellList; 2]> {
    let Some(corner) = old.bounds() else { return Err(Error::invalid("what is sought has no cells")) };
    let listed = |pattern: &Pattern| {
        let moved = pattern.shift(-&corner.x, -&corner.y)?;
        let Listing { origin, cells, .. } = Listing::of(&moved)?;
        match origin.map(|start| start.to_i64().filter(|start| start.unsigned_abs() < REACH as u64)) {
            _ if cells.is_empty() => Ok(cells),
            [Some(x), Some(y)] => Ok(cells.moved([x, y])),
            _ => Err(Error::too_large("the replacement lies too far from what it replaces")),
        }
    };
    Ok([listed(old)?, listed(new)?])
}

fn find<'a>(listing: &Listing, variants: &'a [Appearance]) -> Vec<Match<'a>> {
    let states: FxHashMap<_, _> = listing.cells.iter().map(|cell| ((cell.x, cell.y), cell.state)).collect();
    let state_at =
        |cell: ListedCell| listing.on_grid(cell).and_then(|cell| states.get(&(cell.x, cell.y)).copied());
    let mut matches = Vec::new();
    for anchor in listing.cells.iter() {
        for variant in variants {
            let first = variant.cells[0];
            let shift = [anchor.x - first.x, anchor.y - first.y];
            if variant.expected.iter().all(|cell| state_at(cell.moved(shift)).unwrap_or(0) == cell.state) {
                matches.push(Match { variant, shift });
            }
        }
    }
    matches
}
