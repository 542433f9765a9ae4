//! Vectors for whole phrases: in their words' place (`joined`), or beside them (`joint`).

use std::cmp::Reverse;
use std::ops::Range;

use foldhash::HashMap;
use phrasemark_corpus::EncodedCorpus;
use phrasemark_corpus::internal::{Token, chunk_count, read_chunk, scratch_folder};
use phrasemark_io::Result;
use phrasemark_io::internal::Context;

use super::maker::{
    Pair, PairMaker, PairSource, Scratch, Vocabulary, Window, add_pairs, new_tally, paragraphs,
    units,
};
use super::subsampling::Subsampler;
use crate::random::{Purpose, Rng, stream};
use crate::settings::Settings;

/// The id of a word that is too rare to have a vector.
const RARE: u32 = u32::MAX;

/// What becomes of the words of a frequent phrase.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum PhraseWords {
    /// They stay in the text, and the phrase is trained beside them.
    Kept,
    /// The phrase takes their place.
    Replaced,
}

/// A hash of a phrase's words. Among a billion phrases, any collision has one chance in forty.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct PhraseKey(u64);

impl PhraseKey {
    fn of(phrase: &[Token]) -> Self {
        /// This is 2⁶⁴ divided by the golden ratio, as in Fibonacci hashing.
        const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;
        let mut hash: u64 = 1;
        for token in phrase {
            hash ^= u64::from(token.word().0);
            hash = hash.wrapping_mul(MULTIPLIER).rotate_left(31);
        }
        Self(hash)
    }
}

/// An entry of the vocabulary, before it has an id. Ids follow the derived order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    count: Reverse<u64>,
    name: String,
    term: Term,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Term {
    Phrase(PhraseKey),
    /// A word, by its index in the corpus's vocabulary.
    Word(usize),
}

struct PhrasePairs<'a> {
    corpus: &'a EncodedCorpus,
    phrase_words: PhraseWords,
    window: Window,
    seed: u64,
    /// Each corpus word's id in the vocabulary that words and phrases share, or [`RARE`].
    word_ids: Vec<u32>,
    /// Each frequent phrase's id in that vocabulary.
    phrase_ids: HashMap<PhraseKey, u32>,
    subsampler: Subsampler,
}

/// A phrase that is trained beside its words.
struct PhraseSpan {
    id: u32,
    /// Where its words are, among those of the paragraph that were kept.
    words: Range<usize>,
}

pub(super) fn source<'a>(
    corpus: &'a EncodedCorpus,
    phrase_words: PhraseWords,
    settings: &Settings,
    seed: u64,
    window: Window,
) -> Result<PairSource<'a>> {
    let mut entries = list_entries(corpus, phrase_words, settings)?;
    entries.sort_unstable();

    let mut vocabulary = Vocabulary::default();
    let mut word_ids = vec![RARE; corpus.vocabulary_size(settings.min_count)];
    let mut phrase_ids = HashMap::default();
    for entry in entries {
        let id = vocabulary.push(entry.name, entry.count.0);
        match entry.term {
            Term::Phrase(key) => {
                phrase_ids.insert(key, id);
            }
            Term::Word(word) => word_ids[word] = id,
        }
    }
    let subsampler = Subsampler::new(&vocabulary.counts, settings.sample);
    let maker = Box::new(PhrasePairs {
        corpus,
        phrase_words,
        window,
        seed,
        word_ids,
        phrase_ids,
        subsampler,
    });
    Ok(PairSource { vocabulary, maker })
}

/// The phrases and words that occur at least `min_count` times.
fn list_entries(
    corpus: &EncodedCorpus,
    phrase_words: PhraseWords,
    settings: &Settings,
) -> Result<Vec<Entry>> {
    let mut unnamed = count_frequent_phrases(corpus, settings)?;
    let mut word_counts = corpus.counts()[..corpus.vocabulary_size(settings.min_count)].to_vec();
    let mut entries = Vec::new();
    // A key does not give back its words, so a second pass names each phrase where it first occurs.
    for_each_phrase(corpus, |phrase| {
        let key = PhraseKey::of(phrase);
        let Some(count) = unnamed.remove(&key) else {
            return Ok(());
        };
        let mut names = Vec::new();
        for token in phrase {
            let word = token.word().index();
            names.push(corpus.words()[word].as_str());
            if phrase_words == PhraseWords::Replaced {
                word_counts[word] -= count;
            }
        }
        // The tokeniser makes `_` a token of its own, so these names are distinct too.
        entries.push(Entry {
            count: Reverse(count),
            name: names.join("_"),
            term: Term::Phrase(key),
        });
        Ok(())
    })?;
    for (word, count) in word_counts.into_iter().enumerate() {
        if count >= settings.min_count {
            entries.push(Entry {
                count: Reverse(count),
                name: corpus.words()[word].clone(),
                term: Term::Word(word),
            });
        }
    }
    Ok(entries)
}

fn count_frequent_phrases(
    corpus: &EncodedCorpus,
    settings: &Settings,
) -> Result<HashMap<PhraseKey, u64>> {
    let folder = scratch_folder(corpus);
    let mut tally = new_tally(corpus, settings, corpus.tokens() as usize);
    for_each_phrase(corpus, |phrase| {
        tally
            .add(PhraseKey::of(phrase).0)
            .context("write in it", &folder)
    })?;
    let mut frequent = HashMap::default();
    let keep_if_frequent = |key, count| {
        if count >= settings.min_count {
            frequent.insert(PhraseKey(key), count);
        }
    };
    tally
        .finish(keep_if_frequent)
        .context("read in it", &folder)?;
    Ok(frequent)
}

fn for_each_phrase(
    corpus: &EncodedCorpus,
    mut visit: impl FnMut(&[Token]) -> Result<()>,
) -> Result<()> {
    let mut tokens = Vec::new();
    for chunk in 0..chunk_count(corpus) {
        read_chunk(corpus, chunk, &mut tokens)?;
        for phrase in units(&tokens).filter(|unit| unit.len() > 1) {
            visit(phrase)?;
        }
    }
    Ok(())
}

impl PairMaker for PhrasePairs<'_> {
    fn make(&self, epoch: usize, chunk: usize, scratch: &mut Scratch) -> Result<()> {
        let Scratch {
            tokens,
            words,
            pairs,
            ..
        } = scratch;
        read_chunk(self.corpus, chunk, tokens)?;
        let rng = &mut stream(self.seed, Purpose::Pairs, &[epoch, chunk]);
        let mut spans = Vec::new();
        pairs.clear();
        for paragraph in paragraphs(tokens) {
            self.subsample(paragraph, rng, words, &mut spans);
            for (at, &target) in words.iter().enumerate() {
                for side in self.contexts(words, at..at + 1, rng) {
                    add_pairs(pairs, target, side);
                }
            }
            // Such a phrase is not in `words`, so it is made a context here as well as a target.
            for PhraseSpan { id, words: span } in spans.drain(..) {
                for side in self.contexts(words, span, rng) {
                    add_pairs(pairs, id, side);
                    pairs.extend(side.iter().map(|&target| Pair {
                        target,
                        context: id,
                    }));
                }
            }
        }
        Ok(())
    }
}

impl PhrasePairs<'_> {
    /// Fills `words` with the ids that a paragraph keeps, and adds to `spans` the phrases beside
    /// them.
    fn subsample(
        &self,
        paragraph: &[Token],
        rng: &mut Rng,
        words: &mut Vec<u32>,
        spans: &mut Vec<PhraseSpan>,
    ) {
        words.clear();
        for unit in units(paragraph) {
            let start = words.len();
            let phrase = self.phrase_id(unit);
            if phrase.is_none() || self.phrase_words == PhraseWords::Kept {
                for token in unit {
                    let id = self
                        .word_ids
                        .get(token.word().index())
                        .copied()
                        .unwrap_or(RARE);
                    if self.subsampler.keeps(id, rng) & (id != RARE) {
                        words.push(id);
                    }
                }
            }
            if let Some(id) = phrase
                && self.subsampler.keeps(id, rng)
            {
                match self.phrase_words {
                    PhraseWords::Kept => spans.push(PhraseSpan {
                        id,
                        words: start..words.len(),
                    }),
                    PhraseWords::Replaced => words.push(id),
                }
            }
        }
    }

    /// The id of a unit, if it is a frequent phrase.
    fn phrase_id(&self, unit: &[Token]) -> Option<u32> {
        if unit.len() == 1 {
            return None;
        }
        self.phrase_ids.get(&PhraseKey::of(unit)).copied()
    }

    /// The words in the window on the left of `span`, and then those on its right.
    #[inline(always)]
    fn contexts<'w>(&self, words: &'w [u32], span: Range<usize>, rng: &mut Rng) -> [&'w [u32]; 2] {
        let size = self.window.size(rng);
        let left = &words[span.start.saturating_sub(size)..span.start];
        let right = &words[span.end..words.len().min(span.end + size)];
        [left, right]
    }
}
