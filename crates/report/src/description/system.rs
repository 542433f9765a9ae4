//! What part each system plays in a run.

use serde::{Deserialize, Serialize};

/// Describes a name that rows have as their `system`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SystemInfo {
    /// The name in the rows.
    pub name: String,
    /// The part that it plays.
    pub role: SystemRole,
    /// The published system or standard baseline that it implements, with nothing added.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub method: Option<Method>,
    /// What its vectors were trained on, if this run trained them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub units: Option<Units>,
    /// The name of the system that it builds on, and is meant to beat.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub against: Option<String>,
    /// The command and flags that make it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub made_by: Option<String>,
    /// The features in which it differs from the system `against`, if it is an ablation.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ablation: Option<Ablation>,
    /// The name of the condition that it was trained under, in a run that has several.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub condition: Option<String>,
}

impl SystemInfo {
    /// Describes a system by its role alone.
    pub fn new(name: &str, role: SystemRole) -> Self {
        Self {
            name: name.into(),
            role,
            method: None,
            units: None,
            against: None,
            made_by: None,
            ablation: None,
            condition: None,
        }
    }

    /// Describes a published system or a standard baseline, under its usual name.
    pub fn of(method: Method) -> Self {
        Self {
            method: Some(method),
            units: method.units(),
            ..Self::new(method.name(), method.role())
        }
    }
}

/// The part that a system plays in its run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SystemRole {
    /// Vectors under the papers' task models. In a comparison, they are the candidate's rivals.
    Vectors,
    /// The user's vectors that an evaluation or a comparison is about.
    Candidate,
    /// One of the ways to train vectors that are compared beyond the papers, on the same text.
    VectorIdea,
    /// Vectors that are trained only for task models to build on.
    BaseVectors,
    /// A task model other than the papers' own, such as a tagger with more features.
    TaskModel,
    /// The model that a user gets by training on a dataset with no options.
    Default,
    /// A default model that was then trained further, on another dataset.
    Continued,
    /// A model that is built into the program.
    BuiltIn,
    /// A serious point of reference that the run trains no vectors for.
    Reference,
    /// A trivial baseline. It scores so far below the rest that plots only name it in a note.
    Baseline,
}

/// A system that one of the papers reports, or a standard control.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::EnumString,
    strum::IntoStaticStr,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Method {
    /// Skip-gram.
    Word2vec,
    /// SPhrase.
    Sphrase,
    /// SPhrase (R).
    SphraseR,
    /// SPhrase (NU).
    SphraseNu,
    /// SPhrase (R) on random spans in place of the real phrases.
    Placebo,
    /// Skip-bigrams with k = 2.
    Skipb,
    /// Skip-bigrams with k = 2 or 3.
    SkipbK3,
    /// Vectors for the phrases of a lexicon.
    Lexicon,
    /// One-hot features of words.
    OneHot,
    /// Someone else's word vectors, where Yin and Schütze have Collobert's.
    Outside,
    /// Random vectors.
    Random,
    /// A tagger that marks the names that had one type in training.
    NameList,
    /// A classifier that always predicts the most frequent class.
    Majority,
    /// A classifier that calls every pair a paraphrase.
    AlwaysYes,
}

impl Method {
    /// Its usual name in rows.
    pub fn name(self) -> &'static str {
        self.into()
    }

    fn role(self) -> SystemRole {
        match self {
            Self::OneHot | Self::Outside => SystemRole::Reference,
            Self::Random | Self::NameList | Self::Majority | Self::AlwaysYes => {
                SystemRole::Baseline
            }
            _ => SystemRole::Vectors,
        }
    }

    fn units(self) -> Option<Units> {
        match self {
            Self::Word2vec => Some(Units::Words),
            Self::Sphrase | Self::SphraseR | Self::SphraseNu | Self::Placebo | Self::Lexicon => {
                Some(Units::Phrases)
            }
            Self::Skipb | Self::SkipbK3 => Some(Units::SkipBigrams),
            _ => None,
        }
    }
}

/// The units of text that a model of vectors knows of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Units {
    /// Words alone, with or without subwords.
    Words,
    /// Words and phrases.
    Phrases,
    /// Pairs of words with a gap. Such a model has no context window.
    SkipBigrams,
}

/// The features that one tagger has and its control lacks, or the other way round.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ablation {
    /// Which of the two has the features.
    pub change: FeatureChange,
    /// The features' names.
    pub features: Vec<String>,
}

/// How an ablation differs from its control.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum FeatureChange {
    /// It has features that the control lacks.
    Added,
    /// It lacks features that the control has.
    Removed,
}

impl Ablation {
    /// Returns `None` unless features are only added or only removed, since a difference in
    /// score could otherwise not be credited to them.
    pub fn of(added: Vec<String>, removed: Vec<String>) -> Option<Self> {
        if added.is_empty() == removed.is_empty() {
            None
        } else if removed.is_empty() {
            Some(Self {
                change: FeatureChange::Added,
                features: added,
            })
        } else {
            Some(Self {
                change: FeatureChange::Removed,
                features: removed,
            })
        }
    }

    pub(crate) fn feature_names(&self) -> String {
        self.features.join(" and ")
    }
}
