//! A profile's `[sensitivity]`: the papers' systems, trained again under each of several conditions.

use phrasemark_io::internal::{check_range, excerpt};
use phrasemark_io::{Error, Result};
use phrasemark_report::Task;
use phrasemark_report::internal::{ConditionInfo, ControlInfo};
use phrasemark_trainer::Settings;
use serde::{Deserialize, Serialize};
use toml::Table;

use super::papers::MAX_SEEDS;
use crate::distinct::check_distinct;
use crate::tasks::{Section, reserved_system_names};
use crate::training::Recipe;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Sensitivity {
    conditions: Vec<Condition>,
    #[serde(default)]
    pub controls: Vec<ControlInfo>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Condition {
    name: String,
    /// What the report calls it, to follow "with".
    title: Option<String>,
    /// The condition that it changes. Without one, it may set only the size of the text.
    like: Option<String>,
    max_tokens: Option<u64>,
    /// The systems that it trains. The default is all of `[sphrase]` and `[generalized]`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    systems: Vec<String>,
    /// The default is all. Tasks that need the same of a system go together.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    tasks: Vec<Task>,
    lowercase: Option<bool>,
    /// Keys of `[vectors]`, for both papers' systems.
    #[serde(default, skip_serializing_if = "Table::is_empty")]
    vectors: Table,
    /// What is added to each seed.
    seed_offset: Option<u64>,
}

impl Sensitivity {
    /// `plain` are the recipes of the papers' own sections.
    pub fn check(&self, plain: &[Recipe], tasks: &[Section]) -> Result<()> {
        let names: Vec<&str> = self
            .conditions
            .iter()
            .map(|own| own.name.as_str())
            .collect();
        check_distinct("sensitivity.conditions", &names)?;
        for condition in &self.conditions {
            let refuse = |fault: String| {
                Error::Settings(format!(
                    "the condition {} {fault}",
                    excerpt(&condition.name)
                ))
            };
            if let Some(fault) = self.fault(condition, plain) {
                return Err(refuse(fault));
            }
            let settings = condition.changed(&Settings::default());
            settings
                .map_err(|error| refuse(format!("has wrong `vectors`: {}", error.message())))?;
            check_range(
                "seed_offset",
                condition.seed_offset.unwrap_or(0),
                0..=MAX_SEEDS,
            )?;
        }

        let recipes = self.recipes(plain, tasks);
        recipes
            .iter()
            .try_for_each(|recipe| recipe.settings.check())?;
        let mut systems = reserved_system_names();
        systems.extend(
            recipes
                .iter()
                .map(|recipe| recipe.system.info.name.as_str()),
        );
        let mut named = self
            .controls
            .iter()
            .flat_map(|control| [&control.winner, &control.rival]);
        match named.find(|name| !systems.contains(&name.as_str())) {
            Some(name) => Err(Error::Settings(format!(
                "a control names {}, which is not trained; name a system and its condition, as in word2vec@all",
                excerpt(name)
            ))),
            None => Ok(()),
        }
    }

    fn fault(&self, condition: &Condition, plain: &[Recipe]) -> Option<String> {
        let is_trained =
            |name: &&String| plain.iter().any(|recipe| recipe.system.info.name == **name);
        let changes_settings = condition.lowercase.is_some()
            || !condition.vectors.is_empty()
            || condition.seed_offset.is_some();
        if let Some(name) = condition.systems.iter().find(|name| !is_trained(name)) {
            Some(format!(
                "lists {}, which is in neither [sphrase] nor [generalized]",
                excerpt(name)
            ))
        } else if condition.like.is_none() && changes_settings {
            Some(
                "changes more than the size of the text; name the condition that it is `like`"
                    .into(),
            )
        } else if condition.like.is_some()
            && (self.reference(condition).is_none() || condition.max_tokens.is_some())
        {
            Some("must be `like` a condition that sets only a size, and set no size itself".into())
        } else {
            None
        }
    }

    fn reference(&self, condition: &Condition) -> Option<&Condition> {
        let mut sizes = self.conditions.iter().filter(|other| other.like.is_none());
        sizes.find(|other| Some(&other.name) == condition.like.as_ref())
    }

    pub fn conditions(&self) -> Vec<ConditionInfo> {
        let info = |condition: &Condition| ConditionInfo {
            name: condition.name.clone(),
            title: condition.title.as_ref().unwrap_or(&condition.name).clone(),
            like: condition.like.clone(),
            tokens: None,
        };
        self.conditions.iter().map(info).collect()
    }

    /// Each of the `plain` recipes under each condition that has it.
    pub fn recipes(&self, plain: &[Recipe], tasks: &[Section]) -> Vec<Recipe> {
        let mut recipes = Vec::new();
        for condition in &self.conditions {
            let max_tokens = self.reference(condition).unwrap_or(condition).max_tokens;
            recipes.extend(
                plain
                    .iter()
                    .filter_map(|recipe| condition.apply(recipe, max_tokens, tasks)),
            );
        }
        recipes
    }
}

impl Condition {
    fn changed(&self, settings: &Settings) -> Result<Settings, toml::de::Error> {
        let mut table = Table::try_from(settings).map_err(serde::de::Error::custom)?;
        table.extend(self.vectors.clone());
        table.try_into()
    }

    /// Returns `None` if it has no use for the system.
    fn apply(&self, plain: &Recipe, max_tokens: Option<u64>, tasks: &[Section]) -> Option<Recipe> {
        let mut recipe = plain.clone();
        let is_chosen =
            |section: &&Section| self.tasks.is_empty() || self.tasks.contains(&section.task);
        let system = &mut recipe.system;
        system.offers.retain(|need| {
            tasks
                .iter()
                .filter(is_chosen)
                .any(|section| section.config.need() == *need)
        });
        if system.offers.is_empty()
            || !(self.systems.is_empty() || self.systems.contains(&system.info.name))
        {
            return None;
        }
        system.info.name += &format!("@{}", self.name);
        system.info.condition = Some(self.name.clone());
        recipe.text = recipe.text.limited_to(max_tokens);
        recipe.text.condition = Some(self.name.clone());
        recipe.text.corpus.lowercase = self.lowercase.unwrap_or(recipe.text.corpus.lowercase);
        recipe.settings = self.changed(&recipe.settings).ok()?;
        recipe.seed_offset = self.seed_offset.unwrap_or(0);
        Some(recipe)
    }
}
