//! The answer to "what is this?"

use std::collections::BTreeMap;
use std::fmt::{self, Write};

use num_integer::Integer;
use serde_json::{Value, json};

use crate::base::error::Error;
use crate::pattern::{Bounds, Pattern, Point};

/// What sort of pattern it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// It has no cells.
    Empty,
    /// It never changes.
    StillLife,
    /// It comes back to the same cells.
    Oscillator,
    /// It comes back to the same shape in another place.
    Spaceship,
    /// It ends with no cells.
    Dies,
    /// It ends as still lifes, oscillators and spaceships that never meet.
    Settles,
    /// Its population has no bound. [`Growth`] says how.
    Grows,
    /// None of these was shown within the budget.
    Unknown,
}

/// `still-life`, `dies` and so on.
impl fmt::Display for Kind {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(match self {
            Self::Empty => "empty",
            Self::StillLife => "still-life",
            Self::Oscillator => "oscillator",
            Self::Spaceship => "spaceship",
            Self::Dies => "dies",
            Self::Settles => "settles",
            Self::Grows => "grows",
            Self::Unknown => "unknown",
        })
    }
}

/// How a pattern grows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Growth {
    /// It stays in place and sends out spaceships.
    Gun,
    /// It moves and leaves objects behind.
    Puffer,
    /// It moves and leaves nothing but spaceships.
    Rake,
    /// It draws out a wick: one piece that gets ever longer.
    Stretcher,
    /// It grows steadily in some other way.
    Linear,
    /// It makes copies of itself.
    Replicator,
    /// Its population grows with the square of the time, as a breeder's or a spacefiller's does.
    Quadratic,
}

/// `gun`, `puffer` and so on.
impl fmt::Display for Growth {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(match self {
            Self::Gun => "gun",
            Self::Puffer => "puffer",
            Self::Rake => "rake",
            Self::Stretcher => "stretcher",
            Self::Linear => "linear",
            Self::Replicator => "replicator",
            Self::Quadratic => "quadratic",
        })
    }
}

/// What left a pattern unknown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Limit {
    /// It was followed for all the generations allowed.
    Generations,
    /// The time ran out.
    Time,
    /// The memory ran out.
    Memory,
    /// It is too large to be followed a generation at a time.
    Size,
    /// The caller gave up.
    Stopped,
}

/// `generations`, `time` and so on.
impl fmt::Display for Limit {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(match self {
            Self::Generations => "generations",
            Self::Time => "time",
            Self::Memory => "memory",
            Self::Size => "size",
            Self::Stopped => "stopped",
        })
    }
}

/// What an oscillator's cells do over a whole period.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Oscillation {
    /// The width and height of the rectangle that holds every phase.
    pub size: [u64; 2],
    /// How many cells change.
    pub rotor: u64,
    /// How many cells are always alive.
    pub stator: u64,
    /// The rotor over rotor plus stator.
    pub volatility: f64,
    /// The cells that have the full period, over rotor plus stator.
    pub strict_volatility: f64,
    /// The heat over rotor plus stator.
    pub temperature: f64,
    /// The x and y of each cell of the rotor and the stator, counted from `origin`, and its own period.
    pub(crate) cell_periods: Vec<([i64; 2], u64)>,
    pub(crate) origin: Point,
}

/// What a pattern is, and what becomes of it. A field is `None` where it does not apply.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Identity {
    /// What sort of pattern it is.
    pub kind: Kind,
    /// Of the pattern; of what it settles into, if that stays in place; or of the active part of linear growth.
    pub period: Option<u64>,
    /// How far a spaceship, or such an active part, moves in a period, as x and y.
    pub displacement: Option<[i64; 2]>,
    /// How many cells change in a generation, on average.
    pub heat: Option<f64>,
    /// The symmetry of the given phase, in Catagolue's notation, such as `C1` or `D8_1`.
    pub symmetry: Option<&'static str>,
    /// The canonical apgcode, in a rule with two states or with cells that fade; or Catagolue's code for growth.
    pub apgcode: Option<String>,
    /// Its common name, in Conway's Life.
    pub name: Option<&'static str>,
    /// The generations until it has died or settled.
    pub lifespan: Option<u64>,
    /// How many there are of each object in the end, by apgcode.
    pub census: Option<BTreeMap<String, u64>>,
    /// The population at the end of the lifespan. Of a History or Super pattern, only live cells count.
    pub final_population: Option<u64>,
    /// The least and the greatest population in a period.
    pub population_range: Option<[u64; 2]>,
    /// The first generation that is a turned, flipped or moved copy of the start: LifeWiki's *mod*.
    pub modulus: Option<u64>,
    /// The least and the greatest isotropic rule without B0 in which it evolves alike.
    pub rule_range: Option<[String; 2]>,
    /// The figures of an oscillator.
    pub oscillation: Option<Oscillation>,
    /// How it grows.
    pub growth: Option<Growth>,
    /// What each period of a gun, a puffer or a rake adds, by apgcode.
    pub products: Option<BTreeMap<String, u64>>,
    /// Why it is unknown.
    pub limit: Option<Limit>,
    /// How many generations were looked at.
    pub generations: u64,
    /// The pattern at the end of its lifespan, or as far as it was followed if it has no end.
    pub outcome: Pattern,
    /// What ran out of memory, if that is why it is unknown.
    pub(crate) out_of_memory: Option<Error>,
    /// Where a gun, a puffer or a rake is active, after `generations`.
    pub(crate) head: Option<Bounds>,
}

impl Identity {
    /// The fields that [`to_json`](Self::to_json) may have, in order.
    pub const JSON_FIELDS: &[&str] = &[
        "kind",
        "growth",
        "limit",
        "rule",
        "name",
        "apgcode",
        "period",
        "mod",
        "displacement",
        "speed",
        "products",
        "heat",
        "symmetry",
        "min_population",
        "max_population",
        "box",
        "rotor",
        "stator",
        "volatility",
        "strict_volatility",
        "temperature",
        "min_rule",
        "max_rule",
        "lifespan",
        "final_population",
        "census",
        "generations",
    ];

    /// Before anything has been looked at.
    pub(super) fn unknown(pattern: &Pattern) -> Self {
        Self {
            kind: Kind::Unknown,
            period: None,
            displacement: None,
            heat: None,
            symmetry: None,
            apgcode: None,
            name: None,
            lifespan: None,
            census: None,
            final_population: None,
            population_range: None,
            modulus: None,
            rule_range: None,
            oscillation: None,
            growth: None,
            products: None,
            limit: None,
            generations: 0,
            outcome: pattern.clone(),
            out_of_memory: None,
            head: None,
        }
    }

    /// One JSON object, as `glidr identify --json` prints it. Fields that do not apply are left out.
    pub fn to_json(&self) -> String {
        let oscillation = self.oscillation.as_ref();
        let values: [Value; Self::JSON_FIELDS.len()] = [
            json!(self.kind.to_string()),
            json!(self.growth.map(|growth| growth.to_string())),
            json!(self.limit.map(|limit| limit.to_string())),
            json!(self.outcome.rule().to_string()),
            json!(self.name),
            json!(self.apgcode),
            json!(self.period),
            json!(self.modulus),
            json!(self.displacement),
            json!(self.speed()),
            json!(self.products),
            json!(self.heat),
            json!(self.symmetry),
            json!(self.population_range.map(|[least, _]| least)),
            json!(self.population_range.map(|[_, most]| most)),
            json!(oscillation.map(|figures| figures.size)),
            json!(oscillation.map(|figures| figures.rotor)),
            json!(oscillation.map(|figures| figures.stator)),
            json!(oscillation.map(|figures| figures.volatility)),
            json!(oscillation.map(|figures| figures.strict_volatility)),
            json!(oscillation.map(|figures| figures.temperature)),
            json!(self.rule_range.as_ref().map(|[least, _]| least)),
            json!(self.rule_range.as_ref().map(|[_, most]| most)),
            json!(self.lifespan),
            json!(self.final_population),
            json!(self.census),
            json!(self.generations),
        ];
        let mut text = String::new();
        for (field, value) in Self::JSON_FIELDS.iter().zip(values).filter(|(_, value)| !value.is_null()) {
            write!(text, "{}\"{field}\":{value}", if text.is_empty() { '{' } else { ',' })
                .expect("a string takes any text");
        }
        text + "}"
    }

    /// The speed, such as `c/4 diagonal`, `2c/5 orthogonal` or `(2,1)c/6`.
    pub fn speed(&self) -> Option<String> {
        let [dx, dy] = self.displacement?.map(i64::unsigned_abs);
        let period = self.period?;
        let common = dx.gcd(&dy).gcd(&period);
        let [far, near, time] = [dx.max(dy), dx.min(dy), period].map(|number| number / common);
        let per_time = if time == 1 { String::new() } else { format!("/{time}") };
        let cells = if far == 1 { String::new() } else { far.to_string() };
        Some(if near == 0 {
            format!("{cells}c{per_time} orthogonal")
        } else if near == far {
            format!("{cells}c{per_time} diagonal")
        } else {
            format!("({far},{near})c{per_time}")
        })
    }
}
