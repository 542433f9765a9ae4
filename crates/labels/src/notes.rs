//! Counts of what was irregular in a file, so that each kind gets one warning.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use phrasemark_io::internal::thousands;

/// Something in a file of labels that could be read, but not just as it stood.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[non_exhaustive]
pub enum Oddity {
    /// A row with more or fewer columns than the others, or with a blank token.
    #[serde(rename = "odd_rows")]
    OddRow,
    /// A span that starts or ends inside a token.
    #[serde(rename = "cut_spans")]
    CutSpan,
    /// A span that overlaps a longer one.
    #[serde(rename = "overlapping_spans")]
    OverlappingSpan,
    /// A span that holds no token.
    #[serde(rename = "empty_spans")]
    EmptySpan,
    /// A span in several separate parts.
    #[serde(rename = "discontinuous_spans")]
    DiscontinuousSpan,
    /// A record whose offsets fit only in another unit than its tool's usual one.
    #[serde(rename = "recounted_records")]
    RecountedRecord,
    /// A record that its annotator rejected or skipped.
    #[serde(rename = "rejected_records")]
    RejectedRecord,
    /// A record with no field of labels.
    #[serde(rename = "unlabelled_records")]
    UnlabelledRecord,
    /// A record that several annotators labelled.
    #[serde(rename = "records_with_several_annotations")]
    SeveralAnnotations,
    /// A token whose type is one of those that are read as `O`.
    #[serde(rename = "ignored_tags")]
    IgnoredTag,
}

impl Oddity {
    fn describe(self) -> &'static str {
        match self {
            Self::OddRow => {
                "rows with a blank token or an unusual number of columns, whose token and tag \
                 were read"
            }
            Self::CutSpan => {
                "spans that cut a token, which was split there (or taken whole, if it has a tag)"
            }
            Self::OverlappingSpan => "spans that overlap a longer one, and were left out",
            Self::EmptySpan => "spans that hold no token, and were left out",
            Self::DiscontinuousSpan => {
                "discontinuous spans, whose parts were read as separate entities"
            }
            Self::RecountedRecord => {
                "records whose offsets fit only in another unit than usual (--offsets names one)"
            }
            Self::RejectedRecord => {
                "records that were rejected or skipped in annotation, and were left out"
            }
            Self::UnlabelledRecord => {
                "records with no field of labels, which were read as having no entities"
            }
            Self::SeveralAnnotations => {
                "records with several annotations, of which the ground truth or first was read"
            }
            Self::IgnoredTag => "tags of a type that is read as O",
        }
    }
}

#[derive(Clone, Debug)]
struct Occurrences {
    count: u64,
    first_path: PathBuf,
    first_line: u64,
}

/// How often each [`Oddity`] has been met.
#[derive(Clone, Debug, Default)]
pub(crate) struct Notes(BTreeMap<Oddity, Occurrences>);

impl Notes {
    pub fn add(&mut self, oddity: Oddity, path: &Path, line: u64) {
        let occurrences = self.0.entry(oddity).or_insert_with(|| Occurrences {
            count: 0,
            first_path: path.into(),
            first_line: line,
        });
        occurrences.count += 1;
    }

    pub fn counts(&self) -> BTreeMap<Oddity, u64> {
        self.0
            .iter()
            .map(|(oddity, occurrences)| (*oddity, occurrences.count))
            .collect()
    }

    /// Logs one warning for each kind of oddity.
    pub fn warn(&self) {
        for (oddity, occurrences) in &self.0 {
            log::warn!(
                "{}:{}: {}: {}, the first here",
                occurrences.first_path.display(),
                occurrences.first_line,
                oddity.describe(),
                thousands(occurrences.count)
            );
        }
    }
}
