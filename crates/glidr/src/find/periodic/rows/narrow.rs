//! Looking three rows ahead, through all earlier generations.
//!
//! Take a row x of the ship, the row y below it and the row z below that, and follow all three through time.
//! Only x has been chosen, but y and z are not free:
//!
//! ```text
//!     generation t      t + 1
//!          w
//!          x     --->    x'       w, x and y must give x', so x' leaves few choices of y
//!          y     --->    y'       x, y and z give y'
//!          z     --->    z'       y, z and some row below give z'
//! ```
//!
//! So each row keeps a *level*: the rows y that can lie below it, each with the set of rows z that can lie below
//! that. The next generation's level follows from it by the three lines above. A row x' is refused if no y is left
//! for it. Since every level comes from the one before, a refusal can have its reason any number of generations
//! back. And when the search gets to y itself, its choices are already known.
//!
//! A level is worked out only for those y that are asked about, and then serves the whole subtree.

use std::cmp::Reverse;
use std::sync::Arc;

use super::interleaving::Interleaving;
use super::lookahead::{Lookahead, Row};
use super::row_set::RowSet;
use super::tables::Tables;

pub(super) struct Narrow<const WORDS: usize> {
    tables: Arc<Tables<WORDS>>,
    order: Arc<Interleaving>,
    /// One for each row. They are kept when the search goes back, for their memory.
    levels: Vec<RowLevel<WORDS>>,
}

#[derive(Clone)]
struct RowLevel<const WORDS: usize> {
    /// The rows y that have been asked about, and those of them that can lie below.
    examined: RowSet<WORDS>,
    possible: RowSet<WORDS>,
    /// Each possible y with its rows z.
    below: Vec<(Row, RowSet<WORDS>)>,
    /// For each possible y, where it is in `below`.
    places: Vec<u16>,
    /// The possible rows y that give the successor, once that has been chosen. Then the same, as places in `below`.
    fitting: RowSet<WORDS>,
    fitting_places: Vec<u16>,
}

impl<const WORDS: usize> RowLevel<WORDS> {
    fn new() -> Self {
        Self {
            examined: RowSet::EMPTY,
            possible: RowSet::EMPTY,
            below: Vec::new(),
            places: vec![0; Tables::<WORDS>::ROWS],
            fitting: RowSet::EMPTY,
            fitting_places: Vec::new(),
        }
    }

    fn clear(&mut self) {
        self.examined = RowSet::EMPTY;
        self.possible = RowSet::EMPTY;
        self.below.clear();
    }

    fn add(&mut self, y: Row, zs: RowSet<WORDS>) {
        self.possible.insert(y);
        self.places[y as usize] = self.below.len() as u16;
        self.below.push((y, zs));
    }

    fn set_fitting(&mut self, ys: RowSet<WORDS>) {
        self.fitting = ys;
        self.fitting_places.clear();
        ys.for_each(|y| self.fitting_places.push(self.places[y as usize]));
    }
}

impl<const WORDS: usize> Narrow<WORDS> {
    pub fn new(tables: Arc<Tables<WORDS>>, order: Arc<Interleaving>) -> Self {
        // Below the empty rows before the ship lies anything that leaves them empty.
        let mut empty_row = RowLevel::new();
        let harmless = tables.lowers(0, 0, 0);
        harmless.for_each(|y| empty_row.add(y, RowSet::FULL));
        empty_row.set_fitting(harmless);
        let lead = order.lead();
        let level = |number| if order.successor(number) < lead { empty_row.clone() } else { RowLevel::new() };
        Self { tables, levels: (0..lead).map(level).collect(), order }
    }

    /// The rows that can be number `next`, as far as the rows above it and its predecessor tell.
    fn candidates(&self, rows: &[Row], next: usize) -> RowSet<WORDS> {
        let period = self.order.period;
        let earlier = self.order.predecessor(next);
        self.levels[next - period].fitting & self.tables.results(rows[earlier - period], rows[earlier])
    }

    /// The rows y that can lie below row `number`, if `successor` follows it.
    fn fitting(&mut self, rows: &[Row], number: usize, successor: Row) -> RowSet<WORDS> {
        let tables = &*self.tables;
        let earlier = self.order.predecessor(number);
        let (before, rest) = self.levels.split_at_mut(number);
        let earlier_level = &before[earlier];
        let level = &mut rest[0];

        let ys = tables.lowers(rows[number - self.order.period], rows[number], successor);
        (ys & !level.examined).for_each(|y| {
            let mut zs = RowSet::EMPTY;
            for &place in &earlier_level.fitting_places {
                let (earlier_y, earlier_zs) = earlier_level.below[usize::from(place)];
                let giving_y = tables.lowers(rows[earlier], earlier_y, y) & earlier_zs;
                giving_y.for_each(|earlier_z| zs |= tables.results(earlier_y, earlier_z));
            }
            if !zs.is_empty() {
                level.add(y, zs);
            }
        });
        level.examined |= ys;
        ys & level.possible
    }
}

impl<const WORDS: usize> Lookahead for Narrow<WORDS> {
    fn list_rows(&mut self, rows: &[Row], first: Row, next: &mut Vec<Row>) {
        let earlier = self.order.predecessor(rows.len());
        self.candidates(rows, rows.len()).for_each(|row| {
            if row >= first && !self.fitting(rows, earlier, row).is_empty() {
                next.push(row);
            }
        });
        // Thin rows are the likeliest to lead to an end.
        next.sort_unstable_by_key(|&row| Reverse((row.count_ones(), row)));
    }

    fn accept(&mut self, rows: &[Row]) -> bool {
        let last = rows.len() - 1;
        let earlier = self.order.predecessor(last);
        let fitting = self.fitting(rows, earlier, rows[last]);
        self.levels[earlier].set_fitting(fitting);
        if self.levels.len() == last {
            self.levels.push(RowLevel::new());
        }
        self.levels[last].clear();

        // If other rows come before its successor, a lack of successors is better seen now than after each of those.
        let later = self.order.successor(last);
        if later == last + 1 || self.order.successor(later - self.order.period) > last {
            return !fitting.is_empty();
        }
        let mut has_successor = false;
        self.candidates(rows, later).for_each(|row| {
            has_successor = has_successor || !self.fitting(rows, last, row).is_empty();
        });
        has_successor
    }

    fn bytes(&self) -> usize {
        let bytes = |level: &RowLevel<WORDS>| {
            level.below.capacity() * size_of::<RowSet<WORDS>>() + 2 * level.places.len()
        };
        self.levels.iter().map(bytes).sum()
    }
}
