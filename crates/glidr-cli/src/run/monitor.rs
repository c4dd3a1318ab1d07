//! The observer of a run: it prints what happens, and says when to stop.

use std::collections::HashSet;
use std::fmt::Display;

use glidr::job::{Control, Event};
use glidr::{BigUint, Simulation};

use super::reporter::Reporter;
use crate::failure::{Failure, complain, say, warn_of};
use crate::progress::Bar;
use crate::stop::{Stop, Watch};

/// What a run is for, which decides whether it goes on when its reports cannot be printed.
#[derive(Clone, Copy)]
pub enum Purpose {
    Reports,
    /// An output or a checkpoint.
    Files,
}

pub struct Monitor {
    reporter: Reporter,
    watch: Watch,
    purpose: Purpose,
    first_generation: BigUint,
    bar: Bar,
    warnings_given: HashSet<String>,
    /// Why the reports have ended: a closed pipe, most likely.
    report_failure: Option<Failure>,
}

impl Monitor {
    pub fn new(reporter: Reporter, watch: Watch, purpose: Purpose, first_generation: BigUint) -> Self {
        Self {
            reporter,
            watch,
            purpose,
            first_generation,
            bar: Bar::new(),
            warnings_given: HashSet::new(),
            report_failure: None,
        }
    }

    pub fn observe(&mut self, event: Event) -> Control {
        match event {
            Event::Report(simulation) => return self.report_on_the_way(simulation),
            // Every checkpoint has the same warnings.
            Event::Warning(warning) if !self.warnings_given.insert(warning.to_string()) => {}
            Event::Warning(warning) => {
                self.bar.hide();
                warn_of(warning);
            }
            Event::Setback(error) => {
                self.bar.hide();
                complain(error);
            }
            Event::Rescued(path) => {
                self.say(format_args!("The result is saved as {} instead.", path.display()))
            }
            progress => self.bar.show_run(&progress, &self.first_generation),
        }
        self.watch.control()
    }

    fn report_on_the_way(&mut self, simulation: &mut Simulation) -> Control {
        self.bar.hide();
        let Err(failure) = self.reporter.report(simulation) else { return Control::Continue };
        self.report_failure = Some(failure);
        match self.purpose {
            Purpose::Reports => Control::Stop,
            Purpose::Files => Control::SkipReports,
        }
    }

    pub fn report_result(mut self, simulation: &mut Simulation) -> Result<(), Failure> {
        self.bar.hide();
        match self.report_failure {
            Some(failure) => Err(failure),
            None => self.reporter.report(simulation),
        }
    }

    /// Why it stopped the run. An error means that there was only a report that failed, so nothing is saved.
    pub fn reason_for_stop(&mut self) -> Result<Stop, Failure> {
        match self.watch.stop() {
            Some(stop) => Ok(stop),
            None => Err(self.report_failure.take().expect("nothing else stops a run")),
        }
    }

    pub fn say(&mut self, line: impl Display) {
        self.bar.hide();
        say(line);
    }
}
