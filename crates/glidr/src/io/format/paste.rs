//! Taking off what a forum, a chat or an email puts round a pattern. Every line keeps its number.

use std::borrow::Cow;

use super::rle;
use crate::base::text::{Lines, after, is_blank, trimmed};

/// A pattern that is wrapped starts within so many lines.
const LINES_SEARCHED: usize = 200;

/// What opens a block, and what closes it.
const WRAPPERS: [[&str; 2]; 5] =
    [["```", "```"], ["~~~", "~~~"], ["[code]", "[/code]"], ["[CODE]", "[/CODE]"], ["<pre>", "</pre>"]];

const QUOTE_MARK: char = '>';

pub(super) struct Paste<'a> {
    pub text: Cow<'a, str>,
    /// The blocks of code after the one that is the text, each with its first line.
    pub later_blocks: Vec<(usize, String)>,
}

pub(super) fn unwrapped(text: &str) -> Paste<'_> {
    let mut text = Cow::Borrowed(text);
    if opening_lines(&text).any(|line| line.starts_with(QUOTE_MARK)) {
        text = unquoted(&text).into();
    }
    let mut blocks = blocks(&text).unwrap_or_default().into_iter();
    if let Some((line, block)) = blocks.next() {
        text = ("\n".repeat(line - 1) + &block).into();
    } else if let Some(inline) = text.trim().strip_prefix('`').and_then(|rest| rest.strip_suffix('`')) {
        text = inline.to_owned().into();
    }
    Paste { text, later_blocks: blocks.collect() }
}

/// The lines that come before any pattern with a mark of its own, other than comments.
fn opening_lines(text: &str) -> impl Iterator<Item = &str> {
    let lines = Lines::new(text).filled().take(LINES_SEARCHED).map(|(_, line)| line);
    let is_pattern =
        |line: &str| rle::is_header(line) || line.starts_with('!') || after(line, "[M").is_some();
    lines.take_while(move |line| !is_pattern(line)).filter(|line| !line.starts_with('#'))
}

/// What is quoted. The reply round it becomes blank lines.
fn unquoted(text: &str) -> String {
    let mut unquoted = String::new();
    for (_, line) in Lines::new(text) {
        if let Some(quoted) = line.trim_start_matches(is_blank).strip_prefix(QUOTE_MARK) {
            // A picture may be indented, so only one blank goes with each mark.
            let inner = quoted
                .rfind(QUOTE_MARK)
                .filter(|&at| quoted[..at].chars().all(|c| c == QUOTE_MARK || is_blank(c)));
            let quoted = inner.map_or(quoted, |at| &quoted[at + 1..]);
            unquoted += quoted.strip_prefix(is_blank).unwrap_or(quoted);
        }
        unquoted.push('\n');
    }
    unquoted
}

/// Each block of code, with its first line.
fn blocks(text: &str) -> Option<Vec<(usize, String)>> {
    let (start, [opening, closing]) = opening_lines(text).find_map(|line| {
        let line_start = line.as_ptr().addr() - text.as_ptr().addr();
        WRAPPERS.into_iter().find_map(|marks| Some((line_start + line.find(marks[0])?, marks)))
    })?;
    let line_ends_in = |part: &str| Lines::new(&format!("{part}.")).count() - 1;
    let mut line = 1 + line_ends_in(&text[..start]);
    let mut rest = &text[start..];
    let mut blocks = Vec::new();
    while let Some((between, opened)) = rest.split_once(opening)
        && let Some((block, later)) = opened.split_once(closing)
    {
        // A row of such marks is a picture or a rule under a title.
        if block.starts_with(&opening[..1]) && opening == closing || trimmed(block).is_empty() {
            break;
        }
        line += line_ends_in(between);
        blocks.push((line, without_language(block).to_owned()));
        line += line_ends_in(block);
        rest = later;
    }
    Some(blocks)
}

/// A fence may name a language, as in ` ```rle `.
fn without_language(block: &str) -> &str {
    let (first_line, _) = block.split_once(['\n', '\r']).unwrap_or_default();
    let is_word = first_line.bytes().all(|byte| byte.is_ascii_lowercase());
    let could_be_cells = first_line.bytes().all(|byte| b"box".contains(&byte));
    if is_word && !could_be_cells { &block[first_line.len()..] } else { block }
}
