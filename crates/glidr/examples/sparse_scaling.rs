//! Prints the sparse engine's nanoseconds for each live cell and generation, on a fleet of gliders.
//!
//! `cargo run --release --example sparse_scaling -- CELLS SPACING`. `bench/run.py sparse` makes a table and a chart of it.

use std::fmt::Write;
use std::time::Instant;

use glidr::{EngineKind, Error, Options, Pattern, Simulation};

const GLIDER: [(u64, u64); 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];
/// Cells times generations in one measurement.
const CELL_STEPS: u64 = 10_000_000;

/// Gliders fly in formation, so the population never changes.
fn fleet(cells: u64, spacing: u64) -> Result<Pattern, Error> {
    let (mut text, side) = (format!("0 {cells}\n"), (cells / 5).isqrt());
    for glider in 0..cells / 5 {
        for (x, y) in GLIDER {
            let _ = writeln!(text, "{} {}", glider % side * spacing + x, glider / side * spacing + y);
        }
    }
    text.parse()
}

fn nanoseconds_per_cell(cells: u64, spacing: u64) -> Result<f64, Error> {
    let mut simulation = Simulation::new(fleet(cells, spacing)?, &Options::new().engine(EngineKind::Sparse))?;
    simulation.advance(1)?;
    let (generations, start) = (CELL_STEPS.div_ceil(cells), Instant::now());
    simulation.advance(generations)?;
    assert_eq!(simulation.population(), cells.into());
    Ok(start.elapsed().as_secs_f64() * 1e9 / (generations * cells) as f64)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<u64> = std::env::args().skip(1).map(|word| word.parse()).collect::<Result<_, _>>()?;
    let [cells, spacing] = arguments[..] else {
        return Err("give the number of cells, and their spacing".into());
    };
    println!("{:.1}", nanoseconds_per_cell(cells, spacing)?);
    Ok(())
}
