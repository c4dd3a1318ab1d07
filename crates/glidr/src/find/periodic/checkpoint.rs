//! A search as a file of JSON.
//!
//! It names its rooms, and does not count on the order in which they are tried. A strip's branches are rows of the
//! interleaved sequence, so they do not depend on how far the search looks ahead.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::backtrack::{AND_ON, Branch};
use super::question::{Limits, Question};
use super::room::Room;
use crate::base::error::{Error, Result};
use crate::base::platform::files::{self, SizeLimit};
use crate::find::Place;

const FORMAT: &str = "glidr-find";
const VERSION: u64 = 1;
const FILE_LIMIT: SizeLimit = SizeLimit { bytes: 1 << 30, in_words: "1 GiB, the limit for a search" };

#[derive(Serialize, Deserialize)]
struct FindHead {
    format: String,
    version: u64,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct Task {
    rule: String,
    /// The outcome of each 3x3 block, since a name may stand for a file that has changed.
    transitions: String,
    period: usize,
    displacement: [usize; 2],
    limits: Limits,
}

impl Task {
    fn of(question: &Question) -> Self {
        let outcome = |case| if question.map.lives(case) { '1' } else { '0' };
        Self {
            rule: question.rule.to_string(),
            transitions: (0..glidr_kernel::logic::Map::CASES).map(outcome).collect(),
            period: question.motion.period,
            displacement: [question.motion.dx, question.motion.dy],
            limits: question.limits,
        }
    }
}

/// What has been done.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct WorkDone {
    pub exhausted: Vec<Room>,
    /// Each strip that has been begun, with all that is left of it.
    pub strips: Vec<(Room, Vec<Branch>)>,
    pub found: Vec<Vec<Place>>,
    /// The rows and the cells of the longest partial pattern.
    pub longest: (usize, Vec<Place>),
    pub nodes: u64,
}

#[derive(Serialize, Deserialize)]
struct FindFile {
    #[serde(flatten)]
    head: FindHead,
    task: Task,
    record: WorkDone,
}

impl WorkDone {
    pub fn into_json(self, question: &Question) -> String {
        let head = FindHead { format: FORMAT.into(), version: VERSION };
        let file = FindFile { head, task: Task::of(question), record: self };
        serde_json::to_string(&file).expect("strings and integers can always be written")
    }

    pub fn load(path: &Path, question: &Question) -> Result<Self> {
        let record = files::read(path, FILE_LIMIT).and_then(|bytes| Self::from_json(&bytes, question));
        record.map_err(|error| error.in_file(path.display()))
    }

    fn from_json(bytes: &[u8], question: &Question) -> Result<Self> {
        let damaged = |error| Error::invalid(format!("it is not a whole checkpoint of a search: {error}"));
        let FindHead { format, version } = serde_json::from_slice(bytes).map_err(damaged)?;
        if format != FORMAT || version != VERSION {
            return Err(Error::unsupported(format!(
                "it is version {version} of {format}, but this glidr reads version {VERSION} of {FORMAT}"
            )));
        }
        let FindFile { task, record, .. } = serde_json::from_slice(bytes).map_err(damaged)?;
        if task != Task::of(question) {
            let Task { rule, period, displacement: [dx, dy], .. } = task;
            return Err(Error::invalid(format!(
                "it belongs to another search, for ({dx},{dy})c/{period} in {rule}; the room and the symmetry must be the same too"
            )));
        }
        if !record.is_well_formed() {
            return Err(Error::invalid("it is damaged: some of its rows or cells are out of place"));
        }
        Ok(record)
    }

    fn is_well_formed(&self) -> bool {
        let is_near = |place: &Place| place.iter().all(|&at| i32::try_from(at).is_ok());
        let is_sound = |room: &Room, branch: &Branch| {
            let pending = branch.pending.iter().map(|&(_, row)| row & !AND_ON);
            let is_in_room = |row: u32| (u32::BITS - row.leading_zeros()) as usize <= room.columns().count;
            room.is_strip()
                && branch.is_well_formed()
                && pending.chain(branch.path.iter().copied()).all(is_in_room)
        };
        self.found.iter().chain([&self.longest.1]).flatten().all(is_near)
            && self.strips.iter().all(|(room, branches)| branches.iter().all(|branch| is_sound(room, branch)))
    }
}
