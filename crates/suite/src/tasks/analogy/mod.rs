//! Word analogies.

mod step;

use std::collections::BTreeMap;

use phrasemark_intrinsic::{Analogies, AnalogyRules, Question};
use phrasemark_io::Result;
use phrasemark_report::{PHRASAL_CATEGORIES, Results, Task};
use serde::{Deserialize, Serialize};

use self::step::Answer;
use super::{Config, Job, percent};
use crate::table::Table;
use crate::{DataRef, Suite};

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

impl Config for Analogy {
    fn data(&self) -> Vec<&DataRef> {
        [&self.questions]
            .into_iter()
            .chain(self.sets.values())
            .collect()
    }

    fn try_reading(&self, suite: &Suite) -> Result<()> {
        suite
            .resolve_all(self.data())?
            .iter()
            .try_for_each(|file| Analogies::read(file.lines()?).map(drop))
    }

    fn run(&self, job: &Job, results: &mut Results) -> Result<()> {
        for (name, questions) in [(&self.name, &self.questions)]
            .into_iter()
            .chain(&self.sets)
        {
            let file = job.suite.resolve(questions)?;
            let questions = Analogies::read(file.lines()?)?.questions;
            let step = |table| Answer {
                table,
                questions: file.clone(),
                rules: self.rules.clone(),
                level: job.suite.level,
            };
            let steps: Vec<Answer> = job.with_random_baseline().into_iter().map(step).collect();
            for (Answer { table, .. }, done) in steps.iter().zip(job.suite.cache.run_all(&steps)?) {
                if done.output.iter().all(Option::is_none) && table.change.is_none() {
                    log::warn!(
                        "{}: {} has vectors for none of these questions",
                        file.path.display(),
                        table.system
                    );
                }
                Self::record(
                    name,
                    table,
                    job.compares || job.profile.beyond.is_some(),
                    &questions.iter().zip(done.output).collect::<Vec<_>>(),
                    results,
                );
            }
        }
        Ok(())
    }
}

impl Analogy {
    /// With `tallied`, the score on all questions keeps the counts that a verdict needs.
    fn record(
        name: &str,
        table: &Table,
        tallied: bool,
        answers: &[(&Question, Option<bool>)],
        results: &mut Results,
    ) {
        let (run, key) = (table.run(None), |metric: &str| {
            table.key(Task::Analogy, name, metric)
        });
        // Questions in all, those covered, and those answered rightly.
        let count = |category: Option<&String>| {
            let own = answers.iter().filter(|(question, _)| {
                category.is_none_or(|category| question.category == *category)
            });
            own.fold([0; 3], |[all, covered, right], (_, answer)| {
                [
                    all + 1,
                    covered + usize::from(answer.is_some()),
                    right + usize::from(*answer == Some(true)),
                ]
            })
        };
        let [all, covered, right] = count(None);
        if tallied {
            results.push_counts(key("accuracy"), run, &by_answer(answers.iter()));
        } else {
            results.push(key("accuracy"), run, percent(right, all));
        }
        results.push(key("accuracy_covered"), run, percent(right, covered));
        results.push(key("coverage"), run, percent(covered, all));
        let mut categories = Vec::new();
        for (Question { category, .. }, _) in answers {
            if !categories.contains(&category) {
                categories.push(category);
                let [all, _, right] = count(Some(category));
                results.push(
                    key("accuracy_by_category").within(category),
                    run,
                    percent(right, all),
                );
            }
        }
        let phrasal = answers
            .iter()
            .filter(|(question, _)| PHRASAL_CATEGORIES.contains(&&*question.category));
        results.push_counts(key("accuracy_phrasal"), run, &by_answer(phrasal));
    }
}

/// Questions with one answer stand or fall together, so they count as one document.
fn by_answer<'a>(answers: impl Iterator<Item = &'a (&'a Question, Option<bool>)>) -> Vec<[u64; 3]> {
    let mut groups = BTreeMap::<_, [u64; 3]>::new();
    for (question, answer) in answers {
        let [gold, found, correct] = groups.entry(&question.words[3]).or_default();
        (*gold, *found, *correct) = (
            *gold + 1,
            *found + 1,
            *correct + u64::from(*answer == Some(true)),
        );
    }
    groups.into_values().collect()
}
