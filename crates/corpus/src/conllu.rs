//! Sentences of CoNLL-U, with the mentions in their `Entity=` attributes.

use std::ops::Range;

use phrasemark_io::internal::excerpt;
use phrasemark_io::{Line, Result};
use phrasemark_labels::internal::Tag;

use crate::mentions::{MentionMark, MentionNotation};
use crate::paragraph::is_phrase_length;

const COLUMNS: usize = 10;

/// Whether a file starts as CoNLL-U does.
pub(crate) fn is_conllu(head: &str) -> bool {
    let is_row = |line: &&str| !line.trim().is_empty() && !line.starts_with('#');
    let Some(row) = head.lines().find(is_row) else {
        return false;
    };
    let last_cell = row.rsplit('\t').next().unwrap_or_default();
    row.split('\t').count() == COLUMNS && row.starts_with('1') && Tag::parse(last_cell).is_none()
}

/// A mention whose closing bracket has not been read.
struct OpenMention {
    chain: String,
    first_token: usize,
}

#[derive(Default)]
pub(crate) struct Sentence {
    pub tokens: Vec<String>,
    open_mentions: Vec<OpenMention>,
    mentions: Vec<Range<usize>>,
}

impl Sentence {
    pub fn add_row(&mut self, line: Line, notation: MentionNotation) -> Result<()> {
        let cells: Vec<&str> = line.text.split('\t').collect();
        let [id, word, .., misc] = cells[..] else {
            return Err(line.error(format!(
                "{} lacks the ten columns of CoNLL-U; mend it, or pass --format text",
                excerpt(line.text)
            )));
        };
        let position = self.tokens.len();
        // A range is a contraction whose words follow, and a decimal is an empty node.
        if !id.contains(['-', '.']) {
            self.tokens.push(word.into());
        }
        let mut attributes = misc.trim_end().split('|');
        if let Some(entity) = attributes.find_map(|attribute| attribute.strip_prefix("Entity="))
            && let Some(marks) = notation.marks(entity)
        {
            for mark in marks {
                self.add_mark(mark, position);
            }
        }
        Ok(())
    }

    fn add_mark(&mut self, mark: MentionMark, position: usize) {
        if mark.opens {
            self.open_mentions.push(OpenMention {
                chain: mark.chain.into(),
                first_token: position,
            });
        }
        let is_same_chain = |mention: &OpenMention| mention.chain == mark.chain;
        if mark.closes
            && let Some(index) = self.open_mentions.iter().rposition(is_same_chain)
        {
            let mention = self.open_mentions.remove(index);
            self.mentions.push(mention.first_token..self.tokens.len());
        }
    }

    /// Mentions nest, and the innermost ones of several words are the phrases.
    pub fn phrases(&self) -> Vec<Range<usize>> {
        let mut candidates = self.mentions.clone();
        candidates.retain(|mention| is_phrase_length(mention.len()));
        candidates.sort_by_key(|mention| mention.len());

        let mut phrases = Vec::new();
        let mut is_in_phrase = vec![false; self.tokens.len()];
        for mention in candidates {
            let flags = &mut is_in_phrase[mention.clone()];
            if !flags.contains(&true) {
                flags.fill(true);
                phrases.push(mention);
            }
        }
        phrases
    }
}
