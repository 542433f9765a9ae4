//! Tags, and the spans that they stand for.

use phrasemark_runtime::Span;

/// A token's place in an entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// In no entity.
    Outside,
    /// The first of several.
    Begin,
    /// After the first.
    Inside,
    /// The last of several.
    End,
    /// The only one.
    Single,
}

impl Place {
    /// Whether the next token may be in the same entity.
    pub fn is_open(self) -> bool {
        matches!(self, Self::Begin | Self::Inside)
    }

    /// Whether this token may be in the same entity as the one before.
    pub fn continues(self) -> bool {
        matches!(self, Self::Inside | Self::End)
    }

    /// Whether this token is marked as its entity's last, as only BIOES and BILOU can mark it.
    pub(crate) fn marks_end(self) -> bool {
        matches!(self, Self::End | Self::Single)
    }
}

/// The label of one token.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tag {
    /// The token's place in its entity.
    pub place: Place,
    /// The entity's type, or nothing.
    pub kind: String,
    /// Whether it was written with BILOU's `L` or `U`.
    pub bilou: bool,
}

impl Tag {
    /// `O`.
    pub const OUTSIDE: Self = Self {
        place: Place::Outside,
        kind: String::new(),
        bilou: false,
    };

    pub(crate) fn new(place: Place, kind: &str) -> Self {
        Self {
            place,
            kind: kind.into(),
            bilou: false,
        }
    }

    /// Reads `O`, or a letter of BIOES, BILOU or BMES with an optional `-TYPE`. A tag in lower case
    /// throughout is read as its upper-case form.
    pub fn parse(text: &str) -> Option<Self> {
        let (letter, kind) = text.split_once(['-', '_', ':']).unwrap_or((text, ""));
        let place = match letter {
            "O" | "o" if text.len() == 1 => Place::Outside,
            "B" | "b" => Place::Begin,
            "I" | "i" | "M" | "m" => Place::Inside,
            "E" | "e" | "L" | "l" => Place::End,
            "S" | "s" | "U" | "u" => Place::Single,
            _ => return None,
        };
        let lacks_type = text.len() > 1 && kind.is_empty();
        if lacks_type || kind.contains([',', ';', '\t']) {
            return None;
        }
        let is_lower_case = !text.contains(char::is_uppercase);
        let kind = if is_lower_case {
            kind.to_uppercase()
        } else {
            kind.into()
        };
        Some(Self {
            place,
            kind,
            bilou: matches!(letter, "L" | "l" | "U" | "u"),
        })
    }

    /// Whether this tag continues the entity of the one before.
    pub fn may_follow(&self, before: &Self) -> bool {
        self.place.continues() && before.place.is_open() && self.kind == before.kind
    }
}

/// Reads spans as conlleval does, in any scheme: a tag that cannot continue an entity starts one.
pub fn spans<'a>(tags: impl IntoIterator<Item = &'a Tag>) -> Vec<Span> {
    let mut spans = Vec::<Span>::new();
    let mut before = None;
    for (index, tag) in tags.into_iter().enumerate() {
        let continues = before.is_some_and(|before| tag.may_follow(before));
        if continues && let Some(span) = spans.last_mut() {
            span.end = index + 1;
        } else if tag.place != Place::Outside {
            spans.push(Span {
                start: index,
                end: index + 1,
                kind: tag.kind.clone(),
            });
        }
        before = Some(tag);
    }
    spans
}

/// Writes spans as BIOES tags.
pub fn bioes(spans: &[Span], length: usize) -> Vec<Tag> {
    let mut tags = vec![Tag::OUTSIDE; length];
    for span in spans {
        let end = span.end.min(length);
        for (index, tag) in tags[..end].iter_mut().enumerate().skip(span.start) {
            let is_first = index == span.start;
            let is_last = index + 1 == span.end;
            let place = match (is_first, is_last) {
                (true, true) => Place::Single,
                (true, false) => Place::Begin,
                (false, true) => Place::End,
                (false, false) => Place::Inside,
            };
            *tag = Tag::new(place, &span.kind);
        }
    }
    tags
}

/// Writes spans as IOB2 tags.
pub(crate) fn iob2(spans: &[Span], length: usize) -> Vec<Tag> {
    let mut tags = bioes(spans, length);
    for tag in &mut tags {
        tag.place = match tag.place {
            Place::Single => Place::Begin,
            Place::End => Place::Inside,
            place => place,
        };
    }
    tags
}
