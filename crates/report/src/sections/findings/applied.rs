//! Which of their targets the models that users get have met.

use super::listing;
use crate::claims::test_name;
use crate::description::Target;
use crate::experiment::Experiment;
use crate::metric;
use crate::row::Key;
use crate::sections::applied::mean;

pub(super) fn paragraphs(experiment: &Experiment) -> Vec<String> {
    let description = &experiment.description;
    let targets = description.targets.iter();
    let scored: Vec<(&Target, f64)> = targets
        .filter_map(|target| Some((target, mean(experiment, &target.key)?)))
        .collect();
    if scored.is_empty() {
        return Vec::new();
    }
    let listed = |is_met: bool, is_score: bool| {
        let chosen = scored.iter().filter(move |(target, mean)| {
            target.is_met_by(*mean) == is_met
                && description.has_main_metric(&target.key) == is_score
        });
        chosen.map(move |(target, mean)| {
            let key = &target.key;
            let name = if is_score {
                test_name(description, key)
            } else {
                limit_name(key)
            };
            format!("{name} is {mean:.2}, against a target of {}", target.text())
        })
    };
    let met = listed(true, true).count();
    vec![
        format!(
            "These are the models that the default settings make from labels alone, scored from their saved files. \
             They meet {met} of their {} targets for scores.",
            met + listed(false, true).count()
        ),
        listing("Missed", listed(false, true)),
        listing("Limits that are not kept", listed(false, false)),
    ]
}

/// What a target that is not a main score limits.
fn limit_name(key: &Key) -> String {
    let quantity = match key.metric.as_str() {
        metric::F1_CHANGE => "the change in F1",
        metric::MEGABYTES => "the size in MB",
        other => other,
    };
    format!("{quantity} of {} on {}", key.system, key.dataset)
}
