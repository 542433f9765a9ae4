//! Turns recipes into vectors: reads their text, trains them, and records what each took.

mod recipe;
mod steps;

use phrasemark_corpus::{Boundaries, Spelling, Stats};
use phrasemark_io::Result;
use phrasemark_report::internal::{CorpusFacts, Group, Marking, Recorder, Training, rounded};
use phrasemark_trainer::Model;

pub(crate) use self::recipe::{CorpusSection, LexiconRecipe, Recipe, Text};
use self::steps::{
    CorpusFile, Encode, FindPhrases, JoinPhrases, LearnLexicon, LexiconSizes, Train, Trained,
};
use crate::cache::Done;
use crate::data::Artifact;
use crate::runner::Runner;
use crate::systems::{Loadable, SystemVectors};
use crate::task_data::{HeldOut, TextTable};

/// Trains a profile's systems.
pub(crate) struct VectorTrainer<'a> {
    pub runner: &'a Runner<'a>,
    /// The documents that must stay out of the text.
    pub held_out: Vec<HeldOut>,
}

/// The text of some recipes, ready to train on.
pub(crate) struct PreparedText {
    corpus: Done<Stats>,
    lexicon: Option<PreparedLexicon>,
}

struct PreparedLexicon {
    lexicon: Done<LexiconSizes>,
    /// The corpus with the lexicon's phrases as single tokens.
    corpus: Artifact,
}

impl PreparedText {
    /// The lexicon, if this recipe's model uses one.
    fn lexicon_for(&self, recipe: &Recipe) -> Option<&PreparedLexicon> {
        self.lexicon
            .as_ref()
            .filter(|_| recipe.model == Model::Lexicon)
    }

    /// The step that trains one of its recipes.
    pub fn step(&self, recipe: &Recipe, runner: &Runner) -> Train {
        let corpus = match self.lexicon_for(recipe) {
            Some(lexicon) => &lexicon.corpus,
            None => &self.corpus.file,
        };
        Train {
            label: recipe.system.label(recipe.seed),
            corpus: corpus.clone(),
            model: recipe.model,
            settings: recipe.settings.clone(),
            seed: recipe.training_seed(),
            level: runner.level,
        }
    }
}

impl VectorTrainer<'_> {
    /// Reads a text into an encoded corpus.
    pub fn encode(&self, text: &Text) -> Result<Done<Stats>> {
        let runner = self.runner;
        let corpus = &text.corpus;
        let mut files = Vec::new();
        for data in &corpus.text {
            files.push(CorpusFile {
                file: runner.resolve(data)?,
                format: runner.store.corpus_format(data),
            });
        }
        let mut phrase_lists = Vec::new();
        for list in &corpus.phrase_lists {
            phrase_lists.push(TextTable::resolve(list, &corpus.phrase_columns, runner)?);
        }
        let encoded = runner.cache.run(Encode {
            files,
            held_out: self.held_out.clone(),
            format: corpus.format,
            text_field: corpus.text_field.clone(),
            phrase_lists,
            carry: text.boundaries == Boundaries::Carried,
            max_tokens: corpus.max_tokens,
            drop_repeats: corpus.drop_repeats,
            spelling: Spelling {
                lowercase: corpus.lowercase,
                zero_digits: corpus.zero_digits,
            },
        })?;
        match text.boundaries.finder(None) {
            Some(finder) => runner.cache.run(FindPhrases {
                corpus: encoded.file,
                finder,
            }),
            None => Ok(encoded),
        }
    }

    /// Encodes the text that some recipes share, and learns their lexicon if one of them needs it.
    pub fn prepare(&self, recipes: &[Recipe]) -> Result<PreparedText> {
        let corpus = self.encode(&recipes[0].text)?;
        let lexicon = match recipes.iter().find(|recipe| recipe.model == Model::Lexicon) {
            Some(recipe) => Some(self.learn_lexicon(&recipe.lexicon, &corpus.file)?),
            None => None,
        };
        Ok(PreparedText { corpus, lexicon })
    }

    fn learn_lexicon(&self, recipe: &LexiconRecipe, corpus: &Artifact) -> Result<PreparedLexicon> {
        let lexicon = self.runner.cache.run(LearnLexicon {
            corpus: corpus.clone(),
            sources: self.runner.resolve_all(&recipe.sources)?,
            filter: recipe.filter,
        })?;
        let joined = self.runner.cache.run(JoinPhrases {
            corpus: corpus.clone(),
            lexicon: lexicon.file.clone(),
        })?;
        Ok(PreparedLexicon {
            lexicon,
            corpus: joined.file,
        })
    }

    /// Trains the recipes in order. All the text is read first, so that a table too large for
    /// memory is refused before any is trained.
    pub fn train(&self, recipes: &[Recipe], recorder: &mut Recorder) -> Result<Vec<SystemVectors>> {
        let mut steps = Vec::new();
        let mut lexicons = Vec::new();
        for sharing in recipes.chunk_by(Recipe::shares_text_with) {
            let prepared = self.prepare(sharing)?;
            record_text(&sharing[0].text, &prepared, recorder);
            for recipe in sharing {
                steps.push(prepared.step(recipe, self.runner));
                let lexicon = prepared.lexicon_for(recipe);
                lexicons.push(lexicon.map(|own| Loadable::file(own.lexicon.file.clone())));
            }
        }

        let trained = self.runner.cache.run_all(&steps)?;
        let mut tables = Vec::new();
        for ((recipe, done), lexicon) in recipes.iter().zip(trained).zip(lexicons) {
            record_training(recipe, done.output, recorder);
            let vectors = Loadable::file(done.file);
            let mut table = SystemVectors::new(recipe.system.clone(), recipe.seed, vectors);
            table.lexicon = lexicon;
            tables.push(table);
        }
        Ok(tables)
    }
}

/// Records each group's text once, and each source of phrases that the ideas compare once.
fn record_text(text: &Text, prepared: &PreparedText, recorder: &mut Recorder) {
    let stats = &prepared.corpus.output;
    if let Some(condition) = &text.condition {
        return recorder.note_tokens(condition, stats.tokens);
    }
    let corpora = &mut recorder.details.corpora;
    if corpora.iter().all(|known| known.group != text.group) {
        let sizes = prepared.lexicon.as_ref().map(|own| own.lexicon.output);
        corpora.push(CorpusFacts {
            group: text.group,
            documents: stats.documents,
            tokens: stats.tokens,
            phrases_by_length: stats.phrases_by_length.to_vec(),
            long_phrases: stats.long_phrases,
            repeated_paragraphs: stats.repeated_paragraphs,
            overlapping: stats.overlapping,
            lexicon_phrases: sizes.map(|sizes| sizes.found),
            continuous_phrases: sizes.map(|sizes| sizes.continuous),
        });
    }

    let name = text.boundaries.to_string();
    let markings = &mut recorder.details.boundaries;
    if text.group == Group::Beyond && markings.iter().all(|known| known.name != name) {
        markings.push(Marking {
            name,
            phrases: stats.phrases,
            share: rounded(100.0 * stats.phrase_tokens() as f64 / stats.tokens as f64),
            agreement: stats.marked_phrases.zip(stats.found_again).map(Into::into),
        });
    }
}

fn record_training(recipe: &Recipe, trained: Trained, recorder: &mut Recorder) {
    recorder.describe_training(recipe.info());
    recorder.details.training.push(Training {
        group: recipe.text.group,
        system: recipe.system.info.name.clone(),
        window: recipe.system.window,
        vector_seed: recipe.training_seed(),
        words: trained.words,
        pairs: trained.summary.pairs,
        losses: trained.summary.losses.into_iter().map(rounded).collect(),
    });
}
