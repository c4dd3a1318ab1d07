//! What readers have in common: the choice of rule, notes, warnings, and the finished pattern.

use std::path::PathBuf;

use num_bigint::BigUint;

use super::writer::Format;
use crate::base::count::parse_count;
use crate::base::error::{Error, Result};
use crate::base::text::{Lines, after, is_blank, trimmed};
use crate::base::warning::{Warning, WarningKind};
use crate::pattern::{Bounds, Cells, Notes, Pattern, Rows, fits, placed};
use crate::rule::{Bundled, Library, Rule};

/// A pattern, and what else its source had to say.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Loaded {
    /// The pattern.
    pub pattern: Pattern,
    /// The generations that a coordinate file asks to be run.
    pub generations: Option<BigUint>,
    /// For a grid or a list of cells: the board that it describes, whose top-left cell is its own (0, 0).
    /// It may be smaller than the pattern, if the file gives no size.
    pub board: Option<Bounds>,
    /// The width and height of that board, if the file says that it ends there. Its edges are still those of the rule.
    pub size: Option<[u64; 2]>,
    /// What was passed over, a sentence each.
    pub warnings: Vec<Warning>,
    /// If the file is a checkpoint, what it says of its job.
    pub(crate) job: Option<String>,
}

/// What the caller says about the reading.
#[derive(Clone, Debug, Default)]
pub(crate) struct Choices {
    /// A rule that replaces the file's own.
    pub replacement: Option<String>,
    /// The rule of a file that names none, in place of Conway's.
    pub assumed_rule: Option<Rule>,
    /// Where `.rule` files are sought first.
    pub folders: Vec<PathBuf>,
    /// Rules that are at hand without a folder.
    pub rule_files: Vec<Bundled>,
    /// The key of a format.
    pub format: Option<String>,
    /// The format that text with no mark is expected to have.
    pub assumed_format: Option<Format>,
    /// What the live cells of a grid or an image look like.
    pub alive: Option<String>,
}

/// The board that a grid or a list of cells describes.
#[derive(Clone, Copy, Default)]
pub(super) struct BoardSize {
    pub size: [u64; 2],
    /// Whether the file means it to end there, as an array does and a drawing of a pattern does not.
    pub is_stated: bool,
}

impl BoardSize {
    pub fn of_size(size: [u64; 2]) -> Self {
        Self { size, is_stated: true }
    }
}

/// All that is known about a pattern that is being read, except its cells.
#[derive(Clone)]
pub(crate) struct Draft {
    replacement_rule: Option<String>,
    own_rule: Option<NamedRule>,
    /// From a `#R` line, which in most formats may also be a mere comment.
    suggested_rule: Option<Rule>,
    assumed_rule: Rule,
    rule_without_marks: Option<Rule>,
    pub alive: Option<String>,
    pub(super) assumed_format: Option<Format>,
    pub is_format_forced: bool,
    board: Option<Bounds>,
    size: Option<[u64; 2]>,
    library: Library,
    generation: BigUint,
    pub generations_to_run: Option<BigUint>,
    pub notes: Notes,
    warnings: Vec<Warning>,
}

#[derive(Clone)]
struct NamedRule {
    name: String,
    line: usize,
}

impl Draft {
    pub fn new(choice: &Choices) -> Self {
        Self {
            replacement_rule: choice.replacement.clone(),
            own_rule: None,
            suggested_rule: None,
            assumed_rule: choice.assumed_rule.clone().unwrap_or_default(),
            rule_without_marks: None,
            alive: choice.alive.clone(),
            assumed_format: choice.assumed_format,
            is_format_forced: false,
            board: None,
            size: None,
            library: Library {
                bundled: Vec::new(),
                given: choice.rule_files.clone(),
                folders: choice.folders.clone(),
            },
            generation: BigUint::ZERO,
            generations_to_run: None,
            notes: Notes::default(),
            warnings: Vec::new(),
        }
    }

    /// The first rule that a file names counts.
    pub fn name_rule(&mut self, line: usize, name: &str) {
        let name = name.trim();
        if self.own_rule.is_none() && !name.is_empty() {
            self.own_rule = Some(NamedRule { name: name.into(), line });
        }
    }

    /// Takes what follows a `#`. If that is `R` and a rule, it serves where no other is named.
    pub fn add_comment(&mut self, comment: &str) {
        let named = comment.strip_prefix(['R', 'r']).filter(|rest| rest.starts_with(is_blank));
        match named.and_then(|name| Rule::read(trimmed(name), &self.library).ok()) {
            Some(rule) if self.suggested_rule.is_none() => self.suggested_rule = Some(rule),
            _ => self.notes.add_marked(comment),
        }
    }

    /// Keeps a line that is no part of the cells, in a format whose rule stands on a line like `Rule: B36/S23`.
    pub fn add_remark(&mut self, line: usize, remark: &str) {
        let remark = trimmed(remark);
        let text = remark.strip_prefix(['#', '!', '%']).or(remark.strip_prefix("//")).unwrap_or(remark);
        match self.rule_labelled_in(text) {
            Some(name) => self.name_rule(line, name),
            None if remark.starts_with('#') => self.add_comment(text),
            None => self.notes.add_labelled(text),
        }
    }

    /// Several words that make no rule are prose.
    fn rule_labelled_in<'a>(&self, text: &'a str) -> Option<&'a str> {
        let label =
            after(trimmed(text).trim_start_matches(['"', '\'']), "rule")?.trim_start_matches(['"', '\'']);
        let name = trimmed(trimmed(label).strip_prefix([':', '='])?).trim_matches(['"', '\'', ',', ';']);
        let is_one_word = !name.is_empty() && !name.contains(is_blank);
        (is_one_word || Rule::read(name, &self.library).is_ok()).then_some(name)
    }

    pub fn is_rule_replaced(&self) -> bool {
        self.replacement_rule.is_some()
    }

    pub fn bundle(&mut self, rule: Bundled) {
        self.library.bundled.push(rule);
    }

    /// Takes the text of a rule that stands in the pattern's file, from its `@RULE` line on.
    pub fn bundle_text(&mut self, line: usize, text: String) {
        let heading = text.lines().next().unwrap_or_default();
        let name = heading.split_whitespace().nth(1).unwrap_or_default().into();
        self.bundle(Bundled { name, text: text.into(), file: None, lines_before: line - 1 });
    }

    /// The rule to read the cells in: the caller's, or else the file's, or else Conway's.
    pub fn rule(&mut self) -> Result<Rule> {
        let Some(name) = &self.replacement_rule else { return self.file_rule() };
        let replacement = Rule::read(name, &self.library)?;
        // Marks that the caller's rule lacks are read as they are, and dropped at the end.
        if let Ok(own) = self.file_rule()
            && own.translation_to(&replacement).is_some()
        {
            let for_reading = own.on_grid_of(&replacement);
            self.rule_without_marks = Some(replacement);
            return Ok(for_reading);
        }
        Ok(replacement)
    }

    fn file_rule(&self) -> Result<Rule> {
        match &self.own_rule {
            Some(own) => Rule::read(&own.name, &self.library).map_err(|error| error.at_line(own.line)),
            None => Ok(self.suggested_rule.as_ref().unwrap_or(&self.assumed_rule).clone()),
        }
    }

    pub fn set_generation(&mut self, text: &str) -> Result<()> {
        self.generation = parse_count(text)?;
        Ok(())
    }

    pub fn warn(&mut self, warning: impl Into<Warning>) {
        self.warnings.push(warning.into());
    }

    /// Finishes with the cells of a board, which count from the grid's corner.
    pub(super) fn finish_board(mut self, rule: Rule, rows: Rows, board: BoardSize) -> Result<Loaded> {
        let [x, y] = rule.topology().corner();
        let [width, height] = board.size;
        self.board = Some(Bounds::new(x, y, width.max(1), height.max(1)));
        self.size = board.is_stated.then_some(board.size);
        self.finish_at_corner(rule, rows)
    }

    /// Finishes with cells that are placed as an RLE file of their size would be.
    pub fn finish_as_block(self, rule: Rule, rows: Rows) -> Result<Loaded> {
        // Empty rows and columns between (0, 0) and the cells are part of the block.
        let block = rows.extent().unwrap_or_default().map(|range| range.start.min(0)..range.end);
        let corner = placed(&rule, block.each_ref().map(|range| range.end - range.start));
        let origin = [0, 1].map(|axis| &corner[axis] - block[axis].start);
        self.finish(rule, Cells::Rows(origin, rows))
    }

    /// Finishes with rows that count from the grid's corner, which is (0, 0) on the plane.
    pub fn finish_at_corner(self, rule: Rule, rows: Rows) -> Result<Loaded> {
        let corner = rule.topology().corner().map(Into::into);
        self.finish(rule, Cells::Rows(corner, rows))
    }

    pub fn finish(mut self, rule: Rule, cells: Cells) -> Result<Loaded> {
        let cells = self.keep_on_grid(&rule, cells)?;
        let job = self.notes.job.take();
        let mut pattern = Pattern::new(cells, rule, self.generation, self.notes);
        if let Some(rule) = &self.rule_without_marks {
            pattern = pattern.with_rule(rule)?;
        }
        Ok(Loaded {
            pattern,
            generations: self.generations_to_run,
            board: self.board,
            size: self.size,
            warnings: self.warnings,
            job,
        })
    }

    fn keep_on_grid(&mut self, rule: &Rule, cells: Cells) -> Result<Cells> {
        // Counting a soup would make its cells, which an engine may never need.
        let is_soup_that_fits = matches!(&cells, Cells::Soup(soup) if fits(rule, soup.size));
        if rule.topology().is_unbounded() || is_soup_that_fits {
            return Ok(cells);
        }
        let population = cells.population();
        let kept = cells.on_grid(rule.topology())?;
        let dropped = population - kept.population();
        if dropped != BigUint::ZERO {
            self.warn(WarningKind::CellsOutsideGrid { count: dropped, rule: rule.to_string() });
        }
        Ok(kept)
    }
}

pub(super) fn several_patterns(line: usize) -> Error {
    Error::invalid("another pattern starts here; put each in a file of its own").at_line(line)
}

/// Fails if a second line starts with the mark of a format.
pub(super) fn check_one_pattern(text: &str, mark: &str) -> Result<()> {
    let is_later_line = |&at: &usize| text[..at].ends_with(['\n', '\r']) && !text[..at].trim().is_empty();
    match memchr::memmem::find_iter(text.as_bytes(), mark).find(is_later_line) {
        Some(start) => Err(several_patterns(Lines::new(&text[..=start]).count())),
        None => Ok(()),
    }
}
