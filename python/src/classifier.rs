//! A trained classifier.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;

use phrasemark::io::AtomicFile;
use phrasemark::io::internal::Context;
use phrasemark::texts::{Example, LabelledTexts};
use phrasemark::{ClassWeights, ClassifierInfo, Prediction, TrainClassifier, read_classifier};
use phrasemark_suite::internal::with_threshold;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::PyDict;

use crate::call::{run, run_job};
use crate::errors::exception;
use crate::keywords::{Keywords, parse};
use crate::requests;
use crate::vectors::Table;

/// The rows that are labelled between two looks for Ctrl-C.
const BATCH_ROWS: usize = 1024;

/// The texts and the labels of each row.
pub(crate) type Rows = Vec<(Vec<String>, Vec<String>)>;

/// Messages call the rows by the `name` of their argument.
pub(crate) fn labelled_texts(name: &str, rows: Rows) -> LabelledTexts {
    let examples = rows
        .into_iter()
        .map(|(texts, labels)| Example::new(texts, labels));
    LabelledTexts::new(name, examples.collect())
}

#[derive(FromPyObject)]
enum Weights {
    Named(String),
    Given(BTreeMap<String, f64>),
}

/// What a classifier is trained from. Python gives it as a dict.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct TrainingData<'py> {
    rows: Rows,
    dev: Option<Rows>,
    vectors: Vec<Table<'py>>,
    class_weight: Option<Weights>,
}

#[pyclass(frozen, module = "phrasemark._native")]
pub(crate) struct Classifier(phrasemark::Classifier);

fn value_error(error: impl ToString) -> PyErr {
    PyValueError::new_err(error.to_string())
}

/// Calls `visit` with each row's prediction, on the caller's thread and without the GIL.
fn for_each_prediction(
    py: Python,
    classifier: &phrasemark::Classifier,
    rows: &[Vec<PyBackedStr>],
    mut visit: impl FnMut(Prediction) + Send,
) -> PyResult<()> {
    for batch in rows.chunks(BATCH_ROWS) {
        py.detach(|| {
            batch
                .iter()
                .try_for_each(|texts| classifier.predict_texts(texts).map(&mut visit))
        })
        .map_err(value_error)?;
        py.check_signals()?;
    }
    Ok(())
}

#[pymethods]
impl Classifier {
    #[staticmethod]
    fn train(watch: &Bound<PyAny>, data: TrainingData, options: &Bound<PyDict>) -> PyResult<Self> {
        let keywords = Keywords::new(options)?;
        let environment = requests::environment(&keywords)?;
        let mut request = TrainClassifier::new(labelled_texts("X", data.rows));
        request.dev = data.dev.map(|rows| labelled_texts("dev", rows).into());
        request.vectors = data.vectors.into_iter().map(Table::into_input).collect();
        keywords.fill("seed", &mut request.seed)?;
        let settings = &mut request.settings;
        settings.class_weights = match data.class_weight {
            None => ClassWeights::None,
            Some(Weights::Named(name)) => parse("class_weight", &name)?,
            Some(Weights::Given(weights)) => ClassWeights::Given(weights),
        };
        settings.cost = keywords.value("cost")?;
        settings.base = !keywords.switch("no_base")?;
        settings.multi_label = keywords.switch("multi_label")?;
        keywords.fill("max_megabytes", &mut settings.max_megabytes)?;
        keywords.finish("Classifier.fit")?;
        let trained = run(watch, environment, move |environment| {
            request.run(environment)
        })?;
        Ok(Self(trained.classifier))
    }

    #[staticmethod]
    fn load(watch: &Bound<PyAny>, path: PathBuf) -> PyResult<Self> {
        run_job(watch, "read the classifier", move || read_classifier(&path)).map(Self)
    }

    #[staticmethod]
    fn from_bytes(py: Python, bytes: &[u8]) -> PyResult<Self> {
        py.detach(|| phrasemark::Classifier::from_bytes(bytes))
            .map(Self)
            .map_err(value_error)
    }

    fn to_bytes(&self, py: Python) -> Vec<u8> {
        py.detach(|| self.0.to_bytes())
    }

    fn save(&self, watch: &Bound<PyAny>, path: PathBuf) -> PyResult<()> {
        let classifier = self.0.clone();
        run_job(watch, "write the classifier", move || {
            let mut file = AtomicFile::create(&path)?;
            file.write_all(&classifier.to_bytes())
                .context("write it", &path)?;
            file.commit()
        })
    }

    fn labels(&self) -> Vec<String> {
        self.0.labels().into()
    }

    fn is_multi_label(&self) -> bool {
        self.0.is_multi_label()
    }

    fn info_json(&self) -> String {
        serde_json::json!(ClassifierInfo::of(&self.0)).to_string()
    }

    /// Each row's score for each label, as the bytes of a matrix of `float32`.
    fn scores(&self, py: Python, rows: Vec<Vec<PyBackedStr>>) -> PyResult<Vec<u8>> {
        let mut bytes = Vec::new();
        for_each_prediction(py, &self.0, &rows, |prediction| {
            bytes.extend(
                prediction
                    .scores()
                    .iter()
                    .flat_map(|score| score.to_ne_bytes()),
            );
        })?;
        Ok(bytes)
    }

    /// The labels that each row is given, as their indexes with their scores.
    fn given(
        &self,
        py: Python,
        rows: Vec<Vec<PyBackedStr>>,
        threshold: Option<f64>,
    ) -> PyResult<Vec<Vec<(usize, f64)>>> {
        let classifier = with_threshold(self.0.clone(), threshold).map_err(exception)?;
        let index_of = |label: &str| {
            classifier
                .labels()
                .partition_point(|other| other.as_str() < label)
        };
        let mut given = Vec::with_capacity(rows.len());
        for_each_prediction(py, &classifier, &rows, |prediction| {
            given.push(
                prediction
                    .labels()
                    .iter()
                    .map(|found| (index_of(found.label), found.score))
                    .collect(),
            );
        })?;
        Ok(given)
    }

    fn explain(&self, py: Python, texts: Vec<String>) -> PyResult<Vec<(String, f64)>> {
        let words = py.detach(|| self.0.explain(&texts)).map_err(value_error)?;
        Ok(words
            .into_iter()
            .map(|word| (word.word, word.weight))
            .collect())
    }
}
