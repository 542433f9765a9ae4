//! The names that headers give their columns. In each list, the earlier names are preferred.

pub(crate) const TOKEN_NAMES: &[&str] =
    &["token", "tokens", "word", "words", "form", "text", "char"];
pub(crate) const GOLD_NAMES: &[&str] = &[
    "gold", "gold_tag", "true", "ner_tag", "ner_tags", "ner", "ne", "entity", "bio", "iob",
    "label", "labels", "tag", "tags",
];
pub(crate) const PREDICTED_NAMES: &[&str] = &["predicted", "prediction", "pred", "pred_tag"];
pub(crate) const SENTENCE_NAMES: &[&str] = &[
    "sentence_id",
    "sent_id",
    "sentence",
    "sentence_idx",
    "sentence_no",
    "sentence_number",
    "sent",
];
pub(crate) const DOCUMENT_NAMES: &[&str] = &["document_id", "doc_id", "document", "doc"];
