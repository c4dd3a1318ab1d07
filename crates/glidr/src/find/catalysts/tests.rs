//! The search against brute force: every place for each catalyst, run by an ordinary engine.

use std::collections::BTreeSet;

use super::Catalysis;
use crate::find::{Finder, Outcome, Place};
use crate::identify::cells::{CellList, Corners};
use crate::{Loader, Options, Pattern, Rule};

type CellSet = BTreeSet<Place>;

fn load(input: &str, rule: &str) -> Pattern {
    Loader::new().rule(rule).load(input).unwrap().pattern
}

fn cells_of(pattern: &Pattern) -> CellSet {
    pattern.live_cells().unwrap().iter().map(|cell| [cell.x, cell.y]).collect()
}

fn border(cells: &CellSet) -> CellSet {
    let round = |&place: &Place| Corners { least: place, most: place }.grown(1).places();
    &cells.iter().flat_map(round).collect::<CellSet>() - cells
}

fn stands(catalyst: &CellSet, cells: &CellSet) -> bool {
    catalyst.is_subset(cells) && border(catalyst).is_disjoint(cells)
}

/// By the engines, which are tested against the plain board.
fn history(start: &CellSet, rule: &Rule, last: u32) -> Vec<CellSet> {
    let pattern = Pattern::from_cells(start.iter().map(|&[x, y]| (x, y)), rule).unwrap();
    pattern.generations().unwrap().take(last as usize + 1).map(|later| cells_of(&later.unwrap())).collect()
}

/// What the reaction becomes, if the catalysts do all that is asked.
fn outcome(reaction: &CellSet, catalysts: &[&CellSet], rule: &Rule, settings: &Catalysis) -> Option<CellSet> {
    let start: CellSet = catalysts.iter().copied().chain([reaction]).flatten().copied().collect();
    let together = history(&start, rule, settings.generations);
    let mut contacts = Vec::new();
    for &catalyst in catalysts {
        let without = history(&(&start - catalyst), rule, settings.last_return());
        let is_untouched = |time: &usize| together[*time] == &without[*time] | catalyst;
        let has_stood = |from: usize| {
            together[from..from + settings.stable as usize].iter().all(|cells| stands(catalyst, cells))
        };
        let first_gap = together.iter().position(|cells| !stands(catalyst, cells));
        let contact = (1..=settings.last_return() as usize).find(|time| !is_untouched(time))?;
        if first_gap.is_some_and(|gap| gap < contact)
            || !(contact..=settings.deadline(contact as u32) as usize).any(has_stood)
        {
            return None;
        }
        contacts.push(contact as u32);
    }
    let last = &together[together.len() - 1];
    let left = catalysts
        .iter()
        .filter(|catalyst| stands(catalyst, last))
        .fold(last.clone(), |left, catalyst| &left - catalyst);
    settings.contact.contains(contacts.iter().min()?).then_some(left)
}

/// Each orientation in each place that is near the reaction and not next to it.
fn placements(reaction: &CellSet, catalyst: &Pattern, reach: i64) -> Vec<CellSet> {
    let taken = reaction | &border(reaction);
    let corners = Corners { least: [-reach - 3; 2], most: [reach + 3; 2] };
    let mut all = Vec::new();
    for image in catalyst.orientations().unwrap() {
        let image = cells_of(&image);
        all.extend(
            corners.places().map(|[dx, dy]| image.iter().map(|[x, y]| [x + dx, y + dy]).collect::<CellSet>()),
        );
    }
    all.retain(|cells| cells.is_disjoint(&taken));
    all
}

fn found_outcomes(reaction: &Pattern, settings: &Catalysis, threads: usize) -> BTreeSet<CellSet> {
    let finder = Finder::catalysts(reaction, settings.clone()).count(usize::MAX);
    let patterns = finder.options(Options::new().threads(threads)).find().unwrap().patterns;
    let outcome_of = |pattern: &Pattern| {
        let added = CellList::from_places(cells_of(&(pattern - reaction))).clusters(1);
        let catalysts: Vec<CellSet> = added.iter().map(|cells| cells.places().collect()).collect();
        assert_eq!(catalysts.len(), settings.count as usize);
        outcome(&cells_of(reaction), &Vec::from_iter(&catalysts), reaction.rule(), settings).unwrap()
    };
    let outcomes: BTreeSet<_> = patterns.iter().map(outcome_of).collect();
    assert_eq!(outcomes.len(), patterns.len());
    outcomes
}

#[test]
fn one_catalyst_gives_every_outcome_that_brute_force_does() {
    let mut total = 0;
    for (rule, catalyst, recover, stable) in [
        ("Life", "2o$obo$2bo$2b2o!", 6, 8),
        ("Life", "2o$2o!", 8, 3),
        ("B36/S23", "2o$obo$bo!", 5, 6),
        ("B2n3/S23-q", "2o$2o!", 7, 8),
        ("B35/S023", "o!", 4, 5),
    ] {
        let [reaction, catalyst] = ["b2o$2o$bo!", catalyst].map(|input| load(input, rule));
        let settings = Catalysis::new(1)
            .with([catalyst.clone()])
            .contact(2..=12)
            .recover(recover)
            .stable(stable)
            .generations(26);
        let cells = cells_of(&reaction);
        let outcome_with = |placed: CellSet| outcome(&cells, &[&placed], reaction.rule(), &settings);
        let expected: BTreeSet<_> =
            placements(&cells, &catalyst, 7).into_iter().filter_map(outcome_with).collect();
        assert_eq!(found_outcomes(&reaction, &settings, 1), expected, "{rule}");
        total += expected.len();
    }
    assert!(total > 5, "{total}");
}

#[test]
fn two_catalysts_give_every_outcome_that_brute_force_does() {
    let [reaction, block] = ["5o!", "2o$2o!"].map(|input| load(input, "B36/S23"));
    let settings =
        Catalysis::new(2).with([block.clone()]).contact(1..=5).recover(5).stable(3).generations(14);
    let cells = cells_of(&reaction);
    let places = placements(&cells, &block, 5);
    let early = Corners { least: [0, 0], most: [4, 0] }.grown(4);
    let mut expected = BTreeSet::new();
    for (index, one) in places.iter().enumerate() {
        for other in places[..index].iter().filter(|other| border(one).is_disjoint(other)) {
            if one.iter().chain(other).any(|&place| early.contains(place)) {
                expected.extend(outcome(&cells, &[one, other], reaction.rule(), &settings));
            }
        }
    }
    assert!(expected.len() > 10);
    for threads in [1, 3] {
        assert_eq!(found_outcomes(&reaction, &settings, threads), expected);
    }
}

#[test]
fn two_blocks_make_the_queen_bee_a_shuttle() {
    let blocks = Catalysis::new(2).with([load("block", "Life")]).generations(100);
    let found = Finder::catalysts(&load("3bo$2bobo$bo3bo$2b3o$2o3b2o!", "Life"), blocks)
        .count(usize::MAX)
        .find()
        .unwrap();
    assert!(found.patterns.iter().any(|pattern| pattern.identify().unwrap().period == Some(30)));
}

#[test]
fn a_product_is_more_than_the_catalyst() {
    let [glider, eater] = ["glider", "eater 1"].map(|name| load(name, "Life"));
    let eating = Catalysis::new(1).with([eater.clone()]);
    assert_eq!(Finder::catalysts(&glider, eating.clone()).find().unwrap().outcome, Outcome::Found);
    assert_eq!(Finder::catalysts(&glider, eating.makes(&eater)).find().unwrap().outcome, Outcome::None);

    let herschel = load("herschel", "Life");
    for product in ["beehive", "pi-heptomino"] {
        let count = |settings| {
            Finder::catalysts(&herschel, settings).count(usize::MAX).find().unwrap().patterns.len()
        };
        let kept = count(Catalysis::new(1).makes(&load(product, "Life")));
        assert!(0 < kept && kept < count(Catalysis::new(1)), "{product}");
    }
}

#[test]
fn what_cannot_be_searched_is_refused() {
    let glider = load("glider", "Life");
    let one = || Catalysis::new(1);
    for settings in [
        Catalysis::new(0),
        one().with([glider.clone()]),
        one().stable(0),
        one().generations(10),
        one().generations(5000),
    ] {
        assert!(Finder::catalysts(&glider, settings).find().is_err());
    }
    for rule in ["B3/S23:T20,20", "B2/S", "/2/3"] {
        assert!(Finder::catalysts(&load("3o!", rule), one()).find().is_err(), "{rule}");
    }
}

#[test]
fn a_lack_of_memory_keeps_what_was_found() {
    let finder = Finder::catalysts(&load("herschel", "Life"), Catalysis::new(2)).count(usize::MAX);
    let finding = finder.options(Options::new().threads(1).memory(5 << 20)).find().unwrap();
    assert!(finding.patterns.len() > 10);
    assert_eq!(finding.failure.unwrap().kind(), crate::ErrorKind::OutOfMemory);
}
