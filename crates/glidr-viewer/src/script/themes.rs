//! LifeViewer's themes by their numbers and names, in glidr's own shades.

/// What the colours of a theme paint, by LifeViewer's words. `ALIVE` is a newborn cell, `ALIVERAMP` an old one, and
/// `DEAD` one that has just died.
pub(super) const PARTS: [&str; 4] = ["BACKGROUND", "ALIVE", "ALIVERAMP", "DEAD"];

const THEMES: [(&str, [&str; 4]); 20] = [
    ("Mono", ["black", "white", "white", "black"]),
    ("Blues", ["black", "cyan", "white", "mediumblue"]),
    ("Fire", ["black", "orange", "yellow", "darkred"]),
    ("Poison", ["black", "cyan", "white", "green"]),
    ("Yellow", ["black", "yellow", "white", "purple"]),
    ("Gray", ["white", "black", "dimgray", "silver"]),
    ("Inverse", ["white", "black", "black", "white"]),
    ("Day", ["white", "blue", "black", "paleturquoise"]),
    ("Occult", ["black", "white", "white", "indigo"]),
    ("Red", ["black", "red", "pink", "maroon"]),
    ("LifeHistory", ["black", "lime", "lime", "navy"]),
    ("Generations", ["black", "yellow", "yellow", "red"]),
    ("Golly", ["#303030", "white", "white", "#303030"]),
    ("MCell", ["black", "yellow", "yellow", "black"]),
    ("Catagolue", ["lightcyan", "black", "black", "lightcyan"]),
    ("Caterer", ["#383838", "white", "white", "#383838"]),
    ("Life32", ["white", "navy", "navy", "white"]),
    ("Margolus", ["black", "yellow", "white", "navy"]),
    ("PCA", ["black", "cyan", "white", "dimgray"]),
    ("Book", ["white", "black", "black", "lightblue"]),
];

pub(super) fn colours_of(theme: &str) -> Option<[&'static str; 4]> {
    let by_name = || THEMES.iter().find(|(name, _)| name.eq_ignore_ascii_case(theme));
    theme
        .parse()
        .ok()
        .and_then(|number: usize| THEMES.get(number))
        .or_else(by_name)
        .map(|&(_, colours)| colours)
}
