//! The systems that a profile trains, and the plan of their steps.

use crate::beyond::{Beyond, Boundaries, Find};
use phrasemark_corpus::{Format, Spelling, Stats};
use phrasemark_io::{Error, Result};
use phrasemark_report::{CorpusFacts, Group, Results, Training, rounded};
use phrasemark_report::{Details, Marking};
use phrasemark_trainer::{Model, Settings};
use serde::{Deserialize, Serialize};

use crate::cache::Done;
use crate::table::Table;
use crate::vectors::{Encode, Learn, Rewrite, Train};
use crate::{DataRef, Profile, Suite};

/// A profile's `[corpus]`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct CorpusConfig {
    pub text: Vec<DataRef>,
    #[serde(default)]
    format: Format,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    text_field: Option<String>,
    /// Lists of phrases to mark.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub phrase_lists: Vec<DataRef>,
    pub max_tokens: Option<u64>,
    #[serde(default)]
    drop_repeats: bool,
    #[serde(default)]
    lowercase: bool,
    #[serde(default)]
    zero_digits: bool,
}

impl CorpusConfig {
    pub fn check(&self) -> Result<()> {
        Error::unless_within("the number of files in corpus.text", self.text.len(), 1..=1_000_000)
    }
}

/// A profile's `[sphrase]`: the first paper's systems, with the settings in `[vectors]`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Sphrase {
    models: Vec<Model>,
    seeds: u64,
}

pub(crate) fn check_distinct<T: PartialEq>(key: &str, items: &[T]) -> Result<()> {
    if items.is_empty() || (1..items.len()).any(|at| items[..at].contains(&items[at])) {
        return Err(Error::Settings(format!("{key} must list at least one, and each only once")));
    }
    Ok(())
}

fn check_window_models(key: &str, models: &[Model]) -> Result<()> {
    if let Some(model) = models.iter().find(|model| matches!(model, Model::Skipb | Model::Lexicon)) {
        return Err(Error::Settings(format!("{key} lists {model}, which belongs in generalized.systems")));
    }
    check_distinct(key, models)
}

impl Sphrase {
    pub fn check(&self) -> Result<()> {
        check_window_models("sphrase.models", &self.models)?;
        Error::unless_within("sphrase.seeds", self.seeds, 1..=1000)
    }
}

/// A profile's `[grid]`: models by windows, with one seed each, on the start of the corpus.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Grid {
    models: Vec<Model>,
    windows: Vec<usize>,
    max_tokens: Option<u64>,
}

impl Grid {
    pub fn check(&self) -> Result<()> {
        check_window_models("grid.models", &self.models)?;
        check_distinct("grid.windows", &self.windows)?;
        self.windows.iter().try_for_each(|window| Error::unless_within("a window in grid.windows", *window, 1..=100))
    }
}

/// The second paper's systems.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum SecondPaper {
    Word2vec,
    /// k = 2.
    Skipb,
    /// 2 ≤ k ≤ 3.
    SkipbK3,
    Lexicon,
}

/// A profile's `[generalized]`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Generalized {
    systems: Vec<SecondPaper>,
    seeds: u64,
    /// A corpus of its own, in place of the first paper's.
    #[serde(default)]
    pub text: Vec<DataRef>,
    #[serde(default)]
    lowercase: bool,
    #[serde(default)]
    pub lexicon: Vec<DataRef>,
    #[serde(default)]
    vectors: Settings,
}

impl Generalized {
    pub fn check(&self) -> Result<()> {
        check_distinct("generalized.systems", &self.systems)?;
        if self.systems.contains(&SecondPaper::Lexicon) && self.lexicon.is_empty() {
            return Err(Error::Settings("the lexicon system needs its sources in generalized.lexicon".into()));
        }
        Error::unless_within("generalized.seeds", self.seeds, 1..=1000)?;
        self.vectors.check()
    }
}

/// One table of vectors to train.
pub(crate) struct Plan {
    pub group: Group,
    pub system: String,
    pub model: Model,
    pub settings: Settings,
    pub seed: u64,
    pub boundaries: Boundaries,
    /// Whether its lexicon is filtered.
    pub filter: bool,
}

impl Profile {
    /// Every table that this profile can train.
    pub(crate) fn plans(&self) -> Vec<Plan> {
        let mut plans = Vec::new();
        let mut add = |group, system: &str, model, settings: &Settings, seeds| {
            plans.extend((1..=seeds).map(|seed| Plan {
                group,
                system: system.into(),
                model,
                settings: settings.clone(),
                seed,
                boundaries: Boundaries::Marked,
                filter: false,
            }));
        };
        for section in self.sphrase.iter() {
            section
                .models
                .iter()
                .for_each(|&model| add(Group::Sphrase, model.name(), model, &self.vectors, section.seeds));
        }
        for (grid, &window) in self.grid.iter().flat_map(|grid| grid.windows.iter().map(move |window| (grid, window))) {
            let mut settings = self.vectors.clone();
            settings.window = window;
            grid.models.iter().for_each(|&model| add(Group::Grid, model.name(), model, &settings, 1));
        }
        for (section, system) in
            self.generalized.iter().flat_map(|section| section.systems.iter().map(move |system| (section, system)))
        {
            let (name, model, mut settings);
            settings = section.vectors.clone();
            (name, model, settings.skip) = match system {
                SecondPaper::Word2vec => ("word2vec", Model::Word2vec, 2),
                SecondPaper::Skipb => ("skipb", Model::Skipb, 2),
                SecondPaper::SkipbK3 => ("skipb-k3", Model::Skipb, 3),
                SecondPaper::Lexicon => ("lexicon", Model::Lexicon, 2),
            };
            add(Group::Generalized, name, model, &settings, section.seeds);
        }
        plans.extend(self.beyond.iter().flat_map(|section| section.plans(&self.vectors)));
        plans
    }

    /// The text that a group trains on.
    pub(crate) fn corpus_of(&self, group: Group) -> CorpusConfig {
        let mut corpus = self.corpus.clone();
        let most = match group {
            Group::Grid => self.grid.as_ref().and_then(|grid| grid.max_tokens),
            Group::Beyond => self.beyond.as_ref().and_then(|beyond| beyond.max_tokens),
            _ => None,
        };
        corpus.max_tokens = most.into_iter().chain(corpus.max_tokens).min();
        if let (Group::Generalized, Some(section)) = (group, &self.generalized) {
            corpus.lowercase = section.lowercase;
            if !section.text.is_empty() {
                (corpus.text, corpus.format) = (section.text.clone(), Format::Auto);
            }
        }
        corpus
    }
}

impl Suite<'_> {
    pub(crate) fn encode(&self, profile: &Profile, group: Group, boundaries: Boundaries) -> Result<Done<Stats>> {
        let CorpusConfig { text, format, text_field, phrase_lists, max_tokens, drop_repeats, lowercase, zero_digits } =
            profile.corpus_of(group);
        // Every task's documents are held out, so that `--only` changes no score.
        let held_out =
            profile.tasks().into_iter().map(|(_, config)| config.held_out(self)).collect::<Result<Vec<_>>>()?.concat();
        let (text, spelling) = (self.resolve_all(&text)?, Spelling { lowercase, zero_digits });
        let phrase_lists = self.resolve_all(&phrase_lists)?;
        let carry = boundaries == Boundaries::Carried;
        let read = self.cache.run(Encode {
            text,
            held_out,
            format,
            text_field,
            phrase_lists,
            carry,
            max_tokens,
            drop_repeats,
            spelling,
        })?;
        let Some(finder) = boundaries.finder() else { return Ok(read) };
        self.cache.run(Find { corpus: read.file, finder })
    }

    /// The steps that train some tables on one text, and their tables, which so far name the corpus as their file.
    fn prepare_group(&self, profile: &Profile, plans: &[Plan], results: &mut Results) -> Result<Vec<(Table, Train)>> {
        let Plan { group, boundaries, filter, .. } = plans[0];
        let Done { output: stats, file: corpus } = self.encode(profile, group, boundaries)?;
        let mut facts = facts(group, &stats);
        let mut joined = None;
        if plans.iter().any(|plan| plan.model == Model::Lexicon) {
            let sources = profile
                .generalized
                .iter()
                .flat_map(|section| &section.lexicon)
                .chain(profile.beyond.iter().flat_map(|section| &section.lexicon));
            let lexicon =
                self.cache.run(Learn { corpus: corpus.clone(), collection: self.resolve_all(sources)?, filter })?;
            (facts.lexicon_phrases, facts.continuous_phrases) =
                (Some(lexicon.output.0 as u64), Some(lexicon.output.1 as u64));
            joined = Some((
                self.cache.run(Rewrite { corpus: corpus.clone(), lexicon: lexicon.file.clone() })?.file,
                lexicon.file,
            ));
        }

        let Details { corpora, boundaries: markings, .. } = &mut results.details;
        corpora.extend(corpora.iter().all(|known| known.group != group).then_some(facts));
        if group == Group::Beyond && markings.iter().all(|known| known.name != boundaries.name()) {
            let (share, agreement) = (
                rounded(100.0 * stats.phrase_tokens() as f64 / stats.tokens as f64),
                stats.marked_phrases.zip(stats.found_again).map(Into::into),
            );
            markings.push(Marking { name: boundaries.name(), phrases: stats.phrases, share, agreement });
        }

        let mut steps = Vec::new();
        for plan in plans {
            let (text, lexicon) = joined.clone().filter(|_| plan.model == Model::Lexicon).unzip();
            // Taggers on a lone table are paired by their own seeds, as those on a user's file are.
            let seed = Some(plan.seed).filter(|_| group != Group::Whole);
            let mut table = Table::new(&plan.system, seed, text.unwrap_or(corpus.clone()));
            (table.window, table.lexicon) = ((group == Group::Grid).then_some(plan.settings.window), lexicon);
            let Plan { model, seed, .. } = *plan;
            let step = Train {
                label: table.label(),
                corpus: table.file.clone(),
                model,
                settings: plan.settings.clone(),
                seed,
                level: self.level,
            };
            steps.push((table, step));
        }
        Ok(steps)
    }

    /// Trains the tables in order. All the text is read first, so that a table too large for memory shows then.
    pub(crate) fn train(&self, profile: &Profile, plans: &[Plan], results: &mut Results) -> Result<Vec<Table>> {
        let groups = plans
            .chunk_by(|a, b| (a.group, a.boundaries, a.filter) == (b.group, b.boundaries, b.filter))
            .map(|group| self.prepare_group(profile, group, results));
        let (mut tables, steps): (Vec<Table>, Vec<Train>) =
            groups.collect::<Result<Vec<_>>>()?.into_iter().flatten().unzip();
        for ((plan, table), Done { output: (summary, words), file }) in
            plans.iter().zip(&mut tables).zip(self.cache.run_all(&steps)?)
        {
            table.file = file;
            let (system, window, losses) =
                (plan.system.clone(), table.window, summary.losses.into_iter().map(rounded).collect());
            results.details.training.push(Training {
                group: plan.group,
                system,
                window,
                vector_seed: plan.seed,
                words,
                pairs: summary.pairs,
                losses,
            });
        }
        results.details.ideas.extend(profile.beyond.iter().flat_map(Beyond::ideas));
        Ok(tables)
    }
}

fn facts(group: Group, stats: &Stats) -> CorpusFacts {
    CorpusFacts {
        group,
        documents: stats.documents,
        tokens: stats.tokens,
        phrases_by_length: stats.phrases_by_length.to_vec(),
        long_phrases: stats.long_phrases,
        repeated_paragraphs: stats.repeated_paragraphs,
        overlapping: stats.overlapping,
        lexicon_phrases: None,
        continuous_phrases: None,
    }
}
