//! Bounded grids: the part of a rule string after the colon.
//!
//! Coordinates here count from the grid's top-left cell, which users see at (-⌊w/2⌋, -⌊h/2⌋).

use std::fmt;

use crate::error::{Error, Result, quoted};

const LONGEST_SIDE: i64 = 2_000_000_000;

/// What lies beyond a pair of opposite edges.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Join {
    /// Dead cells.
    #[default]
    Wall,
    /// The opposite edge, moved along itself by `shift`.
    Straight { shift: i64 },
    /// The opposite edge reversed, then moved back by `shift`.
    Twisted { shift: i64 },
    /// The edge next to it: top meets left, and bottom meets right.
    Adjacent,
}

/// The shape of the universe. Index 0 is about x and the left and right edges, index 1 about y.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Topology {
    /// `None` is an infinite side.
    pub sides: [Option<i64>; 2],
    pub joins: [Join; 2],
}

impl Topology {
    pub fn is_unbounded(&self) -> bool {
        self.sides == [None, None]
    }

    /// Width and height, if both are finite.
    pub fn size(&self) -> Option<[i64; 2]> {
        Some([self.sides[0]?, self.sides[1]?])
    }

    /// Where users see the top-left cell; 0 along an infinite side.
    pub fn corner(&self) -> [i64; 2] {
        self.sides.map(|side| -(side.unwrap_or(0) / 2))
    }

    /// Whether the edges are walls, or meet without a shift or a twist.
    pub fn is_plain(&self) -> bool {
        self.joins.iter().all(|join| matches!(join, Join::Wall | Join::Straight { shift: 0 }))
    }

    /// The cell of the grid that is seen at (x, y), or `None` behind a wall.
    /// Twisted and adjacent joins are defined only up to one cell from the grid.
    #[inline]
    pub fn locate(&self, x: i64, y: i64) -> Option<(i64, i64)> {
        if self.is_unbounded() {
            return Some((x, y));
        }
        let mut at = [x, y];
        let beyond =
            |at: [i64; 2], axis: usize| self.sides[axis].is_some_and(|side| !(0..side).contains(&at[axis]));
        if let Some([width, height]) = self.size().filter(|_| beyond(at, 0) && beyond(at, 1)) {
            // Where corners are singular, a corner cell is its own diagonal neighbour.
            if matches!(self.joins, [Join::Adjacent, _] | [Join::Twisted { .. }, Join::Twisted { .. }]) {
                return Some((x.clamp(0, width - 1), y.clamp(0, height - 1)));
            }
        }
        // A shift can push a cell over the other pair of edges, hence the third turn.
        for axis in [0, 1, 0] {
            let Some(side) = self.sides[axis].filter(|_| beyond(at, axis)) else { continue };
            let (across, along) = (at[axis], at[1 - axis]);
            (at[axis], at[1 - axis]) = match self.joins[axis] {
                Join::Wall => return None,
                Join::Straight { shift } => {
                    (across.rem_euclid(side), along + shift * across.div_euclid(side))
                }
                Join::Twisted { shift } => {
                    (across.rem_euclid(side), self.sides[1 - axis]? - 1 - along - shift)
                }
                Join::Adjacent => (along, across.clamp(0, side - 1)),
            };
        }
        Some((at[0], at[1]))
    }

    /// Reads what follows the colon, such as `T30,20`, `T30+5,20`, `K30*,20` or `S30`.
    pub fn parse(text: &str) -> Result<Self> {
        let refuse = |why: &str| Error::invalid(format!("the grid {} {why}", quoted(text)));
        let mut letters = text.chars();
        let kind = letters.next().map(|letter| letter.to_ascii_uppercase());
        let malformed = || refuse("is malformed; write it like T100,80 (torus) or P100,80 (plane)");
        let (first, second) = letters.as_str().split_once(',').unzip();
        let width = Side::parse(first.unwrap_or(letters.as_str())).ok_or_else(malformed)?;
        let height = second.map_or(Some(Side { length: width.length, ..Side::default() }), Side::parse);
        let both = [width, height.ok_or_else(malformed)?];
        if both.iter().any(|side| side.length > LONGEST_SIDE) {
            return Err(refuse("has a side longer than 2,000,000,000"));
        }
        let sides = both.map(|side| (side.length > 0).then_some(side.length));
        let (starred, shifted) = (both.map(|side| side.starred), both.map(|side| side.shift != 0));
        let (finite, bare) = (!sides.contains(&None), starred == [false; 2] && shifted == [false; 2]);
        // A mark on the width is about the top and bottom edges, which are that long.
        let joins = match kind {
            Some('P') if bare => [Join::Wall; 2],
            Some('T') if bare || (finite && starred == [false; 2] && shifted != [true; 2]) => {
                [both[1], both[0]].map(|side| Join::Straight { shift: side.shift % side.length.max(1) })
            }
            Some('K') if finite && starred != [true; 2] && !shifted[usize::from(starred[0])] => {
                let twisted = both[usize::from(!starred[0])];
                let mut joins = [Join::Straight { shift: 0 }; 2];
                let shift = (twisted.shift != 0 && twisted.length % 2 == 0).into();
                joins[usize::from(starred[0])] = Join::Twisted { shift };
                joins
            }
            Some('C') if finite && bare => [Join::Twisted { shift: 0 }; 2],
            Some('S') if finite && bare && sides[0] == sides[1] => [Join::Adjacent; 2],
            Some('P' | 'T' | 'K' | 'C' | 'S') => {
                return Err(refuse(
                    "is not possible: only P and T may have an infinite (0) side, only T and K one shift, \
                     only K one star, on its shifted side, and S is square",
                ));
            }
            _ => {
                return Err(refuse(
                    "must start with P (plane), T (torus), K (Klein bottle), C (cross-surface) or S (sphere)",
                ));
            }
        };
        Ok(if sides == [None, None] { Self::default() } else { Self { sides, joins } })
    }
}

#[derive(Clone, Copy, Default)]
struct Side {
    length: i64,
    starred: bool,
    shift: i64,
}

impl Side {
    fn parse(text: &str) -> Option<Self> {
        let (length, marks) = text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
        let shift = marks.strip_prefix('*').unwrap_or(marks);
        Some(Self {
            length: if length.is_empty() { 0 } else { length.parse().unwrap_or(i64::MAX) },
            starred: marks.starts_with('*'),
            shift: if shift.is_empty() {
                0
            } else {
                shift.parse().ok().filter(|_| shift.starts_with(['+', '-']))?
            },
        })
    }
}

/// The suffix of a canonical rule string, with its colon; nothing for the unbounded plane.
impl fmt::Display for Topology {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let [width, height] = self.sides.map(|side| side.unwrap_or(0));
        let marks = self.joins.map(|join| match join {
            Join::Straight { shift } if shift != 0 => format!("{shift:+}"),
            Join::Twisted { shift } => ["*", "*+1"][usize::from(shift != 0)].into(),
            _ => String::new(),
        });
        let letter = match self.joins {
            _ if self.is_unbounded() => return Ok(()),
            [Join::Adjacent, _] => return write!(out, ":S{width}"),
            [Join::Twisted { .. }, Join::Twisted { .. }] => return write!(out, ":C{width},{height}"),
            [Join::Wall, _] => 'P',
            [Join::Straight { .. }, Join::Straight { .. }] => 'T',
            _ => 'K',
        };
        write!(out, ":{letter}{width}{},{height}{}", marks[1], marks[0])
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

    #[test]
    fn edges_meet_as_in_golly() {
        for (grid, outside, inside) in [
            ("P8,6", (8, 0), None),
            ("T8,6", (-1, -1), Some((7, 5))),
            ("T8,0", (8, -100), Some((0, -100))),
            ("T8+3,6", (6, 6), Some((1, 0))),
            ("T8+3,6", (3, -1), Some((0, 5))),
            ("T8,6+2", (8, 5), Some((0, 1))),
            ("K8*,6", (1, 6), Some((6, 0))),
            ("K8*+1,6", (7, -1), Some((7, 5))),
            ("K8,6*", (-1, 0), Some((7, 5))),
            ("C8,6", (-1, 6), Some((0, 5))),
            ("S8", (3, -1), Some((0, 3))),
            ("S8", (8, 2), Some((2, 7))),
        ] {
            assert_eq!(Topology::parse(grid).unwrap().locate(outside.0, outside.1), inside, "{grid}");
        }
    }
}
