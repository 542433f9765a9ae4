//! The classifier as a program uses it.

use std::fmt;
use std::sync::Arc;

use phrasemark_simd::Level;

use super::calibration::Choice;
use super::encoder::TextsKind;
use super::explanation::{DecidingWord, deciding_words};
use super::model::Model;
use super::prediction::Prediction;
use super::tokens::Tokens;
use crate::error::Error;

/// With several labels to a text, each is given by default if it is likelier than not.
const MULTI_LABEL_THRESHOLD: f64 = 0.5;

/// A trained classifier of texts, or of pairs of texts.
///
/// ```
/// use phrasemark_runtime::Classifier;
///
/// # let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/fixtures/classifier-1.bin");
/// let bytes = std::fs::read(path)?; // The output of `phrasemark classify train`.
/// let classifier = Classifier::from_bytes(&bytes)?;
/// assert_eq!(classifier.predict("Will it rain tomorrow?")?.label(), Some("weather"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// Each call runs on the calling thread. Threads can share one, and its clones share their weights.
#[derive(Clone)]
pub struct Classifier {
    pub(crate) model: Arc<Model>,
    threshold: f64,
    level: Level,
}

/// A classifier of pairs was given one text, or a classifier of single texts was given two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct WrongTextCount {
    /// The number of texts that the classifier takes.
    pub expected: usize,
    /// The number that it was given.
    pub found: usize,
}

impl fmt::Display for WrongTextCount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let takes = if self.expected == 1 {
            "one text"
        } else {
            "a pair of texts"
        };
        write!(
            f,
            "the classifier takes {takes}, and was given {}",
            self.found
        )
    }
}

impl std::error::Error for WrongTextCount {}

impl Classifier {
    /// Loads a classifier from the content of a file that `phrasemark classify train` wrote.
    ///
    /// # Errors
    ///
    /// If the bytes are not a classifier, are damaged, or have a format newer than this release. No
    /// bytes cause a panic, and the memory that loading takes is proportional to their length.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let model = Model::from_bytes(bytes)?;
        let threshold = match model.calibration.choice {
            Choice::One => 0.0,
            Choice::Any => MULTI_LABEL_THRESHOLD,
        };
        Ok(Self {
            model: Arc::new(model),
            threshold,
            level: Level::best(),
        })
    }

    /// The bytes that it was loaded from.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.model.to_bytes()
    }

    /// Gives no label whose score is under `threshold`. The default is 0, or 0.5 for a classifier
    /// that gives a text several labels.
    pub fn with_threshold(self, threshold: f64) -> Self {
        Self { threshold, ..self }
    }

    /// The labels that it can give, sorted.
    pub fn labels(&self) -> &[String] {
        &self.model.labels
    }

    /// Whether it gives a text any number of labels, and not just one.
    pub fn is_multi_label(&self) -> bool {
        self.model.calibration.choice == Choice::Any
    }

    /// The number of texts in an input: 1, or 2 for a pair.
    pub fn text_count(&self) -> usize {
        self.model.encoder.kind.count()
    }

    /// Scores each label for a text.
    ///
    /// # Errors
    ///
    /// If this is a classifier of pairs.
    pub fn predict(&self, text: &str) -> Result<Prediction<'_>, WrongTextCount> {
        self.predict_texts(&[text])
    }

    /// Scores each label for an input of one text or two.
    ///
    /// # Errors
    ///
    /// Unless there are [`text_count`](Self::text_count) texts.
    pub fn predict_texts(
        &self,
        texts: &[impl AsRef<str>],
    ) -> Result<Prediction<'_>, WrongTextCount> {
        self.with_tokens(texts, |tokens| self.predict_tokens(tokens))
    }

    /// The words that speak for an input's likeliest label, the weightiest first. It takes one
    /// prediction for each distinct word, and tries the first 500 of each text.
    ///
    /// # Errors
    ///
    /// Unless there are [`text_count`](Self::text_count) texts.
    pub fn explain(&self, texts: &[impl AsRef<str>]) -> Result<Vec<DecidingWord>, WrongTextCount> {
        self.with_tokens(texts, |tokens| {
            let label = self.predict_tokens(tokens).best_index();
            deciding_words(&self.model, tokens, label, self.level)
        })
    }

    fn with_tokens<T>(
        &self,
        texts: &[impl AsRef<str>],
        work: impl FnOnce(&[Vec<&str>]) -> T,
    ) -> Result<T, WrongTextCount> {
        match (texts, self.text_count()) {
            ([text], 1) => Ok(work(&[Tokens::new(text.as_ref()).to_vec()])),
            ([first, second], 2) => {
                let first = Tokens::new(first.as_ref());
                let second = Tokens::new(second.as_ref());
                Ok(work(&[first.to_vec(), second.to_vec()]))
            }
            (_, expected) => Err(WrongTextCount {
                expected,
                found: texts.len(),
            }),
        }
    }

    fn predict_tokens(&self, texts: &[Vec<&str>]) -> Prediction<'_> {
        let is_blank = match self.model.encoder.kind {
            // A mention may start or end its text.
            TextsKind::Context => texts.iter().all(Vec::is_empty),
            _ => texts.iter().any(Vec::is_empty),
        };
        let margins = self.model.margins(texts, self.level);
        Prediction {
            labels: self.labels(),
            scores: self.model.calibration.scores(margins),
            threshold: if is_blank {
                f64::INFINITY
            } else {
                self.threshold
            },
            is_multi_label: self.is_multi_label(),
        }
    }
}

impl fmt::Debug for Classifier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Classifier")
            .field("labels", &self.labels())
            .finish_non_exhaustive()
    }
}
