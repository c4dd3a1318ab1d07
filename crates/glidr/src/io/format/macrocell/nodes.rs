//! Building a tree from the nodes of a macrocell file.
//!
//! The tree's leaves have 32x32 cells, so the file's smaller nodes are kept aside until they make one:
//!
//! | Level | Side | Kept as |
//! |---|---|---|
//! | 1 to 3 | 2 to 8 | a small square: a word for each plane, with a byte for each row |
//! | 4 | 16 | a medium square: four small ones |
//! | 5 | 32 | a leaf of the tree |
//! | 6 and up | | a node of the tree |

use super::syntax::{PICTURE_LEVEL, PICTURE_SIDE, QUARTERS};
use crate::base::count::MOST_DIGITS;
use crate::base::error::{Error, Result};
use crate::base::message::quoted;
use crate::base::text::first_character;
use crate::io::format::runs::state_beyond_rule;
use crate::pattern::{Cells, LEAF, LEAF_LOG, Leaf, MOST_PLANES, Rows, Tree, Word};
use crate::rule::Rule;

/// Enough for the longest run that a count can ask for, from a position as long.
const HIGHEST_LEVEL: u64 = 4 * MOST_DIGITS as u64;

const MEDIUM_LEVEL: usize = PICTURE_LEVEL + 1;

/// A node of the file.
#[derive(Clone, Copy)]
struct FileNode {
    level: u32,
    /// Its place among the squares that are kept in the same way. 0 is empty.
    place: u32,
    has_parent: bool,
}

pub(super) struct Nodes {
    /// By their numbers in the file, after the empty node.
    nodes: Vec<FileNode>,
    states: usize,
    planes: usize,
    small: Vec<u64>,
    medium: Vec<[u32; 4]>,
    tree: Tree,
}

impl Nodes {
    pub fn new(rule: &Rule) -> Self {
        let planes = rule.planes();
        Self {
            nodes: vec![FileNode { level: 0, place: 0, has_parent: true }],
            states: rule.states(),
            planes,
            small: vec![0; planes],
            medium: vec![[0; 4]],
            tree: Tree::new(planes),
        }
    }

    pub fn read_picture(&mut self, line: &str) -> Result<()> {
        let mut square = Word::default();
        let mut x = 0;
        let mut y = 0;
        for (index, symbol) in line.bytes().enumerate() {
            match symbol {
                b'$' => {
                    x = 0;
                    y += 1;
                }
                b'.' | b'*' if x < PICTURE_SIDE && y < PICTURE_SIDE => {
                    square[0] |= u64::from(symbol == b'*') << (PICTURE_SIDE * y + x);
                    x += 1;
                }
                b'.' | b'*' => return Err(Error::invalid("a leaf is larger than 8x8 cells")),
                _ => {
                    let stray = first_character(&line[index..]);
                    let cause = format!("{stray} does not belong in a leaf, which is made of . * and $");
                    return Err(Error::invalid(cause));
                }
            }
        }
        let place = self.add_small(&square);
        self.nodes.push(FileNode { level: PICTURE_LEVEL as u32, place, has_parent: false });
        Ok(())
    }

    pub fn read_node(&mut self, line: &str) -> Result<()> {
        let Some([level @ 1..=HIGHEST_LEVEL, children @ ..]) = five_numbers(line) else {
            return Err(Error::invalid(format!(
                "{} is not a node, which is a level from 1 to {HIGHEST_LEVEL} and four children",
                quoted(line)
            )));
        };
        let level = level as u32;
        let place = if level == 1 {
            self.add_states(children)?
        } else {
            let quarters = self.adopt(level, children)?;
            self.add_parent(level as usize, quarters)
        };
        self.nodes.push(FileNode { level, place, has_parent: false });
        Ok(())
    }

    /// Checks the children of a node of this level, and returns their places.
    fn adopt(&mut self, level: u32, children: [u64; 4]) -> Result<[u32; 4]> {
        let mut places = [0; 4];
        for (place, number) in places.iter_mut().zip(children) {
            let Some(child) = usize::try_from(number).ok().and_then(|number| self.nodes.get_mut(number))
            else {
                return Err(Error::invalid(format!("node {number} is used before it is defined")));
            };
            if number != 0 && child.level != level - 1 {
                return Err(Error::invalid(format!(
                    "a node of level {level} has node {number}, of level {}, as a child",
                    child.level
                )));
            }
            child.has_parent = true;
            *place = child.place;
        }
        Ok(places)
    }

    fn add_states(&mut self, states: [u64; 4]) -> Result<u32> {
        let mut square = Word::default();
        for (state, [x, y]) in states.into_iter().zip(QUARTERS) {
            if state >= self.states as u64 {
                return Err(state_beyond_rule(state, self.states));
            }
            for (plane, bits) in square[..self.planes].iter_mut().enumerate() {
                *bits |= (state >> plane & 1) << (PICTURE_SIDE * y + x);
            }
        }
        Ok(self.add_small(&square))
    }

    fn add_parent(&mut self, level: usize, quarters: [u32; 4]) -> u32 {
        match level {
            ..=PICTURE_LEVEL => self.add_small(&self.joined_small(level, quarters)),
            MEDIUM_LEVEL => self.add_medium(quarters),
            LEAF_LOG => self.tree.add_leaf(&self.joined_medium(quarters)[..self.planes]),
            _ => self.tree.add_node(level - LEAF_LOG - 1, quarters),
        }
    }

    fn add_small(&mut self, square: &Word) -> u32 {
        self.small.extend_from_slice(&square[..self.planes]);
        (self.small.len() / self.planes - 1) as u32
    }

    fn add_medium(&mut self, quarters: [u32; 4]) -> u32 {
        self.medium.push(quarters);
        self.medium.len() as u32 - 1
    }

    fn small_square(&self, place: u32) -> &[u64] {
        &self.small[place as usize * self.planes..][..self.planes]
    }

    /// Four small squares as one of this level.
    fn joined_small(&self, level: usize, quarters: [u32; 4]) -> Word {
        let half = 1 << (level - 1);
        let mut square = Word::default();
        for (place, [x, y]) in quarters.into_iter().zip(QUARTERS) {
            for (bits, quarter) in square.iter_mut().zip(self.small_square(place)) {
                *bits |= quarter << (half * (PICTURE_SIDE * y + x));
            }
        }
        square
    }

    /// Four medium squares as one leaf.
    fn joined_medium(&self, quarters: [u32; 4]) -> [Leaf; MOST_PLANES] {
        let mut leaf = [[0; LEAF]; MOST_PLANES];
        for (medium, [outer_x, outer_y]) in quarters.into_iter().zip(QUARTERS) {
            for (small, [inner_x, inner_y]) in self.medium[medium as usize].into_iter().zip(QUARTERS) {
                let left = PICTURE_SIDE * (2 * outer_x + inner_x);
                let top = PICTURE_SIDE * (2 * outer_y + inner_y);
                for (plane, bits) in leaf.iter_mut().zip(self.small_square(small)) {
                    for (row, byte) in plane[top..top + PICTURE_SIDE].iter_mut().zip(bits.to_le_bytes()) {
                        *row |= u32::from(byte) << left;
                    }
                }
            }
        }
        leaf
    }

    /// How many nodes besides the last are no node's child.
    pub fn orphans(&self) -> usize {
        self.nodes.iter().rev().skip(1).filter(|node| !node.has_parent).count()
    }

    pub fn into_cells(mut self) -> Cells {
        let root = self.nodes[self.nodes.len() - 1];
        let level = root.level as usize;
        if level > LEAF_LOG {
            self.tree.levels.truncate(level - LEAF_LOG);
            self.tree.root = root.place;
            return Cells::Tree(self.tree);
        }
        // A root this small is centred across the tree's leaves, so it becomes rows instead.
        let mut place = root.place;
        for higher in level.max(PICTURE_LEVEL) + 1..=LEAF_LOG {
            place = self.add_parent(higher, [place, 0, 0, 0]);
        }
        let half = (1 << level) / 2;
        Cells::Rows([-half, 1 - half].map(Into::into), rows_of_leaf(self.tree.leaf(place)))
    }
}

fn rows_of_leaf(leaf: &[Leaf]) -> Rows {
    let mut rows = Rows::new(leaf.len());
    for y in 0..LEAF {
        let word: Vec<u64> = leaf.iter().map(|plane| plane[y].into()).collect();
        rows.put(0, y as i64, &word);
    }
    rows
}

/// One pass over the bytes, since a large file is little else than such lines.
fn five_numbers(line: &str) -> Option<[u64; 5]> {
    let is_blank = |byte| matches!(byte, b' ' | b'\t') || "\u{a0}".as_bytes().contains(&byte);
    let mut numbers = [0u64; 5];
    let mut count = 0;
    let mut is_in_number = false;
    for byte in line.bytes() {
        if byte.is_ascii_digit() {
            count += usize::from(!is_in_number);
            let number = numbers.get_mut(count - 1)?;
            *number = number.checked_mul(10)?.checked_add((byte - b'0').into())?;
        } else if !is_blank(byte) {
            return None;
        }
        is_in_number = byte.is_ascii_digit();
    }
    (count == numbers.len()).then_some(numbers)
}
