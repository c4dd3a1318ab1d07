//! Edits: a pattern and its selection in, another pattern and selection out.
//!
//! An edit of the selection lifts its cells off the pattern, changes them, and lays them down again. They
//! stay [floating](Floating), so the next edit lifts the same cells, and not those that they now cover.

use std::time::Duration;

use glidr::find::Finder;
use glidr::{BigInt, BigUint, Loader, Pattern, Rule};

use crate::command::{Coordinate, Edit};
use crate::document::{Floating, Selection};
use crate::error::{Error, Result};
use crate::host::{Host, loader_of, until_cancelled};
use crate::lifted::{Lifted, centred};
use crate::wording::{grouped, sentences};

const MOST_STROKE_CELLS: usize = 1 << 24;
const BECOMES_SELECTION: &str = "These cells become the selection.";
const IS_DISTURBED: &str = "These cells would become the selection, but those round them are in the way.";
const TIME_FOR_PREDECESSOR: Duration = Duration::from_secs(5);

/// A copy of the cells and the selection, on which one edit is made. If that fails, the copy is dropped.
pub(crate) struct Editor {
    pub pattern: Pattern,
    pub selection: Option<Selection>,
    /// What the user should know about the edit.
    pub notes: Vec<String>,
}

impl Editor {
    pub fn new(pattern: Pattern, selection: Option<Selection>) -> Self {
        Self { pattern, selection, notes: Vec::new() }
    }

    pub fn apply(&mut self, edit: Edit, host: &impl Host) -> Result<()> {
        match edit {
            Edit::Draw { x: Coordinate(x), y: Coordinate(y), cells, state, .. } => {
                self.draw(x, y, &cells, state)
            }
            Edit::Paste { text, x: Coordinate(x), y: Coordinate(y) } => {
                self.paste(&text, x, y, &loader_of(host))
            }
            Edit::Move { dx: Coordinate(dx), dy: Coordinate(dy), .. } => {
                self.transform(|lifted| lifted.moved(dx, dy))
            }
            Edit::Rotate => self.transform(Lifted::rotated),
            Edit::FlipLeftRight => self.transform(Lifted::flipped_left_right),
            Edit::FlipTopBottom => self.transform(Lifted::flipped_top_bottom),
            Edit::Fill => self.transform(|lifted| lifted.filled(host.random_seed())),
            Edit::Delete => self.delete(),
            Edit::Predecessor => self.go_back(host),
            Edit::Rule(_) | Edit::RuleAnyway(_) => {
                unreachable!("a rule is changed at the start, and not in the present")
            }
        }
    }

    fn draw(&mut self, x: BigInt, y: BigInt, cells: &[[u16; 2]], state: u8) -> Result<()> {
        let rule = self.pattern.rule();
        // An eraser's stroke is made of live cells too, and is then subtracted.
        let stroke = stroke(cells, state.max(1), &rule.on_the_plane())?.shift(x, y)?;
        let drawn = if state == 0 {
            self.pattern.difference(&stroke)?
        } else {
            self.pattern.union(&stroke.with_rule(rule)?)?
        };
        self.replace_pattern(drawn);
        Ok(())
    }

    fn paste(&mut self, text: &str, x: BigInt, y: BigInt, loader: &Loader) -> Result<()> {
        let plane = self.pattern.rule().on_the_plane();
        let loaded = match loader.parse(text) {
            Ok(loaded) => loaded,
            // Cells without a header may need this rule's states.
            Err(error) => loader.clone().rule(&plane).parse(text).map_err(|_| error)?,
        };
        self.notes = sentences(&loaded.warnings);

        let own_rule = loaded.pattern.rule().on_the_plane();
        if own_rule != plane && names_rule(text, &own_rule) {
            self.notes.push(format!("It was written for {own_rule}. Open it instead to take that rule too."));
        }

        let cells = centred(&loaded.pattern.with_rule(&plane)?, x, y)?;
        let bounds = cells.bounds().ok_or(Error::NothingToPaste)?;
        self.lay_down(Lifted { bounds, background: self.pattern.clone(), cells })
    }

    fn delete(&mut self) -> Result<()> {
        let background = self.lift()?.background;
        self.replace_pattern(background);
        Ok(())
    }

    /// The cells round the selection stay, and may get in the way.
    fn go_back(&mut self, host: &impl Host) -> Result<()> {
        let Lifted { bounds: selected, background, cells } = self.lift()?;
        let wanted = cells.with_rule(background.rule())?;
        let is_wanted = until_cancelled(host);
        let finder =
            Finder::predecessor(&wanted, 1).time(TIME_FOR_PREDECESSOR).options(host.options().clone());
        let finding = finder.find_while(|_| is_wanted())?;
        if !is_wanted() {
            return Err(Error::Cancelled);
        }
        let lack = if finding.orphan == Some(true) { Error::Orphan } else { Error::NoPredecessorYet };
        let parent = finding.patterns.into_iter().next().ok_or(lack)?.with_rule(cells.rule())?;
        let bounds = parent.bounds().ok_or(Error::NothingSelected)?;
        self.lay_down(Lifted { bounds, background, cells: parent })?;

        let works = self.pattern.advance(1u32)?.crop(&selected)? == wanted;
        self.notes.push(if works { BECOMES_SELECTION } else { IS_DISTURBED }.into());
        Ok(())
    }

    /// The selection keeps its place, but its cells no longer float.
    fn replace_pattern(&mut self, pattern: Pattern) {
        self.pattern = pattern;
        if let Some(selection) = &mut self.selection {
            selection.floating = None;
        }
    }

    fn transform(&mut self, change: impl FnOnce(Lifted) -> Result<Lifted>) -> Result<()> {
        let changed = change(self.lift()?)?;
        self.lay_down(changed)
    }

    fn lift(&self) -> Result<Lifted> {
        let Selection { bounds, floating } = self.selection.clone().ok_or(Error::NothingSelected)?;
        if let Some(Floating { background, cells }) = floating {
            return Ok(Lifted { bounds, background, cells });
        }
        let cells = self.pattern.crop(&bounds)?.with_rule(&self.pattern.rule().on_the_plane())?;
        let background = self.pattern.difference(&cells)?;
        Ok(Lifted { bounds, background, cells })
    }

    fn lay_down(&mut self, Lifted { bounds, background, cells }: Lifted) -> Result<()> {
        let on_grid = cells.with_rule(background.rule())?;
        self.notes.extend(lost_cells(&cells, &on_grid));
        self.pattern = background.union(&on_grid)?;
        self.selection = Some(Selection { bounds, floating: Some(Floating { background, cells }) });
        Ok(())
    }
}

/// Whether a change of rule may lose cells or states.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Loss {
    Refused,
    Accepted,
}

/// The pattern under another rule, and what has been lost.
pub(crate) fn under_rule(pattern: &Pattern, rule: &Rule, loss: Loss) -> Result<(Pattern, Vec<String>)> {
    let mut notes = Vec::new();
    let old_plane = pattern.rule().on_the_plane();
    let on_the_plane = pattern.with_rule(&rule.on_the_plane())?;
    if rule.states() < old_plane.states()
        && on_the_plane.with_rule(&old_plane)? != pattern.with_rule(&old_plane)?
    {
        notes.push(format!(
            "{} has only {} states, so the pattern's other states are lost.",
            rule.on_the_plane(),
            rule.states()
        ));
    }
    let mut changed = on_the_plane.with_rule(rule)?;
    // Cells that fall off the new grid may fit in its middle.
    if changed.population() != on_the_plane.population() {
        changed = centred(&on_the_plane, BigInt::ZERO, BigInt::ZERO)?.with_rule(rule)?;
    }
    notes.extend(lost_cells(&on_the_plane, &changed));
    if loss == Loss::Refused && !notes.is_empty() {
        return Err(Error::WouldLose(notes.join(" ")));
    }
    Ok((changed, notes))
}

fn lost_cells(before: &Pattern, after: &Pattern) -> Option<String> {
    let lost = before.population() - after.population();
    (lost != BigUint::ZERO).then(|| format!("Cells off the grid are left out: {}.", grouped(lost)))
}

/// A pattern of just these cells, all in one state.
fn stroke(cells: &[[u16; 2]], state: u8, rule: &Rule) -> Result<Pattern> {
    let width = cells.iter().map(|&[x, _]| usize::from(x) + 1).max().unwrap_or(0);
    let height = cells.iter().map(|&[_, y]| usize::from(y) + 1).max().unwrap_or(0);
    if width.saturating_mul(height) > MOST_STROKE_CELLS {
        return Err(Error::StrokeTooLarge);
    }
    let mut states = vec![0; width * height];
    for &[x, y] in cells {
        states[usize::from(y) * width + usize::from(x)] = state;
    }
    Ok(Pattern::from_states(&states, width, rule)?)
}

/// Text with no header is read as Life, though it was not written for any rule.
fn names_rule(text: &str, rule: &Rule) -> bool {
    text.to_lowercase().contains(&rule.to_string().to_lowercase())
}
