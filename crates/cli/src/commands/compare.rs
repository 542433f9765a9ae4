//! `compare`.

use std::path::PathBuf;

use phrasemark_io::Result;
use phrasemark_report::Task;
use phrasemark_suite::System;

use crate::context::Context;
use crate::flags::{ProfileFlags, SystemArgument, TestSetFlags};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  phrasemark compare mine.vec glove.6B.zip/glove.6B.100d.txt --shared-vocab
  phrasemark compare new=a1.bin,a2.bin,a3.bin old=b1.bin,b2.bin,b3.bin --only ner
  phrasemark compare a.vec b.vec --only ner --ner-train train.conll --ner-test test.conll")]
pub(crate) struct Compare {
    /// A file of vectors; or the seeds of one system, as a folder or as FILE,FILE. NAME= before it names it.
    /// The first is tested against each of the others
    #[arg(value_name = "VECTORS", required = true)]
    systems: Vec<String>,
    /// Where the report goes
    #[arg(long, value_name = "DIR", default_value = "runs/compare")]
    out: PathBuf,
    /// Run only these tasks [default: all that apply]
    #[arg(long, value_name = "TASK", value_delimiter = ',')]
    only: Vec<Task>,
    /// Cut every file down to the words that all of them have
    #[arg(long, alias = "shared-vocabulary")]
    shared_vocab: bool,
    /// Taggers to train for each system [default: 10]
    #[arg(long, value_name = "N")]
    seeds: Option<u64>,
    #[command(flatten)]
    profile: ProfileFlags,
    #[command(flatten)]
    sets: TestSetFlags,
}

impl Compare {
    pub fn run(self, context: &Context) -> Result<()> {
        let systems = self.systems.iter().map(|argument| parse_system(argument));
        let mut request = phrasemark_suite::Compare::new(systems.collect::<Result<_>>()?);
        request.only = self.only;
        request.shared_vocab = self.shared_vocab;
        request.profile = self.profile.into_choice();
        request.options = self.sets.into_options()?;
        request.options.ner.seeds = self.seeds;
        request.out = Some(self.out);
        let scores = request.run(&context.environment)?;
        context.print_results(&scores.results, scores.report.as_deref())
    }
}

fn parse_system(argument: &str) -> Result<System> {
    let SystemArgument { name, paths } = SystemArgument::parse(argument);
    match &paths[..] {
        [folder] if folder.is_dir() => System::from_folder(name, folder),
        _ => Ok(System::new(name, paths)),
    }
}
