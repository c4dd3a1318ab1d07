//! Small patterns as sorted lists of cells.

use crate::pattern::Rows;

/// y, x and the state, so that sorted cells are in reading order.
pub(super) type Cell = (i64, i64, u8);

/// A linear map of the plane: the new x and the new y, each from x and y.
pub(super) type Transform = [[i64; 2]; 2];

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Shape(pub(super) Vec<Cell>);

impl Shape {
    pub(super) fn sorted(mut cells: Vec<Cell>) -> Self {
        cells.sort_unstable();
        Self(cells)
    }

    pub fn from_rows(rows: &Rows) -> Self {
        let mut cells = Vec::with_capacity(rows.bytes() / 8);
        for (x, y, word) in rows.words() {
            let mut left = crate::pattern::occupied(word);
            while left != 0 {
                let bit = left.trailing_zeros();
                cells.push((
                    y,
                    x + i64::from(bit),
                    word.iter().rev().fold(0, |state, plane| 2 * state + (plane >> bit & 1) as u8),
                ));
                left &= left - 1;
            }
        }
        Self(cells)
    }

    pub(super) fn to_rows(&self, planes: usize) -> Rows {
        Rows::from_cells(planes, self.0.iter().map(|&(y, x, state)| (x, y, state)).collect())
    }

    /// The least and the greatest x and y; all zeros if it is empty.
    pub(super) fn corners(&self) -> [[i64; 2]; 2] {
        let (Some(first), Some(last)) = (self.0.first(), self.0.last()) else { return [[0; 2]; 2] };
        let (left, right) = self
            .0
            .iter()
            .fold((first.1, first.1), |(left, right), cell| (left.min(cell.1), right.max(cell.1)));
        [[left, first.0], [right, last.0]]
    }

    pub(super) fn moved(mut self, [dx, dy]: [i64; 2]) -> Self {
        self.0.iter_mut().for_each(|(y, x, _)| (*x, *y) = (*x + dx, *y + dy));
        self
    }

    /// With its corner at (0, 0), and where that corner was.
    pub(super) fn at_origin(self) -> (Self, [i64; 2]) {
        let [x, y] = self.corners()[0];
        (self.moved([-x, -y]), [x, y])
    }

    pub(super) fn transformed(&self, [across, down]: Transform) -> Self {
        let cells = self
            .0
            .iter()
            .map(|&(y, x, state)| (down[0] * x + down[1] * y, across[0] * x + across[1] * y, state));
        Self::sorted(cells.collect()).at_origin().0
    }

    /// The places in the list of the cells within `reach` of (x, y).
    pub(super) fn near(&self, x: i64, y: i64, reach: i64) -> impl Iterator<Item = usize> {
        (y - reach..=y + reach).flat_map(move |row| {
            let first = self.0.partition_point(|cell| (cell.0, cell.1) < (row, x - reach));
            (first..self.0.len())
                .take_while(move |&index| (self.0[index].0, self.0[index].1) <= (row, x + reach))
        })
    }

    /// Calls `link` with the places of every two cells that are within `reach` of each other.
    pub(super) fn pairs_within(&self, reach: i64, mut link: impl FnMut(usize, usize)) {
        // For each row from `reach` above, the first cell that is not too far left. It only moves forward.
        let mut firsts = vec![0; reach as usize + 1];
        for (index, &(y, x, _)) in self.0.iter().enumerate() {
            for (first, row) in firsts.iter_mut().zip(y - reach..) {
                while (self.0[*first].0, self.0[*first].1) < (row, x - reach) {
                    *first += 1;
                }
                (*first..index)
                    .take_while(|&other| (self.0[other].0, self.0[other].1) <= (row, x + reach))
                    .for_each(|other| link(other, index));
            }
        }
    }

    /// The groups of cells that chains of steps up to `reach` connect.
    pub(super) fn clusters(&self, reach: i64) -> Vec<Self> {
        let mut groups = Groups::new(self.0.len());
        self.pairs_within(reach, |a, b| groups.join(a, b));
        let (labels, count) = groups.labels();
        let mut clusters: Vec<Self> = (0..count).map(|_| Self(Vec::with_capacity(8))).collect();
        self.0.iter().zip(labels).for_each(|(&cell, label)| clusters[label].0.push(cell));
        clusters
    }
}

/// Items that are joined into groups.
pub(super) struct Groups(Vec<usize>);

impl Groups {
    pub fn new(items: usize) -> Self {
        Self((0..items).collect())
    }

    /// The group's first item.
    pub fn first(&mut self, mut item: usize) -> usize {
        while self.0[item] != item {
            self.0[item] = self.0[self.0[item]];
            item = self.0[item];
        }
        item
    }

    pub fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.first(a), self.first(b));
        self.0[a.max(b)] = a.min(b);
    }

    /// Each item's group, numbered from 0 in order of appearance, and the number of groups.
    pub fn labels(mut self) -> (Vec<usize>, usize) {
        let mut count = 0;
        for item in 0..self.0.len() {
            // A link always points back, to an item that is labelled already.
            let link = self.0[item];
            count += usize::from(link == item);
            self.0[item] = if link == item { count - 1 } else { self.0[link] };
        }
        (self.0, count)
    }
}
