//! Catagolue's soups: 16x16 cells from the SHA-256 of a seed, perhaps with turned or mirrored copies.

use std::fmt;
use std::str::FromStr;

use sha2::{Digest, Sha256};

use crate::error::{Error, Result, quoted};
use crate::pattern::Rows;

/// The symmetry of a soup, by Catagolue's name: `C1` (none), `C2_1`, `C2_2`, `C2_4`, `C4_1`, `C4_4`,
/// `D2_+1`, `D2_+2`, `D2_x`, `D4_+1`, `D4_+2`, `D4_+4`, `D4_x1`, `D4_x4`, `D8_1` or `D8_4`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Symmetry(usize);

/// For the copies to the left and above: 15 where they share a line with the first square, 16 where
/// they abut, 0 where there are none.
const SYMMETRIES: [(&str, [i64; 2]); 16] = [
    ("C1", [0, 0]),
    ("C2_1", [15, 15]),
    ("C2_2", [16, 15]),
    ("C2_4", [16, 16]),
    ("C4_1", [15, 15]),
    ("C4_4", [16, 16]),
    ("D2_+1", [0, 15]),
    ("D2_+2", [0, 16]),
    ("D2_x", [0, 0]),
    ("D4_+1", [15, 15]),
    ("D4_+2", [16, 15]),
    ("D4_+4", [16, 16]),
    ("D4_x1", [15, 15]),
    ("D4_x4", [16, 16]),
    ("D8_1", [15, 15]),
    ("D8_4", [16, 16]),
];

impl FromStr for Symmetry {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        SYMMETRIES.iter().position(|(name, _)| name.eq_ignore_ascii_case(text)).map(Self).ok_or_else(|| {
            let names = SYMMETRIES.map(|(name, _)| name).join(", ");
            Error::invalid(format!("{} is not a symmetry; choose from {names}", quoted(text)))
        })
    }
}

impl fmt::Display for Symmetry {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(SYMMETRIES[self.0].0)
    }
}

/// The soup, with its square's corner at (0, 0).
pub(crate) fn rows(seed: &str, symmetry: Symmetry, planes: usize) -> Rows {
    let digest = Sha256::digest(seed);
    let square: [u16; 16] =
        std::array::from_fn(|y| u16::from_be_bytes([digest[2 * y], digest[2 * y + 1]]).reverse_bits());
    let (name, [left, up]) = SYMMETRIES[symmetry.0];
    if name == "C1" {
        let mut rows = Rows::new(planes);
        (0..).zip(square).for_each(|(y, row)| rows.put(0, y, &[row.into()]));
        return rows;
    }
    let is_alive = |x: i64, y: i64| square[y as usize] >> x & 1 == 1;
    let mut cells = Vec::new();
    for (x, y) in (0..256).map(|index| (index % 16, index / 16)) {
        // The cell of the first square and its half turn, and of the two squares beside them.
        let (upper, lower) = (is_alive(x.max(y), x.min(y)), is_alive(x.min(y), x.max(y)));
        let (first, beside) = match name {
            "D4_x1" | "D4_x4" => (upper, lower),
            "D2_x" | "D8_1" | "D8_4" => (upper, upper),
            "C4_1" | "C4_4" => (is_alive(x, y), is_alive(y, x)),
            // Seeds of this form were first searched before the others were turned.
            "C2_2" if !seed.starts_with("l_") => (is_alive(y, x), false),
            _ => (is_alive(x, y), is_alive(x, y) && !name.starts_with("C2")),
        };
        let (mirrored_x, mirrored_y) = (15 - x - left, 15 - y - up);
        let copies = [
            (x, y, first),
            (x, mirrored_y, beside && up > 0),
            (mirrored_x, y, beside && left > 0),
            (mirrored_x, mirrored_y, first && left > 0),
        ];
        cells.extend(copies.into_iter().filter(|copy| copy.2).map(|(x, y, _)| (x, y, 1)));
    }
    Rows::from_cells(planes, cells)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::identity::symmetry;
    use crate::analysis::shape::Shape;

    #[test]
    fn each_soup_has_the_symmetry_that_it_is_named_for() {
        for (name, _) in SYMMETRIES {
            assert_eq!(symmetry(&Shape::from_rows(&rows("seed", name.parse().unwrap(), 1))), name);
        }
    }
}
