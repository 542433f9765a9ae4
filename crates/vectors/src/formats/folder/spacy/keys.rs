//! Finds the word behind each key of spaCy's `key2row`.

use std::collections::HashMap;
use std::io::BufReader;
use std::path::Path;

use phrasemark_io::Result;

use super::Entry;
use crate::formats::folder::part;

/// The seed of spaCy's `hash_string`, which is MurmurHash64A over UTF-8.
const HASH_SEED: u64 = 1;

/// Names with consecutive numbers in `spacy.symbols`.
struct Symbols {
    first_key: u64,
    names: &'static str,
}

/// A word that is also one of spaCy's own labels, such as `number` or `X`, has the label's number as
/// its key and is not in `strings.json`. The labels left out here, such as `FLAG19`, are no words.
const SYMBOLS: [Symbols; 2] = [
    Symbols {
        first_key: 64,
        names: "ID ORTH LOWER NORM SHAPE PREFIX SUFFIX LENGTH CLUSTER LEMMA POS TAG DEP ENT_IOB \
            ENT_TYPE HEAD SENT_START SPACY PROB LANG ADJ ADP ADV AUX CONJ CCONJ DET INTJ NOUN NUM \
            PART PRON PROPN PUNCT SCONJ SYM VERB X EOL SPACE",
    },
    Symbols {
        first_key: 380,
        names: "PERSON NORP FACILITY ORG GPE LOC PRODUCT EVENT WORK_OF_ART LANGUAGE LAW DATE TIME \
            PERCENT MONEY QUANTITY ORDINAL CARDINAL acomp advcl advmod agent amod appos attr aux \
            auxpass cc ccomp complm conj cop csubj csubjpass dep det dobj expl hmod hyph infmod \
            intj iobj mark meta neg nmod nn npadvmod nsubj nsubjpass num number oprd obj obl \
            parataxis partmod pcomp pobj poss possessive preconj prep prt punct quantmod relcl \
            rcmod root xcomp acl ENT_KB_ID MORPH ENT_ID IDX _",
    },
];

/// The words that have one of the matrix's `rows`, in the order of `key2row`.
pub(super) fn read_entries(key_to_row: &Path, strings: &Path, rows: u64) -> Result<Vec<Entry>> {
    let mut words = words_by_key(strings)?;
    let mut reader = BufReader::new(part::open(key_to_row)?);
    let not_a_map = || part::damaged(key_to_row, "it is not a whole MessagePack map of numbers");
    let keys = rmp::decode::read_map_len(&mut reader).map_err(|_| not_a_map())?;

    let mut entries = Vec::new();
    let mut unknown_keys = 0;
    for _ in 0..keys {
        let key: u64 = rmp::decode::read_int(&mut reader).map_err(|_| not_a_map())?;
        let row: u64 = rmp::decode::read_int(&mut reader).map_err(|_| not_a_map())?;
        if row >= rows {
            let cause = format!("names row {row} of a matrix of {rows} rows");
            return Err(part::mismatched(key_to_row, cause));
        }
        match words.remove(&key) {
            Some(word) if is_word(&word) => entries.push(Entry { word, row }),
            Some(_) => {}
            None => unknown_keys += 1,
        }
    }
    if unknown_keys > keys / 2 {
        let cause = format!("has no word for {unknown_keys} of the {keys} keys in key2row");
        return Err(part::mismatched(strings, cause));
    }
    if unknown_keys > 0 {
        log::warn!(
            "{}: left out {unknown_keys} vectors whose words are not in it",
            strings.display()
        );
    }
    Ok(entries)
}

fn words_by_key(strings: &Path) -> Result<HashMap<u64, String>> {
    let strings: Vec<String> = part::read_json(strings)?;
    let mut words = HashMap::with_capacity(strings.len());
    for word in strings {
        words.insert(murmur2::murmur64a(word.as_bytes(), HASH_SEED), word);
    }
    for symbols in SYMBOLS {
        for (key, name) in (symbols.first_key..).zip(symbols.names.split(' ')) {
            words.insert(key, name.into());
        }
    }
    Ok(words)
}

/// spaCy makes tokens of white space too. No task looks those up, and no file could list them.
fn is_word(word: &str) -> bool {
    !word.trim_ascii().is_empty() && !word.contains(['\n', '\r', '\0'])
}
