//! `glidr._native`: the library, call for call. python/glidr makes the public package of it.

mod boards;
mod collide;
mod errors;
mod find;
mod golly;
mod identify;
mod interrupts;
mod pattern;
mod picture;
mod rule;
mod search;
mod simulation;
mod values;

use std::ffi::OsString;
use std::path::PathBuf;

use glidr::{BigUint, Destination, Output};
use pyo3::prelude::*;

use errors::raised;

/// Writes a file whole or not at all.
#[pyfunction]
fn write(py: Python, path: PathBuf, contents: &[u8]) -> PyResult<()> {
    py.detach(|| Destination::new(path)?.save(contents)).map_err(raised)
}

/// Fails if no pattern could be saved there.
#[pyfunction]
fn check_output(path: PathBuf) -> PyResult<()> {
    Output::new(path).map(drop).map_err(raised)
}

/// Such as "1e12".
#[pyfunction]
fn parse_count(text: &str) -> PyResult<BigUint> {
    glidr::parse_count(text).map_err(raised)
}

#[pyfunction]
fn command(py: Python, arguments: Vec<OsString>) -> u8 {
    py.detach(|| glidr_cli::main(arguments))
}

#[pymodule(name = "_native")]
fn native(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<boards::Boards>()?;
    module.add_class::<find::Finder>()?;
    module.add_class::<pattern::Pattern>()?;
    module.add_class::<simulation::Simulation>()?;
    module.add_class::<search::Census>()?;
    module.add_class::<search::CensusRun>()?;
    module.add_class::<search::Search>()?;
    module.add_class::<rule::RulesBetween>()?;
    golly::add_to(module)?;
    module.add_function(wrap_pyfunction!(collide::collide, module)?)?;
    module.add_function(wrap_pyfunction!(identify::identify, module)?)?;
    module.add_function(wrap_pyfunction!(identify::identify_all, module)?)?;
    module.add_function(wrap_pyfunction!(rule::rule_with_transitions, module)?)?;
    module.add_function(wrap_pyfunction!(rule::states_of_rule, module)?)?;
    module.add_function(wrap_pyfunction!(rule::colour_in_rule, module)?)?;
    module.add_function(wrap_pyfunction!(rule::transitions_of_rule, module)?)?;
    module.add_function(wrap_pyfunction!(parse_count, module)?)?;
    module.add_function(wrap_pyfunction!(check_output, module)?)?;
    module.add_function(wrap_pyfunction!(write, module)?)?;
    module.add_function(wrap_pyfunction!(command, module)?)
}
