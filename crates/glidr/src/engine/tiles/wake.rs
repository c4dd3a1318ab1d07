//! The set of tiles that the next step must compute.

use super::step::Changes;
use super::store::TileId;

/// A byte for each tile, and one for each group of 64 so that a sleeping universe is quick to pass over.
/// Adding is blind stores with no branch, since whether a tile wakes is as good as random.
#[derive(Default)]
pub(super) struct WakeSet {
    tiles: Vec<u8>,
    groups: Vec<u8>,
    listed: Vec<[TileId; 4]>,
}

/// Each bit of some changes as a whole word.
const MASKS: [[TileId; 4]; 16] = seq_macro::seq!(CHANGES in 0..16 { [#(spread(CHANGES),)*] });

const fn spread(changes: TileId) -> [TileId; 4] {
    [(changes & 1) * !0, (changes >> 1 & 1) * !0, (changes >> 2 & 1) * !0, (changes >> 3) * !0]
}

impl WakeSet {
    pub fn make_room(&mut self, tiles: usize) {
        if !(tiles..tiles + 8192).contains(&self.tiles.len()) {
            self.groups.resize(tiles.div_ceil(64).next_multiple_of(64), 0);
            self.tiles.resize(64 * self.groups.len(), 0);
        }
    }

    /// Adds each of four tiles whose bit is set in its changes.
    #[inline]
    pub fn add(&mut self, quartets: impl Iterator<Item = ([TileId; 4], Changes)>) {
        // Listing them first is quicker, since a load may have to wait for the address of every store before it.
        // Tile 0 takes the place of the others.
        self.listed.clear();
        self.listed.extend(quartets.map(|(tiles, changes)| {
            let mask = MASKS[usize::from(changes % 16)];
            std::array::from_fn(|side| tiles[side] & mask[side])
        }));
        self.listed.resize(self.listed.len().next_multiple_of(2), [0; 4]);
        let flags = self.tiles.as_chunks_mut::<64>().0;
        let groups = &mut self.groups[..flags.len()];
        for &tiles in self.listed.as_flattened().as_chunks::<8>().0 {
            for id in tiles.map(|id| id as usize) {
                flags[id / 64][id % 64] = 1;
                groups[id / 64] = 1;
            }
        }
    }

    /// Empties the set into `list`, in rising order.
    pub fn move_into(&mut self, list: &mut Vec<TileId>, tiles: usize) {
        list.clear();
        self.tiles[0] = 0;
        // A soup's tiles are all in the first group or two.
        if tiles <= 128 {
            for (flags, first) in self.tiles.as_chunks_mut().0[..tiles.div_ceil(64)].iter_mut().zip([0, 64]) {
                list.extend(take_flags(flags).map(|tile| first + tile as TileId));
            }
            return;
        }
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
