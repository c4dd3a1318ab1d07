//! The pattern in the store: its root, what is remembered about its squares, and the room that they take.
//!
//! Every id that outlives an attempt is kept here, so this is where the store's promises are kept.

use std::cell::RefCell;
use std::sync::Arc;

use num_bigint::BigUint;

use super::leaves::LeafLayout;
use super::store::{Level, SquareId, SquareWriter, StepTag, Store, USER};
use super::streams::{self, LaneMemo};
use super::view::{View, import};
use crate::base::error::Result;
use crate::base::platform::Allowance;
use crate::pattern::frame::Viewport;
use crate::pattern::quadtree::{self, Margins, SparseMemo, Tally};
use crate::pattern::{Bounds, Cells, Tree};

const EMPTY: SquareId = SquareId::EMPTY;

/// What a collection tries to keep, in hundredths of the store's allowance, until one leaves enough room.
const KEPT_PERCENTAGES: [usize; 3] = [70, 35, 0];

pub(super) struct Universe {
    store: Store,
    memory: Allowance,
    /// The root of each layer, and then the nodes that an unfinished step had in hand.
    roots: Vec<SquareId>,
    /// StreamLife has two, and plain HashLife one.
    layers: usize,
    /// One for each thread.
    lanes: Vec<LaneMemo>,
    /// The roots'.
    level: Level,
    measurements: RefCell<Measurements>,
    /// A copy of the pattern, once one has been asked for.
    exported: Option<Arc<Cells>>,
}

/// What looking at the pattern has found out about its squares. A square never changes, so the next
/// look costs only the squares that are new.
#[derive(Default)]
struct Measurements {
    populations: SparseMemo<SquareId>,
    margins: Margins<SquareId>,
}

impl Measurements {
    fn bytes(&self) -> usize {
        self.populations.bytes() + self.margins.bytes()
    }
}

impl Universe {
    /// An empty one.
    ///
    /// # Safety
    ///
    /// It and its writers are given only ids that they made, and none made before the last call that takes
    /// a [`StepTag`], since each of those may collect.
    pub unsafe fn new(layout: LeafLayout, layers: usize, memory: Allowance, threads: usize) -> Result<Self> {
        // The rest is for the collector's marks.
        let for_store = memory.bytes() / 20 * 19;
        Ok(Self {
            // SAFETY: the ids come from this store, or from the caller, who promises the same.
            store: unsafe { Store::new(layout, for_store, threads) }?,
            memory,
            roots: vec![EMPTY; layers],
            layers,
            lanes: (0..threads).map(|_| LaneMemo::default()).collect(),
            level: layout.least_root_level(),
            measurements: RefCell::default(),
            exported: None,
        })
    }

    /// Takes up another pattern, and keeps the results that it knows.
    pub fn load(&mut self, tree: &Tree) -> Result<()> {
        self.forget_measurements();
        let (root, level) = import(&mut self.store, tree)?;
        self.level = level;
        self.replace_roots([root, EMPTY]);
        Ok(())
    }

    pub fn bytes(&self) -> usize {
        self.store.squares().bytes() + self.bytes_beside()
    }

    fn bytes_beside(&self) -> usize {
        self.measurements.borrow().bytes() + self.lanes.iter().map(LaneMemo::bytes).sum::<usize>()
    }

    pub fn is_layered(&self) -> bool {
        self.layers > 1
    }

    pub fn share_of_passing_streams(&mut self) -> f64 {
        streams::share_of_passing_streams(&mut self.store)
    }

    #[cfg(test)]
    pub fn reserved_bytes(&self) -> usize {
        self.store.squares().reserved_bytes()
    }

    pub fn level(&self) -> Level {
        self.level
    }

    pub fn writers(&mut self, threads: usize) -> impl Iterator<Item = (SquareWriter<'_>, &mut LaneMemo)> {
        self.store.writers(threads).zip(&mut self.lanes)
    }

    /// Ends a step, with the result of its [`top`](Self::top).
    pub fn finish_step(&mut self, result: SquareId) {
        let roots = if self.is_layered() {
            streams::layers_of(self.store.squares(), result)
        } else {
            [result, EMPTY]
        };
        self.replace_roots(roots);
    }

    fn replace_roots(&mut self, roots: streams::Pair) {
        self.roots.clear();
        self.roots.extend(&roots[..self.layers]);
        self.exported = None;
    }

    /// Keeps these nodes and their results through collections, in place of those held before.
    pub fn hold(&mut self, unfinished: impl IntoIterator<Item = SquareId>) {
        self.roots.truncate(self.layers);
        self.roots.extend(unfinished);
    }

    pub fn holds_unfinished(&self) -> bool {
        self.roots.len() > self.layers
    }

    /// Gives the root the least level, from `least` up, at which all the cells are in its middle.
    pub fn fit_root(&mut self, least: Level, tag: StepTag) -> Result<()> {
        let least = least.max(self.store.squares().layout().least_root_level());
        while self.level > least && self.has_margin() {
            self.make_room(tag)?;
            let squares = self.store.squares();
            let middles: Vec<_> = self.roots[..self.layers]
                .iter()
                .map(|&root| squares.middle(squares.quarters(root)))
                .collect();
            self.level = self.level.below();
            self.store.writer().join_all(&middles, self.level, &mut self.roots);
        }
        while self.level < least || !self.has_margin() {
            self.make_room(tag)?;
            for layer in 0..self.layers {
                self.roots[layer] = self.surrounded(self.roots[layer]);
            }
            self.level = self.level.above();
        }
        Ok(())
    }

    /// Whether all the cells are in the middle of the root.
    fn has_margin(&self) -> bool {
        if self.level == Level::LOWEST {
            return false;
        }
        let squares = self.store.squares();
        self.roots[..self.layers].iter().all(|&root| {
            matches!(
                squares.sixteenths(squares.quarters(root)),
                [
                    [EMPTY, EMPTY, EMPTY, _],
                    [EMPTY, EMPTY, _, EMPTY],
                    [EMPTY, _, EMPTY, EMPTY],
                    [_, EMPTY, EMPTY, EMPTY]
                ]
            )
        })
    }

    /// The node, or the pair, whose result is the next root. The store then has room for an attempt.
    pub fn top(&mut self, tag: StepTag) -> Result<SquareId> {
        self.make_room(tag)?;
        if !self.is_layered() {
            return Ok(self.surrounded(self.roots[0]));
        }
        let pair = [0, 1].map(|layer| self.surrounded(self.roots[layer]));
        Ok(streams::join_pair(&mut self.store.writer(), pair, self.level.above()))
    }

    /// A root in the middle of an empty square of twice the side.
    fn surrounded(&mut self, root: SquareId) -> SquareId {
        let [nw, ne, sw, se] = self.store.squares().quarters(root);
        let corners = [
            [EMPTY, EMPTY, EMPTY, nw],
            [EMPTY, EMPTY, ne, EMPTY],
            [EMPTY, sw, EMPTY, EMPTY],
            [se, EMPTY, EMPTY, EMPTY],
        ];
        let mut writer = self.store.writer();
        let quarters = corners.map(|corner| writer.join(corner, self.level));
        writer.join(quarters, self.level.above())
    }

    /// Grows the store, or else collects it and keeps the partial results that have `tag`.
    fn make_room(&mut self, tag: StepTag) -> Result<()> {
        self.store.set_bytes_beside(self.bytes_beside());
        if self.store.grow_if_full()? {
            return Ok(());
        }
        self.forget_measurements();
        for percentage in KEPT_PERCENTAGES {
            let budget = self.store.squares().allowance() / 100 * percentage;
            // SAFETY: the roots are the only ids left here, and the caller of `new` keeps none across this.
            if unsafe { self.store.collect(&mut self.roots, tag, budget) }? {
                return Ok(());
            }
        }
        Err(self.memory.exhausted(USER))
    }

    fn forget_measurements(&mut self) {
        self.measurements.take();
        self.lanes.fill_with(LaneMemo::default);
        self.store.set_bytes_beside(0);
    }

    fn views(&self) -> impl Iterator<Item = View<'_>> {
        self.roots[..self.layers].iter().map(|&root| View {
            squares: self.store.squares(),
            root,
            level: self.level,
        })
    }

    /// Answers a question about each layer, and keeps what was measured for it if the allowance has room.
    fn look<Answer>(&self, question: impl Fn(&View, &mut Measurements) -> Answer) -> Vec<Answer> {
        let answers = self.views().map(|view| question(&view, &mut self.measurements.borrow_mut())).collect();
        if self.bytes() > self.store.squares().allowance() {
            self.measurements.take();
        }
        answers
    }

    pub fn population(&self) -> BigUint {
        self.look(|view, known| Tally::of_cells(view, &mut known.populations).total()).into_iter().sum()
    }

    pub fn bounds(&self) -> Option<Bounds> {
        let of_layers = self.look(|view, known| quadtree::bounds(view, &mut known.margins));
        of_layers.into_iter().flatten().reduce(|one, other| one.enclosing(&other))
    }

    pub fn samples(&mut self, viewport: &Viewport) -> Vec<u8> {
        if self.is_layered() {
            // Shades are relative to the densest sample, so those of two layers do not add up.
            return viewport.samples(&self.export());
        }
        self.look(|view, known| viewport.samples_of_tree(view, &mut known.populations)).swap_remove(0)
    }

    pub fn export(&mut self) -> Arc<Cells> {
        if let Some(cells) = &self.exported {
            return cells.clone();
        }
        let tree = self.views().map(|view| Tree::copy_of(&view)).reduce(|one, other| one.union(&other));
        self.exported.insert(Arc::new(Cells::Tree(tree.expect("there is a first layer")))).clone()
    }
}
