//! Where the camera is, and how fast the pattern plays, at each time. Generations count from the start.

use std::time::Duration;

use serde::Serialize;

use crate::speed::Pace;

/// A place of the camera.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct View {
    /// In cells from the middle of the pattern's start.
    pub x: f64,
    pub y: f64,
    /// A cell is 2^(`zoom` + `fitted` * the zoom that fits the start) pixels wide, since only the page knows that zoom.
    pub zoom: f64,
    pub fitted: f64,
}

impl View {
    pub const FITTED: Self = Self { x: 0.0, y: 0.0, zoom: 0.0, fitted: 1.0 };

    /// It starts and ends gently.
    fn towards(self, goal: Self, share: f64) -> Self {
        let eased = share * share * (3.0 - 2.0 * share);
        let between = |from: f64, to: f64| from + (to - from) * eased;
        Self {
            x: between(self.x, goal.x),
            y: between(self.y, goal.y),
            zoom: between(self.zoom, goal.zoom),
            fitted: between(self.fitted, goal.fitted),
        }
    }
}

/// Its pace and its message hold on the way to it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Waypoint {
    pub generation: u64,
    /// If it is not zero, the way takes so long, and the pattern stands still meanwhile.
    pub pause: Duration,
    pub view: View,
    pub pace: Option<Pace>,
    pub message: Option<String>,
}

#[derive(Clone, Debug)]
pub(crate) struct Tour {
    /// In order. The first is the start.
    pub waypoints: Vec<Waypoint>,
    pub moves_camera: bool,
    /// How far the camera moves besides, in cells a generation.
    pub track: [f64; 2],
    pub loops_at: Option<u64>,
    pub stops_at: Option<u64>,
}

impl Default for Tour {
    fn default() -> Self {
        let start =
            Waypoint { generation: 0, pause: Duration::ZERO, view: View::FITTED, pace: None, message: None };
        Self { waypoints: vec![start], moves_camera: false, track: [0.0; 2], loops_at: None, stops_at: None }
    }
}

impl Tour {
    /// The number of the waypoint that is being approached, when those before `first` are behind. After the last
    /// waypoint it is their count.
    pub fn next_waypoint(&self, first: usize, generation: u64) -> usize {
        let is_ahead = |waypoint: &Waypoint| {
            waypoint.generation > generation
                || (waypoint.generation == generation && !waypoint.pause.is_zero())
        };
        (first..self.waypoints.len())
            .find(|&number| is_ahead(&self.waypoints[number]))
            .unwrap_or(self.waypoints.len())
    }

    /// The waypoint of that number, or else the last.
    pub fn waypoint(&self, number: usize) -> &Waypoint {
        &self.waypoints[number.min(self.waypoints.len() - 1)]
    }

    /// The first generation after this one that a step must not pass.
    pub fn next_mark(&self, next_waypoint: usize, generation: u64) -> Option<u64> {
        let marks = [Some(self.waypoint(next_waypoint).generation), self.loops_at, self.stops_at];
        marks.into_iter().flatten().filter(|&mark| mark > generation).min()
    }

    /// `waited` is how much of a pause is over.
    pub fn view(&self, next_waypoint: usize, generation: u64, waited: Duration) -> Option<View> {
        let [from, to] = [next_waypoint - 1, next_waypoint].map(|number| self.waypoint(number));
        let share = if to.pause.is_zero() {
            generation.saturating_sub(from.generation) as f64
                / (to.generation - from.generation).max(1) as f64
        } else {
            waited.div_duration_f64(to.pause)
        };
        let view = from.view.towards(to.view, share.min(1.0));
        let [dx, dy] = self.track.map(|speed| speed * generation as f64);
        self.moves_camera.then_some(View { x: view.x + dx, y: view.y + dy, ..view })
    }
}
