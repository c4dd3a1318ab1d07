//! What a rule does, for someone who has not met it.

use glidr::{Lattice, Rule};

/// A sentence at a time.
pub(crate) fn rule_in_words(rule: &Rule) -> Vec<String> {
    let plain = rule.on_the_plane().without_marks();
    let name = plain.to_string();
    let mut sentences = by_counts(&plain).unwrap_or_else(|| vec![without_counts(&plain)]);
    if plain.is_life() {
        sentences
            .push("That is John Conway's Life, written B3/S23. Nothing else steers what you see.".into());
    } else {
        sentences.push(format!("The rule is written {name}."));
    }
    if plain != rule.on_the_plane() {
        sentences.push("The other colours only mark cells, or keep them dead.".into());
    }
    sentences.extend(grid_in_words(rule).map(String::from));
    sentences
}

/// For a rule such as B36/S23, B2/S34H or 345/2/4, which only counts the nearest neighbours.
fn by_counts(rule: &Rule) -> Option<Vec<String>> {
    let name = rule.to_string();
    let (counts, neighbours) = match name.split_at_checked(name.len() - 1)? {
        (counts, "H") => (counts, "Each hexagon is a cell, and has six neighbours."),
        (counts, "V") => {
            (counts, "Each square is a cell. Its neighbours are the four that share a side with it.")
        }
        _ => (name.as_str(), "Each square is a cell, and has eight neighbours."),
    };
    let (births, survivals) = match counts.split('/').collect::<Vec<_>>()[..] {
        [births, survivals] => (births.strip_prefix('B')?, survivals.strip_prefix('S')?),
        [survivals, births, _states] => (births, survivals),
        _ => return None,
    };
    if !births.chars().chain(survivals.chars()).all(|symbol| symbol.is_ascii_digit()) {
        return None;
    }
    let survival = either_of(survivals).map_or("No live cell stays alive.".into(), |counts| {
        format!("A live cell with {counts} live neighbours stays alive.")
    });
    let birth = either_of(births).map_or("No cell is born.".into(), |counts| {
        format!("A dead cell with {counts} live neighbours is born.")
    });
    let death = match rule.states() {
        2 => "Every other cell is dead.".into(),
        3 => "Any other live cell is dying for one generation, and cannot be born then.".into(),
        states => {
            format!("Any other live cell is dying for {} generations, and cannot be born then.", states - 2)
        }
    };
    Some(vec![format!("{neighbours} In each generation, all change at once."), survival, birth, death])
}

/// Such as "2, 3 or 8".
fn either_of(digits: &str) -> Option<String> {
    let mut counts: Vec<String> = digits.chars().map(String::from).collect();
    let last = counts.pop()?;
    Some(if counts.is_empty() { last } else { format!("{} or {last}", counts.join(", ")) })
}

fn without_counts(rule: &Rule) -> String {
    if rule.transitions().is_some() {
        return "Each square is a cell, alive or dead. Its fate depends on how many of its eight neighbours are alive, and on where they lie.".into();
    }
    let shape = match rule.lattice() {
        Lattice::Hexagonal => "hexagon",
        Lattice::Triangular => "triangle",
        _ => "square",
    };
    format!(
        "Each {shape} is a cell in one of {} states. Its next state follows from its own and those of the cells near it.",
        rule.states()
    )
}

fn grid_in_words(rule: &Rule) -> Option<&'static str> {
    Some(match rule.to_string().split_once(':')?.1.chars().next()? {
        'P' => "The world has walls, and all behind them is dead.",
        'T' => "The world is a torus: what leaves at one edge comes in at the opposite one.",
        _ => "The edges of the world are joined with a twist.",
    })
}
