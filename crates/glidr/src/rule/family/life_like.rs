//! Any rule of two states on the 3x3 block: B/S, isotropic, hexagonal, von Neumann, MAP and Wolfram.

use glidr_kernel::Recipe;
use glidr_kernel::logic::{Background, CENTRE, Map, Neighbourhood, Totalistic};

use super::interface::{Family, Named, Notation, Parsed, StateAt, keeps_every_case};
use crate::rule::empty_space::EmptySpace;
use crate::rule::notation::Neighbours;
use crate::rule::{Lattice, Transform, notation};

pub(super) const NOTATION: Notation = Notation { recognises: |_| true, parse };

#[derive(PartialEq)]
struct LifeLike {
    map: Map,
    lattice: Lattice,
    neighbourhood: Neighbourhood,
}

fn parse(text: &str) -> Parsed {
    if let Some(number) = text.strip_prefix(['W', 'w']) {
        return wolfram(number);
    }
    let rule = notation::parse(text)?;
    Ok(Named::new(
        rule.name,
        LifeLike {
            map: rule.map,
            lattice: rule.neighbours.lattice(),
            neighbourhood: rule.neighbours.neighbourhood(),
        },
    ))
}

/// Live cells never die, and a cell is born from the three above it, so each row grows from the last.
fn wolfram(number: &str) -> Parsed {
    let number = match number.parse::<u8>() {
        Ok(number) if number % 2 == 0 => number,
        _ => return Err("a Wolfram rule is an even number from 0 to 254".into()),
    };
    let map = Map::new(|case| {
        let row_above = case >> 6;
        case & CENTRE != 0 || number >> row_above & 1 == 1
    });
    Ok(Named::new(
        format!("W{number}"),
        LifeLike { map, lattice: Lattice::Square, neighbourhood: Neighbours::Moore.neighbourhood() },
    ))
}

impl Family for LifeLike {
    fn states(&self) -> usize {
        2
    }

    fn neighbourhood(&self) -> &Neighbourhood {
        &self.neighbourhood
    }

    fn lattice(&self) -> Lattice {
        self.lattice
    }

    fn empty_space(&self) -> EmptySpace {
        EmptySpace::under(&self.map)
    }

    fn next_state(&self, background: Background, state_at: StateAt) -> u8 {
        let lives = self.map.lives_among(|dx, dy| (state_at(dx, dy) == 1) ^ background.before);
        u8::from(lives ^ background.after)
    }

    fn recipe(&self) -> Recipe {
        let maps = self.empty_space().steps().map(|background| self.map.against(background));
        Recipe::Maps { maps: maps.collect(), states: 2 }
    }

    fn totalistic(&self, background: Background) -> Option<Totalistic> {
        self.map.against(background).as_totalistic()
    }

    fn is_symmetric_under(&self, transform: Transform) -> bool {
        keeps_every_case(transform, self)
    }

    fn has_picture_leaves(&self) -> bool {
        true
    }
}
