//! Finding the generation at which a pattern is stable, with a checkpoint on the way.
//!
//! It takes a while after that generation to know that it was the one. So a checkpoint may hold a later one, and
//! a run that finds its checkpoint stable already must look again from the start.

use std::time::Duration;

use num_bigint::BigUint;

use super::checkpoint::Checkpoint;
use super::{Control, Event, EventObserver};
use crate::base::budget::SLICE;
use crate::base::error::Result;
use crate::engine::Options;
use crate::engine::simulation::Simulation;
use crate::identify::{Identifier, Identity, Kind};
use crate::pattern::Pattern;

/// Generations that are looked at beyond twice the limit.
const MARGIN: u32 = 200;

pub(super) struct LookAhead<'a> {
    pub limit: Option<&'a BigUint>,
    pub options: &'a Options,
    pub checkpoint: Option<&'a mut Checkpoint>,
    pub is_stopped: bool,
}

impl LookAhead<'_> {
    /// What becomes of `start`. `resumed` is a later generation of it, from the checkpoint.
    pub fn fate(
        &mut self,
        start: &Pattern,
        resumed: Option<&Pattern>,
        observer: EventObserver,
    ) -> Result<Identity> {
        if let Some(resumed) = resumed {
            let identity = self.identify(resumed, observer)?;
            if is_endless(&identity) || identity.outcome.generation() > resumed.generation() {
                return Ok(identity);
            }
        }
        self.identify(start, observer)
    }

    fn identify(&mut self, pattern: &Pattern, observer: EventObserver) -> Result<Identity> {
        let first = pattern.generation();
        let most = self.limit.and_then(|limit| u64::try_from((limit - first) * 2u32 + MARGIN).ok());
        let identifier = Identifier::new()
            .generations(most.unwrap_or(u64::MAX))
            .time(Duration::MAX)
            .options(self.options.clone());
        let mut follower = None;
        let identity = identifier.identify_while(pattern, |generations| {
            self.is_stopped |= observer(Event::LookedAhead(generations)) == Control::Stop;
            if let Err(error) = self.save_if_due(pattern, generations, &mut follower, observer) {
                observer(Event::Setback(&error));
            }
            !self.is_stopped
        })?;
        // It might well have settled, so this is no reason to say that it does not.
        match identity.out_of_memory {
            Some(error) => Err(error),
            None => Ok(identity),
        }
    }

    /// The identifier keeps its cells to itself, so a simulation follows it for the checkpoint's sake.
    fn save_if_due(
        &mut self,
        start: &Pattern,
        generations: u64,
        follower: &mut Option<Simulation>,
        observer: EventObserver,
    ) -> Result<()> {
        let Some(checkpoint) = &mut self.checkpoint else { return Ok(()) };
        let reached = start.generation() + generations;
        let target = self.limit.map_or(&reached, |limit| limit.min(&reached));
        if !checkpoint.is_due(target) || checkpoint.is_past(target) {
            return Ok(());
        }
        let follower = match follower {
            Some(follower) => follower,
            None => follower.insert(Simulation::new(start.clone(), self.options)?),
        };
        while !self.is_stopped && !follower.advance_towards(target, SLICE)? {
            self.is_stopped = observer(Event::LookedAhead(generations)) == Control::Stop;
        }
        checkpoint.save(&follower.pattern()?, false).map(drop)
    }
}

pub(super) fn is_endless(identity: &Identity) -> bool {
    matches!(identity.kind, Kind::Grows | Kind::Unknown)
}
