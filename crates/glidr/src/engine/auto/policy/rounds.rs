//! An engine's work, cut into rounds that are each as long as all before them.

use super::interface::Measurement;

#[derive(Clone, Copy, Default)]
pub(super) struct Round {
    pub generations: f64,
    pub effort: f64,
    /// The job's generations at its end, and the population then if it was counted.
    pub end: f64,
    pub population: f64,
}

impl Round {
    pub fn cost_per_generation(self) -> f64 {
        self.effort / self.generations
    }
}

pub(super) struct Rounds {
    first_length: f64,
    earlier_generations: f64,
    present: Round,
    before_last: Option<Round>,
    last: Option<Round>,
}

impl Rounds {
    pub fn new(first_length: f64) -> Self {
        Self {
            first_length,
            earlier_generations: 0.0,
            present: Round::default(),
            before_last: None,
            last: None,
        }
    }

    /// Of the present round.
    fn length(&self) -> f64 {
        self.earlier_generations.max(self.first_length)
    }

    pub fn generations_left(&self) -> f64 {
        self.length() - self.present.generations
    }

    /// Returns the round that this work ends, if it does.
    pub fn add(&mut self, measurement: &Measurement, job_generations: f64) -> Option<Round> {
        self.present.generations += measurement.generations;
        self.present.effort += measurement.effort;
        if self.generations_left() > 0.0 {
            return None;
        }
        let population = measurement.population.unwrap_or(0.0);
        let round = Round { end: job_generations, population, ..std::mem::take(&mut self.present) };
        self.earlier_generations += round.generations;
        self.before_last = self.last.replace(round);
        Some(round)
    }

    pub fn last(&self) -> Option<Round> {
        self.last
    }

    pub fn last_two(&self) -> Option<[Round; 2]> {
        Some([self.before_last?, self.last?])
    }
}
