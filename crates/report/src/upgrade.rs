//! Works out the description of results in format 1, which have none.
//!
//! This is the only module that interprets the name of a system or a dataset, or reads the
//! untyped settings. The names are those that format 1 was written with, so they never change.

use serde_json::Value;

use crate::claims::first_claims;
use crate::description::{
    Ablation, AnalogyInfo, DatasetInfo, DatasetRole, Description, Method, RunKind, SystemInfo,
    SystemRole, TaskInfo, TrainingInfo, Units,
};
use crate::details::{Group, Idea};
use crate::metric;
use crate::results::Results;
use crate::task::Task;

/// The systems that the animacy and paraphrase tasks add on top of some vectors.
const TASK_MODELS: [&str; 5] = [
    "back-off",
    "combined",
    "combined-wide",
    "overlap",
    "aligned",
];

/// Describes results from their names and settings.
pub(crate) fn upgrade(results: &Results) -> Description {
    let details = &results.details;
    let mut description = Description::new(kind(results));

    for file in details.comparison.iter().flat_map(|found| &found.files) {
        let role = if description.systems.is_empty() {
            SystemRole::Candidate
        } else {
            SystemRole::Vectors
        };
        description.add_system(SystemInfo {
            role,
            ..system(&file.system, description.kind, results)
        });
    }
    for idea in &details.ideas {
        description.add_system(idea_system(idea, results));
    }
    for row in &results.rows {
        let key = &row.key;
        description.add_task(task(key.task));
        description.add_dataset(dataset(key.task, &key.dataset, &results.settings));
        description.add_system(system(&key.system, description.kind, results));
    }
    for trained in &details.training {
        description.add_system(system(&trained.system, description.kind, results));
        if let Some(info) = training(trained.group, &results.settings) {
            description.add_training(info);
        }
    }
    description.analogy = analogy_rules(&results.settings);
    description.claims = first_claims(&description, &results.rows, details);
    description
}

fn kind(results: &Results) -> RunKind {
    let details = &results.details;
    let has_papers_vectors = results
        .rows
        .iter()
        .filter_map(|row| row.key.system.parse::<Method>().ok())
        .any(|method| SystemInfo::of(method).role == SystemRole::Vectors);
    if details.comparison.is_some() {
        RunKind::Comparison
    } else if !details.ideas.is_empty() {
        RunKind::Beyond
    } else if has_papers_vectors || !details.training.is_empty() {
        RunKind::Papers
    } else {
        RunKind::Evaluation
    }
}

fn task(task: Task) -> TaskInfo {
    match task {
        Task::Ner => TaskInfo::new(task, "NER", metric::F1),
        Task::Analogy => TaskInfo::new(task, "analogies", metric::ACCURACY),
        Task::Phrases => TaskInfo::new(task, "phrase similarity", metric::ACCURACY),
        Task::Similarity => TaskInfo::new(task, task.name(), metric::SPEARMAN),
        _ => TaskInfo::new(task, task.name(), metric::ACCURACY),
    }
}

fn dataset(task: Task, name: &str, settings: &Value) -> DatasetInfo {
    let whole_set = name
        .strip_suffix("-phrases")
        .filter(|_| task == Task::Paraphrase);
    let is_extra = task == Task::Analogy && !settings["analogy"]["sets"][name].is_null();
    let role = match name {
        _ if whole_set.is_some() => DatasetRole::PhrasePairs,
        _ if is_extra => DatasetRole::Extra,
        "dev" => DatasetRole::Development,
        "mean" => DatasetRole::Mean,
        "links" => DatasetRole::TrainingText,
        _ => DatasetRole::Test,
    };
    DatasetInfo {
        benchmark: whole_set.unwrap_or(name).parse().ok(),
        ..DatasetInfo::new(task, name, role)
    }
}

fn system(name: &str, kind: RunKind, results: &Results) -> SystemInfo {
    if let Ok(method) = name.parse() {
        return SystemInfo::of(method);
    }
    let is_tagger = entry_named(&results.settings["ner"]["strong"], name).is_some();
    let role = if is_tagger || TASK_MODELS.contains(&name) {
        SystemRole::TaskModel
    } else if kind == RunKind::Evaluation {
        SystemRole::Candidate
    } else {
        SystemRole::Vectors
    };
    SystemInfo::new(name, role)
}

fn idea_system(idea: &Idea, results: &Results) -> SystemInfo {
    let name = idea.system.as_str();
    let beyond = &results.settings["beyond"];
    let mut info = SystemInfo {
        method: name.parse().ok(),
        against: idea.against.clone(),
        made_by: Some(idea.how.clone()),
        ..SystemInfo::new(name, SystemRole::TaskModel)
    };
    if let Some(entry) = entry_named(&beyond["systems"], name) {
        info.role = SystemRole::VectorIdea;
        info.units = Some(units(entry));
    } else if beyond["whole"]["name"] == name {
        info.role = SystemRole::BaseVectors;
        info.units = Some(units(&beyond["whole"]));
    } else if let Some(entry) = entry_named(&results.settings["ner"]["strong"], name) {
        info.ablation = Ablation::of(strings(&entry["with"]), strings(&entry["without"]));
    }
    info
}

fn units(system: &Value) -> Units {
    match system["model"].as_str() {
        Some("word2vec") => Units::Words,
        Some("skipb") => Units::SkipBigrams,
        _ => Units::Phrases,
    }
}

fn training(group: Group, settings: &Value) -> Option<TrainingInfo> {
    let mut vectors = &settings["vectors"];
    let mut text = strings(&settings["corpus"]["text"]);
    if group == Group::Generalized {
        vectors = &settings["generalized"]["vectors"];
        let own_text = strings(&settings["generalized"]["text"]);
        if !own_text.is_empty() {
            text = own_text;
        }
    }
    Some(TrainingInfo {
        group,
        text: text.iter().map(|name| name.replace("data:", "")).collect(),
        dim: vectors["dim"].as_u64()?,
        window: vectors["window"].as_u64()?,
        epochs: vectors["epochs"].as_u64()?,
        objective: vectors["objective"].as_str()?.into(),
        max_skip_bigrams: vectors["max_skip_bigrams"].as_u64()?,
    })
}

fn analogy_rules(settings: &Value) -> Option<AnalogyInfo> {
    let rules = &settings["analogy"]["rules"];
    Some(AnalogyInfo {
        cap: rules["cap"].as_u64()?,
        exact_case: rules["exact_case"] == true,
    })
}

fn entry_named<'a>(list: &'a Value, name: &str) -> Option<&'a Value> {
    list.as_array()?.iter().find(|entry| entry["name"] == name)
}

fn strings(list: &Value) -> Vec<String> {
    let items = list.as_array().into_iter().flatten();
    items.filter_map(Value::as_str).map(String::from).collect()
}
