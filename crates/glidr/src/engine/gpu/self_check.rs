//! Compares the shaders with the processor before they are trusted.
//!
//! A team of threads must be a full subgroup, which not every driver promises, and a driver that breaks
//! that gives wrong cells with no error. So the very shaders that will run the job first step a *probe*:
//! a soup as wide as the grid but only a few rows high.
//!
//! ```text
//! if the probe comes out right with subgroups:          use them
//! else if it comes out right with workgroup memory:     use that
//! else:                                                 refuse the device
//! ```

use std::sync::Arc;

use num_bigint::BigUint;

use super::capabilities::Exchange;
use super::device::Device;
use super::grid::{DeviceGrid, Passes};
use super::layout::{DEPTH, SlabLayout};
use super::pipelines::Pipelines;
use crate::base::error::{Error, Result};
use crate::base::platform::{Allowance, Deadline};
use crate::engine::EngineKind;
use crate::engine::interface::{Setup, State};
use crate::pattern::{Cells, Soup};
use crate::rule::Rule;

/// Enough bands to give work to many teams of a workgroup, however narrow the grid is.
const MOST_ROWS: usize = 64;
const BAND_ROWS: usize = 4;
/// A very wide grid gets fewer rows.
const MOST_BYTES: usize = 4 << 20;
const DENSITY: f64 = 0.375;
const SEED: u64 = 1;

/// Pipelines that have given the right cells from this generation on.
pub(super) fn trusted_pipelines(
    setup: &Setup,
    generation: &BigUint,
    device: &Device,
    layout: &SlabLayout,
) -> Result<Pipelines> {
    let probe = Probe::new(setup, generation, layout)?;
    let mut layout = layout.clone();
    loop {
        let mut grid = probe.on_device(Pipelines::new(device, &layout, &setup.rule)?)?;
        if probe.comes_out_right(&mut grid)? {
            return Ok(grid.pipelines);
        }
        if layout.capabilities.exchange == Exchange::WorkgroupMemory {
            let name = &device.name;
            let message = format!(
                "the GPU ({name}) gave wrong cells in a test; update its driver, or use the grid engine"
            );
            return Err(Error::device(message, None));
        }
        layout.capabilities.exchange = Exchange::WorkgroupMemory;
    }
}

struct Probe {
    setup: Setup,
    start: State,
}

impl Probe {
    fn new(setup: &Setup, generation: &BigUint, layout: &SlabLayout) -> Result<Self> {
        let width = layout.width;
        let height = (MOST_BYTES / layout.row_bytes()).clamp(1, MOST_ROWS.min(layout.slab_rows));
        let edges = if layout.is_torus { 'T' } else { 'P' };
        let rule: Rule = format!("{}:{edges}{width},{height}", setup.rule.on_the_plane()).parse()?;

        let corner = rule.topology().corner().map(Into::into);
        let soup = Soup::new(corner, [width as i64, height as i64], SEED, DENSITY, 1)?;
        Ok(Self {
            // The probe is small and brief, so it does not count against the job's allowance.
            setup: Setup { rule, memory: Allowance::new(usize::MAX), ..setup.clone() },
            start: State::new(Cells::Soup(Arc::new(soup)), generation),
        })
    }

    fn on_device(&self, pipelines: Pipelines) -> Result<DeviceGrid> {
        let topology = self.setup.rule.topology();
        let layout = SlabLayout::with_words(topology, pipelines.layout.capabilities, pipelines.layout.words)?;
        let grid = DeviceGrid::new(pipelines, layout)?;
        grid.load(&self.start.cells, topology)?;
        Ok(grid)
    }

    /// Tries a full pass, and then a single generation, which has a shader of its own.
    fn comes_out_right(&self, grid: &mut DeviceGrid) -> Result<bool> {
        let mut processor = self.setup.start(EngineKind::Grid, &self.start)?;
        for depth in [DEPTH, 1] {
            let parity = self.setup.rule.parity(processor.generation());
            grid.step(Passes { count: 1, depth, band_rows: BAND_ROWS, parity })?;
            let seen = grid.download()?;

            let target = processor.generation() + depth;
            processor.advance(&target, Deadline::NEVER)?;
            let state = processor.snapshot()?;
            let (_, expected) = state.cells.rows_from_corner(self.setup.rule.topology())?;
            if !seen.words().eq(expected.words()) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
