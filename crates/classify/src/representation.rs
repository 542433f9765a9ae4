//! Turns a markable's context into features.

use std::borrow::Cow;

use foldhash::HashMap;
use phrasemark_vectors::Lookup;

use crate::logistic::Features;
use crate::markables::Markable;

/// How a context becomes features: the systems of the paper's Table 2.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum Representation<'a> {
    /// The vector of the skip-bigram `left*right`.
    SkipBigram(&'a Lookup<'a>),
    /// The two words' vectors, concatenated. An unknown word gives zeros.
    Words(&'a Lookup<'a>),
    /// A column for each left word and for each right word.
    OneHot,
    /// The skip-bigram's vector, or the two words' vectors from the same lookup if it has none.
    BackOff(&'a Lookup<'a>),
    /// The skip-bigram's vector from the first lookup, and the two words' from the second.
    Combined([&'a Lookup<'a>; 2]),
    /// As [`Combined`](Self::Combined), with the next two words on each side.
    Wide([&'a Lookup<'a>; 2]),
    /// The six words of [`Wide`](Self::Wide), with no skip-bigram.
    WideWords(&'a Lookup<'a>),
}

impl<'a> Representation<'a> {
    /// Skip-bigrams if the vectors include any, or else words.
    pub fn of(lookup: &'a Lookup<'a>) -> Self {
        if lookup.vectors().has_skip_bigrams() {
            Self::SkipBigram(lookup)
        } else {
            Self::Words(lookup)
        }
    }

    /// Whether there are vectors for all of a markable's context.
    pub fn covers(self, markable: &Markable) -> bool {
        let segments = self.segments(markable);
        markable.context.is_some() && segments.iter().all(|segment| segment.vector.is_some())
    }

    /// The vectors that make up a markable's row of features.
    fn segments(self, markable: &Markable) -> Vec<Segment<'a>> {
        match self {
            Self::SkipBigram(lookup) => vec![skip_bigram_segment(lookup, markable)],
            Self::Words(lookup) => word_segments(lookup, markable),
            Self::OneHot => Vec::new(),
            Self::BackOff(lookup) => {
                let skip_bigram = skip_bigram_segment(lookup, markable);
                if skip_bigram.vector.is_some() {
                    return vec![skip_bigram, Segment::zeros(lookup), Segment::zeros(lookup)];
                }
                Self::Combined([lookup, lookup]).segments(markable)
            }
            Self::Combined([skip_bigrams, words]) => {
                let mut segments = vec![skip_bigram_segment(skip_bigrams, markable)];
                segments.extend(word_segments(words, markable));
                segments
            }
            Self::Wide([skip_bigrams, words]) => {
                let mut segments = vec![skip_bigram_segment(skip_bigrams, markable)];
                segments.extend(Self::WideWords(words).segments(markable));
                segments
            }
            Self::WideWords(words) => {
                let mut segments = word_segments(words, markable);
                for word in &markable.beyond {
                    segments.push(Segment::of(words, word));
                }
                segments
            }
        }
    }

    pub(crate) fn features(self, markables: &[Markable]) -> Features {
        if matches!(self, Self::OneHot) {
            return one_hot(markables);
        }
        Features::Dense(
            markables
                .iter()
                .map(|markable| self.dense_row(markable))
                .collect(),
        )
    }

    fn dense_row(self, markable: &Markable) -> Vec<f32> {
        let mut row = Vec::new();
        for segment in self.segments(markable) {
            match segment.vector {
                Some(vector) => row.extend_from_slice(&vector),
                None => row.resize(row.len() + segment.dim, 0.0),
            }
        }
        row
    }
}

/// A part of a row of features: a vector, or `dim` zeros if there is none.
struct Segment<'a> {
    vector: Option<Cow<'a, [f32]>>,
    dim: usize,
}

impl<'a> Segment<'a> {
    fn of(lookup: &Lookup<'a>, word: &str) -> Self {
        Self {
            vector: lookup.vector(word),
            dim: lookup.vectors().dim(),
        }
    }

    fn zeros(lookup: &Lookup) -> Self {
        Self {
            vector: None,
            dim: lookup.vectors().dim(),
        }
    }
}

fn skip_bigram_segment<'a>(lookup: &Lookup<'a>, markable: &Markable) -> Segment<'a> {
    let Some([left, right]) = &markable.context else {
        return Segment::zeros(lookup);
    };
    let name = format!("{left}*{right}");
    // It must be in the vocabulary, since subwords would make up a vector for any two words.
    match lookup.row(&name) {
        Some(_) => Segment::of(lookup, &name),
        None => Segment::zeros(lookup),
    }
}

fn word_segments<'a>(lookup: &Lookup<'a>, markable: &Markable) -> Vec<Segment<'a>> {
    match &markable.context {
        Some([left, right]) => vec![Segment::of(lookup, left), Segment::of(lookup, right)],
        None => vec![Segment::zeros(lookup), Segment::zeros(lookup)],
    }
}

/// A one-hot feature: the lower-cased word on one side, or `None` for a markable with no context.
#[derive(PartialEq, Eq, Hash)]
enum ContextWord {
    Left(Option<String>),
    Right(Option<String>),
}

fn one_hot(markables: &[Markable]) -> Features {
    let mut columns = HashMap::default();
    let mut column_of = |feature: ContextWord| {
        let next = columns.len();
        *columns.entry(feature).or_insert(next)
    };
    let mut rows = Vec::with_capacity(markables.len());
    for markable in markables {
        let context = markable.context.as_ref();
        let left = context.map(|[left, _]| left.to_lowercase());
        let right = context.map(|[_, right]| right.to_lowercase());
        rows.push([
            column_of(ContextWord::Left(left)),
            column_of(ContextWord::Right(right)),
        ]);
    }
    Features::OneHot {
        rows,
        width: columns.len(),
    }
}
