//! A trained tagger. The runtime does the tagging, and this spreads it over threads.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use phrasemark_io::internal::check_range;
use phrasemark_io::{Progress, Result};
use phrasemark_labels::{Scheme, Span};
use phrasemark_runtime::internal::compact::groups;
use phrasemark_runtime::internal::{
    AnyModel, Sentence, entities_from_tokens, passage_groups, tag_any_length,
};
use phrasemark_runtime::{Entity, LineBreaks, Located, ScoredSpan};
use rayon::prelude::*;

use crate::record::{Card, Epoch, TrainingRecord};

/// A progress callback that does nothing.
pub(crate) const NO_PROGRESS: Progress = &|_, _| Ok(());

/// A BiLSTM-CRF with all that it knows of words.
#[derive(Clone)]
pub struct Tagger {
    pub(crate) model: Arc<AnyModel>,
    pub(crate) record: TrainingRecord,
    threshold: f64,
}

impl Tagger {
    pub(crate) fn new(model: AnyModel, record: TrainingRecord) -> Self {
        Self {
            model: Arc::new(model),
            record,
            threshold: 0.0,
        }
    }

    /// Leaves out the entities whose score is under `threshold`, which is from 0 to 1. The
    /// threshold is not saved.
    pub fn with_threshold(self, threshold: f64) -> Result<Self> {
        check_range("the threshold", threshold, 0.0..=1.0)?;
        Ok(Self { threshold, ..self })
    }

    /// Its data, licence and scores. A full tagger's card is empty.
    pub fn card(&self) -> &Card {
        &self.record.card
    }

    /// Replaces its card, which a compact tagger's file holds.
    pub fn with_card(mut self, card: Card) -> Self {
        self.record.card = card;
        self
    }

    /// The settings that it was trained with.
    pub fn settings(&self) -> &serde_json::Value {
        &self.record.settings
    }

    /// The loss and the score after each epoch of training.
    pub fn epochs(&self) -> &[Epoch] {
        &self.record.epochs
    }

    /// The entity types that it knows.
    pub fn kinds(&self) -> &[String] {
        self.model.kinds()
    }

    /// The scheme of the file that it was trained on.
    pub fn scheme(&self) -> Scheme {
        self.record.scheme
    }

    /// The entities of each sentence, found on the current rayon pool.
    ///
    /// Each sentence comes with a number. Consecutive sentences with the same number are a
    /// document, and may affect each other's tags.
    pub fn tag<'s>(
        &self,
        sentences: impl IntoIterator<Item = (usize, &'s [String])>,
    ) -> Result<Vec<Vec<Span>>> {
        self.tag_with_progress(sentences, NO_PROGRESS)
    }

    /// The same as [`tag`](Self::tag). Progress is in sentences.
    pub fn tag_with_progress<'s>(
        &self,
        sentences: impl IntoIterator<Item = (usize, &'s [String])>,
        progress: Progress,
    ) -> Result<Vec<Vec<Span>>> {
        let scored = self.tag_with_scores(sentences, progress)?;
        Ok(scored.into_iter().map(ScoredSpan::spans).collect())
    }

    /// The same, with each entity's score.
    pub fn tag_with_scores<'s>(
        &self,
        sentences: impl IntoIterator<Item = (usize, &'s [String])>,
        progress: Progress,
    ) -> Result<Vec<Vec<ScoredSpan>>> {
        self.tag_whole(&numbered_sentences(sentences), progress)
    }

    /// The entities of each text. Each text is one document. Progress is in sentences.
    pub fn tag_texts(
        &self,
        texts: &[impl AsRef<str>],
        line_breaks: LineBreaks,
        progress: Progress,
    ) -> Result<Vec<Vec<Entity>>> {
        let mut documents = Vec::with_capacity(texts.len());
        let mut sentences = Vec::new();
        for text in texts {
            // The total is not yet known, but the caller can already stop the work.
            progress(0, 0)?;
            documents.push(self.model.split(text.as_ref(), line_breaks));
        }
        for (number, document) in documents.iter().enumerate() {
            sentences.extend(document_sentences(number, document));
        }
        let mut spans = self.tag_any_length(&sentences, progress)?.into_iter();
        let mut entities = Vec::with_capacity(texts.len());
        for (text, document) in texts.iter().zip(&documents) {
            entities.push(entities_from_tokens(text.as_ref(), document, &mut spans));
        }
        Ok(entities)
    }

    /// As [`tag_whole`](Self::tag_whole), in bounded memory however long a sentence is.
    pub(crate) fn tag_any_length(
        &self,
        sentences: &[Sentence],
        progress: Progress,
    ) -> Result<Vec<Vec<ScoredSpan>>> {
        tag_any_length(sentences, |part| self.tag_whole(part, progress))
    }

    /// Tags each sentence whole, with a task on the current rayon pool for each group of passages.
    pub(crate) fn tag_whole(
        &self,
        sentences: &[Sentence],
        progress: Progress,
    ) -> Result<Vec<Vec<ScoredSpan>>> {
        let start = Instant::now();
        let started_sentences = AtomicU64::new(0);
        let tag_group = |group: &[Sentence]| {
            let done = started_sentences.fetch_add(group.len() as u64, Ordering::Relaxed);
            progress(done, sentences.len() as u64)?;
            Ok(self.model.tag(group, self.threshold))
        };
        let groups = match *self.model {
            AnyModel::Full(_) => passage_groups(sentences),
            AnyModel::Compact(_) => groups(sentences),
        };
        let spans_by_group: Vec<_> = groups
            .into_par_iter()
            .map(tag_group)
            .collect::<Result<_>>()?;
        log::debug!(
            "tagged {} sentences in {:.3} s",
            sentences.len(),
            start.elapsed().as_secs_f64()
        );
        Ok(spans_by_group.into_iter().flatten().collect())
    }
}

/// Sentences that each come with their document's number, as the runtime takes them.
pub(crate) fn numbered_sentences<'a>(
    sentences: impl IntoIterator<Item = (usize, &'a [String])>,
) -> Vec<Sentence<'a>> {
    sentences
        .into_iter()
        .map(|(document, tokens)| Sentence::new(document, tokens))
        .collect()
}

/// The sentences of one document, as the runtime takes them.
pub(crate) fn document_sentences(
    document: usize,
    sentences: &[Located],
) -> impl Iterator<Item = Sentence<'_>> {
    sentences
        .iter()
        .map(move |sentence| Sentence::new(document, &sentence.tokens))
}
