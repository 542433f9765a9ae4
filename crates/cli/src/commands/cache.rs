//! `cache`.

use phrasemark_io::Result;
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
        let store = context.store()?;
        let (parts, verb) = match self {
            Self::List => (store.usage(), "are in"),
            Self::Clear { data } => (store.clear(data)?, "were removed from"),
        };
        let (bytes, folder) = (
            parts.iter().map(|part| part.bytes).sum::<u64>(),
            store.cache().to_string_lossy(),
        );
        let lines: String = parts
            .iter()
            .map(|part| {
                format!(
                    "{:18}{:6} {:10.1} MB\n",
                    part.part,
                    part.entries,
                    part.bytes as f64 / 1e6
                )
            })
            .collect();
        context.print(
            &json!({ "folder": folder, "bytes": bytes, "parts": parts }),
            format!("{lines}{:.1} MB {verb} {folder}\n", bytes as f64 / 1e6),
        )
    }
}
