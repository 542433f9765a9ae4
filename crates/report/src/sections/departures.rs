//! How a run differs from the papers' own experiments.

use phrasemark_io::internal::thousands;

use super::selection::distinct;
use crate::description::{Benchmark, Description, Paper, TrainingInfo};
use crate::details::{CorpusFacts, Group};
use crate::experiment::Experiment;
use crate::row::Key;
use crate::table::Table;
use crate::task::Task;
use crate::verdict::Verdict;

/// A row for each paper whose claims were tested, followed by a row for each of those tests.
pub(super) fn table(experiment: &Experiment, verdicts: &[Verdict]) -> Table {
    let caption = "A verdict is about this run. It refutes neither paper on that paper's own data.";
    let mut table = Table::new(
        "departures",
        "Where this run departs from the papers",
        caption,
    )
    .with_columns(["Claims", "Departures"]);
    for paper in Paper::BOTH {
        let departures = verdicts
            .iter()
            .filter(|verdict| verdict.claim.paper == Some(paper))
            .map(|verdict| of_test(&experiment.description, &verdict.contrast.key));
        let departures = distinct(departures);
        if !departures.is_empty() {
            let training = of_training(experiment, paper);
            table.rows.push(vec![paper.name().into(), training.into()]);
        }
        for Departure { test, text } in departures {
            table.rows.push(vec![test.into(), text.into()]);
        }
    }
    table
}

fn of_training(experiment: &Experiment, paper: Paper) -> String {
    let group = match paper {
        Paper::Sphrase => Group::Sphrase,
        Paper::Generalized => Group::Generalized,
    };
    if let Some(corpus) = experiment.results.details.corpus(group)
        && let Some(training) = experiment.description.training(group)
    {
        let text = format!(
            "{} tokens of {}",
            thousands(corpus.tokens),
            training.text.join(", ")
        );
        match paper {
            Paper::Sphrase => of_sphrase_training(&text, corpus, training),
            Paper::Generalized => of_generalized_training(&text, training),
        }
    } else {
        "These vectors were trained elsewhere.".into()
    }
}

fn of_sphrase_training(text: &str, corpus: &CorpusFacts, training: &TrainingInfo) -> String {
    let share = corpus.percent_of_tokens(corpus.phrase_tokens().sum());
    let objective = training.objective.replace('-', " ");
    let epochs = training.epochs;
    format!(
        "{text}, {share:.1}% of them in phrases, with {objective} for {epochs} epochs. The paper \
         has 3 billion tokens of Wikipedia, about 3.8% in phrases, with sampled softmax for 20."
    )
}

fn of_generalized_training(text: &str, training: &TrainingInfo) -> String {
    let dim = training.dim;
    let skip_bigrams = thousands(training.max_skip_bigrams);
    format!(
        "{text}, at {dim} dimensions, with at most {skip_bigrams} skip-bigrams. The paper has the \
         far larger Gigaword corpus of news, at 200. Logistic regression stands in for its \
         LIBLINEAR, with C chosen on training data."
    )
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Departure {
    test: &'static str,
    text: &'static str,
}

fn of_test(description: &Description, key: &Key) -> Departure {
    match key.task {
        Task::Ner => Departure {
            test: "NER",
            text: "The tagger sees frozen word vectors and no characters, and the development set \
                only picks the epoch.",
        },
        Task::Phrases => Departure {
            test: "Phrase similarity",
            text: "The verdict rests on models of all the text, where the paper uses a tenth. A \
                pair with an unknown or repeated word is skipped.",
        },
        Task::Analogy => Departure {
            test: "Analogies",
            text: "The verdict rests on the three categories that the paper calls phrasal, taken \
                together, with models of all the text.",
        },
        Task::Animacy => Departure {
            test: "Animacy",
            text: of_animacy_corpus(description.benchmark(key)),
        },
        Task::Paraphrase => Departure {
            test: "Paraphrase",
            text: "The lexicon differs from the paper's 95,218 phrases, so other pairs hold a \
                phrase.",
        },
        other => Departure {
            test: other.name(),
            text: "Neither paper has this test.",
        },
    }
}

fn of_animacy_corpus(benchmark: Option<Benchmark>) -> &'static str {
    match benchmark {
        Some(Benchmark::OntoNotes) => "Folds by document stand in for the paper's single split.",
        Some(Benchmark::OntoGum) => {
            "An open corpus stands in for OntoNotes, and folds by document for the paper's single \
             split."
        }
        _ => {
            "Another corpus stands in for OntoNotes, and folds by document for the paper's single \
             split."
        }
    }
}
