//! Which engine should have the pattern: measurements in, a decision out.
//!
//! A policy touches no engine and no clock, so it can be [tested](tests) on made-up cost curves. It knows
//! engines only by what their cost [follows](CostFollows), and there is one for each kind of choice:
//!
//! - An engine that remembers may be slow for long and then faster without limit. Choosing it is [speculation].
//! - The others have a nearly constant cost, so short [trials] tell which is fastest.

mod calibration;
mod forecast;
mod interface;
mod rounds;
mod speculation;
mod streams;
#[cfg(test)]
mod tests;
mod trials;

use crate::engine::kind::CostFollows;
pub(super) use interface::{
    Decision, Facts, LONGEST_ROUND_OF_CHANGES, Measurement, Observation, Policy, ROUND_OF_CHANGES,
    TRIAL_ROUND, TRIAL_ROUNDS, Trial,
};

pub(super) fn new(facts: &Facts) -> Box<dyn Policy> {
    let tiles = facts.engine_whose_cost(CostFollows::Activity);
    match tiles.zip(facts.engine_whose_cost(CostFollows::Novelty)) {
        Some((tiles, hashlife)) => Box::new(speculation::Speculation::new(facts, tiles, hashlife)),
        None => Box::new(trials::Trials::new(facts)),
    }
}
