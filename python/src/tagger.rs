//! A trained tagger.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

use phrasemark_ner::{Entity, LineBreaks, Span};
use pyo3::prelude::*;

use crate::call::run;

/// An entity's text, type, start and end.
type Fields = (String, String, usize, usize);

#[pyclass(frozen, module = "phrasemark._native")]
pub(crate) struct Tagger(Arc<phrasemark_ner::Tagger>);

#[pymethods]
impl Tagger {
    #[new]
    fn load(watch: &Bound<PyAny>, flags: Vec<OsString>, path: PathBuf) -> PyResult<Self> {
        let read =
            move |level, _: phrasemark_io::Progress| phrasemark_ner::Tagger::read(&path, level);
        Ok(Self(
            run(watch, flags, |call| call.run("read the tagger", read))?.into(),
        ))
    }

    fn types(&self) -> Vec<String> {
        self.0.kinds().into()
    }

    fn tag(
        &self,
        watch: &Bound<PyAny>,
        flags: Vec<OsString>,
        texts: Vec<String>,
        wrapped: bool,
    ) -> PyResult<Vec<Vec<Fields>>> {
        let line_breaks = if wrapped {
            LineBreaks::Wrap
        } else {
            LineBreaks::EndParagraph
        };
        let tagger = self.0.clone();
        let found = run(watch, flags, move |call| {
            call.run("tag", |_, progress| {
                tagger.tag_texts(&texts, line_breaks, progress)
            })
        })?;
        let fields = |Entity {
                          text,
                          kind,
                          start,
                          end,
                          ..
                      }| (text, kind, start, end);
        Ok(found
            .into_iter()
            .map(|entities| entities.into_iter().map(fields).collect())
            .collect())
    }

    fn tag_tokens(
        &self,
        watch: &Bound<PyAny>,
        flags: Vec<OsString>,
        sentences: Vec<Vec<String>>,
    ) -> PyResult<Vec<Vec<Fields>>> {
        let tagger = self.0.clone();
        run(watch, flags, move |call| {
            let document = sentences.iter().map(|tokens| (0, &tokens[..]));
            let found = call.run("tag", |_, progress| {
                tagger.tag_with_progress(document, progress)
            })?;
            let of_sentence = |(tokens, spans): (&Vec<String>, Vec<Span>)| {
                spans
                    .into_iter()
                    .map(|Span { start, end, kind }| {
                        (tokens[start..end].join(" "), kind, start, end)
                    })
                    .collect()
            };
            Ok(sentences.iter().zip(found).map(of_sentence).collect())
        })
    }
}
