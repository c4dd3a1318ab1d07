//! Moving cells to and from the device, and counting them where they are.
//!
//! ```text
//!   rows --upload--+                                   +--deinterleave--> spare --download--> rows
//!                  +--> spare --interleave--> current -+
//!   soup ---fill---+                                   +--count--> totals
//! ```

use std::ops::Range;

use num_traits::ToPrimitive;

use super::grid::{BufferSide, DeviceGrid};
use super::layout::SlabLayout;
use super::pipelines::{Chore, Dispatch, dispatch};
use crate::base::error::Result;
use crate::pattern::{Cells, Rows, Soup};
use crate::rule::Topology;

/// About how many integer operations a chore spends on a word.
const REORDER_OPERATIONS: u64 = 320;
const COUNT_OPERATIONS: u64 = 20;
/// The same for each binary place of a soup's density: two outputs of the generator.
const FILL_OPERATIONS: u64 = 160;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct DeviceSummary {
    pub population: u64,
    /// The ranges of x and y that hold every cell, from the grid's corner.
    pub extent: Option<[Range<i64>; 2]>,
}

/// `wgsl/chores.wgsl` explains the fields.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Totals {
    population_low: u32,
    population_high: u32,
    not_left: u32,
    not_top: u32,
    right_end: u32,
    bottom_end: u32,
}

impl Totals {
    fn summary(self) -> DeviceSummary {
        let population = u64::from(self.population_high) << u32::BITS | u64::from(self.population_low);
        let columns = i64::from(!self.not_left)..i64::from(self.right_end);
        let rows = i64::from(!self.not_top)..i64::from(self.bottom_end);
        DeviceSummary { population, extent: if population == 0 { None } else { Some([columns, rows]) } }
    }
}

/// `wgsl/fill.wgsl` explains the fields.
#[derive(Clone, Copy, bytemuck::NoUninit)]
#[repr(C)]
struct SoupNumbers {
    stream: [u32; 2],
    size: [u32; 2],
    corner: [u32; 2],
    fraction: u32,
}

impl SoupNumbers {
    /// The soup must lie on the grid.
    fn new(soup: &Soup, topology: &Topology) -> Self {
        let from_corner = |axis: usize| (&soup.corner[axis] - topology.corner()[axis]).to_u32().unwrap_or(0);
        Self {
            stream: [soup.stream as u32, (soup.stream >> u32::BITS) as u32],
            size: soup.size.map(|side| side as u32),
            corner: [from_corner(0), from_corner(1)],
            fraction: soup.fraction,
        }
    }
}

/// What filling a word costs. A density of one half has one binary place, and most others have them all.
fn fill_operations(fraction: u32) -> u64 {
    let places = Soup::PLACES.saturating_sub(fraction.trailing_zeros());
    FILL_OPERATIONS * u64::from(places.max(1))
}

/// The rows of each submission of a chore. They are few enough to finish long before a watchdog resets the GPU.
fn submissions(layout: &SlabLayout, operations_per_word: u64) -> Vec<Range<usize>> {
    let row_operations = operations_per_word * (layout.stride() * layout.words) as u64;
    let rows = layout.capabilities.submission_operations / row_operations;
    layout.pieces(rows.max(1) as usize)
}

impl DeviceGrid {
    /// Replaces all the cells.
    pub fn load(&self, cells: &Cells, topology: &Topology) -> Result<()> {
        if let Cells::Soup(soup) = cells {
            self.fill(SoupNumbers::new(soup, topology))?;
        } else {
            let (_, rows) = cells.rows_from_corner(topology)?;
            self.upload(&rows)?;
        }
        self.run(Chore::Interleave, self.spare(), REORDER_OPERATIONS)
    }

    /// The rows count from the grid's corner.
    pub fn download(&self) -> Result<Rows> {
        self.run(Chore::Deinterleave, self.current, REORDER_OPERATIONS)?;
        let row_bytes = self.layout.row_bytes();
        let mut words = vec![0; row_bytes / size_of::<u64>()];
        let mut rows = Rows::new(1);
        for piece in self.transfers() {
            rows.reserve(piece.len(), piece.len() * words.len())?;
            let address = self.layout.address(piece.start);
            let buffer = self.slabs[address.slab].cells(self.spare());
            let bytes = address.byte..address.byte + piece.len() * row_bytes;
            self.device().read(buffer, bytes, &self.staging, |bytes| {
                for (y, row) in piece.zip(bytes.chunks_exact(row_bytes)) {
                    bytemuck::cast_slice_mut(&mut words).copy_from_slice(row);
                    rows.put_words(0, y as i64, &words);
                }
            })?;
        }
        Ok(rows)
    }

    pub fn summary(&self) -> Result<DeviceSummary> {
        let device = self.device();
        device
            .finish(|| device.queue.write_buffer(&self.totals, 0, bytemuck::bytes_of(&Totals::default())))?;
        self.run(Chore::Count, self.current, COUNT_OPERATIONS)?;
        let bytes = 0..size_of::<Totals>();
        let totals: Totals = device.read(&self.totals, bytes, &self.staging, bytemuck::pod_read_unaligned)?;
        Ok(totals.summary())
    }

    fn spare(&self) -> BufferSide {
        self.current.other()
    }

    /// The rows that travel together.
    fn transfers(&self) -> Vec<Range<usize>> {
        self.layout.pieces(self.staging.size() as usize / self.layout.row_bytes())
    }

    fn fill(&self, soup: SoupNumbers) -> Result<()> {
        let device = self.device();
        device.finish(|| device.queue.write_buffer(&self.soup, 0, bytemuck::bytes_of(&soup)))?;
        self.run(Chore::Fill, self.current, fill_operations(soup.fraction))
    }

    /// The rows count from the grid's corner.
    fn upload(&self, rows: &Rows) -> Result<()> {
        let device = self.device();
        device.finish(|| {
            for slab in &self.slabs {
                device.submit(|encoder| encoder.clear_buffer(slab.cells(self.spare()), 0, None));
            }
        })?;

        let row_words = self.layout.row_bytes() / size_of::<u64>();
        let mut spans = rows.spans().peekable();
        let mut words = Vec::new();
        for piece in self.transfers() {
            words.clear();
            while let Some((x, y, span)) = spans.next_if(|&(_, y, _)| piece.contains(&(y as usize))) {
                let start = (y as usize - piece.start) * row_words + x as usize / u64::BITS as usize;
                words.resize(start, 0);
                words.extend_from_slice(span);
            }
            let address = self.layout.address(piece.start);
            let buffer = self.slabs[address.slab].cells(self.spare());
            device.finish(|| {
                device.queue.write_buffer(buffer, address.byte as u64, bytemuck::cast_slice(&words));
                // Until it is submitted, wgpu keeps a copy.
                device.queue.submit([]);
            })?;
        }
        Ok(())
    }

    /// Runs a chore over the whole grid, reading one side and writing the other.
    fn run(&self, chore: Chore, source: BufferSide, operations_per_word: u64) -> Result<()> {
        let device = self.device();
        device.finish(|| {
            for rows in submissions(&self.layout, operations_per_word) {
                let slab = &self.slabs[self.layout.address(rows.start).slab];
                let threads = rows.len().div_ceil(chore.rows_per_thread()) * self.layout.stride();
                let workgroups = threads.div_ceil(self.layout.workgroup_threads());
                device.queue.write_buffer(
                    &slab.job,
                    0,
                    bytemuck::bytes_of(&Dispatch::new(&self.layout, &rows)),
                );
                device.submit(|encoder| {
                    let mut pass = encoder.begin_compute_pass(&Default::default());
                    dispatch(&mut pass, self.pipelines.chore(chore), slab.reading(source), workgroups);
                });
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::super::capabilities::Capabilities;
    use super::*;

    #[test]
    fn a_fill_at_an_odd_density_goes_in_short_submissions() {
        let layout = SlabLayout::new(&Topology::parse("T131072").unwrap(), Capabilities::LARGE_CARD).unwrap();
        let a_third = (1 << Soup::PLACES) / 3;
        let pieces = submissions(&layout, fill_operations(a_third));
        assert!(pieces.iter().cloned().flatten().eq(0..layout.height));

        let longest = pieces.iter().map(|rows| rows.len()).max().unwrap();
        let outputs_of_the_generator = longest * layout.width / 32 * Soup::PLACES as usize;
        assert!(outputs_of_the_generator < 20_000_000, "{longest} rows");

        let a_half = 1 << (Soup::PLACES - 1);
        assert!(submissions(&layout, fill_operations(a_half)).len() < pieces.len() / 20);
    }
}
