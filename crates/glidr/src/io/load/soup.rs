//! Catagolue's soups: 16x16 cells from the SHA-256 of a seed, perhaps with turned or mirrored copies.
//!
//! A symmetric soup is up to four squares. The first has its corner at (0, 0), and the one opposite is
//! always its half turn. The two beside them are mirror images of a second square, which the symmetry
//! derives from the same hash.
//!
//! ```text
//! +-----------------+-----------------+
//! | first, turned   | second, flipped |
//! | by half         | top to bottom   |
//! +-----------------+-----------------+    Neighbours abut, or share
//! | second, flipped | first           |    a row or a column.
//! | left to right   |                 |
//! +-----------------+-----------------+
//! ```
//!
//! Catagolue's programs hold the mirror image of all this. That makes no difference on squares, but it does on
//! hexagons, so there the soup is mirrored too.

use std::fmt;
use std::str::FromStr;

use hmac_sha256::Hash as Sha256;

use crate::base::error::{Error, Result};
use crate::base::message::quoted;
use crate::base::text::did_you_mean;
use crate::pattern::Rows;
use crate::rule::{Lattice, Rule};

const SIDE: usize = 16;

/// A soup is doubled in size at most so many times.
const MOST_INFLATIONS: usize = 6;

/// The symmetry of a pattern or the shape of a soup, by Catagolue's name.
///
/// - On squares: `C1` (none), `C2_1`, `C2_2`, `C2_4`, `C4_1`, `C4_4`, `D2_+1`, `D2_+2`, `D2_x`, `D4_+1`, `D4_+2`,
///   `D4_+4`, `D4_x1`, `D4_x4`, `D8_1` and `D8_4`. `G` may stand for `C`, and `H` for `D`.
/// - Strips: `8x32`, `4x64`, `2x128` and `1x256`.
/// - On hexagons also `D2_xo`, `C3_1`, `C6`, `D6_1`, `D6_1o` and `D12`.
///
/// Each `i` in front, as in `iC1`, makes every cell a block of four.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Symmetry {
    /// Its place among the [names](Self::names).
    index: usize,
    inflations: usize,
}

enum SoupShape {
    Squares(&'static SoupLayout),
    Strip { height: usize },
    Hexagonal(&'static Rosette),
}

/// How a square is made from the hash.
#[derive(Clone, Copy, PartialEq)]
enum SoupSquare {
    Empty,
    Plain,
    Transposed,
    /// The triangle above the diagonal, and its mirror image below.
    Upper,
    /// The triangle below the diagonal, and its mirror image above.
    Lower,
}

/// How the first square meets the squares to its left, or those above it.
#[derive(Clone, Copy)]
enum Seam {
    /// There are none.
    Absent,
    Shared,
    Abutting,
}

struct SoupLayout {
    name: &'static str,
    first: SoupSquare,
    second: SoupSquare,
    left: Seam,
    top: Seam,
}

const LAYOUTS: [SoupLayout; 16] = {
    use Seam::{Absent, Abutting, Shared};
    use SoupSquare::{Empty, Lower, Plain, Transposed, Upper};
    [
        SoupLayout { name: "C1", first: Plain, second: Empty, left: Absent, top: Absent },
        SoupLayout { name: "C2_1", first: Plain, second: Empty, left: Shared, top: Shared },
        SoupLayout { name: "C2_2", first: Transposed, second: Empty, left: Abutting, top: Shared },
        SoupLayout { name: "C2_4", first: Plain, second: Empty, left: Abutting, top: Abutting },
        SoupLayout { name: "C4_1", first: Plain, second: Transposed, left: Shared, top: Shared },
        SoupLayout { name: "C4_4", first: Plain, second: Transposed, left: Abutting, top: Abutting },
        SoupLayout { name: "D2_+1", first: Plain, second: Plain, left: Absent, top: Shared },
        SoupLayout { name: "D2_+2", first: Plain, second: Plain, left: Absent, top: Abutting },
        SoupLayout { name: "D2_x", first: Upper, second: Empty, left: Absent, top: Absent },
        SoupLayout { name: "D4_+1", first: Plain, second: Plain, left: Shared, top: Shared },
        SoupLayout { name: "D4_+2", first: Plain, second: Plain, left: Abutting, top: Shared },
        SoupLayout { name: "D4_+4", first: Plain, second: Plain, left: Abutting, top: Abutting },
        SoupLayout { name: "D4_x1", first: Upper, second: Lower, left: Shared, top: Shared },
        SoupLayout { name: "D4_x4", first: Upper, second: Lower, left: Abutting, top: Abutting },
        SoupLayout { name: "D8_1", first: Upper, second: Upper, left: Shared, top: Shared },
        SoupLayout { name: "D8_4", first: Upper, second: Upper, left: Abutting, top: Abutting },
    ]
};

/// The names of the strips, and their heights.
const STRIPS: [(&str, usize); 4] = [("8x32", 8), ("4x64", 4), ("2x128", 2), ("1x256", 1)];

/// A soup on hexagons: some squares, moved, with copies turned about (0, 0).
struct Rosette {
    layout: SoupLayout,
    shift: [i64; 2],
    copies: usize,
}

const ROSETTES: [Rosette; 6] = {
    use Seam::{Absent, Shared};
    use SoupSquare::{Empty, Plain, Upper};
    const fn one_square(name: &'static str, first: SoupSquare, copies: usize) -> Rosette {
        Rosette {
            layout: SoupLayout { name, first, second: Empty, left: Absent, top: Absent },
            shift: [-8, 8],
            copies,
        }
    }
    const fn flipped_square(name: &'static str, copies: usize) -> Rosette {
        Rosette {
            layout: SoupLayout { name, first: Empty, second: Upper, left: Absent, top: Shared },
            shift: [0, 0],
            copies,
        }
    }
    [
        flipped_square("D2_xo", 1),
        one_square("C3_1", Plain, 3),
        Rosette { shift: [0, 0], ..one_square("C6", Plain, 6) },
        one_square("D6_1", Upper, 3),
        flipped_square("D6_1o", 3),
        one_square("D12", Upper, 6),
    ]
};

fn shapes() -> impl Iterator<Item = (&'static str, SoupShape)> {
    let squares = LAYOUTS.iter().map(|layout| (layout.name, SoupShape::Squares(layout)));
    let strips = STRIPS.iter().map(|&(name, height)| (name, SoupShape::Strip { height }));
    let rosettes = ROSETTES.iter().map(|rosette| (rosette.layout.name, SoupShape::Hexagonal(rosette)));
    squares.chain(strips).chain(rosettes)
}

impl Symmetry {
    pub(crate) fn names() -> impl Iterator<Item = &'static str> {
        shapes().map(|(name, _)| name)
    }

    fn shape(self) -> (&'static str, SoupShape) {
        shapes().nth(self.index).expect("the index was found among them")
    }
}

impl FromStr for Symmetry {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let plain = text.trim_start_matches(['i', 'I']);
        let inflations = text.len() - plain.len();
        let plain = match plain.split_at_checked(1) {
            Some(("G" | "g", rest)) => format!("C{rest}"),
            Some(("H" | "h", rest)) => format!("D{rest}"),
            _ => plain.into(),
        };
        let Some(index) = Self::names().position(|name| name.eq_ignore_ascii_case(&plain)) else {
            let names = Self::names().collect::<Vec<_>>().join(", ");
            let suggestion = did_you_mean(text, Self::names());
            return Err(Error::invalid(format!(
                "{} is not a symmetry{suggestion}; choose from {names}",
                quoted(text)
            )));
        };
        if inflations > MOST_INFLATIONS {
            return Err(Error::too_large(format!("a soup is inflated at most {MOST_INFLATIONS} times")));
        }
        Ok(Self { index, inflations })
    }
}

impl fmt::Display for Symmetry {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(&("i".repeat(self.inflations) + self.shape().0))
    }
}

impl SoupSquare {
    fn is_alive(self, hashed: &[u16; SIDE], x: usize, y: usize) -> bool {
        let cell = |x: usize, y: usize| hashed[y] >> x & 1 == 1;
        match self {
            Self::Empty => false,
            Self::Plain => cell(x, y),
            Self::Transposed => cell(y, x),
            Self::Upper => cell(x.max(y), x.min(y)),
            Self::Lower => cell(x.min(y), x.max(y)),
        }
    }
}

impl Seam {
    /// The coordinate's mirror image beyond the seam.
    fn mirrored(self, coordinate: usize) -> Option<i64> {
        match self {
            Self::Absent => None,
            Self::Shared => Some(-(coordinate as i64)),
            Self::Abutting => Some(-1 - coordinate as i64),
        }
    }
}

/// The soup, with its first square's corner at (0, 0).
pub(crate) fn rows(seed: &str, symmetry: Symmetry, rule: &Rule) -> Rows {
    let hashed = hashed_rows(seed);
    let is_mirrored = rule.lattice() == Lattice::Hexagonal;
    if symmetry == Symmetry::default() && !is_mirrored && rule.planes() == 1 {
        let mut rows = Rows::new(1);
        for (y, row) in (0..).zip(hashed) {
            rows.put(0, y, &[row.into()]);
        }
        return rows;
    }

    let mirrored = |[x, y]: [i64; 2]| [if is_mirrored { SIDE as i64 - 1 - x } else { x }, y];
    let cells: Vec<[i64; 2]> = match symmetry.shape().1 {
        SoupShape::Squares(layout) => {
            symmetric_cells(seed, &hashed, layout).into_iter().map(mirrored).collect()
        }
        SoupShape::Strip { height } => strip_cells(&hashed, height).map(mirrored).collect(),
        SoupShape::Hexagonal(rosette) => rosette_cells(seed, &hashed, rosette),
    };
    let side = 1 << symmetry.inflations;
    let block =
        |[x, y]: [i64; 2]| (0..side * side).map(move |at| (x * side + at % side, y * side + at / side, 1));
    Rows::from_cells(rule.planes(), cells.into_iter().flat_map(block).collect())
}

/// The same cells in the same order, in longer rows.
fn strip_cells(hashed: &[u16; SIDE], height: usize) -> impl Iterator<Item = [i64; 2]> {
    let width = SIDE * SIDE / height;
    let live =
        (0..SIDE * SIDE).filter(|index| SoupSquare::Plain.is_alive(hashed, index % SIDE, index / SIDE));
    live.map(move |index| [(index % width) as i64, (index / width) as i64])
}

fn rosette_cells(seed: &str, hashed: &[u16; SIDE], rosette: &Rosette) -> Vec<[i64; 2]> {
    const SIXTHS: usize = 6;
    let turned_by_a_sixth = |&[x, y]: &[i64; 2]| Some([x - y, x]);
    let [dx, dy] = rosette.shift;
    let mut cells = Vec::new();
    for [x, y] in symmetric_cells(seed, hashed, &rosette.layout) {
        let turns = std::iter::successors(Some([-(x + dx), y + dy]), turned_by_a_sixth);
        cells.extend(turns.take(SIXTHS).step_by(SIXTHS / rosette.copies));
    }
    cells
}

/// Two bytes of the hash make a row, with the highest bit on the left.
fn hashed_rows(seed: &str) -> [u16; SIDE] {
    let digest = Sha256::hash(seed.as_bytes());
    std::array::from_fn(|y| u16::from_be_bytes([digest[2 * y], digest[2 * y + 1]]).reverse_bits())
}

fn symmetric_cells(seed: &str, hashed: &[u16; SIDE], layout: &SoupLayout) -> Vec<[i64; 2]> {
    // Catagolue searched seeds of this form before it began to transpose `C2_2`.
    let is_early_seed = layout.first == SoupSquare::Transposed && seed.starts_with("l_");
    let first = if is_early_seed { SoupSquare::Plain } else { layout.first };
    let mut cells = Vec::new();
    let mut add = |x: Option<i64>, y: Option<i64>| {
        if let (Some(x), Some(y)) = (x, y) {
            cells.push([x, y]);
        }
    };
    for y in 0..SIDE {
        for x in 0..SIDE {
            if first.is_alive(hashed, x, y) {
                add(Some(x as i64), Some(y as i64));
                add(layout.left.mirrored(x), layout.top.mirrored(y));
            }
            if layout.second.is_alive(hashed, x, y) {
                add(Some(x as i64), layout.top.mirrored(y));
                add(layout.left.mirrored(x), Some(y as i64));
            }
        }
    }
    cells
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Pattern;

    /// The number in a name such as `C4_1` is how many turns and reflections leave the soup as it is.
    #[test]
    fn each_soup_has_as_many_symmetries_as_its_name_says() {
        for SoupLayout { name, .. } in LAYOUTS {
            let soup = Pattern::load(format!("soup:{name}:seed")).unwrap();
            let mirrored = soup.flip_left_right().unwrap();
            let turns =
                |start: &Pattern| (0..4).filter(|&turns| start.rotate(turns).unwrap() == soup).count();
            assert_eq!((turns(&soup) + turns(&mirrored)).to_string(), name[1..2], "{name}");
        }
    }

    /// lifelib lays the square of `D6_1` and `D12` beside the mirror's axis, so that only their turns are left.
    #[test]
    fn each_hexagonal_soup_has_the_symmetries_of_lifelibs() {
        let rule: Rule = "B2/S34H".parse().unwrap();
        for (name, expected) in [("D2_xo", 2), ("C3_1", 3), ("C6", 6), ("D6_1", 3), ("D6_1o", 6), ("D12", 6)]
        {
            let cells: Vec<_> = rows("seed", name.parse().unwrap(), &rule).cells().collect();
            let is_kept = |[new_x, new_y]: &&crate::rule::Transform| {
                let image = |&(x, y, _): &(i64, i64, u8)| {
                    (new_x[0] * x + new_x[1] * y, new_y[0] * x + new_y[1] * y, 1)
                };
                cells.iter().all(|cell| cells.contains(&image(cell)))
            };
            assert_eq!(rule.symmetries().iter().filter(is_kept).count(), expected, "{name}");
        }
    }

    #[test]
    fn strips_aliases_and_inflated_soups_have_the_same_hash() {
        let plain = Pattern::load("soup:seed").unwrap();
        assert!(Pattern::load("soup:G1:seed").unwrap() == plain);
        assert_eq!(Pattern::load("soup:iiC1:seed").unwrap().population(), plain.population() * 16u32);
        let strip = Pattern::load("soup:2x128:seed").unwrap();
        assert_eq!(strip.population(), plain.population());
        assert_eq!(strip.bounds().unwrap().height, 2u32.into());
        assert_eq!("iH4_+1".parse::<Symmetry>().unwrap().to_string(), "iD4_+1");
    }
}
