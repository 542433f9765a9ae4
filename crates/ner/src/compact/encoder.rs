//! Chooses the frozen part of a new tagger: the base if it covers the text, and the user's vectors.

use std::collections::HashSet;
use std::sync::Arc;

use phrasemark_io::{Error, Result};
use phrasemark_runtime::Feature;
use phrasemark_runtime::internal::compact::{Base, Encoder, Key, KeyKind, Sources, fold};
use phrasemark_runtime::internal::english_base;
use phrasemark_vectors::Lookup;

use super::CompactTraining;
use super::recipe::{ENGLISH_COVERAGE, word_coverage};
use super::vectors::{VectorBudget, compress};

/// In another language in Latin letters, the base still knows many names. Below this it is left out.
const MIN_COVERAGE: f64 = 0.4;

impl CompactTraining<'_> {
    pub(super) fn sources(&self) -> Sources {
        Sources {
            case: self.settings.uses(Feature::Case),
            names: self.settings.uses(Feature::Names),
            document: self.settings.uses(Feature::Document),
        }
    }

    pub(super) fn new_encoder(&self) -> Result<Encoder> {
        let tokens = self.train.tokens();
        let wanted: HashSet<Key> = tokens
            .map(|token| Key::of(KeyKind::Word, fold(token)))
            .collect();
        let mut tables = Vec::new();
        for vectors in self.vectors {
            let lookup = Lookup::new(vectors);
            let is_of_use = self
                .train
                .tokens()
                .any(|token| lookup.vector(token).is_some());
            let budget = VectorBudget::for_user(vectors.dim(), self.settings.precision());
            let Some(table) = is_of_use
                .then(|| compress(vectors, &wanted, budget))
                .flatten()
            else {
                let problem =
                    "none of its tokens has a vector; check that the vectors are for this language";
                return Err(Error::unsuited(&self.train.path, problem));
            };
            tables.push(Arc::new(table));
        }
        Ok(Encoder {
            base: self.suitable_base()?,
            vectors: tables,
            sources: self.sources(),
        })
    }

    fn suitable_base(&self) -> Result<Option<Arc<Base>>> {
        if !self.settings.base {
            return Ok(None);
        }
        let base = match &self.other_base {
            Some(base) => Arc::clone(base),
            None => english_base().map_err(|error| Error::Internal(error.to_string()))?,
        };
        let covered = word_coverage(self.train, &base);
        let is_of_use = covered >= MIN_COVERAGE;
        if covered < ENGLISH_COVERAGE {
            let extent = if is_of_use { "mostly" } else { "only" };
            let sources = match self.vectors {
                [] => "the characters and words of this text; --vectors for its language will help",
                _ => "this text and the vectors",
            };
            log::warn!(
                "{}: the English base knows only {:.0}% of its words, so the tagger learns {extent} from {sources}",
                self.train.path.display(),
                100.0 * covered
            );
        }
        Ok(is_of_use.then_some(base))
    }
}
