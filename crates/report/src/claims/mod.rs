//! Chooses a run's claims from its kind and from the roles of its systems and datasets.
//!
//! No score is read here, so the claims cannot depend on how the run turned out.

mod controls;
mod experiments;
mod published;

use crate::description::{
    Benchmark, Claim, Contrast, ControlInfo, DatasetRole, Description, FeatureChange, Method,
    RunKind, SystemRole,
};
use crate::details::Details;
use crate::row::{Key, Row, find_row};
use crate::task::Task;

/// Every claim of a run, whether or not it has the rows to test it.
pub(crate) fn claims(description: &Description, rows: &[Row], details: &Details) -> Vec<Claim> {
    // A significance test needs counts by document, which a correlation does not have.
    let main_scores: Vec<&Key> = rows
        .iter()
        .map(|row| &row.key)
        .filter(|key| description.is_main_score(key) && details.tally(key).is_some())
        .collect();
    match description.kind {
        RunKind::Papers => published::claims(description, rows),
        RunKind::Beyond => idea_claims(description, &main_scores, rows),
        RunKind::Comparison => candidate_claims(description, &main_scores),
        RunKind::Evaluation => Vec::new(),
        RunKind::Sensitivity => {
            let conditions = description.conditions.iter();
            conditions
                .flat_map(|condition| published::claims_under(description, rows, condition))
                .collect()
        }
        RunKind::Applied => {
            let mut ablations = main_scores;
            ablations.retain(|key| description.ablation(&key.system).is_some());
            idea_claims(description, &ablations, rows)
        }
    }
}

/// The claims that results in format 1 had.
pub(crate) fn first_claims(
    description: &Description,
    rows: &[Row],
    details: &Details,
) -> Vec<Claim> {
    match description.kind {
        RunKind::Papers => published::first_list(description, rows),
        _ => claims(description, rows, details),
    }
}

/// The claims of a run's controls.
pub(crate) fn control_claims(
    description: &Description,
    rows: &[Row],
    controls: &[ControlInfo],
) -> Vec<Claim> {
    let controls = controls.iter();
    controls
        .flat_map(|control| controls::claims(description, rows, control))
        .collect()
}

/// A score's task and dataset, in words.
pub(crate) fn test_name(description: &Description, key: &Key) -> String {
    format!("{} on {}", description.task_title(key.task), key.dataset)
}

fn beats(description: &Description, key: &Key, rival: &str) -> Claim {
    let test = test_name(description, key);
    Claim {
        text: format!("{} beats {rival} at {test}", key.system),
        contrast: Some(Contrast {
            key: key.clone(),
            rival: rival.into(),
        }),
        ..Claim::default()
    }
}

/// The candidate against each rival on every test, or against random vectors if it has no rival.
fn candidate_claims(description: &Description, main_scores: &[&Key]) -> Vec<Claim> {
    let mut rivals: Vec<&str> = description
        .systems
        .iter()
        .filter(|system| system.role == SystemRole::Vectors)
        .map(|system| system.name.as_str())
        .collect();
    if rivals.is_empty() {
        rivals.extend(description.system_of(Method::Random));
    }
    let mut claims = Vec::new();
    for rival in rivals {
        for key in main_scores {
            if description.system_role(&key.system) == SystemRole::Candidate {
                claims.push(beats(description, key, rival));
            }
        }
    }
    claims
}

/// Each idea against the system that it builds on. The claims on one test form a family.
fn idea_claims(description: &Description, main_scores: &[&Key], rows: &[Row]) -> Vec<Claim> {
    let mut keys = main_scores.to_vec();
    keys.retain(|key| decides_ideas(description, key));
    keys.sort_by_key(|key| (key.task, &key.dataset));

    let mut claims = Vec::new();
    for key in keys {
        if let Some(rival) = description.rival(&key.system)
            && find_row(rows, &key.with_system(rival)).is_some()
        {
            claims.push(idea_claim(description, key, rival));
        }
    }
    claims
}

/// Whether ideas are judged on a row's dataset. The secondary benchmarks are only reported.
fn decides_ideas(description: &Description, key: &Key) -> bool {
    let role = description.dataset_role(key.task, &key.dataset);
    match description.benchmark(key) {
        Some(Benchmark::WordNet | Benchmark::LitBank | Benchmark::WikiCoref) => false,
        Some(Benchmark::Msrp) => role != DatasetRole::PhrasePairs,
        _ => role != DatasetRole::TrainingText,
    }
}

fn idea_claim(description: &Description, key: &Key, rival: &str) -> Claim {
    let test = test_name(description, key);
    let mut claim = beats(description, key, rival);
    if let Some(ablation) = description.ablation(&key.system) {
        // The claim is always that the features help, so the tagger that has them comes first.
        if ablation.change == FeatureChange::Removed {
            claim = beats(description, &key.with_system(rival), &key.system);
        }
        let features = ablation.feature_names();
        let model = if key.task == Task::Classify {
            "classifier"
        } else {
            "tagger"
        };
        claim.text = format!("The {model} gains from {features} at {test}");
    }
    claim.family = Some(test);
    claim
}
