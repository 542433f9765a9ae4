//! The tags that a tagger chooses among: `O`, and B, I, E and S for each entity type.

use std::sync::Arc;

use phrasemark_labels::{Place, Span, Tag, bioes, spans};

pub(super) struct Labels {
    tags: Vec<Tag>,
    /// Which transitions BIOES allows, in the CRF's layout.
    pub allowed: Arc<[bool]>,
}

impl Labels {
    pub fn new<'a>(kinds: impl Iterator<Item = &'a str>) -> Self {
        let of_kind = |kind: &str| {
            [Place::Begin, Place::Inside, Place::End, Place::Single].map(|place| Tag {
                place,
                kind: kind.into(),
                bilou: false,
            })
        };
        let tags: Vec<Tag> = [Tag::OUTSIDE].into_iter().chain(kinds.flat_map(of_kind)).collect();
        let allows =
            |from: &Tag, to: &Tag| if from.place.is_open() { to.may_follow(from) } else { !to.place.continues() };
        let moves = tags.iter().flat_map(|from| tags.iter().map(move |to| allows(from, to)));
        let starts = tags.iter().map(|to| allows(&Tag::OUTSIDE, to));
        let ends = tags.iter().map(|from| allows(from, &Tag::OUTSIDE));
        Self { allowed: moves.chain(starts).chain(ends).collect(), tags }
    }

    pub fn count(&self) -> usize {
        self.tags.len()
    }

    /// An entity of an unknown type becomes `O`.
    pub fn encode(&self, spans: &[Span], length: usize) -> Vec<usize> {
        bioes(spans, length).iter().map(|tag| self.tags.iter().position(|known| known == tag).unwrap_or(0)).collect()
    }

    pub fn decode(&self, path: &[usize]) -> Vec<Span> {
        spans(path.iter().map(|tag| &self.tags[*tag]))
    }
}
