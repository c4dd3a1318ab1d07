//! Where a rectangle of cells goes in an image.

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use crate::error::{Error, Result};
use crate::pattern::{Bounds, Pattern};

/// The largest side and the largest cell, in pixels, of an image for which no size is given.
const USUAL_SIDE: u32 = 800;
const USUAL_CELL: u32 = 24;
const MOST_SIDE: u32 = 65_535;
const MOST_PIXELS: u64 = 1 << 26;

#[derive(Clone, Copy, Debug, Default)]
pub(super) enum Size {
    #[default]
    Usual,
    Cell(u32),
    Image([u32; 2]),
}

#[derive(Clone, Debug)]
pub(super) struct Layout {
    /// In pixels.
    pub size: [usize; 2],
    /// Pixels on a sample's side.
    pub pitch: usize,
    pub scale: u32,
    /// The image's corner is `offset` pixels right of and below this cell's sample.
    corner: [BigInt; 2],
    offset: [i64; 2],
}

/// Samples that cover an image, whose corner is `offset` pixels into the first.
pub(super) struct Shot {
    pub samples: Vec<u8>,
    pub columns: usize,
    pub offset: [usize; 2],
}

impl Layout {
    pub fn new(region: Bounds, size: Size) -> Result<Self> {
        let room = if let Size::Image(room) = size { room } else { [USUAL_SIDE; 2] };
        if room.contains(&0)
            || matches!(size, Size::Cell(0))
            || region.width.bits() * region.height.bits() == 0
        {
            return Err(Error::invalid("a picture, its cells and its region must each be at least 1x1"));
        }
        let samples = |scale: u32| {
            let count = |first: BigInt, length: &BigUint| {
                let last: BigInt = &first + BigInt::from(length.clone()) - 1;
                ((last >> scale) - (first >> scale) + 1u32).to_u32().unwrap_or(u32::MAX)
            };
            [count(region.x.clone(), &region.width), count(&region.y - 1, &region.height)]
        };
        let fitting = |scale: u32| (room[0] / samples(scale)[0]).min(room[1] / samples(scale)[1]);
        let bits = region.width.bits().max(region.height.bits()) as u32;
        let scale = (bits.saturating_sub(18)..bits).find(|&scale| fitting(scale) > 0).unwrap_or(bits);
        let (scale, pitch) = match size {
            Size::Cell(pixels) => (0, pixels),
            Size::Usual => (scale, fitting(scale).clamp(1, USUAL_CELL)),
            Size::Image(_) => (scale, fitting(scale).max(1)),
        };
        let drawn = samples(scale).map(|count| count.saturating_mul(pitch));
        let [width, height] = if matches!(size, Size::Image(_)) { room } else { drawn };
        if width.max(height) > MOST_SIDE || u64::from(width) * u64::from(height) > MOST_PIXELS {
            return Err(Error::too_large(
                "a picture has at most 65,535 pixels on a side and 2^26 in all; ask for smaller cells, a smaller size or a region",
            ));
        }
        Ok(Self {
            size: [width as usize, height as usize],
            pitch: pitch as usize,
            scale,
            corner: [region.x.clone(), region.y.clone()],
            offset: [(drawn[0], width), (drawn[1], height)]
                .map(|(drawn, all)| (i64::from(drawn) - i64::from(all)) / 2),
        })
    }

    /// `pan` moves the camera by so many cells, to the nearest pixel.
    pub fn shoot(&self, pattern: &Pattern, pan: [f64; 2]) -> Result<Shot> {
        let (pitch, per_cell) = (self.pitch as i64, self.pitch as f64 / f64::from(self.scale).exp2());
        let start = [0, 1].map(|axis| self.offset[axis] + (pan[axis] * per_cell).round() as i64);
        let [x, y] = [0, 1]
            .map(|axis| &self.corner[axis] + (BigInt::from(start[axis].div_euclid(pitch)) << self.scale));
        let offset = start.map(|at| at.rem_euclid(pitch) as usize);
        let [columns, rows] = [0, 1].map(|axis| (offset[axis] + self.size[axis]).div_ceil(self.pitch));
        Ok(Shot { samples: pattern.frame(&x, &y, self.scale, columns, rows)?.samples, columns, offset })
    }
}
