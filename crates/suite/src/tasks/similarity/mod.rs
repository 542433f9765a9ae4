//! Word similarity.

mod step;

use std::collections::BTreeMap;

use phrasemark_intrinsic::RatedPairs;
use phrasemark_io::Result;
use phrasemark_report::{Results, Task};
use serde::{Deserialize, Serialize};

use self::step::Correlate;
use super::{Config, Job, percent};
use crate::{DataRef, Suite};

/// A profile's `[similarity]`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Similarity {
    sets: BTreeMap<String, DataRef>,
}

impl Config for Similarity {
    fn data(&self) -> Vec<&DataRef> {
        self.sets.values().collect()
    }

    fn try_reading(&self, suite: &Suite) -> Result<()> {
        suite.resolve_all(self.data())?.iter().try_for_each(|file| RatedPairs::read(file.lines()?).map(drop))
    }

    fn run(&self, job: &Job, results: &mut Results) -> Result<()> {
        let sets = job.suite.resolve_all(self.data())?;
        let steps: Vec<_> =
            job.with_random_baseline().into_iter().map(|table| Correlate { table, sets: sets.clone() }).collect();
        for (Correlate { table, .. }, done) in steps.iter().zip(job.suite.cache.run_all(&steps)?) {
            for ((name, file), (rho, covered, pairs)) in self.sets.keys().zip(&sets).zip(done.output) {
                if rho.is_none() && table.change.is_none() {
                    log::warn!(
                        "{}: {} covers {covered} of these pairs, too few to rank",
                        file.path.display(),
                        table.system
                    );
                }
                results.push(
                    table.key(Task::Similarity, name, "spearman"),
                    table.run(None),
                    rho.map(|rho| 100.0 * rho),
                );
                results.push(table.key(Task::Similarity, name, "coverage"), table.run(None), percent(covered, pairs));
            }
        }
        Ok(())
    }
}
