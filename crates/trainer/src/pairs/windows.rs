//! Pairs from a window around each word or phrase: word2vec and the SPhrase variants.

use phrasemark_corpus::{EncodedCorpus, Token};
use phrasemark_io::Result;

use super::{Pair, PairMaker, Scratch, Thinning, Vocabulary, placebo};
use crate::random::{Rng, Use, below, stream};
use crate::{Model, Settings};

pub(super) struct Windows<'a> {
    corpus: &'a EncodedCorpus,
    model: Model,
    window: usize,
    /// Whether each target draws a window of its own, as in training.
    draws_window: bool,
    seed: u64,
    thinning: Thinning,
    vocabulary: usize,
}

impl PairMaker for Windows<'_> {
    fn make(&self, epoch: usize, chunk: usize, scratch: &mut Scratch) -> Result<()> {
        let Scratch {
            tokens,
            words,
            edges,
            pairs,
        } = scratch;
        self.corpus.read_chunk(chunk, tokens)?;
        if self.model == Model::Placebo {
            // No epoch in the seed: real links stay where they are, too.
            placebo::scatter(tokens, &mut stream(self.seed, Use::Placebo, &[chunk]));
        }
        let rng = &mut stream(self.seed, Use::Pairs, &[epoch, chunk]);
        pairs.clear();
        for paragraph in tokens.chunk_by(|_, next| !next.starts_paragraph()) {
            self.thin(paragraph, rng, words, edges);
            self.lay_windows(words, edges, rng, pairs);
        }
        Ok(())
    }
}

impl<'a> Windows<'a> {
    pub fn new(
        corpus: &'a EncodedCorpus,
        model: Model,
        settings: &Settings,
        seed: u64,
        draws_window: bool,
    ) -> (Vocabulary, Self) {
        let vocabulary = corpus.vocabulary_size(settings.min_count);
        let (names, counts) = (
            corpus.words()[..vocabulary].to_vec(),
            corpus.counts()[..vocabulary].to_vec(),
        );
        let thinning = Thinning::new(&counts, settings.sample);
        (
            Vocabulary { names, counts },
            Self {
                corpus,
                model,
                window: settings.window,
                draws_window,
                seed,
                thinning,
                vocabulary,
            },
        )
    }

    /// Drops rare and subsampled words. Whether a word stays is a coin toss that a branch would
    /// mispredict, so each is written, and the count moves on only if it stays.
    fn thin(&self, paragraph: &[Token], rng: &mut Rng, words: &mut Vec<u32>, edges: &mut Vec<u32>) {
        words.resize(paragraph.len(), 0);
        edges.resize(paragraph.len() + 1, 0);
        let (mut kept, mut units, mut unit_is_new) = (0, 0, true);
        let sees_phrases = self.model.uses_marked_phrases();
        for token in paragraph {
            let word = token.word();
            let stays = self.thinning.keeps(word.0, rng) & (word.index() < self.vocabulary);
            unit_is_new |= !(sees_phrases & token.joined());
            (words[kept], edges[units]) = (word.0, kept as u32);
            kept += usize::from(stays);
            units += usize::from(stays & unit_is_new);
            unit_is_new &= !stays;
        }
        edges[units] = kept as u32;
        words.truncate(kept);
        edges.truncate(units + 1);
    }

    fn lay_windows(&self, words: &[u32], edges: &[u32], rng: &mut Rng, pairs: &mut Vec<Pair>) {
        let (units, edge) = (edges.len() - 1, |unit: usize| edges[unit] as usize);
        let one_word_a_unit = matches!(self.model, Model::SphraseR | Model::Placebo);
        let mut sampled = Vec::new();
        for unit in 0..units {
            let reach = if self.draws_window {
                1 + below(rng, self.window)
            } else {
                self.window
            };
            let (start, end) = (edge(unit), edge(unit + 1));
            let (first, last) = (unit.saturating_sub(reach), units.min(unit + 1 + reach));
            let (from, to) = match self.model {
                Model::SphraseNu => (start.saturating_sub(reach), words.len().min(end + reach)),
                _ => (edge(first), edge(last)),
            };
            let (mut left, mut right) = (&words[from..start], &words[end..to]);
            // With no phrase in the window nothing is drawn, so plain text gives word2vec's bytes.
            if one_word_a_unit && left.len() + right.len() > last - first - 1 {
                sampled.clear();
                sampled.extend(
                    (first..last).filter(|other| *other != unit).map(|other| {
                        words[edge(other) + below(rng, edge(other + 1) - edge(other))]
                    }),
                );
                (left, right) = (&sampled, &[]);
            }
            for &target in &words[start..end] {
                pairs.extend(left.iter().map(|&context| Pair { target, context }));
                pairs.extend(right.iter().map(|&context| Pair { target, context }));
            }
        }
    }
}
