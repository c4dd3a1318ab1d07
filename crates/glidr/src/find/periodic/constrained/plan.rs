//! Cutting a question into problems.

use std::collections::BTreeSet;

use super::problem::{Glide, PeriodicProblem};
use crate::base::error::{Error, Result};
use crate::find::constraints::{Constraints, WantedSymmetry};
use crate::find::periodic::question::{Limits, Question};
use crate::find::{Motion, Place, Template};
use crate::identify::cells::Corners;
use crate::identify::symmetry::SymmetryGroup;
use crate::rule::{SQUARE, transformed};

/// The sides of the boxes that are tried.
const SIDES: [i64; 18] = [3, 4, 5, 6, 7, 8, 9, 10, 12, 14, 16, 19, 22, 26, 32, 40, 50, 64];
/// How far from its picture a pattern is first sought in later generations.
const MARGINS: [i64; 3] = [1, 2, 4];
/// Of the axes of a glide reflection, those nearest to the middle of a box. They are of both kinds.
const MIDDLE_AXES: usize = 3;

/// The problems of the whole room, if there is one, and those of each smaller room.
type RoomPlan<'a> = (Option<Vec<PeriodicProblem<'a>>>, Vec<Vec<PeriodicProblem<'a>>>);

pub(super) struct Planner<'a> {
    limits: Limits,
    motion: Motion,
    constraints: &'a Constraints,
    displacements: Vec<Place>,
}

impl<'a> Planner<'a> {
    pub fn new(question: &Question, constraints: &'a Constraints) -> Result<Self> {
        let motion = question.motion;
        let given = [motion.dx as i64, motion.dy as i64];
        let directions = if constraints.like.is_some() { &SQUARE[..] } else { &SQUARE[..1] };
        let displacements =
            BTreeSet::from_iter(directions.iter().map(|&transform| transformed(transform, given)));
        let planner = Self {
            limits: question.limits,
            motion,
            constraints,
            displacements: displacements.into_iter().collect(),
        };

        if constraints.symmetry == WantedSymmetry::Glide {
            let is_orthogonal =
                (motion.dx == 0) != (motion.dy == 0) && (motion.dx + motion.dy).is_multiple_of(2);
            if !motion.period.is_multiple_of(2)
                || !(is_orthogonal || (motion.dx == motion.dy && motion.dx > 0))
            {
                return Err(Error::invalid(
                    "a glide reflection needs a ship of an even period, which moves diagonally or by an even number of cells",
                ));
            }
        }
        let groups = constraints.groups()?;
        if !planner.displacements.iter().any(|&way| groups.iter().any(|group| can_move(group, way))) {
            return Err(Error::invalid(
                "a ship keeps its symmetry, so that can only be a mirror along its way",
            ));
        }
        Ok(planner)
    }

    pub fn like(&self, like: &'a Template) -> Result<RoomPlan<'a>> {
        let (groups, centre) = self.constraints.groups_about(like)?;
        let period = self.motion.period;
        let with_margin = |margin: i64| {
            let mut problems = Vec::new();
            for &way in &self.displacements {
                let rooms: Vec<_> = (0..period)
                    .map(|time| Corners::of_size(like.size()).on_the_way(way, period, time, margin))
                    .collect();
                for group in &groups {
                    problems.extend(self.problems(way, &rooms, group, centre, true));
                }
            }
            problems
        };
        let as_far_as_light = 2 * period as i64;
        let smaller = MARGINS.into_iter().filter(|&margin| margin < period as i64 - 1).map(with_margin);
        Ok((Some(with_margin(as_far_as_light)), smaller.collect()))
    }

    pub fn in_boxes(&self) -> RoomPlan<'a> {
        let most = [self.limits.width, self.limits.height].map(|side| side.map(i64::from));
        let whole = most[0].zip(most[1]).map(|size| self.in_box(size.into(), true));
        let mut tried = whole.clone().unwrap_or_default();
        let mut smaller = Vec::new();
        for side in SIDES {
            // Orthogonal ships are often far wider than long, or far longer than wide.
            let is_orthogonal = (self.motion.dx == 0) != (self.motion.dy == 0);
            let shapes = [[side, side], [2 * side, side], [side, 2 * side]];
            let sizes = shapes.into_iter().take(if is_orthogonal { 3 } else { 1 });
            let within_limits =
                |size: Place| [0, 1].map(|axis| size[axis].min(most[axis].unwrap_or(i64::MAX)));
            let mut problems = Vec::new();
            for problem in sizes.flat_map(|size| self.in_box(within_limits(size), false)) {
                if !tried.contains(&problem) {
                    tried.push(problem.clone());
                    problems.push(problem);
                }
            }
            smaller.push(problems);
        }
        (whole, smaller)
    }

    /// A symmetric pattern lies in the middle of the box, or of the largest box within that has the right kind of middle.
    fn in_box(&self, [width, height]: Place, is_whole: bool) -> Vec<PeriodicProblem<'a>> {
        let mut problems = Vec::new();
        for group in self.constraints.groups().unwrap_or_default() {
            let side = width.min(height);
            let mut sizes = if group.swaps_axes() {
                vec![[side; 2], [side - 1; 2]]
            } else {
                vec![[width, height], [width - 1, height], [width, height - 1], [width - 1, height - 1]]
            };
            sizes.retain(|size| size[0].min(size[1]) > 0 && group.can_have_centre(size.map(|side| side - 1)));
            // A plain mirror runs through the middle of a given width, and otherwise may be of either kind.
            let is_mirror = self.constraints.symmetry == WantedSymmetry::Mirror;
            let given_width = self.limits.width.filter(|_| is_mirror);
            sizes.retain(|size| given_width.is_none_or(|width| (size[0] + i64::from(width)) % 2 == 0));
            let is_either_kind = is_mirror && given_width.is_none();
            for &size in sizes.iter().take(1 + usize::from(is_either_kind)) {
                let rooms = vec![Corners::of_size(size); self.motion.period];
                problems.extend(self.problems(
                    self.displacements[0],
                    &rooms,
                    &group,
                    size.map(|side| side - 1),
                    is_whole,
                ));
            }
        }
        problems
    }

    /// Unless they are to be `exhaustive`, only the likeliest.
    fn problems(
        &self,
        displacement: Place,
        rooms: &[Corners],
        group: &SymmetryGroup,
        centre: Place,
        exhaustive: bool,
    ) -> Vec<PeriodicProblem<'a>> {
        if !can_move(group, displacement) {
            return Vec::new();
        }
        let like = self.constraints.like.as_ref();
        // An oscillator fits its box whichever phase comes first.
        let may_start_anywhere = like.is_none() && (displacement == [0, 0] || !exhaustive);
        let generations = if may_start_anywhere { 1 } else { self.motion.period };
        let limits: Vec<_> = match self.constraints.most_cells {
            Some(most) => (0..generations).map(|generation| Some((generation, most))).collect(),
            None => vec![None],
        };
        let mut glides = vec![None];
        if self.constraints.symmetry == WantedSymmetry::Glide {
            let is_diagonal = displacement[0] != 0 && displacement[1] != 0;
            let needs_all = like.is_some() || (exhaustive && is_diagonal);
            glides = glides_of(displacement, rooms)
                .into_iter()
                .take(if needs_all { usize::MAX } else { MIDDLE_AXES })
                .map(Some)
                .collect();
        }
        let problem = |glide, limit| PeriodicProblem {
            motion: self.motion,
            displacement,
            rooms: rooms.into(),
            group: group.clone(),
            centre,
            glide,
            like,
            limit,
        };
        glides.iter().flat_map(|&glide| limits.iter().map(move |&limit| problem(glide, limit))).collect()
    }
}

fn can_move(group: &SymmetryGroup, displacement: Place) -> bool {
    group.transforms.iter().all(|&transform| transformed(transform, displacement) == displacement)
}

/// The glide reflections of which two make the displacement, and under which the first room meets that of half a
/// period later. Those that match the two best come first.
fn glides_of(displacement: Place, rooms: &[Corners]) -> Vec<Glide> {
    let reflection = *SQUARE[4..]
        .iter()
        .find(|&&flip| transformed(flip, displacement) == displacement)
        .expect("it was checked");
    let [first, later] = [rooms[0], rooms[rooms.len() / 2]];
    let [one, other] = [first.least, first.most].map(|corner| Corners {
        least: transformed(reflection, corner),
        most: transformed(reflection, corner),
    });
    let reflected = one.enclosing(other);
    let shifts = Corners {
        least: [0, 1].map(|axis| later.least[axis] - reflected.most[axis]),
        most: [0, 1].map(|axis| later.most[axis] - reflected.least[axis]),
    };
    let mut glides: Vec<_> = shifts.places().map(|shift| Glide { reflection, shift }).collect();
    glides.retain(|glide| glide.image(glide.image([0, 0])) == displacement);
    glides.sort_by_key(|glide| {
        (0..2).map(|axis| (2 * glide.shift[axis] - shifts.least[axis] - shifts.most[axis]).abs()).sum::<i64>()
    });
    glides
}
