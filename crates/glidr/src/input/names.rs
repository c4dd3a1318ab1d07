//! Famous patterns, by name.

use crate::pattern::Notes;

pub(super) struct Famous {
    pub name: &'static str,
    pub title: &'static str,
    /// Empty where no one person is known to have found it.
    pub discoverer: &'static str,
    pub cells: &'static str,
}

const fn famous(
    name: &'static str,
    title: &'static str,
    discoverer: &'static str,
    cells: &'static str,
) -> Famous {
    Famous { name, title, discoverer, cells }
}

pub(super) const FAMOUS: &[Famous] = &[
    famous("block", "Block", "", "2o$2o!"),
    famous("blinker", "Blinker", "John Conway", "3o!"),
    famous(
        "pulsar",
        "Pulsar",
        "John Conway",
        "2b3o3b3o2$o4bobo4bo$o4bobo4bo$o4bobo4bo$2b3o3b3o2$2b3o3b3o$o4bobo4bo$o4bobo4bo$o4bobo4bo2$2b3o3b3o!",
    ),
    famous("pentadecathlon", "Pentadecathlon", "John Conway", "2bo4bo$2ob4ob2o$2bo4bo!"),
    famous("glider", "Glider", "Richard K. Guy", "bo$2bo$3o!"),
    famous("lwss", "Lightweight spaceship", "John Conway", "bo2bo$o$o3bo$4o!"),
    famous("r-pentomino", "R-pentomino", "John Conway", "b2o$2o$bo!"),
    famous("diehard", "Die hard", "", "6bo$2o$bo3b3o!"),
    famous("acorn", "Acorn", "Charles Corderman", "bo$3bo$2o2b3o!"),
    famous("lidka", "Lidka", "Andrzej Okrasinski and David Bell", "bo$obo$bo8$8bo$6bobo$5b2obo2$4b3o!"),
    famous(
        "gosper-gun",
        "Gosper glider gun",
        "Bill Gosper",
        "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!",
    ),
];

/// Case, spaces and punctuation do not matter.
pub(super) fn find(name: &str) -> Option<&'static Famous> {
    let letters =
        |text: &str| text.chars().filter(|c| !" -_'".contains(*c)).collect::<String>().to_lowercase();
    let wanted = letters(name);
    FAMOUS.iter().find(|famous| letters(famous.name) == wanted || letters(famous.title) == wanted)
}

impl Famous {
    pub fn notes(&self) -> Notes {
        let author = (!self.discoverer.is_empty()).then(|| self.discoverer.into());
        Notes { name: Some(self.title.into()), author, comments: Vec::new() }
    }
}
