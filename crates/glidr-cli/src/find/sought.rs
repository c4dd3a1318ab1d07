//! The kinds of search, and their options.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::Subcommand;
use glidr::find::{Finder, Motion};
use glidr::{Pattern, Rule};

use super::catalysts::Catalysts;
use super::common::Common;
use super::given::{Given, Solver};
use super::room::Room;
use crate::arguments::{INPUT, Reading, Source};
use crate::failure::Failure;

#[derive(Subcommand)]
pub(super) enum Sought {
    /// Find a small pattern that becomes INPUT
    Predecessor {
        /// Go back N generations
        #[arg(short, long, value_name = "N", default_value_t = 1)]
        generations: u32,

        #[command(flatten)]
        given: Given,

        #[command(flatten)]
        source: Source,
    },
    /// Find a small still life that has all the cells of INPUT
    StillLife {
        #[arg(help = INPUT, required_unless_present = "like")]
        input: Option<PathBuf>,

        #[command(flatten)]
        given: Given,

        #[command(flatten)]
        reading: Reading,
    },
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
    /// Find still lifes that change the reaction INPUT and come back
    Catalysts(Catalysts),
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

impl Sought {
    pub fn common(&self) -> &Common {
        match self {
            Self::Predecessor { given, .. } | Self::StillLife { given, .. } => &given.common,
            Self::Spaceship { room, .. } | Self::Oscillator { room, .. } => &room.common,
            Self::Catalysts(catalysts) => &catalysts.common,
            Self::Synthesis { common, .. } | Self::Rule { common, .. } => common,
        }
    }

    pub fn solver(&self) -> Option<&Solver> {
        match self {
            Self::Predecessor { given, .. } | Self::StillLife { given, .. } => Some(&given.solver),
            _ => None,
        }
    }

    pub fn room(&self) -> Option<&Room> {
        match self {
            Self::Spaceship { room, .. } | Self::Oscillator { room, .. } => Some(room),
            _ => None,
        }
    }

    /// How many answers are wanted.
    pub fn count(&self) -> usize {
        match self {
            Self::Catalysts(Catalysts { all: true, .. }) => usize::MAX,
            _ => self.common().count as usize,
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
            Self::Predecessor { generations, given, source } => {
                given.limit(Finder::predecessor(&source.load()?.pattern, *generations))?
            }
            Self::StillLife { input, given, reading } => {
                let fragment = match input {
                    Some(input) => reading.load(input)?.pattern,
                    None => Pattern::empty(&reading.rule_or_life()?),
                };
                given.limit(Finder::still_life(&fragment))?
            }
            Self::Spaceship { room, .. } => room.limit(Finder::spaceship(&room.rule()?, self.motion()))?,
            Self::Oscillator { period, room } => room.limit(Finder::oscillator(&room.rule()?, *period))?,
            Self::Catalysts(catalysts) => catalysts.finder()?,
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
        [kind.into(), option].into_iter().chain(room.words()).map(Into::into).collect()
    }
}
