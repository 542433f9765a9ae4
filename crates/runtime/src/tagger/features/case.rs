//! Features of a word's shape, and of how common it is with and without a capital.

use super::sparse::SparseFeature;
use super::token::TokenFeatures;
use super::word::{has_lower_case, is_capitalised, is_headline, rarity, shape, title_case};
use crate::embeddings::Lookup;

/// A greater difference between the rarities of two cases counts as this.
const MAX_PREFERENCE: i32 = 6;
/// A longer word counts as this many characters.
const MAX_LENGTH: usize = 6;

/// Adds sparse features, and one vector: that of the word's most frequent case.
pub(super) fn add_features<'a>(
    lookup: Lookup<'a>,
    words: &[String],
    tokens: &mut [TokenFeatures<'a>],
) {
    let embeddings = lookup.embeddings();
    let vocabulary = embeddings.vocabulary();
    let is_headline = is_headline(words);
    for (position, (word, token)) in words.iter().zip(tokens).enumerate() {
        let lower_row = vocabulary.row(&word.to_lowercase());
        let title_row = vocabulary.row(&title_case(word));

        // `JAPAN` gets the vector of `Japan` if that is more frequent, and so better trained.
        if let Some(title_row) = title_row
            && !has_lower_case(word)
            && vocabulary.row(word).is_none_or(|own| title_row < own)
        {
            token.vector = Some(embeddings.vector(title_row).into());
        }
        let usual_row = lookup.row_ignoring_case(word);
        let usual_vector = usual_row.map(|row| embeddings.vector(row).into());
        token.extra_vectors.push(usual_vector);

        let shape = &shape(word);
        let is_capitalised = is_capitalised(word);
        let preference = rarity(lower_row) - rarity(title_row);
        token.add(SparseFeature::Shape(shape));
        token.add(SparseFeature::ShapeInSentence {
            shape,
            is_headline,
            is_first: position == 0,
        });
        token.add(SparseFeature::Rarity {
            is_capitalised,
            rarity: rarity(lookup.row(word)),
        });
        token.add(SparseFeature::UsualCase {
            is_capitalised,
            preference: preference.clamp(-MAX_PREFERENCE, MAX_PREFERENCE),
            is_known: lower_row.is_some() || title_row.is_some(),
        });
        token.add(SparseFeature::ShapeAndLength {
            shape,
            length: word.chars().count().min(MAX_LENGTH),
        });
    }
}
