//! Scores anyone's vectors: one table on one task, or several side by side.

mod names;
mod steps;

use std::path::PathBuf;

use phrasemark_corpus::Lexicon;
use phrasemark_io::{Error, Result};
use phrasemark_report::internal::{
    Compared, Comparison, DataFile, Recorder, RunKind, SystemInfo, SystemRole,
};
use phrasemark_report::{Results, Task};

pub(crate) use self::names::system_names;
use self::steps::{Describe, FindSharedWords};
use crate::data::{DataRef, file_name};
use crate::profile::Profile;
use crate::run::{Suite, finish_unless_empty};
use crate::systems::{Loadable, System, SystemSpec, SystemVectors, VectorsInput};
use crate::tasks::Section;

/// Users' systems, ready for the tasks.
#[derive(Default)]
struct UserTables {
    /// Each seed of each system.
    tables: Vec<SystemVectors>,
    /// The files that they are read from.
    files: Vec<DataRef>,
}

/// The tasks of a comparison.
#[derive(Default)]
struct TaskChoice<'p> {
    available: Vec<&'p Section>,
    /// Those whose data could not be fetched.
    unavailable: Vec<Task>,
}

impl Suite<'_> {
    /// Scores a file of vectors on one of a profile's tasks. A saved lexicon beside it is used too.
    pub fn evaluate(&self, profile: &Profile, task: Task, vectors: PathBuf) -> Result<Results> {
        self.evaluate_system(profile, task, &System::new(None, vec![vectors]))
    }

    pub(crate) fn evaluate_system(
        &self,
        profile: &Profile,
        task: Task,
        system: &System,
    ) -> Result<Results> {
        let user = self.user_tables(std::slice::from_ref(system))?;
        let tasks = profile.chosen_tasks(&[task])?;
        let mut recorder = self.start_scoring(RunKind::Evaluation, profile, &tasks, &user)?;
        self.run_task(tasks[0], profile, &user.tables, &mut recorder)?;
        recorder.finish()
    }

    /// Scores systems on the tasks in `only`, or on all that apply, and tests the first against the rest.
    ///
    /// With `shared_words`, each is first cut down to the words that all of them have.
    pub fn compare(
        &self,
        profile: &Profile,
        only: &[Task],
        systems: &[System],
        shared_words: bool,
    ) -> Result<Results> {
        check_paired(systems)?;
        let sections = profile.chosen_tasks(only)?;
        let user = self.user_tables(systems)?;
        let tasks = self.find_task_data(sections, only)?;
        let mut recorder =
            self.start_scoring(RunKind::Comparison, profile, &tasks.available, &user)?;
        for task in tasks.unavailable {
            let why = "Its data could not be fetched.".to_owned();
            recorder.details.skipped.push((task, why));
        }

        let mut tables = user.tables;
        let mut comparison = Comparison {
            files: self.describe(&tables)?,
            shared_words: None,
        };
        if shared_words {
            comparison.shared_words = Some(self.restrict_to_shared_words(&mut tables)?);
        }
        recorder.details.comparison = Some(comparison);
        tables.push(tables[0].random_baseline(None));
        for section in tasks.available {
            self.attempt(section, profile, &tables, only, &mut recorder)?;
        }
        finish_unless_empty(recorder)
    }

    /// Fetches and reads each task's data. A task whose data cannot be had is left out, unless `only` asks for it.
    fn find_task_data<'p>(
        &self,
        sections: Vec<&'p Section>,
        only: &[Task],
    ) -> Result<TaskChoice<'p>> {
        let runner = &self.runner;
        let all_data = sections.iter().flat_map(|section| section.config.data());
        runner.store.announce_downloads(all_data);
        let mut tasks = TaskChoice::default();
        for section in sections {
            let fetched = runner.resolve_all(section.config.data());
            match fetched.and_then(|_| section.config.try_reading(runner)) {
                Ok(()) => tasks.available.push(section),
                Err(Error::Unavailable(why)) if only.is_empty() => {
                    log::warn!("{} is left out, since {why}", section.task.name());
                    tasks.unavailable.push(section.task);
                }
                Err(error) => return Err(error),
            }
        }
        if tasks.available.is_empty() {
            return Err(Error::Unavailable(
                "no task has its data; fetch it, give your own sets, or pass --profile sample"
                    .into(),
            ));
        }
        Ok(tasks)
    }

    /// Starts results that hold only these tasks' settings and data, with the users' tables.
    fn start_scoring(
        &self,
        kind: RunKind,
        profile: &Profile,
        tasks: &[&Section],
        user: &UserTables,
    ) -> Result<Recorder> {
        let is_task = |key: &str| tasks.iter().any(|section| section.task.name() == key);
        let settings = self.settings(profile, is_task)?;
        let task_data = tasks.iter().flat_map(|section| section.config.data());
        let data: Vec<&DataRef> = task_data.chain(&user.files).collect();
        let mut recorder = self.start(kind, profile, settings, &data)?;
        for table in &user.tables {
            if table.vectors.in_memory().is_some() {
                recorder.data.push(DataFile {
                    name: table.label(),
                    sha256: table.vectors.artifact.digest.clone(),
                    licence: None,
                    credit: None,
                });
            }
        }
        Ok(recorder)
    }

    fn describe(&self, tables: &[SystemVectors]) -> Result<Vec<Compared>> {
        let steps: Vec<Describe> = tables
            .iter()
            .map(|table| Describe(table.vectors.clone()))
            .collect();
        let mut files = Vec::new();
        for (table, done) in tables.iter().zip(self.runner.cache.run_all(&steps)?) {
            files.push(Compared {
                system: table.name().into(),
                file: file_name(table.vectors.path()),
                ..done.output
            });
        }
        Ok(files)
    }

    /// Cuts every table down to the words that all have, and returns their number.
    fn restrict_to_shared_words(&self, tables: &mut [SystemVectors]) -> Result<u64> {
        let sources = tables.iter().map(|table| table.vectors.clone()).collect();
        let list = self.runner.cache.run(FindSharedWords(sources))?;
        for table in tables {
            table.vocabulary = Some(list.file.clone());
        }
        Ok(list.output)
    }

    fn user_tables(&self, systems: &[System]) -> Result<UserTables> {
        self.runner.store.forget_changed();
        let mut user = UserTables::default();
        for (system, name) in systems.iter().zip(system_names(systems)?) {
            let role = if user.tables.is_empty() {
                SystemRole::Candidate
            } else {
                SystemRole::Vectors
            };
            let spec = SystemSpec::for_every_task(SystemInfo::new(&name, role));
            let first = user.tables.len();
            for (number, input) in (1..).zip(&system.seeds) {
                let seed = (system.seeds.len() > 1).then_some(number);
                let table = self.user_table(&spec, seed, input, &mut user.files)?;
                check_new_seed(&table, &user.tables[first..])?;
                user.tables.push(table);
            }
        }
        Ok(user)
    }

    /// One seed of a user's system. The files that it is read from are added to `files`.
    fn user_table(
        &self,
        system: &SystemSpec,
        seed: Option<u64>,
        input: &VectorsInput,
        files: &mut Vec<DataRef>,
    ) -> Result<SystemVectors> {
        match input {
            VectorsInput::Memory(model) => {
                let name = system.label(seed);
                let vectors = Loadable::of_vectors(&name, &model.vectors);
                let mut table = SystemVectors::new(system.clone(), seed, vectors);
                if let Some(lexicon) = &model.lexicon {
                    table.lexicon = Some(Loadable::of_lexicon(&name, lexicon));
                }
                Ok(table)
            }
            VectorsInput::File(path) => {
                let data = DataRef(path.clone());
                let vectors = Loadable::file(self.runner.resolve(&data)?);
                files.push(data);
                let mut table = SystemVectors::new(system.clone(), seed, vectors);
                let lexicon = DataRef(Lexicon::path_beside(path));
                if lexicon.0.exists() {
                    table.lexicon = Some(Loadable::file(self.runner.resolve(&lexicon)?));
                    files.push(lexicon);
                }
                Ok(table)
            }
        }
    }
}

/// Seeds are paired, so the systems that have several must have the same number.
fn check_paired(systems: &[System]) -> Result<()> {
    let mut counts: Vec<usize> = systems.iter().map(|system| system.seeds.len()).collect();
    counts.retain(|count| *count != 1);
    counts.dedup();
    if systems.is_empty() || counts.len() > 1 || counts == [0] {
        return Err(Error::Settings(
            "seeds are paired, so give each system the same number of files, or just one".into(),
        ));
    }
    Ok(())
}

fn check_new_seed(table: &SystemVectors, earlier_seeds: &[SystemVectors]) -> Result<()> {
    let digest = &table.vectors.artifact.digest;
    if earlier_seeds
        .iter()
        .any(|other| other.vectors.artifact.digest == *digest)
    {
        let problem =
            "is the same as another file of its system, so it is no new seed; leave it out";
        return Err(Error::in_file(table.vectors.path(), problem));
    }
    Ok(())
}
