//! Results together with their description, which is what every part of a report reads.

use crate::description::Description;
use crate::results::Results;
use crate::upgrade::upgrade;

pub(crate) struct Experiment<'a> {
    pub results: &'a Results,
    pub description: Description,
}

impl<'a> Experiment<'a> {
    pub fn new(results: &'a Results) -> Self {
        let description = match &results.description {
            Some(stored) => with_added_rows(stored.clone(), results),
            None => upgrade(results),
        };
        Self {
            results,
            description,
        }
    }
}

/// A program may add to [`Results::rows`] but cannot describe those rows, so they are upgraded.
fn with_added_rows(mut description: Description, results: &Results) -> Description {
    if results.rows.iter().all(|row| description.covers(&row.key)) {
        return description;
    }
    let inferred = upgrade(results);
    for task in inferred.tasks {
        description.add_task(task);
    }
    for dataset in inferred.datasets {
        description.add_dataset(dataset);
    }
    for system in inferred.systems {
        description.add_system(system);
    }
    description
}
