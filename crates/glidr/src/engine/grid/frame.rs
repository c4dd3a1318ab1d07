//! The rectangle that the grid engine computes.
//!
//! Usually it is the rule's own grid. Where a side is infinite and tiles cannot serve, because the range
//! is long or a tube is thin, it is the pattern with a margin, and is made anew before the margin is crossed.

use std::borrow::Cow;
use std::ops::Range;

use crate::error::Result;
use crate::pattern::{Cells, Point, Rows};
use crate::rule::{Join, Rule, Topology};

pub(super) struct Frame {
    /// Both its sides are finite.
    pub topology: Topology,
    pub origin: Point,
    pub size: [usize; 2],
}

impl Frame {
    /// With the cells, counted from its corner.
    pub fn around<'a>(rule: &Rule, cells: &'a Cells) -> Result<(Self, Cow<'a, Rows>)> {
        let mut topology = *rule.topology();
        let (mut origin, mut rows) = cells.rows_from_corner(&topology)?;
        if topology.size().is_none() {
            let (range, mut by) = (rule.range() as i64, [0; 2]);
            for (axis, used) in rows.extent().unwrap_or([0..1, 0..1]).into_iter().enumerate() {
                if topology.sides[axis].is_none() {
                    let margin = (2 * range).max(64) + (used.end - used.start) / 32;
                    by[axis] = margin - used.start;
                    origin[axis] -= by[axis];
                    (topology.sides[axis], topology.joins[axis]) =
                        (Some(used.end + by[axis] + margin), Join::Wall);
                }
            }
            rows = Cow::Owned(rows.moved(by));
        }
        let size =
            topology.sides.map(|side| side.and_then(|side| side.try_into().ok()).unwrap_or(usize::MAX / 64));
        Ok((Self { topology, origin, size }, rows))
    }

    /// For how many generations cells within `extent` cannot reach an edge that the rule does not have.
    pub fn safe_generations(&self, rule: &Rule, extent: Option<[Range<i64>; 2]>) -> u64 {
        let open = extent
            .into_iter()
            .flatten()
            .enumerate()
            .filter(|(axis, _)| rule.topology().sides[*axis].is_none());
        let margin = open.map(|(axis, used)| used.start.min(self.size[axis] as i64 - used.end)).min();
        margin.map_or(u64::MAX, |margin| margin as u64 / rule.range() as u64)
    }
}
