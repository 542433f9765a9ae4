//! Chooses which of spaCy's words get a row of our table, and in what order.

use std::collections::HashMap;

use super::Entry;

/// So many words at the start of a list show whether it is in order of frequency.
const SAMPLE: usize = 1000;
/// Common words are short. A list is taken to be in order of frequency if its first words have under
/// this share of the mean length. In `en_core_web_md` 3.8, which is shuffled, they have 0.97.
const SHORT_SHARE: f64 = 0.85;
/// Lower case, capitalised and upper case.
const USUAL_SPELLINGS: usize = 3;

/// The spellings of one word that differ only in case.
struct CaseGroup {
    /// The first is the one that look-up falls back on.
    spellings: Vec<Entry>,
}

/// A guess at how rare a word is, with the weightiest field first.
///
/// By this order, the first 100,000 words of `en_core_web_md` 3.8 cover 86% of CoNLL-2003's training
/// tokens. In the file's order they cover 49%, and all the words cover 96%.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rarity {
    /// A common word was seen in every case.
    lacks_a_case: bool,
    has_other_than_letters: bool,
    length: usize,
}

impl CaseGroup {
    fn rarity(&self) -> Rarity {
        let word = &self.spellings[0].word;
        let length = word.chars().count();
        // Punctuation is common, though it has neither cases nor letters.
        let is_long = length > 1;
        Rarity {
            lacks_a_case: is_long && self.spellings.len() < USUAL_SPELLINGS,
            has_other_than_letters: is_long && !word.chars().all(char::is_alphabetic),
            length,
        }
    }

    fn put_lower_case_first(&mut self) {
        self.spellings
            .sort_by_key(|entry| entry.word.chars().any(char::is_uppercase));
    }
}

/// Orders the words by falling frequency, as far as that can be told without counts.
///
/// A spelling is left out if look-up would find the same vector without it, through another case of
/// the word. That halves the memory of spaCy's English tables.
pub(super) fn commonest_first(mut entries: Vec<Entry>) -> Vec<Entry> {
    if is_shuffled(&entries) {
        let mut groups = group_by_case(entries);
        for group in &mut groups {
            group.put_lower_case_first();
        }
        groups.sort_by_cached_key(CaseGroup::rarity);
        entries = groups
            .into_iter()
            .flat_map(|group| group.spellings)
            .collect();
    }
    drop_redundant_cases(entries)
}

/// Whether a list is plainly not in order of frequency. One that is too short to tell is trusted.
fn is_shuffled(entries: &[Entry]) -> bool {
    entries.len() >= 10 * SAMPLE
        && mean_length(&entries[..SAMPLE]) >= SHORT_SHARE * mean_length(entries)
}

fn mean_length(entries: &[Entry]) -> f64 {
    let characters: usize = entries.iter().map(|entry| entry.word.chars().count()).sum();
    characters as f64 / entries.len() as f64
}

fn group_by_case(entries: Vec<Entry>) -> Vec<CaseGroup> {
    let mut groups: Vec<CaseGroup> = Vec::new();
    let mut group_of = HashMap::new();
    for entry in entries {
        let index = *group_of
            .entry(entry.word.to_lowercase())
            .or_insert(groups.len());
        match groups.get_mut(index) {
            Some(group) => group.spellings.push(entry),
            None => groups.push(CaseGroup {
                spellings: vec![entry],
            }),
        }
    }
    groups
}

fn drop_redundant_cases(mut entries: Vec<Entry>) -> Vec<Entry> {
    let mut fallback_rows = HashMap::new();
    entries.retain(|entry| {
        let lower_case = entry.word.to_lowercase();
        match fallback_rows.get(&lower_case) {
            Some(&fallback_row) => entry.row != fallback_row,
            None => {
                fallback_rows.insert(lower_case, entry.row);
                true
            }
        }
    });
    entries
}
