//! Ash: what a pattern has settled into.

use std::collections::BTreeMap;
use std::sync::Arc;

use num_integer::Integer;

use super::apgcode::Canonical;
use super::cells::{CellList, ListedCell};
use super::orbit::Orbit;
use super::separate;
use super::track::{self, Track};
use crate::base::budget::{Budget, Budgeted};
use crate::rule::Rule;

/// A cluster that is periodic alone, with its corner at (0, 0). All its copies share this.
pub(crate) struct Periodic {
    pub orbit: Orbit,
    pub track: Track,
    /// The apgcodes of its objects, if the rule has such codes.
    objects: Vec<Arc<str>>,
    /// Every cell that is ever alive, if it stays in place.
    envelope: CellList,
}

impl Periodic {
    pub fn new(orbit: Orbit, rule: &Rule, budget: &mut Budget) -> Budgeted<Self> {
        let mut objects = Vec::new();
        if rule.has_apgcodes() {
            for object in separate::objects(rule, &orbit, budget)? {
                objects.push(apgcode(&object, rule, budget)?.into());
            }
        }
        let envelope = if orbit.moves() { CellList::default() } else { envelope(&orbit) };
        Ok(Self { track: Track::of(&orbit), orbit, objects, envelope })
    }

    /// Whether two that are side by side, this one `offset` from the other, might always be in touch.
    /// Spaceships that keep pace are taken to be.
    pub fn stays_near(&self, other: &Self, offset: [i64; 2], reach: i64) -> bool {
        let is_near = |cell: &ListedCell| {
            let ListedCell { x, y, .. } = cell.moved(offset);
            other.envelope.indices_near(x, y, reach).next().is_some()
        };
        self.track.velocity == other.track.velocity
            && (self.orbit.moves() || self.envelope.iter().any(is_near))
    }
}

fn apgcode(object: &Orbit, rule: &Rule, budget: &mut Budget) -> Budgeted<String> {
    let mut canonical = Canonical::new(rule);
    // Under a rule that strobes, a code stands for an even generation.
    let stride = if rule.strobes() { 2 } else { 1 };
    for phase in object.phases.iter().step_by(stride) {
        budget.spend(phase.len())?;
        canonical.consider(phase);
    }
    Ok(canonical.code(object.phases[0].len(), object.period(), object.moves()))
}

fn envelope(orbit: &Orbit) -> CellList {
    let cells = orbit.phases.iter().flat_map(|phase| phase.iter());
    cells.map(|&cell| ListedCell { state: 1, ..cell }).collect::<CellList>().without_repeats()
}

/// A periodic cluster in its place.
#[derive(Clone)]
pub(crate) struct Placed {
    pub periodic: Arc<Periodic>,
    /// At time 0.
    pub corner: [i64; 2],
}

impl Placed {
    /// Its cells at any time, if nothing disturbs it.
    pub fn cells_at(&self, time: i64) -> CellList {
        let phase = self.periodic.orbit.at(time);
        phase.cells.clone().moved(phase.shift).moved(self.corner)
    }

    pub fn moves(&self) -> bool {
        self.periodic.orbit.moves()
    }

    pub fn track(&self) -> Track {
        self.periodic.track.moved(self.corner)
    }
}

/// Clusters that are all periodic. Time 0 is when they were found.
#[derive(Default)]
pub(crate) struct Ash {
    pub clusters: Vec<Placed>,
}

impl Ash {
    fn orbits(&self) -> impl Iterator<Item = &Orbit> {
        self.clusters.iter().map(|cluster| &cluster.periodic.orbit)
    }

    /// The apgcode of each object.
    pub fn objects(&self) -> impl Iterator<Item = &Arc<str>> {
        self.clusters.iter().flat_map(|cluster| &cluster.periodic.objects)
    }

    /// Each apgcode with its count.
    pub fn census(&self) -> BTreeMap<String, u64> {
        let mut census = BTreeMap::new();
        for apgcode in self.objects() {
            match census.get_mut(&**apgcode) {
                Some(count) => *count += 1,
                None => _ = census.insert(apgcode.to_string(), 1),
            }
        }
        census
    }

    /// Whether no spaceship ever comes within `reach` of anything else here, or of the `others`.
    pub fn is_calm(&self, others: &[Track], reach: i64, budget: &mut Budget) -> Budgeted<bool> {
        let mut tracks: Vec<Track> =
            self.clusters.iter().map(Placed::track).chain(others.iter().copied()).collect();
        // Adding 0 makes -0 the same as 0.
        tracks.sort_unstable_by_key(|track| track.velocity.map(|speed| (speed + 0.0).to_bits()));
        let fleets: Vec<&[Track]> = tracks.chunk_by(|one, other| one.velocity == other.velocity).collect();
        for (index, fleet) in fleets.iter().enumerate() {
            for other_fleet in &fleets[..index] {
                if track::fleets_meet(fleet, other_fleet, reach as f64, budget)? {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    /// The time since which no spaceship has been within `reach` of anything else. It may be minus infinity.
    pub fn calm_since(&self, reach: i64) -> f64 {
        let mut last_meeting = f64::NEG_INFINITY;
        for ship in self.clusters.iter().filter(|cluster| cluster.moves()).map(Placed::track) {
            let others =
                self.clusters.iter().map(Placed::track).filter(|other| other.velocity != ship.velocity);
            for [_, until] in others.filter_map(|other| ship.times_within(&other, reach as f64)) {
                last_meeting = last_meeting.max(until);
            }
        }
        last_meeting.floor() + 1.0
    }

    pub fn population_at(&self, time: i64) -> u64 {
        self.orbits().map(|orbit| orbit.at(time).cells.len() as u64).sum()
    }

    /// The cells at any time, as if the clusters had always been apart.
    pub fn cells_at(&self, time: i64) -> CellList {
        let cells = self.clusters.iter().flat_map(|cluster| {
            let phase = cluster.periodic.orbit.at(time);
            phase.cells.iter().map(move |cell| cell.moved(phase.shift).moved(cluster.corner))
        });
        cells.collect()
    }

    /// How the whole repeats, if all its clusters move alike and the numbers fit.
    pub fn recurrence(&self) -> Option<Recurrence> {
        let mut period = 1u64;
        for orbit in self.orbits() {
            period = (period / period.gcd(&orbit.period())).checked_mul(orbit.period())?;
        }
        let mut shifts = self.orbits().map(|orbit| {
            let laps = period / orbit.period();
            orbit.displacement.map(|step| i128::from(step) * i128::from(laps))
        });
        let [dx, dy] = shifts.next()?;
        if shifts.any(|shift| shift != [dx, dy]) {
            return None;
        }
        Some(Recurrence { period, shift: [dx.try_into().ok()?, dy.try_into().ok()?] })
    }
}

/// A whole pattern comes back after `period` generations, moved by `shift`.
#[derive(Clone, Copy)]
pub(crate) struct Recurrence {
    pub period: u64,
    pub shift: [i64; 2],
}

impl Recurrence {
    pub fn moves(self) -> bool {
        self.shift != [0, 0]
    }
}
