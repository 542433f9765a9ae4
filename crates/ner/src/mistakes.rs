//! Lists where a tagger's entities differ from a set's labels.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use phrasemark_labels::{Dataset, Score, Span};
use phrasemark_runtime::ScoredSpan;
use serde::Serialize;

/// How a prediction differs from the labels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum MistakeKind {
    /// Nothing was found where there is an entity.
    Missed,
    /// Something was found where there is none.
    Spurious,
    /// The right tokens were given another type.
    WrongType,
    /// What was found overlaps an entity, but starts or ends elsewhere.
    WrongEdges,
}

/// Some labelled and predicted entities that overlap, and do not agree.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Mistake {
    /// How they differ.
    pub kind: MistakeKind,
    /// The number of their sentence in the set, from 0.
    pub sentence: usize,
    /// The labelled ones, in order.
    pub gold: Vec<Span>,
    /// The predicted ones, in order.
    pub found: Vec<ScoredSpan>,
}

/// How often one type was taken for another in one way.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Confusion {
    /// The way.
    pub kind: MistakeKind,
    /// The type of each mistake's first labelled entity, if it has one.
    pub gold: Option<String>,
    /// The type of its first predicted one.
    pub found: Option<String>,
    /// The number of mistakes.
    pub count: u64,
}

/// A tagger's score on a set, and all its mistakes there.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Mistakes {
    /// The score.
    pub score: Score,
    /// The mistakes, in the set's order.
    pub list: Vec<Mistake>,
}

impl Mistakes {
    /// Compares a set with the entities that were `found` in each of its sentences.
    pub fn of(set: &Dataset, found: Vec<Vec<ScoredSpan>>) -> Self {
        let mut list = Vec::new();
        for (number, (sentence, found)) in set.sentences.iter().zip(&found).enumerate() {
            list.extend(mistakes_in(number, &sentence.spans, found));
        }
        let spans: Vec<_> = found.into_iter().map(ScoredSpan::spans).collect();
        Self {
            score: Score::of(set, &spans),
            list,
        }
    }

    /// The mistakes counted by kind and types, with the commonest first.
    pub fn confusions(&self) -> Vec<Confusion> {
        let mut counts = BTreeMap::new();
        for mistake in &self.list {
            let gold = mistake.gold.first().map(|span| &span.kind);
            let found = mistake.found.first().map(|found| &found.span.kind);
            *counts.entry((mistake.kind, gold, found)).or_default() += 1;
        }
        let mut confusions = Vec::new();
        for ((kind, gold, found), count) in counts {
            confusions.push(Confusion {
                kind,
                gold: gold.cloned(),
                found: found.cloned(),
                count,
            });
        }
        confusions.sort_by_key(|confusion| Reverse(confusion.count));
        confusions
    }
}

/// Walks both lists from left to right, and takes each chain of overlapping entities as one.
fn mistakes_in(sentence: usize, gold: &[Span], found: &[ScoredSpan]) -> Vec<Mistake> {
    let mut mistakes = Vec::new();
    let mut gold = gold.iter().peekable();
    let mut found = found.iter().peekable();
    loop {
        let starts = [
            gold.peek().map(|span| span.start),
            found.peek().map(|found| found.span.start),
        ];
        let Some(start) = starts.into_iter().flatten().min() else {
            return mistakes;
        };
        let mut end = start + 1;
        let mut own_gold = Vec::new();
        let mut own_found = Vec::new();
        loop {
            if let Some(span) = gold.next_if(|span| span.start < end) {
                end = end.max(span.end);
                own_gold.push(span.clone());
            } else if let Some(found) = found.next_if(|found| found.span.start < end) {
                end = end.max(found.span.end);
                own_found.push(found.clone());
            } else {
                break;
            }
        }
        let kind = match (&own_gold[..], &own_found[..]) {
            ([gold], [found]) if *gold == found.span => continue,
            ([gold], [found]) if (gold.start, gold.end) == (found.span.start, found.span.end) => {
                MistakeKind::WrongType
            }
            (_, []) => MistakeKind::Missed,
            ([], _) => MistakeKind::Spurious,
            _ => MistakeKind::WrongEdges,
        };
        mistakes.push(Mistake {
            kind,
            sentence,
            gold: own_gold,
            found: own_found,
        });
    }
}
