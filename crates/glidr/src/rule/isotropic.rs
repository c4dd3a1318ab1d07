//! Isotropic rules as sets of transitions, and ranges of such rules.

use std::collections::BTreeSet;

use glidr_kernel::Parity;
use glidr_kernel::logic::{Background, Map, bit_at_offset};

use super::empty_space::EmptySpace;
use super::{Lattice, Rule, SQUARE, Transition, notation};
use crate::base::error::{Error, Result};

impl Rule {
    /// The births and survivals of an isotropic rule with two states. `None` for any other rule.
    ///
    /// ```
    /// use glidr::Rule;
    ///
    /// let mut transitions = Rule::default().transitions().unwrap();
    /// transitions.insert("B2n".parse()?);
    /// assert_eq!(Rule::from_transitions(transitions).to_string(), "B2n3/S23");
    /// # Ok::<(), glidr::Error>(())
    /// ```
    pub fn transitions(&self) -> Option<BTreeSet<Transition>> {
        let lives = |transition: &Transition| {
            let state_at =
                |dx, dy| bit_at_offset(dx, dy).map_or(0, |bit| (transition.example() >> bit & 1) as u8);
            self.family().next_state(Background { before: false, after: false }, &state_at) == 1
        };
        self.has_hensel_letters().then(|| Transition::all().filter(lives).collect())
    }

    /// The rule that has just these, on the unbounded plane.
    pub fn from_transitions(transitions: impl IntoIterator<Item = Transition>) -> Self {
        let name = notation::rule_with_only(transitions.into_iter().map(Transition::example));
        name.parse().expect("it is a rule string")
    }

    /// Every isotropic rule that has all the transitions of `least`, and none that `most` lacks. It starts with the
    /// one and ends with the other, on the grid of `least`. There may be up to 2^102.
    pub fn between(least: &Self, most: &Self) -> Result<impl Iterator<Item = Self> + use<>> {
        let [needed, allowed] = Self::range_of_transitions(least, most)?;
        let optional: Vec<_> = allowed.difference(&needed).copied().collect();
        let least = least.clone();
        Ok((0..1u128 << optional.len()).map(move |choice| {
            let chosen = optional.iter().enumerate().filter(|(bit, _)| choice >> bit & 1 == 1);
            Self::from_transitions(chosen.map(|(_, each)| each).chain(&needed).copied()).on_grid_of(&least)
        }))
    }

    /// The transitions of each, if they are a range.
    pub(crate) fn range_of_transitions(least: &Self, most: &Self) -> Result<[BTreeSet<Transition>; 2]> {
        let transitions_of = |rule: &Self| {
            rule.transitions()
                .ok_or_else(|| Error::unsupported(format!("{rule} is not an isotropic rule with two states")))
        };
        let [needed, allowed] = [transitions_of(least)?, transitions_of(most)?];
        match needed.difference(&allowed).next() {
            Some(extra) => Err(Error::invalid(format!(
                "no rule lies between {least} and {most}: only the first has {extra}"
            ))),
            None => Ok([needed, allowed]),
        }
    }

    fn has_hensel_letters(&self) -> bool {
        let is_plain = self.states() == 2 && self.range() == 1 && self.lattice() == Lattice::Square;
        is_plain && self.symmetries().len() == SQUARE.len()
    }

    /// Whether Hensel's letters can say it, with two states and no B0.
    pub(crate) fn is_isotropic(&self) -> bool {
        self.has_hensel_letters() && self.definition.empty_space == EmptySpace::Dead
    }

    /// The least and the greatest isotropic rule that agree with this one on the cases that were met.
    pub(crate) fn isotropic_range(&self, cases_met: &[bool; Map::CASES]) -> [String; 2] {
        let lives = |case: usize| {
            let state_at = |dx, dy| bit_at_offset(dx, dy).map_or(0, |bit| (case >> bit & 1) as u8);
            self.next_state(Parity::Steady, state_at) == 1
        };
        // Empty space is always met.
        let met = || (0..Map::CASES).filter(|&case| case == 0 || cases_met[case]);
        [
            notation::rule_with_only(met().filter(|&case| lives(case))),
            notation::rule_with_all_but(met().filter(|&case| !lives(case))),
        ]
    }
}
