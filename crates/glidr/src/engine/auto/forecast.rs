//! How long tiles would take, allowing for a pattern that grows.

/// The cost of a generation is taken to be a power of the generations run.
pub(super) struct Forecast {
    /// Seconds for one generation, after `at` generations.
    cost: f64,
    at: f64,
    /// 0 for a machine, 1 for a gun, 2 for a breeder.
    power: f64,
    /// Generations run and tiles awake, each time that tiles were timed.
    history: Vec<(f64, f64)>,
}

impl Forecast {
    pub fn new(cost: f64) -> Self {
        Self { cost, at: 1.0, power: 0.0, history: Vec::new() }
    }

    pub fn observe(&mut self, generations: f64, cost: f64, awake: f64) {
        let earlier = self.history.iter().rfind(|(then, _)| *then <= generations / 4.0);
        let power = earlier
            .map_or(0.0, |(then, awake_then)| (awake.max(1.0) / awake_then).ln() / (generations / then).ln());
        // A slight rise is more likely to be noise than growth.
        (self.cost, self.at, self.power) =
            (cost, generations, if power < 0.3 { 0.0 } else { power.min(2.0) });
        self.history.push((generations, awake.max(1.0)));
    }

    /// For `count` generations that follow the first `done`.
    pub fn seconds(&self, done: f64, count: f64) -> f64 {
        let until = |generations: f64| {
            self.cost * self.at * (generations.min(1e90) / self.at).powf(self.power + 1.0)
                / (self.power + 1.0)
        };
        (until(done + count) - until(done)).max(self.cost * count)
    }
}
