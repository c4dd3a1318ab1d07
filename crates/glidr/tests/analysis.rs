//! What identify and search must say about patterns whose facts are known.

use glidr::{Identifier, Identity, Kind, Loader, Options, Pattern, Rule, Search};

fn identify(input: &str, rule: &str) -> Identity {
    Identifier::new()
        .time(std::time::Duration::MAX)
        .generations(40_000)
        .identify(&Loader::new().rule(rule).load(input).unwrap().pattern)
        .unwrap()
}

fn census(identity: &Identity) -> String {
    identity
        .census
        .iter()
        .flatten()
        .map(|(code, count)| format!("{count} {code}"))
        .collect::<Vec<_>>()
        .join(", ")
}

#[test]
fn periodic_patterns_have_their_speed_heat_and_symmetry() {
    let glider = identify("glider", "Life");
    assert_eq!((glider.kind, glider.displacement, glider.heat), (Kind::Spaceship, Some([1, 1]), Some(4.0)));
    let speeds = ["glider", "hwss", "loafer"].map(|name| identify(name, "Life").speed().unwrap());
    assert_eq!(speeds, ["c/4 diagonal", "c/2 orthogonal", "c/7 orthogonal"]);
    let pulsar = identify("pulsar", "Life");
    assert_eq!(
        (pulsar.period, pulsar.symmetry, pulsar.heat.map(f64::round)),
        (Some(3), Some("D8_1"), Some(43.0))
    );
    assert_eq!(identify("xs0_0", "Life").kind, Kind::Empty);
}

#[test]
fn lifespans_are_exact() {
    for (name, lifespan, population) in [
        ("r-pentomino", 1103, 116u32),
        ("acorn", 5206, 633),
        ("b-heptomino", 148, 28),
        ("pi-heptomino", 173, 55),
        ("thunderbird", 243, 46),
        ("herschel", 128, 24),
        ("2o$o!", 1, 4),
    ] {
        let identity = identify(name, "Life");
        assert_eq!(
            (identity.kind, identity.lifespan, identity.outcome.population()),
            (Kind::Settles, Some(lifespan), population.into()),
            "{name}"
        );
    }
    let diehard = identify("diehard", "Life");
    assert_eq!((diehard.kind, diehard.lifespan, diehard.name), (Kind::Dies, Some(130), Some("diehard")));
}

#[test]
fn objects_are_separated_as_in_catagolue() {
    for (input, expected) in [
        ("2ob2o$2ob2o!", "2 xs4_33"),
        ("2b3o2$o5bo$o5bo$o5bo2$2b3o!", "4 xp2_7"),
        ("aircraft carrier", "1 xs6_39c"),
        ("block on table", "1 xs10_32qr"),
        ("bo4bo$2bo4bo$3o2b3o!", "2 xq4_153"),
        ("bo2bo$o$o3bo$4o5$4o$o3bo$o$bo2bo!", "2 xq4_6frc"),
    ] {
        assert_eq!(census(&identify(input, "Life")), expected, "{input}");
    }
    let split_pentadecathlon = Pattern::load("pentadecathlon").unwrap();
    for generation in 0..15 {
        assert_eq!(
            census(&split_pentadecathlon.advance(generation).unwrap().identify().unwrap()),
            "1 xp15_4r4z4r4"
        );
    }
}

#[test]
fn a_glider_that_will_hit_something_has_not_settled() {
    let identity = identify("bo$2bo$3o498$500b2o$500b2o!", "Life");
    assert!(identity.lifespan.unwrap() > 1980, "{identity:?}");
}

#[test]
fn guns_and_puffers_grow_unless_their_stream_is_stopped() {
    for (name, period) in [("gosper-gun", 30), ("simkin-gun", 120), ("ten-cell infinite growth", 288)] {
        let identity = identify(name, "Life");
        assert_eq!((identity.kind, identity.period), (Kind::Grows, Some(period)), "{name}");
    }
    // This eater stands far down the gun's lane, where it ends the growth.
    let gun =
        "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o";
    let eaten = |x: u32| identify(&format!("{gun}300${x}b2o${x}bobo${}bo${}b2o!", x + 2, x + 2), "Life");
    assert!(
        (318..326).map(eaten).any(|identity| (identity.kind, identity.period) == (Kind::Settles, Some(30))
            && identity.lifespan > Some(1000))
    );
}

#[test]
fn a_spent_budget_is_unknown() {
    let identity = Identifier::new().generations(1000).identify(&Pattern::load("acorn").unwrap()).unwrap();
    assert_eq!((identity.kind, identity.generations, identity.lifespan), (Kind::Unknown, 1000, None));
}

#[test]
fn other_rules_and_bounded_grids() {
    for (input, rule, kind, period) in [
        ("glider", "B3/S23:T20,20", Kind::Spaceship, 4),
        ("glider", "B3/S23:P20,20", Kind::Settles, 1),
        ("glider", "B3/S23:K20*,20", Kind::Oscillator, 160),
        ("glider", "AntiLife", Kind::Spaceship, 4),
        ("glider", "R1,C2,S2-3,B3", Kind::Spaceship, 4),
        ("o!", "B0/S", Kind::Oscillator, 2),
        ("2A$2B!", "Brian's Brain", Kind::Spaceship, 1),
        ("blinker", "LifeHistory", Kind::Settles, 2),
    ] {
        let identity = identify(input, rule);
        assert_eq!((identity.kind, identity.period), (kind, Some(period)), "{rule}");
    }
    assert_eq!(census(&identify("#CXRLE Pos=-5,0\no8bo$o8bo!", "B3/S23:T10,10")), "1 xs4_33");
}

/// Search and identify settle soups by different roads.
#[test]
fn a_search_agrees_with_identify_on_any_number_of_threads() {
    for (rule, symmetry, soups) in [
        ("Life", "C1", 150),
        ("Life", "D4_+2", 20),
        ("B36/S23", "C2_1", 20),
        ("B3/S2-i34q", "C1", 20),
        ("R2,C2,S5-8,B7-8", "C1", 10),
    ] {
        let search = |threads| {
            Search::new(
                "k_test",
                &rule.parse::<Rule>().unwrap(),
                symmetry.parse().unwrap(),
                &Options::new().threads(threads),
            )
            .unwrap()
            .run(0..soups)
            .unwrap()
        };
        let (found, mut expected, mut lifespans) = (search(3), std::collections::BTreeMap::new(), Vec::new());
        assert_eq!(found, search(1));
        for seed in
            (0..soups).map(|soup| format!("k_test{soup}")).filter(|seed| !found.unsettled().contains(seed))
        {
            let identity = identify(&format!("soup:{symmetry}:{seed}"), rule);
            identity
                .census
                .unwrap()
                .into_iter()
                .for_each(|(code, count)| *expected.entry(code).or_insert(0) += count);
            lifespans.push(identity.lifespan.unwrap());
        }
        assert_eq!(
            found
                .counts()
                .into_iter()
                .map(|(code, count)| (code.to_owned(), count))
                .collect::<std::collections::BTreeMap<_, _>>(),
            expected,
            "{rule}"
        );
        lifespans.sort_by(|a, b| b.cmp(a));
        lifespans.truncate(10);
        assert_eq!(
            found.longest_lived().into_iter().map(|(_, lifespan)| lifespan).collect::<Vec<_>>(),
            lifespans,
            "{rule}"
        );
    }
}

#[test]
fn soups_that_explode_are_kept_and_none_is_counted_twice() {
    let mut search =
        Search::new("k", &"Seeds".parse().unwrap(), Default::default(), &Options::new()).unwrap();
    let mut census = search.run(4..6).unwrap();
    assert_eq!((census.soups(), census.unsettled()), (2, vec!["k4".into(), "k5".into()]));
    assert!(census.merge(&census.clone()).unwrap_err().to_string().contains("twice"));
}

#[test]
fn catagolues_test_soup_makes_its_oscillator() {
    let ash = Pattern::load("soup:n_GcpqZ62YqD3310086454").unwrap().advance(1000).unwrap();
    assert_eq!(ash.identify().unwrap().apgcode.unwrap(), "xp46_033y133zzzckgsxsgkczydciczy4ccy0222");
}
