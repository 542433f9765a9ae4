//! What phrasemark's own crates share. **This module is outside the stability promise**, and may
//! change in any release.

use std::sync::Arc;

use phrasemark_io::Result;
use phrasemark_runtime::internal::AnyModel;
use phrasemark_runtime::internal::compact::{Base, BasePlace};

pub use phrasemark_runtime::internal::english_digest;

pub use crate::compact::augmentation::{RecasedShares, Recasing};
pub use crate::compact::checkpoint::settings_of_full_tagger;
pub use crate::compact::chunk::Labelled;
pub use crate::compact::learner::{Hiding, LearnerSettings};
pub use crate::compact::objective::{PartialLabel, partial_softmax};
pub use crate::compact::pretraining::Pretraining;
use crate::compact::recipe::coverage;
pub use crate::compact::spelling::{SpellingCounts, SpellingSettings};
pub use crate::compact::vectors::{VectorBudget, compress};
use crate::{CompactTraining, Dataset, Tagger};

/// Trains on this base, in place of the built-in one.
pub fn with_base(mut training: CompactTraining, base: Arc<Base>) -> CompactTraining {
    training.other_base = Some(base);
    training
}

/// A compact tagger's file without its base.
pub fn bytes_without_base(tagger: &Tagger) -> Result<Vec<u8>> {
    tagger.to_bytes_with(BasePlace::Apart)
}

/// The percent of a set's tokens that have a vector in a tagger's base.
pub fn percent_in_base(tagger: &Tagger, set: &Dataset) -> f64 {
    let AnyModel::Compact(model) = &*tagger.model else {
        return 0.0;
    };
    let base = model.encoder.base.as_ref();
    base.map_or(0.0, |base| 100.0 * coverage(set, base, |_| true))
}

/// A digest of this crate's source, for cache keys. Inference is in the runtime, which has its own.
pub const SOURCE_DIGEST: &str = env!("SOURCE_DIGEST");
