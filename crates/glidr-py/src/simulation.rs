//! Simulations.

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard};

use glidr::job::{self, Checkpoint, Control, Ending, Event, Run};
use glidr::{BigUint, Options};
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;

use crate::errors::raised;
use crate::interrupts::watched;
use crate::pattern::Pattern;
use crate::values::{Rectangle, Warned, options, rectangle, seconds, sentences};

#[pyclass(frozen)]
pub struct Simulation {
    inner: Mutex<glidr::Simulation>,
    options: Options,
    /// A checkpoint knows its job by this.
    start: glidr::Pattern,
}

impl Simulation {
    /// Waiting here would keep the GIL from the thread that is waited for.
    fn locked(&self) -> PyResult<MutexGuard<'_, glidr::Simulation>> {
        self.inner
            .try_lock()
            .map_err(|_| PyRuntimeError::new_err("the simulation is in use by another thread"))
    }
}

#[pymethods]
impl Simulation {
    #[new]
    fn new(
        py: Python,
        pattern: &Pattern,
        engine: &str,
        threads: Option<usize>,
        memory: Option<usize>,
    ) -> PyResult<Self> {
        let options = options(threads, memory).engine(engine.parse().map_err(raised)?);
        let inner = py.detach(|| glidr::Simulation::new(pattern.inner.clone(), &options)).map_err(raised)?;
        Ok(Self { inner: inner.into(), options, start: pattern.inner.clone() })
    }

    fn generation(&self) -> PyResult<BigUint> {
        Ok(self.locked()?.generation().clone())
    }

    fn population(&self) -> PyResult<BigUint> {
        Ok(self.locked()?.population())
    }

    fn bounds(&self) -> PyResult<Option<Rectangle>> {
        Ok(self.locked()?.bounds().map(rectangle))
    }

    fn engine(&self) -> PyResult<String> {
        Ok(self.locked()?.engine().to_string())
    }

    fn pattern(&self, py: Python) -> PyResult<Pattern> {
        let simulation = &mut *self.locked()?;
        py.detach(|| simulation.pattern()).map(Pattern::from).map_err(raised)
    }

    /// To generation `target` or, if that comes first and is asked for, until it is stable. A checkpoint is a
    /// file and the seconds between its saves. Returns the warnings.
    fn run(
        &self,
        py: Python,
        target: Option<BigUint>,
        until_stable: bool,
        checkpoint: Option<(PathBuf, f64)>,
    ) -> PyResult<Vec<String>> {
        let mut run = Run::new();
        if let Some(target) = target {
            run = run.to(target);
        }
        if until_stable {
            run = run.until_stable(self.options.clone());
        }
        if let Some((path, interval)) = checkpoint {
            let checkpoint = Checkpoint::new(path, seconds(interval)?).map_err(raised)?;
            run = run.checkpoint(checkpoint.of_job_from(self.start.clone()));
        }
        let simulation = &mut *self.locked()?;
        let mut warnings = Vec::new();
        let ending = watched(py, |watch| {
            let ending = run.advance(simulation, |event| {
                note(event, &mut warnings);
                watch.control()
            })?;
            if !matches!(ending, Ending::Done) && run.checkpoint_path().is_some() {
                run.suspend(simulation, |_| Control::Continue)?;
            }
            Ok(ending)
        })?;
        match ending {
            Ending::Failed(error) => Err(raised(error)),
            Ending::NeverStable(_) => Err(PyValueError::new_err("it does not settle, so give a limit")),
            _ => Ok([warnings, sentences(&simulation.warnings())].concat()),
        }
    }

    fn populations(&self, py: Python, span: BigUint, step: BigUint) -> PyResult<Warned<Vec<BigUint>>> {
        let times = job::times_every(&step, &span).map_err(raised)?;
        let simulation = &mut *self.locked()?;
        let series = watched(py, |watch| Ok(job::populations(simulation, &times, |_| watch.control())))?;
        if let Ending::Failed(error) = series.ending {
            return Err(raised(error));
        }
        Ok((
            series.samples.into_iter().map(|sample| sample.population).collect(),
            sentences(&simulation.warnings()),
        ))
    }
}

fn note(event: Event, warnings: &mut Vec<String>) {
    match event {
        Event::Warning(warning) => warnings.push(warning.to_string()),
        Event::Setback(error) => warnings.push(error.to_string()),
        Event::Rescued(path) => warnings.push(format!("the pattern is saved in {}", path.display())),
        _ => {}
    }
}
