//! The trivial baseline, after the one in the CoNLL-2003 shared task.

use std::collections::HashMap;

use phrasemark_runtime::Span;

use crate::dataset::Dataset;

/// Finds the names that had exactly one type in the training data, and nothing else.
pub struct NameList<'a> {
    /// The type of each name, or `None` for one that was seen with several types.
    names: HashMap<&'a [String], Option<&'a str>>,
    /// The most tokens in a name.
    longest: usize,
}

impl<'a> NameList<'a> {
    /// Lists the names in the training data.
    pub fn new(training: &'a Dataset) -> Self {
        let mut names = HashMap::default();
        let mut longest = 0;
        for (name, kind) in training.entities() {
            let known_kind = names.entry(name).or_insert(Some(kind));
            if *known_kind != Some(kind) {
                *known_kind = None;
            }
            longest = longest.max(name.len());
        }
        Self { names, longest }
    }

    /// Marks the longest listed name at each position, from left to right.
    pub fn tag(&self, tokens: &[String]) -> Vec<Span> {
        let mut spans = Vec::new();
        let mut start = 0;
        while start < tokens.len() {
            match self.longest_name_at(tokens, start) {
                Some(span) => {
                    start = span.end;
                    spans.push(span);
                }
                None => start += 1,
            }
        }
        spans
    }

    fn longest_name_at(&self, tokens: &[String], start: usize) -> Option<Span> {
        let last_end = tokens.len().min(start + self.longest);
        for end in (start + 1..=last_end).rev() {
            if let Some(Some(kind)) = self.names.get(&tokens[start..end]) {
                let kind = kind.to_string();
                return Some(Span { start, end, kind });
            }
        }
        None
    }
}
