//! A pattern as it was opened or last edited, with all that undo brings back.

use std::sync::Arc;

use glidr::{Bounds, Pattern};
use serde::Serialize;

use crate::script::Script;
use crate::timeline::{Snapshot, Timeline};

#[derive(Clone)]
pub(crate) struct Document {
    pub timeline: Timeline,
    pub origin: Origin,
    pub selection: Option<Selection>,
    pub safety: Safety,
    pub script: Arc<Script>,
    /// Shared by all that one opened pattern has been edited into.
    lineage: Arc<()>,
}

/// Where a pattern came from. Edits keep it.
#[derive(Clone, Default)]
pub struct Origin {
    /// The name that the pattern had. An edited pattern has none, but keeps this as its title.
    pub name: Option<String>,
    /// It serves as a title, if there is no name.
    pub file_name: Option<String>,
    /// What was doubtful in its file.
    pub warnings: Vec<String>,
    /// The rule as the user typed it, if they did.
    pub chosen_rule: Option<String>,
}

/// Whether the start of the timeline could be had again.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub(crate) enum Safety {
    /// It is in a file, or it is as it was opened and no later version has been saved.
    Saved,
    /// It was handed to the browser, which may or may not have stored it.
    Downloaded,
    Unsaved,
}

#[derive(Clone)]
pub(crate) struct Selection {
    pub bounds: Bounds,
    pub floating: Option<Floating>,
}

/// Selected cells that have been lifted, so that moving them over others destroys nothing.
/// The pattern that is shown is the union of the two layers.
#[derive(Clone)]
pub(crate) struct Floating {
    pub background: Pattern,
    /// On the unbounded plane, so that they can hang over the edge of a grid.
    pub cells: Pattern,
}

impl Document {
    /// As it was opened.
    pub fn new(pattern: Pattern, mut origin: Origin) -> Self {
        let (script, warnings) = Script::of(&pattern);
        origin.name = pattern.name().map(String::from).or(origin.name);
        origin.warnings.extend(warnings);
        let timeline = Timeline::new(pattern);
        Self {
            timeline,
            origin,
            selection: None,
            safety: Safety::Saved,
            script: script.into(),
            lineage: Arc::default(),
        }
    }

    /// Its next version, which starts with this pattern.
    pub fn edited(&self, pattern: Pattern, selection: Option<Selection>) -> Self {
        Self {
            timeline: Timeline::new(pattern),
            origin: self.origin.clone(),
            selection,
            safety: Safety::Unsaved,
            script: self.script.without_tour().into(),
            lineage: self.lineage.clone(),
        }
    }

    pub fn is_version_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.lineage, &other.lineage)
    }

    pub fn title(&self) -> &str {
        self.origin.name.as_deref().or(self.origin.file_name.as_deref()).unwrap_or("Untitled")
    }

    pub fn selected_bounds(&self) -> Option<&Bounds> {
        self.selection.as_ref().map(|selection| &selection.bounds)
    }

    pub fn select(&mut self, bounds: Option<Bounds>) {
        self.selection = bounds.map(|bounds| Selection { bounds, floating: None });
    }

    /// Floating cells come without those that they cover.
    pub fn selected_cells(&self) -> Option<Result<Pattern, glidr::Error>> {
        let Selection { bounds, floating } = self.selection.as_ref()?;
        let present = &self.timeline.present().pattern;
        // The name and the comments are about the whole.
        let bare = Pattern::empty(present.rule())
            .with_generation(u8::from(present.generation().bit(0) && present.rule().has_b0()));
        Some(match floating {
            Some(Floating { cells, .. }) => Ok(&bare | cells),
            None => present.crop(bounds).map(|cells| bare | cells),
        })
    }

    /// Makes another generation the present one. Floating cells become part of the pattern.
    pub fn show(&mut self, snapshot: Arc<Snapshot>) {
        self.timeline.show(snapshot);
        if let Some(selection) = &mut self.selection {
            selection.floating = None;
        }
    }

    /// The form in which the history keeps it.
    pub fn archived(mut self) -> Self {
        self.timeline.forget_keyframes();
        self
    }

    /// The memory that its patterns take.
    pub fn bytes(&self) -> usize {
        let floating = self.selection.iter().flat_map(|selection| &selection.floating);
        self.timeline.bytes()
            + floating.map(|layers| layers.background.memory() + layers.cells.memory()).sum::<usize>()
    }

    /// Whether a pattern has the cells and the rule of its start, wherever they lie.
    pub fn starts_like(&self, other: &Pattern) -> bool {
        let start = self.timeline.start();
        match start.bounds().zip(other.bounds()) {
            Some((own, others)) if start.grid().is_none() => {
                other.shift(own.x - others.x, own.y - others.y).is_ok_and(|moved| moved == *start)
            }
            _ => start == other,
        }
    }
}
