//! Several methods for one question, of which nobody can tell beforehand which will be quick.
//!
//! Each free thread gives a turn to the method that has done the least work for its rank. A rank lower by one gets
//! three fifths of the work.

use std::sync::Mutex;

use super::Means;
use crate::base::error::{Error, Result};
use crate::base::platform::{GoesOn, run_watched};

const WEIGHT_OF_RANK: f64 = 5.0 / 3.0;
/// Building a problem takes about a unit of work for so many of its bytes.
const BYTES_PER_WORK: usize = 100;
/// The work of a conflict in the SAT solver, and the conflicts in a turn.
pub(super) const WORK_OF_CONFLICT: u64 = 20;
pub(super) const CONFLICTS_IN_TURN: u64 = 1000;

pub(super) enum TurnEnd<Answer> {
    Unfinished,
    Found(Answer),
    /// It has searched all of its room.
    Exhausted,
    /// The same, and its room holds all the parts.
    AllPartsExhausted,
    /// It can do no more, though that proves nothing.
    GivenUp,
}

pub(super) trait Method<Answer>: Send {
    /// Works for a moment. It adds to `work`, in units of about a microsecond.
    fn take_turn(&mut self, work: &mut u64, goes_on: GoesOn) -> Result<TurnEnd<Answer>>;

    /// What it holds, or will once it has begun.
    fn bytes(&self) -> usize;
}

pub(super) struct Entrant<'a, Answer> {
    method: Box<dyn Method<Answer> + 'a>,
    rank: u32,
    /// The part of the whole question that its room covers, if any.
    part: Option<usize>,
    work: u64,
    /// What has been counted against the memory.
    bytes: usize,
}

impl<'a, Answer> Entrant<'a, Answer> {
    pub fn new(method: impl Method<Answer> + 'a, rank: u32, part: Option<usize>) -> Self {
        Self {
            work: (method.bytes() / BYTES_PER_WORK) as u64 + 1,
            method: Box::new(method),
            rank,
            part,
            bytes: 0,
        }
    }
}

struct Field<'a, Answer> {
    /// Those that no thread has in hand.
    waiting: Vec<Entrant<'a, Answer>>,
    /// The parts that have not been exhausted.
    open_parts: Vec<usize>,
    is_exhausted: bool,
    answers: Vec<Answer>,
    wanted: usize,
    work: u64,
    bytes: usize,
    failure: Option<Error>,
    /// Why an entrant was passed over.
    lack: Option<Error>,
}

/// The different answers, and whether all the parts have been exhausted.
pub(super) fn run<Answer: PartialEq + Send>(
    entrants: Vec<Entrant<Answer>>,
    count: usize,
    means: &mut Means,
) -> (Vec<Answer>, bool) {
    let memory = means.memory;
    let threads = means.workers.count().min(entrants.len()).max(1);
    let field = Mutex::new(Field {
        open_parts: entrants.iter().filter_map(|entrant| entrant.part).collect(),
        waiting: entrants,
        is_exhausted: false,
        answers: Vec::new(),
        wanted: count,
        work: 0,
        bytes: 0,
        failure: None,
        lack: None,
    });
    let lock = || field.lock().expect("a panic ends the search");
    let mut report = || {
        let field = lock();
        (means.progress.steps, means.progress.found) = (field.work, field.answers.len());
        drop(field);
        means.goes_on()
    };
    run_watched(threads, &mut report, |goes_on| {
        while goes_on() {
            let Some(mut entrant) = lock().take_next(|bytes| memory.check("the search", bytes)) else {
                return;
            };
            let mut work = 0;
            let end = entrant.method.take_turn(&mut work, &mut || goes_on() && !lock().is_over());
            lock().put_back(entrant, work, end);
        }
    });

    let Field { mut answers, is_exhausted, failure, lack, .. } =
        field.into_inner().expect("a panic ends the search");
    let is_for_lack = answers.is_empty() && !is_exhausted && !means.is_stopped;
    means.failure = failure.or(lack.filter(|_| is_for_lack));
    answers.truncate(count);
    (answers, is_exhausted)
}

impl<'a, Answer: PartialEq> Field<'a, Answer> {
    fn is_over(&self) -> bool {
        self.answers.len() >= self.wanted || self.is_exhausted || self.failure.is_some()
    }

    fn take_next(&mut self, check_memory: impl Fn(usize) -> Result<()>) -> Option<Entrant<'a, Answer>> {
        while !self.is_over() {
            // Ranks count from the best that is left, but a whole room always has the best.
            let best_rank = self
                .waiting
                .iter()
                .filter(|entrant| entrant.part.is_none())
                .map(|entrant| entrant.rank)
                .min();
            let due_at = |entrant: &Entrant<Answer>| {
                let rank =
                    if entrant.part.is_some() { entrant.rank } else { entrant.rank - best_rank.unwrap_or(0) };
                entrant.work as f64 * WEIGHT_OF_RANK.powi(rank as i32)
            };
            let next = (0..self.waiting.len())
                .min_by(|&one, &other| due_at(&self.waiting[one]).total_cmp(&due_at(&self.waiting[other])))?;
            let mut entrant = self.waiting.remove(next);
            self.bytes -= std::mem::replace(&mut entrant.bytes, entrant.method.bytes());
            if entrant.part.is_some_and(|part| !self.open_parts.contains(&part)) {
                continue;
            }
            match check_memory(self.bytes.saturating_add(entrant.bytes)) {
                Ok(()) => {
                    self.bytes += entrant.bytes;
                    return Some(entrant);
                }
                Err(lack) => self.lack = Some(lack),
            }
        }
        None
    }

    fn put_back(&mut self, mut entrant: Entrant<'a, Answer>, work: u64, end: Result<TurnEnd<Answer>>) {
        entrant.work += work + 1;
        self.work += work;
        match end {
            Ok(TurnEnd::Unfinished) => return self.waiting.push(entrant),
            Ok(TurnEnd::Found(answer)) => {
                if !self.answers.contains(&answer) {
                    self.answers.push(answer);
                }
                return self.waiting.push(entrant);
            }
            Ok(TurnEnd::Exhausted) if entrant.part.is_some() => {
                self.open_parts.retain(|&part| Some(part) != entrant.part);
                self.is_exhausted |= self.open_parts.is_empty();
            }
            Ok(TurnEnd::AllPartsExhausted) => self.is_exhausted = true,
            Ok(TurnEnd::Exhausted | TurnEnd::GivenUp) => {}
            Err(error) => self.failure = Some(error),
        }
        self.bytes -= entrant.bytes;
    }
}
