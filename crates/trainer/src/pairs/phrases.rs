//! Vectors for whole phrases: in their words' place (`joined`), or beside them (`joint`).

use std::cmp::Reverse;

use foldhash::HashMap;
use phrasemark_corpus::{EncodedCorpus, Tally, Token};
use phrasemark_io::{Context, Result};

use super::{Pair, PairMaker, Scratch, Thinning, Vocabulary};
use crate::random::{Use, below, stream};
use crate::{Model, Settings};

/// The id of a word that is too rare to have one.
const RARE: u32 = u32::MAX;

pub(super) struct Phrases<'a> {
    corpus: &'a EncodedCorpus,
    keeps_words: bool,
    window: usize,
    draws_window: bool,
    seed: u64,
    /// Words and phrases share one vocabulary; these give each its id there.
    words: Vec<u32>,
    kept: HashMap<u64, u32>,
    thinning: Thinning,
}

/// Among a billion phrases, there is one chance in forty that any two share a key.
fn key(phrase: &[Token]) -> u64 {
    phrase.iter().fold(1, |key: u64, token| {
        (key ^ u64::from(token.word().0))
            .wrapping_mul(0x9e37_79b9_7f4a_7c15)
            .rotate_left(31)
    })
}

fn for_each_phrase(
    corpus: &EncodedCorpus,
    mut each: impl FnMut(&[Token]) -> Result<()>,
) -> Result<()> {
    let mut tokens = Vec::new();
    (0..corpus.chunks()).try_for_each(|chunk| {
        corpus.read_chunk(chunk, &mut tokens)?;
        tokens
            .chunk_by(|_, next| next.joined())
            .filter(|unit| unit.len() > 1)
            .try_for_each(&mut each)
    })
}

impl<'a> Phrases<'a> {
    pub fn new(
        corpus: &'a EncodedCorpus,
        model: Model,
        settings: &Settings,
        seed: u64,
        draws_window: bool,
    ) -> Result<(Vocabulary, Self)> {
        let (folder, keeps_words) = (corpus.scratch_folder(), model == Model::Joint);
        let (mut tally, mut frequent) = (
            Tally::new(
                (settings.count_memory << 17).min(corpus.tokens() as usize),
                &folder,
            ),
            HashMap::default(),
        );
        for_each_phrase(corpus, |phrase| {
            tally.add(key(phrase)).context("write in it", &folder)
        })?;
        tally
            .finish(|key, count| {
                frequent.extend((count >= settings.min_count).then_some((key, count)))
            })
            .context("read in it", &folder)?;

        // Each entry has its count, its name, and its key or else its word's id.
        let (mut entries, mut counts) = (
            Vec::new(),
            corpus.counts()[..corpus.vocabulary_size(settings.min_count)].to_vec(),
        );
        for_each_phrase(corpus, |phrase| {
            let Some(count) = frequent.remove(&key(phrase)) else {
                return Ok(());
            };
            let words = || phrase.iter().map(|token| token.word().index());
            words()
                .filter(|_| !keeps_words)
                .for_each(|word| counts[word] -= count);
            // The tokeniser leaves `_` in no longer token, so these names are distinct too.
            entries.push((
                Reverse(count),
                Vec::from_iter(words().map(|word| &*corpus.words()[word])).join("_"),
                Ok(key(phrase)),
            ));
            Ok(())
        })?;
        let words = counts
            .iter()
            .enumerate()
            .filter(|(_, count)| **count >= settings.min_count);
        entries.extend(
            words.map(|(word, count)| (Reverse(*count), corpus.words()[word].clone(), Err(word))),
        );
        entries.sort_unstable();
        let (mut words, mut kept) = (vec![RARE; counts.len()], HashMap::default());
        for (id, (.., entry)) in (0..).zip(&entries) {
            match *entry {
                Ok(key) => _ = kept.insert(key, id),
                Err(word) => words[word] = id,
            }
        }
        let (counts, names): (Vec<u64>, _) = entries
            .into_iter()
            .map(|(Reverse(count), name, _)| (count, name))
            .unzip();
        let (thinning, window) = (Thinning::new(&counts, settings.sample), settings.window);
        Ok((
            Vocabulary { names, counts },
            Self {
                corpus,
                keeps_words,
                window,
                draws_window,
                seed,
                words,
                kept,
                thinning,
            },
        ))
    }
}

impl PairMaker for Phrases<'_> {
    fn make(
        &self,
        epoch: usize,
        chunk: usize,
        Scratch {
            tokens,
            words,
            pairs,
            ..
        }: &mut Scratch,
    ) -> Result<()> {
        self.corpus.read_chunk(chunk, tokens)?;
        let (rng, mut spans) = (
            &mut stream(self.seed, Use::Pairs, &[epoch, chunk]),
            Vec::new(),
        );
        pairs.clear();
        for paragraph in tokens.chunk_by(|_, next| !next.starts_paragraph()) {
            words.clear();
            for unit in paragraph.chunk_by(|_, next| next.joined()) {
                let (start, phrase) = (
                    words.len(),
                    (unit.len() > 1)
                        .then(|| self.kept.get(&key(unit)))
                        .flatten(),
                );
                if phrase.is_none() || self.keeps_words {
                    let own = unit.iter().map(|token| {
                        self.words
                            .get(token.word().index())
                            .copied()
                            .unwrap_or(RARE)
                    });
                    words.extend(
                        own.filter(|&word| self.thinning.keeps(word, rng) & (word != RARE)),
                    );
                }
                match phrase.filter(|phrase| self.thinning.keeps(**phrase, rng)) {
                    Some(&phrase) if self.keeps_words => spans.push((phrase, start..words.len())),
                    phrase => words.extend(phrase),
                }
            }
            let lone = words
                .iter()
                .enumerate()
                .map(|(at, word)| ((*word, at..at + 1), false));
            for ((target, span), both_ways) in lone.chain(spans.drain(..).map(|span| (span, true)))
            {
                let reach = if self.draws_window {
                    1 + below(rng, self.window)
                } else {
                    self.window
                };
                for side in [
                    &words[span.start.saturating_sub(reach)..span.start],
                    &words[span.end..words.len().min(span.end + reach)],
                ] {
                    pairs.extend(side.iter().map(|&context| Pair { target, context }));
                    pairs.extend(side.iter().filter(|_| both_ways).map(|&word| Pair {
                        target: word,
                        context: target,
                    }));
                }
            }
        }
        Ok(())
    }
}
