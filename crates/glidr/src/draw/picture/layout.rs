//! Where a rectangle of cells goes in an image.
//!
//! An image is a grid of samples, each drawn as a square of `pitch` pixels. A region that has more cells
//! than the image has pixels is scaled down until it fits: a sample then stands for 2^`scale` cells on a side.
//! Hexagons and triangles are drawn as a [tiling](super::tiling), if they are large enough to be told from squares.

use num_bigint::{BigInt, BigUint};
use num_traits::{ToPrimitive, Zero};

use super::tiling::{self, Tiling};
use crate::base::error::{Error, Result};
use crate::pattern::{Bounds, Pattern};
use crate::rule::{Lattice, Rule};

/// The largest side and the largest cell, in pixels, of an image for which no size is given.
const USUAL_SIDE: u32 = 800;
const USUAL_CELL: u32 = 24;
const LEAST_TILED_CELL: u32 = 3;
const MOST_SIDE: u32 = 65_535;
const MOST_PIXELS: u64 = 1 << 26;
/// No image has 2^18 samples on a side, so the search for a scale need not start any nearer.
const MOST_SAMPLE_BITS: u32 = 18;

/// What decides the size of an image.
#[derive(Clone, Copy, Debug, Default)]
pub(super) enum Size {
    #[default]
    Usual,
    /// Pixels on a cell's side.
    Cell(u32),
    /// The width and height in pixels.
    Image([u32; 2]),
}

/// How far the camera has moved to the right and downwards, in cells.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pan {
    pub x: f64,
    pub y: f64,
}

#[derive(Clone, Debug)]
pub(super) struct Layout {
    /// In pixels.
    pub width: usize,
    pub height: usize,
    /// Pixels on a sample's side.
    pub pitch: usize,
    pub scale: u32,
    across: Anchor,
    down: Anchor,
    tiled: Option<Tiled>,
}

#[derive(Clone, Debug)]
struct Tiled {
    tiling: Tiling,
    columns: usize,
    rows: usize,
}

/// Along one axis, the image begins `pixels` after the sample that holds `cell`.
#[derive(Clone, Debug)]
struct Anchor {
    cell: BigInt,
    pixels: i64,
}

/// Along one axis, the samples that cover the image.
struct SampleSpan {
    first_cell: BigInt,
    samples: usize,
    hidden_pixels: usize,
}

/// The samples that cover an image.
pub(super) struct Samples {
    /// Row by row.
    pub values: Vec<u8>,
    pub columns: usize,
    /// The image's corner is so many pixels into the first sample.
    pub left: usize,
    pub top: usize,
    /// Where they lie, if they are no squares.
    pub tiling: Option<Tiling>,
}

impl Layout {
    pub fn new(region: &Bounds, size: Size, rule: &Rule) -> Result<Self> {
        let room = match size {
            Size::Image(room) => room,
            Size::Usual | Size::Cell(_) => [USUAL_SIDE; 2],
        };
        let is_region_empty = region.width.is_zero() || region.height.is_zero();
        if is_region_empty || room.contains(&0) || matches!(size, Size::Cell(0)) {
            return Err(Error::invalid("a picture, its cells and its region must each be at least 1x1"));
        }

        if let Some(layout) = Self::tiled(region, size, room, rule) {
            return layout.checked();
        }

        let scale = match size {
            Size::Cell(_) => 0,
            Size::Usual | Size::Image(_) => least_fitting_scale(region, room),
        };
        let pitch = match size {
            Size::Cell(pixels) => pixels,
            Size::Usual => fitting_pitch(region, scale, room).clamp(1, USUAL_CELL),
            Size::Image(_) => fitting_pitch(region, scale, room).max(1),
        };
        let [region_width, region_height] =
            samples_in(region, scale).map(|count| count.saturating_mul(pitch));
        let [width, height] = match size {
            Size::Image(room) => room,
            Size::Usual | Size::Cell(_) => [region_width, region_height],
        };
        Self {
            width: width as usize,
            height: height as usize,
            pitch: pitch as usize,
            scale,
            across: Anchor::centring(&region.x, region_width, width),
            down: Anchor::centring(&region.y, region_height, height),
            tiled: None,
        }
        .checked()
    }

    fn checked(self) -> Result<Self> {
        if self.width.max(self.height) > MOST_SIDE as usize
            || self.width as u64 * self.height as u64 > MOST_PIXELS
        {
            return Err(Error::too_large(
                "a picture has at most 65,535 pixels on a side and 2^26 in all; ask for smaller cells, a smaller size or a region",
            ));
        }
        Ok(self)
    }

    /// `None` if the cells are squares, or too small to be anything else.
    fn tiled(region: &Bounds, size: Size, room: [u32; 2], rule: &Rule) -> Option<Self> {
        let lattice = rule.lattice();
        let [columns, rows] = [region.width.to_u32()?, region.height.to_u32()?];
        let (lengths, origin) = tiling::measure(lattice, [columns.into(), rows.into()]);
        let fitting = (f64::from(room[0]) / lengths[0]).min(f64::from(room[1]) / lengths[1]) as u32;
        let pitch = match size {
            Size::Cell(pixels) => pixels,
            Size::Usual => fitting.min(USUAL_CELL),
            Size::Image(_) => fitting,
        };
        if lattice == Lattice::Square || pitch < LEAST_TILED_CELL {
            return None;
        }
        let pixels = lengths.map(|length| length * f64::from(pitch));
        let image = if let Size::Image(room) = size { room.map(f64::from) } else { pixels.map(f64::ceil) };
        let [left, top] = rule.topology().corner();
        let tiling = Tiling {
            lattice,
            has_even_corner: !(&region.x - left + &region.y - top).bit(0),
            pitch: pitch.into(),
            origin: [0, 1].map(|axis| origin[axis] * f64::from(pitch) + (image[axis] - pixels[axis]) / 2.0),
        };
        Some(Self {
            width: image[0] as usize,
            height: image[1] as usize,
            pitch: pitch as usize,
            scale: 0,
            across: Anchor { cell: region.x.clone(), pixels: 0 },
            down: Anchor { cell: region.y.clone(), pixels: 0 },
            tiled: Some(Tiled { tiling, columns: columns as usize, rows: rows as usize }),
        })
    }

    /// The region moves by whole cells, and the tiling slides by the rest.
    fn sample_tiles(&self, tiled: &Tiled, pattern: &Pattern, pan: Pan) -> Result<Samples> {
        let [dx, dy] = [pan.x.round(), pan.y.round()];
        let [x, y] = [&self.across.cell + dx as i64, &self.down.cell + dy as i64];
        let origin = tiled.tiling.place_of([dx - pan.x, dy - pan.y]);
        Ok(Samples {
            values: pattern.states(&x, &y, tiled.columns, tiled.rows)?,
            columns: tiled.columns,
            left: 0,
            top: 0,
            tiling: Some(Tiling { origin, ..tiled.tiling }),
        })
    }

    /// The camera moves to the nearest pixel.
    pub fn sample(&self, pattern: &Pattern, pan: Pan) -> Result<Samples> {
        if let Some(tiled) = &self.tiled {
            return self.sample_tiles(tiled, pattern, pan);
        }
        let across = self.span(&self.across, pan.x, self.width);
        let down = self.span(&self.down, pan.y, self.height);
        let frame =
            pattern.frame(&across.first_cell, &down.first_cell, self.scale, across.samples, down.samples)?;
        Ok(Samples {
            values: frame.samples,
            columns: across.samples,
            left: across.hidden_pixels,
            top: down.hidden_pixels,
            tiling: None,
        })
    }

    fn span(&self, anchor: &Anchor, pan_cells: f64, image_pixels: usize) -> SampleSpan {
        let pixels_per_cell = self.pitch as f64 / f64::from(self.scale).exp2();
        let start = anchor.pixels + (pan_cells * pixels_per_cell).round() as i64;
        let skipped_samples = start.div_euclid(self.pitch as i64);
        let hidden_pixels = start.rem_euclid(self.pitch as i64) as usize;
        SampleSpan {
            first_cell: &anchor.cell + (BigInt::from(skipped_samples) << self.scale),
            samples: (hidden_pixels + image_pixels).div_ceil(self.pitch),
            hidden_pixels,
        }
    }
}

impl Samples {
    /// `None` outside the samples.
    pub fn get(&self, [x, y]: [i64; 2]) -> Option<u8> {
        let column = usize::try_from(x).ok().filter(|&column| column < self.columns)?;
        self.values.get(usize::try_from(y).ok()? * self.columns + column).copied()
    }
}

impl Anchor {
    /// It puts a region that begins at `first_cell` in the middle of the image.
    fn centring(first_cell: &BigInt, region_pixels: u32, image_pixels: u32) -> Self {
        Self { cell: first_cell.clone(), pixels: (i64::from(region_pixels) - i64::from(image_pixels)) / 2 }
    }
}

fn least_fitting_scale(region: &Bounds, room: [u32; 2]) -> u32 {
    let side_bits = region.width.bits().max(region.height.bits()) as u32;
    let mut scales = side_bits.saturating_sub(MOST_SAMPLE_BITS)..side_bits;
    scales.find(|&scale| fitting_pitch(region, scale, room) > 0).unwrap_or(side_bits)
}

/// The most pixels that a sample's side can have, which may be none.
fn fitting_pitch(region: &Bounds, scale: u32, [room_width, room_height]: [u32; 2]) -> u32 {
    let [columns, rows] = samples_in(region, scale);
    (room_width / columns).min(room_height / rows)
}

/// The columns and rows of samples that a region touches.
fn samples_in(region: &Bounds, scale: u32) -> [u32; 2] {
    let count = |first: BigInt, length: &BigUint| {
        let last: BigInt = &first + BigInt::from(length.clone()) - 1;
        ((last >> scale) - (first >> scale) + 1u32).to_u32().unwrap_or(u32::MAX)
    };
    // Samples are a quadtree's squares, whose rows begin one cell below a multiple of their side.
    [count(region.x.clone(), &region.width), count(&region.y - 1, &region.height)]
}
