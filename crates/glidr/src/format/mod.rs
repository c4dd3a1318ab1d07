//! File formats. Content decides how a file is read, and the extension how it is written.

mod coordinates;
mod draft;
mod macrocell;
mod packed;
mod rle;
#[cfg(test)]
mod tests;
mod text;

use std::io::Write;

pub(crate) use draft::{Draft, placed};

use crate::error::{Error, Result, quoted};
use crate::pattern::Notes;
use crate::{Loaded, Loader, Pattern, Rule};
use text::{Lines, decoded};

/// A format that patterns can be written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Run-length encoding, `.rle`: the usual format.
    Rle,
    /// `.txt`: a count of generations, a count of cells, and each cell's x and y.
    Coordinates,
    /// `.mc`: a quadtree, which holds a regular pattern of any size.
    Macrocell,
}

const EXTENSIONS: [(&str, Format); 3] =
    [("rle", Format::Rle), ("mc", Format::Macrocell), ("txt", Format::Coordinates)];

impl Format {
    pub(crate) fn from_extension(extension: &str) -> Result<Self> {
        EXTENSIONS
            .iter()
            .find(|(known, _)| known.eq_ignore_ascii_case(extension))
            .map(|&(_, format)| format)
            .ok_or_else(|| {
                let known = EXTENSIONS.map(|(known, _)| known).join(", .");
                Error::unsupported(format!(
                    "the extension {} names no format; use .{known}, with .gz after it to compress",
                    quoted(extension)
                ))
            })
    }

    /// Writes the pattern, and returns a warning for each thing that the format cannot keep.
    ///
    /// ```
    /// let mut text = Vec::new();
    /// glidr::Format::Rle.write(&"ooo!".parse()?, &mut text)?;
    /// assert!(text.ends_with(b"x = 3, y = 1, rule = B3/S23\n3o!\n"));
    /// # Ok::<(), glidr::Error>(())
    /// ```
    pub fn write(self, pattern: &Pattern, mut out: impl Write) -> Result<Vec<String>> {
        match self {
            Self::Macrocell => macrocell::write(pattern, &mut out),
            Self::Rle => {
                pattern.cells().rows().map(|(origin, rows)| rle::write(pattern, &origin, &rows, &mut out))?
            }
            Self::Coordinates => pattern
                .cells()
                .rows()
                .map(|(origin, rows)| coordinates::write(pattern.rule(), &origin, &rows, &mut out))?,
        }
        .map_err(|error| Error::io("write it", error))?;
        Ok(self.losses(pattern))
    }

    fn losses(self, pattern: &Pattern) -> Vec<String> {
        let facts = [
            (*pattern.rule() != Rule::default(), format!("the rule ({})", pattern.rule())),
            (pattern.generation().bits() > 0, format!("the generation ({})", pattern.generation())),
            (**pattern.notes() != Notes::default(), "the name, author and comments".into()),
        ];
        let lost: Vec<_> = facts
            .into_iter()
            .filter(|(has, _)| *has && self == Self::Coordinates)
            .map(|(_, fact)| fact)
            .collect();
        (!lost.is_empty())
            .then(|| format!("this format does not keep {}", lost.join(", nor ")))
            .into_iter()
            .collect()
    }
}

/// The most memory that the cells of a file may take, so that a few bytes cannot ask for everything.
fn most_bytes(file_bytes: usize) -> usize {
    file_bytes.saturating_mul(64).saturating_add(256 << 20)
}

pub(crate) fn read(bytes: &[u8], loader: &Loader) -> Result<Loaded> {
    let bytes = packed::unpacked(bytes)?;
    let (text, draft) = (text::normalised(&bytes), Draft::new(loader));
    let mut lines = Lines::new(&text).filled().map(|(_, line)| line);
    if lines.clone().next().is_none() {
        return Err(Error::invalid("it is empty"));
    }
    if lines.clone().next().is_some_and(|line| text::after(line, "[M2]").is_some()) {
        return macrocell::read(&text, draft);
    }
    let first = lines.find(|line| !line.starts_with(b"#") && !line.starts_with(b"//")).unwrap_or_default();
    if coordinates::opens(&decoded(&first[..first.len().min(200)])) {
        coordinates::read(&text, draft)
    } else {
        rle::read(&text, draft)
    }
}
