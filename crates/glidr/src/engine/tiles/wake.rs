//! The set of tiles that the next step must compute.

use super::step::Changes;
use super::store::TileId;

/// A byte for each tile, and one for each group of 64 so that a sleeping universe is quick to pass over.
/// Adding is blind stores with no branch, since whether a tile wakes is as good as random.
#[derive(Default)]
pub(super) struct WakeSet {
    tiles: Vec<u8>,
    groups: Vec<u8>,
}

impl WakeSet {
    pub fn make_room(&mut self, tiles: usize) {
        self.groups.resize(tiles.div_ceil(64).next_multiple_of(64), 0);
        self.tiles.resize(64 * self.groups.len(), 0);
    }

    /// Adds each of the tiles whose bit is set in `changes`. Tile 0 takes the place of the others.
    #[inline]
    pub fn add(&mut self, tiles: [TileId; 4], changes: Changes) {
        let (flags, groups) = (&mut self.tiles[..], &mut self.groups[..]);
        for (bit, id) in tiles.into_iter().enumerate() {
            let id = std::hint::select_unpredictable(changes >> bit & 1 == 1, id as usize, 0);
            flags[id] = 1;
            groups[id / 64] = 1;
        }
    }

    /// Empties the set into `list`, in rising order.
    pub fn move_into(&mut self, list: &mut Vec<TileId>) {
        list.clear();
        self.tiles[0] = 0;
        for (index, groups) in self.groups.as_chunks_mut().0.iter_mut().enumerate() {
            for group in take_flags(groups).map(|group| 64 * index + group) {
                let flags = &mut self.tiles.as_chunks_mut().0[group];
                list.extend(take_flags(flags).map(|tile| (64 * group + tile) as TileId));
            }
        }
    }
}

/// Clears the flags, and gives the places of those that were 1.
#[inline]
fn take_flags(flags: &mut [u8; 64]) -> impl Iterator<Item = usize> + use<> {
    let mut bits = 0u64;
    for (index, &bytes) in flags.as_chunks().0.iter().enumerate() {
        // The product gathers the low bit of each byte in the top byte.
        bits |= u64::from_le_bytes(bytes).wrapping_mul(0x0102_0408_1020_4080) >> 56 << (8 * index);
    }
    *flags = [0; 64];
    (0..bits.count_ones()).map(move |_| {
        let lowest = bits.trailing_zeros();
        bits &= bits - 1;
        lowest as usize
    })
}
