//! Working out the facts of a pattern whose fate is known: its lifespan, census and growth.

use std::collections::BTreeMap;

use super::phases;
use super::subject::Subject;
use crate::base::budget::{Budget, Budgeted};
use crate::identify::ash::{Ash, Recurrence};
use crate::identify::cells::{CellList, ListedCell};
use crate::identify::follow::{Fate, Follower, MOST_LISTED_CELLS, check_room_to_list};
use crate::identify::identity::{Identity, Kind, Limit};
use crate::identify::snapshot::Snapshot;
use crate::identify::{apgcode, symmetry};
use crate::rule::{Join, Topology};

/// The figures of the phases are left out if the phases have more cells than this in all.
const MOST_CELLS_IN_ALL_PHASES: u64 = 16 * MOST_LISTED_CELLS;
/// On a bounded grid, a cluster is tried for up to four periods of the whole, or of this if it is less.
const LONGEST_PERIOD_ON_A_GRID: u64 = 4096;

/// Fills in `so_far`, whose outcome is the last generation that was looked at.
pub(super) fn identity(
    so_far: Identity,
    fate: Fate,
    subject: &mut Subject,
    budget: &mut Budget,
) -> Budgeted<Identity> {
    let mut identity = so_far;
    match fate {
        Fate::Unknown => identity.limit = Some(Limit::Generations),
        Fate::Died => {
            identity.census = census(&Ash::default(), subject);
            if identity.generations == 0 {
                identity.kind = Kind::Empty;
                identity.apgcode = Some(apgcode::EMPTY.into());
            } else {
                identity.kind = Kind::Dies;
                identity.lifespan = Some(identity.generations);
                identity.final_population = Some(0);
            }
        }
        Fate::Grows(growing) => {
            identity.kind = Kind::Grows;
            identity.growth = Some(growing.growth);
            identity.period = growing.period;
            identity.displacement = growing.displacement;
            identity.products = growing.products.and_then(|products| census(&products, subject));
            identity.apgcode = Some(growing.code);
            identity.head = growing.head.map(|corners| subject.bounds_of(corners));
        }
        Fate::Settled(ash) => {
            let first = subject.follower.start.first_settled(
                &ash,
                &subject.follower.history,
                &mut subject.follower.stepper,
                budget,
            )?;
            identity.census = census(&ash, subject);
            describe_final_state(&mut identity, first, ash.recurrence(), subject, budget)?;
        }
        Fate::Recurs(recurrence) => {
            let first = first_in_cycle(recurrence, subject, budget)?;
            if let Some(ash) = ash_of_cycle(&first, recurrence.period, subject, budget)? {
                identity.census = census(&ash, subject);
            }
            describe_final_state(&mut identity, first, Some(recurrence), subject, budget)?;
        }
    }
    Ok(identity)
}

fn census(ash: &Ash, subject: &Subject) -> Option<BTreeMap<String, u64>> {
    subject.pattern.rule().has_apgcodes().then(|| ash.census())
}

/// From `first` on, nothing new happens. If that is the start, the pattern is periodic; otherwise it settles.
fn describe_final_state(
    identity: &mut Identity,
    first: Snapshot,
    recurrence: Option<Recurrence>,
    subject: &mut Subject,
    budget: &mut Budget,
) -> Budgeted<()> {
    if let Some(recurrence) = recurrence
        && first.time == 0
    {
        return describe_periodic(identity, recurrence, subject, budget);
    }
    identity.kind = Kind::Settles;
    identity.lifespan = Some(first.time);
    identity.final_population = Some(first.rows.population());
    identity.period = recurrence.filter(|whole| !whole.moves()).map(|whole| whole.period);
    identity.outcome = subject.pattern_at(first);
    Ok(())
}

fn describe_periodic(
    identity: &mut Identity,
    recurrence: Recurrence,
    subject: &mut Subject,
    budget: &mut Budget,
) -> Budgeted<()> {
    let period = recurrence.period;
    identity.outcome = subject.pattern.clone();
    identity.period = Some(period);
    if recurrence.moves() {
        identity.kind = Kind::Spaceship;
        identity.displacement = Some(recurrence.shift);
    } else {
        identity.kind = if period > 1 { Kind::Oscillator } else { Kind::StillLife };
    }

    let population = subject.follower.history.population_at(0);
    if population > MOST_LISTED_CELLS {
        return Ok(());
    }
    check_room_to_list(population, budget)?;
    identity.symmetry = Some(symmetry::name(&subject.follower.start.cells()));
    if population.saturating_mul(period) > MOST_CELLS_IN_ALL_PHASES {
        return Ok(());
    }
    phases::describe(identity, recurrence, subject, budget)
}

/// The first snapshot that recurs in this way.
fn first_in_cycle(recurrence: Recurrence, subject: &mut Subject, budget: &mut Budget) -> Budgeted<Snapshot> {
    let Recurrence { period, shift } = recurrence;
    let Follower { start, history, stepper, .. } = &mut subject.follower;
    let earliest = start.after(history.last_unlike_later(period), stepper, budget)?;
    earliest.first_where(history.time() - period, stepper, budget, |snapshot, stepper, budget| {
        Ok(snapshot.after(period, stepper, budget)?.shift_since(snapshot) == Some(shift))
    })
}

/// The objects of a pattern that recurs as a whole from `first` on.
fn ash_of_cycle(
    first: &Snapshot,
    period: u64,
    subject: &mut Subject,
    budget: &mut Budget,
) -> Budgeted<Option<Ash>> {
    let even = first.after(first.parity.is_odd().into(), &mut subject.follower.stepper, budget)?;
    let population = even.rows.population();
    if population > MOST_LISTED_CELLS {
        return Ok(None);
    }
    check_room_to_list(population, budget)?;
    let cells = even.cells();
    let classifier = &mut subject.classifier;
    let topology = subject.pattern.rule().topology();
    let clusters = clusters_on_grid(&cells, topology, classifier.reach());

    if topology.is_unbounded() {
        return match classifier.periodic_parts(clusters, period, budget)? {
            Some(ash) => Ok(Some(ash)),
            None => classifier.periodic_parts(vec![cells], period, budget),
        };
    }
    let longest_period = 4 * period.min(LONGEST_PERIOD_ON_A_GRID);
    match classifier.periodic_parts(clusters, longest_period, budget)? {
        Some(ash) if is_free_of_edges(&ash, &even, period, subject, budget)? => Ok(Some(ash)),
        _ => Ok(None),
    }
}

/// The clusters, with those that cross the seam of a torus or a tube made whole.
///
/// Two copies are laid along each axis that loops. Every cluster then lies whole somewhere, and just one such
/// copy of it has its corner in the middle half.
pub(crate) fn clusters_on_grid(cells: &CellList, topology: &Topology, reach: i64) -> Vec<CellList> {
    let loop_lengths = [0, 1].map(|axis| match topology.joins[axis] {
        Join::Straight { shift: 0 } => topology.sides[axis],
        _ => None,
    });
    let offsets = |axis: usize| std::iter::once(0).chain(loop_lengths[axis]);
    let mut copies = Vec::new();
    for dx in offsets(0) {
        for dy in offsets(1) {
            copies.extend(cells.iter().map(|cell| cell.moved([dx, dy])));
        }
    }

    let mut clusters = CellList::from_iter(copies).clusters(reach);
    for (axis, length) in loop_lengths.into_iter().enumerate() {
        if let Some(length) = length {
            let middle = length / 2..length / 2 + length;
            clusters.retain(|cluster| middle.contains(&cluster.corners().least[axis]));
        }
    }
    clusters
}

/// Whether the objects, each as on the plane, make just what the bounded grid holds for a whole period.
fn is_free_of_edges(
    ash: &Ash,
    found_at: &Snapshot,
    period: u64,
    subject: &mut Subject,
    budget: &mut Budget,
) -> Budgeted<bool> {
    let topology = subject.pattern.rule().topology();
    let onto_grid =
        |cell: &ListedCell| topology.locate(cell.x, cell.y).map(|(x, y)| ListedCell { x, y, ..*cell });
    found_at.load_into(&mut subject.follower.stepper)?;
    for time in 0..=period as i64 {
        let actual = CellList::from_rows(&subject.follower.stepper.rows()?);
        budget.spend(actual.len())?;
        let expected: Option<CellList> = ash.cells_at(time).iter().map(onto_grid).collect();
        if expected != Some(actual) {
            return Ok(false);
        }
        subject.follower.stepper.step()?;
    }
    Ok(true)
}
