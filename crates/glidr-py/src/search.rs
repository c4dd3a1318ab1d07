//! Searches and their censuses.

use std::sync::{Mutex, PoisonError};

use pyo3::prelude::*;

use crate::pattern::Pattern;
use crate::{SLICE, options, raised};

#[pyclass(eq)]
#[derive(PartialEq)]
pub struct Census(glidr::Census);

#[pymethods]
impl Census {
    #[staticmethod]
    fn from_json(file: &[u8]) -> PyResult<Self> {
        glidr::Census::from_json(file).map(Self).map_err(raised)
    }

    fn to_json(&self) -> Vec<u8> {
        self.0.to_json().into()
    }

    fn merge(&mut self, other: &Self) -> PyResult<()> {
        self.0.merge(&other.0).map_err(raised)
    }

    fn soups(&self) -> u64 {
        self.0.soups()
    }

    fn first_missing(&self, first: u64, end: u64) -> Option<(u64, u64)> {
        self.0.first_missing(first..end).map(|range| (range.start, range.end))
    }

    fn counts(&self) -> Vec<(&str, u64)> {
        self.0.counts()
    }

    fn samples(&self, apgcode: &str) -> Vec<String> {
        self.0.samples(apgcode)
    }

    fn unsettled(&self) -> Vec<String> {
        self.0.unsettled()
    }

    fn longest_lived(&self) -> Vec<(String, u64)> {
        self.0.longest_lived()
    }
}

#[pyclass(frozen)]
pub struct Search(Mutex<glidr::Search>);

#[pymethods]
impl Search {
    /// Under the rule of `like`.
    #[new]
    fn new(seed: &str, like: &Pattern, symmetry: &str, threads: Option<usize>) -> PyResult<Self> {
        let search = glidr::Search::new(
            seed,
            like.0.rule(),
            symmetry.parse().map_err(raised)?,
            &options("auto", threads, None)?,
        );
        Ok(Self(search.map_err(raised)?.into()))
    }

    fn empty(&self) -> PyResult<Census> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).run(0..0).map(Census).map_err(raised)
    }

    /// A moment's work. Says whether the census now has all the soups.
    fn extend(&self, py: Python, census: &mut Census, first: u64, end: u64) -> PyResult<bool> {
        py.detach(|| {
            self.0.lock().unwrap_or_else(PoisonError::into_inner).extend(&mut census.0, first..end, 4 * SLICE)
        })
        .map_err(raised)
    }
}
