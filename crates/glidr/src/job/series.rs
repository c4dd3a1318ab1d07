//! The population over time.

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::{Control, Ending, Event};
use crate::base::budget::SLICE;
use crate::base::error::{Error, Result};
use crate::engine::Options;
use crate::engine::simulation::Simulation;
use crate::pattern::Pattern;

/// A longer even step is rounded up to a power of two.
const LONGEST_EXACT_STEP: u32 = 100;

/// A logarithmic time keeps this many bits after its first, and one more for each doubling of the
/// number of times beyond [`USUAL_COUNT`].
const USUAL_BITS: u32 = 6;
const USUAL_COUNT: u32 = 1000;

const MOST_TIMES: u32 = 1 << 24;

/// The population at one generation.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sample {
    /// When it was counted.
    pub generation: BigUint,
    /// The number of cells that are not dead.
    pub population: BigUint,
}

impl Sample {
    fn of(simulation: &Simulation) -> Self {
        Self { generation: simulation.generation().clone(), population: simulation.population() }
    }
}

/// What [`populations`] found.
#[derive(Debug)]
#[non_exhaustive]
pub struct Series {
    /// The start, and then each time that was reached.
    pub samples: Vec<Sample>,
    /// Whether that is all of them.
    pub ending: Ending,
}

/// Counts the population now, and at each of these rising numbers of generations from now.
///
/// ```
/// use glidr::job::{Control, Spacing, populations, sample_times};
/// use glidr::{Options, Pattern, Simulation};
///
/// let mut simulation = Simulation::new(Pattern::load("r-pentomino")?, &Options::new())?;
/// let times = sample_times(&2u32.into(), 100, Spacing::Even);
/// let series = populations(&mut simulation, &times, |_| Control::Continue);
/// let counts: Vec<_> = series.samples.iter().map(|sample| sample.population.to_string()).collect();
/// assert_eq!(counts, ["5", "6", "7"]);
/// # Ok::<(), glidr::Error>(())
/// ```
pub fn populations(
    simulation: &mut Simulation,
    times: &[BigUint],
    mut observer: impl FnMut(Event<'_>) -> Control,
) -> Series {
    let first = simulation.generation().clone();
    let target = &first + times.last().unwrap_or(&BigUint::ZERO);
    simulation.expect_to_reach(&target);
    let mut samples = vec![Sample::of(simulation)];
    for time in times {
        let generation = &first + time;
        let mut is_there = false;
        while !is_there {
            is_there = match simulation.advance_towards(&generation, SLICE) {
                Ok(is_there) => is_there,
                Err(error) => return Series { samples, ending: Ending::Failed(error) },
            };
            if is_there {
                samples.push(Sample::of(simulation));
            }
            if observer(Event::Advanced { simulation, target: &target }) == Control::Stop {
                return Series { samples, ending: Ending::Stopped };
            }
        }
    }
    Series { samples, ending: Ending::Done }
}

/// For [`populations`], every `step` generations and then `span` itself. There may be at most 2^24.
pub fn times_every(step: &BigUint, span: &BigUint) -> Result<Vec<BigUint>> {
    if *step == BigUint::ZERO {
        return Err(Error::invalid("the step must be at least 1"));
    }
    let Some(count @ ..=MOST_TIMES) = span.div_ceil(step).to_u32() else {
        return Err(Error::too_large("a series has at most 2^24 steps; take longer ones"));
    };
    Ok((1..=count).map(|index| (step * index).min(span.clone())).collect())
}

impl Pattern {
    /// The population now, after every `step` generations, and after `generations`.
    pub fn populations(
        &self,
        generations: impl Into<BigUint>,
        step: impl Into<BigUint>,
    ) -> Result<Vec<BigUint>> {
        let times = times_every(&step.into(), &generations.into())?;
        let mut simulation = Simulation::new(self.clone(), &Options::new())?;
        let series = populations(&mut simulation, &times, |_| Control::Continue);
        match series.ending {
            Ending::Failed(error) => Err(error),
            _ => Ok(series.samples.into_iter().map(|sample| sample.population).collect()),
        }
    }
}

/// How [`sample_times`] spreads its times.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Spacing {
    /// For a linear axis.
    Even,
    /// For a logarithmic axis.
    Logarithmic,
}

/// At most `most` rising times that end with `span`, for [`populations`]. They have few significant bits,
/// which suits HashLife. There are none if `span` or `most` is 0.
pub fn sample_times(span: &BigUint, most: u32, spacing: Spacing) -> Vec<BigUint> {
    if *span == BigUint::ZERO || most == 0 {
        return Vec::new();
    }
    let mut times = match spacing {
        Spacing::Even => even_times(span, most),
        Spacing::Logarithmic => logarithmic_times(span, most),
    };
    times.push(span.clone());
    times.dedup();
    times
}

fn even_times(span: &BigUint, most: u32) -> Vec<BigUint> {
    let mut step = span.div_ceil(&most.into());
    if step > LONGEST_EXACT_STEP.into() {
        step = BigUint::from(1u32) << (step - 1u32).bits();
    }
    (1..most).map(|index| &step * index).take_while(|time| time < span).collect()
}

fn logarithmic_times(span: &BigUint, most: u32) -> Vec<BigUint> {
    let kept_bits = USUAL_BITS + (most / USUAL_COUNT).max(1).ilog2();
    let last_exponent = log2(span);
    let time = |index: u32| {
        let exponent = last_exponent * f64::from(index) / f64::from(most);
        let shift = (exponent as u64).saturating_sub(kept_bits.into());
        let leading_bits = (exponent - shift as f64).exp2() as u64;
        BigUint::from(leading_bits) << shift
    };
    (1..most).map(time).collect()
}

/// Also of a count that no float can hold.
fn log2(count: &BigUint) -> f64 {
    let shift = count.bits().saturating_sub(u64::BITS.into());
    let leading_bits = (count >> shift).to_f64().unwrap_or(1.0);
    leading_bits.log2() + shift as f64
}
