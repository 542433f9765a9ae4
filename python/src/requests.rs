//! Fills the workflows' requests from keywords. Each keyword has the name of the command's flag.

use std::time::Duration;

use phrasemark::labels::Columns;
use phrasemark::table::Selection;
use phrasemark::texts::ReadOptions;
use phrasemark::{
    CheckpointOptions, Compare, Corpus, CorpusOptions, Environment, EnvironmentOptions, Evaluate,
    ProfileChoice, System, Task, TrainTagger, TrainVectors, VectorsInput,
};
use phrasemark_suite::internal::conlleval_delimiter;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::errors::exception;
use crate::keywords::Keywords;

pub(crate) fn environment(keywords: &Keywords) -> PyResult<Environment> {
    let mut options = EnvironmentOptions::default();
    options.threads = keywords.value("threads")?;
    options.simd = keywords.value("simd")?;
    options.cache = keywords.path("cache")?;
    options.mirror = keywords.value("mirror")?;
    options.offline = keywords.switch("offline")?;
    phrasemark::environment(options).map_err(exception)
}

pub(crate) fn train_vectors(mut corpus: Corpus, keywords: &Keywords) -> PyResult<TrainVectors> {
    corpus.options = corpus_options(keywords)?;
    let mut request = TrainVectors::new(corpus);
    keywords.fill("model", &mut request.model.model)?;
    request.model.skip = keywords.value("skip")?;
    request.model.lexicon = keywords.paths("lexicon")?;
    request.model.filter = keywords.switch("filter")?;
    keywords.fill("dim", &mut request.dim)?;
    keywords.fill("window", &mut request.window)?;
    keywords.fill("epochs", &mut request.epochs)?;
    keywords.fill("min_count", &mut request.min_count)?;
    keywords.fill("sample", &mut request.sample)?;
    keywords.fill("shards", &mut request.shards)?;
    keywords.fill("objective", &mut request.objective)?;
    keywords.fill("seed", &mut request.seed)?;
    request.learning_rate = keywords.value("learning_rate")?;
    request.negative = keywords.value("negative")?;
    request.batch = keywords.value("batch")?;
    request.batch_tokens = keywords.value("batch_tokens")?;
    request.candidates = keywords.value("candidates")?;
    request.within_phrases = keywords.switch("within_phrases")?;
    request.max_skip_bigrams = keywords.value("max_skip_bigrams")?;
    request.count_memory = keywords.value("count_memory")?;
    request.buckets = keywords.value("buckets")?;
    request.subwords = keywords.switch("subwords")?;
    request.output = keywords.path("output")?;
    request.to = keywords.value("to")?;
    request.checkpoints = checkpoints(keywords)?;
    Ok(request)
}

/// The caller fills in the labels, the vectors and the tagger to go on from, which are no keywords.
pub(crate) fn train_tagger(keywords: &Keywords) -> PyResult<TrainTagger> {
    let mut request = TrainTagger::new("");
    request.columns = label_columns_with_text(keywords)?;
    let mut settings = request
        .settings
        .with_features(&[], &keywords.names("without")?);
    settings.epochs = keywords.value("epochs")?;
    settings.hidden = keywords.value("hidden")?;
    settings.batch = keywords.value("batch")?;
    keywords.fill("dropout", &mut settings.dropout)?;
    keywords.fill("learning_rate", &mut settings.learning_rate)?;
    settings.base = !keywords.switch("no_base")?;
    settings.augmentation = !keywords.switch("no_augmentation")?;
    settings.full_precision = keywords.switch("full_precision")?;
    request.settings = settings;
    keywords.fill("seed", &mut request.seed)?;
    request.output = keywords.path("output")?;
    request.checkpoints = checkpoints(keywords)?;
    Ok(request)
}

fn checkpoints(keywords: &Keywords) -> PyResult<CheckpointOptions> {
    let mut options = CheckpointOptions::default();
    if let Some(seconds) = keywords.value("checkpoint_every")? {
        let interval = Duration::try_from_secs_f64(seconds).map_err(|_| {
            PyValueError::new_err("checkpoint_every takes a number of seconds, from 0 up")
        })?;
        options.every = Some(interval);
    }
    options.restart = keywords.switch("restart")?;
    Ok(options)
}

fn corpus_options(keywords: &Keywords) -> PyResult<CorpusOptions> {
    let mut options = CorpusOptions::default();
    keywords.fill("format", &mut options.format)?;
    keywords.fill("boundaries", &mut options.boundaries)?;
    options.phrases = keywords.paths("phrases")?;
    options.text_field = keywords.value("text_field")?;
    options.phrase_column = keywords.value("phrase_column")?;
    options.phrase_separator = keywords.value("phrase_separator")?;
    options.threshold = keywords.value("threshold")?;
    options.max_tokens = keywords.value("max_tokens")?;
    options.lowercase = keywords.switch("lowercase")?;
    options.zero_digits = keywords.switch("zero_digits")?;
    options.drop_repeats = keywords.switch("drop_repeats")?;
    options.allow_truncated = keywords.switch("allow_truncated")?;
    Ok(options)
}

/// Reads only the keywords of `task`, so that any other is left to be refused.
pub(crate) fn evaluate(
    vectors: VectorsInput,
    task: Task,
    keywords: &Keywords,
) -> PyResult<Evaluate> {
    let mut request = Evaluate::new(vectors, task);
    request.profile = profile(keywords)?;
    let options = &mut request.options;
    match task {
        Task::Ner => {
            let ner = &mut options.ner;
            // The three sets also have the names that `compare` gives them.
            ner.train = keywords.path("train")?.or(keywords.path("ner_train")?);
            ner.dev = keywords.path("dev")?.or(keywords.path("ner_dev")?);
            ner.test = [keywords.paths("test")?, keywords.paths("ner_test")?].concat();
            ner.columns = label_columns_with_text(keywords)?;
            ner.seeds = keywords.value("seeds")?;
            ner.epochs = keywords.value("epochs")?;
        }
        Task::Analogy => {
            options.analogy.questions = keywords.path("questions")?;
            options.analogy.cap = keywords.value("cap")?;
            options.analogy.exact_case = keywords.switch("exact_case")?;
        }
        Task::Similarity => {
            options.similarity.pairs = keywords.path("pairs")?;
            options.similarity.columns = text_columns(keywords)?;
        }
        Task::Phrases => {
            options.phrases.phrases = keywords.path("phrases")?;
            options.phrases.columns = text_columns(keywords)?;
        }
        Task::Animacy => {
            options.animacy.coref = keywords.paths("coref")?;
            options.animacy.folds = keywords.value("folds")?;
            request.combine = keywords.switch("combine")?;
            request.export = keywords.path("export")?;
            request.save = keywords.path("save")?;
        }
        Task::Paraphrase => {
            options.paraphrase.train = keywords.path("train")?;
            options.paraphrase.test = keywords.path("test")?;
            options.paraphrase.columns = text_columns(keywords)?;
            request.align = keywords.switch("align")?;
            request.export = keywords.path("export")?;
        }
        // Any other task takes its settings from `set`.
        _ => {}
    }
    Ok(request)
}

pub(crate) fn compare(systems: Vec<System>, keywords: &Keywords) -> PyResult<Compare> {
    let mut request = Compare::new(systems);
    request.only = keywords.names("only")?;
    request.shared_vocab = keywords.switch("shared_vocab")?;
    request.profile = profile(keywords)?;
    let options = &mut request.options;
    options.ner.train = keywords.path("ner_train")?;
    options.ner.dev = keywords.path("ner_dev")?;
    options.ner.test = keywords.paths("ner_test")?;
    options.ner.seeds = keywords.value("seeds")?;
    // `header` and `quotes` are read here first, and so describe the files of labels.
    options.ner.columns = label_columns(keywords)?;
    options.paraphrase.train = keywords.path("pairs_train")?;
    options.paraphrase.test = keywords.path("pairs_test")?;
    options.paraphrase.columns = text_columns(keywords)?;
    options.animacy.coref = keywords.paths("coref")?;
    Ok(request)
}

fn profile(keywords: &Keywords) -> PyResult<ProfileChoice> {
    let mut profile = ProfileChoice::default();
    profile.name = keywords.value("profile")?;
    profile.set = keywords.values("set")?;
    Ok(profile)
}

/// For a call that has no corpus to claim `text_field`.
pub(crate) fn label_columns_with_text(keywords: &Keywords) -> PyResult<Columns> {
    let mut columns = label_columns(keywords)?;
    columns.text_field = keywords.value("text_field")?;
    Ok(columns)
}

fn label_columns(keywords: &Keywords) -> PyResult<Columns> {
    let mut columns = Columns::default();
    columns.layout = keywords.value("layout")?;
    columns.token = keywords.value("token_column")?;
    columns.tag = keywords.value("tag_column")?;
    columns.sentence = keywords.value("sentence_column")?;
    columns.comments = keywords.switch("comments")?;
    if let Some(pattern) = keywords.value::<String>("delimiter")? {
        columns.delimiter = conlleval_delimiter(&pattern);
    }
    columns.header = keywords.value("header")?;
    columns.quotes = keywords.value("quotes")?;
    if let Some(names) = keywords.value::<String>("tag_names")? {
        columns.tag_names = phrasemark::labels::tag_names(&names).map_err(exception)?;
    }
    columns.offsets = keywords.value("offsets")?;
    columns.ignore_types = keywords.names("ignore_types")?;
    Ok(columns)
}

pub(crate) fn text_reading(keywords: &Keywords) -> PyResult<ReadOptions> {
    let mut options = ReadOptions::default();
    options.layout = keywords.value("layout")?;
    options.selection = text_columns(keywords)?;
    options.label_separator = keywords.value("label_separator")?;
    options.whole_labels = keywords.switch("whole_labels")?;
    options.splits = keywords.names("split")?;
    Ok(options)
}

fn text_columns(keywords: &Keywords) -> PyResult<Selection> {
    let mut selection = Selection::default();
    selection.text_columns = keywords.values("text_column")?;
    selection.label_column = keywords.value("label_column")?;
    selection.separator = keywords.value("separator")?;
    selection.header = keywords.value("header")?;
    selection.quotes = keywords.value("quotes")?;
    Ok(selection)
}
