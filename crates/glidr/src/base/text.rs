//! Text as it really comes: with a byte-order mark, any line ending, and blanks from web pages.

use std::borrow::Cow;

use super::error::{Error, Result};
use super::message::quoted;

/// UTF-8, or the UTF-16 that a byte-order mark announces. Bytes that are neither become U+FFFD.
/// Valid UTF-8 is not copied.
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let (text, _encoding, _had_errors) = encoding_rs::UTF_8.decode(bytes);
    text
}

/// Web pages leave no-break and zero-width spaces behind, and DOS its end-of-file mark.
#[inline]
pub(crate) fn is_blank(character: char) -> bool {
    matches!(
        character,
        ' ' | '\t' | '\u{b}' | '\u{c}' | '\u{1a}' | '\u{a0}' | '\u{2000}'
            ..='\u{200b}' | '\u{202f}' | '\u{feff}'
    )
}

#[inline]
pub(crate) fn trimmed(text: &str) -> &str {
    text.trim_start_matches(is_blank).trim_ascii_end().trim_end_matches(is_blank)
}

/// What follows `prefix`, whatever its case.
pub(crate) fn after<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then_some(rest)
}

/// The character that `text` starts with, as a message names it.
pub(crate) fn first_character(text: &str) -> String {
    match text.chars().next().unwrap_or_default() {
        char::REPLACEMENT_CHARACTER => "a byte that is not UTF-8".into(),
        control if control.is_control() => format!("the byte 0x{:02X}", u32::from(control)),
        character => format!("`{character}`"),
    }
}

/// What names are compared by: their letters and digits, in lower case.
pub(crate) fn key_of(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The name that `typed` is most likely a slip for, if any is near.
pub(crate) fn nearest<Name: AsRef<str>>(typed: &str, names: impl IntoIterator<Item = Name>) -> Option<Name> {
    const LONGEST_NAME: usize = 100;
    const LETTERS_FOR_EACH_SLIP: usize = 4;
    if typed.len() > LONGEST_NAME {
        return None;
    }
    let key = key_of(typed);
    let most_slips = (key.len() / LETTERS_FOR_EACH_SLIP).max(1);
    let slips = |name: &Name| strsim::osa_distance(&key, &key_of(name.as_ref()));
    // The start of a name is the part that is most often right.
    let shared_start =
        |name: &Name| key.chars().zip(key_of(name.as_ref()).chars()).take_while(|(a, b)| a == b).count();
    let near = names.into_iter().filter(|name| slips(name) <= most_slips);
    near.min_by_key(|name| (slips(name), std::cmp::Reverse(shared_start(name))))
}

/// A clause to put after the cause in a message; empty if no name is near.
pub(crate) fn did_you_mean<Name: AsRef<str>>(typed: &str, names: impl IntoIterator<Item = Name>) -> String {
    match nearest(typed, names) {
        Some(name) => format!(" (did you mean {}?)", quoted(name.as_ref())),
        None => String::new(),
    }
}

/// Reads a width and a height such as `640x480`, or the side of a square such as `8`. A side may be 0.
///
/// ```
/// assert_eq!(glidr::parse_size("640x480")?, [640, 480]);
/// assert_eq!(glidr::parse_size("8")?, [8, 8]);
/// # Ok::<(), glidr::Error>(())
/// ```
pub fn parse_size(text: &str) -> Result<[u64; 2]> {
    let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    match [width, height].map(|side| side.trim().parse()) {
        [Ok(width), Ok(height)] => Ok([width, height]),
        _ => Err(Error::invalid(format!("{} is not a size; write it like 8 or 200x100", quoted(text)))),
    }
}

/// Lines with their numbers, from 1. LF, CRLF and a lone CR each end one.
#[derive(Clone)]
pub(crate) struct Lines<'a> {
    rest: &'a str,
    number: usize,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { rest: text, number: 0 }
    }

    /// The lines that are not blank, trimmed.
    pub fn filled(self) -> impl Iterator<Item = (usize, &'a str)> + Clone {
        self.map(|(number, line)| (number, trimmed(line))).filter(|(_, line)| !line.is_empty())
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = (usize, &'a str);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        if self.rest.is_empty() {
            return None;
        }
        let length = memchr::memchr2(b'\n', b'\r', self.rest.as_bytes()).unwrap_or(self.rest.len());
        let (line, rest) = self.rest.split_at(length);
        let ending_length = match rest.as_bytes() {
            // Two carriage returns come of converting a Windows file to Windows.
            [b'\r', b'\r', b'\n', ..] => 3,
            [b'\r', b'\n', ..] => 2,
            [_, ..] => 1,
            [] => 0,
        };
        self.rest = &rest[ending_length..];
        self.number += 1;
        Some((self.number, line))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_ending_counts_once() {
        let lines: Vec<_> = Lines::new("a\r\n\rb\nc\r\r\n \u{a0}d ").filled().collect();
        assert_eq!(lines, [(1, "a"), (3, "b"), (4, "c"), (5, "d")]);
    }

    #[test]
    fn encodings_give_the_same_text() {
        let plain = b"Zo\xc3\xab";
        let marked = b"\xef\xbb\xbfZo\xc3\xab";
        let little_endian = b"\xff\xfeZ\0o\0\xeb\0";
        let big_endian = b"\xfe\xff\0Z\0o\0\xeb";
        for bytes in [&plain[..], marked, little_endian, big_endian] {
            assert_eq!(decode(bytes), "Zoë");
        }
    }

    #[test]
    fn a_byte_of_another_encoding_spoils_nothing_around_it() {
        assert_eq!(decode(b"Zo\xeb\n3o!"), "Zo\u{fffd}\n3o!");
    }

    #[test]
    fn sizes_as_people_write_them() {
        for text in ["20x10", "20X10", "20×10", " 20 x 10 "] {
            assert_eq!(parse_size(text).unwrap(), [20, 10]);
        }
        for text in ["", "x", "20x", "-20x10", "2x2x2", "1.5"] {
            assert!(parse_size(text).is_err(), "{text}");
        }
    }

    #[test]
    fn utf8_is_not_copied() {
        assert!(matches!(decode("\u{feff}#O Zoë\n3o!".as_bytes()), Cow::Borrowed(_)));
    }
}
