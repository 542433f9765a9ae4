//! The ways of marking entities' edges, and what each allows.

use std::fmt;
use std::str::FromStr;

use crate::Span;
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
    /// Entities start with `I`, and with `B` only to part two that touch.
    Iob1,
    /// Last and only tokens are marked too, as `E` and `S`.
    Bioes,
    /// The same, as `L` and `U`.
    Bilou,
}

/// Works out the scheme of a file from its tags.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct SchemeDetector {
    /// The scheme of the first tag that marks an entity's end.
    with_ends: Option<Scheme>,
    only_iob1: u64,
    only_iob2: u64,
}

impl SchemeDetector {
    pub fn add(&mut self, sentence: &[Tag]) {
        if let Some(tag) = sentence
            .iter()
            .find(|tag| matches!(tag.place, Place::End | Place::Single))
        {
            self.with_ends.get_or_insert(if tag.bilou {
                Scheme::Bilou
            } else {
                Scheme::Bioes
            });
        }
        self.only_iob1 += Scheme::Iob2.illegal(sentence);
        self.only_iob2 += Scheme::Iob1.illegal(sentence);
    }

    /// A few stray `I` tags at the start of entities do not make IOB2 into IOB1.
    pub fn scheme(self) -> Scheme {
        let is_iob1 = self.only_iob1 > 0 && self.only_iob1 >= self.only_iob2;
        self.with_ends
            .unwrap_or(if is_iob1 { Scheme::Iob1 } else { Scheme::Iob2 })
    }
}

impl Scheme {
    fn marks_ends(self) -> bool {
        matches!(self, Self::Bioes | Self::Bilou)
    }

    /// Whether it has this tag's letter.
    pub(crate) fn has(self, tag: &Tag) -> bool {
        self.marks_ends() || !matches!(tag.place, Place::End | Place::Single)
    }

    fn allows(self, before: &Tag, tag: &Tag) -> bool {
        match self {
            _ if !self.has(tag) => false,
            Self::Iob1 => {
                tag.place != Place::Begin || (before.place.is_open() && before.kind == tag.kind)
            }
            Self::Bioes | Self::Bilou if before.place.is_open() => tag.may_follow(before),
            _ => !tag.place.continues() || tag.may_follow(before),
        }
    }

    /// Counts the moves that it forbids, the sentence's start and end included.
    pub(crate) fn illegal(self, tags: &[Tag]) -> u64 {
        let outside = [Tag::OUTSIDE];
        outside
            .iter()
            .chain(tags)
            .zip(tags.iter().chain(&outside))
            .filter(|(before, tag)| !self.allows(before, tag))
            .count() as u64
    }

    /// Only the entities that are written just as the scheme has it: seqeval's strict mode.
    pub(crate) fn strict_spans(self, tags: &[Tag]) -> Vec<Span> {
        let outside = Tag::OUTSIDE;
        let strict = |mut span: Span| {
            let (first, last) = (&tags[span.start], &tags[span.end - 1]);
            let whole = match self {
                Self::Iob2 => first.place == Place::Begin,
                Self::Bioes | Self::Bilou => !first.place.continues() && !last.place.is_open(),
                // seqeval passes over a needless B, and drops a lone B before a B of another type.
                Self::Iob1 => {
                    span.start += usize::from(
                        !self.allows(tags[..span.start].last().unwrap_or(&outside), first),
                    );
                    let next = tags.get(span.end).unwrap_or(&outside);
                    span.start < span.end
                        && !(last.place == Place::Begin
                            && next.place == Place::Begin
                            && next.kind != last.kind)
                }
            };
            whole.then_some(span)
        };
        spans(tags).into_iter().filter_map(strict).collect()
    }

    /// The tag of each token of a sentence that has these entities, in order.
    pub fn tags(self, spans: &[Span], length: usize) -> Vec<String> {
        let tags = bioes(spans, length);
        let written = |(at, tag): (usize, &Tag)| {
            let touches =
                at > 0 && tags[at - 1].place != Place::Outside && tags[at - 1].kind == tag.kind;
            let letter = match (self, tag.place) {
                (_, Place::Outside) => return "O".into(),
                (Self::Bioes, Place::End) => 'E',
                (Self::Bioes, Place::Single) => 'S',
                (Self::Bilou, Place::End) => 'L',
                (Self::Bilou, Place::Single) => 'U',
                (_, Place::Inside | Place::End) => 'I',
                (Self::Iob1, _) if !touches => 'I',
                _ => 'B',
            };
            if tag.kind.is_empty() {
                letter.into()
            } else {
                format!("{letter}-{}", tag.kind)
            }
        };
        tags.iter().enumerate().map(written).collect()
    }
}

impl fmt::Display for Scheme {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_uppercase())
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
