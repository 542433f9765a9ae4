//! How a run differs from the papers' own experiments.

use super::provenance::{corpus, phrase_tokens};
use crate::claims::Paper;
use crate::{Group, Key, Results, Task};

pub(super) fn of_paper(results: &Results, paper: Paper) -> String {
    let group = if paper == Paper::Sphrase {
        Group::Sphrase
    } else {
        Group::Generalized
    };
    let Some(facts) = corpus(results, group) else {
        return "These vectors were trained elsewhere.".into();
    };
    let size = format!("{} tokens", phrasemark_io::thousands(facts.tokens));
    let settings = &results.settings;
    let names = |text: &serde_json::Value| {
        text.as_array()
            .into_iter()
            .flatten()
            .filter_map(|name| name.as_str())
            .collect::<Vec<_>>()
            .join(", ")
            .replace("data:", "")
    };
    match paper {
        Paper::Sphrase => {
            let (share, vectors) = (
                100.0 * phrase_tokens(facts).sum::<f64>() / facts.tokens.max(1) as f64,
                &settings["vectors"],
            );
            let objective = vectors["objective"]
                .as_str()
                .unwrap_or("an unknown objective")
                .replace('-', " ");
            format!(
                "{size} of {}, {share:.1}% of them in phrases, with {objective} for {} epochs. The paper has 3 billion tokens \
                 of Wikipedia, about 3.8% in phrases, with sampled softmax for 20.",
                names(&settings["corpus"]["text"]),
                vectors["epochs"],
            )
        }
        Paper::Generalized => {
            let (own, vectors) = (
                names(&settings["generalized"]["text"]),
                &settings["generalized"]["vectors"],
            );
            format!(
                "{size} of {}, at {} dimensions, with at most {} skip-bigrams. The paper has the far larger Gigaword corpus of \
                 news, at 200. Logistic regression stands in for its LIBLINEAR, with C chosen on training data.",
                if own.is_empty() {
                    names(&settings["corpus"]["text"])
                } else {
                    own
                },
                vectors["dim"],
                phrasemark_io::thousands(vectors["max_skip_bigrams"].as_u64().unwrap_or(0)),
            )
        }
    }
}

/// The test's name, and its departures.
pub(super) fn of_test(key: &Key) -> [&'static str; 2] {
    let name = match key.task {
        Task::Ner => "NER",
        Task::Phrases => "Phrase similarity",
        Task::Analogy => "Analogies",
        Task::Animacy => "Animacy",
        Task::Paraphrase => "Paraphrase",
        other => other.name(),
    };
    let text = match key.task {
        Task::Ner => {
            "The tagger sees frozen word vectors and no characters, and the development set only picks the epoch. The placebo is our control, not the paper's."
        }
        Task::Phrases => {
            "The verdict rests on models of all the text, where the paper uses a tenth. A pair with an unknown or repeated word is skipped."
        }
        Task::Analogy => {
            "The verdict rests on the three categories that the paper calls phrasal, taken together, with models of all the text."
        }
        Task::Animacy if key.dataset == "ontonotes" => {
            "Folds by document stand in for the paper's single split."
        }
        Task::Animacy if key.dataset != "ontogum" => {
            "Another corpus stands in for OntoNotes, and folds by document for the paper's single split."
        }
        Task::Animacy => {
            "An open corpus stands in for OntoNotes, and folds by document for the paper's single split."
        }
        Task::Paraphrase => {
            "The lexicon differs from the paper's 95,218 phrases, so other pairs hold a phrase."
        }
        _ => "Neither paper has this test.",
    };
    [name, text]
}
