//! Tests anyone's files of vectors side by side.

use std::collections::HashSet;
use std::io::Write;
use std::path::PathBuf;

use phrasemark_corpus::Lexicon;
use phrasemark_io::{AtomicFile, Context, Error, Input, Progress, Result, excerpt};
use phrasemark_report::{Compared, Comparison, Results, Task};
use phrasemark_vectors::{Lookup, ReadOptions, Vectors};
use serde::Serialize;

use crate::cache::Step;
use crate::data::Artifact;
use crate::run::{chosen, refuse_empty};
use crate::table::Table;
use crate::tasks::{Job, baselines};
use crate::{DataRef, Profile, Suite};

/// A method, as one file of vectors or as a file for each of several seeds.
#[derive(Clone, Debug)]
pub struct System {
    name: Option<String>,
    files: Vec<PathBuf>,
}

impl System {
    /// With no name, it goes by its first file's.
    pub fn new(name: Option<String>, files: Vec<PathBuf>) -> Self {
        Self { name, files }
    }
}

/// Distinct names, none of them a baseline's, since rows of one name would merge.
fn names(systems: &[System]) -> Result<Vec<String>> {
    let ending = |system: &System, parts: usize| {
        let path: Vec<_> = system
            .files
            .iter()
            .take(1)
            .flat_map(|file| file.iter())
            .map(|part| part.to_string_lossy())
            .collect();
        system
            .name
            .clone()
            .unwrap_or_else(|| path[path.len().saturating_sub(parts)..].join("/"))
    };
    let is_shared =
        |names: &[String], name: &String| names.iter().filter(|other| *other == name).count() > 1;
    let short: Vec<String> = systems.iter().map(|system| ending(system, 1)).collect();
    let name = |(system, name): (&System, &String)| match ending(
        system,
        1 + usize::from(is_shared(&short, name)),
    ) {
        name if baselines().any(|own| own == name) => format!("./{name}"),
        name => name,
    };
    let names: Vec<String> = systems.iter().zip(&short).map(name).collect();
    match names
        .iter()
        .find(|name| name.is_empty() || is_shared(&names, name))
    {
        Some(name) => Err(Error::Settings(format!(
            "each system needs a name of its own, and {} is not; write NAME=FILE",
            excerpt(name)
        ))),
        None => Ok(names),
    }
}

impl Suite<'_> {
    /// Scores a file of vectors on one of a profile's tasks. A saved lexicon beside it is used too.
    pub fn evaluate(&self, profile: &Profile, task: Task, vectors: PathBuf) -> Result<Results> {
        let (tables, files) = self.tables_of(&[System::new(None, vec![vectors])])?;
        let config = chosen(profile, &[task])?.remove(0).1;
        let mut results = self.start(
            profile,
            &Vec::from_iter(config.data().into_iter().chain(&files)),
            |key| key == task.name(),
        )?;
        config.run(
            &Job {
                suite: self,
                profile,
                tables,
                compares: false,
            },
            &mut results,
        )?;
        self.store.check_unchanged(|_| true)?;
        Ok(results)
    }

    /// Scores systems on the tasks in `only`, or on all that apply, and holds the first against the rest.
    ///
    /// With `shared_words`, each is first cut down to the words that all of them have.
    pub fn compare(
        &self,
        profile: &Profile,
        only: &[Task],
        systems: &[System],
        shared_words: bool,
    ) -> Result<Results> {
        let mut counts: Vec<usize> = systems
            .iter()
            .map(|system| system.files.len())
            .filter(|count| *count != 1)
            .collect();
        counts.dedup();
        if systems.is_empty() || counts.len() > 1 || counts == [0] {
            return Err(Error::Settings(
                "seeds are paired, so give each system the same number of files, or just one"
                    .into(),
            ));
        }
        let (mut tasks, (mut tables, files)) = (chosen(profile, only)?, self.tables_of(systems)?);
        let wanted = tasks.iter().flat_map(|(_, config)| config.data());
        self.store
            .announce_downloads(wanted.filter_map(|data| self.store.dataset_of(data)));
        let mut skipped = Vec::new();
        for (task, config) in std::mem::take(&mut tasks) {
            match self
                .resolve_all(config.data())
                .and_then(|_| config.try_reading(self))
            {
                Err(Error::Unavailable(why)) if only.is_empty() => {
                    log::warn!("{} is left out, since {why}", task.name());
                    skipped.push((task, "Its data could not be fetched.".to_owned()));
                }
                outcome => tasks.push(outcome.map(|()| (task, config))?),
            }
        }
        if tasks.is_empty() {
            return Err(Error::Unavailable(
                "no task has its data; fetch it, give your own sets, or pass --profile sample"
                    .into(),
            ));
        }
        let data: Vec<&DataRef> = tasks
            .iter()
            .flat_map(|(_, config)| config.data())
            .chain(&files)
            .collect();
        let mut results = self.start(profile, &data, |key| {
            tasks.iter().any(|(task, _)| key == task.name())
        })?;

        let surveys: Vec<Survey> = tables
            .iter()
            .map(|table| Survey(table.file.clone()))
            .collect();
        let surveyed = tables
            .iter()
            .zip(self.cache.run_all(&surveys)?)
            .map(|(table, done)| Compared {
                system: table.system.clone(),
                file: DataRef(table.file.path.clone()).name(),
                ..done.output
            });
        let mut comparison = Comparison {
            files: surveyed.collect(),
            shared_words: None,
        };
        if shared_words {
            let list = self.cache.run(Shared(
                tables.iter().map(|table| table.file.clone()).collect(),
            ))?;
            tables
                .iter_mut()
                .for_each(|table| table.only = Some(list.file.clone()));
            comparison.shared_words = Some(list.output);
        }
        (results.details.comparison, results.details.skipped) = (Some(comparison), skipped);
        tables.push(tables[0].random(None));
        for (task, config) in tasks {
            Job {
                suite: self,
                profile,
                tables: tables.clone(),
                compares: true,
            }
            .attempt(task, config, only, &mut results)?;
        }
        refuse_empty(results)
    }

    /// Each file as a table, and all that was read for them.
    fn tables_of(&self, systems: &[System]) -> Result<(Vec<Table>, Vec<DataRef>)> {
        self.store.forget_changed();
        let (mut tables, mut read) = (Vec::new(), Vec::new());
        for (system, name) in systems.iter().zip(names(systems)?) {
            let first = tables.len();
            for (seed, file) in (1..).zip(&system.files) {
                let (vectors, lexicon) = (
                    DataRef(file.clone()),
                    Some(DataRef(Lexicon::path_beside(file))).filter(|saved| saved.0.exists()),
                );
                let mut table = Table::new(
                    &name,
                    (system.files.len() > 1).then_some(seed),
                    self.resolve(&vectors)?,
                );
                table.lexicon = lexicon
                    .as_ref()
                    .map(|lexicon| self.resolve(lexicon))
                    .transpose()?;
                if tables[first..]
                    .iter()
                    .any(|other: &Table| other.file.digest == table.file.digest)
                {
                    return Err(Error::in_file(
                        file,
                        "is the same as another file of its system, so it is no new seed; leave it out",
                    ));
                }
                tables.push(table);
                read.extend([vectors].into_iter().chain(lexicon));
            }
        }
        Ok((tables, read))
    }
}

/// Reads a file, so that a fault in it shows before any task is run, and describes it.
#[derive(Serialize)]
struct Survey(Artifact);

impl Step for Survey {
    const KIND: &str = "survey";
    const CODE: &[&str] = &[
        phrasemark_vectors::SOURCE_DIGEST,
        include_str!("compare.rs"),
    ];
    const PARALLEL: bool = true;
    /// With no names.
    type Output = Compared;

    fn label(&self) -> String {
        format!("read {}", DataRef(self.0.path.clone()).name())
    }

    fn run(&self, _: &mut AtomicFile, _: Progress) -> Result<Compared> {
        let (vectors, format) =
            Vectors::read_from(Input::open(&self.0.path)?, ReadOptions::default())?;
        let lookup = Lookup::new(&vectors);
        Ok(Compared {
            system: String::new(),
            file: String::new(),
            format: format.to_string(),
            words: vectors.len() as u64,
            dim: vectors.dim() as u64,
            cased: lookup.is_cased(),
            digits: lookup.digits().describe().into(),
            subwords: vectors.has_subwords(),
        })
    }
}

/// Lists the words of any of the files that all of them have a row for, however they spell it.
///
/// Every table then gets just that list, so all cover the same tokens and choose among the same answers.
#[derive(Serialize)]
struct Shared(Vec<Artifact>);

impl Step for Shared {
    const KIND: &str = "shared-words";
    const CODE: &[&str] = Survey::CODE;
    const PARALLEL: bool = true;
    type Output = u64;

    fn label(&self) -> String {
        "find the shared words".into()
    }

    fn run(&self, file: &mut AtomicFile, _: Progress) -> Result<u64> {
        // Only one file's numbers are held at a time.
        let words_of = |file: &Artifact| {
            Vectors::read(&file.path)
                .and_then(|all| Vectors::new(all.words(), 1, vec![0.0; all.len()]))
        };
        let (tables, mut seen) = (
            self.0.iter().map(words_of).collect::<Result<Vec<_>>>()?,
            HashSet::new(),
        );
        let is_shared = |word: &&str| {
            tables
                .iter()
                .all(|table| Lookup::new(table).row(word).is_some())
                && seen.insert(word.to_string())
        };
        let words: Vec<&str> = tables
            .iter()
            .flat_map(Vectors::words)
            .filter(is_shared)
            .collect();
        if words.is_empty() {
            return Err(Error::in_file(
                &self.0[0].path,
                "shares no word with all the other files; check that they are for one language",
            ));
        }
        file.write_all(serde_json::json!(words).to_string().as_bytes())
            .context("write it", file.path())?;
        // The list has each file's spellings, so one word may stand in it several times.
        let rows = |table: &Vectors| {
            words
                .iter()
                .filter_map(|word| Lookup::new(table).row(word))
                .collect::<HashSet<_>>()
                .len()
        };
        Ok(tables.iter().map(rows).min().unwrap_or(0) as u64)
    }
}
