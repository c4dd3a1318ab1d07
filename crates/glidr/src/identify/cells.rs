//! Small patterns as sorted lists of cells.

use std::ops::Deref;

use glidr_kernel::bits::ones;
use glidr_kernel::logic::offset_of_bit;
use rustc_hash::FxHashMap;

use super::union_find::UnionFind;
use crate::pattern::{Rows, occupied};
use crate::rule::Transform;

/// A cell that is not dead. y comes first, so that cells sort into reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ListedCell {
    pub y: i64,
    pub x: i64,
    pub state: u8,
}

impl ListedCell {
    pub fn moved(self, [dx, dy]: [i64; 2]) -> Self {
        Self { y: self.y + dy, x: self.x + dx, ..self }
    }

    fn is_before(&self, x: i64, y: i64) -> bool {
        (self.y, self.x) < (y, x)
    }

    fn is_after(&self, x: i64, y: i64) -> bool {
        (self.y, self.x) > (y, x)
    }
}

/// The least and the greatest x and y.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Corners {
    pub least: [i64; 2],
    pub most: [i64; 2],
}

impl Corners {
    /// How far apart two rectangles are, along the axis on which they are furthest; 0 if they overlap.
    pub fn distance(self, other: Self) -> i64 {
        let gap =
            |axis: usize| (self.least[axis] - other.most[axis]).max(other.least[axis] - self.most[axis]);
        gap(0).max(gap(1)).max(0)
    }

    /// With its corner at (0, 0).
    pub fn of_size(size: [i64; 2]) -> Self {
        Self { least: [0, 0], most: size.map(|side| side - 1) }
    }

    pub fn contains(self, place: [i64; 2]) -> bool {
        (0..2).all(|axis| (self.least[axis]..=self.most[axis]).contains(&place[axis]))
    }

    /// In reading order.
    pub fn places(self) -> impl Iterator<Item = [i64; 2]> {
        (self.least[1]..=self.most[1]).flat_map(move |y| (self.least[0]..=self.most[0]).map(move |x| [x, y]))
    }

    pub fn area(self) -> usize {
        self.size().iter().map(|&side| side.max(0) as usize).product()
    }

    pub fn moved(self, by: [i64; 2]) -> Self {
        Self {
            least: [0, 1].map(|axis| self.least[axis] + by[axis]),
            most: [0, 1].map(|axis| self.most[axis] + by[axis]),
        }
    }

    pub fn grown(self, margin: i64) -> Self {
        Self { least: self.least.map(|at| at - margin), most: self.most.map(|at| at + margin) }
    }

    pub fn enclosing(self, other: Self) -> Self {
        let least = [0, 1].map(|axis| self.least[axis].min(other.least[axis]));
        Self { least, most: [0, 1].map(|axis| self.most[axis].max(other.most[axis])) }
    }

    /// Where a pattern that starts here, and is at `displacement` after `period`, may be at some time: within `margin`
    /// of the straight way, and no further than light can go.
    pub fn on_the_way(self, displacement: [i64; 2], period: usize, time: usize, margin: i64) -> Self {
        let [period, time] = [period, time].map(|generations| generations as i64);
        let behind = self.moved(displacement.map(|whole| (whole * time).div_euclid(period)));
        let ahead = self.moved(displacement.map(|whole| -(-whole * time).div_euclid(period)));
        let [near, lit] = [behind.enclosing(ahead).grown(margin), self.grown(time)];
        let least = [0, 1].map(|axis| near.least[axis].max(lit.least[axis]));
        Self { least, most: [0, 1].map(|axis| near.most[axis].min(lit.most[axis])) }
    }

    pub fn size(self) -> [i64; 2] {
        [0, 1].map(|axis| self.most[axis] - self.least[axis] + 1)
    }
}

/// Cells in reading order.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct CellList(Vec<ListedCell>);

impl Deref for CellList {
    type Target = [ListedCell];

    fn deref(&self) -> &[ListedCell] {
        &self.0
    }
}

/// From cells in any order.
impl FromIterator<ListedCell> for CellList {
    fn from_iter<Cells: IntoIterator<Item = ListedCell>>(cells: Cells) -> Self {
        let mut cells = Vec::from_iter(cells);
        cells.sort_unstable();
        Self(cells)
    }
}

impl CellList {
    pub fn with_capacity(cells: usize) -> Self {
        Self(Vec::with_capacity(cells))
    }

    /// The cell must not lie before one that is there already.
    #[inline]
    pub fn push(&mut self, cell: ListedCell) {
        debug_assert!(self.last().is_none_or(|last| *last <= cell));
        self.0.push(cell);
    }

    pub fn from_rows(rows: &Rows) -> Self {
        let mut cells = Self::with_capacity(rows.bytes() / size_of::<u64>());
        for (x, y, planes) in rows.words() {
            for bit in ones(occupied(planes)) {
                let state = planes.iter().rev().fold(0, |state, plane| 2 * state + (plane >> bit & 1) as u8);
                cells.push(ListedCell { y, x: x + bit as i64, state });
            }
        }
        cells
    }

    pub fn to_rows(&self, planes: usize) -> Rows {
        Rows::from_cells(planes, self.iter().map(|cell| (cell.x, cell.y, cell.state)).collect())
    }

    /// Cells in state 1, from their x and y in any order.
    pub fn from_places(places: impl IntoIterator<Item = [i64; 2]>) -> Self {
        places.into_iter().map(|[x, y]| ListedCell { y, x, state: 1 }).collect()
    }

    pub fn places(&self) -> impl Iterator<Item = [i64; 2]> {
        self.iter().map(|cell| [cell.x, cell.y])
    }

    pub fn without_repeats(mut self) -> Self {
        self.0.dedup();
        self
    }

    /// All zeros if it is empty.
    pub fn corners(&self) -> Corners {
        let (Some(first), Some(last)) = (self.first(), self.last()) else { return Corners::default() };
        let mut left = first.x;
        let mut right = first.x;
        for cell in self.iter() {
            left = left.min(cell.x);
            right = right.max(cell.x);
        }
        Corners { least: [left, first.y], most: [right, last.y] }
    }

    pub fn moved(mut self, by: [i64; 2]) -> Self {
        for cell in &mut self.0 {
            *cell = cell.moved(by);
        }
        self
    }

    /// Puts its top left corner at (0, 0), and returns where that corner was.
    pub fn move_to_origin(&mut self) -> [i64; 2] {
        let [x, y] = self.corners().least;
        *self = std::mem::take(self).moved([-x, -y]);
        [x, y]
    }

    pub fn at_origin(mut self) -> Self {
        self.move_to_origin();
        self
    }

    /// How far it lies from `other`, if that is the only difference.
    pub fn shift_from(&self, other: &Self) -> Option<[i64; 2]> {
        if self.len() != other.len() {
            return None;
        }
        let (Some(first), Some(other_first)) = (self.first(), other.first()) else { return Some([0, 0]) };
        let shift = [first.x - other_first.x, first.y - other_first.y];
        let is_copy = self.iter().zip(other.iter()).all(|(cell, original)| *cell == original.moved(shift));
        is_copy.then_some(shift)
    }

    /// Whether it has every cell of `part`, once that has moved by `shift`.
    pub fn holds(&self, part: &[ListedCell], shift: [i64; 2]) -> bool {
        part.iter().all(|cell| self.binary_search(&cell.moved(shift)).is_ok())
    }

    /// The cells that `part` lacks, once that has moved by `shift`.
    pub fn without(&self, part: &Self, [dx, dy]: [i64; 2]) -> Self {
        Self(self.iter().filter(|cell| !part.holds(&[**cell], [-dx, -dy])).copied().collect())
    }

    /// The cells of all the lists.
    pub fn joined<'a>(lists: impl IntoIterator<Item = &'a Self>) -> Self {
        lists.into_iter().flat_map(|list| list.iter().copied()).collect()
    }

    /// Its image, at the origin.
    pub fn transformed(&self, transform: Transform) -> Self {
        self.image(transform).at_origin()
    }

    /// Turned or reflected about (0, 0).
    pub fn image(&self, [new_x, new_y]: Transform) -> Self {
        let image = |cell: &ListedCell| ListedCell {
            y: new_y[0] * cell.x + new_y[1] * cell.y,
            x: new_x[0] * cell.x + new_x[1] * cell.y,
            state: cell.state,
        };
        self.iter().map(image).collect()
    }

    /// The cells in a rectangle.
    pub fn within(&self, rectangle: Corners) -> impl Iterator<Item = &ListedCell> {
        let first = self.partition_point(|cell| cell.y < rectangle.least[1]);
        let rows = self[first..].iter().take_while(move |cell| cell.y <= rectangle.most[1]);
        rows.filter(move |cell| rectangle.contains([cell.x, cell.y]))
    }

    /// The index of the cell at (x, y).
    pub fn index_at(&self, x: i64, y: i64) -> Option<usize> {
        self.indices_near(x, y, 0).next()
    }

    /// The indices of the cells within `reach` of (x, y).
    pub fn indices_near(&self, x: i64, y: i64, reach: i64) -> impl Iterator<Item = usize> {
        (y - reach..=y + reach).flat_map(move |row| {
            let first = self.partition_point(|cell| cell.is_before(x - reach, row));
            (first..self.len()).take_while(move |&index| !self[index].is_after(x + reach, row))
        })
    }

    /// Calls `visit` with the indices of every two cells that are within `reach` of each other.
    pub fn for_each_pair_within(&self, reach: i64, mut visit: impl FnMut(usize, usize)) {
        // For each row from `reach` above, the first cell that is not too far left. It only moves forward.
        let mut cursors = vec![0; reach as usize + 1];
        for (index, cell) in self.iter().enumerate() {
            for (cursor, row) in cursors.iter_mut().zip(cell.y - reach..) {
                while self[*cursor].is_before(cell.x - reach, row) {
                    *cursor += 1;
                }
                for earlier in *cursor..index {
                    if self[earlier].is_after(cell.x + reach, row) {
                        break;
                    }
                    visit(earlier, index);
                }
            }
        }
    }

    /// The sets of cells that chains of steps up to `reach` connect.
    pub fn clusters(&self, reach: i64) -> Vec<Self> {
        /// Enough for the common objects.
        const USUAL_CELLS: usize = 8;

        let mut sets = UnionFind::new(self.len());
        self.for_each_pair_within(reach, |one, other| sets.union(one, other));
        let labels = sets.into_labels();
        let mut clusters: Vec<Self> =
            (0..labels.set_count).map(|_| Self::with_capacity(USUAL_CELLS)).collect();
        for (&cell, label) in self.iter().zip(labels.of_item) {
            clusters[label].push(cell);
        }
        clusters
    }
}

/// For each cell in or next to a pattern, its case of a [`Map`](glidr_kernel::logic::Map).
pub(crate) type Cases = FxHashMap<[i64; 2], usize>;

pub(crate) fn cases_of(cells: impl IntoIterator<Item = [i64; 2]>) -> Cases {
    let mut cases = Cases::default();
    for [x, y] in cells {
        for bit in 0..9 {
            let (dx, dy) = offset_of_bit(bit);
            *cases.entry([x - dx, y - dy]).or_default() |= 1 << bit;
        }
    }
    cases
}
