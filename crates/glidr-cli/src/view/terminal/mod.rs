//! The terminal viewer: taking over the screen, and giving it back.

mod board;
mod camera;
mod draw;
mod input;
mod prompt;
mod screen;

use std::io::{self, IsTerminal};
use std::mem::ManuallyDrop;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use glidr_viewer::{Command, Host};
use ratatui::crossterm::event::{self, DisableMouseCapture, EnableMouseCapture, Event};
use ratatui::crossterm::{cursor, execute};
use ratatui::layout::Rect;

use super::host::ThreadedHost;
use crate::failure::Failure;
use crate::stop::Watch;
use camera::{Camera, Cell};
use screen::Screen;

/// The time between drawings while the pattern moves, and while it does not.
const MOVING_INTERVAL: Duration = Duration::from_millis(16);
const IDLE_INTERVAL: Duration = Duration::from_millis(100);
const MOST_WAITING_EVENTS: usize = 256;

/// Restores the terminal when it is dropped, also by a panic.
struct RestoreOnDrop;

impl Drop for RestoreOnDrop {
    fn drop(&mut self) {
        let _ = execute!(io::stdout(), DisableMouseCapture, cursor::Show);
        let _ = ratatui::try_restore();
    }
}

/// Runs the viewer until the user quits or a signal comes.
pub fn show(host: &ThreadedHost, watch: &Watch) -> Result<(), Failure> {
    if !io::stdout().is_terminal() {
        return Err(Failure::Refused(
            "--terminal needs a terminal; `glidr run --every 1` prints to a pipe".into(),
        ));
    }
    let _restore = RestoreOnDrop;
    // Its destructor would panic over a terminal that has gone.
    let mut terminal = ManuallyDrop::new(ratatui::try_init()?);
    execute!(io::stdout(), EnableMouseCapture)?;

    let mut screen = Screen::new(host, terminal.get_frame().area());
    screen.send(Command::Greet);
    let events = read_events()?;
    while !screen.has_quit && watch.stop().is_none() {
        terminal.draw(|frame| screen.draw(frame))?;
        let interval = if screen.is_moving() { MOVING_INTERVAL } else { IDLE_INTERVAL };
        if let Ok(event) = events.recv_timeout(interval) {
            screen.handle(&event?);
        }
        for event in events.try_iter() {
            screen.handle(&event?);
        }
    }
    Ok(())
}

/// Reading never returns once the terminal has gone, so it has a thread of its own.
fn read_events() -> io::Result<Receiver<io::Result<Event>>> {
    let (sender, events) = mpsc::sync_channel(MOST_WAITING_EVENTS);
    thread::Builder::new().spawn(move || while sender.send(event::read()).is_ok() {})?;
    Ok(events)
}

impl<'a> Screen<'a> {
    fn new(host: &'a ThreadedHost, area: Rect) -> Self {
        let mut screen = Self {
            host,
            camera: Camera::new(draw::board_area(area)),
            cursor: Cell::default(),
            follows_pattern: false,
            drag: None,
            prompt: None,
            message: String::new(),
            shows_help: false,
            has_quit: false,
        };
        screen.fit();
        screen
    }

    fn is_moving(&self) -> bool {
        self.host.session().playback().is_moving()
    }

    fn is_unsaved(&self) -> bool {
        self.host.session().is_unsaved()
    }

    /// Shows all the cells, or the grid if there are none.
    fn fit(&mut self) {
        let present = self.host.session().present();
        if let Some(bounds) = present.bounds.clone().or_else(|| present.pattern.grid()) {
            self.camera.fit(&bounds);
            self.cursor = self.camera.centre.clone();
        }
    }

    fn send(&mut self, command: Command) {
        self.report(glidr_viewer::apply(self.host, command));
    }

    fn report(&mut self, outcome: Result<Vec<String>, glidr_viewer::Error>) {
        self.message = match outcome {
            Ok(notes) => notes.join(" "),
            Err(error) => Failure::from(error).to_string(),
        };
    }
}
