//! An oscillator's cells, coloured by their own periods.

use std::collections::BTreeMap;

use crate::base::error::{Error, Result};
use crate::draw::Theme;
use crate::identify::Identity;
use crate::pattern::{Cells, Notes, Pattern, Rows};
use crate::rule::{Colour, Lattice, Rule};

/// For the rotor, from the full period down. They are used again, darker, if there are more periods.
const HUES: [Colour; 8] = [
    [230, 159, 0],
    [86, 180, 233],
    [0, 158, 115],
    [213, 94, 0],
    [204, 121, 167],
    [0, 114, 178],
    [200, 190, 40],
    [140, 100, 220],
];

/// An oscillator's map of periods.
///
/// ```
/// use glidr::{Pattern, PeriodMap, Theme};
///
/// let map = PeriodMap::new(&Pattern::load("blinker")?.identify()?, Theme::Light)?;
/// assert_eq!(Vec::from_iter(map.key.iter().map(|&(period, _)| period)), [1, 2]);
/// assert_eq!(map.pattern.population(), 5u32.into());
/// # Ok::<(), glidr::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PeriodMap {
    /// It has a state for each period, in a rule with those colours, and can be drawn like any pattern.
    pub pattern: Pattern,
    /// Each period that some cell has, from the shortest, with its red, green and blue. The stator's is 1.
    pub key: Vec<(u64, [u8; 3])>,
}

impl PeriodMap {
    /// Fails unless the identity is an oscillator's.
    pub fn new(identity: &Identity, theme: Theme) -> Result<Self> {
        let Some(oscillation) = &identity.oscillation else {
            let cause = format!("only an oscillator has a map of periods, and this is `{}`", identity.kind);
            return Err(Error::unsupported(cause));
        };
        let mut states: BTreeMap<u64, u8> =
            oscillation.cell_periods.iter().map(|&(_, period)| (period, 0)).collect();
        if states.len() > usize::from(u8::MAX) {
            return Err(Error::too_large("a map shows at most 255 periods"));
        }
        let plain = theme.palette(&Rule::default()).states;
        let mut key = Vec::new();
        for (rank, (&period, state)) in (0..states.len()).rev().zip(&mut states) {
            let darkened = |part: u8| (f32::from(part) * 0.7f32.powi((rank / HUES.len()) as i32)) as u8;
            key.push((period, if period == 1 { plain[1] } else { HUES[rank % HUES.len()].map(darkened) }));
            *state = key.len() as u8;
        }

        let colours = [plain[0]].into_iter().chain(key.iter().map(|&(_, colour)| colour));
        let rule = motionless_rule(&colours.collect::<Vec<_>>(), identity.outcome.rule().lattice())?;
        let cells = oscillation.cell_periods.iter().map(|&([x, y], period)| (x, y, states[&period]));
        let cells = Cells::Rows(oscillation.origin.clone(), Rows::from_cells(rule.planes(), cells.collect()));
        Ok(Self { pattern: Pattern::new(cells, rule, 0u32.into(), Notes::default()), key })
    }
}

/// A table with no transitions, and these colours.
fn motionless_rule(colours: &[Colour], lattice: Lattice) -> Result<Rule> {
    let neighbourhood = if lattice == Lattice::Hexagonal { "hexagonal" } else { "Moore" };
    let mut text = format!(
        "x = 0, y = 0, rule = Periods\n!\n@RULE Periods\n@TABLE\nn_states:{}\nneighborhood:{neighbourhood}\n\
         symmetries:none\n@COLORS\n",
        colours.len()
    );
    for (state, [red, green, blue]) in colours.iter().enumerate() {
        text += &format!("{state} {red} {green} {blue}\n");
    }
    Ok(text.parse::<Pattern>()?.rule().clone())
}
