//! A pattern that is being identified, with the tools for it.

use crate::base::error::Result;
use crate::engine::{Options, Setup, Stepper};
use crate::identify::cells::Corners;
use crate::identify::classifier::Classifier;
use crate::identify::follow::Follower;
use crate::identify::snapshot::Snapshot;
use crate::pattern::{Bounds, Cells, Pattern, Point};

pub(super) struct Subject<'a> {
    pub pattern: &'a Pattern,
    /// Where the stepper's (0, 0) is.
    pub origin: Point,
    pub follower: Follower,
    pub classifier: Classifier,
}

impl<'a> Subject<'a> {
    pub fn new(pattern: &'a Pattern, options: &Options) -> Result<Self> {
        let rule = pattern.rule();
        let (origin, rows) = pattern.cells().rows_from_corner(rule.topology())?;
        let mut stepper = Stepper::new(&Setup::new(rule, options)?)?;
        stepper.load(&rows, rule.parity(pattern.generation()))?;
        Ok(Self {
            pattern,
            origin,
            classifier: Classifier::new(&stepper)?,
            follower: Follower::new(stepper)?,
        })
    }

    pub fn pattern_at(&self, snapshot: Snapshot) -> Pattern {
        let cells = Cells::Rows(self.origin.clone(), snapshot.rows);
        let generation = self.pattern.generation() + snapshot.time;
        Pattern::new(cells, self.pattern.rule().clone(), generation, self.pattern.notes().clone())
    }

    pub fn bounds_of(&self, corners: Corners) -> Bounds {
        let [x, y] = [0, 1].map(|axis| &self.origin[axis] + corners.least[axis]);
        let [width, height] = corners.size().map(i64::unsigned_abs);
        Bounds::new(x, y, width, height)
    }
}
