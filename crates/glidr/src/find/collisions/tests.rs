//! Known counts, and the listing against brute force.

use std::collections::{BTreeMap, HashSet};

use super::*;
use crate::find::{Finder, Outcome};
use crate::pattern::Direction;

fn leaving(collisions: &[Collision], objects: &[(&str, u64)]) -> usize {
    let census = BTreeMap::from_iter(objects.iter().map(|&(apgcode, count)| (apgcode.to_string(), count)));
    collisions.iter().filter(|collision| collision.identity.census.as_ref() == Some(&census)).count()
}

#[test]
fn two_gliders_collide_in_71_ways_and_a_glider_hits_a_block_in_6() {
    let pairs = Collider::new(&Rule::default(), 2).collide().unwrap();
    assert_eq!([pairs.len(), leaving(&pairs, &[]), leaving(&pairs, &[("xs4_33", 1)])], [71, 28, 6]);
    let block = Pattern::load("block").unwrap().shift(100, -7).unwrap();
    let hits = Collider::with_target(&block, 1).collide().unwrap();
    assert_eq!([hits.len(), leaving(&hits, &[]), leaving(&hits, &[("xs4_33", 1)])], [6, 3, 1]);
    assert!(hits.iter().all(|hit| hit.pattern.intersection(&block).unwrap() == block));
}

/// The pattern when its parts first interact, in its canonical form, if they all do so within the window.
fn at_first_meeting(parts: &[Pattern], window: usize) -> Option<Pattern> {
    let cells =
        |pattern: &Pattern| pattern.live_cells().unwrap().into_iter().map(|cell| [cell.x, cell.y]).collect();
    let step = |cells: &std::collections::BTreeSet<_>| crate::find::plain_step(&Rule::default(), cells);
    let whole = Pattern::union_of(parts.iter().cloned()).unwrap();
    let mut alone: Vec<_> = parts.iter().map(cells).collect();
    let mut together = cells(&whole);
    let mut meetings = vec![None; parts.len()];
    for time in 0..48 {
        let next = step(&together);
        for (part, meeting) in alone.iter_mut().zip(&mut meetings) {
            let without = step(&(&together - part));
            *part = step(part);
            if meeting.is_none() && next != &without | part {
                *meeting = Some(time);
            }
        }
        together = next;
    }
    let meetings: Vec<usize> = meetings.into_iter().collect::<Option<_>>()?;
    let first = *meetings.iter().min()?;
    (first > 0 && meetings.iter().all(|&time| time <= first + window))
        .then(|| whole.advance(first).unwrap().canonical().unwrap())
}

#[test]
#[expect(clippy::mutable_key_type, reason = "what a pattern keeps for later is no part of its hash")]
fn random_salvos_at_a_blinker_are_listed_and_none_twice() {
    const WINDOW: u32 = 2;
    let blinker = Pattern::load("blinker").unwrap();
    let collisions = Collider::with_target(&blinker, 2).window(WINDOW).collide().unwrap();
    let mut listed = HashSet::new();
    for Collision { pattern, .. } in &collisions {
        assert_eq!(pattern.intersection(&blinker).unwrap(), blinker);
        assert!(listed.insert(pattern.canonical().unwrap()));
    }
    // Somewhere in its first generations, each passes through the moment of its first meeting.
    let early = |pattern: &Pattern| {
        Vec::from_iter(
            pattern.generations().unwrap().take(12).map(|later| later.unwrap().canonical().unwrap()),
        )
    };
    let moments: HashSet<Pattern> = listed.iter().flat_map(early).collect();

    let mut random = fastrand::Rng::with_seed(1);
    let mut compared = 0;
    for _ in 0..600 {
        let mut glider =
            || Pattern::glider(Direction::ALL[random.usize(..4)], random.i32(-5..6), random.i32(-32..-26));
        let parts = [blinker.clone(), glider(), glider()];
        let comes_from_afar = || {
            Pattern::union_of(parts.clone())
                .and_then(|whole| whole.rewind(100))
                .is_ok_and(|whole| whole.population() == 13u32.into())
        };
        if let Some(moment) = at_first_meeting(&parts, WINDOW as usize).filter(|_| comes_from_afar()) {
            assert!(moments.contains(&moment), "{}", moment.to_rle().unwrap());
            compared += 1;
        }
    }
    assert!(compared > 20, "{compared}");
}

#[test]
fn a_synthesis_has_the_fewest_gliders_and_leaves_the_object_in_its_place() {
    for (name, gliders) in [("glider", 1u32), ("pond", 2), ("tub", 3)] {
        let object = Pattern::load(name).unwrap().shift(50, 60).unwrap();
        let synthesis = &Finder::synthesis(&object).find().unwrap().patterns[0];
        assert_eq!(synthesis.population(), (5 * gliders).into());
        assert!(name == "glider" || synthesis.advance(2000).unwrap() == object, "{name}");
    }
    let by_two = Finder::synthesis(&Pattern::load("tub").unwrap()).gliders(2).find().unwrap();
    assert_eq!(by_two.outcome, Outcome::None);
}

#[test]
fn what_cannot_collide_is_refused() {
    let refusal = |collider: Collider| collider.collide().unwrap_err().to_string();
    assert!(refusal(Collider::new(&"B2/S".parse().unwrap(), 2)).contains("does not fly"));
    assert!(refusal(Collider::new(&Rule::default(), 1)).contains("from 2"));
    assert!(
        refusal(Collider::with_target(&Pattern::load("acorn").unwrap(), 1)).contains("must be a still life")
    );
}
