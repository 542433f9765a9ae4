//! The papers' claims, fixed before any run, and the verdict that a run gives on each.

use crate::inference::{Estimate, Paired, holm};
use crate::{Key, Results, Task};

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

/// That `ours` scores above `theirs`.
pub(crate) struct Claim {
    pub text: &'static str,
    pub task: Task,
    /// The first of these that the run has decides the claim.
    datasets: &'static [&'static str],
    metric: &'static str,
    ours: &'static str,
    theirs: &'static str,
}

const fn claim(text: &'static str, (task, datasets, metric): Test, ours: &'static str, theirs: &'static str) -> Claim {
    Claim { text, task, datasets, metric, ours, theirs }
}

type Test = (Task, &'static [&'static str], &'static str);
const CONLL: Test = (Task::Ner, &["conll2003", "sample"], "f1");
const WIKIGOLD: Test = (Task::Ner, &["wikigold"], "f1");
const PHRASES: Test = (Task::Phrases, &["conll2003", "sample"], "accuracy");
const ANALOGY: Test = (Task::Analogy, &["google", "sample"], "accuracy_phrasal");
const ANIMACY: Test = (Task::Animacy, &["ontonotes", "ontogum", "sample"], "accuracy");
const PARAPHRASE: Test = (Task::Paraphrase, &["msrp-phrases", "sample-phrases"], "accuracy");

/// The SPhrase paper's text names R for its NER table, and its caption NU, so both are tested.
pub(crate) const CLAIMS: [Claim; 12] = [
    claim("SPhrase (R) beats word2vec at NER on CoNLL-2003", CONLL, "sphrase-r", "word2vec"),
    claim("SPhrase (R) beats word2vec at NER on Wikigold", WIKIGOLD, "sphrase-r", "word2vec"),
    claim("SPhrase (NU) beats word2vec at NER on CoNLL-2003", CONLL, "sphrase-nu", "word2vec"),
    claim("SPhrase (NU) beats word2vec at NER on Wikigold", WIKIGOLD, "sphrase-nu", "word2vec"),
    claim("Real links beat random spans at NER on CoNLL-2003", CONLL, "sphrase-r", "placebo"),
    claim("SPhrase (R) puts a name's words closer together", PHRASES, "sphrase-r", "word2vec"),
    claim("SPhrase (R) answers more place analogies", ANALOGY, "sphrase-r", "word2vec"),
    claim("Skip-bigrams (k = 2) beat word vectors at animacy", ANIMACY, "skipb", "word2vec"),
    claim("Skip-bigrams (k = 2 or 3) beat word vectors at animacy", ANIMACY, "skipb-k3", "word2vec"),
    claim("Skip-bigrams (k = 2) beat one-hot words at animacy", ANIMACY, "skipb", "one-hot"),
    claim("Phrase vectors beat word vectors at paraphrase", PARAPHRASE, "lexicon", "word2vec"),
    claim("Phrase vectors beat always-yes at paraphrase", PARAPHRASE, "lexicon", "always-yes"),
];

impl Claim {
    pub fn paper(&self) -> Paper {
        if matches!(self.task, Task::Animacy | Task::Paraphrase) { Paper::Generalized } else { Paper::Sphrase }
    }

    fn compare(&self, results: &Results) -> Option<([Key; 2], Paired)> {
        let keys =
            |dataset: &&str| [self.ours, self.theirs].map(|system| Key::new(self.task, dataset, system, self.metric));
        let keys = self.datasets.iter().map(keys).find(|keys| results.row(&keys[0]).is_some())?;
        Paired::of(results, &keys[0], &keys[1]).map(|paired| (keys, paired))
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
    pub claim: &'static Claim,
    /// The claimed winner's row, and its rival's.
    pub keys: [Key; 2],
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
    let compared: Vec<_> = CLAIMS.iter().map(|claim| claim.compare(results)).collect();
    let corrected = holm(
        &compared
            .iter()
            .map(|found| found.as_ref().map_or(1.0, |(_, paired)| paired.estimate().p()))
            .collect::<Vec<_>>(),
    );
    let tested = CLAIMS.iter().zip(compared).zip(corrected).filter_map(|((claim, found), p)| Some((claim, found?, p)));
    tested.map(|(claim, (keys, paired), p)| Verdict { claim, keys, estimate: paired.estimate(), paired, p }).collect()
}
