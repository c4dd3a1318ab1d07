//! Long jobs that can be watched and stopped, and that lose no work.
//!
//! - A [`Run`] takes a [`Simulation`] to a generation, or to where it is stable, with reports and a
//!   [`Checkpoint`] on the way.
//! - A [`CensusRun`] does the same for a search of soups.
//! - [`populations`] gives the series that a chart shows.
//! - [`save`] and [`rescue`] find a file for a pattern when the one that was meant will not do.
//!
//! A job prints nothing and knows of no signal. It tells its caller's *observer* of each [`Event`], several
//! times a second, and the observer's [`Control`] says whether it goes on.
//!
//! ```
//! use glidr::job::{Control, Ending, Event, Run};
//! use glidr::{Options, Pattern, Simulation};
//!
//! let mut diehard = Simulation::new(Pattern::load("diehard")?, &Options::new())?;
//! let mut reported = Vec::new();
//! let mut run = Run::new().until_stable(Options::new()).report_every(50u32.into());
//! let ending = run.advance(&mut diehard, |event| {
//!     if let Event::Report(simulation) = event {
//!         reported.push(simulation.generation().to_string());
//!     }
//!     Control::Continue
//! })?;
//! assert!(matches!(ending, Ending::Done));
//! assert_eq!(reported, ["0", "50", "100"]);
//! assert_eq!(diehard.generation(), &130u32.into());
//! # Ok::<(), glidr::Error>(())
//! ```

#[cfg(feature = "census")]
mod census;
mod checkpoint;
mod envelope;
mod look_ahead;
mod run;
mod saving;
mod series;
#[cfg(test)]
mod tests;

use std::path::Path;

use num_bigint::BigUint;

#[cfg(feature = "census")]
pub use census::CensusRun;
pub use checkpoint::Checkpoint;
pub use run::Run;
pub(crate) use saving::rescue_as;
pub use saving::{Saved, rescue, save, save_while};
pub use series::{Sample, Series, Spacing, populations, sample_times, times_every};

use crate::base::error::Error;
use crate::base::warning::Warning;
#[cfg(feature = "census")]
use crate::census::Census;
use crate::engine::simulation::Simulation;
use crate::identify::Identity;

/// What a job tells its observer.
#[derive(Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// A run has looked this many generations ahead, and has not yet found where the pattern is stable.
    LookedAhead(u64),
    /// A simulation has done a moment's work.
    #[non_exhaustive]
    Advanced {
        /// As far as it has got.
        simulation: &'a Simulation,
        /// The generation at which the job ends.
        target: &'a BigUint,
    },
    /// A simulation is at a generation that [`Run::report_every`] asks for.
    Report(&'a mut Simulation),
    /// A search has done a moment's work.
    #[cfg(feature = "census")]
    Counted(&'a Census),
    /// Something is doubtful.
    Warning(&'a Warning),
    /// Something failed that is no reason to end the job, such as one save of its checkpoint.
    Setback(&'a Error),
    /// A run's result could not go where it was meant to, and is in this file instead.
    Rescued(&'a Path),
}

/// An observer's answer. It is heeded after progress and reports; a job does not stop while it saves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Control {
    /// Go on.
    Continue,
    /// Go on, but pause for no more reports.
    SkipReports,
    /// End with [`Ending::Stopped`].
    Stop,
}

/// How a job ended. In every case what it has done so far is sound, and can be saved.
#[derive(Debug)]
#[non_exhaustive]
#[must_use]
pub enum Ending {
    /// It went all the way.
    Done,
    /// Its observer stopped it.
    Stopped,
    /// The engine cannot go on, for lack of memory say.
    Failed(Error),
    /// A run until stable has no limit, and the pattern does not settle; this says what it does instead.
    NeverStable(Box<Identity>),
}

type EventObserver<'a> = &'a mut dyn FnMut(Event<'_>) -> Control;

fn warn(warnings: &[Warning], observer: EventObserver) {
    for warning in warnings {
        observer(Event::Warning(warning));
    }
}
