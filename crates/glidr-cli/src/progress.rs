//! The progress bar of a long job. It appears after a second, and only on a terminal.

use std::time::{Duration, Instant};

use glidr::{BigUint, Simulation};
use indicatif::{HumanBytes, ProgressBar, ProgressStyle};

use crate::report::grouped;

/// How long an engine works before the command looks up.
pub const SLICE: Duration = Duration::from_millis(50);

const STEPS: u32 = 1000;
const FIRST_SHOWN: Duration = Duration::from_secs(1);
const REDRAWN: Duration = Duration::from_millis(200);

pub struct Bar {
    shown: Option<ProgressBar>,
    began: Instant,
    /// `None` where there is no terminal.
    next_drawn: Option<Duration>,
}

impl Bar {
    pub fn new() -> Self {
        Self {
            shown: None,
            began: Instant::now(),
            next_drawn: console::Term::stderr().is_term().then_some(FIRST_SHOWN),
        }
    }

    /// If it is time to draw, asks `state` for the share done and a message, given the time taken so far.
    pub fn update(&mut self, state: impl FnOnce(Duration) -> (f64, String)) {
        let Some(elapsed) =
            self.next_drawn.and_then(|due| Some(self.began.elapsed()).filter(|&elapsed| elapsed >= due))
        else {
            return;
        };
        let (share, message) = state(elapsed);
        let bar = self.shown.get_or_insert_with(|| {
            let style = ProgressStyle::with_template("{bar:16} {percent:>3}% {wide_msg}");
            ProgressBar::new(STEPS.into()).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        });
        bar.set_position((share * f64::from(STEPS)) as u64);
        bar.set_message(message);
        // Counting a large population takes time that the job should have.
        self.next_drawn = Some(elapsed + REDRAWN.max((self.began.elapsed() - elapsed) * 50));
    }

    pub fn show_run(&mut self, simulation: &Simulation, from: &BigUint, to: &BigUint) {
        self.update(|_| {
            let done = (simulation.generation() - from) * STEPS / (to - from).max(1u32.into());
            let (generation, population) = (brief(simulation.generation()), brief(&simulation.population()));
            let (share, memory) = (
                f64::from(u32::try_from(done).unwrap_or(STEPS)) / f64::from(STEPS),
                HumanBytes(simulation.memory() as u64),
            );
            (share, format!("gen {generation}, pop {population}, {}, {memory}", simulation.engine()))
        });
    }

    /// Makes way for other output; the next update brings the bar back.
    pub fn hide(&mut self) {
        if let Some(bar) = self.shown.take() {
            bar.finish_and_clear();
        }
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.hide();
    }
}

/// A count short enough for a status line.
pub fn brief(count: &BigUint) -> String {
    match count.to_string() {
        digits if digits.len() > 12 => format!("{}.{}e{}", &digits[..1], &digits[1..4], digits.len() - 1),
        digits => grouped(digits),
    }
}
