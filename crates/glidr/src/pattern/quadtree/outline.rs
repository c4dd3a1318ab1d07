//! Walking a graph of shared squares level by level, with no recursion.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::square::{Height, Quad};

/// The distinct squares under some top ones, numbered within each level. Place 0 is the default key's.
pub(crate) struct Outline<Key> {
    /// The squares of the lowest level.
    pub bottom: Vec<Key>,
    /// From the parents of those up to the top: each square's quarters, as places in the level below.
    pub levels: Vec<Vec<Quad>>,
    /// The place of each top square, in the order given.
    pub tops: Vec<u32>,
}

impl<Key: Copy + Default + Eq + Hash> Outline<Key> {
    /// Follows `tops`, which have `height`, down to `floor`.
    pub fn new(
        tops: &[Key],
        height: Height,
        floor: Height,
        quarters: impl Fn(Height, Key) -> [Key; 4],
    ) -> Self {
        let mut level = Numbering::new();
        let tops = tops.iter().map(|&top| level.place(top)).collect();
        let mut levels = Vec::new();
        for height in height.down_to(floor) {
            let parents = std::mem::replace(&mut level, Numbering::new()).keys;
            let places = |parent| quarters(height, parent).map(|quarter| level.place(quarter));
            levels.push(parents.into_iter().map(places).collect());
        }
        levels.reverse();
        Self { bottom: level.keys, levels, tops }
    }

    /// A value for each top square, from those of the bottom ones. Only two levels are held at a time.
    pub fn fold<Value: Clone>(
        &self,
        mut of_bottom: impl FnMut(Key) -> Value,
        of_quarters: impl Fn([&Value; 4]) -> Value,
    ) -> Vec<Value> {
        let mut values: Vec<Value> = self.bottom.iter().map(|&key| of_bottom(key)).collect();
        for level in &self.levels {
            let of_parent = |quad: &Quad| of_quarters(quad.map(|place| &values[place as usize]));
            values = level.iter().map(of_parent).collect();
        }
        self.tops.iter().map(|&place| values[place as usize].clone()).collect()
    }
}

/// Numbers distinct keys in the order in which they are met.
struct Numbering<Key> {
    keys: Vec<Key>,
    places: FxHashMap<Key, u32>,
}

impl<Key: Copy + Default + Eq + Hash> Numbering<Key> {
    fn new() -> Self {
        Self { keys: vec![Key::default()], places: FxHashMap::default() }
    }

    fn place(&mut self, key: Key) -> u32 {
        if key == Key::default() {
            return 0;
        }
        *self.places.entry(key).or_insert_with(|| {
            self.keys.push(key);
            self.keys.len() as u32 - 1
        })
    }
}
