//! The other forms of a pattern: its orientations and phases, its surroundings, and its past.

use std::collections::BTreeSet;

use super::cells::{CellList, ListedCell};
use super::classifier::Classifier;
use super::identity::Kind;
use super::listing::Listing;
use crate::base::budget::{Budget, Halt};
use crate::base::error::{Error, Result};
use crate::base::platform::Machine;
use crate::engine::{Options, Setup, Stepper};
use crate::io::load::soup::Symmetry;
use crate::pattern::{Cells, Pattern, Point};

const MOST_PHASES: u64 = 1 << 20;
/// An object of a longer period is not rewound.
const LONGEST_PERIOD: u64 = 1024;
const MOST_GROWTH: u32 = 1 << 12;
const MOST_GENERATIONS_BACK: u64 = 1 << 48;

impl Pattern {
    /// Its different turns and mirror images, itself first, each with the same top-left corner of its bounds.
    /// They are those that the rule treats alike, so a hexagonal rule has up to twelve.
    ///
    /// ```
    /// assert_eq!(glidr::Pattern::load("boat")?.orientations()?.len(), 4);
    /// # Ok::<(), glidr::Error>(())
    /// ```
    pub fn orientations(&self) -> Result<Vec<Self>> {
        let listing = Listing::of(self)?;
        let corner = listing.cells.corners().least;
        let place = |image: CellList| self.with_listed_cells(listing.origin.clone(), &image.moved(corner));
        self.images(&listing.cells).into_iter().map(place).collect()
    }

    /// The symmetry of its cells as they are, which is one of the 16 on squares.
    pub fn symmetry(&self) -> Result<Symmetry> {
        super::symmetry::name(&Listing::of(self)?.cells).parse()
    }

    /// One form for all its places and [orientations](Self::orientations), with the top-left corner of its bounds at
    /// (0, 0), or at that of a bounded grid. For one form of all the phases too, take the apgcode.
    pub fn canonical(&self) -> Result<Self> {
        let images = self.images(&Listing::of(self)?.cells);
        let [width, height] = self.rule().topology().sides.map(|side| side.unwrap_or(i64::MAX));
        let fits = |image: &&CellList| matches!(image.corners().size(), [x, y] if x <= width && y <= height);
        let least = images.iter().filter(fits).min().expect("the pattern itself fits");
        self.with_listed_cells(self.rule().topology().corner().map(Into::into), least)
    }

    /// Each generation of one period, this one first. It must be a still life, an oscillator or a spaceship.
    pub fn phases(&self) -> Result<Vec<Self>> {
        let identity = self.identify()?;
        let period = match (identity.kind, identity.period) {
            (Kind::Empty, _) => 1,
            (Kind::StillLife | Kind::Oscillator | Kind::Spaceship, Some(period)) => period,
            _ => return Err(Error::invalid("only a still life, an oscillator or a spaceship has phases")),
        };
        if period > MOST_PHASES {
            return Err(Error::too_large(format!("it has {period} phases, and at most 2^20 are listed")));
        }
        self.generations()?.take(period as usize).collect()
    }

    /// In state 1, every cell that is at most `distance` from one of its own in x and in y. On a bounded grid it
    /// grows over the seams, and stops at the walls.
    pub fn grow(&self, distance: u32) -> Result<Self> {
        if distance > MOST_GROWTH {
            return Err(Error::too_large(format!("a pattern grows by at most {MOST_GROWTH} cells")));
        }
        if !self.rule().topology().is_unbounded() {
            return self.grown_on_grid(distance);
        }
        let distance = i64::from(distance);
        let mut grown = self.in_state_1().shift(-distance, -distance)?;
        for [dx, dy] in [[1, 0], [0, 1]] {
            // Each union doubles the length that is covered.
            let mut covered = 1;
            while covered <= 2 * distance {
                let step = covered.min(2 * distance + 1 - covered);
                grown = grown.union(&grown.shift(step * dx, step * dy)?)?;
                covered += step;
            }
        }
        Ok(grown)
    }

    fn grown_on_grid(&self, distance: u32) -> Result<Self> {
        let listing = Listing::of(self)?;
        let mut edge: Vec<_> = listing.cells.iter().map(|&cell| ListedCell { state: 1, ..cell }).collect();
        let mut cells = BTreeSet::from_iter(edge.iter().copied());
        for _ in 0..distance {
            let round =
                |cell: ListedCell| (0..9).map(move |place| cell.moved([place % 3 - 1, place / 3 - 1]));
            edge = edge
                .into_iter()
                .flat_map(round)
                .filter_map(|cell| listing.on_grid(cell))
                .filter(|&cell| cells.insert(cell))
                .collect();
            Machine::memory().check("growing the pattern", 4 * cells.len() * size_of::<ListedCell>())?;
        }
        Ok(listing.pattern_of(&Vec::from_iter(cells)))
    }

    /// The pattern so many generations earlier, if it is made of still lifes, oscillators and spaceships that have
    /// not met in that time. Its generation goes back too, but not below 0.
    ///
    /// ```
    /// let glider = glidr::Pattern::load("glider")?;
    /// assert_eq!(glider.rewind(40)?, glider.shift(-10, -10)?);
    /// # Ok::<(), glidr::Error>(())
    /// ```
    pub fn rewind(&self, generations: u64) -> Result<Self> {
        if self.rule().has_b0() || !self.rule().topology().is_unbounded() {
            return Err(Error::unsupported(
                "a pattern is rewound only on the unbounded plane, in a rule without B0",
            ));
        }
        if generations > MOST_GENERATIONS_BACK {
            return Err(Error::too_large("a pattern is rewound by at most 2^48 generations"));
        }
        let listing = Listing::of(self)?;
        let mut classifier = Classifier::new(&Stepper::new(&Setup::new(self.rule(), &Options::new())?)?)?;
        let budget = &mut Budget::new(Machine::memory());
        let (mut objects, others) = classifier
            .periodic_and_other_clusters(listing.clusters(classifier.reach()), LONGEST_PERIOD, budget)
            .map_err(Halt::into_failure)?;
        // Objects that are about to collide are one cluster, but do not touch.
        for island in CellList::joined(&others).clusters(classifier.reach() / 2) {
            match classifier
                .periodic_parts(vec![island], LONGEST_PERIOD, budget)
                .map_err(Halt::into_failure)?
            {
                Some(ash) => objects.extend(ash.clusters),
                None => {
                    return Err(Error::invalid(
                        "only still lifes, oscillators and spaceships can be rewound",
                    ));
                }
            }
        }

        let parts: Vec<_> = objects.iter().map(|object| object.cells_at(-(generations as i64))).collect();
        let generation = self.generation().max(&generations.into()) - generations;
        let earlier =
            self.with_listed_cells(listing.origin, &CellList::joined(&parts))?.with_generation(generation);
        if earlier.advance(generations)? != *self {
            return Err(Error::invalid(format!(
                "its objects would have met within the last {generations} generations"
            )));
        }
        Ok(earlier)
    }

    /// At the origin, each once.
    fn images(&self, cells: &CellList) -> Vec<CellList> {
        let mut images = Vec::new();
        for image in self.rule().symmetries().iter().map(|&transform| cells.transformed(transform)) {
            if !images.contains(&image) {
                images.push(image);
            }
        }
        images
    }

    fn with_listed_cells(&self, origin: Point, cells: &CellList) -> Result<Self> {
        self.edited(Cells::Rows(origin, cells.to_rows(self.rule().planes())))
    }
}

#[cfg(test)]
mod tests {
    use crate::{Direction, Pattern};

    #[test]
    fn all_the_orientations_have_one_canonical_form() {
        for (name, count) in [("block", 1), ("beehive", 2), ("boat", 4), ("eater 1", 8)] {
            let pattern = Pattern::load(name).unwrap().shift(1u128 << 80, -5).unwrap();
            let images = pattern.orientations().unwrap();
            assert_eq!(images.len(), count);
            assert!(images.iter().all(|image| image.canonical().unwrap() == pattern.canonical().unwrap()));
        }
    }

    #[test]
    fn only_what_repeats_has_phases() {
        assert_eq!(Pattern::load("pentadecathlon").unwrap().phases().unwrap().len(), 15);
        assert!(Pattern::load("r-pentomino").unwrap().phases().is_err());
    }

    #[test]
    fn growing_wraps_round_a_torus() {
        let corner = Pattern::from_cells([(-3, -3)], &"B3/S23:T6,6".parse().unwrap()).unwrap();
        assert_eq!(corner.grow(1).unwrap().population(), 9u32.into());
    }

    #[test]
    fn gliders_are_rewound_unless_they_would_have_met() {
        let pair = |timing| {
            Pattern::glider(Direction::SouthEast, 0, timing)
                | Pattern::glider(Direction::NorthWest, 0, timing)
        };
        assert_eq!(pair(-40).rewind(1001).unwrap(), pair(-1041));
        assert!(pair(40).rewind(100).is_err());
    }
}
