//! Random rules, grids and runs.

use proptest::prelude::*;

use crate::Rule;

pub fn totalistic() -> impl Strategy<Value = String> {
    prop_oneof![Just("B3/S23".to_owned()), "B1?2?3?4?5?6?7?8?/S0?1?2?3?4?5?6?7?8?"]
}

/// Hensel, B0, hexagonal, von Neumann, MAP, Wolfram, Generations, History, Super, Investigator and JvN.
pub fn three_by_three() -> impl Strategy<Value = String> {
    const HENSEL: &str = "(2(-?[aci]k?)?)?(3(-?[aej]q?y?)?)?(4(-?[cn]t?w?z?)?)?(5(-?ir?)?)?(6n)?(7-e)?8?";
    const STATES: &str = "([2-9]|1[0-9]|2[0-4][0-9]|256)";
    let matching = |pattern: String| prop::string::string_regex(&pattern).unwrap();
    prop_oneof![
        matching(format!("B0?(1e)?{HENSEL}/S0?1?{HENSEL}")),
        "B0?1?2?3?4?/S0?1?2?3?4?(V|5?6?H)",
        "B01?2?3?4?5?6?7?8?/S0?1?2?3?4?5?6?7?8?",
        "MAP([A-Za-z0-9+/]{86}|[A-Za-z0-9+/]{22}|[A-Za-z0-9+/]{6})",
        (0..128).prop_map(|half| format!("W{}", 2 * half)),
        matching(format!("{HENSEL}/{HENSEL}/{STATES}")),
        matching(format!("0?1?2?3?4?5?8?/2?3?4?6?/{STATES}")),
        matching(format!("(Life|B{HENSEL}/S{HENSEL}|B0123478/S01234678)History")),
        matching(format!(
            "(Life|B{HENSEL}/S{HENSEL}|B2/S34H|B13/S1V|B0123478/S01234678)(Super|Investigator)"
        )),
        "B2[omp](3-?[omp])?/S(2-?[omp])?3?(4[omp])?H",
        "JvN29|Nobili32|Hutton32",
    ]
}

/// Thresholds lie where soups have their counts, so that neither everything nor nothing happens.
pub fn ranged() -> impl Strategy<Value = String> {
    let range = prop_oneof![1..9usize, 9..13usize];
    let parts = (range, "[MNC2BD+X*#HA3L]", "(2|2|3|4|7|256)", 0..4usize, any::<bool>());
    parts.prop_map(|(range, shape, states, twelfths, survives_crowd)| {
        let bare: Rule = format!("R{range},C2,S,B,N{shape}").parse().unwrap();
        let area = bare.neighbourhood().area();
        let most = area - 1;
        // Only two states allow B0.
        let least_birth =
            if states == "2" { twelfths * area / 12 } else { ((twelfths + 1) * area / 12).max(1) };
        let birth = format!("{least_birth}-{},{}", least_birth + most / 8, most * 3 / 4);
        let crowd = if survives_crowd { format!(",{most}") } else { String::new() };
        format!("R{range},C{states},S{}-{}{crowd},B{birth},N{shape}", most / 5, most / 2)
    })
}

/// Weights of cells and perhaps of states, on either grid, within the reach of gates and beyond it.
pub fn weighted() -> impl Strategy<Value = String> {
    let parts = (prop_oneof![1..4usize, Just(9)], 2..5usize, "[0-5][0-9a-f]{3}", any::<bool>(), "L?");
    parts.prop_flat_map(|(range, states, state_weights, weighs_states, grid)| {
        let area = (2 * range + 1).pow(2);
        let state_weights =
            if weighs_states { format!(",{}", &state_weights[..states]) } else { String::new() };
        // Short stripes of totals, so that almost any miscount changes the outcome.
        let stripes =
            |first: usize| (first..area).step_by(3).map(|count| count.to_string()).collect::<Vec<_>>();
        let counts = format!("S{},B{}", stripes(0).join(","), stripes(1).join(","));
        let weights = prop::string::string_regex(&format!("7[0-79a]{{{}}}7", area - 2)).unwrap();
        let rule = weights
            .prop_map(move |weights| format!("R{range},C{states},{counts},NW{weights}{state_weights}{grid}"));
        rule.prop_filter("only two states allow B0", |rule| rule.parse::<Rule>().is_ok())
    })
}

/// A name, and then the text of its file. Few states make a program of gates, and many a look-up.
pub fn table() -> impl Strategy<Value = String> {
    crate::rule::random_table().prop_map(|table| format!("Random\n@RULE Random\n@TABLE\n{table}"))
}

pub fn three_by_three_or_table() -> impl Strategy<Value = String> {
    prop_oneof![3 => three_by_three(), 1 => table()]
}

pub fn on_grid(rule: &str, grid: &str) -> String {
    match rule.split_once('\n') {
        Some((name, file)) => format!("{name}:{grid}\n{file}"),
        None => format!("{rule}:{grid}"),
    }
}

pub fn steps() -> impl Strategy<Value = Vec<u32>> {
    prop::collection::vec(prop_oneof![0..4u32, 0..40u32], 1..4)
}

/// A grid with the size of a soup that fills it.
pub fn bounded() -> impl Strategy<Value = (String, [i64; 2])> {
    (0..10, 1..70i64, 1..70i64, -9..9i64).prop_map(|(kind, width, height, shift)| {
        let size = [width, height];
        match kind {
            0 | 1 => (format!("T{width},{height}"), size),
            2 => (format!("P{width},{height}"), size),
            3 => (format!("T{width},0"), [width, 9]),
            4 => (format!("P0,{height}"), [9, height]),
            5 if shift % 2 == 0 => (format!("T{width}{shift:+},{height}"), size),
            5 => (format!("T{width},{height}{shift:+}"), size),
            6 => (format!("K{width}*{:+},{height}", shift & 1), size),
            7 => (format!("K{width},{height}*{:+}", shift & 1), size),
            8 => (format!("C{width},{height}"), size),
            _ => (format!("S{width}"), [width, width]),
        }
    })
}
