//! `glidr render`

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use glidr::{BigInt, BigUint, Bounds, Destination, ImageFormat, Picture, Simulation, Theme};

use crate::arguments::{Goal, Resources, Source, duration, positive_count, small_count};
use crate::failure::Failure;
use crate::progress::{Bar, SLICE};

const EXAMPLES: &str = "\
Examples:
  glidr render pulsar -o pulsar.gif
  glidr render acorn -g 5206 -o acorn.png --theme dark
  glidr render gosper-gun -g 1e12 -o gun.svg --region 0,0,60,40 --cell-size 10
  glidr render r-pentomino -o r.gif --frames 200 --step 5 --size 640x480";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Render {
    /// The picture to write: .png, .svg or .gif (animated)
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,

    #[command(flatten)]
    goal: Goal,

    /// Pixels on a cell's side [default: up to 24, or less than one, to fit 800x800]
    #[arg(long, value_name = "PIXELS", value_parser = clap::value_parser!(u32).range(1..), help_heading = "Picture")]
    cell_size: Option<u32>,

    /// The image's size; the pattern is fitted into it
    #[arg(long, value_name = "WxH", value_parser = size, conflicts_with = "cell_size", help_heading = "Picture")]
    size: Option<[u32; 2]>,

    /// The cells to show [default: all of the pattern]
    #[arg(long, value_name = "X,Y,W,H", value_parser = region, allow_hyphen_values = true, help_heading = "Picture")]
    region: Option<Bounds>,

    /// light or dark; a rule's own colours come first
    #[arg(long, default_value_t, help_heading = "Picture")]
    theme: Theme,

    /// Draw lines between cells [default: from 8 pixels a cell]
    #[arg(long, help_heading = "Picture")]
    grid_lines: bool,

    /// Draw no lines between cells
    #[arg(long, conflicts_with = "grid_lines", help_heading = "Picture")]
    no_grid_lines: bool,

    /// The number of frames [default: one period of an oscillator or spaceship, or else 100]
    #[arg(long, value_name = "N", value_parser = small_count, help_heading = "Animation")]
    frames: Option<u64>,

    /// Generations from one frame to the next [default: 1]
    #[arg(long, value_name = "N", value_parser = positive_count, help_heading = "Animation")]
    step: Option<BigUint>,

    /// How long each frame is shown, like 40ms [default: from 50ms to 250ms]
    #[arg(long, value_name = "TIME", value_parser = duration, help_heading = "Animation")]
    delay: Option<Duration>,

    #[command(flatten)]
    source: Source,

    #[command(flatten)]
    resources: Resources,
}

impl Render {
    pub fn execute(self) -> Result<(), Failure> {
        let (format, destination) = (ImageFormat::of(&self.output)?, Destination::new(&self.output)?);
        if format != ImageFormat::Gif
            && (self.frames.is_some() || self.step.is_some() || self.delay.is_some())
        {
            return Err(Failure::Usage(
                "--frames, --step and --delay are for an animation, which is a .gif".into(),
            ));
        }
        let loaded = self.source.load()?;
        let first = loaded.pattern.generation().clone();
        let target = self.goal.target(&loaded).unwrap_or_else(|| first.clone());
        let (mut simulation, mut bar) =
            (Simulation::new(loaded.pattern, &self.resources.options())?, Bar::new());
        while !simulation.advance_towards(&target, SLICE)? {
            bar.show_run(&simulation, &first, &target);
        }
        let (pattern, mut image) = (simulation.pattern()?, Vec::new());
        drop(simulation);
        self.picture().write_while(&pattern, format, &mut image, |share| {
            bar.update(|_| (share, "drawing".into()));
            true
        })?;
        Ok(destination.save(&image)?)
    }

    fn picture(self) -> Picture {
        let mut picture = Picture::new().theme(self.theme).options(self.resources.options());
        picture = self.cell_size.into_iter().fold(picture, Picture::cell_size);
        picture = self.size.into_iter().fold(picture, |picture, [width, height]| picture.size(width, height));
        picture = self.region.into_iter().fold(picture, Picture::region);
        picture = self.frames.into_iter().fold(picture, Picture::frames);
        picture = self.step.into_iter().fold(picture, Picture::step);
        picture = self.delay.into_iter().fold(picture, Picture::delay);
        if self.grid_lines || self.no_grid_lines { picture.grid_lines(self.grid_lines) } else { picture }
    }
}

fn size(text: &str) -> Result<[u32; 2], &'static str> {
    let (width, height) = text.split_once(['x', 'X']).unwrap_or((text, text));
    let side = |text: &str| text.parse().ok().filter(|&side| side > 0).ok_or("write a size like 640x480");
    Ok([side(width)?, side(height)?])
}

fn region(text: &str) -> Result<Bounds, String> {
    let [x, y, width, height] = text.split(',').collect::<Vec<_>>()[..] else {
        return Err("write the top-left cell and the size, like -20,-10,40,20".into());
    };
    let coordinate = |text: &str| {
        let (sign, digits) = text.trim().strip_prefix('-').map_or((1, text), |digits| (-1, digits));
        glidr::parse_count(digits)
            .map(|distance| BigInt::from(distance) * BigInt::from(sign))
            .map_err(|error| error.to_string())
    };
    Ok(Bounds::new(coordinate(x)?, coordinate(y)?, positive_count(width)?, positive_count(height)?))
}
