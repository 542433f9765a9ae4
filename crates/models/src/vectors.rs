//! Trains the word vectors: skip-gram with subwords, on folded words.

use phrasemark::corpus::{EncodedCorpus, ReadOptions, Source, Spelling};
use phrasemark::simd::Level;
use phrasemark::trainer::{Settings, Subwords, Training};
use phrasemark::{Model, Result, Sentences, Vectors};

use crate::SEED;
use crate::corpus::Corpus;

pub fn train(corpus: &Corpus, level: Level) -> Result<Vectors> {
    let mut paragraphs = Sentences::new("Wikipedia");
    for article in &corpus.articles {
        for paragraph in article.sentences.chunk_by(|_, next| !next.starts_paragraph) {
            let words = paragraph.iter().flat_map(|sentence| &sentence.words);
            let folded: Vec<&str> = words.map(|&word| corpus.folded_text(word)).collect();
            paragraphs.push(&folded, &[])?;
        }
    }
    let sources = [Source::from(paragraphs)];
    let no_progress = &|_, _| Ok(());
    let encoded = EncodedCorpus::in_memory(
        &sources,
        &ReadOptions::default(),
        Spelling::default(),
        no_progress,
    )?;

    let mut subwords = Subwords::default();
    subwords.lengths = [4, 5];
    let mut settings = Settings::default();
    settings.dim = 120;
    // A narrow window groups words by the part that they play, more than by their topic.
    settings.window = 3;
    settings.epochs = 6;
    settings.learning_rate = Some(0.05);
    settings.subwords = Some(subwords);
    let training = Training::new(&encoded, Model::Word2vec, &settings, SEED, level);
    Ok(training.run(no_progress)?.vectors)
}
