//! A stream of patterns, one after another.

use std::io::{self, BufRead};

/// The text of one pattern, and the line on which it starts.
pub struct Text {
    pub line: usize,
    pub text: Vec<u8>,
}

/// A pattern is RLE up to its `!`, or an apgcode on a line. `take` says whether it wants more.
pub fn split(input: impl BufRead, mut take: impl FnMut(Text) -> bool) -> io::Result<()> {
    let mut unfinished: Option<Text> = None;
    for (number, line) in (1..).zip(input.split(b'\n')) {
        let line = line?;
        let line = line.trim_ascii();
        // Such a comment may name the rule or the generation.
        let is_setting = [&b"#r "[..], b"#R ", b"#CXRLE"].iter().any(|mark| line.starts_with(mark));
        if line.is_empty() || (line.starts_with(b"#") && !is_setting) {
            continue;
        }
        let mut pattern = unfinished.take().unwrap_or(Text { line: number, text: Vec::new() });
        pattern.text.extend(line);
        pattern.text.push(b'\n');
        let is_apgcode = matches!(line, [b'x', b's' | b'p' | b'q', ..]);
        if !is_apgcode && !line.contains(&b'!') {
            unfinished = Some(pattern);
        } else if !take(pattern) {
            return Ok(());
        }
    }
    unfinished.map(take);
    Ok(())
}
