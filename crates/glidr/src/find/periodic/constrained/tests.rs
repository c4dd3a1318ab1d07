//! Each constraint against brute force in tiny rooms: what is found obeys it, and "none" is true.

use std::collections::BTreeSet;

use proptest::prelude::*;

use super::*;
use crate::find::Place;
use crate::find::periodic::question::Limits;
use crate::find::periodic::tests::lively_rule;
use crate::find::tests::all_patterns;
use crate::find::{Finder, Motion, Outcome, Template, WantedSymmetry, plain_step};
use crate::identify::cells::{CellList, Corners};
use crate::identify::symmetry::SymmetryGroup;
use crate::pattern::Pattern;
use crate::pattern::tests::seeded;
use crate::rule::{SQUARE, transformed};
use crate::{Options, Rule, Symmetry};

const LONGEST_PERIOD: usize = 4;
const MOTIONS: [[usize; 2]; 4] = [[0, 0], [0, 1], [0, 2], [1, 1]];

/// One period of something that repeats, and its displacement.
struct Repeating(Vec<CellList>, Place);

impl Repeating {
    fn from(start: &BTreeSet<Place>, rule: &Rule) -> Option<Self> {
        let mut phases = vec![CellList::from_places(start.iter().copied())];
        let mut cells = start.clone();
        while phases.len() <= LONGEST_PERIOD && !cells.is_empty() {
            cells = plain_step(rule, &cells);
            let next = CellList::from_places(cells.iter().copied());
            if let Some(displacement) = next.shift_from(&phases[0]) {
                return Some(Self(phases, displacement));
            }
            phases.push(next);
        }
        None
    }

    fn of(pattern: &Pattern) -> Self {
        Self::from(
            &pattern.live_cells().unwrap().iter().map(|cell| [cell.x, cell.y]).collect(),
            pattern.rule(),
        )
        .unwrap()
    }

    fn least_population(&self) -> usize {
        self.0.iter().map(|phase| phase.len()).min().unwrap()
    }

    fn has(&self, symmetry: Symmetry) -> bool {
        let Corners { least, most } = self.0[0].corners();
        let centre = [0, 1].map(|axis| least[axis] + most[axis]);
        let keeps = |group: &SymmetryGroup| {
            group.transforms.iter().all(|&each| self.0[0].transformed(each) == self.0[0].clone().at_origin())
        };
        SymmetryGroup::orientations_of(symmetry)
            .unwrap()
            .iter()
            .any(|group| group.can_have_centre(centre) && keeps(group))
    }

    fn glides(&self) -> bool {
        let later = self.0[self.0.len() / 2].clone().at_origin();
        let is_glide =
            |&flip: &_| transformed(flip, self.1) == self.1 && self.0[0].transformed(flip) == later;
        self.0.len().is_multiple_of(2) && SQUARE[4..].iter().any(is_glide)
    }
}

/// Compares the outcome with whether any of `all` is wanted. A question that is refused must have no answer.
fn compare(finder: Finder, all: &[&Repeating], is_wanted: impl Fn(&Repeating) -> bool) {
    let exists = all.iter().any(|each| is_wanted(each));
    match finder.clone().options(Options::new().threads(1)).find() {
        Ok(finding) => {
            assert_eq!(finding.outcome, if exists { Outcome::Found } else { Outcome::None }, "{finder:?}");
            assert!(finding.patterns.iter().all(|pattern| is_wanted(&Repeating::of(pattern))), "{finder:?}");
        }
        Err(error) => assert!(!exists, "{finder:?}: {error}"),
    }
}

proptest! {
    #![proptest_config(seeded(5))]

    #[test]
    fn a_box_has_just_the_symmetries_and_populations_that_brute_force_finds(rule in lively_rule(), is_wide: bool) {
        let size = if is_wide { [4, 3] } else { [3, 4] };
        let mut all: Vec<_> = all_patterns([0, 0], size).filter_map(|start| Repeating::from(&start, &rule)).collect();
        all.retain(|Repeating(phases, _)| phases.iter().flat_map(CellList::places).all(|place| Corners::of_size(size).contains(place)));
        for (period, [dx, dy]) in (1..=LONGEST_PERIOD).flat_map(|period| MOTIONS.map(|way| (period, way))) {
            let moving: Vec<_> = all.iter().filter(|each| each.0.len() == period && each.1.map(|step| step.unsigned_abs() as usize) == [dx, dy]).collect();
            let finder = || Finder::spaceship(&rule, Motion { period, dx, dy }).size(size[0] as u32, size[1] as u32);
            for symmetry in Symmetry::names().take(16).skip(1).map(|name| name.parse().unwrap()) {
                compare(finder().symmetry(symmetry), &moving, |each| each.has(symmetry));
            }
            for most in [2, 3, 5] {
                compare(finder().max_population(most), &moving, |each| each.least_population() <= most as usize);
            }
            compare(finder().symmetry(WantedSymmetry::Glide), &moving, |each| each.1 != [0, 0] && each.glides());
        }
    }

    #[test]
    fn a_picture_has_just_the_patterns_that_brute_force_finds(rule in lively_rule(), picture in "([?.]\\?[?O]\n){3}") {
        let like: Template = picture.parse().unwrap();
        let agrees = |cells: &CellList| {
            let is_alive = |place| cells.places().any(|cell| cell == place);
            cells.places().chain(like.places()).all(|place| like.state_at(place).is_none_or(|state| state == is_alive(place)))
        };
        let all: Vec<_> = all_patterns([0, 0], [3, 3]).filter_map(|start| Repeating::from(&start, &rule)).collect();
        for (period, [dx, dy]) in (1..=LONGEST_PERIOD).flat_map(|period| MOTIONS.map(|way| (period, way))) {
            let goes_so = |each: &&Repeating| [[dx, dy], [dy, dx]].contains(&each.1.map(|step| step.unsigned_abs() as usize));
            let moving: Vec<_> = all.iter().filter(|each| each.0.len() == period).filter(goes_so).collect();
            let finder = || Finder::spaceship(&rule, Motion { period, dx, dy }).like(&like);
            compare(finder(), &moving, |each| agrees(&each.0[0]));
            compare(finder().max_population(3), &moving, |each| agrees(&each.0[0]) && each.least_population() <= 3);
        }
    }
}

/// Whether the search by cells finds a pattern when it is left alone.
fn is_found_by_cells(rule: &Rule, motion: Motion, [width, height]: [u32; 2], most_cells: usize) -> bool {
    let limits = Limits { width: Some(width), height: Some(height), ..Limits::default() };
    let question = Question::new(rule, motion, limits).unwrap();
    let constraints = Constraints { most_cells: Some(most_cells), ..Constraints::default() };
    let mut search = CellSearch::new(&question, &constraints).unwrap();
    loop {
        match search.take_turn(&mut 0, &mut || true).unwrap() {
            TurnEnd::Unfinished => {}
            end => return matches!(end, TurnEnd::Found(_)),
        }
    }
}

proptest! {
    #![proptest_config(seeded(8))]

    /// The boxes are long enough for a stable top to be met twice.
    #[test]
    fn the_search_by_cells_agrees_with_the_solver_on_each_population(rule in lively_rule()) {
        for (period, dx, dy) in [(1, 0, 0), (2, 0, 0), (3, 0, 0), (2, 0, 1), (4, 1, 1)] {
            let motion = Motion { period, dx, dy };
            for (most, [width, height]) in (1..10).zip([[3, 7], [6, 3]].into_iter().cycle()) {
                // Only the solver is asked for more than one.
                let finder = Finder::spaceship(&rule, motion).size(width, height).max_population(most).count(2);
                let exists = finder.options(Options::new().threads(1)).find().unwrap().outcome == Outcome::Found;
                assert_eq!(is_found_by_cells(&rule, motion, [width, height], most as usize), exists, "{motion} {most}");
            }
        }
    }
}

#[test]
fn the_caterer_is_the_smallest_oscillator_of_period_3_in_its_box() {
    let is_found = |most| is_found_by_cells(&Rule::default(), Motion::new(3, 0, 0), [6, 9], most);
    assert!(is_found(12) && !is_found(11));
}

#[test]
fn the_famous_ones_are_found_by_their_symmetries() {
    let life = Rule::default();
    let name = |finder: Finder| {
        finder.options(Options::new().threads(1)).find().unwrap().patterns[0].identify().unwrap().name
    };
    assert_eq!(
        name(Finder::spaceship(&life, Motion::new(4, 1, 1)).symmetry(WantedSymmetry::Glide)),
        Some("glider")
    );
    assert_eq!(
        name(
            Finder::spaceship(&life, Motion::new(4, 0, 2)).symmetry(WantedSymmetry::Glide).max_population(9)
        ),
        Some("lightweight spaceship")
    );
    assert_eq!(
        name(Finder::oscillator(&life, 5).size(8, 8).symmetry("D8_4".parse::<Symmetry>().unwrap())),
        Some("octagon 2")
    );
}

#[test]
fn a_mirror_lies_where_it_would_with_no_limit_on_the_population() {
    for width in 3..=6 {
        let finder = Finder::oscillator(&Rule::default(), 2).size(width, 4).mirrored();
        assert_eq!(finder.find().unwrap().outcome, finder.max_population(99).find().unwrap().outcome);
    }
}
