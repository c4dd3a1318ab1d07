//! Rules by name: well-known ones, and `.rule` files.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::family::table::{FileRule, Origin};
use super::family::{self, Named};
use super::notation::{foreign_family, strip_suffix};
use crate::base::error::{Error, Result};
use crate::base::message::quoted;
use crate::base::platform::files::{self, SizeLimit};
use crate::base::platform::rule_folders;
use crate::base::text::{self, did_you_mean, key_of};

const FILE_LIMIT: SizeLimit = SizeLimit { bytes: 64 << 20, in_words: "64 MiB, the limit for a rule file" };

/// The first name is the usual one.
const WELL_KNOWN: &[(&[&str], &str)] = &[
    (&["Life", "conway", "conwayslife", "gameoflife", "conwaysgameoflife"], "B3/S23"),
    (&["HighLife"], "B36/S23"),
    (&["Day & Night", "dayandnight"], "B3678/S34678"),
    (&["Seeds"], "B2/S"),
    (&["Life without Death", "flakes"], "B3/S012345678"),
    (&["Replicator"], "B1357/S1357"),
    (&["Fredkin"], "B1357/S02468"),
    (&["Diamoeba"], "B35678/S5678"),
    (&["2x2"], "B36/S125"),
    (&["34 Life"], "B34/S34"),
    (&["Morley", "move"], "B368/S245"),
    (&["Anneal"], "B4678/S35678"),
    (&["Maze"], "B3/S12345"),
    (&["Mazectric"], "B3/S1234"),
    (&["Coral"], "B3/S45678"),
    (&["Gnarl"], "B1/S1"),
    (&["Amoeba"], "B357/S1358"),
    (&["Long Life"], "B345/S5"),
    (&["Serviettes", "persianrug"], "B234/S"),
    (&["Live Free or Die"], "B2/S0"),
    (&["DryLife"], "B37/S23"),
    (&["Pedestrian Life"], "B38/S23"),
    (&["EightLife"], "B3/S238"),
    (&["HoneyLife"], "B38/S238"),
    (&["AntiLife"], "B0123478/S01234678"),
    (&["tlife"], "B3/S2-i34q"),
    (&["Just Friends"], "B2-a/S12"),
    (&["Brian's Brain"], "/2/3"),
    (&["Star Wars"], "345/2/4"),
    (&["Frogs"], "12/34/3"),
    (&["Fireworks"], "2/13/21"),
    (&["Bloomerang"], "234/34678/24"),
    (&["Caterpillars"], "124567/378/4"),
    (&["Bosco", "boscosrule", "bugs"], "R5,C0,M1,S34..58,B34..45,NM"),
    (&["Bugsmovie"], "R10,C0,M1,S123..212,B123..170,NM"),
    (&["Majority"], "R4,C0,M1,S41..81,B41..81,NM"),
    (&["Waffle"], "R7,C0,M1,S100..200,B75..170,NM"),
    (&["Globe"], "R8,C0,M0,S163..223,B74..252,NM"),
];

const OTHER_NAMES: [&str; 7] =
    ["WireWorld", "LifeHistory", "LifeSuper", "LifeInvestigator", "JvN29", "Nobili32", "Hutton32"];

/// These may follow a well-known name, as in `HighLifeHistory`.
const SUFFIXES: [&str; 3] = ["history", "super", "investigator"];

/// The usual names of the rules that need no file.
pub fn built_in_rules() -> impl Iterator<Item = &'static str> {
    WELL_KNOWN.iter().map(|(names, _)| names[0]).chain(OTHER_NAMES)
}

/// The text of a rule that travels with a pattern.
#[derive(Clone, Debug)]
pub(crate) struct Bundled {
    pub name: String,
    pub text: Arc<str>,
    /// Its own file in an archive, or else the lines of the pattern's file before it.
    pub file: Option<String>,
    pub lines_before: usize,
}

impl Bundled {
    fn read(&self) -> Result<Named> {
        match (FileRule::read(&self.text, self.lines_before, Origin::User), &self.file) {
            (Ok(table), _) => Ok(Named::new(&self.name, table)),
            (Err(error), Some(file)) => Err(error.in_file(file)),
            (Err(error), None) => Err(error),
        }
    }
}

/// The places where the rule for one pattern is sought.
#[derive(Clone, Debug, Default)]
pub(crate) struct Library {
    pub bundled: Vec<Bundled>,
    /// Those that the caller has read.
    pub given: Vec<Bundled>,
    pub folders: Vec<PathBuf>,
}

impl Library {
    /// A rule string means the same everywhere, so nothing is sought for it.
    pub(super) fn find(&self, name: &str) -> Result<Named> {
        let compact: String = name.split_whitespace().collect();
        match family::parse(&compact) {
            Ok(rule) => Ok(rule),
            Err(cause) => self.find_by_name(name)?.ok_or_else(|| self.not_found(name, &cause)),
        }
    }

    /// `cause` is why the name is no rule string.
    fn not_found(&self, name: &str, cause: &str) -> Error {
        if let Some(family) = foreign_family(&name.replace(' ', "")) {
            return Error::unsupported(format!(
                "{} is not a rule of glidr's: it runs no {family}",
                quoted(name)
            ));
        }
        if name.trim().is_empty() {
            return Error::invalid(
                "an empty name is not a rule: write one like B3/S23, or with a grid like B3/S23:P64,64",
            );
        }
        if !looks_like_a_name(name) {
            return Error::invalid(format!("{} is not a rule: {cause}", quoted(name)));
        }
        let folders = [self.folders.clone(), rule_folders::of_user(), rule_folders::of_golly()].concat();
        let known = built_in_rules().map(String::from).chain(rule_folders::names_in(&folders));
        Error::unknown_rule(name, did_you_mean(name, known))
    }

    fn find_by_name(&self, name: &str) -> Result<Option<Named>> {
        if let Some(bundled) =
            self.bundled.iter().chain(&self.given).find(|rule| rule.name.eq_ignore_ascii_case(name))
        {
            return bundled.read().map(Some);
        }
        let users_folders = [self.folders.clone(), rule_folders::of_user()].concat();
        if let Some(path) = rule_folders::find(name, &users_folders) {
            return read_file(&path, Origin::User).map(Some);
        }
        if let Some(rule) = built_in(name) {
            return Ok(Some(rule));
        }
        let path = rule_folders::find(name, &rule_folders::of_golly());
        path.map(|path| read_file(&path, Origin::Standard)).transpose()
    }
}

fn read_file(path: &Path, origin: Origin) -> Result<Named> {
    let in_file = |error: Error| error.in_file(path.display());
    let bytes = files::read(path, FILE_LIMIT).map_err(in_file)?;
    let table = FileRule::read(&text::decode(&bytes), 0, origin).map_err(in_file)?;
    Ok(Named::new(path.file_stem().unwrap_or_default().to_string_lossy(), table))
}

fn built_in(name: &str) -> Option<Named> {
    // `Conway++` is another rule than `Conway`.
    if name.contains(|symbol: char| !symbol.is_alphanumeric() && !" '’&_-".contains(symbol)) {
        return None;
    }
    let key = key_of(name);
    if key == "wireworld" {
        let table = FileRule::read(&wireworld(), 0, Origin::Standard).expect("its table is sound");
        return Some(Named::new("WireWorld", table));
    }
    let base = SUFFIXES.iter().find_map(|suffix| strip_suffix(&key, suffix)).unwrap_or(&key);
    let suffix = &key[base.len()..];
    let (_, rule) = WELL_KNOWN.iter().find(|(names, _)| names.iter().any(|name| key_of(name) == base))?;
    family::parse(&format!("{rule}{suffix}")).ok()
}

/// Brian Silverman's rule: 1 is an electron's head, 2 its tail, and 3 wire.
fn wireworld() -> String {
    let mut text = String::from("@TABLE\nn_states:4\nneighborhood:Moore\nsymmetries:permute\n");
    for index in 1..=8 {
        text += &format!("var any{index} = {{0,1,2,3}}\nvar calm{index} = {{0,2,3}}\n");
    }
    text + "
        1, any1, any2, any3, any4, any5, any6, any7, any8, 2
        2, any1, any2, any3, any4, any5, any6, any7, any8, 3
        3, 1, calm2, calm3, calm4, calm5, calm6, calm7, calm8, 1
        3, 1, 1, calm3, calm4, calm5, calm6, calm7, calm8, 1
        @COLORS
        1 56 189 248
        2 240 249 255
        3 200 110 30
    "
}

/// Anything else is taken for a rule string with a mistake in it.
fn looks_like_a_name(text: &str) -> bool {
    let has_word = text.chars().nth(1).is_some_and(|second| !second.is_ascii_digit());
    has_word && !text.contains(['/', ',']) && !text.starts_with("MAP")
}
