//! The terminal viewer: taking over the screen, and giving it back.

mod camera;
mod draw;
mod input;

use std::io::{self, IsTerminal};
use std::time::Duration;

use glidr::BigInt;
use ratatui::crossterm::event::{self, DisableMouseCapture, EnableMouseCapture};
use ratatui::crossterm::{cursor, execute};

use super::command::Command;
use super::session::Session;
use crate::failure::Failure;
use crate::stop::Watch;
use camera::Camera;

/// What is being asked on the last line.
enum Prompt {
    Generation(String),
    Rule(String),
    Save(String),
    Overwrite(String),
    New,
    Quit,
}

struct Screen<'a> {
    session: &'a Session,
    camera: Camera,
    /// The cell that the keys act on.
    cursor: [BigInt; 2],
    follows: bool,
    /// Where the mouse was while a button is down, and the state that it draws.
    drag: Option<([u16; 2], u8)>,
    prompt: Option<Prompt>,
    message: String,
    shows_help: bool,
    is_over: bool,
}

/// Restores the terminal when it is dropped, also by a panic.
struct Takeover;

impl Drop for Takeover {
    fn drop(&mut self) {
        let _ = execute!(io::stdout(), DisableMouseCapture, cursor::Show);
        let _ = ratatui::try_restore();
    }
}

pub fn show(session: &Session, watch: &Watch) -> Result<(), Failure> {
    if !io::stdout().is_terminal() {
        return Err(Failure::Refused(
            "--terminal needs a terminal; `glidr run --every 1` prints to a pipe".into(),
        ));
    }
    let _takeover = Takeover;
    // Its destructor would panic over a terminal that has gone.
    let mut terminal = std::mem::ManuallyDrop::new(ratatui::try_init()?);
    execute!(io::stdout(), EnableMouseCapture)?;
    let mut screen = Screen::new(session, terminal.get_frame().area());
    screen.send(Command::Greet);
    // Reading never returns once the terminal has gone, so it must not hold up this thread.
    let (sender, events) = std::sync::mpsc::sync_channel(256);
    std::thread::Builder::new().spawn(move || while sender.send(event::read()).is_ok() {})?;
    while !screen.is_over && watch.stop().is_none() {
        terminal.draw(|frame| screen.draw(frame))?;
        let is_moving = {
            let state = session.state();
            state.is_playing || state.target.is_some()
        };
        let first = events.recv_timeout(Duration::from_millis(if is_moving { 16 } else { 100 })).ok();
        for event in first.into_iter().chain(events.try_iter()) {
            screen.take(&event?);
        }
    }
    Ok(())
}

impl<'a> Screen<'a> {
    fn new(session: &'a Session, area: ratatui::layout::Rect) -> Self {
        let mut screen = Self {
            session,
            camera: Camera::new(draw::board_area(area)),
            cursor: Default::default(),
            follows: false,
            drag: None,
            prompt: None,
            message: String::new(),
            shows_help: false,
            is_over: false,
        };
        screen.fit();
        screen
    }

    fn fit(&mut self) {
        let shown = self.session.state().document.timeline.present.clone();
        if let Some(bounds) = shown.bounds.clone().or_else(|| shown.pattern.grid()) {
            self.camera.fit(&bounds);
            self.cursor = self.camera.centre.clone();
        }
    }

    fn send(&mut self, command: Command) {
        self.message =
            self.session.apply(command).map_or_else(|failure| failure.to_string(), |notes| notes.join(" "));
    }
}
