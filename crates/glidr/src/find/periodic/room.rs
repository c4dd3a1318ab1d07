//! Where to look: strips and boxes, from small to large.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::backtrack::Backtracker;
use super::question::{LONGEST_SIDE, Limits, Question};
use super::rows::{Columns, MOST_COLUMNS};
use super::{cells, rows};
use crate::base::error::Result;
use crate::base::platform::Allowance;
use crate::find::{Motion, Place};

/// A strip or a box, as its search sees it: the rows are `width` long.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Room {
    pub width: usize,
    /// A strip has none.
    pub height: Option<usize>,
    pub is_mirrored: bool,
    /// Whether the search's x is the question's y.
    pub is_transposed: bool,
}

impl Room {
    /// A box is best searched along the motion, and also across its narrow side. If it cannot be both, it is
    /// searched in each way.
    fn of_box(question: &Question, [width, height]: [usize; 2], is_mirrored: bool) -> Vec<Self> {
        let motion = question.motion;
        let upright = Self { width, height: Some(height), is_mirrored, is_transposed: false };
        let transposed = Self { width: height, height: Some(width), is_mirrored, is_transposed: true };
        if is_mirrored || (width <= height && motion.dx <= motion.dy) {
            vec![upright]
        } else if width >= height && motion.dx >= motion.dy {
            vec![transposed]
        } else {
            vec![upright, transposed]
        }
    }

    /// Along the motion, if that is orthogonal and the strip is not too wide.
    fn of_strip(question: &Question, width: usize, is_mirrored: bool) -> Option<Self> {
        let motion = question.motion;
        let is_orthogonal = (motion.dx == 0) != (motion.dy == 0);
        let is_possible = is_orthogonal && Columns::new(width, is_mirrored).count <= MOST_COLUMNS;
        is_possible.then_some(Self { width, height: None, is_mirrored, is_transposed: motion.dx > 0 })
    }

    pub fn is_strip(self) -> bool {
        self.height.is_none()
    }

    pub fn columns(self) -> Columns {
        Columns::new(self.width, self.is_mirrored)
    }

    /// The question's motion, as its search sees it.
    pub fn motion(self, question: &Question) -> Motion {
        if self.is_transposed { question.motion.transposed() } else { question.motion }
    }

    /// A strip may be cut short at `most_rows`.
    pub fn search(self, question: &Question, most_rows: usize, memory: Allowance) -> Result<Backtracker> {
        let motion = self.motion(question);
        match self.height {
            None => Ok(rows::search(&question.map, motion, self.columns(), most_rows, memory)),
            Some(height) => {
                cells::search(&question.map, motion, [self.width, height], self.is_mirrored, None, memory)
            }
        }
    }

    /// The cells of its search, as the question sees them.
    pub fn oriented(self, cells: Vec<Place>) -> Vec<Place> {
        if self.is_transposed { cells.into_iter().map(|[x, y]| [y, x]).collect() } else { cells }
    }
}

impl fmt::Display for Room {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.height {
            None => write!(out, "width {}", self.width)?,
            Some(height) if self.is_transposed => write!(out, "{height}x{}", self.width)?,
            Some(height) => write!(out, "{}x{height}", self.width)?,
        }
        write!(out, "{}", if self.is_mirrored { ", mirrored" } else { "" })
    }
}

/// Rooms that each hold all that was asked for, so that to exhaust one is to answer "none".
pub(super) fn whole_rooms(question: &Question) -> Vec<Room> {
    let Limits { width, height, is_mirrored, .. } = question.limits;
    let across = if question.motion.dx > 0 { height } else { width };
    let strip = across.and_then(|width| Room::of_strip(question, width as usize, is_mirrored));
    let size = width.zip(height).map(|(width, height)| [width as usize, height as usize]);
    size.into_iter().flat_map(|size| Room::of_box(question, size, is_mirrored)).chain(strip).collect()
}

/// Rooms within the limits in which an answer may be quicker to find, the cheapest first.
pub(super) fn partial_rooms(question: &Question) -> Vec<Room> {
    let Limits { width: most_width, height: most_height, is_mirrored, is_even } = question.limits;
    let whole = whole_rooms(question);
    if whole.first().is_some_and(|room| room.is_strip()) {
        return Vec::new();
    }
    let [most_width, most_height] =
        [most_width, most_height].map(|side| side.unwrap_or(LONGEST_SIDE) as usize);

    let mut rooms = Vec::new();
    // The work depends on how many columns are free, far more than on anything else.
    for columns in 2..=2 * MOST_COLUMNS {
        let mut widths = Vec::new();
        if question.motion.dx == 0 || question.limits.width.is_none() && question.motion.dy == 0 {
            // A room of a given width has its axis in a given place.
            let is_even = question.limits.width.map(|width| width.is_multiple_of(2)).or(is_even);
            let has_axis = |width: &usize| {
                !is_mirrored || is_even.is_none_or(|is_even| is_even == width.is_multiple_of(2))
            };
            widths.extend(
                [2 * columns - 1, 2 * columns].into_iter().filter(has_axis).map(|width| (width, true)),
            );
        }
        if !is_mirrored {
            widths.push((columns, false));
        }
        for (width, is_mirrored) in widths {
            match Room::of_strip(question, width, is_mirrored) {
                Some(strip) if question.limits.width.is_none() => rooms.push(strip),
                _ if is_mirrored && question.motion.dx > 0 => {}
                _ => {
                    let size = |height: usize| [width.min(most_width), height.min(most_height)];
                    rooms.extend(
                        [columns, 2 * columns]
                            .into_iter()
                            .flat_map(|height| Room::of_box(question, size(height), is_mirrored)),
                    );
                }
            }
        }
    }
    // A strip that cannot be searched by rows is tried in ever longer boxes.
    if let Limits { width: Some(_), height: None, .. } = question.limits {
        let heights = (0..=LONGEST_SIDE.ilog2())
            .map(|doublings| 1 << doublings)
            .filter(|&height| height > 4 * MOST_COLUMNS);
        rooms.extend(heights.flat_map(|height| Room::of_box(question, [most_width, height], is_mirrored)));
    }
    let mut distinct = Vec::new();
    for room in rooms {
        if !whole.contains(&room) && !distinct.contains(&room) {
            distinct.push(room);
        }
    }
    distinct
}
