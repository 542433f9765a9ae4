//! Verdicts on predictions. Each comes back as its JSON and its text.

use std::path::PathBuf;

use phrasemark::report::PredictionComparison;
use phrasemark::{CompareLabels, CompareTags, SystemRuns, TagsInput, TextsInput};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::call::run;
use crate::classifier::{Rows, labelled_texts};
use crate::keywords::Keywords;
use crate::requests;
use crate::tagger::Labels;

/// Labels of texts from Python.
#[derive(FromPyObject)]
pub(crate) enum Answers {
    File(PathBuf),
    Memory(Rows),
}

fn texts_input(name: &str, answers: Answers) -> TextsInput {
    match answers {
        Answers::File(path) => path.into(),
        Answers::Memory(rows) => labelled_texts(name, rows).into(),
    }
}

fn tags_input(name: &str, labels: Labels) -> TagsInput {
    match labels {
        Labels::File(path) => path.into(),
        Labels::Records(lines) => TagsInput::Content {
            name: name.into(),
            bytes: lines.to_vec(),
        },
    }
}

/// Messages call a run in memory by its system's name.
fn system_runs<R, T>(
    systems: Vec<(String, Vec<R>)>,
    input: fn(&str, R) -> T,
) -> Vec<SystemRuns<T>> {
    let to_system = |(name, runs): (String, Vec<R>)| {
        let runs = runs.into_iter().map(|run| input(&name, run)).collect();
        SystemRuns::new(name, runs)
    };
    systems.into_iter().map(to_system).collect()
}

fn json_and_text(comparison: PredictionComparison) -> (String, String) {
    (
        serde_json::json!(comparison).to_string(),
        comparison.to_string(),
    )
}

#[pyfunction]
pub(crate) fn compare_labels(
    watch: &Bound<PyAny>,
    gold: Answers,
    systems: Vec<(String, Vec<Answers>)>,
    options: &Bound<PyDict>,
) -> PyResult<(String, String)> {
    let keywords = Keywords::new(options)?;
    let environment = requests::environment(&keywords)?;
    let mut request =
        CompareLabels::new(texts_input("gold", gold), system_runs(systems, texts_input));
    request.reading = requests::text_reading(&keywords)?;
    request.reading.predicted_column = keywords.value("pred_column")?;
    request.none_label = keywords.value("none_label")?;
    keywords.fill("examples", &mut request.examples)?;
    keywords.finish("compare_labels")?;
    run(watch, environment, move |environment| {
        request.run(environment)
    })
    .map(json_and_text)
}

#[pyfunction]
pub(crate) fn compare_tags(
    watch: &Bound<PyAny>,
    gold: Labels,
    systems: Vec<(String, Vec<Labels>)>,
    options: &Bound<PyDict>,
) -> PyResult<(String, String)> {
    let keywords = Keywords::new(options)?;
    let environment = requests::environment(&keywords)?;
    let mut request = CompareTags::new(tags_input("gold", gold), system_runs(systems, tags_input));
    request.columns = requests::label_columns_with_text(&keywords)?;
    request.columns.predicted = keywords.value("pred_column")?;
    request.by_sentence = keywords.switch("by_sentence")?;
    keywords.fill("examples", &mut request.examples)?;
    keywords.finish("compare_tags")?;
    run(watch, environment, move |environment| {
        request.run(environment)
    })
    .map(json_and_text)
}
