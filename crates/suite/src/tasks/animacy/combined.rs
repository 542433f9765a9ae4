//! The classifiers that use skip-bigrams and words together.

use phrasemark_io::Result;
use phrasemark_report::internal::{Recorder, metric};
use phrasemark_report::{Key, Task};

use super::step::{Combination, Combine, Rows, only_kept, read_markables};
use super::test_set::TestSet;
use crate::tasks::job::Job;
use crate::tasks::record::{record_fit, task_model};

const KEY: &str = "animacy.combine";

/// The two systems that are used together, by name.
pub(super) struct Combined<'a> {
    pub skip_bigrams: &'a str,
    pub words: &'a str,
}

impl Combined<'_> {
    pub fn includes(&self, system: &str) -> bool {
        system == self.skip_bigrams || system == self.words
    }

    pub fn describe(&self, recorder: &mut Recorder) {
        let Self {
            skip_bigrams,
            words,
        } = *self;
        for combination in Combination::ALL {
            let made_by =
                format!("eval animacy --combine, on the vectors of {skip_bigrams} and {words}");
            // The two words differ from the paper's only in being trained on every markable.
            let rival = combination.rival().map_or(words, |rival| rival.name());
            recorder.describe_system(task_model(combination.name(), rival, made_by));
        }
    }

    /// These cover every markable, so they train on all. They are scored on the other systems' rows, and on all.
    pub fn score(
        &self,
        rows: &Rows,
        folds: usize,
        job: &Job,
        recorder: &mut Recorder,
    ) -> Result<()> {
        let skip_bigram_seeds = job.seeds_of(self.skip_bigrams, KEY)?;
        let word_seeds = job.seeds_of(self.words, KEY)?;
        let mut steps = Vec::new();
        for combination in Combination::ALL {
            for (&skip_bigrams, &words) in skip_bigram_seeds.iter().zip(&word_seeds) {
                steps.push(Combine {
                    skip_bigrams: skip_bigrams.clone(),
                    words: words.clone(),
                    combination,
                    corpus: rows.corpus.clone(),
                    folds,
                });
            }
        }

        let all_rows = TestSet::new(read_markables(&rows.corpus)?);
        let shared_rows = TestSet::new(only_kept(&all_rows.markables, &rows.kept));
        for (step, done) in steps.iter().zip(job.runner.cache.run_all(&steps)?) {
            let key = Key::new(
                Task::Animacy,
                &rows.name,
                step.combination.name(),
                metric::ACCURACY,
            );
            let run = step.skip_bigrams.run();
            let predictions = &done.output.predictions;
            record_fit(recorder, &key, run, &done.output);
            shared_rows.record(&key, run, &only_kept(predictions, &rows.kept), recorder);
            let accuracy = all_rows.accuracy(predictions);
            recorder.push(key.with_metric(metric::ACCURACY_ALL), run, accuracy);
        }
        Ok(())
    }
}
