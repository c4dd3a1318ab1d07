//! Rules as their users see them: names, refusals, equality and symmetries.

mod kernels;

use std::fs::File;

use super::*;
use crate::base::error::ErrorKind;
use crate::engine::board::NEIGHBOURS;

fn rule(text: &str) -> Rule {
    text.parse().unwrap()
}

#[test]
fn every_spelling_gets_the_canonical_name() {
    for (canonical, spellings) in [
        (
            "B3/S23",
            &[
                "b3s23",
                "S23/B3",
                "B3/23",
                "23/3",
                "B33 / S3223",
                "B3_S23",
                "Life",
                "Conway's Life",
                "B3aceijknqry/S2-3",
            ][..],
        ),
        ("B23/S3", &["3/23"]),
        ("B234/S", &["B234", "Serviettes"]),
        ("B/S", &["/"]),
        ("B3678/S34678:T9,9", &["Day & Night:t9"]),
        ("B2-a/S12", &["B2-aS12", "b2ceikn/s12"]),
        ("B2ace/S4-z", &["B2-ikn/S4ytwrqnkjieca"]),
        ("B2/S34H", &["34/2h"]),
        ("B13/S012V", &["b13s012v"]),
        ("345/2/4", &["B2/S345/4", "B2/S345/C4", "B2/S345/G4", "g4b2s345", "Star Wars"]),
        ("/2/3", &["Brian's Brain"]),
        ("23/3/2", &["B3/S23/2"]),
        ("34/2/5H", &["B2/S34/5H", "B2/S34H/C5"]),
        ("LifeHistory", &["B3/S23History", "lifehistory"]),
        ("B36/S23History", &["HighLifeHistory"]),
        ("LifeSuper", &["b3s23super"]),
        ("B36/S23Investigator", &["HighLifeInvestigator"]),
        ("Nobili32", &["jvn-32"]),
        ("B2o/S2m34H", &["b2os2m34h", "B2-mp/S2m3omp4H"]),
        ("R2,C2,S0,9-18,B4", &["r2b000008s03ff00z"]),
        ("R2,C4,M1,S3..9,B4..5,NM", &["g4r2b4t5s3t9"]),
        ("R2,C2,S1,B1,N@891a91H", &["r2,c2,s1,b1,n@891A91h"]),
        ("R1,C3,S1,B1,NW12340132b,c01", &["R1,C3,S1,B1,NW12340132B,C01"]),
        ("MAPAAD//w", &["MAPAAD//x==", "mapAAD//w"]),
        ("MAPAAD//w/3", &["MAPAAD//w==/3"]),
        ("W30", &["w30"]),
        ("R5,C0,M1,S34..58,B34..45,NM", &["5,34,45,34,58", "Bosco", "r5,c2,m1,s34..58,b34..45,nm"]),
        ("R2,C3,S2,4-6,B3,NN", &["R2,C3,S4-5,6,2,B3,NN"]),
        ("R7,C2,S,B9:T14,30", &["R7,C0,S,B9,NM:T0,30"]),
        ("WireWorld", &["wireworld"]),
    ] {
        for spelling in spellings.iter().chain([&canonical]) {
            assert_eq!(rule(spelling).to_string(), canonical, "{spelling}");
        }
    }
}

#[test]
fn what_is_no_rule_is_refused_with_the_cause() {
    for (text, cause) in [
        ("B39/S23", "9 neighbours"),
        ("B5/S2V", "5 neighbours"),
        ("B3/S1-5", "S12345"),
        ("b2s345c4", "b2s345/4"),
        ("Conway++", "unknown"),
        ("M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15", "Margolus"),
        ("2PCA4,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15", "partitioned"),
        ("B3/S23|B36/S23", "alternating"),
        ("B4/S345L", "triangular"),
        ("B2z/S", "`z`"),
        ("B2a/S2H", "`a`"),
        ("B2a/S2V", "no letters"),
        ("B3/B2", "two parts"),
        ("23", "birth part"),
        ("23/3/257", "256"),
        ("23/03/4", "B0"),
        ("B03/S23History", "B0"),
        ("W31", "even"),
        ("MAPAAAA", "base 64"),
        ("R501,C0,M0,S1..2,B1..2,NM", "500"),
        ("R1,C0,M0,S1..9,B1..2,NM", "up to 8"),
        ("R2,C2,S1,B1,NQ", "no neighbourhood"),
        ("R51,C2,S1,B1,NG", "to 50"),
        ("R2,C2,S1,B1,N@891", "6 digits"),
        ("R1,C3,S1,B1,NW111101111,01", "weights for 2"),
        ("R2,C2,S1,B1:K9,9", "torus"),
        ("B03/S23Super", "B0"),
        ("HighLfe", "did you mean `HighLife`"),
        ("NoSuchRule", "unknown"),
        ("../../etc/x", "not a rule"),
        ("", "not a rule"),
    ] {
        let error = text.parse::<Rule>().unwrap_err().to_string();
        assert!(error.contains(cause), "{text}: {error}");
    }
}

#[test]
fn the_letters_split_each_count_into_shapes_that_turn_and_reflect() {
    let is_born = |text: &str, cells: &[(i64, i64)]| {
        rule(text).next_state(Parity::Steady, |x, y| cells.contains(&(x, y)).into()) == 1
    };
    assert!(is_born("B2i/S", &[(-1, 0), (1, 0)]));
    assert!(!is_born("B2i/S", &[(-1, -1), (1, 1)]));
    assert!(is_born("B3j/S", &[(1, 0), (1, 1), (0, -1)]));
    assert!(is_born("B3j/S", &[(-1, 0), (-1, 1), (0, -1)]));
    assert!(is_born("B7c/S", &NEIGHBOURS[1..]));
    assert!(!is_born("B7e/S", &NEIGHBOURS[1..]));
    assert_eq!(rule("B2a2c2e2i2k2n/S"), rule("B2/S"));
}

#[test]
fn each_neighbourhood_has_its_known_size() {
    let sizes_at_range_3 =
        "M48 N24 C36 228 B24 D24 +12 X12 *24 #24 H36 A18 39 L72".split(' ').map(|entry| entry.split_at(1));
    for (letter, neighbours) in sizes_at_range_3 {
        let area = rule(&format!("R3,C2,S1,B1,N{letter}")).neighbourhood().area();
        assert_eq!((area - 1).to_string(), neighbours, "N{letter}");
    }
}

#[test]
fn a_rule_has_its_own_symmetries() {
    for (text, count) in [
        ("B3/S23", 8),
        ("B2-a/S12", 8),
        ("B2/S34H", 12),
        ("B1/S1V", 8),
        ("B03/S23", 8),
        ("W30", 1),
        ("W90", 2),
        ("34/2/5H", 12),
        ("B2/S34HHistory", 12),
        ("B2o/S2m34H", 12),
        ("R3,C2,S1,B1,NA", 12),
        ("R3,C2,S1,B1,N3", 6),
        ("R3,C2,S1,B1,NG", 8),
        ("R1,C2,S1,B1,NW121000323", 2),
        ("R2,C2,S1,B1,NL", 1),
        ("Bosco", 8),
        ("R40,C2,S1,B1,NC", 8),
    ] {
        assert_eq!(rule(text).symmetries().len(), count, "{text}");
    }
}

#[test]
fn the_corners_of_the_notation_mean_what_they_do_in_golly() {
    let same_family = |one: &str, other: &str| rule(one).family().equals(rule(other).family());
    assert!(same_family("R1,C0,M1,S6..12,B6..9,NW313122424", "R1,C0,M0,S6..12,B6..9,NW313122424"));
    // The first row is what a triangle sees above it if it points down, and so below it if it points up.
    for text in ["R1,C2,S1,B1,N@40L", "R1,C2,S1,B1,NW010000000L"] {
        assert!(rule(text).sees(0, 1) && !rule(text).sees(0, -1), "{text}");
    }
    let map = "MAPVOOi5UWrUd/vhaaDjPInsA";
    for case in 0..1u64 << 9 {
        let state_at = |dx: i64, dy: i64| (case >> (3 * dy + dx + 4) & 1) as u8;
        let next = |suffix: &str| rule(&format!("{map}{suffix}")).next_state(Parity::Steady, state_at) % 2;
        assert_eq!(next("History"), next("/2"));
    }
}

#[test]
fn a_rules_name_has_no_control_characters() {
    let name = "Odd\u{1b}[2J";
    let bundled = Bundled { name: name.into(), text: table_with(1).into(), file: None, lines_before: 0 };
    let odd = Rule::read(name, &Library { bundled: vec![bundled], ..Library::default() }).unwrap();
    assert_eq!(odd.to_string(), "Odd\u{fffd}[2J");
}

#[test]
fn every_spelling_of_life_shares_one_kernel() {
    let kernel = Rule::default().kernel().unwrap();
    for other in [Rule::default(), rule("23/3:T9"), rule("Life")] {
        assert!(Arc::ptr_eq(&kernel, &other.kernel().unwrap()), "{other}");
    }
}

/// A table in which a live cell with no neighbours gets the state `result`.
fn table_with(result: u8) -> String {
    format!("@TABLE\nn_states:3\nneighborhood:oneDimensional\nsymmetries:none\n1,0,0,{result}\n")
}

#[test]
fn rules_are_equal_if_name_meaning_and_grid_are() {
    let bundled = |text: String| {
        let bundled = vec![Bundled { name: "Mine".into(), text: text.into(), file: None, lines_before: 0 }];
        Rule::read("Mine", &Library { bundled, ..Library::default() }).unwrap()
    };
    assert_eq!(bundled(table_with(2)), bundled(table_with(2) + "@COLORS\n1 2 3 4"));
    assert_ne!(bundled(table_with(2)), bundled(table_with(0)));
    assert_eq!(rule("Bosco"), rule("5,34,45,34,58"));
    assert_ne!(rule("B3/S23"), rule("23/3/2"));
    assert_ne!(rule("B3/S23"), rule("B3/S23:T9"));
}

#[test]
fn a_file_hides_a_well_known_name_but_never_a_rule_string() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["seeds.rule", "b3s23.rule"] {
        std::fs::write(folder.path().join(name), table_with(2)).unwrap();
    }
    let library = Library { folders: vec![folder.path().into()], ..Library::default() };
    assert_eq!(Rule::read("Seeds", &library).unwrap().states(), 3);
    assert_eq!(Rule::read("b3s23", &library).unwrap(), Rule::default());
}

#[test]
fn a_rule_file_past_the_limit_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    File::create(folder.path().join("Huge.rule")).unwrap().set_len((64 << 20) + 1).unwrap();
    let library = Library { folders: vec![folder.path().into()], ..Library::default() };
    let error = Rule::read("Huge", &library).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::TooLarge);
    assert!(error.file().unwrap().ends_with("Huge.rule"), "{error}");
}
