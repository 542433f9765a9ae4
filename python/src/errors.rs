//! Our errors as Python's own exceptions.

use phrasemark::Error;
use pyo3::PyErr;
use pyo3::exceptions::{
    PyArithmeticError, PyFileNotFoundError, PyOSError, PyRuntimeError, PyValueError,
};

pub(crate) fn exception(error: Error) -> PyErr {
    let message = error.to_string();
    match error {
        // Given the system's number, `OSError` becomes the subclass for it.
        Error::Io { source, .. } => match source.raw_os_error() {
            Some(number) => PyOSError::new_err((number, message)),
            None => PyOSError::new_err(message),
        },
        Error::Unavailable(_) => PyFileNotFoundError::new_err(message),
        Error::Input { .. } | Error::Unsuited { .. } | Error::Settings(_) => {
            PyValueError::new_err(message)
        }
        Error::Diverged(_) => PyArithmeticError::new_err(message),
        _ => PyRuntimeError::new_err(message),
    }
}
