//! Generations, such as `345/2/4`: a 3x3 rule whose cells [fade](ageing) when they die.

use glidr_kernel::Recipe;
use glidr_kernel::logic::{Background, Map, Neighbourhood, Totalistic};

use super::interface::{Family, Named, Notation, Parsed, StateAt, keeps_every_case};
use crate::rule::{Lattice, Transform, ageing, notation};

pub(super) const NOTATION: Notation = Notation { recognises, parse };

#[derive(PartialEq)]
struct Generations {
    map: Map,
    states: usize,
    lattice: Lattice,
    neighbourhood: Neighbourhood,
}

fn recognises(text: &str) -> bool {
    notation::parse(text).is_ok_and(|rule| rule.states.is_some())
}

fn parse(text: &str) -> Parsed {
    let rule = notation::parse(text)?;
    let states = rule.states.ok_or("it needs a number of states")?;
    if rule.map.lives(0) {
        return Err("a rule with a number of states cannot have B0".into());
    }
    Ok(Named::new(
        rule.name,
        Generations {
            map: rule.map,
            states,
            lattice: rule.neighbours.lattice(),
            neighbourhood: rule.neighbours.neighbourhood(),
        },
    ))
}

impl Family for Generations {
    fn states(&self) -> usize {
        self.states
    }

    fn fades(&self) -> bool {
        true
    }

    fn neighbourhood(&self) -> &Neighbourhood {
        &self.neighbourhood
    }

    fn lattice(&self) -> Lattice {
        self.lattice
    }

    fn next_state(&self, _: Background, state_at: StateAt) -> u8 {
        let lives = self.map.lives_among(|dx, dy| state_at(dx, dy) == 1);
        ageing::next_state(state_at(0, 0), lives, self.states)
    }

    fn recipe(&self) -> Recipe {
        Recipe::Maps { maps: vec![self.map.clone()], states: self.states }
    }

    fn totalistic(&self, _: Background) -> Option<Totalistic> {
        if self.states == 2 { self.map.as_totalistic() } else { None }
    }

    fn is_symmetric_under(&self, transform: Transform) -> bool {
        keeps_every_case(transform, self)
    }
}
