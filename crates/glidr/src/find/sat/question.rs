//! Which predecessor or still life is sought, and the sets of cells round it.

use std::collections::BTreeSet;

use crate::base::budget::{Budgeted, Halt};
use crate::base::error::{Error, Result};
use crate::engine::board::NEIGHBOURS;
use crate::find::transitions::{CellSets, forbidden_cubes, map_of};
use crate::find::{Place, plain_step, wrong_answer};
use crate::pattern::{self, Notes, Pattern, Point, Rows};

const MOST_GENERATIONS: u32 = 64;

/// No region has more cells, which is far more than a solver can take.
const MOST_CELLS: u64 = 1 << 20;

/// What a clause takes in the solver, with its watches.
const BYTES_PER_CLAUSE: usize = 100;
const CELLS_BETWEEN_LOOKS: usize = 1 << 14;

/// Hears, while a problem is built, how many bytes it will need at least. It ends the work if that is too many,
/// or if the time is up.
pub(super) type Watch<'a> = &'a mut dyn FnMut(usize) -> Budgeted<()>;

/// They are ordered, so that the same question always makes the same formula.
pub(super) type Region = BTreeSet<Place>;

/// What the answer is to the given pattern.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::find) enum Relation {
    Ancestor { generations: u32 },
    StillLife,
}

pub(in crate::find) struct SatQuestion {
    pattern: Pattern,
    /// Where places count from: the corner of a bounded grid.
    origin: Point,
    pub(super) relation: Relation,
    /// The live cells of the pattern.
    pub(super) given: Region,
    pub(super) forbidden: Vec<CellSets>,
}

impl SatQuestion {
    pub fn new(pattern: &Pattern, relation: Relation) -> Result<Self> {
        let map = map_of(pattern.rule())?;
        if matches!(relation, Relation::Ancestor { generations } if !(1..=MOST_GENERATIONS).contains(&generations))
        {
            return Err(Error::invalid(format!(
                "a predecessor is from 1 to {MOST_GENERATIONS} generations back"
            )));
        }
        if pattern.population() > MOST_CELLS.into() {
            return Err(too_large());
        }
        let (origin, rows) = pattern.cells().rows_from_corner(pattern.rule().topology())?;
        let given = rows.cells().map(|(x, y, _)| [x, y]).collect();
        Ok(Self { pattern: pattern.clone(), origin, relation, given, forbidden: forbidden_cubes(&map) })
    }

    /// How many times the rule is applied.
    pub(super) fn steps(&self) -> usize {
        match self.relation {
            Relation::Ancestor { generations } => generations as usize,
            Relation::StillLife => 1,
        }
    }

    /// The cell that is seen at a place. `None` is behind a wall.
    pub(super) fn locate(&self, [x, y]: Place) -> Option<Place> {
        self.pattern.rule().topology().locate(x, y).map(Into::into)
    }

    /// About how much a solver needs for so many cells that are checked.
    pub(super) fn bytes_for(&self, cells: usize) -> usize {
        cells.saturating_mul(self.forbidden.len() * BYTES_PER_CLAUSE)
    }

    /// With every cell that is within so many steps of it.
    pub(super) fn grown(&self, region: &Region, steps: usize, watch: Watch) -> Budgeted<Region> {
        let mut region = region.clone();
        let mut rim = Vec::from_iter(region.iter().copied());
        let around = |&[x, y]: &Place| NEIGHBOURS.map(|(dx, dy)| self.locate([x + dx, y + dy]));
        for _ in 0..steps {
            for places in std::mem::take(&mut rim).chunks(CELLS_BETWEEN_LOOKS) {
                watch(self.bytes_for(region.len()))?;
                rim.extend(places.iter().flat_map(around).flatten().filter(|&place| region.insert(place)));
            }
            if region.len() as u64 > MOST_CELLS {
                return Err(too_large().into());
            }
            if rim.is_empty() {
                break;
            }
        }
        Ok(region)
    }

    /// All the cells within `margin` of the pattern's bounds.
    pub(super) fn within_margin(&self, margin: usize, watch: Watch) -> Budgeted<Region> {
        let Some(&first) = self.given.first() else { return Ok(Region::new()) };
        let side = |axis: usize| {
            let places = self.given.iter().map(|place| place[axis]);
            places.clone().fold(first[axis], i64::min)..places.fold(first[axis], i64::max) + 1
        };
        self.grown(&rectangle([side(0), side(1)])?, margin, watch)
    }

    /// All the cells of a finite grid.
    pub(super) fn whole_grid(&self) -> Option<Result<Region>> {
        let [width, height] = self.pattern.rule().topology().size()?;
        Some(rectangle([0..width, 0..height]))
    }

    pub(super) fn has_finite_grid(&self) -> bool {
        self.pattern.grid().is_some()
    }

    /// The cells as a pattern, once they have been run.
    pub(super) fn answer(&self, cells: &Region) -> Result<Pattern> {
        let rule = self.pattern.rule();
        let outcome = (0..self.steps()).fold(cells.clone(), |cells, _| plain_step(rule, &cells));
        let is_right = match self.relation {
            Relation::Ancestor { .. } => outcome == self.given,
            Relation::StillLife => outcome == *cells && cells.is_superset(&self.given),
        };
        if !is_right {
            return Err(wrong_answer());
        }
        let rows = Rows::from_cells(1, cells.iter().map(|&[x, y]| (x, y, 1)).collect());
        Ok(Pattern::new(
            pattern::Cells::Rows(self.origin.clone(), rows),
            rule.clone(),
            0u32.into(),
            Notes::default(),
        ))
    }
}

fn rectangle([columns, rows]: [std::ops::Range<i64>; 2]) -> Result<Region> {
    if columns.end.abs_diff(columns.start).saturating_mul(rows.end.abs_diff(rows.start)) > MOST_CELLS {
        return Err(too_large());
    }
    Ok(columns.flat_map(|x| rows.clone().map(move |y| [x, y])).collect())
}

fn too_large() -> Error {
    Error::too_large("the room has more than 2^20 cells, which is too many for a SAT solver")
}

/// For work that is small, or has no clock.
pub(super) fn unwatched<T>(work: impl FnOnce(Watch) -> Budgeted<T>) -> Result<T> {
    work(&mut |_| Ok(())).map_err(Halt::into_failure)
}
