//! Writes a dataset in one of two plain layouts.

use std::io::{self, Write};

use phrasemark_io::{Error, Result, excerpt};
use serde_json::json;

use crate::tags::Tag;
use crate::{Dataset, Scheme};

/// A token as one cell of a tab-separated row.
pub fn as_cell(token: &str) -> String {
    token.replace(['\t', '\n', '\r'], " ")
}

impl Dataset {
    /// Refuses a type that could not be read back from a tag.
    pub fn check_writable(&self) -> Result<()> {
        let unwritable =
            |kind: &&str| !kind.is_empty() && Tag::parse(&format!("B-{kind}")).is_none();
        match self.kinds().into_keys().find(unwritable) {
            Some(kind) => {
                let problem = format!(
                    "the type {} cannot be part of a tag; rename it without `,` and `;`",
                    excerpt(kind)
                );
                Err(Error::in_file(&self.path, problem))
            }
            None => Ok(()),
        }
    }

    /// Writes a token, a tab and a tag on each line, and a blank line after each sentence. `-DOCSTART-` stands before
    /// each document, unless there is just one or each is one sentence.
    pub fn write_conll(&self, out: &mut dyn Write, scheme: Scheme) -> io::Result<()> {
        let marks_documents = (2..self.sentences.len()).contains(&self.documents());
        let mut document = None;
        for sentence in &self.sentences {
            if document.replace(sentence.document) != Some(sentence.document) && marks_documents {
                writeln!(out, "-DOCSTART-\tO\n")?;
            }
            for (token, tag) in sentence
                .tokens
                .iter()
                .zip(scheme.tags(&sentence.spans, sentence.tokens.len()))
            {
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
            writeln!(
                out,
                "{}",
                json!({ "document": sentence.document, "tokens": sentence.tokens, "ner_tags": tags })
            )?;
        }
        Ok(())
    }
}
