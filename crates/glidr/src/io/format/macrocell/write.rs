//! Writing macrocell, so that the same cells always give the same bytes.
//!
//! Trees of the same cells differ with the engine or the file that made them: in the height of the
//! root, in the order of their nodes, and in equal squares that they failed to share. So:
//!
//! 1. The root is shrunk to the smallest centred square that holds every cell, down to 64x64.
//! 2. From the root down, each level's squares are listed in the order in which they first occur,
//!    taking quarters in the order north-west, north-east, south-west, south-east.
//! 3. From the leaves up, each of them is written unless an equal square has been.

use std::collections::hash_map::Entry;
use std::io::{self, Write};

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::syntax::{PICTURE_LEVEL, PICTURE_SIDE, QUARTERS, RULE_FILE_MARK};
use crate::pattern::{LEAF_LOG, Leaf, Pattern, Quad, Tree};

/// A node's number in the file, counted from 1.
type NodeNumber = u32;

const EMPTY: NodeNumber = 0;

pub(super) fn write(pattern: &Pattern, out: &mut dyn Write) -> io::Result<()> {
    write_head(pattern, out)?;
    let mut writer = NodeWriter {
        out,
        has_pictures: pattern.rule().has_picture_leaves(),
        last_number: EMPTY,
        pictures: FxHashMap::default(),
        nodes: FxHashMap::default(),
        line: Vec::new(),
    };
    writer.write_tree(&pattern.cells().tree())
}

fn write_head(pattern: &Pattern, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "[M2] (glidr)\n#R {}", pattern.rule())?;
    if *pattern.generation() != BigUint::ZERO {
        writeln!(out, "#G {}", pattern.generation())?;
    }
    pattern.notes().write_marked(out)?;
    for line in pattern.rule().lines_to_carry() {
        writeln!(out, "{RULE_FILE_MARK} {line}")?;
    }
    Ok(())
}

/// A root that need not be a node of the tree.
struct Root<'a> {
    quarters: Quad,
    /// The levels below it, from the parents of leaves up.
    levels: &'a [Vec<Quad>],
}

impl<'a> Root<'a> {
    fn smallest(tree: &'a Tree) -> Self {
        let (top, levels) = tree.levels.split_last().expect("a tree has a level above its leaves");
        let mut root = Self { quarters: top[tree.root as usize], levels };
        while let Some(centre) = root.centre() {
            root = centre;
        }
        root
    }

    /// The middle square of half the side, if there is nothing around it.
    fn centre(&self) -> Option<Self> {
        let (top, levels) = self.levels.split_last()?;
        match self.quarters.map(|id| top[id as usize]) {
            [[0, 0, 0, north_west], [0, 0, north_east, 0], [0, south_west, 0, 0], [south_east, 0, 0, 0]] => {
                Some(Self { quarters: [north_west, north_east, south_west, south_east], levels })
            }
            _ => None,
        }
    }

    /// The ids of the squares below it that are not empty, height by height from the leaves up.
    fn descendants(&self) -> Vec<Vec<u32>> {
        let mut heights = Vec::new();
        let mut ids = first_occurrences(self.quarters);
        for level in self.levels.iter().rev() {
            let children = first_occurrences(ids.iter().flat_map(|&id| level[id as usize]));
            heights.push(std::mem::replace(&mut ids, children));
        }
        heights.push(ids);
        heights.reverse();
        heights
    }
}

fn first_occurrences(ids: impl IntoIterator<Item = u32>) -> Vec<u32> {
    let mut is_seen = vec![true];
    let mut firsts = Vec::new();
    for id in ids {
        let index = id as usize;
        if index >= is_seen.len() {
            is_seen.resize(index + 1, false);
        }
        if !is_seen[index] {
            is_seen[index] = true;
            firsts.push(id);
        }
    }
    firsts
}

/// Writes each distinct square once, and remembers its number.
struct NodeWriter<'a> {
    out: &'a mut dyn Write,
    has_pictures: bool,
    last_number: NodeNumber,
    pictures: FxHashMap<u64, NodeNumber>,
    /// By level and children.
    nodes: FxHashMap<(u32, [NodeNumber; 4]), NodeNumber>,
    line: Vec<u8>,
}

impl NodeWriter<'_> {
    fn write_tree(&mut self, tree: &Tree) -> io::Result<()> {
        let root = Root::smallest(tree);
        // The numbers of the squares one level down, by their ids.
        let mut below = Vec::new();
        for (height, ids) in root.descendants().into_iter().enumerate() {
            let highest_id = ids.iter().max().copied().unwrap_or(0);
            let mut numbers = vec![EMPTY; highest_id as usize + 1];
            for id in ids {
                numbers[id as usize] = if height == 0 {
                    self.square(tree.leaf(id), LEAF_LOG, [0, 0])?
                } else {
                    let children = root.levels[height - 1][id as usize];
                    self.node(LEAF_LOG + height, children.map(|child| below[child as usize]))?
                };
            }
            below = numbers;
        }
        self.node(LEAF_LOG + root.levels.len() + 1, root.quarters.map(|child| below[child as usize]))?;
        Ok(())
    }

    /// The square of side 2^level at (x, y) in a leaf. For a single cell, the number is its state.
    fn square(&mut self, leaf: &[Leaf], level: usize, [x, y]: [usize; 2]) -> io::Result<NodeNumber> {
        if level == 0 {
            return Ok(leaf.iter().enumerate().map(|(index, plane)| (plane[y] >> x & 1) << index).sum());
        }
        if level == PICTURE_LEVEL && self.has_pictures {
            return self.picture(std::array::from_fn(|row| (leaf[0][y + row] >> x) as u8));
        }
        let half = 1 << (level - 1);
        let mut children = [EMPTY; 4];
        for (child, [right, down]) in children.iter_mut().zip(QUARTERS) {
            *child = self.square(leaf, level - 1, [x + right * half, y + down * half])?;
        }
        self.node(level, children)
    }

    /// Dead cells at the end of a row and empty rows at the end are left out.
    fn picture(&mut self, rows: [u8; PICTURE_SIDE]) -> io::Result<NodeNumber> {
        let Some(last_row) = rows.iter().rposition(|&row| row != 0) else { return Ok(EMPTY) };
        let entry = match self.pictures.entry(u64::from_le_bytes(rows)) {
            Entry::Occupied(known) => return Ok(*known.get()),
            Entry::Vacant(entry) => entry,
        };
        self.line.clear();
        for row in &rows[..=last_row] {
            let length = u8::BITS - row.leading_zeros();
            self.line.extend((0..length).map(|x| b".*"[usize::from(row >> x & 1)]));
            self.line.push(b'$');
        }
        self.line.push(b'\n');
        self.out.write_all(&self.line)?;
        self.last_number += 1;
        Ok(*entry.insert(self.last_number))
    }

    fn node(&mut self, level: usize, children: [NodeNumber; 4]) -> io::Result<NodeNumber> {
        if children == [EMPTY; 4] {
            return Ok(EMPTY);
        }
        let entry = match self.nodes.entry((level as u32, children)) {
            Entry::Occupied(known) => return Ok(*known.get()),
            Entry::Vacant(entry) => entry,
        };
        let [north_west, north_east, south_west, south_east] = children;
        writeln!(self.out, "{level} {north_west} {north_east} {south_west} {south_east}")?;
        self.last_number += 1;
        Ok(*entry.insert(self.last_number))
    }
}
