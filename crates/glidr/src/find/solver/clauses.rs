//! Clauses, each watched by its first two literals.

use super::trail::{Lit, Reason, Trail};

/// A learnt clause whose literals came from at most so many levels is kept for good.
const CORE_GLUE: u32 = 2;
/// One with at most so many outlasts two clearances without being used, and any other one.
const MIDDLE_GLUE: u32 = 6;

/// The words before a clause's literals.
const LENGTH: usize = 0;
const GLUE: usize = 1;
const CLEARANCES_LEFT: usize = 2;
const HEADER: usize = 3;

#[derive(Clone, Copy)]
struct Watcher {
    clause: u32,
    /// Another of its literals. If that is true, the clause need not be fetched.
    blocker: Lit,
}

#[derive(Default)]
pub(super) struct Clauses {
    words: Vec<u32>,
    /// For each literal, the clauses to look at when it becomes false.
    watchers: Vec<Vec<Watcher>>,
}

impl Clauses {
    pub fn add_variable(&mut self) {
        self.watchers.resize_with(self.watchers.len() + 2, Vec::new);
    }

    pub fn bytes(&self) -> usize {
        2 * size_of_val(&self.words[..])
    }

    /// It has at least two literals. The glue of a clause that was given is 0.
    pub fn add(&mut self, literals: &[Lit], glue: u32) -> Reason {
        let clause = self.words.len() as u32;
        self.words.extend([literals.len() as u32, glue, 0]);
        self.words.extend(literals.iter().map(|literal| literal.0));
        self.watchers[literals[0].index()].push(Watcher { clause, blocker: literals[1] });
        self.watchers[literals[1].index()].push(Watcher { clause, blocker: literals[0] });
        self.note_use(clause);
        Reason::Clause(clause)
    }

    #[inline]
    pub fn literals(&self, clause: u32) -> impl Iterator<Item = Lit> {
        let words = &self.words[clause as usize..];
        words[HEADER..][..words[LENGTH] as usize].iter().map(|&word| Lit(word))
    }

    #[inline]
    pub fn note_use(&mut self, clause: u32) {
        let header = &mut self.words[clause as usize..];
        header[CLEARANCES_LEFT] = 1 + u32::from(header[GLUE] <= MIDDLE_GLUE);
    }

    /// Takes in a literal that has become true, and assigns all that this forces. Returns a conflict.
    #[inline]
    pub fn note(&mut self, literal: Lit, trail: &mut Trail) -> Option<Reason> {
        let falsified = !literal;
        let mut watchers = std::mem::take(&mut self.watchers[falsified.index()]);
        let mut conflict = None;
        let mut kept = 0;
        for index in 0..watchers.len() {
            let Watcher { clause, blocker } = watchers[index];
            watchers[kept] = Watcher { clause, blocker };
            kept += 1;
            if trail.is_true(blocker) || conflict.is_some() {
                continue;
            }
            let words = &mut self.words[clause as usize..];
            let length = words[LENGTH] as usize;
            let literals = &mut words[HEADER..][..length];
            let other = Lit(literals[0] ^ literals[1] ^ falsified.0);
            watchers[kept - 1].blocker = other;
            if trail.is_true(other) {
                continue;
            }
            if let Some(place) = (2..length).find(|&place| !trail.is_true(!Lit(literals[place]))) {
                let replacement = Lit(literals[place]);
                [literals[0], literals[1], literals[place]] = [other.0, replacement.0, falsified.0];
                self.watchers[replacement.index()].push(Watcher { clause, blocker: other });
                kept -= 1;
            } else if trail.is_true(!other) {
                conflict = Some(Reason::Clause(clause));
            } else {
                trail.assign(other, Reason::Clause(clause));
            }
        }
        watchers.truncate(kept);
        self.watchers[falsified.index()] = watchers;
        conflict
    }

    /// Forgets the worse of the learnt clauses that have lain unused, and any clause that is true for good. There must
    /// be no decision.
    pub fn clear_out(&mut self, trail: &Trail) {
        let mut starts = Vec::new();
        let mut start = 0;
        while start < self.words.len() {
            starts.push(start);
            start += HEADER + self.words[start + LENGTH] as usize;
        }
        let words = std::mem::take(&mut self.words);
        let badness = |start: usize| {
            let is_idle = words[start + GLUE] > CORE_GLUE && words[start + CLEARANCES_LEFT] == 0;
            is_idle.then(|| (words[start + GLUE], words[start + LENGTH]))
        };
        let mut idle: Vec<_> = starts.iter().filter_map(|&start| badness(start)).collect();
        idle.sort_unstable();
        let worst_kept = idle.get(idle.len() / 4).copied();

        self.watchers.iter_mut().for_each(Vec::clear);
        let mut literals = Vec::new();
        for start in
            starts.into_iter().filter(|&start| badness(start).is_none() || badness(start) < worst_kept)
        {
            literals.clear();
            literals.extend(
                words[start + HEADER..][..words[start + LENGTH] as usize].iter().map(|&word| Lit(word)),
            );
            literals.retain(|&literal| !trail.is_true(!literal));
            if !literals.iter().any(|&literal| trail.is_true(literal)) {
                let clause = self.words.len();
                self.add(&literals, words[start + GLUE]);
                self.words[clause + CLEARANCES_LEFT] = words[start + CLEARANCES_LEFT].saturating_sub(1);
            }
        }
    }
}
