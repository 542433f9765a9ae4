//! The fixed-size records of a fastText model, field by field as the file has them.

use bytemuck::{Pod, Zeroable};

pub(super) const MAGIC: u32 = 793_712_314;
/// The word that stands for the end of a line. It has no n-grams.
pub(super) const END_OF_LINE: &str = "</s>";
/// The values of [`Settings::model`] and [`Settings::loss`] that matter here.
pub(super) const SKIP_GRAM: u32 = 2;
pub(super) const SUPERVISED: u32 = 3;
pub(super) const NEGATIVE_SAMPLING: u32 = 2;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Signature {
    pub magic: u32,
    pub version: u32,
}

/// The settings that the model was trained with.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Settings {
    pub dim: u32,
    pub window: u32,
    pub epochs: u32,
    pub min_count: u32,
    pub negatives: u32,
    pub word_ngrams: u32,
    pub loss: u32,
    pub model: u32,
    pub buckets: u32,
    pub shortest_ngram: u32,
    pub longest_ngram: u32,
    pub rate_update_interval: u32,
    pub sampling_threshold: f64,
}

/// What comes before the dictionary's entries.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
pub(super) struct DictionaryHeader {
    /// The words, and then the labels.
    pub entries: u32,
    pub words: u32,
    pub labels: u32,
    pub tokens: u64,
    /// The n-grams that quantisation kept, or -1 if the model is not pruned.
    pub pruned_ngrams: i64,
}

/// What follows an entry's text and its terminating zero.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
pub(super) struct EntryDetails {
    pub count: u64,
    pub is_label: u8,
}

/// What comes before a matrix's numbers, after a byte that says whether it is quantised.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct MatrixShape {
    pub rows: u64,
    pub columns: u64,
}

/// Whether a file starts with plausible settings and no signature, as models did before 2017.
pub(crate) fn is_early_fasttext(head: &[u8]) -> bool {
    let Some(bytes) = head.get(..std::mem::offset_of!(Settings, buckets)) else {
        return false;
    };
    let mut settings = Settings::zeroed();
    bytemuck::bytes_of_mut(&mut settings)[..bytes.len()].copy_from_slice(bytes);
    let counts = [
        settings.dim,
        settings.window,
        settings.epochs,
        settings.min_count,
        settings.negatives,
        settings.word_ngrams,
    ];
    let choices = 1..=3;
    counts.iter().all(|&count| count < 1 << 16)
        && choices.contains(&settings.loss)
        && choices.contains(&settings.model)
}
