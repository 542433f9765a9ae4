//! Trains the built-in tagger, on open labels and on the corpus's own. It never reads CoNLL-2003.

use std::sync::Arc;

use phrasemark::labels::{Dataset, Sentence, Span};
use phrasemark::ner::internal::with_base;
use phrasemark::ner::{CompactSettings, CompactTraining};
use phrasemark::{Environment, Result, Tagger};
use phrasemark_runtime::internal::compact::{Base, NameClass};

use crate::corpus::Corpus;
use crate::silver::Labels;
use crate::{SEED, card, sets};

const TRAINING_SETS: [&str; 3] = [
    "uner-en-ewt/en_ewt-ud-train.iob2",
    "btc/btc.train",
    "wnut17/wnut17train.conll",
];
const DEVELOPMENT_SETS: [&str; 2] = ["uner-en-ewt/en_ewt-ud-dev.iob2", "btc/btc.dev"];
/// About how many sentences of Wikipedia it learns from. The open sets have no edited prose.
const SILVER_SENTENCES: usize = 16_000;
/// They come from the start of each article, where names are thickest.
const SILVER_PER_ARTICLE: usize = 8;

pub fn train(
    base: Arc<Base>,
    corpus: &Corpus,
    labels: &[Vec<Labels>],
    environment: &Environment,
) -> Result<Tagger> {
    let mut train = joined(&TRAINING_SETS, environment)?;
    let mut dev = joined(&DEVELOPMENT_SETS, environment)?;
    // Twitter's handles are so easy to find that they would make all scores too high.
    dev.sentences
        .retain(|sentence| !sentence.tokens.iter().any(|token| token.starts_with('@')));
    add_silver(corpus, labels, &mut train);
    let settings = CompactSettings::default();
    let training = CompactTraining::new([&train, &dev], &settings, SEED, environment.simd());
    let tagger = with_base(training, base).run(&|_, _| Ok(()))?;
    let card = card::card(&tagger, &train, environment)?;
    Ok(tagger.with_card(card))
}

/// A set with just its people, places and organisations, under the usual tags.
pub fn open_with_three_types(name: &str, environment: &Environment) -> Result<Dataset> {
    let mut set = sets::open(name, environment)?;
    for sentence in &mut set.sentences {
        sentence.spans.retain_mut(|span| {
            let class = match span.kind.as_str() {
                "PER" | "person" => NameClass::Person,
                "LOC" | "location" => NameClass::Place,
                "ORG" | "corporation" | "group" => NameClass::Organisation,
                _ => return false,
            };
            span.kind = class.tag().into();
            true
        });
    }
    Ok(set)
}

fn joined(names: &[&str], environment: &Environment) -> Result<Dataset> {
    let mut all = open_with_three_types(names[0], environment)?;
    for name in &names[1..] {
        let first_document = all.documents();
        for mut sentence in open_with_three_types(name, environment)?.sentences {
            sentence.document += first_document;
            all.sentences.push(sentence);
        }
    }
    Ok(all)
}

/// Adds sentences whose labels leave nothing open.
fn add_silver(corpus: &Corpus, labels: &[Vec<Labels>], set: &mut Dataset) {
    let wanted = set.sentences.len() + SILVER_SENTENCES;
    for (article, labels) in corpus.articles.iter().zip(labels) {
        if set.sentences.len() >= wanted {
            return;
        }
        let document = set.documents();
        let complete = article
            .sentences
            .iter()
            .zip(labels)
            .filter_map(|(sentence, labels)| {
                let tokens = sentence
                    .words
                    .iter()
                    .map(|&word| corpus.text(word).to_owned());
                Some(Sentence::new(
                    tokens.collect(),
                    certain_spans(labels)?,
                    document,
                ))
            });
        set.sentences.extend(complete.take(SILVER_PER_ARTICLE));
    }
}

fn certain_spans(labels: &Labels) -> Option<Vec<Span>> {
    let mut spans = Vec::new();
    for name in &labels.names {
        let class = name.classes.certain()?;
        if class != NameClass::Other {
            spans.push(Span {
                start: name.tokens.start,
                end: name.tokens.end,
                kind: class.tag().into(),
            });
        }
    }
    labels.doubts.is_empty().then_some(spans)
}
