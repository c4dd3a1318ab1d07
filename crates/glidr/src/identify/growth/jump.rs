//! The far jump: a stream may yet run into something, so the pattern is taken a long way on, where its
//! population must be exactly what its rhythm foretells.

use crate::base::budget::{Budget, Budgeted};
use crate::engine::{EngineKind, Stepper};
use crate::identify::populations::Rhythm;
use crate::identify::snapshot::Snapshot;

/// The beats of a jump, besides those that let the slowest spaceship cross the pattern.
const LINEAR_BEATS: u64 = 1 << 20;
const QUADRATIC_BEATS: u64 = 1 << 10;
/// It moves a cell in so many generations.
const SLOWEST_SPACESHIP: u64 = 64;

/// Each stage of the jump ends this many times as far on as the one before.
const STAGE_RATIO: u64 = 4;
const FEWEST_BEATS: u64 = 16;
/// The jump is given up when the cells that the rhythm does not explain would take this many updates.
const MOST_UNEXPLAINED_WORK: u64 = 1 << 28;

/// Whether the population, a long way on, is just what the rhythm foretells.
///
/// What keeps to the rhythm is regular, and so is cheap to take that far. What does not may be chaos that
/// never ends. So the jump goes in stages, and after each the difference from the forecast is charged for
/// the length of the next. That counts cells and not seconds, so every machine gives up at the same point.
pub(crate) fn keeps_its_rhythm(
    now: &Snapshot,
    rhythm: Rhythm,
    stepper: &mut Stepper,
    budget: &mut Budget,
) -> Budgeted<bool> {
    let extent = now.rows.extent().unwrap_or_default();
    let size = extent.map(|range| range.end.abs_diff(range.start)).into_iter().max().unwrap_or(0);
    let mut engine = EngineKind::HashLife;
    let least_beats = if rhythm.acceleration > 0 { QUADRATIC_BEATS } else { LINEAR_BEATS };
    let mut beats = (size.saturating_mul(SLOWEST_SPACESHIP) / rhythm.beat).saturating_add(least_beats);
    if !engine.takes(stepper.rule()) {
        // Just far enough for anything at an eighth of the speed of light to cross the pattern.
        engine = EngineKind::Auto;
        beats = FEWEST_BEATS + size.saturating_mul(8) / rhythm.beat;
    }

    now.load_into(stepper)?;
    let first_population = stepper.population();
    let mut far = stepper.fork(engine, budget.memory().less(stepper.memory()))?;
    let mut beats_done = 0;
    let mut unexplained_cells = 0u64;
    let mut unexplained_work = 0u64;
    for stage_end in stage_ends(beats) {
        let Some(generations) = (stage_end - beats_done).checked_mul(rhythm.beat) else { return Ok(false) };
        unexplained_work = unexplained_work.saturating_add(unexplained_cells.saturating_mul(generations));
        if unexplained_work > MOST_UNEXPLAINED_WORK {
            return Ok(false);
        }
        far.advance(generations, budget)?;
        beats_done = stage_end;
        let forecast = rhythm.gain(beats_done).and_then(|gain| gain.checked_add(first_population));
        let Some(forecast) = forecast else { return Ok(false) };
        unexplained_cells = far.population().abs_diff(forecast);
    }
    Ok(unexplained_cells == 0)
}

/// In beats, rising to `beats`.
fn stage_ends(beats: u64) -> Vec<u64> {
    let mut ends = vec![beats];
    let mut end = beats / STAGE_RATIO;
    while end >= FEWEST_BEATS {
        ends.push(end);
        end /= STAGE_RATIO;
    }
    ends.reverse();
    ends
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Setup;
    use crate::{Options, Pattern};

    fn keeps_rhythm(pattern: &str, rhythm: Rhythm) -> bool {
        let pattern = Pattern::load(pattern).unwrap();
        let options = Options::new().threads(1);
        let mut stepper = Stepper::new(&Setup::new(pattern.rule(), &options).unwrap()).unwrap();
        let (_, rows) = pattern.cells().rows().unwrap();
        let now = Snapshot { time: 0, rows: rows.into_owned(), parity: stepper.parity() };
        keeps_its_rhythm(&now, rhythm, &mut stepper, &mut Budget::new(options.allowance())).unwrap()
    }

    #[test]
    fn only_the_true_rhythm_is_kept() {
        assert!(keeps_rhythm("gosper-gun", Rhythm { beat: 30, rise: 5, acceleration: 0 }));
        assert!(!keeps_rhythm("gosper-gun", Rhythm { beat: 30, rise: 6, acceleration: 0 }));
    }

    /// No engine could take this explosion a million generations on, and the budget has no deadline.
    /// The forecast is far out, so that the limit of work is met early.
    #[test]
    fn chaos_ends_the_jump_without_a_clock() {
        let explosion = "x = 3, y = 3, rule = B2/S\n2o$obo$2bo!";
        assert!(!keeps_rhythm(explosion, Rhythm { beat: 1, rise: 1 << 16, acceleration: 0 }));
    }
}
