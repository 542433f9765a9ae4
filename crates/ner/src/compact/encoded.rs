//! A set of labels with its inputs, on which a head is scored and tuned.

use phrasemark_labels::{Dataset, Score};
use phrasemark_runtime::ScoredSpan;
use phrasemark_runtime::internal::compact::{Encoder, Head, Inputs, Table, groups};
use phrasemark_simd::Level;
use rayon::prelude::*;

use crate::tagger::numbered_sentences;

pub(super) struct EncodedSet<'a> {
    pub dataset: &'a Dataset,
    /// Its sentences, grouped as the runtime groups them.
    pub groups: Vec<Inputs>,
    pub level: Level,
}

impl<'a> EncodedSet<'a> {
    pub fn new(dataset: &'a Dataset, encoder: &Encoder, level: Level) -> Self {
        let sentences = numbered_sentences(dataset.by_document());
        let groups = groups(&sentences).into_par_iter();
        Self {
            dataset,
            groups: groups.map(|group| encoder.encode(level, group)).collect(),
            level,
        }
    }

    /// What a head's network gives each group. It does not depend on the head's tuning.
    pub fn scores(&self, head: &Head) -> Vec<Table> {
        let groups = self.groups.par_iter();
        groups
            .map(|inputs| head.network.scores(self.level, inputs))
            .collect()
    }

    /// The entities of each sentence, from those scores.
    pub fn entities(&self, head: &Head, scores: &[Table]) -> Vec<Vec<ScoredSpan>> {
        let groups = self.groups.par_iter().zip(scores);
        groups
            .flat_map_iter(|(inputs, scores)| head.decode(self.level, inputs, scores.clone()))
            .collect()
    }

    /// Their F1, in percent.
    pub fn f1(&self, head: &Head, scores: &[Table]) -> f64 {
        let found: Vec<_> = self
            .entities(head, scores)
            .into_iter()
            .map(ScoredSpan::spans)
            .collect();
        Score::of(self.dataset, &found).total().f1()
    }
}
