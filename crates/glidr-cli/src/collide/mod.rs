//! `glidr collide`

mod outcomes;
mod stamps;

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use glidr::find::{Collider, Collision};
use serde_json::json;

use crate::arguments::{Machine, Reading};
use crate::failure::{Failure, print, say};
use crate::progress::{Bar, Progress};
use crate::report::{grouped, identity_as_json};
use crate::stop::{Watch, deadline_after};
use crate::values::{duration, small_count};
use outcomes::Outcomes;
use stamps::Stamps;

const EXAMPLES: &str = "\
Examples:
  glidr collide --gliders 2
  glidr collide block --gliders 1 -o hits.png
  glidr collide --gliders 3 --makes pulsar --clean -o pulsars.rle
  glidr collide boat --gliders 2 --window 8 --json";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Collide {
    /// A still life, an oscillator or a spaceship to be hit: a file, a name, an apgcode or RLE
    target: Option<PathBuf>,

    /// How many gliders [default: 2, or 1 with a target]
    #[arg(long, value_name = "N")]
    gliders: Option<u32>,

    /// All arrive within N generations of the first meeting
    #[arg(long, value_name = "N", default_value_t = Collider::DEFAULT_WINDOW)]
    window: u32,

    /// Keep the collisions that leave this object, or these
    #[arg(long, value_name = "PATTERN")]
    makes: Option<PathBuf>,

    /// They must leave nothing else
    #[arg(long, requires = "makes")]
    clean: bool,

    /// End when N collisions have been kept
    #[arg(long, value_name = "N", value_parser = small_count)]
    limit: Option<u64>,

    /// Save them side by side, as a pattern, or as a .png, .svg or .gif; - prints RLE alone
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Print one JSON object for each collision, in place of the table of outcomes
    #[arg(long)]
    json: bool,

    /// Stop after this long, with what has been listed, and exit with 124
    #[arg(long, value_name = "TIME", value_parser = duration)]
    timeout: Option<Duration>,

    #[command(flatten)]
    reading: Reading,

    #[command(flatten)]
    machine: Machine,
}

impl Collide {
    pub fn execute(self) -> Result<(), Failure> {
        let deadline = deadline_after(self.timeout);
        let mut stamps = self.output.as_deref().map(Stamps::new).transpose()?;
        let is_piped = stamps.as_ref().is_some_and(Stamps::is_piped);
        let show = |text: &str| {
            if !is_piped {
                return print(text);
            }
            say(text.trim_end());
            Ok(())
        };
        let collider = self.collider()?;
        let watch = Watch::new(deadline)?;

        let mut outcomes = Outcomes::default();
        let mut printed = Ok(());
        let keep = |collision: Collision| {
            if self.limit == Some(0) {
                return false;
            }
            if self.json && printed.is_ok() {
                printed = as_json(&collision).and_then(|line| show(&line));
            }
            outcomes.add(&collision);
            let has_room = stamps.as_mut().is_none_or(|stamps| stamps.add(collision.pattern));
            // A file is finished even if nobody reads the reports.
            (printed.is_ok() || stamps.is_some()) && has_room && Some(outcomes.collisions()) != self.limit
        };
        let mut bar = Bar::new();
        let listed = collider.collide_while(keep, |progress| {
            bar.update(|elapsed| Progress {
                share: self.timeout.map_or(0.0, |timeout| elapsed.div_duration_f64(timeout)),
                message: format!("{} collisions, {} kept", grouped(progress.steps), grouped(progress.found)),
            });
            watch.stop().is_none()
        });
        bar.hide();
        if outcomes.collisions() == 0 {
            listed.clone()?;
        }

        // The file comes first, since a closed pipe would end the command.
        stamps.map(Stamps::save).transpose()?;
        printed?;
        let window = (self.pieces() > 2).then_some(self.window);
        if !self.json {
            show(&outcomes.table(window, matches!(listed, Ok(true)))?)?;
        }
        match (listed?, watch.stop()) {
            (false, Some(stop)) => {
                say(format_args!("{stop}."));
                Err(Failure::Reported(stop.status()))
            }
            _ => Ok(()),
        }
    }

    fn glider_count(&self) -> u32 {
        self.gliders.unwrap_or(if self.target.is_some() { 1 } else { 2 })
    }

    fn pieces(&self) -> u32 {
        self.glider_count().saturating_add(self.target.is_some().into())
    }

    fn collider(&self) -> Result<Collider, Failure> {
        let collider = match &self.target {
            Some(target) => Collider::with_target(&self.reading.load(target)?.pattern, self.glider_count()),
            None => Collider::new(&self.reading.rule_or_life()?, self.glider_count()),
        };
        let collider = collider.window(self.window).options(self.machine.options());
        let Some(product) = &self.makes else { return Ok(collider) };
        let product = self.reading.rule_finder().load(product)?.pattern;
        Ok(if self.clean { collider.makes_only(&product) } else { collider.makes(&product) })
    }
}

fn as_json(Collision { pattern, identity, .. }: &Collision) -> Result<String, Failure> {
    Ok(format!("{}\n", json!({ "rle": pattern.to_rle()?, "identity": identity_as_json(identity) })))
}
