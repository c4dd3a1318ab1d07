//! Which of the eight cells round a cell a 3x3 rule sees.

use glidr_kernel::bits::ones;
use glidr_kernel::logic::{Neighbourhood, offset_of_bit};

use crate::rule::Lattice;

#[derive(Clone, Copy, PartialEq)]
pub(in crate::rule) enum Neighbours {
    Moore,
    Hexagonal,
    VonNeumann,
}

impl Neighbours {
    /// Their bits in a case.
    pub(super) fn mask(self) -> usize {
        match self {
            Self::Moore => 0b111_101_111,
            Self::Hexagonal => 0b110_101_011,
            Self::VonNeumann => 0b010_101_010,
        }
    }

    pub(super) fn suffix(self) -> &'static str {
        match self {
            Self::Moore => "",
            Self::Hexagonal => "H",
            Self::VonNeumann => "V",
        }
    }

    /// The dx and dy of each.
    pub fn offsets(self) -> impl Iterator<Item = (i64, i64)> {
        ones(self.mask() as u64).map(offset_of_bit)
    }

    /// With the cell itself.
    pub fn neighbourhood(self) -> Neighbourhood {
        Neighbourhood::from_cells(self.offsets().chain([(0, 0)]).map(|(dx, dy)| (dx, dy, 1)))
    }

    pub fn lattice(self) -> Lattice {
        if self == Self::Hexagonal { Lattice::Hexagonal } else { Lattice::Square }
    }
}
