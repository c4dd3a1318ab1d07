//! Where the pattern is heading in time, and how fast.

use std::time::Duration;

use glidr::BigUint;

use crate::document::Document;
use crate::script::{View, Waypoint};
use crate::speed::Speed;
use crate::timeline::Timeline;

/// What a session does when its first front end appears.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    /// It plays.
    Playing,
    /// It waits at the first generation.
    Paused,
}

/// Whether a session plays, and the generation that it is on the way to.
///
/// Playing is a series of short journeys: each time that the last target has been reached and the speed's
/// interval has passed, the next target is set. If the pattern has a script, its tour is followed on the way.
pub struct Playback {
    is_playing: bool,
    /// The user's.
    speed: Speed,
    /// The script's, which comes first until the user chooses one.
    scripted_speed: Option<Speed>,
    has_chosen_speed: bool,
    /// The waypoints before this one are behind.
    first_waypoint: usize,
    /// When the script's present pause began.
    waits_since: Option<Duration>,
    target: Option<BigUint>,
    /// When the next step of play is due, in the host's time.
    next_step_at: Duration,
    on_greeting: Start,
}

impl Playback {
    pub(crate) fn new(on_greeting: Start) -> Self {
        Self {
            is_playing: false,
            speed: Speed::default(),
            scripted_speed: None,
            has_chosen_speed: false,
            first_waypoint: 1,
            waits_since: None,
            target: None,
            next_step_at: Duration::ZERO,
            on_greeting,
        }
    }

    /// Whether it goes on until it is paused.
    pub fn is_playing(&self) -> bool {
        self.is_playing
    }

    /// Whether it plays or is on the way to a generation.
    pub fn is_moving(&self) -> bool {
        self.is_playing || self.target.is_some()
    }

    /// How fast it plays.
    pub fn speed(&self) -> Speed {
        self.scripted_speed.unwrap_or(self.speed)
    }

    /// The generation that the runner is to reach.
    pub fn target(&self) -> Option<&BigUint> {
        self.target.as_ref()
    }

    pub(crate) fn greet(&mut self) {
        if self.on_greeting == Start::Playing {
            self.is_playing = true;
            self.on_greeting = Start::Paused;
        }
    }

    pub(crate) fn play(&mut self, now: Duration) {
        self.is_playing = true;
        self.next_step_at = now;
    }

    pub(crate) fn pause(&mut self) {
        self.is_playing = false;
        self.target = None;
        self.waits_since = None;
        self.on_greeting = Start::Paused;
    }

    pub(crate) fn go_to(&mut self, generation: BigUint) {
        self.pause();
        self.first_waypoint = 1;
        self.target = Some(generation);
    }

    /// For another document, whose tour starts afresh.
    pub(crate) fn begin(&mut self, document: &Document) {
        self.first_waypoint = 1;
        self.has_chosen_speed = false;
        self.take_scripted_speed(document);
    }

    fn next_waypoint(&self, document: &Document) -> usize {
        document.script.tour.next_waypoint(self.first_waypoint, document.timeline.elapsed())
    }

    fn take_scripted_speed(&mut self, document: &Document) {
        let pace = document.script.tour.waypoint(self.next_waypoint(document)).pace;
        self.scripted_speed = pace.filter(|_| !self.has_chosen_speed).map(Speed::of_pace);
    }

    /// Where the script has the camera, and what it says.
    pub(crate) fn scene(&self, document: &Document, now: Duration) -> (Option<View>, Option<String>) {
        let tour = &document.script.tour;
        let next = self.next_waypoint(document);
        let waited = self.waits_since.map_or(Duration::ZERO, |since| now.saturating_sub(since));
        (tour.view(next, document.timeline.elapsed(), waited), tour.waypoint(next).message.clone())
    }

    pub(crate) fn set_speed(&mut self, speed: Speed, now: Duration) {
        self.speed = speed;
        self.scripted_speed = None;
        self.has_chosen_speed = true;
        self.next_step_at = now;
        // A long step at the old speed would delay the new one.
        if self.is_playing {
            self.target = None;
        }
    }

    /// Sets the next target of play, if it is due.
    pub(crate) fn tick(&mut self, document: &Document, now: Duration) {
        if !self.is_playing || self.target.is_some() || now < self.next_step_at {
            return;
        }
        let Document { timeline, script, .. } = document;
        if self.waits(document, now) {
            return;
        }
        self.take_scripted_speed(document);
        let start = timeline.start().generation();
        if script.tour.loops_at.is_some_and(|end| timeline.elapsed() >= end) {
            self.target = Some(start.clone());
        } else {
            let after_step = timeline.generation() + self.speed().step(&(timeline.generation() - start));
            let mark = script.tour.next_mark(self.first_waypoint, timeline.elapsed());
            self.target = mark.map(|mark| start + mark).into_iter().chain([after_step]).min();
        }
        // Steps that came too late are not made up for.
        self.next_step_at = now.max(self.next_step_at + self.speed().interval());
    }

    /// Goes through the script's pauses at this generation, and says whether one of them still lasts.
    fn waits(&mut self, document: &Document, now: Duration) -> bool {
        loop {
            self.first_waypoint = self.next_waypoint(document);
            let next = document.script.tour.waypoints.get(self.first_waypoint);
            let Some(Waypoint { pause, .. }) = next.filter(|waypoint| !waypoint.pause.is_zero()) else {
                return false;
            };
            self.next_step_at = *self.waits_since.get_or_insert(now) + *pause;
            if now < self.next_step_at {
                return true;
            }
            self.waits_since = None;
            self.first_waypoint += 1;
        }
    }

    pub(crate) fn time_to_next_step(&self, now: Duration) -> Duration {
        self.next_step_at.saturating_sub(now)
    }

    /// The document has come to another generation.
    pub(crate) fn note_arrival(&mut self, document: &Document) {
        if self.target() != Some(document.timeline.generation()) {
            return;
        }
        self.target = None;
        match document.timeline.elapsed() {
            0 => self.first_waypoint = 1,
            elapsed if document.script.tour.stops_at == Some(elapsed) => self.pause(),
            _ => {}
        }
    }

    /// The generations that it will ask for after the present target, if nobody touches it for a while.
    pub(crate) fn generations_to_come(&self, timeline: &Timeline) -> BigUint {
        const A_WHILE: Duration = Duration::from_secs(10);
        if !self.is_playing {
            return BigUint::ZERO;
        }
        let generations_so_far = timeline.generation() - timeline.start().generation();
        self.speed().step(&generations_so_far) * (A_WHILE.as_nanos() / self.speed().interval().as_nanos())
    }
}
