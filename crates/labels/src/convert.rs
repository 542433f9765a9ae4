//! Writes a dataset in one of two plain layouts.

use std::io::{self, Write};

use phrasemark_io::internal::excerpt;
use phrasemark_io::{Error, Result};
use serde_json::json;

use crate::dataset::Dataset;
use crate::scheme::Scheme;
use crate::tags::Tag;

/// A token as one cell of a tab-separated row.
pub fn as_cell(token: &str) -> String {
    token.replace(['\t', '\n', '\r'], " ")
}

impl Dataset {
    /// Refuses a type that could not be read back from a tag.
    pub fn check_writable(&self) -> Result<()> {
        for kind in self.kinds().into_keys() {
            if !kind.is_empty() && Tag::parse(&format!("B-{kind}")).is_none() {
                let problem = format!(
                    "the type {} cannot be part of a tag; rename it without `,` and `;`",
                    excerpt(kind)
                );
                return Err(Error::in_file(&self.path, problem));
            }
        }
        Ok(())
    }

    /// Writes a token, a tab and a tag on each line, and a blank line after each sentence.
    /// `-DOCSTART-` stands before each document, unless there is just one or each is one sentence.
    pub fn write_conll(&self, out: &mut dyn Write, scheme: Scheme) -> io::Result<()> {
        let marks_documents = self.documents() > 1 && self.documents() < self.sentences.len();
        let mut last_document = None;
        for sentence in &self.sentences {
            if marks_documents && last_document != Some(sentence.document) {
                writeln!(out, "-DOCSTART-\tO\n")?;
            }
            last_document = Some(sentence.document);
            let tags = scheme.tags(&sentence.spans, sentence.tokens.len());
            for (token, tag) in sentence.tokens.iter().zip(tags) {
                writeln!(out, "{}\t{tag}", as_cell(token))?;
            }
            writeln!(out)?;
        }
        Ok(())
    }

    /// Writes a JSON object for each sentence, with `document`, `tokens` and `ner_tags`.
    pub fn write_json_lines(&self, out: &mut dyn Write, scheme: Scheme) -> io::Result<()> {
        for sentence in &self.sentences {
            let tags = scheme.tags(&sentence.spans, sentence.tokens.len());
            let record = json!({
                "document": sentence.document,
                "tokens": sentence.tokens,
                "ner_tags": tags,
            });
            writeln!(out, "{record}")?;
        }
        Ok(())
    }
}
