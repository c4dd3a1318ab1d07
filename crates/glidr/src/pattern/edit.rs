//! New patterns from old: set operations, moves and changes of rule.

use std::hash::{Hash, Hasher};

use num_bigint::{BigInt, BigUint};

use super::quadtree::rebuild::Mirror;
use super::transform::SetOperation;
use super::{Bounds, Cells, Notes, Pattern, Point, Rows};
use crate::base::error::{Error, Result};
use crate::rule::{BOUNDARY, Rule};

/// The result of each of these keeps the rule, generation and comments of `self`. It is an error for
/// a cell to leave a bounded grid. The cost follows the pattern's [memory](Self::memory), not its area.
///
/// ```
/// let glider = glidr::Pattern::load("glider")?;
/// assert_eq!(glider.advance(4)?, glider.shift(1, 1)?);
/// let pair = glider.union(&glider.flip_left_right()?.shift(10, 0)?)?;
/// assert_eq!(pair.difference(&glider)?.population(), 5u32.into());
/// # Ok::<(), glidr::Error>(())
/// ```
impl Pattern {
    /// The same cells under another rule. States that it lacks become 1, and cells off its grid are left out.
    /// From a History or Super rule to one of two states, the live cells are kept and the marks are dropped.
    pub fn with_rule(&self, rule: &Rule) -> Result<Self> {
        let nothing = Cells::Rows(Point::default(), Rows::new(rule.planes()));
        let cells = match self.rule.translation_to(rule) {
            Some(table) => self.cells.translated(&table, rule),
            None => nothing.combined(&self.cells, SetOperation::Union, rule),
        };
        Ok(self.under(rule, cells))
    }

    /// The same pattern with another rule, and those of the cells that lie on its grid.
    pub(super) fn under(&self, rule: &Rule, mut cells: Cells) -> Self {
        if !rule.topology().is_unbounded()
            && let Some(bounds) = cells.bounds()
        {
            cells = cells.cropped(&grid_along(&bounds, rule));
        }
        Self::new(cells, rule.clone(), self.generation.clone(), self.notes.clone())
    }

    /// With 1 in place of every state that is not dead.
    pub(crate) fn in_state_1(&self) -> Self {
        let table: Vec<u8> = (0..self.rule.states()).map(|state| u8::from(state != 0)).collect();
        self.under(&self.rule, self.cells.translated(&table, &self.rule))
    }

    /// Of a History or Super pattern, the live cells in the two-state rule. `None` for any other pattern.
    pub(crate) fn live_cells_among_marks(&self) -> Result<Option<Self>> {
        let plain = self.rule.without_marks();
        (plain != self.rule).then(|| self.with_rule(&plain)).transpose()
    }

    /// The same, but `None` also for a pattern with boundary cells, which act on the live ones.
    pub(crate) fn without_marks(&self) -> Result<Option<Self>> {
        if self.rule.without_marks() == self.rule {
            return Ok(None);
        }
        let (_, rows) = self.cells.rows_from_corner(self.rule.topology())?;
        if rows.runs().any(|run| run.state == BOUNDARY) {
            return Ok(None);
        }
        self.live_cells_among_marks()
    }

    /// The cells of both; where both have one, `other`'s state counts.
    pub fn union(&self, other: &Self) -> Result<Self> {
        self.combined(other, SetOperation::Union)
    }

    /// The cells of all, as if each were joined to those before it, but in a time that follows their total size.
    /// With no pattern it is an empty one in Conway's rule.
    pub fn union_of(patterns: impl IntoIterator<Item = Self>) -> Result<Self> {
        let mut patterns = Vec::from_iter(patterns);
        let Some(first) = patterns.first().cloned() else { return Ok(Self::empty(&Rule::default())) };
        let nothing = Self::empty(&first.rule);
        for pattern in patterns.iter_mut().filter(|pattern| pattern.rule != first.rule) {
            *pattern = nothing.union(pattern)?;
        }
        // In pairs, so that a cell is copied once for each doubling and not once for each pattern.
        while patterns.len() > 1 {
            let join = |pair: &[Self]| {
                pair.get(1).map_or_else(|| Ok(pair[0].clone()), |second| pair[0].union(second))
            };
            patterns = patterns.chunks(2).map(join).collect::<Result<_>>()?;
        }
        Ok(patterns.remove(0))
    }

    /// The patterns side by side in rows, about as many across as down, with at least `gap` cells between them.
    pub fn stamp_collection(patterns: &[Self], gap: u32) -> Result<Self> {
        let placed: Vec<_> =
            patterns.iter().filter_map(|pattern| Some((pattern, pattern.bounds()?))).collect();
        let longest =
            |side: fn(&Bounds) -> &BigUint| placed.iter().map(|(_, bounds)| side(bounds)).max().cloned();
        let [across, down] = [longest(|bounds| &bounds.width), longest(|bounds| &bounds.height)]
            .map(|side| BigInt::from(side.unwrap_or_default() + gap));
        let columns = placed.len().saturating_sub(1).isqrt() + 1;
        let stamps = placed.iter().enumerate().map(|(index, (pattern, bounds))| {
            let stamp = Self::new(
                pattern.cells.clone(),
                pattern.rule.on_the_plane(),
                BigUint::ZERO,
                Notes::default(),
            );
            stamp.shift(&across * (index % columns) - &bounds.x, &down * (index / columns) - &bounds.y)
        });
        Self::union_of(stamps.collect::<Result<Vec<_>>>()?)
    }

    /// Its cells at places where `other` has one too.
    pub fn intersection(&self, other: &Self) -> Result<Self> {
        self.combined(other, SetOperation::Intersection)
    }

    /// Its cells at places where `other` has none.
    pub fn difference(&self, other: &Self) -> Result<Self> {
        self.combined(other, SetOperation::Difference)
    }

    /// The cells at places where just one of the two has one.
    pub fn symmetric_difference(&self, other: &Self) -> Result<Self> {
        self.combined(other, SetOperation::SymmetricDifference)
    }

    /// The cells within a rectangle.
    pub fn crop(&self, keep: &Bounds) -> Result<Self> {
        Ok(self.edited(self.cells.cropped(keep))?.derived_from(self))
    }

    /// Moved right by `dx` and down by `dy`.
    pub fn shift(&self, dx: impl Into<BigInt>, dy: impl Into<BigInt>) -> Result<Self> {
        self.edited(self.cells.shifted(&[dx.into(), dy.into()]))
    }

    /// Turned clockwise by so many quarters. The top-left corner of its bounds stays where it is.
    pub fn rotate(&self, quarter_turns: i32) -> Result<Self> {
        self.edited(self.cells.mirrored(mirrors_for(quarter_turns)))
    }

    /// Turned clockwise by so many quarters round the cell (x, y), such as the origin.
    pub fn rotate_about(
        &self,
        quarter_turns: i32,
        x: impl Into<BigInt>,
        y: impl Into<BigInt>,
    ) -> Result<Self> {
        let Some(bounds) = self.bounds() else { return Ok(self.clone()) };
        let [x, y] = [x.into(), y.into()];
        let [columns, rows] = bounds.extent();
        // The outermost cells, counted from the centre.
        let left = columns.start - &x;
        let right = columns.end - 1u32 - &x;
        let top = rows.start - &y;
        let bottom = rows.end - 1u32 - &y;
        let [new_left, new_top]: Point = match quarter_turns.rem_euclid(4) {
            0 => [left, top],
            1 => [-bottom, left],
            2 => [-right, -bottom],
            _ => [top, -right],
        };
        let shift = [x + new_left - bounds.x, y + new_top - bounds.y];
        self.edited(self.cells.mirrored(mirrors_for(quarter_turns)).shifted(&shift))
    }

    /// With left and right exchanged, within the same bounds.
    pub fn flip_left_right(&self) -> Result<Self> {
        self.edited(self.cells.mirrored(&[Mirror::LeftRight]))
    }

    /// With top and bottom exchanged, within the same bounds.
    pub fn flip_top_bottom(&self) -> Result<Self> {
        self.edited(self.cells.mirrored(&[Mirror::TopBottom]))
    }

    fn combined(&self, other: &Self, operation: SetOperation) -> Result<Self> {
        Ok(self.edited(self.cells.combined(&other.cells, operation, &self.rule))?.derived_from(self))
    }

    /// With other cells it is no longer that pattern, nor its author's. A comment keeps the credit.
    pub(super) fn derived_from(self, original: &Self) -> Self {
        let Notes { name, author, .. } = &*self.notes;
        if (name.is_none() && author.is_none()) || self == *original {
            return self;
        }
        let credit = author.as_ref().map(|author| format!(", by {author}")).unwrap_or_default();
        let mut comments = vec![format!("Made from {}{credit}", name.as_deref().unwrap_or("a pattern"))];
        comments.extend_from_slice(self.comments());
        self.with_notes(Notes { comments, ..Notes::default() })
    }

    /// The same pattern with other cells.
    pub(crate) fn edited(&self, cells: Cells) -> Result<Self> {
        check_on_grid(&cells, &self.rule)?;
        Ok(Self::new(cells, self.rule.clone(), self.generation.clone(), self.notes.clone()))
    }
}

/// The reflections that make a clockwise turn.
fn mirrors_for(quarter_turns: i32) -> &'static [Mirror] {
    match quarter_turns.rem_euclid(4) {
        0 => &[],
        1 => &[Mirror::Diagonal, Mirror::LeftRight],
        2 => &[Mirror::TopBottom, Mirror::LeftRight],
        _ => &[Mirror::Diagonal, Mirror::TopBottom],
    }
}

/// The rule's grid, cut to `bounds` along each infinite side.
fn grid_along(bounds: &Bounds, rule: &Rule) -> Bounds {
    let topology = rule.topology();
    let mut extent = bounds.extent();
    for (axis, start) in topology.corner().into_iter().enumerate() {
        if let Some(side) = topology.sides[axis] {
            extent[axis] = start.into()..(start + side).into();
        }
    }
    Bounds::from_extent(&Point::default(), extent)
}

pub(super) fn check_on_grid(cells: &Cells, rule: &Rule) -> Result<()> {
    if rule.topology().is_unbounded() {
        return Ok(());
    }
    let Some(bounds) = cells.bounds() else { return Ok(()) };
    let grid = grid_along(&bounds, rule);
    if grid.enclosing(&bounds) != grid {
        return Err(Error::invalid(format!("some cells would lie outside the grid of {rule}")));
    }
    Ok(())
}

/// The same cells in the same place under the same rule, whatever the generation and the comments.
impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.rule == other.rule
            && self.is_inverted() == other.is_inverted()
            && self.bounds() == other.bounds()
            && self.cells.agrees_with(&other.cells, &self.rule)
    }
}

impl Eq for Pattern {}

impl Hash for Pattern {
    fn hash<H: Hasher>(&self, state: &mut H) {
        // The top-left corner tells most patterns of one size apart.
        const CORNER: [i64; 2] = [64, 64];
        let bounds = self.bounds();
        if let Some(Bounds { x, y, .. }) = &bounds {
            for cell in self.cells.region(&[x.clone(), y.clone()], CORNER).cells() {
                cell.hash(state);
            }
        }
        self.rule.hash(state);
        bounds.hash(state);
        self.population().hash(state);
    }
}
