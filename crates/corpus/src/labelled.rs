//! Labelled files as a corpus: each sentence is a paragraph, and each entity a phrase.

use std::ops::Range;

use phrasemark_io::{Input, Line, Lines, Result, decode, excerpt};
use phrasemark_labels::{Columns, Request, Source, Tag, TokenReader, Wanted, spans};

use crate::text::{CLOSE, MAX_PARAGRAPH, OPEN};
use crate::{MAX_PHRASE, MentionNotation};

const CONLLU_COLUMNS: usize = 10;

/// Is given each sentence as a line with phrase marks, and returns whether to go on.
type Emit<'a> = &'a mut dyn FnMut(&str) -> bool;

/// Whether a file starts as CoNLL-U does.
pub(crate) fn is_conllu(head: &str) -> bool {
    let mut rows = head
        .lines()
        .filter(|line| !line.trim().is_empty() && !line.starts_with('#'));
    rows.next().is_some_and(|row| {
        let ends_in_tag = row.rsplit('\t').next().and_then(Tag::parse).is_some();
        row.split('\t').count() == CONLLU_COLUMNS && row.starts_with('1') && !ends_in_tag
    })
}

/// Reads CoNLL-U, or any layout that `ner` reads. Returns whether to go on.
pub(crate) fn read_sentences(input: Input, text_field: Option<&str>, emit: Emit) -> Result<bool> {
    if is_conllu(&decode(input.head())) {
        return read_conllu(Lines::new(input)?, emit);
    }
    let mut columns = Columns::default();
    columns.text_field = text_field.map(String::from);
    let request = Request::new(&columns, Wanted::Predicted);
    let mut reader = TokenReader::new(Source::new(Lines::new(input)?, &request)?, &request);
    let mut tokens = Vec::new();
    let mut tags = Vec::new();
    loop {
        let next = reader.read()?;
        if next
            .as_ref()
            .is_none_or(|token| token.starts_sentence || tokens.len() >= MAX_PARAGRAPH)
        {
            let phrases: Vec<_> = spans(&tags)
                .into_iter()
                .map(|span| span.start..span.end)
                .collect();
            if !emit(&marked(&tokens, &phrases)) {
                return Ok(false);
            }
            tokens.clear();
            tags.clear();
        }
        let Some(token) = next else { return Ok(true) };
        tokens.push(token.text);
        tags.push(token.tag.unwrap_or(Tag::OUTSIDE));
    }
}

/// A sentence as one line. No two `phrases` overlap.
fn marked(tokens: &[String], phrases: &[Range<usize>]) -> String {
    let mut words: Vec<String> = tokens
        .iter()
        .map(|token| token.replace(char::is_control, " "))
        .collect();
    for phrase in phrases {
        words[phrase.start].insert(0, OPEN);
        words[phrase.end - 1].push(CLOSE);
    }
    words.join(" ")
}

/// A sentence of CoNLL-U, with the mentions in its `Entity=` attributes.
#[derive(Default)]
struct Sentence {
    tokens: Vec<String>,
    /// The chain and first token of each mention that has not been closed.
    open: Vec<(String, usize)>,
    mentions: Vec<Range<usize>>,
}

impl Sentence {
    fn add(&mut self, line: Line, notation: MentionNotation) -> Result<()> {
        let cells: Vec<&str> = line.text.split('\t').collect();
        let [id, word, .., misc] = cells[..] else {
            return Err(line.error(format!(
                "{} lacks the ten columns of CoNLL-U; mend it, or pass --format text",
                excerpt(line.text)
            )));
        };
        let start = self.tokens.len();
        // A range is a contraction whose words follow, and a decimal is an empty node.
        if !id.contains(['-', '.']) {
            self.tokens.push(word.into());
        }
        let entity = misc
            .trim_end()
            .split('|')
            .find_map(|attribute| attribute.strip_prefix("Entity="));
        for mark in entity
            .and_then(|cell| notation.marks(cell))
            .unwrap_or_default()
        {
            if mark.opens {
                self.open.push((mark.chain.into(), start));
            }
            if let Some(at) = self
                .open
                .iter()
                .rposition(|(chain, _)| mark.closes && chain == mark.chain)
            {
                self.mentions
                    .push(self.open.remove(at).1..self.tokens.len());
            }
        }
        Ok(())
    }

    /// Mentions nest, and the innermost ones of several words are the phrases.
    fn into_marked(mut self) -> String {
        self.mentions
            .retain(|mention| (2..=MAX_PHRASE).contains(&mention.len()));
        self.mentions.sort_by_key(|mention| mention.len());
        let mut is_taken = vec![false; self.tokens.len()];
        self.mentions.retain(|mention| {
            let is_free = !is_taken[mention.clone()].contains(&true);
            if is_free {
                is_taken[mention.clone()].fill(true);
            }
            is_free
        });
        marked(&self.tokens, &self.mentions)
    }
}

fn read_conllu(mut lines: Lines, emit: Emit) -> Result<bool> {
    let mut notation = MentionNotation::default();
    let mut sentence = Sentence::default();
    while let Some(line) = lines.read()? {
        let is_blank = line.text.trim().is_empty();
        if let Some(comment) = line.text.strip_prefix('#') {
            notation.read_comment(comment);
        } else if !is_blank {
            sentence.add(line, notation)?;
        }
        if (is_blank || sentence.tokens.len() >= MAX_PARAGRAPH)
            && !emit(&std::mem::take(&mut sentence).into_marked())
        {
            return Ok(false);
        }
    }
    Ok(emit(&sentence.into_marked()))
}
