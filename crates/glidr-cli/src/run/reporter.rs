//! The state of a run, for people or as JSON.

use glidr::{BigInt, Bounds, Simulation};
use serde_json::{Value, json};

use super::sketch::Sketch;
use crate::failure::{Failure, print, say};
use crate::report::{grouped, integer, terminal_size};

pub enum Style {
    Json,
    /// Positions are given from `origin`.
    Words {
        sketch: Box<Sketch>,
        origin: [BigInt; 2],
        /// Goes with the first summary.
        note: Option<String>,
    },
}

pub struct Reporter {
    pub style: Style,
    /// Whether standard output is kept for the pattern, so that reports go to standard error.
    pub makes_way: bool,
}

impl Reporter {
    pub fn report(&mut self, simulation: &mut Simulation) -> Result<(), Failure> {
        let bounds = simulation.bounds();
        let text = match &mut self.style {
            Style::Json => format!("{}\n", as_json(simulation, bounds.as_ref())),
            Style::Words { origin, .. } if self.makes_way => summary(simulation, bounds.as_ref(), origin),
            Style::Words { sketch, origin, note } => {
                let summary = summary(simulation, bounds.as_ref(), origin) + &note.take().unwrap_or_default();
                print(&summary)?;
                let board = sketch.draw(simulation, bounds)?;
                if scrolls_away(&summary, &board) { board + &summary } else { board }
            }
        };
        if self.makes_way {
            say(text.trim_end());
            return Ok(());
        }
        print(&text)
    }
}

/// Whether a board, and the prompt after it, push the summary above it off a terminal.
fn scrolls_away(summary: &str, board: &str) -> bool {
    const LINES_OF_PROMPT: usize = 2;
    terminal_size().is_some_and(|terminal| {
        let lines = summary.lines().chain(board.lines());
        let rows: usize = lines.map(|line| line.len().div_ceil(terminal.width.max(1).into()).max(1)).sum();
        !board.is_empty() && rows + LINES_OF_PROMPT > terminal.height.into()
    })
}

pub fn summary(simulation: &Simulation, bounds: Option<&Bounds>, [left, top]: &[BigInt; 2]) -> String {
    let generation = grouped(simulation.generation());
    let population = grouped(simulation.population());
    let mut text = format!("Generation {generation}: population {population}");
    if simulation.is_inverted() {
        text += " (dead cells on a live background)";
    }
    if let Some(Bounds { x, y, width, height, .. }) = bounds {
        text += &format!(", {width}x{height} at ({}, {})", x - left, y - top);
    }
    format!("{text}  [{}, {}]\n", simulation.rule(), simulation.engine())
}

pub fn as_json(simulation: &Simulation, bounds: Option<&Bounds>) -> Value {
    let mut report = json!({
        "rule": simulation.rule().to_string(),
        "generation": integer(simulation.generation()),
        "population": integer(simulation.population()),
        "bounds": bounds.map(bounds_as_json),
        "engine": simulation.engine().to_string(),
    });
    if simulation.is_inverted() {
        report["inverted"] = true.into();
    }
    report
}

fn bounds_as_json(Bounds { x, y, width, height, .. }: &Bounds) -> Value {
    json!({ "x": integer(x), "y": integer(y), "width": integer(width), "height": integer(height) })
}
