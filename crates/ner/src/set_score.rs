//! Scores a tagger beside the trivial baseline.

use phrasemark_io::Result;
use phrasemark_labels::{Dataset, NameList, Score};

use crate::record::CardScore;
use crate::tagger::Tagger;

/// A tagger's score on one set, beside the trivial baseline's.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SetScore {
    /// The tagger's.
    pub tagger: Score,
    /// That of a list of the names in the training set.
    pub name_list: Score,
}

impl SetScore {
    /// Scores a tagger that learnt from `train`. Its types from any earlier tagger count only if
    /// one of the two sets labels them.
    pub fn of(tagger: &Tagger, train: &Dataset, set: &Dataset) -> Result<Self> {
        let names = NameList::new(train);
        let listed: Vec<_> = set
            .sentences
            .iter()
            .map(|sentence| names.tag(&sentence.tokens))
            .collect();
        let mut labelled = train.kinds();
        labelled.extend(set.kinds());
        let mut score = Score::of(set, &tagger.tag(set.by_document())?);
        score
            .kinds
            .retain(|kind, _| labelled.contains_key(kind.as_str()));
        Ok(Self {
            tagger: score,
            name_list: Score::of(set, &listed),
        })
    }

    /// The two F1s, to two decimals, under the set's name.
    pub fn for_card(&self, set: impl Into<String>) -> CardScore {
        let rounded = |score: &Score| (score.total().f1() * 100.0).round() / 100.0;
        CardScore {
            set: set.into(),
            f1: rounded(&self.tagger),
            name_list_f1: rounded(&self.name_list),
        }
    }
}
