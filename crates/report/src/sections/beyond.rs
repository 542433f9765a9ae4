//! Beyond the papers: each idea for vectors on every test, and then the stronger models on top.

use super::paper_tables::VECTOR_SEEDS_CAPTION;
use super::selection::{Selection, label};
use super::{animacy, generic, paraphrase};
use crate::description::{FeatureChange, SystemRole};
use crate::details::Marking;
use crate::experiment::Experiment;
use crate::metric;
use crate::page::Block;
use crate::row::{Key, Row};
use crate::table::{Cell, Table};
use crate::task::Task;

/// The tasks that have models of their own on top, and so get their tables in that section.
const MODEL_TASKS: [Task; 3] = [Task::Ner, Task::Animacy, Task::Paraphrase];

/// What an idea sets out to improve. The report has a section for each.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Layer {
    Vectors,
    TaskModel,
}

impl Layer {
    /// Returns `None` for a system that is not one of the ideas, such as a baseline.
    pub fn of(role: SystemRole) -> Option<Self> {
        match role {
            SystemRole::VectorIdea => Some(Self::Vectors),
            SystemRole::BaseVectors | SystemRole::TaskModel => Some(Self::TaskModel),
            _ => None,
        }
    }
}

pub(super) fn vectors(experiment: &Experiment) -> Vec<Block> {
    let description = &experiment.description;
    let scores =
        layer_scores(experiment, Layer::Vectors).filter(|key| description.is_main_score(key));
    let panels = tagger_scores(&scores).plot_by_dataset("F1", label::system);
    let mut blocks = vec![
        Block::Table(systems(experiment, "systems", Layer::Vectors)),
        Block::Table(overview(&scores)),
        Block::Table(boundaries(&experiment.results.details.boundaries)),
        Block::figure("ner", "Every seed on ner", VECTOR_SEEDS_CAPTION, panels),
    ];
    for &task in Task::ALL {
        if !MODEL_TASKS.contains(&task) {
            blocks.extend(generic::blocks(experiment, task, task.name()));
        }
    }
    blocks
}

pub(super) fn models(experiment: &Experiment) -> Vec<Block> {
    let taggers = tagger_scores(&layer_scores(experiment, Layer::TaskModel));
    let panels = taggers.plot_by_dataset("F1", label::system);
    vec![
        Block::Table(systems(experiment, "models", Layer::TaskModel)),
        Block::figure("taggers", "Every tagger", "Each dot is one tagger.", panels),
        Block::Table(tagger_table(taggers.clone())),
        Block::Table(ablations(experiment, &taggers)),
        Block::Table(animacy::table(experiment)),
        Block::Table(animacy_of_all(experiment)),
        Block::Table(paraphrase::table(experiment)),
    ]
}

/// The rows of one layer's ideas, and of the systems that belong to neither layer.
fn layer_scores<'a>(experiment: &'a Experiment, layer: Layer) -> Selection<'a> {
    Selection::all(experiment).filter(|key| {
        let role = experiment.description.system_role(&key.system);
        key.window.is_none() && Layer::of(role).is_none_or(|own| own == layer)
    })
}

fn tagger_scores<'a>(scores: &Selection<'a>) -> Selection<'a> {
    scores.filter(|key| key.task == Task::Ner && key.metric == metric::F1)
}

fn systems(experiment: &Experiment, id: &str, layer: Layer) -> Table {
    let caption = "Each also takes the settings near the end of this page.";
    let mut table =
        Table::new(id, "The systems", caption).with_columns(["System", "Held against", "Made by"]);
    for system in &experiment.description.systems {
        if Layer::of(system.role) == Some(layer) {
            table.rows.push(vec![
                Cell::from(&system.name),
                system.against.as_ref().map_or(Cell::Missing, Cell::from),
                system.made_by.as_ref().map_or(Cell::Missing, Cell::from),
            ]);
        }
    }
    table
}

fn overview(main_scores: &Selection) -> Table {
    let caption = "Means over seeds, under the papers' own task models: F1 for NER, Spearman's \
        correlation for word similarity, and otherwise accuracy. A system is not run on a task \
        that it does not fit.";
    let table =
        Table::new("overview", "Every system on every test", caption).with_columns(["System"]);
    let test = |key: &Key| format!("{} {}", key.task.name(), key.dataset);
    main_scores.pivot(table, &[label::system], test)
}

fn boundaries(markings: &[Marking]) -> Table {
    let caption = "Found phrases are held against the links, by exact edges. Most names are \
        linked only once in an article, so a right phrase often counts against precision.";
    let mut table =
        Table::new("boundaries", "Where the phrases come from", caption).with_columns([
            "Source",
            "Phrases",
            "Percent of tokens",
            "Precision",
            "Recall",
        ]);
    for marking in markings {
        let mut precision = None;
        let mut recall = None;
        if let Some([links, detected_links]) = marking.agreement {
            precision = percent(detected_links, marking.phrases);
            recall = percent(detected_links, links);
        }
        table.rows.push(vec![
            Cell::from(&marking.name),
            Cell::Count(marking.phrases),
            Cell::Score(marking.share),
            precision.into(),
            recall.into(),
        ]);
    }
    table
}

fn percent(part: u64, whole: u64) -> Option<f64> {
    (whole > 0).then(|| 100.0 * part as f64 / whole as f64)
}

fn tagger_table(taggers: Selection) -> Table {
    let caption = "A row that is named for its vectors is the paper's tagger on them. The dev set \
        picks each tagger's epoch, so its scores flatter. The name list marks the names that had \
        one type in training.";
    taggers.spread_table(Table::new("taggers", "Entity F1", caption))
}

fn ablations(experiment: &Experiment, taggers: &Selection) -> Table {
    let caption = "F1 with each feature, less F1 without it. This tagger uses a feature \
        by default if it gains on dev.";
    let datasets = taggers.labels(label::dataset);
    let mut table = Table::new("ablations", "What each feature adds", caption)
        .with_columns(["Feature"])
        .with_columns(&datasets);
    for (system, own) in taggers.group_by(label::system) {
        if let Some(ablation) = experiment.description.ablation(&system)
            && own.rows().len() == datasets.len()
        {
            let mut cells = vec![Cell::from(ablation.feature_names())];
            for row in own.rows() {
                let gain = feature_gain(experiment, row, ablation.change);
                cells.push(gain.map_or(Cell::Missing, Cell::Difference));
            }
            table.rows.push(cells);
        }
    }
    table
}

/// The score with an ablation's features, less the score without them.
fn feature_gain(experiment: &Experiment, row: &Row, change: FeatureChange) -> Option<f64> {
    let control = experiment.description.rival(&row.key.system)?;
    let control_row = experiment.results.row(&row.key.with_system(control))?;
    let difference = row.mean()? - control_row.mean()?;
    Some(match change {
        FeatureChange::Added => difference,
        FeatureChange::Removed => -difference,
    })
}

fn animacy_of_all(experiment: &Experiment) -> Table {
    let caption = "The balanced rows among all markables, which the papers' systems do not cover. \
        The majority gets 50.";
    let table =
        Table::new("animacy-all", "Animacy of every markable", caption).with_columns(["System"]);
    let scores = Selection::of(experiment, Task::Animacy, &[metric::ACCURACY_ALL]);
    scores.pivot(table, &[label::system], label::dataset)
}
