//! Gathers two-word phrases from WordNet, lists and Wiktionary dumps.

use std::collections::BTreeSet;
use std::path::Path;

use phrasemark_io::{Error, Input, Lines, Result, thousands};

use super::inflect::Class;
use crate::dump::{OnTruncation, is_dump, read_articles};
use crate::phrase_table::open_list;
use crate::tokenise;

type Phrase = (String, String);

/// Phrases to look for, in lower case.
#[derive(Clone, Debug, Default)]
pub struct Collection {
    /// From WordNet, where the part of speech says which word inflects.
    verbal: BTreeSet<Phrase>,
    nominal: BTreeSet<Phrase>,
    fixed: BTreeSet<Phrase>,
    /// From lists and dumps, which give none.
    listed: BTreeSet<Phrase>,
    verbs: Class,
    nouns: Class,
}

/// What dictionaries write in a phrase's gap, as in the paper's "take (something) apart".
const PLACEHOLDERS: [&str; 7] = [
    "something",
    "someone",
    "somebody",
    "oneself",
    "one's",
    "someone's",
    "somebody's",
];

/// The two tokens of an entry such as `turn_off` or `Take something apart`, if it has just two.
fn two_words(entry: &str) -> Option<Phrase> {
    // Wiktionary keeps an entry's quotations on a page of this name.
    let entry = entry
        .trim_start_matches("Citations:")
        .replace('_', " ")
        .to_lowercase();
    let words = match entry.split_whitespace().collect::<Vec<_>>()[..] {
        [first, second] => [first, second],
        [first, gap, second] if PLACEHOLDERS.contains(&gap.trim_matches(['(', ')'])) => {
            [first, second]
        }
        _ => return None,
    };
    let [first, second] = tokenise(&words.join(" ")).try_into().ok()?;
    Some((first, second))
}

impl Collection {
    /// Reads each of `paths`: WordNet's `dict` folder, a Wiktionary XML dump (whose English
    /// titles are taken), or a list with a phrase on each line.
    pub fn read(paths: &[impl AsRef<Path>]) -> Result<Self> {
        let mut collection = Self::default();
        for path in paths.iter().map(AsRef::as_ref) {
            let found = if path.is_dir() {
                collection.add_wordnet(path)?
            } else {
                collection.add_file(Input::open(path)?)?
            };
            if found == 0 {
                return Err(Error::in_file(
                    path,
                    "holds no phrase of two words; list one on each line, as `turn off` or `turn_off`",
                ));
            }
            log::info!("{}: {} two-word phrases", path.display(), thousands(found));
        }
        Ok(collection)
    }

    /// Every phrase with its inflections, in order. Those need WordNet among the sources.
    pub(super) fn phrases(&self) -> Vec<Phrase> {
        let mut all: BTreeSet<Phrase> = [&self.verbal, &self.nominal, &self.fixed, &self.listed]
            .into_iter()
            .flatten()
            .cloned()
            .collect();
        let unsorted = || {
            self.listed.iter().filter(|phrase| {
                [&self.verbal, &self.nominal, &self.fixed]
                    .iter()
                    .all(|known| !known.contains(*phrase))
            })
        };
        for (verb, rest) in self
            .verbal
            .iter()
            .chain(unsorted().filter(|(first, _)| self.verbs.lemmas.contains(first)))
        {
            all.extend(
                self.verbs
                    .conjugations(verb)
                    .into_iter()
                    .map(|form| (form, rest.clone())),
            );
        }
        for (rest, noun) in self
            .nominal
            .iter()
            .chain(unsorted().filter(|(_, second)| self.nouns.lemmas.contains(second)))
        {
            // The plural of a letter, as in `vitamin a`, would be some other word.
            all.extend(
                self.nouns
                    .plurals(noun)
                    .into_iter()
                    .filter(|_| noun.len() > 2)
                    .map(|form| (rest.clone(), form)),
            );
        }
        all.into_iter().collect()
    }

    /// Returns how many distinct two-word lemmas it has.
    fn add_wordnet(&mut self, folder: &Path) -> Result<u64> {
        let folder = &if folder.join("dict").is_dir() {
            folder.join("dict")
        } else {
            folder.into()
        };
        if !folder.join("index.noun").exists() {
            return Err(Error::in_file(
                folder,
                "is a folder with no `index.noun`; give WordNet's folder, or a file of phrases",
            ));
        }
        let (mut unused, mut lemmas) = (Class::default(), BTreeSet::new());
        for name in ["verb", "noun", "adj", "adv"] {
            let (phrases, class) = match name {
                "verb" => (&mut self.verbal, &mut self.verbs),
                "noun" => (&mut self.nominal, &mut self.nouns),
                _ => (&mut self.fixed, &mut unused),
            };
            let mut index = Lines::open(&folder.join(format!("index.{name}")))?;
            while let Some(line) = index.read()? {
                // The licence at the top is indented, so its lines give an empty lemma.
                let lemma = line.text.split(' ').next().unwrap_or_default();
                if lemma.matches('_').count() == 1 {
                    lemmas.insert(lemma.to_owned());
                    phrases.extend(two_words(lemma));
                }
                class.lemmas.insert(lemma.to_owned());
            }
            let mut exceptions = Lines::open(&folder.join(format!("{name}.exc")))?;
            while let Some(line) = exceptions.read()? {
                let mut fields = line.text.split_whitespace();
                let Some(form) = fields.next() else { continue };
                self.fixed.extend(two_words(form));
                fields.for_each(|lemma| {
                    class
                        .irregular
                        .entry(lemma.into())
                        .or_default()
                        .push(form.into())
                });
            }
        }
        Ok(lemmas.len() as u64)
    }

    /// Returns how many of its entries have two words.
    pub(super) fn add_file(&mut self, input: Input) -> Result<u64> {
        let (input, mut found) = (input.into_text()?, 0);
        let mut add = |entry: &str| {
            let phrase = two_words(entry);
            found += u64::from(phrase.is_some());
            self.listed.extend(phrase);
        };
        if is_dump(input.head()) {
            let _ = read_articles(input, OnTruncation::Fail, |page| {
                if page.text.lines().any(|line| {
                    line.starts_with("==") && line.trim_matches(['=', ' ']) == "English"
                }) {
                    add(&page.title);
                }
                std::ops::ControlFlow::Continue(())
            })?;
            return Ok(found);
        }
        let (mut reader, column) = open_list(Lines::new(input)?, &Default::default())?;
        while let Some(row) = reader.read_data()? {
            // A list may have each of the two words in a column of its own.
            let both_columns = format!("{} {}", row.cell(column), row.cell(column + 1));
            let has_two_columns = row.filled_len() == 2
                && !row.cell(column + 1).contains(|c: char| c.is_ascii_digit());
            let entry = if has_two_columns && !row.cell(column).contains([' ', '_']) {
                &both_columns
            } else {
                row.cell(column)
            };
            add(&serde_json::from_str::<String>(entry).unwrap_or_else(|_| entry.to_owned()));
        }
        Ok(found)
    }
}
