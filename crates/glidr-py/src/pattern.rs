//! Patterns.

use std::path::PathBuf;

use glidr::{BigInt, BigUint, Cell, Error, Format, Identifier, ImageFormat, Likeness, Loader, Output};
use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;

use crate::errors::{raised, raised_by_input};
use crate::interrupts::{abandonable, watched};
use crate::picture::Drawing;
use crate::values::{Rectangle, Warned, bounds, rectangle, sentences};

/// Smaller patterns are changed in less time than anyone needs to press Ctrl-C.
const SMALL_BYTES: usize = 1 << 20;

/// Each period with its red, green and blue.
type PeriodKey = Vec<(u64, [u8; 3])>;

#[pyclass(frozen, eq, hash)]
#[derive(PartialEq, Hash)]
pub struct Pattern {
    pub inner: glidr::Pattern,
}

impl From<glidr::Pattern> for Pattern {
    fn from(inner: glidr::Pattern) -> Self {
        Self { inner }
    }
}

impl Pattern {
    /// `other_bytes` is the size of whatever else goes into the change.
    fn changed(
        &self,
        py: Python,
        other_bytes: usize,
        change: impl FnOnce(&glidr::Pattern) -> Result<glidr::Pattern, Error> + Send + 'static,
    ) -> PyResult<Self> {
        let own = self.inner.clone();
        let outcome = if own.memory() + other_bytes < SMALL_BYTES {
            py.detach(|| change(&own))
        } else {
            abandonable(py, move || change(&own))?
        };
        outcome.map(Self::from).map_err(raised)
    }

    fn combined(
        &self,
        py: Python,
        other: &Self,
        operation: fn(&glidr::Pattern, &glidr::Pattern) -> Result<glidr::Pattern, Error>,
    ) -> PyResult<Self> {
        let other = other.inner.clone();
        self.changed(py, other.memory(), move |own| operation(own, &other))
    }

    fn parts(
        &self,
        py: Python,
        find: impl FnOnce(&glidr::Pattern) -> Result<Vec<glidr::Pattern>, Error> + Send + 'static,
    ) -> PyResult<Vec<Self>> {
        let own = self.inner.clone();
        let parts = abandonable(py, move || find(&own))?.map_err(raised)?;
        Ok(parts.into_iter().map(Self::from).collect())
    }
}

fn likeness(any_orientation: bool, any_phase: bool) -> Likeness {
    match (any_orientation, any_phase) {
        (false, false) => Likeness::Same,
        (true, false) => Likeness::AnyOrientation,
        (false, true) => Likeness::AnyPhase,
        (true, true) => Likeness::AnyOrientationAndPhase,
    }
}

pub fn rule_finder(rules_dir: Option<PathBuf>) -> Loader {
    match rules_dir {
        Some(folder) => Loader::new().rules_dir(folder),
        None => Loader::new(),
    }
}

#[pymethods]
impl Pattern {
    #[staticmethod]
    fn load(
        py: Python,
        input: PathBuf,
        rule: Option<String>,
        rules_dir: Option<PathBuf>,
        seed: u64,
        density: f64,
        reading: (Option<String>, Option<String>),
    ) -> PyResult<Warned<Self>> {
        let (format, alive) = reading;
        let mut loader = rule_finder(rules_dir).seed(seed).density(density);
        if let Some(rule) = rule {
            loader = loader.rule(rule);
        }
        if let Some(format) = format {
            loader = loader.format(format);
        }
        if let Some(symbol) = alive {
            loader = loader.alive(symbol);
        }
        let loaded = abandonable(py, move || loader.load(input))?.map_err(raised_by_input)?;
        Ok((loaded.pattern.into(), sentences(&loaded.warnings)))
    }

    /// It bears a rule, and takes the text of a .rule file along when it is pickled.
    #[staticmethod]
    fn empty(py: Python, rule: &str, rules_dir: Option<PathBuf>) -> PyResult<Self> {
        let loader = rule_finder(rules_dir).rules_dir(".");
        let rule = py.detach(|| loader.parse_rule(rule)).map_err(raised_by_input)?;
        Ok(glidr::Pattern::empty(&rule).into())
    }

    /// An empty pattern in its rule.
    fn blank(&self) -> Self {
        glidr::Pattern::empty(self.inner.rule()).into()
    }

    #[staticmethod]
    fn read(py: Python, file: &[u8]) -> PyResult<Self> {
        let loaded = py.detach(|| Loader::new().read(file)).map_err(raised)?;
        Ok(loaded.pattern.into())
    }

    /// In the rule of `like`.
    #[staticmethod]
    fn from_states(
        py: Python,
        states: PyReadonlyArray2<u8>,
        like: &Self,
        true_states: bool,
    ) -> PyResult<Self> {
        let width = states.shape()[1];
        let states = states.as_slice()?;
        let make = if true_states { glidr::Pattern::from_true_states } else { glidr::Pattern::from_states };
        py.detach(|| make(states, width, like.inner.rule())).map(Self::from).map_err(raised)
    }

    /// From a row of x and y, and a state, for each cell.
    #[staticmethod]
    fn from_cells(
        py: Python,
        places: PyReadonlyArray2<i64>,
        states: PyReadonlyArray1<u8>,
        like: &Self,
    ) -> PyResult<Self> {
        let (places, _) = places.as_slice()?.as_chunks();
        let cells = places.iter().zip(states.as_slice()?).map(|(&[x, y], &state)| Cell { x, y, state });
        py.detach(|| glidr::Pattern::from_cells(cells, like.inner.rule())).map(Self::from).map_err(raised)
    }

    fn rule(&self) -> String {
        self.inner.rule().to_string()
    }

    fn generation(&self) -> BigUint {
        self.inner.generation().clone()
    }

    fn population(&self, py: Python) -> BigUint {
        py.detach(|| self.inner.population())
    }

    fn is_inverted(&self) -> bool {
        self.inner.is_inverted()
    }

    fn bounds(&self, py: Python) -> Option<Rectangle> {
        py.detach(|| self.inner.bounds()).map(rectangle)
    }

    fn grid(&self) -> Option<Rectangle> {
        self.inner.grid().map(rectangle)
    }

    fn name(&self) -> Option<&str> {
        self.inner.name()
    }

    fn author(&self) -> Option<&str> {
        self.inner.author()
    }

    fn comments(&self) -> Vec<String> {
        self.inner.comments().to_vec()
    }

    fn states<'py>(
        &self,
        py: Python<'py>,
        corner: (BigInt, BigInt),
        width: usize,
        height: usize,
        true_states: bool,
    ) -> PyResult<Bound<'py, PyArray1<u8>>> {
        let (x, y) = corner;
        let read = if true_states { glidr::Pattern::true_states } else { glidr::Pattern::states };
        let states = py.detach(|| read(&self.inner, &x, &y, width, height)).map_err(raised)?;
        Ok(states.into_pyarray(py))
    }

    /// The x, y and state of one cell after another.
    fn cells<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<i64>>> {
        let cells = py.detach(|| self.inner.live_cells()).map_err(raised)?;
        let numbers: Vec<i64> =
            cells.into_iter().flat_map(|Cell { x, y, state }| [x, y, state.into()]).collect();
        Ok(numbers.into_pyarray(py))
    }

    fn get(&self, x: BigInt, y: BigInt) -> u8 {
        self.inner.get(x, y)
    }

    fn text(&self, py: Python) -> String {
        py.detach(|| self.inner.to_string())
    }

    /// The rule of `like`.
    fn with_rule(&self, py: Python, like: &Self) -> PyResult<Self> {
        let rule = like.inner.rule().clone();
        self.changed(py, 0, move |own| own.with_rule(&rule))
    }

    fn with_generation(&self, generation: BigUint) -> Self {
        self.inner.with_generation(generation).into()
    }

    fn with_name(&self, name: &str) -> Self {
        self.inner.with_name(name).into()
    }

    fn envelope(&self, py: Python, generations: u64) -> PyResult<Self> {
        watched(py, |watch| self.inner.envelope_while(generations, || watch.goes_on())).map(Self::from)
    }

    fn objects(&self, py: Python) -> PyResult<Vec<Self>> {
        self.parts(py, glidr::Pattern::objects)
    }

    fn matches(
        &self,
        py: Python,
        other: &Self,
        any_orientation: bool,
        any_phase: bool,
    ) -> PyResult<Vec<Self>> {
        let other = other.inner.clone();
        self.parts(py, move |own| own.matches(&other, likeness(any_orientation, any_phase)))
    }

    fn replace(
        &self,
        py: Python,
        old: &Self,
        new: &Self,
        any_orientation: bool,
        any_phase: bool,
    ) -> PyResult<Self> {
        let [own, old, new] = [self, old, new].map(|pattern| pattern.inner.clone());
        let replace = move || own.replace(&old, &new, likeness(any_orientation, any_phase));
        abandonable(py, replace)?.map(Self::from).map_err(raised)
    }

    fn orientations(&self, py: Python) -> PyResult<Vec<Self>> {
        self.parts(py, glidr::Pattern::orientations)
    }

    fn phases(&self, py: Python) -> PyResult<Vec<Self>> {
        self.parts(py, glidr::Pattern::phases)
    }

    fn canonical(&self, py: Python) -> PyResult<Self> {
        self.changed(py, 0, glidr::Pattern::canonical)
    }

    fn grow(&self, py: Python, distance: u32) -> PyResult<Self> {
        let added_bytes = (distance as usize).saturating_pow(2).saturating_mul(self.inner.memory());
        self.changed(py, added_bytes.min(SMALL_BYTES), move |own| own.grow(distance))
    }

    fn rewind(&self, py: Python, generations: u64) -> PyResult<Self> {
        self.changed(py, SMALL_BYTES, move |own| own.rewind(generations))
    }

    #[staticmethod]
    fn union_of(py: Python, patterns: Vec<PyRef<Self>>) -> PyResult<Self> {
        let patterns: Vec<_> = patterns.iter().map(|pattern| pattern.inner.clone()).collect();
        let bytes = patterns.iter().map(glidr::Pattern::memory).sum();
        Self::from(glidr::Pattern::empty(&Default::default()))
            .changed(py, bytes, |_| glidr::Pattern::union_of(patterns))
    }

    #[staticmethod]
    fn stamp_collection(py: Python, patterns: Vec<PyRef<Self>>, gap: u32) -> PyResult<Self> {
        let patterns: Vec<_> = patterns.iter().map(|pattern| pattern.inner.clone()).collect();
        abandonable(py, move || glidr::Pattern::stamp_collection(&patterns, gap))?
            .map(Self::from)
            .map_err(raised)
    }

    #[staticmethod]
    fn glider(direction: &str, lane: i32, timing: i32) -> PyResult<Self> {
        Ok(glidr::Pattern::glider(direction.parse().map_err(raised)?, lane, timing).into())
    }

    fn period_map(&self, py: Python, theme: &str) -> PyResult<(Self, PeriodKey)> {
        let identity =
            watched(py, |watch| Identifier::new().identify_while(&self.inner, |_| watch.goes_on()))?;
        let map = glidr::PeriodMap::new(&identity, theme.parse().map_err(raised)?).map_err(raised)?;
        Ok((map.pattern.into(), map.key))
    }

    fn union(&self, py: Python, other: &Self) -> PyResult<Self> {
        self.combined(py, other, glidr::Pattern::union)
    }

    fn intersection(&self, py: Python, other: &Self) -> PyResult<Self> {
        self.combined(py, other, glidr::Pattern::intersection)
    }

    fn difference(&self, py: Python, other: &Self) -> PyResult<Self> {
        self.combined(py, other, glidr::Pattern::difference)
    }

    fn symmetric_difference(&self, py: Python, other: &Self) -> PyResult<Self> {
        self.combined(py, other, glidr::Pattern::symmetric_difference)
    }

    fn crop(&self, py: Python, keep: Rectangle) -> PyResult<Self> {
        self.changed(py, 0, |own| own.crop(&bounds(keep)))
    }

    fn shift(&self, py: Python, dx: BigInt, dy: BigInt) -> PyResult<Self> {
        self.changed(py, 0, |own| own.shift(dx, dy))
    }

    fn rotate(&self, py: Python, quarter_turns: i32) -> PyResult<Self> {
        self.changed(py, 0, move |own| own.rotate(quarter_turns))
    }

    fn rotate_about(&self, py: Python, quarter_turns: i32, x: BigInt, y: BigInt) -> PyResult<Self> {
        self.changed(py, 0, move |own| own.rotate_about(quarter_turns, x, y))
    }

    fn flip_left_right(&self, py: Python) -> PyResult<Self> {
        self.changed(py, 0, glidr::Pattern::flip_left_right)
    }

    fn flip_top_bottom(&self, py: Python) -> PyResult<Self> {
        self.changed(py, 0, glidr::Pattern::flip_top_bottom)
    }

    /// Returns the warnings.
    fn save(&self, py: Python, path: PathBuf) -> PyResult<Vec<String>> {
        Ok(sentences(&watched(py, |watch| Output::new(path)?.save_while(&self.inner, || watch.goes_on()))?))
    }

    /// The contents of a file with this extension.
    fn written(&self, py: Python, extension: &str) -> PyResult<Vec<u8>> {
        let format = Format::from_extension(extension).map_err(raised)?;
        let pattern = self.inner.clone();
        let write = move || {
            let mut file = Vec::new();
            format.write(&pattern, &mut file)?;
            Ok(file)
        };
        abandonable(py, write)?.map_err(raised)
    }

    fn draw(&self, py: Python, extension: &str, how: Drawing) -> PyResult<Vec<u8>> {
        let format = ImageFormat::of(format!("picture.{extension}")).map_err(raised)?;
        let picture = how.picture()?;
        let mut image = Vec::new();
        watched(py, |watch| picture.write_while(&self.inner, format, &mut image, |_| watch.goes_on()))?;
        Ok(image)
    }
}
