//! What the terminal viewer shows: the board, a line of status, and a line for messages and prompts.

use glidr::BigUint;
use glidr_viewer::{Host, Playback, Snapshot};
use ratatui::Frame;
use ratatui::layout::{Constraint, Rect};
use ratatui::style::Stylize;
use ratatui::text::Line;
use ratatui::widgets::{Block, Clear, Padding, Paragraph};

use super::board;
use super::screen::Screen;
use crate::progress::brief;
use crate::report::printable;

const HINT: &str = "space play  . , step  + - zoom  f fit  enter toggle  s save  ? help  q quit";
const OUT_OF_SIGHT: &str = "The pattern is out of sight.  f fit  F follow  ? help";
const HELP: &str = "\
space        play or pause
. and ,      one generation on, or back
] and [      faster, slower
g and 0      go to a generation, or to the start
arrows       move the cursor
h j k l      pan; or Shift and an arrow
+ and -      zoom; or the mouse wheel
f and F      fit the pattern, follow it
enter or x   toggle the cell at the cursor
mouse        left button draws, right button pans
u and U      undo, redo
n and r      new pattern, change the rule
s            save
q            quit";

/// The size of the help's box, with its border.
const HELP_COLUMNS: u16 = 54;
const HELP_ROWS: u16 = 16;
const LINES_BELOW_BOARD: u16 = 2;

pub fn board_area(screen: Rect) -> Rect {
    Rect { height: screen.height.saturating_sub(LINES_BELOW_BOARD), ..screen }
}

impl Screen<'_> {
    pub fn draw(&mut self, frame: &mut Frame) {
        let session = self.host.session();
        let present = session.present();
        let activity = activity(session.playback());
        let edited_mark = if session.is_unsaved() { "*" } else { "" };
        let title = format!("{}{edited_mark}", session.title());
        if let Some(trouble) = session.trouble() {
            self.message = trouble.to_owned();
        }
        drop(session);

        self.camera.area = board_area(frame.area());
        if self.follows_pattern
            && let Some(bounds) = &present.bounds
        {
            self.camera.fit(bounds);
        }
        board::draw(&present.pattern, &self.camera, &self.cursor, frame.buffer_mut());

        let lines = [self.status_line(&present, &activity, &title), self.last_line(&present)];
        let rows_below_board = frame.area().rows().skip(self.camera.area.height.into());
        for (line, row) in lines.into_iter().zip(rows_below_board) {
            frame.render_widget(line, row);
        }
        if self.shows_help {
            draw_help(frame);
        }
    }

    fn status_line(&self, present: &Snapshot, activity: &str, title: &str) -> Line<'static> {
        let generation = brief(present.pattern.generation());
        let population = brief(&present.population);
        let cells_per_dot = brief(&(BigUint::from(1u32) << self.camera.scale()));
        let rule = present.pattern.rule();
        let text =
            format!(" gen {generation}  pop {population}  {activity}  1:{cells_per_dot}  {title}  {rule}");
        Line::from(printable(&text)).reversed()
    }

    fn last_line(&self, present: &Snapshot) -> Line<'static> {
        let text = match &self.prompt {
            Some(prompt) => prompt.to_string(),
            None if self.message.is_empty()
                && present.bounds.as_ref().is_some_and(|bounds| !self.camera.shows_some_of(bounds)) =>
            {
                OUT_OF_SIGHT.into()
            }
            None if self.message.is_empty() => HINT.into(),
            None => self.message.clone(),
        };
        Line::from(format!(" {}", printable(&text)))
    }
}

fn activity(playback: &Playback) -> String {
    let speed = playback.speed().label();
    if playback.is_playing() {
        format!("playing at {speed}")
    } else if let Some(target) = playback.target() {
        format!("going to {}", brief(target))
    } else {
        format!("paused ({speed})")
    }
}

fn draw_help(frame: &mut Frame) {
    let area = frame.area().centered(Constraint::Length(HELP_COLUMNS), Constraint::Length(HELP_ROWS));
    let border = Block::bordered().title(" Keys ").padding(Padding::horizontal(1));
    frame.render_widget(Clear, area);
    frame.render_widget(Paragraph::new(HELP).block(border), area);
}
