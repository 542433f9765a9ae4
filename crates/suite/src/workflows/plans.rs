//! Makes a plan for a cluster, and runs its steps.

use std::path::{Path, PathBuf};

use phrasemark_io::internal::{excerpt, write_packed};
use phrasemark_io::{AtomicFile, Error, Result};
use phrasemark_report::{Results, write_report};

use super::environment::Environment;
use super::reproduce::{Experiment, run_folder};
use super::scores::check_report;
use crate::plan::{Forecast, Plan};

/// A request to cut an experiment into steps.
pub struct MakePlan {
    /// What to plan.
    pub experiment: Experiment,
    /// Where the last step is to put the report. The default is `runs/PROFILE`.
    pub out: Option<PathBuf>,
    /// A file to save the plan in.
    pub output: Option<PathBuf>,
}

impl MakePlan {
    /// Makes the plan. No step gets more threads than the environment has.
    pub fn run(&self, environment: &Environment) -> Result<Plan> {
        environment.install(|| {
            let store = environment.store()?;
            let profile = self.experiment.load(environment)?;
            let gate = environment.gate(profile.inputs())?;
            let file = self.output.as_deref().map(|path| gate.create(path));
            let file = file.transpose()?;

            let only = &self.experiment.only;
            if let Err(missing) = Forecast::of(&profile, only, &store)?.check_files() {
                log::warn!("{missing}\nA missing corpus is costed at three billion tokens.");
            }
            let out = self.out.clone().unwrap_or_else(|| run_folder(&profile));
            let plan = Plan::new(&profile, only, environment.simd(), out, &store)?;
            if let Some(file) = file {
                save(&plan, file)?;
            }
            Ok(plan)
        })
    }
}

fn save(plan: &Plan, mut file: AtomicFile) -> Result<()> {
    let json =
        serde_json::to_string_pretty(plan).map_err(|error| Error::Settings(error.to_string()))?;
    write_packed(&mut file, |out| writeln!(out, "{json}"))?;
    file.commit()
}

/// The outcome of a plan's last step.
pub struct FinishedPlan {
    /// The whole run's results.
    pub results: Results,
    /// The folder that holds their report.
    pub report: PathBuf,
}

/// Runs the step `id` of the plan in `file`. Only the last step has an outcome.
pub fn run_step(file: &Path, id: &str, environment: &Environment) -> Result<Option<FinishedPlan>> {
    let plan = Plan::read(file)?;
    if let Some(level) = environment.pinned_simd()
        && level.name() != plan.simd
    {
        let pinned = excerpt(&plan.simd);
        return Err(Error::Settings(format!(
            "the plan pins {pinned}, not {level}; drop --simd and PHRASEMARK_SIMD"
        )));
    }
    // A folder that cannot take the report should fail the run at its first step, not its last.
    if plan.steps.first().is_some_and(|first| first.id == id) {
        let mut inputs = plan.inputs()?;
        inputs.push(file.into());
        check_report(&inputs, &plan.out, environment)?;
    }
    environment.install(|| {
        let Some(results) = plan.run(id, &environment.store()?, environment.observer())? else {
            return Ok(None);
        };
        write_report(&results, &plan.out)?;
        Ok(Some(FinishedPlan {
            results,
            report: plan.out.clone(),
        }))
    })
}
