//! The steps from text to vectors.

use phrasemark_corpus::{
    Collection, EncodedCorpus, Finder, Format, Lexicon, ReadOptions, Source, Spelling, Stats,
    encode,
};
use phrasemark_io::{AtomicFile, Checkpoint, Progress, Result};
use phrasemark_simd::Level;
use phrasemark_trainer::{Model, Settings, Summary, Training};
use serde::Serialize;

use crate::cache::Step;
use crate::data::Artifact;
use crate::tasks::{HeldOut, Selected};

/// Text to an encoded corpus, without what the tasks are tested on.
#[derive(Clone, Serialize)]
pub(crate) struct Encode {
    /// Each with the format that the manifest gives it.
    pub text: Vec<(Artifact, Format)>,
    pub held_out: Vec<HeldOut>,
    pub format: Format,
    pub text_field: Option<String>,
    pub phrase_lists: Vec<Selected>,
    pub carry: bool,
    pub max_tokens: Option<u64>,
    pub drop_repeats: bool,
    pub spelling: Spelling,
}

impl Step for Encode {
    const KIND: &str = "corpus";
    const CODE: &[&str] = &[
        phrasemark_corpus::SOURCE_DIGEST,
        phrasemark_ner::SOURCE_DIGEST,
        phrasemark_classify::SOURCE_DIGEST,
        include_str!("tasks/held_out.rs"),
        include_str!("vectors.rs"),
    ];
    const PARALLEL: bool = true;
    type Output = Stats;

    fn label(&self) -> String {
        "read the corpus".into()
    }

    fn run(&self, file: &mut AtomicFile, progress: Progress) -> Result<Stats> {
        let mut options = ReadOptions::default();
        (options.format, options.max_tokens, options.drop_repeats) =
            (self.format, self.max_tokens, self.drop_repeats);
        options.text_field.clone_from(&self.text_field);
        options.carry = self.carry;
        self.phrase_lists.iter().try_for_each(|list| {
            options
                .phrases
                .add_selected(list.file.lines()?, &list.selection)
        })?;
        self.held_out
            .iter()
            .try_for_each(|set| set.add_to(&mut options.exclude))?;
        let sources: Vec<Source> = self
            .text
            .iter()
            .map(|(text, format)| Source::Formatted(text.path.clone(), *format))
            .collect();
        encode(&sources, &options, self.spelling, file, progress)
    }
}

/// Marks an encoded corpus's phrases anew, from counts.
#[derive(Serialize)]
pub(crate) struct Find {
    pub corpus: Artifact,
    pub finder: Finder,
}

impl Step for Find {
    const KIND: &str = "corpus";
    const CODE: &[&str] = Learn::CODE;
    const PARALLEL: bool = true;
    type Output = Stats;

    fn label(&self) -> String {
        "find phrases from counts".into()
    }

    fn run(&self, file: &mut AtomicFile, progress: Progress) -> Result<Stats> {
        self.finder
            .mark(&EncodedCorpus::open(&self.corpus.path)?, file, progress)
    }
}

/// Counts a collection's phrases in a corpus. Its file is the saved lexicon.
#[derive(Serialize)]
pub(crate) struct Learn {
    pub corpus: Artifact,
    pub collection: Vec<Artifact>,
    pub filter: bool,
}

impl Step for Learn {
    const KIND: &str = "lexicon";
    const CODE: &[&str] = &[phrasemark_corpus::SOURCE_DIGEST, include_str!("vectors.rs")];
    const PARALLEL: bool = true;
    /// Phrases found, and those of them that are continuous.
    type Output = (usize, usize);

    fn label(&self) -> String {
        "count the lexicon's phrases".into()
    }

    fn run(&self, file: &mut AtomicFile, _: Progress) -> Result<Self::Output> {
        let collection = Collection::read(
            &self
                .collection
                .iter()
                .map(|source| &source.path)
                .collect::<Vec<_>>(),
        )?;
        let corpus = EncodedCorpus::open(&self.corpus.path)?;
        let lexicon = Lexicon::learn(&collection, &corpus)?;
        let lexicon = if self.filter {
            lexicon.filtered(&corpus)
        } else {
            lexicon
        };
        lexicon.write(file).map(|()| lexicon.sizes())
    }
}

/// Makes a lexicon's phrases single tokens.
#[derive(Serialize)]
pub(crate) struct Rewrite {
    pub corpus: Artifact,
    pub lexicon: Artifact,
}

impl Step for Rewrite {
    const KIND: &str = "corpus";
    const CODE: &[&str] = Learn::CODE;
    const PARALLEL: bool = true;
    type Output = ();

    fn label(&self) -> String {
        "join the lexicon's phrases".into()
    }

    fn run(&self, file: &mut AtomicFile, progress: Progress) -> Result<()> {
        Lexicon::read(self.lexicon.lines()?)?.rewrite(
            &EncodedCorpus::open(&self.corpus.path)?,
            file,
            progress,
        )
    }
}

/// An encoded corpus to vectors, in word2vec's binary format or fastText's.
#[derive(Serialize)]
pub(crate) struct Train {
    #[serde(skip)]
    pub label: String,
    pub corpus: Artifact,
    pub model: Model,
    pub settings: Settings,
    pub seed: u64,
    pub level: Level,
}

impl Step for Train {
    const KIND: &str = "vectors";
    const CODE: &[&str] = &[
        phrasemark_corpus::SOURCE_DIGEST,
        phrasemark_trainer::SOURCE_DIGEST,
        phrasemark_simd::SOURCE_DIGEST,
        phrasemark_vectors::SOURCE_DIGEST,
        include_str!("vectors.rs"),
    ];
    const PARALLEL: bool = true;
    /// With the number of words.
    type Output = (Summary, u64);

    fn label(&self) -> String {
        format!("train {}", self.label)
    }

    fn check(&self) -> Result<()> {
        // A system's seeds all take the same memory.
        if self.seed > 1 {
            return Ok(());
        }
        Training::new(
            &EncodedCorpus::open(&self.corpus.path)?,
            self.model,
            &self.settings,
            self.seed,
            self.level,
        )
        .check()
    }

    fn run(&self, file: &mut AtomicFile, progress: Progress) -> Result<Self::Output> {
        let (corpus, checkpoint) = (
            EncodedCorpus::open(&self.corpus.path)?,
            Checkpoint::beside(file.path(), None),
        );
        let training = Training::new(&corpus, self.model, &self.settings, self.seed, self.level);
        let trained = training.with_checkpoint(Some(&checkpoint)).run(progress)?;
        trained.vectors.write(
            file,
            phrasemark_vectors::Format::for_path(file.path(), trained.vectors.has_subwords()),
        )?;
        Ok((trained.summary, trained.vectors.len() as u64))
    }
}
