//! `cache`.

use phrasemark_io::Result;
use phrasemark_suite::Store;
use phrasemark_suite::internal::{Clearing, Usage, cache_usage, clear_cache};
use serde_json::json;

use crate::context::Context;

#[derive(clap::Subcommand)]
pub(crate) enum Cache {
    /// Show where the cache is, and what each part of it takes
    #[command(alias = "info", after_help = "Example:\n  phrasemark cache list")]
    List,
    /// Remove every finished step
    #[command(after_help = "Example:\n  phrasemark cache clear --data")]
    Clear {
        /// Remove the downloaded datasets too
        #[arg(long)]
        data: bool,
    },
}

impl Cache {
    pub fn run(self, context: &Context) -> Result<()> {
        let store = context.environment.store()?;
        match self {
            Self::List => print_usage(&cache_usage(&store), "are in", &store, context),
            Self::Clear { data } => {
                let clearing = if data {
                    Clearing::StepsAndData
                } else {
                    Clearing::Steps
                };
                let removed = clear_cache(&store, clearing)?;
                print_usage(&removed, "were removed from", &store, context)
            }
        }
    }
}

/// Prints a line for each part, and then "TOTAL `verb` FOLDER".
fn print_usage(parts: &[Usage], verb: &str, store: &Store, context: &Context) -> Result<()> {
    let mut text = String::new();
    for usage in parts {
        let megabytes = usage.bytes as f64 / 1e6;
        text += &format!("{:18}{:6} {megabytes:10.1} MB\n", usage.part, usage.entries);
    }
    let bytes: u64 = parts.iter().map(|usage| usage.bytes).sum();
    let folder = store.cache().to_string_lossy();
    text += &format!("{:.1} MB {verb} {folder}\n", bytes as f64 / 1e6);
    let fields = json!({ "folder": folder, "bytes": bytes, "parts": parts });
    context.print(&fields, text)
}
