//! What a classifier says of itself.

use phrasemark_classify::ClassifierSettings;
use phrasemark_classify::internal::Record;
use phrasemark_io::internal::thousands;
use phrasemark_runtime::Classifier;
use phrasemark_runtime::internal::classifier::{CLASSIFIER_FILE, Order, TextsKind, model_of};
use serde::Serialize;

const BASE_DATA: &str = "the English base's word vectors, from English Wikipedia articles";
const BASE_LICENCE: &str =
    "the base's vectors in it are under CC BY-SA 4.0; the labels' own terms also apply";
const BASE_CREDIT: &str = "Wikipedia's contributors";

/// A classifier's score on one set, in percent.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ClassifierScore {
    /// The set.
    pub set: String,
    /// The classifier's accuracy.
    pub accuracy: f64,
    /// The accuracy of always giving the commonest answer.
    pub majority_accuracy: f64,
}

/// A classifier's description, as `model info` prints it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ClassifierInfo {
    /// `classifier`.
    pub kind: &'static str,
    /// The number of its file's format.
    pub format: u32,
    /// What it is given, in words.
    pub input: &'static str,
    /// Whether it gives an input any number of labels.
    pub multi_label: bool,
    /// The labels that it can give.
    pub labels: Vec<String>,
    /// The size of its file, without any compression.
    pub bytes: u64,
    /// What it learnt from.
    pub data: Vec<String>,
    /// The terms that come with that data, as far as they are known.
    pub licence: Option<String>,
    /// Who made that data.
    pub credits: Vec<String>,
    /// Its score on the rows that chose its settings.
    pub scores: Vec<ClassifierScore>,
    /// The settings that it was trained with, and the C that was chosen.
    pub settings: ClassifierSettings,
}

impl ClassifierInfo {
    /// Describes a classifier.
    pub fn of(classifier: &Classifier) -> Self {
        let Record {
            mut settings,
            rows,
            cost,
            has_dev,
            held_out,
            ..
        } = Record::of(classifier).unwrap_or_default();
        settings.cost = Some(cost);
        let encoder = &model_of(classifier).encoder;
        let mut data = vec![format!("{} labelled rows", thousands(rows as u64))];
        if settings.base {
            data.push(BASE_DATA.into());
        }
        for table in encoder.vectors.iter().skip(usize::from(settings.base)) {
            data.push(format!(
                "{} vectors of {} values",
                thousands(table.map.index.rows() as u64),
                table.dim()
            ));
        }
        let set = if has_dev {
            "development rows"
        } else {
            "training rows, by cross-validation"
        };
        let score = held_out.map(|held_out| ClassifierScore {
            set: format!("{} {set}", thousands(held_out.rows as u64)),
            accuracy: held_out.accuracy,
            majority_accuracy: held_out.majority_accuracy,
        });
        Self {
            kind: CLASSIFIER_FILE.name,
            format: CLASSIFIER_FILE.version,
            input: match &encoder.kind {
                TextsKind::Single => "one text",
                TextsKind::Pair(pair) if pair.order == Order::Ignored => {
                    "a pair of texts, in either order"
                }
                TextsKind::Pair(_) => "a pair of texts, whose order matters",
                TextsKind::Context => "the text before a mention, and the text after it",
            },
            multi_label: classifier.is_multi_label(),
            labels: classifier.labels().into(),
            bytes: classifier.to_bytes().len() as u64,
            data,
            licence: settings.base.then(|| BASE_LICENCE.into()),
            credits: Vec::from_iter(settings.base.then(|| BASE_CREDIT.into())),
            scores: Vec::from_iter(score),
            settings,
        }
    }
}
