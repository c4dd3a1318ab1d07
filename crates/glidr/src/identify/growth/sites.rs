//! The places where a growing pattern is active, and how they move.

use crate::base::budget::{Budget, Budgeted};
use crate::identify::ash::Placed;
use crate::identify::cells::{CellList, ListedCell};
use crate::identify::classifier::Classifier;

/// Active cells that are up to so much further apart than the classifier's reach are one site.
const SITE_GAP: i64 = 14;
/// The end of a wick is so long.
const END_LENGTH: i64 = 48;

/// A pattern at one generation, taken apart.
pub(super) struct Scene {
    /// The objects that go on undisturbed for a beat.
    pub objects: Vec<Placed>,
    /// All the other cells, in groups, the largest first.
    pub sites: Vec<CellList>,
    /// The greatest distance within a site.
    pub gap: i64,
}

impl Scene {
    pub fn new(
        cells: &CellList,
        a_beat_later: &CellList,
        beat: u64,
        classifier: &mut Classifier,
        budget: &mut Budget,
    ) -> Budgeted<Self> {
        let parts = classifier.parts(cells, budget)?;
        let is_undisturbed = |object: &Placed| a_beat_later.holds(&object.cells_at(beat as i64), [0, 0]);
        let (mut objects, disturbed): (Vec<_>, Vec<_>) = parts.objects.into_iter().partition(is_undisturbed);
        let mut active = vec![parts.rest];
        active.extend(disturbed.iter().map(|object| object.cells_at(0)));

        let gap = classifier.reach() + SITE_GAP;
        let mut sites = CellList::joined(&active).clusters(gap);
        if sites.len() > 1 && beat > Classifier::LONGEST_PERIOD_OF_PART {
            // Some may be no more than oscillators of a longer period, which have lengthened the beat.
            for site in std::mem::take(&mut sites) {
                let stays = a_beat_later.holds(&site, [0, 0]);
                let ash =
                    if stays { classifier.periodic_parts(vec![site.clone()], beat, budget)? } else { None };
                match ash {
                    Some(ash) => objects.extend(ash.clusters),
                    None => sites.push(site),
                }
            }
        }
        sites.sort_by_key(|site| std::cmp::Reverse(site.len()));
        Ok(Self { objects, sites, gap })
    }

    /// In cells. A wick is a site, or in some phases a still life.
    pub fn largest_piece(&self) -> usize {
        let objects = self.objects.iter().map(|object| object.periodic.orbit.phases[0].len());
        objects.chain(self.sites.iter().map(|site| site.len())).max().unwrap_or(0)
    }
}

/// How far an object is from the nearest of the sites.
pub(super) fn distance(object: &Placed, sites: &[&CellList]) -> i64 {
    let corners = object.cells_at(0).corners();
    sites.iter().map(|site| site.corners().distance(corners)).min().unwrap_or(i64::MAX)
}

/// How far each site moves in a period, if they all come back. `later` is the pattern after one period, and
/// perhaps after two and more.
pub(super) fn displacements(
    sites: &[CellList],
    later: &[&CellList],
    longest: i64,
    budget: &mut Budget,
) -> Budgeted<Option<Vec<[i64; 2]>>> {
    let mut displacements: Vec<[i64; 2]> = Vec::new();
    for site in sites {
        let comes_back = |[dx, dy]: &[i64; 2]| {
            (1..).zip(later).all(|(periods, cells)| cells.holds(site, [periods * dx, periods * dy]))
        };
        // A small site fits in many places, and most likely keeps pace with a larger one.
        let mut found = displacements.iter().copied().find(comes_back);
        if found.is_none() {
            budget.spend(later[0].len())?;
            let onto = |cell: &ListedCell| [cell.x - site[0].x, cell.y - site[0].y];
            let possible = later[0].iter().map(onto).filter(|&shift| length(shift) <= longest);
            found = possible.filter(comes_back).min_by_key(|&shift| length(shift));
        }
        let Some(displacement) = found else { return Ok(None) };
        displacements.push(displacement);
    }
    Ok(Some(displacements))
}

pub(super) fn length([dx, dy]: [i64; 2]) -> i64 {
    dx.abs().max(dy.abs())
}

/// A site that is long, as its ends. The two ends of a wick come back, but not the whole of it.
pub(super) fn ends(site: &CellList) -> Vec<CellList> {
    let corners = site.corners();
    let mut ends = Vec::new();
    for (axis, size) in corners.size().into_iter().enumerate() {
        if size <= 2 * END_LENGTH {
            continue;
        }
        for edge in [corners.least[axis], corners.most[axis]] {
            let is_near_edge = |cell: &&ListedCell| ([cell.x, cell.y][axis] - edge).abs() < END_LENGTH;
            ends.extend(site.iter().filter(is_near_edge).copied().collect::<CellList>().clusters(END_LENGTH));
        }
    }
    if ends.is_empty() { vec![site.clone()] } else { ends }
}
