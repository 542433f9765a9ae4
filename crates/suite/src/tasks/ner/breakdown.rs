//! Scores a tagger's spans: in all, and for each kind of entity that might tell systems apart.

use std::collections::{BTreeMap, HashSet};

use phrasemark_ner::{Counts, Dataset, Score, Sentence, Span};
use phrasemark_report::{Key, Results, Run};

pub(super) struct Scorer<'a> {
    /// The training set's tokens.
    seen: HashSet<&'a str>,
}

impl<'a> Scorer<'a> {
    pub fn new(training: &'a Dataset) -> Self {
        Self {
            seen: training.tokens().collect(),
        }
    }

    pub fn record(
        &self,
        results: &mut Results,
        key: Key,
        run: Run,
        gold: &Dataset,
        spans: &[Vec<Span>],
    ) {
        let sentences = || gold.sentences.iter().zip(spans);
        // With few documents, or a file that marks none, sentences stand for them in the intervals.
        let by_document = gold.documents() >= 10;
        let mut units = BTreeMap::<usize, Counts>::new();
        for (at, (sentence, found)) in sentences().enumerate() {
            let counts = units
                .entry(if by_document { sentence.document } else { at })
                .or_default();
            *counts = [*counts, Counts::of(&sentence.spans, found)]
                .into_iter()
                .sum();
        }
        results.push_counts(
            key.clone(),
            run,
            &units
                .values()
                .map(|counts| [counts.gold, counts.found, counts.correct])
                .collect::<Vec<_>>(),
        );

        for (kind, counts) in Score::of(gold, spans)
            .kinds
            .into_iter()
            .filter(|(_, counts)| counts.gold > 0)
        {
            results.push(
                key.with_metric("f1_by_type").within(&kind),
                run,
                Some(counts.f1()),
            );
        }
        let mut part = |metric: &str, name: &str, belongs: &dyn Fn(&[String]) -> bool| {
            let own = |sentence: &Sentence, spans: &[Span]| {
                spans
                    .iter()
                    .filter(|span| belongs(&sentence.tokens[span.start..span.end]))
                    .cloned()
                    .collect::<Vec<_>>()
            };
            let counts: Counts = sentences()
                .map(|(sentence, found)| {
                    Counts::of(&own(sentence, &sentence.spans), &own(sentence, found))
                })
                .sum();
            results.push(
                key.with_metric(metric).within(name),
                run,
                (counts.gold > 0).then(|| counts.f1()),
            );
        };
        let all_seen = |tokens: &[String]| {
            tokens
                .iter()
                .all(|token| self.seen.contains(token.as_str()))
        };
        part("f1_by_length", "one word", &|tokens| tokens.len() == 1);
        part("f1_by_length", "several words", &|tokens| tokens.len() > 1);
        part("f1_by_novelty", "seen", &all_seen);
        part("f1_by_novelty", "unseen", &|tokens| !all_seen(tokens));

        for (sentence, found) in sentences() {
            for span in &sentence.spans {
                let exact = found
                    .iter()
                    .find(|other| (other.start, other.end) == (span.start, span.end));
                let touched = found
                    .iter()
                    .any(|other| other.start < span.end && span.start < other.end);
                let fate = exact.map_or(if touched { "wrong edges" } else { "missed" }, |other| {
                    &other.kind
                });
                results.note_confusion(&key, &span.kind, fate);
            }
        }
    }
}
