//! What several tasks record in the same way.

use phrasemark_classify::Outcome;
use phrasemark_report::internal::{
    DatasetInfo, DatasetRole, Fit, Recorder, SystemInfo, SystemRole,
};
use phrasemark_report::{Key, Run, Task};

/// `None` for a share of nothing.
pub(super) fn percent(part: usize, whole: usize) -> Option<f64> {
    (whole > 0).then(|| 100.0 * part as f64 / whole as f64)
}

/// Describes a set that the profile lists. A profile says which public benchmark a set is by giving
/// it that benchmark's name, since the files may be the user's own copies.
pub(super) fn listed_dataset(task: Task, name: &str, role: DatasetRole) -> DatasetInfo {
    let mut info = DatasetInfo::new(task, name, role);
    info.benchmark = name.parse().ok();
    info
}

/// Describes a model that a task adds to the papers' own. `made_by` is the command that makes it.
pub(super) fn task_model(name: &str, against: &str, made_by: String) -> SystemInfo {
    let mut info = SystemInfo::new(name, SystemRole::TaskModel);
    info.against = Some(against.into());
    info.made_by = Some(made_by);
    info
}

/// Records how a classifier's fits went, and warns of any that did not converge.
pub(super) fn record_fit(recorder: &mut Recorder, key: &Key, run: Run, outcome: &Outcome) {
    if outcome.unconverged > 0 {
        log::warn!(
            "{key}: {} fits did not converge, so this score may be too low",
            outcome.unconverged
        );
    }
    recorder.details.fits.push(Fit {
        key: key.clone(),
        run,
        costs: outcome.costs.clone(),
        unconverged: outcome.unconverged,
    });
}
