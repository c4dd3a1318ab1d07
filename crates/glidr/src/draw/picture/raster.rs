//! PNG and GIF, both with a table of colours.

use std::io::{self, Write};
use std::time::Duration;

use super::layout::{Layout, Samples};
use super::tiling::Tiling;
use crate::draw::theme::SampleColours;

const MOST_COLOURS: usize = 256;

/// The colour of each sample, and then that of the lines.
struct ColourTable {
    /// Red, green and blue for each entry.
    bytes: Vec<u8>,
    line_index: Option<u8>,
}

impl ColourTable {
    fn new(colours: &SampleColours) -> Self {
        let entries = colours.samples.iter().chain(&colours.lines).take(MOST_COLOURS);
        // Where 256 states leave no room for the lines' colour, they take the background's.
        let last_index = u8::try_from(colours.samples.len()).unwrap_or(0);
        Self {
            bytes: entries.flatten().copied().collect(),
            line_index: if colours.lines.is_some() { Some(last_index) } else { None },
        }
    }
}

/// An index into the colour table for each pixel. A line takes the first row and column of each cell.
fn pixels(layout: &Layout, samples: &Samples, line_index: Option<u8>) -> Vec<u8> {
    if let Some(tiling) = &samples.tiling {
        return tiled_pixels(layout, samples, tiling, line_index);
    }
    let &Layout { width, height, pitch, .. } = layout;
    let mut pixels = Vec::with_capacity(width * height);
    let mut magnified_row = Vec::new();
    for y in samples.top..samples.top + height {
        let begins_sample = y.is_multiple_of(pitch);
        if begins_sample || y == samples.top {
            let row = &samples.values[y / pitch * samples.columns..][..samples.columns];
            magnify(row, pitch, line_index, &mut magnified_row);
        }
        match line_index {
            Some(line) if begins_sample => pixels.resize(pixels.len() + width, line),
            _ => pixels.extend_from_slice(&magnified_row[samples.left..][..width]),
        }
    }
    pixels
}

/// A line takes the pixels whose cell is not that of the pixel to the left or above.
fn tiled_pixels(layout: &Layout, samples: &Samples, tiling: &Tiling, line_index: Option<u8>) -> Vec<u8> {
    let mut pixels = Vec::with_capacity(layout.width * layout.height);
    let mut above: Vec<[i64; 2]> = Vec::new();
    for y in 0..layout.height {
        let cells: Vec<_> = (0..layout.width).map(|x| tiling.cell_at(x, y)).collect();
        for (x, &cell) in cells.iter().enumerate() {
            let neighbours = [cells[x.saturating_sub(1)], above.get(x).copied().unwrap_or(cell)];
            let parts_cells =
                |other: &[i64; 2]| *other != cell && samples.get(cell).or(samples.get(*other)).is_some();
            pixels.push(match line_index {
                Some(line) if neighbours.iter().any(parts_cells) => line,
                _ => samples.get(cell).unwrap_or(0),
            });
        }
        above = cells;
    }
    pixels
}

/// Replaces `pixels` with one row of pixels through a row of samples.
fn magnify(row: &[u8], pitch: usize, line_index: Option<u8>, pixels: &mut Vec<u8>) {
    pixels.clear();
    for &sample in row {
        pixels.push(line_index.unwrap_or(sample));
        pixels.resize(pixels.len() + pitch - 1, sample);
    }
}

pub(super) fn write_png(
    layout: &Layout,
    samples: &Samples,
    colours: &SampleColours,
    out: impl Write,
) -> io::Result<()> {
    let table = ColourTable::new(colours);
    let mut encoder = png::Encoder::new(out, layout.width as u32, layout.height as u32);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(table.bytes);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&pixels(layout, samples, table.line_index))?;
    Ok(writer.finish()?)
}

/// Writes a GIF that loops for ever, a frame at a time.
pub(super) struct GifWriter<'a, W: Write> {
    encoder: gif::Encoder<W>,
    layout: &'a Layout,
    line_index: Option<u8>,
    delay: Duration,
    frames: u32,
}

impl<'a, W: Write> GifWriter<'a, W> {
    pub fn new(layout: &'a Layout, colours: &SampleColours, delay: Duration, out: W) -> io::Result<Self> {
        let table = ColourTable::new(colours);
        let mut encoder = gif::Encoder::new(out, layout.width as u16, layout.height as u16, &table.bytes)
            .map_err(io::Error::other)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
        Ok(Self { encoder, layout, line_index: table.line_index, delay, frames: 0 })
    }

    pub fn add_frame(&mut self, samples: &Samples) -> io::Result<()> {
        // A GIF counts hundredths of a second, so some frames get one more, and the pace is right on average.
        let hundredths_after = |frames: u32| ((self.delay * frames).as_secs_f64() * 100.0).round() as u64;
        self.frames += 1;
        let frame = gif::Frame {
            width: self.layout.width as u16,
            height: self.layout.height as u16,
            delay: (hundredths_after(self.frames) - hundredths_after(self.frames - 1)) as u16,
            buffer: pixels(self.layout, samples, self.line_index).into(),
            ..Default::default()
        };
        self.encoder.write_frame(&frame).map_err(io::Error::other)
    }

    pub fn finish(self) -> io::Result<()> {
        self.encoder.into_inner().map_err(io::Error::other)?;
        Ok(())
    }
}
