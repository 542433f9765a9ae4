//! The classifiers of an applied run.

mod config;
mod record;
mod step;

use phrasemark_io::Result;
use phrasemark_report::internal::Recorder;

pub(crate) use self::config::AppliedClassify;
use self::config::Training;
use self::record::Scorer;
use self::step::{Files, TestClassifier};
use crate::runner::Runner;
use crate::workflows::DEFAULT_SEED;

impl Training {
    fn files(&self, runner: &Runner) -> Result<Files> {
        Ok(Files {
            train: runner.resolve(&self.train)?,
            dev: self
                .dev
                .as_ref()
                .map(|dev| runner.resolve(dev))
                .transpose()?,
            test: runner.resolve(&self.test)?,
            out_of_scope: self.out_of_scope.clone(),
        })
    }
}

impl AppliedClassify {
    /// Reads every file, so that a fault in one shows before any long work.
    pub fn try_reading(&self, runner: &Runner) -> Result<()> {
        self.trainings
            .iter()
            .try_for_each(|training| training.files(runner)?.read().map(drop))
    }

    /// The number of classifiers that it makes.
    pub fn count(&self) -> usize {
        self.trainings.len() * self.seeds as usize * (1 + usize::from(self.ablate_base))
    }

    /// Makes every classifier whose answers the cache lacks, and records all scores.
    pub fn run(&self, runner: &Runner, recorder: &mut Recorder) -> Result<()> {
        for training in &self.trainings {
            let files = training.files(runner)?;
            let scorer = Scorer {
                training,
                sets: files.read()?,
            };
            scorer.record_set(self.classifier.max_megabytes, recorder);
            for is_ablated in [false, true]
                .into_iter()
                .take(1 + usize::from(self.ablate_base))
            {
                let system = record::system(is_ablated);
                let mut settings = self.classifier.clone();
                settings.base &= !is_ablated;
                let step = |seed| TestClassifier {
                    label: format!("{} on {}, seed {seed}", system.name, training.name),
                    files: files.clone(),
                    settings: settings.clone(),
                    seed,
                    english: phrasemark_ner::internal::english_digest(),
                    level: runner.level,
                };
                let steps: Vec<TestClassifier> = (DEFAULT_SEED..)
                    .take(self.seeds as usize)
                    .map(step)
                    .collect();
                for (step, done) in steps.iter().zip(runner.cache.run_all(&steps)?) {
                    scorer.record(&system.name, step.seed, &done.output, recorder);
                }
                recorder.describe_system(system);
            }
        }
        Ok(())
    }
}
