//! English inflections, by rule and from WordNet's lists of exceptions.

use foldhash::{HashMap, HashSet};

/// The lemmas of one part of speech.
#[derive(Clone, Debug, Default)]
pub(super) struct Class {
    pub lemmas: HashSet<String>,
    /// The irregular forms of each lemma.
    pub irregular: HashMap<String, Vec<String>>,
}

impl Class {
    /// A noun's plurals.
    pub fn plurals(&self, noun: &str) -> Vec<String> {
        let by_rule = noun.strip_suffix("man").map(|stem| format!("{stem}men"));
        self.with_irregular(noun, by_rule.into_iter().chain([with_s(noun)]))
    }

    /// A verb's other forms. The rules make some that do not exist, and so never match.
    pub fn conjugations(&self, verb: &str) -> Vec<String> {
        // WordNet lists doubled consonants as exceptions. Where it does, the rule would give the
        // forms of another verb, as `hop` would `hoped`.
        let listed = |ending: &str| {
            self.irregular
                .get(verb)
                .is_some_and(|forms| forms.iter().any(|form| form.ends_with(ending)))
        };
        let past = match after_consonant_y(verb) {
            Some(stem) => format!("{stem}ied"),
            None => format!("{}ed", verb.strip_suffix('e').unwrap_or(verb)),
        };
        let stem = verb
            .strip_suffix('e')
            .filter(|stem| stem.len() > 1 && !stem.ends_with(['e', 'o', 'y']));
        let by_rule = [
            (!listed("ed")).then_some(past),
            (!listed("ing")).then(|| format!("{}ing", stem.unwrap_or(verb))),
        ];
        let goes = verb.ends_with('o').then(|| format!("{verb}es"));
        self.with_irregular(
            verb,
            by_rule
                .into_iter()
                .flatten()
                .chain(goes)
                .chain([with_s(verb)]),
        )
    }

    fn with_irregular(&self, lemma: &str, regular: impl Iterator<Item = String>) -> Vec<String> {
        regular
            .chain(self.irregular.get(lemma).into_iter().flatten().cloned())
            .collect()
    }
}

fn after_consonant_y(word: &str) -> Option<&str> {
    word.strip_suffix('y')
        .filter(|stem| !stem.ends_with(['a', 'e', 'i', 'o', 'u']))
}

fn with_s(word: &str) -> String {
    match after_consonant_y(word) {
        Some(stem) => format!("{stem}ies"),
        None if ["s", "x", "z", "ch", "sh"]
            .iter()
            .any(|ending| word.ends_with(ending)) =>
        {
            format!("{word}es")
        }
        None => format!("{word}s"),
    }
}
