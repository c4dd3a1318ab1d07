//! A stream of patterns, one after another.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;

const FIRST_BYTE_OF_GZIP: u8 = 0x1f;

/// The text of one pattern, and the line on which it starts.
pub struct Text {
    pub line: usize,
    pub text: Vec<u8>,
}

/// A pattern is RLE up to its `!`, or an apgcode on a line. `take` says whether it wants more.
pub fn split(mut input: impl BufRead, mut take: impl FnMut(Text) -> bool) -> io::Result<()> {
    let is_packed = input.fill_buf()?.first() == Some(&FIRST_BYTE_OF_GZIP);
    let unpacked: Box<dyn Read> =
        if is_packed { Box::new(MultiGzDecoder::new(input)) } else { Box::new(input) };
    let decoded = BufReader::new(DecodeReaderBytesBuilder::new().strip_bom(true).build(unpacked));

    let mut splitter = Splitter::default();
    for lines in decoded.split(b'\n') {
        if !lines?
            .trim_ascii_end()
            .split(|&byte| byte == b'\r')
            .all(|line| splitter.add(line.trim_ascii(), &mut take))
        {
            return Ok(());
        }
    }
    splitter.unfinished.map(take);
    Ok(())
}

#[derive(Default)]
struct Splitter {
    lines: usize,
    unfinished: Option<Text>,
    /// Comments that name a rule or a generation. They belong to whatever comes next.
    settings: Option<Text>,
}

impl Splitter {
    /// Says whether more is wanted.
    fn add(&mut self, line: &[u8], take: &mut impl FnMut(Text) -> bool) -> bool {
        self.lines += 1;
        let mut rest = line;
        // `cat` puts the start of a file on the last line of the one before, if that has no line end.
        while let Some(end) = rest.iter().position(|&byte| byte == b'!').filter(|_| !rest.starts_with(b"#")) {
            let next = rest[end + 1..].trim_ascii_start();
            if !(is_setting(next) || is_header(next) || is_apgcode(next) || is_cells(next)) {
                break;
            }
            if !self.add_part(&rest[..=end], take) {
                return false;
            }
            rest = next;
        }
        self.add_part(rest, take)
    }

    fn add_part(&mut self, part: &[u8], take: &mut impl FnMut(Text) -> bool) -> bool {
        if is_setting(part) {
            append(&mut self.settings, self.lines, part);
        }
        if part.is_empty() || part.starts_with(b"#") {
            return true;
        }
        // What is cut short must not take the next pattern with it.
        let is_cut_short = || self.unfinished.as_ref().is_some_and(|Text { text, .. }| has_begun(text));
        if (is_apgcode(part) || (is_header(part) && is_cut_short())) && !self.finish(take) {
            return false;
        }
        if let Some(Text { line, text }) = self.settings.take() {
            append(&mut self.unfinished, line, text.trim_ascii_end());
        }
        append(&mut self.unfinished, self.lines, part);
        (!is_apgcode(part) && !part.contains(&b'!')) || self.finish(take)
    }

    fn finish(&mut self, take: &mut impl FnMut(Text) -> bool) -> bool {
        self.unfinished.take().is_none_or(take)
    }
}

fn append(text: &mut Option<Text>, line: usize, part: &[u8]) {
    let Text { text, .. } = text.get_or_insert(Text { line, text: Vec::new() });
    text.extend(part);
    text.push(b'\n');
}

/// Whether some lines are more than the prose before a pattern.
fn has_begun(text: &[u8]) -> bool {
    text.split(|&byte| byte == b'\n').any(|line| is_header(line) || is_cells(line))
}

fn is_setting(part: &[u8]) -> bool {
    [&b"#r "[..], b"#R ", b"#CXRLE"].iter().any(|mark| part.starts_with(mark))
}

fn is_header(part: &[u8]) -> bool {
    part.strip_prefix(b"x").is_some_and(|rest| rest.trim_ascii_start().starts_with(b"="))
}

fn is_apgcode(part: &[u8]) -> bool {
    matches!(part, [b'x', b's' | b'p' | b'q', ..])
}

/// Of two states, up to the `!` or the end of the line.
fn is_cells(part: &[u8]) -> bool {
    let mut cells = part.iter().take_while(|&&byte| byte != b'!');
    cells.clone().any(|&byte| byte == b'o') && cells.all(|byte| b"0123456789bo$".contains(byte))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn patterns_of(stream: &str) -> Vec<String> {
        let mut patterns = Vec::new();
        let take = |Text { line, text }| {
            patterns
                .push(format!("{line}: {}", String::from_utf8(text).unwrap().trim().replace('\n', " / ")));
            true
        };
        split(stream.as_bytes(), take).unwrap();
        patterns
    }

    #[test]
    fn files_without_a_last_line_end_stay_apart() {
        assert_eq!(
            patterns_of("3o!x = 2, y = 1, rule = B2/S\n2o!#r 23/36\n3o!xs4_33\n2o! 4o! good!#N Name!\no!"),
            [
                "1: 3o!",
                "1: x = 2, y = 1, rule = B2/S / 2o!",
                "2: #r 23/36 / 3o!",
                "3: xs4_33",
                "4: 2o!",
                "4: 4o! good!#N Name!",
                "5: o!"
            ]
        );
    }

    #[test]
    fn a_pattern_that_is_cut_short_leaves_the_next_whole() {
        assert_eq!(
            patterns_of("x = 3, y = 3\nbo$2b\n#r 23/36\nx = 3, y = 1\n3o!\nbo$\nxs4_33"),
            ["1: x = 3, y = 3 / bo$2b", "3: #r 23/36 / x = 3, y = 1 / 3o!", "6: bo$", "7: xs4_33"]
        );
    }
}
