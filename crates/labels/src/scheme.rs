//! The ways of marking entities' edges, and what each allows.

use std::fmt;
use std::str::FromStr;

use phrasemark_runtime::Span;

use crate::tags::{Place, Tag, bioes, spans};

/// How a file marks the edges of entities.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize,
)]
#[serde(rename_all = "UPPERCASE")]
#[non_exhaustive]
pub enum Scheme {
    /// Every entity starts with `B`.
    Iob2,
    /// Entities start with `I`, and with `B` only to separate two adjacent ones.
    Iob1,
    /// Last and only tokens are marked too, as `E` and `S`.
    Bioes,
    /// The same, as `L` and `U`.
    Bilou,
}

/// Detects the scheme of a file from its tags.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct SchemeDetector {
    /// The scheme of the first tag that marks an entity's end.
    with_ends: Option<Scheme>,
    illegal_in_iob1: u64,
    illegal_in_iob2: u64,
}

impl SchemeDetector {
    pub fn add(&mut self, sentence: &[Tag]) {
        if self.with_ends.is_none()
            && let Some(tag) = sentence.iter().find(|tag| tag.place.marks_end())
        {
            self.with_ends = Some(if tag.bilou {
                Scheme::Bilou
            } else {
                Scheme::Bioes
            });
        }
        self.illegal_in_iob1 += Scheme::Iob1.count_illegal(sentence);
        self.illegal_in_iob2 += Scheme::Iob2.count_illegal(sentence);
    }

    pub fn scheme(self) -> Scheme {
        if let Some(scheme) = self.with_ends {
            return scheme;
        }
        // A few stray `I` tags at the start of entities do not make IOB2 into IOB1.
        if self.illegal_in_iob2 > 0 && self.illegal_in_iob2 >= self.illegal_in_iob1 {
            Scheme::Iob1
        } else {
            Scheme::Iob2
        }
    }
}

impl Scheme {
    pub(crate) const ALL: [Self; 4] = [Self::Iob1, Self::Iob2, Self::Bioes, Self::Bilou];

    /// Whether the scheme has a letter for this tag's place.
    pub(crate) fn has_letter_of(self, tag: &Tag) -> bool {
        matches!(self, Self::Bioes | Self::Bilou) || !tag.place.marks_end()
    }

    /// Whether `tag` may come just after `before`.
    fn allows(self, before: &Tag, tag: &Tag) -> bool {
        match self {
            _ if !self.has_letter_of(tag) => false,
            Self::Iob1 => {
                let follows_same_type = before.place.is_open() && before.kind == tag.kind;
                tag.place != Place::Begin || follows_same_type
            }
            Self::Bioes | Self::Bilou if before.place.is_open() => tag.may_follow(before),
            _ => !tag.place.continues() || tag.may_follow(before),
        }
    }

    /// Counts the transitions that it forbids, the sentence's start and end included.
    pub(crate) fn count_illegal(self, tags: &[Tag]) -> u64 {
        let outside = Tag::OUTSIDE;
        let mut illegal = 0;
        let mut before = &outside;
        for tag in tags.iter().chain([&outside]) {
            if !self.allows(before, tag) {
                illegal += 1;
            }
            before = tag;
        }
        illegal
    }

    /// Only the entities that are written just as the scheme has it: seqeval's strict mode.
    pub(crate) fn strict_spans(self, tags: &[Tag]) -> Vec<Span> {
        let lenient = spans(tags).into_iter();
        lenient
            .filter_map(|span| self.strict_span(span, tags))
            .collect()
    }

    fn strict_span(self, span: Span, tags: &[Tag]) -> Option<Span> {
        let first = &tags[span.start];
        let last = &tags[span.end - 1];
        let is_well_formed = match self {
            Self::Iob1 => return strict_iob1_span(span, tags),
            Self::Iob2 => first.place == Place::Begin,
            Self::Bioes | Self::Bilou => !first.place.continues() && !last.place.is_open(),
        };
        is_well_formed.then_some(span)
    }

    /// The tag of each token of a sentence that has these entities, in order.
    pub fn tags(self, spans: &[Span], length: usize) -> Vec<String> {
        let outside = Tag::OUTSIDE;
        let tags = bioes(spans, length);
        let mut texts = Vec::with_capacity(length);
        let mut before = &outside;
        for tag in &tags {
            let letter = self.letter(before, tag);
            if tag.kind.is_empty() {
                texts.push(letter.to_string());
            } else {
                texts.push(format!("{letter}-{}", tag.kind));
            }
            before = tag;
        }
        texts
    }

    /// This scheme's letter for a BIOES tag that follows `before`.
    fn letter(self, before: &Tag, tag: &Tag) -> char {
        let follows_same_type = before.place != Place::Outside && before.kind == tag.kind;
        match (self, tag.place) {
            (_, Place::Outside) => 'O',
            (Self::Bioes, Place::End) => 'E',
            (Self::Bioes, Place::Single) => 'S',
            (Self::Bilou, Place::End) => 'L',
            (Self::Bilou, Place::Single) => 'U',
            (_, Place::Inside | Place::End) => 'I',
            (Self::Iob1, Place::Begin | Place::Single) if !follows_same_type => 'I',
            (_, Place::Begin | Place::Single) => 'B',
        }
    }
}

/// seqeval skips a needless `B`, and drops a lone `B` that comes before a `B` of another type.
fn strict_iob1_span(mut span: Span, tags: &[Tag]) -> Option<Span> {
    let outside = Tag::OUTSIDE;
    let before = tags[..span.start].last().unwrap_or(&outside);
    let last = &tags[span.end - 1];
    let after = tags.get(span.end).unwrap_or(&outside);
    if last.place == Place::Begin && after.place == Place::Begin && after.kind != last.kind {
        return None;
    }
    if !Scheme::Iob1.allows(before, &tags[span.start]) {
        span.start += 1;
    }
    (span.start < span.end).then_some(span)
}

impl fmt::Display for Scheme {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Iob2 => "IOB2",
            Self::Iob1 => "IOB1",
            Self::Bioes => "BIOES",
            Self::Bilou => "BILOU",
        })
    }
}

impl FromStr for Scheme {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        match &*name.to_lowercase() {
            "iob1" => Ok(Self::Iob1),
            "iob2" | "bio" => Ok(Self::Iob2),
            "bioes" | "iobes" => Ok(Self::Bioes),
            "bilou" | "biluo" => Ok(Self::Bilou),
            _ => Err("the schemes are iob1, iob2, bioes and bilou".into()),
        }
    }
}
