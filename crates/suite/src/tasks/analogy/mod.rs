//! Word analogies.

mod step;

use std::collections::BTreeMap;

use phrasemark_intrinsic::{Analogies, AnalogyRules, Question};
use phrasemark_io::Result;
use phrasemark_report::internal::{
    AnalogyInfo, Counts, DatasetRole, PHRASAL_CATEGORIES, Recorder, RunKind, TaskInfo, metric,
};
use phrasemark_report::{Key, Run, Task};
use serde::{Deserialize, Serialize};

use self::step::Answer;
use super::config::TaskConfig;
use super::job::Job;
use super::record::{listed_dataset, percent};
use crate::data::DataRef;
use crate::runner::Runner;
use crate::systems::Need;

/// A profile's `[analogy]`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Analogy {
    /// The name in results.
    name: String,
    questions: DataRef,
    /// More files of questions.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    sets: BTreeMap<String, DataRef>,
    #[serde(default)]
    rules: AnalogyRules,
}

impl TaskConfig for Analogy {
    fn info(&self) -> TaskInfo {
        TaskInfo::new(Task::Analogy, "analogies", metric::ACCURACY)
    }

    fn need(&self) -> Need {
        Need::Words
    }

    fn data(&self) -> Vec<&DataRef> {
        let mut data = vec![&self.questions];
        data.extend(self.sets.values());
        data
    }

    fn try_reading(&self, runner: &Runner) -> Result<()> {
        for file in runner.resolve_all(self.data())? {
            Analogies::read(file.lines()?)?;
        }
        Ok(())
    }

    fn run(&self, job: &Job, recorder: &mut Recorder) -> Result<()> {
        recorder.describe_analogy_rules(AnalogyInfo {
            cap: self.rules.cap as u64,
            exact_case: self.rules.exact_case,
        });
        recorder.describe_dataset(listed_dataset(Task::Analogy, &self.name, DatasetRole::Test));
        self.score_set(&self.name, &self.questions, job, recorder)?;
        for (name, questions) in &self.sets {
            recorder.describe_dataset(listed_dataset(Task::Analogy, name, DatasetRole::Extra));
            self.score_set(name, questions, job, recorder)?;
        }
        Ok(())
    }
}

impl Analogy {
    fn score_set(
        &self,
        name: &str,
        data: &DataRef,
        job: &Job,
        recorder: &mut Recorder,
    ) -> Result<()> {
        let file = job.runner.resolve(data)?;
        let questions = Analogies::read(file.lines()?)?.questions;
        let mut steps = Vec::new();
        for table in job.with_random_baseline(recorder) {
            steps.push(Answer {
                table,
                questions: file.clone(),
                rules: self.rules.clone(),
                level: job.runner.level,
            });
        }
        for (step, done) in steps.iter().zip(job.runner.cache.run_all(&steps)?) {
            let table = &step.table;
            if done.output.iter().all(Option::is_none) && table.control.is_none() {
                log::warn!(
                    "{}: {} has vectors for none of these questions",
                    file.path.display(),
                    table.name()
                );
            }
            let answers: Vec<Answered> = questions
                .iter()
                .zip(done.output)
                .map(|(question, is_correct)| Answered {
                    question,
                    is_correct,
                })
                .collect();
            let key = table.key(Task::Analogy, name, metric::ACCURACY);
            record_overall(&answers, &key, table.run(), recorder);
            record_categories(&answers, &key, table.run(), recorder);
        }
        Ok(())
    }
}

#[derive(Clone, Copy)]
struct Answered<'a> {
    question: &'a Question,
    /// `None` if one of its words has no vector.
    is_correct: Option<bool>,
}

fn count_correct(answers: &[Answered]) -> usize {
    let correct = answers
        .iter()
        .filter(|answer| answer.is_correct == Some(true));
    correct.count()
}

fn record_overall(answers: &[Answered], key: &Key, run: Run, recorder: &mut Recorder) {
    let correct = count_correct(answers);
    let covered = answers
        .iter()
        .filter(|answer| answer.is_correct.is_some())
        .count();
    // The papers make no claim about all the questions, so only other runs keep the counts for a verdict.
    if matches!(recorder.kind(), RunKind::Comparison | RunKind::Beyond) {
        recorder.push_counts(key.clone(), run, &counts_by_answer(answers));
    } else {
        recorder.push(key.clone(), run, percent(correct, answers.len()));
    }
    recorder.push(
        key.with_metric(metric::ACCURACY_COVERED),
        run,
        percent(correct, covered),
    );
    recorder.push(
        key.with_metric(metric::COVERAGE),
        run,
        percent(covered, answers.len()),
    );
}

fn record_categories(answers: &[Answered], key: &Key, run: Run, recorder: &mut Recorder) {
    let in_categories = |categories: &[&str]| {
        let mut own = answers.to_vec();
        own.retain(|answer| categories.contains(&answer.question.category.as_str()));
        own
    };
    let mut categories: Vec<&str> = Vec::new();
    for answer in answers {
        if !categories.contains(&answer.question.category.as_str()) {
            categories.push(&answer.question.category);
        }
    }
    for category in categories {
        let own = in_categories(&[category]);
        let key = key
            .with_metric(metric::ACCURACY_BY_CATEGORY)
            .within(category);
        recorder.push(key, run, percent(count_correct(&own), own.len()));
    }
    let phrasal = counts_by_answer(&in_categories(&PHRASAL_CATEGORIES));
    recorder.push_counts(key.with_metric(metric::ACCURACY_PHRASAL), run, &phrasal);
}

/// Questions with the same answer stand or fall together, so they count as one document.
fn counts_by_answer(answers: &[Answered]) -> Vec<Counts> {
    let mut groups = BTreeMap::<&str, Vec<Answered>>::new();
    for answer in answers {
        let [.., expected] = &answer.question.words;
        groups.entry(expected).or_default().push(*answer);
    }
    let counts =
        |group: &Vec<Answered>| Counts::of_answers(group.len() as u64, count_correct(group) as u64);
    groups.values().map(counts).collect()
}
