//! `data`.

use phrasemark_io::Result;
use phrasemark_suite::internal::{
    FileStatus, Place, fetch_datasets, list_datasets, verify_datasets,
};
use serde_json::json;

use crate::context::Context;

#[derive(clap::Subcommand)]
pub(crate) enum Data {
    /// Show each dataset, where it would come from, and its licence
    #[command(after_help = "Example:\n  phrasemark data list")]
    List,
    /// Put datasets in the cache, and print their files
    #[command(after_help = "Example:\n  phrasemark data fetch conll2003 wikigold")]
    Fetch(Names),
    /// Check the cached files against their digests
    #[command(after_help = "Example:\n  phrasemark data verify conll2003")]
    Verify(Names),
}

#[derive(clap::Args)]
pub(crate) struct Names {
    /// Datasets from `data list` [default: all]
    #[arg(value_name = "NAME")]
    names: Vec<String>,
}

impl Data {
    pub fn run(self, context: &Context) -> Result<()> {
        match self {
            Self::List => list(context),
            Self::Fetch(Names { names }) => fetch(&names, context),
            Self::Verify(Names { names }) => verify(&names, context),
        }
    }
}

fn list(context: &Context) -> Result<()> {
    let store = context.environment.store()?;
    let datasets = list_datasets(&store);
    let mut text = String::new();
    for dataset in &datasets {
        let (place, bytes) = match dataset.place {
            Place::Cache => ("cached", dataset.bytes),
            Place::Mirror => ("in the mirror", dataset.bytes),
            Place::Download => ("to download", dataset.download_bytes),
        };
        let megabytes = bytes as f64 / 1e6;
        text += &format!(
            "{:12}{megabytes:6.1} MB  {place:15}{}\n",
            dataset.name, dataset.about
        );
        text += &format!("{:38}Licence: {}\n", "", dataset.licence);
    }
    text += &format!("\nThe cache is {}\n", store.cache().display());
    context.print(&datasets, text)
}

fn fetch(names: &[String], context: &Context) -> Result<()> {
    let store = context.environment.store()?;
    let files: Vec<String> = fetch_datasets(names, &store, context.environment.observer())?
        .iter()
        .map(|file| file.display().to_string())
        .collect();
    context.print(&files, files.join("\n") + "\n")
}

fn verify(names: &[String], context: &Context) -> Result<()> {
    let store = context.environment.store()?;
    let verification = verify_datasets(names, &store)?;
    let mut records = Vec::new();
    let mut text = String::new();
    for file in &verification.files {
        let status = match file.status {
            FileStatus::Intact => "ok",
            FileStatus::Damaged => "DAMAGED",
            FileStatus::Absent => "absent",
        };
        records.push(json!({
            "dataset": file.dataset,
            "file": file.path.to_string_lossy(),
            "status": status.to_lowercase(),
        }));
        text += &format!("{status:8}{}\n", file.path.display());
    }
    // A failed check counts even if the reader of our output has gone.
    let printed = context.print(&records, text);
    verification.outcome.and(printed)
}
