//! Cuts a run into steps that separate processes can take.

use std::collections::{HashMap, HashSet};

use phrasemark_corpus::Boundaries;
use phrasemark_io::Result;
use phrasemark_report::Task;
use phrasemark_trainer::Model;

use super::cost::{Cost, Estimator};
use super::job::PlannedWork;
use crate::applied::Applied;
use crate::data::Store;
use crate::profile::{Profile, Work};
use crate::tasks::Section;
use crate::training::{Recipe, Text};

/// About the mean time of one classifier on the public sets, on one core.
const CLASSIFIER_SECONDS: f64 = 10.0;
/// The id of the first step.
const DATA: &str = "data";
/// The id of the last step.
const REPORT: &str = "report";

pub(super) struct Node<'p> {
    pub id: String,
    pub inputs: Vec<String>,
    pub cost: Cost,
    pub work: PlannedWork<'p>,
}

/// A recipe, with the id of the step that trains it.
struct PlannedTable {
    recipe: Recipe,
    id: String,
}

/// The steps of a run. Each comes after its inputs.
pub(super) fn nodes<'p>(
    profile: &'p Profile,
    only: &[Task],
    store: &'p Store,
) -> Result<Vec<Node<'p>>> {
    let mut graph = Graph {
        profile,
        estimator: Estimator {
            store,
            max_threads: rayon::current_num_threads(),
        },
        nodes: Vec::new(),
        ids: HashSet::new(),
        shared: HashMap::new(),
    };
    graph.add(DATA, Vec::new(), Cost::LIGHT, PlannedWork::Data);
    if let Some(applied) = profile.applied(only)? {
        let mut models = Vec::new();
        if Applied::is_chosen(Task::Ner, only) {
            models = graph.taggers(applied);
        }
        if let Some(classify) = &applied.classify
            && Applied::is_chosen(Task::Classify, only)
        {
            let cost = Cost {
                seconds: CLASSIFIER_SECONDS * classify.count() as f64,
                ..Cost::LIGHT
            };
            models.push(graph.add(
                "classifiers",
                vec![DATA.into()],
                cost,
                PlannedWork::Classifiers(classify),
            ));
        }
        graph.add(REPORT, models, Cost::LIGHT, PlannedWork::Report);
        return Ok(graph.nodes);
    }
    let Work { tasks, recipes } = profile.work(only)?;
    let mut tables = Vec::new();
    for recipe in recipes {
        let id = graph.vectors(&recipe);
        tables.push(PlannedTable { recipe, id });
    }
    let mut report_inputs = Vec::new();
    for section in tasks {
        report_inputs.extend(graph.task(section, &tables)?);
    }
    // With few taggers, some tables have no task but are still reported.
    let used: HashSet<&String> = graph.nodes.iter().flat_map(|node| &node.inputs).collect();
    for table in tables {
        if !used.contains(&table.id) {
            report_inputs.push(table.id);
        }
    }
    graph.add(REPORT, report_inputs, Cost::LIGHT, PlannedWork::Report);
    Ok(graph.nodes)
}

/// Each method adds a step, with any inputs that are not there yet, and returns its id.
struct Graph<'p> {
    profile: &'p Profile,
    estimator: Estimator<'p>,
    nodes: Vec<Node<'p>>,
    ids: HashSet<String>,
    /// The id of each corpus and lexicon by its name, since many tables share one.
    shared: HashMap<String, String>,
}

impl<'p> Graph<'p> {
    /// The id is made from `name`, and is safe as a file's name and in a shell.
    fn add(
        &mut self,
        name: &str,
        inputs: Vec<String>,
        cost: Cost,
        work: PlannedWork<'p>,
    ) -> String {
        let mut id = name
            .to_lowercase()
            .replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_");
        while !self.ids.insert(id.clone()) {
            id.push('_');
        }
        self.nodes.push(Node {
            id: id.clone(),
            inputs,
            cost,
            work,
        });
        id
    }

    fn corpus(&mut self, text: &Text) -> String {
        let name = format!("corpus-{}", text_name(text));
        if let Some(id) = self.shared.get(&name) {
            return id.clone();
        }
        // Phrases that are found from counts start from the encoded text.
        let input = match text.boundaries.finder(None) {
            Some(_) => self.corpus(&text.clone().with_boundaries(Boundaries::Marked)),
            None => DATA.into(),
        };
        let cost = self.estimator.reading(text);
        let id = self.add(&name, vec![input], cost, PlannedWork::Corpus(text.clone()));
        self.shared.insert(name, id.clone());
        id
    }

    fn lexicon(&mut self, recipe: &Recipe) -> String {
        let corpus = self.corpus(&recipe.text);
        let mut name = format!("lexicon-{}", text_name(&recipe.text));
        if recipe.lexicon.filter {
            name += "-filtered";
        }
        if let Some(id) = self.shared.get(&name) {
            return id.clone();
        }
        let cost = self.estimator.counting_pairs(&recipe.text);
        let work = PlannedWork::Lexicon(recipe.clone());
        let id = self.add(&name, vec![corpus], cost, work);
        self.shared.insert(name, id.clone());
        id
    }

    fn vectors(&mut self, recipe: &Recipe) -> String {
        let input = match recipe.model {
            Model::Lexicon => self.lexicon(recipe),
            _ => self.corpus(&recipe.text),
        };
        let mut name = format!(
            "vectors-{}-{}",
            group_name(&recipe.text),
            recipe.system.info.name
        );
        if let Some(window) = recipe.system.window {
            name += &format!("-window{window}");
        }
        name += &format!("-{}", recipe.training_seed());
        let cost = self.estimator.training(recipe);
        self.add(
            &name,
            vec![input],
            cost,
            PlannedWork::Vectors(recipe.clone()),
        )
    }

    /// Adds a step for each tagger of an applied run.
    fn taggers(&mut self, applied: &'p Applied) -> Vec<String> {
        let mut ids = Vec::new();
        let mut id_by_name: HashMap<String, String> = HashMap::new();
        for tagger in applied.taggers() {
            let input = match tagger.start() {
                Some(start) => id_by_name[&start.name()].clone(),
                None => DATA.into(),
            };
            let cost = Cost {
                seconds: tagger.seconds(self.estimator.store),
                ..Cost::LIGHT
            };
            let name = format!("ner-{}", tagger.name());
            let id = self.add(&name, vec![input], cost, PlannedWork::Tagger(tagger));
            id_by_name.insert(tagger.name(), id.clone());
            ids.push(id);
        }
        ids
    }

    /// Adds a step for each of a task's parts, or one for the whole task if it has none.
    fn task(&mut self, section: &'p Section, tables: &[PlannedTable]) -> Result<Vec<String>> {
        let tables: Vec<&PlannedTable> = tables
            .iter()
            .filter(|table| table.recipe.offers(section.config.need()))
            .collect();
        let systems: Vec<&str> = tables
            .iter()
            .map(|table| table.recipe.system.info.name.as_str())
            .collect();
        let parts = section.config.parts(&systems, self.estimator.store)?;
        if parts.is_empty() {
            return Ok(vec![self.whole_task(section, &tables)]);
        }
        let mut ids = Vec::new();
        for part in parts {
            let name = format!("{}-{}", section.task.name(), part.name);
            let table = tables[part.table];
            let cost = Cost {
                threads: 1,
                bytes: self.estimator.table_bytes(&table.recipe),
                seconds: part.seconds,
            };
            let recipe = table.recipe.clone();
            let work = PlannedWork::Part { part, recipe };
            ids.push(self.add(&name, vec![table.id.clone()], cost, work));
        }
        Ok(ids)
    }

    fn whole_task(&mut self, section: &'p Section, tables: &[&PlannedTable]) -> String {
        let mut inputs: Vec<String> = tables.iter().map(|table| table.id.clone()).collect();
        if section.config.reads_corpus() {
            inputs.push(self.corpus(&self.profile.main_text()));
        }
        let recipes: Vec<Recipe> = tables.iter().map(|table| table.recipe.clone()).collect();
        let cost = self.estimator.scoring(&recipes);
        let work = PlannedWork::Task { section, recipes };
        self.add(section.task.name(), inputs, cost, work)
    }
}

fn group_name(text: &Text) -> String {
    format!("{:?}", text.group).to_lowercase()
}

fn text_name(text: &Text) -> String {
    let mut name = group_name(text);
    if let Some(condition) = &text.condition {
        name += &format!("-{condition}");
    }
    if text.boundaries != Boundaries::Marked {
        name += &format!("-{}", text.boundaries);
    }
    name
}
