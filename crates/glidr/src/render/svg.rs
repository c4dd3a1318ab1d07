//! SVG: a path for each colour, of the runs of samples that have it.

use std::fmt::Write as _;
use std::io::{self, Write};

use super::layout::{Layout, Shot};
use super::raster::Ink;
use crate::rule::Colour;

fn hex([red, green, blue]: Colour) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// XML has no way to write most control characters, so they are left out.
fn escaped(text: &str) -> String {
    let text = text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), "");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

pub(super) fn write(
    layout: &Layout,
    shot: &Shot,
    ink: &Ink,
    title: Option<&str>,
    mut out: impl Write,
) -> io::Result<()> {
    let ([width, height], [left, top], pitch) = (layout.size, shot.offset, layout.pitch);
    writeln!(
        out,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="{left} {top} {width} {height}" shape-rendering="crispEdges">"#
    )?;
    title.iter().try_for_each(|title| writeln!(out, "<title>{}</title>", escaped(title)))?;
    writeln!(
        out,
        r#"<rect x="{left}" y="{top}" width="{width}" height="{height}" fill="{}"/>"#,
        hex(ink.samples[0])
    )?;
    let mut paths = vec![String::new(); ink.samples.len()];
    for (row, y) in shot.samples.chunks(shot.columns).zip((0..).step_by(pitch)) {
        let mut x = 0;
        for run in row.chunk_by(|a, b| a == b) {
            let length = run.len() * pitch;
            if run[0] != 0 {
                let _ = write!(paths[usize::from(run[0])], "M{x} {y}h{length}v{pitch}h-{length}z");
            }
            x += length;
        }
    }
    for (path, &colour) in paths.iter().zip(&ink.samples).filter(|(path, _)| !path.is_empty()) {
        writeln!(out, r#"<path fill="{}" d="{path}"/>"#, hex(colour))?;
    }
    if let Some(colour) = ink.lines {
        let (right, bottom) = (left + width, top + height);
        write!(out, r#"<path fill="none" stroke="{}" d=""#, hex(colour))?;
        (0..=right).step_by(pitch).try_for_each(|x| write!(out, "M{x} 0V{bottom}"))?;
        (0..=bottom).step_by(pitch).try_for_each(|y| write!(out, "M0 {y}H{right}"))?;
        writeln!(out, r#""/>"#)?;
    }
    writeln!(out, "</svg>")
}
