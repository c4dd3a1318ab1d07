//! The library's errors as Python's exceptions.

use std::io;

use glidr::{Choice, Error, Problem};
use pyo3::PyErr;
use pyo3::exceptions::{
    PyFileNotFoundError, PyMemoryError, PyOSError, PyPermissionError, PyRuntimeError, PyValueError,
};

pub fn raised(error: Error) -> PyErr {
    let message = error.worded(as_keyword);
    match error.problem() {
        Problem::OverMemoryLimit { .. } | Problem::MachineMemory(_) => PyMemoryError::new_err(message),
        Problem::Device { .. } => PyRuntimeError::new_err(message),
        Problem::PictureExtension(_) => PyValueError::new_err(message + "; use picture() or animation()"),
        Problem::Io { source, .. } => match source.kind() {
            io::ErrorKind::NotFound => PyFileNotFoundError::new_err(message),
            io::ErrorKind::PermissionDenied => PyPermissionError::new_err(message),
            _ => PyOSError::new_err(message),
        },
        _ => PyValueError::new_err(message),
    }
}

fn as_keyword(choice: &Choice) -> String {
    match choice {
        Choice::Format(key) => format!("input_format={key:?}"),
        Choice::Alive(symbol) => format!("alive={symbol:?}"),
    }
}

/// For a call that reads an input and has the argument `rules_dir`.
pub fn raised_by_input(error: Error) -> PyErr {
    match error.problem() {
        Problem::UnknownRule { .. } => {
            PyValueError::new_err(format!("{error}, or name its folder with rules_dir"))
        }
        _ => raised(error),
    }
}
