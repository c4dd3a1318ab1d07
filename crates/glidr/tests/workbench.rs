//! Taking patterns apart and putting them together.

use glidr::{BigInt, Cell, Likeness, Loader, Pattern, Rule};

fn load(input: &str) -> Pattern {
    Pattern::load(input).unwrap()
}

fn under(rule: &str, input: &str) -> Pattern {
    Loader::new().rule(rule).load(input).unwrap().pattern
}

fn joined(parts: Vec<Pattern>) -> Pattern {
    parts.into_iter().reduce(|all, part| all | part).unwrap()
}

#[test]
fn cells_go_out_and_come_back() {
    let far = load("r-pentomino").advance(1u64 << 50).unwrap();
    for pattern in [far, under("345/2/4", "random:70x9").advance(3).unwrap()] {
        let cells = pattern.live_cells().unwrap();
        assert_eq!(pattern.population(), cells.len().into());
        assert!(cells.iter().all(|cell| pattern.get(cell.x, cell.y) == cell.state));
        assert_eq!(Pattern::from_cells(cells, pattern.rule()).unwrap(), pattern);
    }
}

#[test]
fn doubtful_lists_of_cells_are_refused() {
    let rule: Rule = "345/2/4".parse().unwrap();
    let twice = [Cell { x: 1, y: 2, state: 1 }, Cell { x: 1, y: 2, state: 2 }];
    assert!(Pattern::from_cells(twice, &rule).unwrap_err().to_string().contains("two states"));
    assert!(Pattern::from_cells([Cell { x: 0, y: 0, state: 4 }], &rule).is_err());
    assert!(Pattern::from_cells([(i64::MIN, 0), (i64::MAX, 0)], &rule).is_err());
    assert!(load("block").shift(BigInt::from(i64::MAX), 0).unwrap().live_cells().is_err());
}

#[test]
fn states_go_out_and_come_back_at_any_width() {
    let rule: Rule = "/2/200".parse().unwrap();
    for width in [1, 7, 63, 64, 65, 200] {
        let states: Vec<u8> = (0..5 * width).map(|cell| (cell * cell % 211 % 200) as u8).collect();
        let pattern = Pattern::from_states(&states, width, &rule).unwrap();
        assert_eq!(pattern.states(&0.into(), &0.into(), width, 5).unwrap(), states);
    }
}

#[test]
fn true_states_differ_from_stored_ones_under_b0() {
    let anti_life: Rule = "B0123478/S01234678".parse().unwrap();
    let pattern = Pattern::from_true_states(&[0, 0, 0, 1], 4, &anti_life).unwrap();
    assert_eq!(pattern.population(), 3u32.into());
    assert_eq!(pattern.advance(1).unwrap().true_states(&0.into(), &0.into(), 3, 1).unwrap(), [1, 0, 1]);
}

#[test]
fn a_turn_about_a_cell_moves_every_other_cell_round_it() {
    let acorn = load("acorn").shift(5, -9).unwrap();
    let mut cells = acorn.live_cells().unwrap();
    for quarters in 1..=4 {
        cells = cells.iter().map(|cell| (2 - (cell.y - 3), 3 + (cell.x - 2)).into()).collect();
        let expected = Pattern::from_cells(cells.clone(), acorn.rule()).unwrap();
        assert_eq!(acorn.rotate_about(quarters, 2, 3).unwrap(), expected);
    }
}

#[test]
fn a_name_and_a_generation_are_saved() {
    let named = load("block").with_name("two\nlines").with_generation(7u32);
    let reread: Pattern = named.to_rle().unwrap().parse().unwrap();
    assert_eq!((reread.name(), reread.generation()), (Some("two lines"), &7u32.into()));
}

#[test]
fn objects_are_those_of_the_census_and_keep_every_cell() {
    let bi_block = load("2ob2o$2ob2o!").shift(40, 0).unwrap();
    let chaos = load("r-pentomino").shift(0, 90).unwrap();
    for phase in 0..15 {
        let oscillators = load("pentadecathlon") | load("pulsar").shift(0, 30).unwrap();
        let whole = oscillators.advance(phase).unwrap() | (&bi_block | &chaos);
        let objects = whole.objects().unwrap();
        assert_eq!(objects.len(), 5, "{whole}");
        assert_eq!(joined(objects), whole);
    }
    let boiling = load("random:60x60").advance(30).unwrap();
    assert_eq!(joined(boiling.objects().unwrap()), boiling);
}

#[test]
fn objects_and_matches_cross_the_seams_of_a_torus() {
    let torus: Rule = "B3/S23:T20,20".parse().unwrap();
    let corners = Pattern::from_cells([(-10, -10), (9, -10), (-10, 9), (9, 9)], &torus).unwrap();
    assert_eq!(corners.objects().unwrap(), std::slice::from_ref(&corners));
    assert_eq!(corners.matches(&load("block"), Likeness::Same).unwrap(), [corners]);
    let ring = Pattern::from_cells((-10..10).map(|x| (x, 0)), &torus).unwrap();
    assert_eq!(ring.objects().unwrap(), [ring]);
}

#[test]
fn a_match_needs_a_dead_border() {
    let count = |input| load(input).matches(&load("block"), Likeness::AnyOrientation).unwrap().len();
    assert_eq!(["2ob2o$2ob2o!", "3o$2o!", "2o$2o$2bo!"].map(count), [2, 0, 0]);
    assert!(load("block").matches(&load("acorn"), Likeness::AnyPhase).is_err());
}

#[test]
fn a_replacement_is_turned_and_advanced_like_its_match() {
    let glider = load("glider");
    let escorted = &glider | &load("blinker").shift(9, 1).unwrap();
    let moved = |pattern: &Pattern| pattern.advance(1).unwrap().rotate_about(1, 50, 0).unwrap();
    let replaced = moved(&glider).replace(&glider, &escorted, Likeness::AnyOrientationAndPhase).unwrap();
    assert_eq!(replaced, moved(&escorted));
    assert_eq!(moved(&glider).replace(&glider, &escorted, Likeness::Same).unwrap(), moved(&glider));
}

#[test]
fn the_envelope_is_the_union_of_all_generations() {
    let acorn = load("acorn");
    for generations in [0, 1, 8, 21] {
        let each = (0..=generations).map(|generation| acorn.advance(generation).unwrap());
        assert_eq!(acorn.envelope(generations).unwrap(), joined(each.collect()));
    }
}

#[test]
fn populations_include_both_ends() {
    assert_eq!(load("acorn").populations(3u32, 2u32).unwrap(), [7u32, 10, 11].map(Into::into));
    assert!(load("acorn").populations(3u32, 0u32).is_err());
    assert!(load("acorn").populations(u64::MAX, 1u32).is_err());
}

#[test]
fn an_edit_is_not_named_after_its_source_but_credits_it() {
    let glider = load("glider");
    let far_block = load("block").shift(9, 9).unwrap();
    let corner = glidr::Bounds::new(0, 0, 2u32, 3u32);
    for edited in [&glider | &far_block, glider.union(&far_block).unwrap(), glider.crop(&corner).unwrap()] {
        assert_eq!((edited.name(), edited.author()), (None, None));
        assert!(edited.comments()[0].starts_with("Made from glider, by "));
    }
    assert_eq!(glider.difference(&far_block).unwrap().rotate(1).unwrap().name(), Some("glider"));
}

#[test]
fn marks_are_no_cells_of_objects_or_matches() {
    let marked = under("LifeHistory", "4B$B2AB$BCAB$4B5.3B!");
    let block = load("block");
    assert_eq!(marked.objects().unwrap(), [block.shift(1, 1).unwrap().with_rule(marked.rule()).unwrap()]);
    assert_eq!(marked.matches(&block, Likeness::Same).unwrap(), marked.objects().unwrap());
    let emptied = marked.replace(&block, &(&block - &block), Likeness::Same).unwrap();
    assert_eq!(emptied, under("LifeHistory", "4B$B2.B$B2.B$4B5.3B!"));
}
