//! Soups that the caller supplies, a batch at a time.

use std::ops::Range;

use hmac_sha256::Hash as Sha256;

use crate::base::error::{Error, Result};
use crate::io::format::Format;
use crate::pattern::{Cells, Notes, Pattern, Point, Rows};
use crate::rule::Rule;

/// The last batch.
#[derive(Default)]
pub(super) struct Supplied {
    /// The number of its first soup.
    first: u64,
    soups: Vec<Rows>,
    /// For each of its soups, a digest of that one and all before it. A stored census is known by the last.
    digests: Vec<u64>,
    last_digest: u64,
}

impl Supplied {
    /// Takes the next batch. Every soup must be in `rule`, perhaps with marks.
    pub fn replace(&mut self, patterns: &[Pattern], rule: &Rule) -> Result<()> {
        let first = self.numbers().end;
        let soups = (first..).zip(patterns).map(|(number, pattern)| rows_of(pattern, number, rule));
        self.soups = soups.collect::<Result<_>>()?;
        self.first = first;
        self.digests.clear();
        for soup in &self.soups {
            self.last_digest = digest_after(self.last_digest, soup);
            self.digests.push(self.last_digest);
        }
        Ok(())
    }

    pub fn numbers(&self) -> Range<u64> {
        self.first..self.first + self.soups.len() as u64
    }

    pub fn soup(&self, number: u64) -> &Rows {
        &self.soups[(number - self.first) as usize]
    }

    pub fn digest_up_to(&self, number: u64) -> u64 {
        self.digests[(number - self.first) as usize]
    }

    /// On one line, with no header.
    pub fn rle_of(&self, number: u64, rule: &Rule) -> Result<String> {
        let cells = Cells::Rows(Point::default(), self.soup(number).clone());
        let mut text = Vec::new();
        Format::Rle.write(&Pattern::new(cells, rule.clone(), 0u32.into(), Notes::default()), &mut text)?;
        let text = String::from_utf8_lossy(&text);
        let cells = text.lines().skip_while(|line| line.starts_with(['#', 'x']));
        Ok(cells.flat_map(str::chars).take_while(|&symbol| symbol != '!').chain(['!']).collect())
    }
}

/// At an even generation, which is where a soup starts.
fn rows_of(pattern: &Pattern, number: u64, rule: &Rule) -> Result<Rows> {
    let unmarked = if pattern.rule() == rule { None } else { pattern.without_marks()? };
    let mut pattern = unmarked.unwrap_or_else(|| pattern.clone());
    if pattern.rule() != rule {
        return Err(Error::invalid(format!(
            "pattern {} is in the rule {}, but the census is in {rule}; give one rule for all",
            number + 1,
            pattern.rule()
        )));
    }
    if rule.parity(pattern.generation()).is_odd() {
        pattern = pattern.advance(1)?;
    }
    Ok(pattern.cells().rows_from_corner(rule.topology())?.1.into_owned())
}

fn digest_after(before: u64, soup: &Rows) -> u64 {
    let [left, top] = soup.extent().unwrap_or_default().map(|range| range.start);
    let mut digest = Sha256::new();
    digest.update(before.to_le_bytes());
    for run in soup.runs() {
        let numbers = [run.x - left, run.y - top, run.length, run.state.into()];
        digest.update(numbers.map(i64::to_le_bytes).as_flattened());
    }
    u64::from_le_bytes(*digest.finalize().first_chunk().expect("a digest has 32 bytes"))
}
