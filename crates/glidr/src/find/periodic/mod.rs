//! Finding spaceships and oscillators.
//!
//! Nobody can tell beforehand whether a room will take a second or a year, so several are searched in turns:
//!
//! ```text
//! until there are enough answers, or a whole room is exhausted:
//!     give a turn to each whole room: the box that was asked for, and the strip that holds it
//!     give a turn to some smaller rooms, most often to the smallest that are not yet exhausted
//! if the answer is a long ship, look for a shorter one for as long again
//! ```

mod backtrack;
mod cells;
mod checkpoint;
pub(super) mod constrained;
mod question;
mod room;
mod rows;
mod speed_limit;
#[cfg(test)]
mod tests;

use std::path::PathBuf;
use std::time::Duration;

use super::finding::Remainder;
use super::{Finding, Means, Place, Template};
use crate::base::error::Result;
use crate::base::platform::atomic_file::exists;
use crate::base::platform::{Allowance, Stopwatch};
use crate::identify::cells::CellList;
use crate::io::save::Destination;
use backtrack::{Backtracker, Turn};
use checkpoint::WorkDone;
use question::Answer;
pub(super) use question::{Limits, Question};
use room::Room;

/// The smaller rooms take their turns in groups. Each group gets half as many as the one before.
const ROOMS_IN_GROUP: usize = 3;
const MOST_GROUPS: u32 = 4;

/// The turns grow from the first to the last, so that an easy room is never kept waiting.
const FIRST_TURN_NODES: u64 = 1 << 9;
const LAST_TURN_NODES: u64 = 1 << 15;

/// A whole room's turn is so many times as long as a smaller room's.
const WHOLE_ROOM_SHARE: u64 = 16;

/// More states than fit into this much memory are slower to look up than to search again.
const MOST_REMEMBERED_BYTES: usize = 32 << 20;

/// A ship that is at most so many times as long as its strip is wide is left as it is.
const TIDY_LENGTH: usize = 2;
const LEAST_NODES_FOR_TIDYING: u64 = 1 << 18;

pub(super) fn find(
    question: &Question,
    count: usize,
    checkpoint: Option<&(PathBuf, Duration)>,
    means: &mut Means,
) -> Result<Finding> {
    if speed_limit::is_too_fast(&question.rule, question.motion) {
        return Ok(Finding::new(Vec::new(), true));
    }
    let file = checkpoint.map(|(path, _)| Destination::new(path)?.locked()).transpose()?;
    let record = match &file {
        Some(file) if exists(file.path()) => WorkDone::load(file.path(), question)?,
        _ => WorkDone::default(),
    };
    let mut hunt = PeriodicSearch::new(question, record, means)?;
    let save =
        |hunt: &PeriodicSearch| file.as_ref().map_or(Ok(()), |file| file.save(hunt.to_json().as_bytes()));
    save(&hunt)?;

    let mut since_save = Stopwatch::start();
    while hunt.answers.len() < count && !hunt.is_exhausted() && hunt.has_rooms() && hunt.means.goes_on() {
        hunt.take_turns(count)?;
        if checkpoint.is_some_and(|&(_, interval)| since_save.elapsed() >= interval) {
            // The work is worth more than one checkpoint, and the last save is not passed over.
            let _ = save(&hunt);
            since_save = Stopwatch::start();
        }
    }
    let is_exhausted = hunt.is_exhausted();
    let is_stopped = hunt.means.is_stopped && !is_exhausted && hunt.answers.len() < count;
    if count == 1 {
        hunt.shorten()?;
    }

    let is_saved = save(&hunt).is_ok();
    let remainder = match file {
        _ if !is_stopped => None,
        Some(file) if is_saved => Some(Remainder::SavedIn(file.path().into())),
        _ if hunt.attempts().any(|attempt| attempt.room.is_strip()) => {
            Some(Remainder::Unsaved(hunt.to_json()))
        }
        _ => None,
    };
    let partial = if hunt.answers.is_empty() { hunt.means.progress.partial.take() } else { None };
    let continuation =
        partial.as_ref().map(|_| Template::continuing(&hunt.record.longest.1, question.motion));
    let patterns = hunt.answers.into_iter().take(count).map(|answer| answer.pattern).collect();
    Ok(Finding { partial, continuation, remainder, is_stopped, ..Finding::new(patterns, is_exhausted) })
}

/// A room, and its search once that has begun.
struct RoomSearch {
    room: Room,
    search: Option<Backtracker>,
    /// A strip may be cut short.
    most_rows: usize,
}

impl RoomSearch {
    fn new(room: Room) -> Self {
        Self { room, search: None, most_rows: usize::MAX }
    }

    fn is_exhausted(&self) -> bool {
        self.search.as_ref().is_some_and(Backtracker::is_exhausted)
    }
}

struct PeriodicSearch<'a, 'b> {
    question: &'a Question,
    means: &'a mut Means<'b>,
    whole: Vec<RoomSearch>,
    partial: Vec<RoomSearch>,
    /// It has the strips that were saved and have not yet been taken up again.
    record: WorkDone,
    answers: Vec<Answer>,
    /// Where the last answer was found.
    fruitful: Option<Room>,
    rounds: u64,
}

impl<'a, 'b> PeriodicSearch<'a, 'b> {
    fn new(question: &'a Question, mut record: WorkDone, means: &'a mut Means<'b>) -> Result<Self> {
        let found = std::mem::take(&mut record.found);
        let unexhausted =
            |rooms: Vec<Room>| rooms.into_iter().filter(|room| !record.exhausted.contains(room));
        let mut hunt = Self {
            question,
            means,
            whole: unexhausted(room::whole_rooms(question)).map(RoomSearch::new).collect(),
            partial: unexhausted(room::partial_rooms(question)).map(RoomSearch::new).collect(),
            record,
            answers: Vec::new(),
            fruitful: None,
            rounds: 0,
        };
        for cells in found {
            hunt.consider(&cells)?;
        }
        hunt.show_longest()?;
        Ok(hunt)
    }

    fn attempts(&self) -> impl Iterator<Item = &RoomSearch> {
        self.whole.iter().chain(&self.partial)
    }

    fn is_exhausted(&self) -> bool {
        let whole_rooms = room::whole_rooms(self.question);
        whole_rooms.iter().any(|room| self.record.exhausted.contains(room))
    }

    fn has_rooms(&self) -> bool {
        self.attempts().next().is_some()
    }

    fn take_turns(&mut self, count: usize) -> Result<()> {
        self.rounds += 1;
        let nodes = (FIRST_TURN_NODES * self.rounds).min(LAST_TURN_NODES);
        let first = ROOMS_IN_GROUP * self.rounds.trailing_zeros().min(MOST_GROUPS - 1) as usize;
        let mut whole = std::mem::take(&mut self.whole);
        let mut partial = std::mem::take(&mut self.partial);
        if let Some(main) = whole.iter().chain(&partial).next() {
            self.means.progress.activity = main.room.to_string();
        }
        let smaller = partial.iter_mut().skip(first).take(ROOMS_IN_GROUP).map(|attempt| (attempt, nodes));
        let turns = whole.iter_mut().map(|attempt| (attempt, WHOLE_ROOM_SHARE * nodes)).chain(smaller);
        let mut strays = Vec::new();
        for (attempt, nodes) in turns {
            if self.answers.len() >= count || !self.means.goes_on() {
                break;
            }
            for cells in self.take_turn(attempt, nodes)? {
                if self.consider(&cells)? {
                    self.fruitful = Some(attempt.room);
                } else {
                    strays.push(attempt.room);
                }
            }
        }
        // A strip that has a ship too long for the box can no longer prove anything.
        for attempts in [&mut whole, &mut partial] {
            attempts.retain(|attempt| !strays.contains(&attempt.room));
            let exhausted = attempts.extract_if(.., |attempt| attempt.is_exhausted());
            self.record.exhausted.extend(exhausted.map(|attempt| attempt.room));
        }
        self.whole = whole;
        self.partial = partial;
        Ok(())
    }

    /// Returns the patterns that it has come upon.
    fn take_turn(&mut self, attempt: &mut RoomSearch, nodes: u64) -> Result<Vec<Vec<Place>>> {
        let RoomSearch { room, search, most_rows } = attempt;
        let memory = self.share_of_memory();
        let search = match search {
            Some(search) => search,
            None => {
                let search = search.insert(room.search(self.question, *most_rows, memory)?);
                if let Some((_, branches)) =
                    self.record.strips.extract_if(.., |(saved, _)| saved == room).next()
                {
                    search.branches = branches.into();
                }
                search
            }
        };
        let turn = Turn {
            nodes,
            deadline: self.means.budget.slice(),
            bytes: (memory.bytes() / 2 / self.means.workers.count()).min(MOST_REMEMBERED_BYTES),
            longest_rows: self.record.longest.0,
        };
        let mut goals = Vec::new();
        for harvest in search.take_turn(turn, &self.means.workers)? {
            self.record.nodes += harvest.nodes;
            goals.extend(harvest.goals.into_iter().map(|cells| room.oriented(cells)));
            if let Some((rows, cells)) = harvest.longest.filter(|&(rows, _)| rows > self.record.longest.0) {
                self.record.longest = (rows, room.oriented(cells));
                self.show_longest()?;
            }
        }
        self.means.progress.steps = self.record.nodes;
        Ok(goals)
    }

    /// What one room may use.
    fn share_of_memory(&self) -> Allowance {
        let is_alone = self.question.limits.width.is_some() && self.question.limits.height.is_none();
        let rooms = if is_alone && self.question.motion.dx == 0 && self.question.motion.dy > 0 {
            1
        } else {
            3 + ROOMS_IN_GROUP * MOST_GROUPS as usize
        };
        Allowance::new(self.means.memory.bytes() / rooms)
    }

    fn show_longest(&mut self) -> Result<()> {
        let (_, cells) = &self.record.longest;
        if !cells.is_empty() {
            let cells = CellList::from_places(cells.iter().copied()).without_repeats();
            self.means.progress.partial = Some(self.question.pattern_of(&cells)?);
        }
        Ok(())
    }

    /// Keeps it if it is new, and says whether it keeps to the limits.
    fn consider(&mut self, cells: &[Place]) -> Result<bool> {
        let Some(answer) = self.question.answer(cells)? else { return Ok(false) };
        if !self.answers.contains(&answer) {
            self.answers.push(answer);
            self.means.progress.found = self.answers.len();
        }
        Ok(true)
    }

    /// Depth first, a ship can come out with hundreds of needless rows.
    fn shorten(&mut self) -> Result<()> {
        let Some(room) = self.fruitful.filter(|room| room.is_strip()) else { return Ok(()) };
        let across = usize::from(room.is_transposed);
        let length = |answer: &Answer| {
            let bounds = answer.pattern.bounds().map(|bounds| [bounds.height, bounds.width]);
            bounds.and_then(|sides| usize::try_from(&sides[across]).ok()).unwrap_or(0)
        };
        let last_node = self.record.nodes + self.record.nodes.max(LEAST_NODES_FOR_TIDYING);
        let saved_strips = std::mem::take(&mut self.record.strips);
        self.means.progress.activity = format!("{room}, for a shorter ship");

        let mut attempt = RoomSearch { most_rows: TIDY_LENGTH * room.width, ..RoomSearch::new(room) };
        while attempt.most_rows < length(&self.answers[0])
            && self.record.nodes < last_node
            && self.means.goes_on()
        {
            for cells in self.take_turn(&mut attempt, LAST_TURN_NODES)? {
                self.answers.extend(self.question.answer(&cells)?);
                self.answers.sort_by_key(length);
            }
            if attempt.is_exhausted() {
                attempt = RoomSearch { most_rows: attempt.most_rows * 3 / 2, ..RoomSearch::new(room) };
            }
        }
        self.record.strips = saved_strips;
        Ok(())
    }

    fn to_json(&self) -> String {
        let mut record = self.record.clone();
        for RoomSearch { room, search, .. } in self.attempts().filter(|attempt| attempt.room.is_strip()) {
            record.strips.extend(search.as_ref().map(|search| (*room, search.branches.clone().into())));
        }
        let cells = |answer: &Answer| {
            answer.pattern.live_cells().unwrap_or_default().iter().map(|cell| [cell.x, cell.y]).collect()
        };
        record.found = self.answers.iter().map(cells).collect();
        record.into_json(self.question)
    }
}
