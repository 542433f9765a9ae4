//! The test pairs that a system of words and a system of phrases label differently.

use phrasemark_classify::Pairs;
use phrasemark_corpus::internal::{Item, find_phrases};
use phrasemark_corpus::{Lexicon, tokenise};
use phrasemark_report::internal::{Disagreement, Recorder};

pub(super) fn record_disagreements(
    test: &Pairs,
    word_predictions: &[bool],
    phrase_predictions: &[bool],
    lexicon: &Lexicon,
    recorder: &mut Recorder,
) {
    for ((pair, &words), &phrases) in test
        .pairs
        .iter()
        .zip(word_predictions)
        .zip(phrase_predictions)
    {
        if words != phrases {
            let sentences = pair.sentences.each_ref();
            recorder.details.disagreements.push(Disagreement {
                id: pair.id.clone(),
                gold: pair.same,
                words,
                phrases,
                text: Some(sentences.map(|sentence| with_phrases_joined(sentence, lexicon))),
            });
        }
    }
}

/// A sentence as the system of phrases sums it.
fn with_phrases_joined(sentence: &str, lexicon: &Lexicon) -> String {
    let tokens = tokenise(sentence);
    let mut units = Vec::new();
    for item in find_phrases(lexicon, &tokens) {
        // A phrase with a gap is found at both its words, and is shown once.
        if !matches!(item, Item::Echo(..)) {
            units.push(item.text(|index| &tokens[index]));
        }
    }
    units.join(" ")
}
