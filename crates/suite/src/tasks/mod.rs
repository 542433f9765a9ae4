//! The tasks. Each has a section of the profile, and turns tables of vectors into rows of results.
//!
//! A task's `step` module holds the work that is cached. Its source is part of the cache key, so
//! scoring and book-keeping stay out of it.

mod analogy;
mod animacy;
mod held_out;
mod neighbours;
mod ner;
mod paraphrase;
mod phrases;
mod selected;
mod similarity;

use phrasemark_classify::Outcome;
use phrasemark_io::{Error, Result};
use phrasemark_report::{Fit, Group, Idea, Key, Results, Run, Task};
use phrasemark_trainer::Model;

pub(crate) use self::held_out::HeldOut;
pub(crate) use self::selected::Selected;
use crate::profile::{Section, section};
use crate::table::Table;
use crate::{DataRef, Profile, Store, Suite};

type Reader = fn(toml::Table) -> Result<Section, toml::de::Error>;

/// Every task, in the order of a run, with the type of its section.
pub(crate) const SECTIONS: &[(Task, Reader)] = &[
    (Task::Ner, section::<ner::Ner>),
    (Task::Analogy, section::<analogy::Analogy>),
    (Task::Phrases, section::<phrases::PhraseSets>),
    (Task::Similarity, section::<similarity::Similarity>),
    (Task::Animacy, section::<animacy::Animacy>),
    (Task::Paraphrase, section::<paraphrase::Paraphrase>),
];

/// The names of the systems that tasks add themselves.
pub(crate) fn baselines<'a>() -> impl Iterator<Item = &'a str> {
    let others = [
        "overlap",
        "aligned",
        "random",
        "name-list",
        "one-hot",
        "outside",
        "majority",
        "always-yes",
    ];
    animacy::COMBINATIONS.into_iter().chain(others)
}

type Work<'a> = Box<dyn Fn(&Suite, &Table) -> Result<()> + 'a>;

/// A piece of a task that takes one table and one thread, and is long enough to be a cluster's job.
pub(crate) struct Part<'a> {
    pub name: String,
    /// Its table's place among the task's.
    pub table: usize,
    /// A rough estimate.
    pub seconds: f64,
    /// Leaves its result in the cache, where the whole task will find it.
    pub run: Work<'a>,
}

/// A task's section of a profile.
pub(crate) trait Config: std::fmt::Debug + Send + Sync {
    /// Refuses settings that make no sense.
    fn check(&self) -> Result<()> {
        Ok(())
    }

    /// All that the task reads. A relative path starts from the profile's folder if its key is in `DATA_KEYS`.
    fn data(&self) -> Vec<&DataRef>;

    /// The documents that it scores, which must stay out of the training text.
    fn held_out(&self, _suite: &Suite) -> Result<Vec<HeldOut>> {
        Ok(Vec::new())
    }

    /// Reads its files, so that a fault in one shows before any long work.
    fn try_reading(&self, suite: &Suite) -> Result<()> {
        self.held_out(suite)?
            .iter()
            .try_for_each(|set| set.add_to(&mut Default::default()))
    }

    /// Whether it scores this model of this group.
    fn wants(&self, group: Group, model: Model) -> bool {
        !matches!(group, Group::Generalized | Group::Whole) && model != Model::Skipb
    }

    /// Whether it also reads the first paper's corpus.
    fn reads_corpus(&self) -> bool {
        false
    }

    /// All its cached work, as parts, given each table's system. With none, the task is one job.
    fn parts(&self, _systems: &[&str], _store: &Store) -> Result<Vec<Part<'_>>> {
        Ok(Vec::new())
    }

    /// Scores each table, and the trivial baseline.
    fn run(&self, job: &Job, results: &mut Results) -> Result<()>;
}

/// What a task is run on.
pub(crate) struct Job<'a> {
    pub suite: &'a Suite<'a>,
    pub profile: &'a Profile,
    /// A system's tables lie together.
    pub tables: Vec<Table>,
    /// Whether the tables are anyone's files, with random vectors already among them.
    pub compares: bool,
}

impl Job<'_> {
    /// The tables, and then random vectors for the first one's words.
    fn with_random_baseline(&self) -> Vec<Table> {
        let random = self
            .tables
            .first()
            .filter(|_| !self.compares)
            .map(|first| first.random(Some(1)));
        self.tables.iter().cloned().chain(random).collect()
    }

    /// Each seed of a system that the profile's `key` names.
    fn seeds_of(&self, system: &str, key: &str) -> Result<Vec<&Table>> {
        Ok(places_of(&self.systems(), system, key)?
            .into_iter()
            .map(|at| &self.tables[at])
            .collect())
    }

    fn systems(&self) -> Vec<&str> {
        self.tables.iter().map(|table| &*table.system).collect()
    }

    /// Notes a system that a task adds, in a run that goes beyond the papers.
    fn note_idea(&self, results: &mut Results, system: &str, against: &str, how: String) {
        let is_beyond = !results.details.ideas.is_empty();
        results.details.ideas.extend(is_beyond.then(|| Idea {
            system: system.into(),
            against: Some(against.into()),
            how,
        }));
    }

    /// Runs a task. If the vectors cover too little of it, it is left out, unless `only` asks for it.
    pub fn attempt(
        &self,
        task: Task,
        config: &dyn Config,
        only: &[Task],
        results: &mut Results,
    ) -> Result<()> {
        let before = results.clone();
        let outcome = config.run(self, results);
        // Tasks also read their gold labels outside any step.
        self.suite.store.check_unchanged(|_| true)?;
        match outcome {
            Err(Error::Unsuited { path, problem }) if only.is_empty() => {
                let why = format!("{}: {problem}", DataRef(path).name());
                log::warn!("{} is left out: {why}", task.name());
                *results = before;
                results.details.skipped.push((task, why));
                Ok(())
            }
            outcome => outcome,
        }
    }

    /// Where a table's rows on a dataset are exported to, if they are.
    fn export(&self, parts: [&str; 2]) -> Option<std::path::PathBuf> {
        Some(
            self.suite.export.as_ref()?.join(
                parts
                    .join(".")
                    .replace(|c: char| !c.is_alphanumeric() && !"-.".contains(c), "_"),
            ),
        )
    }
}

/// Where the tables of a system that the profile's `key` names are, given each table's system.
fn places_of(systems: &[&str], system: &str, key: &str) -> Result<Vec<usize>> {
    let own = Vec::from_iter((0..systems.len()).filter(|at| systems[*at] == system));
    if own.is_empty() {
        let name = phrasemark_io::excerpt(system);
        return Err(Error::Settings(format!(
            "{key} names {name}, which is not among this task's systems"
        )));
    }
    Ok(own)
}

/// `None` for a share of nothing.
fn percent(part: usize, whole: usize) -> Option<f64> {
    (whole > 0).then(|| 100.0 * part as f64 / whole as f64)
}

/// Notes how a classifier's fits went, and warns of any that stopped short.
fn record_fit(results: &mut Results, key: &Key, run: Run, outcome: &Outcome) {
    if outcome.unconverged > 0 {
        log::warn!(
            "{key}: {} fits did not converge, so this score may be too low",
            outcome.unconverged
        );
    }
    results.details.fits.push(Fit {
        key: key.clone(),
        run,
        costs: outcome.costs.clone(),
        unconverged: outcome.unconverged,
    });
}
