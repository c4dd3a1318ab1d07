//! The batch engine against the other engines, which are tested against the plain board.

use num_bigint::BigUint;

use super::*;
use crate::pattern::Cells;
use crate::{Loader, Options, Pattern, Rule};

const GLIDER_CELLS: u64 = 5;

fn pattern_in(batch: &SoupBatch, slot: usize, like: &Pattern) -> Pattern {
    let cells = Cells::Rows(Default::default(), batch.rows(slot));
    Pattern::new(cells, like.rule().clone(), BigUint::ZERO, like.notes().clone())
}

fn load(batch: &mut SoupBatch, slot: usize, soup: &Pattern) {
    let corner = [(-50).into(), (-50).into()];
    batch.load(slot, &soup.cells().region(&corner, [100; 2]).moved([-50; 2]));
}

/// Checks each soup when it overflows, or else at the end. Returns how many overflowed.
fn run_and_compare(batch: &mut SoupBatch, soups: &[Pattern], context: &str) -> usize {
    const GENERATIONS: u64 = 800;
    let compare = |batch: &SoupBatch, slot: usize, time: u64| {
        let expected = soups[slot].advance(time).unwrap();
        assert!(pattern_in(batch, slot, &soups[slot]) == expected, "{context}");
        assert_eq!(expected.population(), batch.population(slot).into(), "{context}");
    };
    for (slot, soup) in soups.iter().enumerate() {
        load(batch, slot, soup);
    }
    let mut running = Vec::from_iter(0..SLOTS);
    let mut generations_left = GENERATIONS;
    while let Some(overflow) = batch.advance(generations_left) {
        generations_left = overflow.generations_left;
        compare(batch, overflow.slot, GENERATIONS - generations_left);
        batch.clear(overflow.slot);
        running.retain(|&slot| slot != overflow.slot);
    }
    for &slot in &running {
        compare(batch, slot, GENERATIONS);
    }
    SLOTS - running.len()
}

#[test]
fn soups_grow_as_on_the_plane_until_they_reach_the_rim() {
    let mut overflows = 0;
    for rule in ["B3/S23", "B36/S23", "B2/S", "B3/S2-i34q", "B013468/S02", "B2/S34H"] {
        let inputs = ["soup:a", "soup:D8_1:b", "soup:C2_4:c", "xq4_6frc"];
        let soups = inputs.map(|input| Loader::new().rule(rule).parse(input).unwrap().pattern);
        for (name, level) in glidr_kernel::levels() {
            let mut setup = Setup::new(soups[0].rule(), &Options::new()).unwrap();
            setup.kernel = soups[0].rule().kernel_for(level).into();
            let mut batch = SoupBatch::new(&setup).unwrap();
            // The second round finds the slots used.
            for soups in soups.windows(SLOTS) {
                overflows += run_and_compare(&mut batch, soups, &format!("{rule} with {name}"));
            }
        }
    }
    assert!(overflows > 0);
}

/// Runs a pattern for up to 2,000 generations, checks that only whole gliders are missing, and counts them.
fn gliders_removed(batch: &mut SoupBatch, slot: usize, start: &Pattern) -> u64 {
    load(batch, slot, start);
    let mut time = 0;
    let mut removed = 0;
    while time < 2000 && batch.advance(2).is_none() {
        time += 2;
        batch.remove_escaped_gliders(|own_slot, _| removed += u64::from(own_slot == slot));
    }
    let whole = start.advance(time).unwrap();
    let missing = whole.symmetric_difference(&pattern_in(batch, slot, start)).unwrap();
    let expected = BigUint::from(GLIDER_CELLS * removed);
    assert_eq!(missing.population(), expected, "{start:?}");
    assert_eq!(missing.advance(100).unwrap().population(), expected, "{start:?}");
    batch.clear(slot);
    removed
}

fn batch_for_life() -> SoupBatch {
    SoupBatch::new(&Setup::new(&Rule::default(), &Options::new()).unwrap()).unwrap()
}

#[test]
fn soups_lose_their_escaped_gliders_and_nothing_else() {
    let mut batch = batch_for_life();
    let mut removed = 0;
    for seed in 0..300 {
        let soup = Pattern::load(format!("soup:escape{seed}")).unwrap();
        removed += gliders_removed(&mut batch, seed % SLOTS, &soup);
    }
    assert!(removed > 300);
}

#[test]
fn gliders_abreast_leave_together_unless_they_collide() {
    let mut batch = batch_for_life();
    let glider = Pattern::load("glider").unwrap();
    let pair = |phase: u64, dx: i64, dy: i64| {
        let second = glider.advance(phase).unwrap().shift(dx, dy).unwrap();
        // On each side of the line between two columns.
        glider.union(&second).unwrap().shift(19, 0).unwrap()
    };
    assert_eq!(gliders_removed(&mut batch, 0, &pair(0, 20, -20)), 2);
    for phase in 0..4 {
        for dx in 3..=9 {
            for dy in -9..=9 {
                gliders_removed(&mut batch, 1, &pair(phase, dx, dy));
            }
        }
    }
}
