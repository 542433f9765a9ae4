//! `plan` and `step`.

use std::path::{Path, PathBuf};

use phrasemark_io::{Error, Result, excerpt};
use phrasemark_report::write_report;
use phrasemark_suite::{Forecast, Plan, PlannedStep, Profile};
use serde_json::json;

use super::experiment::Experiment;
use super::output::{check_report, finish};
use super::report::show;
use crate::context::Context;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  phrasemark plan --profile quick
  phrasemark plan --profile paper --simd avx2 --threads 16 -o plan.json")]
pub(crate) struct Make {
    /// Also save the plan, for `step`; - is standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Where the last step is to put the report [default: runs/PROFILE]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    experiment: Experiment,
}

impl Make {
    pub fn run(self, context: &Context) -> Result<()> {
        let (name, only, store) = (
            self.experiment.name(),
            &self.experiment.only,
            context.store()?,
        );
        let profile = Profile::load(name, &self.experiment.changes()?, &context.assets)?;
        let gate = context.gate(profile.inputs())?;
        let file = self
            .output
            .map(|output| context.create(&gate, &output))
            .transpose()?;
        if let Err(missing) = Forecast::of(&profile, only, &store)?.refuse_missing(name) {
            log::warn!("{missing}\nA missing corpus is costed at three billion tokens.");
        }
        let out = self
            .out
            .unwrap_or_else(|| Path::new("runs").join(profile.name()));
        let plan = Plan::new(&profile, only, context.simd(), out, &store)?;
        if let Some(file) = file {
            let json = serde_json::to_string_pretty(&plan)
                .map_err(|error| Error::Settings(error.to_string()))?;
            finish(file, json + "\n")?;
        }
        context.print(&plan, table(&plan))
    }
}

fn table(Plan { steps, simd, .. }: &Plan) -> String {
    let width = steps.iter().map(|step| step.id.len()).max().unwrap_or(0);
    let line = |PlannedStep {
                    id,
                    inputs,
                    threads,
                    memory_mib,
                    seconds,
                    ..
                }: &PlannedStep| {
        let more = Some(inputs.len().saturating_sub(2))
            .filter(|more| *more > 0)
            .map(|more| format!("and {more} more"));
        let inputs = Vec::from_iter(inputs.iter().take(2).cloned().chain(more)).join(" ");
        format!(
            "{}\n",
            format!("{id:width$} {threads:7} {memory_mib:7} {seconds:7}  {inputs}").trim_end()
        )
    };
    let hours = steps
        .iter()
        .map(|step| step.seconds * step.threads as u64)
        .sum::<u64>() as f64
        / 3600.0;
    format!(
        "{:width$} threads     MiB seconds  inputs\n{}{} steps on {simd}, of about {hours:.1} core-hours; --json lists every input\n",
        "step",
        String::from_iter(steps.iter().map(line)),
        steps.len()
    )
}

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  phrasemark step vectors-sphrase-word2vec-1 --plan plan.json --threads 8"
)]
pub(crate) struct Step {
    /// A step of the plan, whose inputs have been run with the same cache
    id: String,
    /// A file from `plan -o`
    #[arg(long, value_name = "FILE", default_value = "plan.json")]
    plan: PathBuf,
}

impl Step {
    pub fn run(self, context: &Context) -> Result<()> {
        let plan = Plan::read(&self.plan)?;
        if let Some(level) = context
            .options
            .simd
            .filter(|level| level.name() != plan.simd)
        {
            let pinned = excerpt(&plan.simd);
            return Err(Error::Settings(format!(
                "the plan pins {pinned}, not {level}; drop --simd and PHRASEMARK_SIMD"
            )));
        }
        // The first step has no inputs, and a folder that cannot take the report should fail the run there.
        if plan.steps.first().is_some_and(|first| first.id == self.id) {
            let mut inputs = plan.inputs()?;
            inputs.push(self.plan);
            check_report(&inputs, &plan.out, context)?;
        }
        match plan.run(&self.id, &context.store()?, &*context.observer)? {
            Some(results) => {
                write_report(&results, &plan.out).and_then(|()| show(&results, &plan.out, context))
            }
            None => context.print(&json!({ "step": self.id }), ""),
        }
    }
}
