//! The rectangle that the grid engine computes.
//!
//! Usually it is the rule's own grid. Where a side is infinite and tiles cannot serve, because the range
//! is long or a tube is thin, it is the pattern with a margin, and is made anew before the margin is crossed.

use std::borrow::Cow;
use std::ops::Range;

use crate::base::error::{Error, Result};
use crate::pattern::{Cells, Point, Rows};
use crate::rule::{Join, Rule, Topology};

const LEAST_MARGIN: i64 = 64;
/// A margin grows by one cell for so many of the pattern's, so that a large pattern is seldom moved.
const PATTERN_PER_MARGIN: i64 = 32;

pub(super) struct Domain {
    /// Both its sides are finite.
    pub topology: Topology,
    pub origin: Point,
    /// Each fits an `isize`, which leaves room to round it up and to add margins.
    pub size: [usize; 2],
}

impl Domain {
    /// With the cells, counted from its corner.
    pub fn around<'a>(rule: &Rule, cells: &'a Cells) -> Result<(Self, Cow<'a, Rows>)> {
        let mut topology = *rule.topology();
        let (mut origin, mut rows) = cells.rows_from_corner(&topology)?;
        if topology.size().is_none() {
            let extent = rows.extent().unwrap_or([0..1, 0..1]);
            let mut shift = [0; 2];
            for (axis, used) in extent.into_iter().enumerate() {
                if topology.sides[axis].is_none() {
                    let length = used.end - used.start;
                    let margin = LEAST_MARGIN.max(2 * rule.range() as i64) + length / PATTERN_PER_MARGIN;
                    shift[axis] = margin - used.start;
                    origin[axis] -= shift[axis];
                    topology.sides[axis] = Some(length + 2 * margin);
                    topology.joins[axis] = Join::Wall;
                }
            }
            rows = Cow::Owned(rows.moved(shift));
        }
        let [width, height] = topology.size().expect("each infinite side has been cut");
        let size = [addressable(width)?, addressable(height)?];
        Ok((Self { topology, origin, size }, rows))
    }

    /// Whether the edges across `axis` meet with no shift or twist, so that whole rows or segments wrap.
    pub fn wraps(&self, axis: usize) -> bool {
        self.topology.joins[axis] == Join::Straight { shift: 0 }
    }

    /// For how many generations cells within `extent` cannot reach an edge that the rule does not have.
    pub fn safe_generations(&self, rule: &Rule, extent: Option<[Range<i64>; 2]>) -> u64 {
        let mut safe = u64::MAX;
        let Some(extent) = extent else { return safe };
        for (axis, used) in extent.into_iter().enumerate() {
            if rule.topology().sides[axis].is_none() {
                let margin = used.start.min(self.size[axis] as i64 - used.end);
                safe = safe.min(margin as u64 / rule.range() as u64);
            }
        }
        safe
    }
}

/// Fails only where addresses have 32 bits.
fn addressable(side: i64) -> Result<usize> {
    match isize::try_from(side) {
        Ok(side) => Ok(side as usize),
        Err(_) => Err(Error::machine_memory(usize::MAX)),
    }
}
