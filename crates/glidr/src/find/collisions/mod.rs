//! Collisions of gliders, with one another or with a target.

mod enumerate;
mod pieces;
mod synthesis;
#[cfg(test)]
mod tests;

use std::ops::{ControlFlow, RangeInclusive};
use std::time::Duration;

use super::product::{census_of, has_all};
use super::{Means, Progress, transitions};
use crate::base::error::{Error, Result};
use crate::engine::Options;
use crate::identify::{Identifier, Identity, Limit};
use crate::pattern::{Cells, Notes, Pattern, Point};
use crate::rule::Rule;
use enumerate::{Enumeration, Listed};
use pieces::{PeriodicObject, Piece};
pub(super) use synthesis::find as find_synthesis;

const MOST_GLIDERS: u32 = 8;
/// A collision that explodes is never identified, and in some rules many do.
const TIME_FOR_EACH: Duration = Duration::from_secs(2);
const LONGEST_WINDOW: u32 = 1024;
/// The collisions that are identified together, for each thread.
const BATCH: usize = 2048;

/// One way for gliders to collide.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Collision {
    /// A few generations before anything meets. A target is where and as it was given.
    pub pattern: Pattern,
    /// What becomes of it.
    pub identity: Identity,
}

/// Lists each different way for gliders to hit one another or a target, once for all turns, mirror images and delays.
///
/// Every glider can come from afar. Each after the first two must meet the reaction within a
/// [window](Self::window) of time. The rule must be isotropic, and Conway's glider must fly in it.
///
/// ```
/// use glidr::find::Collider;
/// use glidr::{Pattern, Rule};
///
/// assert_eq!(Collider::new(&Rule::default(), 2).collide()?.len(), 71);
///
/// let block = Pattern::load("block")?;
/// let pushes = Collider::with_target(&block, 1).makes_only(&block).collide()?;
/// assert_eq!(pushes.len(), 1);
/// # Ok::<(), glidr::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Collider {
    rule: Rule,
    target: Option<Pattern>,
    gliders: u32,
    window: u32,
    /// With whether nothing else may be left.
    product: Option<(Pattern, bool)>,
    time: Duration,
    options: Options,
}

impl Collider {
    /// In generations.
    pub const DEFAULT_WINDOW: u32 = 32;

    /// For from 2 to 8 gliders alone.
    pub fn new(rule: &Rule, gliders: u32) -> Self {
        let window = Self::DEFAULT_WINDOW;
        Self {
            rule: rule.clone(),
            target: None,
            gliders,
            window,
            product: None,
            time: Duration::MAX,
            options: Options::new(),
        }
    }

    /// For from 1 to 8 gliders and a still life, an oscillator or a spaceship, in its rule.
    pub fn with_target(target: &Pattern, gliders: u32) -> Self {
        Self { target: Some(target.clone()), ..Self::new(target.rule(), gliders) }
    }

    /// All arrive within so many generations of the first meeting.
    #[must_use]
    pub fn window(self, generations: u32) -> Self {
        Self { window: generations, ..self }
    }

    /// Keeps the collisions that leave all the objects of `product`, and perhaps others.
    #[must_use]
    pub fn makes(self, product: &Pattern) -> Self {
        Self { product: Some((product.clone(), false)), ..self }
    }

    /// Keeps the collisions that leave those objects and no others.
    #[must_use]
    pub fn makes_only(self, product: &Pattern) -> Self {
        Self { product: Some((product.clone(), true)), ..self }
    }

    /// Stops after about this long.
    #[must_use]
    pub fn time(self, time: Duration) -> Self {
        Self { time, ..self }
    }

    /// Takes the threads and the memory from these options. The order of the collisions does not depend on them.
    #[must_use]
    pub fn options(self, options: Options) -> Self {
        Self { options, ..self }
    }

    /// All the collisions, or those that were listed before the time ran out.
    pub fn collide(&self) -> Result<Vec<Collision>> {
        /// With its two patterns and its census.
        const BYTES_FOR_EACH: usize = 2048;
        let mut collisions = Vec::new();
        let mut room = Ok(());
        let keep = |collision| {
            collisions.push(collision);
            room =
                self.options.allowance().check("the list of collisions", collisions.len() * BYTES_FOR_EACH);
            room.is_ok()
        };
        self.collide_while(keep, |_| true)?;
        room.map(|()| collisions)
    }

    /// Hands each collision to `take`, and calls `go_on` several times a second, until either says no or the time is up.
    /// Returns whether all have been listed.
    pub fn collide_while(
        &self,
        mut take: impl FnMut(Collision) -> bool,
        mut go_on: impl FnMut(&Progress) -> bool,
    ) -> Result<bool> {
        self.collide_observed(&mut take, &mut Means::new(&self.options, self.time, &mut go_on))
    }

    fn collide_observed(&self, take: &mut dyn FnMut(Collision) -> bool, means: &mut Means) -> Result<bool> {
        let wanted = self
            .product
            .as_ref()
            .map(|(product, _)| census_of(&product.with_rule(&self.rule)?))
            .transpose()?;
        let is_alone = matches!(self.product, Some((_, true)));
        let is_wanted = |identity: &Identity| match (&wanted, &identity.census) {
            (None, _) => true,
            (Some(_), None) => false,
            (Some(wanted), Some(left)) if is_alone => wanted == left,
            (Some(wanted), Some(left)) => has_all(left, wanted),
        };
        means.progress.activity = "colliding".into();
        let identifier = Identifier::new().time(TIME_FOR_EACH).options(self.options.clone());
        self.identify_each(0..=self.window, &identifier, means, &mut |collision, means| {
            if !is_wanted(&collision.identity) {
                return Ok(true);
            }
            means.progress.found += 1;
            Ok(take(collision))
        })
    }

    fn check_limits(&self) -> Result<()> {
        let least_gliders = if self.target.is_some() { 1 } else { 2 };
        if !(least_gliders..=MOST_GLIDERS).contains(&self.gliders) {
            return Err(Error::invalid(format!(
                "a collision has from 2 to {MOST_GLIDERS} gliders, or from 1 with a target"
            )));
        }
        if self.window > LONGEST_WINDOW {
            return Err(Error::too_large(format!("the window is at most {LONGEST_WINDOW} generations")));
        }
        if !self.rule.topology().is_unbounded() {
            return Err(Error::unsupported(
                "gliders come from afar, so they collide only on the unbounded plane",
            ));
        }
        Ok(())
    }

    /// Of the collisions whose last piece has one of these `arrivals`. Returns whether all were taken.
    fn identify_each(
        &self,
        arrivals: RangeInclusive<u32>,
        identifier: &Identifier,
        means: &mut Means,
        take: &mut dyn FnMut(Collision, &mut Means) -> Result<bool>,
    ) -> Result<bool> {
        self.check_limits()?;
        let map = transitions::map_of(&self.rule)?;
        let target =
            self.target.as_ref().map(|target| PeriodicObject::of(target, "the target")).transpose()?;
        let targets =
            target.as_ref().map_or(Ok(Vec::new()), |target| Piece::orientations(target, &self.rule))?;
        let origin = target.map_or_else(Point::default, |target| target.origin);
        let enumeration = Enumeration {
            map: &map,
            gliders: &Piece::gliders(&self.rule)?,
            targets: &targets,
            glider_count: self.gliders as usize,
            arrivals: i64::from(*arrivals.start())..=i64::from(*arrivals.end()),
        };

        let mut waiting = Vec::new();
        let mut goes_on = Ok(true);
        _ = enumeration.run(&mut |listed| {
            goes_on = match listed {
                Listed::Working(bytes) => {
                    means.memory.check("listing the collisions", bytes).map(|()| means.goes_on())
                }
                Listed::Collision(cells) => {
                    let cells = Cells::Rows(origin.clone(), cells.to_rows(1));
                    waiting.push(Pattern::new(cells, self.rule.clone(), 0u32.into(), Notes::default()));
                    let is_full = waiting.len() == BATCH * means.workers.count();
                    if is_full { hand_over(&mut waiting, identifier, means, take) } else { Ok(true) }
                }
            };
            if matches!(goes_on, Ok(true)) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        Ok(goes_on? && hand_over(&mut waiting, identifier, means, take)?)
    }
}

/// Identifies the patterns that are waiting, and says whether to go on.
fn hand_over(
    waiting: &mut Vec<Pattern>,
    identifier: &Identifier,
    means: &mut Means,
    take: &mut dyn FnMut(Collision, &mut Means) -> Result<bool>,
) -> Result<bool> {
    let identities = identifier.identify_all_while(waiting, |_| means.goes_on());
    for (pattern, identity) in waiting.drain(..).zip(identities) {
        let identity = identity?;
        means.progress.steps += 1;
        if identity.limit == Some(Limit::Stopped) || !take(Collision { pattern, identity }, means)? {
            return Ok(false);
        }
    }
    Ok(true)
}
