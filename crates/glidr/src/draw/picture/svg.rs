//! SVG: a path for each colour, of the runs of samples that have it.

use std::fmt::Write as _;
use std::io::{self, Write};

use super::layout::{Layout, Samples};
use super::tiling::Tiling;
use crate::draw::theme::SampleColours;
use crate::rule::Colour;

pub(super) fn write(
    layout: &Layout,
    samples: &Samples,
    colours: &SampleColours,
    title: Option<&str>,
    mut out: impl Write,
) -> io::Result<()> {
    let &Layout { width, height, pitch, .. } = layout;
    let &Samples { left, top, .. } = samples;
    let rendering = if samples.tiling.is_some() { "auto" } else { "crispEdges" };
    writeln!(
        out,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="{left} {top} {width} {height}" shape-rendering="{rendering}">"#
    )?;
    if let Some(title) = title {
        writeln!(out, "<title>{}</title>", escaped(title))?;
    }

    let background = hex(colours.samples[0]);
    writeln!(out, r#"<rect x="{left}" y="{top}" width="{width}" height="{height}" fill="{background}"/>"#)?;
    let paths = match &samples.tiling {
        Some(tiling) => outlines_by_value(samples, tiling, colours.samples.len()),
        None => paths_by_value(samples, pitch, colours.samples.len()),
    };
    for (path, &colour) in paths.iter().zip(&colours.samples).skip(1) {
        if !path.is_empty() {
            writeln!(out, r#"<path fill="{}" d="{path}"/>"#, hex(colour))?;
        }
    }
    match (colours.lines, samples.tiling) {
        (Some(colour), Some(_)) => {
            writeln!(out, r#"<path fill="none" stroke="{}" d="{}"/>"#, hex(colour), paths.concat())?
        }
        (Some(colour), None) => write_lines(left + width, top + height, pitch, colour, &mut out)?,
        (None, _) => {}
    }
    writeln!(out, "</svg>")
}

/// For each value of a sample but 0, a rectangle for each run of it in a row.
fn paths_by_value(samples: &Samples, pitch: usize, value_count: usize) -> Vec<String> {
    let mut paths = vec![String::new(); value_count];
    for (row_index, row) in samples.values.chunks(samples.columns).enumerate() {
        let y = row_index * pitch;
        let mut x = 0;
        for run in row.chunk_by(u8::eq) {
            let value = usize::from(run[0]);
            let length = run.len() * pitch;
            if value != 0 {
                // Writing to a string cannot fail.
                let _ = write!(paths[value], "M{x} {y}h{length}v{pitch}h-{length}z");
            }
            x += length;
        }
    }
    paths
}

/// For each value of a sample, the outline of each cell that has it.
fn outlines_by_value(samples: &Samples, tiling: &Tiling, value_count: usize) -> Vec<String> {
    let mut paths = vec![String::new(); value_count];
    for (y, row) in (0..).zip(samples.values.chunks(samples.columns)) {
        for (x, &value) in (0..).zip(row) {
            let corners: Vec<_> =
                tiling.outline(x, y).iter().map(|[x, y]| format!("{x:.1} {y:.1}")).collect();
            paths[usize::from(value)] += &format!("M{}z", corners.join(" "));
        }
    }
    paths
}

fn write_lines(
    right: usize,
    bottom: usize,
    pitch: usize,
    colour: Colour,
    out: &mut impl Write,
) -> io::Result<()> {
    write!(out, r#"<path fill="none" stroke="{}" d=""#, hex(colour))?;
    for x in (0..=right).step_by(pitch) {
        write!(out, "M{x} 0V{bottom}")?;
    }
    for y in (0..=bottom).step_by(pitch) {
        write!(out, "M0 {y}H{right}")?;
    }
    writeln!(out, r#""/>"#)
}

fn hex([red, green, blue]: Colour) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// XML has no way to write most control characters, so they are left out.
fn escaped(text: &str) -> String {
    let is_unwritable =
        |character: char| character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}');
    text.replace(is_unwritable, "").replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
