//! The trivial baseline, after the one in the CoNLL-2003 shared task.

use std::collections::HashMap;

use crate::{Dataset, Span};

/// Finds the names that had exactly one type in the training data, and nothing else.
pub struct NameList<'a> {
    /// `None` for a name seen with several types.
    names: HashMap<&'a [String], Option<&'a str>>,
    longest: usize,
}

impl<'a> NameList<'a> {
    /// Lists the names in the training data.
    pub fn new(training: &'a Dataset) -> Self {
        let mut names = HashMap::default();
        for (name, kind) in training.entities() {
            let known = names.entry(name).or_insert(Some(kind));
            *known = known.filter(|known| *known == kind);
        }
        Self {
            longest: names.keys().map(|name| name.len()).max().unwrap_or(0),
            names,
        }
    }

    /// Marks the longest listed name at each place, from left to right.
    pub fn tag(&self, tokens: &[String]) -> Vec<Span> {
        let (mut spans, mut start) = (Vec::new(), 0);
        while start < tokens.len() {
            let mut ends = (start + 1..=tokens.len().min(start + self.longest)).rev();
            let span = ends.find_map(|end| {
                Some(Span {
                    start,
                    end,
                    kind: (*self.names.get(&tokens[start..end])?)?.into(),
                })
            });
            start = span.as_ref().map_or(start + 1, |span| span.end);
            spans.extend(span);
        }
        spans
    }
}
