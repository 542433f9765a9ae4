//! The tasks. Each has a section of the profile, and turns systems' vectors into rows of results.
//!
//! A task's `step` module holds the work that is cached. Its source is part of the cache key, so
//! scoring and book-keeping stay out of it.

mod analogy;
mod animacy;
mod config;
mod job;
mod neighbours;
mod ner;
mod paraphrase;
mod phrases;
mod record;
mod similarity;

use phrasemark_report::Task;
use phrasemark_report::internal::Method;

use self::config::Listing;
pub(crate) use self::config::{Part, Section};
pub(crate) use self::job::Job;
pub(crate) use self::ner::Predictions;

/// Every task, in the order of a run, with the type of its section.
pub(crate) const TASKS: &[Listing] = &[
    Listing::new::<ner::Ner>(Task::Ner),
    Listing::new::<analogy::Analogy>(Task::Analogy),
    Listing::new::<phrases::PhraseSets>(Task::Phrases),
    Listing::new::<similarity::Similarity>(Task::Similarity),
    Listing::new::<animacy::Animacy>(Task::Animacy),
    Listing::new::<paraphrase::Paraphrase>(Task::Paraphrase),
];

/// The names of the datasets that tasks add themselves. A user's set cannot have one.
pub(crate) const RESERVED_DATASET_NAMES: [&str; 2] = [ner::DEV, animacy::MEAN];

/// The names of the systems that tasks add themselves. A user's system cannot have one.
pub(crate) fn reserved_system_names() -> Vec<&'static str> {
    let baselines = [
        Method::Random,
        Method::NameList,
        Method::OneHot,
        Method::Outside,
        Method::Majority,
        Method::AlwaysYes,
    ];
    let mut names = baselines.map(Method::name).to_vec();
    names.extend(animacy::Combination::ALL.map(animacy::Combination::name));
    names.extend([paraphrase::OVERLAP, paraphrase::ALIGNED]);
    names
}
