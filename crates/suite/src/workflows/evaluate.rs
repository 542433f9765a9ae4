//! Scores one table of vectors on one task.

use std::path::{Path, PathBuf};

use phrasemark_io::internal::{is_standard_stream, list_folder};
use phrasemark_io::{Error, Result, is_own_output};
use phrasemark_report::internal::declare_report;
use phrasemark_report::{Task, write_report};

use super::changes::{Changes, ProfileChoice};
use super::checks::Requirement;
use super::environment::Environment;
use super::scores::Scores;
use super::task_options::TaskOptions;
use crate::compare::system_names;
use crate::profile::Profile;
use crate::run::Suite;
use crate::systems::{System, VectorsInput};

/// Classifiers' rows are exported as `DATASET.SYSTEM.` and one of these.
const EXPORT_EXTENSIONS: [&str; 3] = ["train", "test", "ours"];

/// A request to score one table of vectors on one task, beside the task's trivial baseline.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Evaluate {
    /// The vectors. A saved lexicon beside a file is used too.
    pub vectors: VectorsInput,
    /// The task.
    pub task: Task,
    /// Where the data and settings come from.
    pub profile: ProfileChoice,
    /// Data and settings in place of the profile's. Only those of `task` may be given.
    pub options: TaskOptions,
    /// For animacy with skip-bigrams: also back off to their words, and use both together.
    pub combine: bool,
    /// For paraphrase: also align the two sentences' words and phrases.
    pub align: bool,
    /// A folder to write the report into.
    pub out: Option<PathBuf>,
    /// For animacy and paraphrase: a folder to write each classifier's rows into, for LIBLINEAR.
    pub export: Option<PathBuf>,
    /// For animacy and paraphrase: a file to save a classifier in, fitted to the task's training data
    /// with these vectors.
    pub save: Option<PathBuf>,
}

impl Evaluate {
    /// A request with the default profile's data and settings.
    pub fn new(vectors: impl Into<VectorsInput>, task: Task) -> Self {
        Self {
            vectors: vectors.into(),
            task,
            profile: ProfileChoice::default(),
            options: TaskOptions::default(),
            combine: false,
            align: false,
            out: None,
            export: None,
            save: None,
        }
    }

    /// Runs the task. Steps that are in the cache are not run again.
    pub fn run(&self, environment: &Environment) -> Result<Scores> {
        environment.install(|| {
            let system = System::of_seeds(None, vec![self.vectors.clone()]);
            let profile = self.profile.load(&self.changes(&system)?, environment)?;
            let store = environment.store()?;
            self.check_outputs(&profile, environment)?;
            let suite = Suite::new(&store, environment.simd(), environment.observer())
                .exporting_rows(self.export.clone());
            let results = suite.evaluate_system(&profile, self.task, &system)?;
            if let Some(folder) = &self.out {
                write_report(&results, folder)?;
            }
            if let Some(path) = &self.save {
                self.save_classifier(path, &profile, environment)?;
            }
            Ok(Scores {
                results,
                timings: suite.timings(),
                report: self.out.clone(),
            })
        })
    }

    fn changes(&self, system: &System) -> Result<Changes> {
        let classifier = Requirement {
            description: "the tasks animacy and paraphrase",
            is_met: matches!(self.task, Task::Animacy | Task::Paraphrase),
        };
        classifier.check("--export", self.export.as_ref())?;
        classifier.check("--save", self.save.as_ref())?;

        let mut changes = Changes::default();
        self.options.add_to(&mut changes)?;
        let name = system_names(std::slice::from_ref(system))?.remove(0);
        if self.combine {
            changes.set("animacy.combine", [&name, &name])?;
        }
        if self.align {
            changes.set("paraphrase.align", &name)?;
        }
        let task = self.task.name();
        if let Some(other) = changes.sections().find(|section| *section != task) {
            return Err(Error::Settings(format!(
                "options of the task {other} were given, but the task is {task}; remove them"
            )));
        }
        Ok(changes)
    }

    /// Checks the report's folder and the exported rows against every input.
    fn check_outputs(&self, profile: &Profile, environment: &Environment) -> Result<()> {
        let mut gate = environment.gate([profile.inputs(), self.vectors.files()].concat())?;
        if let Some(folder) = &self.out {
            declare_report(&mut gate, folder)?;
        }
        if let Some(folder) = &self.export {
            gate.writes_into(folder);
            for file in list_folder(folder).unwrap_or_default() {
                if has_export_name(&file) {
                    gate.writes_own(file, is_own_output);
                }
            }
        }
        if let Some(path) = &self.save {
            if is_standard_stream(path) {
                return Err(Error::Settings(
                    "--save takes a file, since the scores go to standard output".into(),
                ));
            }
            gate.writes(path);
        }
        gate.check()
    }

    fn save_classifier(
        &self,
        path: &Path,
        profile: &Profile,
        environment: &Environment,
    ) -> Result<()> {
        for section in profile.chosen_tasks(&[self.task])? {
            let Some(mut request) = section.config.classifier(environment)? else {
                continue;
            };
            request.vectors = vec![self.vectors.clone()];
            request.settings.base = false;
            request.output = Some(path.into());
            let trained = request.run(environment)?;
            log::info!(
                "{}: a classifier that was fitted to {} rows",
                path.display(),
                trained.rows
            );
            if let Some(test) = trained.test {
                log::info!(
                    "its test accuracy is {:.2}, against {:.2} for the commonest label",
                    test.accuracy,
                    test.majority_accuracy
                );
            }
        }
        Ok(())
    }
}

fn has_export_name(file: &Path) -> bool {
    let extension = file.extension().unwrap_or_default();
    let names_a_system = file.with_extension("").extension().is_some();
    names_a_system && EXPORT_EXTENSIONS.iter().any(|own| extension == *own)
}
