//! Pairs from a window around each word or phrase: word2vec and the SPhrase variants.

use phrasemark_corpus::EncodedCorpus;
use phrasemark_corpus::internal::{Token, read_chunk};
use phrasemark_io::Result;

use super::maker::{
    Pair, PairMaker, PairSource, Scratch, Vocabulary, Window, add_pairs, paragraphs,
};
use super::placebo;
use super::subsampling::Subsampler;
use crate::model::Model;
use crate::random::{Purpose, Rng, below, stream};
use crate::settings::Settings;

struct WindowPairs<'a> {
    corpus: &'a EncodedCorpus,
    model: Model,
    window: Window,
    /// Whether a phrase's words are each other's context.
    within_phrases: bool,
    seed: u64,
    subsampler: Subsampler,
    /// Any word whose id is this or higher is too rare to have a vector.
    vocabulary_size: usize,
}

pub(super) fn source<'a>(
    corpus: &'a EncodedCorpus,
    model: Model,
    settings: &Settings,
    seed: u64,
    window: Window,
) -> PairSource<'a> {
    let vocabulary_size = corpus.vocabulary_size(settings.min_count);
    let vocabulary = Vocabulary {
        names: corpus.words()[..vocabulary_size].to_vec(),
        counts: corpus.counts()[..vocabulary_size].to_vec(),
    };
    let subsampler = Subsampler::new(&vocabulary.counts, settings.sample);
    let maker = Box::new(WindowPairs {
        corpus,
        model,
        window,
        within_phrases: settings.within_phrases,
        seed,
        subsampler,
        vocabulary_size,
    });
    PairSource { vocabulary, maker }
}

impl PairMaker for WindowPairs<'_> {
    fn make(&self, epoch: usize, chunk: usize, scratch: &mut Scratch) -> Result<()> {
        let Scratch {
            tokens,
            words,
            unit_starts,
            pairs,
        } = scratch;
        read_chunk(self.corpus, chunk, tokens)?;
        if self.model == Model::Placebo {
            // Real phrases do not move between epochs, so this stream does not depend on the epoch.
            placebo::scatter(tokens, &mut stream(self.seed, Purpose::Placebo, &[chunk]));
        }
        let rng = &mut stream(self.seed, Purpose::Pairs, &[epoch, chunk]);
        pairs.clear();
        for paragraph in paragraphs(tokens) {
            self.subsample(paragraph, rng, words, unit_starts);
            self.add_windows(words, unit_starts, rng, pairs);
        }
        Ok(())
    }
}

impl WindowPairs<'_> {
    /// Fills `words` and `unit_starts` from a paragraph, without its rare and subsampled words.
    ///
    /// A branch on whether a word is kept would often be mispredicted. So every word is written,
    /// and the write position advances only if it is kept.
    fn subsample(
        &self,
        paragraph: &[Token],
        rng: &mut Rng,
        words: &mut Vec<u32>,
        unit_starts: &mut Vec<u32>,
    ) {
        words.resize(paragraph.len(), 0);
        unit_starts.resize(paragraph.len() + 1, 0);
        let uses_phrases = self.model.uses_marked_phrases();
        let mut word_count = 0;
        let mut unit_count = 0;
        // This is true while the current unit has no word that was kept.
        let mut is_unit_empty = true;
        for token in paragraph {
            let word = token.word();
            let is_kept =
                self.subsampler.keeps(word.0, rng) & (word.index() < self.vocabulary_size);
            is_unit_empty |= !(uses_phrases & token.joined());
            words[word_count] = word.0;
            unit_starts[unit_count] = word_count as u32;
            word_count += usize::from(is_kept);
            unit_count += usize::from(is_kept & is_unit_empty);
            is_unit_empty &= !is_kept;
        }
        unit_starts[unit_count] = word_count as u32;
        words.truncate(word_count);
        unit_starts.truncate(unit_count + 1);
    }

    /// Pairs each word of each unit with the words in that unit's window.
    fn add_windows(
        &self,
        words: &[u32],
        unit_starts: &[u32],
        rng: &mut Rng,
        pairs: &mut Vec<Pair>,
    ) {
        let unit_count = unit_starts.len() - 1;
        let start_of = |unit: usize| unit_starts[unit] as usize;
        let samples_one_word = matches!(self.model, Model::SphraseR | Model::Placebo);
        let mut sampled = Vec::new();
        for unit in 0..unit_count {
            let size = self.window.size(rng);
            let start = start_of(unit);
            let end = start_of(unit + 1);
            let window_units = unit.saturating_sub(size)..unit_count.min(unit + 1 + size);
            let window_words = match self.model {
                Model::SphraseNu => start.saturating_sub(size)..words.len().min(end + size),
                _ => start_of(window_units.start)..start_of(window_units.end),
            };
            let mut left = &words[window_words.start..start];
            let mut right = &words[end..window_words.end];

            // With no phrase in the context nothing is drawn, so plain text gives word2vec's bytes.
            let context_units = window_units.len() - 1;
            if samples_one_word && left.len() + right.len() > context_units {
                sampled.clear();
                for other in window_units.filter(|other| *other != unit) {
                    let length = start_of(other + 1) - start_of(other);
                    sampled.push(words[start_of(other) + below(rng, length)]);
                }
                left = &sampled;
                right = &[];
            }
            for &target in &words[start..end] {
                add_pairs(pairs, target, left);
                add_pairs(pairs, target, right);
            }
            if self.within_phrases {
                add_pairs_within(&words[start..end], size, pairs);
            }
        }
    }
}

/// Pairs each of a unit's words with those of the others that are at most `size` away.
fn add_pairs_within(unit: &[u32], size: usize, pairs: &mut Vec<Pair>) {
    for (at, &target) in unit.iter().enumerate() {
        add_pairs(pairs, target, &unit[at.saturating_sub(size)..at]);
        add_pairs(pairs, target, &unit[at + 1..unit.len().min(at + 1 + size)]);
    }
}
