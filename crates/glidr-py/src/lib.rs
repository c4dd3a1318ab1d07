//! `glidr._native`: the library, call for call. python/glidr makes the public package of it.

mod pattern;
mod search;

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use glidr::{Destination, ErrorKind, Options};
use pyo3::exceptions::{PyMemoryError, PyOSError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;

/// How long a call goes without looking for Ctrl-C.
const SLICE: Duration = Duration::from_millis(50);

fn raised(error: glidr::Error) -> PyErr {
    match error.kind() {
        ErrorKind::OutOfMemory => PyMemoryError::new_err(error.to_string()),
        ErrorKind::Io => PyOSError::new_err(error.to_string()),
        ErrorKind::Device => PyRuntimeError::new_err(error.to_string()),
        _ => PyValueError::new_err(error.to_string()),
    }
}

fn options(engine: &str, threads: Option<usize>, memory: Option<usize>) -> PyResult<Options> {
    let options = Options::new().engine(engine.parse().map_err(raised)?);
    Ok(memory.into_iter().fold(threads.into_iter().fold(options, Options::threads), Options::memory))
}

/// Works without the GIL. `work` is given a function to call often, which says no after Ctrl-C.
fn watched<T: Send>(
    py: Python,
    work: impl FnOnce(&mut dyn FnMut() -> bool) -> Result<T, glidr::Error> + Send,
) -> PyResult<T> {
    let (mut signals, mut last_look) = (Ok(()), Instant::now());
    let outcome = py.detach(|| {
        work(&mut || {
            if signals.is_ok() && last_look.elapsed() >= SLICE {
                (signals, last_look) = (Python::attach(|py| py.check_signals()), Instant::now());
            }
            signals.is_ok()
        })
    });
    signals.and(outcome.map_err(raised))
}

/// For work that cannot stop: after Ctrl-C it is left to end on a thread of its own.
fn abandonable<T: Send + 'static>(py: Python, work: impl FnOnce() -> T + Send + 'static) -> PyResult<T> {
    let (sender, receiver) = channel();
    std::thread::Builder::new().spawn(move || sender.send(work()).is_ok())?;
    py.detach(move || {
        loop {
            match receiver.recv_timeout(SLICE) {
                Ok(result) => return Ok(result),
                Err(RecvTimeoutError::Timeout) => Python::attach(|py| py.check_signals())?,
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(PyRuntimeError::new_err("glidr's thread has failed"));
                }
            }
        }
    })
}

/// Writes a file whole or not at all.
#[pyfunction]
fn write(py: Python, path: PathBuf, contents: &[u8]) -> PyResult<()> {
    py.detach(|| Destination::new(path)?.save(contents)).map_err(raised)
}

#[pyfunction]
fn command(py: Python, arguments: Vec<OsString>) -> u8 {
    py.detach(|| glidr_cli::main(arguments))
}

#[pymodule(name = "_native")]
fn native(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<pattern::Pattern>()?;
    module.add_class::<search::Census>()?;
    module.add_class::<search::Search>()?;
    module.add_function(wrap_pyfunction!(write, module)?)?;
    module.add_function(wrap_pyfunction!(command, module)?)
}
