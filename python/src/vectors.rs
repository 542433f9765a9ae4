//! A table of vectors.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

use phrasemark_cli::hosted::{Bundle, Call};
use phrasemark_vectors::{Format, Lookup};
use pyo3::buffer::PyBuffer;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::call::run;
use crate::errors::exception;

#[pyclass(frozen, module = "phrasemark._native")]
pub(crate) struct Vectors(Arc<Bundle>);

#[pymethods]
impl Vectors {
    #[new]
    fn new(py: Python, words: Vec<String>, dim: usize, matrix: PyBuffer<f32>) -> PyResult<Self> {
        let values = matrix.to_vec(py)?;
        let vectors = py
            .detach(|| phrasemark_vectors::Vectors::new(words, dim, values))
            .map_err(exception)?;
        Ok(Self(Arc::new(Bundle {
            vectors,
            lexicon: None,
        })))
    }

    #[staticmethod]
    fn train(watch: &Bound<PyAny>, flags: Vec<OsString>) -> PyResult<Self> {
        Ok(Self(run(watch, flags, Call::train)?.into()))
    }

    #[staticmethod]
    fn load(watch: &Bound<PyAny>, path: PathBuf) -> PyResult<Self> {
        let read = move |call: Call| {
            call.run("read the vectors", |_, _| {
                Bundle::found_at(&path, phrasemark_vectors::Vectors::read(&path)?)
            })
        };
        Ok(Self(run(watch, Vec::new(), read)?.into()))
    }

    fn save(&self, watch: &Bound<PyAny>, path: PathBuf, format: Option<&str>) -> PyResult<()> {
        let (bundle, format) = (
            self.0.clone(),
            format
                .map(str::parse::<Format>)
                .transpose()
                .map_err(PyValueError::new_err)?,
        );
        run(watch, Vec::new(), move |call| {
            call.run("write the vectors", |_, _| {
                bundle.save_as(&path, format).map(drop)
            })
        })
    }

    fn words(&self) -> Vec<&str> {
        self.0.vectors.words().collect()
    }

    fn has_subwords(&self) -> bool {
        self.0.vectors.has_subwords()
    }

    fn vector(&self, word: &str) -> Option<Vec<f32>> {
        Lookup::new(&self.0.vectors).vector(word).map(Into::into)
    }

    /// NumPy's array keeps this object alive, and nothing ever changes or moves the values.
    #[getter]
    fn __array_interface__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let (vectors, interface, is_read_only) = (&self.0.vectors, PyDict::new(py), true);
        interface.set_item("version", 3)?;
        interface.set_item(
            "typestr",
            if cfg!(target_endian = "little") {
                "<f4"
            } else {
                ">f4"
            },
        )?;
        interface.set_item("shape", (vectors.len(), vectors.dim()))?;
        interface.set_item(
            "data",
            (vectors.values().as_ptr().expose_provenance(), is_read_only),
        )?;
        Ok(interface)
    }
}
