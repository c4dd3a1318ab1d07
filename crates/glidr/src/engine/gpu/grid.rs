//! The grid on the device: its buffers, and stepping them.
//!
//! Each slab has two buffers. A pass reads the *current* one and writes the *spare* one, and then the two
//! change places. Between passes the spare one holds cells [on their way](super::transfer) in or out.

use std::ops::Range;
use std::time::Duration;

use glidr_kernel::Parity;
use wgpu::{BindGroup, Buffer, BufferUsages, CommandEncoder, ComputePipeline};

use super::device::Device;
use super::layout::SlabLayout;
use super::pipelines::{Bindings, Dispatch, Pipelines, dispatch};
use crate::base::error::Result;
use crate::base::platform::Stopwatch;

/// Cells travel between host and device in pieces of about this size.
const TRANSFER_BYTES: usize = 32 << 20;
/// Enough for the numbers of a job, of a soup, or of the totals.
const PARAMETER_BYTES: usize = 32;

/// Which of a slab's two buffers.
#[derive(Clone, Copy)]
pub(super) enum BufferSide {
    Front,
    Back,
}

impl BufferSide {
    pub fn other(self) -> Self {
        match self {
            Self::Front => Self::Back,
            Self::Back => Self::Front,
        }
    }

    fn after(self, passes: u64) -> Self {
        if passes.is_multiple_of(2) { self } else { self.other() }
    }
}

pub(super) struct Slab {
    pub job: Buffer,
    cells: [Buffer; 2],
    bindings: [BindGroup; 2],
}

impl Slab {
    fn new(pipelines: &Pipelines, bytes: usize, soup: &Buffer, totals: &Buffer) -> Self {
        let job = pipelines.device.buffer(PARAMETER_BYTES, BufferUsages::UNIFORM);
        let front = storage(&pipelines.device, bytes);
        let back = storage(&pipelines.device, bytes);
        let bindings = [
            pipelines.bind(&Bindings { job: &job, source: &front, destination: &back, soup, totals }),
            pipelines.bind(&Bindings { job: &job, source: &back, destination: &front, soup, totals }),
        ];
        Self { job, cells: [front, back], bindings }
    }

    pub fn cells(&self, side: BufferSide) -> &Buffer {
        &self.cells[side as usize]
    }

    /// The bindings that read this side and write the other.
    pub fn reading(&self, side: BufferSide) -> &BindGroup {
        &self.bindings[side as usize]
    }
}

fn storage(device: &Device, bytes: usize) -> Buffer {
    device.buffer(bytes, BufferUsages::STORAGE | BufferUsages::COPY_SRC)
}

/// Passes that are sent off together.
#[derive(Clone, Copy)]
pub(super) struct Passes {
    pub count: u64,
    /// The generations of each.
    pub depth: usize,
    pub band_rows: usize,
    /// Of the first generation.
    pub parity: Parity,
}

pub(super) struct DeviceGrid {
    pub pipelines: Pipelines,
    pub layout: SlabLayout,
    pub slabs: Vec<Slab>,
    pub current: BufferSide,
    pub soup: Buffer,
    pub totals: Buffer,
    /// The one buffer that the host can read.
    pub staging: Buffer,
}

impl DeviceGrid {
    pub fn new(pipelines: Pipelines, layout: SlabLayout) -> Result<Self> {
        let device = &pipelines.device;
        let staged_rows = (TRANSFER_BYTES / layout.row_bytes()).clamp(1, layout.slab_rows);
        let staged_bytes = (staged_rows * layout.row_bytes()).max(PARAMETER_BYTES);
        let staging = device.finish(|| device.buffer(staged_bytes, BufferUsages::MAP_READ))?;
        let soup = device.finish(|| device.buffer(PARAMETER_BYTES, BufferUsages::UNIFORM))?;
        let totals = device.finish(|| storage(device, PARAMETER_BYTES))?;

        let mut slabs = Vec::new();
        for slab in 0..layout.slabs() {
            let bytes = layout.stored_rows(slab) * layout.row_bytes();
            slabs.push(device.finish(|| Slab::new(&pipelines, bytes, &soup, &totals))?);
        }
        Ok(Self { pipelines, layout, slabs, current: BufferSide::Front, soup, totals, staging })
    }

    pub fn device(&self) -> &Device {
        &self.pipelines.device
    }

    /// Returns the time that the passes took, apart from compiling.
    pub fn step(&mut self, passes: Passes) -> Result<Duration> {
        // A rule that strobes needs two shaders in turn, if a pass has an odd depth.
        let mut shaders = Vec::new();
        for pass in 0..passes.count.min(2) {
            let parity = passes.parity.after(pass * passes.depth as u64);
            shaders.push(self.pipelines.step(passes.depth, parity)?);
        }
        let stopwatch = Stopwatch::start();
        self.device().finish(|| self.submit(passes, &shaders))?;
        self.current = self.current.after(passes.count);
        Ok(stopwatch.elapsed())
    }

    fn submit(&self, passes: Passes, shaders: &[ComputePipeline]) {
        for (index, slab) in self.slabs.iter().enumerate() {
            let job = Dispatch::new(&self.layout, &self.layout.rows_of(index)).in_bands(passes.band_rows);
            self.device().queue.write_buffer(&slab.job, 0, bytemuck::bytes_of(&job));
        }
        let record = |encoder: &mut CommandEncoder, slab: usize, numbers: Range<u64>| {
            let bands = self.layout.rows_of(slab).len().div_ceil(passes.band_rows);
            let workgroups = self.layout.workgroups(bands);
            let mut compute = encoder.begin_compute_pass(&Default::default());
            for pass in numbers {
                let bindings = self.slabs[slab].reading(self.current.after(pass));
                dispatch(&mut compute, &shaders[pass as usize % 2], bindings, workgroups);
            }
        };

        if self.slabs.len() == 1 {
            self.device().submit(|encoder| record(encoder, 0, 0..passes.count));
            return;
        }
        for pass in 0..passes.count {
            for slab in 0..self.slabs.len() {
                self.device().submit(|encoder| {
                    self.copy_halos(encoder, slab, self.current.after(pass));
                    record(encoder, slab, pass..pass + 1);
                });
            }
        }
    }

    /// Gives a slab the rows above and below it. Behind a wall the shader ignores them.
    fn copy_halos(&self, encoder: &mut CommandEncoder, slab: usize, side: BufferSide) {
        let layout = &self.layout;
        let own = self.slabs[slab].cells(side);
        let spare = self.slabs[slab].cells(side.other());
        let row_bytes = layout.row_bytes() as u64;
        let stored_rows = layout.stored_rows(slab);
        // To go up a row is to go down all the others.
        let first_stored_y = layout.rows_of(slab).start + layout.halo_rows * (layout.height - 1);

        let upper_halo = 0..layout.halo_rows;
        let lower_halo = stored_rows - layout.halo_rows..stored_rows;
        for stored_row in upper_halo.chain(lower_halo) {
            let original = layout.address((first_stored_y + stored_row) % layout.height);
            let from = original.byte as u64;
            let to = stored_row as u64 * row_bytes;
            if original.slab == slab {
                // A buffer cannot be copied into itself.
                encoder.copy_buffer_to_buffer(own, from, spare, to, row_bytes);
                encoder.copy_buffer_to_buffer(spare, to, own, to, row_bytes);
            } else {
                encoder.copy_buffer_to_buffer(
                    self.slabs[original.slab].cells(side),
                    from,
                    own,
                    to,
                    row_bytes,
                );
            }
        }
    }
}
