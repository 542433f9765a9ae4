//! Counts entities as pairs of tags come, in flat memory.

use std::path::Path;

use phrasemark_io::{Error, Result};

use crate::evaluation::{Evaluation, Mode, ScoreOptions};
use crate::scheme::{Scheme, SchemeDetector};
use crate::score::Score;
use crate::tags::{Tag, spans};

/// A longer sentence is scored in parts, which are cut where both tags are `O`.
const MAX_BUFFERED_TAGS: usize = 1000;

/// A tag, and where it was read.
pub(crate) struct ScoredTag<'a> {
    tag: Tag,
    path: &'a Path,
    line: u64,
}

impl<'a> ScoredTag<'a> {
    /// A token with no tag counts as `O`.
    pub fn new(tag: Option<Tag>, path: &'a Path, line: u64) -> Self {
        let tag = tag.unwrap_or(Tag::OUTSIDE);
        Self { tag, path, line }
    }
}

/// The counts under one scheme. Every scheme has them, since a file's own is known only at its end.
struct SchemeCounts {
    scheme: Scheme,
    illegal_in_gold: u64,
    illegal_in_predicted: u64,
    strict_score: Score,
    /// The error for the first tag whose letter the scheme lacks.
    foreign_tag: Option<Error>,
}

impl SchemeCounts {
    fn new(scheme: Scheme) -> Self {
        Self {
            scheme,
            illegal_in_gold: 0,
            illegal_in_predicted: 0,
            strict_score: Score::default(),
            foreign_tag: None,
        }
    }

    fn check_letter(&mut self, read: &ScoredTag) {
        if self.foreign_tag.is_none() && !self.scheme.has_letter_of(&read.tag) {
            let problem = format!(
                "has a tag that {} lacks; give both columns one scheme, and name it with --scheme",
                self.scheme
            );
            self.foreign_tag = Some(Error::at_line(read.path, read.line, problem));
        }
    }

    fn add_sentence(&mut self, gold: &[Tag], predicted: &[Tag], mode: Mode) {
        self.illegal_in_gold += self.scheme.count_illegal(gold);
        self.illegal_in_predicted += self.scheme.count_illegal(predicted);
        if mode == Mode::Strict && self.foreign_tag.is_none() {
            let gold_spans = self.scheme.strict_spans(gold);
            let predicted_spans = self.scheme.strict_spans(predicted);
            self.strict_score.add(&gold_spans, &predicted_spans);
        }
    }
}

pub(crate) struct Scorer {
    mode: Mode,
    chosen_scheme: Option<Scheme>,
    /// The tags of the current sentence.
    gold: Vec<Tag>,
    predicted: Vec<Tag>,
    detector: SchemeDetector,
    by_scheme: Vec<SchemeCounts>,
    conlleval_score: Score,
    tokens: u64,
    right_tags: u64,
}

impl Scorer {
    pub fn new(options: &ScoreOptions) -> Self {
        Self {
            mode: options.mode,
            chosen_scheme: options.scheme,
            gold: Vec::new(),
            predicted: Vec::new(),
            detector: SchemeDetector::default(),
            by_scheme: Scheme::ALL.map(SchemeCounts::new).into(),
            conlleval_score: Score::default(),
            tokens: 0,
            right_tags: 0,
        }
    }

    /// Takes the two tags of one token.
    pub fn add(&mut self, gold: ScoredTag, predicted: ScoredTag) {
        if self.gold.len() >= MAX_BUFFERED_TAGS
            && self.gold.last() == Some(&Tag::OUTSIDE)
            && self.predicted.last() == Some(&Tag::OUTSIDE)
        {
            self.end_sentence();
        }
        self.tokens += 1;
        self.right_tags += u64::from(gold.tag == predicted.tag);
        for counts in &mut self.by_scheme {
            counts.check_letter(&gold);
            counts.check_letter(&predicted);
        }
        self.gold.push(gold.tag);
        self.predicted.push(predicted.tag);
    }

    /// Scores the tags that have been added since the last call.
    pub fn end_sentence(&mut self) {
        self.detector.add(&self.gold);
        self.conlleval_score
            .add(&spans(&self.gold), &spans(&self.predicted));
        for counts in &mut self.by_scheme {
            counts.add_sentence(&self.gold, &self.predicted, self.mode);
        }
        self.gold.clear();
        self.predicted.clear();
    }

    /// As in conlleval, each of the `document_markers` counts as a token with the right tag.
    pub fn finish(mut self, document_markers: u64) -> Result<Evaluation> {
        self.end_sentence();
        let scheme = self.chosen_scheme.unwrap_or(self.detector.scheme());
        let mut by_scheme = self.by_scheme.into_iter();
        let Some(counts) = by_scheme.find(|counts| counts.scheme == scheme) else {
            return Err(Error::Internal(format!("{scheme} was not counted")));
        };
        let score = match (self.mode, counts.foreign_tag) {
            (Mode::Strict, Some(error)) => return Err(error),
            (Mode::Strict, None) => counts.strict_score,
            (Mode::Conlleval, _) => self.conlleval_score,
        };
        Ok(Evaluation {
            tokens: self.tokens + document_markers,
            right_tags: self.right_tags + document_markers,
            score,
            mode: self.mode,
            scheme,
            illegal: [counts.illegal_in_gold, counts.illegal_in_predicted],
        })
    }
}
