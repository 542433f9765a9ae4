//! Verdicts on any systems' predictions: which is better, or is the difference noise?

mod labels;
mod tags;

use std::path::{Path, PathBuf};

use phrasemark_io::internal::{excerpt, list_folder};
use phrasemark_io::{Error, Result};
use phrasemark_report::PredictionComparison;
use phrasemark_report::internal::{SystemAnswers, TestSet};

pub use self::labels::CompareLabels;
pub use self::tags::{CompareTags, TagsInput};

/// How many examples are kept each way, unless a request says otherwise.
const DEFAULT_EXAMPLES: usize = 5;

/// One system's predictions, from one run or from each of several seeds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SystemRuns<T> {
    /// The system's name.
    pub name: String,
    /// The predictions of each run.
    pub runs: Vec<T>,
}

impl<T> SystemRuns<T> {
    /// A system with these runs.
    pub fn new(name: impl Into<String>, runs: Vec<T>) -> Self {
        Self {
            name: name.into(),
            runs,
        }
    }
}

impl<T: From<PathBuf>> SystemRuns<T> {
    /// A system with a file for each run. A folder stands for its files, unless they are brat's.
    pub fn of_files(name: impl Into<String>, paths: Vec<PathBuf>) -> Result<Self> {
        let is_annotation =
            |file: &PathBuf| file.extension().is_some_and(|extension| extension == "ann");
        let mut runs = Vec::new();
        for path in paths {
            let files = if path.is_dir() {
                list_folder(&path)?
            } else {
                Vec::new()
            };
            if path.is_dir() && !files.iter().any(is_annotation) {
                runs.extend(files.into_iter().map(T::from));
            } else {
                runs.push(path.into());
            }
        }
        Ok(Self::new(name, runs))
    }
}

fn check_systems<T>(systems: &[SystemRuns<T>]) -> Result<()> {
    if systems.len() < 2 {
        return Err(Error::Settings(
            "a comparison needs the predictions of two systems or more".into(),
        ));
    }
    for (index, system) in systems.iter().enumerate() {
        let name = excerpt(&system.name);
        if system.runs.is_empty() {
            return Err(Error::Settings(format!(
                "the system {name} has no predictions; give a file for each run"
            )));
        }
        if system.name.is_empty()
            || systems[..index]
                .iter()
                .any(|other| other.name == system.name)
        {
            return Err(Error::Settings(format!(
                "each system needs a name of its own, and {name} is not; write NAME=FILE"
            )));
        }
    }
    Ok(())
}

/// `gold` names the test set in an error.
fn compare(
    set: &TestSet,
    gold: &Path,
    systems: &[SystemAnswers],
    examples: usize,
) -> Result<PredictionComparison> {
    if set.items.first().map(|item| item.unit) == set.items.last().map(|item| item.unit) {
        let problem = format!(
            "has fewer than two {}, so noise cannot be measured; give a larger test set",
            set.unit
        );
        return Err(Error::in_file(gold, problem));
    }
    Ok(set.compare(systems, examples))
}
