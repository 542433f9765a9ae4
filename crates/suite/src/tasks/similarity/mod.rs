//! Word similarity.

mod step;

use std::collections::BTreeMap;

use phrasemark_intrinsic::RatedPairs;
use phrasemark_io::Result;
use phrasemark_report::Task;
use phrasemark_report::internal::{Recorder, TaskInfo, metric};
use phrasemark_table::Selection;
use serde::{Deserialize, Serialize};

use self::step::Correlate;
use super::config::TaskConfig;
use super::job::Job;
use super::record::percent;
use crate::data::DataRef;
use crate::runner::Runner;
use crate::systems::Need;
use crate::task_data::TextTable;

/// A profile's `[similarity]`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Similarity {
    sets: BTreeMap<String, DataRef>,
    /// How to read the user's own files.
    #[serde(default, skip_serializing_if = "Selection::is_empty")]
    columns: Selection,
}

impl Similarity {
    fn resolve(&self, runner: &Runner) -> Result<Vec<TextTable>> {
        let resolve = |data| TextTable::resolve(data, &self.columns, runner);
        self.sets.values().map(resolve).collect()
    }
}

impl TaskConfig for Similarity {
    fn info(&self) -> TaskInfo {
        TaskInfo::new(Task::Similarity, "similarity", metric::SPEARMAN)
    }

    fn need(&self) -> Need {
        Need::Words
    }

    fn data(&self) -> Vec<&DataRef> {
        self.sets.values().collect()
    }

    fn try_reading(&self, runner: &Runner) -> Result<()> {
        for set in self.resolve(runner)? {
            RatedPairs::read_selected(set.file.lines()?, &set.selection)?;
        }
        Ok(())
    }

    fn run(&self, job: &Job, recorder: &mut Recorder) -> Result<()> {
        let sets = self.resolve(job.runner)?;
        let mut steps = Vec::new();
        for table in job.with_random_baseline(recorder) {
            let sets = sets.clone();
            steps.push(Correlate { table, sets });
        }
        for (step, done) in steps.iter().zip(job.runner.cache.run_all(&steps)?) {
            let table = &step.table;
            for ((name, set), found) in self.sets.keys().zip(&sets).zip(done.output) {
                if found.rho.is_none() && table.control.is_none() {
                    log::warn!(
                        "{}: {} covers {} of these pairs, too few to rank",
                        set.file.path.display(),
                        table.name(),
                        found.covered
                    );
                }
                let key = table.key(Task::Similarity, name, metric::SPEARMAN);
                recorder.push(key.clone(), table.run(), found.rho.map(|rho| 100.0 * rho));
                let coverage = percent(found.covered, found.pairs);
                recorder.push(key.with_metric(metric::COVERAGE), table.run(), coverage);
            }
        }
        Ok(())
    }
}
