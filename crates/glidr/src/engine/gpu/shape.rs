//! How a grid is laid out for a GPU.
//!
//! A row is cut into blocks of 32 cells for each word that a thread holds. Cell x of a block is bit
//! x / words of word x % words. The rows are cut into slabs that each fit one binding.

use crate::error::{Error, Result};
use crate::rule::{Join, Topology};

/// The generations of one pass.
pub(super) const DEPTH: usize = 8;

#[derive(Clone, Copy, Debug)]
pub(super) struct Abilities {
    /// The least and the greatest number of threads that can exchange registers.
    pub subgroups: Option<[usize; 2]>,
    pub slab_bytes: usize,
    /// Four words a thread need some 200 registers.
    pub most_words: usize,
}

#[derive(Clone, Debug)]
pub(super) struct Shape {
    pub width: usize,
    pub height: usize,
    pub wraps: bool,
    pub words: usize,
    pub subgroups: Option<[usize; 2]>,
    /// The rows of each slab but the last, and the copies of its neighbours' above and below them.
    pub slab_rows: usize,
    pub halo: usize,
}

impl Shape {
    /// A smaller grid gets narrower blocks, or there would be too few threads to fill a GPU.
    pub fn new(topology: &Topology, abilities: Abilities) -> Result<Self> {
        let words = match topology.size().unwrap_or_default() {
            [width, height] if width >= 8192 && width * height >= 1 << 28 => 4,
            [width, height] if width >= 2048 && width * height >= 1 << 26 => 2,
            _ => 1,
        };
        Self::with_words(topology, abilities, abilities.most_words.min(words))
    }

    pub fn with_words(topology: &Topology, abilities: Abilities, words: usize) -> Result<Self> {
        let [width, height] = topology.size().unwrap_or_default().map(|side| side as usize);
        let (wraps, subgroups) = (topology.joins[0] != Join::Wall, abilities.subgroups);
        let mut shape = Self { width, height, wraps, words, subgroups, slab_rows: height, halo: 0 };
        let fitting = abilities.slab_bytes / shape.row_bytes();
        if height > fitting {
            let own = fitting.checked_sub(2 * DEPTH).filter(|&own| own > 0).ok_or_else(|| {
                Error::too_large(format!(
                    "rows of {width} cells are too long for this GPU; use the grid engine"
                ))
            })?;
            (shape.slab_rows, shape.halo) = (height.div_ceil(height.div_ceil(own)), DEPTH);
        }
        Ok(shape)
    }

    pub fn block_cells(&self) -> usize {
        32 * self.words
    }

    pub fn blocks(&self) -> usize {
        self.width.div_ceil(self.block_cells())
    }

    /// In blocks. A row is a whole number of the host's words.
    pub fn stride(&self) -> usize {
        self.blocks().next_multiple_of(2)
    }

    pub fn row_bytes(&self) -> usize {
        self.stride() * self.words * 4
    }

    pub fn slabs(&self) -> usize {
        self.height.div_ceil(self.slab_rows)
    }

    pub fn rows_of(&self, slab: usize) -> std::ops::Range<usize> {
        slab * self.slab_rows..self.height.min((slab + 1) * self.slab_rows)
    }

    /// The slab that owns a row, and the row's first byte in it.
    pub fn home(&self, y: usize) -> (usize, usize) {
        (y / self.slab_rows, (self.halo + y % self.slab_rows) * self.row_bytes())
    }

    pub fn bytes(&self) -> usize {
        (self.height + 2 * self.halo * self.slabs()).saturating_mul(2 * self.row_bytes())
    }

    /// Threads in a workgroup. Without subgroups they are one team, so a narrow grid gets few.
    pub fn group(&self) -> usize {
        if self.subgroups.is_some() { 256 } else { (self.blocks() + 2).next_multiple_of(32).min(256) }
    }

    /// The workgroups that so many bands need. A team's first and last threads only serve its others,
    /// and where the driver chooses the size of a subgroup there must be enough for every choice.
    pub fn groups(&self, bands: usize) -> usize {
        let [least, most] = self.subgroups.unwrap_or([self.group(); 2]);
        let sizes =
            std::iter::successors(Some(least), |size| Some(2 * size)).take_while(|&size| size <= most);
        sizes
            .map(|size| (self.blocks().div_ceil(size - 2) * bands).div_ceil(self.group() / size))
            .max()
            .unwrap_or(0)
    }
}
