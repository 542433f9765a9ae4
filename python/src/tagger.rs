//! A trained tagger.

use std::path::PathBuf;
use std::sync::Arc;

use phrasemark::ner::{LineBreaks, Span};
use phrasemark::{Environment, TagTexts, TagTokens};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::call::run;
use crate::keywords::Keywords;
use crate::requests;

/// An entity. Python gets it as a dict.
#[derive(IntoPyObject)]
struct Entity {
    text: String,
    #[pyo3(item("type"))]
    kind: String,
    start: usize,
    end: usize,
}

impl Entity {
    fn in_text(entity: phrasemark::ner::Entity) -> Self {
        Self {
            text: entity.text,
            kind: entity.kind,
            start: entity.start,
            end: entity.end,
        }
    }

    fn in_tokens(span: Span, tokens: &[String]) -> Self {
        Self {
            text: tokens[span.start..span.end].join(" "),
            kind: span.kind,
            start: span.start,
            end: span.end,
        }
    }
}

#[pyclass(frozen, module = "phrasemark._native")]
pub(crate) struct Tagger {
    tagger: Arc<phrasemark::Tagger>,
    environment: Environment,
}

#[pymethods]
impl Tagger {
    #[new]
    fn load(watch: &Bound<PyAny>, path: PathBuf, options: &Bound<PyDict>) -> PyResult<Self> {
        let keywords = Keywords::new(options)?;
        let environment = requests::environment(&keywords)?;
        keywords.finish("a tagger")?;
        let tagger = run(watch, environment.clone(), move |environment| {
            phrasemark::Tagger::read(&path, environment.simd())
        })?;
        Ok(Self {
            tagger: Arc::new(tagger),
            environment,
        })
    }

    fn types(&self) -> Vec<String> {
        self.tagger.kinds().into()
    }

    fn tag(
        &self,
        watch: &Bound<PyAny>,
        texts: Vec<String>,
        wrapped: bool,
    ) -> PyResult<Vec<Vec<Entity>>> {
        let mut request = TagTexts::new(texts);
        if wrapped {
            request.line_breaks = LineBreaks::Wrap;
        }
        let tagger = self.tagger.clone();
        run(watch, self.environment.clone(), move |environment| {
            let mut texts = Vec::new();
            for entities in request.run(&tagger, environment)? {
                texts.push(entities.into_iter().map(Entity::in_text).collect());
            }
            Ok(texts)
        })
    }

    fn tag_tokens(
        &self,
        watch: &Bound<PyAny>,
        sentences: Vec<Vec<String>>,
    ) -> PyResult<Vec<Vec<Entity>>> {
        let request = TagTokens::new(sentences);
        let tagger = self.tagger.clone();
        run(watch, self.environment.clone(), move |environment| {
            let found = request.run(&tagger, environment)?;
            let mut sentences = Vec::new();
            for (tokens, spans) in request.sentences.iter().zip(found) {
                let entities = spans
                    .into_iter()
                    .map(|span| Entity::in_tokens(span, tokens));
                sentences.push(entities.collect());
            }
            Ok(sentences)
        })
    }
}
