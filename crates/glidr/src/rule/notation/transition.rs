//! The transitions of isotropic rules, such as `B3a`.

use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use glidr_kernel::logic::{CENTRE, Map};

use super::Neighbours;
use super::letters::{letter_index, letters};
use crate::base::error::{Error, Result};
use crate::base::message::quoted;

/// A birth or a survival on one arrangement of neighbours, in any orientation. An isotropic rule is a set of these.
///
/// It is written in Hensel's notation: `B3a`, `S4k`, and with no letter `B0`, `S0`, `B8` and `S8`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Transition(u8);

/// Whether the cell is alive, how many neighbours are, and where their letter stands.
type NeighbourClass = (bool, usize, usize);

fn arrangement_of(case: usize) -> NeighbourClass {
    let neighbours = (case & !CENTRE).count_ones() as usize;
    (case & CENTRE != 0, neighbours, letter_index(Neighbours::Moore, case).into())
}

/// One case of each transition, in their order.
static EXAMPLES: LazyLock<Vec<usize>> = LazyLock::new(|| {
    let mut cases = Vec::from_iter(0..Map::CASES);
    cases.sort_by_key(|&case| arrangement_of(case));
    cases.dedup_by_key(|case| arrangement_of(*case));
    cases
});

impl Transition {
    /// How many there are.
    pub const COUNT: usize = 102;

    /// The births and then the survivals, each by the number of neighbours and then by letter.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..Self::COUNT as u8).map(Self)
    }

    pub(crate) fn of_case(case: usize) -> Self {
        Self(EXAMPLES.partition_point(|&example| arrangement_of(example) < arrangement_of(case)) as u8)
    }

    /// Its place among [all](Self::all).
    pub(crate) fn index(self) -> usize {
        self.0.into()
    }

    pub(in crate::rule) fn example(self) -> usize {
        EXAMPLES[self.index()]
    }
}

impl fmt::Display for Transition {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (is_alive, neighbours, letter) = arrangement_of(self.example());
        let letter = String::from_iter(letters(Neighbours::Moore, neighbours).nth(letter));
        out.pad(&format!("{}{neighbours}{letter}", if is_alive { 'S' } else { 'B' }))
    }
}

impl fmt::Debug for Transition {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

impl FromStr for Transition {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        static NAMES: LazyLock<Vec<String>> =
            LazyLock::new(|| Transition::all().map(|each| each.to_string()).collect());
        let named = Self::all().find(|each| NAMES[each.index()].eq_ignore_ascii_case(text));
        named.ok_or_else(|| {
            Error::invalid(format!("{} is not a transition; write one like B3a, S4k or S8", quoted(text)))
        })
    }
}
