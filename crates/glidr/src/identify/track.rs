//! Where a periodic cluster can ever be.

use super::cells::Corners;
use super::orbit::Orbit;
use crate::base::budget::{Budget, Budgeted};

/// Is added to every distance, so that rounding may make things seem to touch, but never the reverse.
pub(super) const SLACK: f64 = 1e-3;

/// A rectangle in steady motion. The corners are those of time 0.
#[derive(Clone, Copy)]
pub(crate) struct Track {
    pub least: [f64; 2],
    pub most: [f64; 2],
    /// Cells a generation.
    pub velocity: [f64; 2],
}

impl Track {
    pub fn at_rest(corners: Corners) -> Self {
        Self {
            least: corners.least.map(|at| at as f64),
            most: corners.most.map(|at| at as f64),
            velocity: [0.0; 2],
        }
    }

    /// The smallest that holds every phase.
    pub fn of(orbit: &Orbit) -> Self {
        let velocity = orbit.displacement.map(|step| step as f64 / orbit.period() as f64);
        let mut track = Self { least: [f64::MAX; 2], most: [f64::MIN; 2], velocity };
        for (time, phase) in orbit.phases.iter().enumerate() {
            let corners = phase.corners();
            for (axis, speed) in velocity.into_iter().enumerate() {
                let travelled = speed * time as f64;
                track.least[axis] = track.least[axis].min(corners.least[axis] as f64 - travelled);
                track.most[axis] = track.most[axis].max(corners.most[axis] as f64 - travelled);
            }
        }
        track
    }

    pub fn moved(self, [dx, dy]: [i64; 2]) -> Self {
        let moved = |[x, y]: [f64; 2]| [x + dx as f64, y + dy as f64];
        Self { least: moved(self.least), most: moved(self.most), ..self }
    }

    /// How far it extends along a direction, with `margin` all round it.
    fn shadow(&self, direction: [f64; 2], margin: f64) -> [f64; 2] {
        let ends = [0, 1]
            .map(|axis| [self.least[axis] - margin, self.most[axis] + margin].map(|at| at * direction[axis]));
        [
            ends.map(|[one, other]| one.min(other)).iter().sum(),
            ends.map(|[one, other]| one.max(other)).iter().sum(),
        ]
    }

    /// Whether the two come within `reach` of each other, now or later.
    pub fn ever_comes_within(&self, other: &Self, reach: f64) -> bool {
        self.times_within(other, reach).is_some_and(|[_, until]| until >= 0.0)
    }

    /// The first and the last time, past or future, at which the two are within `reach`. Either may be infinite.
    ///
    /// Along each axis they are that near during one interval of time. They meet if the intervals overlap.
    pub fn times_within(&self, other: &Self, reach: f64) -> Option<[f64; 2]> {
        let mut from = f64::NEG_INFINITY;
        let mut until = f64::INFINITY;
        for axis in 0..2 {
            let speed = self.velocity[axis] - other.velocity[axis];
            // They are near while this one has gained between so much and so much on the other.
            let least_gain = other.least[axis] - self.most[axis] - reach - SLACK;
            let most_gain = other.most[axis] - self.least[axis] + reach + SLACK;
            if speed != 0.0 {
                let times = [least_gain / speed, most_gain / speed];
                from = from.max(times[0].min(times[1]));
                until = until.min(times[0].max(times[1]));
            } else if least_gain > 0.0 || most_gain < 0.0 {
                return None;
            }
        }
        (from <= until).then_some([from, until])
    }
}

/// Whether one of a fleet ever comes within `reach` of one of another. Each fleet has a single velocity.
///
/// Seen from one fleet, the other moves in parallel lanes, so only those in overlapping lanes are compared.
pub(super) fn fleets_meet(
    fleet: &[Track],
    others: &[Track],
    reach: f64,
    budget: &mut Budget,
) -> Budgeted<bool> {
    let across = [others[0].velocity[1] - fleet[0].velocity[1], fleet[0].velocity[0] - others[0].velocity[0]];
    // The extra cell covers any rounding.
    let mut lanes: Vec<_> = others.iter().map(|other| (other.shadow(across, reach + 1.0), other)).collect();
    lanes.sort_unstable_by(|([one, _], _), ([other, _], _)| one.total_cmp(other));
    let widest = lanes.iter().map(|([start, end], _)| end - start).fold(0.0, f64::max);
    for ship in fleet {
        let [start, end] = ship.shadow(across, 0.0);
        let near = &lanes[..lanes.partition_point(|([other_start, _], _)| *other_start <= end)];
        let near = &near[near.partition_point(|([other_start, _], _)| other_start + widest < start)..];
        budget.spend(1 + near.len())?;
        if near.iter().any(|(_, other)| ship.ever_comes_within(other, reach)) {
            return Ok(true);
        }
    }
    Ok(false)
}
