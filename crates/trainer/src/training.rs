//! A training run: its checks, and its choice of pairs and objective.

use phrasemark_corpus::EncodedCorpus;
use phrasemark_io::internal::thousands;
use phrasemark_io::{Checkpoint, Error, Progress, Result};
use phrasemark_simd::Level;
use phrasemark_vectors::Vectors;
use phrasemark_vectors::internal::with_subwords;

use crate::checkpoint::RunCheckpoint;
use crate::job::Job;
use crate::model::Model;
use crate::pairs::{self, PairSource, Window};
use crate::settings::{Objective, Settings};
use crate::summary::Summary;
use crate::{memory, negative_sampling, softmax};

/// The result of training.
#[derive(Debug)]
#[non_exhaustive]
pub struct Trained {
    /// Each word's vector as a target, by falling frequency.
    pub vectors: Vectors,
    /// The number of pairs, and each epoch's loss.
    pub summary: Summary,
}

/// A model's training, before it is run.
#[derive(Clone, Copy)]
pub struct Training<'a> {
    corpus: &'a EncodedCorpus,
    model: Model,
    settings: &'a Settings,
    seed: u64,
    level: Level,
    checkpoint: Option<&'a Checkpoint>,
}

impl<'a> Training<'a> {
    /// These five arguments determine every byte of the result.
    pub fn new(
        corpus: &'a EncodedCorpus,
        model: Model,
        settings: &'a Settings,
        seed: u64,
        level: Level,
    ) -> Self {
        Self {
            corpus,
            model,
            settings,
            seed,
            level,
            checkpoint: None,
        }
    }

    /// Makes the run save its state to `checkpoint`, and resume from any state that is already
    /// there.
    pub fn with_checkpoint(self, checkpoint: Option<&'a Checkpoint>) -> Self {
        Self { checkpoint, ..self }
    }

    /// Returns an error for settings that are out of range, or that cannot fit in memory.
    /// [`run`](Self::run) makes this check too.
    pub fn check(&self) -> Result<()> {
        self.settings.check()?;
        memory::check_before_counting(self.corpus, self.model, self.settings)
    }

    /// Trains the vectors. Progress is in tokens, over all epochs.
    pub fn run(&self, progress: Progress) -> Result<Trained> {
        let Self {
            corpus,
            model,
            settings,
            seed,
            level,
            checkpoint,
        } = *self;
        self.check()?;
        self.check_corpus()?;
        let window = Window::Dynamic(settings.window);
        let PairSource { vocabulary, maker } =
            pairs::for_model(corpus, model, settings, seed, window)?;
        memory::check_vectors(corpus, model, settings, vocabulary.counts.len())?;

        let job = Job {
            corpus,
            model,
            maker: &*maker,
            vocabulary: &vocabulary,
            settings,
            seed,
            level,
            progress,
        };
        let checkpoint = RunCheckpoint::new(checkpoint, &job)?;
        let learnt = match settings.objective {
            Objective::NegativeSampling => negative_sampling::train(&job, checkpoint)?,
            Objective::SampledSoftmax => softmax::train(&job, checkpoint)?,
        };
        if learnt.summary.pairs == 0 {
            let problem = "no word has a context left to train on; give longer paragraphs or more \
                           text, or pass --sample 0";
            return Err(Error::in_file(corpus.path(), problem));
        }

        let mut vectors = Vectors::new(vocabulary.names, settings.dim, learnt.word_vectors)?;
        if let Some(subwords) = settings.subwords {
            vectors = with_subwords(vectors, subwords.ngram_lengths(), learnt.bucket_vectors)?;
        }
        Ok(Trained {
            vectors,
            summary: learnt.summary,
        })
    }

    /// Refuses a corpus with no frequent word, and warns if the model needs phrases and it has
    /// none.
    fn check_corpus(&self) -> Result<()> {
        let corpus = self.corpus;
        let min_count = self.settings.min_count;
        if corpus.vocabulary_size(min_count) == 0 {
            let problem = format!(
                "{} tokens read, but the highest count, {}, is under the minimum count of \
                 {min_count}; lower --min-count or give more text",
                thousands(corpus.tokens()),
                corpus.counts()[0],
            );
            return Err(Error::in_file(corpus.path(), problem));
        }
        if self.model.uses_marked_phrases() && corpus.stats().phrases == 0 {
            log::warn!(
                "the corpus marks no phrases, so {} is the same as word2vec on it; mark them as \
                 [[New York]], list them with --phrases, or pass --boundaries npmi",
                self.model
            );
        }
        Ok(())
    }
}
