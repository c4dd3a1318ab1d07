use num_bigint::BigInt;
use proptest::prelude::*;

use super::*;
use crate::io::format::writable_extensions;
use crate::pattern::tests::{as_tree, seeded};
use crate::pattern::{Cells, Notes, Rows};
use crate::{EngineKind, Options, Rule, Simulation};

fn awkward_notes() -> Notes {
    Notes {
        name: Some("A name".into()),
        author: Some("Zoë".into()),
        comments: vec!["x = 3, y = 3 o!".into(), String::new(), " 2".into()],
        job: None,
    }
}

prop_compose! {
    /// Long rows with empty ones between them, in two states or more.
    fn any_pattern()(
        cells in prop::collection::vec((-90..90i64, -4..4i64, 0..255usize), 0..900),
        origin in [prop_oneof![-(1i64 << 40)..1 << 40, -99..99i64].boxed(), (-99..99i64).boxed()],
        rule in "(B3/S23|B3/S23|B36/S23|23/3/2|345/2/4|2/13/256)",
        generation in prop_oneof![Just(0), any::<u64>()],
    ) -> Pattern {
        let rule: Rule = rule.parse().unwrap();
        let live_state = |number: usize| 1 + (number % (rule.states() - 1)) as u8;
        let cells = cells.into_iter().map(|(x, y, number)| (x, y * y * y, live_state(number))).collect();
        let cells = Cells::Rows(origin.map(Into::into), Rows::from_cells(rule.planes(), cells));
        Pattern::new(cells, rule, generation.into(), awkward_notes())
    }
}

/// The same cells in a file with every node twice, each used in turn, under two needless roots.
fn with_duplicates_and_margins(macrocell: &str) -> String {
    let (head, nodes): (Vec<_>, Vec<_>) = macrocell.lines().partition(|line| line.starts_with(['[', '#']));
    let mut lines = Vec::new();
    let mut root = Vec::new();
    for node in nodes {
        let mut numbers: Vec<usize> = node.split(' ').filter_map(|word| word.parse().ok()).collect();
        let line = match &mut numbers[..] {
            [2..=usize::MAX, children @ ..] => {
                for (quarter, child) in children.iter_mut().enumerate().filter(|(_, child)| **child != 0) {
                    *child = 2 * *child - quarter % 2;
                }
                numbers.iter().map(usize::to_string).collect::<Vec<_>>().join(" ")
            }
            _ => node.to_owned(),
        };
        lines.extend([line.clone(), line]);
        root = numbers;
    }
    for _ in 0..2 {
        let [level, north_west, north_east, south_west, south_east] = root[..] else { break };
        let last = lines.len();
        lines.push(format!("{level} {south_east} 0 0 0"));
        lines.push(format!("{level} 0 {south_west} 0 0"));
        lines.push(format!("{level} 0 0 {north_east} 0"));
        lines.push(format!("{level} 0 0 0 {north_west}"));
        lines.push(format!("{} {} {} {} {}", level + 1, last + 4, last + 3, last + 2, last + 1));
        root = vec![level + 1, last + 4, last + 3, last + 2, last + 1];
    }
    // A timeline is what allows nodes that the root does not use.
    format!("{}\n#FRAME 0 1\n{}", head.join("\n"), lines.join("\n"))
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn every_writer_round_trips(pattern in any_pattern()) {
        let rle = written(Format::Rle, &pattern);
        prop_assert!(rle.lines().all(|line| line.len() <= 70));
        for (_, format) in writable_extensions() {
            let mut text = Vec::new();
            let Ok(losses) = format.write(&pattern, &mut text).map(|warnings| text_of(&warnings)) else {
                prop_assert!(format.check_rule(pattern.rule()).is_err());
                continue;
            };
            let Loaded { pattern: back, warnings, .. } = load(text);
            prop_assert_eq!(back.population(), pattern.population());
            prop_assert!(warnings.is_empty());

            // Whatever changed, the writer warned of it.
            prop_assert!(losses.contains("position") || back.bounds() == pattern.bounds());
            prop_assert_eq!(back.rule(), pattern.rule());
            prop_assert!(losses.contains("generation") || back.generation() == pattern.generation());
            prop_assert!(losses.contains("comments") || back.notes() == pattern.notes(), "{:?}", format);
            prop_assert_eq!(body_of(&back), body_of(&pattern));
            if matches!(format, Format::Rle | Format::Macrocell) {
                prop_assert_eq!(&written(Format::Rle, &back), &rle);
            }
        }
    }

    #[test]
    fn the_same_cells_give_the_same_macrocell(pattern in any_pattern(), power in 0..90usize) {
        let expected = written(Format::Macrocell, &pattern);
        let far = (BigInt::from(1) << power) + 3i32;
        let there_and_back = as_tree(&pattern).shift(far.clone(), 7).unwrap().shift(-far, -7).unwrap();
        let padded = load(with_duplicates_and_margins(&expected)).pattern;
        for same in [there_and_back, padded] {
            prop_assert!(same == pattern);
            prop_assert_eq!(&written(Format::Macrocell, &same), &expected);
        }
    }
}

#[test]
fn every_engine_gives_the_same_macrocell() {
    for input in ["acorn", "gosper-gun", "soup:D4_+4:seed", "o!"] {
        let files = [EngineKind::HashLife, EngineKind::Tiles, EngineKind::Sparse].map(|engine| {
            let options = Options::new().engine(engine);
            let mut simulation = Simulation::new(Pattern::load(input).unwrap(), &options).unwrap();
            simulation.advance(700).unwrap();
            written(Format::Macrocell, &simulation.pattern().unwrap())
        });
        assert_eq!(files[0], files[1], "{input}");
        assert_eq!(files[0], files[2], "{input}");
    }
}

#[test]
fn a_pattern_past_a_formats_limit_is_refused() {
    let wide = load("o$99999$99999bo!").pattern;
    let far = load("o!").pattern.shift(1u64 << 60, 0).unwrap();
    for (format, pattern, limit) in [
        (Format::Plaintext, &wide, "2^30"),
        (Format::Life106, &far, "2^60"),
        (Format::Coordinates, &far, "2^60"),
    ] {
        let error = format.write(pattern, Vec::new()).unwrap_err();
        assert!(error.to_string().contains(limit), "{error}");
    }
}

#[test]
fn a_saved_pattern_goes_on_as_it_would_have_or_is_refused() {
    for (head, rule, is_kept) in [
        ("Pos=1,2", "B36/S23:P12,12", true),
        ("Pos=1,2", "R1,C2,S3-5,B4,NL", true),
        ("Gen=2", "B03/S23", true),
        ("Gen=3", "B03/S23", false),
    ] {
        let pattern = load(format!("#CXRLE {head}\nx = 3, y = 3, rule = {rule}\nb2o$3o$obo!")).pattern;
        for format in [Format::Plaintext, Format::Coordinates, Format::Life106] {
            assert_eq!(format.write(&pattern, Vec::new()).is_ok(), is_kept, "{rule}");
            if is_kept {
                let [saved, kept] = [&load(written(format, &pattern)).pattern, &pattern]
                    .map(|start| start.advance(9).unwrap());
                assert_eq!(body_of(&saved), body_of(&kept), "{rule} as {format:?}");
            }
        }
    }
}
