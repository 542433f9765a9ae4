//! Scores a tagger's spans: in all, and for each kind of entity on which systems might differ.

use std::collections::{BTreeMap, HashSet};

use phrasemark_labels::{Counts, Dataset, Score, Sentence, Span};
use phrasemark_report::internal::{self as report, Confusion, Recorder, metric};
use phrasemark_report::{Key, Run};

/// With fewer documents than this, sentences stand for them in the intervals.
const MIN_DOCUMENTS: usize = 10;

/// One run's entities on one set, with the row that they are recorded under.
pub(crate) struct Predictions<'a> {
    pub key: Key,
    pub run: Run,
    pub gold: &'a Dataset,
    /// The entities found in each sentence.
    pub found: &'a [Vec<Span>],
}

impl Predictions<'_> {
    /// Records the F1 on all entities, with the counts that verdicts need.
    pub fn record_total(&self, recorder: &mut Recorder) {
        recorder.push_counts(self.key.clone(), self.run, &self.counts_by_document());
    }

    /// Records the F1 on each type.
    pub fn record_types(&self, recorder: &mut Recorder) {
        for (kind, counts) in Score::of(self.gold, self.found).kinds {
            self.record_subset(metric::F1_BY_TYPE, &kind, counts, recorder);
        }
    }

    /// Records every score, and the confusions. `seen` holds the training set's tokens.
    pub fn record(&self, seen: &HashSet<&str>, recorder: &mut Recorder) {
        self.record_total(recorder);
        self.record_types(recorder);

        let single = self.counts_where(|tokens| tokens.len() == 1);
        self.record_subset(metric::F1_BY_LENGTH, "one word", single, recorder);
        let longer = self.counts_where(|tokens| tokens.len() > 1);
        self.record_subset(metric::F1_BY_LENGTH, "several words", longer, recorder);

        let all_seen = |tokens: &[String]| tokens.iter().all(|token| seen.contains(token.as_str()));
        self.record_subset(
            metric::F1_BY_NOVELTY,
            "seen",
            self.counts_where(all_seen),
            recorder,
        );
        let unseen = self.counts_where(|tokens| !all_seen(tokens));
        self.record_subset(metric::F1_BY_NOVELTY, "unseen", unseen, recorder);

        for (sentence, found) in self.sentences() {
            for span in &sentence.spans {
                let outcome = outcome(span, found);
                recorder
                    .details
                    .note_confusion(&self.key, &span.kind, outcome);
            }
        }
    }

    fn sentences(&self) -> impl Iterator<Item = (&Sentence, &Vec<Span>)> {
        self.gold.sentences.iter().zip(self.found)
    }

    fn counts_by_document(&self) -> Vec<report::Counts> {
        let has_documents = self.gold.documents() >= MIN_DOCUMENTS;
        let mut documents = BTreeMap::<usize, report::Counts>::new();
        for (index, (sentence, found)) in self.sentences().enumerate() {
            let counts = Counts::of(&sentence.spans, found);
            let document = if has_documents {
                sentence.document
            } else {
                index
            };
            let total = documents.entry(document).or_default();
            total.gold += counts.gold;
            total.found += counts.found;
            total.correct += counts.correct;
        }
        documents.into_values().collect()
    }

    /// The counts of just the entities, gold or found, whose tokens pass `belongs`.
    fn counts_where(&self, belongs: impl Fn(&[String]) -> bool) -> Counts {
        let select = |sentence: &Sentence, spans: &[Span]| {
            let mut spans = spans.to_vec();
            spans.retain(|span| belongs(&sentence.tokens[span.start..span.end]));
            spans
        };
        self.sentences()
            .map(|(sentence, found)| {
                Counts::of(&select(sentence, &sentence.spans), &select(sentence, found))
            })
            .sum()
    }

    /// Records the F1 on a subset of the entities, if it has any gold ones.
    fn record_subset(&self, metric: &str, subset: &str, counts: Counts, recorder: &mut Recorder) {
        if counts.gold > 0 {
            let key = self.key.with_metric(metric).within(subset);
            recorder.push(key, self.run, Some(counts.f1()));
        }
    }
}

/// What became of a gold entity: the type that was given to exactly its tokens, or the kind of miss.
fn outcome<'a>(gold: &Span, found: &'a [Span]) -> &'a str {
    let same_tokens = |span: &&Span| span.start == gold.start && span.end == gold.end;
    let overlaps = |span: &Span| span.start < gold.end && gold.start < span.end;
    if let Some(span) = found.iter().find(same_tokens) {
        &span.kind
    } else if found.iter().any(overlaps) {
        Confusion::WRONG_EDGES
    } else {
        Confusion::MISSED
    }
}
