//! `reproduce`.

use std::path::PathBuf;

use phrasemark_io::Result;
use phrasemark_suite::Damage;

use crate::context::Context;
use crate::flags::ExperimentFlags;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  phrasemark reproduce --profile quick
  phrasemark reproduce --profile quick --only ner --set ner.tagger.epochs=5
  phrasemark reproduce --corpus my-text.txt --out runs/mine")]
pub(crate) struct Reproduce {
    /// Where the report goes [default: reports for the whole standard profile, else runs/PROFILE]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Fail if real data cannot be fetched, and do not run the sample in its place
    #[arg(long)]
    strict: bool,
    /// Only say what is missing, and roughly how long the run would take
    #[arg(long)]
    dry_run: bool,
    /// Give each word another word's vector, to see `check` catch it
    #[arg(long)]
    shuffle_vectors: bool,
    #[command(flatten)]
    experiment: ExperimentFlags,
}

impl Reproduce {
    pub fn run(self, context: &Context) -> Result<()> {
        let mut request = phrasemark_suite::Reproduce::default();
        request.experiment = self.experiment.into_experiment()?;
        request.out = self.out;
        request.strict = self.strict;
        request.damage = self.shuffle_vectors.then_some(Damage::ShuffledVectors);
        if self.dry_run {
            let forecast = request.forecast(&context.environment)?;
            context.print(&forecast, format!("{forecast}\n"))?;
            return forecast.check_files();
        }
        let scores = request.run(&context.environment)?;
        context.print_results(&scores.results, scores.report.as_deref())
    }
}
