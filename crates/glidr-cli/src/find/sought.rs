//! The kinds of search, and their options.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Subcommand, ValueEnum};
use glidr::find::{Finder, Motion};
use glidr::{Loader, Rule};

use super::common::Common;
use crate::arguments::Source;
use crate::failure::Failure;
use crate::values::{Size, duration, folder};

#[derive(Subcommand)]
pub(super) enum Sought {
    /// Find a small pattern that becomes INPUT
    Predecessor {
        /// Go back N generations
        #[arg(short, long, value_name = "N", default_value_t = 1)]
        generations: u32,

        #[command(flatten)]
        given: Given,
    },
    /// Find a small still life that has all the cells of INPUT
    StillLife(Given),
    /// Find a pattern that moves
    Spaceship {
        /// Its speed, not cancelled down: c/3, 2c/4, c/4d (diagonal), (2,1)c/6
        #[arg(long, required_unless_present = "period", conflicts_with_all = ["period", "displacement"])]
        speed: Option<Motion>,

        /// Its period, in place of --speed
        #[arg(long, value_name = "P", requires = "displacement")]
        period: Option<u32>,

        /// How far it moves in one period; the signs do not matter
        #[arg(long, value_name = "DX,DY", value_parser = displacement, allow_hyphen_values = true, requires = "period")]
        displacement: Option<[i32; 2]>,

        #[command(flatten)]
        room: Room,
    },
    /// Find a pattern that repeats in place
    Oscillator {
        /// The period of the whole pattern
        #[arg(long, value_name = "P")]
        period: u32,

        #[command(flatten)]
        room: Room,
    },
    /// Find the fewest gliders that make INPUT and nothing else
    Synthesis {
        /// Use at most N gliders [default: ever more, up to 8]
        #[arg(long, value_name = "N")]
        gliders: Option<u32>,

        /// All arrive within N generations of the first meeting
        #[arg(long, value_name = "N", default_value_t = Finder::DEFAULT_WINDOW)]
        window: u32,

        #[command(flatten)]
        common: Common,

        #[command(flatten)]
        source: Source,
    },
    /// Find an isotropic rule in which INPUT is a spaceship or an oscillator
    Rule {
        /// Its speed, not cancelled down: c/3, 2c/4, c/4d (diagonal), (2,1)c/6
        #[arg(long, required_unless_present = "period", conflicts_with_all = ["period", "displacement"])]
        speed: Option<Motion>,

        /// Its period, in place of --speed
        #[arg(long, value_name = "P")]
        period: Option<u32>,

        /// How far it moves in one period, in any direction [default: 0,0]
        #[arg(long, value_name = "DX,DY", value_parser = distances, allow_hyphen_values = true)]
        displacement: Option<[i32; 2]>,

        /// The rule has all the transitions of MIN, and none that MAX lacks
        #[arg(long, value_names = ["MIN", "MAX"], num_args = 2, action = clap::ArgAction::Set)]
        between: Vec<Rule>,

        #[command(flatten)]
        common: Common,

        #[command(flatten)]
        source: Source,
    },
}

#[derive(Args)]
pub(super) struct Given {
    /// Look within N cells of INPUT's bounds [default: ever further]
    #[arg(long, value_name = "N")]
    margin: Option<u32>,

    #[command(flatten)]
    common: Common,

    #[command(flatten)]
    source: Source,

    #[command(flatten)]
    solver: Solver,
}

#[derive(Args)]
pub(super) struct Solver {
    /// Only write the problem, for another SAT solver
    #[arg(long, value_name = "FILE", conflicts_with_all = ["solution", "count", "output", "json"], help_heading = "Other solvers")]
    pub dimacs: Option<PathBuf>,

    /// Read that solver's output, and shrink its answer
    #[arg(long, value_name = "FILE", conflicts_with = "count", help_heading = "Other solvers")]
    pub solution: Option<PathBuf>,
}

#[derive(Args)]
pub(super) struct Room {
    /// Look in an upright strip of this full width, and of any length [default: ever larger rooms]
    #[arg(long, value_name = "W")]
    width: Option<u32>,

    /// Look in a box that holds all the generations of one period
    #[arg(long, value_name = "WxH", value_parser = size, conflicts_with = "width")]
    size: Option<Size<u32>>,

    /// The symmetry that it must have
    #[arg(long, value_enum, default_value_t = Symmetry::None)]
    symmetry: Symmetry,

    /// An isotropic rule with two states and no B0
    #[arg(long, default_value = "B3/S23")]
    rule: String,

    /// Where .rule files are, besides this folder, GLIDR_RULES and an installed Golly's
    #[arg(long, value_name = "DIR", value_parser = folder)]
    rules_dir: Vec<PathBuf>,

    #[command(flatten)]
    common: Common,

    /// Go on from FILE if it exists, and keep the search there
    #[arg(long, value_name = "FILE", help_heading = "Long runs")]
    checkpoint: Option<PathBuf>,

    /// How often the checkpoint is written
    #[arg(long, value_name = "TIME", default_value = "10m", value_parser = duration, requires = "checkpoint", help_heading = "Long runs")]
    checkpoint_every: Duration,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Symmetry {
    /// Any will do
    None,
    /// Left to right; an odd width has a column on the axis
    Mirror,
}

fn distances(text: &str) -> Result<[i32; 2], &'static str> {
    let parse = |(dx, dy): (&str, &str)| Some([dx.trim().parse().ok()?, dy.trim().parse().ok()?]);
    text.split_once(',').and_then(parse).ok_or("write how far it moves along x and y, like 0,2")
}

fn displacement(text: &str) -> Result<[i32; 2], &'static str> {
    match distances(text)? {
        [0, 0] => Err("what does not move is found by glidr find oscillator"),
        distances => Ok(distances),
    }
}

fn size(text: &str) -> Result<Size<u32>, &'static str> {
    Size::parse(text).ok_or("write a width and a height, like 8x12")
}

impl Sought {
    pub fn common(&self) -> &Common {
        match self {
            Self::Predecessor { given, .. } | Self::StillLife(given) => &given.common,
            Self::Spaceship { room, .. } | Self::Oscillator { room, .. } => &room.common,
            Self::Synthesis { common, .. } | Self::Rule { common, .. } => common,
        }
    }

    pub fn solver(&self) -> Option<&Solver> {
        match self {
            Self::Predecessor { given, .. } | Self::StillLife(given) => Some(&given.solver),
            _ => None,
        }
    }

    fn motion(&self) -> Motion {
        match *self {
            Self::Spaceship { speed: Some(motion), .. } | Self::Rule { speed: Some(motion), .. } => motion,
            Self::Spaceship { period: Some(period), displacement, .. }
            | Self::Rule { period: Some(period), displacement, .. } => {
                let [dx, dy] = displacement.unwrap_or_default();
                Motion::new(period, dx, dy)
            }
            _ => unreachable!("clap requires the one or the other"),
        }
    }

    pub fn finder(&self) -> Result<Finder, Failure> {
        Ok(match self {
            Self::Predecessor { generations, given } => {
                given.limit(Finder::predecessor(&given.source.load()?.pattern, *generations))
            }
            Self::StillLife(given) => given.limit(Finder::still_life(&given.source.load()?.pattern)),
            Self::Spaceship { room, .. } => room.limit(Finder::spaceship(&room.rule()?, self.motion())),
            Self::Oscillator { period, room } => room.limit(Finder::oscillator(&room.rule()?, *period)),
            Self::Synthesis { gliders, window, source, .. } => gliders
                .iter()
                .copied()
                .fold(Finder::synthesis(&source.load()?.pattern).window(*window), Finder::gliders),
            Self::Rule { between, source, .. } => {
                let finder = Finder::rule(&source.load()?.pattern, self.motion());
                if let [least, most] = &between[..] { finder.between(least, most) } else { finder }
            }
        })
    }

    /// The arguments that ask for a spaceship or an oscillator again.
    pub fn words(&self) -> Vec<OsString> {
        let (kind, option, room) = match self {
            Self::Spaceship { room, .. } => ("spaceship", format!("--speed={}", self.motion()), room),
            Self::Oscillator { period, room } => ("oscillator", format!("--period={period}"), room),
            _ => return Vec::new(),
        };
        let mut words = vec![kind.into(), option, format!("--rule={}", room.rule)];
        words.extend(room.rules_dir.iter().map(|folder| format!("--rules-dir={}", folder.display())));
        words.extend(room.width.map(|width| format!("--width={width}")));
        words.extend(room.size.map(|Size { width, height }| format!("--size={width}x{height}")));
        if room.symmetry == Symmetry::Mirror {
            words.push("--symmetry=mirror".into());
        }
        words.into_iter().map(Into::into).collect()
    }
}

impl Given {
    fn limit(&self, finder: Finder) -> Finder {
        self.margin.into_iter().fold(finder, Finder::margin)
    }
}

impl Room {
    fn rule(&self) -> Result<Rule, Failure> {
        let loader = self.rules_dir.iter().fold(Loader::new().rules_dir("."), Loader::rules_dir);
        Ok(loader.parse_rule(&self.rule)?)
    }

    fn limit(&self, mut finder: Finder) -> Finder {
        if let Some(width) = self.width {
            finder = finder.width(width);
        }
        if let Some(Size { width, height }) = self.size {
            finder = finder.size(width, height);
        }
        if self.symmetry == Symmetry::Mirror {
            finder = finder.mirrored();
        }
        if let Some(path) = &self.checkpoint {
            finder = finder.checkpoint(path, self.checkpoint_every);
        }
        finder
    }
}
