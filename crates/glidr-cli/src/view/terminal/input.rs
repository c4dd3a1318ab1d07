//! Keys and the mouse.

use glidr_viewer::{Command, Coordinate, Edit, Host};
use ratatui::crossterm::event::{
    Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use ratatui::layout::Position;

use super::screen::{Drag, Field, Prompt, Question, Screen, Stroke};

const ZOOM_IN: i32 = -1;
const ZOOM_OUT: i32 = 1;
/// So many presses of a key pan by the height of the board.
const PANS_PER_SCREEN: i64 = 6;

impl Screen<'_> {
    pub fn handle(&mut self, event: &Event) {
        match *event {
            Event::Key(key) if key.kind != KeyEventKind::Release => self.handle_key(key),
            Event::Mouse(mouse) => self.handle_mouse(mouse),
            _ => {}
        }
    }

    fn handle_key(&mut self, key: KeyEvent) {
        if key.code == KeyCode::Char('c') && key.modifiers == KeyModifiers::CONTROL {
            self.quit();
        } else if self.shows_help {
            self.shows_help = false;
        } else if let Some(prompt) = self.prompt.take() {
            self.answer(prompt, key.code);
        } else {
            self.message.clear();
            self.handle_shortcut(key);
        }
    }

    fn handle_shortcut(&mut self, key: KeyEvent) {
        let speed = self.host.session().playback().speed().index();
        let middle = Position::new(self.camera.area.width / 2, self.camera.area.height / 2);
        match key.code {
            KeyCode::Char(' ') if self.is_moving() => self.send(Command::Pause),
            KeyCode::Char(' ') => self.send(Command::Play),
            KeyCode::Char('.') => self.send(Command::Step(1)),
            KeyCode::Char(',') => self.send(Command::Step(-1)),
            KeyCode::Char(']') => self.send(Command::Speed(speed + 1)),
            KeyCode::Char('[') => self.send(Command::Speed(speed.saturating_sub(1))),
            KeyCode::Char('0') => self.send(Command::Reset),
            KeyCode::Char('u') => self.send(Command::Undo),
            KeyCode::Char('U') => self.send(Command::Redo),
            KeyCode::Char('n') if self.is_unsaved() => self.confirm(Question::New),
            KeyCode::Char('n') => self.send(Command::New),
            KeyCode::Char('+' | '=') => self.zoom(ZOOM_IN, middle),
            KeyCode::Char('-' | '_') => self.zoom(ZOOM_OUT, middle),
            KeyCode::Char('f') => self.fit(),
            KeyCode::Char('F') => self.follows_pattern = !self.follows_pattern,
            KeyCode::Enter | KeyCode::Char('x') => _ = self.toggle_cell(),
            KeyCode::Char('g') => self.ask_for(Field::Generation),
            KeyCode::Char('r') => self.ask_for(Field::Rule),
            KeyCode::Char('s') => {
                self.send(Command::Pause);
                self.ask_for(Field::Path);
            }
            KeyCode::Char('?') => self.shows_help = true,
            KeyCode::Char('q') | KeyCode::Esc => self.quit(),
            KeyCode::Left | KeyCode::Char('h') => self.handle_direction(key, -1, 0),
            KeyCode::Right | KeyCode::Char('l') => self.handle_direction(key, 1, 0),
            KeyCode::Up | KeyCode::Char('k') => self.handle_direction(key, 0, -1),
            KeyCode::Down | KeyCode::Char('j') => self.handle_direction(key, 0, 1),
            _ => {}
        }
    }

    /// A bare arrow moves the cursor. With Shift it pans, as the letters do.
    fn handle_direction(&mut self, key: KeyEvent, right: i64, down: i64) {
        self.follows_pattern = false;
        if matches!(key.code, KeyCode::Char(_)) || key.modifiers.contains(KeyModifiers::SHIFT) {
            let dots = (self.camera.extent().height as i64 / PANS_PER_SCREEN).max(1);
            self.camera.pan(right * dots, down * dots);
        } else {
            self.move_cursor(right, down);
        }
    }

    fn handle_mouse(&mut self, mouse: MouseEvent) {
        let position = Position::new(mouse.column, mouse.row);
        let is_on_board = mouse.row < self.camera.area.height;
        match (mouse.kind, self.drag) {
            (MouseEventKind::ScrollUp, _) => self.zoom(ZOOM_IN, position),
            (MouseEventKind::ScrollDown, _) => self.zoom(ZOOM_OUT, position),
            (MouseEventKind::Down(MouseButton::Left), _) if is_on_board => {
                self.cursor = self.camera.cell_at(position);
                self.drag = self.toggle_cell().map(|state| Drag::Draw { state });
            }
            (MouseEventKind::Drag(MouseButton::Left), Some(Drag::Draw { state })) if is_on_board => {
                self.cursor = self.camera.cell_at(position);
                self.draw_cell(state, Stroke::Continues);
            }
            (MouseEventKind::Down(MouseButton::Right | MouseButton::Middle), _) => {
                self.drag = Some(Drag::Pan { from: position });
            }
            (MouseEventKind::Drag(MouseButton::Right | MouseButton::Middle), Some(Drag::Pan { from })) => {
                self.drag_board(from, position);
                self.drag = Some(Drag::Pan { from: position });
            }
            (MouseEventKind::Up(_), _) => self.drag = None,
            _ => {}
        }
    }

    /// Asks first if there are unsaved edits. A second Ctrl-C counts as a yes.
    fn quit(&mut self) {
        let has_asked = matches!(self.prompt, Some(Prompt::Confirm(Question::Quit)));
        if self.is_unsaved() && !has_asked {
            self.confirm(Question::Quit);
        } else {
            self.has_quit = true;
        }
    }

    fn zoom(&mut self, levels_out: i32, about: Position) {
        self.follows_pattern = false;
        self.camera.zoom(levels_out, about);
    }

    fn drag_board(&mut self, from: Position, to: Position) {
        let from = self.camera.dot_at(from);
        let to = self.camera.dot_at(to);
        self.follows_pattern = false;
        self.camera.pan(from.x as i64 - to.x as i64, from.y as i64 - to.y as i64);
    }

    /// At the edge of the board, the cursor takes the camera along.
    fn move_cursor(&mut self, right: i64, down: i64) {
        if !self.camera.shows(&self.cursor) {
            self.cursor = self.camera.centre.clone();
        }
        self.cursor = self.camera.offset(&self.cursor, right, down);
        if !self.camera.shows(&self.cursor) {
            self.camera.pan(right, down);
        }
    }

    /// Takes the cell at the cursor to its next state, and returns that.
    fn toggle_cell(&mut self) -> Option<u8> {
        if self.camera.scale() > 0 || !self.camera.shows(&self.cursor) {
            self.message = "Zoom in with +, and bring the cursor into view with an arrow key.".into();
            return None;
        }
        self.send(Command::Pause);
        let present = self.host.session().present();
        let state = present.pattern.states(&self.cursor.x, &self.cursor.y, 1, 1).ok()?[0];
        let next_state = ((usize::from(state) + 1) % present.pattern.rule().states()) as u8;
        self.draw_cell(next_state, Stroke::Begins);
        Some(next_state)
    }

    fn draw_cell(&mut self, state: u8, stroke: Stroke) {
        self.follows_pattern = false;
        self.send(Command::Edit(Edit::Draw {
            x: Coordinate(self.cursor.x.clone()),
            y: Coordinate(self.cursor.y.clone()),
            cells: vec![[0, 0]],
            state,
            continues: stroke == Stroke::Continues,
        }));
    }
}
