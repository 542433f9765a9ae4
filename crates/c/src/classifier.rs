//! The functions of a classifier.

use std::ffi::{CString, c_char};
use std::ptr;

use phrasemark_runtime::{Prediction, ScoredLabel};

use crate::arguments::{Text, array, c_string, handle, open, strings};
use crate::status::{Failure, Status, hand_over, take_back};

/// A classifier of texts, or of pairs of texts.
pub struct Classifier {
    classifier: phrasemark_runtime::Classifier,
    labels: Vec<CString>,
}

/// A label with its score. A later release may add fields at its end.
#[repr(C)]
pub struct Label {
    /// The label.
    pub name: *const c_char,
    /// The probability that it is right.
    pub score: f64,
}

/// The labels that one call gave, likeliest first. They may outlive their classifier.
pub struct Labels {
    labels: Vec<Label>,
    /// What the labels' names point into.
    _names: Vec<CString>,
}

impl Classifier {
    fn new(classifier: phrasemark_runtime::Classifier) -> Self {
        let labels = classifier.labels().iter().map(|label| c_string(label));
        Self {
            labels: labels.collect(),
            classifier,
        }
    }

    fn predict(&self, texts: &[&str]) -> Result<Prediction<'_>, Failure> {
        let prediction = self.classifier.predict_texts(texts);
        prediction.map_err(|error| Failure::new(Status::InvalidArgument, error))
    }
}

impl Labels {
    fn new(scored: &[ScoredLabel]) -> Self {
        let names: Vec<CString> = scored.iter().map(|own| c_string(own.label)).collect();
        let labels = scored.iter().zip(&names).map(|(own, name)| Label {
            name: name.as_ptr(),
            score: own.score,
        });
        Self {
            labels: labels.collect(),
            _names: names,
        }
    }
}

/// Loads a classifier from a file that `phrasemark classify train` wrote. The path is UTF-8, and ends
/// in NUL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phrasemark_classifier_open(
    path: *const c_char,
    out: *mut *mut Classifier,
) -> Status {
    // SAFETY: by the header's contract.
    unsafe {
        hand_over(out, || {
            open(path, phrasemark_runtime::Classifier::from_bytes).map(Classifier::new)
        })
    }
}

/// Loads a classifier from the bytes of such a file, which are not kept.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phrasemark_classifier_load(
    bytes: *const u8,
    length: usize,
    out: *mut *mut Classifier,
) -> Status {
    // SAFETY: by the header's contract.
    unsafe {
        hand_over(out, || {
            let bytes = array(bytes, length, "bytes")?;
            Ok(Classifier::new(phrasemark_runtime::Classifier::from_bytes(
                bytes,
            )?))
        })
    }
}

/// Frees a classifier. NULL is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phrasemark_classifier_free(classifier: *mut Classifier) {
    // SAFETY: by the header's contract.
    unsafe { take_back(classifier) }
}

/// One of the labels that a classifier can give, or NULL past the last.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phrasemark_classifier_label(
    classifier: *const Classifier,
    index: usize,
) -> *const c_char {
    // SAFETY: by the header's contract.
    let name = unsafe { classifier.as_ref() }.and_then(|own| own.labels.get(index));
    name.map_or(ptr::null(), |name| name.as_ptr())
}

/// The number of texts in a classifier's input: 1, or 2 for a pair.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phrasemark_classifier_text_count(classifier: *const Classifier) -> usize {
    // SAFETY: by the header's contract.
    unsafe { classifier.as_ref() }.map_or(0, |own| own.classifier.text_count())
}

/// Labels one input, which is one text or a pair. It gets its likeliest label; or, from a classifier
/// that gives a text several, each that scores at least 0.5. A blank input gets none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phrasemark_classify(
    classifier: *const Classifier,
    texts: *const Text,
    count: usize,
    out: *mut *mut Labels,
) -> Status {
    // SAFETY: by the header's contract.
    unsafe {
        hand_over(out, || {
            let prediction = handle(classifier, "classifier")?.predict(&strings(texts, count)?)?;
            Ok(Labels::new(&prediction.labels()))
        })
    }
}

/// Gives the `top` likeliest labels of one input, whatever their scores.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phrasemark_classify_top(
    classifier: *const Classifier,
    texts: *const Text,
    count: usize,
    top: usize,
    out: *mut *mut Labels,
) -> Status {
    // SAFETY: by the header's contract.
    unsafe {
        hand_over(out, || {
            let prediction = handle(classifier, "classifier")?.predict(&strings(texts, count)?)?;
            Ok(Labels::new(&prediction.top(top)))
        })
    }
}

/// The number of labels.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phrasemark_labels_count(labels: *const Labels) -> usize {
    // SAFETY: by the header's contract.
    unsafe { labels.as_ref() }.map_or(0, |list| list.labels.len())
}

/// One of the labels, or NULL past the last.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phrasemark_labels_get(
    labels: *const Labels,
    index: usize,
) -> *const Label {
    // SAFETY: by the header's contract.
    let label = unsafe { labels.as_ref() }.and_then(|list| list.labels.get(index));
    label.map_or(ptr::null(), ptr::from_ref)
}

/// Frees a list of labels. NULL is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phrasemark_labels_free(labels: *mut Labels) {
    // SAFETY: by the header's contract.
    unsafe { take_back(labels) }
}
