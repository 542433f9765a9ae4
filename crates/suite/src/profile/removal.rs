//! The rule for `false`: it removes its key, unless the key is a switch.
//!
//! While a profile's layers are merged, `false` is a value like any other. The profile's own types
//! then say which keys are switches, so no list of keys is kept here.

use serde::de::DeserializeOwned;
use toml::{Table, Value};

/// The keys that lead from the top of a profile to one value.
type KeyPath = Vec<String>;

/// Removes each `false` that `T` does not take as a switch. An unknown key stays, to be reported.
pub(super) fn remove_false<T: DeserializeOwned>(mut table: Table) -> Table {
    let mut paths = Vec::new();
    take_false(&mut table, &[], &mut paths);
    for path in paths {
        let mut trial = table.clone();
        put_false(&mut trial, &path);
        match trial.clone().try_into::<T>() {
            Ok(_) => table = trial,
            Err(error) if error.message().starts_with("unknown field") => return trial,
            Err(_) => {}
        }
    }
    table
}

/// Removes every `false` from `table`, which is at `prefix`, and adds where each was to `paths`.
fn take_false(table: &mut Table, prefix: &[String], paths: &mut Vec<KeyPath>) {
    let keys: Vec<String> = table.keys().cloned().collect();
    for key in keys {
        let path = [prefix, std::slice::from_ref(&key)].concat();
        match &mut table[&key] {
            Value::Table(inner) => take_false(inner, &path, paths),
            Value::Boolean(false) => {
                table.remove(&key);
                paths.push(path);
            }
            _ => {}
        }
    }
}

fn put_false(table: &mut Table, path: &[String]) {
    match path {
        [] => {}
        [key] => {
            table.insert(key.clone(), false.into());
        }
        [key, rest @ ..] => {
            if let Some(Value::Table(inner)) = table.get_mut(key) {
                put_false(inner, rest);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::{Assets, Profile};

    const BASE: &str = "
        corpus = { text = ['a'], lowercase = true }
        vectors = { dim = 7 }
        grid = { models = ['word2vec'], windows = [1] }
        ner = { train = 'a', test = { a = 'a', b = 'b' }, seeds = 1 }";

    /// The profile that `changes` make of [`BASE`], as JSON.
    fn changed(changes: &[&str]) -> phrasemark_io::Result<serde_json::Value> {
        let file = tempfile::Builder::new().prefix("p").tempfile().unwrap();
        std::fs::write(&file, BASE).unwrap();
        let changes: Vec<String> = changes.iter().map(|change| change.to_string()).collect();
        let profile = Profile::load(file.path().to_str().unwrap(), &changes, &Assets::default())?;
        Ok(serde_json::json!(profile))
    }

    #[test]
    fn false_removes_any_key_whether_or_not_it_was_there() {
        let removals = [
            "grid=false",
            "vectors.dim=false",
            "ner.test.b=false",
            "corpus.max_tokens=false",
            "animacy=false",
        ];
        let profile = changed(&removals).unwrap();
        assert!(profile["grid"].is_null());
        assert_eq!(profile["vectors"]["dim"], 100);
        assert_eq!(profile["ner"]["test"], serde_json::json!({ "a": "a" }));
    }

    #[test]
    fn false_turns_a_switch_off_whatever_its_default() {
        let profile =
            changed(&["corpus.lowercase=false", "ner.tagger.bidirectional=false"]).unwrap();
        assert_eq!(profile["corpus"]["lowercase"], false);
        assert_eq!(profile["ner"]["tagger"]["bidirectional"], false);
    }

    #[test]
    fn a_removed_section_can_be_started_again() {
        let profile = changed(&["vectors=false", "vectors.window=2"]).unwrap();
        assert_eq!(profile["vectors"]["dim"], 100);
        assert_eq!(profile["vectors"]["window"], 2);
    }

    #[test]
    fn false_for_an_unknown_or_a_required_key_is_an_error() {
        for (change, message) in [
            ("ner.tagger.epohcs=false", "`epochs`?"),
            ("ner.seeds=false", "missing field `seeds`"),
        ] {
            let error = changed(&["grid=false", change]).unwrap_err().to_string();
            assert!(error.contains(message), "{error}");
        }
    }
}
