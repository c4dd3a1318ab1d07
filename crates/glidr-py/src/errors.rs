//! The library's errors as Python's exceptions.

use std::error::Error as _;
use std::io;

use glidr::{Choice, Error, ErrorKind};
use pyo3::exceptions::{PyMemoryError, PyOSError, PyRuntimeError, PyValueError};
use pyo3::{PyErr, import_exception};

import_exception!(glidr._errors, MissingFileError);
import_exception!(glidr._errors, RefusedFileError);

pub fn raised(error: Error) -> PyErr {
    let message = error.worded(as_keyword);
    match error.kind() {
        ErrorKind::OutOfMemory => PyMemoryError::new_err(message),
        ErrorKind::Device => PyRuntimeError::new_err(message),
        ErrorKind::Io => file_error(&error).unwrap_or_else(|| PyOSError::new_err(message)),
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
    if error.is_unknown_rule() {
        return PyValueError::new_err(format!("{error}, or name its folder with rules_dir"));
    }
    if error.kind() == ErrorKind::Io {
        // An input that cannot be read is bad input like any other.
        return file_error(&error).unwrap_or_else(|| PyValueError::new_err(error.to_string()));
    }
    raised(error)
}

/// The exception for a file that is missing or refused, which is both an OSError and a ValueError.
fn file_error(error: &Error) -> Option<PyErr> {
    match error.source()?.downcast_ref::<io::Error>()?.kind() {
        io::ErrorKind::NotFound => Some(MissingFileError::new_err(error.to_string())),
        io::ErrorKind::PermissionDenied => Some(RefusedFileError::new_err(error.to_string())),
        _ => None,
    }
}
