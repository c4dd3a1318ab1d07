//! The figures that come from going through every phase of a periodic pattern.

use glidr_kernel::logic::Map;
use rustc_hash::FxHashMap;

use super::subject::Subject;
use crate::base::budget::{Budget, Budgeted};
use crate::base::cycle;
use crate::identify::apgcode::Canonical;
use crate::identify::ash::Recurrence;
use crate::identify::cells::{CellList, ListedCell, cases_of};
use crate::identify::identity::{Identity, Kind, Oscillation};
use crate::pattern::Point;

pub(super) fn describe(
    identity: &mut Identity,
    recurrence: Recurrence,
    subject: &mut Subject,
    budget: &mut Budget,
) -> Budgeted<()> {
    let period = recurrence.period;
    let rule = subject.pattern.rule();
    let is_on_the_plane = rule.topology().is_unbounded();
    // An apgcode names something on the plane. A pattern that needs the edges is not that, and has no census.
    let has_apgcode = rule.has_apgcodes() && (is_on_the_plane || identity.census.is_some());
    let mut canonical = has_apgcode.then(|| Canonical::new(rule));
    let mut cases_met = (is_on_the_plane && rule.is_isotropic()).then_some([false; Map::CASES]);
    let mut changes = Changes::default();

    let start = subject.follower.start.cells();
    let images: Vec<CellList> =
        rule.symmetries().iter().map(|&transform| start.transformed(transform)).collect();
    let stepper = &mut subject.follower.stepper;
    subject.follower.start.load_into(stepper)?;
    let mut phase = start.clone();
    let mut heat = 0;
    let [mut least_population, mut most_population] = [start.len(); 2];
    for time in 0..period {
        budget.spend(phase.len())?;
        if let Some(canonical) = &mut canonical
            && !stepper.parity().is_odd()
        {
            canonical.consider(&phase);
        }
        if let Some(cases_met) = &mut cases_met {
            note_cases(&phase, cases_met);
        }
        stepper.step()?;
        let next = CellList::from_rows(&stepper.rows()?);
        for cell in changed_cells(&phase, &next) {
            heat += 1;
            if !recurrence.moves() {
                changes.add(cell, time);
            }
        }
        phase = next;
        least_population = least_population.min(phase.len());
        most_population = most_population.max(phase.len());

        let may_be_image = stepper.parity() == subject.follower.start.parity && phase.len() == start.len();
        if identity.modulus.is_none() && may_be_image && images.contains(&phase.clone().at_origin()) {
            identity.modulus = Some(time + 1);
        }
    }

    let heat = heat as f64 / period as f64;
    identity.heat = Some(heat);
    identity.population_range = Some([least_population as u64, most_population as u64]);
    identity.apgcode = canonical.map(|canonical| canonical.code(start.len(), period, recurrence.moves()));
    identity.rule_range = cases_met.map(|cases_met| rule.isotropic_range(&cases_met));
    if identity.kind == Kind::Oscillator {
        identity.oscillation =
            Some(changes.oscillation(&start, period, heat, subject.origin.clone(), budget)?);
    }
    Ok(())
}

/// With their new states.
fn changed_cells<'a>(before: &'a CellList, after: &'a CellList) -> impl Iterator<Item = ListedCell> + 'a {
    let born_or_altered = after.iter().filter(|cell| before.binary_search(cell).is_err()).copied();
    let dead = before.iter().filter(|cell| after.index_at(cell.x, cell.y).is_none());
    born_or_altered.chain(dead.map(|&cell| ListedCell { state: 0, ..cell }))
}

/// Marks the case of every 3x3 block that has a live cell.
fn note_cases(phase: &CellList, cases_met: &mut [bool; Map::CASES]) {
    for case in cases_of(phase.places()).into_values() {
        cases_met[case] = true;
    }
}

/// A cell takes this state after this generation.
#[derive(Clone, Copy, PartialEq)]
struct Change {
    time: u64,
    state: u8,
}

/// For each cell of the rotor, its changes in order.
#[derive(Default)]
struct Changes(FxHashMap<[i64; 2], Vec<Change>>);

impl Changes {
    fn add(&mut self, cell: ListedCell, time: u64) {
        self.0.entry([cell.x, cell.y]).or_default().push(Change { time, state: cell.state });
    }

    fn oscillation(
        &self,
        start: &CellList,
        period: u64,
        heat: f64,
        origin: Point,
        budget: &mut Budget,
    ) -> Budgeted<Oscillation> {
        let divisors: Vec<u64> = cycle::divisors(period).collect();
        let stator = start.iter().map(|cell| [cell.x, cell.y]).filter(|place| !self.0.contains_key(place));
        let mut cell_periods: Vec<([i64; 2], u64)> = stator.map(|place| (place, 1)).collect();
        let stator = cell_periods.len() as u64;
        for (&place, changes) in &self.0 {
            budget.spend(changes.len())?;
            let own_period = divisors.iter().copied().find(|&lag| repeats(changes, lag, period));
            cell_periods.push((place, own_period.unwrap_or(period)));
        }
        cell_periods.sort_unstable();

        let envelope: CellList =
            cell_periods.iter().map(|&([x, y], _)| ListedCell { y, x, state: 1 }).collect();
        let cells = cell_periods.len() as f64;
        let of_full_period = cell_periods.iter().filter(|&&(_, own)| own == period).count();
        Ok(Oscillation {
            size: envelope.corners().size().map(i64::unsigned_abs),
            rotor: self.0.len() as u64,
            stator,
            volatility: self.0.len() as f64 / cells,
            strict_volatility: of_full_period as f64 / cells,
            temperature: heat / cells,
            cell_periods,
            origin,
        })
    }
}

/// Whether the changes of one `period` are those of its first `lag` generations, over and over.
fn repeats(changes: &[Change], lag: u64, period: u64) -> bool {
    let in_each = changes.partition_point(|change| change.time < lag);
    let later = |change: &Change| Change { time: change.time + lag, ..*change };
    in_each as u64 * (period / lag) == changes.len() as u64
        && changes.iter().zip(&changes[in_each..]).all(|(change, next)| later(change) == *next)
}
