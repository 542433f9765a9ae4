//! The applied run: the models that users get, trained and scored as users would.
//!
//! It has no corpus and no vectors. `config` is its section of a profile, `taggers` lists the taggers
//! that the section asks for, `step` makes and runs them, and `record` scores what they found.
//! `classifiers` does all of that for classifiers.

mod classifiers;
mod config;
mod record;
mod sets;
mod step;
mod taggers;

use phrasemark_io::Result;
use phrasemark_report::Task;
use phrasemark_report::internal::Recorder;

pub(crate) use self::classifiers::AppliedClassify;
pub(crate) use self::config::Applied;
use self::config::AppliedNer;
use self::record::Scorer;
pub(crate) use self::taggers::PlannedTagger;
use crate::runner::Runner;

impl Applied {
    /// Reads every file, so that a fault in one shows before any long work.
    pub fn try_reading(&self, runner: &Runner) -> Result<()> {
        if let Some(ner) = &self.ner {
            Scorer::new(ner, runner)?;
        }
        self.classify
            .iter()
            .try_for_each(|classify| classify.try_reading(runner))
    }

    /// Makes every model of the tasks in `only` that the cache lacks, and records their scores. An
    /// empty `only` stands for all tasks.
    pub fn run(&self, only: &[Task], runner: &Runner, recorder: &mut Recorder) -> Result<()> {
        let classify = self
            .classify
            .as_ref()
            .filter(|_| Self::is_chosen(Task::Classify, only));
        classify
            .iter()
            .try_for_each(|classify| classify.try_reading(runner))?;
        if let Some(ner) = self
            .ner
            .as_ref()
            .filter(|_| Self::is_chosen(Task::Ner, only))
        {
            self.run_taggers(ner, runner, recorder)?;
        }
        if let Some(classify) = classify {
            classify.run(runner, recorder)?;
        }
        runner.store.check_all_unchanged()
    }

    /// Whether a run of the tasks in `only` includes one.
    pub fn is_chosen(task: Task, only: &[Task]) -> bool {
        only.is_empty() || only.contains(&task)
    }

    fn run_taggers(
        &self,
        ner: &AppliedNer,
        runner: &Runner,
        recorder: &mut Recorder,
    ) -> Result<()> {
        let mut scorer = Scorer::new(ner, runner)?;
        let taggers = self.taggers();
        // The continued taggers come last, and cannot start until the others are in the cache.
        for stage in taggers.chunk_by(|a, b| a.start().is_some() == b.start().is_some()) {
            let mut making = Vec::new();
            for tagger in stage {
                making.push(tagger.making(runner)?);
            }
            let mut tagging = Vec::new();
            for (tagger, made) in stage.iter().zip(runner.cache.run_all(&making)?) {
                tagging.push(tagger.tagging(made.file, runner)?);
            }
            for (tagger, tagged) in stage.iter().zip(runner.cache.run_all(&tagging)?) {
                scorer.record_tagger(tagger, &tagged.output, recorder);
            }
        }
        scorer.record_name_lists(recorder);
        Ok(())
    }
}
