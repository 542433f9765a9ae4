//! The usual names of columns.

/// Names that set the gold labels apart from predicted ones.
pub(crate) const GOLD: &[&str] = &[
    "gold_label",
    "gold_labels",
    "gold",
    "true_label",
    "y_true",
    "actual",
    "truth",
];
pub(crate) const LABEL: &[&str] = &["label", "labels"];
/// Names that mean the labels if a file has just one of them.
pub(crate) const LIKELY_GOLD: &[&str] = &[
    "category",
    "categories",
    "class",
    "class_index",
    "intent",
    "sentiment",
    "polarity",
    "topic",
    "topics",
    "emotion",
    "target",
    "tag",
    "tags",
    "y",
    "entailment_judgment",
    "quality",
    "is_duplicate",
    "is_paraphrase",
];
/// Names of predicted labels, in order of preference.
pub(crate) const PREDICTED: &[&str] = &[
    "predicted",
    "prediction",
    "predictions",
    "pred",
    "predicted_label",
    "predicted_labels",
    "pred_label",
    "y_pred",
    "labels",
    "label",
];
pub(crate) const TEXT: &[&str] = &["text"];
/// Names that mean the text if a file has just one of them.
pub(crate) const LIKELY_TEXT: &[&str] = &[
    "sentence",
    "content",
    "review",
    "review_text",
    "message",
    "utterance",
    "question",
    "query",
    "tweet",
    "body",
    "comment",
    "comment_text",
    "document",
    "description",
    "headline",
    "title",
    "abstract",
    "input",
];
/// The usual names of a pair's two texts.
pub const PAIRS: &[[&str; 2]] = &[
    ["#1 string", "#2 string"],
    ["sentence1", "sentence2"],
    ["question1", "question2"],
    ["text1", "text2"],
    ["text_a", "text_b"],
    ["sentence_a", "sentence_b"],
    ["s1", "s2"],
    ["premise", "hypothesis"],
    ["text", "text_pair"],
];
pub(crate) const ID: &[&str] = &["id", "pair_id", "idx", "guid", "uid"];

/// Whether two names differ only in case, spaces and punctuation.
pub(crate) fn is_same(a: &str, b: &str) -> bool {
    fn folded(name: &str) -> impl Iterator<Item = char> {
        name.chars()
            .filter(|c| c.is_alphanumeric())
            .flat_map(char::to_lowercase)
    }
    folded(a).eq(folded(b))
}

/// Whether a name is one of those for texts.
pub(crate) fn is_text(name: &str) -> bool {
    let mut known = [TEXT, LIKELY_TEXT, PAIRS.as_flattened()]
        .into_iter()
        .flatten();
    known.any(|known| is_same(known, name))
}

/// Whether a name is in any of the lists.
pub(crate) fn is_known(name: &str) -> bool {
    let mut known = [GOLD, LABEL, LIKELY_GOLD, PREDICTED, ID]
        .into_iter()
        .flatten();
    is_text(name) || known.any(|known| is_same(known, name))
}
