//! What is known about famous patterns.

use glidr::{Bounds, Pattern};

fn after(name: &str, generations: u64) -> Pattern {
    Pattern::load(name).unwrap().advance(generations).unwrap()
}

fn cells(pattern: &Pattern) -> Vec<u8> {
    let Bounds { x, y, width, height, .. } = pattern.bounds().unwrap();
    pattern.states(&x, &y, width.try_into().unwrap(), height.try_into().unwrap()).unwrap()
}

#[test]
fn methuselahs_end_with_their_known_populations() {
    for (name, lifespan, population) in
        [("r-pentomino", 1103, 116u32), ("acorn", 5206, 633), ("lidka", 29_055, 1625), ("diehard", 130, 0)]
    {
        assert_eq!(after(name, lifespan).population(), population.into(), "{name}");
    }
    assert!(after("diehard", 129).bounds().is_some());
}

#[test]
fn oscillators_and_spaceships_have_their_periods_and_speeds() {
    for (name, period, dx, dy) in [
        ("block", 1, 0, 0),
        ("blinker", 2, 0, 0),
        ("pulsar", 3, 0, 0),
        ("pentadecathlon", 15, 0, 0),
        ("glider", 4, 1, 1),
        ("lwss", 4, -2, 0),
    ] {
        let start = cells(&after(name, 0));
        let moved = |generations| after(name, generations).bounds().map(|bounds| (bounds.x, bounds.y));
        assert_eq!(
            (1..20).find(|&n| cells(&after(name, n)) == start && (n % 2 == 0 || moved(n) == moved(0))),
            Some(period),
            "{name}"
        );
        assert_eq!(moved(period), Some((dx.into(), dy.into())), "{name}");
    }
}

#[test]
fn the_gosper_gun_adds_a_glider_every_thirty_generations() {
    assert_eq!(after("Gosper glider gun", 30_000).population(), (36 + 5 * 1000u32).into());
}
