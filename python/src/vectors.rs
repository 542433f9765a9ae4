//! A table of vectors.

use std::path::PathBuf;

use phrasemark::vectors::Lookup;
use phrasemark::{Corpus, VectorModel, VectorsInput};
use pyo3::buffer::PyBuffer;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::call::{run, run_job};
use crate::errors::exception;
use crate::keywords::{Keywords, parse};
use crate::requests;
use crate::sentences::Sentences;

/// NumPy's name for the type of the values.
const FLOAT32: &str = if cfg!(target_endian = "little") {
    "<f4"
} else {
    ">f4"
};

/// The vectors that are scored.
#[derive(FromPyObject)]
pub(crate) enum Table<'py> {
    Memory(PyRef<'py, Vectors>),
    File(PathBuf),
}

impl Table<'_> {
    pub fn into_input(self) -> VectorsInput {
        match self {
            Self::Memory(vectors) => vectors.0.clone().into(),
            Self::File(path) => path.into(),
        }
    }
}

/// The text that is trained on.
#[derive(FromPyObject)]
enum Text<'py> {
    Sentences(PyRef<'py, Sentences>),
    Paths(Vec<PathBuf>),
}

#[pyclass(frozen, module = "phrasemark._native")]
pub(crate) struct Vectors(VectorModel);

#[pymethods]
impl Vectors {
    #[new]
    fn new(py: Python, words: Vec<String>, dim: usize, matrix: PyBuffer<f32>) -> PyResult<Self> {
        let values = matrix.to_vec(py)?;
        let vectors = py
            .detach(|| phrasemark::Vectors::new(words, dim, values))
            .map_err(exception)?;
        Ok(Self(VectorModel::new(vectors)))
    }

    #[staticmethod]
    fn train(watch: &Bound<PyAny>, text: Text, options: &Bound<PyDict>) -> PyResult<Self> {
        let corpus = match text {
            Text::Sentences(sentences) => Corpus::from_sentences(sentences.0.clone()),
            Text::Paths(paths) => Corpus::from_paths(paths),
        };
        let keywords = Keywords::new(options)?;
        let environment = requests::environment(&keywords)?;
        let request = requests::train_vectors(corpus, &keywords)?;
        keywords.finish("train")?;
        let trained = run(watch, environment, move |environment| {
            request.run(environment)
        })?;
        Ok(Self(trained.model))
    }

    #[staticmethod]
    fn load(watch: &Bound<PyAny>, path: PathBuf) -> PyResult<Self> {
        let model = run_job(watch, "read the vectors", move || VectorModel::read(&path))?;
        Ok(Self(model))
    }

    fn save(&self, watch: &Bound<PyAny>, path: PathBuf, format: Option<&str>) -> PyResult<()> {
        let format = format.map(|name| parse("format", name)).transpose()?;
        let model = self.0.clone();
        run_job(watch, "write the vectors", move || {
            model.save(&path, format)
        })?;
        Ok(())
    }

    fn words(&self) -> Vec<&str> {
        self.0.vectors.words().collect()
    }

    fn vector(&self, word: &str) -> Option<Vec<f32>> {
        Lookup::new(&self.0.vectors).vector(word).map(Into::into)
    }

    /// NumPy's array keeps this object alive, and nothing ever changes or moves the values.
    #[getter]
    fn __array_interface__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        const READ_ONLY: bool = true;
        let vectors = &self.0.vectors;
        let address = vectors.values().as_ptr().expose_provenance();
        let interface = PyDict::new(py);
        interface.set_item("version", 3)?;
        interface.set_item("typestr", FLOAT32)?;
        interface.set_item("shape", (vectors.len(), vectors.dim()))?;
        interface.set_item("data", (address, READ_ONLY))?;
        Ok(interface)
    }
}
