//! A trained tagger. The runtime does the tagging, and this spreads it over threads.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use phrasemark_io::{Progress, Result};
use phrasemark_labels::{Scheme, Span};
use phrasemark_runtime::internal::{
    Model, Sentence, entities_from_tokens, passage_groups, tag_any_length,
};
use phrasemark_runtime::{Entity, LineBreaks, Located};
use rayon::prelude::*;

use crate::record::{Epoch, TrainingRecord};

/// A progress callback that does nothing.
pub(crate) const NO_PROGRESS: Progress = &|_, _| Ok(());

/// A BiLSTM-CRF with its word vectors.
pub struct Tagger {
    pub(crate) model: Model,
    pub(crate) record: TrainingRecord,
}

impl Tagger {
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
        let spans = self.tag_whole(&numbered_sentences(sentences), progress)?;
        Ok(spans)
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
    ) -> Result<Vec<Vec<phrasemark_runtime::Span>>> {
        tag_any_length(sentences, |part| self.tag_whole(part, progress))
    }

    /// Tags each sentence whole, with a task on the current rayon pool for each group of passages.
    pub(crate) fn tag_whole(
        &self,
        sentences: &[Sentence],
        progress: Progress,
    ) -> Result<Vec<Vec<phrasemark_runtime::Span>>> {
        let start = Instant::now();
        let started_sentences = AtomicU64::new(0);
        let tag_group = |group: &[Sentence]| {
            let done = started_sentences.fetch_add(group.len() as u64, Ordering::Relaxed);
            progress(done, sentences.len() as u64)?;
            Ok(self.model.tag(group))
        };
        let groups = passage_groups(sentences).into_par_iter();
        let spans_by_group: Vec<_> = groups.map(tag_group).collect::<Result<_>>()?;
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
