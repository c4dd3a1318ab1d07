//! What the user should know, although the work went on.

use std::fmt;

use num_bigint::BigUint;

use super::error::Error;
use super::message::{place, printable};

/// Its text names the file and the line, where there are any.
///
/// ```
/// use glidr::{Loader, WarningKind};
///
/// let loaded = Loader::new().read(b"x = 9, y = 1, rule = B3/S23:P4,4\n9o!")?;
/// assert!(matches!(loaded.warnings[0].kind, WarningKind::CellsOutsideGrid { .. }));
/// # Ok::<(), glidr::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Warning {
    /// What it is about.
    pub kind: WarningKind,
    /// The file that was read or written, or what stands for one.
    pub file: Option<String>,
    /// The line of the input, counted from 1.
    pub line: Option<usize>,
}

/// What a [`Warning`] is about.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum WarningKind {
    /// Cells were left out, since they lie outside a bounded grid.
    CellsOutsideGrid {
        /// How many.
        count: BigUint,
        /// The rule, with its grid.
        rule: String,
    },
    /// So many entries of a list name a cell that an earlier one has named.
    RepeatedCells(u64),
    /// States that the rule lacks are read as state 1.
    UnknownStates,
    /// An image has more than two tones.
    ManyTones,
    /// A macrocell file has a timeline, of which only the last pattern is read.
    TimelineIgnored,
    /// A `#CXRLE` line does not open its file.
    PositionIgnored,
    /// Another pattern follows the end of RLE.
    LaterPatternIgnored,
    /// The format does not keep these things, none of which changes what the pattern does.
    NotKept(Vec<String>),
    /// Golly would misread or refuse the file.
    TroubleInGolly {
        /// What Golly would do.
        trouble: String,
        /// The extension of a format that has no such trouble.
        better_extension: Option<&'static str>,
    },
    /// The pattern is too large for the format, and is saved in another file.
    SavedElsewhere {
        /// Why the first file could not be written.
        error: Error,
        /// The file that was.
        path: String,
    },
    /// The adapter of this name is no graphics card.
    SoftwareAdapter(String),
    /// The subgroups of this adapter gave wrong cells, so a slower method is used.
    FaultySubgroups(String),
    /// A run until stable has reached its limit, this generation.
    NotSettled(BigUint),
    /// An engine failed, and lost its latest generations.
    WentBack {
        /// How it failed.
        error: Error,
        /// The generation that it still had.
        generation: BigUint,
    },
}

impl From<WarningKind> for Warning {
    fn from(kind: WarningKind) -> Self {
        Self { kind, file: None, line: None }
    }
}

impl WarningKind {
    pub(crate) fn at_line(self, line: usize) -> Warning {
        Warning { line: Some(line), ..self.into() }
    }
}

impl Warning {
    pub(crate) fn in_file(self, file: impl fmt::Display) -> Self {
        Self { file: Some(file.to_string()), ..self }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&printable(&format!("{}{}", place(self.file.as_deref(), self.line), self.kind)))
    }
}

impl fmt::Display for WarningKind {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::CellsOutsideGrid { count, rule } => {
                write!(out, "cells that lie outside the grid of {rule} were left out: {count}")
            }
            Self::RepeatedCells(count) => {
                write!(out, "entries that name a cell more than once were left out: {count}")
            }
            Self::UnknownStates => write!(out, "states that the rule does not have are read as state 1"),
            Self::ManyTones => {
                write!(out, "the image has more than two tones, which are parted into dark and light")
            }
            Self::TimelineIgnored => write!(out, "only the last pattern of its timeline is read"),
            Self::PositionIgnored => {
                write!(out, "#CXRLE is ignored, as in Golly, since it does not open the file")
            }
            Self::LaterPatternIgnored => {
                write!(out, "another pattern starts here, but RLE ends at its first `!`")
            }
            Self::NotKept(lost) => write!(out, "this format does not keep {}", lost.join(", nor ")),
            Self::TroubleInGolly { trouble, better_extension: None } => write!(out, "Golly {trouble}"),
            Self::TroubleInGolly { trouble, better_extension: Some(extension) } => {
                write!(out, "Golly {trouble}; for Golly, save it as .{extension}")
            }
            Self::SavedElsewhere { error, path } => write!(out, "{error}; it is saved as {path} instead"),
            Self::SoftwareAdapter(name) => {
                write!(
                    out,
                    "{name} is a software adapter, not a graphics card; the grid engine is far faster"
                )
            }
            Self::FaultySubgroups(name) => {
                write!(
                    out,
                    "the subgroups of {name} gave wrong cells in a test, so the slower workgroup memory is used"
                )
            }
            Self::NotSettled(generation) => write!(out, "it has not settled by generation {generation}"),
            Self::WentBack { error, generation } => {
                write!(out, "{error}; going back to generation {generation}")
            }
        }
    }
}
