//! Carrying out commands. The slow ones do their work while the session is not borrowed.

use glidr::{BigInt, Loaded, Loader, Pattern};

use crate::command::{Command, Edit};
use crate::document::{Document, Origin, Safety};
use crate::editing::{Editor, Loss, under_rule};
use crate::error::{Error, Result};
use crate::gallery;
use crate::history::UndoStep;
use crate::host::Host;
use crate::speed::Speed;
use crate::wording::sentences;

const MOST_LINK_BYTES: usize = 1 << 20;
const MOST_LINKED_PATTERN_BYTES: usize = 16 << 20;

/// Carries out a command, and returns what the user should be told.
pub fn apply(host: &impl Host, command: Command) -> Result<Vec<String>> {
    host.run_command(|| dispatch(host, command))
}

/// Opens the contents of a file, and returns the warnings. The name is only ever shown.
pub(crate) fn open_file(host: &impl Host, name: String, contents: &[u8]) -> Result<Vec<String>> {
    match host.loader().read(contents) {
        Ok(loaded) => {
            Ok(host.run_command(|| open(host, loaded, Origin { file_name: Some(name), ..Origin::default() })))
        }
        Err(source) => Err(Error::UnreadableFile { name, source }),
    }
}

fn dispatch(host: &impl Host, command: Command) -> Result<Vec<String>> {
    host.session().clear_trouble();
    match command {
        Command::Edit(Edit::Rule(rule)) => return change_rule(host, rule, Loss::Refused),
        Command::Edit(Edit::RuleAnyway(rule)) => return change_rule(host, rule, Loss::Accepted),
        Command::Edit(change) => return edit(host, change),
        Command::Open(text) => return Ok(open(host, host.loader().parse(&text)?, Origin::default())),
        Command::Pick(name) => return pick(host, &name),
        Command::OpenLink { pattern, rule } => return open_link(host, &pattern, rule),
        Command::Restore { text, title } => {
            open(host, host.loader().parse(&text)?, Origin { name: Some(title), ..Origin::default() });
            host.session().document.safety = Safety::Unsaved;
        }
        Command::New => open_empty(host),
        Command::Greet => host.session().playback.greet(),
        Command::Play => host.session().playback.play(host.now()),
        Command::Pause => host.session().playback.pause(),
        Command::Speed(index) => host.session().playback.set_speed(Speed::at(index), host.now()),
        Command::Step(generations) => host.session().step(generations),
        Command::GoTo(count) => {
            let generation = glidr::parse_count(&count)?;
            host.session().go_to(generation)?;
        }
        Command::Reset => host.session().go_to_nearest(BigInt::ZERO),
        Command::Select(corners) => host.session().document.select(corners.map(Into::into)),
        Command::SelectAll => host.session().select_all(),
        Command::Undo => host.session().undo(),
        Command::Redo => host.session().redo(),
        Command::Saved(receipt) => host.session().note_saved(receipt),
    }
    Ok(Vec::new())
}

fn open(host: &impl Host, loaded: Loaded, origin: Origin) -> Vec<String> {
    let warnings = sentences(&loaded.warnings);
    let document = Document::new(loaded.pattern, Origin { warnings: warnings.clone(), ..origin });
    host.session().commit(document, UndoStep::Separate);
    warnings
}

fn open_empty(host: &impl Host) {
    let mut session = host.session();
    let empty = Pattern::empty(session.document.timeline.start().rule());
    let chosen_rule = session.document.origin.chosen_rule.clone();
    session.commit(Document::new(empty, Origin { chosen_rule, ..Origin::default() }), UndoStep::Separate);
}

/// A pattern of Conway's rule is tried in the one that the user has typed. Any other needs its own.
fn pick(host: &impl Host, name: &str) -> Result<Vec<String>> {
    let pattern = gallery::pattern(name)?;
    let chosen_rule = host.session().document.origin.chosen_rule.clone().filter(|_| pattern.rule().is_life());
    let (pattern, notes) = match &chosen_rule {
        Some(rule) => {
            let (pattern, mut notes) =
                under_rule(&pattern, &host.loader().parse_rule(rule)?, Loss::Accepted)?;
            if !pattern.rule().is_life() {
                notes.push(format!(
                    "It was found in Life, and runs in {rule}. Type Life as the rule to see it at home."
                ));
            }
            (pattern, notes)
        }
        None => (pattern, Vec::new()),
    };
    host.session()
        .commit(Document::new(pattern, Origin { chosen_rule, ..Origin::default() }), UndoStep::Separate);
    Ok(notes)
}

fn open_link(host: &impl Host, text: &str, rule: Option<String>) -> Result<Vec<String>> {
    if text.len() + rule.as_ref().map_or(0, String::len) > MOST_LINK_BYTES {
        return Err(Error::LinkTooLarge);
    }
    let loader = rule.iter().fold(host.loader().clone(), Loader::rule);
    let loaded = loader.parse(text)?;
    if loaded.pattern.memory() > MOST_LINKED_PATTERN_BYTES {
        return Err(Error::LinkTooLarge);
    }
    Ok(open(host, loaded, Origin { chosen_rule: rule, ..Origin::default() }))
}

/// The pattern begins again, and goes on playing if it was.
fn change_rule(host: &impl Host, typed: String, loss: Loss) -> Result<Vec<String>> {
    let before = host.session().document.clone();
    let (pattern, notes) = under_rule(before.timeline.start(), &host.loader().parse_rule(&typed)?, loss)?;
    let origin = Origin { chosen_rule: Some(typed.trim().into()), ..before.origin.clone() };
    let mut after = Document::new(pattern, origin);
    after.select(before.selected_bounds().cloned());
    // Trying another rule on a pattern makes nothing that could be lost.
    after.safety = before.safety;

    let mut session = host.session();
    let was_playing = session.playback.is_playing();
    session.commit(after, UndoStep::Separate);
    if was_playing {
        session.playback.play(host.now());
    }
    Ok(notes)
}

fn edit(host: &impl Host, edit: Edit) -> Result<Vec<String>> {
    // A stroke or a drag arrives as many edits, and is undone as one.
    let continues = matches!(edit, Edit::Draw { continues: true, .. } | Edit::Move { continues: true, .. });
    // Once paused, the session takes nothing from the runner, so the copy stays true.
    let (before, joins_last) = {
        let mut session = host.session();
        session.playback.pause();
        session.is_in_gesture &= continues;
        (session.document.clone(), session.is_in_gesture)
    };
    let present = &before.timeline.present().pattern;
    let is_stroke = matches!(edit, Edit::Draw { .. });

    let mut editor = Editor::new(present.clone(), before.selection.clone());
    editor.apply(edit, host)?;
    // A stroke that misses the grid, say, is no edit.
    if is_stroke
        && editor.pattern.population() == before.timeline.present().population
        && editor.pattern == *present
    {
        return Ok(editor.notes);
    }

    let after = Document {
        selection: editor.selection,
        safety: Safety::Unsaved,
        ..Document::new(editor.pattern, before.origin)
    };
    let mut session = host.session();
    session.commit(after, if joins_last { UndoStep::JoinedToLast } else { UndoStep::Separate });
    session.is_in_gesture = true;
    Ok(editor.notes)
}
