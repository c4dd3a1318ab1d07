//! Finding patterns.

use std::path::PathBuf;

use glidr::find::{self, Catalysis, Motion, Template, WantedSymmetry};
use pyo3::prelude::*;

use crate::errors::raised;
use crate::interrupts::watched;
use crate::pattern::Pattern;
use crate::values::{options, seconds};

/// The outcome, the patterns, whether it is an orphan, the longest partial result, its picture, and whether time ran out.
type Finding = (String, Vec<Pattern>, Option<bool>, Option<Pattern>, Option<String>, bool);

#[pyclass(frozen)]
pub struct Finder {
    inner: find::Finder,
}

impl From<find::Finder> for Finder {
    fn from(inner: find::Finder) -> Self {
        Self { inner }
    }
}

#[pymethods]
impl Finder {
    #[staticmethod]
    fn predecessor(target: &Pattern, generations: u32) -> Self {
        find::Finder::predecessor(&target.inner, generations).into()
    }

    #[staticmethod]
    fn still_life(fragment: &Pattern) -> Self {
        find::Finder::still_life(&fragment.inner).into()
    }

    /// In the rule of `like`.
    #[staticmethod]
    fn periodic(like: &Pattern, speed: &str) -> PyResult<Self> {
        let motion: Motion = speed.parse().map_err(raised)?;
        Ok(find::Finder::spaceship(like.inner.rule(), motion).into())
    }

    #[staticmethod]
    fn synthesis(object: &Pattern, gliders: Option<u32>, window: u32) -> Self {
        gliders
            .into_iter()
            .fold(find::Finder::synthesis(&object.inner).window(window), find::Finder::gliders)
            .into()
    }

    #[staticmethod]
    fn rule(pattern: &Pattern, speed: &str) -> PyResult<Self> {
        Ok(find::Finder::rule(&pattern.inner, speed.parse().map_err(raised)?).into())
    }

    /// `times` are the first and the last contact, and the generations to recover, to stand, and in all.
    #[staticmethod]
    fn catalysts(
        reaction: &Pattern,
        number: u32,
        catalysts: Vec<PyRef<Pattern>>,
        times: [u32; 5],
        product: Option<&Pattern>,
    ) -> Self {
        let [first_contact, last_contact, recover, stable, generations] = times;
        let mut settings = Catalysis::new(number)
            .with(catalysts.iter().map(|catalyst| catalyst.inner.clone()))
            .contact(first_contact..=last_contact)
            .recover(recover)
            .stable(stable)
            .generations(generations);
        if let Some(product) = product {
            settings = settings.makes(&product.inner);
        }
        find::Finder::catalysts(&reaction.inner, settings).into()
    }

    /// The rules of the two.
    fn between(&self, least: &Pattern, most: &Pattern) -> Self {
        self.inner.clone().between(least.inner.rule(), most.inner.rule()).into()
    }

    fn margin(&self, cells: u32) -> Self {
        self.inner.clone().margin(cells).into()
    }

    fn width(&self, width: u32) -> Self {
        self.inner.clone().width(width).into()
    }

    fn size(&self, width: u32, height: u32) -> Self {
        self.inner.clone().size(width, height).into()
    }

    fn symmetry(&self, name: &str) -> PyResult<Self> {
        Ok(self.inner.clone().symmetry(name.parse::<WantedSymmetry>().map_err(raised)?).into())
    }

    fn max_population(&self, cells: u32) -> Self {
        self.inner.clone().max_population(cells).into()
    }

    fn like(&self, picture: &str) -> PyResult<Self> {
        Ok(self.inner.clone().like(&picture.parse().map_err(raised)?).into())
    }

    fn like_file(&self, path: PathBuf) -> PyResult<Self> {
        Ok(self.inner.clone().like(&Template::load(path).map_err(raised)?).into())
    }

    fn checkpoint(&self, path: PathBuf, interval: f64) -> PyResult<Self> {
        Ok(self.inner.clone().checkpoint(path, seconds(interval)?).into())
    }

    fn find(
        &self,
        py: Python,
        count: usize,
        timeout: f64,
        threads: Option<usize>,
        memory: Option<usize>,
    ) -> PyResult<(Finding, Option<PyErr>)> {
        let finder =
            self.inner.clone().count(count).time(seconds(timeout)?).options(options(threads, memory));
        let mut state = None;
        let finding = watched(py, |watch| {
            let finding = finder.find_while(|_| watch.goes_on())?;
            if !watch.goes_on() {
                state = finding.suspend()?;
            }
            Ok(finding)
        });
        if let Some(path) = state {
            py.import("glidr._signals")?.call_method1("tell_of_rescue", (path,))?;
        }
        let finding = finding?;
        let patterns = finding.patterns.into_iter().map(Pattern::from).collect();
        let found = (
            finding.outcome.to_string(),
            patterns,
            finding.orphan,
            finding.partial.map(Pattern::from),
            finding.continuation.map(|picture| picture.to_string()),
            finding.is_stopped,
        );
        Ok((found, finding.failure.map(raised)))
    }
}
