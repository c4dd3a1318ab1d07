//! `random:WxH`. A seed must give the same cells for ever, so the generator is spelled out here.
//!
//! 64 cells are made at once from words of fair coins, one word for each binary place of the density.
//! An OR with fair coins takes a density d to (1 + d) / 2 and an AND to d / 2, which puts a 1 or a 0
//! in front of its binary places:
//!
//! ```text
//! cells = 0
//! for each place of the density, from the last to the first:
//!     cells = cells | coins if that place is 1, else cells & coins
//! ```

use std::panic::UnwindSafe;
use std::sync::LazyLock;

use super::{Point, Rows, low_bits};
use crate::base::error::{Error, Result};

const MOST_BYTES: u64 = 1 << 34;
const WORD_CELLS: u64 = u64::BITS as u64;

/// What a row costs besides its cells.
const WORDS_OF_A_SPAN: u64 = 3;

/// A soup whose cells are made when they are first needed, since a GPU makes its own far sooner.
#[derive(Debug)]
#[cfg_attr(not(feature = "gpu"), allow(dead_code))]
pub(crate) struct Soup {
    pub corner: Point,
    pub size: [i64; 2],
    /// The density, in units of its last binary place.
    pub fraction: u32,
    /// The seed of the coins.
    pub stream: u64,
    bytes: usize,
    rows: LazyLock<Rows, Box<dyn FnOnce() -> Rows + Send + UnwindSafe>>,
}

impl Soup {
    /// Densities are rounded to this many binary places.
    pub const PLACES: u32 = 24;

    /// The fraction of a soup that is all alive.
    const FULL: u32 = 1 << Self::PLACES;

    pub fn new(corner: Point, size: [i64; 2], seed: u64, density: f64, planes: usize) -> Result<Self> {
        if !(0.0..=1.0).contains(&density) {
            return Err(Error::invalid(format!("the density {density} is not between 0 and 1")));
        }
        let [width, height] = size.map(i64::unsigned_abs);
        let words_in_row = width.div_ceil(WORD_CELLS);
        let words = (words_in_row * planes as u64 + WORDS_OF_A_SPAN).saturating_mul(height);
        let bytes = words.saturating_mul(size_of::<u64>() as u64);
        if bytes > MOST_BYTES {
            let cause = format!("{width}x{height} cells take more than 16 GiB, the limit for a random soup");
            return Err(Error::too_large(cause));
        }
        let bytes = usize::try_from(bytes).map_err(|_| Error::machine_memory(usize::MAX))?;

        // Memory that is only reserved costs nothing, and filling it later cannot fail.
        let mut rows = Rows::new(planes);
        rows.reserve(height as usize, (words_in_row * height) as usize)?;
        let fraction = (density * f64::from(Self::FULL)).round() as u32;
        let stream = split_mix(seed, 0);
        let make_rows = move || filled(rows, size, fraction, stream);
        Ok(Self { corner, size, fraction, stream, bytes, rows: LazyLock::new(Box::new(make_rows)) })
    }

    /// They count from the corner.
    pub fn rows(&self) -> &Rows {
        &self.rows
    }

    /// About how many bytes hold cells. In a thin soup, each cell has a word and a span to itself.
    pub fn occupied_bytes(&self) -> usize {
        let cells_per_word = WORD_CELLS as f64 * f64::from(self.fraction) / f64::from(Self::FULL);
        let share_of_dense = (1 + WORDS_OF_A_SPAN) as f64 * cells_per_word;
        (self.bytes as f64 * share_of_dense.min(1.0)) as usize
    }
}

fn filled(mut rows: Rows, [width, height]: [i64; 2], fraction: u32, stream: u64) -> Rows {
    let mut index = 0;
    for y in 0..height {
        for x in (0..width).step_by(WORD_CELLS as usize) {
            rows.put(x, y, &[random_word(index, fraction, stream) & low_bits(width - x)]);
            index += 1;
        }
    }
    rows
}

/// The soup's word with this index in reading order.
#[inline]
fn random_word(index: u64, fraction: u32, stream: u64) -> u64 {
    if fraction == Soup::FULL {
        return !0;
    }
    let first_coins = index * u64::from(Soup::PLACES);
    let mut cells = 0;
    for place in fraction.trailing_zeros()..Soup::PLACES {
        let coins = split_mix(stream, first_coins + u64::from(place));
        cells = if fraction >> place & 1 == 1 { cells | coins } else { cells & coins };
    }
    cells
}

/// Output `index` of SplitMix64, which can be had without those before it.
fn split_mix(seed: u64, index: u64) -> u64 {
    let mut bits = seed.wrapping_add(index.wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15));
    bits = (bits ^ bits >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    bits ^ bits >> 31
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows(size: [i64; 2], seed: u64, density: f64, planes: usize) -> Result<Rows> {
        let soup = Soup::new(Point::default(), size, seed, density, planes)?;
        Ok(soup.rows().clone())
    }

    #[test]
    fn the_generator_is_split_mix() {
        assert_eq!(split_mix(0, 0), 0xE220_A839_7B1D_CDAF);
        assert_eq!(split_mix(0, 1), 0x6E78_9E6A_A1B9_65F4);
    }

    #[test]
    fn a_seed_gives_the_same_cells_in_every_release() {
        for (density, fingerprint) in [(0.5, 4_966_448), (0.3, 2_956_189)] {
            let rows = rows([100, 30], 7, density, 1).unwrap();
            assert_eq!(rows.cells().map(|(x, y, _)| x * x + y).sum::<i64>(), fingerprint);
        }
    }

    #[test]
    fn density_is_the_share_of_live_cells() {
        for density in [0.0, 0.01, 0.37, 0.5, 1.0] {
            let share = rows([1000, 1000], 1, density, 1).unwrap().population() as f64 / 1e6;
            let standard_deviation = (density * (1.0 - density) / 1e6).sqrt();
            assert!((share - density).abs() <= 4.0 * standard_deviation, "{share}");
        }
    }

    #[test]
    fn absurd_requests_are_refused() {
        assert!(rows([i64::MAX, i64::MAX], 0, 0.5, 8).is_err());
        assert!(rows([5, 5], 0, f64::NAN, 1).is_err());
    }
}
