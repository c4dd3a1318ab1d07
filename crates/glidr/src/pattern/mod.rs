//! Patterns as values.

mod bounds;
mod cells;
mod edit;
pub(crate) mod frame;
mod glider;
mod operators;
mod placement;
pub(crate) mod quadtree;
mod random;
mod rows;
mod states;
mod summary;
#[cfg(test)]
pub(crate) mod tests;
mod text;
mod transform;

use std::sync::{Arc, OnceLock};

use num_bigint::BigUint;

pub use bounds::Bounds;
pub(crate) use bounds::Point;
pub(crate) use cells::{Cells, Form};
pub use glider::Direction;
pub(crate) use placement::{fits, placed};
pub(crate) use quadtree::square::{LEAF, LEAF_LOG, Leaf, Quad};
pub(crate) use quadtree::tree::Tree;
pub(crate) use random::Soup;
pub(crate) use rows::{CellRun, MOST_PLANES, REACH, Rows, Word, low_bits, occupied};
pub use states::Cell;
pub(crate) use summary::{CountedSquare, Summary};

use crate::rule::Rule;

/// Cells at a position, under a rule, at a generation. Cloning is cheap.
///
/// ```
/// let glider: glidr::Pattern = "bo$2bo$3o!".parse()?;
/// let later = glider.advance(400)?;
/// assert_eq!(later.bounds().unwrap().x, 100.into());
/// assert_eq!(later.generation(), &400u32.into());
/// # Ok::<(), glidr::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Pattern {
    cells: Arc<Cells>,
    rule: Rule,
    generation: BigUint,
    notes: Arc<Notes>,
    summary: Arc<OnceLock<Summary>>,
}

/// What a file says about its pattern, a line in each string.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Notes {
    pub name: Option<String>,
    pub author: Option<String>,
    pub comments: Vec<String>,
    /// Only in a checkpoint's file: which job it belongs to.
    pub job: Option<String>,
}

impl Pattern {
    /// No cells under this rule, at generation 0.
    ///
    /// ```
    /// let nothing = glidr::Pattern::empty(&"B36/S23".parse()?);
    /// assert_eq!(nothing.bounds(), None);
    /// # Ok::<(), glidr::Error>(())
    /// ```
    pub fn empty(rule: &Rule) -> Self {
        let cells = Cells::Rows(Point::default(), Rows::new(rule.planes()));
        Self::new(cells, rule.clone(), BigUint::ZERO, Notes::default())
    }

    /// The rule and the grid.
    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// How many generations lie behind it.
    pub fn generation(&self) -> &BigUint {
        &self.generation
    }

    /// The number of cells that are not dead.
    pub fn population(&self) -> BigUint {
        self.cells.population()
    }

    /// Whether the background is alive, as it can be under a rule with B0. The cells that are stored,
    /// counted and saved are then the dead ones.
    pub fn is_inverted(&self) -> bool {
        self.rule.background(self.rule.parity(&self.generation))
    }

    /// `None` if the pattern is empty.
    pub fn bounds(&self) -> Option<Bounds> {
        self.cells.bounds()
    }

    /// The rectangle of a bounded plane, torus or other finite grid.
    pub fn grid(&self) -> Option<Bounds> {
        let topology = self.rule.topology();
        let [x, y] = topology.corner();
        let [width, height] = topology.size()?.map(i64::unsigned_abs);
        Some(Bounds::new(x, y, width, height))
    }

    /// About how many bytes its cells take.
    pub fn memory(&self) -> usize {
        self.cells.bytes()
    }

    /// The name that its file gives.
    pub fn name(&self) -> Option<&str> {
        self.notes.name.as_deref()
    }

    /// The author that its file gives.
    pub fn author(&self) -> Option<&str> {
        self.notes.author.as_deref()
    }

    /// The comment lines of its file.
    pub fn comments(&self) -> &[String] {
        &self.notes.comments
    }

    /// The same cells at another generation. Under a rule with B0, that may change whether it is
    /// [inverted](Self::is_inverted).
    #[must_use]
    pub fn with_generation(&self, generation: impl Into<BigUint>) -> Self {
        Self { generation: generation.into(), ..self.clone() }
    }

    /// The same pattern by another name, which is kept to one line. An empty name is none.
    #[must_use]
    pub fn with_name(&self, name: &str) -> Self {
        let words: Vec<&str> = name.split_whitespace().collect();
        let name = if words.is_empty() { None } else { Some(words.join(" ")) };
        self.with_notes(Notes { name, ..Notes::clone(&self.notes) })
    }

    pub(crate) fn with_notes(&self, notes: Notes) -> Self {
        Self { notes: notes.into(), ..self.clone() }
    }

    pub(crate) fn new(
        cells: impl Into<Arc<Cells>>,
        rule: Rule,
        generation: BigUint,
        notes: impl Into<Arc<Notes>>,
    ) -> Self {
        Self { cells: cells.into(), rule, generation, notes: notes.into(), summary: Arc::default() }
    }

    pub(crate) fn summary(&self) -> &OnceLock<Summary> {
        &self.summary
    }

    pub(crate) fn cells(&self) -> &Arc<Cells> {
        &self.cells
    }

    pub(crate) fn notes(&self) -> &Arc<Notes> {
        &self.notes
    }
}
