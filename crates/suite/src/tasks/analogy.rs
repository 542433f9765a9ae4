//! Word analogies.

use phrasemark_intrinsic::{Analogies, AnalogyRules};
use phrasemark_io::{AtomicFile, Progress, Result};
use phrasemark_report::{Results, Task};
use phrasemark_simd::Level;
use serde::{Deserialize, Serialize};

use super::{Config, Table, percent, with_random_baseline};
use crate::cache::Step;
use crate::data::Artifact;
use crate::{DataRef, Suite};

/// A profile's `[analogy]`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Analogy {
    /// The name in results.
    name: String,
    questions: DataRef,
    #[serde(default)]
    rules: AnalogyRules,
}

impl Config for Analogy {
    fn data(&self) -> Vec<&DataRef> {
        vec![&self.questions]
    }

    fn run(&self, suite: &Suite, tables: &[Table], results: &mut Results) -> Result<()> {
        let file = suite.resolve(&self.questions)?;
        let questions = Analogies::read(file.lines()?)?.questions;
        let step = |table| Answer { table, questions: file.clone(), rules: self.rules.clone(), level: suite.level };
        let steps: Vec<Answer> = with_random_baseline(tables).into_iter().map(step).collect();
        for (Answer { table, .. }, done) in steps.iter().zip(suite.cache.run_all(&steps)?) {
            let answers = done.output;
            let mut push = |metric: &str, subset: Option<&String>, value: Option<f64>| {
                let mut key = table.key(Task::Analogy, &self.name, metric);
                key.subset = subset.cloned();
                value.into_iter().for_each(|value| results.push(key.clone(), table.run(None), value));
            };
            let (right, covered) =
                (answers.iter().filter(|answer| **answer == Some(true)).count(), answers.iter().flatten().count());
            if covered == 0 && table.change.is_none() {
                log::warn!("{}: {} has vectors for none of these questions", file.path.display(), table.system);
            }
            push("accuracy", None, percent(right, answers.len()));
            push("accuracy_covered", None, percent(right, covered));
            push("coverage", None, percent(covered, answers.len()));
            let mut categories: Vec<&String> = Vec::new();
            for question in &questions {
                categories.extend((!categories.contains(&&question.category)).then_some(&question.category));
            }
            for category in categories {
                let own = || questions.iter().zip(&answers).filter(|(question, _)| question.category == *category);
                push(
                    "accuracy_by_category",
                    Some(category),
                    percent(own().filter(|(_, answer)| **answer == Some(true)).count(), own().count()),
                );
            }
        }
        Ok(())
    }
}

#[derive(Serialize)]
struct Answer {
    table: Table,
    questions: Artifact,
    rules: AnalogyRules,
    level: Level,
}

impl Step for Answer {
    const KIND: &str = "analogy";
    const CODE: &[&str] = &[
        phrasemark_intrinsic::SOURCE_DIGEST,
        phrasemark_vectors::SOURCE_DIGEST,
        phrasemark_simd::SOURCE_DIGEST,
        include_str!("analogy.rs"),
    ];
    const PARALLEL: bool = true;
    type Output = Vec<Option<bool>>;

    fn label(&self) -> String {
        format!("analogies with {}", self.table.label())
    }

    fn run(&self, _: &mut AtomicFile, _: Progress) -> Result<Self::Output> {
        Ok(Analogies::read(self.questions.lines()?)?.answer(&self.table.load()?, &self.rules, self.level))
    }
}
