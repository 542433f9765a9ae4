//! English inflections, by rule and from WordNet's lists of exceptions.

use foldhash::{HashMap, HashSet};

/// The lemmas of one part of speech.
#[derive(Clone, Debug, Default)]
pub(super) struct WordClass {
    lemmas: HashSet<String>,
    /// The irregular forms of each lemma.
    irregular: HashMap<String, Vec<String>>,
}

impl WordClass {
    pub fn add_lemma(&mut self, lemma: &str) {
        self.lemmas.insert(lemma.into());
    }

    pub fn add_irregular_form(&mut self, lemma: &str, form: &str) {
        let forms = self.irregular.entry(lemma.into()).or_default();
        forms.push(form.into());
    }

    pub fn contains(&self, lemma: &str) -> bool {
        self.lemmas.contains(lemma)
    }

    /// A noun's plurals.
    pub fn plurals(&self, noun: &str) -> Vec<String> {
        let mut forms = self.irregular_forms(noun);
        forms.push(with_s(noun));
        if let Some(stem) = noun.strip_suffix("man") {
            forms.push(format!("{stem}men"));
        }
        forms
    }

    /// A verb's other forms. The rules make some that do not exist, and so never match.
    pub fn conjugations(&self, verb: &str) -> Vec<String> {
        let mut forms = self.irregular_forms(verb);
        // WordNet lists doubled consonants as exceptions. Where it does, the rule would give the
        // forms of another verb, as `hop` would `hoped`.
        let has_listed_ed = forms.iter().any(|form| form.ends_with("ed"));
        let has_listed_ing = forms.iter().any(|form| form.ends_with("ing"));
        if !has_listed_ed {
            forms.push(with_ed(verb));
        }
        if !has_listed_ing {
            forms.push(with_ing(verb));
        }
        if verb.ends_with('o') {
            forms.push(format!("{verb}es"));
        }
        forms.push(with_s(verb));
        forms
    }

    fn irregular_forms(&self, lemma: &str) -> Vec<String> {
        self.irregular.get(lemma).cloned().unwrap_or_default()
    }
}

/// The word without its last letter, if that is a `y` after a consonant.
fn before_consonant_y(word: &str) -> Option<&str> {
    let stem = word.strip_suffix('y')?;
    (!stem.ends_with(['a', 'e', 'i', 'o', 'u'])).then_some(stem)
}

fn with_s(word: &str) -> String {
    const SIBILANTS: [&str; 5] = ["s", "x", "z", "ch", "sh"];
    if let Some(stem) = before_consonant_y(word) {
        format!("{stem}ies")
    } else if SIBILANTS.iter().any(|ending| word.ends_with(ending)) {
        format!("{word}es")
    } else {
        format!("{word}s")
    }
}

fn with_ed(verb: &str) -> String {
    match before_consonant_y(verb) {
        Some(stem) => format!("{stem}ied"),
        None => format!("{}ed", verb.strip_suffix('e').unwrap_or(verb)),
    }
}

/// A final `e` is dropped, except in verbs like `be`, `see`, `hoe` and `dye`.
fn with_ing(verb: &str) -> String {
    match verb.strip_suffix('e') {
        Some(stem) if stem.len() > 1 && !stem.ends_with(['e', 'o', 'y']) => format!("{stem}ing"),
        _ => format!("{verb}ing"),
    }
}
