//! The tiles that exist, their links, and their cells in both phases.

use std::ops::Range;

use glidr_kernel::WINDOW;
use glidr_kernel::bits::low_bits;
use glidr_kernel::tile::{Changes, Phase, Tile, TileId, stored_rows};
use rustc_hash::FxHashMap;

use super::axis::Axis;
use crate::base::error::{Error, Result};
use crate::base::platform::{Allowance, Buffer};

/// Room for so many tiles is made at the start, and kept by [`Store::clear`].
const FIRST_TILES: usize = 256;
/// What a tile takes besides its cells: its links, its place, and its entries in the engine's lists.
const BOOKKEEPING_BYTES: usize = 128;

/// A tile's column and row among tiles.
pub(super) type TilePlace = [i64; 2];

/// The ways to the neighbours that a step from a phase reads, in the order of a tile's links.
fn ways(phase: Phase) -> [TilePlace; 3] {
    match phase {
        Phase::Resting => [[1, 0], [0, 1], [1, 1]],
        Phase::Moved => [[-1, 0], [0, -1], [-1, -1]],
    }
}

pub(super) struct TileStore {
    pub axes: [Axis; 2],
    pub halo: usize,
    pub planes: usize,
    pub tiles: Vec<Tile>,
    pub places: Vec<TilePlace>,
    /// For each phase: tile after tile, plane after plane, a `u32` a row.
    pub cells: [Buffer<u32>; 2],
    /// The tiles that are at a wall.
    pub at_walls: Vec<TileId>,
    directory: FxHashMap<(i64, i64), TileId>,
    allowance: Allowance,
}

impl TileStore {
    pub fn new(axes: [Axis; 2], halo: usize, planes: usize, allowance: Allowance) -> Result<Self> {
        let words = FIRST_TILES * planes * stored_rows(halo);
        Ok(Self {
            axes,
            halo,
            planes,
            tiles: vec![Tile::default()],
            places: vec![TilePlace::default()],
            cells: [Buffer::zeroed(words)?, Buffer::zeroed(words)?],
            at_walls: Vec::new(),
            directory: FxHashMap::default(),
            allowance,
        })
    }

    pub fn clear(&mut self) {
        self.keep_first(1);
        self.at_walls.clear();
        self.directory.clear();
        self.directory.shrink_to(FIRST_TILES);
    }

    /// Cuts the arrays short. Cells past the last tile are always zero.
    fn keep_first(&mut self, count: usize) {
        let freed = count * self.tile_words()..self.tiles.len() * self.tile_words();
        for cells in &mut self.cells {
            cells[freed.clone()].fill(0);
        }
        self.tiles.truncate(count);
        self.places.truncate(count);
    }

    pub fn ids(&self) -> impl Iterator<Item = TileId> + use<> {
        (1..self.tiles.len() as u32).map(TileId)
    }

    pub fn tile_words(&self) -> usize {
        self.planes * stored_rows(self.halo)
    }

    fn tile_bytes(&self) -> usize {
        Phase::BOTH.len() * size_of::<u32>() * self.tile_words() + BOOKKEEPING_BYTES
    }

    pub fn memory(&self) -> usize {
        self.tiles.len() * self.tile_bytes()
    }

    fn words_of(&self, id: TileId) -> Range<usize> {
        id.index() * self.tile_words()..(id.index() + 1) * self.tile_words()
    }

    pub fn cells_of(&self, id: TileId, phase: Phase) -> &[u32] {
        &self.cells[phase as usize][self.words_of(id)]
    }

    pub fn cells_of_mut(&mut self, id: TileId, phase: Phase) -> &mut [u32] {
        let words = self.words_of(id);
        &mut self.cells[phase as usize][words]
    }

    pub fn is_empty(&self, id: TileId, phase: Phase) -> bool {
        self.cells_of(id, phase).iter().fold(0, |all, row| all | row) == 0
    }

    fn beside(&self, [column, row]: TilePlace, [right, down]: TilePlace) -> TilePlace {
        [self.axes[0].after(column, right), self.axes[1].after(row, down)]
    }

    /// Makes those of a tile's missing neighbours in a phase that `changes` reach.
    #[cold]
    pub fn make_neighbours(&mut self, id: TileId, phase: Phase, changes: Changes) -> Result<()> {
        for (way, rim) in ways(phase).into_iter().zip(Changes::RIMS) {
            // On a short loop, making one neighbour can supply the next too.
            let missing = self.tiles[id.index()].missing[phase as usize];
            if changes.intersects(rim) && missing.intersects(rim) {
                self.make(self.beside(self.places[id.index()], way))?;
            }
        }
        Ok(())
    }

    pub fn find(&self, place: TilePlace) -> Option<TileId> {
        self.directory.get(&place.into()).copied()
    }

    pub fn find_or_make(&mut self, place: TilePlace) -> Result<TileId> {
        match self.find(place) {
            Some(id) => Ok(id),
            None => self.make(place),
        }
    }

    fn make(&mut self, place: TilePlace) -> Result<TileId> {
        let id = self.reserve()?;
        let at_wall = self.is_at_wall(place);
        self.tiles.push(Tile {
            links: Default::default(),
            missing: [Changes::ALL_RIMS; 2],
            size: self.size_at(place),
            size_before: self.size_at(self.beside(place, [-1, -1])),
            at_wall,
        });
        self.places.push(place);
        self.directory.insert(place.into(), id);
        if at_wall {
            self.at_walls.push(id);
        }
        self.link_with_neighbours(id);
        Ok(id)
    }

    /// Makes room for one more tile, and returns its id.
    fn reserve(&mut self) -> Result<TileId> {
        let count = self.tiles.len() + 1;
        self.allowance.check("the tiles engine", count.saturating_mul(self.tile_bytes()))?;
        let Ok(end) = u32::try_from(count) else {
            return Err(Error::too_large("the tiles engine holds at most 2^32 tiles"));
        };
        let words = count * self.tile_words();
        for cells in &mut self.cells {
            if cells.len() < words {
                *cells = cells.grown(2 * cells.len())?;
            }
        }
        Ok(TileId(end - 1))
    }

    fn size_at(&self, [column, row]: TilePlace) -> [u8; 2] {
        [self.axes[0].size_of(column), self.axes[1].size_of(row)]
    }

    fn is_at_wall(&self, place: TilePlace) -> bool {
        self.axes.iter().zip(place).any(|(axis, tile)| {
            let first_seen = axis.start_of(tile) - self.halo as i64;
            let last_seen = axis.start_of(tile) + WINDOW as i64;
            !axis.inside.contains(&first_seen) || !axis.inside.contains(&last_seen)
        })
    }

    /// If a tile reads a neighbour in one phase, the neighbour reads it in the other.
    fn link_with_neighbours(&mut self, id: TileId) {
        let place = self.places[id.index()];
        for phase in Phase::BOTH {
            for (index, way) in ways(phase).into_iter().enumerate() {
                if let Some(neighbour) = self.find(self.beside(place, way)) {
                    self.tiles[id.index()].link(phase, index, neighbour);
                    self.tiles[neighbour.index()].link(phase.other(), index, id);
                }
            }
        }
    }

    /// Drops the tiles that are empty in both phases, except those in `needed`, which it renumbers.
    /// The others keep their order.
    pub fn sweep(&mut self, needed: &mut [TileId]) {
        let mut is_needed = vec![false; self.tiles.len()];
        for id in &*needed {
            is_needed[id.index()] = true;
        }

        let mut new_ids = vec![TileId::NONE; self.tiles.len()];
        let mut count = 1;
        for old in self.ids() {
            let is_empty = Phase::BOTH.into_iter().all(|phase| self.is_empty(old, phase));
            if is_empty && !is_needed[old.index()] {
                self.directory.remove(&self.places[old.index()].into());
            } else {
                new_ids[old.index()] = TileId(count);
                self.move_tile(old, TileId(count));
                count += 1;
            }
        }
        self.keep_first(count as usize);
        self.renumber(&new_ids);
        for id in needed {
            *id = new_ids[id.index()];
        }
    }

    fn move_tile(&mut self, from: TileId, to: TileId) {
        let source = self.words_of(from);
        let target = self.words_of(to);
        for cells in &mut self.cells {
            cells.copy_within(source.clone(), target.start);
        }
        self.tiles[to.index()] = self.tiles[from.index()];
        self.places[to.index()] = self.places[from.index()];
    }

    fn renumber(&mut self, new_ids: &[TileId]) {
        for id in self.directory.values_mut().chain(&mut self.at_walls) {
            *id = new_ids[id.index()];
        }
        self.at_walls.retain(|&id| id != TileId::NONE);
        for tile in &mut self.tiles {
            for phase in Phase::BOTH {
                for (way, old) in tile.links[phase as usize].into_iter().enumerate() {
                    tile.link(phase, way, new_ids[old.index()]);
                }
            }
        }
    }
}

/// The cells of a tile's window that lie on the grid. The window starts `offset` cells before the resting tile.
pub(super) fn inside_walls(axes: &[Axis; 2], place: TilePlace, offset: i64) -> [u32; WINDOW] {
    let [columns, rows] = [0, 1].map(|index| {
        let axis = &axes[index];
        let start = axis.start_of(place[index]) - offset;
        let before_end = low_bits(axis.inside.end.saturating_sub(start));
        let before_start = low_bits(axis.inside.start.saturating_sub(start));
        (before_end & !before_start) as u32
    });
    std::array::from_fn(|row| columns * (rows >> row & 1))
}
