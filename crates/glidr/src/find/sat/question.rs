//! Which predecessor or still life is sought, and the sets of cells round it.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use glidr_kernel::logic::Map;
use num_traits::ToPrimitive;

use crate::base::budget::{Budgeted, Halt};
use crate::base::error::{Error, Result};
use crate::engine::board::NEIGHBOURS;
use crate::find::constraints::{Constraints, WantedSymmetry};
use crate::find::solver::BYTES_PER_CELL;
use crate::find::transitions::{CubeTable, map_of};
use crate::find::{Place, Template, plain_step, wrong_answer};
use crate::identify::cells::CellList;
use crate::identify::symmetry::SymmetryGroup;
use crate::pattern::{self, Notes, Pattern, Point, Rows};

const MOST_GENERATIONS: u32 = 64;

/// No region has more cells, which is far more than a solver can take.
const MOST_CELLS: u64 = 1 << 20;

/// Of one solver, before the clock and the others get theirs.
pub(super) const LONGEST_TURN: Duration = Duration::from_millis(300);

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
    pub(super) map: Map,
    pub(super) table: Arc<CubeTable>,
    /// With the place of its corner.
    pub(super) like: Option<(Template, Place)>,
    /// With its centre, doubled.
    symmetry: Option<(SymmetryGroup, Place)>,
    pub(super) most_cells: Option<usize>,
}

impl SatQuestion {
    pub fn new(pattern: &Pattern, relation: Relation, constraints: &Constraints) -> Result<Self> {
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
        let corner = origin.each_ref().map(|at| at.to_i32().map(|at| -i64::from(at)));
        let like = match (&constraints.like, corner) {
            (None, _) => None,
            (Some(like), [Some(x), Some(y)]) => Some((like.clone(), [x, y])),
            (Some(_), _) => {
                return Err(Error::invalid(
                    "the picture stands at (0, 0), and the pattern is too far from there",
                ));
            }
        };
        let table = Arc::new(CubeTable::new(&map));
        let most_cells = constraints.most_cells;
        let mut question = Self {
            pattern: pattern.clone(),
            origin,
            relation,
            given,
            map,
            table,
            like,
            symmetry: None,
            most_cells,
        };
        if question.pictured_cells().any(|place| question.locate(place) != Some(place)) {
            return Err(Error::invalid(format!(
                "the picture stands at (0, 0), and reaches outside the grid of {}",
                pattern.rule()
            )));
        }
        question.symmetry = question.symmetry_for(constraints)?;
        if relation == Relation::StillLife {
            let images: Vec<_> = question
                .given
                .iter()
                .flat_map(|&place| question.images(place))
                .filter_map(|image| question.locate(image))
                .collect();
            question.given.extend(images);
        }
        Ok(question)
    }

    /// It lies about the middle of the picture, or else of the pattern, or half a cell off that if it must. Of the
    /// ways in which it can lie, the one that the known cells suit best is taken.
    fn symmetry_for(&self, constraints: &Constraints) -> Result<Option<(SymmetryGroup, Place)>> {
        match constraints.symmetry {
            WantedSymmetry::Any => return Ok(None),
            WantedSymmetry::Glide => return Err(Error::invalid("only a spaceship has a glide reflection")),
            _ => {}
        }
        let mut choices = Vec::new();
        if let Some((like, corner)) = &self.like {
            let (groups, middle) = constraints.groups_about(like)?;
            choices.extend(
                groups.into_iter().map(|group| (group, [0, 1].map(|axis| middle[axis] + 2 * corner[axis]))),
            );
        } else {
            let corners = CellList::from_places(self.given.iter().copied()).corners();
            let [x, y] = [0, 1].map(|axis| corners.least[axis] + corners.most[axis]);
            for group in constraints.groups()? {
                let centre = [[x, y], [x + 1, y], [x, y + 1], [x + 1, y + 1]]
                    .into_iter()
                    .find(|&centre| group.can_have_centre(centre));
                choices.extend(centre.map(|centre| (group, centre)));
            }
        }
        let misfits = |(group, centre): &(SymmetryGroup, Place)| {
            let of_given = self
                .given
                .iter()
                .flat_map(|&place| group.images(*centre, place))
                .filter(|image| !self.given.contains(image));
            let alive = self.pictured_cells().filter(|&place| self.pictured_state(place) == Some(true));
            let of_picture = alive
                .flat_map(|place| group.images(*centre, place))
                .filter(|&image| self.pictured_state(image) == Some(false));
            (of_picture.count(), of_given.count())
        };
        Ok(choices.into_iter().min_by_key(misfits))
    }

    pub(super) fn is_restricted(&self) -> bool {
        self.like.is_some() || self.symmetry.is_some() || self.most_cells.is_some()
    }

    /// The cells that the picture has as alive or free.
    pub(super) fn pictured_cells(&self) -> impl Iterator<Item = Place> {
        self.like.iter().flat_map(|(like, [left, top])| like.places().map(move |[x, y]| [left + x, top + y]))
    }

    /// `None` if it is free.
    pub(super) fn pictured_state(&self, [x, y]: Place) -> Option<bool> {
        let (like, [left, top]) = self.like.as_ref()?;
        like.state_at([x - left, y - top])
    }

    /// Under the symmetry, if there is one.
    pub(super) fn images(&self, place: Place) -> impl Iterator<Item = Place> {
        self.symmetry.iter().flat_map(move |(group, centre)| group.images(*centre, place))
    }

    /// Whether the cells that a still life must have are against the picture or the limit.
    pub(super) fn is_contradictory(&self) -> bool {
        let is_too_large = self.most_cells.is_some_and(|most| self.given.len() > most);
        self.relation == Relation::StillLife && (is_too_large || !self.allows_each_of(&self.given))
    }

    fn allows_each_of(&self, cells: &Region) -> bool {
        let has = |place| self.locate(place).is_some_and(|place| cells.contains(&place));
        cells.iter().all(|&place| self.pictured_state(place) != Some(false) && self.images(place).all(has))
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
        cells.saturating_mul(2 * BYTES_PER_CELL)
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
        let has_pictured =
            self.pictured_cells().all(|place| self.pictured_state(place).is_none() || cells.contains(&place));
        let is_small = self.most_cells.is_none_or(|most| cells.len() <= most);
        if !(is_right && has_pictured && is_small && self.allows_each_of(cells)) {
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
