//! The labelled sets of an applied run, as its taggers see them. This source is part of the cache key.

use phrasemark_io::{Error, Result};
use phrasemark_labels::{Columns, Dataset};
use serde::{Deserialize, Serialize};

use crate::data::Artifact;

pub(super) fn read_labels(file: &Artifact) -> Result<Dataset> {
    Dataset::open(&file.path, &Columns::default())
}

#[derive(Clone, Serialize)]
pub(super) struct TrainingFiles {
    pub train: Artifact,
    /// `None` if it is split off from `train`.
    pub dev: Option<Artifact>,
    pub max_tokens: Option<usize>,
}

impl TrainingFiles {
    /// The training set, and then the development set.
    pub fn read(&self) -> Result<[Dataset; 2]> {
        let mut train = read_labels(&self.train)?;
        if let Some(limit) = self.max_tokens {
            keep_start(&mut train, limit)?;
        }
        match &self.dev {
            Some(dev) => Ok([train, read_labels(dev)?]),
            None => train.split_dev(),
        }
    }
}

/// Keeps the sentences that end within the first `max_tokens` tokens.
fn keep_start(set: &mut Dataset, max_tokens: usize) -> Result<()> {
    let mut tokens = 0;
    set.sentences.retain(|sentence| {
        tokens += sentence.tokens.len();
        tokens <= max_tokens
    });
    if set.sentences.is_empty() {
        let problem =
            format!("has no sentence within its first {max_tokens} tokens; raise max_tokens");
        return Err(Error::in_file(&set.path, problem));
    }
    Ok(())
}

/// How a test set's text is shown to a tagger.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum View {
    #[default]
    AsWritten,
    /// Each sentence is a document of its own.
    Sentences,
    LowerCase,
    UpperCase,
}

impl View {
    pub fn about(self) -> &'static str {
        match self {
            Self::AsWritten => "as written",
            Self::Sentences => "each sentence alone",
            Self::LowerCase => "in lower case",
            Self::UpperCase => "in upper case",
        }
    }

    /// The same sentences and entities, seen in this way.
    pub fn apply(self, mut set: Dataset) -> Dataset {
        for (index, sentence) in set.sentences.iter_mut().enumerate() {
            let recase: fn(&str) -> String = match self {
                Self::AsWritten => continue,
                Self::Sentences => {
                    sentence.document = index;
                    continue;
                }
                Self::LowerCase => str::to_lowercase,
                Self::UpperCase => str::to_uppercase,
            };
            for token in &mut sentence.tokens {
                *token = recase(token);
            }
        }
        set
    }
}

#[cfg(test)]
mod tests {
    use phrasemark_io::Lines;

    use super::*;

    fn two_sentences() -> Dataset {
        let rows = "Ada B-PER\nwrote O\n\nÉire B-LOC\nis O\ngreen O\n";
        Dataset::read(Lines::from_bytes("rows", rows).unwrap()).unwrap()
    }

    #[test]
    fn a_view_changes_the_case_or_the_documents_and_nothing_else() {
        for (view, text, documents) in [
            (View::AsWritten, "Ada wrote Éire is green", 1),
            (View::Sentences, "Ada wrote Éire is green", 2),
            (View::LowerCase, "ada wrote éire is green", 1),
            (View::UpperCase, "ADA WROTE ÉIRE IS GREEN", 1),
        ] {
            let set = view.apply(two_sentences());
            assert_eq!(set.tokens().collect::<Vec<_>>().join(" "), text);
            assert_eq!(set.documents(), documents);
            assert_eq!(set.kinds(), two_sentences().kinds());
        }
    }

    #[test]
    fn a_limit_on_tokens_keeps_whole_sentences() {
        let kept = |limit| {
            let mut set = two_sentences();
            keep_start(&mut set, limit)
                .map(|()| set.sentences.len())
                .ok()
        };
        assert_eq!([1, 2, 4, 5].map(kept), [None, Some(1), Some(1), Some(2)]);
    }
}
