//! Edges that meet with a shift or a twist, or so closely that tiles cannot be linked round them.
//!
//! The grid is given walls. Before each generation, every live cell on its border is copied to the
//! places just outside where other border cells see it. Those copies are *ghosts*. On a Klein bottle:
//!
//! ```text
//!       . . . . . g .
//!       +-----------+       the cell o, on the bottom edge, is seen
//!       |           |       as the ghost g above the top edge, mirrored
//!       | o         |
//!       +-----------+
//! ```
//!
//! Ghosts last for one generation, so steps are single while anything is near an edge. The cost follows the
//! live cells on the border, and not its length.

use glidr_kernel::bits::ones;
use glidr_kernel::tile::{Phase, TileId, stored_rows};

use super::store::{TilePlace, TileStore};
use crate::base::error::Result;
use crate::rule::Topology;

/// After the edges were last in use, steps stay single for so many, since a change of stride wakes every tile.
const PATIENCE: u32 = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
struct Ghost {
    place: TilePlace,
    /// Within the tile.
    column: u8,
    row: u8,
    state: u8,
}

pub(super) struct Seams {
    topology: Topology,
    /// For each phase, the ghosts of the last step from it.
    ghosts: [Vec<Ghost>; 2],
    single_steps_left: u32,
}

impl Seams {
    pub fn new(topology: Topology) -> Self {
        Self { topology, ghosts: Default::default(), single_steps_left: 0 }
    }

    /// Whether the next step must be a single generation.
    pub fn are_in_use(&mut self, store: &TileStore, phase: Phase) -> bool {
        if store.at_walls.iter().any(|&id| !store.is_empty(id, phase)) {
            self.single_steps_left = PATIENCE;
        } else {
            self.single_steps_left = self.single_steps_left.saturating_sub(1);
        }
        self.single_steps_left > 0
    }

    /// Puts the ghosts in place. Returns the tiles in which they differ from those of two steps ago.
    /// If it fails, there are none to remove.
    pub fn add_ghosts(&mut self, store: &mut TileStore, phase: Phase) -> Result<Vec<TileId>> {
        let ghosts = self.ghosts_of(store, phase);
        let earlier = &self.ghosts[phase as usize];
        let have_changed = ghosts != *earlier;
        let mut haunted = Vec::new();
        for ghost in ghosts.iter().chain(earlier) {
            haunted.push(store.find_or_make(ghost.place)?);
        }
        for (ghost, &id) in ghosts.iter().zip(&haunted) {
            set_cell(store, id, phase, ghost);
        }
        self.ghosts[phase as usize] = ghosts;
        Ok(if have_changed { haunted } else { Vec::new() })
    }

    pub fn remove_ghosts(&self, store: &mut TileStore, phase: Phase) {
        for ghost in &self.ghosts[phase as usize] {
            let id = store.find(ghost.place).expect("a tile with a ghost is not empty, so it is kept");
            set_cell(store, id, phase, &Ghost { state: 0, ..*ghost });
        }
    }

    fn ghosts_of(&self, store: &TileStore, phase: Phase) -> Vec<Ghost> {
        let mut ghosts = Vec::new();
        for &id in &store.at_walls {
            let occupied = store.occupied(id, phase);
            // Between walls, a tile is one part.
            for part in store.parts_of(id, phase) {
                for (y, row) in part.lines() {
                    for column in ones(occupied[row].into()) {
                        let cell = [part.columns.start + column as i64, y];
                        if self.is_on_border(cell) {
                            let state = state_of(store, id, phase, column, row);
                            ghosts
                                .extend(self.images(cell).map(|image| ghost_at(store, phase, image, state)));
                        }
                    }
                }
            }
        }
        ghosts
    }

    fn is_on_border(&self, cell: [i64; 2]) -> bool {
        let mut axes = cell.into_iter().zip(self.topology.sides);
        axes.any(|(at, side)| side.is_some_and(|side| at == 0 || at == side - 1))
    }

    fn is_outside(&self, cell: [i64; 2]) -> bool {
        let mut axes = cell.into_iter().zip(self.topology.sides);
        axes.any(|(at, side)| side.is_some_and(|side| !(0..side).contains(&at)))
    }

    fn outside_neighbours(&self, [x, y]: [i64; 2]) -> impl Iterator<Item = [i64; 2]> {
        let block = (-1..=1).flat_map(move |dy| (-1..=1).map(move |dx| [x + dx, y + dy]));
        block.filter(|&cell| self.is_outside(cell))
    }

    fn seen_at(&self, [x, y]: [i64; 2]) -> Option<[i64; 2]> {
        self.topology.locate(x, y).map(Into::into)
    }

    /// The places outside at which a border cell is seen. Whichever cells it sees across an edge see it too.
    fn images(&self, cell: [i64; 2]) -> impl Iterator<Item = [i64; 2]> + use<> {
        let mut images = Vec::new();
        for partner in self.outside_neighbours(cell).filter_map(|outside| self.seen_at(outside)) {
            for place in self.outside_neighbours(partner) {
                if !images.contains(&place) && self.seen_at(place) == Some(cell) {
                    images.push(place);
                }
            }
        }
        images.into_iter()
    }
}

fn ghost_at(store: &TileStore, phase: Phase, cell: [i64; 2], state: u8) -> Ghost {
    let resting = cell.map(|at| at - phase.offset(store.halo));
    let place = [0, 1].map(|axis| store.axes[axis].tile_at(resting[axis]));
    let [column, row] = [0, 1].map(|axis| (resting[axis] - store.axes[axis].start_of(place[axis])) as u8);
    Ghost { place, column, row, state }
}

fn state_of(store: &TileStore, id: TileId, phase: Phase, column: usize, row: usize) -> u8 {
    let planes = store.cells_of(id, phase).chunks_exact(stored_rows(store.halo));
    planes.enumerate().map(|(plane, rows)| ((rows[row] >> column & 1) as u8) << plane).sum()
}

fn set_cell(store: &mut TileStore, id: TileId, phase: Phase, ghost: &Ghost) {
    let rows_in_plane = stored_rows(store.halo);
    for (plane, rows) in store.cells_of_mut(id, phase).chunks_exact_mut(rows_in_plane).enumerate() {
        let row = &mut rows[usize::from(ghost.row)];
        *row &= !(1 << ghost.column);
        *row |= u32::from(ghost.state >> plane & 1) << ghost.column;
    }
}
