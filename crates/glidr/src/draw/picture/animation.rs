//! Animated GIFs.
//!
//! All frames of a GIF have one size, which must be known before the first is written. So the pattern is
//! run twice:
//!
//! ```text
//! plan:     identify the pattern, to loop one period and to keep pace with a spaceship or a puffer
//! measure:  run through the frames, and enclose the bounds of them all (unless a region is given)
//! draw:     run through them again, and write each
//! ```

use std::io::Write;
use std::ops::{ControlFlow, RangeInclusive};
use std::time::Duration;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{ToPrimitive, Zero};

use super::layout::Pan;
use super::raster::GifWriter;
use super::settings::{Picture, write_error};
use crate::base::error::{Error, Result};
use crate::engine::simulation::Simulation;
use crate::identify::{Identifier, Identity, Kind};
use crate::pattern::{Bounds, Pattern};
use crate::rule::Lattice;

const USUAL_FRAMES: u64 = 100;
const MOST_FRAMES: u64 = 100_000;
/// An animation loops one period by default, if that is found within these limits.
const PERIOD_SEARCH_GENERATIONS: u64 = 20_000;
const PERIOD_SEARCH_TIME: Duration = Duration::from_secs(2);
/// The output of a gun or a puffer is shown for at least so many cells, and takes at most so long for each.
const LEAST_OUTPUT_MARGIN: u32 = 16;
const SLOWEST_OUTPUT: u64 = 32;

/// By default a loop lasts so long, as far as the limits for one frame allow.
const USUAL_LOOP_MILLISECONDS: u64 = 1500;
/// Browsers slow a quicker GIF down, and the format holds no slower one.
const DELAYS: RangeInclusive<Duration> = Duration::from_millis(20)..=Duration::from_secs(655);
const LEAST_USUAL_DELAY_MILLISECONDS: u64 = 50;
const MOST_USUAL_DELAY_MILLISECONDS: u64 = 250;
/// The time between two reports of progress.
const SLICE: Duration = Duration::from_millis(50);
/// The share of the work that measuring is taken to be.
const MEASURING_SHARE: f64 = 0.25;

/// Is told the share that is done, and says whether to go on.
type GoOn<'a> = &'a mut dyn FnMut(f64) -> bool;

pub(super) struct Animation<'a> {
    picture: &'a Picture,
    pattern: &'a Pattern,
    /// The generations before the first frame.
    lead_in: u64,
    /// The cells to show, where that is not all of them.
    window: Option<Bounds>,
    frames: u64,
    /// The generations, and the camera's move, from one frame to the next.
    step: BigUint,
    pan_per_frame: Pan,
}

impl<'a> Animation<'a> {
    pub fn plan(picture: &'a Picture, pattern: &'a Pattern) -> Result<Self> {
        let step = picture.step.clone().unwrap_or_else(|| 1u32.into());
        let frames = picture.frames.unwrap_or(USUAL_FRAMES);
        if step.is_zero() || !(1..=MOST_FRAMES).contains(&frames) {
            return Err(Error::invalid(
                "an animation has from 1 to 100,000 frames, and a step of at least 1",
            ));
        }
        if picture.delay.is_some_and(|delay| !DELAYS.contains(&delay)) {
            return Err(Error::invalid(
                "a GIF shows a frame for 20ms to 655s; for a quicker one, give a larger step",
            ));
        }
        let mut animation =
            Self { picture, pattern, lead_in: 0, window: None, frames, step, pan_per_frame: Pan::default() };
        if picture.frames.is_none() && pattern.rule().lattice() != Lattice::Triangular {
            let identity = Identifier::new()
                .generations(PERIOD_SEARCH_GENERATIONS)
                .time(PERIOD_SEARCH_TIME)
                .options(picture.options.clone())
                .identify(pattern)?;
            if matches!(identity.kind, Kind::Empty | Kind::StillLife | Kind::Oscillator | Kind::Spaceship) {
                animation.close_loop(&identity);
            } else if let Some(head) = &identity.head {
                animation.follow_head(&identity, head);
            }
        }
        Ok(animation)
    }

    /// Says whether it finished.
    pub fn write(&self, out: impl Write, go_on: GoOn) -> Result<bool> {
        let mut bounds = self.window.clone();
        if self.picture.region.is_none() && bounds.is_none() {
            let outcome = self.play(&mut |share| go_on(share * MEASURING_SHARE), |simulation, pan| {
                enclose(&mut bounds, simulation.bounds(), pan);
                Ok(())
            })?;
            if outcome.is_break() {
                return Ok(false);
            }
        }

        let layout = self.picture.layout(self.pattern, bounds)?;
        let colours = self.picture.colours(self.pattern, &layout);
        let mut gif = GifWriter::new(&layout, &colours, self.delay(), out).map_err(write_error)?;
        let mut go_on_drawing = |share| go_on(MEASURING_SHARE + share * (1.0 - MEASURING_SHARE));
        let outcome = self.play(&mut go_on_drawing, |simulation, pan| {
            let visible = self.picture.visible_part(&simulation.pattern()?)?;
            gif.add_frame(&layout.sample(&visible, pan)?).map_err(write_error)
        })?;
        gif.finish().map_err(write_error)?;
        Ok(outcome.is_continue())
    }

    /// Makes the last frame of a periodic pattern lead into the first.
    fn close_loop(&mut self, identity: &Identity) {
        let period = identity.period.unwrap_or(1);
        let phase_step = (&self.step % period).to_u64().unwrap_or(0);
        self.frames = period / period.gcd(&phase_step);

        // The camera keeps pace with a spaceship, unless it has been told where to look.
        if self.picture.region.is_none()
            && let Some([dx, dy]) = identity.displacement
            && let Some(step) = self.step.to_u32()
        {
            let periods_per_frame = f64::from(step) / period as f64;
            self.pan_per_frame = Pan { x: dx as f64 * periods_per_frame, y: dy as f64 * periods_per_frame };
        }
    }

    /// Loops a gun or a puffer. It shows the cells round its head, from a time when its output has filled them.
    fn follow_head(&mut self, identity: &Identity, head: &Bounds) {
        let period = identity.period.unwrap_or(1);
        let moves = identity.displacement.is_some();
        let window = match (&self.picture.region, self.pattern.bounds()) {
            // A puffer soon leaves a region.
            (Some(_), _) if moves => return,
            (Some(region), _) => region.clone(),
            (None, Some(gun)) if !moves => with_room_for_output(&gun.enclosing(head)),
            (None, _) => with_room_for_output(head),
        };
        let Some(side) = (&window.width).max(&window.height).to_u32() else { return };
        let until_filled = identity.generations + SLOWEST_OUTPUT * u64::from(side);
        self.lead_in = until_filled.next_multiple_of(period);

        let periods = (self.lead_in - identity.generations) as f64 / period as f64;
        let [dx, dy] = identity.displacement.unwrap_or_default().map(|step| (step as f64 * periods) as i64);
        self.window = Some(Bounds { x: window.x + dx, y: window.y + dy, ..window });
        self.close_loop(identity);
    }

    fn delay(&self) -> Duration {
        let usual = (USUAL_LOOP_MILLISECONDS / self.frames)
            .clamp(LEAST_USUAL_DELAY_MILLISECONDS, MOST_USUAL_DELAY_MILLISECONDS);
        self.picture.delay.unwrap_or(Duration::from_millis(usual))
    }

    /// Calls `visit` with each frame's generation and the camera's place. It breaks off if `go_on` says no.
    fn play(
        &self,
        go_on: GoOn,
        mut visit: impl FnMut(&mut Simulation, Pan) -> Result<()>,
    ) -> Result<ControlFlow<()>> {
        let mut simulation = Simulation::new(self.pattern.clone(), &self.picture.options)?;
        for frame in 0..self.frames {
            let generation = self.pattern.generation() + self.lead_in + &self.step * frame;
            let mut has_arrived = false;
            while !has_arrived {
                if !go_on(frame as f64 / self.frames as f64) {
                    return Ok(ControlFlow::Break(()));
                }
                has_arrived = simulation.advance_towards(&generation, SLICE)?;
            }
            let pan = Pan { x: self.pan_per_frame.x * frame as f64, y: self.pan_per_frame.y * frame as f64 };
            visit(&mut simulation, pan)?;
        }
        Ok(ControlFlow::Continue(()))
    }
}

fn with_room_for_output(head: &Bounds) -> Bounds {
    let margin = ((&head.width).max(&head.height) / 2u32).max(LEAST_OUTPUT_MARGIN.into());
    let [width, height] = [&head.width, &head.height].map(|side| side + &margin * 2u32);
    let margin = BigInt::from(margin);
    Bounds::new(&head.x - &margin, &head.y - &margin, width, height)
}

/// Widens `all` to hold one frame's bounds as the camera sees them, which may be between two cells.
fn enclose(all: &mut Option<Bounds>, bounds: Option<Bounds>, pan: Pan) {
    let Some(bounds) = bounds else { return };
    for round in [f64::floor, f64::ceil] {
        let mut seen = bounds.clone();
        seen.x -= round(pan.x) as i64;
        seen.y -= round(pan.y) as i64;
        *all = Some(match all {
            Some(all) => all.enclosing(&seen),
            None => seen,
        });
    }
}
