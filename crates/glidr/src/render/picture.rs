//! Pictures and animations: what is in them, and for how long.

use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::layout::{Layout, Size};
use super::raster::{Gif, Ink, write_png};
use super::{Theme, svg};
use crate::error::{Error, Result, quoted};
use crate::{Bounds, Identifier, Kind, Options, Pattern, Simulation};

const USUAL_FRAMES: u64 = 100;
const MOST_FRAMES: u64 = 100_000;
/// An animation loops one period by default if that is found within so many generations and so much time.
const PERIOD_BUDGET: (u64, Duration) = (20_000, Duration::from_secs(2));
/// Lines are drawn by default between cells of at least this many pixels.
const LINED_CELL: usize = 8;

/// A format for a [`Picture`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ImageFormat {
    /// A still image.
    Png,
    /// A still drawing.
    Svg,
    /// An animation.
    Gif,
}

impl ImageFormat {
    /// The format that a file's extension names.
    pub fn of(path: impl AsRef<Path>) -> Result<Self> {
        match path.as_ref().extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
            "png" => Ok(Self::Png),
            "svg" => Ok(Self::Svg),
            "gif" => Ok(Self::Gif),
            other => Err(Error::unsupported(format!(
                "the extension {} names no kind of picture; use .png, .svg or .gif",
                quoted(other)
            ))
            .in_file(path.as_ref().display())),
        }
    }
}

/// How a pattern is drawn. By default all of it is fitted into 800x800 pixels, however large it is, and
/// an animation shows one period of an oscillator or spaceship, or 100 generations of anything else.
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
    region: Option<Bounds>,
    theme: Theme,
    grid_lines: Option<bool>,
    frames: Option<u64>,
    step: Option<BigUint>,
    delay: Option<Duration>,
    options: Options,
}

/// The frames of an animation, and how far the camera moves from each to the next, in cells.
struct Film {
    frames: u64,
    step: BigUint,
    pan: [f64; 2],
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

    /// Draws the pattern.
    pub fn write(&self, pattern: &Pattern, format: ImageFormat, out: impl Write) -> Result<()> {
        self.write_while(pattern, format, out, |_| true).map(drop)
    }

    /// The same, but often calls `go_on` with the share done, and gives up if it says no. Says whether it finished.
    pub fn write_while(
        &self,
        pattern: &Pattern,
        format: ImageFormat,
        out: impl Write,
        go_on: impl FnMut(f64) -> bool,
    ) -> Result<bool> {
        if format == ImageFormat::Gif {
            return self.animate(pattern, out, go_on);
        }
        let layout = self.layout(pattern, pattern.bounds())?;
        let (shot, ink) = (layout.shoot(&self.cropped(pattern)?, [0.0; 2])?, self.ink(pattern, &layout));
        match format {
            ImageFormat::Png => write_png(&layout, &shot, &ink, out),
            _ => svg::write(&layout, &shot, &ink, pattern.name(), out),
        }
        .map_err(unwritten)?;
        Ok(true)
    }

    fn cropped(&self, pattern: &Pattern) -> Result<Pattern> {
        // Only an image of a given size can show more than its region.
        let region = self.region.as_ref().filter(|_| matches!(self.size, Size::Image(_)));
        region.map_or_else(|| Ok(pattern.clone()), |region| pattern.crop(region))
    }

    /// The region asked for; or a bounded grid, unless the cells would be lost in it; or the cells with a margin.
    fn layout(&self, pattern: &Pattern, bounds: Option<Bounds>) -> Result<Layout> {
        let bounds = bounds.unwrap_or_else(|| Bounds::new(0, 0, 1u32, 1u32));
        let side = (&bounds.width).max(&bounds.height);
        let grid = pattern.grid().filter(|grid| *(&grid.width).max(&grid.height) <= side * 8u32 + 200u32);
        let margin = side / 40u32 + 1u32;
        let region = self.region.clone().or(grid).unwrap_or_else(|| {
            let (before, both) = (BigInt::from(margin.clone()), margin * 2u32);
            Bounds::new(
                &bounds.x - &before,
                &bounds.y - &before,
                &bounds.width + &both,
                &bounds.height + &both,
            )
        });
        Layout::new(region, self.size)
    }

    fn ink(&self, pattern: &Pattern, layout: &Layout) -> Ink {
        let palette = self.theme.palette(pattern.rule());
        let is_lined =
            layout.scale == 0 && layout.pitch >= 3 && self.grid_lines.unwrap_or(layout.pitch >= LINED_CELL);
        Ink {
            samples: if layout.scale == 0 { palette.states } else { palette.shades },
            lines: is_lined.then_some(palette.lines),
        }
    }

    fn film(&self, pattern: &Pattern) -> Result<Film> {
        let step = self.step.clone().unwrap_or_else(|| 1u32.into());
        if step.bits() == 0 || self.frames.is_some_and(|frames| !(1..=MOST_FRAMES).contains(&frames)) {
            return Err(Error::invalid(
                "an animation has from 1 to 100,000 frames, and a step of at least 1",
            ));
        }
        let mut film = Film { frames: self.frames.unwrap_or(USUAL_FRAMES), step, pan: [0.0; 2] };
        if self.frames.is_none() {
            let identifier = Identifier::new().generations(PERIOD_BUDGET.0).time(PERIOD_BUDGET.1);
            let identity = identifier.options(self.options.clone()).identify(pattern)?;
            if let Kind::Empty | Kind::StillLife | Kind::Oscillator | Kind::Spaceship = identity.kind {
                let period = identity.period.unwrap_or(1);
                film.frames = period / period.gcd(&(&film.step % period).to_u64().unwrap_or(0));
                // The camera keeps pace with a spaceship, so that the last frame leads into the first.
                let periods = film.step.to_u32().filter(|_| self.region.is_none()).map_or(0.0, f64::from)
                    / period as f64;
                film.pan = identity.displacement.unwrap_or([0; 2]).map(|cells| cells as f64 * periods);
            }
        }
        Ok(film)
    }

    /// Calls `visit` with each frame and the camera's place, and says whether it got to the end.
    fn play(
        &self,
        pattern: &Pattern,
        film: &Film,
        mut go_on: impl FnMut(f64) -> bool,
        mut visit: impl FnMut(&mut Simulation, [f64; 2]) -> Result<()>,
    ) -> Result<bool> {
        let mut simulation = Simulation::new(pattern.clone(), &self.options)?;
        for frame in 0..film.frames {
            let target = pattern.generation() + &film.step * frame;
            loop {
                if !go_on(frame as f64 / film.frames as f64) {
                    return Ok(false);
                }
                if simulation.advance_towards(&target, Duration::from_millis(50))? {
                    break;
                }
            }
            visit(&mut simulation, film.pan.map(|cells| cells * frame as f64))?;
        }
        Ok(true)
    }

    fn animate(
        &self,
        pattern: &Pattern,
        out: impl Write,
        mut go_on: impl FnMut(f64) -> bool,
    ) -> Result<bool> {
        let (film, mut seen) = (self.film(pattern)?, None::<Bounds>);
        let widen = |simulation: &mut Simulation, [x, y]: [f64; 2]| {
            for round in [f64::floor, f64::ceil] {
                let Some(now) = simulation.bounds() else { break };
                let now = Bounds { x: now.x - round(x) as i64, y: now.y - round(y) as i64, ..now };
                seen = Some(seen.as_ref().map_or_else(|| now.clone(), |seen| seen.enclosing(&now)));
            }
            Ok(())
        };
        if self.region.is_none() && !self.play(pattern, &film, |share| go_on(share / 4.0), widen)? {
            return Ok(false);
        }
        let layout = self.layout(pattern, seen)?;
        let delay = self.delay.unwrap_or(Duration::from_millis((1500 / film.frames).clamp(50, 250)));
        let mut gif = Gif::new(&layout, &self.ink(pattern, &layout), delay, out).map_err(unwritten)?;
        let draw = |simulation: &mut Simulation, pan| {
            gif.add(&layout.shoot(&self.cropped(&simulation.pattern()?)?, pan)?).map_err(unwritten)
        };
        let finished = self.play(pattern, &film, |share| go_on(0.25 + 0.75 * share), draw)?;
        gif.finish().map(|()| finished).map_err(unwritten)
    }
}

fn unwritten(error: io::Error) -> Error {
    Error::io("write it", error)
}
