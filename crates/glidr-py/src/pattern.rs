//! Patterns.

use std::path::PathBuf;
use std::time::Duration;

use glidr::{
    BigInt, BigUint, Bounds, ErrorKind, Format, Identifier, ImageFormat, Loader, Output, Picture, Simulation,
};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyDict};

use crate::{SLICE, abandonable, options, raised, watched};

type Rectangle = (BigInt, BigInt, BigUint, BigUint);

/// Smaller patterns are changed in less time than anyone needs to press Ctrl-C.
const SMALL_BYTES: usize = 1 << 20;

#[pyclass(frozen, eq, hash)]
#[derive(PartialEq, Hash)]
pub struct Pattern(pub glidr::Pattern);

#[derive(FromPyObject)]
enum Count {
    Text(String),
    Number(BigUint),
}

#[derive(FromPyObject)]
struct Drawing {
    cell_size: Option<u32>,
    size: Option<(u32, u32)>,
    region: Option<Rectangle>,
    theme: String,
    grid_lines: Option<bool>,
    frames: Option<u64>,
    step: BigUint,
    delay: Option<f64>,
}

fn rectangle(Bounds { x, y, width, height, .. }: Bounds) -> Rectangle {
    (x, y, width, height)
}

fn seconds(seconds: f64) -> PyResult<Duration> {
    Duration::try_from_secs_f64(seconds.clamp(f64::MIN, 1e15))
        .map_err(|error| PyValueError::new_err(error.to_string()))
}

impl Pattern {
    /// `other_bytes` is the size of whatever else goes into the change.
    fn changed(
        &self,
        py: Python,
        other_bytes: usize,
        change: impl FnOnce(&glidr::Pattern) -> Result<glidr::Pattern, glidr::Error> + Send + 'static,
    ) -> PyResult<Self> {
        let own = self.0.clone();
        let is_small = own.memory() + other_bytes < SMALL_BYTES;
        if is_small { py.detach(|| change(&own)) } else { abandonable(py, move || change(&own))? }
            .map(Self)
            .map_err(raised)
    }
}

#[pymethods]
impl Pattern {
    /// With the warnings.
    #[staticmethod]
    fn load(
        py: Python,
        input: PathBuf,
        rule: Option<String>,
        rules_dirs: Vec<PathBuf>,
        seed: u64,
        density: f64,
    ) -> PyResult<(Self, Vec<String>)> {
        let loader = rules_dirs.iter().fold(Loader::new().seed(seed).density(density), Loader::rules_dir);
        let loaded = abandonable(py, move || rule.iter().fold(loader, Loader::rule).load(input))?.map_err(
            |error| {
                // An input that names nothing is bad input like any other.
                if error.kind() == ErrorKind::Io {
                    PyValueError::new_err(error.to_string())
                } else {
                    raised(error)
                }
            },
        )?;
        Ok((Self(loaded.pattern), loaded.warnings))
    }

    #[staticmethod]
    fn read(py: Python, file: &[u8]) -> PyResult<Self> {
        py.detach(|| Loader::new().read(file)).map(|loaded| Self(loaded.pattern)).map_err(raised)
    }

    /// Under the rule of `like`.
    #[staticmethod]
    fn from_states(py: Python, states: &[u8], width: usize, like: &Self) -> PyResult<Self> {
        py.detach(|| glidr::Pattern::from_states(states, width, like.0.rule())).map(Self).map_err(raised)
    }

    fn rule(&self) -> String {
        self.0.rule().to_string()
    }

    fn generation(&self) -> BigUint {
        self.0.generation().clone()
    }

    fn population(&self, py: Python) -> BigUint {
        py.detach(|| self.0.population())
    }

    fn is_inverted(&self) -> bool {
        self.0.is_inverted()
    }

    fn bounds(&self, py: Python) -> Option<Rectangle> {
        py.detach(|| self.0.bounds()).map(rectangle)
    }

    fn grid(&self) -> Option<Rectangle> {
        self.0.grid().map(rectangle)
    }

    /// The name, the author and the comments.
    fn notes(&self) -> (Option<&str>, Option<&str>, Vec<String>) {
        (self.0.name(), self.0.author(), self.0.comments().to_vec())
    }

    fn states<'py>(
        &self,
        py: Python<'py>,
        x: BigInt,
        y: BigInt,
        width: usize,
        height: usize,
    ) -> PyResult<Bound<'py, PyByteArray>> {
        Ok(PyByteArray::new(py, &py.detach(|| self.0.states(&x, &y, width, height)).map_err(raised)?))
    }

    fn advance(
        &self,
        py: Python,
        count: Count,
        engine: &str,
        threads: Option<usize>,
        memory: Option<usize>,
    ) -> PyResult<Self> {
        let target = self.0.generation()
            + match count {
                Count::Number(count) => count,
                Count::Text(text) => glidr::parse_count(&text).map_err(raised)?,
            };
        let options = options(engine, threads, memory)?;
        watched(py, |go_on| {
            let mut simulation = Simulation::new(self.0.clone(), &options)?;
            while !simulation.advance_towards(&target, SLICE)? {
                if !go_on() {
                    return Ok(Self(self.0.clone()));
                }
            }
            simulation.pattern().map(Self)
        })
    }

    fn identify<'py>(&self, py: Python<'py>, generations: u64, timeout: f64) -> PyResult<Bound<'py, PyDict>> {
        let identifier = Identifier::new().generations(generations).time(seconds(timeout)?);
        let identity = watched(py, |go_on| identifier.identify_while(&self.0, |_| go_on()))?;
        let fields = PyDict::new(py);
        fields.set_item("kind", identity.kind.to_string())?;
        fields.set_item("speed", identity.speed())?;
        fields.set_item("name", identity.name)?;
        fields.set_item("apgcode", identity.apgcode)?;
        fields.set_item("period", identity.period)?;
        fields.set_item("displacement", identity.displacement.map(<(i64, i64)>::from))?;
        fields.set_item("heat", identity.heat)?;
        fields.set_item("symmetry", identity.symmetry)?;
        fields.set_item("lifespan", identity.lifespan)?;
        fields.set_item("final_population", identity.lifespan.map(|_| identity.outcome.population()))?;
        fields.set_item("census", identity.census)?;
        fields.set_item("generations", identity.generations)?;
        Ok(fields)
    }

    fn combine(&self, py: Python, operator: char, other: &Self) -> PyResult<Self> {
        let operation = match operator {
            '|' => glidr::Pattern::union,
            '&' => glidr::Pattern::intersection,
            '-' => glidr::Pattern::difference,
            _ => glidr::Pattern::symmetric_difference,
        };
        let other = other.0.clone();
        self.changed(py, other.memory(), move |own| operation(own, &other))
    }

    fn crop(&self, py: Python, keep: Rectangle) -> PyResult<Self> {
        self.changed(py, 0, |own| own.crop(&Bounds::new(keep.0, keep.1, keep.2, keep.3)))
    }

    fn shift(&self, py: Python, dx: BigInt, dy: BigInt) -> PyResult<Self> {
        self.changed(py, 0, |own| own.shift(dx, dy))
    }

    fn rotate(&self, py: Python, quarter_turns: i32) -> PyResult<Self> {
        self.changed(py, 0, move |own| own.rotate(quarter_turns))
    }

    fn flip(&self, py: Python, top_bottom: bool) -> PyResult<Self> {
        self.changed(
            py,
            0,
            if top_bottom { glidr::Pattern::flip_top_bottom } else { glidr::Pattern::flip_left_right },
        )
    }

    /// Returns the warnings.
    fn save(&self, py: Python, path: PathBuf) -> PyResult<Vec<String>> {
        let pattern = self.0.clone();
        abandonable(py, move || Output::new(path)?.save(&pattern))?.map_err(raised)
    }

    fn written(&self, py: Python, extension: &str) -> PyResult<Vec<u8>> {
        let (format, pattern, mut file) =
            (Format::from_extension(extension).map_err(raised)?, self.0.clone(), Vec::new());
        abandonable(py, move || format.write(&pattern, &mut file).map(|_| file))?.map_err(raised)
    }

    fn draw(&self, py: Python, extension: &str, how: Drawing) -> PyResult<Vec<u8>> {
        let format = ImageFormat::of(format!("picture.{extension}")).map_err(raised)?;
        let mut picture = Picture::new().theme(how.theme.parse().map_err(raised)?).step(how.step);
        picture = how.cell_size.into_iter().fold(picture, Picture::cell_size);
        picture = how.size.into_iter().fold(picture, |picture, (width, height)| picture.size(width, height));
        picture = how
            .region
            .map(|(x, y, width, height)| Bounds::new(x, y, width, height))
            .into_iter()
            .fold(picture, Picture::region);
        picture = how.grid_lines.into_iter().fold(picture, Picture::grid_lines);
        picture = how.frames.into_iter().fold(picture, Picture::frames);
        picture = how.delay.map(seconds).transpose()?.into_iter().fold(picture, Picture::delay);
        let mut image = Vec::new();
        watched(py, |go_on| picture.write_while(&self.0, format, &mut image, |_| go_on()))?;
        Ok(image)
    }
}
