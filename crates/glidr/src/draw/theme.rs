//! Colours.

use std::fmt;
use std::str::FromStr;

use crate::base::error::{Error, Result};
use crate::base::message::quoted;
use crate::rule::{Colour, Rule, blend};

/// The colours that a theme is made of.
struct Scheme {
    background: Colour,
    live: Colour,
    /// States from 2 on fade from the one to the other.
    first_dying: Colour,
    last_dying: Colour,
    /// For the emptiest squares that have any cells, in a view from afar.
    sparse: Colour,
}

const LIGHT: Scheme = Scheme {
    background: [251, 250, 247],
    live: [23, 37, 63],
    first_dying: [214, 51, 108],
    last_dying: [250, 204, 130],
    sparse: [150, 180, 220],
};

const DARK: Scheme = Scheme {
    background: [14, 17, 23],
    live: [153, 246, 228],
    first_dying: [251, 146, 60],
    last_dying: [92, 40, 120],
    sparse: [26, 86, 120],
};

/// Lines are the background with this share of grey.
const GREY: Colour = [128; 3];
const LINE_STRENGTH: f32 = 0.2;
/// Under a rule with colours of its own, sparse squares are the background with this share of state 1.
const SPARSE_STRENGTH: f32 = 0.35;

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
    const ALL: [Self; 2] = [Self::Light, Self::Dark];

    /// A rule's own colours were chosen for a dark ground, so they get one in either theme.
    pub fn palette(self, rule: &Rule) -> Palette {
        let own_colours = rule.colours();
        let scheme = if self == Self::Light && own_colours.is_empty() { LIGHT } else { DARK };
        let colour_of = |state| match own_colours.get(&state) {
            Some(&own) => own,
            None => scheme.colour_of(state, rule.states()),
        };
        let background = colour_of(0);
        let live = colour_of(1);
        let sparse =
            if own_colours.is_empty() { scheme.sparse } else { blend(background, live, SPARSE_STRENGTH) };
        Palette {
            states: (0..rule.states()).map(colour_of).collect(),
            shades: shades(background, sparse, live),
            lines: blend(background, GREY, LINE_STRENGTH),
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Light => "light",
            Self::Dark => "dark",
        }
    }
}

impl Scheme {
    fn colour_of(&self, state: usize, state_count: usize) -> Colour {
        const FIRST_DYING_STATE: usize = 2;
        match state {
            0 => self.background,
            1 => self.live,
            _ => {
                let age = state - FIRST_DYING_STATE;
                let greatest_age = state_count - 1 - FIRST_DYING_STATE;
                blend(self.first_dying, self.last_dying, age as f32 / greatest_age.max(1) as f32)
            }
        }
    }
}

/// A colour for each value of a sample: 0 is an empty square, 1 the sparsest and 255 the densest.
fn shades(empty: Colour, sparsest: Colour, densest: Colour) -> Vec<Colour> {
    let mut shades = vec![empty];
    for sample in 1..=u8::MAX {
        shades.push(blend(sparsest, densest, f32::from(sample - 1) / f32::from(u8::MAX - 1)));
    }
    shades
}

/// `light` or `dark`.
impl fmt::Display for Theme {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(self.name())
    }
}

impl FromStr for Theme {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::ALL
            .into_iter()
            .find(|theme| theme.name().eq_ignore_ascii_case(text))
            .ok_or_else(|| Error::invalid(format!("{} is not a theme; choose light or dark", quoted(text))))
    }
}

pub(super) struct SampleColours {
    /// For each value of a sample.
    pub(super) samples: Vec<Colour>,
    /// For the lines between cells, if there are to be any.
    pub(super) lines: Option<Colour>,
}

#[cfg(test)]
mod tests {
    use super::*;

    fn palette(theme: Theme, rule: &str) -> Palette {
        theme.palette(&rule.parse().unwrap())
    }

    #[test]
    fn a_rule_keeps_its_own_colours_in_both_themes() {
        assert_eq!(palette(Theme::Light, "WireWorld"), palette(Theme::Dark, "WireWorld"));
        assert_eq!(palette(Theme::Light, "WireWorld").states.len(), 4);
        assert_ne!(palette(Theme::Light, "Life"), palette(Theme::Dark, "Life"));
    }

    #[test]
    fn a_theme_is_read_from_its_name() {
        for theme in Theme::ALL {
            assert_eq!(theme.to_string().to_uppercase().parse::<Theme>().unwrap(), theme);
        }
    }
}
