//! Common objects and famous patterns, by name.

use std::sync::LazyLock;

use crate::base::error::Result;
use crate::io::format::apgcode;
use crate::pattern::{Notes, Pattern, Rows};
use crate::rule::Rule;

/// A line of `names.tsv`. A field is empty where it does not apply or is not known.
pub(crate) struct Famous {
    pub name: &'static str,
    kind: &'static str,
    /// Empty for Conway's.
    pub rule: &'static str,
    pub apgcode: &'static str,
    /// As RLE, where it differs from the apgcode's phase and orientation.
    usual_phase: &'static str,
    discoverer: &'static str,
    /// Parted by commas.
    other_names: &'static str,
}

static FAMOUS: LazyLock<Vec<Famous>> = LazyLock::new(|| {
    include_str!("names.tsv").lines().filter(|line| !line.starts_with('#')).map(Famous::from_line).collect()
});

pub(crate) fn all() -> impl Iterator<Item = &'static Famous> {
    FAMOUS.iter()
}

/// Case, spaces and punctuation do not matter.
pub(crate) fn find(name: &str) -> Option<&'static Famous> {
    let wanted = search_key(name);
    if wanted.is_empty() {
        return None;
    }
    all().find(|famous| famous.spellings().any(|name| search_key(name) == wanted))
}

/// Those of this rule, on whatever grid.
pub(crate) fn of_rule(rule: &Rule) -> impl Iterator<Item = &'static Famous> {
    let name = if rule.is_life() { String::new() } else { rule.on_the_plane().to_string() };
    all().filter(move |famous| famous.rule == name)
}

/// The names and their usual abbreviations.
pub(super) fn all_spellings() -> impl Iterator<Item = &'static str> {
    all().flat_map(Famous::spellings)
}

fn search_key(name: &str) -> String {
    name.replace([' ', '-', '_', '\''], "").to_lowercase()
}

/// The common name of the object with this apgcode in Conway's Life.
///
/// ```
/// assert_eq!(glidr::object_name("xq4_153"), Some("glider"));
/// ```
pub fn of_object(apgcode: &str) -> Option<&'static str> {
    if apgcode.is_empty() {
        return None;
    }
    all().find(|famous| famous.apgcode == apgcode && famous.rule.is_empty()).map(|famous| famous.name)
}

/// The names that [`Loader::load`](crate::Loader::load) takes, common objects first.
pub fn built_in() -> impl Iterator<Item = &'static str> {
    all().map(|famous| famous.name)
}

/// What sort of pattern a built-in one is, such as `still life`, `methuselah`, `gun` or `breeder`.
///
/// ```
/// assert_eq!(glidr::built_in_kind("lwss"), Some("spaceship"));
/// ```
pub fn kind(name: &str) -> Option<&'static str> {
    find(name).map(|famous| famous.kind)
}

/// The other names of a built-in pattern, such as `LWSS`.
pub fn aliases(name: &str) -> Vec<&'static str> {
    find(name).into_iter().flat_map(|famous| famous.spellings().skip(1)).collect()
}

impl Famous {
    fn from_line(line: &'static str) -> Self {
        let mut fields = line.split('\t');
        let mut next_field = || fields.next().unwrap_or_default();
        Self {
            name: next_field(),
            kind: next_field(),
            other_names: next_field(),
            discoverer: next_field(),
            rule: next_field(),
            apgcode: next_field(),
            usual_phase: next_field(),
        }
    }

    fn spellings(&self) -> impl Iterator<Item = &'static str> + use<> {
        [self.name].into_iter().chain(self.other_names.split(", ")).filter(|name| !name.is_empty())
    }

    /// Its cells, for this rule. States that the rule lacks become 1.
    pub fn rows(&self, rule: &Rule) -> Result<Rows> {
        if self.usual_phase.is_empty() {
            return apgcode::decode(self.apgcode, rule);
        }
        let own_rule = if self.rule.is_empty() { "Life" } else { self.rule };
        let pattern: Pattern = format!("x = 0, y = 0, rule = {own_rule}\n{}", self.usual_phase).parse()?;
        let (_, rows) = pattern.cells().rows()?;
        let in_rule = |(x, y, state)| (x, y, if usize::from(state) < rule.states() { state } else { 1 });
        Ok(Rows::from_cells(rule.planes(), rows.cells().map(in_rule).collect()))
    }

    pub fn notes(&self) -> Notes {
        let author = if self.discoverer.is_empty() { None } else { Some(self.discoverer.into()) };
        Notes { name: Some(self.name.into()), author, ..Notes::default() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    use crate::{Identifier, Kind};

    #[test]
    fn every_name_loads_and_is_identified_as_itself() {
        for famous in all() {
            let pattern = Pattern::load(famous.name).unwrap();
            let generations = if famous.apgcode.is_empty() { 4 } else { 2000 };
            let identity = Identifier::new().generations(generations).identify(&pattern).unwrap();
            assert_eq!(identity.name, Some(famous.name));
            if !famous.apgcode.is_empty() {
                assert_eq!(identity.apgcode.unwrap(), famous.apgcode);
                assert_eq!(identity.kind.to_string().replace('-', " "), famous.kind, "{}", famous.name);
            }
        }
    }

    #[test]
    fn every_gun_puffer_and_rake_is_what_it_is_listed_as() {
        let kinds = ["gun", "puffer", "rake", "stretcher", "replicator"];
        for famous in all().filter(|famous| kinds.contains(&famous.kind)) {
            let identifier = Identifier::new().time(std::time::Duration::MAX).generations(40_000);
            let identity = identifier.identify(&Pattern::load(famous.name).unwrap()).unwrap();
            assert_eq!(identity.kind, Kind::Grows, "{}", famous.name);
            assert_eq!(identity.growth.unwrap().to_string(), famous.kind, "{}", famous.name);
        }
    }

    #[test]
    fn no_spelling_has_two_meanings() {
        for famous in all() {
            for spelling in famous.spellings() {
                assert_eq!(find(spelling).unwrap().name, famous.name);
            }
        }
    }
}
