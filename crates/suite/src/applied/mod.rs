//! The applied run: the models that users get, trained and scored as users would.
//!
//! It has no corpus and no vectors. `config` is its section of a profile, `taggers` lists the taggers
//! that the section asks for, `step` makes and runs them, and `record` scores what they found.

mod config;
mod record;
mod sets;
mod step;
mod taggers;

use phrasemark_io::Result;
use phrasemark_report::internal::Recorder;

pub(crate) use self::config::Applied;
use self::record::Scorer;
pub(crate) use self::taggers::PlannedTagger;
use crate::runner::Runner;

impl Applied {
    /// Reads every file, so that a fault in one shows before any long work.
    pub fn try_reading(&self, runner: &Runner) -> Result<()> {
        Scorer::new(&self.ner, runner).map(drop)
    }

    /// Makes every model that the cache lacks, and records all scores.
    pub fn run(&self, runner: &Runner, recorder: &mut Recorder) -> Result<()> {
        let mut scorer = Scorer::new(&self.ner, runner)?;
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
        runner.store.check_all_unchanged()
    }
}
