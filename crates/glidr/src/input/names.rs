//! Common objects and famous patterns, by name.

use std::sync::LazyLock;

use crate::analysis::apgcode;
use crate::error::Result;
use crate::pattern::{Notes, Pattern, Rows};

/// A field is empty where it does not apply or is not known.
pub(crate) struct Famous {
    pub name: &'static str,
    pub apgcode: &'static str,
    usual_phase: &'static str,
    discoverer: &'static str,
    short_name: &'static str,
}

static FAMOUS: LazyLock<Vec<Famous>> = LazyLock::new(|| {
    let entry = |line: &'static str| {
        let mut fields = line.split('\t');
        let [name, apgcode, usual_phase, discoverer, short_name] =
            [(); 5].map(|()| fields.next().unwrap_or(""));
        Famous { name, apgcode, usual_phase, discoverer, short_name }
    };
    include_str!("names.tsv").lines().filter(|line| !line.starts_with('#')).map(entry).collect()
});

pub(crate) fn all() -> impl Iterator<Item = &'static Famous> {
    FAMOUS.iter()
}

/// Case, spaces and punctuation do not matter.
pub(super) fn find(name: &str) -> Option<&'static Famous> {
    let letters =
        |text: &str| text.chars().filter(|c| !" -_'".contains(*c)).collect::<String>().to_lowercase();
    let wanted = Some(letters(name)).filter(|wanted| !wanted.is_empty())?;
    all().find(|famous| letters(famous.name) == wanted || letters(famous.short_name) == wanted)
}

/// The common name of the object with this apgcode in Conway's Life.
///
/// ```
/// assert_eq!(glidr::object_name("xq4_153"), Some("glider"));
/// ```
pub fn of_object(apgcode: &str) -> Option<&'static str> {
    all().find(|famous| famous.apgcode == apgcode && !apgcode.is_empty()).map(|famous| famous.name)
}

/// The names that [`Loader::load`](crate::Loader::load) takes, common objects first.
pub fn built_in() -> impl Iterator<Item = &'static str> {
    all().map(|famous| famous.name)
}

impl Famous {
    pub fn rows(&self, planes: usize) -> Result<Rows> {
        if self.usual_phase.is_empty() {
            return apgcode::decode(self.apgcode, planes);
        }
        Ok(Rows::from_cells(planes, self.usual_phase.parse::<Pattern>()?.cells().rows()?.1.cells().collect()))
    }

    pub fn notes(&self) -> Notes {
        let author = (!self.discoverer.is_empty()).then(|| self.discoverer.into());
        Notes { name: Some(self.name.into()), author, comments: Vec::new() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_loads_and_is_identified_as_itself() {
        for famous in all() {
            let identity = crate::Identifier::new()
                .generations(40)
                .identify(&Pattern::load(famous.name).unwrap())
                .unwrap();
            assert_eq!(
                (identity.apgcode.unwrap_or_default().as_str(), identity.name),
                (famous.apgcode, Some(famous.name))
            );
        }
    }
}
