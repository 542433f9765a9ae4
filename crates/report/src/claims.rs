//! The claims that a run tests, which are fixed before it starts, and the verdict on each.

use crate::inference::{Estimate, Paired, holm};
use crate::{Comparison, Key, Results, Task};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Paper {
    Sphrase,
    Generalized,
}

impl Paper {
    pub const BOTH: [Self; 2] = [Self::Sphrase, Self::Generalized];

    pub fn name(self) -> &'static str {
        match self {
            Self::Sphrase => "SPhrase",
            Self::Generalized => "Yin and Schütze",
        }
    }
}

/// That the first of two rows scores above the second.
#[derive(Clone)]
pub(crate) struct Claim {
    pub text: String,
    /// `None` in a comparison of files, and beyond the papers.
    pub paper: Option<Paper>,
    pub keys: [Key; 2],
    /// The claims of one family are corrected together. Beyond the papers each test is a question
    /// of its own, and names its family; otherwise all the claims are one, with no name.
    pub family: String,
}

/// A paper's claim: its words, its test, and the two systems.
type Published = (&'static str, Test, &'static str, &'static str);

/// A task, its metric, and its datasets, of which the first that the run has decides the claim.
type Test = (Task, &'static [&'static str], &'static str);

const CONLL: Test = (Task::Ner, &["conll2003", "sample"], "f1");
const WIKIGOLD: Test = (Task::Ner, &["wikigold"], "f1");
const PHRASES: Test = (Task::Phrases, &["conll2003", "sample"], "accuracy");
const ANALOGY: Test = (Task::Analogy, &["google", "sample"], "accuracy_phrasal");
const ANIMACY: Test = (
    Task::Animacy,
    &["ontonotes", "ontogum", "sample"],
    "accuracy",
);
const PARAPHRASE: Test = (
    Task::Paraphrase,
    &["msrp-phrases", "sample-phrases"],
    "accuracy",
);

/// The SPhrase paper's text names R for its NER table, and its caption NU, so both are tested.
const PUBLISHED: [Published; 12] = [
    (
        "SPhrase (R) beats word2vec at NER on CoNLL-2003",
        CONLL,
        "sphrase-r",
        "word2vec",
    ),
    (
        "SPhrase (R) beats word2vec at NER on Wikigold",
        WIKIGOLD,
        "sphrase-r",
        "word2vec",
    ),
    (
        "SPhrase (NU) beats word2vec at NER on CoNLL-2003",
        CONLL,
        "sphrase-nu",
        "word2vec",
    ),
    (
        "SPhrase (NU) beats word2vec at NER on Wikigold",
        WIKIGOLD,
        "sphrase-nu",
        "word2vec",
    ),
    (
        "Real links beat random spans at NER on CoNLL-2003",
        CONLL,
        "sphrase-r",
        "placebo",
    ),
    (
        "SPhrase (R) puts a name's words closer together",
        PHRASES,
        "sphrase-r",
        "word2vec",
    ),
    (
        "SPhrase (R) answers more place analogies",
        ANALOGY,
        "sphrase-r",
        "word2vec",
    ),
    (
        "Skip-bigrams (k = 2) beat word vectors at animacy",
        ANIMACY,
        "skipb",
        "word2vec",
    ),
    (
        "Skip-bigrams (k = 2 or 3) beat word vectors at animacy",
        ANIMACY,
        "skipb-k3",
        "word2vec",
    ),
    (
        "Skip-bigrams (k = 2) beat one-hot words at animacy",
        ANIMACY,
        "skipb",
        "one-hot",
    ),
    (
        "Phrase vectors beat word vectors at paraphrase",
        PARAPHRASE,
        "lexicon",
        "word2vec",
    ),
    (
        "Phrase vectors beat always-yes at paraphrase",
        PARAPHRASE,
        "lexicon",
        "always-yes",
    ),
];

/// Whether a row is a main score on a whole test set.
pub(crate) fn is_main(key: &Key) -> bool {
    let metric = if key.task == Task::Ner {
        "f1"
    } else {
        "accuracy"
    };
    key.metric == metric && key.window.is_none() && !["dev", "mean"].contains(&&*key.dataset)
}

fn published(
    &(text, (task, datasets, metric), ours, theirs): &Published,
    results: &Results,
) -> Claim {
    let scored = || {
        let own = results
            .rows
            .iter()
            .map(|row| &row.key)
            .filter(|key| (key.task, &*key.system, &*key.metric) == (task, ours, metric));
        own.filter(|key| key.window.is_none())
            .map(|key| &*key.dataset)
    };
    // A user's own set stands in for a paper's, but not for its second one.
    let stands_in = |name: &&str| {
        datasets != WIKIGOLD.1
            && !["dev", "mean", "wikigold"].contains(name)
            && (task != Task::Paraphrase || name.ends_with("-phrases"))
    };
    let known = datasets
        .iter()
        .copied()
        .find(|name| scored().any(|dataset| dataset == *name));
    let (dataset, text) = match known.ok_or_else(|| scored().find(stands_in)) {
        Err(Some(own)) if task == Task::Ner => (own, text.replace("CoNLL-2003", own)),
        Err(Some(own)) => (own, format!("{text} on {own}")),
        _ => (known.unwrap_or(datasets[0]), text.into()),
    };
    let paper = if matches!(task, Task::Animacy | Task::Paraphrase) {
        Paper::Generalized
    } else {
        Paper::Sphrase
    };
    let keys = [ours, theirs].map(|system| Key::new(task, dataset, system, metric));
    Claim {
        text,
        paper: Some(paper),
        keys,
        family: String::new(),
    }
}

/// A main score's task and data, in words.
pub(crate) fn test_name(key: &Key) -> String {
    let task = match key.task {
        Task::Ner => "NER",
        Task::Analogy => "analogies",
        Task::Phrases => "phrase similarity",
        task => task.name(),
    };
    format!("{task} on {}", key.dataset)
}

fn beats(key: &Key, theirs: &str) -> Claim {
    let text = format!("{} beats {theirs} at {}", key.system, test_name(key));
    Claim {
        text,
        paper: None,
        keys: [
            key.clone(),
            Key {
                system: theirs.into(),
                ..key.clone()
            },
        ],
        family: String::new(),
    }
}

/// A row of the stronger tagger that only adds features, or only leaves them out.
pub(crate) struct Ablation {
    pub features: String,
    pub is_left_out: bool,
}

pub(crate) fn ablation(results: &Results, system: &str) -> Option<Ablation> {
    let row = results.settings["ner"]["strong"]
        .as_array()?
        .iter()
        .find(|row| row["name"] == system)?;
    let [added, left_out] = ["with", "without"].map(|key| {
        let features = row[key]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(|feature| feature.as_str());
        Vec::from_iter(features).join(" and ")
    });
    let is_left_out = added.is_empty();
    (is_left_out != left_out.is_empty()).then(|| Ablation {
        features: added + &left_out,
        is_left_out,
    })
}

/// Each idea against its rival, on the tests that decide the papers' claims, and on phrase analogies.
fn ideas(results: &Results) -> Vec<Claim> {
    let decides = |key: &&Key| {
        is_main(key)
            && !["litbank", "wikicoref", "wordnet", "links", "msrp-phrases"]
                .contains(&&*key.dataset)
    };
    let mut claims = Vec::new();
    for key in results.rows.iter().map(|row| &row.key).filter(decides) {
        let Some(rival) = results
            .idea(&key.system)
            .and_then(|idea| idea.against.as_deref())
        else {
            continue;
        };
        let mut claim = Claim {
            family: test_name(key),
            ..beats(key, rival)
        };
        if results.row(&claim.keys[1]).is_none() {
            continue;
        } else if let Some(Ablation {
            features,
            is_left_out,
        }) = ablation(results, &key.system)
        {
            claim.text = format!("The tagger gains from {features} at {}", claim.family);
            claim.keys.rotate_left(usize::from(is_left_out));
        }
        claims.push(claim);
    }
    claims.sort_by(|a, b| (a.keys[0].task, &a.family).cmp(&(b.keys[0].task, &b.family)));
    claims
}

/// The first system against each other one, or against random vectors if it is alone, on every test.
fn compared(comparison: &Comparison, results: &Results) -> Vec<Claim> {
    let mut systems: Vec<&str> = comparison.files.iter().map(|file| &*file.system).collect();
    systems.dedup();
    let Some((&ours, others)) = systems.split_first() else {
        return Vec::new();
    };
    let tests = || {
        results
            .rows
            .iter()
            .map(|row| &row.key)
            .filter(|key| key.system == ours && is_main(key))
    };

    let rivals = if others.is_empty() {
        &["random"][..]
    } else {
        others
    };
    rivals
        .iter()
        .flat_map(|theirs| tests().map(|key| beats(key, theirs)))
        .collect()
}

/// Every claim, whether or not the run can test it.
pub(crate) fn claims(results: &Results) -> Vec<Claim> {
    match &results.details.comparison {
        Some(comparison) => compared(comparison, results),
        None if !results.details.ideas.is_empty() => ideas(results),
        None => PUBLISHED
            .iter()
            .map(|claim| published(claim, results))
            .collect(),
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    Holds,
    Reversed,
    Unclear,
}

impl Outcome {
    pub fn name(self) -> &'static str {
        match self {
            Self::Holds => "holds",
            Self::Reversed => "reversed",
            Self::Unclear => "no clear difference",
        }
    }
}

pub(crate) struct Verdict {
    pub claim: Claim,
    pub paired: Paired,
    pub estimate: Estimate,
    /// After Holm's correction for all the claims of its family, tested in this run or not.
    pub p: f64,
    /// How many those are.
    pub family_size: usize,
}

impl Verdict {
    pub fn outcome(&self) -> Outcome {
        match (self.p < 0.05, self.estimate.difference > 0.0) {
            (false, _) => Outcome::Unclear,
            (true, true) => Outcome::Holds,
            (true, false) => Outcome::Reversed,
        }
    }
}

/// The verdict on each claim that the run has the rows and the seeds to test.
pub(crate) fn verdicts(results: &Results) -> Vec<Verdict> {
    let mut verdicts = Vec::new();
    for family in claims(results).chunk_by(|a, b| a.family == b.family) {
        let compared: Vec<_> = family
            .iter()
            .map(
                |Claim {
                     keys: [ours, theirs],
                     ..
                 }| Paired::of(results, ours, theirs),
            )
            .collect();
        let plain = compared
            .iter()
            .map(|found| found.as_ref().map_or(1.0, |paired| paired.estimate().p()));
        for ((claim, p), found) in family
            .iter()
            .zip(holm(&Vec::from_iter(plain)))
            .zip(compared)
        {
            verdicts.extend(found.map(|paired| Verdict {
                claim: claim.clone(),
                estimate: paired.estimate(),
                paired,
                p,
                family_size: family.len(),
            }));
        }
    }
    verdicts
}

/// A verdict, as other programs read it.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Conclusion {
    /// The claim, in words.
    pub claim: String,
    /// The row that is claimed to score higher.
    #[serde(flatten)]
    pub key: Key,
    /// The system that it is held against.
    pub rival: String,
    /// `holds`, `reversed` or `no clear difference`.
    pub verdict: &'static str,
    /// In points.
    pub difference: f64,
    /// The lower end of its 95% interval.
    pub low: f64,
    /// The upper end.
    pub high: f64,
    /// After Holm's correction.
    pub p: f64,
}

impl Results {
    /// The report's verdicts.
    pub fn verdicts(&self) -> Vec<Conclusion> {
        let conclusion = |found: Verdict| {
            let (verdict, [low, high]) = (found.outcome().name(), found.estimate.interval());
            let Verdict {
                claim:
                    Claim {
                        text,
                        keys: [key, rival],
                        ..
                    },
                estimate,
                p,
                ..
            } = found;
            Conclusion {
                claim: text,
                key,
                rival: rival.system,
                verdict,
                difference: estimate.difference,
                low,
                high,
                p,
            }
        };
        verdicts(self).into_iter().map(conclusion).collect()
    }
}
