//! Random commands, beside a plain model of what they should do.

use std::collections::BTreeSet;

use glidr::{Pattern, Rule};
use glidr_viewer::Host;
use serde_json::{Value, json};

use crate::TestHost;

type Cells = BTreeSet<(i64, i64)>;

/// All that undo brings back.
#[derive(Clone, Default)]
struct State {
    start: Cells,
    steps: u32,
    /// What is shown is these two together.
    background: Cells,
    floating: Option<Cells>,
    /// The top-left corner of a selection of 3x3 cells.
    selection: Option<(i64, i64)>,
    is_unsaved: bool,
}

impl State {
    fn shown(&self) -> Cells {
        &self.background | &self.floating.clone().unwrap_or_default()
    }

    fn anchor(&mut self) {
        self.background = self.shown();
        self.floating = None;
    }

    fn lift(&mut self) -> Option<Cells> {
        let (left, top) = self.selection?;
        let is_selected = |&(x, y): &(i64, i64)| (left..left + 3).contains(&x) && (top..top + 3).contains(&y);
        Some(self.floating.take().unwrap_or_else(|| self.background.extract_if(.., is_selected).collect()))
    }

    fn go_to(&mut self, steps: u32) {
        let later = pattern_of(&self.start).advance(steps).unwrap();
        self.background = later.live_cells().unwrap().iter().map(|cell| (cell.x, cell.y)).collect();
        self.floating = None;
        self.steps = steps;
    }
}

fn pattern_of(cells: &Cells) -> Pattern {
    Pattern::from_cells(cells.iter().copied(), &Rule::default()).unwrap()
}

#[derive(Default)]
struct Model {
    present: State,
    past: Vec<State>,
    future: Vec<State>,
    is_in_gesture: bool,
    /// How often the present has been replaced.
    edition: u64,
}

impl Model {
    /// `change` says whether there was anything to do.
    fn edit(&mut self, continues: bool, change: impl FnOnce(&mut State) -> Option<()>) {
        self.is_in_gesture &= continues;
        let mut after = self.present.clone();
        if change(&mut after).is_none() {
            return;
        }
        if after.shown() == self.present.shown() {
            self.present = after;
            return;
        }
        after = State { start: after.shown(), steps: 0, is_unsaved: true, ..after };
        let before = std::mem::replace(&mut self.present, after);
        if !self.is_in_gesture {
            self.past.push(before);
        }
        self.future.clear();
        self.edition += 1;
        self.is_in_gesture = true;
    }

    /// The file then holds this version, and no other.
    fn save(&mut self, is_confirmed: bool) {
        if self.present.is_unsaved {
            self.present.is_unsaved = !is_confirmed;
            for other in self.past.iter_mut().chain(&mut self.future) {
                other.is_unsaved = true;
            }
        }
    }

    fn travel(&mut self, is_undo: bool) {
        let (from, to) =
            if is_undo { (&mut self.past, &mut self.future) } else { (&mut self.future, &mut self.past) };
        if let Some(state) = from.pop() {
            to.push(std::mem::replace(&mut self.present, state));
            self.is_in_gesture = false;
            self.edition += 1;
        }
    }

    /// Carries out a random command, and returns it.
    fn act(&mut self, dice: &mut fastrand::Rng) -> Value {
        let [x, y] = [dice.i64(-3..4), dice.i64(-3..4)];
        let continues = dice.bool();
        match dice.u8(..15) {
            0 | 1 => {
                let is_alive = dice.bool();
                self.edit(continues, |state| {
                    state.anchor();
                    state.background.remove(&(x, y));
                    state.background.extend(is_alive.then_some((x, y)));
                    Some(())
                });
                let stroke = json!({ "x": x.to_string(), "y": y.to_string(), "cells": [[0, 0]], "state": u8::from(is_alive), "continues": continues });
                json!({ "edit": { "draw": stroke } })
            }
            2 => {
                self.edit(false, |state| {
                    state.anchor();
                    state.floating =
                        Some([(x, y - 1), (x + 1, y), (x - 1, y + 1), (x, y + 1), (x + 1, y + 1)].into());
                    state.selection = Some((x - 1, y - 1));
                    Some(())
                });
                json!({ "edit": { "paste": { "text": "bo$2bo$3o!", "x": x.to_string(), "y": y.to_string() } } })
            }
            3 | 4 => {
                self.edit(continues, |state| {
                    state.floating =
                        Some(state.lift()?.iter().map(|(left, top)| (left + x, top + y)).collect());
                    state.selection = state.selection.map(|(left, top)| (left + x, top + y));
                    Some(())
                });
                json!({ "edit": { "move": { "dx": x.to_string(), "dy": y.to_string(), "continues": continues } } })
            }
            5 => {
                self.edit(false, |state| {
                    let (left, top) = state.selection?;
                    state.floating = Some(
                        state.lift()?.iter().map(|(x, y)| (left + 2 - (y - top), top + x - left)).collect(),
                    );
                    Some(())
                });
                json!({ "edit": "rotate" })
            }
            6 => {
                self.edit(false, |state| state.lift().map(drop));
                json!({ "edit": "delete" })
            }
            7 => {
                self.present.anchor();
                self.present.selection = Some((x, y));
                json!({ "select": ([[x, y], [x + 2, y + 2]].map(|corner| corner.map(|at| at.to_string()))) })
            }
            8 => {
                self.present.go_to(self.present.steps.saturating_add_signed(x as i32));
                json!({ "step": x })
            }
            12.. => {
                // A download proves nothing, and a receipt may come after the next edit.
                let is_confirmed = dice.u8(..4) > 0;
                let edition = self.edition.saturating_sub(dice.u64(..4) / 3);
                if edition == self.edition {
                    self.save(is_confirmed);
                }
                json!({ "saved": { "edition": edition, "is_confirmed": is_confirmed } })
            }
            choice => {
                self.travel(choice < 11);
                json!(if choice < 11 { "undo" } else { "redo" })
            }
        }
    }
}

#[test]
fn random_commands_agree_with_the_model() {
    for seed in 0..60 {
        let dice = &mut fastrand::Rng::with_seed(seed);
        let host = TestHost::new("!");
        let mut model = Model::default();
        for _ in 0..80 {
            let command = model.act(dice);
            let outcome = host.send(command.clone());
            assert!(outcome.is_ok() || model.present.selection.is_none(), "seed {seed}: {command}");
            host.run_until_idle();
            assert!(host.shown() == pattern_of(&model.present.shown()), "seed {seed}: {command}");
            let at_risk = model.present.is_unsaved.then(|| pattern_of(&model.present.start));
            assert!(host.session().unsaved_pattern() == at_risk, "seed {seed}: {command}");
        }
    }
}
