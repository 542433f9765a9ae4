//! What a task can ask of a system.

/// A use of a system's vectors. A task has one, and scores every system that offers it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Need {
    /// A vector for each word, to compare with other words' vectors.
    Words,
    /// A vector for each token of a sentence, as a tagger's input.
    Tokens,
    /// Vectors of a sentence's words and phrases, to combine into features of the sentence.
    Sentences,
    /// A vector for the context of a mention: its two neighbouring words, or their skip-bigram.
    Contexts,
}

impl Need {
    /// What a user's own vectors are tried on.
    pub const ALL: [Self; 4] = [Self::Words, Self::Tokens, Self::Sentences, Self::Contexts];
}
