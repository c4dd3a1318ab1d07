//! Edits of cells in either form.
//!
//! Rows are edited as rows, in one pass over their words. A tree is rebuilt, at a cost that follows its
//! distinct squares. Rows take the way through a tree only to be transposed, or to meet cells that are
//! too far away to be counted from the same origin. They come back as rows if they can, since
//! [a tree has to be expanded](Cells::squares_to_expand) before most engines can run it.

use std::array::from_fn;
use std::borrow::Cow;

use glidr_kernel::bits::ones;
use num_bigint::BigInt;
use num_traits::{PrimInt, ToPrimitive};

use super::cells::spelled_out;
use super::quadtree::rebuild::Mirror;
use super::{Bounds, Cells, Form, MOST_PLANES, Point, REACH, Rows, Tree};
use crate::rule::Rule;

/// Cells side by side, a word for each bit of their states.
type Planes<Bits> = [Bits; MOST_PLANES];

#[derive(Clone, Copy)]
pub(super) enum SetOperation {
    Union,
    Intersection,
    Difference,
    SymmetricDifference,
    /// Any state where the two states differ.
    Disagreement,
}

impl SetOperation {
    /// States of `other` from `states` up count as 1.
    #[inline]
    fn apply<Bits: PrimInt>(self, own: Planes<Bits>, other: Planes<Bits>, states: usize) -> Planes<Bits> {
        let other = limited(other, states);
        let in_own = occupied(own);
        let in_other = occupied(other);
        match self {
            Self::Union => from_fn(|plane| own[plane] & !in_other | other[plane]),
            Self::Intersection => own.map(|plane| plane & in_other),
            Self::Difference => own.map(|plane| plane & !in_other),
            Self::SymmetricDifference => from_fn(|plane| (own[plane] | other[plane]) & (in_own ^ in_other)),
            Self::Disagreement => from_fn(|plane| own[plane] ^ other[plane]),
        }
    }
}

#[inline]
fn occupied<Bits: PrimInt>(cells: Planes<Bits>) -> Bits {
    cells.into_iter().fold(Bits::zero(), |all, plane| all | plane)
}

/// With 1 in place of the states from `states` up.
#[inline]
fn limited<Bits: PrimInt>(cells: Planes<Bits>, states: usize) -> Planes<Bits> {
    // Every cell is compared with the highest state, from the lowest bit up: a higher bit overrules.
    let highest = states - 1;
    let mut is_beyond = Bits::zero();
    for (index, plane) in cells.into_iter().enumerate() {
        is_beyond = if highest >> index & 1 == 1 { is_beyond & plane } else { is_beyond | plane };
    }
    let mut limited = cells.map(|plane| plane & !is_beyond);
    limited[0] = limited[0] | is_beyond;
    limited
}

fn translated<Bits: PrimInt>(cells: Planes<Bits>, table: &[u8]) -> Planes<Bits> {
    let mut translated = [Bits::zero(); MOST_PLANES];
    for (state, &new_state) in table.iter().enumerate() {
        let mut has_state = !Bits::zero();
        for (index, plane) in cells.into_iter().enumerate() {
            has_state = has_state & if state >> index & 1 == 1 { plane } else { !plane };
        }
        for plane in ones(new_state.into()) {
            translated[plane] = translated[plane] | has_state;
        }
    }
    translated
}

impl Cells {
    /// The result has the states of `rule`.
    pub(super) fn combined(&self, other: &Self, operation: SetOperation, rule: &Rule) -> Self {
        if let Some((origin, rows)) = self.combined_as_rows(other, operation, rule) {
            return Self::Rows(origin, rows);
        }
        let tree = self.combined_as_trees(other, operation, rule);
        match (self.form(), other.form()) {
            (Form::Rows(..), Form::Rows(..)) => Self::rows_if_possible(tree),
            _ => Self::Tree(tree),
        }
    }

    /// Whether both have the same states of `rule` in the same places.
    pub(super) fn agrees_with(&self, other: &Self, rule: &Rule) -> bool {
        match self.combined_as_rows(other, SetOperation::Disagreement, rule) {
            Some((_, rows)) => rows.extent().is_none(),
            None => self.combined_as_trees(other, SetOperation::Disagreement, rule).root == 0,
        }
    }

    /// `None` unless both are rows, and near enough to count from one origin.
    fn combined_as_rows(&self, other: &Self, operation: SetOperation, rule: &Rule) -> Option<(Point, Rows)> {
        let (Form::Rows(own_origin, own), Form::Rows(other_origin, other)) = (self.form(), other.form())
        else {
            return None;
        };
        let is_empty = own.words().next().is_none();
        let origin = if is_empty { other_origin } else { own_origin };
        let other = counted_from(origin, other_origin, other)?;
        let states = rule.states();
        let rows = own.mixed(&other, rule.planes(), |own, other| operation.apply(own, other, states));
        Some((origin.clone(), rows))
    }

    fn combined_as_trees(&self, other: &Self, operation: SetOperation, rule: &Rule) -> Tree {
        let states = rule.states();
        self.tree().mixed(&other.tree(), rule.planes(), |own, other| operation.apply(own, other, states))
    }

    /// With `table[state]` in place of each state, which for 0 must be 0. The result has the states of `rule`.
    pub(super) fn translated(&self, table: &[u8], rule: &Rule) -> Self {
        match self.form() {
            Form::Rows(origin, rows) => {
                let nothing = Rows::new(rule.planes());
                Self::Rows(
                    origin.clone(),
                    rows.mixed(&nothing, rule.planes(), |own, _| translated(own, table)),
                )
            }
            Form::Tree(tree) => Self::Tree(tree.mixed(tree, rule.planes(), |own, _| translated(own, table))),
        }
    }

    pub(super) fn cropped(&self, keep: &Bounds) -> Self {
        let (origin, rows) = match self.form() {
            Form::Rows(origin, rows) => (origin, rows),
            Form::Tree(tree) => return Self::Tree(tree.cropped(keep)),
        };
        let keep = keep.extent();
        let extent = rows.extent().unwrap_or_default();
        let keep = [0, 1].map(|axis| {
            let clamped = |edge: &BigInt| {
                let edge = (edge - &origin[axis]).clamp(extent[axis].start.into(), extent[axis].end.into());
                edge.to_i64().expect("it lies within the extent")
            };
            clamped(&keep[axis].start)..clamped(&keep[axis].end)
        });
        Self::Rows(origin.clone(), rows.cropped(&keep, [0, 0]))
    }

    pub(super) fn shifted(&self, by: &Point) -> Self {
        match self.form() {
            Form::Rows(origin, rows) => {
                Self::Rows([0, 1].map(|axis| &origin[axis] + &by[axis]), rows.clone())
            }
            Form::Tree(tree) => Self::Tree(tree.shifted(by)),
        }
    }

    /// Reflected in each mirror in turn. The top-left corner of the bounds stays where it is.
    pub(super) fn mirrored(&self, mirrors: &[Mirror]) -> Self {
        let Form::Rows(origin, rows) = self.form() else {
            return Self::Tree(self.mirrored_as_tree(mirrors));
        };
        let mut rows = Cow::Borrowed(rows);
        for mirror in mirrors {
            rows = Cow::Owned(match mirror {
                Mirror::LeftRight => rows.flipped_left_right(),
                Mirror::TopBottom => rows.flipped_top_bottom(),
                Mirror::Diagonal => return Self::rows_if_possible(self.mirrored_as_tree(mirrors)),
            });
        }
        Self::Rows(origin.clone(), rows.into_owned())
    }

    fn mirrored_as_tree(&self, mirrors: &[Mirror]) -> Tree {
        let mut tree = self.tree();
        for &mirror in mirrors {
            tree = Cow::Owned(tree.mirrored(mirror));
        }
        match self.bounds().zip(tree.bounds()) {
            Some((before, after)) => tree.shifted(&[before.x - after.x, before.y - after.y]),
            None => tree.into_owned(),
        }
    }

    fn rows_if_possible(tree: Tree) -> Self {
        match spelled_out(&tree) {
            Ok((origin, rows)) => Self::Rows(origin, rows),
            Err(_) => Self::Tree(tree),
        }
    }
}

impl Tree {
    /// Of two that have no cell in common.
    pub(crate) fn union(&self, other: &Self) -> Self {
        self.mixed(other, self.planes, |own, other| from_fn(|plane| own[plane] | other[plane]))
    }
}

/// The same cells, counted from another origin. `None` if that would leave them little room to move.
fn counted_from<'a>(new_origin: &Point, origin: &Point, rows: &'a Rows) -> Option<Cow<'a, Rows>> {
    const NEAR: std::ops::Range<i64> = -REACH / 2..REACH / 2;
    let Some(extent) = rows.extent() else { return Some(Cow::Borrowed(rows)) };
    let [dx, dy] = [0, 1].map(|axis| (&origin[axis] - &new_origin[axis]).to_i64());
    let shift = [dx?, dy?];
    if shift == [0, 0] {
        return Some(Cow::Borrowed(rows));
    }
    for (range, shift) in extent.into_iter().zip(shift) {
        if !NEAR.contains(&range.start.checked_add(shift)?) || !NEAR.contains(&range.end.checked_add(shift)?)
        {
            return None;
        }
    }
    Some(Cow::Owned(rows.moved(shift)))
}
