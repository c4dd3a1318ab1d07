//! What the user knows of an answer already.

use std::fmt;
use std::str::FromStr;

use super::periodic::Limits;
use super::{Motion, Place, Template};
use crate::base::error::{Error, Result};
use crate::base::message::quoted;
use crate::identify::symmetry::SymmetryGroup;
use crate::io::load::soup::Symmetry;

/// The symmetry that an answer must have. As text it is `none`, `mirror`, `glide`, or the name of a [`Symmetry`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum WantedSymmetry {
    /// Any will do.
    #[default]
    Any,
    /// Left to right. In a room of odd width the axis is a column, and in an even one it lies between two.
    Mirror,
    /// After half of its period, a ship is its own mirror image.
    Glide,
    /// At least this one, of the 16 on squares. It lies about the middle of the picture, or else of the given pattern.
    Named(Symmetry),
}

const WORDS: [(&str, WantedSymmetry); 3] =
    [("none", WantedSymmetry::Any), ("mirror", WantedSymmetry::Mirror), ("glide", WantedSymmetry::Glide)];

impl From<Symmetry> for WantedSymmetry {
    fn from(symmetry: Symmetry) -> Self {
        if symmetry == Symmetry::default() { Self::Any } else { Self::Named(symmetry) }
    }
}

impl FromStr for WantedSymmetry {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let is_on_squares = |symmetry: &Symmetry| SymmetryGroup::orientations_of(*symmetry).is_some();
        let word =
            WORDS.into_iter().find(|(word, _)| word.eq_ignore_ascii_case(text)).map(|(_, wanted)| wanted);
        word.or_else(|| text.parse().ok().filter(is_on_squares).map(Self::from)).ok_or_else(|| {
            let names = Symmetry::names().filter(|name| name.parse().as_ref().is_ok_and(is_on_squares));
            let choices = Vec::from_iter(WORDS.map(|(word, _)| word).into_iter().chain(names)).join(", ");
            Error::invalid(format!(
                "{} is not a symmetry that can be sought; choose from {choices}",
                quoted(text)
            ))
        })
    }
}

impl fmt::Display for WantedSymmetry {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Named(symmetry) => symmetry.fmt(out),
            _ => out.pad(WORDS.iter().find(|(_, wanted)| wanted == self).map_or("", |(word, _)| word)),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Constraints {
    pub symmetry: WantedSymmetry,
    pub most_cells: Option<usize>,
    pub like: Option<Template>,
}

impl Constraints {
    /// The same as limits on the room, if they are no more than that. Then the searches by rows and cells can take them.
    pub fn as_limits(&self, limits: Limits, motion: Motion) -> Option<Limits> {
        if self.most_cells.is_some() || self.like.is_some() {
            return None;
        }
        match self.symmetry {
            WantedSymmetry::Any => Some(limits),
            WantedSymmetry::Mirror => Some(Limits { is_mirrored: true, ..limits }),
            // A ship's mirror can only lie along its way.
            WantedSymmetry::Named(symmetry) if motion.dx == 0 && motion.dy > 0 => {
                let is_even =
                    ["D2_+1", "D2_+2"].iter().position(|&name| name.parse().ok() == Some(symmetry))? == 1;
                let width = limits
                    .width
                    .map(|width| width.saturating_sub(u32::from(width.is_multiple_of(2) != is_even)));
                (width != Some(0)).then_some(Limits {
                    width,
                    is_mirrored: true,
                    is_even: Some(is_even),
                    ..limits
                })
            }
            _ => None,
        }
    }

    /// The ways in which the symmetry of each generation can lie. With none it is the group that moves nothing.
    pub fn groups(&self) -> Result<Vec<SymmetryGroup>> {
        let named = match self.symmetry {
            WantedSymmetry::Mirror => return Ok(vec![SymmetryGroup::mirror()]),
            WantedSymmetry::Named(symmetry) => symmetry,
            WantedSymmetry::Glide | WantedSymmetry::Any => Symmetry::default(),
        };
        SymmetryGroup::orientations_of(named).ok_or_else(|| {
            Error::unsupported(format!(
                "{named} is a kind of soup; a search takes the 16 symmetries from C1 to D8_4"
            ))
        })
    }

    /// Those of the groups that can lie about the middle of the picture, and that middle, doubled.
    pub fn groups_about(&self, like: &Template) -> Result<(Vec<SymmetryGroup>, Place)> {
        let [width, height] = like.size();
        let centre = [width - 1, height - 1];
        let mut groups = self.groups()?;
        groups.retain(|group| group.can_have_centre(centre));
        if groups.is_empty() {
            return Err(Error::invalid(format!(
                "the symmetry lies about the middle of the picture, which {width}x{height} cells do not allow; add a row or a column"
            )));
        }
        Ok((groups, centre))
    }
}
