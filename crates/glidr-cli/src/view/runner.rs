//! The thread that takes a session's pattern to the generation that is wanted.

use std::sync::Arc;
use std::time::{Duration, Instant};

use glidr::{Options, Simulation};

use super::session::Session;
use super::timeline::Shown;

/// How long it works before it looks for a new wish.
const SLICE: Duration = Duration::from_millis(20);
/// On the way to a far generation, those in between are shown no more often than this.
const GLIMPSE: Duration = Duration::from_millis(100);

pub fn run(session: &Arc<Session>, options: &Options) {
    let (mut running, mut next_glimpse) = (None::<(u64, Simulation)>, Instant::now());
    while let Some(wish) = session.next_wish() {
        let is_of_use = |(timeline, simulation): &(u64, Simulation)| {
            *timeline == wish.timeline
                && (wish.from.generation()..=&wish.target).contains(&simulation.generation())
        };
        running = running.filter(is_of_use);
        let mut work = || {
            if *wish.from.generation() == wish.target {
                return Ok(Some((Shown::new(wish.from.clone()), None)));
            }
            let (_, simulation) = match &mut running {
                Some(running) => running,
                None => running.insert((wish.timeline, Simulation::new(wish.from.clone(), options)?)),
            };
            let has_arrived = simulation.advance_towards(&wish.target, SLICE)?;
            let start = Instant::now();
            if !has_arrived && (start < next_glimpse || *simulation.generation() <= wish.shown) {
                return Ok(None);
            }
            let shown = Shown::new(simulation.pattern()?);
            next_glimpse = Instant::now() + GLIMPSE.max(start.elapsed() * 10);
            Ok(Some((shown, Some(simulation.engine()))))
        };
        match work() {
            Ok(None) => {}
            Ok(Some((shown, engine))) => session.show(wish.timeline, shown, engine),
            Err(error) => session.give_up(&error),
        }
    }
}
