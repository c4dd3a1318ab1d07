//! PNG and GIF.

use std::io::{self, Write};
use std::time::Duration;

use super::layout::{Layout, Shot};
use crate::rule::Colour;

/// The colours of samples, and that of the lines between them if there are to be any.
pub(super) struct Ink {
    pub samples: Vec<Colour>,
    pub lines: Option<Colour>,
}

impl Ink {
    /// The lines' colour comes last. Where 256 states leave no room for it, lines are drawn in the ground's.
    fn table(&self) -> (Vec<u8>, Option<u8>) {
        let line = self.lines.map(|_| u8::try_from(self.samples.len()).unwrap_or(0));
        (self.samples.iter().chain(&self.lines).take(256).flatten().copied().collect(), line)
    }
}

/// An index into the colour table for each pixel. A line takes the first row and column of each cell.
fn pixels(layout: &Layout, shot: &Shot, line: Option<u8>) -> Vec<u8> {
    let ([width, height], [left, top], pitch) = (layout.size, shot.offset, layout.pitch);
    let (mut pixels, mut row) = (Vec::with_capacity(width * height), Vec::new());
    for y in top..top + height {
        if y == top || y % pitch == 0 {
            row.clear();
            for &sample in &shot.samples[y / pitch * shot.columns..][..shot.columns] {
                row.push(line.unwrap_or(sample));
                row.resize(row.len() + pitch - 1, sample);
            }
        }
        match line.filter(|_| y % pitch == 0) {
            Some(line) => pixels.resize(pixels.len() + width, line),
            None => pixels.extend_from_slice(&row[left..][..width]),
        }
    }
    pixels
}

pub(super) fn write_png(layout: &Layout, shot: &Shot, ink: &Ink, out: impl Write) -> io::Result<()> {
    let (table, line) = ink.table();
    let mut encoder = png::Encoder::new(out, layout.size[0] as u32, layout.size[1] as u32);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(table);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&pixels(layout, shot, line))?;
    Ok(writer.finish()?)
}

pub(super) struct Gif<'a, W: Write> {
    encoder: gif::Encoder<W>,
    layout: &'a Layout,
    line: Option<u8>,
    hundredths: u16,
}

impl<'a, W: Write> Gif<'a, W> {
    pub fn new(layout: &'a Layout, ink: &Ink, delay: Duration, out: W) -> io::Result<Self> {
        let ((table, line), [width, height]) = (ink.table(), layout.size.map(|side| side as u16));
        let mut encoder = gif::Encoder::new(out, width, height, &table).map_err(io::Error::other)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
        // Browsers slow down anything quicker than two hundredths.
        Ok(Self { encoder, layout, line, hundredths: ((delay.as_secs_f64() * 100.0).round() as u16).max(2) })
    }

    pub fn add(&mut self, shot: &Shot) -> io::Result<()> {
        let ([width, height], buffer) =
            (self.layout.size.map(|side| side as u16), pixels(self.layout, shot, self.line));
        let frame =
            gif::Frame { width, height, delay: self.hundredths, buffer: buffer.into(), ..Default::default() };
        self.encoder.write_frame(&frame).map_err(io::Error::other)
    }

    pub fn finish(self) -> io::Result<()> {
        self.encoder.into_inner().map(drop).map_err(io::Error::other)
    }
}
