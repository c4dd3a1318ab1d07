//! A pattern's population over time, which tells when a look at its cells is likely to pay.

use super::ash::Ash;
use crate::base::budget::{Budget, Budgeted};
use crate::base::cycle;
use crate::base::error::{Error, Result};

/// A rhythm counts once it has foretold a whole beat, and at least this many samples.
const SHORTEST_RHYTHM: usize = 16;

/// From one `beat` to the next the population rises by `rise`, which itself rises by `acceleration`.
///
/// Other generations of the beat may rise by other amounts, since a spaceship's population varies too.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rhythm {
    pub beat: u64,
    pub rise: u64,
    pub acceleration: u64,
}

impl Rhythm {
    /// What so many more beats add to the population, if that fits.
    pub fn gain(self, beats: u64) -> Option<u64> {
        let beats = u128::from(beats);
        let from_acceleration = (beats * (beats + 1) / 2).checked_mul(self.acceleration.into())?;
        from_acceleration.checked_add(beats * u128::from(self.rise))?.try_into().ok()
    }
}

/// The population at generation 0, and after every `interval` generations since.
pub(crate) struct PopulationHistory {
    interval: u64,
    populations: Vec<u64>,
}

impl PopulationHistory {
    pub fn new(interval: u64, first_population: u64) -> Self {
        Self { interval, populations: vec![first_population] }
    }

    pub fn restart(&mut self, first_population: u64) {
        self.populations.clear();
        self.populations.push(first_population);
    }

    /// Makes room for one more sample, or fails if the machine has none.
    pub fn reserve(&mut self) -> Result<()> {
        self.populations.try_reserve(1).map_err(|_| Error::machine_memory(2 * self.memory()))
    }

    pub fn push(&mut self, population: u64) {
        self.populations.push(population);
    }

    /// Bytes in use.
    pub fn memory(&self) -> usize {
        self.populations.capacity() * size_of::<u64>()
    }

    /// The generation of the last sample.
    pub fn time(&self) -> u64 {
        (self.populations.len() as u64 - 1) * self.interval
    }

    pub fn population_at(&self, time: u64) -> u64 {
        self.populations[(time / self.interval) as usize]
    }

    pub fn population(&self) -> u64 {
        self.populations[self.populations.len() - 1]
    }

    /// The rhythm in which the population has been level or rising for longest, up to now. Its beat is a
    /// multiple of `least_beat`.
    pub fn rhythm(&self, least_beat: u64, budget: &mut Budget) -> Budgeted<Option<Rhythm>> {
        const LINEAR: usize = 2;
        const QUADRATIC: usize = 3;
        let stride = least_beat.div_ceil(self.interval) as usize;
        let last = self.populations.len() - 1;
        for order in [LINEAR, QUADRATIC] {
            let Some(lag) = self.steadiest_lag(order, stride, budget)? else { continue };
            let rise = self.difference(1, lag, last - lag);
            let acceleration = self.difference(2, lag, last - 2 * lag);
            let (Ok(rise), Ok(acceleration)) = (rise.try_into(), acceleration.try_into()) else { break };
            return Ok(Some(Rhythm { beat: lag as u64 * self.interval, rise, acceleration }));
        }
        Ok(None)
    }

    /// The lag whose differences of this order have been zero since the earliest sample; of equals, the shortest.
    fn steadiest_lag(&self, order: usize, stride: usize, budget: &mut Budget) -> Budgeted<Option<usize>> {
        let samples = self.populations.len();
        let mut best = None;
        let mut best_start = samples;
        for lag in (stride..=samples / (order + 1)).step_by(stride) {
            let end = samples - order * lag;
            let is_zero = |first: usize| self.difference(order, lag, first) == 0;
            // It must hold from here on to count and to be the best, and that first sample is the likeliest to fail.
            let to_count = end.checked_sub(lag.max(SHORTEST_RHYTHM));
            let Some(needed) = to_count.min(best_start.checked_sub(1)) else { continue };
            budget.spend(1)?;
            if !is_zero(needed) {
                continue;
            }
            let start = (0..end).rfind(|&first| !is_zero(first)).map_or(0, |misfit| misfit + 1);
            budget.spend(end - start)?;
            if start <= needed {
                best = Some(lag);
                best_start = start;
            }
        }
        Ok(best)
    }

    /// The finite difference of the samples `first`, `first + lag` and so on.
    fn difference(&self, order: usize, lag: usize, first: usize) -> i64 {
        match order {
            0 => self.populations[first] as i64,
            _ => self.difference(order - 1, lag, first + lag) - self.difference(order - 1, lag, first),
        }
    }

    /// The power of time with which the sum of all the populations so far grows: 1 if they are level.
    pub fn exponent(&self) -> f64 {
        const SPAN: usize = 4;
        let sum = |samples: usize| self.populations[..samples].iter().sum::<u64>().max(1) as f64;
        let early = self.populations.len() / SPAN;
        (sum(SPAN * early) / sum(early)).log(SPAN as f64)
    }

    /// A period with which the population itself has just repeated. It is a quicker and weaker sign than a
    /// [rhythm](Self::rhythm).
    pub fn recent_period(&self) -> Option<u64> {
        /// Long periods are rare, so they are sought only once in so many samples.
        const SAMPLES_BETWEEN_SEARCHES: usize = 16;

        let last = self.populations.len() - 1;
        let longest_lag = if last.is_multiple_of(SAMPLES_BETWEEN_SEARCHES) { last / 4 } else { 1 };
        // Generation 0 takes no part.
        let samples = &self.populations[1..];
        let lag = (1..=longest_lag).find(|&lag| cycle::ends_in_repeat(samples, lag, lag + 2))?;
        Some(lag as u64 * self.interval)
    }

    /// The last generation whose population is not that of `period` generations later, or else 0.
    /// There must be a sample of every generation.
    pub fn last_unlike_later(&self, period: u64) -> u64 {
        let later = &self.populations[period as usize..];
        (0..later.len()).rfind(|&time| self.populations[time] != later[time]).unwrap_or(0) as u64
    }

    /// The last generation at which the population was not what the present ash and `other_cells` more would
    /// have had, or else 0. The pattern cannot have settled before it.
    pub fn last_unlike(&self, ash: &Ash, other_cells: u64, budget: &mut Budget) -> Budgeted<u64> {
        let now = self.time() as i64;
        for (index, &population) in self.populations.iter().enumerate().rev() {
            budget.spend(ash.clusters.len())?;
            let time = index as u64 * self.interval;
            if population != ash.population_at(time as i64 - now) + other_cells {
                return Ok(time);
            }
        }
        Ok(0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Options;

    fn history_of(population_at: impl Fn(usize) -> u64) -> PopulationHistory {
        PopulationHistory { interval: 1, populations: (0..400).map(population_at).collect() }
    }

    /// The beat, the rise and the acceleration.
    fn rhythm_of(population_at: impl Fn(usize) -> u64) -> Option<[u64; 3]> {
        let mut budget = Budget::new(Options::new().allowance());
        let rhythm = history_of(population_at).rhythm(1, &mut budget).unwrap()?;
        Some([rhythm.beat, rhythm.rise, rhythm.acceleration])
    }

    fn rhythm_of_cycle(cycle: &[u64], rise: u64) -> Option<[u64; 3]> {
        rhythm_of(|time| cycle[time % cycle.len()] + rise * (time / cycle.len()) as u64)
    }

    #[test]
    fn the_longest_standing_rhythm_wins() {
        assert_eq!(rhythm_of_cycle(&[5], 0), Some([1, 0, 0]));
        assert_eq!(rhythm_of_cycle(&[9, 7, 8], 5), Some([3, 5, 0]));
        assert_eq!(rhythm_of_cycle(&[[1, 2].repeat(5), [3, 4].repeat(15)].concat(), 0), Some([40, 0, 0]));
        assert_eq!(rhythm_of(|time| (time * time) as u64), Some([1, 797, 2]));
        assert_eq!(rhythm_of(|time| time.pow(3) as u64), None);
        assert_eq!(rhythm_of(|time| 1000 - time as u64), None);
    }

    #[test]
    fn a_stream_of_spaceships_has_a_rhythm_though_their_population_varies() {
        assert_eq!(rhythm_of(|time| (time / 46) as u64 * [9, 12][time % 2]), Some([46, 12, 0]));
    }

    #[test]
    fn the_exponent_is_one_more_than_that_of_the_population() {
        for power in 0..3 {
            let exponent = history_of(|time| time.pow(power) as u64).exponent();
            assert!((exponent - f64::from(power + 1)).abs() < 0.02, "{exponent}");
        }
    }
}
