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
    /// Whether that has more than comments.
    has_cells: bool,
}

impl Splitter {
    /// Says whether more is wanted.
    fn add(&mut self, line: &[u8], take: &mut impl FnMut(Text) -> bool) -> bool {
        self.lines += 1;
        // Such a comment may name the rule or the generation.
        let is_setting = [&b"#r "[..], b"#R ", b"#CXRLE"].iter().any(|mark| line.starts_with(mark));
        if line.is_empty() || (line.starts_with(b"#") && !is_setting) {
            return true;
        }
        // What is cut short must not take an apgcode with it.
        let is_apgcode = matches!(line, [b'x', b's' | b'p' | b'q', ..]);
        if is_apgcode && self.has_cells && !self.finish(take) {
            return false;
        }
        let pattern = self.unfinished.get_or_insert(Text { line: self.lines, text: Vec::new() });
        pattern.text.extend(line);
        pattern.text.push(b'\n');
        self.has_cells |= !is_setting;
        (!is_apgcode && !line.contains(&b'!')) || self.finish(take)
    }

    fn finish(&mut self, take: &mut impl FnMut(Text) -> bool) -> bool {
        self.has_cells = false;
        self.unfinished.take().is_none_or(take)
    }
}
