//! Reads a call's keyword arguments as the values of a request's fields.

use std::fmt::Display;
use std::path::PathBuf;
use std::str::FromStr;

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyList, PyString, PyTuple};

/// The keywords that have not been read yet. Each method removes the one that it reads.
pub(crate) struct Keywords<'py>(Bound<'py, PyDict>);

impl<'py> Keywords<'py> {
    pub fn new(options: &Bound<'py, PyDict>) -> PyResult<Self> {
        Ok(Self(options.copy()?))
    }

    /// A number, or a string that names a value such as a model.
    pub fn value<T: FromStr<Err: Display>>(&self, name: &str) -> PyResult<Option<T>> {
        match self.take(name)? {
            Some(value) => Ok(Some(parse(name, &text_of(name, &value)?)?)),
            None => Ok(None),
        }
    }

    /// Replaces a field's default with the keyword's value, if it was given.
    pub fn fill<T: FromStr<Err: Display>>(&self, name: &str, field: &mut T) -> PyResult<()> {
        if let Some(value) = self.value(name)? {
            *field = value;
        }
        Ok(())
    }

    /// One value, or a list of them.
    pub fn values<T: FromStr<Err: Display>>(&self, name: &str) -> PyResult<Vec<T>> {
        let items = self.take_items(name)?;
        items
            .iter()
            .map(|item| parse(name, &text_of(name, item)?))
            .collect()
    }

    /// A list of names, in which a string may also hold several with commas between them.
    pub fn names<T: FromStr<Err: Display>>(&self, name: &str) -> PyResult<Vec<T>> {
        let lists: Vec<String> = self.values(name)?;
        let names = lists.iter().flat_map(|list| list.split(','));
        names.map(|item| parse(name, item)).collect()
    }

    pub fn switch(&self, name: &str) -> PyResult<bool> {
        match self.take(name)? {
            Some(value) => value
                .extract()
                .map_err(|_| wrong_type(name, "True or False", &value)),
            None => Ok(false),
        }
    }

    pub fn path(&self, name: &str) -> PyResult<Option<PathBuf>> {
        self.take(name)?
            .map(|value| path_of(name, &value))
            .transpose()
    }

    /// One path, or a list of them.
    pub fn paths(&self, name: &str) -> PyResult<Vec<PathBuf>> {
        let items = self.take_items(name)?;
        items.iter().map(|item| path_of(name, item)).collect()
    }

    /// An error if a keyword is left, and so does not apply to `call`.
    pub fn finish(self, call: &str) -> PyResult<()> {
        match self.0.keys().iter().next() {
            Some(name) => Err(PyValueError::new_err(format!(
                "{name} does not apply to {call}"
            ))),
            None => Ok(()),
        }
    }

    fn take(&self, name: &str) -> PyResult<Option<Bound<'py, PyAny>>> {
        let value = self.0.get_item(name)?;
        if value.is_some() {
            self.0.del_item(name)?;
        }
        Ok(value)
    }

    fn take_items(&self, name: &str) -> PyResult<Vec<Bound<'py, PyAny>>> {
        match self.take(name)? {
            Some(value)
                if value.is_instance_of::<PyList>() || value.is_instance_of::<PyTuple>() =>
            {
                value.try_iter()?.collect()
            }
            Some(value) => Ok(vec![value]),
            None => Ok(Vec::new()),
        }
    }
}

/// Parses the value of the argument `name`.
pub(crate) fn parse<T: FromStr<Err: Display>>(name: &str, text: &str) -> PyResult<T> {
    text.parse()
        .map_err(|why| PyValueError::new_err(format!("{name} cannot be {text:?}: {why}")))
}

/// The text of a string, a path or a number. NumPy's scalars count as numbers.
fn text_of(name: &str, value: &Bound<PyAny>) -> PyResult<String> {
    let is_number = value.hasattr("__float__")? && !value.is_instance_of::<PyBool>();
    if is_number || value.is_instance_of::<PyString>() {
        return value.str()?.extract();
    }
    match value.extract::<PathBuf>() {
        Ok(path) => Ok(path.to_string_lossy().into()),
        Err(_) => Err(wrong_type(name, "a string or a number", value)),
    }
}

fn path_of(name: &str, value: &Bound<PyAny>) -> PyResult<PathBuf> {
    value.extract().map_err(|_| {
        let kind = type_name(value);
        PyTypeError::new_err(format!(
            "{name} takes a file's path, not a {kind}; save the data, and pass its path"
        ))
    })
}

fn wrong_type(name: &str, wanted: &str, value: &Bound<PyAny>) -> PyErr {
    PyTypeError::new_err(format!("{name} takes {wanted}, not a {}", type_name(value)))
}

fn type_name(value: &Bound<PyAny>) -> String {
    match value.get_type().name() {
        Ok(name) => name.to_string(),
        Err(_) => "value of this type".into(),
    }
}
