//! What catalysts must do.

use std::ops::RangeInclusive;

use crate::base::error::{Error, Result};
use crate::pattern::Pattern;

const MOST_CATALYSTS: u32 = 8;
const MOST_GENERATIONS: u32 = 1000;

/// What [`Finder::catalysts`](crate::find::Finder::catalysts) looks for.
///
/// A catalyst *stands* when its cells are alive and those next to them are dead. Its *contact* is the first
/// generation that it changes.
///
/// ```
/// use glidr::Pattern;
/// use glidr::find::{Catalysis, Finder};
///
/// let eaters = Catalysis::new(1).with([Pattern::load("eater 1")?]);
/// let found = Finder::catalysts(&Pattern::load("glider")?, eaters).find()?;
/// assert_eq!(found.patterns[0].advance(100)?.identify()?.name, Some("eater 1"));
/// # Ok::<(), glidr::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Catalysis {
    pub(super) count: u32,
    pub(super) catalysts: Vec<Pattern>,
    pub(super) contact: RangeInclusive<u32>,
    pub(super) recover: u32,
    pub(super) stable: u32,
    pub(super) generations: u32,
    pub(super) product: Option<Pattern>,
}

impl Catalysis {
    /// The built-in names of the catalysts that are tried unless [others](Self::with) are given.
    pub const COMMON: [&str; 6] = ["block", "eater 1", "boat", "loaf", "beehive", "tub"];
    /// The default of [`contact`](Self::contact).
    pub const CONTACT: RangeInclusive<u32> = 1..=50;
    /// The default of [`recover`](Self::recover).
    pub const RECOVER: u32 = 12;
    /// The default of [`stable`](Self::stable).
    pub const STABLE: u32 = 15;
    /// The default of [`generations`](Self::generations).
    pub const GENERATIONS: u32 = 150;

    /// For exactly so many catalysts, from 1 to 8.
    pub fn new(count: u32) -> Self {
        Self {
            count,
            catalysts: Vec::new(),
            contact: Self::CONTACT,
            recover: Self::RECOVER,
            stable: Self::STABLE,
            generations: Self::GENERATIONS,
            product: None,
        }
    }

    /// Tries these still lifes, in every orientation.
    #[must_use]
    pub fn with(self, catalysts: impl IntoIterator<Item = Pattern>) -> Self {
        Self { catalysts: catalysts.into_iter().collect(), ..self }
    }

    /// The earliest contact is in one of these generations.
    #[must_use]
    pub fn contact(self, generations: RangeInclusive<u32>) -> Self {
        Self { contact: generations, ..self }
    }

    /// Each catalyst is back within so many generations of its contact.
    #[must_use]
    pub fn recover(self, generations: u32) -> Self {
        Self { recover: generations, ..self }
    }

    /// Then it stands for so many generations.
    #[must_use]
    pub fn stable(self, generations: u32) -> Self {
        Self { stable: generations, ..self }
    }

    /// All have stood before this generation. Answers are different if the reaction is different then.
    #[must_use]
    pub fn generations(self, generations: u32) -> Self {
        Self { generations, ..self }
    }

    /// Keeps the answers that leave the objects of `product`, besides their catalysts. A product that is itself a
    /// reaction, such as a Herschel, must appear after the last contact, with dead cells next to it.
    #[must_use]
    pub fn makes(self, product: &Pattern) -> Self {
        Self { product: Some(product.clone()), ..self }
    }

    /// The last generation in which a catalyst can begin to stand.
    pub(super) fn last_return(&self) -> u32 {
        self.generations.saturating_sub(self.stable).saturating_sub(1)
    }

    /// The generation by which a catalyst must be back.
    pub(super) fn deadline(&self, contact: u32) -> u32 {
        contact.saturating_add(self.recover).min(self.last_return())
    }

    pub(super) fn check(&self) -> Result<()> {
        let refusal = if !(1..=MOST_CATALYSTS).contains(&self.count) {
            format!("the number of catalysts must be from 1 to {MOST_CATALYSTS}")
        } else if self.generations > MOST_GENERATIONS {
            format!("a reaction is followed for at most {MOST_GENERATIONS} generations")
        } else if self.stable == 0 {
            "a catalyst must stand for at least one generation".into()
        } else if self.contact.is_empty() || *self.contact.end() == 0 {
            "the range of the first contact has no generation after 0".into()
        } else if (*self.contact.start()).max(1) > self.last_return() {
            format!(
                "a catalyst that is touched in generation {} cannot stand for {} before generation {}",
                (*self.contact.start()).max(1),
                self.stable,
                self.generations
            )
        } else {
            return Ok(());
        };
        Err(Error::invalid(refusal))
    }
}
