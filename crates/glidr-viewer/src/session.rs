//! What both viewers show and change. Everything here is quick, since a host may hold a lock round it.

use std::mem;
use std::sync::Arc;

use glidr::{BigInt, BigUint, EngineKind, Loader, Pattern};

use crate::command::Receipt;
use crate::document::{Document, Origin, Safety};
use crate::edition::{Edition, Revision};
use crate::error::{Error, Result};
use crate::history::{History, UndoStep};
use crate::playback::{Playback, Start};
use crate::timeline::Snapshot;

/// The state of a viewer. [`apply`](crate::apply) and a [`Runner`](crate::Runner) change it.
pub struct Session {
    pub(crate) document: Document,
    pub(crate) playback: Playback,
    history: History,
    /// Whether the last change was part of a stroke or a drag that may go on.
    pub(crate) is_in_gesture: bool,
    edition: Edition,
    revision: Revision,
    /// The engine that last computed a generation.
    engine: Option<EngineKind>,
    trouble: Option<String>,
    /// The host's loader with the rules that the user has given as files, once there are any.
    pub(crate) loader: Option<Loader>,
    /// How often slow work has been called off.
    pub(crate) cancellations: u64,
}

impl Session {
    /// With nothing to undo.
    pub fn new(pattern: Pattern, origin: Origin, start: Start) -> Self {
        let document = Document::new(pattern, origin);
        let mut playback = Playback::new(start);
        playback.begin(&document);
        Self {
            document,
            playback,
            history: History::default(),
            is_in_gesture: false,
            edition: Edition::default(),
            revision: Revision::default(),
            engine: None,
            trouble: None,
            loader: None,
            cancellations: 0,
        }
    }

    /// The generation that is shown.
    pub fn present(&self) -> Arc<Snapshot> {
        self.document.timeline.present().clone()
    }

    /// The pattern's name, or else its file's.
    pub fn title(&self) -> &str {
        self.document.title()
    }

    /// Whether it plays, and how fast.
    pub fn playback(&self) -> &Playback {
        &self.playback
    }

    /// Why the runner stopped, until the next command.
    pub fn trouble(&self) -> Option<&str> {
        self.trouble.as_deref()
    }

    /// Whether the pattern has been edited since it was opened or saved.
    pub fn is_unsaved(&self) -> bool {
        self.document.safety != Safety::Saved
    }

    /// The pattern as it was last edited, unless it is known to have been saved since.
    pub fn unsaved_pattern(&self) -> Option<Pattern> {
        self.is_unsaved().then(|| self.document.timeline.start().clone())
    }

    /// For [`Command::Saved`](crate::Command::Saved), if a file that reads as this pattern has all the edits.
    pub fn receipt_for(&self, in_file: &Pattern) -> Option<Receipt> {
        self.document.starts_like(in_file).then_some(Receipt { edition: self.edition, is_confirmed: true })
    }

    pub(crate) fn note_saved(&mut self, receipt: Receipt) {
        if receipt.edition == self.edition && self.document.safety != Safety::Saved {
            self.document.safety = if receipt.is_confirmed { Safety::Saved } else { Safety::Downloaded };
            self.history.note_saved(&self.document);
        }
    }

    pub(crate) fn history(&self) -> &History {
        &self.history
    }

    pub(crate) fn edition(&self) -> Edition {
        self.edition
    }

    pub(crate) fn revision(&self) -> Revision {
        self.revision
    }

    pub(crate) fn engine(&self) -> Option<EngineKind> {
        self.engine
    }

    pub(crate) fn clear_trouble(&mut self) {
        self.trouble = None;
    }

    pub(crate) fn step(&mut self, generations: i32) {
        let from = match self.playback.target() {
            // Quick presses add up, even if the last has not been shown yet.
            Some(target) if !self.playback.is_playing() => target,
            _ => self.document.timeline.generation(),
        };
        self.go_to_nearest(BigInt::from(from.clone()) + generations);
    }

    pub(crate) fn go_to(&mut self, generation: BigUint) -> Result<()> {
        let start = self.document.timeline.start().generation();
        if generation < *start {
            return Err(Error::BeforeStart(start.clone()));
        }
        self.playback.go_to(generation);
        Ok(())
    }

    /// Goes to the start, if the generation lies before that.
    pub(crate) fn go_to_nearest(&mut self, generation: BigInt) {
        let start = self.document.timeline.start().generation().clone();
        let generation = BigUint::try_from(generation).unwrap_or(BigUint::ZERO);
        self.playback.go_to(generation.max(start));
    }

    pub(crate) fn select_all(&mut self) {
        self.playback.pause();
        self.document.select(self.present().bounds.clone());
    }

    /// Replaces the document, in a way that can be undone.
    pub(crate) fn commit(&mut self, document: Document, step: UndoStep) {
        let replaced = mem::replace(&mut self.document, document);
        self.history.record(replaced, step);
        self.begin_edition();
    }

    pub(crate) fn undo(&mut self) {
        if self.history.undo(&mut self.document) {
            self.begin_edition();
        }
    }

    pub(crate) fn redo(&mut self) {
        if self.history.redo(&mut self.document) {
            self.begin_edition();
        }
    }

    /// Takes a generation from the runner, unless a command has made it unwanted meanwhile.
    pub(crate) fn show(&mut self, edition: Edition, snapshot: Arc<Snapshot>, engine: Option<EngineKind>) {
        if edition != self.edition || self.playback.target().is_none() {
            return;
        }
        self.document.show(snapshot);
        self.playback.note_arrival(&self.document);
        self.revision.advance();
        if engine.is_some() {
            self.engine = engine;
        }
    }

    pub(crate) fn give_up(&mut self, error: &glidr::Error) {
        self.playback.pause();
        self.trouble = Some(error.to_string());
    }

    fn begin_edition(&mut self) {
        self.is_in_gesture = false;
        self.playback.pause();
        self.playback.begin(&self.document);
        self.edition.advance();
        self.revision.advance();
    }
}
