//! Where the pattern is heading in time, and how fast.

use std::time::Duration;

use glidr::BigUint;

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
/// interval has passed, the next target is set.
pub struct Playback {
    is_playing: bool,
    speed: Speed,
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
        self.speed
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
        self.on_greeting = Start::Paused;
    }

    pub(crate) fn go_to(&mut self, generation: BigUint) {
        self.pause();
        self.target = Some(generation);
    }

    pub(crate) fn set_speed(&mut self, speed: Speed, now: Duration) {
        self.speed = speed;
        self.next_step_at = now;
        // A long step at the old speed would delay the new one.
        if self.is_playing {
            self.target = None;
        }
    }

    /// Sets the next target of play, if it is due.
    pub(crate) fn tick(&mut self, timeline: &Timeline, now: Duration) {
        if !self.is_playing || self.target.is_some() || now < self.next_step_at {
            return;
        }
        let generations_so_far = timeline.generation() - timeline.start().generation();
        self.target = Some(timeline.generation() + self.speed.step(&generations_so_far));
        // Steps that came too late are not made up for.
        self.next_step_at = now.max(self.next_step_at + self.speed.interval());
    }

    pub(crate) fn time_to_next_step(&self, now: Duration) -> Duration {
        self.next_step_at.saturating_sub(now)
    }

    pub(crate) fn note_arrival(&mut self, generation: &BigUint) {
        if self.target() == Some(generation) {
            self.target = None;
        }
    }

    /// The generations that it will ask for after the present target, if nobody touches it for a while.
    pub(crate) fn generations_to_come(&self, timeline: &Timeline) -> BigUint {
        const A_WHILE: Duration = Duration::from_secs(10);
        if !self.is_playing {
            return BigUint::ZERO;
        }
        let generations_so_far = timeline.generation() - timeline.start().generation();
        self.speed.step(&generations_so_far) * (A_WHILE.as_nanos() / self.speed.interval().as_nanos())
    }
}
