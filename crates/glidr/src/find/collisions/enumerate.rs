//! Listing each different collision once.
//!
//! Time 0 is when the first two pieces interact. A collision is built up in the order in which its pieces arrive:
//!
//! ```text
//! add a piece to a collision:
//!     run the collision, and in each generation of the window:
//!         for each cell in or next to it, and each cell in or next to each phase of the piece:
//!             if the two would interact there, that is a place for the piece
//!     keep the places that are met for the first time, and not before the last piece has arrived
//!     drop those from which the piece would have hit another on its way, before time 0
//! ```
//!
//! Three pieces can cause a birth that no two of them would. So a piece may also just *touch* the others, if the next
//! one then acts on a cell that sees them all.

use std::ops::ControlFlow;

use glidr_kernel::logic::Map;
use rustc_hash::{FxHashMap, FxHashSet};

use super::pieces::Piece;
use crate::find::Place;
use crate::find::transitions::interact;
use crate::identify::cells::{Cases, CellList, cases_of};
use crate::identify::track::Track;
use crate::rule::{SQUARE, transformed};

/// Cells further apart than this have no neighbour in common.
const REACH: f64 = 2.0;
/// A collision is shown at least so many generations before it begins.
const LEAD_TIME: i64 = 4;

/// A piece in its place. At any time it is its orbit at that time plus `delay`, moved by `offset`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Participant {
    piece: usize,
    delay: i64,
    offset: Place,
}

/// A collision that may be given more pieces.
#[derive(Clone)]
struct Reaction {
    participants: Vec<Participant>,
    last_arrival: i64,
    /// Whether the last piece only touches the others then.
    is_touching: bool,
}

/// What the listing has to say.
pub(super) enum Listed {
    /// The cells of a collision, with the target's corner at (0, 0).
    Collision(CellList),
    /// It is still at work, and holds so many bytes.
    Working(usize),
}

pub(super) struct Enumeration<'a> {
    pub map: &'a Map,
    pub gliders: &'a [Piece],
    /// The target's orientations, if there is one.
    pub targets: &'a [Piece],
    pub glider_count: usize,
    /// The last piece arrives in these generations.
    pub arrivals: std::ops::RangeInclusive<i64>,
}

struct Walk<'a> {
    plan: &'a Enumeration<'a>,
    pieces: Vec<&'a Piece>,
    /// The digests of the collisions that could be built up in another order too.
    seen: FxHashSet<u128>,
    report: &'a mut dyn FnMut(Listed) -> ControlFlow<()>,
}

impl Enumeration<'_> {
    pub fn run(&self, report: &mut dyn FnMut(Listed) -> ControlFlow<()>) -> ControlFlow<()> {
        let pieces = self.gliders.iter().chain(self.targets).collect();
        let mut walk = Walk { plan: self, pieces, seen: FxHashSet::default(), report };
        let target = (!self.targets.is_empty()).then_some(self.gliders.len());
        let glider = (self.glider_count > 1).then_some(0);
        for piece in target.into_iter().chain(glider) {
            for delay in 0..walk.pieces[piece].period() {
                let participants = vec![Participant { piece, delay, offset: [0, 0] }];
                walk.extend(&Reaction { participants, last_arrival: 0, is_touching: false })?;
            }
        }
        ControlFlow::Continue(())
    }
}

impl Walk<'_> {
    fn is_target(&self, participant: &Participant) -> bool {
        self.pieces[participant.piece].turn_back.is_some()
    }

    /// The number of its phase at this time, and how far that has moved.
    fn phase_at(&self, participant: Participant, time: i64) -> (usize, Place) {
        let piece = self.pieces[participant.piece];
        let own_time = time + participant.delay;
        let shift = piece.orbit.at(own_time).shift;
        (
            own_time.rem_euclid(piece.period()) as usize,
            [0, 1].map(|axis| shift[axis] + participant.offset[axis]),
        )
    }

    fn cells_at(&self, participant: Participant, time: i64) -> impl Iterator<Item = Place> {
        let (phase, [dx, dy]) = self.phase_at(participant, time);
        self.pieces[participant.piece].orbit.phases[phase].places().map(move |[x, y]| [x + dx, y + dy])
    }

    fn case_at(&self, participant: Participant, time: i64, [x, y]: Place) -> usize {
        let (phase, [dx, dy]) = self.phase_at(participant, time);
        self.pieces[participant.piece].cases[phase].get(&[x - dx, y - dy]).copied().unwrap_or(0)
    }

    fn track(&self, participant: Participant) -> Track {
        let Track { least, most, velocity } = self.pieces[participant.piece].track.moved(participant.offset);
        let delayed =
            |corner: [f64; 2]| [0, 1].map(|axis| corner[axis] + velocity[axis] * participant.delay as f64);
        Track { least: delayed(least), most: delayed(most), velocity }
    }

    /// The pieces that may come next, and how many are still to come.
    fn pieces_to_add(&self, reaction: &Reaction) -> (Vec<usize>, usize) {
        let gliders =
            reaction.participants.iter().filter(|&participant| !self.is_target(participant)).count();
        let lacks_target = !self.plan.targets.is_empty() && gliders == reaction.participants.len();
        let mut pieces = Vec::new();
        if gliders < self.plan.glider_count {
            pieces.extend(0..self.plan.gliders.len());
        }
        // A glider that meets the target first is listed with the target as the first piece.
        if lacks_target && gliders > 1 {
            pieces.extend(self.plan.gliders.len()..self.pieces.len());
        }
        (pieces, self.plan.glider_count - gliders + usize::from(lacks_target))
    }

    fn extend(&mut self, reaction: &Reaction) -> ControlFlow<()> {
        let (pieces, still_to_come) = self.pieces_to_add(reaction);
        let is_lone = reaction.participants.len() == 1;
        let last_time =
            if is_lone || reaction.is_touching { reaction.last_arrival } else { *self.plan.arrivals.end() };
        let mut met = FxHashSet::default();
        let mut listed_here = FxHashSet::default();
        // Once the reaction repeats, a piece that comes a period later makes no other collision.
        let mut states = FxHashMap::default();
        let mut hits = FxHashSet::default();

        let mut cells: Vec<Place> =
            reaction.participants.iter().flat_map(|&each| self.cells_at(each, 0)).collect();
        for time in 0..=last_time {
            (self.report)(Listed::Working(
                2 * size_of::<u128>() * (self.seen.capacity() + 2 * met.capacity()),
            ))?;
            let cases = cases_of(cells.iter().copied());
            let arriving = self.placements(
                &pieces,
                &cases,
                time,
                |_, own, theirs| interact(self.plan.map, own, theirs),
                &mut met,
            );
            if time >= reaction.last_arrival {
                let state = *states.entry(CellList::from_places(cells.iter().copied())).or_insert(time);
                let arriving = if reaction.is_touching {
                    self.completing(reaction, &pieces, &cases, &arriving)
                } else {
                    arriving
                };
                for participant in arriving {
                    if self.comes_from_afar(participant, reaction)
                        && hits.insert((state, participant.piece, self.phase_at(participant, time)))
                    {
                        self.add(reaction, participant, time, still_to_come == 1, &mut listed_here)?;
                    }
                }
                if still_to_come > 1 && !reaction.is_touching {
                    for participant in
                        self.placements(&pieces, &cases, time, |_, _, _| true, &mut met.clone())
                    {
                        if self.comes_from_afar(participant, reaction) {
                            self.extend(&reaction.with(participant, time, true))?;
                        }
                    }
                }
            }
            cells = cases
                .into_iter()
                .filter(|&(_, case)| self.plan.map.lives(case))
                .map(|(place, _)| place)
                .collect();
        }
        ControlFlow::Continue(())
    }

    /// In order, the places for the pieces that are not yet in `met`, and for which some cell `counts`. That is asked
    /// with the cell, the piece's case there and the reaction's.
    fn placements(
        &self,
        pieces: &[usize],
        cases: &Cases,
        time: i64,
        counts: impl Fn(Place, usize, usize) -> bool,
        met: &mut FxHashSet<Participant>,
    ) -> Vec<Participant> {
        let mut placements = Vec::new();
        let cases = Vec::from_iter(cases);
        for &piece in pieces {
            for delay in 0..self.pieces[piece].period() {
                let (phase, [dx, dy]) = self.phase_at(Participant { piece, delay, offset: [0, 0] }, time);
                for (&[own_x, own_y], &own) in &self.pieces[piece].cases[phase] {
                    for &(&[x, y], &theirs) in &cases {
                        let participant =
                            Participant { piece, delay, offset: [x - own_x - dx, y - own_y - dy] };
                        if counts([x, y], own, theirs) && met.insert(participant) {
                            placements.push(participant);
                        }
                    }
                }
            }
        }
        placements.sort_unstable();
        placements
    }

    /// Those of the arrivals with which the piece that only touches has its effect too.
    fn completing(
        &self,
        reaction: &Reaction,
        pieces: &[usize],
        cases: &Cases,
        arriving: &[Participant],
    ) -> Vec<Participant> {
        let time = reaction.last_arrival;
        let touching = reaction.participants[reaction.participants.len() - 1];
        let mut shared = cases.clone();
        shared.retain(|&place, &mut case| ![0, case].contains(&self.case_at(touching, time, place)));
        let takes_part = |place, own: usize, theirs: usize| {
            let of_touching = self.case_at(touching, time, place);
            interact(self.plan.map, own, theirs)
                && interact(self.plan.map, of_touching, own | theirs & !of_touching)
        };
        let mut completing = self.placements(pieces, &shared, time, takes_part, &mut FxHashSet::default());
        completing.retain(|participant| arriving.binary_search(participant).is_ok());
        completing
    }

    /// Whether it leaves the others alone before time 0.
    fn comes_from_afar(&self, participant: Participant, reaction: &Reaction) -> bool {
        let track = self.track(participant);
        let piece = self.pieces[participant.piece];
        let interacts_at = |time: i64| {
            let (phase, [dx, dy]) = self.phase_at(participant, time);
            piece.cases[phase].iter().any(|(&[x, y], &own)| {
                let cases =
                    reaction.participants.iter().map(|&other| self.case_at(other, time, [x + dx, y + dy]));
                interact(self.plan.map, own, cases.fold(0, |all, case| all | case))
            })
        };
        reaction.participants.iter().all(|&other| {
            let Some([from, until]) = track.times_within(&self.track(other), REACH) else { return true };
            // Two that keep pace repeat together.
            let from = if from.is_finite() {
                from as i64
            } else {
                -piece.period() * self.pieces[other.piece].period()
            };
            !(from..=(until as i64).min(-1)).rev().any(interacts_at)
        })
    }

    fn add(
        &mut self,
        reaction: &Reaction,
        participant: Participant,
        time: i64,
        is_last: bool,
        listed_here: &mut FxHashSet<u128>,
    ) -> ControlFlow<()> {
        if is_last && !self.plan.arrivals.contains(&time) {
            return ControlFlow::Continue(());
        }
        let longer = reaction.with(participant, time, false);
        let digest =
            digest_of(&Vec::from_iter(longer.participants.iter().flat_map(|&each| self.cells_at(each, 0))));
        // If the last piece arrives alone, only a symmetry of this reaction can give the same collision again.
        let seen = if is_last && time > reaction.last_arrival { listed_here } else { &mut self.seen };
        if !seen.insert(digest) {
            ControlFlow::Continue(())
        } else if is_last {
            let cells = self.shown(&longer.participants);
            (self.report)(Listed::Collision(cells))
        } else {
            self.extend(&longer)
        }
    }

    /// The cells shortly before the collision, with no two pieces adjacent and the target as it was given.
    fn shown(&self, participants: &[Participant]) -> CellList {
        const TIMES_TRIED: usize = 8;
        let target = participants.iter().copied().find(|participant| self.is_target(participant));
        let is_as_given = |time: &i64| target.is_none_or(|target| self.phase_at(target, *time).0 == 0);
        let are_adjacent = |one: Participant, other: Participant, time| {
            self.cells_at(one, time).any(|place| self.case_at(other, time, place) != 0)
        };
        let are_apart = |time: &i64| {
            (0..participants.len()).all(|index| {
                !participants[..index].iter().any(|&other| are_adjacent(participants[index], other, *time))
            })
        };
        let mut times = (LEAD_TIME..).map(|before| -before).filter(is_as_given).take(TIMES_TRIED).peekable();
        let latest = *times.peek().expect("the target repeats");
        let time = times.find(are_apart).unwrap_or(latest);

        let cells = CellList::from_places(participants.iter().flat_map(|&each| self.cells_at(each, time)));
        let Some((target, turn_back)) =
            target.and_then(|target| Some((target, self.pieces[target.piece].turn_back?)))
        else {
            return cells.at_origin();
        };
        let [x, y] = CellList::from_places(self.cells_at(target, time)).image(turn_back).corners().least;
        cells.image(turn_back).moved([-x, -y])
    }
}

impl Reaction {
    fn with(&self, participant: Participant, time: i64, is_touching: bool) -> Self {
        Self {
            participants: [&self.participants[..], &[participant]].concat(),
            last_arrival: time,
            is_touching,
        }
    }
}

/// The same for all places and orientations of the cells.
fn digest_of(cells: &[Place]) -> u128 {
    let of_image = |transform| {
        let image = || cells.iter().map(move |&place| transformed(transform, place));
        let [left, top] = image().fold([i64::MAX; 2], |[left, top], [x, y]| [left.min(x), top.min(y)]);
        // A sum of random numbers, one for each place, needs no order.
        let random_for =
            |[x, y]: Place| fastrand::Rng::with_seed(((x - left) << 32 | (y - top)) as u64).u128(..);
        image().map(random_for).fold(0, u128::wrapping_add)
    };
    SQUARE.into_iter().map(of_image).min().expect("there are eight")
}
