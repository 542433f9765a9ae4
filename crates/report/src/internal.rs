//! What phrasemark's own crates use to write results.
//!
//! This module is outside the stability promise: any release may change it. Start at [`Recorder`].

pub use crate::description::{
    Ablation, AnalogyInfo, Benchmark, Bound, ConditionInfo, Control, ControlInfo, DatasetInfo,
    DatasetRole, FeatureChange, Method, RunKind, SystemInfo, SystemRole, Target, TaskInfo,
    TrainingInfo, Units,
};
pub use crate::details::{
    Compared, Comparison, Confusion, CorpusFacts, Curve, Details, Disagreement, Fit, Group, Idea,
    Marking, Neighbours, Size, Training,
};
pub use crate::folder::declare_report;
pub use crate::metric::PHRASAL_CATEGORIES;
pub use crate::predictions::{Answer, SystemAnswers, TestItem, TestSet};
pub use crate::recorder::{Recorder, RunInfo};
pub use crate::reliability::{Prediction, Reliability};
pub use crate::results::DataFile;
pub use crate::summary::rounded;
pub use crate::tally::{Counts, Tally};

/// The names of the metrics that reports show.
pub mod metric {
    pub use crate::metric::{
        ACCURACY, ACCURACY_ALL, ACCURACY_AT_THRESHOLD, ACCURACY_BY_CATEGORY, ACCURACY_BY_FORM,
        ACCURACY_BY_LENGTH, ACCURACY_COVERED, ACCURACY_PHRASAL, CALIBRATION_ERROR, COVERAGE,
        ENTITY_TOKEN_COVERAGE, F1, F1_ALL_TYPES, F1_BY_LENGTH, F1_BY_NOVELTY, F1_BY_TYPE,
        F1_CHANGE, MACRO_F1, MEGABYTES, OUT_OF_SCOPE_RECALL, SEEN_IN_TRAINING, SPEARMAN, THRESHOLD,
        TOKEN_COVERAGE,
    };
}
