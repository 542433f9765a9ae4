//! Makes (target, context) pairs from tokens: all that tells one model from another.

use phrasemark_corpus::{EncodedCorpus, Token};
use phrasemark_io::Result;
use rand::Rng as _;

use crate::random::{Rng, Use, below, stream};
use crate::{Model, Settings, placebo};

/// A target and a context: as word ids when made, and as rows of their shards once sorted.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Pair {
    pub target: u32,
    pub context: u32,
}

/// One task's buffers.
#[derive(Default)]
pub(crate) struct Scratch {
    tokens: Vec<Token>,
    /// The words of a paragraph that were not dropped.
    words: Vec<u32>,
    /// Where in `words` each unit starts, and then where the last ends.
    edges: Vec<u32>,
    pub pairs: Vec<Pair>,
}

pub(crate) struct PairMaker<'a> {
    corpus: &'a EncodedCorpus,
    model: Model,
    window: usize,
    /// Whether each target draws a window of its own, as in training.
    draws_window: bool,
    seed: u64,
    /// The chance that each frequent word survives subsampling, out of 2³². The other words under
    /// `vocabulary` always do.
    survival: Vec<u32>,
    vocabulary: usize,
}

impl<'a> PairMaker<'a> {
    pub fn new(corpus: &'a EncodedCorpus, model: Model, settings: &Settings, seed: u64) -> Self {
        let vocabulary = corpus.vocabulary_size(settings.min_count);
        let survival = survival(&corpus.counts()[..vocabulary], settings.sample);
        Self { corpus, model, window: settings.window, draws_window: true, seed, survival, vocabulary }
    }

    /// Puts one chunk's pairs for one epoch in `scratch.pairs`.
    pub fn make(&self, epoch: usize, chunk: usize, scratch: &mut Scratch) -> Result<()> {
        let Scratch { tokens, words, edges, pairs } = scratch;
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

    /// Drops rare and subsampled words. Whether a word stays is a coin toss that a branch would
    /// mispredict, so each is written, and the count moves on only if it stays.
    fn thin(&self, paragraph: &[Token], rng: &mut Rng, words: &mut Vec<u32>, edges: &mut Vec<u32>) {
        words.resize(paragraph.len(), 0);
        edges.resize(paragraph.len() + 1, 0);
        let (mut kept, mut units, mut unit_is_new) = (0, 0, true);
        let sees_phrases = self.model != Model::Word2vec;
        for token in paragraph {
            let word = token.word();
            let chance = self.survival[word.index().min(self.survival.len() - 1)];
            let stays = (rng.next_u32() <= chance) & (word.index() < self.vocabulary);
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
            let reach = if self.draws_window { 1 + below(rng, self.window) } else { self.window };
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
                    (first..last)
                        .filter(|other| *other != unit)
                        .map(|other| words[edge(other) + below(rng, edge(other + 1) - edge(other))]),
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

/// word2vec's rule: a word with share f survives with chance (√(f/t) + 1) · t/f. The table ends with
/// one certain entry, which stands for all the rarer words.
fn survival(counts: &[u64], sample: f64) -> Vec<u32> {
    let threshold = sample * counts.iter().sum::<u64>() as f64;
    let chances = counts.iter().map(|&count| ((count as f64 / threshold).sqrt() + 1.0) * threshold / count as f64);
    let thinned = chances.take_while(|chance| sample > 0.0 && *chance < 1.0);
    thinned.map(|chance| (chance * f64::from(u32::MAX)) as u32).chain([u32::MAX]).collect()
}

/// Gives `each` a model's pairs in corpus order, with the whole window and no word dropped.
pub fn list_pairs(
    corpus: &EncodedCorpus,
    model: Model,
    window: usize,
    seed: u64,
    mut each: impl FnMut(&str, &str) -> Result<()>,
) -> Result<()> {
    let settings = Settings { window, min_count: 1, sample: 0.0, ..Settings::default() };
    settings.check()?;
    let maker = PairMaker { draws_window: false, ..PairMaker::new(corpus, model, &settings, seed) };
    let (mut scratch, words) = (Scratch::default(), corpus.words());
    for chunk in 0..corpus.chunks() {
        maker.make(0, chunk, &mut scratch)?;
        scratch.pairs.iter().try_for_each(|pair| each(&words[pair.target as usize], &words[pair.context as usize]))?;
    }
    Ok(())
}
