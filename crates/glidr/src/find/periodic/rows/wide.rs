//! Listing rows that are too wide for tables, column by column.
//!
//! The next row must give the right result with the two rows above it. And some row y, below its predecessor, must
//! make that predecessor evolve into it. Both conditions look at three columns at a time, so the two rows are a path
//! through an automaton whose state is two columns of each:
//!
//! ```text
//! from the lowest column up:    find the states that can be reached
//! from the highest column down: list the paths through those, which have no dead ends
//! ```

use std::array::from_fn;
use std::sync::Arc;

use glidr_kernel::bits::ones;
use glidr_kernel::logic::Map;

use super::columns::{Columns, Edge, MOST_COLUMNS};
use super::interleaving::Interleaving;
use super::lookahead::{Lookahead, Row};
use crate::find::periodic::backtrack::AND_ON;

/// An empty window can have millions of successors, so they are listed so many at a time.
const MOST_LISTED: usize = 256;

/// A set of the 8 values of three cells side by side.
type Triples = u8;
/// A set of the 4 values of two cells side by side.
type Pairs = u8;

/// What one column of the result allows of the three cells below it.
#[derive(Clone, Copy, Default)]
struct Step {
    of_row: Triples,
    /// If the middle one of the row's three is dead, and if it is alive.
    of_y: [Triples; 2],
    /// For each value of the row's lower two cells: those of y that can be reached.
    reached: [Pairs; 4],
}

#[derive(Clone)]
pub(super) struct Wide {
    columns: Columns,
    order: Arc<Interleaving>,
    /// For three cells each of two rows, and for the result: the three cells below.
    triples: [[Triples; 2]; 64],
    /// Step i is about the three bits from i of [padded](Columns::padded) rows.
    steps: [Step; MOST_COLUMNS + 2],
}

impl Wide {
    pub fn new(map: &Map, columns: Columns, order: Arc<Interleaving>) -> Self {
        let giving_life =
            |above: usize| (0..8).map(|below| u8::from(map.lives(above << 3 | below)) << below).sum();
        let triples = from_fn(giving_life).map(|alive: Triples| [!alive, alive]);
        Self { columns, order, triples, steps: [Step::default(); MOST_COLUMNS + 2] }
    }

    /// The column before a mirror needs no step of its own.
    fn first_step(&self) -> usize {
        usize::from(self.columns.edge != Edge::Dead)
    }

    /// The values that the edges leave to three cells of any row.
    fn within_edges(&self, step: usize) -> Triples {
        let fits = |&triple: &u64| {
            let row = (triple << step >> 2) as Row & ((1 << self.columns.count) - 1);
            self.columns.padded(row) >> step & 0b111 == triple
        };
        (0..8).filter(fits).map(|triple| 1 << triple).sum()
    }

    fn reach_states(&mut self, rows: &[Row]) {
        let next = rows.len();
        let period = self.order.period;
        let padded = |number: usize| self.columns.padded(rows[number]);
        let own_above = [padded(next - 2 * period), padded(next - period)];
        let result = padded(self.order.successor(next - period));
        let earlier = self.order.predecessor(next);
        let earlier_above = self.order.is_front_first().then(|| [padded(earlier - period), padded(earlier)]);

        let mut reached = [0b1111; 4];
        let last_step = self.columns.count + 1;
        for index in self.first_step()..=last_step {
            let below = |[upper, middle]: [u64; 2]| {
                self.triples[((upper >> index & 7) << 3 | middle >> index & 7) as usize]
            };
            let is_inside = (2..last_step - 1).contains(&index);
            let allowed = if is_inside { Triples::MAX } else { self.within_edges(index) };
            let step = Step {
                of_row: below(own_above)[(result >> (index + 1) & 1) as usize] & allowed,
                of_y: earlier_above.map_or([Triples::MAX; 2], below).map(|triples| triples & allowed),
                reached,
            };
            reached = [0; 4];
            for triple in ones(step.of_row.into()) {
                reached[triple >> 1] |= upper_pairs(step.ys_beside(triple));
            }
            self.steps[index] = step;
        }
    }

    /// Goes on from the bits of a padded row above `index`, with these values of y's two bits above it.
    fn descend(&self, index: usize, padded: u64, y_pairs: Pairs, first: Row, next: &mut Vec<Row>) {
        let step = &self.steps[index];
        for padded in [padded, padded | 1 << index] {
            let triple = (padded >> index & 0b111) as usize;
            let ys = step.ys_beside(triple) & with_upper_pairs(y_pairs);
            let greatest_row = (padded | ((1 << index) - 1)) >> 2;
            if step.of_row >> triple & 1 == 0
                || ys == 0
                || greatest_row < first.into()
                || next.len() > MOST_LISTED
            {
                continue;
            }
            if index == self.first_step() {
                next.push(greatest_row as Row);
            } else {
                self.descend(index - 1, padded, (ys | ys >> 4) & 0b1111, first, next);
            }
        }
    }
}

impl Step {
    /// The reachable values of y's three cells that go with these of the row.
    fn ys_beside(&self, triple: usize) -> Triples {
        let lower_pairs = self.reached[triple & 0b11];
        (lower_pairs | lower_pairs << 4) & self.of_y[triple >> 1 & 1]
    }
}

fn upper_pairs(triples: Triples) -> Pairs {
    (0..4).map(|pair| u8::from(triples >> (2 * pair) & 0b11 != 0) << pair).sum()
}

fn with_upper_pairs(pairs: Pairs) -> Triples {
    (0..4).map(|pair| (0b11 * (pairs >> pair & 1)) << (2 * pair)).sum()
}

impl Lookahead for Wide {
    fn list_rows(&mut self, rows: &[Row], first: Row, next: &mut Vec<Row>) {
        self.reach_states(rows);
        self.descend(self.columns.count + 1, 0, 0b0001, first, next);
        if let Some(one_too_many) = next.get_mut(MOST_LISTED) {
            *one_too_many |= AND_ON;
        }
        next.reverse();
    }

    fn accept(&mut self, _rows: &[Row]) -> bool {
        true
    }

    fn bytes(&self) -> usize {
        0
    }
}
