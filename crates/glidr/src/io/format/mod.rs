//! File formats. Content decides how a file is read, and the extension how it is written.
//!
//! ```text
//! bytes -> packed (zip, gzip) -> text -> paste -> detect -> a marked format's reader -> Draft -> Loaded
//!                           |                 '-> unmarked <- npy                 |
//!                           '--> image -------------------------------------------'
//! ```
//!
//! Each format describes itself in one [`FileFormat`], and [`FORMATS`] lists them.

pub(crate) mod apgcode;
mod detect;
mod draft;
pub(crate) mod golly;
#[cfg(feature = "pictures")]
mod image;
mod life;
mod macrocell;
mod mcell;
mod notes;
#[cfg(feature = "numpy")]
mod npy;
mod numbers;
#[cfg(feature = "archives")]
mod packed;
mod paste;
mod plaintext;
mod printed_board;
mod rle;
mod runs;
mod signature;
mod spec;
mod symbols;
#[cfg(test)]
mod tests;
mod unmarked;
mod writer;

use std::io::Write;

pub use draft::Loaded;
pub(crate) use draft::{Choices, Draft};
pub use writer::Format;

use crate::base::error::{Error, Result};
use crate::base::message::quoted;
use crate::base::problem::Problem;
use crate::base::text::{self, did_you_mean};
use crate::base::warning::Warning;
use crate::pattern::Pattern;
use crate::rule::Rule;
use spec::{FileFormat, Reader};
use writer::Writer;

/// Every format. Of those that claim a line, or that find a flaw in unmarked text, the first is heard.
static FORMATS: &[FileFormat] = &[
    macrocell::FORMAT,
    life::FORMAT,
    mcell::FORMAT,
    apgcode::FORMAT,
    plaintext::FORMAT,
    rle::FORMAT,
    printed_board::FORMAT,
    unmarked::pairs::FORMAT,
    unmarked::pairs::ON_A_BOARD,
    unmarked::grid::FORMAT,
    unmarked::coordinates::FORMAT,
];

impl Format {
    /// The format that an extension such as `rle` names.
    pub fn from_extension(extension: &str) -> Result<Self> {
        if let Some((_, format)) =
            writable_extensions().find(|(known, _)| known.eq_ignore_ascii_case(extension))
        {
            return Ok(format);
        }
        if ["png", "gif", "svg"].iter().any(|picture| picture.eq_ignore_ascii_case(extension)) {
            return Err(Error::new(Problem::PictureExtension(extension.into())));
        }
        let known: Vec<_> = writable_extensions().map(|(known, _)| known).collect();
        Err(Error::unsupported(format!(
            "the extension {} names no format; use .{}, with .gz after it to compress",
            quoted(extension),
            known.join(", .")
        )))
    }

    /// Fails unless the format can keep every pattern in this rule so that it goes on as it would have.
    pub fn check_rule(self, rule: &Rule) -> Result<()> {
        self.writer().check_rule(rule)
    }

    /// Writes the pattern, and returns a warning for each thing that the format cannot keep, or that Golly
    /// would misread or refuse. Fails if the pattern would then do something else, for lack of its states say.
    ///
    /// ```
    /// let mut text = Vec::new();
    /// glidr::Format::Rle.write(&"ooo!".parse()?, &mut text)?;
    /// assert!(text.ends_with(b"x = 3, y = 1, rule = B3/S23\n3o!\n"));
    /// # Ok::<(), glidr::Error>(())
    /// ```
    pub fn write(self, pattern: &Pattern, mut out: impl Write) -> Result<Vec<Warning>> {
        let mut warnings = self.writer().write(pattern, &mut out)?;
        warnings.extend(golly::troubles(self, pattern));
        Ok(warnings)
    }

    fn writer(self) -> &'static Writer {
        let mut writers = FORMATS.iter().filter_map(|format| format.writer.as_ref());
        writers.find(|writer| writer.format == self).expect("every variant has a writer in the table")
    }
}

impl Pattern {
    /// The text of an RLE file.
    pub fn to_rle(&self) -> Result<String> {
        let mut file = Vec::new();
        Format::Rle.write(self, &mut file)?;
        Ok(String::from_utf8(file).expect("RLE is written from text"))
    }
}

fn writable_extensions() -> impl Iterator<Item = (&'static str, Format)> {
    FORMATS.iter().flat_map(|format| {
        let extensions = format.extensions.iter();
        extensions.filter_map(|&extension| Some((extension, format.writer.as_ref()?.format)))
    })
}

/// The words by which [`Loader::format`](crate::Loader::format) forces a format.
pub fn input_formats() -> impl Iterator<Item = &'static str> {
    FORMATS.iter().map(|format| format.key)
}

fn format_with_key(key: &str) -> Result<&'static FileFormat> {
    FORMATS.iter().find(|format| format.key.eq_ignore_ascii_case(key)).ok_or_else(|| {
        let suggestion = did_you_mean(key, input_formats());
        let keys: Vec<_> = input_formats().collect();
        Error::invalid(format!(
            "{} is not an input format{suggestion}; choose from {}",
            quoted(key),
            keys.join(", ")
        ))
    })
}

/// Reads the contents of a pattern file, in any format.
pub(crate) fn read(bytes: &[u8], choices: &Choices) -> Result<Loaded> {
    let forced = choices.format.as_deref().map(format_with_key).transpose()?;
    let draft = Draft::new(choices);
    if !signature::is_packed(bytes) {
        return read_unpacked(bytes, forced, draft);
    }
    #[cfg(feature = "archives")]
    {
        let mut draft = draft;
        let unpacked = packed::unpack(bytes, &mut draft, FORMATS)?;
        let loaded = read_unpacked(&unpacked.bytes, forced, draft);
        match &unpacked.member {
            Some(member) => loaded.map_err(|error| error.in_member(member)),
            None => loaded,
        }
    }
    #[cfg(not(feature = "archives"))]
    Err(Error::new(Problem::MissingFeature("archives")))
}

fn read_unpacked(bytes: &[u8], forced: Option<&'static FileFormat>, draft: Draft) -> Result<Loaded> {
    if signature::is_array(bytes) {
        #[cfg(feature = "numpy")]
        return npy::as_text(bytes)
            .and_then(|text| read_as(&text, forced, draft))
            .map_err(Error::without_line);
        #[cfg(not(feature = "numpy"))]
        return Err(Error::new(Problem::MissingFeature("numpy")));
    }
    if forced.is_none() && signature::is_image(bytes) {
        #[cfg(feature = "pictures")]
        return image::read(bytes, draft);
        #[cfg(not(feature = "pictures"))]
        return Err(Error::new(Problem::MissingFeature("pictures")));
    }
    read_pasted(&text::decode(bytes), forced, draft)
}

/// A post may have several blocks of code, of which only the first may be a pattern.
fn read_pasted(text: &str, forced: Option<&'static FileFormat>, draft: Draft) -> Result<Loaded> {
    let paste = paste::unwrapped(text);
    if let Some((line, _)) =
        paste.later_blocks.iter().find(|(_, block)| read_as(block, forced, draft.clone()).is_ok())
    {
        return Err(draft::several_patterns(*line));
    }
    read_as(&paste.text, forced, draft)
}

fn read_as(text: &str, forced: Option<&'static FileFormat>, mut draft: Draft) -> Result<Loaded> {
    draft.is_format_forced = forced.is_some();
    let known = if forced.is_some() { forced } else { detect::marked_format(text, FORMATS)? };
    match known {
        Some(FileFormat { reader: Reader::Marked { read, .. }, .. }) => read(text, draft),
        Some(format) => unmarked::read(text, &[format], draft),
        None => unmarked::read(text, &Vec::from_iter(FORMATS), draft),
    }
}
