//! What to use for each job, going by the verdicts beyond the papers.

use super::beyond::Layer;
use crate::description::{RunKind, SystemRole, Units};
use crate::experiment::Experiment;
use crate::inference::{ALPHA, Paired};
use crate::page::Block;
use crate::row::Key;
use crate::table::{Cell, Table};
use crate::verdict::{Outcome, Verdict, families};

pub(super) fn blocks(experiment: &Experiment, verdicts: &[Verdict]) -> Vec<Block> {
    let mut blocks = vec![Block::Table(table(experiment, verdicts))];
    blocks.extend(phrase_advice(experiment, verdicts));
    blocks
}

pub(super) fn table(experiment: &Experiment, verdicts: &[Verdict]) -> Table {
    let caption = "An idea is advised only where it clearly beats both the system that it builds \
        on and the plain one. Vectors are scored under the papers' task models. Below, a \
        difference is from the system that a model builds on.";
    let mut table = Table::new("advice", "What to use", caption).with_columns([
        "For",
        "Choice of",
        "Use",
        "Score",
        "Made by",
    ]);
    for test in tests(experiment, verdicts) {
        for (layer, layer_name) in [
            (Layer::Vectors, "vectors"),
            (Layer::TaskModel, "task model"),
        ] {
            let Some(choice) = best_choice(experiment, test.verdicts, layer) else {
                continue;
            };
            let system = experiment.description.system(&choice.system);
            let made_by = system.and_then(|system| system.made_by.as_ref());
            table.rows.push(vec![
                test.name.into(),
                layer_name.into(),
                choice.system.into(),
                Cell::Score(choice.score),
                made_by.map_or(Cell::Missing, Cell::from),
            ]);
        }
    }
    table
}

/// The verdicts on one task and dataset.
struct Test<'a> {
    name: &'a str,
    verdicts: &'a [Verdict],
}

/// Only a run beyond the papers has any, since only it gives advice.
fn tests<'a>(experiment: &Experiment, verdicts: &'a [Verdict]) -> Vec<Test<'a>> {
    if experiment.description.kind != RunKind::Beyond {
        return Vec::new();
    }
    let mut tests = Vec::new();
    for verdicts in families(verdicts) {
        if let Some(name) = &verdicts[0].claim.family {
            tests.push(Test { name, verdicts });
        }
    }
    tests
}

struct Choice {
    system: String,
    score: f64,
}

/// The best-scoring system of one layer that can be advised on one test.
fn best_choice(experiment: &Experiment, verdicts: &[Verdict], layer: Layer) -> Option<Choice> {
    let description = &experiment.description;
    let mut relevant = Vec::new();
    for verdict in verdicts {
        let role = description.system_role(verdict.system());
        // To beat a tagger that had features taken away shows nothing new.
        let is_against_ablation = description.ablation(&verdict.contrast.rival).is_some();
        if Layer::of(role).unwrap_or(Layer::TaskModel) == layer && !is_against_ablation {
            relevant.push(verdict);
        }
    }

    let mut candidates = Vec::new();
    for verdict in &relevant {
        if is_clear_gain(experiment, verdict) {
            candidates.push(verdict.contrast.key.clone());
        }
    }
    // Some vectors are always needed, so the plain ones are advised if nothing beats them.
    if layer == Layer::Vectors {
        for verdict in &relevant {
            candidates.push(plain_system(experiment, &verdict.contrast.key));
        }
    }

    let choice = |key: Key| {
        let score = experiment.results.row(&key)?.mean()?;
        Some(Choice {
            system: key.system,
            score,
        })
    };
    let choices = candidates.into_iter().filter_map(choice);
    choices.max_by(|a, b| a.score.total_cmp(&b.score))
}

/// The same row for the plain system that an idea derives from, through any number of rivals.
fn plain_system(experiment: &Experiment, key: &Key) -> Key {
    let description = &experiment.description;
    let systems = description.systems.iter();
    let ideas = systems.filter(|system| Layer::of(system.role).is_some());
    let mut plain = key.clone();
    // The steps are bounded, since a profile may make two systems each other's rival.
    for _ in 0..ideas.count() {
        let Some(rival) = description.rival(&plain.system) else {
            break;
        };
        let rival_key = plain.with_system(rival);
        if experiment.results.row(&rival_key).is_none() {
            break;
        }
        plain = rival_key;
    }
    plain
}

/// Whether a system clearly beats its rival, and also the plain system that both derive from.
fn is_clear_gain(experiment: &Experiment, verdict: &Verdict) -> bool {
    if verdict.outcome() != Outcome::Holds {
        return false;
    }
    let key = &verdict.contrast.key;
    let plain = plain_system(experiment, key);
    if plain.system == verdict.contrast.rival {
        return true;
    }
    let Some(paired) = Paired::of(experiment.results, key, &plain) else {
        return false;
    };
    let estimate = paired.estimate();
    let bonferroni_p = estimate.p() * verdict.family_size as f64;
    estimate.difference > 0.0 && bonferroni_p < ALPHA
}

/// Says where phrases help, where they do harm, and where they make no difference.
fn phrase_advice(experiment: &Experiment, verdicts: &[Verdict]) -> Vec<Block> {
    let mut helps = Vec::new();
    let mut harms = Vec::new();
    let mut unclear = Vec::new();
    for Test { name, verdicts } in tests(experiment, verdicts) {
        let mut gains = Vec::new();
        let mut losses = Vec::new();
        let mut differences = Vec::new();
        for verdict in verdicts {
            if !uses_phrases(experiment, verdict.system()) {
                continue;
            }
            let difference = verdict.estimate.difference;
            differences.push(difference);
            let summary = format!("{} {difference:+.1}", verdict.system());
            if is_clear_gain(experiment, verdict) {
                gains.push(summary);
            } else if verdict.outcome() == Outcome::Reversed {
                losses.push(summary);
            }
        }

        if !gains.is_empty() {
            helps.push(format!("{name} ({})", gains.join(", ")));
        }
        if !losses.is_empty() {
            harms.push(format!("{name} ({})", losses.join(", ")));
        }
        if gains.is_empty()
            && losses.is_empty()
            && let Some(best) = differences.into_iter().max_by(f64::total_cmp)
        {
            unclear.push(format!("{name} (at best {best:+.1})"));
        }
    }
    let sentences = [
        sentence("Phrases help at", &helps),
        sentence("Phrases do harm at", &harms),
        sentence(
            "Phrases make no clear difference, so leave them out, at",
            &unclear,
        ),
    ];
    sentences.into_iter().flatten().collect()
}

fn uses_phrases(experiment: &Experiment, system: &str) -> bool {
    experiment.description.system(system).is_some_and(|system| {
        system.role == SystemRole::VectorIdea
            && matches!(system.units, Some(Units::Phrases | Units::SkipBigrams))
    })
}

fn sentence(opening: &str, tests: &[String]) -> Option<Block> {
    if tests.is_empty() {
        return None;
    }
    Some(Block::Text(format!("{opening} {}.", tests.join("; "))))
}
