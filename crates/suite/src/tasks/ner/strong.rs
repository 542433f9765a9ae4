//! A profile's `ner.strong`: rows for the tagger of `ner train --whole-vectors`, as it is or with some features changed.

use phrasemark_ner::{Feature, Settings};
use phrasemark_report::internal::{Ablation, SystemInfo};
use serde::{Deserialize, Serialize};

use crate::tasks::record::task_model;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct StrongTagger {
    pub name: String,
    /// The system whose vectors it takes.
    pub vectors: String,
    pub seeds: u64,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    with: Vec<Feature>,
    #[serde(default)]
    without: Vec<Feature>,
    epochs: Option<u32>,
    /// The row that it is tested against. By default that is the paper's tagger on the same vectors.
    against: Option<String>,
}

impl StrongTagger {
    pub fn settings(&self) -> Settings {
        let mut settings = Settings::strong().with_features(&self.with, &self.without);
        settings.epochs = self.epochs.unwrap_or(settings.epochs);
        settings
    }

    pub fn info(&self) -> SystemInfo {
        let added = feature_names(&self.with);
        let removed = feature_names(&self.without);
        let mut command = String::from("ner train --whole-vectors");
        if let Some(epochs) = self.epochs {
            command += &format!(" --epochs {epochs}");
        }
        for feature in &added {
            command += &format!(" --with {feature}");
        }
        for feature in &removed {
            command += &format!(" --without {feature}");
        }
        let made_by = format!("{command}, on the vectors of {}", self.vectors);
        let against = self.against.as_ref().unwrap_or(&self.vectors);
        let mut info = task_model(&self.name, against, made_by);
        info.ablation = Ablation::of(added, removed);
        info
    }
}

fn feature_names(features: &[Feature]) -> Vec<String> {
    let name = |feature| format!("{feature:?}").to_lowercase();
    features.iter().map(name).collect()
}
