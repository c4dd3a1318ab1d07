//! Finding the period of a pattern whose population rises steadily.
//!
//! ```text
//! take the pattern apart into undisturbed objects, and sites where it is active
//! for each period that the population's beat allows, from the shortest:
//!     find how far each site has moved after that period; the sites that move alike are a head
//!     give each head the objects that come back with it
//!     run each head alone: in its own frame it must never lose a cell
//!     the heads and the other objects, each run alone, must add up to the whole pattern
//! ```
//!
//! The last two steps are what refuse a fraction of the true period. A boat that is there only every other
//! time is lost; and a filter of another period is missed once it is left out.
//!
//! A wick is no row of objects, and a head that feeds on another's stream cannot run alone. Of those, it is
//! only shown that every site, or each end of a long one, comes back.

use num_integer::Integer;

use super::head::Head;
use super::sites::{self, Scene};
use super::{Growing, codes};
use crate::base::budget::{Budget, Budgeted};
use crate::base::cycle;
use crate::engine::Stepper;
use crate::identify::ash::{Ash, Placed};
use crate::identify::cells::CellList;
use crate::identify::classifier::Classifier;
use crate::identify::identity::Growth;
use crate::identify::snapshot::Snapshot;
use crate::identify::track::Track;

/// A turned or mirrored image has the same population, so the period can be so many beats. And products can
/// have a longer rhythm than what makes them, so it can also be less than one.
const MOST_BEATS: u64 = 4;
const LONGEST_PRODUCT_PERIOD: u64 = 256;

/// How the pattern grows, if its cells bear out the `beat` of its population. `now` is an even generation.
pub(crate) fn study(
    now: &Snapshot,
    beat: u64,
    classifier: &mut Classifier,
    budget: &mut Budget,
) -> Budgeted<Option<Growing>> {
    let mut stepper = classifier.spare_stepper()?;
    let a_beat_later = now.after(beat, &mut stepper, budget)?.cells();
    let scene = Scene::new(&now.cells(), &a_beat_later, beat, classifier, budget)?;
    if scene.sites.is_empty() {
        return Ok(None);
    }
    let mut study = Study { now, beat, scene: &scene, classifier, stepper };
    let ends: Vec<CellList> = scene.sites.iter().flat_map(sites::ends).collect();

    let mut stretching = None;
    let mut later = now.clone();
    for period in cycle::divisors(MOST_BEATS * beat) {
        if study.stepper.rule().strobes() && period % 2 == 1 {
            continue;
        }
        later = later.after(now.time + period - later.time, &mut study.stepper, budget)?;
        let once = later.cells();
        let longest = period as i64 * study.stepper.rule().range() as i64;
        if sites::displacements(&ends, &[&once], longest, budget)?.is_none() {
            continue;
        }
        let twice = later.after(period, &mut study.stepper, budget)?.cells();
        if let Some(displacements) = sites::displacements(&scene.sites, &[&once, &twice], longest, budget)?
            && let Some(growing) = study.with_heads(period, &displacements, &once, budget)?
        {
            return Ok(Some(growing));
        }
        if stretching.is_none()
            && let Some(displacements) = sites::displacements(&ends, &[&once, &twice], longest, budget)?
        {
            stretching = study.with_ends(period, &displacements, budget)?;
        }
        if stretching.as_ref().is_some_and(|growing| growing.growth == Growth::Stretcher) {
            break;
        }
    }
    Ok(stretching)
}

struct Study<'a> {
    now: &'a Snapshot,
    beat: u64,
    scene: &'a Scene,
    classifier: &'a mut Classifier,
    stepper: Stepper,
}

/// A head that has been run alone.
struct Proven<'a> {
    head: Head<'a>,
    products: Ash,
}

impl<'a> Study<'a> {
    /// `later` is the pattern after one period.
    fn with_heads(
        &mut self,
        period: u64,
        displacements: &[[i64; 2]],
        later: &CellList,
        budget: &mut Budget,
    ) -> Budgeted<Option<Growing>> {
        let mut bystanders = Ash { clusters: self.scene.objects.clone() };
        let mut heads = self.heads(period, displacements);
        for head in &mut heads {
            head.take_objects(&mut bystanders.clusters, later);
        }

        let span = period.lcm(&self.beat).max(2 * period);
        let mut outcomes = vec![bystanders.cells_at(span as i64)];
        let mut proven = Vec::new();
        for head in heads {
            let Some([added, outcome]) = head.run_alone(span, &mut self.stepper, budget)? else {
                return Ok(None);
            };
            let Some(products) = self.objects_of(&added, LONGEST_PRODUCT_PERIOD, budget)? else {
                return Ok(None);
            };
            outcomes.push(outcome);
            proven.push(Proven { head, products });
        }
        if CellList::joined(&outcomes) != self.now.after(span, &mut self.stepper, budget)?.cells() {
            return Ok(None);
        }

        for (Proven { head, products }, outcome) in proven.iter_mut().zip(&outcomes[1..]) {
            if products.clusters.is_empty() {
                // It is only an object with a long period.
                let objects = self.objects_of(&head.cells(), period, budget)?;
                bystanders.clusters.extend(objects.unwrap_or_default().clusters);
            } else if !head.moves() {
                bystanders.clusters.extend(head.release_bystanders(
                    outcome,
                    span,
                    &mut self.stepper,
                    budget,
                )?);
            }
        }
        proven.retain(|proven| !proven.products.clusters.is_empty());
        if proven.is_empty() {
            return Ok(None);
        }
        Ok(Some(Growing { bystanders, ..self.described(period, proven, budget)? }))
    }

    /// Those that move come first, since to one that does not, any still life seems to belong.
    fn heads(&self, period: u64, displacements: &[[i64; 2]]) -> Vec<Head<'a>> {
        let mut heads: Vec<Head> = Vec::new();
        for (site, &displacement) in self.scene.sites.iter().zip(displacements) {
            match heads.iter_mut().find(|head| head.displacement == displacement) {
                Some(head) => head.sites.push(site),
                None => heads.push(Head { period, displacement, sites: vec![site], objects: Vec::new() }),
            }
        }
        heads.sort_by_key(|head| !head.moves());
        heads
    }

    fn objects_of(
        &mut self,
        cells: &CellList,
        longest_period: u64,
        budget: &mut Budget,
    ) -> Budgeted<Option<Ash>> {
        let clusters = cells.clusters(self.classifier.reach());
        self.classifier.periodic_parts(clusters, longest_period, budget)
    }

    fn described(&mut self, period: u64, proven: Vec<Proven>, budget: &mut Budget) -> Budgeted<Growing> {
        let products =
            Ash { clusters: proven.iter().flat_map(|one| one.products.clusters.clone()).collect() };
        let growth = if !proven.iter().any(|one| one.head.moves()) {
            Growth::Gun
        } else if products.clusters.iter().all(Placed::moves) {
            Growth::Rake
        } else {
            Growth::Puffer
        };

        let product_periods = products.clusters.iter().map(|product| product.periodic.orbit.period());
        let generations = 3 * product_periods.fold(period, |all, one| all.lcm(&one));
        let mut total = vec![0; generations as usize];
        let mut head_codes = Vec::new();
        let mut tracks = Vec::new();
        for Proven { head, products } in &proven {
            let populations = head.populations(products, generations, &mut self.stepper, budget)?;
            head_codes.push(codes::linear(&populations));
            for (sum, population) in total.iter_mut().zip(populations) {
                *sum += population;
            }
            let velocity = head.displacement.map(|step| step as f64 / period as f64);
            tracks.extend(head.sites.iter().map(|site| Track { velocity, ..Track::at_rest(site.corners()) }));
        }

        let only_head = if let [only] = &proven[..] { Some(&only.head) } else { None };
        Ok(Growing {
            head_codes,
            period: Some(period),
            displacement: only_head.filter(|head| head.moves()).map(|head| head.displacement),
            products: Some(products),
            head: only_head.map(|head| CellList::joined(head.sites.iter().copied()).corners()),
            tracks,
            ..Growing::new(growth, &codes::linear(&total))
        })
    }

    /// The sites, or their ends, have come back twice, moved so far each time.
    fn with_ends(
        &mut self,
        period: u64,
        displacements: &[[i64; 2]],
        budget: &mut Budget,
    ) -> Budgeted<Option<Growing>> {
        let span = period.lcm(&self.beat);
        let later = self.now.after(span, &mut self.stepper, budget)?;
        let a_beat_later = later.after(self.beat, &mut self.stepper, budget)?.cells();
        let later = Scene::new(&later.cells(), &a_beat_later, self.beat, self.classifier, budget)?;
        let stretches = later.largest_piece() > self.scene.largest_piece();
        // Without a wick, only the population has told of any period multiplier.
        if !stretches && period != span {
            return Ok(None);
        }

        let sites: Vec<&CellList> = self.scene.sites.iter().collect();
        let is_apart = |object: &&Placed| sites::distance(object, &sites) > self.scene.gap;
        let bystanders = Ash { clusters: self.scene.objects.iter().filter(is_apart).cloned().collect() };
        let mut populations = self.now.populations(3 * span, &mut self.stepper, budget)?;
        for (time, population) in (0..).zip(&mut populations) {
            budget.spend(bystanders.clusters.len())?;
            *population = population.wrapping_sub(bystanders.population_at(time));
        }

        let growth = if stretches { Growth::Stretcher } else { Growth::Linear };
        let fastest = displacements.iter().copied().max_by_key(|&shift| sites::length(shift));
        Ok(Some(Growing {
            period: Some(period),
            displacement: fastest.filter(|&shift| stretches && shift != [0, 0]),
            bystanders,
            ..Growing::new(growth, &codes::linear(&populations))
        }))
    }
}
