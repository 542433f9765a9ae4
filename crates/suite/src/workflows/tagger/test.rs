//! Runs a tagger on labelled sentences, to score it and list its mistakes.

use phrasemark_io::Result;
use phrasemark_io::internal::excerpt;
use phrasemark_labels::{Columns, Dataset};
use phrasemark_ner::{Mistakes, Tagger};

use super::inputs::LabelsInput;
use crate::workflows::environment::Environment;

/// A request to compare a tagger's entities with a set's labels.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TestTagger {
    /// The labels.
    pub labels: LabelsInput,
    /// How to read them from a file.
    pub columns: Columns,
}

/// The outcome of [`TestTagger`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TestedTagger {
    /// The labels, as they were read.
    pub set: Dataset,
    /// The score and the mistakes.
    pub mistakes: Mistakes,
}

impl TestTagger {
    /// A request that detects the layout of the labels.
    pub fn new(labels: impl Into<LabelsInput>) -> Self {
        Self {
            labels: labels.into(),
            columns: Columns::default(),
        }
    }

    /// Tags the set's own tokens, a document at a time.
    pub fn run(&self, tagger: &Tagger, environment: &Environment) -> Result<TestedTagger> {
        environment.install(|| {
            let set = self.labels.load(&self.columns, environment)?;
            for (kind, count) in set.kinds() {
                if !tagger.kinds().iter().any(|known| known == kind) {
                    log::warn!(
                        "{}: the tagger has no type {}, so its {count} entities count as missed; --ignore-types leaves a type out",
                        set.path.display(),
                        excerpt(kind)
                    );
                }
            }
            let found = tagger.tag_with_scores(set.by_document(), &*environment.begin("tag"))?;
            Ok(TestedTagger { mistakes: Mistakes::of(&set, found), set })
        })
    }
}
