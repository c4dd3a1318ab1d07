//! Depth-first search that can be put down, shared among threads and saved.
//!
//! All that is left to do is a list of [`Branch`]es: a path from the root, and the choices beside that path which
//! have not been tried. Any thread can take a branch, by replaying its path in a [`SearchTree`] of its own. A branch is
//! split by giving away its choice nearest to the root, which is likely to be the most work.
//!
//! ```text
//!     root --- a --- b --- c        the path
//!      |             |
//!      x             y z            pending: x at depth 0, y and z at depth 2
//! ```

use std::collections::VecDeque;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::base::error::{Error, Result};
use crate::base::platform::{Deadline, Workers};
use crate::find::Place;

/// A row, or the state of a cell.
pub(super) type Guess = u32;

/// Set in a pending choice that stands for all its siblings from there on, which are too many to list.
pub(super) const AND_ON: Guess = 1 << 31;

/// After so many nodes the path is remembered, and the clock is read. Small subtrees are thus seldom
/// remembered, and large ones always.
const NODES_BETWEEN_LOOKS: u64 = 128;

/// A turn is worth so many nodes, even if another thread is waiting for work.
const LEAST_NODES_IN_TURN: u64 = 4096;
const BRANCHES_PER_THREAD: usize = 4;

/// Where a choice leads.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Continuation {
    Dead,
    /// To a state whose subtree is searched elsewhere.
    Seen,
    /// To a partial pattern of so many rows.
    Open {
        rows: usize,
    },
    Goal,
}

/// A partial pattern that grows by choices.
pub(super) trait SearchTree: Send {
    /// Adds the choices that can come next, the most promising last. It leaves out those below `first`.
    fn list_choices(&mut self, first: Guess, choices: &mut Vec<Guess>);

    /// Keeps only the first `depth` choices.
    fn back_to(&mut self, depth: usize);

    fn choose(&mut self, choice: Guess) -> Continuation;

    /// Notes the states on the path, so that they are [`Continuation::Seen`] from now on.
    fn remember_path(&mut self);

    /// Forgets all states, if they take more than so many bytes.
    fn forget_beyond(&mut self, bytes: usize);

    /// The live cells of generation 0.
    fn cells(&self) -> Vec<Place>;
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Branch {
    pub path: Vec<Guess>,
    /// Each with the length of the path that it follows. The last is tried first.
    pub pending: Vec<(usize, Guess)>,
}

impl Branch {
    pub fn root() -> Self {
        Self { path: Vec::new(), pending: vec![(0, AND_ON)] }
    }

    /// Whether each pending choice follows a part of the path, and none a longer part than the next.
    pub fn is_well_formed(&self) -> bool {
        self.pending.iter().map(|&(depth, _)| depth).chain([self.path.len()]).is_sorted()
    }

    fn split(&mut self) -> Self {
        let (depth, choice) = self.pending.remove(0);
        Self { path: self.path[..depth].to_vec(), pending: vec![(depth, choice)] }
    }
}

/// What came of one turn.
#[derive(Default)]
pub(super) struct Harvest {
    pub nodes: u64,
    pub goals: Vec<Vec<Place>>,
    /// The rows and the cells of a partial pattern that is longer than any before.
    pub longest: Option<(usize, Vec<Place>)>,
}

/// The limits of one turn.
#[derive(Clone, Copy)]
pub(super) struct Turn {
    /// For each thread.
    pub nodes: u64,
    pub deadline: Deadline,
    /// For the states that one thread remembers.
    pub bytes: usize,
    /// Only a partial pattern with more rows is worth having.
    pub longest_rows: usize,
}

/// The search of one room.
pub(super) struct Backtracker {
    new_tree: Box<dyn Fn() -> Box<dyn SearchTree> + Send>,
    trees: Vec<Box<dyn SearchTree>>,
    pub branches: VecDeque<Branch>,
}

impl Backtracker {
    pub fn new(new_tree: Box<dyn Fn() -> Box<dyn SearchTree> + Send>) -> Self {
        Self { new_tree, trees: Vec::new(), branches: [Branch::root()].into() }
    }

    pub fn is_exhausted(&self) -> bool {
        self.branches.is_empty()
    }

    /// The turn ends early with a goal, or when a thread finds no branch to take.
    pub fn take_turn(&mut self, turn: Turn, workers: &Workers) -> Result<Vec<Harvest>> {
        // The first turn, which is all that a small room needs, is taken alone.
        let pool = workers.pool_if(!self.trees.is_empty());
        if pool.is_some() {
            self.split_into(BRANCHES_PER_THREAD * workers.count());
        }
        let threads = if pool.is_some() { workers.count().min(self.branches.len()) } else { 1 };
        while self.trees.len() < threads {
            self.trees.push((self.new_tree)());
        }
        let shared = Shared { branches: Mutex::new(&mut self.branches), is_ending: false.into(), turn };
        let work = |tree: &mut Box<dyn SearchTree>| shared.work(tree.as_mut());
        match pool {
            Some(pool) => {
                pool.install(|| self.trees[..threads].par_iter_mut().with_max_len(1).map(work).collect())
            }
            None => Ok(vec![work(&mut self.trees[0])?]),
        }
    }

    fn split_into(&mut self, count: usize) {
        while self.branches.len() < count {
            let divisible = self.branches.iter_mut().filter(|branch| branch.pending.len() > 1);
            let Some(largest) = divisible.min_by_key(|branch| branch.pending[0].0) else { return };
            let part = largest.split();
            self.branches.push_back(part);
        }
    }
}

struct Shared<'a> {
    branches: Mutex<&'a mut VecDeque<Branch>>,
    is_ending: AtomicBool,
    turn: Turn,
}

impl<'a> Shared<'a> {
    fn branches(&self) -> std::sync::MutexGuard<'_, &'a mut VecDeque<Branch>> {
        self.branches.lock().expect("a panic ends the search")
    }

    fn work(&self, tree: &mut dyn SearchTree) -> Result<Harvest> {
        tree.forget_beyond(self.turn.bytes);
        let mut harvest = Harvest::default();
        loop {
            let Some(mut branch) = self.branches().pop_front() else { break };
            replay(&branch, tree)?;
            self.explore(&mut branch, tree, &mut harvest);
            if !branch.pending.is_empty() {
                self.branches().push_front(branch);
                break;
            }
        }
        self.is_ending.store(true, Ordering::Relaxed);
        Ok(harvest)
    }

    fn is_over(&self, nodes: u64) -> bool {
        let is_awaited = nodes >= LEAST_NODES_IN_TURN && self.is_ending.load(Ordering::Relaxed);
        is_awaited || nodes >= self.turn.nodes || self.turn.deadline.has_passed()
    }

    fn explore(&self, branch: &mut Branch, tree: &mut dyn SearchTree, harvest: &mut Harvest) {
        let Branch { path, pending } = branch;
        let mut longest_rows = harvest.longest.as_ref().map_or(self.turn.longest_rows, |&(rows, _)| rows);
        let mut choices = Vec::new();
        while let Some((depth, choice)) = pending.pop() {
            path.truncate(depth);
            tree.back_to(depth);
            if choice & AND_ON != 0 {
                tree.list_choices(choice ^ AND_ON, &mut choices);
                pending.extend(choices.drain(..).map(|choice| (depth, choice)));
                continue;
            }
            let rows = match tree.choose(choice) {
                Continuation::Dead | Continuation::Seen => continue,
                Continuation::Goal => return harvest.goals.push(tree.cells()),
                Continuation::Open { rows } => rows,
            };
            if rows > longest_rows {
                longest_rows = rows;
                harvest.longest = Some((rows, tree.cells()));
            }
            path.push(choice);
            tree.list_choices(0, &mut choices);
            pending.extend(choices.drain(..).map(|choice| (depth + 1, choice)));
            harvest.nodes += 1;
            if harvest.nodes.is_multiple_of(NODES_BETWEEN_LOOKS) {
                tree.remember_path();
                if self.is_over(harvest.nodes) {
                    return;
                }
            }
        }
    }
}

fn replay(branch: &Branch, tree: &mut dyn SearchTree) -> Result<()> {
    tree.back_to(0);
    for &choice in &branch.path {
        if matches!(tree.choose(choice), Continuation::Dead | Continuation::Goal) {
            return Err(Error::invalid("the checkpoint is damaged: its rows do not fit together"));
        }
    }
    Ok(())
}
