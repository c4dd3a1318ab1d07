//! The neighbourhoods that may follow the `N` of a rule with a range.
//!
//! Those of one letter are in [`SHAPES`]. The other two spell their cells out in hexadecimal, row by row, and
//! may end in `H` or `L` for the hexagonal or the triangular grid:
//!
//! - `@891891` has a bit for each cell but the middle one.
//! - `W123401323` has one or two digits for each cell's weight, of which the top bit is a minus. After a comma
//!   may come a digit for the weight of each state.

use glidr_kernel::logic::{Neighbourhood, Run};

use crate::base::message::quoted;
use crate::rule::Lattice::{self, Hexagonal, Square, Triangular};

/// The letter of the square, which HROT leaves unsaid.
pub(super) const MOORE: &str = "M";

const LONGEST_RANGE: i64 = 500;

pub(super) struct Shape {
    /// What follows the `N`, in its canonical spelling.
    pub name: String,
    pub neighbourhood: Neighbourhood,
    pub lattice: Lattice,
    pub state_weights: Option<Vec<u8>>,
    /// Whether the middle cell has a weight of its own. If not, it is given the weight 1.
    pub is_weighted: bool,
}

/// A letter, its grid, its longest range, and its cells at a range.
type Lettered = (&'static str, Lattice, i64, fn(i64) -> Neighbourhood);

const SHAPES: &[Lettered] = &[
    (MOORE, Square, LONGEST_RANGE, |range| Neighbourhood::centred(range, |_| range)),
    ("N", Square, LONGEST_RANGE, |range| Neighbourhood::centred(range, |dy| range - dy)),
    ("C", Square, LONGEST_RANGE, |range| disc(range, range * range + range)),
    ("2", Square, LONGEST_RANGE, |range| disc(range, range * range)),
    ("B", Square, LONGEST_RANGE, |range| within(range, |dx, dy| (dx + dy) % 2 != 0)),
    ("D", Square, LONGEST_RANGE, |range| within(range, |dx, dy| (dx + dy) % 2 == 0)),
    ("+", Square, LONGEST_RANGE, |range| within(range, |dx, dy| dx == 0 || dy == 0)),
    ("X", Square, LONGEST_RANGE, |range| within(range, |dx, dy| dx.abs() == dy.abs())),
    ("*", Square, LONGEST_RANGE, |range| within(range, |dx, dy| dx * dy == 0 || dx.abs() == dy.abs())),
    ("#", Square, LONGEST_RANGE, |range| within(range, |dx, dy| dx.abs() == 1 || dy.abs() == 1)),
    (GAUSSIAN, Square, 50, gaussian),
    ("H", Hexagonal, LONGEST_RANGE, hexagon),
    ("A", Hexagonal, LONGEST_RANGE, |range| within(range, |dx, dy| dx * dy == 0 || dx == dy)),
    ("3", Hexagonal, LONGEST_RANGE, tripod),
    ("L", Triangular, 250, triangular),
];

const GAUSSIAN: &str = "G";

fn disc(range: i64, radius_squared: i64) -> Neighbourhood {
    Neighbourhood::centred(range, |dy| (radius_squared - dy * dy).isqrt())
}

/// The dx and dy of a square's cells, in reading order.
fn square(range: i64) -> impl Iterator<Item = (i64, i64)> {
    (-range..=range).flat_map(move |dy| (-range..=range).map(move |dx| (dx, dy)))
}

/// Some cells of the square, and the middle one.
fn within(range: i64, is_seen: impl Fn(i64, i64) -> bool) -> Neighbourhood {
    let cells = square(range).filter(|&(dx, dy)| (dx, dy) == (0, 0) || is_seen(dx, dy));
    Neighbourhood::from_cells(cells.map(|(dx, dy)| (dx, dy, 1)))
}

fn gaussian(range: i64) -> Neighbourhood {
    let nearness = |offset: i64| range + 1 - offset.abs();
    Neighbourhood::from_cells(square(range).map(|(dx, dy)| (dx, dy, nearness(dx) * nearness(dy))))
}

fn hexagon(range: i64) -> Neighbourhood {
    let row = |dy: i64| Run { dy, left: dy.max(0) - range, right: dy.min(0) + range, weight: 1 };
    Neighbourhood::from_runs((-range..=range).map(row))
}

/// North, west and south-east.
fn tripod(range: i64) -> Neighbourhood {
    within(range, |dx, dy| if dx > 0 { dx == dy } else { dy <= 0 && dx * dy == 0 })
}

/// For a triangle that points up. Its own row and the one under its base are the longest.
fn triangular(range: i64) -> Neighbourhood {
    let row = |dy: i64| {
        let half = 2 * range - if dy > 0 { dy - 1 } else { -dy };
        Run { dy, left: -half, right: half, weight: 1 }
    };
    Neighbourhood::from_runs((-range..=range).map(row))
}

impl Shape {
    /// `text` follows the `N`, in capitals.
    pub fn read(text: &str, range: i64, states: usize) -> Result<Self, String> {
        if let Some(&(letter, lattice, longest, make)) = SHAPES.iter().find(|shape| shape.0 == text) {
            check_range(range, longest)?;
            let is_weighted = letter == GAUSSIAN;
            return Ok(Self {
                name: text.into(),
                neighbourhood: make(range),
                lattice,
                state_weights: None,
                is_weighted,
            });
        }
        check_range(range, LONGEST_RANGE)?;
        let (spelling, suffix, lattice) = match (text.strip_suffix('H'), text.strip_suffix('L')) {
            (Some(spelling), _) => (spelling, "H", Hexagonal),
            (_, Some(spelling)) => (spelling, "L", Triangular),
            _ => (text, "", Square),
        };
        let Some((kind @ ("@" | "W"), digits)) = spelling.split_at_checked(1) else {
            let letters: Vec<_> = SHAPES.iter().map(|shape| shape.0).collect();
            return Err(format!(
                "{} is no neighbourhood; after N comes one of {} @ W",
                quoted(text),
                letters.join(" ")
            ));
        };
        let name = format!("{kind}{}{suffix}", digits.to_ascii_lowercase());
        // Golly spells out what a triangle sees that points down.
        let upright = |cells: Neighbourhood| if lattice == Triangular { cells.upside_down() } else { cells };
        if kind == "@" {
            let neighbourhood = upright(custom(digits, range)?);
            return Ok(Self { name, neighbourhood, lattice, state_weights: None, is_weighted: false });
        }
        let (of_cells, state_weights) = match digits.split_once(',') {
            Some((of_cells, of_states)) => (of_cells, Some(state_weights(of_states, states)?)),
            None => (digits, None),
        };
        Ok(Self {
            name,
            neighbourhood: upright(weighted(of_cells, range)?),
            lattice,
            state_weights,
            is_weighted: true,
        })
    }
}

fn check_range(range: i64, longest: i64) -> Result<(), String> {
    if !(1..=longest).contains(&range) {
        return Err(format!("it needs a range R from 1 to {longest}"));
    }
    Ok(())
}

fn hexadecimal(digits: &str) -> Result<Vec<u8>, String> {
    let value = |digit: char| digit.to_digit(16).ok_or(format!("`{digit}` is not a hexadecimal digit"));
    digits.chars().map(|digit| Ok(value(digit)? as u8)).collect()
}

fn custom(digits: &str, range: i64) -> Result<Neighbourhood, String> {
    let digits = hexadecimal(digits)?;
    let wanted = (range * (range + 1)) as usize;
    if digits.len() != wanted {
        return Err(format!("at range {range}, N@ takes {wanted} digits and not {}", digits.len()));
    }
    let bits = digits.iter().flat_map(|digit| [3, 2, 1, 0].map(|bit| i64::from(digit >> bit & 1)));
    let neighbours = square(range).filter(|&cell| cell != (0, 0)).zip(bits);
    Ok(Neighbourhood::from_cells(neighbours.map(|((dx, dy), bit)| (dx, dy, bit)).chain([(0, 0, 1)])))
}

fn weighted(digits: &str, range: i64) -> Result<Neighbourhood, String> {
    let digits = hexadecimal(digits)?;
    let area = (2 * range + 1).pow(2) as usize;
    if digits.len() != area && digits.len() != 2 * area {
        return Err(format!(
            "at range {range}, NW takes {area} or {} digits and not {}",
            2 * area,
            digits.len()
        ));
    }
    let digits_a_weight = digits.len() / area;
    let minus = 1 << (4 * digits_a_weight - 1);
    let weights = digits.chunks(digits_a_weight).map(|digits| {
        let number = digits.iter().fold(0, |number, &digit| 16 * number + i64::from(digit));
        if number < minus { number } else { minus - number }
    });
    Ok(Neighbourhood::from_cells(square(range).zip(weights).map(|((dx, dy), weight)| (dx, dy, weight))))
}

fn state_weights(digits: &str, states: usize) -> Result<Vec<u8>, String> {
    let weights = hexadecimal(digits)?;
    if weights.len() != states {
        return Err(format!("it has {states} states, but weights for {}", weights.len()));
    }
    Ok(weights)
}
