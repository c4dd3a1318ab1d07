//! `glidr render`

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use console::style;
use glidr::job::{Control, Ending, Run};
use glidr::{BigUint, Bounds, Destination, Identifier, ImageFormat, Pattern, PeriodMap, Picture, Theme};

use crate::arguments::{Goal, Resources, Source};
use crate::failure::{Failure, print};
use crate::progress::{Bar, Progress};
use crate::stop::with_signals_held;
use crate::values::{Size, duration, positive_count, region, small_count};

const EXAMPLES: &str = "\
Examples:
  glidr render pulsar -o pulsar.gif
  glidr render gabriels-p138 --periods -o map.png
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
    source: Source,

    #[command(flatten)]
    goal: Goal,

    /// Pixels on a cell's side [default: up to 24, or less than one, to fit 800x800]
    #[arg(long, value_name = "PIXELS", value_parser = clap::value_parser!(u32).range(1..), help_heading = "Picture")]
    cell_size: Option<u32>,

    /// The image's size; the pattern is fitted into it
    #[arg(long, value_name = "WxH", value_parser = image_size, conflicts_with = "cell_size", help_heading = "Picture")]
    size: Option<Size<u32>>,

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

    /// Draw an oscillator's cells in a colour for each period, and print the key
    #[arg(long, conflicts_with_all = ["frames", "step", "delay"], help_heading = "Picture")]
    periods: bool,

    /// The number of frames [default: one period of an oscillator, a spaceship, a gun or a puffer, or else 100]
    #[arg(long, value_name = "N", value_parser = small_count, help_heading = "Animation")]
    frames: Option<u64>,

    /// Generations from one frame to the next [default: 1]
    #[arg(long, value_name = "N", value_parser = positive_count, help_heading = "Animation")]
    step: Option<BigUint>,

    /// How long each frame is shown, from 20ms to 655s [default: from 50ms to 250ms]
    #[arg(long, value_name = "TIME", value_parser = duration, help_heading = "Animation")]
    delay: Option<Duration>,

    #[command(flatten)]
    resources: Resources,
}

impl Render {
    pub fn execute(self) -> Result<(), Failure> {
        let format = ImageFormat::of(&self.output)?;
        let destination = Destination::new(&self.output)?;
        let is_animated = self.frames.is_some() || self.step.is_some() || self.delay.is_some();
        if is_animated && format != ImageFormat::Gif {
            let message = "--frames, --step and --delay are for an animation, which is a .gif";
            return Err(Failure::Usage(message.into()));
        }
        let mut bar = Bar::new();
        let mut pattern = self.advanced_pattern(&mut bar)?;
        let mut key = String::new();
        if self.periods {
            (pattern, key) = self.period_map(&pattern)?;
        }
        let mut image = Vec::new();
        self.picture().write_while(&pattern, format, &mut image, |share| {
            bar.update(|_| Progress { share, message: "drawing".into() });
            true
        })?;
        // The file comes first, since the reader of the key may be gone.
        with_signals_held(|_| destination.save(&image))?;
        bar.hide();
        print(&key)
    }

    fn advanced_pattern(&self, bar: &mut Bar) -> Result<Pattern, Failure> {
        let loaded = self.source.load()?;
        let first = loaded.pattern.generation().clone();
        let target = self.goal.target(&loaded).unwrap_or_else(|| first.clone());
        let mut simulation = self.resources.start(loaded.pattern)?;
        let ending = Run::new().to(target).advance(&mut simulation, |event| {
            bar.show_run(&event, &first);
            Control::Continue
        })?;
        match ending {
            Ending::Failed(error) => Err(error.into()),
            _ => Ok(simulation.pattern()?),
        }
    }

    /// The pattern in its colours, and the key to those.
    fn period_map(&self, oscillator: &Pattern) -> Result<(Pattern, String), Failure> {
        let identity = Identifier::new().options(self.resources.options()).identify(oscillator)?;
        let map = PeriodMap::new(&identity, self.theme)?;
        let mut key = String::new();
        for (period, [red, green, blue]) in map.key {
            let swatch = style("██").true_color(red, green, blue);
            key += &format!("{swatch} #{red:02x}{green:02x}{blue:02x}  period {period}\n");
        }
        Ok((map.pattern, key))
    }

    fn picture(self) -> Picture {
        let mut picture = Picture::new().theme(self.theme).options(self.resources.options());
        if let Some(pixels) = self.cell_size {
            picture = picture.cell_size(pixels);
        }
        if let Some(size) = self.size {
            picture = picture.size(size.width, size.height);
        }
        if let Some(region) = self.region {
            picture = picture.region(region);
        }
        if self.grid_lines || self.no_grid_lines {
            picture = picture.grid_lines(self.grid_lines);
        }
        if let Some(frames) = self.frames {
            picture = picture.frames(frames);
        }
        if let Some(step) = self.step {
            picture = picture.step(step);
        }
        if let Some(delay) = self.delay {
            picture = picture.delay(delay);
        }
        picture
    }
}

fn image_size(text: &str) -> Result<Size<u32>, &'static str> {
    match Size::parse(text) {
        Some(size @ Size { width: 1.., height: 1.. }) => Ok(size),
        _ => Err("write a size like 640x480"),
    }
}
