//! MAP notation: the outcome of every case, in base 64, perhaps with a slash and a number of states.

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use glidr_kernel::logic::Map;

use super::Neighbours;
use super::written::{Written, state_count};

const MOORE_DIGITS: usize = 86;
const HEXAGONAL_DIGITS: usize = 22;
const VON_NEUMANN_DIGITS: usize = 6;

/// It reads any padding and any unused bits, and writes none.
const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new()
        .with_encode_padding(false)
        .with_decode_allow_trailing_bits(true)
        .with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

/// Golly's engines disagree about the bits of a hexagonal MAP.
#[derive(Clone, Copy)]
pub(super) enum HexagonalOrder {
    OfLife,
    OfGenerations,
}

/// `text` follows `MAP`. A number of states overrides the order.
pub(super) fn parse(text: &str, mut order: HexagonalOrder) -> Result<Written, String> {
    // A slash is also a digit of base 64, so only the length tells where the table ends.
    let mut digits = text;
    let mut states = None;
    if index_bits(text, order).is_none()
        && let Some((table, count)) = text.rsplit_once('/')
    {
        digits = table;
        order = HexagonalOrder::OfGenerations;
        states = Some(state_count(count.trim_start_matches(['C', 'c']))?);
    }
    let (Some(bits), Ok(table)) = (index_bits(digits, order), BASE64.decode(digits)) else {
        return Err("MAP must be followed by 86, 22 or 6 digits of base 64".into());
    };
    let map = Map::new(|case| {
        let index = bits.iter().fold(0, |index, bit| 2 * index + (case >> bit & 1));
        table[index / 8] >> (7 - index % 8) & 1 == 1
    });
    let digits = BASE64.encode(&table);
    let neighbours = match digits.len() {
        HEXAGONAL_DIGITS => Neighbours::Hexagonal,
        VON_NEUMANN_DIGITS => Neighbours::VonNeumann,
        _ => Neighbours::Moore,
    };
    let name = match states {
        None => format!("MAP{digits}"),
        Some(states) => format!("MAP{digits}/{states}"),
    };
    Ok(Written { name, map, neighbours, states })
}

/// The bits of a case that make the index into a table of this length, highest first.
fn index_bits(digits: &str, order: HexagonalOrder) -> Option<&'static [usize]> {
    match (digits.trim_end_matches('=').len(), order) {
        (MOORE_DIGITS, _) => Some(&[8, 7, 6, 5, 4, 3, 2, 1, 0]),
        (HEXAGONAL_DIGITS, HexagonalOrder::OfGenerations) => Some(&[8, 7, 5, 4, 3, 1, 0]),
        (HEXAGONAL_DIGITS, HexagonalOrder::OfLife) => Some(&[1, 0, 5, 4, 3, 8, 7]),
        (VON_NEUMANN_DIGITS, _) => Some(&[7, 5, 4, 3, 1]),
        _ => None,
    }
}
