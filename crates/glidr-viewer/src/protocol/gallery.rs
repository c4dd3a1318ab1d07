//! The built-in patterns, each with its cells and what it is.

use glidr::{Bounds, Lattice};
use num_traits::ToPrimitive;
use serde::Serialize;

use super::packet::packet;
use crate::error::Result;
use crate::gallery::{self, SCENES};

/// In their order, each with the kinds that go under it. Any other kind goes under the first that has none.
const HEADINGS: [(&str, &[&str]); 9] = [
    ("Guns", &["gun"]),
    ("Spaceships", &["spaceship"]),
    ("Methuselahs", &["methuselah"]),
    ("Puffers, rakes and breeders", &["puffer", "rake", "breeder"]),
    (OTHER_GRIDS, &["grid"]),
    (OTHER_RULES, &["scene"]),
    ("Oscillators", &["oscillator"]),
    ("Curiosities", &[]),
    ("Still lifes", &["still life"]),
];
const OTHER_GRIDS: &str = "Tori, hexagons and triangles";
const OTHER_RULES: &str = "Other rules";

/// A larger pattern is drawn with several cells to a pixel.
const MOST_SIDE: usize = 80;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct GalleryEntry {
    heading: &'static str,
    name: &'static str,
    aliases: Vec<&'static str>,
    about: String,
    author: Option<String>,
    width: usize,
    /// States, row by row.
    cells: Vec<u8>,
}

impl GalleryEntry {
    fn new(name: &'static str) -> Result<Self> {
        let pattern = gallery::pattern(name)?;
        let kind = glidr::built_in_kind(name).unwrap_or("scene");
        let rule = pattern.rule();
        let bounds = pattern.bounds().unwrap_or_else(|| Bounds::new(0, 0, 1u32, 1u32));
        let width = bounds.width.to_usize().unwrap_or(0);
        let height = bounds.height.to_usize().unwrap_or(0);
        let states = pattern.states(&bounds.x, &bounds.y, width, height)?;

        let scale = width.max(height).div_ceil(MOST_SIDE);
        let columns = width.div_ceil(scale);
        let mut cells = vec![0; columns * height.div_ceil(scale)];
        for (index, state) in states.into_iter().enumerate().filter(|&(_, state)| state != 0) {
            cells[index / width / scale * columns + index % width / scale] = state;
        }
        let is_life_on_grid = rule.on_the_plane().is_life() && pattern.grid().is_some();
        let heading = match rule.lattice() {
            Lattice::Square if !rule.on_the_plane().is_life() => OTHER_RULES,
            Lattice::Square if !is_life_on_grid => heading_of(kind),
            _ => OTHER_GRIDS,
        };
        Ok(Self {
            heading,
            aliases: glidr::built_in_aliases(name),
            name,
            about: if rule.is_life() { kind.into() } else { format!("{kind} in {}", rule.on_the_plane()) },
            author: pattern.author().map(String::from),
            width: columns,
            cells,
        })
    }
}

fn heading_of(kind: &str) -> &'static str {
    let own = HEADINGS.iter().find(|(_, kinds)| kinds.contains(&kind));
    own.or(HEADINGS.iter().find(|(_, kinds)| kinds.is_empty())).map_or("", |&(heading, _)| heading)
}

pub(super) fn answer() -> Result<Vec<u8>> {
    let names = SCENES.iter().map(|scene| scene.name).chain(glidr::built_in_names());
    let mut entries = names.map(GalleryEntry::new).collect::<Result<Vec<_>>>()?;
    entries.sort_by_key(|entry| HEADINGS.iter().position(|&(heading, _)| heading == entry.heading));
    Ok(packet(&entries, &[]))
}
