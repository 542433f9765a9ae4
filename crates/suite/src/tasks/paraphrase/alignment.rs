//! The classifiers that align the two sentences' words and phrases.

use phrasemark_io::Result;
use phrasemark_report::internal::{Recorder, metric};
use phrasemark_report::{Key, Task};

use super::scores::record_scores;
use super::step::{Align, PairFiles};
use crate::systems::SystemVectors;
use crate::tasks::job::Job;
use crate::tasks::record::{record_fit, task_model};

/// The name in results of the classifier with no vectors.
pub(crate) const OVERLAP: &str = "overlap";
/// The name of the one that also has a system's vectors.
pub(crate) const ALIGNED: &str = "aligned";

fn classifier_name(table: Option<&SystemVectors>) -> &'static str {
    if table.is_some() { ALIGNED } else { OVERLAP }
}

/// Scores the classifier with no vectors, and then with each seed of `system`.
pub(super) fn score_alignment(
    system: &str,
    files: &PairFiles,
    job: &Job,
    recorder: &mut Recorder,
) -> Result<()> {
    let mut tables = vec![None];
    tables.extend(
        job.seeds_of(system, "paraphrase.align")?
            .into_iter()
            .map(Some),
    );
    let mut steps = Vec::new();
    for &table in &tables {
        let seed = table.and_then(|table| table.seed).unwrap_or(1);
        steps.push(Align {
            table: table.cloned(),
            files: files.clone(),
            export: job.export_path(&files.name, &format!("{}{seed}", classifier_name(table))),
        });
    }

    let test = files.read()?.test;
    for (table, done) in tables.into_iter().zip(job.runner.cache.run_all(&steps)?) {
        let key = Key::new(
            Task::Paraphrase,
            &files.name,
            classifier_name(table),
            metric::ACCURACY,
        );
        let run = table.map(SystemVectors::run).unwrap_or_default();
        record_fit(recorder, &key, run, &done.output);
        record_scores(&key, run, &test, &done.output.predictions, recorder);
    }

    let command = "eval paraphrase --align";
    recorder.describe_system(task_model(
        OVERLAP,
        system,
        format!("{command}, with no vectors"),
    ));
    let made_by = format!("{command}, on the vectors of {system}");
    recorder.describe_system(task_model(ALIGNED, OVERLAP, made_by));
    Ok(())
}
