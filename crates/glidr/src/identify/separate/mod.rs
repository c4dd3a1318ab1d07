//! Splitting something periodic into objects, as Catagolue does: into as many parts as can be, such that
//! each part alone does just what it does in the whole. A bi-block is two blocks; a pulsar is one object.
//!
//! ```text
//!    AA.BB     Two islands. The cells between them are contacts. Each stays dead whether it
//!    AA.BB     sees A, B or both, so neither island needs the other, and they are two objects.
//! ```
//!
//! 1. Label the *islands*: neighbours that touch belong together, and so does a cell with its parents.
//! 2. List the *contacts*: the places, in any phase, that see more than one island. Everywhere else an island
//!    acts just as it does alone, so from here on nothing needs to be run.
//! 3. Merge the islands that plainly need each other: those that fail at a contact of just two.
//! 4. Of all the [partitions](partition) of the rest into parts that stand alone, take one with the most parts.
//!    If there are too many to try, merge all the islands at every contact that fails.

mod partition;

use glidr_kernel::Parity;
use rustc_hash::FxHashSet;

use super::cells::{CellList, ListedCell};
use super::orbit::Orbit;
use super::union_find::{Labels, UnionFind};
use crate::base::budget::{Budget, Budgeted};
use crate::rule::Rule;
use partition::{MOST_ITEMS, Set};

pub(super) fn objects(rule: &Rule, orbit: &Orbit, budget: &mut Budget) -> Budgeted<Vec<Orbit>> {
    let objects = phases_of_objects(rule, orbit, budget)?;
    Ok(objects.into_iter().map(|phases| orbit.of_part(phases, rule.strobes())).collect())
}

/// The cells of each object in each phase of the whole, where they lie in it.
pub(super) fn phases_of_objects(
    rule: &Rule,
    orbit: &Orbit,
    budget: &mut Budget,
) -> Budgeted<Vec<Vec<CellList>>> {
    let islands = Islands::find(rule, orbit, budget)?;
    let object_of_island = if islands.labels.set_count == 1 {
        vec![0]
    } else {
        let contacts = islands.contacts(rule, budget)?;
        assign_to_objects(rule, &contacts, islands.labels.set_count, budget)?
    };

    let object_count = object_of_island.iter().max().map_or(1, |last| last + 1);
    let mut objects = vec![vec![CellList::default(); orbit.phases.len()]; object_count];
    for (time, phase) in orbit.phases.iter().enumerate() {
        for (index, &cell) in phase.iter().enumerate() {
            objects[object_of_island[islands.of(time, index)]][time].push(cell);
        }
    }
    Ok(objects)
}

/// The island of every cell of every phase.
struct Islands<'a> {
    orbit: &'a Orbit,
    /// The cells are numbered through all the phases. These are the numbers of each phase's first.
    first_cells: Vec<usize>,
    labels: Labels,
}

impl<'a> Islands<'a> {
    fn find(rule: &Rule, orbit: &'a Orbit, budget: &mut Budget) -> Budgeted<Self> {
        let mut first_cells = Vec::with_capacity(orbit.phases.len());
        let mut cell_count = 0;
        for phase in &orbit.phases {
            first_cells.push(cell_count);
            cell_count += phase.len();
        }

        let mut sets = UnionFind::new(cell_count);
        for (time, phase) in orbit.phases.iter().enumerate() {
            let first = first_cells[time];
            phase.for_each_pair_within(1, |one, other| {
                let [dx, dy] = [phase[one].x - phase[other].x, phase[one].y - phase[other].y];
                if rule.sees(dx, dy) || rule.sees(-dx, -dy) {
                    sets.union(first + one, first + other);
                }
            });

            let next = orbit.at(time as i64 + 1);
            let next_first = first_cells[(time + 1) % first_cells.len()];
            for (child, cell) in next.cells.iter().enumerate() {
                budget.spend(1)?;
                let ListedCell { x, y, .. } = cell.moved(next.shift);
                let is_seen = |&index: &usize| rule.sees(phase[index].x - x, phase[index].y - y);
                for parent in phase.indices_near(x, y, rule.range() as i64).filter(is_seen) {
                    sets.union(first + parent, next_first + child);
                }
            }
        }
        Ok(Self { orbit, first_cells, labels: sets.into_labels() })
    }

    /// The island of the cell with this index in the phase of this time.
    fn of(&self, time: usize, index: usize) -> usize {
        self.labels.of_item[self.first_cells[time % self.first_cells.len()] + index]
    }

    fn contacts(&self, rule: &Rule, budget: &mut Budget) -> Budgeted<Vec<Contact>> {
        let mut contacts = Vec::new();
        for time in 0..self.orbit.phases.len() {
            for (x, y) in self.places_between(time, rule.range() as i64) {
                budget.spend(1)?;
                contacts.push(self.contact_at(rule, time, x, y));
            }
        }
        Ok(contacts)
    }

    /// The x and y of the places that are within `range` of two islands.
    fn places_between(&self, time: usize, range: i64) -> FxHashSet<(i64, i64)> {
        let phase = &self.orbit.phases[time];
        let near_both = |one: i64, other: i64| one.max(other) - range..=one.min(other) + range;
        let mut places = FxHashSet::default();
        phase.for_each_pair_within(2 * range, |one, other| {
            if self.of(time, one) != self.of(time, other) {
                for y in near_both(phase[one].y, phase[other].y) {
                    for x in near_both(phase[one].x, phase[other].x) {
                        places.insert((x, y));
                    }
                }
            }
        });
        places
    }

    fn contact_at(&self, rule: &Rule, time: usize, x: i64, y: i64) -> Contact {
        let phase = &self.orbit.phases[time];
        let seen = phase
            .indices_near(x, y, rule.range() as i64)
            .map(|index| IslandCell { cell: phase[index].moved([-x, -y]), island: self.of(time, index) });

        let next_phase = self.orbit.at(time as i64 + 1);
        let [dx, dy] = next_phase.shift;
        let next = next_phase.cells.index_at(x - dx, y - dy).map(|index| IslandCell {
            cell: ListedCell { x: 0, y: 0, ..next_phase.cells[index] },
            island: self.of(time + 1, index),
        });
        Contact { parity: rule.first_parity().after(time as u64), seen: seen.collect(), next }
    }
}

/// A place that sees more than one island, and so may need them together.
struct Contact {
    parity: Parity,
    seen: Vec<IslandCell>,
    /// What is there a generation later, unless it is dead.
    next: Option<IslandCell>,
}

struct IslandCell {
    /// With x and y counted from the contact.
    cell: ListedCell,
    island: usize,
}

impl Contact {
    fn islands(&self) -> impl Iterator<Item = usize> {
        self.seen.iter().map(|seen| seen.island)
    }

    /// Whether some islands, with nothing else there, do to this place just what they do in the whole.
    fn holds_for(&self, rule: &Rule, is_present: impl Fn(usize) -> bool) -> bool {
        let state_of = |found: Option<&IslandCell>| match found {
            Some(found) if is_present(found.island) => found.cell.state,
            _ => 0,
        };
        let state_at = |x, y| state_of(self.seen.iter().find(|seen| seen.cell.x == x && seen.cell.y == y));
        rule.next_state(self.parity, state_at) == state_of(self.next.as_ref())
    }
}

/// For each island, the number of its object.
fn assign_to_objects(
    rule: &Rule,
    contacts: &[Contact],
    island_count: usize,
    budget: &mut Budget,
) -> Budgeted<Vec<usize>> {
    let mut merged = UnionFind::new(island_count);
    merge_at_failing_contacts(rule, contacts, &mut merged, 2, budget)?;
    let pieces = merged.clone().into_labels();
    if pieces.set_count <= MOST_ITEMS {
        return finest_objects(rule, contacts, pieces, budget);
    }
    merge_at_failing_contacts(rule, contacts, &mut merged, usize::MAX, budget)?;
    Ok(merged.into_labels().of_item)
}

/// Wherever up to `most_sets` sets of islands meet and one of them fails alone, merges them all.
fn merge_at_failing_contacts(
    rule: &Rule,
    contacts: &[Contact],
    sets: &mut UnionFind,
    most_sets: usize,
    budget: &mut Budget,
) -> Budgeted<()> {
    let mut may_merge_more = true;
    while may_merge_more {
        may_merge_more = false;
        for contact in contacts {
            budget.spend(contact.seen.len())?;
            let memberships: Vec<[usize; 2]> =
                contact.islands().map(|island| [island, sets.root(island)]).collect();
            let mut roots: Vec<usize> = memberships.iter().map(|&[_, root]| root).collect();
            roots.sort_unstable();
            roots.dedup();

            let holds_alone =
                |&root: &usize| contact.holds_for(rule, |island| memberships.contains(&[island, root]));
            if (2..=most_sets).contains(&roots.len()) && !roots.iter().all(holds_alone) {
                for &root in &roots {
                    sets.union(roots[0], root);
                }
                may_merge_more = true;
            }
        }
    }
    Ok(())
}

/// Tries every way to make objects of `pieces`, which are sets of islands. Returns each island's object.
fn finest_objects(
    rule: &Rule,
    contacts: &[Contact],
    pieces: Labels,
    budget: &mut Budget,
) -> Budgeted<Vec<usize>> {
    let piece_of = |island: usize| -> Set { 1 << pieces.of_item[island] };
    let mut between_pieces = Vec::new();
    for contact in contacts {
        let meeting = contact.islands().fold(0, |all, island| all | piece_of(island));
        if meeting.count_ones() > 1 {
            between_pieces.push((meeting, contact));
        }
    }
    // Only a contact that sees both the set and something else can tell whether the rest is there.
    let stands_alone = |set: Set| {
        between_pieces
            .iter()
            .filter(|(meeting, _)| meeting & set != 0 && meeting & !set != 0)
            .all(|(_, contact)| contact.holds_for(rule, |island| piece_of(island) & set != 0))
    };
    if (0..pieces.set_count).all(|piece| stands_alone(1 << piece)) {
        return Ok(pieces.of_item);
    }

    let mut possible_objects = Vec::new();
    for set in 1..1 << pieces.set_count {
        budget.spend(between_pieces.len())?;
        if stands_alone(set) {
            possible_objects.push(set);
        }
    }
    let objects = partition::finest(pieces.set_count, &possible_objects);
    let object_of = |island| objects.iter().position(|object| object & piece_of(island) != 0).unwrap_or(0);
    Ok((0..pieces.of_item.len()).map(object_of).collect())
}
