//! Looks up the word vectors that a classifier holds.

use crate::compact::key::{Key, KeyKind};
use crate::compact::text::fold;
use crate::compact::word_vectors::WordVectors;
use crate::dot::dot;
use crate::matching::UnitVectors;

/// The root mean square of the values in a stored table.
const VALUE_SCALE: f32 = 0.4;

/// The factor that gives a table's vectors a length of about 1.
pub(super) fn unit_scale(table: &WordVectors) -> f32 {
    (VALUE_SCALE * (table.dim() as f32).sqrt()).recip()
}

/// The key under which tables keep a word.
pub(super) fn folded_key(word: &str) -> Key {
    Key::of(KeyKind::Word, fold(word))
}

/// Writes a word's vector, or else the mean of its pieces. `key` is its [`folded_key`].
#[inline(always)]
pub(super) fn fill(table: &WordVectors, word: &str, key: Key, vector: &mut [f32]) {
    if !table.fill_whole(word, key, vector) {
        vector.fill(0.0);
        table.fill_from_pieces(&fold(word).collect::<String>(), vector);
    }
}

impl UnitVectors for WordVectors {
    fn dim(&self) -> usize {
        WordVectors::dim(self)
    }

    /// These tables hold no phrases.
    fn unit_vector(&self, tokens: &[String]) -> Option<Vec<f32>> {
        let [word] = tokens else {
            return None;
        };
        let mut vector = vec![0.0; self.dim()];
        fill(self, word, folded_key(word), &mut vector);
        let length = dot(&vector, &vector).sqrt();
        for value in &mut vector {
            *value /= length;
        }
        (length > 0.0).then_some(vector)
    }
}
