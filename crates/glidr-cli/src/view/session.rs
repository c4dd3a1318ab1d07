//! What both viewers show and change.

use std::collections::VecDeque;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use glidr::{BigInt, BigUint, Bounds, EngineKind, Loaded, Loader, Options, Pattern};

use super::command::{Command, Edit};
use super::editing::{Canvas, Floating};
use super::runner;
use super::speed::Speed;
use super::timeline::{Shown, Timeline};
use crate::failure::Failure;

const MOST_UNDONE: usize = 1000;
const MOST_UNDO_BYTES: usize = 512 << 20;

pub struct Session {
    state: Mutex<State>,
    changed: Condvar,
    /// Held for a whole command, so that a slow edit need not hold the state.
    commanding: Mutex<()>,
    pub loader: Loader,
    pub options: Options,
}

/// All that undo brings back.
#[derive(Clone)]
pub struct Document {
    pub timeline: Timeline,
    /// The name of its file.
    pub label: Option<String>,
    pub selection: Option<Bounds>,
    pub is_unsaved: bool,
}

pub struct State {
    pub document: Document,
    /// Rises when the timeline is replaced, and when the present cells change.
    pub edition: u64,
    pub revision: u64,
    pub is_playing: bool,
    pub speed: Speed,
    /// The generation that the runner is to reach.
    pub target: Option<BigUint>,
    pub engine: Option<EngineKind>,
    /// Why the runner stopped.
    pub trouble: Option<String>,
    pub undone: VecDeque<Document>,
    pub redone: Vec<Document>,
    floating: Option<Floating>,
    plays_when_greeted: bool,
    next_step: Instant,
}

/// The runner's next job.
pub struct Wish {
    pub timeline: u64,
    pub from: Pattern,
    pub target: BigUint,
    pub shown: BigUint,
}

impl Document {
    fn new(pattern: Pattern, label: Option<String>) -> Self {
        Self { timeline: Timeline::new(pattern), label, selection: None, is_unsaved: false }
    }

    pub fn title(&self) -> &str {
        self.timeline.start.name().or(self.label.as_deref()).unwrap_or("Untitled")
    }
}

impl State {
    fn pause(&mut self) {
        (self.is_playing, self.target, self.plays_when_greeted) = (false, None, false);
    }

    fn go_to(&mut self, generation: BigInt) {
        self.pause();
        let start = self.document.timeline.start.generation().clone();
        self.target = Some(generation.try_into().unwrap_or(BigUint::ZERO).max(start));
    }

    /// Returns the document that it replaces.
    fn replace(&mut self, document: Document) -> Document {
        self.pause();
        (self.edition, self.revision, self.floating) = (self.edition + 1, self.revision + 1, None);
        let old = std::mem::replace(&mut self.document, document);
        Document { timeline: old.timeline.bare(), ..old }
    }

    fn change(&mut self, document: Document, joins_last: bool) {
        let old = self.replace(document);
        self.redone.clear();
        self.undone.extend((!joins_last || self.undone.is_empty()).then_some(old));
        let bytes =
            |undone: &VecDeque<Document>| undone.iter().map(|old| old.timeline.bytes()).sum::<usize>();
        while self.undone.len() > MOST_UNDONE
            || (self.undone.len() > 1 && bytes(&self.undone) > MOST_UNDO_BYTES)
        {
            self.undone.pop_front();
        }
    }
}

impl Session {
    /// Fails if the options name an engine that cannot run the pattern.
    pub fn start(
        pattern: Pattern,
        label: Option<String>,
        loader: Loader,
        options: Options,
        plays: bool,
    ) -> Result<Arc<Self>, Failure> {
        glidr::Simulation::new(pattern.clone(), &options)?;
        let state = State {
            document: Document::new(pattern, label),
            edition: 0,
            revision: 0,
            is_playing: false,
            speed: Speed::default(),
            target: None,
            engine: None,
            trouble: None,
            undone: VecDeque::new(),
            redone: Vec::new(),
            floating: None,
            plays_when_greeted: plays,
            next_step: Instant::now(),
        };
        let session = Arc::new(Self {
            state: state.into(),
            changed: Condvar::new(),
            commanding: Mutex::new(()),
            loader,
            options,
        });
        let own = session.clone();
        std::thread::Builder::new().spawn(move || runner::run(&own, &own.options))?;
        Ok(session)
    }

    /// Hold it only for a moment.
    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The pattern as it was last edited, unless it has been saved since.
    pub fn unsaved(&self) -> Option<Pattern> {
        let document = &self.state().document;
        document.is_unsaved.then(|| document.timeline.start.clone())
    }

    /// Returns what the user should be told.
    pub fn apply(&self, command: Command) -> Result<Vec<String>, Failure> {
        let _turn = self.commanding.lock();
        let mut state = self.state();
        state.trouble = None;
        match command {
            Command::Edit(edit) => return self.edit(state, edit),
            Command::Open(text) => {
                drop(state);
                return Ok(self.open(self.loader.parse(&text)?, None));
            }
            Command::New => {
                let empty = Pattern::from_states(&[], 0, state.document.timeline.start.rule())?;
                state.change(Document::new(empty, None), false);
            }
            Command::Greet => state.is_playing |= std::mem::take(&mut state.plays_when_greeted),
            Command::Play => (state.is_playing, state.next_step) = (true, Instant::now()),
            Command::Pause => state.pause(),
            Command::Step(generations) => {
                // Quick presses add up, even if the last has not been shown yet.
                let from = state.target.as_ref().filter(|_| !state.is_playing);
                let from = BigInt::from(from.unwrap_or(state.document.timeline.generation()).clone());
                state.go_to(from + generations);
            }
            Command::GoTo(count) => {
                let generation = glidr::parse_count(&count)?;
                let start = state.document.timeline.start.generation();
                if generation < *start {
                    return Err(Failure::Refused(format!(
                        "this pattern was opened or edited at generation {start}, and has no earlier one"
                    )));
                }
                state.go_to(generation.into());
            }
            Command::Reset => state.go_to(BigInt::ZERO),
            Command::Speed(place) => {
                (state.speed, state.next_step) = (Speed::at(place), Instant::now());
                state.target = state.target.take().filter(|_| !state.is_playing);
            }
            Command::Select(corners) => {
                (state.document.selection, state.floating) = (corners.map(Into::into), None)
            }
            Command::SelectAll => {
                state.pause();
                (state.document.selection, state.floating) =
                    (state.document.timeline.present.bounds.clone(), None);
            }
            Command::Undo => {
                let undone = state.undone.pop_back().map(|old| state.replace(old));
                state.redone.extend(undone);
            }
            Command::Redo => {
                let redone = state.redone.pop().map(|new| state.replace(new));
                state.undone.extend(redone);
            }
            Command::Saved => state.document.is_unsaved = false,
        }
        self.changed.notify_all();
        Ok(Vec::new())
    }

    /// Returns the warnings.
    pub fn open(&self, loaded: Loaded, label: Option<String>) -> Vec<String> {
        let document = Document::new(loaded.pattern, label);
        self.state().change(document, false);
        loaded.warnings
    }

    fn edit(&self, mut state: MutexGuard<State>, edit: Edit) -> Result<Vec<String>, Failure> {
        state.pause();
        let (old, floating) = (state.document.clone(), state.floating.clone());
        drop(state);
        let joins_last = matches!(edit, Edit::Draw { continues: true, .. })
            || (matches!(edit, Edit::Move { .. }) && floating.is_some());
        // Trying another rule on a pattern makes nothing that could be lost.
        let is_unsaved = old.is_unsaved || !matches!(edit, Edit::Rule(_));
        let mut canvas = Canvas {
            pattern: old.timeline.present.pattern.clone(),
            selection: old.selection,
            floating,
            notes: Vec::new(),
        };
        canvas.apply(edit, &self.loader)?;
        let document =
            Document { selection: canvas.selection, is_unsaved, ..Document::new(canvas.pattern, old.label) };
        let mut state = self.state();
        state.change(document, joins_last);
        state.floating = canvas.floating;
        Ok(canvas.notes)
    }

    /// Waits for one. `None` once the runner is the session's only owner.
    pub fn next_wish(self: &Arc<Self>) -> Option<Wish> {
        let mut state = self.state();
        while Arc::strong_count(self) > 1 {
            let (now, timeline) = (Instant::now(), &state.document.timeline);
            if let Some(target) = state.target.clone() {
                let (from, shown) = (timeline.at_or_before(&target).clone(), timeline.generation().clone());
                return Some(Wish { timeline: state.edition, from, target, shown });
            }
            if state.is_playing && now >= state.next_step {
                let step = state.speed.step(&(timeline.generation() - timeline.start.generation()));
                state.target = Some(timeline.generation() + step);
                state.next_step = now.max(state.next_step + state.speed.interval());
                continue;
            }
            let wait = if state.is_playing { state.next_step - now } else { Duration::from_secs(1) };
            state = self.changed.wait_timeout(state, wait).unwrap_or_else(PoisonError::into_inner).0;
        }
        None
    }

    /// Takes a generation from the runner, unless it is no longer wanted.
    pub fn show(&self, edition: u64, shown: Arc<Shown>, engine: Option<EngineKind>) {
        let mut state = self.state();
        if state.edition == edition && state.target.is_some() {
            state.target.take_if(|target| target == shown.pattern.generation());
            state.document.timeline.show(shown);
            (state.revision, state.floating, state.engine) =
                (state.revision + 1, None, engine.or(state.engine));
        }
    }

    pub fn give_up(&self, error: &glidr::Error) {
        let mut state = self.state();
        state.pause();
        state.trouble = Some(error.to_string());
    }
}
