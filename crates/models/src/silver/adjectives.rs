//! Finds the adjectives of places and the names of their peoples, which are names but no places.

use foldhash::{HashMap, HashSet};
use phrasemark_runtime::internal::compact::NameClass;

use super::words::looks_adjectival;
use crate::corpus::{Corpus, WordId};
use crate::targets::Classes;

/// Such a word mostly links to a title that it is no word of, as in `[[France|French]]`, or to a
/// language or a people. `classes` are those of the corpus's titles.
pub fn find(corpus: &Corpus, classes: &[Classes]) -> HashSet<WordId> {
    let mut balances: HashMap<WordId, i32> = HashMap::default();
    for sentence in corpus.sentences() {
        for (tokens, target) in sentence.links() {
            let word = sentence.words[tokens.end - 1];
            let text = corpus.text(word);
            if tokens.len() > 2 || !corpus.is_capitalised(word) || !looks_adjectival(text) {
                continue;
            }
            let title = corpus.title(target);
            let is_in_title = title.split([' ', ',']).any(|part| part == text);
            let is_derived = !is_in_title && classes[target as usize].has(NameClass::Place);
            let names_people = matches!(
                title.strip_prefix(text),
                Some(" language" | " people" | "s")
            );
            if is_derived || names_people {
                *balances.entry(word).or_default() += 1;
            } else if title == text {
                *balances.entry(word).or_default() -= 1;
            }
        }
    }
    let found = balances.into_iter().filter(|&(_, balance)| balance > 0);
    let plural = |word: WordId| corpus.spellings.number(&format!("{}s", corpus.text(word)));
    found
        .flat_map(|(word, _)| [Some(word), plural(word)])
        .flatten()
        .collect()
}
