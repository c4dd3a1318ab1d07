//! The sparse engine's time for each live cell, as a Markdown table: `cargo run --release --example sparse_scaling`.

use std::fmt::Write;
use std::time::Instant;

use glidr::{EngineKind, Error, Options, Pattern, Simulation};

const GLIDER: [(u64, u64); 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];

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
    let (generations, start) = ((4_000_000 / cells).max(2), Instant::now());
    simulation.advance(generations)?;
    assert_eq!(simulation.population(), cells.into());
    Ok(start.elapsed().as_secs_f64() * 1e9 / (generations * cells) as f64)
}

fn main() -> Result<(), Error> {
    println!("| Live cells | 16 cells apart | 2^30 cells apart |\n|---|---|---|");
    for power in 3..=7 {
        let cells = 10u64.pow(power);
        println!(
            "| 10^{power} | {:.0} ns | {:.0} ns |",
            nanoseconds_per_cell(cells, 16)?,
            nanoseconds_per_cell(cells, 1 << 30)?
        );
    }
    Ok(())
}
