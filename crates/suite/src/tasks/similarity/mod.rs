//! Word similarity.

mod step;

use std::collections::BTreeMap;

use phrasemark_intrinsic::RatedPairs;
use phrasemark_io::Result;
use phrasemark_report::{Results, Task};
use phrasemark_table::Selection;
use serde::{Deserialize, Serialize};

use self::step::Correlate;
use super::{Config, Job, Selected, percent};
use crate::{DataRef, Suite};

/// A profile's `[similarity]`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Similarity {
    sets: BTreeMap<String, DataRef>,
    /// Those of the user's own files.
    #[serde(default, skip_serializing_if = "Selection::is_empty")]
    columns: Selection,
}

impl Similarity {
    fn tables(&self, suite: &Suite) -> Result<Vec<Selected>> {
        self.sets
            .values()
            .map(|data| suite.select(data, &self.columns))
            .collect()
    }
}

impl Config for Similarity {
    fn data(&self) -> Vec<&DataRef> {
        self.sets.values().collect()
    }

    fn try_reading(&self, suite: &Suite) -> Result<()> {
        self.tables(suite)?.iter().try_for_each(|set| {
            RatedPairs::read_selected(set.file.lines()?, &set.selection).map(drop)
        })
    }

    fn run(&self, job: &Job, results: &mut Results) -> Result<()> {
        let sets = self.tables(job.suite)?;
        let steps: Vec<_> = job
            .with_random_baseline()
            .into_iter()
            .map(|table| Correlate {
                table,
                sets: sets.clone(),
            })
            .collect();
        for (Correlate { table, .. }, done) in steps.iter().zip(job.suite.cache.run_all(&steps)?) {
            for ((name, Selected { file, .. }), (rho, covered, pairs)) in
                self.sets.keys().zip(&sets).zip(done.output)
            {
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
                results.push(
                    table.key(Task::Similarity, name, "coverage"),
                    table.run(None),
                    percent(covered, pairs),
                );
            }
        }
        Ok(())
    }
}
