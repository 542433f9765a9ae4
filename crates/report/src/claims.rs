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
pub(crate) struct Claim {
    pub text: String,
    /// `None` in a comparison of files, and beyond the papers.
    pub paper: Option<Paper>,
    pub keys: [Key; 2],
}

/// A paper's claim: its words, its test, and the two systems.
type Published = (&'static str, Test, &'static str, &'static str);

/// A task, its metric, and its datasets, of which the first that the run has decides the claim.
type Test = (Task, &'static [&'static str], &'static str);

const CONLL: Test = (Task::Ner, &["conll2003", "sample"], "f1");
const WIKIGOLD: Test = (Task::Ner, &["wikigold"], "f1");
const PHRASES: Test = (Task::Phrases, &["conll2003", "sample"], "accuracy");
const ANALOGY: Test = (Task::Analogy, &["google", "sample"], "accuracy_phrasal");
const ANIMACY: Test = (Task::Animacy, &["ontonotes", "ontogum", "sample"], "accuracy");
const PARAPHRASE: Test = (Task::Paraphrase, &["msrp-phrases", "sample-phrases"], "accuracy");

/// The SPhrase paper's text names R for its NER table, and its caption NU, so both are tested.
const PUBLISHED: [Published; 12] = [
    ("SPhrase (R) beats word2vec at NER on CoNLL-2003", CONLL, "sphrase-r", "word2vec"),
    ("SPhrase (R) beats word2vec at NER on Wikigold", WIKIGOLD, "sphrase-r", "word2vec"),
    ("SPhrase (NU) beats word2vec at NER on CoNLL-2003", CONLL, "sphrase-nu", "word2vec"),
    ("SPhrase (NU) beats word2vec at NER on Wikigold", WIKIGOLD, "sphrase-nu", "word2vec"),
    ("Real links beat random spans at NER on CoNLL-2003", CONLL, "sphrase-r", "placebo"),
    ("SPhrase (R) puts a name's words closer together", PHRASES, "sphrase-r", "word2vec"),
    ("SPhrase (R) answers more place analogies", ANALOGY, "sphrase-r", "word2vec"),
    ("Skip-bigrams (k = 2) beat word vectors at animacy", ANIMACY, "skipb", "word2vec"),
    ("Skip-bigrams (k = 2 or 3) beat word vectors at animacy", ANIMACY, "skipb-k3", "word2vec"),
    ("Skip-bigrams (k = 2) beat one-hot words at animacy", ANIMACY, "skipb", "one-hot"),
    ("Phrase vectors beat word vectors at paraphrase", PARAPHRASE, "lexicon", "word2vec"),
    ("Phrase vectors beat always-yes at paraphrase", PARAPHRASE, "lexicon", "always-yes"),
];

/// Whether a row is a main score on a whole test set.
pub(crate) fn is_main(key: &Key) -> bool {
    let metric = if key.task == Task::Ner { "f1" } else { "accuracy" };
    key.metric == metric && key.window.is_none() && !["dev", "mean"].contains(&&*key.dataset)
}

fn published(&(text, (task, datasets, metric), ours, theirs): &Published, results: &Results) -> Claim {
    let scored = || {
        let own = results
            .rows
            .iter()
            .map(|row| &row.key)
            .filter(|key| (key.task, &*key.system, &*key.metric) == (task, ours, metric));
        own.filter(|key| key.window.is_none()).map(|key| &*key.dataset)
    };
    // A user's own set stands in for a paper's, but not for its second one.
    let stands_in = |name: &&str| {
        datasets != WIKIGOLD.1
            && !["dev", "mean", "wikigold"].contains(name)
            && (task != Task::Paraphrase || name.ends_with("-phrases"))
    };
    let known = datasets.iter().copied().find(|name| scored().any(|dataset| dataset == *name));
    let (dataset, text) = match known.ok_or_else(|| scored().find(stands_in)) {
        Err(Some(own)) if task == Task::Ner => (own, text.replace("CoNLL-2003", own)),
        Err(Some(own)) => (own, format!("{text} on {own}")),
        _ => (known.unwrap_or(datasets[0]), text.into()),
    };
    let paper = if matches!(task, Task::Animacy | Task::Paraphrase) { Paper::Generalized } else { Paper::Sphrase };
    Claim { text, paper: Some(paper), keys: [ours, theirs].map(|system| Key::new(task, dataset, system, metric)) }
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
    Claim { text, paper: None, keys: [key.clone(), Key { system: theirs.into(), ..key.clone() }] }
}

/// Each idea against its rival, on the tests that decide the papers' claims, and on phrase analogies.
fn ideas(results: &Results) -> Vec<Claim> {
    let decides = |key: &&Key| {
        is_main(key) && !["litbank", "wikicoref", "wordnet", "links", "msrp-phrases"].contains(&&*key.dataset)
    };
    let own = |ours, theirs| {
        let tests = results.rows.iter().map(|row| &row.key).filter(decides).filter(move |key| &key.system == ours);
        tests.map(move |key| beats(key, theirs)).filter(|claim| results.row(&claim.keys[1]).is_some())
    };
    results
        .details
        .ideas
        .iter()
        .filter_map(|idea| Some(own(&idea.system, idea.against.as_deref()?)))
        .flatten()
        .collect()
}

/// The first system against each other one, or against random vectors if it is alone, on every test.
fn compared(comparison: &Comparison, results: &Results) -> Vec<Claim> {
    let mut systems: Vec<&str> = comparison.files.iter().map(|file| &*file.system).collect();
    systems.dedup();
    let Some((&ours, others)) = systems.split_first() else { return Vec::new() };
    let tests = || results.rows.iter().map(|row| &row.key).filter(|key| key.system == ours && is_main(key));

    let rivals = if others.is_empty() { &["random"][..] } else { others };
    rivals.iter().flat_map(|theirs| tests().map(|key| beats(key, theirs))).collect()
}

/// Every claim, whether or not the run can test it.
pub(crate) fn claims(results: &Results) -> Vec<Claim> {
    match &results.details.comparison {
        Some(comparison) => compared(comparison, results),
        None if !results.details.ideas.is_empty() => ideas(results),
        None => PUBLISHED.iter().map(|claim| published(claim, results)).collect(),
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
    /// After Holm's correction for all the claims, tested in this run or not.
    pub p: f64,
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
    let claims = claims(results);
    let compared: Vec<_> =
        claims.iter().map(|Claim { keys: [ours, theirs], .. }| Paired::of(results, ours, theirs)).collect();
    let corrected =
        holm(&Vec::from_iter(compared.iter().map(|found| found.as_ref().map_or(1.0, |paired| paired.estimate().p()))));
    let tested =
        claims.into_iter().zip(compared).zip(corrected).filter_map(|((claim, found), p)| Some((claim, found?, p)));
    tested.map(|(claim, paired, p)| Verdict { claim, estimate: paired.estimate(), paired, p }).collect()
}
