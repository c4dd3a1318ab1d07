//! The state of the terminal viewer.

use std::fmt;

use ratatui::layout::Position;

use super::camera::{Camera, Cell};
use crate::view::host::ThreadedHost;

/// What the terminal viewer knows beyond the session.
pub(super) struct Screen<'a> {
    pub(super) host: &'a ThreadedHost,
    pub(super) camera: Camera,
    /// The cell that the keys act on.
    pub(super) cursor: Cell,
    pub(super) follows_pattern: bool,
    pub(super) drag: Option<Drag>,
    pub(super) prompt: Option<Prompt>,
    /// For the last line, unless there is a prompt.
    pub(super) message: String,
    pub(super) shows_help: bool,
    pub(super) has_quit: bool,
}

/// What the mouse does while a button is down.
#[derive(Clone, Copy)]
pub enum Drag {
    Draw { state: u8 },
    Pan { from: Position },
}

/// Whether a drawn cell is undone by itself or with those before it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stroke {
    Begins,
    Continues,
}

pub enum Prompt {
    Text { field: Field, typed: String },
    Confirm(Question),
}

/// Something that the user types.
#[derive(Clone, Copy)]
pub enum Field {
    Generation,
    Rule,
    Path,
}

/// Something to which the user says yes or no.
pub enum Question {
    Overwrite { path: String },
    Rule { typed: String, loss: String },
    New,
    Quit,
}

impl fmt::Display for Prompt {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Text { field, typed } => write!(out, "{}: {typed}_", field.label()),
            Self::Confirm(Question::Overwrite { path }) => write!(out, "Replace {path}? (y/n)"),
            Self::Confirm(Question::Rule { loss, .. }) => write!(out, "{loss} Go on? (y/n)"),
            Self::Confirm(Question::New) => write!(out, "Start afresh and lose the unsaved edits? (y/n)"),
            Self::Confirm(Question::Quit) => write!(out, "Quit and lose the unsaved edits? (y/n)"),
        }
    }
}

impl Field {
    fn label(self) -> &'static str {
        match self {
            Self::Generation => "Go to generation",
            Self::Rule => "Rule",
            Self::Path => "Save as (.rle, .mc, .cells, .lif, .txt)",
        }
    }
}
