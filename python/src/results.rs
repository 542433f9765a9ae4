//! A run's results.

use std::ffi::OsString;
use std::path::PathBuf;

use phrasemark_cli::hosted::Call;
use phrasemark_report::{headline, write_report};
use phrasemark_suite::System;
use pyo3::prelude::*;

use crate::call::run;
use crate::errors::exception;

#[pyclass(frozen, module = "phrasemark._native")]
pub(crate) struct Results(phrasemark_report::Results);

#[pymethods]
impl Results {
    #[staticmethod]
    fn evaluate(watch: &Bound<PyAny>, flags: Vec<OsString>) -> PyResult<Self> {
        run(watch, flags, Call::evaluate).map(Self)
    }

    #[staticmethod]
    fn compare(
        watch: &Bound<PyAny>,
        flags: Vec<OsString>,
        systems: Vec<(String, Vec<PathBuf>)>,
    ) -> PyResult<Self> {
        let systems = Vec::from_iter(
            systems
                .into_iter()
                .map(|(name, files)| System::new(Some(name), files)),
        );
        run(watch, flags, move |call| call.compare(&systems)).map(Self)
    }

    #[staticmethod]
    fn load(py: Python, path: PathBuf) -> PyResult<Self> {
        py.detach(|| phrasemark_report::Results::read(&path))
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
