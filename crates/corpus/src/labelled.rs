//! Labelled files as a corpus: each sentence is a paragraph, and each entity a phrase.

use std::ops::ControlFlow::{self, Break, Continue};
use std::ops::Range;

use phrasemark_io::internal::decode;
use phrasemark_io::{Input, Lines, Result};
use phrasemark_labels::Columns;
use phrasemark_labels::internal::{Request, Source, Tag, TokenReader, Wanted, spans};

use crate::conllu::{self, is_conllu};
use crate::mentions::MentionNotation;
use crate::paragraph::MAX_PARAGRAPH;
use crate::text::{CLOSE, OPEN};

/// A callback that is given each sentence as a line with phrase marks, and breaks to stop.
type EmitSentence<'a> = &'a mut dyn FnMut(&str) -> ControlFlow<()>;

/// Reads CoNLL-U, or any layout that `ner` reads.
pub(crate) fn read_sentences(
    input: Input,
    text_field: Option<&str>,
    emit: EmitSentence,
) -> Result<ControlFlow<()>> {
    if is_conllu(&decode(input.head())) {
        read_conllu(Lines::new(input)?, emit)
    } else {
        read_tagged(Lines::new(input)?, text_field, emit)
    }
}

fn read_tagged(
    lines: Lines,
    text_field: Option<&str>,
    emit: EmitSentence,
) -> Result<ControlFlow<()>> {
    let mut columns = Columns::default();
    columns.text_field = text_field.map(String::from);
    let request = Request::new(&columns, Wanted::Predicted);
    let mut reader = TokenReader::new(Source::new(lines, &request)?, &request);

    let mut tokens = Vec::new();
    let mut tags = Vec::new();
    while let Some(token) = reader.read()? {
        if token.starts_sentence || tokens.len() >= MAX_PARAGRAPH {
            if emit(&mark_entities(&tokens, &tags)).is_break() {
                return Ok(Break(()));
            }
            tokens.clear();
            tags.clear();
        }
        tokens.push(token.text);
        tags.push(token.tag.unwrap_or(Tag::OUTSIDE));
    }
    Ok(emit(&mark_entities(&tokens, &tags)))
}

fn read_conllu(mut lines: Lines, emit: EmitSentence) -> Result<ControlFlow<()>> {
    let mut emit_sentence =
        |sentence: &conllu::Sentence| emit(&mark_phrases(&sentence.tokens, &sentence.phrases()));
    let mut notation = MentionNotation::default();
    let mut sentence = conllu::Sentence::default();
    while let Some(line) = lines.read()? {
        let is_blank = line.text.trim().is_empty();
        if let Some(comment) = line.text.strip_prefix('#') {
            notation.read_comment(comment);
        } else if !is_blank {
            sentence.add_row(line, notation)?;
        }
        if is_blank || sentence.tokens.len() >= MAX_PARAGRAPH {
            match emit_sentence(&sentence) {
                Continue(()) => sentence = conllu::Sentence::default(),
                Break(()) => return Ok(Break(())),
            }
        }
    }
    Ok(emit_sentence(&sentence))
}

fn mark_entities(tokens: &[String], tags: &[Tag]) -> String {
    let entities = spans(tags);
    let phrases: Vec<Range<usize>> = entities.iter().map(|span| span.start..span.end).collect();
    mark_phrases(tokens, &phrases)
}

/// A sentence as one line with phrase marks. No two `phrases` overlap.
fn mark_phrases(tokens: &[String], phrases: &[Range<usize>]) -> String {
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
