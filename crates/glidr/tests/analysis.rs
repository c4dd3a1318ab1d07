//! What identify and search must say about patterns whose facts are known.

use std::collections::BTreeMap;
use std::time::Duration;

use glidr::{Census, Growth, Identifier, Identity, Kind, Limit, Loader, Options, Pattern, Search, Symmetry};

const GOSPER_GUN: &str =
    "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o";

/// With no limit of time, so that a busy machine gives the same answers.
fn identifier() -> Identifier {
    Identifier::new().time(Duration::MAX).generations(40_000)
}

fn load(input: &str, rule: &str) -> Pattern {
    Loader::new().rule(rule).load(input).unwrap().pattern
}

fn identify(input: &str, rule: &str) -> Identity {
    identifier().identify(&load(input, rule)).unwrap()
}

fn census_in_words(identity: &Identity) -> String {
    in_words(&identity.census)
}

fn in_words(counts: &Option<BTreeMap<String, u64>>) -> String {
    let entries = counts.iter().flatten().map(|(apgcode, count)| format!("{count} {apgcode}"));
    entries.collect::<Vec<_>>().join(", ")
}

#[test]
fn periodic_patterns_have_their_speed_heat_and_symmetry() {
    let glider = identify("glider", "Life");
    assert_eq!(glider.kind, Kind::Spaceship);
    assert_eq!(glider.displacement, Some([1, 1]));
    assert_eq!(glider.heat, Some(4.0));

    let speeds = ["glider", "hwss", "loafer"].map(|name| identify(name, "Life").speed().unwrap());
    assert_eq!(speeds, ["c/4 diagonal", "c/2 orthogonal", "c/7 orthogonal"]);

    let pulsar = identify("pulsar", "Life");
    assert_eq!(pulsar.period, Some(3));
    assert_eq!(pulsar.symmetry, Some("D8_1"));
    assert_eq!(pulsar.heat.map(f64::round), Some(43.0));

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
        assert_eq!(identity.kind, Kind::Settles, "{name}");
        assert_eq!(identity.lifespan, Some(lifespan), "{name}");
        assert_eq!(identity.outcome.population(), population.into(), "{name}");
    }
    let diehard = identify("diehard", "Life");
    assert_eq!(diehard.kind, Kind::Dies);
    assert_eq!(diehard.lifespan, Some(130));
    assert_eq!(diehard.name, Some("diehard"));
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
        assert_eq!(census_in_words(&identify(input, "Life")), expected, "{input}");
    }
    // In some phases it is in two pieces.
    let pentadecathlon = Pattern::load("pentadecathlon").unwrap();
    for generation in 0..15 {
        let identity = pentadecathlon.advance(generation).unwrap().identify().unwrap();
        assert_eq!(census_in_words(&identity), "1 xp15_4r4z4r4");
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
        assert_eq!(identity.kind, Kind::Grows, "{name}");
        assert_eq!(identity.period, Some(period), "{name}");
    }
    // At one of these places the eater stands in the gun's lane, far down, and ends the growth.
    let with_eater_at = |x: u32| {
        let tail = x + 2;
        identify(&format!("{GOSPER_GUN}300${x}b2o${x}bobo${tail}bo${tail}b2o!"), "Life")
    };
    let is_stopped_late = |identity: Identity| {
        identity.kind == Kind::Settles && identity.period == Some(30) && identity.lifespan > Some(1000)
    };
    assert!((318..326).map(with_eater_at).any(is_stopped_late));
}

#[test]
fn growth_is_told_apart() {
    for (name, growth, period, products) in [
        ("gosper-gun", Growth::Gun, 30, "1 xq4_153"),
        ("p44 MWSS gun", Growth::Gun, 44, "1 xq4_27dee6"),
        // One of its spare streams builds a boat, and the next glider takes it away.
        ("p256 gun", Growth::Gun, 512, "2 xq4_153"),
        ("space rake", Growth::Rake, 20, "1 xq4_153"),
        ("BLSE", Growth::Puffer, 288, "8 xs4_33"),
        ("blinker puffer", Growth::Puffer, 8, "1 xp2_7"),
        ("tubstretcher", Growth::Stretcher, 4, ""),
    ] {
        let identity = identify(name, "Life");
        assert_eq!((identity.growth, identity.period), (Some(growth), Some(period)), "{name}");
        assert_eq!(in_words(&identity.products), products, "{name}");
    }
    assert_eq!(identify("GPSE", "Life").apgcode.unwrap(), "yl384_1_59_7aeb1999980c43b4945fb7fcdb023326");
    assert_eq!(identify("Max", "Life").growth, Some(Growth::Quadratic));
    assert_eq!(identify("soup:k_user136", "HighLife").growth, Some(Growth::Replicator));
}

#[test]
fn a_bystander_changes_neither_the_period_of_a_gun_nor_its_code() {
    let gun = load("gosper-gun", "Life");
    for bystander in ["Kok's galaxy", "beacon", "Gabriel's p138"] {
        let both = gun.union(&load(bystander, "Life").shift(-60, 0).unwrap()).unwrap();
        let identity = identifier().identify(&both).unwrap();
        assert_eq!(identity.period, Some(30), "{bystander}");
        assert_eq!(identity.apgcode, identify("gosper-gun", "Life").apgcode, "{bystander}");
    }
}

/// The figures are those of LifeWiki's infoboxes.
#[test]
fn an_oscillator_has_the_figures_of_its_infobox() {
    let pulsar = identify("pulsar", "Life");
    assert_eq!(pulsar.population_range, Some([48, 72]));
    let figures = pulsar.oscillation.unwrap();
    assert_eq!((figures.size, figures.rotor, figures.stator), ([15, 15], 64, 24));

    let blinker = identify("blinker", "Life");
    assert_eq!(blinker.modulus, Some(1));
    assert_eq!(blinker.oscillation.unwrap().volatility, 0.8);
    assert_eq!(blinker.rule_range.unwrap()[0], "B3i/S2i");
    assert_eq!(identify("glider", "Life").modulus, Some(2));

    let two_periods = load("blinker", "Life").union(&load("pulsar", "Life").shift(9, 9).unwrap()).unwrap();
    let figures = identifier().identify(&two_periods).unwrap().oscillation.unwrap();
    assert_eq!((figures.rotor, figures.strict_volatility), (68, 0.0));
}

#[test]
fn a_pattern_evolves_alike_at_both_ends_of_its_range_of_rules() {
    for name in ["glider", "pentadecathlon", "loafer"] {
        let life = identify(name, "Life");
        for rule in life.rule_range.as_ref().unwrap() {
            assert_eq!(identify(name, rule).apgcode, life.apgcode, "{name} in {rule}");
        }
    }
}

#[test]
fn a_history_pattern_is_its_live_cells_but_keeps_its_marks() {
    let identity = identify("r-pentomino", "LifeHistory");
    assert_eq!((identity.lifespan, identity.final_population), (Some(1103), Some(116)));
    assert!(identity.outcome == load("r-pentomino", "LifeHistory").advance(1103).unwrap());
}

#[test]
fn a_spent_budget_is_unknown() {
    let identity = identifier().generations(1000).identify(&load("acorn", "Life")).unwrap();
    assert_eq!(identity.kind, Kind::Unknown);
    assert_eq!(identity.generations, 1000);
    assert_eq!(identity.limit, Some(Limit::Generations));
    assert_eq!(
        identifier().time(Duration::ZERO).identify(&load("acorn", "Life")).unwrap().limit,
        Some(Limit::Time)
    );
    assert_eq!(identity.lifespan, None);
}

/// The last calls come after the last generation: in the far jump, or in the search for the lifespan.
#[test]
fn identify_can_be_stopped_in_its_last_phase() {
    // A small pattern that settles has no last phase, so this B-heptomino has a far blinker.
    let wide = "ob2o500b3o$3o$bo!";
    for (name, rule) in [("gosper-gun", "Life"), (wide, "Life"), ("glider", "B3/S23:P20,20")] {
        let pattern = load(name, rule);
        let whole = identifier().identify(&pattern).unwrap();
        assert_ne!(whole.kind, Kind::Unknown, "{name}");

        let mut calls_at_the_end = 0;
        let go_on = |generations| {
            calls_at_the_end += u32::from(generations + 1 >= whole.generations);
            calls_at_the_end < 2
        };
        let stopped = identifier().identify_while(&pattern, go_on).unwrap();
        assert_eq!(stopped.kind, Kind::Unknown, "{name}");
        assert_eq!(stopped.generations, whole.generations, "{name}");
        assert_eq!(stopped.census, None, "{name}");
        assert!(stopped.outcome == pattern.advance(whole.generations).unwrap(), "{name}");
    }
}

#[test]
fn running_out_of_memory_is_unknown() {
    let within = |bytes: usize| identifier().options(Options::new().memory(bytes));
    let explosion = load("soup:a", "Seeds");
    for bytes in [0, 1 << 17] {
        let identity = within(bytes).identify(&explosion).unwrap();
        assert_eq!(identity.kind, Kind::Unknown);
        assert_eq!(identity.limit, Some(Limit::Memory));
    }
}

/// The glider needs 400,000 generations to reach the wall, and hardly any memory but for its history.
#[test]
fn the_history_counts_as_memory() {
    let glider = load("bo$2bo$3o!", "B3/S23:P0,200000");
    let identifier = identifier().generations(400_000).options(Options::new().memory(1 << 19));
    let identity = identifier.identify(&glider).unwrap();
    assert_eq!(identity.kind, Kind::Unknown);
    assert!((1000..1 << 16).contains(&identity.generations), "{}", identity.generations);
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
        ("blinker", "LifeHistory", Kind::Oscillator, 2),
    ] {
        let identity = identify(input, rule);
        assert_eq!(identity.kind, kind, "{rule}");
        assert_eq!(identity.period, Some(period), "{rule}");
    }
    let across_the_seam = identify("#CXRLE Pos=-5,0\no8bo$o8bo!", "B3/S23:T10,10");
    assert_eq!(census_in_words(&across_the_seam), "1 xs4_33");
}

fn search(rule: &str, symmetry: &str, soups: u64, threads: usize) -> Census {
    let options = Options::new().threads(threads);
    let search = Search::new("k_test", &rule.parse().unwrap(), symmetry.parse().unwrap(), &options);
    search.unwrap().run(0..soups).unwrap()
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
        ("23/3/4", "C1", 20),
        ("B2/S34H", "C6", 10),
        ("B3678/S34678", "i8x32", 5),
    ] {
        let found = search(rule, symmetry, soups, 3);
        assert_eq!(found, search(rule, symmetry, soups, 1));

        let mut counts = BTreeMap::new();
        let mut lifespans = Vec::new();
        for seed in (0..soups).map(|soup| format!("k_test{soup}")) {
            if found.unsettled().contains(&seed) {
                continue;
            }
            let identity = identify(&format!("soup:{symmetry}:{seed}"), rule);
            for (apgcode, count) in identity.census.unwrap() {
                *counts.entry(apgcode).or_insert(0) += count;
            }
            lifespans.push(identity.lifespan.unwrap());
        }
        lifespans.sort_unstable();
        lifespans.reverse();
        lifespans.truncate(10);

        let found_counts = found.counts().into_iter().map(|(apgcode, count)| (apgcode.to_owned(), count));
        assert_eq!(BTreeMap::from_iter(found_counts), counts, "{rule}");
        let found_lifespans = found.longest_lived().into_iter().map(|(_, lifespan)| lifespan);
        assert_eq!(Vec::from_iter(found_lifespans), lifespans, "{rule}");
    }
}

#[test]
fn soups_that_explode_are_counted_and_none_is_counted_twice() {
    let seeds = "Seeds".parse().unwrap();
    let mut search = Search::new("k", &seeds, Symmetry::default(), &Options::new()).unwrap();
    let mut census = search.run(4..6).unwrap();
    assert_eq!(census.soups(), 2);
    assert!(census.counts().iter().all(|(code, _)| code.starts_with("zz_")));
    assert_eq!(census.counts().iter().map(|(_, count)| count).sum::<u64>(), 2);
    assert!(census.merge(&census.clone()).unwrap_err().to_string().contains("twice"));
}

#[test]
fn supplied_soups_are_counted_with_their_growth_and_their_classes() {
    let mut search = Search::of_supplied(&Default::default(), &Options::new()).unwrap();
    let mut census = search.empty_census();
    for names in [["Lidka", "block"], ["ten-cell infinite growth", "gosper-gun"]] {
        let numbers = search.supply(&names.map(|name| load(name, "Life"))).unwrap();
        census.merge(&search.run(numbers).unwrap()).unwrap();
    }
    assert_eq!(census.classes(), [("methuselah_29k", 1)]);
    let lidka: Pattern = census.samples("methuselah_29k")[0].parse().unwrap();
    assert!(lidka == load("Lidka", "Life"));
    for name in ["BLSE", "gosper-gun"] {
        assert_eq!(census.samples(&identify(name, "Life").apgcode.unwrap()).len(), 1, "{name}");
    }
    assert_eq!(Census::from_json(census.to_json().as_bytes()).unwrap(), census);
    assert!(search.run(0..9).is_err());
}

#[test]
fn hexagonal_soups_are_catagolues() {
    let mut search =
        Search::new("k", &"B2/S34H".parse().unwrap(), Symmetry::default(), &Options::new()).unwrap();
    assert_eq!(search.run(0..1).unwrap().counts(), [("xp2_3", 4), ("xp4_14g", 1)]);
}

#[test]
fn catagolues_test_soup_makes_its_oscillator() {
    let ash = Pattern::load("soup:n_GcpqZ62YqD3310086454").unwrap().advance(1000).unwrap();
    assert_eq!(ash.identify().unwrap().apgcode.unwrap(), "xp46_033y133zzzckgsxsgkczydciczy4ccy0222");
}

fn census_of(pattern: &Pattern) -> Census {
    let mut search = Search::of_supplied(pattern.rule(), &Options::new()).unwrap();
    let numbers = search.supply(std::slice::from_ref(pattern)).unwrap();
    search.run(numbers).unwrap()
}

#[test]
fn a_search_and_identify_part_objects_alike_by_the_rules_own_neighbours() {
    for (input, rule, expected) in [
        ("o2bo2$o2bo!", "B2c/S", ("xp2_5w5", 1)),
        ("o$bo!", "B/S0V", ("xs1_1", 2)),
        ("bo$o!", "B/S0H", ("xs1_1", 2)),
        ("o$bo!", "R2,C2,S0,B,N+", ("xs1_1", 2)),
    ] {
        assert_eq!(census_of(&load(input, rule)).counts(), [expected], "{rule}");
        assert_eq!(census_in_words(&identify(input, rule)), format!("{} {}", expected.1, expected.0));
    }
}

#[test]
fn a_replicator_has_one_code_however_long_it_was_watched() {
    let soup = load("soup:k_u24519", "HighLife");
    assert_eq!(census_of(&soup).samples("zz_REPLICATOR").len(), 1);
    assert_eq!(identifier().identify(&soup).unwrap().apgcode.unwrap(), "zz_REPLICATOR");
}

#[test]
fn supplied_soups_must_be_in_the_rule_and_be_those_that_were_counted() {
    let new_search = || Search::of_supplied(&Default::default(), &Options::new()).unwrap();
    assert!(new_search().supply(&[load("glider", "HighLife")]).is_err());
    let blocks = vec![load("block", "Life"); 30];
    let mut search = new_search();
    let numbers = search.supply(&blocks).unwrap();
    let census = Census::from_json(search.run(numbers).unwrap().to_json().as_bytes()).unwrap();
    assert!(search.check_same_soups(&census).is_ok());
    // The census keeps the cells of only the first few.
    let mut others = blocks;
    others[20] = load("blinker", "Life");
    let mut search = new_search();
    search.supply(&others).unwrap();
    assert!(search.check_same_soups(&census).is_err());
}

#[test]
fn columns_take_work_in_proportion_to_their_length() {
    let looks = |count: usize| {
        let columns = load(&("bo$2bo$3o8$".repeat(count) + "20$" + &"2o$2o4$".repeat(count) + "!"), "Life");
        let mut looks = 0;
        let identity = identifier().identify_while(&columns, |_| {
            looks += 1;
            true
        });
        assert_eq!(identity.unwrap().kind, Kind::Settles);
        looks
    };
    assert!(looks(10_000) < 10 * looks(1000));
}
