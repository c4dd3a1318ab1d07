//! Where each cell of a grid lies in a GPU's memory.
//!
//! A row is cut into *blocks*, of 32 cells for each word that a thread holds. The cells of a block are
//! interleaved over its words: cell x is bit `x / words` of word `x % words`.
//!
//! ```text
//!             bit 0   bit 1   ...   bit 31
//!   word 0      0       4            124      The left neighbours of word 1 are word 0, just as it
//!   word 1      1       5            125      stands. Only the first and the last word need a shift,
//!   word 2      2       6            126      and a cell from another thread.
//!   word 3      3       7            127
//! ```
//!
//! A grid that exceeds one binding is cut into *slabs* of whole rows. Each is stored between two *halos*,
//! which are copies of the rows above and below it, as many as a pass has generations.

use std::ops::Range;

use super::capabilities::{Capabilities, Exchange};
use crate::base::error::{Error, Result};
use crate::rule::{Join, Topology};

/// The generations of a full pass.
pub(super) const DEPTH: usize = 8;
pub(super) const WORD_CELLS: usize = u32::BITS as usize;

const MOST_WORKGROUP_THREADS: usize = 256;
/// A GPU runs about this many threads in step, so a smaller workgroup saves nothing.
const WARP_THREADS: usize = 32;
/// The first and the last thread of a team write nothing.
const MARGIN_THREADS: usize = 2;

#[derive(Clone, Debug)]
pub(super) struct SlabLayout {
    pub capabilities: Capabilities,
    pub width: usize,
    pub height: usize,
    pub is_torus: bool,
    /// In a block.
    pub words: usize,
    /// Of each slab but the last, without its halos.
    pub slab_rows: usize,
    pub halo_rows: usize,
}

/// Where a row is stored, other than in a halo.
pub(super) struct RowAddress {
    pub slab: usize,
    pub byte: usize,
}

impl SlabLayout {
    /// A smaller grid gets narrower blocks, or there would be too few threads to fill a GPU.
    pub fn new(topology: &Topology, capabilities: Capabilities) -> Result<Self> {
        let words = match topology.size().unwrap_or_default() {
            [width, height] if width >= 8192 && width * height >= 16384 * 16384 => 4,
            [width, height] if width >= 2048 && width * height >= 8192 * 8192 => 2,
            _ => 1,
        };
        Self::with_words(topology, capabilities, capabilities.most_words.min(words))
    }

    pub fn with_words(topology: &Topology, capabilities: Capabilities, words: usize) -> Result<Self> {
        let [width, height] = topology.size().unwrap_or_default().map(|side| side as usize);
        let is_torus = topology.joins[0] != Join::Wall;
        let whole = Self { capabilities, width, height, is_torus, words, slab_rows: height, halo_rows: 0 };
        let fitting_rows = capabilities.slab_bytes / whole.row_bytes();
        if height <= fitting_rows {
            return Ok(whole);
        }
        if fitting_rows <= 2 * DEPTH {
            return Err(Error::too_large(format!(
                "rows of {width} cells are too long for this GPU; use the grid engine"
            )));
        }
        let slabs = height.div_ceil(fitting_rows - 2 * DEPTH);
        Ok(Self { slab_rows: height.div_ceil(slabs), halo_rows: DEPTH, ..whole })
    }

    pub fn block_cells(&self) -> usize {
        WORD_CELLS * self.words
    }

    /// In a row.
    pub fn blocks(&self) -> usize {
        self.width.div_ceil(self.block_cells())
    }

    /// Whether the last block of a row reaches beyond the grid.
    pub fn has_partial_block(&self) -> bool {
        !self.width.is_multiple_of(self.block_cells())
    }

    /// The blocks from one row to the next. It is even, so that a row is a whole number of the host's words.
    pub fn stride(&self) -> usize {
        self.blocks().next_multiple_of(2)
    }

    pub fn row_bytes(&self) -> usize {
        self.stride() * self.words * size_of::<u32>()
    }

    pub fn slabs(&self) -> usize {
        self.height.div_ceil(self.slab_rows)
    }

    pub fn rows_of(&self, slab: usize) -> Range<usize> {
        let top = slab * self.slab_rows;
        top..self.height.min(top + self.slab_rows)
    }

    /// A slab's own rows and its halos.
    pub fn stored_rows(&self, slab: usize) -> usize {
        self.rows_of(slab).len() + 2 * self.halo_rows
    }

    pub fn address(&self, y: usize) -> RowAddress {
        let stored_row = self.halo_rows + y % self.slab_rows;
        RowAddress { slab: y / self.slab_rows, byte: stored_row * self.row_bytes() }
    }

    /// All the rows, in pieces that have at most so many and lie within one slab.
    pub fn pieces(&self, most_rows: usize) -> Vec<Range<usize>> {
        let mut pieces = Vec::new();
        for slab in 0..self.slabs() {
            let rows = self.rows_of(slab);
            for top in rows.clone().step_by(most_rows) {
                pieces.push(top..rows.end.min(top + most_rows));
            }
        }
        pieces
    }

    /// The host keeps one copy of the grid. Whether the two on the device fit is for the device to say.
    pub fn host_bytes(&self) -> usize {
        self.height.saturating_mul(self.row_bytes())
    }

    /// Without subgroups a workgroup is one team, so a narrow grid gets a small one.
    pub fn workgroup_threads(&self) -> usize {
        match self.capabilities.exchange {
            Exchange::Subgroups { .. } => MOST_WORKGROUP_THREADS,
            Exchange::WorkgroupMemory => {
                (self.blocks() + MARGIN_THREADS).next_multiple_of(WARP_THREADS).min(MOST_WORKGROUP_THREADS)
            }
        }
    }

    /// The workgroups that step so many bands, whichever size of subgroup the driver chooses.
    pub fn workgroups(&self, bands: usize) -> usize {
        let for_team_size = |team_threads: usize| {
            let strips = self.blocks().div_ceil(team_threads - MARGIN_THREADS);
            (strips * bands).div_ceil(self.workgroup_threads() / team_threads)
        };
        match self.capabilities.exchange {
            Exchange::Subgroups { least, most } => {
                let sizes = (least.ilog2()..=most.ilog2()).map(|power| 1 << power);
                sizes.map(for_team_size).max().unwrap_or(0)
            }
            Exchange::WorkgroupMemory => for_team_size(self.workgroup_threads()),
        }
    }
}
