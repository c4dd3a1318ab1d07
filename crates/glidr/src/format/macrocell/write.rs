//! Writing macrocell.

use std::io::{self, Write};

use rustc_hash::FxHashMap;

use crate::format::draft::write_notes;
use crate::pattern::{LEAF_LOG, Leaf, Pattern, Quad};

pub(in crate::format) fn write(pattern: &Pattern, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "[M2] (glidr)\n#R {}", pattern.rule())?;
    if pattern.generation().bits() > 0 {
        writeln!(out, "#G {}", pattern.generation())?;
    }
    write_notes(pattern.notes(), out)?;
    pattern.rule().lines_to_carry().iter().try_for_each(|line| writeln!(out, "#@ {line}"))?;
    let tree = pattern.cells().tree();
    // Only what the root reaches is written: from the leaves up, which ids of each level are needed.
    let mut needed = vec![vec![tree.root]];
    for level in tree.levels.iter().rev() {
        let mut children: Vec<u32> =
            needed[needed.len() - 1].iter().flat_map(|&id| level[id as usize]).collect();
        children.sort_unstable();
        children.dedup();
        needed.push(children);
    }
    let (pictures, nodes) = Default::default();
    let mut lines = Lines {
        out,
        count: 0,
        uses_pictures: pattern.rule().has_picture_leaves(),
        pictures,
        nodes,
        text: Vec::new(),
    };
    let mut below = Vec::new();
    for (height, ids) in needed.iter().rev().enumerate() {
        let mut numbers = vec![0; ids[ids.len() - 1] as usize + 1];
        for &id in ids.iter().filter(|&&id| id != 0) {
            numbers[id as usize] = match height {
                0 => lines.square(tree.leaf(id), LEAF_LOG, 0, 0)?,
                _ => lines.node(
                    height + LEAF_LOG,
                    tree.levels[height - 1][id as usize].map(|child| below[child as usize]),
                )?,
            };
        }
        below = numbers;
    }
    Ok(())
}

/// Writes each distinct square once, and knows its line number.
struct Lines<'a> {
    out: &'a mut dyn Write,
    count: u32,
    uses_pictures: bool,
    pictures: FxHashMap<u64, u32>,
    nodes: FxHashMap<(u32, Quad), u32>,
    text: Vec<u8>,
}

impl Lines<'_> {
    /// The square of side 2^level at (x, y) in a leaf.
    fn square(&mut self, leaf: &[Leaf], level: usize, x: usize, y: usize) -> io::Result<u32> {
        if level == 0 {
            return Ok(leaf.iter().enumerate().map(|(index, plane)| (plane[y] >> x & 1) << index).sum());
        }
        if level == 3 && self.uses_pictures {
            return self.picture(std::array::from_fn(|row| (leaf[0][y + row] >> x) as u8));
        }
        let (half, mut children) = (1 << (level - 1), [0; 4]);
        for (index, child) in children.iter_mut().enumerate() {
            *child = self.square(leaf, level - 1, x + index % 2 * half, y + index / 2 * half)?;
        }
        self.node(level, children)
    }

    fn picture(&mut self, rows: [u8; 8]) -> io::Result<u32> {
        let bits = u64::from_le_bytes(rows);
        let number = if bits == 0 { 0 } else { *self.pictures.entry(bits).or_insert(self.count + 1) };
        if number > self.count {
            self.count = number;
            self.text.clear();
            for row in &rows[..=bits.ilog2() as usize / 8] {
                self.text.extend(
                    (0..8 - row.leading_zeros()).map(|x| b".*"[usize::from(row >> x & 1)]).chain([b'$']),
                );
            }
            self.text.push(b'\n');
            self.out.write_all(&self.text)?;
        }
        Ok(number)
    }

    fn node(&mut self, level: usize, children: Quad) -> io::Result<u32> {
        let number = if children == [0; 4] {
            0
        } else {
            *self.nodes.entry((level as u32, children)).or_insert(self.count + 1)
        };
        if number > self.count {
            self.count = number;
            let [nw, ne, sw, se] = children;
            writeln!(self.out, "{level} {nw} {ne} {sw} {se}")?;
        }
        Ok(number)
    }
}
