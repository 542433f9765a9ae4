//! Goes on from an earlier tagger, with more data or more types.

use phrasemark_io::{Error, Result};
use phrasemark_labels::{Dataset, Span};
use phrasemark_runtime::internal::compact::{CompactModel, Head, MAX_EARLIER_HEADS};
use phrasemark_runtime::internal::{AnyModel, MAX_ENTITY_TYPES};

use super::encoded::EncodedSet;
use crate::tagger::Tagger;

/// The share of the new development set that may go to the earlier heads.
const GIVEN_AWAY: f64 = 0.02;
/// The bias of a new tag, which starts out unlikely.
const NEW_TAG_BIAS: f32 = -3.0;

/// The model of a tagger that can be gone on from.
pub(super) fn starting_model(start: &Tagger) -> Result<&CompactModel> {
    let problem = match &*start.model {
        AnyModel::Compact(model) if model.earlier_heads.len() < MAX_EARLIER_HEADS => {
            return Ok(model);
        }
        AnyModel::Compact(_) => {
            format!("has already been added to {MAX_EARLIER_HEADS} times, which is the limit")
        }
        AnyModel::Full(_) => "has format 1, which cannot be added to".into(),
    };
    Err(Error::Settings(format!(
        "the tagger of --from {problem}; train a new one on all the labels together"
    )))
}

/// An earlier head's types, and then the set's new ones.
pub(super) fn extended_types(earlier: Option<&Head>, train: &Dataset) -> Result<Vec<String>> {
    let mut types = earlier.map_or(Vec::new(), |head| head.decoder.tags().types().to_vec());
    for kind in train.kinds().into_keys() {
        if !types.iter().any(|known| known == kind) {
            types.push(kind.into());
        }
    }
    if types.len() > MAX_ENTITY_TYPES {
        let problem =
            format!("would bring the tagger to over {MAX_ENTITY_TYPES} entity types; use fewer");
        return Err(Error::in_file(&train.path, problem));
    }
    Ok(types)
}

/// A head's weights as a learner takes them, with room for this many tags.
pub(super) fn extended_weights(head: &Head, tags: usize) -> Vec<f32> {
    let shape = head.network.shape();
    let old_tags = shape.outputs;
    let mut weights = head.network.weights();
    let output = weights.split_off(shape.lstm().weight_count());
    let (output, bias) = output.split_at(output.len() - old_tags);
    let (between, edges) = head.decoder.transitions().split_at(old_tags * old_tags);
    let mut add_rows = |rows: &[f32], filler: f32| {
        for row in rows.chunks(old_tags) {
            weights.extend(row);
            weights.extend(std::iter::repeat_n(filler, tags - old_tags));
        }
    };
    add_rows(output, 0.0);
    add_rows(bias, NEW_TAG_BIAS);
    add_rows(between, 0.0);
    add_rows(&vec![0.0; (tags - old_tags) * old_tags], 0.0);
    add_rows(edges, 0.0);
    weights
}

/// Adds to a set what `start` finds of the types that `train` does not label. Otherwise training
/// would teach that those types never occur.
pub(super) fn with_earlier_types(
    set: &Dataset,
    train: &Dataset,
    start: &Tagger,
) -> Result<Dataset> {
    let labelled = train.kinds();
    let mut completed = set.clone();
    for (sentence, mut found) in completed
        .sentences
        .iter_mut()
        .zip(start.tag(set.by_document())?)
    {
        let is_free = |span: &Span| {
            let is_apart = |gold: &Span| gold.end <= span.start || span.end <= gold.start;
            sentence.spans.iter().all(is_apart)
        };
        found.retain(|span| !labelled.contains_key(span.kind.as_str()) && is_free(span));
        sentence.spans.extend(found);
        sentence.spans.sort_by_key(|span| span.start);
    }
    Ok(completed)
}

/// The likeness from which a new head takes a sentence: low enough for nearly all of its own text.
pub(super) fn min_likeness(head: &Head, earlier: &[Head], dev: &EncodedSet) -> f32 {
    let groups = dev.groups.iter();
    let mut likenesses: Vec<f32> = groups
        .flat_map(|inputs| head.likenesses(earlier, &inputs.text))
        .collect();
    likenesses.sort_by(f32::total_cmp);
    likenesses[(likenesses.len() as f64 * GIVEN_AWAY) as usize].min(0.0)
}
