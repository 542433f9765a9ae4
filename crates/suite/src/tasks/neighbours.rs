//! Nearest neighbours, for the second paper's Tables 1 and 3.

use phrasemark_io::{AtomicFile, Progress, Result};
use phrasemark_report::{Neighbours, Results, Task};
use phrasemark_simd::Level;
use phrasemark_vectors::Lookup;

use super::Job;
use crate::cache::Step;
use crate::table::Table;

/// As in the paper's tables.
const SHOWN: usize = 7;

/// Lists each query's neighbours in the first table of `system`, if that was trained.
pub(super) fn record(
    job: &Job,
    task: Task,
    system: &str,
    queries: &[String],
    results: &mut Results,
) -> Result<()> {
    let Some(table) = job
        .tables
        .iter()
        .find(|table| table.system == system && !queries.is_empty())
    else {
        return Ok(());
    };
    let found = job
        .suite
        .cache
        .run(Nearest {
            table: table.clone(),
            queries: queries.to_vec(),
            level: job.suite.level,
        })?
        .output;
    let lists = queries
        .iter()
        .zip(found)
        .map(|(query, neighbours)| Neighbours {
            task,
            system: system.into(),
            query: query.clone(),
            neighbours,
        });
    results.details.neighbours.extend(lists);
    Ok(())
}

#[derive(serde::Serialize)]
struct Nearest {
    table: Table,
    queries: Vec<String>,
    level: Level,
}

impl Step for Nearest {
    const KIND: &str = "neighbours";
    const CODE: &[&str] = &[
        phrasemark_vectors::SOURCE_DIGEST,
        phrasemark_simd::SOURCE_DIGEST,
        include_str!("neighbours.rs"),
    ];
    const PARALLEL: bool = true;
    /// Empty for a query with no vector.
    type Output = Vec<Vec<String>>;

    fn label(&self) -> String {
        format!("neighbours in {}", self.table.label())
    }

    fn run(&self, _: &mut AtomicFile, _: Progress) -> Result<Self::Output> {
        let vectors = self.table.load()?;
        let lookup = Lookup::new(&vectors);
        let rows: Vec<Option<usize>> = self.queries.iter().map(|query| lookup.row(query)).collect();
        let mut found = vectors
            .neighbours(
                &rows.iter().flatten().copied().collect::<Vec<_>>(),
                SHOWN,
                self.level,
            )
            .into_iter();
        let words = |row: &Option<usize>| {
            row.and_then(|_| found.next())
                .into_iter()
                .flatten()
                .map(|near| vectors.word(near.row).into())
                .collect()
        };
        Ok(rows.iter().map(words).collect())
    }
}
