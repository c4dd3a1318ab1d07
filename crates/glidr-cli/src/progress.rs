//! The progress bar of a long run. It appears after a second, and only on a terminal.

use std::time::{Duration, Instant};

use glidr::{BigUint, Simulation};
use indicatif::{HumanBytes, ProgressBar, ProgressStyle};

use crate::report::grouped;

const STEPS: u32 = 1000;
const FIRST_SHOWN: Duration = Duration::from_secs(1);
const REDRAWN: Duration = Duration::from_millis(200);

pub struct Progress {
    bar: Option<ProgressBar>,
    next_drawn: Instant,
    from: BigUint,
    to: BigUint,
}

impl Progress {
    pub fn new(from: &BigUint, to: &BigUint) -> Self {
        Self { bar: None, next_drawn: Instant::now() + FIRST_SHOWN, from: from.clone(), to: to.clone() }
    }

    pub fn update(&mut self, simulation: &Simulation) {
        let start = Instant::now();
        if start < self.next_drawn || self.from == self.to || !console::Term::stderr().is_term() {
            return;
        }
        let bar = self.bar.get_or_insert_with(|| {
            let style = ProgressStyle::with_template("{bar:16} {percent:>3}% {wide_msg}");
            ProgressBar::new(STEPS.into()).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        });
        let done = (simulation.generation() - &self.from) * STEPS / (&self.to - &self.from);
        let (generation, population) = (brief(simulation.generation()), brief(&simulation.population()));
        let memory = HumanBytes(simulation.memory() as u64);
        bar.set_position(u64::try_from(done).unwrap_or(STEPS.into()));
        bar.set_message(format!("gen {generation}, pop {population}, {}, {memory}", simulation.engine()));
        // Counting a large population takes time that the run should have.
        self.next_drawn = Instant::now() + REDRAWN.max(start.elapsed() * 50);
    }

    /// Makes way for other output; the next update brings the bar back.
    pub fn hide(&mut self) {
        if let Some(bar) = self.bar.take() {
            bar.finish_and_clear();
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.hide();
    }
}

fn brief(count: &BigUint) -> String {
    match count.to_string() {
        digits if digits.len() > 12 => format!("{}.{}e{}", &digits[..1], &digits[1..4], digits.len() - 1),
        digits => grouped(digits),
    }
}
