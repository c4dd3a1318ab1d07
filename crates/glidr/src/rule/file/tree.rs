//! Reading a `@TREE` section, which is a decision diagram already.
//!
//! After three settings, each line is a node: its level, and an entry for each state. At level 1 the
//! entries are new states, and higher up they are the numbers of earlier nodes. The root comes last.

use glidr_kernel::logic::Diagram;

use super::line::Line;
use super::nodes::DiagramNodes;
use crate::base::error::{Error, Result};
use crate::base::message::quoted;
use crate::rule::states::MOST_STATES;

/// The cells that a tree asks about, from the root. With four neighbours it leaves out the corners.
const ORDER: [(i64, i64); 9] = [(-1, -1), (1, -1), (-1, 1), (1, 1), (0, -1), (-1, 0), (1, 0), (0, 1), (0, 0)];

pub(super) fn read(lines: &[Line]) -> Result<Diagram> {
    let mut tree = RuleTree::default();
    for line in lines {
        tree.read_line(line.text).map_err(|error| error.at_line(line.number))?;
    }
    tree.into_diagram()
}

#[derive(Default)]
struct RuleTree {
    states: usize,
    neighbours: usize,
    promised_nodes: usize,
    /// By their number in the file.
    listed: Vec<ListedNode>,
    nodes: DiagramNodes,
}

#[derive(Clone, Copy)]
struct ListedNode {
    level: u32,
    /// Where it starts in the diagram.
    start: u32,
}

impl RuleTree {
    fn read_line(&mut self, line: &str) -> Result<()> {
        let Some((key, value)) = line.split_once('=') else { return self.read_node(line) };
        let refusal =
            || Error::invalid(format!("{} is not a setting that a tree can have here", quoted(line)));
        if !self.listed.is_empty() {
            return Err(refusal());
        }
        let setting = match key.trim() {
            "num_states" => &mut self.states,
            "num_neighbors" => &mut self.neighbours,
            "num_nodes" => &mut self.promised_nodes,
            _ => return Err(refusal()),
        };
        *setting = value.trim().parse().map_err(|_| refusal())?;
        Ok(())
    }

    fn read_node(&mut self, line: &str) -> Result<()> {
        if !(2..=MOST_STATES).contains(&self.states) || ![4, 8].contains(&self.neighbours) {
            return Err(Error::invalid(
                "the nodes must follow num_states, from 2 to 256, and num_neighbors, 4 or 8",
            ));
        }
        let numbers: Option<Vec<u32>> = line.split_whitespace().map(|word| word.parse().ok()).collect();
        let (level, entries) = match numbers.as_deref() {
            Some([level @ 1..=9, entries @ ..]) if entries.len() == self.states => (*level, entries),
            _ => return Err(Error::invalid(format!("a node is a level and {} numbers", self.states))),
        };
        let Some(node) = entries.iter().map(|&entry| self.resolved(entry, level)).collect() else {
            return Err(Error::invalid(
                "an entry is neither a state, at level 1, nor an earlier node one level down",
            ));
        };
        let start = self.nodes.add(node)?;
        self.listed.push(ListedNode { level, start });
        Ok(())
    }

    /// The diagram's entry for an entry of the file, if that is sound.
    fn resolved(&self, entry: u32, level: u32) -> Option<u32> {
        if level == 1 {
            return ((entry as usize) < self.states).then_some(entry);
        }
        let child = self.listed.get(entry as usize)?;
        (child.level == level - 1).then_some(child.start)
    }

    fn into_diagram(self) -> Result<Diagram> {
        let levels = self.neighbours.saturating_add(1);
        match self.listed.last() {
            Some(root) if root.level as usize == levels && self.listed.len() == self.promised_nodes => {
                Ok(Diagram {
                    states: self.states,
                    cells: ORDER[ORDER.len() - levels..].into(),
                    entries: self.nodes.into_entries(),
                    root: root.start,
                })
            }
            _ => Err(Error::invalid(format!(
                "the tree must have the {} nodes that it promises, the last of level {levels}",
                self.promised_nodes
            ))),
        }
    }
}
