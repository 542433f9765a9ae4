//! Nearest neighbours, for the second paper's Tables 1 and 3.

use phrasemark_io::{AtomicFile, Progress, Result};
use phrasemark_report::Task;
use phrasemark_report::internal::{Method, Neighbours, Recorder};
use phrasemark_simd::Level;
use phrasemark_vectors::Lookup;

use super::job::Job;
use crate::cache::{Step, Threads};
use crate::systems::SystemVectors;

/// The neighbours of each query, as in the paper's tables.
const SHOWN: usize = 7;

/// Records each query's neighbours in the first table that implements `method`, if there is one.
pub(super) fn record_neighbours(
    job: &Job,
    task: Task,
    method: Method,
    queries: &[String],
    recorder: &mut Recorder,
) -> Result<()> {
    let Some(table) = job.tables.iter().find(|table| table.implements(method)) else {
        return Ok(());
    };
    if queries.is_empty() {
        return Ok(());
    }
    let done = job.runner.cache.run(Nearest {
        table: table.clone(),
        queries: queries.to_vec(),
        level: job.runner.level,
    })?;
    for (query, neighbours) in queries.iter().zip(done.output) {
        recorder.details.neighbours.push(Neighbours {
            task,
            system: table.name().into(),
            query: query.clone(),
            neighbours,
        });
    }
    Ok(())
}

#[derive(serde::Serialize)]
struct Nearest {
    table: SystemVectors,
    queries: Vec<String>,
    level: Level,
}

impl Step for Nearest {
    const KIND: &str = "neighbours";
    const CODE: &[&str] = &[
        phrasemark_vectors::internal::SOURCE_DIGEST,
        phrasemark_simd::internal::SOURCE_DIGEST,
        include_str!("neighbours.rs"),
    ];
    const THREADS: Threads = Threads::All;
    /// Each query's neighbours. A query with no vector has none.
    type Output = Vec<Vec<String>>;

    fn label(&self) -> String {
        format!("neighbours in {}", self.table.label())
    }

    fn run(&self, _: &mut AtomicFile, _: Progress) -> Result<Self::Output> {
        let vectors = self.table.load()?;
        let lookup = Lookup::new(&vectors);
        let rows: Vec<Option<usize>> = self.queries.iter().map(|query| lookup.row(query)).collect();
        let known_rows: Vec<usize> = rows.iter().flatten().copied().collect();
        let mut answers = vectors
            .neighbours(&known_rows, SHOWN, self.level)
            .into_iter();

        let mut lists = Vec::new();
        for row in rows {
            let nearest = match row {
                Some(_) => answers.next().unwrap_or_default(),
                None => Vec::new(),
            };
            let words = nearest.iter().map(|near| vectors.word(near.row).to_owned());
            lists.push(words.collect());
        }
        Ok(lists)
    }
}
