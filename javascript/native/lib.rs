//! What the npm package needs of Rust. `src/index.ts` is the interface.

use phrasemark_runtime::internal::tagger_on_base;
use phrasemark_runtime::{Error, LineBreaks, ScoredLabel};
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

/// The numbers that stand for an entity: its text, its type, its start, its end and its score.
const ENTITY_FIELDS: usize = 5;

/// Why a model could not be loaded.
#[wasm_bindgen(getter_with_clone)]
pub struct Refusal {
    /// One of the package's `ModelErrorCode`s.
    pub code: String,
    /// The cause and its remedy.
    pub message: String,
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        let code = match error {
            Error::WrongKind { .. } => "wrong-kind",
            Error::NewerFormat { .. } => "newer-format",
            _ => "damaged",
        };
        Self {
            code: code.into(),
            message: error.to_string(),
        }
    }
}

/// A tagger.
#[wasm_bindgen]
pub struct NativeTagger(phrasemark_runtime::Tagger);

#[wasm_bindgen]
impl NativeTagger {
    /// Loads a tagger's file.
    pub fn load(bytes: &[u8]) -> Result<NativeTagger, Refusal> {
        Ok(Self(phrasemark_runtime::Tagger::from_bytes(bytes)?))
    }

    /// Loads the two files of the built-in tagger.
    pub fn load_on_base(tagger: &[u8], base: &[u8]) -> Result<NativeTagger, Refusal> {
        Ok(Self(tagger_on_base(tagger, base)?))
    }

    /// The types that it can find.
    pub fn types(&self) -> Vec<String> {
        self.0.kinds().into()
    }

    /// [`ENTITY_FIELDS`] numbers for each entity of the texts. Offsets count UTF-16 units.
    pub fn tag(&self, texts: Vec<String>, wrapped: bool) -> Vec<f64> {
        let line_breaks = match wrapped {
            true => LineBreaks::Wrap,
            false => LineBreaks::EndParagraph,
        };
        let mut numbers = Vec::new();
        for (index, entities) in self.0.tag_many(&texts, line_breaks).iter().enumerate() {
            let mut offsets = Utf16Offsets::new(&texts[index]);
            for entity in entities {
                let kind = self.0.kinds().iter().position(|kind| *kind == entity.kind);
                let fields: [f64; ENTITY_FIELDS] = [
                    index as f64,
                    kind.unwrap_or_default() as f64,
                    offsets.of_byte(entity.bytes.start) as f64,
                    offsets.of_byte(entity.bytes.end) as f64,
                    entity.score,
                ];
                numbers.extend(fields);
            }
        }
        numbers
    }
}

/// Converts offsets in bytes, which must never fall, to offsets in UTF-16 units.
struct Utf16Offsets<'a> {
    text: &'a str,
    bytes: usize,
    units: usize,
}

impl<'a> Utf16Offsets<'a> {
    fn new(text: &'a str) -> Self {
        Self {
            text,
            bytes: 0,
            units: 0,
        }
    }

    fn of_byte(&mut self, byte: usize) -> usize {
        self.units += self.text[self.bytes..byte].encode_utf16().count();
        self.bytes = byte;
        self.units
    }
}

/// A classifier.
#[wasm_bindgen]
pub struct NativeClassifier(phrasemark_runtime::Classifier);

#[wasm_bindgen]
impl NativeClassifier {
    /// Loads a classifier's file.
    pub fn load(bytes: &[u8]) -> Result<NativeClassifier, Refusal> {
        Ok(Self(phrasemark_runtime::Classifier::from_bytes(bytes)?))
    }

    /// The labels that it can give.
    pub fn labels(&self) -> Vec<String> {
        self.0.labels().into()
    }

    /// Whether it gives a text any number of labels.
    pub fn is_multi_label(&self) -> bool {
        self.0.is_multi_label()
    }

    /// The number of texts in an input.
    pub fn text_count(&self) -> usize {
        self.0.text_count()
    }

    /// The package's `Prediction`, as JSON.
    pub fn predict(
        &self,
        texts: Vec<String>,
        threshold: Option<f64>,
        top: usize,
    ) -> Result<String, JsError> {
        let mut classifier = self.0.clone();
        if let Some(threshold) = threshold {
            classifier = classifier.with_threshold(threshold);
        }
        let prediction = classifier.predict_texts(&texts)?;
        let record = json!({
            "label": prediction.label(),
            "score": prediction.best().score,
            "labels": records(&prediction.labels()),
            "top": records(&prediction.top(top)),
        });
        Ok(record.to_string())
    }

    /// The package's `DecidingWord`s, as JSON.
    pub fn explain(&self, texts: Vec<String>) -> Result<String, JsError> {
        let words = self.0.explain(&texts)?.into_iter();
        let records = words.map(|own| json!({"word": own.word, "weight": own.weight}));
        Ok(records.collect::<Value>().to_string())
    }
}

fn records(labels: &[ScoredLabel]) -> Value {
    let labels = labels.iter();
    labels
        .map(|own| json!({"label": own.label, "score": own.score}))
        .collect()
}
