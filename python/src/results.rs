//! A run's results.

use std::path::PathBuf;

use phrasemark::System;
use phrasemark::report::{headline, write_report};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::call::run;
use crate::errors::exception;
use crate::keywords::{Keywords, parse};
use crate::requests;
use crate::vectors::Table;

#[pyclass(frozen, module = "phrasemark._native")]
pub(crate) struct Results(phrasemark::Results);

#[pymethods]
impl Results {
    #[staticmethod]
    fn evaluate(
        watch: &Bound<PyAny>,
        table: Table,
        task: &str,
        options: &Bound<PyDict>,
    ) -> PyResult<Self> {
        let keywords = Keywords::new(options)?;
        let environment = requests::environment(&keywords)?;
        let request = requests::evaluate(table.into_input(), parse("task", task)?, &keywords)?;
        keywords.finish(&format!("the task {task}"))?;
        let scores = run(watch, environment, move |environment| {
            request.run(environment)
        })?;
        Ok(Self(scores.results))
    }

    /// `systems` maps each name to a table for each seed.
    #[staticmethod]
    fn compare(
        watch: &Bound<PyAny>,
        systems: &Bound<PyDict>,
        options: &Bound<PyDict>,
    ) -> PyResult<Self> {
        let mut named = Vec::new();
        for (name, tables) in systems {
            let tables: Vec<Table> = tables.extract()?;
            let seeds = tables.into_iter().map(Table::into_input).collect();
            named.push(System::of_seeds(Some(name.extract()?), seeds));
        }
        let keywords = Keywords::new(options)?;
        let environment = requests::environment(&keywords)?;
        let request = requests::compare(named, &keywords)?;
        keywords.finish("compare")?;
        let scores = run(watch, environment, move |environment| {
            request.run(environment)
        })?;
        Ok(Self(scores.results))
    }

    #[staticmethod]
    fn load(py: Python, path: PathBuf) -> PyResult<Self> {
        py.detach(|| phrasemark::Results::read(&path))
            .map(Self)
            .map_err(exception)
    }

    fn save(&self, py: Python, folder: PathBuf) -> PyResult<()> {
        py.detach(|| write_report(&self.0, &folder))
            .map_err(exception)
    }

    fn json(&self) -> PyResult<String> {
        self.0.to_json().map_err(exception)
    }

    fn verdicts_json(&self) -> String {
        serde_json::json!(self.0.verdicts()).to_string()
    }

    fn headline(&self) -> String {
        headline(&self.0)
    }
}
