//! A picture's settings, and the layout and colours that follow from them.

use std::io;
use std::time::Duration;

use num_bigint::{BigInt, BigUint};

use super::layout::{Layout, Size};
use crate::base::error::{Error, Result};
use crate::draw::theme::{SampleColours, Theme};
use crate::engine::Options;
use crate::pattern::{Bounds, Pattern};

/// The pixels that a cell's side needs for lines to be drawn: at all, and by default.
pub(super) const LEAST_LINED_CELL: usize = 3;
pub(super) const USUAL_LINED_CELL: usize = 8;
/// A pattern would be lost in a grid that is wider than so many times itself and so many cells.
pub(super) const MOST_GRID_RATIO: u32 = 8;
pub(super) const MOST_GRID_SURPLUS: u32 = 200;
/// The margin round a pattern is one cell, and one more for every so many of its longer side.
pub(super) const CELLS_PER_MARGIN_CELL: u32 = 40;

/// How a pattern is drawn. By default all of it is fitted into 800x800 pixels, however large it is, and
/// an animation shows one period of an oscillator, a spaceship, a gun or a puffer, or 100 generations of anything else.
///
/// ```
/// use glidr::{ImageFormat, Pattern, Picture, Theme};
///
/// let mut gif = Vec::new();
/// Picture::new().theme(Theme::Dark).cell_size(8).write(&Pattern::load("pulsar")?, ImageFormat::Gif, &mut gif)?;
/// assert!(gif.starts_with(b"GIF89a"));
/// # Ok::<(), glidr::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Picture {
    size: Size,
    pub(super) region: Option<Bounds>,
    theme: Theme,
    grid_lines: Option<bool>,
    pub(super) frames: Option<u64>,
    pub(super) step: Option<BigUint>,
    pub(super) delay: Option<Duration>,
    pub(super) options: Options,
}

impl Picture {
    /// The light theme, and the defaults above.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives each cell so many pixels on a side, in place of a size for the image.
    #[must_use]
    pub fn cell_size(self, pixels: u32) -> Self {
        Self { size: Size::Cell(pixels), ..self }
    }

    /// Makes the image exactly this large, with the pattern in its middle.
    #[must_use]
    pub fn size(self, width: u32, height: u32) -> Self {
        Self { size: Size::Image([width, height]), ..self }
    }

    /// Draws just this rectangle of cells.
    #[must_use]
    pub fn region(self, region: Bounds) -> Self {
        Self { region: Some(region), ..self }
    }

    /// The colours.
    #[must_use]
    pub fn theme(self, theme: Theme) -> Self {
        Self { theme, ..self }
    }

    /// Whether there are lines between cells: by default from 8 pixels a cell, and never below 3.
    #[must_use]
    pub fn grid_lines(self, drawn: bool) -> Self {
        Self { grid_lines: Some(drawn), ..self }
    }

    /// The length of an animation, from 1 to 100,000.
    #[must_use]
    pub fn frames(self, frames: u64) -> Self {
        Self { frames: Some(frames), ..self }
    }

    /// The generations from one frame to the next.
    #[must_use]
    pub fn step(self, generations: impl Into<BigUint>) -> Self {
        Self { step: Some(generations.into()), ..self }
    }

    /// How long a frame is shown: at least 20 ms, and by default from 50 to 250 ms.
    #[must_use]
    pub fn delay(self, delay: Duration) -> Self {
        Self { delay: Some(delay), ..self }
    }

    /// How an animation's generations are computed.
    #[must_use]
    pub fn options(self, options: Options) -> Self {
        Self { options, ..self }
    }

    /// An image of a given size can be wider than its region, and must not show what lies outside that.
    pub(super) fn visible_part(&self, pattern: &Pattern) -> Result<Pattern> {
        match (&self.region, self.size) {
            (Some(region), Size::Image(_)) => pattern.crop(region),
            _ => Ok(pattern.clone()),
        }
    }

    /// `bounds` are those of all the cells that will be drawn.
    pub(super) fn layout(&self, pattern: &Pattern, bounds: Option<Bounds>) -> Result<Layout> {
        match &self.region {
            Some(region) => Layout::new(region, self.size, pattern.rule()),
            None => Layout::new(&usual_region(pattern, bounds), self.size, pattern.rule()),
        }
    }

    pub(super) fn colours(&self, pattern: &Pattern, layout: &Layout) -> SampleColours {
        let palette = self.theme.palette(pattern.rule());
        if layout.scale > 0 {
            return SampleColours { samples: palette.shades, lines: None };
        }
        let wants_lines = self.grid_lines.unwrap_or(layout.pitch >= USUAL_LINED_CELL);
        let has_lines = wants_lines && layout.pitch >= LEAST_LINED_CELL;
        SampleColours { samples: palette.states, lines: if has_lines { Some(palette.lines) } else { None } }
    }
}

/// A bounded grid, unless the cells would be lost in it, or else the cells with a margin.
pub(super) fn usual_region(pattern: &Pattern, bounds: Option<Bounds>) -> Bounds {
    let bounds = bounds.unwrap_or_else(|| Bounds::new(0, 0, 1u32, 1u32));
    let side = longer_side(&bounds);
    if let Some(grid) = pattern.grid()
        && *longer_side(&grid) <= side * MOST_GRID_RATIO + MOST_GRID_SURPLUS
    {
        return grid;
    }
    let margin = side / CELLS_PER_MARGIN_CELL + 1u32;
    let width = &bounds.width + &margin * 2u32;
    let height = &bounds.height + &margin * 2u32;
    let margin = BigInt::from(margin);
    Bounds::new(bounds.x - &margin, bounds.y - &margin, width, height)
}

pub(super) fn longer_side(bounds: &Bounds) -> &BigUint {
    (&bounds.width).max(&bounds.height)
}

pub(super) fn write_error(error: io::Error) -> Error {
    Error::io("write it", error)
}
