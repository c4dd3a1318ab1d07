use crate::{glidr, glidr_in};

#[test]
fn identify_gives_only_the_fields_that_apply() {
    assert_eq!(
        glidr("identify xq4_153 --json").succeeds().split_once(",\"displacement").unwrap().0,
        r#"{"kind":"spaceship","rule":"B3/S23","name":"glider","apgcode":"xq4_153","period":4,"mod":2"#
    );
    assert!(glidr("identify acorn -g 100").succeeds().starts_with("acorn: unknown after 100 generations"));
}

#[test]
fn until_stable_stops_at_the_lifespan_or_at_the_limit() {
    assert!(
        glidr("run r-pentomino --until-stable").succeeds().starts_with("Generation 1,103: population 116")
    );
    assert!(glidr("run r-pentomino --until-stable -g 1000").succeeds().starts_with("Generation 1,000:"));
    assert!(glidr("run diehard --until-stable --every 100").succeeds().contains("Generation 100:"));
    glidr("run gosper-gun --until-stable").fails(1, "period 30");
}

#[test]
fn a_search_that_is_split_or_stopped_gives_the_same_census() {
    let folder = tempfile::tempdir().unwrap();
    let search =
        |arguments: &str| glidr_in(folder.path(), &format!("search --seed k --json {arguments}"), "");
    let whole = search("--soups 90").succeeds();
    let stopped = search("--soups 50 --timeout 0");
    assert!(stopped.stops(124, "--checkpoint=glidr-search.json").contains("\"census\""));
    glidr_in(folder.path(), "search --checkpoint glidr-search.json", "").succeeds();
    search("--first 50 --soups 40 --checkpoint rest.json").succeeds();
    assert_eq!(search("--soups 0 --resume rest.json --resume glidr-search.json").succeeds(), whole);
    search("--soups 1 --symmetry D8_1 --checkpoint rest.json").fails(1, "does not belong");
}

#[test]
fn a_seed_stays_text_in_csv() {
    let table = glidr("search --seed =A1,\" --soups 1 --csv").succeeds();
    assert!(table.lines().count() > 1);
    for line in table.lines().skip(1) {
        assert!(line.ends_with(r#","'=A1,""0""#), "{line}");
    }
}

#[test]
fn identify_gives_a_line_to_each_input() {
    let lines = glidr("identify block gosper-gun").succeeds();
    let [block, gun] = lines.lines().collect::<Vec<_>>()[..] else { panic!("{lines}") };
    assert!(block.contains("still life") && gun.contains("gun") && gun.contains("30"), "{lines}");
}

#[test]
fn soups_come_from_standard_input() {
    let folder = tempfile::tempdir().unwrap();
    let soups = "x = 2, y = 2\n2o$2o!\nx = 3, y = 1\n3o!\n";
    let census = glidr_in(folder.path(), "search --stdin --json", soups).succeeds();
    assert!(census.contains(r#""soups":2"#) && census.contains(r#""xp2_7":1"#), "{census}");
}

#[test]
fn names_lists_what_can_be_loaded() {
    assert!(glidr("names").succeeds().contains("copperhead"));
}

#[test]
fn soups_on_standard_input_keep_their_rule_and_must_be_the_checkpoints() {
    let folder = tempfile::tempdir().unwrap();
    let search = |options: &str, soups: &str| {
        crate::glidr_in(folder.path(), &format!("search --stdin {options}"), soups)
    };
    let in_seeds = "x = 2, y = 2, rule = B2/S\no$bo!\n";
    assert!(search("", &format!("{in_seeds}o$bo!\n")).succeeds().starts_with("2 soups in B2/S,"));
    search("", &format!("3o!\n{in_seeds}")).stops(1, "from line 2 on: its rule is B2/S");
    assert!(search("--rule Life", in_seeds).succeeds().contains("B3/S23"));

    search("--checkpoint c.json", "2o$2o!\n3o!\n").succeeds();
    for others in ["3o!\n3o!\n3o!\n", "2o$2o!\n"] {
        search("--checkpoint c.json", others).fails(1, "c.json: its census is of other soups");
    }
    assert!(search("--checkpoint c.json", "2o$2o!\n3o!\n3o!\n").succeeds().starts_with("3 soups"));
}
