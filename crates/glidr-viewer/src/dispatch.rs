//! Carrying out commands. The slow ones do their work while the session is not borrowed.

use glidr::{BigInt, Loaded, Loader, Pattern};

use crate::command::{Command, Edit};
use crate::document::{Document, Origin, Safety};
use crate::editing::{Editor, Loss, under_rule};
use crate::error::{Error, Result};
use crate::gallery;
use crate::history::UndoStep;
use crate::host::{Host, loader_of, until_cancelled};
use crate::speed::Speed;
use crate::wording::sentences;

const MOST_LINK_BYTES: usize = 1 << 20;
const MOST_LINKED_PATTERN_BYTES: usize = 16 << 20;

/// Carries out a command, and returns what the user should be told.
pub fn apply(host: &impl Host, command: Command) -> Result<Vec<String>> {
    match command {
        // It cannot wait for the command that it is to end.
        Command::Cancel => dispatch(host, command),
        _ => host.run_command(|| dispatch(host, command)),
    }
}

/// Opens the contents of a file, or learns the rule in it, and returns the warnings. The name is never used as a path.
pub(crate) fn open_file(host: &impl Host, name: String, contents: &[u8]) -> Result<Vec<String>> {
    if let Some((rule, extension)) = name.rsplit_once('.')
        && extension.eq_ignore_ascii_case("rule")
    {
        host.run_command(|| {
            let loader = loader_of(host).rule_file(rule, contents);
            host.session().loader = Some(loader);
        });
        return Ok(Vec::new());
    }
    let origin = Origin { file_name: Some(name.clone()), ..Origin::default() };
    host.run_command(|| {
        open(host, origin, |loader| {
            loader.read(contents).map_err(|source| Error::UnreadableFile { name, source })
        })
    })
}

fn dispatch(host: &impl Host, command: Command) -> Result<Vec<String>> {
    host.session().clear_trouble();
    match command {
        Command::Edit(Edit::Rule(rule)) => return change_rule(host, rule, Loss::Refused),
        Command::Edit(Edit::RuleAnyway(rule)) => return change_rule(host, rule, Loss::Accepted),
        Command::Edit(change) => return edit(host, change),
        Command::Open(text) => return open(host, Origin::default(), |loader| Ok(loader.parse(&text)?)),
        Command::Pick(name) => {
            let document = Document::new(gallery::pattern(&name)?, Origin::default());
            host.session().commit(document, UndoStep::Separate);
        }
        Command::OpenLink { pattern, rule } => return open_link(host, &pattern, rule),
        Command::Restore { text, title } => {
            open(host, Origin { name: Some(title), ..Origin::default() }, |loader| Ok(loader.parse(&text)?))?;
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
        Command::Cancel => host.session().cancellations += 1,
        Command::Undo => host.session().undo(),
        Command::Redo => host.session().redo(),
        Command::Saved(receipt) => host.session().note_saved(receipt),
    }
    Ok(Vec::new())
}

fn open(
    host: &impl Host,
    origin: Origin,
    load: impl FnOnce(Loader) -> Result<Loaded>,
) -> Result<Vec<String>> {
    let is_wanted = until_cancelled(host);
    let loaded = load(loader_of(host))?;
    let document = Document::new(loaded.pattern, Origin { warnings: sentences(&loaded.warnings), ..origin });
    if !is_wanted() {
        return Err(Error::Cancelled);
    }
    let warnings = document.origin.warnings.clone();
    host.session().commit(document, UndoStep::Separate);
    Ok(warnings)
}

fn open_empty(host: &impl Host) {
    let mut session = host.session();
    let empty = Pattern::empty(session.document.timeline.start().rule());
    let chosen_rule = session.document.origin.chosen_rule.clone();
    session.commit(Document::new(empty, Origin { chosen_rule, ..Origin::default() }), UndoStep::Separate);
}

fn open_link(host: &impl Host, text: &str, rule: Option<String>) -> Result<Vec<String>> {
    if text.len() + rule.as_ref().map_or(0, String::len) > MOST_LINK_BYTES {
        return Err(Error::LinkTooLarge);
    }
    open(host, Origin { chosen_rule: rule.clone(), ..Origin::default() }, |loader| {
        let parse = |plus: &str| {
            let rule = rule.iter().map(|rule| rule.replace('+', plus));
            rule.fold(loader.clone(), Loader::rule).parse(&text.replace('+', plus))
        };
        // A plus may be part of a rule or a seed, but a form writes one for each space.
        let loaded = parse("+").or_else(|error| parse(" ").map_err(|_| error))?;
        if loaded.pattern.memory() > MOST_LINKED_PATTERN_BYTES {
            Err(Error::LinkTooLarge)
        } else {
            Ok(loaded)
        }
    })
}

/// The pattern begins again, and goes on playing if it was.
fn change_rule(host: &impl Host, typed: String, loss: Loss) -> Result<Vec<String>> {
    let before = host.session().document.clone();
    let (pattern, notes) = under_rule(before.timeline.start(), &loader_of(host).parse_rule(&typed)?, loss)?;
    let has_changed = pattern.rule() != before.timeline.start().rule() && pattern.bounds().is_some();
    let mut after = before.edited(pattern, None);
    after.origin.chosen_rule = Some(typed.trim().into());
    after.script = before.script.clone();
    after.select(before.selected_bounds().cloned());
    if !has_changed {
        after.safety = before.safety;
    }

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
    let present = before.timeline.present();

    let mut editor = Editor::new(present.pattern.clone(), before.selection.clone());
    editor.apply(edit, host)?;
    // What changes no cell is no edit, and so keeps the timeline.
    if editor.pattern.population() == present.population && editor.pattern == present.pattern {
        host.session().document.selection = editor.selection;
        return Ok(editor.notes);
    }

    let after = before.edited(editor.pattern, editor.selection);
    let mut session = host.session();
    session.commit(after, if joins_last { UndoStep::JoinedToLast } else { UndoStep::Separate });
    session.is_in_gesture = true;
    Ok(editor.notes)
}
