//! The tags that a tagger chooses among, and which may follow which.

use crate::span::Span;

/// The number of the tag `O`.
pub const OUTSIDE: usize = 0;
/// Each entity type has the tags B, I, E and S.
pub(super) const TAGS_PER_TYPE: usize = 4;
/// The most entity types in a tagger. The CRF's cost grows with the square of their number.
pub const MAX_ENTITY_TYPES: usize = 256;

/// The numbers of one entity type's four tags.
#[derive(Clone, Copy, Debug)]
pub struct TypeTags {
    /// The first token of an entity of several tokens.
    pub begin: usize,
    /// A token between the first and the last.
    pub inside: usize,
    /// The last token of an entity of several tokens.
    pub end: usize,
    /// An entity of one token.
    pub single: usize,
}

impl TypeTags {
    fn of(entity_type: usize) -> Self {
        let begin = 1 + TAGS_PER_TYPE * entity_type;
        Self {
            begin,
            inside: begin + 1,
            end: begin + 2,
            single: begin + 3,
        }
    }
}

/// The BIOES tags of some entity types, numbered: `O`, and then B, I, E and S for each type.
///
/// There are two kinds of legal transition. Between entities, any closing tag (O, E or S) may be
/// followed by any opening tag (O, B or S). Within an entity, B or I is followed by I or E of the
/// same type. So about a quarter of all pairs of tags are legal, and they form one dense block and
/// four pairs for each type.
///
/// Transition scores are stored as a matrix of (tags + 2) × tags: a row for each tag that is left,
/// then a row of scores for starting a sentence with each tag, and a row for ending one.
#[derive(Clone, Debug)]
pub struct TagSet {
    types: Vec<String>,
    opening: Vec<usize>,
    closing: Vec<usize>,
}

impl TagSet {
    /// The tags of these entity types.
    pub fn new(types: Vec<String>) -> Self {
        let mut opening = vec![OUTSIDE];
        let mut closing = vec![OUTSIDE];
        for tags in (0..types.len()).map(TypeTags::of) {
            opening.extend([tags.begin, tags.single]);
            closing.extend([tags.end, tags.single]);
        }
        Self {
            types,
            opening,
            closing,
        }
    }

    /// The entity types.
    pub fn types(&self) -> &[String] {
        &self.types
    }

    /// The number of tags.
    #[inline]
    pub fn count(&self) -> usize {
        1 + TAGS_PER_TYPE * self.types.len()
    }

    /// The tags of each entity type.
    pub fn by_type(&self) -> impl Iterator<Item = TypeTags> + use<> {
        (0..self.types.len()).map(TypeTags::of)
    }

    /// The tags that may start a sentence or follow a closing tag, in rising order.
    #[inline]
    pub fn opening(&self) -> &[usize] {
        &self.opening
    }

    /// The tags that may end a sentence or come before an opening tag, in rising order.
    #[inline]
    pub fn closing(&self) -> &[usize] {
        &self.closing
    }

    /// Where the transition matrix holds the score of `to` after `from`.
    #[inline]
    pub fn transition(&self, from: usize, to: usize) -> usize {
        from * self.count() + to
    }

    /// Where the transition matrix holds the score of starting a sentence with `tag`.
    #[inline]
    pub fn start(&self, tag: usize) -> usize {
        self.transition(self.count(), tag)
    }

    /// Where the transition matrix holds the score of ending a sentence with `tag`.
    #[inline]
    pub fn end(&self, tag: usize) -> usize {
        self.transition(self.count() + 1, tag)
    }

    /// The tag of each token of a sentence. An entity of an unknown type becomes `O`.
    pub fn encode(&self, spans: &[Span], length: usize) -> Vec<usize> {
        let mut path = vec![OUTSIDE; length];
        for span in spans {
            let entity_type = self.types.iter().position(|name| *name == span.kind);
            let tags = entity_type.map(TypeTags::of);
            for (position, tag) in path.iter_mut().enumerate().take(span.end).skip(span.start) {
                let is_first = position == span.start;
                let is_last = position + 1 == span.end;
                *tag = match tags {
                    None => OUTSIDE,
                    Some(tags) if is_first && is_last => tags.single,
                    Some(tags) if is_first => tags.begin,
                    Some(tags) if is_last => tags.end,
                    Some(tags) => tags.inside,
                };
            }
        }
        path
    }

    /// The entities of a legal sequence of tags.
    pub fn decode(&self, path: &[usize]) -> Vec<Span> {
        let mut spans = Vec::new();
        let mut start = 0;
        for (position, &tag) in path.iter().enumerate() {
            let Some(entity_type) = Self::type_of(tag) else {
                continue;
            };
            let tags = TypeTags::of(entity_type);
            if tag == tags.begin || tag == tags.single {
                start = position;
            }
            if tag == tags.end || tag == tags.single {
                spans.push(Span {
                    start,
                    end: position + 1,
                    kind: self.types[entity_type].clone(),
                });
            }
        }
        spans
    }

    /// The number of a tag's entity type, or `None` for `O`.
    pub fn type_of(tag: usize) -> Option<usize> {
        tag.checked_sub(1).map(|offset| offset / TAGS_PER_TYPE)
    }

    /// The two tags that may come before `tag` if it continues an entity, and otherwise `None`.
    pub(super) fn predecessors_within_entity(tag: usize) -> Option<[usize; 2]> {
        let tags = TypeTags::of(Self::type_of(tag)?);
        (tag == tags.inside || tag == tags.end).then_some([tags.begin, tags.inside])
    }
}
