//! The small facts that go with every frame and with the answer to every command.

use glidr::Bounds;
use serde::Serialize;

use crate::document::Safety;
use crate::edition::{Edition, Revision};
use crate::host::Host;
use crate::script::View;
use crate::session::Session;
use crate::speed::Pace;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub(super) struct Status {
    instance: u32,
    edition: Edition,
    pub revision: Revision,
    generation: String,
    start: String,
    furthest: String,
    target: Option<String>,
    population: String,
    inverted: bool,
    bounds: Option<[String; 4]>,
    selection: Option<[String; 4]>,
    playing: bool,
    speed: usize,
    speed_label: String,
    /// There is none if the steps grow.
    pace: Option<Pace>,
    /// Where the pattern's script has the camera.
    view: Option<View>,
    /// What the script says.
    message: Option<String>,
    /// The generation and the population of the last few frames.
    recent: Vec<[String; 2]>,
    engine: Option<String>,
    trouble: Option<String>,
    safety: Safety,
    can_undo: bool,
    can_redo: bool,
}

impl Status {
    pub fn of(session: &Session, host: &impl Host) -> Self {
        let timeline = &session.document.timeline;
        let present = timeline.present();
        let playback = session.playback();
        let (view, message) = playback.scene(&session.document, host.now());
        Self {
            instance: host.instance(),
            edition: session.edition(),
            revision: session.revision(),
            generation: timeline.generation().to_string(),
            start: timeline.start().generation().to_string(),
            furthest: timeline.furthest().to_string(),
            target: playback.target().map(ToString::to_string),
            population: present.population.to_string(),
            inverted: present.pattern.is_inverted(),
            bounds: present.bounds.as_ref().map(rectangle),
            selection: session.document.selected_bounds().map(rectangle),
            playing: playback.is_playing(),
            speed: playback.speed().index(),
            speed_label: playback.speed().label(),
            pace: playback.speed().pace(),
            view,
            message,
            recent: timeline.recent().map(|sample| sample.each_ref().map(ToString::to_string)).collect(),
            engine: session.engine().map(|engine| engine.to_string()),
            trouble: session.trouble().map(String::from),
            safety: session.document.safety,
            can_undo: session.history().can_undo(),
            can_redo: session.history().can_redo(),
        }
    }
}

pub(super) fn rectangle(Bounds { x, y, width, height, .. }: &Bounds) -> [String; 4] {
    [x.to_string(), y.to_string(), width.to_string(), height.to_string()]
}
