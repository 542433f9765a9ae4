//! `data`.

use phrasemark_io::{Error, Result};
use phrasemark_suite::{Dataset, Place, Store};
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

impl Names {
    fn choose<'a>(&self, store: &'a Store) -> Result<Vec<&'a Dataset>> {
        if self.names.is_empty() {
            return Ok(store.manifest().datasets().iter().collect());
        }
        self.names
            .iter()
            .map(|name| store.manifest().dataset(name))
            .collect()
    }
}

impl Data {
    pub fn run(self, context: &Context) -> Result<()> {
        let store = context.store()?;
        match self {
            Self::List => list(&store, context),
            Self::Fetch(names) => {
                let sets = names.choose(&store)?;
                store.announce_downloads(sets.iter().copied());
                let files = sets
                    .into_iter()
                    .map(|set| store.fetch(set, &*context.observer))
                    .collect::<Result<Vec<_>>>()?;
                let files: Vec<String> = files
                    .concat()
                    .iter()
                    .map(|file| file.display().to_string())
                    .collect();
                context.print(&files, files.join("\n") + "\n")
            }
            Self::Verify(names) => verify(&store, &names, context),
        }
    }
}

fn list(store: &Store, context: &Context) -> Result<()> {
    let (mut records, mut text) = (Vec::new(), String::new());
    for set in store.manifest().datasets() {
        let (
            Dataset {
                name,
                about,
                licence,
                credit,
                ..
            },
            place,
        ) = (set, store.place(set));
        records.push(json!({ "name": name, "about": about, "bytes": set.bytes(), "download_bytes": set.download_bytes(), "place": place, "licence": licence, "credit": credit }));
        let bytes = if place == Place::Download {
            set.download_bytes()
        } else {
            set.bytes()
        };
        let place = match place {
            Place::Cache => "cached",
            Place::Mirror => "in the mirror",
            Place::Download => "to download",
        };
        text += &format!(
            "{name:12}{:6.1} MB  {place:15}{about}\n{:38}Licence: {licence}\n",
            bytes as f64 / 1e6,
            ""
        );
    }
    context.print(
        &records,
        format!("{text}\nThe cache is {}\n", store.cache().display()),
    )
}

fn verify(store: &Store, names: &Names, context: &Context) -> Result<()> {
    let (mut records, mut text) = (Vec::new(), String::new());
    let (mut failed, mut checked) = (0, 0);
    for set in names.choose(store)? {
        for (file, whole) in store.verify(set) {
            let status = whole.map_or("absent", |whole| if whole { "ok" } else { "DAMAGED" });
            // Asking for a dataset by name asks that it be there.
            failed += usize::from(!whole.unwrap_or(names.names.is_empty()));
            checked += usize::from(whole.is_some());
            records
                .push(json!({ "dataset": set.name, "file": file.to_string_lossy(), "status": status.to_lowercase() }));
            text += &format!("{status:8}{}\n", file.display());
        }
    }
    let printed = context.print(&records, text);
    match (failed, checked) {
        (0, 0) => Err(Error::in_file(
            store.cache(),
            "holds no data to verify; run `phrasemark data fetch`",
        )),
        (0, _) => printed,
        _ => Err(Error::in_file(
            store.cache(),
            format!("{failed} files are damaged or absent; run `phrasemark data fetch`"),
        )),
    }
}
