//! Turns recipes into tables: reads their text, trains them, and notes what each took.

use phrasemark_corpus::{Boundaries, Format, Spelling, Stats};
use phrasemark_io::Result;
use phrasemark_report::{CorpusFacts, Details, Group, Marking, Results, Training, rounded};
use phrasemark_trainer::Model;

use crate::beyond::Beyond;
use crate::cache::Done;
use crate::systems::{CorpusConfig, Recipe};
use crate::table::Table;
use crate::vectors::{Encode, Find, Learn, Rewrite, Train};
use crate::{Profile, Suite};

impl Suite<'_> {
    pub(crate) fn encode(
        &self,
        profile: &Profile,
        group: Group,
        boundaries: Boundaries,
    ) -> Result<Done<Stats>> {
        let CorpusConfig {
            text,
            format,
            text_field,
            phrase_lists,
            phrase_columns,
            max_tokens,
            drop_repeats,
            lowercase,
            zero_digits,
        } = profile.corpus_of(group);
        // Every task's documents are held out, so that `--only` changes no score.
        let held_out = profile
            .tasks()
            .into_iter()
            .map(|(_, config)| config.held_out(self))
            .collect::<Result<Vec<_>>>()?
            .concat();
        let text_formats = text.iter().map(|data| {
            self.store
                .dataset_of(data)
                .map_or(Format::Auto, |set| set.format)
        });
        let text = self
            .resolve_all(&text)?
            .into_iter()
            .zip(text_formats)
            .collect();
        let spelling = Spelling {
            lowercase,
            zero_digits,
        };
        let phrase_lists = phrase_lists
            .iter()
            .map(|list| self.select(list, &phrase_columns))
            .collect::<Result<_>>()?;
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
        let Some(finder) = boundaries.finder(None) else {
            return Ok(read);
        };
        self.cache.run(Find {
            corpus: read.file,
            finder,
        })
    }

    /// The steps that train some tables on one text, and their tables, which so far name the corpus as their file.
    pub(crate) fn prepare_group(
        &self,
        profile: &Profile,
        recipes: &[Recipe],
        results: &mut Results,
    ) -> Result<Vec<(Table, Train)>> {
        let Recipe {
            group,
            boundaries,
            filter,
            ..
        } = recipes[0];
        let Done {
            output: stats,
            file: corpus,
        } = self.encode(profile, group, boundaries)?;
        let mut facts = facts(group, &stats);
        let mut joined = None;
        if recipes.iter().any(|recipe| recipe.model == Model::Lexicon) {
            let sources = profile
                .generalized
                .iter()
                .flat_map(|section| &section.lexicon)
                .chain(profile.beyond.iter().flat_map(|section| &section.lexicon));
            let lexicon = self.cache.run(Learn {
                corpus: corpus.clone(),
                collection: self.resolve_all(sources)?,
                filter,
            })?;
            (facts.lexicon_phrases, facts.continuous_phrases) =
                (Some(lexicon.output.0 as u64), Some(lexicon.output.1 as u64));
            joined = Some((
                self.cache
                    .run(Rewrite {
                        corpus: corpus.clone(),
                        lexicon: lexicon.file.clone(),
                    })?
                    .file,
                lexicon.file,
            ));
        }

        let Details {
            corpora,
            boundaries: markings,
            ..
        } = &mut results.details;
        corpora.extend(
            corpora
                .iter()
                .all(|known| known.group != group)
                .then_some(facts),
        );
        if group == Group::Beyond
            && markings
                .iter()
                .all(|known| known.name != boundaries.to_string())
        {
            let (share, agreement) = (
                rounded(100.0 * stats.phrase_tokens() as f64 / stats.tokens as f64),
                stats.marked_phrases.zip(stats.found_again).map(Into::into),
            );
            markings.push(Marking {
                name: boundaries.to_string(),
                phrases: stats.phrases,
                share,
                agreement,
            });
        }

        let mut steps = Vec::new();
        for recipe in recipes {
            let (text, lexicon) = joined
                .clone()
                .filter(|_| recipe.model == Model::Lexicon)
                .unzip();
            // Taggers on a lone table are paired by their own seeds, as those on a user's file are.
            let seed = Some(recipe.seed).filter(|_| group != Group::Whole);
            let mut table = Table::new(&recipe.system, seed, text.unwrap_or(corpus.clone()));
            (table.window, table.lexicon) = (
                (group == Group::Grid).then_some(recipe.settings.window),
                lexicon,
            );
            let Recipe { model, seed, .. } = *recipe;
            let step = Train {
                label: table.label(),
                corpus: table.file.clone(),
                model,
                settings: recipe.settings.clone(),
                seed,
                level: self.level,
            };
            steps.push((table, step));
        }
        Ok(steps)
    }

    /// Trains the tables in order. All the text is read first, so that a table too large for memory shows then.
    pub(crate) fn train(
        &self,
        profile: &Profile,
        recipes: &[Recipe],
        results: &mut Results,
    ) -> Result<Vec<Table>> {
        let groups = recipes
            .chunk_by(|a, b| (a.group, a.boundaries, a.filter) == (b.group, b.boundaries, b.filter))
            .map(|group| self.prepare_group(profile, group, results));
        let (mut tables, steps): (Vec<Table>, Vec<Train>) = groups
            .collect::<Result<Vec<_>>>()?
            .into_iter()
            .flatten()
            .unzip();
        for (
            (recipe, table),
            Done {
                output: (summary, words),
                file,
            },
        ) in recipes
            .iter()
            .zip(&mut tables)
            .zip(self.cache.run_all(&steps)?)
        {
            table.file = file;
            let (system, window, losses) = (
                recipe.system.clone(),
                table.window,
                summary.losses.into_iter().map(rounded).collect(),
            );
            results.details.training.push(Training {
                group: recipe.group,
                system,
                window,
                vector_seed: recipe.seed,
                words,
                pairs: summary.pairs,
                losses,
            });
        }
        results
            .details
            .ideas
            .extend(profile.beyond.iter().flat_map(Beyond::ideas));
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
