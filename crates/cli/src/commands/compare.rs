//! `compare`.

use std::path::{Path, PathBuf};
use std::time::Instant;

use phrasemark_io::{Error, Result, list_folder};
use phrasemark_report::{Results, Task};
use phrasemark_suite::{Profile, Suite, System};

use super::change;
use super::output::check_report;
use super::report::publish;
use super::sets::OwnSets;
use crate::bundle::Bundle;
use crate::context::Context;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  phrasemark compare mine.vec glove.6B.zip/glove.6B.100d.txt --shared-vocab
  phrasemark compare new=a1.bin,a2.bin,a3.bin old=b1.bin,b2.bin,b3.bin --only ner
  phrasemark compare a.vec b.vec --only ner --ner-train train.conll --ner-test test.conll")]
pub(crate) struct Compare {
    /// A file of vectors; or the seeds of one system, as a folder or as FILE,FILE. NAME= before it names it.
    /// The first is held against each of the others
    #[arg(value_name = "VECTORS", required = true)]
    systems: Vec<String>,
    /// Where the report goes
    #[arg(long, value_name = "DIR", default_value = "runs/compare")]
    out: PathBuf,
    #[command(flatten)]
    comparison: Comparison,
}

#[derive(clap::Args)]
pub(crate) struct Comparison {
    /// Run only these tasks [default: all that apply]
    #[arg(long, value_name = "TASK", value_delimiter = ',')]
    only: Vec<Task>,
    /// Cut every file down to the words that all of them have
    #[arg(long, alias = "shared-vocabulary")]
    shared_vocab: bool,
    /// Taggers to train for each system [default: 10]
    #[arg(long, value_name = "N")]
    seeds: Option<u64>,
    /// Where the data and settings come from: sample, quick, standard or a TOML file
    #[arg(long, default_value = "standard")]
    profile: String,
    /// Change a key of the profile
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    #[command(flatten)]
    sets: OwnSets,
}

/// A system as the command line gives it.
struct Named {
    name: Option<String>,
    files: Vec<PathBuf>,
}

/// A path that exists is taken whole, whatever signs it holds.
fn system(argument: &str) -> Result<Named> {
    let exists = |path: &str| Path::new(path).exists();
    let (name, list) = argument
        .split_once('=')
        .filter(|_| !exists(argument))
        .map_or((None, argument), |(name, list)| (Some(name.into()), list));
    if !Path::new(list).is_dir() {
        let files = if exists(list) {
            vec![list.into()]
        } else {
            list.split(',').map(PathBuf::from).collect()
        };
        return Ok(Named { name, files });
    }
    let is_beside = |file: &PathBuf| {
        file.extension().is_some_and(|end| {
            ["phrases", "words", "checkpoint"]
                .iter()
                .any(|own| end == *own)
        })
    };
    let files: Vec<PathBuf> = list_folder(Path::new(list))?
        .into_iter()
        .filter(|file| !is_beside(file))
        .collect();
    if files.is_empty() {
        return Err(Error::in_file(
            list,
            "is a folder with no files of vectors; put one in it for each seed",
        ));
    }
    Ok(Named {
        name: name.or(Some(super::name_of(list).into())),
        files,
    })
}

impl Comparison {
    pub fn profile(&self, context: &Context) -> Result<Profile> {
        let changes = self
            .sets
            .changes()?
            .chain(change("ner.seeds", self.seeds))
            .chain(self.set.iter().cloned());
        Profile::load(&self.profile, &changes.collect::<Vec<_>>(), &context.assets)
    }

    pub fn results(&self, profile: &Profile, systems: &[System], suite: &Suite) -> Result<Results> {
        suite.compare(profile, &self.only, systems, self.shared_vocab)
    }
}

impl Compare {
    pub fn run(self, context: &Context) -> Result<()> {
        let start = Instant::now();
        let store = context.store()?;
        let profile = self.comparison.profile(context)?;
        let mut inputs = profile.inputs();
        let mut systems = Vec::new();
        for argument in &self.systems {
            let Named { name, files } = system(argument)?;
            inputs.extend(files.iter().flat_map(|file| Bundle::files_at(file)));
            systems.push(System::new(name, files));
        }
        check_report(&inputs, &self.out, context)?;
        let suite = Suite::new(&store, context.simd(), &*context.observer);
        let results = self.comparison.results(&profile, &systems, &suite)?;
        publish(&results, &self.out, &suite.timings(), start, context)
    }
}
