//! Taking a session's pattern to the generation that is wanted, a slice of time at a call.
//!
//! ```text
//! step:
//!     borrow the session: is there a target?  If not, tell the host how long it may rest.
//!     keep the simulation if it lies between the nearest known generation and the target,
//!         or else start one from that generation
//!     advance it for one slice
//!     if it has arrived, or a preview is due:
//!         borrow the session: show the generation, unless it is no longer wanted
//! ```

use std::time::Duration;

use glidr::{BigUint, Pattern, Simulation};

use crate::edition::Edition;
use crate::host::Host;
use crate::session::Session;
use crate::timeline::Snapshot;

/// How long a step works, and so how soon the runner follows a new command.
const SLICE: Duration = Duration::from_millis(20);
/// On the way to a far generation, those in between are shown no more often than this.
const LEAST_PREVIEW_INTERVAL: Duration = Duration::from_millis(100);
/// After a preview, the engine works for at least so many times as long as the preview took.
const WORK_PER_PREVIEW: u32 = 10;

/// When [`Runner::step`] should be called again. After a command it should always be called.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NextStep {
    /// There may be more to do at once.
    Now,
    /// The session plays, and is ahead of its speed.
    After(Duration),
    /// The session is paused.
    AfterCommand,
}

/// Computes the generations that a session asks for. A host calls [`step`](Self::step) in a loop.
#[derive(Default)]
pub struct Runner {
    /// Kept from one target to the next, with all that its engine has learnt.
    running: Option<Running>,
    next_preview_at: Duration,
}

struct Running {
    edition: Edition,
    simulation: Simulation,
}

/// A copy of all that a step needs from the session.
struct Job {
    edition: Edition,
    /// The latest known generation that is not after the target.
    from: Pattern,
    target: BigUint,
    /// How far the session will soon have gone.
    horizon: BigUint,
    shown_generation: BigUint,
}

impl Runner {
    /// Works for a slice of time at most. The session is borrowed only before and after that.
    pub fn step(&mut self, host: &impl Host) -> NextStep {
        let job = match next_job(&mut host.session(), host.now()) {
            Ok(job) => job,
            Err(rest) => return rest,
        };
        if let Err(error) = self.work_on(&job, host) {
            host.session().give_up(&error);
        }
        NextStep::Now
    }

    fn work_on(&mut self, job: &Job, host: &impl Host) -> Result<(), glidr::Error> {
        if !self.running.as_ref().is_some_and(|running| running.is_on_the_way(job)) {
            self.running = None;
        }
        if *job.from.generation() == job.target {
            let snapshot = Snapshot::new(job.from.clone());
            host.session().show(job.edition, snapshot, None);
            return Ok(());
        }

        let Running { simulation, .. } = match &mut self.running {
            Some(running) => running,
            None => {
                let simulation = Simulation::new(job.from.clone(), host.options())?;
                self.running.insert(Running { edition: job.edition, simulation })
            }
        };
        simulation.expect_to_reach(&job.horizon);
        let has_arrived = simulation.advance_towards(&job.target, SLICE)?;

        // A step back is computed from an earlier generation, and that detour is not shown.
        let is_ahead = *simulation.generation() > job.shown_generation;
        let started_at = host.now();
        if has_arrived || (is_ahead && started_at >= self.next_preview_at) {
            let snapshot = Snapshot::new(simulation.pattern()?);
            let finished_at = host.now();
            let interval = LEAST_PREVIEW_INTERVAL.max((finished_at - started_at) * WORK_PER_PREVIEW);
            self.next_preview_at = finished_at + interval;
            host.session().show(job.edition, snapshot, Some(simulation.engine()));
        }
        Ok(())
    }
}

impl Running {
    fn is_on_the_way(&self, job: &Job) -> bool {
        let way = job.from.generation()..=&job.target;
        self.edition == job.edition && way.contains(&self.simulation.generation())
    }
}

/// The work that is due, or else when to ask again.
fn next_job(session: &mut Session, now: Duration) -> Result<Job, NextStep> {
    let timeline = &session.document.timeline;
    session.playback.tick(&session.document, now);
    match session.playback.target() {
        Some(target) => Ok(Job {
            edition: session.edition(),
            from: timeline.at_or_before(target).clone(),
            target: target.clone(),
            horizon: target + session.playback.generations_to_come(timeline),
            shown_generation: timeline.generation().clone(),
        }),
        None if session.playback.is_playing() => {
            Err(NextStep::After(session.playback.time_to_next_step(now)))
        }
        None => Err(NextStep::AfterCommand),
    }
}
