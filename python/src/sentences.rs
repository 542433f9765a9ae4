//! Tokenised sentences to train on.

use std::ops::Range;
use std::sync::Arc;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;

use crate::errors::exception;

/// What messages call the corpus.
const NAME: &str = "sentences";

#[pyclass(module = "phrasemark._native")]
pub(crate) struct Sentences(pub Arc<phrasemark::Sentences>);

#[pymethods]
impl Sentences {
    #[new]
    fn new() -> Self {
        Self(Arc::new(phrasemark::Sentences::new(NAME)))
    }

    /// Adds a sentence, with each of its phrases as a start and an end.
    fn push(&mut self, tokens: &Bound<PyAny>, phrases: &Bound<PyAny>) -> PyResult<()> {
        let number = self.0.len() + 1;
        let fault = |problem: &str| PyValueError::new_err(format!("{NAME}:{number}: {problem}"));
        let tokens: Vec<PyBackedStr> = tokens
            .extract()
            .map_err(|_| fault("the tokens are not a list of strings"))?;
        let phrases: Vec<[usize; 2]> = phrases
            .extract()
            .map_err(|_| fault("the phrases are not pairs of a start and an end, from 0"))?;
        let phrases: Vec<Range<usize>> = phrases.iter().map(|&[start, end]| start..end).collect();
        Arc::make_mut(&mut self.0)
            .push(&tokens, &phrases)
            .map_err(exception)
    }
}
