//! The recursion on pairs. Its steps are numbered as in the [engine's introduction](crate::engine::hashlife).

use std::array::from_fn;

use super::frame::{Pair, PairFrame};
use super::{Headings, gliders, square_of};
use crate::engine::hashlife::leaves::BATCH;
use crate::engine::hashlife::plan::Time;
use crate::engine::hashlife::solve::{Solver, straddling, three_by_three, two_by_two};
use crate::engine::hashlife::store::{Level, Quarters, SquareId, SquareWriter, Squares};
use crate::pattern::LEAF;

const EMPTY: SquareId = SquareId::EMPTY;

/// A pair is stored as a node whose third quarter is a leaf. No real node has both leaves and nodes, so none shares
/// its results with a pair.
fn as_quarters([first, second]: Pair, mark: SquareId) -> Quarters {
    if [first, second] == [EMPTY; 2] { [EMPTY; 4] } else { [first, second, mark, EMPTY] }
}

fn mark(writer: &mut SquareWriter) -> SquareId {
    writer.add_leaf(&[1; LEAF])
}

pub(in crate::engine::hashlife) fn join_pair(
    writer: &mut SquareWriter,
    pair: Pair,
    level: Level,
) -> SquareId {
    let mark = mark(writer);
    writer.join(as_quarters(pair, mark), level)
}

#[inline]
pub(in crate::engine::hashlife) fn layers_of(squares: &Squares, id: SquareId) -> Pair {
    let [first, second, ..] = squares.quarters(id);
    [first, second]
}

impl Solver<'_> {
    /// The results of a batch of pairs.
    pub(in crate::engine::hashlife) fn solve_pairs(
        &mut self,
        ids: &[SquareId],
        level: Level,
        time: Time,
        frame: &mut PairFrame,
    ) -> Option<[SquareId; BATCH]> {
        if self.must_stop() {
            return None;
        }
        let squares = self.writer.squares();
        let mark = squares.quarters(ids[0])[2];
        let mut pairs = [[EMPTY; 2]; BATCH];
        let pairs = &mut pairs[..ids.len()];
        for (pair, &id) in pairs.iter_mut().zip(ids) {
            *pair = layers_of(squares, id);
        }

        if level == Level::LOWEST {
            self.compute_pairs(pairs, time);
        } else {
            let mut apart = Selection::default();
            let mut together = Selection::default();
            for (place, &pair) in pairs.iter().enumerate() {
                match self.sorted_if_apart(pair, level)? {
                    Some(sorted) => apart.push(place, sorted),
                    None => together.push(place, pair),
                }
            }
            self.advance_apart(apart.pairs(), level, time)?;
            self.advance_together(together.pairs(), level, time, mark, frame)?;
            apart.put_back(pairs);
            together.put_back(pairs);
        }

        let quarters: [Quarters; BATCH] =
            from_fn(|place| as_quarters(*pairs.get(place).unwrap_or(&[EMPTY; 2]), mark));
        let mut results = [EMPTY; BATCH];
        self.writer.join_all(&quarters[..ids.len()], Level(level.0.saturating_sub(1)), &mut results);
        Some(results)
    }

    /// If its layers cannot affect each other: the same, with a lone stream in the layer where it belongs.
    fn sorted_if_apart(&mut self, pair @ [first, second]: Pair, level: Level) -> Option<Option<Pair>> {
        let of_first = self.flow_of(first, level)?;
        if of_first == Headings::NONE {
            return Some(None);
        }
        let of_second = self.flow_of(second, level)?;
        if first == EMPTY || second == EMPTY {
            let headings = of_first.and(of_second);
            let stream = first.max(second);
            let sorted = if headings.meets(Headings::NORTHWARDS) { [EMPTY, stream] } else { [stream, EMPTY] };
            return Some((headings != Headings::NONE).then_some(sorted));
        }
        let shared =
            Headings::DIAGONALS.iter().position(|&both| of_first.meets(both) && of_second.meets(both));
        let are_apart =
            shared.is_some_and(|diagonal| self.lanes.are_apart(self.writer.squares(), pair, level, diagonal));
        Some(are_apart.then_some(pair))
    }

    /// Replaces each pair by its result.
    fn advance_apart(&mut self, pairs: &mut [Pair], level: Level, time: Time) -> Option<()> {
        let mut layers = [EMPTY; 2 * BATCH];
        let layers = &mut layers[..2 * pairs.len()];
        layers.copy_from_slice(pairs.as_flattened());
        self.find_results::<false>(layers, level, time, pairs.as_flattened_mut())?;
        self.unless_stopped(layers)
    }

    /// Replaces each pair by its result.
    fn advance_together(
        &mut self,
        pairs: &mut [Pair],
        level: Level,
        time: Time,
        mark: SquareId,
        frame: &mut PairFrame,
    ) -> Option<()> {
        if pairs.is_empty() {
            return Some(());
        }
        let squares = self.writer.squares();
        let below = level.below();
        let halves = self.plan.halves(time, below);

        // 1. Nine overlapping pairs.
        frame.quarters.clear();
        for &layer in pairs.as_flattened() {
            frame.quarters.extend(straddling(squares.sixteenths(squares.quarters(layer))));
        }
        self.join_frame(frame, below)?;
        frame.pairs.clear();
        for (pair, between) in pairs.iter().zip(frame.joined.as_chunks::<5>().0.as_chunks::<2>().0) {
            let [first, second] =
                [0, 1].map(|layer| three_by_three(squares.quarters(pair[layer]), between[layer]));
            frame.pairs.extend(first.into_iter().zip(second).map(Pair::from));
        }

        // 2. Their middles, after the first half of the time.
        self.advance_frame(frame, below, halves.first, mark)?;
        let held = self.unfinished.len();
        self.unfinished.extend(&frame.ids);

        // 3. Those middles make four overlapping pairs.
        frame.quarters.clear();
        for nine in frame.pairs.as_chunks::<9>().0 {
            for layer in 0..2 {
                frame.quarters.extend(two_by_two(nine.map(|pair| pair[layer])));
            }
        }
        self.join_frame(frame, below)?;
        frame.pairs.clear();
        for &[first, second] in frame.joined.as_chunks::<4>().0.as_chunks::<2>().0 {
            frame.pairs.extend(first.into_iter().zip(second).map(Pair::from));
        }

        // 4. Their middles, after the second half.
        self.advance_frame(frame, below, halves.second, mark)?;

        // 5. These are the quarters of the result.
        frame.quarters.clear();
        for four in frame.pairs.as_chunks::<4>().0 {
            frame.quarters.extend([0, 1].map(|layer| four.map(|pair| pair[layer])));
        }
        self.writer.join_all(&frame.quarters, below, pairs.as_flattened_mut());
        self.unfinished.truncate(held);
        // A pair takes about twice the look-ups of a node.
        self.count_finished(2 * pairs.len());
        Some(())
    }

    fn join_frame(&mut self, frame: &mut PairFrame, level: Level) -> Option<()> {
        frame.joined.resize(frame.quarters.len(), EMPTY);
        self.writer.join_all(&frame.quarters, level, &mut frame.joined);
        self.unless_stopped(&[])
    }

    /// Replaces the frame's pairs by their middles after some time, or after none.
    fn advance_frame(
        &mut self,
        frame: &mut PairFrame,
        level: Level,
        time: Option<Time>,
        mark: SquareId,
    ) -> Option<()> {
        let squares = self.writer.squares();
        frame.ids.clear();
        let Some(time) = time else {
            for pair in &mut frame.pairs {
                *pair = self.middles_now(pair.map(|layer| squares.quarters(layer)), level);
            }
            return self.unless_stopped(&[]);
        };
        frame.quarters.clear();
        frame.quarters.extend(frame.pairs.iter().map(|&pair| as_quarters(pair, mark)));
        frame.ids.resize(frame.pairs.len(), EMPTY);
        frame.results.resize(frame.pairs.len(), EMPTY);
        self.writer.join_all(&frame.quarters, level, &mut frame.ids);
        self.find_results::<true>(&frame.ids, level, time, &mut frame.results)?;
        for (pair, &result) in frame.pairs.iter_mut().zip(&frame.results) {
            *pair = layers_of(squares, result);
        }
        self.unless_stopped(&frame.ids)
    }

    /// If it must stop, it holds on to these nodes and their results.
    fn unless_stopped(&mut self, finished: &[SquareId]) -> Option<()> {
        if self.must_stop() {
            self.unfinished.extend(finished);
            return None;
        }
        Some(())
    }

    /// Replaces each pair of the lowest level by its result, which is two leaves.
    fn compute_pairs(&mut self, pairs: &mut [Pair], time: Time) {
        let squares = self.writer.squares();
        let stride = self.plan.stride(time);
        let mut results = [[[0; LEAF]; 2]; BATCH];
        for (pair, [rest, northbound]) in pairs.iter().zip(&mut results) {
            let [first, second] = pair.map(|layer| squares.leaves(squares.quarters(layer)));
            let mut union = [[0; LEAF]; 4];
            for (leaf, (first, second)) in union.iter_mut().zip(first.into_iter().zip(second)) {
                for (row, (first, second)) in leaf.iter_mut().zip(first.iter().zip(second)) {
                    *row = first | second;
                }
            }
            self.kernel.step_squares(&[union.each_ref()], stride.generations, std::slice::from_mut(rest));
            *northbound = gliders::northbound_in_middle(
                &square_of(union.each_ref().map(|leaf| &leaf[..])),
                stride.generations,
            );
            for (rest, northbound) in rest.iter_mut().zip(northbound) {
                *northbound &= *rest;
                *rest ^= *northbound;
            }
        }
        self.effort.kernel_squares += 2 * pairs.len() as u64;
        for layer in 0..2 {
            let leaves = self.writer.add_leaves(pairs.len(), |place| &results[place][layer]);
            for (pair, leaf) in pairs.iter_mut().zip(leaves) {
                pair[layer] = leaf;
            }
        }
    }
}

/// Some pairs of a batch, with their places in it.
#[derive(Default)]
struct Selection {
    pairs: [Pair; BATCH],
    places: [u8; BATCH],
    length: usize,
}

impl Selection {
    fn push(&mut self, place: usize, pair: Pair) {
        self.pairs[self.length] = pair;
        self.places[self.length] = place as u8;
        self.length += 1;
    }

    fn pairs(&mut self) -> &mut [Pair] {
        &mut self.pairs[..self.length]
    }

    fn put_back(&self, batch: &mut [Pair]) {
        for (&pair, place) in self.pairs[..self.length].iter().zip(self.places) {
            batch[usize::from(place)] = pair;
        }
    }
}
