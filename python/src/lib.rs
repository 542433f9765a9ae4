//! `phrasemark._native`: what the Python package needs of Rust. The package's own modules are the interface.

mod call;
mod classifier;
mod errors;
mod keywords;
mod requests;
mod results;
mod sentences;
mod tagger;
mod vectors;
mod verdicts;

/// For the reason that the binary has it.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[pyo3::pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use super::{
        classifier::Classifier,
        results::Results,
        sentences::Sentences,
        tagger::Tagger,
        vectors::Vectors,
        verdicts::{compare_labels, compare_tags},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Runs a command line, and returns its exit code.
    #[pyfunction]
    fn main(py: Python, arguments: Vec<OsString>) -> i32 {
        py.detach(|| phrasemark::run(arguments)).into()
    }
}
