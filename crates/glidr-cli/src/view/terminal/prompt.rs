//! What is asked on the last line, and what comes of the answer.

use std::path::Path;

use glidr::{Output, job};
use glidr_viewer::{Command, Edit, Error, Host};
use ratatui::crossterm::event::KeyCode;

use super::screen::{Field, Prompt, Question, Screen};

impl Screen<'_> {
    pub fn ask_for(&mut self, field: Field) {
        self.prompt = Some(Prompt::Text { field, typed: String::new() });
    }

    pub fn confirm(&mut self, question: Question) {
        self.prompt = Some(Prompt::Confirm(question));
    }

    /// Takes a key for a prompt, and shows the prompt again if it is still open.
    pub fn answer(&mut self, prompt: Prompt, key: KeyCode) {
        match prompt {
            Prompt::Text { field, typed } => self.type_key(field, typed, key),
            Prompt::Confirm(question) if matches!(key, KeyCode::Char('y' | 'Y')) => self.accept(question),
            Prompt::Confirm(_) => {}
        }
    }

    fn type_key(&mut self, field: Field, mut typed: String, key: KeyCode) {
        match key {
            KeyCode::Esc => return,
            KeyCode::Enter => return self.submit(field, typed),
            KeyCode::Char(letter) => typed.push(letter),
            KeyCode::Backspace => _ = typed.pop(),
            _ => {}
        }
        self.prompt = Some(Prompt::Text { field, typed });
    }

    fn submit(&mut self, field: Field, typed: String) {
        match field {
            Field::Generation => self.send(Command::GoTo(typed)),
            Field::Rule => match glidr_viewer::apply(self.host, Command::Edit(Edit::Rule(typed.clone()))) {
                Err(Error::WouldLose(loss)) => self.confirm(Question::Rule { typed, loss }),
                outcome => self.report(outcome),
            },
            Field::Path if Path::new(&typed).exists() => self.confirm(Question::Overwrite { path: typed }),
            Field::Path => self.save(&typed),
        }
    }

    fn accept(&mut self, question: Question) {
        match question {
            Question::Overwrite { path } => self.save(&path),
            Question::Rule { typed, .. } => self.send(Command::Edit(Edit::RuleAnyway(typed))),
            Question::New => self.send(Command::New),
            Question::Quit => self.has_quit = true,
        }
    }

    fn save(&mut self, path: &str) {
        let present = self.host.session().present();
        match Output::new(path).and_then(|output| job::save(&output, &present.pattern)) {
            Ok(saved) => {
                let read_back = self.host.loader().load(&saved.path).ok();
                let receipt = read_back.and_then(|loaded| self.host.session().receipt_for(&loaded.pattern));
                if let Some(receipt) = receipt {
                    self.send(Command::Saved(receipt));
                }
                self.message = format!(
                    "Saved {}. {}",
                    saved.path.display(),
                    glidr_viewer::wording::sentences(&saved.warnings).join(" ")
                );
            }
            Err(error) => self.message = error.to_string(),
        }
    }
}
