//! The state of a run, for people or as JSON.

use std::fmt::Display;
use std::io::{self, Write};

use console::Term;
use glidr::{Bounds, Census, Rule, Simulation};
use serde_json::{Number, Value, json};

use crate::failure::Failure;

/// The columns and rows assumed when the output is not a terminal.
const PAGE: (usize, usize) = (100, 100);

pub struct Reporter {
    json: bool,
    grid: Option<Bounds>,
    /// The last rectangle drawn. Keeping it lets a moving pattern be seen to move.
    frame: Option<Bounds>,
}

impl Reporter {
    pub fn new(json: bool, grid: Option<Bounds>) -> Self {
        Self { json, grid, frame: None }
    }

    pub fn report(&mut self, simulation: &mut Simulation) -> Result<(), Failure> {
        let bounds = simulation.bounds();
        let text = if self.json {
            format!("{}\n", as_json(simulation, bounds.as_ref()))
        } else {
            summary(simulation, bounds.as_ref()) + &self.picture(simulation, bounds)?
        };
        Ok(io::stdout().write_all(text.as_bytes())?)
    }

    /// The whole grid if it fits, or else the pattern; nothing if neither does.
    fn picture(&mut self, simulation: &mut Simulation, bounds: Option<Bounds>) -> Result<String, Failure> {
        let terminal = Term::stdout().size_checked().filter(|_| Term::stdout().is_term());
        let (columns, rows) =
            terminal.map_or(PAGE, |(rows, columns)| (columns.into(), usize::from(rows).saturating_sub(2)));
        let widened = self.frame.as_ref().zip(bounds.as_ref()).map(|(frame, bounds)| frame.enclosing(bounds));
        let fitting = [self.grid.clone(), widened, bounds].into_iter().flatten().find_map(|frame| {
            let (width, height) = (usize::try_from(&frame.width).ok()?, usize::try_from(&frame.height).ok()?);
            (width <= columns && height <= rows).then_some((frame, width, height))
        });
        let Some((frame, width, height)) = fitting else { return Ok(String::new()) };
        let states = simulation.pattern()?.states(&frame.x, &frame.y, width, height)?;
        self.frame = Some(frame);
        // Two columns a cell look square.
        let gap = if 2 * width <= columns { " " } else { "" };
        let line = |row: &[u8]| {
            row.iter().map(|&state| symbol(state).to_string()).collect::<Vec<_>>().join(gap) + "\n"
        };
        Ok(states.chunks(width).map(line).collect::<String>() + "\n")
    }
}

fn symbol(state: u8) -> char {
    match state {
        0 => '.',
        1 => '*',
        _ => char::from_digit(state.into(), 36).unwrap_or('#'),
    }
}

fn summary(simulation: &Simulation, bounds: Option<&Bounds>) -> String {
    let extent = bounds.map_or(String::new(), |Bounds { x, y, width, height, .. }| {
        format!(", {width}x{height} at ({x}, {y})")
    });
    let (generation, population) = (grouped(simulation.generation()), grouped(simulation.population()));
    let inverted = if simulation.is_inverted() { " (dead cells on a live background)" } else { "" };
    format!(
        "Generation {generation}: population {population}{inverted}{extent}  [{}, {}]\n",
        simulation.rule(),
        simulation.engine()
    )
}

/// A user's text without what could steer a terminal or spoil an SVG.
pub fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ")
}

/// With commas between the thousands.
pub fn grouped(count: impl Display) -> String {
    let digits: Vec<char> = count.to_string().chars().collect();
    digits.rchunks(3).rev().map(String::from_iter).collect::<Vec<_>>().join(",")
}

/// A JSON integer with all its digits.
pub fn integer(number: impl Display) -> Value {
    number.to_string().parse::<Number>().map_or(Value::Null, Value::Number)
}

fn as_json(simulation: &Simulation, bounds: Option<&Bounds>) -> Value {
    let mut report = json!({
        "rule": simulation.rule().to_string(),
        "generation": integer(simulation.generation()),
        "population": integer(simulation.population()),
        "bounds": bounds.map(|Bounds { x, y, width, height, .. }| {
            json!({ "x": integer(x), "y": integer(y), "width": integer(width), "height": integer(height) })
        }),
        "engine": simulation.engine().to_string(),
    });
    if simulation.is_inverted() {
        report["inverted"] = true.into();
    }
    report
}

/// Objects have their names only in Conway's Life.
pub fn object_name(rule: &Rule, apgcode: &str) -> Option<&'static str> {
    glidr::object_name(apgcode).filter(|_| rule.is_life())
}

/// A line for each object: its count, name and apgcode, and a seed if there is a census to ask.
pub fn object_table(rule: &Rule, objects: &[(&str, u64)], census: Option<&Census>) -> String {
    let row = |&(code, count): &(&str, u64)| {
        let seed = census.and_then(|census| census.samples(code).into_iter().next());
        [grouped(count), object_name(rule, code).unwrap_or("").into(), seed.unwrap_or_default(), code.into()]
    };
    let rows: Vec<[String; 4]> = objects.iter().map(row).collect();
    let [counts, names, seeds] = [0, 1, 2].map(|column| {
        rows.iter().map(|row| row[column].chars().count()).max().map_or(0, |width| width + 2 * width.min(1))
    });
    rows.iter()
        .map(|[count, name, seed, code]| format!("{count:>counts$}  {name:names$}{seed:seeds$}{code}\n"))
        .collect()
}
