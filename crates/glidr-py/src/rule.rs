//! Rules as values. Python holds a rule as an empty pattern in it.

use glidr::{Rule, Transition};
use pyo3::prelude::*;

use crate::errors::raised;
use crate::pattern::Pattern;

#[pyfunction]
pub fn states_of_rule(like: &Pattern) -> usize {
    like.inner.rule().states()
}

#[pyfunction]
pub fn colour_in_rule(like: &Pattern, state: u8) -> Option<(u8, u8, u8)> {
    like.inner.rule().colour_of(state).map(Into::into)
}

#[pyfunction]
pub fn transitions_of_rule(like: &Pattern) -> Option<Vec<String>> {
    Some(like.inner.rule().transitions()?.iter().map(ToString::to_string).collect())
}

#[pyfunction]
pub fn rule_with_transitions(names: Vec<String>) -> PyResult<String> {
    let transitions: Result<Vec<Transition>, _> = names.iter().map(|name| name.parse()).collect();
    Ok(Rule::from_transitions(transitions.map_err(raised)?).to_string())
}

/// An iterator over their names.
#[pyclass]
pub struct RulesBetween(Box<dyn Iterator<Item = Rule> + Send + Sync>);

#[pymethods]
impl RulesBetween {
    #[new]
    fn new(least: &Pattern, most: &Pattern) -> PyResult<Self> {
        Ok(Self(Box::new(Rule::between(least.inner.rule(), most.inner.rule()).map_err(raised)?)))
    }

    fn __iter__(own: PyRef<Self>) -> PyRef<Self> {
        own
    }

    fn __next__(&mut self) -> Option<String> {
        self.0.next().map(|rule| rule.to_string())
    }
}
