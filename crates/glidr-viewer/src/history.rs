//! Undo and redo, as two stacks of whole documents.

use std::collections::VecDeque;
use std::mem;

use crate::document::{Document, Safety};

const MOST_UNDO_STEPS: usize = 1000;
const MOST_UNDO_BYTES: usize = 512 << 20;

/// How a change is undone.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum UndoStep {
    Separate,
    JoinedToLast,
}

#[derive(Default)]
pub(crate) struct History {
    /// The oldest is at the front.
    past: VecDeque<Document>,
    /// The next to be redone is last.
    future: Vec<Document>,
}

impl History {
    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    /// Remembers the document that a change has replaced.
    pub fn record(&mut self, replaced: Document, step: UndoStep) {
        self.future.clear();
        if step == UndoStep::Separate || self.past.is_empty() {
            self.past.push_back(replaced.archived());
        }
        while self.is_too_large() {
            self.past.pop_front();
        }
    }

    /// Replaces `current` with the document before it, and says whether there was one.
    pub fn undo(&mut self, current: &mut Document) -> bool {
        let Some(earlier) = self.past.pop_back() else { return false };
        self.future.push(mem::replace(current, earlier).archived());
        true
    }

    /// Replaces `current` with the document that was last undone, and says whether there was one.
    pub fn redo(&mut self, current: &mut Document) -> bool {
        let Some(later) = self.future.pop() else { return false };
        self.past.push_back(mem::replace(current, later).archived());
        true
    }

    /// The file that now holds `saved` may be the one that held another version of it.
    pub fn note_saved(&mut self, saved: &Document) {
        for version in self.past.iter_mut().chain(&mut self.future).filter(|other| other.is_version_of(saved))
        {
            version.safety = Safety::Unsaved;
        }
    }

    /// One step can always be undone, however large it is.
    fn is_too_large(&self) -> bool {
        let bytes: usize = self.past.iter().map(Document::bytes).sum();
        self.past.len() > MOST_UNDO_STEPS || (self.past.len() > 1 && bytes > MOST_UNDO_BYTES)
    }
}
