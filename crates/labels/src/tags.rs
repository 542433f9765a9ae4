//! Tags, and the spans that they stand for.

/// An entity: a run of tokens, and its type.
#[derive(Clone, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct Span {
    /// Its first token, from 0.
    pub start: usize,
    /// The token after its last.
    pub end: usize,
    /// Its type, such as `PER`.
    pub kind: String,
}

/// A token's place in an entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Outside,
    Begin,
    Inside,
    End,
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
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tag {
    pub place: Place,
    pub kind: String,
    /// Whether it was written with BILOU's `L` or `U`.
    pub bilou: bool,
}

impl Tag {
    pub const OUTSIDE: Self = Self { place: Place::Outside, kind: String::new(), bilou: false };

    /// Reads `O`, or a letter of BIOES or BILOU with an optional `-TYPE`. A tag in lower case
    /// throughout is read as its upper-case form.
    pub fn parse(text: &str) -> Option<Self> {
        let (letter, kind) = text.split_once(['-', '_']).unwrap_or((text, ""));
        let place = match letter {
            "O" | "o" if text.len() == 1 => Place::Outside,
            "B" | "b" => Place::Begin,
            "I" | "i" => Place::Inside,
            "E" | "e" | "L" | "l" => Place::End,
            "S" | "s" | "U" | "u" => Place::Single,
            _ => return None,
        };
        let lower = !text.contains(char::is_uppercase);
        let whole = text.len() == 1 || !kind.is_empty();
        (whole && !kind.contains([',', ';'])).then(|| Self {
            place,
            kind: if lower { kind.to_uppercase() } else { kind.into() },
            bilou: "LUlu".contains(letter),
        })
    }

    pub fn may_follow(&self, before: &Self) -> bool {
        self.place.continues() && before.place.is_open() && self.kind == before.kind
    }
}

/// Reads spans as conlleval does, in any scheme: a tag that cannot continue an entity starts one.
pub fn spans<'a>(tags: impl IntoIterator<Item = &'a Tag>) -> Vec<Span> {
    let (mut spans, mut before) = (Vec::<Span>::new(), None);
    for (at, tag) in tags.into_iter().enumerate() {
        match spans.last_mut() {
            Some(span) if before.is_some_and(|before| tag.may_follow(before)) => span.end = at + 1,
            _ if tag.place != Place::Outside => spans.push(Span { start: at, end: at + 1, kind: tag.kind.clone() }),
            _ => {}
        }
        before = Some(tag);
    }
    spans
}

/// Writes spans as BIOES tags.
pub fn bioes(spans: &[Span], length: usize) -> Vec<Tag> {
    let mut tags = vec![Tag::OUTSIDE; length];
    for span in spans {
        for (at, tag) in tags.iter_mut().enumerate().take(span.end).skip(span.start) {
            let place = match (at == span.start, at + 1 == span.end) {
                (true, true) => Place::Single,
                (true, false) => Place::Begin,
                (false, true) => Place::End,
                (false, false) => Place::Inside,
            };
            *tag = Tag { place, kind: span.kind.clone(), bilou: false };
        }
    }
    tags
}
