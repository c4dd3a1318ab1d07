//! Larger than Life and HROT: rules that count the live cells within a range, and may [fade](ageing).
//!
//! | Spelling | Example | The cell itself |
//! |---|---|---|
//! | Larger than Life | `R5,C0,M1,S34..58,B34..45,NM` | counts with `M1` |
//! | Kellie Evans's | `5,34,45,34,58` | counts |
//! | HROT | `R2,C3,S2,4-6,B3,NN` | never counts |
//!
//! Once read, a rule always counts the cell, since its rows are then unbroken runs. A weighted one counts it
//! by its own weight.

mod shapes;

use std::ops::RangeInclusive;

use glidr_kernel::logic::{Background, Counts, Neighbourhood, Ranged};
use glidr_kernel::{LONGEST_WINDOW_RANGE, Recipe};

use super::interface::{Family, Named, Notation, Parsed, StateAt, keeps_every_case};
use crate::base::error::{Error, Result};
use crate::base::message::quoted;
use crate::rule::empty_space::EmptySpace;
use crate::rule::notation::catagolue;
use crate::rule::states::MOST_STATES;
use crate::rule::{Join, Lattice, Topology, Transform, ageing, symmetry};
use shapes::{MOORE, Shape};

pub(super) const NOTATION: Notation = Notation { recognises, parse };

#[derive(PartialEq)]
pub(in crate::rule) struct WithRange {
    pub rule: Ranged,
    pub lattice: Lattice,
}

fn recognises(text: &str) -> bool {
    let starts_with_range =
        text.trim_start_matches(['R', 'r']).starts_with(|first: char| first.is_ascii_digit());
    (starts_with_range && text.contains(',')) || catagolue::translated(text).is_some()
}

fn parse(text: &str) -> Parsed {
    let text = catagolue::translated(text).unwrap_or_else(|| with_keys(text));
    let fields = Fields::read(&text)?;
    let shape = Shape::read(fields.neighbourhood, fields.range, fields.states)?;
    let rule = fields.rule(&shape)?;
    Ok(Named::new(fields.canonical_name(&rule, &shape), WithRange { rule, lattice: shape.lattice }))
}

/// In capitals, and with a key to each field if it is five bare numbers.
fn with_keys(text: &str) -> String {
    match text.split(',').collect::<Vec<_>>()[..] {
        [range, born_from, born_to, live_from, live_to] if number(range).is_ok() => {
            format!("R{range},C0,M1,S{live_from}..{live_to},B{born_from}..{born_to},NM")
        }
        _ => text.to_ascii_uppercase(),
    }
}

fn number(text: &str) -> Result<i64, String> {
    text.parse::<u32>().map(i64::from).map_err(|_| format!("`{text}` stands where a number should"))
}

/// `3`, `3-5` or `3..5`.
fn count_range(text: &str) -> Result<RangeInclusive<i64>, String> {
    let (from, to) = text.split_once("..").or(text.split_once('-')).unwrap_or((text, text));
    Ok(number(from)?..=number(to)?)
}

/// A rule as it is written.
struct Fields<'a> {
    range: i64,
    states: usize,
    /// 1 if the counts include the cell itself, and 0 if not. HROT does not have the field.
    middle: Option<i64>,
    neighbourhood: &'a str,
    birth: Option<Vec<RangeInclusive<i64>>>,
    survival: Option<Vec<RangeInclusive<i64>>>,
}

impl<'a> Fields<'a> {
    fn read(text: &'a str) -> Result<Self, String> {
        let mut fields =
            Self { range: 0, states: 2, middle: None, neighbourhood: MOORE, birth: None, survival: None };
        let mut keys: Vec<&str> = Vec::new();
        // Weights come last, and may have a comma of their own.
        let (text, weights) = text.split_at(text.find(",NW").unwrap_or(text.len()));
        for field in text.split(',').chain(weights.strip_prefix(',')) {
            let has_key = field.starts_with(|first: char| first.is_ascii_alphabetic());
            let (key, value) = field.split_at(usize::from(has_key));
            if has_key {
                if keys.contains(&key) {
                    return Err(format!("it has the field {key} twice"));
                }
                keys.push(key);
            }
            // A field with no key goes on with the list of counts before it.
            let key = match keys.last() {
                Some(&list @ ("B" | "S")) => list,
                _ => key,
            };
            match key {
                "R" => fields.range = number(value)?,
                "C" => fields.states = number(value)?.max(2) as usize,
                "M" => match number(value) {
                    Ok(middle @ (0 | 1)) => fields.middle = Some(middle),
                    _ => return Err("M is 0 or 1".into()),
                },
                "N" => fields.neighbourhood = value,
                "B" | "S" => {
                    let list = if key == "B" { &mut fields.birth } else { &mut fields.survival };
                    let list = list.get_or_insert_default();
                    if !value.is_empty() {
                        list.push(count_range(value)?);
                    }
                }
                _ => return Err(format!("`{field}` is not one of the fields R, C, M, S, B and N")),
            }
        }
        Ok(fields)
    }

    /// What a live cell's total has and its written count has not.
    fn uncounted(&self, shape: &Shape) -> i64 {
        // As in Golly, weights that are spelled out settle the middle cell, whatever M says.
        if shape.name.starts_with('W') { 0 } else { added_middle(shape) - self.middle.unwrap_or(0) }
    }

    fn rule(&self, shape: &Shape) -> Result<Ranged, String> {
        let (..=MOST_STATES, Some(birth), Some(survival)) = (self.states, &self.birth, &self.survival) else {
            return Err(format!("it needs the fields S and B, and at most {MOST_STATES} states C"));
        };
        let mut rule = Ranged {
            state_weights: shape.state_weights.clone(),
            is_triangular: shape.lattice == Lattice::Triangular,
            ..Ranged::new(shape.neighbourhood.clone(), self.states, Counts::default(), Counts::default())
        };
        let most = rule.possible_totals().end() - self.uncounted(shape);
        rule.birth = checked_counts(birth, most)?;
        rule.survival = checked_counts(survival, most)?.raised_by(self.uncounted(shape));
        if rule.states > 2 && rule.lives(false, rule.total_among(0)) {
            return Err("a rule with more than two states cannot have B0".into());
        }
        Ok(rule)
    }

    /// As in Golly, each spelling has a canonical form of its own.
    fn canonical_name(&self, rule: &Ranged, shape: &Shape) -> String {
        let Self { range, states, .. } = *self;
        let neighbourhood = &shape.name;
        let survival = rule.survival.raised_by(-self.uncounted(shape));
        if let (Some(middle), [birth], [survival]) = (self.middle, rule.birth.ranges(), survival.ranges()) {
            let states = if states == 2 { 0 } else { states };
            let [birth, survival] =
                [birth, survival].map(|counts| format!("{}..{}", counts.start(), counts.end()));
            return format!("R{range},C{states},M{middle},S{survival},B{birth},N{neighbourhood}");
        }
        let survival = listed(&rule.survival.raised_by(-added_middle(shape)).within(&(0..=i64::MAX)));
        let birth = listed(&rule.birth);
        let suffix = if neighbourhood == MOORE { String::new() } else { format!(",N{neighbourhood}") };
        format!("R{range},C{states},S{survival},B{birth}{suffix}")
    }
}

/// What the cell itself adds to a total, beyond what HROT counts.
fn added_middle(shape: &Shape) -> i64 {
    if shape.is_weighted { 0 } else { 1 }
}

fn checked_counts(ranges: &[RangeInclusive<i64>], most: i64) -> Result<Counts, String> {
    if let Some(wrong) = ranges.iter().find(|counts| counts.is_empty() || *counts.end() > most) {
        return Err(format!(
            "{}..{} is not a rising range of counts up to {most}",
            wrong.start(),
            wrong.end()
        ));
    }
    Ok(ranges.iter().cloned().collect())
}

/// HROT's spelling: `2,4-6`.
fn listed(counts: &Counts) -> String {
    let spelled = |range: &RangeInclusive<i64>| {
        let (from, to) = range.clone().into_inner();
        if from == to { from.to_string() } else { format!("{from}-{to}") }
    };
    counts.ranges().iter().map(spelled).collect::<Vec<_>>().join(",")
}

impl Family for WithRange {
    fn states(&self) -> usize {
        self.rule.states
    }

    fn neighbourhood(&self) -> &Neighbourhood {
        &self.rule.neighbourhood
    }

    fn fades(&self) -> bool {
        true
    }

    fn lattice(&self) -> Lattice {
        self.lattice
    }

    fn empty_space(&self) -> EmptySpace {
        let rule = &self.rule;
        EmptySpace::new(rule.lives(false, rule.total_among(0)), rule.lives(true, rule.total_among(1)))
    }

    fn next_state(&self, background: Background, state_at: StateAt) -> u8 {
        let rule = &self.rule;
        let true_state = |dx, dy| state_at(dx, dy) ^ u8::from(background.before);
        let total = rule.neighbourhood.total(|dx, dy| rule.weight_of(true_state(dx, dy)));
        let lives = rule.lives(true_state(0, 0) == 1, total);
        ageing::next_state(state_at(0, 0), lives ^ background.after, rule.states)
    }

    fn recipe(&self) -> Recipe {
        Recipe::Ranged(self.empty_space().steps().map(|background| self.rule.against(background)).collect())
    }

    /// At range 1 every case is tried, so that the rule has the symmetries of its B/S twin.
    fn is_symmetric_under(&self, transform: Transform) -> bool {
        if self.rule.is_triangular {
            return false;
        }
        if self.neighbourhood().range() == 1 && self.rule.state_weights.is_none() {
            return keeps_every_case(transform, self);
        }
        symmetry::keeps_neighbourhood(transform, self.neighbourhood())
    }

    fn needs_rectangles(&self) -> bool {
        let is_beyond_gates = self.neighbourhood().range() > LONGEST_WINDOW_RANGE;
        self.rule.is_triangular || (self.rule.state_weights.is_some() && is_beyond_gates)
    }

    fn has_macrocell_in_golly(&self) -> bool {
        false
    }

    fn read_grid(&self, grid: &str, rule: &str) -> Result<Topology> {
        let written = Topology::parse(grid)?;
        if !written.is_plain() {
            return Err(Error::unsupported(format!(
                "{}: a rule with a range runs only on a plane or on a torus without a shift",
                quoted(rule)
            )));
        }
        // As in Golly, no side is less than twice the range, and so none is infinite.
        let shortest = 2 * self.neighbourhood().range() as i64;
        let sides = written.sides.map(|side| Some(side.unwrap_or(0).max(shortest)));
        let join = if grid.starts_with(['T', 't']) { Join::Straight { shift: 0 } } else { Join::Wall };
        Ok(Topology { sides, joins: [join; 2] })
    }
}
