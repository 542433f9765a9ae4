//! A trained tagger.

use std::collections::BTreeMap;
use std::path::PathBuf;

use phrasemark::io::{AtomicFile, Lines};
use phrasemark::labels::{Columns, Counts, Dataset};
use phrasemark::ner::{LineBreaks, ScoredSpan};
use phrasemark::{
    Environment, LabelsInput, ModelInfo, TagTexts, TagTokens, TaggerInput, TestTagger,
};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyDict;

use crate::call::{run, run_job};
use crate::errors::exception;
use crate::keywords::Keywords;
use crate::requests;
use crate::vectors::Table;

/// An entity. Python gets it as a dict.
#[derive(IntoPyObject)]
struct Entity {
    text: String,
    #[pyo3(item("type"))]
    kind: String,
    start: usize,
    end: usize,
    score: f64,
}

impl Entity {
    fn in_text(entity: phrasemark::ner::Entity) -> Self {
        Self {
            text: entity.text,
            kind: entity.kind,
            start: entity.start,
            end: entity.end,
            score: entity.score,
        }
    }

    fn in_tokens(ScoredSpan { span, score, .. }: ScoredSpan, tokens: &[String]) -> Self {
        Self {
            text: tokens[span.start..span.end].join(" "),
            kind: span.kind,
            start: span.start,
            end: span.end,
            score,
        }
    }
}

/// The score of one type or of all. Python gets it as a dict.
#[derive(IntoPyObject)]
struct TypeScore {
    precision: f64,
    recall: f64,
    f1: f64,
    gold: u64,
    found: u64,
    correct: u64,
}

impl From<Counts> for TypeScore {
    fn from(counts: Counts) -> Self {
        Self {
            precision: counts.precision(),
            recall: counts.recall(),
            f1: counts.f1(),
            gold: counts.gold,
            found: counts.found,
            correct: counts.correct,
        }
    }
}

#[derive(IntoPyObject)]
struct Score {
    total: TypeScore,
    types: BTreeMap<String, TypeScore>,
}

/// Labels from Python: records as JSON Lines, which the one reader of labels then checks, or a path.
#[derive(FromPyObject)]
pub(crate) enum Labels {
    Records(PyBackedBytes),
    File(PathBuf),
}

impl Labels {
    /// Messages call records by the `name` of their argument.
    fn into_input(self, name: &str, columns: &Columns) -> phrasemark::Result<LabelsInput> {
        Ok(match self {
            Self::Records(lines) => {
                Dataset::read_columns(Lines::from_bytes(name, &*lines)?, columns)?.into()
            }
            Self::File(path) => path.into(),
        })
    }
}

/// A tagger to load, or to go on from.
#[derive(FromPyObject)]
enum Source<'py> {
    Memory(PyRef<'py, Tagger>),
    File(PathBuf),
}

/// What a tagger is trained from. Python gives it as a dict.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct TrainingData<'py> {
    labels: Labels,
    dev: Option<Labels>,
    vectors: Vec<Table<'py>>,
    start: Option<Source<'py>>,
}

#[pyclass(frozen, module = "phrasemark._native")]
pub(crate) struct Tagger {
    tagger: phrasemark::Tagger,
    environment: Environment,
}

fn environment_of(options: &Bound<PyDict>) -> PyResult<Environment> {
    let keywords = Keywords::new(options)?;
    let environment = requests::environment(&keywords)?;
    keywords.finish("a tagger")?;
    Ok(environment)
}

#[pymethods]
impl Tagger {
    #[new]
    fn load(watch: &Bound<PyAny>, path: PathBuf, options: &Bound<PyDict>) -> PyResult<Self> {
        let environment = environment_of(options)?;
        let input = TaggerInput::from(path);
        let tagger = run(watch, environment.clone(), move |environment| {
            input.load(environment)
        })?;
        Ok(Self {
            tagger,
            environment,
        })
    }

    #[staticmethod]
    fn from_bytes(py: Python, bytes: &[u8], options: &Bound<PyDict>) -> PyResult<Self> {
        let environment = environment_of(options)?;
        let level = environment.simd();
        let tagger = py
            .detach(|| phrasemark::Tagger::from_bytes(bytes, level))
            .map_err(exception)?;
        Ok(Self {
            tagger,
            environment,
        })
    }

    #[staticmethod]
    fn train(watch: &Bound<PyAny>, data: TrainingData, options: &Bound<PyDict>) -> PyResult<Self> {
        let keywords = Keywords::new(options)?;
        let environment = requests::environment(&keywords)?;
        let mut request = requests::train_tagger(&keywords)?;
        keywords.finish("Tagger.train")?;
        request.vectors = data.vectors.into_iter().map(Table::into_input).collect();
        request.from = data.start.map(|start| match start {
            Source::Memory(start) => start.tagger.clone().into(),
            Source::File(path) => path.into(),
        });
        let labels = data.labels;
        let dev = data.dev;
        let trained = run(watch, environment.clone(), move |environment| {
            request.train = labels.into_input("labels", &request.columns)?;
            request.dev = dev
                .map(|dev| dev.into_input("dev", &request.columns))
                .transpose()?;
            request.run(environment)
        })?;
        Ok(Self {
            tagger: trained.tagger,
            environment,
        })
    }

    fn to_bytes(&self, py: Python) -> PyResult<Vec<u8>> {
        py.detach(|| self.tagger.to_bytes()).map_err(exception)
    }

    fn save(&self, watch: &Bound<PyAny>, path: PathBuf) -> PyResult<()> {
        let tagger = self.tagger.clone();
        run_job(watch, "write the tagger", move || {
            let mut file = AtomicFile::create(&path)?;
            tagger.write(&mut file)?;
            file.commit()
        })
    }

    fn types(&self) -> Vec<String> {
        self.tagger.kinds().into()
    }

    fn info_json(&self) -> PyResult<String> {
        let info = ModelInfo::of_tagger(&self.tagger).map_err(exception)?;
        Ok(serde_json::json!(info).to_string())
    }

    fn tag(
        &self,
        watch: &Bound<PyAny>,
        texts: Vec<String>,
        wrapped: bool,
        threshold: f64,
    ) -> PyResult<Vec<Vec<Entity>>> {
        let mut request = TagTexts::new(texts);
        if wrapped {
            request.line_breaks = LineBreaks::Wrap;
        }
        let tagger = self.with_threshold(threshold)?;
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
        threshold: f64,
    ) -> PyResult<Vec<Vec<Entity>>> {
        let request = TagTokens::new(sentences);
        let tagger = self.with_threshold(threshold)?;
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

    fn score(
        &self,
        watch: &Bound<PyAny>,
        labels: Labels,
        threshold: f64,
        options: &Bound<PyDict>,
    ) -> PyResult<Score> {
        let keywords = Keywords::new(options)?;
        let columns = requests::label_columns_with_text(&keywords)?;
        keywords.finish("score")?;
        let tagger = self.with_threshold(threshold)?;
        run(watch, self.environment.clone(), move |environment| {
            let mut request = TestTagger::new(labels.into_input("labels", &columns)?);
            request.columns = columns;
            let score = request.run(&tagger, environment)?.mistakes.score;
            Ok(Score {
                total: score.total().into(),
                types: score
                    .kinds
                    .into_iter()
                    .map(|(kind, counts)| (kind, counts.into()))
                    .collect(),
            })
        })
    }
}

impl Tagger {
    fn with_threshold(&self, threshold: f64) -> PyResult<phrasemark::Tagger> {
        self.tagger
            .clone()
            .with_threshold(threshold)
            .map_err(exception)
    }
}
