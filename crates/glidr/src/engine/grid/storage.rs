//! The two buffers of a grid: putting cells in, stepping them, and reading them out.

use std::ops::Range;

use glidr_kernel::{Scratch, Stride, VECTOR};

use super::bands::Bands;
use super::domain::Domain;
use super::layout::{CellCopy, RowLayout};
use super::pass::Pass;
use crate::base::error::Result;
use crate::base::platform::Buffer;
use crate::engine::interface::Setup;
use crate::pattern::Rows;
use crate::rule::Topology;

pub(super) struct Storage {
    layout: RowLayout,
    bands: Bands,
    /// Whether the row above the first is simply the last.
    rows_wrap: bool,
    present: Buffer<u8>,
    spare: Buffer<u8>,
    /// Copies across edges that meet with a shift or a twist.
    seams: Vec<CellCopy>,
}

impl Storage {
    /// All its cells are dead.
    pub fn new(setup: &Setup, domain: &Domain) -> Result<Self> {
        let kernel = &setup.kernel;
        let [width, _] = domain.size;
        let shape = RowLayout::shape(width, kernel.range, kernel.planes);
        let bands = Bands::new(domain, &shape, kernel, setup.workers.count());
        let slots = bands.count.saturating_mul(bands.slots_in_band());
        let bytes = slots.saturating_mul(shape.row_bytes).saturating_add(VECTOR);
        setup.memory.check("the grid engine", bytes.saturating_mul(2))?;
        let mut storage = Self {
            present: Buffer::zeroed(bytes)?,
            spare: Buffer::zeroed(bytes)?,
            layout: RowLayout::new(width, kernel.range, kernel.planes, domain.wraps(0)),
            bands,
            rows_wrap: domain.wraps(1),
            seams: Vec::new(),
        };
        if !domain.topology.is_plain() {
            storage.seams = storage.list_seams(&domain.topology);
        }
        Ok(storage)
    }

    pub fn bytes(&self) -> usize {
        self.present.len() + self.spare.len() + size_of_val(&self.seams[..])
    }

    /// The most generations in one [`step`](Self::step).
    pub fn depth(&self) -> usize {
        self.bands.depth
    }

    /// Slots start a little before a vector's boundary, so that their cells start on one.
    fn bytes_of(&self, slot: usize) -> Range<usize> {
        let shape = &self.layout.shape;
        let start = (VECTOR - shape.range % VECTOR) + slot * shape.row_bytes;
        start..start + shape.row_bytes
    }

    fn row(&self, y: i64) -> &[u8] {
        &self.present[self.bytes_of(self.bands.home(y))]
    }

    /// Kills every cell. A pass writes each row of the spare buffer before it reads it, so that can stay.
    pub fn clear(&mut self) {
        self.present.fill(0);
    }

    /// Puts cells into a storage that has none.
    pub fn fill(&mut self, rows: &Rows) {
        let mut plain = self.layout.plain_row();
        let mut spans = rows.spans().peekable();
        while let Some((x, y, words)) = spans.next() {
            for (plane, bits) in plain.iter_mut().enumerate() {
                let plane_words = words[plane..].iter().step_by(rows.planes());
                for (to, from) in bits[x as usize / 64..].iter_mut().zip(plane_words) {
                    *to = *from;
                }
            }
            let ends_row = spans.peek().is_none_or(|&(_, next_y, _)| next_y != y);
            if ends_row {
                let bytes = self.bytes_of(self.bands.home(y));
                let row = &mut self.present[bytes];
                self.layout.pack(&plain, row);
                self.layout.fill_margins(row);
                for bits in &mut plain {
                    bits.fill(0);
                }
            }
        }
    }

    pub fn to_rows(&self) -> Rows {
        let mut plain = self.layout.plain_row();
        let mut rows = Rows::new(plain.len());
        for y in self.bands.all_rows() {
            self.layout.unpack(self.row(y), &mut plain);
            self.layout.put_plain_row(&plain, y, &mut rows);
        }
        rows
    }

    /// One pass.
    pub fn step(&mut self, setup: &Setup, stride: Stride, scratch: &mut Scratch) {
        let open_rows = if self.rows_wrap { i64::MIN..i64::MAX } else { self.bands.all_rows() };
        self.fill_halos(stride.generations, &open_rows);
        let present = &mut self.present[..];
        for seam in &self.seams {
            seam.apply(present);
        }
        let start = self.bytes_of(0).start;
        let pass = Pass { kernel: &setup.kernel, layout: &self.layout, bands: self.bands, stride, open_rows };
        pass.run(&setup.workers, [&mut self.present[start..], &mut self.spare[start..]], scratch);
        if stride.generations % 2 == 1 {
            std::mem::swap(&mut self.present, &mut self.spare);
        }
    }

    fn fill_halos(&mut self, generations: usize, open_rows: &Range<i64>) {
        let thickness = (generations * self.layout.shape.range) as i64;
        let height = self.bands.height as i64;
        for band in 0..self.bands.count {
            let own = self.bands.own_rows(band);
            let above = own.start - thickness..own.start;
            let below = own.end..own.end + thickness;
            for y in above.chain(below) {
                if open_rows.contains(&y) {
                    let original = self.bytes_of(self.bands.home(y.rem_euclid(height)));
                    let copy = self.bytes_of(self.bands.slot(band, y));
                    self.present.copy_within(original, copy.start);
                }
            }
        }
    }

    /// A copy for each cell that a band sees outside the grid.
    fn list_seams(&self, topology: &Topology) -> Vec<CellCopy> {
        let range = self.layout.shape.range as i64;
        let mut seams = Vec::new();
        for band in 0..self.bands.count {
            let own = self.bands.own_rows(band);
            for y in own.start - range..own.end + range {
                let slot = self.bands.slot(band, y);
                for x in self.layout.columns_outside() {
                    self.add_seams(slot, x, topology.locate(x, y), &mut seams);
                }
                if !self.bands.all_rows().contains(&y) {
                    for x in 0..self.layout.cells as i64 {
                        self.add_seams(slot, x, topology.locate(x, y), &mut seams);
                    }
                }
            }
        }
        seams
    }

    /// Makes column x of `slot` show the cell `original`, or a dead cell, in every plane.
    fn add_seams(&self, slot: usize, x: i64, original: Option<(i64, i64)>, seams: &mut Vec<CellCopy>) {
        let shape = &self.layout.shape;
        for plane_start in (0..shape.row_bytes).step_by(shape.plane_bytes) {
            let start_of = |slot| self.bytes_of(slot).start + plane_start;
            let from = original.map(|(x, y)| self.layout.place(x).after_bytes(start_of(self.bands.home(y))));
            for to in self.layout.appearances(x) {
                seams.push(CellCopy { from, to: to.after_bytes(start_of(slot)) });
            }
        }
    }

    /// Calls `visit` with the y of each row and, in the layout of one plane with no margins, its cells that
    /// are not dead.
    fn visit_occupied(&self, mut visit: impl FnMut(i64, &[u8])) {
        let shape = &self.layout.shape;
        let masks = self.layout.cell_masks();
        let mut occupied = vec![0; masks.len()];
        for y in self.bands.all_rows() {
            occupied.fill(0);
            for plane in self.row(y).chunks_exact(shape.plane_bytes) {
                for (in_any_plane, (cells, mask)) in
                    occupied.iter_mut().zip(plane[shape.range..].iter().zip(&masks))
                {
                    *in_any_plane |= cells & mask;
                }
            }
            visit(y, &occupied);
        }
    }

    pub fn population(&self) -> u64 {
        let mut population = 0;
        self.visit_occupied(|_, occupied| {
            let (words, _) = occupied.as_chunks();
            population +=
                words.iter().map(|&word| u64::from(u64::from_ne_bytes(word).count_ones())).sum::<u64>();
        });
        population
    }

    /// The columns and rows that have cells.
    pub fn extent(&self) -> Option<[Range<i64>; 2]> {
        let width = self.layout.shape.width;
        let mut rows: Option<Range<i64>> = None;
        let mut columns = vec![0; width];
        self.visit_occupied(|y, occupied| {
            if occupied.iter().any(|&byte| byte != 0) {
                rows.get_or_insert(y..y).end = y + 1;
                for (in_any_row, byte) in columns.iter_mut().zip(occupied) {
                    *in_any_row |= byte;
                }
            }
        });
        let is_used = |x: &usize| columns[x % width] >> (x / width) & 1 == 1;
        let left = (0..self.layout.cells).find(is_used)?;
        let right = (0..self.layout.cells).rfind(is_used)?;
        Some([left as i64..right as i64 + 1, rows?])
    }
}
