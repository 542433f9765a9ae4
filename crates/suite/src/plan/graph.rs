//! Cuts a run into steps that separate processes can take, and runs any one of them.
//!
//! Steps hand on nothing but the cache. The last is the whole run, which then finds all its work
//! done, so its results are those of one process.

use std::collections::HashSet;

use phrasemark_corpus::Boundaries;
use phrasemark_io::Result;
use phrasemark_report::{Group, Results, Task};
use phrasemark_trainer::Model;

use super::cost::{Cost, Sizes};
use crate::systems::Recipe;
use crate::tasks::{Config, Job, Part};
use crate::{Profile, Store, Suite};

pub(super) enum Work<'p> {
    Data,
    Corpus(Group, Boundaries),
    /// The lexicon of this table, and its rewritten text.
    Lexicon(Recipe),
    Vectors(Recipe),
    Part(Part<'p>, Recipe),
    Task(&'p dyn Config, Vec<Recipe>),
    Report,
}

pub(super) struct Node<'p> {
    pub id: String,
    pub inputs: Vec<String>,
    pub cost: Cost,
    pub work: Work<'p>,
}

struct Graph<'p> {
    sizes: Sizes<'p>,
    nodes: Vec<Node<'p>>,
    ids: HashSet<String>,
}

fn group_name(group: Group) -> String {
    format!("{group:?}").to_lowercase()
}

impl<'p> Graph<'p> {
    /// Returns its id, which is safe as a file's name and in a shell.
    fn add(&mut self, name: &str, inputs: Vec<String>, cost: Cost, work: Work<'p>) -> String {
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

    fn corpus(&mut self, group: Group, boundaries: Boundaries) -> String {
        let marks = if boundaries == Boundaries::Marked {
            String::new()
        } else {
            format!("-{boundaries}")
        };
        let id = format!("corpus-{}{marks}", group_name(group));
        if self.ids.contains(&id) {
            return id;
        }
        let input = boundaries
            .finder(None)
            .map_or("data".into(), |_| self.corpus(group, Boundaries::Marked));
        self.add(
            &id,
            vec![input],
            self.sizes.reading(group, boundaries),
            Work::Corpus(group, boundaries),
        )
    }

    fn vectors(
        &mut self,
        recipe @ &Recipe {
            group,
            ref system,
            boundaries,
            seed,
            ..
        }: &Recipe,
    ) -> String {
        let mut text = self.corpus(group, boundaries);
        if recipe.model == Model::Lexicon {
            let id =
                text.replace("corpus", "lexicon") + if recipe.filter { "-filtered" } else { "" };
            if !self.ids.contains(&id) {
                self.add(
                    &id,
                    vec![text],
                    self.sizes.reading(group, Boundaries::Npmi),
                    Work::Lexicon(recipe.clone()),
                );
            }
            text = id;
        }
        let window = if group == Group::Grid {
            format!("-window{}", recipe.settings.window)
        } else {
            String::new()
        };
        let name = format!("vectors-{}-{system}{window}-{seed}", group_name(group));
        self.add(
            &name,
            vec![text],
            self.sizes.training(recipe),
            Work::Vectors(recipe.clone()),
        )
    }

    fn task(
        &mut self,
        task: Task,
        config: &'p dyn Config,
        tables: &[(&Recipe, String)],
    ) -> Result<Vec<String>> {
        let (recipes, mut inputs): (Vec<&Recipe>, Vec<String>) = tables
            .iter()
            .filter(|(recipe, _)| config.wants(recipe.group, recipe.model))
            .cloned()
            .unzip();
        let parts = config.parts(
            &Vec::from_iter(recipes.iter().map(|recipe| &*recipe.system)),
            self.sizes.store,
        )?;
        if parts.is_empty() {
            inputs.extend(
                config
                    .reads_corpus()
                    .then(|| self.corpus(Group::Sphrase, Boundaries::Marked)),
            );
            let (cost, work) = (
                self.sizes.scoring(&recipes),
                Work::Task(config, recipes.into_iter().cloned().collect()),
            );
            return Ok(vec![self.add(task.name(), inputs, cost, work)]);
        }
        let add = |part: Part<'p>| {
            let (name, recipe) = (
                format!("{}-{}", task.name(), part.name),
                recipes[part.table],
            );
            let cost = Cost {
                threads: 1,
                bytes: self.sizes.table(recipe),
                seconds: part.seconds,
            };
            self.add(
                &name,
                vec![inputs[part.table].clone()],
                cost,
                Work::Part(part, recipe.clone()),
            )
        };
        Ok(parts.into_iter().map(add).collect())
    }
}

/// Each step comes after its inputs.
pub(super) fn nodes<'p>(
    profile: &'p Profile,
    only: &[Task],
    store: &'p Store,
) -> Result<Vec<Node<'p>>> {
    let (sizes, light) = (
        Sizes {
            profile,
            store,
            threads: rayon::current_num_threads(),
        },
        Cost {
            threads: 1,
            ..Cost::default()
        },
    );
    let ((tasks, recipes), mut graph) = (
        profile.work(only)?,
        Graph {
            sizes,
            nodes: Vec::new(),
            ids: HashSet::new(),
        },
    );
    graph.add("data", Vec::new(), light, Work::Data);
    let (tables, mut scores) = (
        Vec::from_iter(recipes.iter().map(|recipe| (recipe, graph.vectors(recipe)))),
        Vec::new(),
    );
    for (task, config) in tasks {
        scores.extend(graph.task(task, config, &tables)?);
    }
    // With few taggers, some tables have no task but are still reported.
    let used = HashSet::<&String>::from_iter(graph.nodes.iter().flat_map(|node| &node.inputs));
    scores.extend(
        tables
            .into_iter()
            .map(|(_, id)| id)
            .filter(|id| !used.contains(id)),
    );
    graph.add("report", scores, light, Work::Report);
    Ok(graph.nodes)
}

impl Work<'_> {
    /// Only the last step has results.
    pub fn run(self, suite: &Suite, profile: &Profile, only: &[Task]) -> Result<Option<Results>> {
        // What a step notes along the way is noted again by the last.
        let (inputs, notes) = (
            suite.frozen(),
            &mut Results::new("", false, Default::default()),
        );
        match self {
            Self::Data => suite.prepare(profile)?,
            Self::Corpus(group, boundaries) => drop(suite.encode(profile, group, boundaries)?),
            Self::Lexicon(recipe) => {
                inputs.encode(profile, recipe.group, recipe.boundaries)?;
                suite.prepare_group(profile, &[recipe], notes)?;
            }
            Self::Vectors(recipe) => drop(
                suite
                    .cache
                    .run(inputs.prepare_group(profile, &[recipe], notes)?.remove(0).1)?,
            ),
            Self::Part(part, recipe) => {
                (part.run)(suite, &inputs.train(profile, &[recipe], notes)?[0])?
            }
            Self::Task(config, recipes) => {
                let tables = inputs.train(profile, &recipes, notes)?;
                config.run(
                    &Job {
                        suite,
                        profile,
                        tables,
                        compares: false,
                    },
                    notes,
                )?;
            }
            Self::Report => return inputs.reproduce(profile, only, None).map(Some),
        }
        Ok(None)
    }
}
