//! The metrics that reports show, as rows name them. Each but a size is in percent.

/// Entity F1, or for paraphrase the F1 of the positive class.
pub const F1: &str = "f1";
/// Entity F1 for each entity type.
pub const F1_BY_TYPE: &str = "f1_by_type";
/// Entity F1 for entities of one word, and of several.
pub const F1_BY_LENGTH: &str = "f1_by_length";
/// Entity F1 for entities whose words were seen in training, and for the rest.
pub const F1_BY_NOVELTY: &str = "f1_by_novelty";
/// A system's F1 less that of the system that it is held against, at the same seed.
pub const F1_CHANGE: &str = "f1_change";
/// Entity F1 when a prediction of a type that the test set lacks counts as a mistake.
pub const F1_ALL_TYPES: &str = "f1_all_types";
/// The expected calibration error of a model's scores.
pub const CALIBRATION_ERROR: &str = "calibration_error";
/// The size of a model's file, in millions of bytes.
pub const MEGABYTES: &str = "megabytes";
/// The tokens that have a vector.
pub const TOKEN_COVERAGE: &str = "token_coverage";
/// The tokens within entities that have a vector.
pub const ENTITY_TOKEN_COVERAGE: &str = "entity_token_coverage";
/// Correct answers.
pub const ACCURACY: &str = "accuracy";
/// Accuracy on the analogies whose four words have vectors.
pub const ACCURACY_COVERED: &str = "accuracy_covered";
/// Accuracy on the analogies in [`PHRASAL_CATEGORIES`].
pub const ACCURACY_PHRASAL: &str = "accuracy_phrasal";
/// Accuracy for each category of analogies.
pub const ACCURACY_BY_CATEGORY: &str = "accuracy_by_category";
/// Accuracy for each phrase length. The subset is the number of words.
pub const ACCURACY_BY_LENGTH: &str = "accuracy_by_length";
/// Animacy accuracy for each form of markable.
pub const ACCURACY_BY_FORM: &str = "accuracy_by_form";
/// Animacy accuracy on all markables, including those that some system does not cover.
pub const ACCURACY_ALL: &str = "accuracy_all";
/// The mean of each class's F1.
pub const MACRO_F1: &str = "macro_f1";
/// The test rows whose text is in the training set too.
pub const SEEN_IN_TRAINING: &str = "seen_in_training";
/// The score under which a classifier answers none.
pub const THRESHOLD: &str = "threshold";
/// The texts with none of a classifier's labels for which it answers none, at that threshold.
pub const OUT_OF_SCOPE_RECALL: &str = "out_of_scope_recall";
/// Its accuracy on the other texts, at that threshold.
pub const ACCURACY_AT_THRESHOLD: &str = "accuracy_at_threshold";
/// Spearman's rank correlation, times 100.
pub const SPEARMAN: &str = "spearman";
/// The test items that have vectors.
pub const COVERAGE: &str = "coverage";

/// The analogy categories that the SPhrase paper calls phrasal.
pub const PHRASAL_CATEGORIES: [&str; 3] =
    ["capital-common-countries", "capital-world", "city-in-state"];
