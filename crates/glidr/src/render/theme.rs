//! Colours.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result, quoted};
use crate::rule::{Colour, Rule, blend};

/// The colours of a picture, where its rule has none of its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Theme {
    /// Dark cells on paper.
    #[default]
    Light,
    /// Bright cells at night.
    Dark,
}

/// The colours for one rule, each as red, green and blue.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Palette {
    /// For each state, and so for the samples of a [`Frame`](crate::Frame) of scale 0.
    pub states: Vec<[u8; 3]>,
    /// For the 256 values of a sample at any other scale.
    pub shades: Vec<[u8; 3]>,
    /// For the lines between cells.
    pub lines: [u8; 3],
}

impl Theme {
    /// A rule's own colours were chosen for a dark ground, so they get one in either theme.
    pub fn palette(self, rule: &Rule) -> Palette {
        let own = rule.colours();
        let (ground, live, dying, faint): (Colour, _, _, _) = match self {
            Self::Light if own.is_empty() => {
                ([251, 250, 247], [23, 37, 63], [[214, 51, 108], [250, 204, 130]], [150, 180, 220])
            }
            _ => ([14, 17, 23], [153, 246, 228], [[251, 146, 60], [92, 40, 120]], [26, 86, 120]),
        };
        let usual = |state: usize| match state {
            0 => ground,
            1 => live,
            _ => {
                blend(dying[0], dying[1], (state - 2) as f32 / rule.states().saturating_sub(3).max(1) as f32)
            }
        };
        let states: Vec<_> = (0..rule.states())
            .map(|state| own.get(&state).copied().unwrap_or_else(|| usual(state)))
            .collect();
        let (faint, live) =
            if own.is_empty() { (faint, live) } else { (blend(states[0], states[1], 0.35), states[1]) };
        let shades = (0..255u8).map(|shade| blend(faint, live, f32::from(shade) / 254.0));
        Palette {
            shades: [states[0]].into_iter().chain(shades).collect(),
            lines: blend(states[0], [128; 3], 0.2),
            states,
        }
    }
}

/// `light` or `dark`.
impl fmt::Display for Theme {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(["light", "dark"][*self as usize])
    }
}

impl FromStr for Theme {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let named =
            [Self::Light, Self::Dark].into_iter().find(|theme| theme.to_string().eq_ignore_ascii_case(text));
        named.ok_or_else(|| Error::invalid(format!("{} is not a theme; choose light or dark", quoted(text))))
    }
}
