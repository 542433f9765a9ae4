//! Gathers two-word phrases from WordNet, lists and Wiktionary dumps, and inflects them.

use std::collections::BTreeSet;
use std::path::Path;

use phrasemark_io::internal::thousands;
use phrasemark_io::{Error, Input, Lines, Result};

use super::entries::{parse_entry, read_entries};
use super::inflect::WordClass;
use super::phrase::Phrase;

/// The plural of a shorter noun, such as the letter in `vitamin a`, would be some other word.
const MIN_INFLECTED_NOUN_BYTES: usize = 3;

/// Phrases to look for, in lower case.
#[derive(Clone, Debug, Default)]
pub struct Collection {
    /// WordNet's verbs, whose first word inflects.
    verb_phrases: BTreeSet<Phrase>,
    /// WordNet's nouns, whose second word inflects.
    noun_phrases: BTreeSet<Phrase>,
    /// WordNet's other phrases, which do not inflect.
    fixed_phrases: BTreeSet<Phrase>,
    /// The phrases of lists and dumps, which give no part of speech.
    listed_phrases: BTreeSet<Phrase>,
    verbs: WordClass,
    nouns: WordClass,
}

#[derive(Clone, Copy)]
enum PartOfSpeech {
    Verb,
    Noun,
    Adjective,
    Adverb,
}

impl PartOfSpeech {
    const ALL: [Self; 4] = [Self::Verb, Self::Noun, Self::Adjective, Self::Adverb];

    /// Its name in the names of WordNet's files.
    fn name(self) -> &'static str {
        match self {
            Self::Verb => "verb",
            Self::Noun => "noun",
            Self::Adjective => "adj",
            Self::Adverb => "adv",
        }
    }
}

impl Collection {
    /// Reads each of `paths`: WordNet's `dict` folder, a Wiktionary XML dump (whose English
    /// titles are taken), or a list with a phrase on each line.
    pub fn read(paths: &[impl AsRef<Path>]) -> Result<Self> {
        let mut collection = Self::default();
        for path in paths {
            let path = path.as_ref();
            let found = if path.is_dir() {
                collection.add_wordnet(path)?
            } else {
                collection.add_file(Input::open(path)?)?
            };
            if found == 0 {
                return Err(Error::in_file(
                    path,
                    "holds no phrase of two words; list one on each line, as `turn off` or \
                     `turn_off`",
                ));
            }
            log::info!("{}: {} two-word phrases", path.display(), thousands(found));
        }
        Ok(collection)
    }

    /// Every phrase with its inflections, in order. Inflections need WordNet among the sources.
    pub(super) fn phrases(&self) -> Vec<Phrase> {
        let mut all = BTreeSet::new();
        all.extend(self.verb_phrases.iter().cloned());
        all.extend(self.noun_phrases.iter().cloned());
        all.extend(self.fixed_phrases.iter().cloned());
        all.extend(self.listed_phrases.iter().cloned());
        for phrase in &self.verb_phrases {
            self.add_conjugations(phrase, &mut all);
        }
        for phrase in &self.noun_phrases {
            self.add_plurals(phrase, &mut all);
        }
        // A phrase that WordNet lacks is inflected in every way that its words allow.
        for phrase in &self.listed_phrases {
            if self.is_in_wordnet(phrase) {
                continue;
            }
            if self.verbs.contains(&phrase.first) {
                self.add_conjugations(phrase, &mut all);
            }
            if self.nouns.contains(&phrase.second) {
                self.add_plurals(phrase, &mut all);
            }
        }
        all.into_iter().collect()
    }

    fn is_in_wordnet(&self, phrase: &Phrase) -> bool {
        self.verb_phrases.contains(phrase)
            || self.noun_phrases.contains(phrase)
            || self.fixed_phrases.contains(phrase)
    }

    fn add_conjugations(&self, phrase: &Phrase, all: &mut BTreeSet<Phrase>) {
        for form in self.verbs.conjugations(&phrase.first) {
            all.insert(Phrase::new(&form, &phrase.second));
        }
    }

    fn add_plurals(&self, phrase: &Phrase, all: &mut BTreeSet<Phrase>) {
        if phrase.second.len() < MIN_INFLECTED_NOUN_BYTES {
            return;
        }
        for form in self.nouns.plurals(&phrase.second) {
            all.insert(Phrase::new(&phrase.first, &form));
        }
    }

    /// Adds a list or a dump, and returns how many of its entries have two words.
    pub(super) fn add_file(&mut self, input: Input) -> Result<u64> {
        let phrases = read_entries(input)?;
        let found = phrases.len() as u64;
        self.listed_phrases.extend(phrases);
        Ok(found)
    }

    /// Adds WordNet, and returns how many distinct two-word lemmas it has.
    fn add_wordnet(&mut self, folder: &Path) -> Result<u64> {
        let dict = folder.join("dict");
        let folder = if dict.is_dir() { &dict } else { folder };
        if !folder.join("index.noun").exists() {
            return Err(Error::in_file(
                folder,
                "is a folder with no `index.noun`; give WordNet's folder, or a file of phrases",
            ));
        }
        let mut two_word_lemmas = BTreeSet::new();
        for part_of_speech in PartOfSpeech::ALL {
            two_word_lemmas.extend(self.add_index(folder, part_of_speech)?);
            self.add_exceptions(folder, part_of_speech)?;
        }
        Ok(two_word_lemmas.len() as u64)
    }

    /// Reads a file such as `index.verb`, and returns its two-word lemmas.
    fn add_index(&mut self, folder: &Path, part_of_speech: PartOfSpeech) -> Result<Vec<String>> {
        let mut lines = Lines::open(&folder.join(format!("index.{}", part_of_speech.name())))?;
        let mut two_word_lemmas = Vec::new();
        while let Some(line) = lines.read()? {
            // The licence at the top is indented, so its lines give an empty lemma.
            let lemma = line.text.split(' ').next().unwrap_or_default();
            if let Some(class) = self.word_class(part_of_speech) {
                class.add_lemma(lemma);
            }
            if lemma.matches('_').count() != 1 {
                continue;
            }
            two_word_lemmas.push(lemma.to_owned());
            if let Some(phrase) = parse_entry(lemma) {
                match part_of_speech {
                    PartOfSpeech::Verb => self.verb_phrases.insert(phrase),
                    PartOfSpeech::Noun => self.noun_phrases.insert(phrase),
                    _ => self.fixed_phrases.insert(phrase),
                };
            }
        }
        Ok(two_word_lemmas)
    }

    /// Reads a file such as `verb.exc`, where each line has an irregular form and then its lemmas.
    fn add_exceptions(&mut self, folder: &Path, part_of_speech: PartOfSpeech) -> Result<()> {
        let mut lines = Lines::open(&folder.join(format!("{}.exc", part_of_speech.name())))?;
        while let Some(line) = lines.read()? {
            let mut fields = line.text.split_whitespace();
            let Some(form) = fields.next() else { continue };
            if let Some(phrase) = parse_entry(form) {
                self.fixed_phrases.insert(phrase);
            }
            if let Some(class) = self.word_class(part_of_speech) {
                for lemma in fields {
                    class.add_irregular_form(lemma, form);
                }
            }
        }
        Ok(())
    }

    /// The lemmas of a part of speech, if it is one that is inflected.
    fn word_class(&mut self, part_of_speech: PartOfSpeech) -> Option<&mut WordClass> {
        match part_of_speech {
            PartOfSpeech::Verb => Some(&mut self.verbs),
            PartOfSpeech::Noun => Some(&mut self.nouns),
            PartOfSpeech::Adjective | PartOfSpeech::Adverb => None,
        }
    }
}
