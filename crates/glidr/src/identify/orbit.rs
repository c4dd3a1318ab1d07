//! One whole period of something that repeats.

use glidr_kernel::Parity;

use super::cells::{CellList, ListedCell};
use crate::base::budget::{Budget, Budgeted};
use crate::base::cycle;
use crate::engine::Stepper;

/// A cluster is given up when its phases have had this many cells in all.
const MOST_CELLS: usize = 1 << 22;

pub(crate) struct Orbit {
    /// The first has its corner at (0, 0), and is of an even generation.
    pub phases: Vec<CellList>,
    pub displacement: [i64; 2],
}

/// A phase, and how far it has moved.
pub(crate) struct Phase<'a> {
    pub cells: &'a CellList,
    pub shift: [i64; 2],
}

impl Orbit {
    /// Follows cells at the origin, alone, for up to `longest_period` generations.
    ///
    /// Only a return to the start counts, so there is no need for [`Brent`](cycle::Brent) here.
    pub fn find(
        stepper: &mut Stepper,
        start: &CellList,
        longest_period: u64,
        budget: &mut Budget,
    ) -> Budgeted<Option<Self>> {
        stepper.load(&start.to_rows(stepper.rule().planes()), Parity::Even)?;
        let mut phases = vec![start.clone()];
        let mut total_cells = 0;
        for period in 1..=longest_period {
            stepper.step()?;
            let next = CellList::from_rows(&stepper.rows()?);
            if !stepper.parity().is_odd()
                && let Some(displacement) = next.shift_from(start)
            {
                if phases.len() as u64 != period {
                    return Err(budget.memory().exhausted("the phases of an object").into());
                }
                return Ok(Some(Self { phases, displacement }));
            }

            // Most clusters that are not periodic soon die, stop or blink.
            let is_stuck = phases.iter().rev().take(2).any(|earlier| *earlier == next);
            total_cells += next.len();
            if next.is_empty() || (is_stuck && !stepper.rule().strobes()) || total_cells > MOST_CELLS {
                break;
            }
            // Long trials nearly all end in a no, which does not need the earlier phases.
            if total_cells * size_of::<ListedCell>() > budget.memory().bytes() {
                phases.drain(..phases.len() - 1);
            }
            budget.spend(next.len())?;
            phases.push(next);
        }
        Ok(None)
    }

    pub fn period(&self) -> u64 {
        self.phases.len() as u64
    }

    pub fn moves(&self) -> bool {
        self.displacement != [0, 0]
    }

    /// The phase at any time, past or future.
    pub fn at(&self, time: i64) -> Phase<'_> {
        let period = self.phases.len() as i64;
        let laps = time.div_euclid(period);
        Phase {
            cells: &self.phases[time.rem_euclid(period) as usize],
            shift: self.displacement.map(|step| step * laps),
        }
    }

    /// The orbit of some of the cells, which must not depend on the others, with its own least period.
    pub fn of_part(&self, mut phases: Vec<CellList>, strobes: bool) -> Self {
        let mut displacement = self.displacement;
        for period in cycle::divisors(self.period()).map(|period| period as usize) {
            if period < phases.len()
                && (period.is_multiple_of(2) || !strobes)
                && let Some(shift) = phases[period].shift_from(&phases[0])
            {
                phases.truncate(period);
                displacement = shift;
                break;
            }
        }
        let [x, y] = phases[0].corners().least;
        Self { phases: phases.into_iter().map(|phase| phase.moved([-x, -y])).collect(), displacement }
    }
}
