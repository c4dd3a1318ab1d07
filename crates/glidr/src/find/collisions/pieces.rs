//! The things that collide.

use crate::base::budget::{Budget, Halt};
use crate::base::error::{Error, Result};
use crate::base::platform::Machine;
use crate::engine::{Options, Setup, Stepper};
use crate::identify::cells::{Cases, CellList, cases_of};
use crate::identify::listing::Listing;
use crate::identify::orbit::Orbit;
use crate::identify::track::Track;
use crate::pattern::{Direction, Pattern, Point};
use crate::rule::{Rule, SQUARE, Transform};

const GLIDER_PERIOD: u64 = 4;
const LONGEST_PERIOD: u64 = 256;
const MOST_CELLS: u32 = 1000;
const LONGEST_SIDE: u32 = 1000;

/// A pattern that repeats as a whole, from its corner at (0, 0).
pub(in crate::find) struct PeriodicObject {
    pub orbit: Orbit,
    /// Where that corner is in the pattern.
    pub origin: Point,
}

impl PeriodicObject {
    /// `role` is the subject of messages.
    pub fn of(pattern: &Pattern, role: &str) -> Result<Self> {
        let Some(bounds) = pattern.bounds() else {
            return Err(Error::invalid(format!("{role} has no cells")));
        };
        if pattern.population() > MOST_CELLS.into() || bounds.width.max(bounds.height) > LONGEST_SIDE.into() {
            return Err(Error::too_large(format!(
                "{role} may have at most {MOST_CELLS} cells, within {LONGEST_SIDE}x{LONGEST_SIDE}"
            )));
        }
        let cells = Listing::of(pattern)?.cells.at_origin();
        let orbit = orbit_of(&cells, pattern.rule(), LONGEST_PERIOD)?.ok_or_else(|| {
            Error::invalid(format!("{role} must be a still life, an oscillator or a spaceship, of period {LONGEST_PERIOD} at most"))
        })?;
        Ok(Self { orbit, origin: [bounds.x, bounds.y] })
    }
}

fn orbit_of(cells: &CellList, rule: &Rule, longest_period: u64) -> Result<Option<Orbit>> {
    let mut stepper = Stepper::new(&Setup::new(rule, &Options::new().threads(1))?)?;
    Orbit::find(&mut stepper, cells, longest_period, &mut Budget::new(Machine::memory()))
        .map_err(Halt::into_failure)
}

pub(in crate::find) fn inverse([[a, b], [c, d]]: Transform) -> Transform {
    [[a, c], [b, d]]
}

/// A glider in one direction, or the target in one orientation.
pub(super) struct Piece {
    pub orbit: Orbit,
    pub track: Track,
    /// Of each phase.
    pub cases: Vec<Cases>,
    /// For the target, what turns it back to how it was given.
    pub turn_back: Option<Transform>,
}

impl Piece {
    fn new(orbit: Orbit, turn_back: Option<Transform>) -> Self {
        let cases = orbit.phases.iter().map(|phase| cases_of(phase.places())).collect();
        Self { track: Track::of(&orbit), cases, orbit, turn_back }
    }

    /// The one that flies south-east is first.
    pub fn gliders(rule: &Rule) -> Result<Vec<Self>> {
        let glider = |direction: Direction| {
            let cells = CellList::from_places(direction.glider_cells(0, 0)).at_origin();
            let in_life = orbit_of(&cells, &Rule::default(), GLIDER_PERIOD)?.map(|orbit| orbit.phases);
            match orbit_of(&cells, rule, GLIDER_PERIOD)? {
                Some(orbit) if Some(&orbit.phases) == in_life.as_ref() && orbit.moves() => {
                    Ok(Self::new(orbit, None))
                }
                _ => Err(Error::unsupported(format!("Conway's glider does not fly in {rule}"))),
            }
        };
        Direction::ALL.into_iter().map(glider).collect()
    }

    /// The one that is not turned is first.
    pub fn orientations(target: &PeriodicObject, rule: &Rule) -> Result<Vec<Self>> {
        let mut pieces: Vec<Self> = Vec::new();
        for transform in SQUARE {
            let cells = target.orbit.phases[0].transformed(transform);
            if pieces.iter().all(|piece| piece.orbit.phases[0] != cells) {
                let orbit = orbit_of(&cells, rule, target.orbit.period())?.expect("the rule is isotropic");
                pieces.push(Self::new(orbit, Some(inverse(transform))));
            }
        }
        Ok(pieces)
    }

    pub fn period(&self) -> i64 {
        self.orbit.period() as i64
    }
}
