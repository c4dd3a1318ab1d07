//! Canonical apgcodes: which phase and orientation of an object stands for it.

use super::cells::CellList;
use crate::io::format::apgcode;
use crate::rule::Rule;

/// The apgcode of no cells.
pub(super) const EMPTY: &str = "xs0_0";

/// Finds the shortest and then lowest code, among all orientations of the phases that it is shown.
pub(super) struct Canonical<'a> {
    rule: &'a Rule,
    best: Option<String>,
}

impl<'a> Canonical<'a> {
    /// Only the orientations in which the rule is the same are tried. It must have such codes.
    pub fn new(rule: &'a Rule) -> Self {
        Self { rule, best: None }
    }

    pub fn consider(&mut self, phase: &CellList) {
        if phase.len() > apgcode::MOST_CELLS {
            return;
        }
        for &transform in self.rule.symmetries() {
            let Some(code) = encode(&phase.transformed(transform), self.rule.states()) else { continue };
            if self.best.as_ref().is_none_or(|best| (code.len(), &code) < (best.len(), best)) {
                self.best = Some(code);
            }
        }
    }

    /// With its prefix. An object that is too large in every phase gets Catagolue's `ov_`, for oversized.
    pub fn code(self, population: usize, period: u64, moves: bool) -> String {
        if population == 0 {
            return EMPTY.into();
        }
        let class = if moves {
            format!("q{period}")
        } else if period > 1 {
            format!("p{period}")
        } else {
            format!("s{population}")
        };
        match self.best {
            Some(body) => format!("x{class}_{body}"),
            None => format!("ov_{class}"),
        }
    }
}

/// Of cells at the origin. `None` if they are too large to have a code.
fn encode(cells: &CellList, states: usize) -> Option<String> {
    apgcode::encode(cells.corners().size(), cells.iter().map(|cell| (cell.x, cell.y, cell.state)), states)
}
