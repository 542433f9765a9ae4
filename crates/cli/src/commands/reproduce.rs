//! `reproduce`.

use std::path::{Path, PathBuf};
use std::time::Instant;

use phrasemark_io::{Error, Result};
use phrasemark_suite::{Damage, Forecast, Profile, Suite};

use super::experiment::Experiment;
use super::output::check_report;
use super::report::publish;
use crate::context::Context;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  phrasemark reproduce --profile quick
  phrasemark reproduce --profile quick --only ner --set ner.tagger.epochs=5
  phrasemark reproduce --corpus my-text.txt --out runs/mine")]
pub(crate) struct Reproduce {
    /// Where the report goes [default: reports for the whole standard profile, else runs/PROFILE]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Fail if real data cannot be had, and do not run the sample in its place
    #[arg(long)]
    strict: bool,
    /// Only say what is missing, and roughly how long the run would take
    #[arg(long)]
    dry_run: bool,
    /// Give each word another word's vector, to see `check` catch it
    #[arg(long)]
    shuffle_vectors: bool,
    #[command(flatten)]
    experiment: Experiment,
}

impl Reproduce {
    pub fn run(self, context: &Context) -> Result<()> {
        let (start, store) = (Instant::now(), context.store()?);
        let (name, changes, only) = (
            self.experiment.name(),
            self.experiment.changes()?,
            &self.experiment.only,
        );
        let profile = Profile::load(name, &changes, &context.assets)?;

        let forecast = Forecast::of(&profile, only, &store)?;
        if self.dry_run {
            context.print(&forecast, format!("{forecast}\n"))?;
            return forecast.refuse_missing(name);
        }
        forecast.refuse_missing(name)?;

        let suite = Suite::new(&store, context.simd(), &*context.observer);
        let is_whole =
            name == "standard" && changes.is_empty() && only.is_empty() && !self.shuffle_vectors;
        let run = |profile: &Profile| {
            let own = if is_whole && profile.is_evidence() {
                "reports".into()
            } else {
                Path::new("runs").join(profile.name())
            };
            let out = self.out.as_ref().unwrap_or(&own);
            check_report(&profile.inputs(), out, context)?;
            // Nothing is printed before the check, since standard error may be a file in the folder.
            log::info!("{}", Forecast::of(profile, only, &store)?);
            let results = suite.reproduce(
                profile,
                only,
                self.shuffle_vectors.then_some(Damage::ShuffledVectors),
            )?;
            publish(&results, out, &suite.timings(), start, context)
        };
        let may_fall_back = !self.strict
            && changes.is_empty()
            && (self.experiment.profile.is_none() || name == "quick");
        match run(&profile) {
            Err(Error::Unavailable(why)) if may_fall_back => {
                log::warn!(
                    "{why}.\nRunning the built-in sample instead. Its text is made up, so its scores are NOT EVIDENCE."
                );
                run(&Profile::load("sample", &[], &context.assets)?)
            }
            outcome => outcome,
        }
    }
}
