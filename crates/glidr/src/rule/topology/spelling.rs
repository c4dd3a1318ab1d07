//! How grids are written: a letter, a width and a height, each perhaps with a star and a shift.
//!
//! The marks on the width are about the top and bottom edges, which are that long, and so about the
//! join along y. Those on the height are about the join along x.

use std::fmt;

use super::{Join, Topology};
use crate::base::error::{Error, Result};
use crate::base::message::quoted;

const LONGEST_SIDE: i64 = 2_000_000_000;

const UNSHIFTED: Join = Join::Straight { shift: 0 };

impl Topology {
    /// Reads what follows the colon, such as `T30,20`, `T30+5,20`, `K30*,20` or `S30`.
    pub fn parse(text: &str) -> Result<Self> {
        let refuse = |why: &str| Err(Error::invalid(format!("the grid {} {why}", quoted(text))));
        let mut symbols = text.chars();
        let letter = symbols.next().map(|letter| letter.to_ascii_uppercase());
        let Some([width, height]) = read_sides(symbols.as_str()) else {
            return refuse("is malformed; write it like T100,80 (torus) or P100,80 (plane)");
        };
        if width.length.max(height.length) > LONGEST_SIDE {
            return refuse("has a side longer than 2,000,000,000");
        }
        let is_bare = width.is_bare() && height.is_bare();
        let is_finite = width.length > 0 && height.length > 0;
        let joins = match letter {
            Some('P') if is_bare => Some([Join::Wall; 2]),
            Some('T') if is_bare => Some([UNSHIFTED; 2]),
            Some('T') if is_finite => joins_of_shifted_torus(width, height),
            Some('K') if is_finite => joins_of_klein_bottle(width, height),
            Some('C') if is_finite && is_bare => Some([Join::Twisted { shift: 0 }; 2]),
            Some('S') if is_finite && is_bare && width.length == height.length => Some([Join::Adjacent; 2]),
            Some('P' | 'T' | 'K' | 'C' | 'S') => None,
            _ => {
                return refuse(
                    "must start with P (plane), T (torus), K (Klein bottle), C (cross-surface) or S (sphere)",
                );
            }
        };
        let Some(joins) = joins else {
            return refuse(
                "is not possible: only P and T may have an infinite (0) side, only T and K one shift, \
                 only K one star, on its shifted side, and S is square",
            );
        };
        let sides = [width, height].map(|side| (side.length > 0).then_some(side.length));
        Ok(if sides == [None, None] { Self::default() } else { Self { sides, joins } })
    }
}

/// The width and the height. One side alone makes a square, and its marks are the width's.
fn read_sides(text: &str) -> Option<[SpelledSide; 2]> {
    if let Some((width, height)) = text.split_once(',') {
        return Some([SpelledSide::parse(width)?, SpelledSide::parse(height)?]);
    }
    let width = SpelledSide::parse(text)?;
    Some([width, SpelledSide { length: width.length, is_starred: false, shift: 0 }])
}

fn joins_of_shifted_torus(width: SpelledSide, height: SpelledSide) -> Option<[Join; 2]> {
    if width.is_starred || height.is_starred || (width.shift != 0 && height.shift != 0) {
        return None;
    }
    Some([height, width].map(|side| Join::Straight { shift: side.shift % side.length }))
}

/// With no star, it is the height that is twisted.
fn joins_of_klein_bottle(width: SpelledSide, height: SpelledSide) -> Option<[Join; 2]> {
    // On a twisted edge, Golly takes any shift as 1 if the length is even, and ignores it if not.
    let twisted =
        |side: SpelledSide| Join::Twisted { shift: (side.shift != 0 && side.length % 2 == 0).into() };
    if width.is_starred && height.is_bare() {
        Some([UNSHIFTED, twisted(width)])
    } else if width.is_bare() {
        Some([twisted(height), UNSHIFTED])
    } else {
        None
    }
}

#[derive(Clone, Copy)]
struct SpelledSide {
    /// 0 is infinite.
    length: i64,
    is_starred: bool,
    shift: i64,
}

impl SpelledSide {
    fn parse(text: &str) -> Option<Self> {
        let marks = text.trim_start_matches(|symbol: char| symbol.is_ascii_digit());
        let length = match &text[..text.len() - marks.len()] {
            "" => 0,
            digits => digits.parse().unwrap_or(i64::MAX),
        };
        let shift = match marks.strip_prefix('*').unwrap_or(marks) {
            "" => 0,
            signed if signed.starts_with(['+', '-']) => signed.parse().ok()?,
            _ => return None,
        };
        Some(Self { length, is_starred: marks.starts_with('*'), shift })
    }

    fn is_bare(self) -> bool {
        !self.is_starred && self.shift == 0
    }
}

/// The suffix of a canonical rule string, with its colon; nothing for the unbounded plane.
impl fmt::Display for Topology {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.is_unbounded() {
            return Ok(());
        }
        let [width, height] = self.sides.map(|side| side.unwrap_or(0));
        let letter = match self.joins {
            [Join::Adjacent, _] => return write!(out, ":S{width}"),
            [Join::Twisted { .. }, Join::Twisted { .. }] => return write!(out, ":C{width},{height}"),
            [Join::Wall, _] => 'P',
            [Join::Straight { .. }, Join::Straight { .. }] => 'T',
            _ => 'K',
        };
        let [height_marks, width_marks] = self.joins.map(marks_of);
        write!(out, ":{letter}{width}{width_marks},{height}{height_marks}")
    }
}

fn marks_of(join: Join) -> String {
    match join {
        Join::Wall | Join::Adjacent | Join::Straight { shift: 0 } => String::new(),
        Join::Straight { shift } => format!("{shift:+}"),
        Join::Twisted { shift: 0 } => "*".into(),
        Join::Twisted { .. } => "*+1".into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn grids_get_their_canonical_spelling() {
        for (text, canonical) in [
            ("t10", ":T10,10"),
            ("T", ""),
            ("P0,0", ""),
            ("T30,0", ":T30,0"),
            ("T30+35,20", ":T30+5,20"),
            ("T30,20-2", ":T30,20-2"),
            ("K8,6", ":K8,6*"),
            ("K8*+3,6", ":K8*+1,6"),
            ("K7*+1,6", ":K7*,6"),
            ("C8,6", ":C8,6"),
            ("S9", ":S9"),
        ] {
            assert_eq!(Topology::parse(text).unwrap().to_string(), canonical);
        }
    }

    #[test]
    fn impossible_grids_are_refused() {
        for text in [
            "",
            "X5",
            "T5,5,5",
            "T5+1,5+1",
            "T0+1,5",
            "P5*,5",
            "K5*,5*",
            "K4*,4+1",
            "K0,5",
            "S4,5",
            "T2000000001",
            "é",
        ] {
            assert!(Topology::parse(text).is_err(), "{text}");
        }
    }
}
