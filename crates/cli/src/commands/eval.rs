//! `eval`.

use std::path::PathBuf;

use clap::{ArgMatches, Args, Command, FromArgMatches, Subcommand};
use phrasemark_io::Result;
use phrasemark_report::Task;
use phrasemark_suite::Evaluate;

use crate::context::Context;
use crate::flags::{LabelFlags, ProfileFlags, TextTableFlags};

/// The flags of every task.
#[derive(clap::Args)]
pub(crate) struct Common {
    /// A file of vectors, in any format that is read
    vectors: PathBuf,
    #[command(flatten)]
    profile: ProfileFlags,
    /// Also write a report into this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl Common {
    fn into_request(self, task: Task) -> Evaluate {
        let mut request = Evaluate::new(self.vectors, task);
        request.profile = self.profile.into_choice();
        request.out = self.out;
        request
    }
}

#[derive(clap::Subcommand)]
pub(crate) enum Eval {
    #[command(flatten)]
    WithFlags(Box<TaskWithFlags>),
    // Clap tries flattened variants before plain ones, in order. This one would take any task.
    #[command(flatten)]
    Other(OtherTask),
}

#[derive(clap::Subcommand)]
pub(crate) enum TaskWithFlags {
    /// Train a BiLSTM-CRF on the frozen vectors, over several seeds
    #[command(after_help = "Example:\n  phrasemark eval ner words.bin --seeds 2 --epochs 5")]
    Ner(Box<Ner>),
    /// Answer word analogies by 3CosAdd
    #[command(after_help = "Example:\n  phrasemark eval analogy words.bin --cap 30000")]
    Analogy(Analogy),
    /// Rank word pairs by cosine, against people's ratings
    #[command(after_help = "Example:\n  phrasemark eval similarity words.bin")]
    Similarity(Similarity),
    /// Test whether the words of a phrase lie close together
    #[command(after_help = "Example:\n  phrasemark eval phrases words.bin --phrases names.txt")]
    Phrases(Phrases),
    /// Classify mentions as animate or inanimate by the words around them
    #[command(
        after_help = "Example:\n  phrasemark eval animacy skipb.bin --coref conll-2012/v4/data"
    )]
    Animacy(Animacy),
    /// Detect paraphrases from sums of vectors; VECTORS.phrases is used if it is there
    #[command(after_help = "Example:\n  phrasemark eval paraphrase lexicon.bin")]
    Paraphrase(Paraphrase),
}

impl TaskWithFlags {
    fn into_request(self) -> Result<Evaluate> {
        Ok(match self {
            Self::Ner(flags) => flags.into_request()?,
            Self::Analogy(flags) => flags.into_request(),
            Self::Similarity(flags) => flags.into_request(),
            Self::Phrases(flags) => flags.into_request(),
            Self::Animacy(flags) => flags.into_request(),
            Self::Paraphrase(flags) => flags.into_request(),
        })
    }
}

impl Eval {
    pub fn run(self, context: &Context) -> Result<()> {
        let request = match self {
            Self::WithFlags(task) => task.into_request()?,
            Self::Other(other) => other.common.into_request(other.task),
        };
        let scores = request.run(&context.environment)?;
        context.print_results(&scores.results, None)
    }
}

#[derive(clap::Args)]
pub(crate) struct Ner {
    #[command(flatten)]
    common: Common,
    /// Taggers to train [default: 10]
    #[arg(long, value_name = "N")]
    seeds: Option<u64>,
    /// Epochs for each [default: 20]
    #[arg(long, value_name = "N")]
    epochs: Option<u32>,
    /// A file of labels to train on, in place of CoNLL-2003
    #[arg(long, alias = "ner-train", value_name = "FILE")]
    train: Option<PathBuf>,
    /// A file of labels that picks the best epoch [default: a tenth of --train]
    #[arg(long, alias = "ner-dev", value_name = "FILE")]
    dev: Option<PathBuf>,
    /// A file of labels to score
    #[arg(long, alias = "ner-test", value_name = "FILE")]
    test: Option<PathBuf>,
    #[command(flatten)]
    labels: LabelFlags,
}

impl Ner {
    fn into_request(self) -> Result<Evaluate> {
        let mut request = self.common.into_request(Task::Ner);
        let options = &mut request.options.ner;
        options.seeds = self.seeds;
        options.epochs = self.epochs;
        options.train = self.train;
        options.dev = self.dev;
        options.test.extend(self.test);
        options.columns = self.labels.into_columns()?;
        Ok(request)
    }
}

#[derive(clap::Args)]
pub(crate) struct Analogy {
    #[command(flatten)]
    common: Common,
    /// Four words on each line [default: word2vec's 19,544 questions]
    #[arg(long, value_name = "FILE")]
    questions: Option<PathBuf>,
    /// Use only this many words, from the top of the file [default: 300000]
    #[arg(long, value_name = "N")]
    cap: Option<usize>,
    /// Distinguish words that differ only in case
    #[arg(long)]
    exact_case: bool,
}

impl Analogy {
    fn into_request(self) -> Evaluate {
        let mut request = self.common.into_request(Task::Analogy);
        request.options.analogy.questions = self.questions;
        request.options.analogy.cap = self.cap;
        request.options.analogy.exact_case = self.exact_case;
        request
    }
}

#[derive(clap::Args)]
pub(crate) struct Similarity {
    #[command(flatten)]
    common: Common,
    /// Two words and a rating on each line [default: WordSim-353, SimLex-999 and MEN]
    #[arg(long, value_name = "FILE")]
    pairs: Option<PathBuf>,
    #[command(flatten)]
    table: TextTableFlags,
}

impl Similarity {
    fn into_request(self) -> Evaluate {
        let mut request = self.common.into_request(Task::Similarity);
        request.options.similarity.pairs = self.pairs;
        request.options.similarity.columns = self.table.into_selection();
        request
    }
}

#[derive(clap::Args)]
pub(crate) struct Phrases {
    #[command(flatten)]
    common: Common,
    /// A phrase on each line [default: CoNLL's entities, the corpus's links and WordNet's nouns]
    #[arg(long, value_name = "FILE")]
    phrases: Option<PathBuf>,
    #[command(flatten)]
    table: TextTableFlags,
}

impl Phrases {
    fn into_request(self) -> Evaluate {
        let mut request = self.common.into_request(Task::Phrases);
        request.options.phrases.phrases = self.phrases;
        request.options.phrases.columns = self.table.into_selection();
        request
    }
}

#[derive(clap::Args)]
pub(crate) struct Animacy {
    #[command(flatten)]
    common: Common,
    /// A CoNLL-2012 or CoNLL-U file, folder or archive [default: OntoGUM, LitBank and WikiCoref]
    #[arg(long, value_name = "PATH")]
    coref: Option<PathBuf>,
    /// Cross-validation folds, by document [default: 5]
    #[arg(long, value_name = "N")]
    folds: Option<usize>,
    /// For skip-bigrams: also back off to their words, and use both together
    #[arg(long)]
    combine: bool,
    /// Also write each model's rows into this folder, for LIBLINEAR
    #[arg(long, value_name = "DIR")]
    export: Option<PathBuf>,
    /// Also fit a classifier to all the mentions, and save it for `classify predict`
    #[arg(long, value_name = "MODEL")]
    save: Option<PathBuf>,
}

impl Animacy {
    fn into_request(self) -> Evaluate {
        let mut request = self.common.into_request(Task::Animacy);
        request.options.animacy.coref.extend(self.coref);
        request.options.animacy.folds = self.folds;
        request.combine = self.combine;
        request.export = self.export;
        request.save = self.save;
        request
    }
}

#[derive(clap::Args)]
pub(crate) struct Paraphrase {
    #[command(flatten)]
    common: Common,
    /// Also align the sentences' words and phrases, which scores far higher than summing them
    #[arg(long)]
    align: bool,
    /// A table of pairs to train on, with two sentences and a label on each row [default: MSRP]
    #[arg(long, value_name = "FILE")]
    train: Option<PathBuf>,
    /// Pairs to score
    #[arg(long, value_name = "FILE")]
    test: Option<PathBuf>,
    /// Also write each model's rows into this folder, for LIBLINEAR
    #[arg(long, value_name = "DIR")]
    export: Option<PathBuf>,
    /// Also fit the aligning classifier, and save it for `classify predict`
    #[arg(long, value_name = "MODEL")]
    save: Option<PathBuf>,
    #[command(flatten)]
    table: TextTableFlags,
}

impl Paraphrase {
    fn into_request(self) -> Evaluate {
        let mut request = self.common.into_request(Task::Paraphrase);
        request.options.paraphrase.train = self.train;
        request.options.paraphrase.test = self.test;
        request.options.paraphrase.columns = self.table.into_selection();
        request.align = self.align;
        request.export = self.export;
        request.save = self.save;
        request
    }
}

/// Any task that has no flags of its own. `--set` reaches its settings.
pub(crate) struct OtherTask {
    task: Task,
    common: Common,
}

impl Subcommand for OtherTask {
    fn augment_subcommands(mut eval: Command) -> Command {
        for task in Task::ALL.iter().filter(|task| **task != Task::Classify) {
            let name = task.name();
            if eval.find_subcommand(name).is_none() {
                let command = Common::augment_args(Command::new(name))
                    .about(format!("Score the vectors on {name}"))
                    .after_help(format!("Example:\n  phrasemark eval {name} words.bin"));
                eval = eval.subcommand(command);
            }
        }
        eval
    }

    fn augment_subcommands_for_update(eval: Command) -> Command {
        Self::augment_subcommands(eval)
    }

    fn has_subcommand(name: &str) -> bool {
        name.parse::<Task>().is_ok()
    }
}

impl FromArgMatches for OtherTask {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let unknown = || clap::Error::new(clap::error::ErrorKind::InvalidSubcommand);
        let (name, flags) = matches.subcommand().ok_or_else(unknown)?;
        Ok(Self {
            task: name.parse().map_err(|_| unknown())?,
            common: Common::from_arg_matches(flags)?,
        })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_task_with_no_flags_of_its_own_gets_a_command() {
        let eval = OtherTask::augment_subcommands(Command::new("eval"));
        let matches = eval.get_matches_from(["eval", "similarity", "v.bin"]);
        let other = OtherTask::from_arg_matches(&matches).unwrap();
        assert_eq!(other.task, Task::Similarity);
        assert_eq!(other.common.vectors, PathBuf::from("v.bin"));
    }
}
