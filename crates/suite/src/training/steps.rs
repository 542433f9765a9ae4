//! The cached steps from text to vectors.

use phrasemark_corpus::{
    Collection, EncodedCorpus, Finder, Format, Lexicon, ReadOptions, Source, Spelling, Stats,
    encode,
};
use phrasemark_io::{AtomicFile, Checkpoint, Progress, Result};
use phrasemark_simd::Level;
use phrasemark_trainer::{Model, Settings, Summary, Training};
use serde::{Deserialize, Serialize};

use crate::cache::{Step, Threads};
use crate::data::Artifact;
use crate::task_data::{HeldOut, TextTable};

/// The code behind the steps that go from one encoded corpus to another.
const CORPUS_CODE: &[&str] = &[
    phrasemark_corpus::internal::SOURCE_DIGEST,
    include_str!("steps.rs"),
];

#[derive(Serialize)]
pub(super) struct CorpusFile {
    pub file: Artifact,
    /// The markup that the manifest gives it.
    pub format: Format,
}

/// Reads text into an encoded corpus, without the documents that the tasks are tested on.
#[derive(Serialize)]
pub(super) struct Encode {
    pub files: Vec<CorpusFile>,
    pub held_out: Vec<HeldOut>,
    pub format: Format,
    pub text_field: Option<String>,
    pub phrase_lists: Vec<TextTable>,
    /// Whether a phrase's later mentions in its document are marked too.
    pub carry: bool,
    pub max_tokens: Option<u64>,
    pub drop_repeats: bool,
    pub spelling: Spelling,
}

impl Step for Encode {
    const KIND: &str = "corpus";
    const CODE: &[&str] = &[
        phrasemark_corpus::internal::SOURCE_DIGEST,
        phrasemark_classify::internal::SOURCE_DIGEST,
        include_str!("../task_data/held_out.rs"),
        include_str!("steps.rs"),
    ];
    const THREADS: Threads = Threads::All;
    type Output = Stats;

    fn label(&self) -> String {
        "read the corpus".into()
    }

    fn run(&self, file: &mut AtomicFile, progress: Progress) -> Result<Stats> {
        let mut options = ReadOptions::default();
        options.format = self.format;
        options.text_field = self.text_field.clone();
        options.carry = self.carry;
        options.max_tokens = self.max_tokens;
        options.drop_repeats = self.drop_repeats;
        for list in &self.phrase_lists {
            options
                .phrases
                .add_selected(list.file.lines()?, &list.selection)?;
        }
        for set in &self.held_out {
            set.add_to(&mut options.exclude)?;
        }
        let sources: Vec<Source> = self
            .files
            .iter()
            .map(|text| Source::Formatted(text.file.path.clone(), text.format))
            .collect();
        encode(&sources, &options, self.spelling, file, progress)
    }
}

/// Marks an encoded corpus's phrases anew, from counts.
#[derive(Serialize)]
pub(super) struct FindPhrases {
    pub corpus: Artifact,
    pub finder: Finder,
}

impl Step for FindPhrases {
    const KIND: &str = "corpus";
    const CODE: &[&str] = CORPUS_CODE;
    const THREADS: Threads = Threads::All;
    type Output = Stats;

    fn label(&self) -> String {
        "find phrases from counts".into()
    }

    fn run(&self, file: &mut AtomicFile, progress: Progress) -> Result<Stats> {
        let corpus = EncodedCorpus::open(&self.corpus.path)?;
        self.finder.mark(&corpus, file, progress)
    }
}

/// Counts the sources' phrases in a corpus. Its file is the saved lexicon.
#[derive(Serialize)]
pub(super) struct LearnLexicon {
    pub corpus: Artifact,
    pub sources: Vec<Artifact>,
    pub filter: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct LexiconSizes {
    /// The phrases that occur in the corpus.
    pub found: u64,
    /// Those of them that are continuous.
    pub continuous: u64,
}

impl Step for LearnLexicon {
    const KIND: &str = "lexicon";
    const CODE: &[&str] = CORPUS_CODE;
    const THREADS: Threads = Threads::All;
    type Output = LexiconSizes;

    fn label(&self) -> String {
        "count the lexicon's phrases".into()
    }

    fn run(&self, file: &mut AtomicFile, _: Progress) -> Result<LexiconSizes> {
        let paths: Vec<_> = self.sources.iter().map(|source| &source.path).collect();
        let collection = Collection::read(&paths)?;
        let corpus = EncodedCorpus::open(&self.corpus.path)?;
        let mut lexicon = Lexicon::learn(&collection, &corpus)?;
        if self.filter {
            lexicon = lexicon.filtered(&corpus);
        }
        lexicon.write(file)?;
        let (found, continuous) = lexicon.sizes();
        Ok(LexiconSizes {
            found: found as u64,
            continuous: continuous as u64,
        })
    }
}

/// Makes a lexicon's phrases single tokens.
#[derive(Serialize)]
pub(super) struct JoinPhrases {
    pub corpus: Artifact,
    pub lexicon: Artifact,
}

impl Step for JoinPhrases {
    const KIND: &str = "corpus";
    const CODE: &[&str] = CORPUS_CODE;
    const THREADS: Threads = Threads::All;
    type Output = ();

    fn label(&self) -> String {
        "join the lexicon's phrases".into()
    }

    fn run(&self, file: &mut AtomicFile, progress: Progress) -> Result<()> {
        let lexicon = Lexicon::read(self.lexicon.lines()?)?;
        let corpus = EncodedCorpus::open(&self.corpus.path)?;
        lexicon.rewrite(&corpus, file, progress)
    }
}

/// Trains vectors on an encoded corpus. Its file has word2vec's binary format, or fastText's.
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

#[derive(Serialize, Deserialize)]
pub(crate) struct Trained {
    pub summary: Summary,
    /// The size of the vocabulary.
    pub words: u64,
}

impl Train {
    fn training<'a>(&'a self, corpus: &'a EncodedCorpus) -> Training<'a> {
        Training::new(corpus, self.model, &self.settings, self.seed, self.level)
    }
}

impl Step for Train {
    const KIND: &str = "vectors";
    const CODE: &[&str] = &[
        phrasemark_corpus::internal::SOURCE_DIGEST,
        phrasemark_trainer::internal::SOURCE_DIGEST,
        phrasemark_simd::internal::SOURCE_DIGEST,
        phrasemark_vectors::internal::SOURCE_DIGEST,
        include_str!("steps.rs"),
    ];
    const THREADS: Threads = Threads::All;
    type Output = Trained;

    fn label(&self) -> String {
        format!("train {}", self.label)
    }

    fn check(&self) -> Result<()> {
        // A system's seeds all take the same memory.
        if self.seed > 1 {
            return Ok(());
        }
        let corpus = EncodedCorpus::open(&self.corpus.path)?;
        self.training(&corpus).check()
    }

    fn run(&self, file: &mut AtomicFile, progress: Progress) -> Result<Trained> {
        let corpus = EncodedCorpus::open(&self.corpus.path)?;
        let checkpoint = Checkpoint::beside(file.path(), None);
        let trained = self
            .training(&corpus)
            .with_checkpoint(Some(&checkpoint))
            .run(progress)?;
        let vectors = trained.vectors;
        let format = phrasemark_vectors::Format::for_path(file.path(), vectors.has_subwords());
        vectors.write(file, format)?;
        Ok(Trained {
            summary: trained.summary,
            words: vectors.len() as u64,
        })
    }
}
