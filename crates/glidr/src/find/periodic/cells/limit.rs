//! A limit on the population of the smallest generation, as the cells become known.

use super::space::Variable;

pub(super) struct PopulationLimit {
    most_cells: usize,
    period: usize,
    /// The live cells of each generation: `period` counts for each depth of the search.
    counts: Vec<usize>,
}

impl PopulationLimit {
    pub fn new(most_cells: usize, period: usize) -> Self {
        Self { most_cells, period, counts: vec![0; period] }
    }

    /// Counts the cells that have come alive on the way to `depth`, and says whether some generation is still small enough.
    pub fn allows(&mut self, depth: usize, alive: impl Iterator<Item = Variable>) -> bool {
        let start = depth * self.period;
        self.counts.truncate(start);
        self.counts.extend_from_within(start - self.period..);
        let counts = &mut self.counts[start..];
        count(counts, alive);
        counts.iter().any(|&cells| cells <= self.most_cells)
    }

    /// How many of these live cells each generation has. All counts past the limit are the same.
    pub fn spent_on(&self, alive: impl Iterator<Item = Variable>) -> Box<[usize]> {
        let mut counts = vec![0; self.period];
        count(&mut counts, alive);
        counts.into_iter().map(|cells| cells.min(self.most_cells + 1)).collect()
    }
}

fn count(counts: &mut [usize], alive: impl Iterator<Item = Variable>) {
    for variable in alive {
        let generation = (variable as usize - 1) % counts.len();
        counts[generation] += 1;
    }
}
