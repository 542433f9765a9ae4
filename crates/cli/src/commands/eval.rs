//! `eval`: a task's flags are changes to its section of a profile.

use std::path::PathBuf;

use clap::{ArgMatches, Args, Command, FromArgMatches, Subcommand};
use phrasemark_io::Result;
use phrasemark_report::{Results, Task, write_report};
use phrasemark_suite::{Profile, Suite};

use super::columns::{LabelFlags, SelectionFlags, TableFlags};
use super::output::check_evaluation;
use super::report::print_results;
use super::{change, name_of, only_sets};
use crate::context::Context;

#[derive(clap::Args)]
pub(crate) struct Common {
    /// A file of vectors, in any format that is read
    vectors: PathBuf,
    /// Where the data and settings come from: sample, quick, standard or a TOML file
    #[arg(long, default_value = "standard")]
    profile: String,
    /// Change a key of the profile
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Also write a report into this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

#[derive(clap::Subcommand)]
pub(crate) enum Eval {
    #[command(flatten)]
    Flagged(Box<Flagged>),
    // It comes last, since it would take any task.
    #[command(flatten)]
    Plain(Plain),
}

#[derive(clap::Subcommand)]
pub(crate) enum Flagged {
    /// Train a BiLSTM-CRF on the frozen vectors, over several seeds
    #[command(after_help = "Example:\n  phrasemark eval ner words.bin --seeds 2 --epochs 5")]
    Ner {
        #[command(flatten)]
        common: Common,
        /// Taggers to train [default: 10]
        #[arg(long, value_name = "N")]
        seeds: Option<u64>,
        /// Epochs for each [default: 20]
        #[arg(long, value_name = "N")]
        epochs: Option<u32>,
        /// A file of labels to train on, in place of CoNLL-2003
        #[arg(long, alias = "ner-train", value_name = "FILE", requires = "test")]
        train: Option<String>,
        /// A file of labels that picks the best epoch [default: a tenth of --train]
        #[arg(long, alias = "ner-dev", value_name = "FILE")]
        dev: Option<String>,
        /// A file of labels to score
        #[arg(long, alias = "ner-test", value_name = "FILE")]
        test: Option<String>,
        #[command(flatten)]
        columns: LabelFlags,
    },
    /// Answer word analogies by 3CosAdd
    #[command(after_help = "Example:\n  phrasemark eval analogy words.bin --cap 30000")]
    Analogy {
        #[command(flatten)]
        common: Common,
        /// Four words a line [default: word2vec's 19,544 questions]
        #[arg(long, value_name = "FILE")]
        questions: Option<String>,
        /// Use only this many words, from the top of the file [default: 300000]
        #[arg(long, value_name = "N")]
        cap: Option<usize>,
        /// Tell apart words that differ only in case
        #[arg(long)]
        exact_case: bool,
    },
    /// Rank word pairs by cosine, against people's ratings
    #[command(after_help = "Example:\n  phrasemark eval similarity words.bin")]
    Similarity {
        #[command(flatten)]
        common: Common,
        /// Two words and a rating on each line [default: WordSim-353, SimLex-999 and MEN]
        #[arg(long, value_name = "FILE")]
        pairs: Option<String>,
        #[command(flatten)]
        selection: SelectionFlags,
        #[command(flatten)]
        table: TableFlags,
    },
    /// Test whether the words of a phrase lie close together
    #[command(after_help = "Example:\n  phrasemark eval phrases words.bin --phrases names.txt")]
    Phrases {
        #[command(flatten)]
        common: Common,
        /// A phrase on each line [default: CoNLL's entities, the corpus's links and WordNet's nouns]
        #[arg(long, value_name = "FILE")]
        phrases: Option<String>,
        #[command(flatten)]
        selection: SelectionFlags,
        #[command(flatten)]
        table: TableFlags,
    },
    /// Tell animate mentions from inanimate ones by the words around them
    #[command(
        after_help = "Example:\n  phrasemark eval animacy skipb.bin --coref conll-2012/v4/data"
    )]
    Animacy {
        #[command(flatten)]
        common: Common,
        /// A CoNLL-2012 or CoNLL-U file, folder or archive [default: OntoGUM, LitBank and WikiCoref]
        #[arg(long, value_name = "PATH")]
        coref: Option<String>,
        /// Folds by document [default: 5]
        #[arg(long, value_name = "N")]
        folds: Option<usize>,
        /// For skip-bigrams: also back off to their words, and use both together
        #[arg(long)]
        combine: bool,
        /// Also write each model's rows into this folder, for LIBLINEAR
        #[arg(long, value_name = "DIR")]
        export: Option<PathBuf>,
    },
    /// Tell paraphrases from sums of vectors; VECTORS.phrases is used if it is there
    #[command(after_help = "Example:\n  phrasemark eval paraphrase lexicon.bin")]
    Paraphrase {
        #[command(flatten)]
        common: Common,
        /// Also match the sentences' words and phrases, which scores far higher than summing them
        #[arg(long)]
        align: bool,
        /// A table of pairs to train on, with two sentences and a label on each row [default: MSRP]
        #[arg(long, value_name = "FILE", requires = "test")]
        train: Option<String>,
        /// Pairs to score
        #[arg(long, value_name = "FILE")]
        test: Option<String>,
        /// Also write each model's rows into this folder, for LIBLINEAR
        #[arg(long, value_name = "DIR")]
        export: Option<PathBuf>,
        #[command(flatten)]
        selection: SelectionFlags,
        #[command(flatten)]
        table: TableFlags,
    },
}

/// Any task that has no flags of its own. `--set` reaches its settings.
pub(crate) struct Plain(Task, Common);

impl Subcommand for Plain {
    fn augment_subcommands(eval: Command) -> Command {
        let command = |task: &Task| {
            let own = Common::augment_args(Command::new(task.name()))
                .about(format!("Score the vectors on {}", task.name()));
            own.after_help(format!(
                "Example:\n  phrasemark eval {} words.bin",
                task.name()
            ))
        };
        let others = Vec::from_iter(
            Task::ALL
                .iter()
                .filter(|task| eval.find_subcommand(task.name()).is_none())
                .map(command),
        );
        eval.subcommands(others)
    }

    fn augment_subcommands_for_update(eval: Command) -> Command {
        Self::augment_subcommands(eval)
    }

    fn has_subcommand(name: &str) -> bool {
        name.parse::<Task>().is_ok()
    }
}

impl FromArgMatches for Plain {
    fn from_arg_matches(found: &ArgMatches) -> Result<Self, clap::Error> {
        let named = found
            .subcommand()
            .and_then(|(name, own)| Some((name.parse().ok()?, own)));
        let (task, own) =
            named.ok_or_else(|| clap::Error::new(clap::error::ErrorKind::InvalidSubcommand))?;
        Ok(Self(task, Common::from_arg_matches(own)?))
    }

    fn update_from_arg_matches(&mut self, found: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(found).map(|new| *self = new)
    }
}

impl Common {
    /// The name of the file's rows.
    fn system(&self) -> String {
        self.vectors
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into()
    }
}

impl Flagged {
    /// The task, and its own flags as changes. `rows` gets the folder to export to, if there is one.
    fn split(self, rows: &mut Option<PathBuf>) -> Result<(Task, Common, Vec<Option<String>>)> {
        Ok(match self {
            Self::Ner {
                common,
                seeds,
                epochs,
                train,
                dev,
                test,
                columns,
            } => {
                let sets = [
                    change("ner.train", train),
                    change("ner.dev", dev),
                    only_sets("ner.test", test.as_slice()),
                ];
                (
                    Task::Ner,
                    common,
                    [
                        &sets[..],
                        &columns.changes()?,
                        &[
                            change("ner.seeds", seeds),
                            change("ner.tagger.epochs", epochs),
                        ],
                    ]
                    .concat(),
                )
            }
            Self::Analogy {
                common,
                questions,
                cap,
                exact_case,
            } => {
                let set = [
                    change("analogy.name", questions.as_deref().map(name_of)),
                    change("analogy.questions", questions),
                ];
                let rules = [
                    change("analogy.rules.cap", cap),
                    change("analogy.rules.exact_case", exact_case.then_some(true)),
                ];
                (Task::Analogy, common, [set, rules].concat())
            }
            Self::Similarity {
                common,
                pairs,
                selection,
                table,
            } => {
                let sets = vec![only_sets("similarity.sets", pairs.as_slice())];
                (
                    Task::Similarity,
                    common,
                    [sets, selection.changes("similarity", Some(&table))].concat(),
                )
            }
            Self::Phrases {
                common,
                phrases,
                selection,
                table,
            } => {
                let no_others = phrases.is_some().then(|| "phrases = {}".into());
                let sets = vec![no_others, only_sets("phrases.lists", phrases.as_slice())];
                (
                    Task::Phrases,
                    common,
                    [sets, selection.changes("phrases", Some(&table))].concat(),
                )
            }
            Self::Animacy {
                common,
                coref,
                folds,
                combine,
                export,
            } => {
                let combine = change(
                    "animacy.combine",
                    combine.then(|| [common.system(), common.system()]),
                );
                *rows = export;
                (
                    Task::Animacy,
                    common,
                    vec![
                        only_sets("animacy.sets", coref.as_slice()),
                        change("animacy.folds", folds),
                        combine,
                    ],
                )
            }
            Self::Paraphrase {
                common,
                align,
                train,
                test,
                export,
                selection,
                table,
            } => {
                let align = change("paraphrase.align", align.then(|| common.system()));
                *rows = export;
                let name = change("paraphrase.name", test.as_deref().map(name_of));
                let sets = vec![
                    name,
                    align,
                    change("paraphrase.train", train),
                    change("paraphrase.test", test),
                ];
                (
                    Task::Paraphrase,
                    common,
                    [sets, selection.changes("paraphrase", Some(&table))].concat(),
                )
            }
        })
    }
}

impl Eval {
    pub fn run(self, context: &Context) -> Result<()> {
        print_results(&self.results(context)?, context)
    }

    pub fn results(self, context: &Context) -> Result<Results> {
        let mut rows = None;
        let (task, common, flags) = match self {
            Self::Flagged(flagged) => flagged.split(&mut rows)?,
            Self::Plain(Plain(task, common)) => (task, common, Vec::new()),
        };
        let changes: Vec<String> = flags.into_iter().flatten().chain(common.set).collect();
        let (profile, store) = (
            Profile::load(&common.profile, &changes, &context.assets)?,
            context.store()?,
        );
        check_evaluation(
            &profile,
            &common.vectors,
            common.out.as_deref(),
            rows.as_deref(),
            context,
        )?;
        let results = Suite::new(&store, context.simd(), &*context.observer)
            .exporting_rows(rows)
            .evaluate(&profile, task, common.vectors)?;
        common
            .out
            .iter()
            .try_for_each(|out| write_report(&results, out))?;
        Ok(results)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_task_with_no_flags_of_its_own_gets_a_command() {
        let found = Plain::augment_subcommands(Command::new("eval")).get_matches_from([
            "eval",
            "similarity",
            "v.bin",
        ]);
        let Plain(task, common) = Plain::from_arg_matches(&found).unwrap();
        assert_eq!((task, &*common.system()), (Task::Similarity, "v.bin"));
    }
}
