//! What is worth keeping from one pattern to the next: the quick way's engines and what they have learnt, and the names.

use std::fmt;
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

use crate::base::budget::{Budget, Budgeted};
use crate::base::error::Result;
use crate::engine::{Options, Setup, SoupBatch};
use crate::identify::cells::CellList;
use crate::identify::identity::{Identity, Kind, Limit};
use crate::identify::settler::{Persistence, Settled, Settler, Verdict};
use crate::io::load::names;
use crate::pattern::{Cells, Form, Pattern, Point, Rows};
use crate::rule::Rule;

/// A workshop that has learnt more than this is not kept, and nor are more than so many.
const MOST_KEPT_BYTES: usize = 8 << 20;
const MOST_KEPT: usize = 64;

/// For one thread and one rule.
pub(super) struct Workshop {
    rule: Rule,
    settler: Option<Settler>,
    /// The built-in patterns that are not periodic, by population.
    famous: FxHashMap<u64, Vec<(CellList, &'static str)>>,
}

impl Workshop {
    fn new(rule: &Rule, options: &Options) -> Result<Self> {
        let mut famous = FxHashMap::<u64, Vec<_>>::default();
        for pattern in names::of_rule(rule).filter(|pattern| pattern.apgcode.is_empty()) {
            let Ok(rows) = pattern.rows(rule) else { continue };
            famous
                .entry(rows.population())
                .or_default()
                .push((CellList::from_rows(&rows).at_origin(), pattern.name));
        }
        let settler =
            Settler::takes(rule).then(|| Settler::new(&Setup::new(rule, &options.clone().threads(1))?));
        Ok(Self { rule: rule.clone(), settler: settler.transpose()?, famous })
    }

    /// The name of a pattern that is not periodic, by its cells in any orientation.
    pub fn name_of(&self, rows: &Rows) -> Option<&'static str> {
        let candidates = self.famous.get(&rows.population())?;
        let cells = CellList::from_rows(rows);
        let images: Vec<_> =
            self.rule.symmetries().iter().map(|&transform| cells.transformed(transform)).collect();
        candidates.iter().find(|(cells, _)| images.contains(cells)).map(|&(_, name)| name)
    }

    /// Fills in the identities that the quick way finds. The patterns are all in its rule.
    pub fn identify_quickly(
        &mut self,
        patterns: &[Pattern],
        identities: &mut [Option<Identity>],
        persistence: Persistence,
        budget: &mut Budget,
    ) -> Budgeted<()> {
        let Some(settler) = &mut self.settler else { return Ok(()) };
        let places: Vec<_> = patterns.iter().map(InSlot::of).collect();
        let mut soups =
            places.iter().enumerate().filter_map(|(number, place)| Some((number, place.as_ref()?.soup())));
        let outcome = settler.run(&mut soups, persistence, budget, &mut |number, verdict| {
            let pattern = &patterns[number];
            identities[number] = match (verdict, &places[number]) {
                (Verdict::Settled(settled), Some(place)) => identity_of(pattern, place.origin(), &settled),
                (Verdict::Dropped, _) => {
                    Some(Identity { limit: Some(Limit::Generations), ..Identity::unknown(pattern) })
                }
                _ => None,
            };
        });
        for (identity, place) in identities.iter_mut().zip(&places) {
            if let Some((identity, place)) = identity.as_mut().zip(place.as_ref()) {
                identity.name = self.name_of(place.rows);
            }
        }
        outcome
    }
}

/// How a pattern lies in a slot of the batch engine.
struct InSlot<'a> {
    own_origin: &'a Point,
    rows: &'a Rows,
    shift: [i64; 2],
}

impl<'a> InSlot<'a> {
    /// `None` if it does not fit, or is empty or a tree.
    fn of(pattern: &'a Pattern) -> Option<Self> {
        /// The middle of a census's soup, which is that of a column.
        const MIDDLE: i64 = 8;
        let Form::Rows(own_origin, rows) = pattern.cells().form() else { return None };
        let extent = rows.extent()?;
        let fits = extent.iter().all(|range| range.end - range.start < 2 * (SoupBatch::SOUP_RADIUS - MIDDLE));
        fits.then(|| Self {
            own_origin,
            rows,
            shift: extent.map(|range| MIDDLE - range.start.midpoint(range.end)),
        })
    }

    fn soup(&self) -> Rows {
        self.rows.moved(self.shift)
    }

    /// Where the slot's (0, 0) is.
    fn origin(&self) -> Point {
        [0, 1].map(|axis| &self.own_origin[axis] - self.shift[axis])
    }
}

/// `None` for a pattern that is periodic from the start, since that has many more figures.
fn identity_of(pattern: &Pattern, origin: Point, settled: &Settled) -> Option<Identity> {
    let &Settled { ref ash, found_at, lifespan } = settled;
    let recurrence = ash.recurrence();
    if lifespan == 0 && recurrence.is_some() {
        return None;
    }
    let cells = ash.cells_at(lifespan as i64 - found_at as i64);
    let rule = pattern.rule();
    let generation = pattern.generation() + lifespan;
    let outcome = Pattern::new(
        Cells::Rows(origin, cells.to_rows(1)),
        rule.clone(),
        generation,
        pattern.notes().clone(),
    );
    Some(Identity {
        kind: if cells.is_empty() { Kind::Dies } else { Kind::Settles },
        lifespan: Some(lifespan),
        final_population: Some(cells.len() as u64),
        period: recurrence.filter(|whole| !whole.moves()).map(|whole| whole.period),
        census: rule.has_apgcodes().then(|| ash.census()),
        generations: if cells.is_empty() { lifespan } else { found_at },
        outcome,
        ..Identity::unknown(pattern)
    })
}

/// The workshops that are not in use. Clones share them.
#[derive(Clone, Default)]
pub(super) struct Workshops(Arc<Mutex<Vec<Workshop>>>);

impl Workshops {
    /// Nothing ever waits for the lock, since in a forked process its holder may be gone.
    pub fn lend<T>(
        &self,
        rule: &Rule,
        options: &Options,
        work: impl FnOnce(&mut Workshop) -> T,
    ) -> Result<T> {
        let kept = self.0.try_lock().ok().and_then(|mut kept| {
            let index = kept.iter().rposition(|workshop| workshop.rule == *rule)?;
            Some(kept.remove(index))
        });
        let mut workshop = kept.map_or_else(|| Workshop::new(rule, options), Ok)?;
        let outcome = work(&mut workshop);
        if workshop.settler.as_ref().is_none_or(|settler| settler.memory() < MOST_KEPT_BYTES)
            && let Ok(mut kept) = self.0.try_lock()
        {
            if kept.len() == MOST_KEPT {
                kept.remove(0);
            }
            kept.push(workshop);
        }
        Ok(outcome)
    }
}

impl fmt::Debug for Workshops {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("Workshops")
    }
}
