//! Term weights that are learnt from labelled pairs: how much each term says about a pair's label.

use std::collections::{BTreeMap, HashMap, HashSet};

use foldhash::fast::RandomState;

use super::row::MatchRow;
use super::sentence::MatchSentence;
use crate::container::{ContainerReader, ContainerWriter, ReadError, Stored, require};
use crate::error::Error;

/// Each term's probabilities are smoothed towards the average term's, with the weight of this many
/// pairs.
const PRIOR_PAIRS: f32 = 10.0;

/// Which of a pair's sentences have a term.
#[derive(Clone, Copy)]
enum Presence {
    One,
    Both,
}

/// A number for the terms that are in one sentence, and another for those that are in both.
#[derive(Clone, Copy, Default)]
struct ByPresence {
    one: f32,
    both: f32,
}

impl ByPresence {
    fn get(self, presence: Presence) -> f32 {
        match presence {
            Presence::One => self.one,
            Presence::Both => self.both,
        }
    }

    fn add(&mut self, presence: Presence, amount: f32) {
        match presence {
            Presence::One => self.one += amount,
            Presence::Both => self.both += amount,
        }
    }

    fn fraction_in_both(self) -> f32 {
        self.both / (self.one + self.both).max(1e-6)
    }

    /// As counts of whether a term was in both sentences.
    fn as_trials(self) -> Trials {
        Trials {
            yes: self.both,
            no: self.one,
        }
    }
}

/// The counts of a binary outcome.
#[derive(Clone, Copy, Default)]
struct Trials {
    yes: f32,
    no: f32,
}

impl Trials {
    /// The probability of yes, smoothed towards its rate in `prior`.
    fn smoothed(self, prior: Self) -> f32 {
        let prior_yes = PRIOR_PAIRS * prior.yes / (prior.no + prior.yes);
        (self.yes + prior_yes) / (self.no + self.yes + PRIOR_PAIRS)
    }
}

/// The numbers of pairs that have a term, by label and by presence.
#[derive(Clone, Copy, Default)]
struct TermCounts {
    paraphrases: ByPresence,
    others: ByPresence,
}

impl TermCounts {
    fn add(&mut self, is_paraphrase: bool, presence: Presence) {
        if is_paraphrase {
            self.paraphrases.add(presence, 1.0);
        } else {
            self.others.add(presence, 1.0);
        }
    }

    /// As counts of whether a pair with this presence was a paraphrase.
    fn label_trials(self, presence: Presence) -> Trials {
        Trials {
            yes: self.paraphrases.get(presence),
            no: self.others.get(presence),
        }
    }

    fn to_array(self) -> [f32; 4] {
        let Self {
            paraphrases,
            others,
        } = self;
        [paraphrases.one, paraphrases.both, others.one, others.both]
    }

    fn from_array(counts: [f32; 4]) -> Self {
        let by_presence = |at: usize| ByPresence {
            one: counts[at],
            both: counts[at + 1],
        };
        Self {
            paraphrases: by_presence(0),
            others: by_presence(2),
        }
    }

    fn total(self) -> f32 {
        self.others.one + self.others.both + self.paraphrases.one + self.paraphrases.both
    }
}

/// How often each term is in one or both sentences of a pair, for each of two classes of pair.
#[derive(Clone)]
pub struct TermWeights {
    by_term: HashMap<String, TermCounts, RandomState>,
    /// The counts of all terms together, each starting from 1 so that none is zero.
    all_terms: TermCounts,
    pairs: f32,
}

impl Default for TermWeights {
    fn default() -> Self {
        let ones = ByPresence {
            one: 1.0,
            both: 1.0,
        };
        Self {
            by_term: HashMap::default(),
            all_terms: TermCounts {
                paraphrases: ones,
                others: ones,
            },
            pairs: 0.0,
        }
    }
}

impl TermWeights {
    /// Counts the terms of one labelled pair.
    pub fn learn(&mut self, a: &MatchSentence, b: &MatchSentence, is_paraphrase: bool) {
        self.pairs += 1.0;
        for (term, presence) in terms(a, b) {
            let counts = self.by_term.entry(term.into()).or_default();
            counts.add(is_paraphrase, presence);
            self.all_terms.add(is_paraphrase, presence);
        }
    }

    fn counts(&self, term: &str) -> TermCounts {
        self.by_term.get(term).copied().unwrap_or_default()
    }

    /// The inverse document frequency, where a document is a pair.
    pub(crate) fn idf(&self, term: &str) -> f32 {
        ((self.pairs + 2.0) / (self.counts(term).total() + 1.0)).ln()
    }

    pub(super) fn add_features(&self, row: &mut MatchRow, a: &MatchSentence, b: &MatchSentence) {
        let mut log_odds = ByPresence::default();
        let mut divergences = ByPresence::default();
        let mut idfs = ByPresence::default();
        for (term, presence) in terms(a, b) {
            let counts = self.counts(term);
            log_odds.add(presence, self.log_odds_ratio(counts, presence));
            divergences.add(presence, self.kl_divergence(counts));
            idfs.add(presence, self.idf(term));
        }
        row.symmetric.extend([
            log_odds.one,
            log_odds.both,
            divergences.one,
            divergences.both,
            divergences.fraction_in_both(),
            idfs.fraction_in_both(),
        ]);
        row.push_directed(self.unmatched_idf(a, b), self.unmatched_idf(b, a));
    }

    /// The logarithm of the odds of a paraphrase given this term, over those given an average term.
    fn log_odds_ratio(&self, counts: TermCounts, presence: Presence) -> f32 {
        let prior = self.all_terms.label_trials(presence);
        let own = counts.label_trials(presence).smoothed(prior);
        let average = Trials::default().smoothed(prior);
        (own / (1.0 - own) * (1.0 - average) / average).ln()
    }

    /// The weight of TF-KLD (Ji and Eisenstein 2013): how much the two classes differ in the
    /// probability that both sentences have the term.
    fn kl_divergence(&self, counts: TermCounts) -> f32 {
        let all = self.all_terms;
        let p = counts
            .paraphrases
            .as_trials()
            .smoothed(all.paraphrases.as_trials());
        let q = counts.others.as_trials().smoothed(all.others.as_trials());
        p * (p / q).ln() + (1.0 - p) * ((1.0 - p) / (1.0 - q)).ln()
    }

    /// The square root of the total IDF of the words of `own` that `other` does not match.
    fn unmatched_idf(&self, own: &MatchSentence, other: &MatchSentence) -> f32 {
        let words = own.words.iter().zip(own.unmatched_in(other));
        let unmatched = words.filter(|(_, is_unmatched)| *is_unmatched);
        let total: f32 = unmatched.map(|(word, _)| self.idf(word)).sum();
        total.sqrt()
    }
}

/// The parts are the number of pairs; the terms in order, each before a line feed; and four counts
/// for all terms and then for each.
impl Stored for TermWeights {
    fn write(&self, out: &mut ContainerWriter) {
        let in_order: BTreeMap<&String, &TermCounts> = self.by_term.iter().collect();
        let mut terms = String::new();
        let mut counts = self.all_terms.to_array().to_vec();
        for (term, term_counts) in in_order {
            terms.extend([term, "\n"]);
            counts.extend(term_counts.to_array());
        }
        out.number(self.pairs as usize);
        out.part(terms.as_bytes());
        out.part(&counts);
    }

    fn read(parts: &mut ContainerReader) -> Result<Self, ReadError> {
        let pairs = parts.number()? as f32;
        let terms = String::from_utf8(parts.part()?).map_err(|_| Error::Damaged)?;
        let terms = terms.split_terminator('\n');
        let counts = parts.floats()?;
        require(counts.len() == 4 * (1 + terms.clone().count()))?;
        let mut counts = counts
            .as_chunks()
            .0
            .iter()
            .copied()
            .map(TermCounts::from_array);
        Ok(Self {
            all_terms: counts.next().unwrap_or_default(),
            by_term: terms.map(String::from).zip(counts).collect(),
            pairs,
        })
    }
}

/// The distinct words of a pair. They are sorted, so that sums over them have a fixed order.
fn terms<'s>(a: &'s MatchSentence, b: &'s MatchSentence) -> BTreeMap<&'s str, Presence> {
    let in_a: HashSet<&str, RandomState> = a.words.iter().map(String::as_str).collect();
    let mut terms = BTreeMap::new();
    for word in &a.words {
        terms.insert(word.as_str(), Presence::One);
    }
    for word in &b.words {
        let presence = if in_a.contains(word.as_str()) {
            Presence::Both
        } else {
            Presence::One
        };
        terms.insert(word.as_str(), presence);
    }
    terms
}
