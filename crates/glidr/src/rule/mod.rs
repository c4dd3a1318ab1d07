//! Rules: how a cell's next state follows from its neighbourhood, and on what grid.

mod topology;

use std::fmt;
use std::str::FromStr;

pub(crate) use topology::{Join, Topology};

use crate::error::{Error, Result, quoted};

/// A rule and the grid that it runs on. The default is Conway's, `B3/S23`, on the unbounded plane.
///
/// ```
/// let rule: glidr::Rule = "23/36:t100".parse()?;
/// assert_eq!(rule.to_string(), "B36/S23:T100,100");
/// # Ok::<(), glidr::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Rule {
    counts: Totalistic,
    topology: Topology,
}

/// A two-state rule that only counts the eight neighbours. Bit n is about a count of n.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Totalistic {
    pub birth: u16,
    pub survival: u16,
}

impl Totalistic {
    pub const LIFE: Self = Self { birth: 1 << 3, survival: 1 << 2 | 1 << 3 };

    pub fn lives(self, alive: bool, neighbours: u8) -> bool {
        neighbours <= 8 && (if alive { self.survival } else { self.birth }) >> neighbours & 1 == 1
    }
}

impl Rule {
    /// How many states a cell can have, the dead state included.
    pub fn states(&self) -> usize {
        2
    }

    /// How many bits hold a cell's state.
    pub(crate) fn planes(&self) -> usize {
        (self.states() - 1).ilog2() as usize + 1
    }

    /// How far a cell sees.
    pub(crate) fn range(&self) -> usize {
        1
    }

    pub(crate) fn totalistic(&self) -> Option<Totalistic> {
        Some(self.counts)
    }

    /// Whether Golly expects this rule's macrocell files to have 8x8 leaves.
    pub(crate) fn has_picture_leaves(&self) -> bool {
        self.states() == 2
    }

    pub(crate) fn topology(&self) -> &Topology {
        &self.topology
    }
}

impl Default for Rule {
    fn default() -> Self {
        Self { counts: Totalistic::LIFE, topology: Topology::default() }
    }
}

impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let compact: String = text.split_whitespace().collect();
        let (name, grid) = compact.split_once(':').unwrap_or((&compact, "P"));
        let unknown = || Error::invalid(format!("{} is not a rule; write it like B3/S23", quoted(text)));
        let lettered = name.contains(['B', 'b', 'S', 's']);
        let (mut halves, mut half) = ([0; 2], usize::from(!lettered));
        for symbol in name.to_ascii_uppercase().bytes() {
            match symbol {
                b'B' => half = 0,
                b'S' => half = 1,
                b'/' => half = 1 - half,
                b'0'..=b'8' => halves[half] |= 1 << (symbol - b'0'),
                _ => return Err(unknown()),
            }
        }
        if halves[0] & 1 == 1 {
            return Err(Error::unsupported(format!("{}: rules with B0 are not supported", quoted(text))));
        }
        Ok(Self {
            counts: Totalistic { birth: halves[0], survival: halves[1] },
            topology: Topology::parse(grid)?,
        })
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let digits =
            |set: u16| (0..=8).filter(|n| set >> n & 1 == 1).map(|n| n.to_string()).collect::<String>();
        write!(out, "B{}/S{}{}", digits(self.counts.birth), digits(self.counts.survival), self.topology)
    }
}
