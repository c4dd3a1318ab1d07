//! Searching for an orthogonal spaceship row by row, in a strip of any length.
//!
//! The rows of all the phases are [interleaved](interleaving) into one sequence, in which each row is
//! constrained only by those just before it. So the last rows, the *window*, are the whole state of the search,
//! and a spaceship is a path from the empty window back to it. There are only so many windows, and none need be
//! visited twice, so the search ends. David Eppstein's "Searching for Spaceships" derives this.
//!
//! What makes it fast is looking ahead: a row is refused if the rows below it cannot be filled in. [Narrow](narrow)
//! rows look far ahead with tables, and [wide] ones a little way with none.

mod columns;
mod interleaving;
mod lookahead;
mod narrow;
mod row_set;
mod tables;
mod wide;

use std::sync::Arc;

use glidr_kernel::logic::Map;
use rustc_hash::FxHashSet;

use super::backtrack::{Backtracker, Continuation, Guess, SearchTree};
use crate::base::platform::Allowance;
use crate::find::{Motion, Place};
pub(super) use columns::{Columns, MOST_COLUMNS};
use interleaving::Interleaving;
use lookahead::{Lookahead, Row};
use narrow::Narrow;
use tables::Tables;
use wide::Wide;

/// For a ship that moves along y, and is no longer than `most_rows`. Only with no such limit is the search
/// complete.
pub(super) fn search(
    map: &Map,
    motion: Motion,
    columns: Columns,
    most_rows: usize,
    memory: Allowance,
) -> Backtracker {
    let strip = Strip { order: Arc::new(Interleaving::new(motion)), columns, most_rows };
    let fits = |bytes: usize| strip.order.is_front_first() && bytes <= memory.bytes() / 2;
    match columns.count {
        ..=6 if fits(Tables::<1>::BYTES) => strip.with_tables::<1>(map),
        7 if fits(Tables::<2>::BYTES) => strip.with_tables::<2>(map),
        8 if fits(Tables::<4>::BYTES) => strip.with_tables::<4>(map),
        9 if fits(Tables::<8>::BYTES) => strip.with_tables::<8>(map),
        10 if fits(Tables::<16>::BYTES) => strip.with_tables::<16>(map),
        _ => {
            let wide = Wide::new(map, columns, strip.order.clone());
            Backtracker::new(Box::new(move || Box::new(RowTree::new(strip.clone(), wide.clone()))))
        }
    }
}

#[derive(Clone)]
struct Strip {
    order: Arc<Interleaving>,
    columns: Columns,
    most_rows: usize,
}

impl Strip {
    fn with_tables<const WORDS: usize>(self, map: &Map) -> Backtracker {
        let tables = Arc::new(Tables::<WORDS>::new(map, self.columns));
        Backtracker::new(Box::new(move || {
            Box::new(RowTree::new(self.clone(), Narrow::new(tables.clone(), self.order.clone())))
        }))
    }
}

/// What the rows up to one have been like.
#[derive(Clone, Copy)]
struct RowHistory {
    /// A bit for each of the motion's subperiods that they still have.
    subperiods: u8,
    is_empty: bool,
    is_symmetric: bool,
    empty_rows_at_end: usize,
}

struct RowTree<L> {
    strip: Strip,
    lookahead: L,
    /// After as many empty rows as the interleaving may look back.
    rows: Vec<Row>,
    /// One for each depth, the root included.
    trails: Vec<RowHistory>,
    /// The windows that have been visited, in a set for each [kind](Self::kind_at).
    visited: Vec<FxHashSet<Box<[Row]>>>,
    remembered_depth: usize,
}

impl<L: Lookahead> RowTree<L> {
    fn new(strip: Strip, lookahead: L) -> Self {
        let order = &strip.order;
        let subperiods = order.all_subperiods();
        Self {
            lookahead,
            rows: vec![0; order.lead()],
            trails: vec![RowHistory { subperiods, is_empty: true, is_symmetric: true, empty_rows_at_end: 0 }],
            visited: vec![FxHashSet::default(); order.cycle() * (usize::from(subperiods) + 1)],
            remembered_depth: 0,
            strip,
        }
    }

    fn depth(&self) -> usize {
        self.trails.len() - 1
    }

    fn window_at(&self, depth: usize) -> &[Row] {
        let end = self.strip.order.lead() + depth;
        &self.rows[end - self.strip.order.window()..end]
    }

    /// Equal windows have the same future only if they are of the same kind.
    fn kind_at(&self, depth: usize) -> usize {
        let cycle = self.strip.order.cycle();
        if cycle == 1 { 0 } else { usize::from(self.trails[depth].subperiods) * cycle + depth % cycle }
    }
}

impl<L: Lookahead> SearchTree for RowTree<L> {
    fn list_choices(&mut self, first: Guess, choices: &mut Vec<Guess>) {
        self.lookahead.list_rows(&self.rows, first, choices);
    }

    fn back_to(&mut self, depth: usize) {
        self.rows.truncate(self.strip.order.lead() + depth);
        self.trails.truncate(depth + 1);
        self.remembered_depth = self.remembered_depth.min(depth);
    }

    fn choose(&mut self, row: Guess) -> Continuation {
        let Strip { order, columns, most_rows } = &self.strip;
        let before = self.trails[self.depth()];
        // Of a ship and its mirror image, only one is sought.
        let mirrored = if before.is_symmetric { columns.mirrored(row) } else { row };
        if mirrored < row {
            return Continuation::Dead;
        }
        self.rows.push(row);
        let trail = RowHistory {
            subperiods: order.subperiods_kept(&self.rows, before.subperiods),
            is_empty: before.is_empty && row == 0,
            is_symmetric: before.is_symmetric && mirrored == row,
            empty_rows_at_end: if row == 0 { before.empty_rows_at_end + 1 } else { 0 },
        };
        self.trails.push(trail);
        let depth = self.depth();

        // An empty start, or a ship of all the shorter periods, leads back to the root.
        if trail.is_empty && depth >= order.cycle() {
            return Continuation::Dead;
        }
        if !trail.is_empty && trail.empty_rows_at_end >= order.window() {
            if trail.subperiods == 0 {
                return Continuation::Goal;
            }
            if trail.subperiods == order.all_subperiods() {
                return Continuation::Dead;
            }
        }
        let rows = order.whole_rows(depth - trail.empty_rows_at_end);
        if rows > *most_rows || !self.lookahead.accept(&self.rows) {
            return Continuation::Dead;
        }
        let is_seen = self.visited[self.kind_at(depth)].contains(self.window_at(depth));
        if is_seen { Continuation::Seen } else { Continuation::Open { rows } }
    }

    fn remember_path(&mut self) {
        for depth in self.remembered_depth + 1..=self.depth() {
            let kind = self.kind_at(depth);
            let window = self.window_at(depth).into();
            self.visited[kind].insert(window);
        }
        self.remembered_depth = self.depth();
    }

    fn forget_beyond(&mut self, bytes: usize) {
        /// The allocator's and the set's share.
        const OVERHEAD: usize = 64;
        let windows: usize = self.visited.iter().map(FxHashSet::len).sum();
        if windows * (size_of_val(self.window_at(0)) + OVERHEAD) + self.lookahead.bytes() > bytes {
            self.visited.fill_with(FxHashSet::default);
        }
    }

    fn cells(&self) -> Vec<Place> {
        let rows = self.strip.order.first_phase(&self.rows);
        (0..).zip(rows).flat_map(|(y, row)| self.strip.columns.cells(row).map(move |x| [x, y])).collect()
    }
}
