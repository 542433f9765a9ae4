//! Mentions labelled by their chain's pronouns (Yin and Schütze 2014, section 4.1).

use phrasemark_corpus::tokenise;

use crate::Coreference;

const ANIMATE: [&str; 5] = ["she", "her", "he", "him", "his"];
const INANIMATE: [&str; 2] = ["it", "its"];
const OTHER_PRONOUNS: [&str; 22] = [
    "hers", "herself", "himself", "itself", "i", "me", "my", "mine", "myself", "you", "your", "yours", "yourself",
    "we", "us", "our", "they", "them", "their", "thou", "thee", "thy",
];

/// What a mention is made of. Pronouns stand in places of their own, so they are scored apart too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Form {
    /// A personal or possessive pronoun.
    Pronoun,
    /// Any other single word.
    Word,
    /// Several words.
    Longer,
}

/// A mention in a chain whose pronouns tell its animacy.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Markable {
    /// Its document, from 0. The parts of one document share a number.
    pub document: usize,
    /// The tokens to its left and right, as the corpus's tokeniser has them; `None` at a document's edge.
    pub context: Option<[String; 2]>,
    /// The two tokens beyond each of those, the nearer first; empty at a document's edge.
    pub beyond: [String; 4],
    /// The label.
    pub animate: bool,
    /// What it is made of.
    pub form: Form,
}

impl Coreference {
    /// The mentions of each chain that has pronouns of one kind only.
    pub fn markables(&self) -> Vec<Markable> {
        let mut markables = Vec::new();
        for (number, parts) in self.documents.chunk_by(|a, b| a.name == b.name).enumerate() {
            for (tokens, mentions) in
                parts.iter().flat_map(|part| part.chains.values().map(|mentions| (&part.tokens, mentions)))
            {
                let is_any = |&(first, last): &(usize, usize), words: &[&str]| {
                    first == last && words.iter().any(|word| word.eq_ignore_ascii_case(&tokens[first]))
                };
                let has = |words: &[&str]| mentions.iter().any(|mention| is_any(mention, words));
                let animate = has(&ANIMATE);
                if animate == has(&INANIMATE) {
                    continue;
                }
                for mention @ &(first, last) in mentions {
                    let context = || {
                        Some([
                            tokenise(&tokens[first.checked_sub(1)?]).pop()?,
                            tokenise(tokens.get(last + 1)?).into_iter().next()?,
                        ])
                    };
                    let pronoun =
                        [&ANIMATE[..], &INANIMATE, &OTHER_PRONOUNS].iter().any(|words| is_any(mention, words));
                    let form = match (pronoun, first == last) {
                        (true, _) => Form::Pronoun,
                        (false, true) => Form::Word,
                        (false, false) => Form::Longer,
                    };
                    let beyond = [first.wrapping_sub(2), first.wrapping_sub(3), last + 2, last + 3]
                        .map(|at| tokens.get(at).cloned().unwrap_or_default());
                    markables.push(Markable { document: number, context: context(), beyond, animate, form });
                }
            }
        }
        markables
    }
}
