//! What a finder has to say, on the way and at the end.

use std::fmt;
use std::path::PathBuf;

use super::Template;
use crate::base::error::{Error, Result};
use crate::io::save::Destination;
use crate::job::rescue_as;
use crate::pattern::Pattern;

/// How a search ended. It prints as a word in lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// With at least one pattern.
    Found,
    /// All of the room has been searched.
    None,
    /// It was stopped first, or it has tried the largest rooms that it can, and those are not all.
    Unknown,
}

impl fmt::Display for Outcome {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(match self {
            Self::Found => "found",
            Self::None => "none",
            Self::Unknown => "unknown",
        })
    }
}

/// How far a search has got.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Progress {
    /// What it is doing, in words such as "width 15, mirrored".
    pub activity: String,
    /// Its work so far, such as the nodes of a search tree or the collisions.
    pub steps: u64,
    /// How many patterns it has found.
    pub found: usize,
    /// The longest front part of a spaceship or an oscillator that has held together so far.
    pub partial: Option<Pattern>,
}

/// The result of a search.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finding {
    /// Whether there is such a pattern.
    pub outcome: Outcome,
    /// All that were found. They are all different.
    pub patterns: Vec<Pattern>,
    /// If there is no predecessor or still life: true if no room would help, and false if more might.
    pub orphan: Option<bool>,
    /// If there is no spaceship or oscillator yet: the longest front part of one.
    pub partial: Option<Pattern>,
    /// The front of that, with free cells behind it, for [`Finder::like`](super::Finder::like) to go on from.
    pub continuation: Option<Template>,
    /// Whether the time or the observer ended it before it had all that was asked for.
    pub is_stopped: bool,
    /// What ended it after it had found some patterns, such as a lack of memory.
    pub failure: Option<Error>,
    pub(super) remainder: Option<Remainder>,
}

/// The work that a stopped search has left.
#[derive(Clone, Debug)]
pub(super) enum Remainder {
    SavedIn(PathBuf),
    Unsaved(String),
}

impl Finding {
    /// `is_exhausted` says that all of the room has been searched.
    pub(super) fn new(patterns: Vec<Pattern>, is_exhausted: bool) -> Self {
        let outcome = match (patterns.is_empty(), is_exhausted) {
            (false, _) => Outcome::Found,
            (true, true) => Outcome::None,
            (true, false) => Outcome::Unknown,
        };
        Self {
            outcome,
            patterns,
            orphan: None,
            partial: None,
            continuation: None,
            is_stopped: false,
            failure: None,
            remainder: None,
        }
    }

    /// Of a search by rows that was stopped, a file that [`Finder::checkpoint`](super::Finder::checkpoint) can
    /// go on from. That is its checkpoint, or else a new `glidr-find.json` in the present folder.
    pub fn suspend(&self) -> Result<Option<PathBuf>> {
        match &self.remainder {
            None => Ok(None),
            Some(Remainder::SavedIn(path)) => Ok(Some(path.clone())),
            Some(Remainder::Unsaved(json)) => rescue_as("glidr-find.json", |path| {
                let file = Destination::unused(path)?;
                file.save(json.as_bytes())?;
                Ok(Some(file.path().into()))
            }),
        }
    }
}
