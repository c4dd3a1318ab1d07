//! The tiles that the next step must compute.

use glidr_kernel::tile::TileId;

use glidr_kernel::bits::ones;

/// Flags are read so many at a time.
const GROUP: usize = 64;

/// A set of tiles: a flag for each, and one for each group of them so that a sleeping universe is quick to
/// pass over. Adding is blind stores with no branch, since whether a tile wakes is as good as random.
#[derive(Default)]
pub(super) struct WakeSet {
    flags: Vec<[u8; GROUP]>,
    group_flags: Vec<[u8; GROUP]>,
    listed: Vec<[TileId; 4]>,
    /// The groups in use.
    groups: usize,
    /// If all tiles are in one group, this word is the set, and no flags are used.
    few: u64,
}

impl WakeSet {
    /// Each item is a tile and its three neighbours, with [`TileId::NONE`] for those that sleep on.
    #[inline]
    pub fn fill(&mut self, tiles: usize, woken: impl Iterator<Item = [TileId; 4]>) {
        if tiles <= GROUP {
            self.few = woken.flatten().fold(0, |set, tile| set | 1 << (tile.index() % GROUP));
            self.groups = 0;
            return;
        }
        self.make_room(tiles);
        // Listing them first is quicker, since a load may have to wait for the address of every store before it.
        self.listed.clear();
        self.listed.extend(woken);
        self.listed.resize(self.listed.len().next_multiple_of(2), [TileId::NONE; 4]);

        let flags = &mut self.flags[..];
        let group_flags = &mut self.group_flags.as_flattened_mut()[..flags.len()];
        for &eight_tiles in self.listed.as_flattened().as_chunks::<8>().0 {
            for tile in eight_tiles.map(TileId::index) {
                flags[tile / GROUP][tile % GROUP] = 1;
                group_flags[tile / GROUP] = 1;
            }
        }
    }

    fn make_room(&mut self, tiles: usize) {
        self.groups = tiles.div_ceil(GROUP);
        let supergroups = self.groups.div_ceil(GROUP);
        if !(supergroups..=supergroups + 1).contains(&self.group_flags.len()) {
            self.group_flags.resize(supergroups, [0; GROUP]);
            self.flags.resize(supergroups * GROUP, [0; GROUP]);
        }
    }

    /// Empties the set into `list`, in rising order.
    pub fn move_into(&mut self, list: &mut Vec<TileId>) {
        list.clear();
        if self.groups == 0 {
            list.extend(places_of(self.few & !1).map(|tile| TileId(tile as u32)));
            return;
        }
        self.flags[0][TileId::NONE.index()] = 0;
        let mut move_group = |group: usize| {
            let tiles = take_flags(&mut self.flags[group]);
            list.extend(tiles.map(|tile| TileId((GROUP * group + tile) as u32)));
        };
        // A soup's tiles are all in the first group or two. Group flags that stay set do no harm.
        if self.groups <= 2 {
            for group in 0..self.groups {
                move_group(group);
            }
            return;
        }
        for (supergroup, group_flags) in self.group_flags.iter_mut().enumerate() {
            for group in take_flags(group_flags) {
                move_group(GROUP * supergroup + group);
            }
        }
    }
}

/// Clears the flags, and gives the places of those that were 1.
#[inline]
fn take_flags(flags: &mut [u8; GROUP]) -> impl Iterator<Item = usize> + use<> {
    /// A product with it has the lowest bit of each byte in its top byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let mut set = 0;
    for (index, &eight_flags) in flags.as_chunks().0.iter().enumerate() {
        set |= u64::from_le_bytes(eight_flags).wrapping_mul(GATHER) >> 56 << (8 * index);
    }
    *flags = [0; GROUP];
    places_of(set)
}

/// Like [`ones`], but driven by a range, which lets a list be extended with no checks.
#[inline]
fn places_of(set: u64) -> impl Iterator<Item = usize> + use<> {
    let mut places = ones(set);
    (0..places.len()).map(move |_| places.next().unwrap_or(0))
}
