//! Everything that can stand for a pattern: a file, standard input, a name, a soup, or RLE itself.

pub(crate) mod names;
pub(crate) mod soup;
#[cfg(test)]
mod tests;

use std::io;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use super::format::{self, Choices, Draft, Format, Loaded, apgcode};
use crate::base::error::{Error, Result};
use crate::base::message::quoted;
use crate::base::platform::files::{self, SizeLimit};
use crate::base::text::{did_you_mean, parse_size};
use crate::pattern::{Cells, Pattern, Rows, Soup, placed};
use crate::rule::{Bundled, Rule};
use soup::Symmetry;

const FILE_LIMIT: SizeLimit = SizeLimit { bytes: 4 << 30, in_words: "4 GiB, the limit for a file" };
const DEFAULT_DENSITY: f64 = 0.5;

/// Reads patterns, with a choice of rule and of random soup.
///
/// ```
/// let loaded = glidr::Loader::new().rule("B36/S23:T64,64").seed(7).load("random:64x64")?;
/// assert_eq!(loaded.pattern.bounds().unwrap().x, (-32).into());
/// # Ok::<(), glidr::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Loader {
    choices: Choices,
    seed: u64,
    density: Option<f64>,
}

impl Loader {
    /// Takes each file's own rule; soups have the seed 0 and are half alive.
    pub fn new() -> Self {
        Self::default()
    }

    /// Replaces the file's rule and grid, before the pattern is placed.
    #[must_use]
    pub fn rule(mut self, rule: impl ToString) -> Self {
        self.choices.replacement = Some(rule.to_string());
        self
    }

    /// The rule of an input that names none, in place of Conway's.
    #[must_use]
    pub fn assumed_rule(mut self, rule: &Rule) -> Self {
        self.choices.assumed_rule = Some(rule.clone());
        self
    }

    /// Adds a folder in which `.rule` files are sought. The pattern's own folder, those in `GLIDR_RULES`
    /// and an installed Golly's come after it.
    #[must_use]
    pub fn rules_dir(mut self, folder: impl Into<PathBuf>) -> Self {
        self.choices.folders.push(folder.into());
        self
    }

    /// Adds the rule `name` from the contents of its `.rule` file. It comes before any folder, and replaces an earlier
    /// one of that name. A mistake in it is reported when the rule is used.
    #[must_use]
    pub fn rule_file(mut self, name: &str, contents: &[u8]) -> Self {
        let text = crate::base::text::decode(contents).as_ref().into();
        self.choices.rule_files.retain(|rule| !rule.name.eq_ignore_ascii_case(name));
        self.choices.rule_files.push(Bundled {
            name: name.into(),
            text,
            file: Some(format!("{name}.rule")),
            lines_before: 0,
        });
        self
    }

    /// Reads a file as this one of the [`input_formats`](crate::input_formats), whatever it looks like.
    ///
    /// ```
    /// let row = glidr::Loader::new().format("pairs").read(b"4,2\n5,2\n6,2")?;
    /// assert_eq!(row.pattern.population(), 3u32.into());
    /// # Ok::<(), glidr::Error>(())
    /// ```
    #[must_use]
    pub fn format(mut self, name: impl ToString) -> Self {
        self.choices.format = Some(name.to_string());
        self
    }

    /// Reads text that has no mark as this format if it can be, and otherwise only as a board of a known size. So a
    /// mistake in a coordinate file is reported as one, where it might have made a good list of pairs.
    #[must_use]
    pub fn assumed_format(mut self, format: Format) -> Self {
        self.choices.assumed_format = Some(format);
        self
    }

    /// Says which of a grid's two symbols is alive, or for an image `dark` or `light`.
    #[must_use]
    pub fn alive(mut self, symbol: impl ToString) -> Self {
        self.choices.alive = Some(symbol.to_string());
        self
    }

    /// The seed of `random:WxH`. It gives the same cells on every machine and in every release.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The share of live cells in `random:WxH`, from 0 to 1.
    #[must_use]
    pub fn density(self, density: f64) -> Self {
        Self { density: Some(density), ..self }
    }

    /// Tries `input` as a file, `-` for standard input, a built-in name such as `glider`,
    /// an apgcode, `soup:SEED` or `soup:SYMMETRY:SEED`, `random:WxH`, and literal RLE.
    pub fn load(&self, input: impl AsRef<Path>) -> Result<Loaded> {
        let path = input.as_ref();
        let text = path.to_string_lossy();
        if text != "-" && files::can_be_opened_as_file(path) {
            let loader = self.clone().rules_dir(path.parent().unwrap_or(Path::new(".")));
            return loader.read_named(&text, files::read(path, FILE_LIMIT));
        }
        let loader = self.clone().rules_dir(".");
        if text == "-" {
            loader.read_named("standard input", files::read_standard_input(FILE_LIMIT))
        } else if let Some(loaded) = loader.described(&text) {
            loaded
        } else if is_literal_pattern(&text) {
            loader.read_named(&quoted(&text), Ok(text.as_bytes().into()))
        } else {
            Err(not_an_input(path).in_file(text))
        }
    }

    /// Like [`load`](Self::load), but `text` is never a path: it is a name, an apgcode or a soup, or else
    /// the contents of a pattern file.
    pub fn parse(&self, text: &str) -> Result<Loaded> {
        let line = text.trim();
        if !line.contains('\n')
            && let Some(loaded) = self.described(line)
        {
            return loaded;
        }
        let is_like_name =
            line.starts_with(char::is_alphabetic) && !is_literal_pattern(line) && !line.contains('=');
        self.read(text.as_bytes()).map_err(|error| if is_like_name { not_a_name(line) } else { error })
    }

    /// Reads a rule, looking for `.rule` files where [`load`](Self::load) would.
    pub fn parse_rule(&self, text: &str) -> Result<Rule> {
        Draft::new(&self.clone().rule(text).choices).rule()
    }

    /// Reads the contents of a pattern file, in any format.
    pub fn read(&self, bytes: &[u8]) -> Result<Loaded> {
        format::read(bytes, &self.choices)
    }

    /// Reads a file from a stream, to its end. Messages call it `name`.
    pub fn read_from(&self, name: &str, mut source: impl std::io::Read) -> Result<Loaded> {
        self.read_named(name, files::read_from(&mut source, FILE_LIMIT))
    }

    /// Puts the name of the source before every error and warning.
    fn read_named(&self, name: &str, contents: Result<Vec<u8>>) -> Result<Loaded> {
        let mut loaded = contents.and_then(|bytes| self.read(&bytes)).map_err(|error| error.in_file(name))?;
        loaded.warnings = loaded.warnings.into_iter().map(|warning| warning.in_file(name)).collect();
        Ok(loaded)
    }

    /// The pattern that a name, an apgcode or a soup stands for.
    fn described(&self, text: &str) -> Option<Result<Loaded>> {
        if let Some(famous) = names::find(text) {
            return Some(self.famous(famous));
        }
        if apgcode::body(text).is_some() {
            return Some(place(Draft::new(&self.choices), |rule| apgcode::decode(text, rule)));
        }
        if let Some(description) = text.strip_prefix("soup:") {
            return Some(self.soup(description));
        }
        text.strip_prefix("random:").map(|size| self.random(size))
    }

    fn famous(&self, famous: &names::Famous) -> Result<Loaded> {
        let mut draft = Draft::new(&self.choices);
        draft.notes = famous.notes();
        draft.name_rule(1, famous.rule);
        place(draft, |rule| famous.rows(rule))
    }

    /// After a symmetry, a seed may have a colon of its own.
    fn soup(&self, description: &str) -> Result<Loaded> {
        let (name, after_name) = description.split_once(':').unwrap_or_default();
        let (symmetry, seed) = match name.parse::<Symmetry>() {
            Ok(symmetry) => (symmetry, after_name),
            Err(_) if name.is_empty() => (Symmetry::default(), description),
            Err(_) => {
                return Err(Error::invalid(format!(
                    "{} is not a symmetry that glidr has{}; if it is part of the seed, write soup:C1:{description}",
                    quoted(name),
                    did_you_mean(name, Symmetry::names())
                )));
            }
        };
        place(Draft::new(&self.choices), |rule| Ok(soup::rows(seed, symmetry, rule)))
    }

    fn random(&self, size: &str) -> Result<Loaded> {
        let size = match parse_size(size).map(|sides| sides.map(i64::try_from)) {
            Ok([Ok(width @ 1..), Ok(height @ 1..)]) => [width, height],
            _ => {
                let cause = format!("{} is not a size; write it like random:200x100", quoted(size));
                return Err(Error::invalid(cause));
            }
        };
        let mut draft = Draft::new(&self.choices);
        let rule = draft.rule()?;
        let density = self.density.unwrap_or(DEFAULT_DENSITY);
        let soup = Soup::new(placed(&rule, size), size, self.seed, density, rule.planes())?;
        draft.finish(rule, Cells::Soup(soup.into()))
    }
}

/// Whether the text is a pattern itself, and not the path of a file that is missing.
fn is_literal_pattern(text: &str) -> bool {
    // The slash of a rule comes with a header.
    let may_have_header = text.contains(['=', '\n']);
    let is_path = text.contains('\\') || (text.contains('/') && !may_have_header);
    text.contains(['!', '$', '\n']) && !is_path
}

fn not_a_name(text: &str) -> Error {
    let suggestion = did_you_mean(text, names::all_spellings());
    Error::invalid(format!("{} is neither a pattern nor the name of one{suggestion}", quoted(text)))
}

fn not_an_input(path: &Path) -> Error {
    let (kind, cause) = if files::is_folder(path) {
        (io::ErrorKind::IsADirectory, "it is a folder, not a pattern file".into())
    } else {
        let suggestion = did_you_mean(&path.to_string_lossy(), names::all_spellings());
        (io::ErrorKind::NotFound, format!("there is no such file{suggestion}"))
    };
    let others = "other inputs are - (standard input), a name such as glider or gosper-gun, an apgcode, \
                  soup:SEED, random:WxH, and RLE such as 'bo$2bo$3o!'";
    Error::io("read it", io::Error::new(kind, format!("{cause}; {others}")))
}

/// Places cells as an RLE file of their size would.
fn place(mut draft: Draft, make_rows: impl FnOnce(&Rule) -> Result<Rows>) -> Result<Loaded> {
    let rule = draft.rule()?;
    let rows = make_rows(&rule)?;
    draft.finish_as_block(rule, rows)
}

impl Pattern {
    /// Loads a file, a built-in name or anything else that [`Loader::load`] takes, ignoring warnings.
    pub fn load(input: impl AsRef<Path>) -> Result<Self> {
        Ok(Loader::new().load(input)?.pattern)
    }
}

/// Reads the text of a pattern file, or anything else that [`Loader::parse`] takes, ignoring warnings.
impl FromStr for Pattern {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Ok(Loader::new().parse(text)?.pattern)
    }
}
