//! Which variable to decide next: the one that has been in most conflicts lately.

const NOT_IN_HEAP: u32 = u32::MAX;
const RESCALED_AT: f64 = 1e100;

/// A binary heap of variables, with the highest score on top.
#[derive(Default)]
pub(super) struct VariableOrder {
    scores: Vec<f64>,
    increment: f64,
    heap: Vec<u32>,
    places: Vec<u32>,
}

impl VariableOrder {
    /// The score is below 1, and only breaks ties.
    pub fn add_variable(&mut self, score: f64) {
        self.increment = self.increment.max(1.0);
        self.scores.push(score);
        self.places.push(NOT_IN_HEAP);
        self.insert(self.scores.len() - 1);
    }

    pub fn score(&self, variable: usize) -> f64 {
        self.scores[variable]
    }

    #[inline]
    pub fn insert(&mut self, variable: usize) {
        if self.places[variable] == NOT_IN_HEAP {
            self.heap.push(variable as u32);
            self.raise(self.heap.len() - 1);
        }
    }

    #[inline]
    pub fn bump(&mut self, variable: usize) {
        self.scores[variable] += self.increment;
        if self.places[variable] != NOT_IN_HEAP {
            self.raise(self.places[variable] as usize);
        }
    }

    /// From now on, earlier bumps count for this share of what they did.
    pub fn decay(&mut self, share: f64) {
        self.increment /= share;
        if self.increment > RESCALED_AT {
            self.scores.iter_mut().for_each(|score| *score /= RESCALED_AT);
            self.increment /= RESCALED_AT;
        }
    }

    /// The best of the variables that are free. It drops those above it.
    #[inline]
    pub fn best(&mut self, is_free: impl Fn(usize) -> bool) -> Option<usize> {
        loop {
            let top = *self.heap.first()? as usize;
            if is_free(top) {
                return Some(top);
            }
            self.places[top] = NOT_IN_HEAP;
            self.heap.swap_remove(0);
            if !self.heap.is_empty() {
                self.lower_top();
            }
        }
    }

    fn score_at(&self, place: usize) -> f64 {
        self.scores[self.heap[place] as usize]
    }

    fn put(&mut self, place: usize, variable: u32) {
        self.heap[place] = variable;
        self.places[variable as usize] = place as u32;
    }

    fn raise(&mut self, mut place: usize) {
        let variable = self.heap[place];
        let score = self.score_at(place);
        while place > 0 && self.score_at((place - 1) / 2) < score {
            self.put(place, self.heap[(place - 1) / 2]);
            place = (place - 1) / 2;
        }
        self.put(place, variable);
    }

    fn lower_top(&mut self) {
        let variable = self.heap[0];
        let score = self.score_at(0);
        let mut place = 0;
        while 2 * place + 1 < self.heap.len() {
            let mut child = 2 * place + 1;
            child +=
                usize::from(child + 1 < self.heap.len() && self.score_at(child + 1) > self.score_at(child));
            if self.score_at(child) <= score {
                break;
            }
            self.put(place, self.heap[child]);
            place = child;
        }
        self.put(place, variable);
    }
}
