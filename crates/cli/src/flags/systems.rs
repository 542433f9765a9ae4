//! The arguments that name the systems of a comparison.

use std::path::{Path, PathBuf};

use phrasemark_io::Result;
use phrasemark_suite::SystemRuns;
use phrasemark_table::Column;

/// A system as `[NAME=]FILE[,FILE...]` or `[NAME=]FOLDER`.
pub(crate) struct SystemArgument {
    pub name: Option<String>,
    pub paths: Vec<PathBuf>,
}

impl SystemArgument {
    /// A path that exists is taken whole, whatever signs it holds.
    pub fn parse(argument: &str) -> Self {
        let (name, list) = match argument.split_once('=') {
            Some((name, list)) if !Path::new(argument).exists() => (Some(name.to_owned()), list),
            _ => (None, argument),
        };
        let paths = match Path::new(list).exists() {
            true => vec![list.into()],
            false => list.split(',').map(PathBuf::from).collect(),
        };
        Self { name, paths }
    }

    fn file_name(&self) -> String {
        let first = &self.paths[0];
        first
            .file_name()
            .unwrap_or(first.as_os_str())
            .to_string_lossy()
            .into()
    }
}

/// The flags that `ner compare` and `classify compare` share.
#[derive(clap::Args)]
pub(crate) struct PredictionFlags {
    /// A file of predictions; or the seeds of one system, as a folder or as FILE,FILE. NAME= before it names it.
    /// The first is tested against each of the others
    #[arg(value_name = "PREDICTIONS", required = true)]
    systems: Vec<String>,
    /// The file of gold labels
    #[arg(long, value_name = "FILE")]
    pub gold: PathBuf,
    /// The column or JSON field of predictions [default: detected]
    #[arg(long, value_name = "COLUMN")]
    pub pred_column: Option<Column>,
    /// How many examples to show on which each system does better [default: 5]
    #[arg(long, value_name = "N")]
    pub examples: Option<usize>,
}

impl PredictionFlags {
    /// A system with no name takes its first file's, or that file's path if the names would clash.
    pub fn systems<T: From<PathBuf>>(&self) -> Result<Vec<SystemRuns<T>>> {
        let arguments: Vec<SystemArgument> = self
            .systems
            .iter()
            .map(|text| SystemArgument::parse(text))
            .collect();
        let mut systems: Vec<SystemRuns<T>> = Vec::new();
        for argument in &arguments {
            let namesakes = arguments
                .iter()
                .filter(|other| other.file_name() == argument.file_name());
            let mut name = match namesakes.count() {
                1 => argument.file_name(),
                _ => argument.paths[0].display().to_string(),
            };
            if systems.iter().any(|system| system.name == name) {
                name = format!("{name} ({})", systems.len() + 1);
            }
            systems.push(SystemRuns::of_files(
                argument.name.clone().unwrap_or(name),
                argument.paths.clone(),
            )?);
        }
        Ok(systems)
    }
}
