//! The claims of the two papers.

use crate::description::{
    Benchmark, Claim, Contrast, DatasetInfo, DatasetRole, Description, Method, Paper,
};
use crate::metric;
use crate::row::{Key, Row, find_row};
use crate::task::Task;

/// A paper's claim that one method beats another.
struct Published {
    text: &'static str,
    test: &'static Test,
    winner: Method,
    rival: Method,
}

/// One of a paper's experiments.
struct Test {
    paper: Paper,
    task: Task,
    metric: &'static str,
    /// The first of these that the run has decides the claim.
    benchmarks: &'static [Benchmark],
    /// The benchmark's name, if the claim's text ends with it.
    label: Option<&'static str>,
    data: Data,
}

/// The datasets that can decide a claim.
enum Data {
    BenchmarkOnly,
    /// The user's own test set may stand in for the benchmark.
    AnyTestSet,
    /// The same, but only on the pairs that hold a phrase.
    AnyPhrasePairs,
}

const CONLL: Test = Test {
    paper: Paper::Sphrase,
    task: Task::Ner,
    metric: metric::F1,
    benchmarks: &[Benchmark::Conll2003, Benchmark::Sample],
    label: Some("CoNLL-2003"),
    data: Data::AnyTestSet,
};
const WIKIGOLD: Test = Test {
    paper: Paper::Sphrase,
    task: Task::Ner,
    metric: metric::F1,
    benchmarks: &[Benchmark::Wikigold],
    label: Some("Wikigold"),
    data: Data::BenchmarkOnly,
};
const PHRASES: Test = Test {
    paper: Paper::Sphrase,
    task: Task::Phrases,
    metric: metric::ACCURACY,
    benchmarks: &[Benchmark::Conll2003, Benchmark::Sample],
    label: None,
    data: Data::AnyTestSet,
};
const ANALOGY: Test = Test {
    paper: Paper::Sphrase,
    task: Task::Analogy,
    metric: metric::ACCURACY_PHRASAL,
    benchmarks: &[Benchmark::Google, Benchmark::Sample],
    label: None,
    data: Data::AnyTestSet,
};
const ANIMACY: Test = Test {
    paper: Paper::Generalized,
    task: Task::Animacy,
    metric: metric::ACCURACY,
    benchmarks: &[Benchmark::OntoNotes, Benchmark::OntoGum, Benchmark::Sample],
    label: None,
    data: Data::AnyTestSet,
};
const PARAPHRASE: Test = Test {
    paper: Paper::Generalized,
    task: Task::Paraphrase,
    metric: metric::ACCURACY,
    benchmarks: &[Benchmark::Msrp, Benchmark::Sample],
    label: None,
    data: Data::AnyPhrasePairs,
};

/// The SPhrase paper's text names R for its NER table, and its caption NU, so both are tested.
const PUBLISHED: &[Published] = &[
    Published {
        text: "SPhrase (R) beats word2vec at NER",
        test: &CONLL,
        winner: Method::SphraseR,
        rival: Method::Word2vec,
    },
    Published {
        text: "SPhrase (R) beats word2vec at NER",
        test: &WIKIGOLD,
        winner: Method::SphraseR,
        rival: Method::Word2vec,
    },
    Published {
        text: "SPhrase (NU) beats word2vec at NER",
        test: &CONLL,
        winner: Method::SphraseNu,
        rival: Method::Word2vec,
    },
    Published {
        text: "SPhrase (NU) beats word2vec at NER",
        test: &WIKIGOLD,
        winner: Method::SphraseNu,
        rival: Method::Word2vec,
    },
    Published {
        text: "Real links beat random spans at NER",
        test: &CONLL,
        winner: Method::SphraseR,
        rival: Method::Placebo,
    },
    Published {
        text: "SPhrase (R) puts a name's words closer together",
        test: &PHRASES,
        winner: Method::SphraseR,
        rival: Method::Word2vec,
    },
    Published {
        text: "SPhrase (R) answers more place analogies",
        test: &ANALOGY,
        winner: Method::SphraseR,
        rival: Method::Word2vec,
    },
    Published {
        text: "Skip-bigrams (k = 2) beat word vectors at animacy",
        test: &ANIMACY,
        winner: Method::Skipb,
        rival: Method::Word2vec,
    },
    Published {
        text: "Skip-bigrams (k = 2 or 3) beat word vectors at animacy",
        test: &ANIMACY,
        winner: Method::SkipbK3,
        rival: Method::Word2vec,
    },
    Published {
        text: "Skip-bigrams (k = 2) beat one-hot words at animacy",
        test: &ANIMACY,
        winner: Method::Skipb,
        rival: Method::OneHot,
    },
    Published {
        text: "Phrase vectors beat word vectors at paraphrase",
        test: &PARAPHRASE,
        winner: Method::Lexicon,
        rival: Method::Word2vec,
    },
    Published {
        text: "Phrase vectors beat always-yes at paraphrase",
        test: &PARAPHRASE,
        winner: Method::Lexicon,
        rival: Method::AlwaysYes,
    },
];

pub(super) fn claims(description: &Description, rows: &[Row]) -> Vec<Claim> {
    PUBLISHED
        .iter()
        .map(|published| published.claim(description, rows))
        .collect()
}

impl Published {
    fn claim(&self, description: &Description, rows: &[Row]) -> Claim {
        let test = self.test;
        let winner = description.system_of(self.winner);
        let dataset = winner.and_then(|winner| test.dataset(description, rows, winner));

        let mut contrast = None;
        if let Some(winner) = winner
            && let Some(dataset) = dataset
            && let Some(rival) = description.system_of(self.rival)
        {
            let key = Key::new(test.task, &dataset.name, winner, test.metric);
            contrast = find_row(rows, &key.with_system(rival)).map(|_| Contrast {
                key,
                rival: rival.into(),
            });
        }

        let stand_in = dataset.filter(|dataset| test.preference(dataset).is_none());
        let label = stand_in.map(|dataset| dataset.name.as_str()).or(test.label);
        let text = match label {
            Some(label) => format!("{} on {label}", self.text),
            None => self.text.into(),
        };
        Claim {
            text,
            paper: Some(test.paper),
            family: None,
            contrast,
        }
    }
}

impl Test {
    /// The most preferred benchmark that `system` was scored on, or else the first stand-in.
    fn dataset<'a>(
        &self,
        description: &'a Description,
        rows: &[Row],
        system: &str,
    ) -> Option<&'a DatasetInfo> {
        rows.iter()
            .map(|row| &row.key)
            .filter(|key| key.task == self.task && key.system == system)
            .filter(|key| key.metric == self.metric && key.is_overall())
            .filter_map(|key| description.dataset(key.task, &key.dataset))
            .filter(|dataset| self.accepts(dataset))
            .min_by_key(|dataset| self.preference(dataset).unwrap_or(usize::MAX))
    }

    /// A dataset's index in `benchmarks`, or `None` for a stand-in.
    fn preference(&self, dataset: &DatasetInfo) -> Option<usize> {
        let benchmark = dataset.benchmark?;
        self.benchmarks.iter().position(|known| *known == benchmark)
    }

    fn accepts(&self, dataset: &DatasetInfo) -> bool {
        match self.data {
            Data::BenchmarkOnly => self.preference(dataset).is_some(),
            // Wikigold has claims of its own, so it stands in for nothing.
            Data::AnyTestSet => {
                dataset.role.is_test() && dataset.benchmark != Some(Benchmark::Wikigold)
            }
            Data::AnyPhrasePairs => dataset.role == DatasetRole::PhrasePairs,
        }
    }
}
