//! Gliders by direction, lane and timing.

use std::str::FromStr;

use super::{Cells, Notes, Pattern, Rows};
use crate::base::error::{Error, Result};
use crate::base::message::quoted;
use crate::rule::Rule;

/// The cells of a glider that flies south-east, in four generations.
const PHASES: [[[i64; 2]; 5]; 4] = [
    [[1, 0], [2, 1], [0, 2], [1, 2], [2, 2]],
    [[0, 1], [2, 1], [1, 2], [2, 2], [1, 3]],
    [[2, 1], [0, 2], [2, 2], [1, 3], [2, 3]],
    [[1, 1], [2, 2], [3, 2], [1, 3], [2, 3]],
];

/// Where a glider flies. It is read from `NW`, `NE`, `SW` or `SE`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    /// Up and left.
    NorthWest,
    /// Up and right.
    NorthEast,
    /// Down and left.
    SouthWest,
    /// Down and right.
    SouthEast,
}

impl Direction {
    /// All four.
    pub const ALL: [Self; 4] = [Self::SouthEast, Self::SouthWest, Self::NorthEast, Self::NorthWest];

    fn signs(self) -> [i64; 2] {
        match self {
            Self::NorthWest => [-1, -1],
            Self::NorthEast => [1, -1],
            Self::SouthWest => [-1, 1],
            Self::SouthEast => [1, 1],
        }
    }

    /// The cells of [`Pattern::glider`].
    pub(crate) fn glider_cells(self, lane: i32, timing: i32) -> [[i64; 2]; 5] {
        let [right, down] = self.signs();
        let flown = i64::from(timing.div_euclid(4));
        PHASES[timing.rem_euclid(4) as usize]
            .map(|[x, y]| [right * (x + flown + i64::from(lane)), down * (y + flown)])
    }
}

impl FromStr for Direction {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match &*text.to_ascii_uppercase() {
            "NW" => Ok(Self::NorthWest),
            "NE" => Ok(Self::NorthEast),
            "SW" => Ok(Self::SouthWest),
            "SE" => Ok(Self::SouthEast),
            _ => Err(Error::invalid(format!("{} is not a direction; write NW, NE, SW or SE", quoted(text)))),
        }
    }
}

impl Pattern {
    /// A glider in Conway's rule. The one that flies south-east is `bo$2bo$3o!` with its corner at (`lane`, 0), as it
    /// is `timing` generations later, or earlier if that is negative. The others are its mirror images in the axes.
    ///
    /// ```
    /// use glidr::{Direction, Pattern};
    ///
    /// let incoming = Pattern::glider(Direction::NorthWest, 3, -41);
    /// assert_eq!(incoming.advance(41)?, Pattern::glider(Direction::NorthWest, 3, 0));
    /// # Ok::<(), glidr::Error>(())
    /// ```
    pub fn glider(direction: Direction, lane: i32, timing: i32) -> Self {
        let cells = direction.glider_cells(lane, timing).map(|[x, y]| (x, y, 1));
        let cells = Cells::Rows(Default::default(), Rows::from_cells(1, cells.into()));
        Self::new(cells, Rule::default(), 0u32.into(), Notes::default())
    }
}
