//! What the direct engine would spend on a job, allowing for a pattern that grows.

/// Growth is judged over a stretch in which the generations rose by this factor.
const BASELINE: f64 = 4.0;
/// Faster growth seldom lasts.
const GREATEST_POWER: f64 = 1.0;
/// Slower growth is only noise.
const STEADY_POWER: f64 = 0.1;
/// Keeps powers of a count finite.
const FURTHEST: f64 = 1e90;

#[derive(Clone, Copy)]
struct CostSample {
    generation: f64,
    cost_per_generation: f64,
}

/// The cost of a generation is taken to be a power of the generations run: 0 for a machine, and 1 for a gun.
pub(super) struct Forecast {
    latest: CostSample,
    power: f64,
    history: Vec<CostSample>,
}

impl Forecast {
    /// From a guess.
    pub fn new(cost_per_generation: f64) -> Self {
        Self { latest: CostSample { generation: 1.0, cost_per_generation }, power: 0.0, history: Vec::new() }
    }

    pub fn observe(&mut self, generation: f64, cost_per_generation: f64) {
        self.latest =
            CostSample { generation, cost_per_generation: cost_per_generation.max(f64::MIN_POSITIVE) };
        self.power = 0.0;
        if let Some(earlier) = self.history.iter().rfind(|sample| sample.generation <= generation / BASELINE)
        {
            let rise = self.latest.cost_per_generation / earlier.cost_per_generation;
            let power = rise.ln() / (generation / earlier.generation).ln();
            self.power = power.clamp(0.0, GREATEST_POWER);
        }
        self.history.push(self.latest);
    }

    /// Whether the cost has been watched for long enough to judge its growth, and has none.
    pub fn is_steady(&self) -> bool {
        let is_judged =
            self.history.first().is_some_and(|first| first.generation <= self.latest.generation / BASELINE);
        is_judged && self.power < STEADY_POWER
    }

    /// For when the cost cannot be measured, but the pattern is known to have grown by `factor`.
    pub fn scale(&mut self, generation: f64, factor: f64) {
        self.observe(generation.max(1.0), self.latest.cost_per_generation * factor);
    }

    /// For `count` generations that follow the first `done`.
    pub fn cost(&self, done: f64, count: f64) -> f64 {
        let CostSample { generation, cost_per_generation } = self.latest;
        let exponent = self.power + 1.0;
        let total_until = |end: f64| {
            cost_per_generation * generation * (end.min(FURTHEST) / generation).powf(exponent) / exponent
        };
        (total_until(done + count) - total_until(done)).max(cost_per_generation * count)
    }
}
