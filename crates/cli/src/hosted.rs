//! The commands as functions, for the Python package. They take the command line's own flags, so
//! the two cannot drift apart, but they print nothing and return what they make.

use std::ffi::OsString;
use std::sync::Arc;

use clap::{Args, Command, FromArgMatches};
use phrasemark_io::{Error, Progress, Result};
use phrasemark_report::Results;
use phrasemark_simd::Level;
use phrasemark_suite::{Assets, Observer, Suite, System};

pub use crate::bundle::Bundle;
use crate::commands::{Comparison, Eval, Train};
use crate::context::{Context, Options};

/// One call from another program.
pub struct Call {
    /// The built-in files.
    pub assets: Assets,
    /// Watches the work, and may stop it.
    pub observer: Arc<dyn Observer + Send>,
    /// What would follow the command's name.
    pub flags: Vec<OsString>,
}

#[derive(Args)]
struct Task {
    #[command(subcommand)]
    eval: Eval,
}

#[derive(Args)]
struct NoFlags {}

/// Clap's message, without its usage and its pointer to `--help`.
fn refusal(error: clap::Error) -> Error {
    let text = error.to_string();
    let own = text
        .lines()
        .take_while(|line| !line.starts_with("Usage:") && !line.starts_with("For more"));
    let lines = own
        .map(str::trim)
        .filter(|line| !line.is_empty() && !line.contains("as a value, use"));
    Error::Settings(
        Vec::from_iter(lines)
            .join(" ")
            .trim_start_matches("error: ")
            .into(),
    )
}

impl Call {
    fn parse<F: Args>(self) -> Result<(F, Context)> {
        // A host needs no file, since it gets the result itself.
        let command = Options::augment_args(F::augment_args(
            Command::new("phrasemark").no_binary_name(true),
        ))
        .mut_args(|flag| {
            if flag.get_id() == "output" {
                flag.required(false)
            } else {
                flag
            }
        });
        let found = command.try_get_matches_from(self.flags).map_err(refusal)?;
        let options = Options::from_arg_matches(&found).map_err(refusal)?;
        Ok((
            F::from_arg_matches(&found).map_err(refusal)?,
            Context::new(self.assets, options, self.observer),
        ))
    }

    /// `train`.
    pub fn train(self) -> Result<Bundle> {
        let (train, context) = self.parse::<Train>()?;
        context.on_pool(|| Ok(train.make(&context)?.0))
    }

    /// `eval`.
    pub fn evaluate(self) -> Result<Results> {
        let (Task { eval }, context) = self.parse()?;
        context.on_pool(|| eval.results(&context))
    }

    /// `compare`.
    pub fn compare(self, systems: &[System]) -> Result<Results> {
        let (comparison, context) = self.parse::<Comparison>()?;
        context.on_pool(|| {
            let profile = comparison.profile(&context)?;
            comparison.results(
                &profile,
                systems,
                &Suite::new(&context.store()?, context.simd(), &*context.observer),
            )
        })
    }

    /// Any other work, under the global flags.
    pub fn run<T: Send>(
        self,
        label: &str,
        work: impl FnOnce(Level, Progress) -> Result<T> + Send,
    ) -> Result<T> {
        let (NoFlags {}, context) = self.parse()?;
        context.on_pool(|| work(context.simd(), &*context.observer.begin(label)))
    }
}
