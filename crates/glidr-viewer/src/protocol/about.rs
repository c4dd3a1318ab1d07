//! The facts that change only with the edition.

use glidr::{Lattice, Palette, Rule, Theme};
use serde::Serialize;

use super::packet::packet;
use super::status::rectangle;
use crate::edition::Edition;
use crate::host::Host;
use crate::script::{Looks, split_comments};
use crate::speed::Speed;
use crate::wording::rule_in_words;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub(super) struct About<'a> {
    instance: u32,
    edition: Edition,
    title: String,
    author: Option<&'a str>,
    comments: String,
    /// What a file of it is called, without an extension.
    file_stem: String,
    warnings: Vec<String>,
    /// By its name, if the user typed one.
    rule: String,
    /// Without its grid.
    plain_rule: String,
    /// The letter of its grid, such as T for a torus.
    grid: Option<char>,
    /// What it does, a sentence at a time.
    rule_in_words: Vec<String>,
    /// The bounds of the start.
    home: Option<[String; 4]>,
    looks: &'a Looks,
    lattice: LatticeName,
    state_names: Vec<String>,
    /// Whether a cell's fate depends on its eight neighbours, alive or dead.
    has_eight_neighbours: bool,
    /// The width and height of the grid, where they are finite.
    sides: [Option<u64>; 2],
    palettes: Palettes,
    /// How many speeds there are.
    speeds: usize,
    rules: Vec<&'static str>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Palettes {
    light: PagePalette,
    dark: PagePalette,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct PagePalette {
    states: Vec<[u8; 3]>,
    shades: Vec<[u8; 3]>,
    lines: [u8; 3],
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub(super) enum LatticeName {
    Square,
    Hexagonal,
    Triangular,
}

impl PagePalette {
    fn new(theme: Theme, rule: &Rule) -> Self {
        let Palette { states, shades, lines, .. } = theme.palette(rule);
        Self { states, shades, lines }
    }
}

pub(super) fn answer(host: &impl Host) -> Vec<u8> {
    let session = host.session();
    let edition = session.edition();
    let title = session.title().to_owned();
    let pattern = session.document.timeline.start().clone();
    let origin = session.document.origin.clone();
    let script = session.document.script.clone();
    drop(session);

    let rule = pattern.rule();
    let about = About {
        instance: host.instance(),
        edition,
        file_stem: origin.name.as_deref().or(origin.file_name.as_deref().map(stem)).unwrap_or(&title).into(),
        warnings: origin.warnings,
        title,
        author: pattern.author(),
        comments: split_comments(&pattern).0,
        rule: origin.chosen_rule.filter(|typed| !typed.contains('/')).unwrap_or_else(|| rule.to_string()),
        plain_rule: rule.on_the_plane().to_string(),
        grid: rule.to_string().split_once(':').and_then(|(_, grid)| grid.chars().next()),
        rule_in_words: rule_in_words(rule),
        home: pattern.bounds().as_ref().map(rectangle),
        looks: &script.looks,
        lattice: match rule.lattice() {
            Lattice::Hexagonal => LatticeName::Hexagonal,
            Lattice::Triangular => LatticeName::Triangular,
            _ => LatticeName::Square,
        },
        state_names: state_names(rule),
        has_eight_neighbours: has_eight_neighbours(rule),
        sides: rule.grid_size(),
        palettes: Palettes {
            light: PagePalette::new(Theme::Light, rule),
            dark: PagePalette::new(Theme::Dark, rule),
        },
        speeds: Speed::all().count(),
        rules: glidr::built_in_rules().collect(),
    };
    packet(&about, &[])
}

fn stem(file_name: &str) -> &str {
    let unpacked = file_name.trim_end_matches(".gz");
    unpacked.rsplit_once('.').map_or(unpacked, |(stem, _)| stem)
}

fn has_eight_neighbours(rule: &Rule) -> bool {
    let name = rule.on_the_plane().to_string();
    rule.states() == 2 && name.starts_with('B') && name.contains("/S") && !name.ends_with(['V', 'H'])
}

fn state_names(rule: &Rule) -> Vec<String> {
    const WIREWORLD: [&str; 4] = ["Empty", "Electron head", "Electron tail", "Wire"];
    const HISTORY: [&str; 7] =
        ["Dead", "Alive", "Was alive", "Marked, alive", "Marked, dead", "Alive from the start", "Boundary"];
    let name = rule.on_the_plane().to_string();
    let has_marks = rule.without_marks() != *rule;
    let fades = !has_marks && name.contains(['/', ',']) && !name.ends_with("Investigator");
    let known: &[&str] = match name.as_str() {
        "WireWorld" => &WIREWORLD,
        _ if has_marks => &HISTORY,
        _ if fades => &HISTORY[..2],
        _ => &[],
    };
    let name_of = |state: usize| match known.get(state) {
        Some(&name) => name.into(),
        None if fades => format!("Dying, step {}", state - 1),
        None => format!("State {state}"),
    };
    (0..rule.states()).map(name_of).collect()
}
