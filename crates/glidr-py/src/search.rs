//! Searches and their censuses.

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use glidr::job::{self, Control, Ending, Event};
use pyo3::prelude::*;

use crate::errors::raised;
use crate::interrupts::watched;
use crate::pattern::{Pattern, rule_finder};
use crate::values::{options, seconds};

#[pyclass(frozen, eq)]
#[derive(PartialEq)]
pub struct Census {
    inner: glidr::Census,
}

#[pymethods]
impl Census {
    #[staticmethod]
    fn from_json(file: &[u8]) -> PyResult<Self> {
        Ok(Self { inner: glidr::Census::from_json(file).map_err(raised)? })
    }

    fn to_json(&self) -> Vec<u8> {
        self.inner.to_json().into()
    }

    fn merged(&self, other: &Self) -> PyResult<Self> {
        let mut both = self.inner.clone();
        both.merge(&other.inner).map_err(raised)?;
        Ok(Self { inner: both })
    }

    fn soups(&self) -> u64 {
        self.inner.soups()
    }

    fn counts(&self) -> Vec<(&str, u64)> {
        self.inner.counts()
    }

    fn classes(&self) -> Vec<(&str, u64)> {
        self.inner.classes()
    }

    fn seed(&self) -> &str {
        self.inner.seed()
    }

    fn symmetry(&self) -> &str {
        self.inner.symmetry()
    }

    /// An empty pattern in its rule.
    fn rule_bearer(&self, rules_dir: Option<PathBuf>) -> PyResult<Pattern> {
        let rule = self.inner.parse_rule(&rule_finder(rules_dir)).map_err(raised)?;
        Ok(glidr::Pattern::empty(&rule).into())
    }

    fn goal(&self) -> Option<(u64, u64)> {
        self.inner.goal().map(|soups| (soups.start, soups.end))
    }

    fn samples(&self, apgcode: &str) -> Vec<String> {
        self.inner.samples(apgcode)
    }

    fn unsettled(&self) -> Vec<String> {
        self.inner.unsettled()
    }

    fn longest_lived(&self) -> Vec<(String, u64)> {
        self.inner.longest_lived()
    }
}

#[pyclass(frozen)]
pub struct Search {
    inner: Mutex<glidr::Search>,
}

impl Search {
    fn lock(&self) -> MutexGuard<'_, glidr::Search> {
        self.inner.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[pymethods]
impl Search {
    /// Under the rule of `like`.
    #[new]
    fn new(seed: &str, like: &Pattern, symmetry: &str, threads: Option<usize>) -> PyResult<Self> {
        let symmetry = symmetry.parse().map_err(raised)?;
        let search = glidr::Search::new(seed, like.inner.rule(), symmetry, &options(threads, None));
        Ok(Self { inner: Mutex::new(search.map_err(raised)?) })
    }

    #[staticmethod]
    fn of_supplied(like: &Pattern, threads: Option<usize>) -> PyResult<Self> {
        let search = glidr::Search::of_supplied(&like.inner.rule().without_marks(), &options(threads, None));
        Ok(Self { inner: Mutex::new(search.map_err(raised)?) })
    }

    #[staticmethod]
    fn fresh_prefix() -> String {
        glidr::Search::fresh_prefix()
    }

    /// Returns the number of the first, and one past the last. It may replace their rules by its own.
    fn supply(&self, soups: Vec<PyRef<Pattern>>, replaces_rules: bool) -> PyResult<(u64, u64)> {
        let mut search = self.lock();
        let in_its_rule = |soup: &PyRef<Pattern>| {
            if replaces_rules { soup.inner.with_rule(search.rule()) } else { Ok(soup.inner.clone()) }
        };
        let soups: Vec<_> = soups.iter().map(in_its_rule).collect::<Result<_, _>>().map_err(raised)?;
        let numbers = search.supply(&soups).map_err(raised)?;
        Ok((numbers.start, numbers.end))
    }
}

#[pyclass]
pub struct CensusRun {
    inner: job::CensusRun,
}

impl CensusRun {
    fn without_checkpoint(&self) -> job::CensusRun {
        job::CensusRun::new(self.inner.census().clone())
    }
}

#[pymethods]
impl CensusRun {
    #[new]
    fn new(search: &Search) -> Self {
        Self { inner: job::CensusRun::new(search.lock().empty_census()) }
    }

    /// Takes in the file's census, and from now on writes the file every `interval` seconds.
    fn checkpoint(&mut self, py: Python, path: PathBuf, interval: f64) -> PyResult<()> {
        let interval = seconds(interval.max(0.0))?;
        self.inner = py.detach(|| self.without_checkpoint().checkpoint(path, interval)).map_err(raised)?;
        Ok(())
    }

    /// Runs those of the soups that it lacks. A checkpoint that cannot be written raises its error.
    fn extend(&mut self, py: Python, search: &Search, first: u64, end: u64) -> PyResult<()> {
        watched(py, |watch| {
            let mut setback = None;
            let ending = self.inner.extend(&mut search.lock(), first..end, |event| {
                if let Event::Setback(error) = event {
                    setback = Some(error.clone());
                }
                if setback.is_some() { Control::Stop } else { watch.control() }
            });
            match (ending, setback) {
                (Ending::Failed(error), _) | (Ending::Stopped, Some(error)) => Err(error),
                _ => Ok(()),
            }
        })
    }

    fn merge(&mut self, other: &Census) -> PyResult<()> {
        self.inner.merge(&other.inner).map_err(raised)
    }

    fn census(&self) -> Census {
        Census { inner: self.inner.census().clone() }
    }

    fn soups(&self) -> u64 {
        self.inner.census().soups()
    }

    fn first_missing(&self, first: u64, end: u64) -> Option<(u64, u64)> {
        let missing = self.inner.census().first_missing(first..end)?;
        Some((missing.start, missing.end))
    }

    fn save(&mut self, py: Python) -> PyResult<()> {
        py.detach(|| self.inner.save()).map_err(raised)
    }

    fn save_if_due(&mut self, py: Python) -> PyResult<()> {
        py.detach(|| self.inner.save_if_due()).map_err(raised)
    }

    /// Saves a census that has no checkpoint in a new file, and returns that.
    fn rescue(&mut self, py: Python) -> PyResult<PathBuf> {
        py.detach(|| self.inner.suspend(|_| Control::Continue)).map_err(raised)
    }

    /// Writes the checkpoint and lets go of it now, since a traceback can keep this object alive for long.
    fn close(&mut self, py: Python) -> PyResult<()> {
        let outcome = py.detach(|| self.inner.save());
        self.inner = self.without_checkpoint();
        outcome.map_err(raised)
    }
}
