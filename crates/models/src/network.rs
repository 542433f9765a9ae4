//! Trains the base's network to give each token its role in a name, and its case.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::LazyLock;

use phrasemark::ner::internal::{
    Hiding, Labelled, LearnerSettings, PartialLabel, Pretraining, RecasedShares, Recasing,
    SpellingCounts, SpellingSettings, VectorBudget, compress,
};
use phrasemark::simd::Level;
use phrasemark::{Error, Result, Vectors};
use phrasemark_runtime::internal::compact::{
    Base, Case, Knowledge, NameClass, Precision, ROLES, SpellingGroup, Text, role_tags,
};
use phrasemark_runtime::internal::{OUTSIDE, Sentence as TokenSentence, TagSet};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{Rng, RngExt, SeedableRng};
use rayon::prelude::*;

use crate::SEED;
use crate::corpus::{Corpus, Sentence};
use crate::lexicon::{Counts, FOLDS, fold_of};
use crate::silver::Labels;

const VECTORS: VectorBudget = VectorBudget {
    words: 100_000,
    ngrams: 10_000,
    precision: Precision::Quantised,
};
const RECASED: RecasedShares = RecasedShares {
    lower: 0.27,
    upper: 0.04,
    title: 0.01,
};
/// An article is cut into passages of these lengths, in sentences, drawn evenly.
const PASSAGE_LENGTHS: [usize; 10] = [1, 1, 1, 1, 1, 1, 2, 5, 10, 20];
/// The passages in a step of the schedule, among whose sentences batches are drawn.
const CHUNK_PASSAGES: usize = 800;
/// The spelling features are counted in one of this many chunks.
const SPELLING_SAMPLE: usize = 10;
/// The share of the training in which the learning rate rises.
const WARM_UP: f64 = 0.005;
const PROGRESS_NOTES: usize = 20;

/// The bits of [`PartialLabel::cases`].
const LOWER: u8 = 1;
const TITLE: u8 = 2;
const UPPER: u8 = 4;
const ANY_ROLE: u32 = (1 << ROLES) - 1;
static ROLE_TAGS: LazyLock<TagSet> = LazyLock::new(role_tags);

#[derive(Clone)]
struct Passage {
    article: usize,
    sentences: Range<usize>,
    recasing: Recasing,
}

pub fn train(
    corpus: &Corpus,
    labels: &[Vec<Labels>],
    vectors: &Vectors,
    epochs: f64,
    level: Level,
    note: &dyn Fn(&str),
) -> Result<Base> {
    let vectors = compress(vectors, &HashSet::new(), VECTORS)
        .ok_or(Error::Settings("the corpus has no words".into()))?;
    let counts = Counts::new(corpus, labels);
    let knowledge = |left_out| Knowledge {
        vectors: vectors.clone(),
        lexicon: counts.lexicon(left_out),
    };
    let by_fold: Vec<Knowledge> = (0..FOLDS).map(Some).map(knowledge).collect();

    let passages = schedule(corpus, epochs);
    let chunks: Vec<&[Passage]> = passages.chunks(CHUNK_PASSAGES).collect();
    let mut training = start_training(corpus, &chunks, &by_fold[0], level)?;
    let mut loss = 0.0;
    let mut tokens = 0;
    for (number, chunk) in chunks.iter().enumerate() {
        let encode_fold = |(fold, knowledge): (usize, &Knowledge)| {
            let passages: Vec<&Passage> = chunk
                .iter()
                .filter(|passage| fold_of(passage.article) == fold)
                .collect();
            Labelled {
                inputs: knowledge.encode(text_of(corpus, &passages)),
                labels: labels_of(corpus, labels, &passages),
            }
        };
        let groups: Vec<_> = by_fold.par_iter().enumerate().map(encode_fold).collect();
        tokens += groups.iter().map(|group| group.labels.len()).sum::<usize>();
        let done = (number as f64 + 0.5) / chunks.len() as f64;
        loss += training.learn(groups, (done / WARM_UP).min(1.0 - done))?;
        if (number + 1) % chunks.len().div_ceil(PROGRESS_NOTES) == 0 {
            note(&format!(
                "{:.0}% of the base's training, loss {:.4}",
                100.0 * done,
                loss / tokens as f64
            ));
            loss = 0.0;
            tokens = 0;
        }
    }
    Ok(Base {
        knowledge: knowledge(None),
        network: training.to_network(Precision::Quantised)?,
    })
}

fn start_training(
    corpus: &Corpus,
    chunks: &[&[Passage]],
    knowledge: &Knowledge,
    level: Level,
) -> Result<Pretraining> {
    let spelling = SpellingSettings {
        groups: vec![
            SpellingGroup::Shape,
            SpellingGroup::Characters,
            SpellingGroup::Word,
        ],
        width: 32,
        min_count: 5,
        max_rows: 20_000,
        rate: 0.05,
    };
    let mut counts = SpellingCounts::default();
    for chunk in chunks.iter().step_by(SPELLING_SAMPLE) {
        let passages: Vec<&Passage> = chunk.iter().collect();
        counts.add(&text_of(corpus, &passages), &spelling.groups);
    }
    let settings = LearnerSettings {
        inputs: knowledge.widths(),
        hidden: 96,
        input_dropout: 0.0,
        state_dropout: 0.1,
        learning_rate: 0.004,
        weight_decay: 0.02,
        clip: 5.0,
        hiding: Hiding {
            spelling: 0.05,
            word: 0.1,
            vectors: 0.05,
            base: 0.0,
        },
    };
    Pretraining::new(counts, &spelling, settings, SEED, level)
}

/// The passages of the whole training, in order. Each epoch cuts the articles anew.
fn schedule(corpus: &Corpus, epochs: f64) -> Vec<Passage> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(SEED);
    let mut schedule = Vec::new();
    for epoch in 0..epochs.ceil() as usize {
        let mut passages = cut(corpus, &mut rng);
        passages.shuffle(&mut rng);
        let share = (epochs - epoch as f64).min(1.0);
        passages.truncate((share * passages.len() as f64) as usize);
        schedule.extend(passages);
    }
    schedule
}

fn cut(corpus: &Corpus, rng: &mut impl Rng) -> Vec<Passage> {
    let mut passages = Vec::new();
    for (article, content) in corpus.articles.iter().enumerate() {
        let mut start = 0;
        while start < content.sentences.len() {
            let length = PASSAGE_LENGTHS[rng.random_range(0..PASSAGE_LENGTHS.len())];
            let end = content.sentences.len().min(start + length);
            passages.push(Passage {
                article,
                sentences: start..end,
                recasing: Recasing::draw(RECASED, rng),
            });
            start = end;
        }
    }
    passages
}

impl Passage {
    fn sentences<'a>(&self, corpus: &'a Corpus) -> &'a [Sentence] {
        &corpus.articles[self.article].sentences[self.sentences.clone()]
    }
}

fn text_of(corpus: &Corpus, passages: &[&Passage]) -> Text {
    let tokens_of = |passage: &&Passage| -> Vec<Vec<String>> {
        let recased = |sentence: &Sentence| {
            sentence
                .words
                .iter()
                .map(|&word| passage.recasing.apply(corpus.text(word)))
                .collect()
        };
        passage.sentences(corpus).iter().map(recased).collect()
    };
    let tokens: Vec<_> = passages.iter().map(tokens_of).collect();
    let sentences: Vec<Vec<TokenSentence>> = tokens
        .iter()
        .map(|passage| {
            passage
                .iter()
                .map(|tokens| TokenSentence::new(0, tokens))
                .collect()
        })
        .collect();
    Text::new(sentences.iter().map(Vec::as_slice), false)
}

fn labels_of(corpus: &Corpus, labels: &[Vec<Labels>], passages: &[&Passage]) -> Vec<PartialLabel> {
    let mut all = Vec::new();
    for passage in passages {
        let labels = &labels[passage.article][passage.sentences.clone()];
        for (sentence, labels) in passage.sentences(corpus).iter().zip(labels) {
            let roles = possible_roles(labels, sentence.words.len());
            for (position, (&word, roles)) in sentence.words.iter().zip(roles).enumerate() {
                let cases = match corpus.word(word).case {
                    Case::None | Case::Lower => LOWER,
                    Case::Upper => UPPER,
                    // The first word's capital says nothing.
                    Case::Title if position == 0 && roles == 1 << OUTSIDE => LOWER,
                    Case::Title if position == 0 && roles == ANY_ROLE => LOWER | TITLE,
                    Case::Title => TITLE,
                };
                all.push(PartialLabel { roles, cases });
            }
        }
    }
    all
}

/// For each token of a sentence, a bit for each role that its labels allow.
fn possible_roles(labels: &Labels, length: usize) -> Vec<u32> {
    let mut roles = vec![1 << OUTSIDE; length];
    for doubt in &labels.doubts {
        roles[doubt.token] = ANY_ROLE & !(u32::from(doubt.is_in_name) << OUTSIDE);
    }
    for name in &labels.names {
        roles[name.tokens.clone()].fill(0);
        let classes = NameClass::NAMES.into_iter().zip(ROLE_TAGS.by_type());
        for (_, tags) in classes.filter(|&(class, _)| name.classes.has(class)) {
            for token in name.tokens.clone() {
                let role = match (token == name.tokens.start, token + 1 == name.tokens.end) {
                    (true, true) => tags.single,
                    (true, false) => tags.begin,
                    (false, true) => tags.end,
                    (false, false) => tags.inside,
                };
                roles[token] |= 1 << role;
            }
        }
    }
    roles
}
