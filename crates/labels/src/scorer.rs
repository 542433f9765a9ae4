//! Counts entities as pairs of tags come, in flat memory.

use std::path::{Path, PathBuf};

use phrasemark_io::{Error, Result};

use crate::scheme::SchemeDetector;
use crate::tags::{Tag, spans};
use crate::{Evaluation, Mode, Scheme, Score, ScoreOptions, TaggedToken};

/// A longer sentence is scored in parts, which are cut where both tags are `O`.
const MAX_HELD: usize = 1000;

/// The counts under one scheme. A file's own scheme is known only at its end.
struct Tally {
    scheme: Scheme,
    /// In the gold tags and in the predicted ones.
    illegal: [u64; 2],
    strict_score: Score,
    /// The first tag whose letter the scheme lacks.
    foreign_tag: Option<Error>,
}

pub(crate) struct Scorer {
    mode: Mode,
    chosen_scheme: Option<Scheme>,
    gold_path: PathBuf,
    predicted_path: PathBuf,
    gold: Vec<Tag>,
    predicted: Vec<Tag>,
    detector: SchemeDetector,
    tallies: Vec<Tally>,
    score: Score,
    tokens: u64,
    right_tags: u64,
}

impl Scorer {
    pub fn new(options: &ScoreOptions, gold_path: &Path, predicted_path: &Path) -> Self {
        let schemes = [Scheme::Iob1, Scheme::Iob2, Scheme::Bioes, Scheme::Bilou];
        let tally = |scheme| Tally {
            scheme,
            illegal: [0; 2],
            strict_score: Score::default(),
            foreign_tag: None,
        };
        Self {
            mode: options.mode,
            chosen_scheme: options.scheme,
            gold_path: gold_path.into(),
            predicted_path: predicted_path.into(),
            gold: Vec::new(),
            predicted: Vec::new(),
            detector: SchemeDetector::default(),
            tallies: schemes.map(tally).into(),
            score: Score::default(),
            tokens: 0,
            right_tags: 0,
        }
    }

    /// Takes one token, as each of the two files has it.
    pub fn add(&mut self, gold: TaggedToken, predicted: TaggedToken) {
        let is_outside = |tags: &[Tag]| tags.last() == Some(&Tag::OUTSIDE);
        let can_cut =
            self.gold.len() >= MAX_HELD && is_outside(&self.gold) && is_outside(&self.predicted);
        if gold.starts_sentence || can_cut {
            self.score_held();
        }
        self.tokens += 1;
        self.right_tags += u64::from(gold.tag == predicted.tag);
        for (token, path, tags) in [
            (gold, &self.gold_path, &mut self.gold),
            (predicted, &self.predicted_path, &mut self.predicted),
        ] {
            let tag = token.tag.unwrap_or(Tag::OUTSIDE);
            for tally in self
                .tallies
                .iter_mut()
                .filter(|tally| tally.foreign_tag.is_none() && !tally.scheme.has(&tag))
            {
                let scheme = tally.scheme;
                let problem = format!(
                    "has a tag that {scheme} lacks; give both columns one scheme, and name it with --scheme"
                );
                tally.foreign_tag = Some(Error::at_line(path, token.line, problem));
            }
            tags.push(tag);
        }
    }

    fn score_held(&mut self) {
        self.detector.add(&self.gold);
        self.score.add(&spans(&self.gold), &spans(&self.predicted));
        for tally in &mut self.tallies {
            let scheme = tally.scheme;
            tally.illegal[0] += scheme.illegal(&self.gold);
            tally.illegal[1] += scheme.illegal(&self.predicted);
            if self.mode == Mode::Strict && tally.foreign_tag.is_none() {
                tally.strict_score.add(
                    &scheme.strict_spans(&self.gold),
                    &scheme.strict_spans(&self.predicted),
                );
            }
        }
        self.gold.clear();
        self.predicted.clear();
    }

    /// As in conlleval, each of the `markers` of documents counts as a token with the right tag.
    pub fn finish(mut self, markers: u64) -> Result<Evaluation> {
        self.score_held();
        let scheme = self.chosen_scheme.unwrap_or(self.detector.scheme());
        let tally = self
            .tallies
            .into_iter()
            .find(|tally| tally.scheme == scheme);
        let tally = tally.ok_or_else(|| Error::Internal(format!("{scheme} was not counted")))?;
        let score = match (self.mode, tally.foreign_tag) {
            (Mode::Strict, Some(error)) => return Err(error),
            (Mode::Strict, None) => tally.strict_score,
            (Mode::Conlleval, _) => self.score,
        };
        Ok(Evaluation {
            tokens: self.tokens + markers,
            right_tags: self.right_tags + markers,
            score,
            mode: self.mode,
            scheme,
            illegal: tally.illegal,
        })
    }
}
