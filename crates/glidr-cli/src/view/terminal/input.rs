//! Keys and the mouse.

use std::path::Path;

use glidr::{BigInt, Output};
use ratatui::crossterm::event::{
    Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};

use super::{Prompt, Screen};
use crate::saving::save_quietly;
use crate::view::command::{Command, Coordinate, Edit};

impl Screen<'_> {
    pub fn take(&mut self, event: &Event) {
        match *event {
            Event::Key(KeyEvent { kind: KeyEventKind::Release, .. }) => {}
            Event::Key(KeyEvent { code: KeyCode::Char('c'), modifiers: KeyModifiers::CONTROL, .. }) => {
                self.quit()
            }
            Event::Key(_) if self.shows_help => self.shows_help = false,
            Event::Key(key) => match self.prompt.take() {
                Some(prompt) => self.answer(prompt, key.code),
                None => self.press(key),
            },
            Event::Mouse(mouse) => self.point(mouse),
            _ => {}
        }
    }

    fn quit(&mut self) {
        let was_asked = matches!(self.prompt, Some(Prompt::Quit));
        if self.session.unsaved().is_some() && !was_asked {
            self.prompt = Some(Prompt::Quit)
        } else {
            self.is_over = true
        }
    }

    fn press(&mut self, key: KeyEvent) {
        let (is_moving, speed) = {
            let state = self.session.state();
            (state.is_playing || state.target.is_some(), state.speed.place())
        };
        let middle = [self.camera.area.width / 2, self.camera.area.height / 2];
        self.message.clear();
        match key.code {
            KeyCode::Char(' ') => self.send(if is_moving { Command::Pause } else { Command::Play }),
            KeyCode::Char('.') => self.send(Command::Step(1)),
            KeyCode::Char(',') => self.send(Command::Step(-1)),
            KeyCode::Char(']') => self.send(Command::Speed(speed + 1)),
            KeyCode::Char('[') => self.send(Command::Speed(speed.saturating_sub(1))),
            KeyCode::Char('0') => self.send(Command::Reset),
            KeyCode::Char('u') => self.send(Command::Undo),
            KeyCode::Char('U') => self.send(Command::Redo),
            KeyCode::Char('n') if self.session.unsaved().is_some() => self.prompt = Some(Prompt::New),
            KeyCode::Char('n') => self.send(Command::New),
            KeyCode::Char('+' | '=') => self.zoom(-1, middle),
            KeyCode::Char('-' | '_') => self.zoom(1, middle),
            KeyCode::Char('f') => self.fit(),
            KeyCode::Char('F') => self.follows = !self.follows,
            KeyCode::Enter | KeyCode::Char('x') => drop(self.toggle()),
            KeyCode::Char('g') => self.prompt = Some(Prompt::Generation(String::new())),
            KeyCode::Char('r') => self.prompt = Some(Prompt::Rule(String::new())),
            KeyCode::Char('s') => {
                self.send(Command::Pause);
                self.prompt = Some(Prompt::Save(String::new()));
            }
            KeyCode::Char('?') => self.shows_help = true,
            KeyCode::Char('q') | KeyCode::Esc => self.quit(),
            KeyCode::Left | KeyCode::Char('h') => self.go([-1, 0], key),
            KeyCode::Right | KeyCode::Char('l') => self.go([1, 0], key),
            KeyCode::Up | KeyCode::Char('k') => self.go([0, -1], key),
            KeyCode::Down | KeyCode::Char('j') => self.go([0, 1], key),
            _ => {}
        }
    }

    fn zoom(&mut self, levels_out: i32, about: [u16; 2]) {
        self.follows = false;
        self.camera.zoom(levels_out, about);
    }

    /// Pans, or moves the cursor, which takes the camera along at the edge.
    fn go(&mut self, way: [i64; 2], key: KeyEvent) {
        self.follows = false;
        if matches!(key.code, KeyCode::Char(_)) || key.modifiers.contains(KeyModifiers::SHIFT) {
            return self.camera.pan(way.map(|way| way * (self.camera.dots()[1] as i64 / 6).max(1)));
        }
        if self.camera.dot_of(&self.cursor).is_none() {
            self.cursor = self.camera.centre.clone();
        }
        self.cursor =
            [0, 1].map(|axis| &self.cursor[axis] + (BigInt::from(way[axis]) << self.camera.scale()));
        if self.camera.dot_of(&self.cursor).is_none() {
            self.camera.pan(way);
        }
    }

    /// Takes the cell at the cursor to its next state, and returns that.
    fn toggle(&mut self) -> Option<u8> {
        if self.camera.scale() > 0 || self.camera.dot_of(&self.cursor).is_none() {
            self.message = "Zoom in with +, and bring the cursor into view with an arrow key.".into();
            return None;
        }
        self.send(Command::Pause);
        let pattern = self.session.state().document.timeline.present.pattern.clone();
        let state = pattern.states(&self.cursor[0], &self.cursor[1], 1, 1).ok()?[0];
        let next = ((usize::from(state) + 1) % pattern.rule().states()) as u8;
        self.paint(next, false);
        Some(next)
    }

    fn paint(&mut self, state: u8, continues: bool) {
        let [x, y] = self.cursor.clone().map(Coordinate);
        self.follows = false;
        self.send(Command::Edit(Edit::Draw { x, y, cells: vec![[0, 0]], state, continues }));
    }

    fn point(&mut self, mouse: MouseEvent) {
        let place = [mouse.column, mouse.row];
        let (dot, is_on_board) = (self.camera.dot_at(place), mouse.row < self.camera.area.height);
        match (mouse.kind, self.drag) {
            (MouseEventKind::ScrollUp, _) => self.zoom(-1, place),
            (MouseEventKind::ScrollDown, _) => self.zoom(1, place),
            (MouseEventKind::Down(MouseButton::Left), _) if is_on_board => {
                self.cursor = self.camera.cell_at(dot);
                self.drag = self.toggle().map(|state| (place, state));
            }
            (MouseEventKind::Drag(MouseButton::Left), Some((_, state))) if is_on_board => {
                self.cursor = self.camera.cell_at(dot);
                self.paint(state, true);
            }
            (MouseEventKind::Down(MouseButton::Right | MouseButton::Middle), _) => {
                self.drag = Some((place, 0))
            }
            (MouseEventKind::Drag(MouseButton::Right | MouseButton::Middle), Some((from, _))) => {
                self.camera.pan([0, 1].map(|axis| self.camera.dot_at(from)[axis] as i64 - dot[axis] as i64));
                (self.drag, self.follows) = (Some((place, 0)), false);
            }
            (MouseEventKind::Up(_), _) => self.drag = None,
            _ => {}
        }
    }

    fn answer(&mut self, mut prompt: Prompt, key: KeyCode) {
        match (&mut prompt, key) {
            (Prompt::Quit, KeyCode::Char('y' | 'Y')) => self.is_over = true,
            (Prompt::Overwrite(path), KeyCode::Char('y' | 'Y')) => self.save(path),
            (Prompt::New, KeyCode::Char('y' | 'Y')) => self.send(Command::New),
            (Prompt::New | Prompt::Quit | Prompt::Overwrite(_), _) | (_, KeyCode::Esc) => {}
            (Prompt::Generation(count), KeyCode::Enter) => self.send(Command::GoTo(count.clone())),
            (Prompt::Rule(rule), KeyCode::Enter) => self.send(Command::Edit(Edit::Rule(rule.clone()))),
            (Prompt::Save(path), KeyCode::Enter) if Path::new(path).exists() => {
                self.prompt = Some(Prompt::Overwrite(path.clone()))
            }
            (Prompt::Save(path), KeyCode::Enter) => self.save(path),
            (Prompt::Generation(typed) | Prompt::Rule(typed) | Prompt::Save(typed), key) => {
                match key {
                    KeyCode::Char(letter) => typed.push(letter),
                    KeyCode::Backspace => typed.truncate(typed.char_indices().last().map_or(0, |(at, _)| at)),
                    _ => {}
                }
                self.prompt = Some(prompt);
            }
        }
    }

    fn save(&mut self, path: &str) {
        let pattern = self.session.state().document.timeline.present.pattern.clone();
        self.message = match Output::new(path).and_then(|output| save_quietly(&output, &pattern)) {
            Ok((path, warnings)) => {
                self.send(Command::Saved);
                format!("Saved {}. {}", path.display(), warnings.join(" "))
            }
            Err(error) => error.to_string(),
        };
    }
}
