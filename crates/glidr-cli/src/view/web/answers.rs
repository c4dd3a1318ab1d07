//! What the server tells the page. `page/api.js` has the same shapes as types. They are private to the two.

use std::time::Duration;

use glidr::{BigInt, Bounds, ErrorKind, Format, Identifier, Pattern, Theme};
use num_traits::ToPrimitive;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::failure::Failure;
use crate::identify::verdict;
use crate::report::object_name;
use crate::view::command::{Command, Coordinate};
use crate::view::session::{Session, State};
use crate::view::speed;

const IDENTIFY_TIME: Duration = Duration::from_secs(10);

/// JSON, and bytes that would be slow as JSON.
pub struct Answer(pub Value, pub Vec<u8>);

impl Answer {
    /// The JSON's length in four bytes, the JSON, and the bytes.
    pub fn into_bytes(self) -> Vec<u8> {
        let json = self.0.to_string();
        [&(json.len() as u32).to_le_bytes(), json.as_bytes(), &self.1].concat()
    }
}

fn rectangle(bounds: Option<&Bounds>) -> Value {
    bounds
        .map(|Bounds { x, y, width, height, .. }| {
            [x.to_string(), y.to_string(), width.to_string(), height.to_string()].to_vec()
        })
        .into()
}

fn status(state: &State) -> Value {
    let (document, timeline) = (&state.document, &state.document.timeline);
    json!({
        "edition": state.edition,
        "revision": state.revision,
        "generation": timeline.generation().to_string(),
        "start": timeline.start.generation().to_string(),
        "furthest": timeline.furthest.to_string(),
        "target": state.target.as_ref().map(ToString::to_string),
        "population": timeline.present.population.to_string(),
        "inverted": timeline.present.pattern.is_inverted(),
        "bounds": rectangle(timeline.present.bounds.as_ref()),
        "selection": rectangle(document.selection.as_ref()),
        "playing": state.is_playing,
        "speed": state.speed.place(),
        "engine": state.engine.map(|engine| engine.to_string()),
        "trouble": state.trouble,
        "unsaved": document.is_unsaved,
        "canUndo": !state.undone.is_empty(),
        "canRedo": !state.redone.is_empty(),
    })
}

fn done(session: &Session, notes: Vec<String>) -> Answer {
    Answer(json!({ "notes": notes, "status": status(&session.state()) }), Vec::new())
}

pub fn command(session: &Session, command: Command) -> Result<Answer, Failure> {
    Ok(done(session, session.apply(command)?))
}

pub fn open(session: &Session, name: String, file: &[u8]) -> Result<Answer, Failure> {
    let loaded = session.loader.read(file).map_err(|error| Failure::Refused(format!("{name}: {error}")))?;
    Ok(done(session, session.open(loaded, Some(name))))
}

#[derive(Deserialize)]
pub struct Viewport {
    x: Coordinate,
    y: Coordinate,
    scale: u16,
    width: u16,
    height: u16,
    /// The revision of which the page has this very viewport.
    known: Option<u64>,
}

/// The status, and that part of the viewport in which there can be cells.
pub fn frame(
    session: &Session,
    Viewport { x, y, scale, width, height, known }: Viewport,
) -> Result<Answer, Failure> {
    let state = session.state();
    let (status, shown, is_known) =
        (status(&state), state.document.timeline.present.clone(), known == Some(state.revision));
    drop(state);
    if is_known {
        return Ok(Answer(json!({ "status": status }), Vec::new()));
    }
    let bounds = shown.bounds.clone().unwrap_or_else(|| Bounds::new(0, 0, 0u32, 0u32));
    let [(x, width), (y, height)] =
        [(x.0, width, bounds.x, bounds.width), (y.0, height, bounds.y, bounds.height)].map(
            |(start, samples, first, length)| {
                let (end, from) = (&first + BigInt::from(length), first.max(start.clone()));
                let reach = end.min(start + (BigInt::from(samples) << scale)) - &from;
                (from, (reach >> scale).to_usize().map_or(0, |whole| whole + 2))
            },
        );
    let frame = shown.pattern.frame(&x, &y, scale.into(), width, height)?;
    let place = json!({ "x": frame.x.to_string(), "y": frame.y.to_string(), "scale": scale, "width": width, "height": height });
    Ok(Answer(json!({ "status": status, "frame": place }), frame.samples))
}

/// What changes only with the edition.
pub fn about(session: &Session, (): ()) -> Result<Answer, Failure> {
    let state = session.state();
    let (pattern, title, edition) =
        (state.document.timeline.start.clone(), state.document.title().to_owned(), state.edition);
    drop(state);
    let palette = |theme: Theme| {
        let palette = theme.palette(pattern.rule());
        json!({ "states": palette.states, "shades": palette.shades, "lines": palette.lines })
    };
    let about = json!({
        "edition": edition,
        "title": title,
        "author": pattern.author(),
        "comments": pattern.comments().join("\n"),
        "rule": pattern.rule().to_string(),
        "sides": pattern.rule().grid_size(),
        "palettes": { "light": palette(Theme::Light), "dark": palette(Theme::Dark) },
        "speeds": speed::all().map(|speed| speed.label()).collect::<Vec<_>>(),
        "rules": glidr::built_in_rules().collect::<Vec<_>>(),
    });
    Ok(Answer(about, Vec::new()))
}

/// The selected cells, if they are wanted and there are any.
fn selected(session: &Session, wanted: bool) -> Result<(Pattern, bool), Failure> {
    let state = session.state();
    let (pattern, selection) =
        (state.document.timeline.present.pattern.clone(), state.document.selection.clone());
    drop(state);
    Ok(match selection.filter(|_| wanted) {
        Some(selection) => (pattern.crop(&selection)?, true),
        None => (pattern, false),
    })
}

#[derive(Deserialize)]
pub struct Saving {
    extension: String,
    selection: bool,
}

pub fn save(session: &Session, saving: Saving) -> Result<Answer, Failure> {
    let (pattern, mut file) = (selected(session, saving.selection)?.0, Vec::new());
    let (extension, notes) = match Format::from_extension(&saving.extension)?.write(&pattern, &mut file) {
        Err(error) if error.kind() == ErrorKind::TooLarge => {
            Format::Macrocell.write(&pattern, &mut file)?;
            ("mc".into(), vec![format!("It is written as macrocell, since {error}.")])
        }
        warnings => (saving.extension, warnings?),
    };
    Ok(Answer(json!({ "extension": extension, "notes": notes }), file))
}

/// The selection, or else the pattern from its start. It gives up when the pattern is replaced.
pub fn identify(session: &Session, (): ()) -> Result<Answer, Failure> {
    let (edition, (selection, is_selection)) = ({ session.state().edition }, selected(session, true)?);
    let pattern = if is_selection { selection } else { session.state().document.timeline.start.clone() };
    let identifier = Identifier::new().time(IDENTIFY_TIME).options(session.options.clone());
    let identity = identifier.identify_while(&pattern, |_| session.state().edition == edition)?;
    let census = identity.census.iter().flatten().map(
        |(code, count)| json!({ "name": object_name(pattern.rule(), code).unwrap_or(code), "count": count }),
    );
    let answer = json!({
        "selection": is_selection,
        "name": identity.name,
        "verdict": verdict(&identity),
        "facts": crate::identify::facts(&identity),
        "census": census.collect::<Vec<_>>(),
    });
    Ok(Answer(answer, Vec::new()))
}
