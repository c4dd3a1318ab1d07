//! The plane as pages of bytes, one for each cell.
//!
//! A page has 30x30 cells of its own, and round them a *halo* of copies of its neighbours' cells. So all that a cell
//! sees is on its page, at fixed offsets, and only the writing of a cell at the edge has to find another page.

use rustc_hash::FxHashMap;

use super::answers::Block;
use crate::pattern::{Rows, Word};

/// With the halo, and without.
const SIDE: usize = 32;
const OWN_SIDE: usize = SIDE - 2;
const PAGE_CELLS: usize = SIDE * SIDE;

/// One generation may add eight pages for each, and their cells must still have addresses.
pub(super) const MOST_PAGES: usize = CellAddress::MAX as usize / PAGE_CELLS / 10;

/// A cell's place among the bytes of all pages.
pub(super) type CellAddress = u32;

pub(super) fn offset(dx: i64, dy: i64) -> i32 {
    (dy * SIDE as i64 + dx) as i32
}

#[derive(Clone, Copy)]
pub(super) struct Change {
    pub cell: CellAddress,
    pub old: u8,
    pub new: u8,
}

/// Page 0 is never used.
const NO_PAGE: u32 = 0;

struct PageLinks {
    /// Its column and row among pages.
    place: [i64; 2],
    /// The 3x3 pages round it, as far as they have been looked up.
    neighbours: [[u32; 3]; 3],
}

pub(super) struct BytePages {
    states: Vec<u8>,
    /// Whether a cell is marked. The halos always are, and so is a spare page at each end, so none of those is listed.
    marks: Vec<bool>,
    links: Vec<PageLinks>,
    directory: FxHashMap<[i64; 2], u32>,
    population: u64,
}

impl BytePages {
    pub fn new() -> Self {
        Self {
            states: vec![0; PAGE_CELLS],
            marks: vec![true; 2 * PAGE_CELLS],
            links: vec![PageLinks { place: [0, 0], neighbours: Default::default() }],
            directory: FxHashMap::default(),
            population: 0,
        }
    }

    pub fn len(&self) -> usize {
        self.links.len()
    }

    /// With the halos.
    pub fn cells(&self) -> usize {
        self.states.len()
    }

    pub fn is_full(&self) -> bool {
        self.len() > MOST_PAGES
    }

    pub fn bytes(&self) -> usize {
        self.len() * 2 * (PAGE_CELLS + size_of::<PageLinks>())
    }

    pub fn population(&self) -> u64 {
        self.population
    }

    /// For one of a page's own cells.
    #[inline]
    pub fn block_round(&self, cell: CellAddress) -> Block {
        // Each word starts a cell early, since after the last page there is nothing to read.
        let bytes = &self.states[cell as usize - SIDE - 2..][..2 * SIDE + size_of::<u32>()];
        std::array::from_fn(|row| u32::from_le_bytes(bytes[row * SIDE..].as_chunks().0[0]) >> u8::BITS)
    }

    /// Says whether the cell was not marked before.
    #[inline]
    pub fn mark(&mut self, cell: CellAddress) -> bool {
        !std::mem::replace(&mut self.marks[cell as usize], true)
    }

    /// Returns the cell's state.
    #[inline]
    pub fn unmark(&mut self, cell: CellAddress) -> u8 {
        self.marks[cell as usize] = false;
        self.states[cell as usize]
    }

    /// This makes the cell's page.
    pub fn address_of(&mut self, x: i64, y: i64) -> CellAddress {
        let page = self.find_or_make([x, y].map(|at| at.div_euclid(OWN_SIDE as i64)));
        let [column, row] = [x, y].map(|at| at.rem_euclid(OWN_SIDE as i64) as usize + 1);
        address(page, column, row)
    }

    /// Sets one of a page's own cells and its copies, and adds all those to `written`.
    #[inline]
    pub fn write(&mut self, cell: CellAddress, state: u8, written: &mut Vec<Change>) {
        let old = std::mem::replace(&mut self.states[cell as usize], state);
        self.population = self.population + u64::from(state != 0) - u64::from(old != 0);
        let change = Change { cell, old, new: state };
        written.push(change);
        let [column, row] = [cell as usize % SIDE, cell as usize / SIDE % SIDE];
        let is_inner = |at: usize| (2..OWN_SIDE).contains(&at);
        if !(is_inner(column) & is_inner(row)) {
            self.write_copies(change, [column, row], written);
        }
    }

    fn write_copies(&mut self, change: Change, [column, row]: [usize; 2], written: &mut Vec<Change>) {
        let page = change.cell as usize / PAGE_CELLS;
        let way_out = |at: usize| i64::from(at == OWN_SIDE) - i64::from(at == 1);
        let [right, down] = [column, row].map(way_out);
        let ways =
            [(right != 0, [right, 0]), (down != 0, [0, down]), (right != 0 && down != 0, [right, down])];
        for (_, way) in ways.into_iter().filter(|&(is_reached, _)| is_reached) {
            let there = |at: usize, way: i64| (at as i64 - way * OWN_SIDE as i64) as usize;
            let copy = address(self.neighbour(page, way), there(column, way[0]), there(row, way[1]));
            self.states[copy as usize] = change.new;
            written.push(Change { cell: copy, ..change });
        }
    }

    fn neighbour(&mut self, page: usize, [right, down]: [i64; 2]) -> u32 {
        let [across, along] = [right, down].map(|way| (way + 1) as usize);
        if self.links[page].neighbours[along][across] == NO_PAGE {
            let [column, row] = self.links[page].place;
            self.links[page].neighbours[along][across] = self.find_or_make([column + right, row + down]);
        }
        self.links[page].neighbours[along][across]
    }

    /// A new page's halo is rightly empty, since writing a cell that it copies would have made the page.
    fn find_or_make(&mut self, place: [i64; 2]) -> u32 {
        if let Some(&page) = self.directory.get(&place) {
            return page;
        }
        let page = self.len() as u32;
        self.directory.insert(place, page);
        self.links.push(PageLinks { place, neighbours: Default::default() });
        self.states.resize(self.states.len() + PAGE_CELLS, 0);
        self.marks.resize(self.marks.len() + PAGE_CELLS, true);
        for row in 1..=OWN_SIDE {
            self.marks[address(page, 1, row) as usize..][..OWN_SIDE].fill(false);
        }
        page
    }

    fn own_row(&self, page: u32, row: usize) -> &[u8] {
        &self.states[address(page, 1, row + 1) as usize..][..OWN_SIDE]
    }

    /// The pages that have a live cell of their own.
    pub fn occupied(&self) -> impl Iterator<Item = u32> {
        let has_cells = |&page: &u32| (0..OWN_SIDE).any(|row| self.own_row(page, row) != [0; OWN_SIDE]);
        (1..self.len() as u32).filter(has_cells)
    }

    pub fn to_rows(&self, planes: usize) -> Rows {
        let corner_of = |page: u32| self.links[page as usize].place.map(|at| at * OWN_SIDE as i64);
        let mut pages: Vec<_> = self.occupied().map(|page| (corner_of(page), page)).collect();
        pages.sort_unstable_by_key(|&([left, top], _)| (top, left));
        let mut rows = Rows::new(planes);
        for band in pages.chunk_by(|([_, top], _), ([_, next_top], _)| top == next_top) {
            for row in 0..OWN_SIDE {
                for &([left, top], page) in band {
                    rows.put(left, top + row as i64, &word_of(self.own_row(page, row), planes)[..planes]);
                }
            }
        }
        rows
    }
}

fn address(page: u32, column: usize, row: usize) -> CellAddress {
    (page as usize * PAGE_CELLS + row * SIDE + column) as CellAddress
}

fn word_of(states: &[u8], planes: usize) -> Word {
    let mut word = Word::default();
    for (x, &state) in states.iter().enumerate().filter(|&(_, &state)| state != 0) {
        for (plane, bits) in word[..planes].iter_mut().enumerate() {
            *bits |= u64::from(state >> plane & 1) << x;
        }
    }
    word
}
