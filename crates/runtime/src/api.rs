//! The tagger as a program uses it.

use std::convert::Infallible;
use std::fmt;
use std::sync::Arc;

use phrasemark_simd::Level;

use crate::any_model::{AnyModel, TaggerFile};
use crate::compact::base::Base;
use crate::error::Error;
use crate::span::{Entity, ScoredSpan, Span, entities_from_tokens};
use crate::tagger::passages::Sentence;
use crate::tagger::windows::tag_any_length;
use crate::text::LineBreaks;

/// A trained tagger of named entities.
///
/// Each call runs on the calling thread, and treats its input as one document: a sentence's tags
/// may depend on the other sentences.
pub struct Tagger {
    model: AnyModel,
    threshold: f64,
}

impl Tagger {
    /// Loads a tagger from the content of a file that `phrasemark ner train` wrote.
    ///
    /// # Errors
    ///
    /// If the bytes are not a tagger, are damaged, or have a format newer than this release. No
    /// bytes cause a panic, and the memory that loading takes is proportional to their length.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        TaggerFile::from_bytes(bytes, None, Level::best()).map(Self::of_file)
    }

    fn of_file(file: TaggerFile) -> Self {
        Self {
            model: file.model,
            threshold: 0.0,
        }
    }

    /// The built-in tagger of people (`PER`), places (`LOC`) and organisations (`ORG`) in English.
    /// It needs the feature `english`.
    ///
    /// ```
    /// let entities = phrasemark_runtime::Tagger::english()?.tag("Ada Lovelace lived in London.");
    /// assert_eq!((&*entities[1].text, &*entities[1].kind), ("London", "LOC"));
    /// # Ok::<(), phrasemark_runtime::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Only if the program's own file is damaged.
    #[cfg(feature = "english")]
    pub fn english() -> Result<Self, Error> {
        crate::english::english_tagger(Level::best()).map(Self::of_file)
    }

    /// Chooses the instruction set, which by default is the fastest that the CPU has.
    ///
    /// Each rounds differently, so choose the same one to get the same tags on different machines.
    pub fn with_level(mut self, level: Level) -> Self {
        self.model.set_level(level);
        self
    }

    /// Leaves out the entities whose score is under `threshold`, which by default is 0.
    pub fn with_threshold(self, threshold: f64) -> Self {
        Self { threshold, ..self }
    }

    /// The entity types that it can find.
    pub fn kinds(&self) -> &[String] {
        self.model.kinds()
    }

    /// Finds the entities of a text, in order. Each line is a paragraph.
    pub fn tag(&self, text: &str) -> Vec<Entity> {
        self.tag_with(text, LineBreaks::default())
    }

    /// As [`tag`](Self::tag), with a choice of what a line break means.
    pub fn tag_with(&self, text: &str, line_breaks: LineBreaks) -> Vec<Entity> {
        self.tag_many(&[text], line_breaks).swap_remove(0)
    }

    /// Finds the entities of each of many texts. They are those that [`tag_with`](Self::tag_with)
    /// finds, but short texts are tagged faster together than one by one.
    pub fn tag_many(&self, texts: &[impl AsRef<str>], line_breaks: LineBreaks) -> Vec<Vec<Entity>> {
        let split = |text: &str| self.model.split(text, line_breaks);
        let documents: Vec<_> = texts.iter().map(|text| split(text.as_ref())).collect();
        let mut sentences = Vec::new();
        for (number, document) in documents.iter().enumerate() {
            sentences.extend(
                document
                    .iter()
                    .map(|own| Sentence::new(number, &own.tokens)),
            );
        }
        let mut spans = self.tag_sentences(&sentences).into_iter();
        let mut entities = Vec::with_capacity(texts.len());
        for (text, document) in texts.iter().zip(&documents) {
            entities.push(entities_from_tokens(text.as_ref(), document, &mut spans));
        }
        entities
    }

    /// Finds the entities of each sentence of a document that is already split into tokens.
    ///
    /// ```
    /// # let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/fixtures/release-1/tagger.bin");
    /// # let tagger = phrasemark_runtime::Tagger::from_bytes(&std::fs::read(path)?)?;
    /// let spans = tagger.tag_tokens(&[vec!["Ada", "left", "."], vec!["She", "was", "late", "."]]);
    /// assert_eq!(spans.len(), 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn tag_tokens<T: AsRef<str>>(&self, sentences: &[impl AsRef<[T]>]) -> Vec<Vec<Span>> {
        let scored = self.tag_tokens_with_scores(sentences);
        scored.into_iter().map(ScoredSpan::spans).collect()
    }

    /// As [`tag_tokens`](Self::tag_tokens), with each entity's score.
    pub fn tag_tokens_with_scores<T: AsRef<str>>(
        &self,
        sentences: &[impl AsRef<[T]>],
    ) -> Vec<Vec<ScoredSpan>> {
        let mut owned: Vec<Vec<String>> = Vec::with_capacity(sentences.len());
        for sentence in sentences {
            let tokens = sentence.as_ref().iter();
            owned.push(tokens.map(|token| token.as_ref().to_owned()).collect());
        }
        let sentences: Vec<_> = owned
            .iter()
            .map(|tokens| Sentence::new(0, tokens))
            .collect();
        self.tag_sentences(&sentences)
    }

    fn tag_sentences(&self, sentences: &[Sentence]) -> Vec<Vec<ScoredSpan>> {
        let Ok(spans) = tag_any_length::<Infallible>(sentences, |part| {
            Ok(self.model.tag(part, self.threshold))
        });
        spans
    }
}

/// Loads a tagger that was written apart from its base, as the built-in one is.
pub fn tagger_on_base(tagger: &[u8], base: &[u8]) -> Result<Tagger, Error> {
    let base = Arc::new(Base::from_bytes(base)?);
    TaggerFile::from_bytes(tagger, Some(base), Level::best()).map(Tagger::of_file)
}

impl fmt::Debug for Tagger {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tagger")
            .field("kinds", &self.kinds())
            .finish_non_exhaustive()
    }
}
