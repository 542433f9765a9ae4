//! A profile's `[applied.classify]`.

use phrasemark_classify::ClassifierSettings;
use phrasemark_io::Result;
use phrasemark_io::internal::check_range;
use serde::{Deserialize, Serialize};

use crate::applied::config::{MAX_SEEDS, check_no_repeats, check_not_empty};
use crate::data::DataRef;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct AppliedClassify {
    /// Classifiers of each kind.
    pub(super) seeds: u64,
    #[serde(default)]
    pub(super) classifier: ClassifierSettings,
    /// Whether each set also gets classifiers with no base.
    #[serde(default)]
    pub(super) ablate_base: bool,
    pub(super) trainings: Vec<Training>,
}

/// One set of labelled texts.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Training {
    pub name: String,
    pub train: DataRef,
    /// By default the settings are chosen by cross-validation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dev: Option<DataRef>,
    pub test: DataRef,
    /// The accuracy to reach.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub out_of_scope: Option<OutOfScope>,
}

/// The lists of texts that have none of the labels, where `dev` and `test` are JSON with several lists.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct OutOfScope {
    pub dev_split: String,
    pub test_split: String,
}

impl AppliedClassify {
    /// All that it reads.
    pub fn data(&self) -> Vec<&DataRef> {
        let mut data = Vec::new();
        for training in &self.trainings {
            data.extend([&training.train, &training.test]);
            data.extend(&training.dev);
        }
        data
    }

    /// Refuses settings that make no sense.
    pub fn check(&self) -> Result<()> {
        check_range("applied.classify.seeds", self.seeds, 1..=MAX_SEEDS)?;
        self.classifier.check()?;
        check_not_empty("applied.classify.trainings", &self.trainings)?;
        for training in self
            .trainings
            .iter()
            .filter(|training| training.out_of_scope.is_some())
        {
            check_not_empty(
                "`dev` of a training with `out_of_scope`",
                training.dev.as_slice(),
            )?;
        }
        let names: Vec<&str> = self
            .trainings
            .iter()
            .map(|training| training.name.as_str())
            .collect();
        check_no_repeats("applied.classify.trainings", &names)
    }
}
