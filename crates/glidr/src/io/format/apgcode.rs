//! The text of apgcodes, Catagolue's names for objects. Which phase and orientation stands for an
//! object is a matter for the analysis.
//!
//! The cells are cut into strips five rows high, joined by `z`. Each column of a strip is a digit of
//! base 32, with the top cell as its lowest bit:
//!
//! ```text
//! O O O    1
//! . . O    2
//! . O .    4
//! -----
//! 1 5 3    so the glider, a spaceship (q) of period 4, is xq4_153
//! ```
//!
//! `w` and `x` stand for two and three blank columns, and `y` with a digit of base 36 for 4 to 39.
//!
//! Cells that fade need more *layers*, each after an underscore. The first has the live cells and the second
//! the fading ones. The rest count down, in binary, the generations that a fading cell has left.

use std::collections::BTreeMap;

use glidr_kernel::bits::ones;

use super::draft::{Draft, Loaded, several_patterns};
use super::spec::{FileFormat, MarkedLine, Reader, is_comment};
use crate::base::error::{Error, Result};
use crate::base::message::quoted;
use crate::base::text::Lines;
use crate::pattern::Rows;
use crate::rule::Rule;

pub(super) const FORMAT: FileFormat = FileFormat {
    name: "an apgcode",
    key: "apgcode",
    extensions: &[],
    reader: Reader::Marked { recognise, read },
    writer: None,
};

const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";
const STRIP_HEIGHT: i64 = 5;

/// The blank columns that `y0` and `yz` stand for.
const SHORTEST_LONG_GAP: usize = 4;
const LONGEST_GAP: usize = 39;

/// Catagolue's limits on the box of an object, with a border of one cell, and on the text of its cells.
const MOST_AREA: i64 = 40_000;
const MOST_SYMBOLS: usize = 1280;

/// No shape with more cells than this has a code.
pub(crate) const MOST_CELLS: usize = STRIP_HEIGHT as usize * MOST_SYMBOLS;

/// A code may also be the title of a pattern that follows it.
fn recognise(candidate: &MarkedLine) -> bool {
    let has_only_codes =
        || Lines::new(candidate.text).filled().all(|(_, line)| is_comment(line) || is_code(line));
    candidate.may_be_bare_cells() && is_code(candidate.line) && has_only_codes()
}

fn is_code(line: &str) -> bool {
    body(line).is_some_and(|body| body.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_'))
}

fn read(text: &str, mut draft: Draft) -> Result<Loaded> {
    let (comments, codes): (Vec<_>, Vec<_>) =
        Lines::new(text).filled().partition(|(_, line)| is_comment(line));
    for (line, comment) in comments {
        draft.add_remark(line, comment);
    }
    let Some(&(line, code)) = codes.first() else { return Err(Error::invalid("it has no apgcode")) };
    if let Some(&(line, _)) = codes.get(1) {
        return Err(several_patterns(line));
    }
    let rule = draft.rule()?;
    let rows = decode(code, &rule).map_err(|error| error.at_line(line))?;
    draft.finish_as_block(rule, rows)
}

/// What follows the underscore, if the text has the form of an apgcode.
pub(crate) fn body(text: &str) -> Option<&str> {
    let (prefix, body) = text.split_once('_')?;
    let number = ["xs", "xp", "xq"].iter().find_map(|kind| prefix.strip_prefix(kind))?;
    let is_file_name = body.contains('.');
    (number.parse::<u64>().is_ok() && !is_file_name).then_some(body)
}

/// The cells of a whole code, such as `xq4_153`.
pub(crate) fn decode(code: &str, rule: &Rule) -> Result<Rows> {
    let refusal = |cause: &str| Error::invalid(format!("the apgcode {} {cause}", quoted(code)));
    let mut layers_of_cell: BTreeMap<[i64; 2], Layers> = BTreeMap::new();
    for (index, layer) in body(code).unwrap_or_default().split('_').enumerate() {
        if index > 0 && (rule.states() == 2 || !rule.has_apgcodes() || index >= Layers::BITS as usize) {
            return Err(refusal(&format!("has more layers than the rule {rule} has; give its own rule")));
        }
        for place in cells_of(layer).map_err(refusal)? {
            *layers_of_cell.entry(place).or_default() |= 1 << index;
        }
    }
    let mut cells = Vec::new();
    for ([x, y], layers) in layers_of_cell {
        let state = (1..=(rule.states() - 1) as u8).find(|&state| layers_of(state, rule.states()) == layers);
        cells.push((x, y, state.ok_or_else(|| refusal(&format!("has a state that the rule {rule} lacks")))?));
    }
    if let Some(promised) = promised_population(code)
        && promised != cells.len()
    {
        return Err(refusal(&format!("promises {promised} cells but has {}", cells.len())));
    }
    if cells.is_empty() && code != "xs0_0" {
        return Err(refusal("has no cells"));
    }
    Ok(Rows::from_cells(rule.planes(), cells))
}

/// A bit for each layer that has the cell.
type Layers = u16;

/// Of a state that is not 0.
fn layers_of(state: u8, states: usize) -> Layers {
    const ALIVE: Layers = 0b01;
    const FADING: Layers = 0b10;
    let generations_left = (states - 1) as Layers - Layers::from(state);
    if state == 1 { ALIVE } else { FADING | generations_left << 2 }
}

/// The number in a still life's code.
fn promised_population(code: &str) -> Option<usize> {
    let (number, _) = code.strip_prefix("xs")?.split_once('_')?;
    number.parse().ok()
}

fn cells_of(layer: &str) -> Result<Vec<[i64; 2]>, &'static str> {
    let value_of = |symbol: u8| DIGITS.iter().position(|&digit| digit == symbol);
    let mut cells = Vec::new();
    let mut x = 0;
    let mut top = 0;
    let mut symbols = layer.bytes();
    while let Some(symbol) = symbols.next() {
        match symbol {
            b'w' => x += 2,
            b'x' => x += 3,
            b'y' => {
                let more = symbols.next().and_then(value_of).ok_or("has a y with no digit after it")?;
                x += (SHORTEST_LONG_GAP + more) as i64;
            }
            b'z' => {
                x = 0;
                top += STRIP_HEIGHT;
            }
            _ => {
                let column =
                    value_of(symbol).ok_or("may have only digits and small letters after its underscore")?;
                cells.extend(ones(column as u64).map(|row| [x, top + row as i64]));
                x += 1;
            }
        }
    }
    Ok(cells)
}

/// The body of the code of cells, given as x, y and state within a box of this size whose corner is (0, 0).
/// `None` if they are too many or too far apart to have a code.
pub(crate) fn encode(
    [width, height]: [i64; 2],
    cells: impl IntoIterator<Item = (i64, i64, u8)>,
    states: usize,
) -> Option<String> {
    if (width + 2).saturating_mul(height + 2) > MOST_AREA {
        return None;
    }
    let strips = (height + STRIP_HEIGHT - 1) / STRIP_HEIGHT;
    let mut layers: Vec<Vec<u8>> = Vec::new();
    for (x, y, state) in cells {
        for index in ones(layers_of(state, states).into()) {
            if layers.len() <= index {
                layers.resize(index + 1, vec![0; (width * strips) as usize]);
            }
            layers[index][(y / STRIP_HEIGHT * width + x) as usize] |= 1 << (y % STRIP_HEIGHT);
        }
    }
    let texts: Vec<String> = layers.iter().map(|columns| text_of_layer(columns, width as usize)).collect();
    Some(texts.join("_")).filter(|body| body.len() <= MOST_SYMBOLS)
}

/// Blank strips at the end are left out.
fn text_of_layer(columns: &[u8], width: usize) -> String {
    let Some(last) = columns.iter().rposition(|&column| column != 0) else { return "0".into() };
    let mut text = String::new();
    for (index, strip) in columns[..=last].chunks(width).enumerate() {
        if index > 0 {
            text.push('z');
        }
        push_strip(&mut text, strip);
    }
    text
}

/// Blank columns at the end are left out.
fn push_strip(body: &mut String, columns: &[u8]) {
    let mut blanks = 0;
    for &column in columns {
        if column == 0 {
            blanks += 1;
        } else {
            push_gap(body, std::mem::take(&mut blanks));
            body.push(DIGITS[usize::from(column)].into());
        }
    }
}

fn push_gap(body: &mut String, mut blanks: usize) {
    while blanks > 0 {
        let gap = blanks.min(LONGEST_GAP);
        match gap {
            1 => body.push('0'),
            2 => body.push('w'),
            3 => body.push('x'),
            _ => body.extend(['y', DIGITS[gap - SHORTEST_LONG_GAP].into()]),
        }
        blanks -= gap;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_gaps_and_empty_strips_round_trip() {
        for body in ["1", "101w1x1y01yz1yz01yzyz1", "1zzz01", "g8o653z11"] {
            let rows = decode(&format!("xp2_{body}"), &Rule::default()).unwrap();
            let size = rows.extent().unwrap().map(|range| range.end);
            assert_eq!(encode(size, rows.cells(), 2).unwrap(), body);
        }
    }

    #[test]
    fn fading_cells_count_down_in_further_layers() {
        let rows = decode("xp2_1_0111_w1_01", &"//5".parse().unwrap()).unwrap();
        assert_eq!(Vec::from_iter(rows.cells().map(|(_, _, state)| state)), [1, 2, 3, 4]);
        assert_eq!(encode([4, 1], rows.cells(), 5).unwrap(), "1_0111_w1_01");
    }

    #[test]
    fn damaged_codes_are_refused() {
        for code in ["xs5_33", "xp2_7y", "xp2_7!", "xq4_", "xq1_3_03"] {
            assert!(decode(code, &Rule::default()).is_err(), "{code}");
        }
    }
}
