//! The data of the papers' tasks, as examples for a classifier that can be saved.

use phrasemark_texts::{Example, LabelledTexts};

use crate::markables::Markable;
use crate::pairs::Pairs;

/// Each markable that has a word on both sides, as those two words and its animacy.
pub fn context_examples(markables: &[Markable]) -> LabelledTexts {
    let examples = markables.iter().filter_map(|markable| {
        let label = if markable.animate {
            "animate"
        } else {
            "inanimate"
        };
        Some(Example::new(markable.context.clone()?, [label]))
    });
    let mut set = LabelledTexts::new("the markables", examples.collect());
    set.name_text_columns(["before", "after"]);
    set
}

/// Each pair, with the label 1 for a paraphrase and otherwise 0.
pub fn pair_examples(pairs: Pairs) -> LabelledTexts {
    let examples = pairs
        .pairs
        .into_iter()
        .map(|pair| Example::new(pair.sentences, [u8::from(pair.same).to_string()]));
    LabelledTexts::new(pairs.path, examples.collect())
}
