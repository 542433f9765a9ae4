//! `plan` and `step`.

use std::path::PathBuf;

use phrasemark_io::Result;
use phrasemark_suite::{Plan, PlannedStep, internal};
use serde_json::json;

use crate::context::Context;
use crate::flags::ExperimentFlags;

/// The table names this many of a step's inputs, and counts the rest.
const INPUTS_SHOWN: usize = 2;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  phrasemark plan --profile quick
  phrasemark plan --profile paper --simd avx2 --threads 16 -o plan.json")]
pub(crate) struct MakePlan {
    /// Also save the plan, for `step`; - is standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Where the last step is to put the report [default: runs/PROFILE]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    experiment: ExperimentFlags,
}

impl MakePlan {
    pub fn run(self, context: &Context) -> Result<()> {
        let request = internal::MakePlan {
            experiment: self.experiment.into_experiment()?,
            out: self.out,
            output: self.output,
        };
        let plan = request.run(&context.environment)?;
        match &request.output {
            Some(output) => context.print_summary(output, &plan, table(&plan)),
            None => context.print(&plan, table(&plan)),
        }
    }
}

fn table(plan: &Plan) -> String {
    let steps = &plan.steps;
    let width = steps.iter().map(|step| step.id.len()).max().unwrap_or(0);
    let mut text = format!("{:width$} threads     MiB seconds  inputs\n", "step");
    let mut core_seconds = 0;
    for step in steps {
        let line = format!(
            "{:width$} {:7} {:7} {:7}  {}",
            step.id,
            step.threads,
            step.memory_mib,
            step.seconds,
            inputs(step)
        );
        text += line.trim_end();
        text += "\n";
        core_seconds += step.seconds * step.threads as u64;
    }
    text + &format!(
        "{} steps on {}, of about {:.1} core-hours; --json lists every input\n",
        steps.len(),
        plan.simd,
        core_seconds as f64 / 3600.0
    )
}

fn inputs(step: &PlannedStep) -> String {
    if step.inputs.len() <= INPUTS_SHOWN {
        return step.inputs.join(" ");
    }
    let (shown, rest) = step.inputs.split_at(INPUTS_SHOWN);
    format!("{} and {} more", shown.join(" "), rest.len())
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
        match internal::run_step(&self.plan, &self.id, &context.environment)? {
            Some(finished) => context.print_results(&finished.results, Some(&finished.report)),
            None => context.print(&json!({ "step": self.id }), ""),
        }
    }
}
