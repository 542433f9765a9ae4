//! Writes the card of a tagger that has just been trained.

use phrasemark_io::internal::thousands;
use phrasemark_labels::Dataset;
use phrasemark_runtime::internal::compact::Encoder;

use crate::record::Card;

const BASE_DATA: &str = "the English base, from the text and links of English Wikipedia articles";
const BASE_LICENCE: &str = "the base in it is under CC BY-SA 4.0; the labels' own terms also apply";
const BASE_CREDIT: &str = "Wikipedia's contributors";

/// What a new tagger owes to its base and vectors.
pub(super) fn card_of_encoder(encoder: &Encoder) -> Card {
    let mut card = Card::default();
    if encoder.base.is_some() {
        card.data.push(BASE_DATA.into());
        card.licence = Some(BASE_LICENCE.into());
        card.credits.push(BASE_CREDIT.into());
    }
    for vectors in &encoder.vectors {
        let rows = thousands(vectors.map.index.rows() as u64);
        card.data
            .push(format!("{rows} vectors of {} values", vectors.dim()));
    }
    card
}

/// Describes a set by its size. A card names no file, so that a tagger's bytes do not depend on names.
pub(super) fn describe(set: &Dataset) -> String {
    let sentences = thousands(set.sentences.len() as u64);
    let entities = thousands(set.entities().count() as u64);
    format!("{sentences} sentences with {entities} entities")
}
