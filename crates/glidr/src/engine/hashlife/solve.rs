//! The recursion: the middle of a square at a later time, from the same question about smaller squares.
//! The [engine's introduction](super) derives it, with the steps that are numbered here.
//!
//! Solving one square is a chain of look-ups, each a cache miss that needs the answer to the one before. So
//! squares of one level are solved in *batches*, a step at a time for all of them, and their misses overlap.
//!
//! Every thread starts at the root. It marks the squares that it is solving, and leaves marked squares
//! until last, so the threads spread over the tree with no queue. If nothing else is left, it goes into
//! a marked square too and helps there. Equal squares have one id, so all arrive at the same result.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use glidr_kernel::Kernel;

use super::leaves::{BATCH, LeafStepper};
use super::plan::{Plan, Time};
use super::store::{Level, Node, Quarters, SquareId, SquareWriter, are_empty};
use super::streams::{LaneMemo, PairFrame};
use crate::base::platform::Deadline;

const SQUARES_A_LOOK_AT_THE_CLOCK: u64 = 64;

const EMPTY: SquareId = SquareId::EMPTY;

/// The results that were computed, and not found. Their number follows the time taken on any machine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Effort {
    /// Squares of four leaves, handed to the kernel.
    pub kernel_squares: u64,
    /// Blocks of 4x4 cells in those squares, for which a rule table had to be read.
    pub table_blocks: u64,
    /// Larger squares, solved by recursion.
    pub recursive_squares: u64,
}

/// One try at a step, which all its threads share.
pub(super) struct Attempt<'a> {
    pub kernel: &'a Kernel,
    pub plan: &'a Plan,
    /// The square whose middle is wanted.
    pub top: SquareId,
    /// Whether that is a pair of [layers](super::streams).
    pub is_layered: bool,
    pub level: Level,
    pub deadline: Deadline,
    /// Tells every thread to return.
    pub halt: AtomicBool,
}

/// What one thread made of an attempt.
pub(super) struct ThreadResult {
    /// `None` if it had to stop.
    pub result: Option<SquareId>,
    /// The nodes that it had in hand then. With them, a new start soon catches up.
    pub unfinished: Vec<SquareId>,
    pub effort: Effort,
}

impl Attempt<'_> {
    /// One thread's share.
    pub fn work(
        &self,
        writer: SquareWriter,
        stepper: &mut LeafStepper,
        lanes: &mut LaneMemo,
    ) -> ThreadResult {
        let mut solver = Solver {
            stepper,
            lanes,
            writer,
            kernel: self.kernel,
            plan: self.plan,
            deadline: self.deadline,
            halt: &self.halt,
            unfinished: vec![self.top],
            spare_frames: Vec::new(),
            spare_pair_frames: Vec::new(),
            next_look_at_clock: SQUARES_A_LOOK_AT_THE_CLOCK.max(self.plan.generations().bits()),
            effort: Effort::default(),
        };
        let mut results = [EMPTY];
        let find = if self.is_layered { Solver::find_results::<true> } else { Solver::find_results::<false> };
        let outcome = find(&mut solver, &[self.top], self.level, Time::Remainder, &mut results);
        let result = outcome.map(|()| results[0]);
        self.halt.store(true, Relaxed);
        solver.effort.table_blocks = solver.stepper.take_table_blocks();
        ThreadResult { result, unfinished: solver.unfinished, effort: solver.effort }
    }
}

/// What a thread does about a square that is being solved, by another thread or in its own batch.
#[derive(Clone, Copy, PartialEq, Eq)]
enum IfBusy {
    Skip,
    Help,
}

pub(super) struct Solver<'a> {
    pub writer: SquareWriter<'a>,
    pub kernel: &'a Kernel,
    pub plan: &'a Plan,
    deadline: Deadline,
    halt: &'a AtomicBool,
    pub stepper: &'a mut LeafStepper,
    pub lanes: &'a mut LaneMemo,
    pub unfinished: Vec<SquareId>,
    spare_frames: Vec<Box<BatchFrame>>,
    spare_pair_frames: Vec<PairFrame>,
    /// A count of finished squares.
    next_look_at_clock: u64,
    pub effort: Effort,
}

/// Room for the steps of one batch, with an item for each of its nodes. It is too large for the stack.
#[derive(Default)]
struct BatchFrame {
    straddling_quarters: [[Quarters; 5]; BATCH],
    straddling: [[SquareId; 5]; BATCH],
    overlapping: [[SquareId; 9]; BATCH],
    halfway: [[SquareId; 9]; BATCH],
    regrouped_quarters: [[Quarters; 4]; BATCH],
    regrouped: [[SquareId; 4]; BATCH],
    result_quarters: [Quarters; BATCH],
}

/// A place among the squares whose results are sought together, which are at most nine for each of a batch.
type BatchPlace = u8;
const MOST_PLACES: usize = 9 * BATCH;
const _: () = assert!(MOST_PLACES <= BatchPlace::MAX as usize);

/// Nodes whose results are missing, and the places that want them.
#[derive(Default)]
struct Batch {
    nodes: [SquareId; BATCH],
    places: [BatchPlace; BATCH],
    length: usize,
}

impl Solver<'_> {
    /// The results of nodes, or of pairs, of one level. `None`, here and below, means that it had to stop.
    pub fn find_results<const ARE_PAIRS: bool>(
        &mut self,
        nodes: &[SquareId],
        level: Level,
        time: Time,
        results: &mut [SquareId],
    ) -> Option<()> {
        let squares = self.writer.squares();
        let mut missing = [0; MOST_PLACES];
        let mut count = 0;
        for (place, (&id, result)) in nodes.iter().zip(&mut *results).enumerate() {
            let node = squares.node(id.as_node());
            let known = self.known(node, time);
            node.refresh();
            *result = known.unwrap_or(EMPTY);
            // It is written in any case, since a branch here could not be predicted.
            missing[count] = place as BatchPlace;
            count += usize::from(known.is_none() & (id != EMPTY));
        }
        for if_busy in [IfBusy::Skip, IfBusy::Help] {
            if count == 0 {
                break;
            }
            let outcome =
                self.fill_in::<ARE_PAIRS>(nodes, &mut missing[..count], if_busy, level, time, results);
            if outcome.is_none() {
                self.unfinished.extend(nodes);
            }
            count = outcome?;
        }
        Some(())
    }

    /// Finds the results at the `missing` places. Those that it skips are left at the start of that list,
    /// and their number is returned.
    #[inline(always)]
    fn fill_in<const ARE_PAIRS: bool>(
        &mut self,
        nodes: &[SquareId],
        missing: &mut [BatchPlace],
        if_busy: IfBusy,
        level: Level,
        time: Time,
        results: &mut [SquareId],
    ) -> Option<usize> {
        let squares = self.writer.squares();
        let mut batch = Batch::default();
        let mut skipped = 0;
        for index in 0..missing.len() {
            let place = missing[index];
            let id = nodes[usize::from(place)];
            let node = squares.node(id.as_node());
            if let Some(result) = self.known(node, time) {
                results[usize::from(place)] = result;
            } else if if_busy == IfBusy::Skip && node.busy.load(Relaxed) {
                missing[skipped] = place;
                skipped += 1;
            } else {
                node.busy.store(true, Relaxed);
                squares.prefetch_quarters(node.quarters, if ARE_PAIRS { level.above() } else { level });
                batch.nodes[batch.length] = id;
                batch.places[batch.length] = place;
                batch.length += 1;
            }
            let is_last = index + 1 == missing.len();
            if batch.length == BATCH || (is_last && batch.length > 0) {
                self.solve_and_remember::<ARE_PAIRS>(&batch, level, time, results)?;
                batch.length = 0;
            }
        }
        Some(skipped)
    }

    #[inline(always)]
    fn solve_and_remember<const ARE_PAIRS: bool>(
        &mut self,
        batch: &Batch,
        level: Level,
        time: Time,
        results: &mut [SquareId],
    ) -> Option<()> {
        let nodes = &batch.nodes[..batch.length];
        let outcome = if ARE_PAIRS {
            let mut frame = self.spare_pair_frames.pop().unwrap_or_default();
            let outcome = self.solve_pairs(nodes, level, time, &mut frame);
            self.spare_pair_frames.push(frame);
            outcome
        } else if level == Level::LOWEST {
            Some(self.compute(nodes, time))
        } else {
            let mut frame = self.spare_frames.pop().unwrap_or_default();
            let outcome = self.solve(nodes, level, time, &mut frame);
            self.spare_frames.push(frame);
            outcome
        };
        for (index, id) in nodes.iter().enumerate() {
            let node = self.writer.squares().node(id.as_node());
            if let Some(found) = &outcome {
                self.remember(node, time, found[index]);
                results[usize::from(batch.places[index])] = found[index];
            }
            node.busy.store(false, Relaxed);
        }
        outcome.map(|_| ())
    }

    /// The results of a batch of nodes above the lowest level.
    fn solve(
        &mut self,
        nodes: &[SquareId],
        level: Level,
        time: Time,
        frame: &mut BatchFrame,
    ) -> Option<[SquareId; BATCH]> {
        if self.must_stop() {
            return None;
        }
        let squares = self.writer.squares();
        let below = level.below();
        let halves = self.plan.halves(time, below);
        let count = nodes.len();

        // 1. Nine overlapping squares: the four quarters, and five that straddle them.
        let straddling_quarters = &mut frame.straddling_quarters[..count];
        for (quarters, &node) in straddling_quarters.iter_mut().zip(nodes) {
            *quarters = straddling(squares.sixteenths(squares.quarters(node)));
        }

        // 2. Their middles, after the first half of the time.
        let overlapping = &mut frame.overlapping[..count];
        let halfway = &mut frame.halfway[..count];
        if let Some(time) = halves.first {
            self.writer.join_all(
                straddling_quarters.as_flattened(),
                below,
                frame.straddling.as_flattened_mut(),
            );
            for (index, &node) in nodes.iter().enumerate() {
                overlapping[index] = three_by_three(squares.quarters(node), frame.straddling[index]);
            }
            self.find_results::<false>(overlapping.as_flattened(), below, time, halfway.as_flattened_mut())?;
        } else {
            overlapping.fill([EMPTY; 9]);
            for (index, &node) in nodes.iter().enumerate() {
                let sixteenths = squares.sixteenths(squares.quarters(node));
                halfway[index] =
                    self.middles_now(three_by_three(sixteenths, straddling_quarters[index]), below);
            }
        }
        // Returning from a deep tree adds squares too.
        if self.must_stop() {
            self.unfinished.extend(overlapping.as_flattened());
            return None;
        }

        // 3. Those middles make four overlapping squares.
        let regrouped_quarters = &mut frame.regrouped_quarters[..count];
        for (quarters, &nine) in regrouped_quarters.iter_mut().zip(&*halfway) {
            *quarters = two_by_two(nine);
        }

        // 4. Their middles, after the second half.
        let result_quarters = &mut frame.result_quarters[..count];
        if let Some(time) = halves.second {
            let regrouped = frame.regrouped[..count].as_flattened_mut();
            self.writer.join_all(regrouped_quarters.as_flattened(), below, regrouped);
            let outcome =
                self.find_results::<false>(regrouped, below, time, result_quarters.as_flattened_mut());
            if outcome.is_none() || self.must_stop() {
                self.unfinished.extend(overlapping.as_flattened());
                self.unfinished.extend(&*regrouped);
                return None;
            }
        } else {
            for (quarters, &four) in result_quarters.iter_mut().zip(&*regrouped_quarters) {
                *quarters = self.middles_now(four, below);
            }
        }

        // 5. These are the quarters of the result.
        let mut results = [EMPTY; BATCH];
        self.writer.join_all(result_quarters, below, &mut results);
        self.count_finished(count);
        Some(results)
    }

    /// Hands a batch of squares of four leaves to the kernel.
    fn compute(&mut self, nodes: &[SquareId], time: Time) -> [SquareId; BATCH] {
        let squares = self.writer.squares();
        let mut batch = [[&[][..]; 4]; BATCH];
        for (leaves, &node) in batch.iter_mut().zip(nodes) {
            *leaves = squares.leaves(squares.quarters(node));
        }
        self.stepper.step(self.kernel, &batch[..nodes.len()], self.plan.stride(time));
        self.effort.kernel_squares += nodes.len() as u64;
        self.writer.add_leaves(nodes.len(), |place| self.stepper.middle(place))
    }

    /// The middles, as they are, of nodes of this level.
    #[inline(never)]
    pub fn middles_now<const N: usize>(&mut self, nodes: [Quarters; N], level: Level) -> [SquareId; N] {
        let squares = self.writer.squares();
        if level > Level::LOWEST {
            let mut middles = [EMPTY; N];
            self.writer.join_all(
                &nodes.map(|quarters| squares.middle(quarters)),
                level.below(),
                &mut middles,
            );
            return middles;
        }
        nodes.map(|quarters| {
            if are_empty(quarters) {
                return EMPTY;
            }
            self.writer.add_leaf(self.stepper.middle_now(squares.leaves(quarters)))
        })
    }

    #[inline(always)]
    fn known(&self, node: &Node, time: Time) -> Option<SquareId> {
        match time {
            Time::Full => node.full.get(),
            Time::Remainder => node.partial.get(self.plan.tag()),
        }
    }

    #[inline(always)]
    fn remember(&self, node: &Node, time: Time, result: SquareId) {
        match time {
            Time::Full => node.full.set(result),
            Time::Remainder => node.partial.set(self.plan.tag(), result),
        }
    }

    /// At most 18 records for each node of a batch are added between two calls.
    #[inline(always)]
    pub fn must_stop(&mut self) -> bool {
        if self.writer.squares().is_full() {
            self.halt.store(true, Relaxed);
        }
        self.halt.load(Relaxed)
    }

    /// Only finished squares lead to a look at the clock, so a start gets more done than it took to descend.
    #[inline(always)]
    pub fn count_finished(&mut self, count: usize) {
        self.effort.recursive_squares += count as u64;
        if self.effort.recursive_squares >= self.next_look_at_clock {
            self.next_look_at_clock += SQUARES_A_LOOK_AT_THE_CLOCK;
            if self.deadline.has_passed() {
                self.halt.store(true, Relaxed);
            }
        }
    }
}

/// The squares of a quarter's size that lie north, west, centre, east and south.
#[inline(always)]
pub(super) fn straddling([nw, ne, sw, se]: [Quarters; 4]) -> [Quarters; 5] {
    let top_row = [nw[0], nw[1], ne[0], ne[1]];
    let upper_row = [nw[2], nw[3], ne[2], ne[3]];
    let lower_row = [sw[0], sw[1], se[0], se[1]];
    let bottom_row = [sw[2], sw[3], se[2], se[3]];
    [
        block(&top_row, &upper_row, 1),
        block(&upper_row, &lower_row, 0),
        block(&upper_row, &lower_row, 1),
        block(&upper_row, &lower_row, 2),
        block(&lower_row, &bottom_row, 1),
    ]
}

/// Nine squares in reading order.
#[inline(always)]
pub(super) fn three_by_three<T>(
    [nw, ne, sw, se]: [T; 4],
    [north, west, centre, east, south]: [T; 5],
) -> [T; 9] {
    [nw, north, ne, west, centre, east, sw, south, se]
}

/// The four blocks of 2x2 among 3x3 squares.
#[inline(always)]
pub(super) fn two_by_two([nw, north, ne, west, centre, east, sw, south, se]: [SquareId; 9]) -> [Quarters; 4] {
    [
        [nw, north, west, centre],
        [north, ne, centre, east],
        [west, centre, sw, south],
        [centre, east, south, se],
    ]
}

/// The 2x2 squares of two rows that start at a column.
#[inline(always)]
fn block(upper: &[SquareId; 4], lower: &[SquareId; 4], column: usize) -> Quarters {
    [upper[column], upper[column + 1], lower[column], lower[column + 1]]
}
