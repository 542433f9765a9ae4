//! What phrasemark's own crates share, above all for training. **This module is outside the
//! stability promise**, and may change in any release.

pub use crate::container::{ContainerKind, ReadError};
pub use crate::embeddings::{
    Digits, Embeddings, Lookup, NgramLengths, Subwords, Vocabulary, for_each_ngram_hash,
};
pub use crate::floats::all_finite;
pub use crate::span::{TextSpan, entities_from_bytes, entities_from_tokens, text_spans};
pub use crate::tagger::affine::affine;
pub use crate::tagger::encoder::Encoder;
pub use crate::tagger::feature_table::{FeatureTable, InputColumns, Mask};
pub use crate::tagger::features::{
    FeatureGroup, FeatureKey, SentenceFeatures, SparseFeature, TokenFeatures, extract_features,
};
pub use crate::tagger::file::{TAGGER_FILE, TaggerFile};
pub use crate::tagger::lstm::{
    Activations, Direction, DirectionWeights, Gates, LstmShape, Recurrence, StepObserver,
};
pub use crate::tagger::model::Model;
pub use crate::tagger::network::{Network, NetworkShape};
pub use crate::tagger::packing::{Batch, Packing};
pub use crate::tagger::passages::{PASSAGE, Sentence, passage_groups, passage_groups_of};
pub use crate::tagger::tag_set::{MAX_ENTITY_TYPES, TagSet, TypeTags};
pub use crate::tagger::viterbi::Decoder;
pub use crate::tagger::windows::{TaggedWindow, WINDOW, tag_any_length, tag_first_window};
pub use crate::text::{is_unspaced, locate_lines, locate_with, push_plain, split};

/// A digest of this crate's source, for cache keys.
pub const SOURCE_DIGEST: &str = env!("SOURCE_DIGEST");
