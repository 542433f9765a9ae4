//! What phrasemark's own crates share, above all for training. **This module is outside the
//! stability promise**, and may change in any release.

pub use crate::any_model::{AnyModel, FULL_TAGGER_FORMAT, TAGGER_FILE, TaggerFile};
pub use crate::api::tagger_on_base;
pub use crate::container::{ContainerKind, ReadError};
pub use crate::embeddings::{
    Digits, Embeddings, Lookup, NgramLengths, Subwords, Vocabulary, for_each_ngram_hash,
};
#[cfg(feature = "english")]
pub use crate::english::{english_base, english_digest, english_tagger};
pub use crate::floats::all_finite;
pub use crate::matching::{MatchRow, MatchSentence, TermWeights, UnitVectors, match_features};
pub use crate::span::{TextSpan, entities_from_bytes, entities_from_tokens, text_spans};
pub use crate::tagger::affine::affine;
pub use crate::tagger::encoder::Encoder;
pub use crate::tagger::feature_table::{FeatureTable, InputColumns, Mask};
pub use crate::tagger::features::{
    FeatureGroup, FeatureKey, SentenceFeatures, SparseFeature, TokenFeatures, extract_features,
};
pub use crate::tagger::lstm::{
    Activations, Direction, DirectionWeights, Gates, LstmShape, Recurrence, StepObserver,
};
pub use crate::tagger::model::Model;
pub use crate::tagger::network::{Network, NetworkShape};
pub use crate::tagger::packing::{Batch, Packing};
pub use crate::tagger::passages::{PASSAGE, Sentence, passage_groups, passage_groups_of, passages};
pub use crate::tagger::tag_set::{MAX_ENTITY_TYPES, OUTSIDE, TagSet, TypeTags};
pub use crate::tagger::viterbi::Decoder;
pub use crate::tagger::windows::{TaggedWindow, WINDOW, tag_any_length, tag_first_window};
pub use crate::text::{is_unspaced, locate_lines, locate_with, push_plain, split};

/// The parts of a classifier.
pub mod classifier {
    pub use crate::classifier::calibration::{Calibration, Choice};
    pub use crate::classifier::encoder::{Encoder, Features, MAX_TABLES, TextsKind};
    pub use crate::classifier::file::CLASSIFIER_FILE;
    pub use crate::classifier::model::{MAX_LABELS, Model};
    pub use crate::classifier::pair_encoder::{Order, PairEncoder, match_sentence, raw_columns};
    pub use crate::classifier::terms::{Feature, Vocabulary};
    pub use crate::classifier::text_encoder::{POOLS, for_each_spelling_term, spelling, word_key};
    pub use crate::classifier::tokens::Tokens;
    pub use crate::classifier::weights::{Entry, Weights};

    /// The model that a classifier runs.
    pub fn model_of(classifier: &crate::Classifier) -> &Model {
        &classifier.model
    }
}

/// The parts of the compact tagger.
pub mod compact {
    pub use crate::compact::advice::Advice;
    pub use crate::compact::base::{BASE_OUTPUTS, Base, CASES, NameClass, ROLES, role_tags};
    pub use crate::compact::encoder::{BASE_COLUMNS, Encoder, Sources};
    pub use crate::compact::file::BasePlace;
    pub use crate::compact::frequencies::WordFrequencies;
    pub use crate::compact::head::{Calibration, Head, Tuning};
    pub use crate::compact::inputs::{InputWidths, Inputs, Table};
    pub use crate::compact::key::{Key, KeyKind};
    pub use crate::compact::key_index::KeyIndex;
    pub use crate::compact::knowledge::Knowledge;
    pub use crate::compact::lexicon::{Lexicon, MAX_NAME_WORDS, NameFacts, WordFacts};
    pub use crate::compact::linear::Precision;
    pub use crate::compact::model::{CompactModel, MAX_EARLIER_HEADS, groups};
    pub use crate::compact::network::{Network, Shape};
    pub use crate::compact::rows::{CENTROIDS, PART, Rows};
    pub use crate::compact::spelling::{SpellingGroup, for_each_spelling_key};
    pub use crate::compact::text::{Case, Text, Word, fold};
    pub use crate::compact::vector_map::VectorMap;
    pub use crate::compact::word_vectors::{PieceKind, WordVectors, for_each_ngram_key};
}

/// A digest of this crate's source, for cache keys.
pub const SOURCE_DIGEST: &str = env!("SOURCE_DIGEST");
