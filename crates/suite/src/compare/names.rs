//! The names that users' systems have in results.

use phrasemark_io::internal::excerpt;
use phrasemark_io::{Error, Result};

use crate::systems::System;
use crate::tasks::reserved_system_names;

/// Distinct names, none of them a baseline's, since rows of one name would merge.
pub(crate) fn system_names(systems: &[System]) -> Result<Vec<String>> {
    let short_names: Vec<String> = systems.iter().map(|system| system.name(1)).collect();
    let mut names = Vec::new();
    for (system, short_name) in systems.iter().zip(&short_names) {
        // Files of one name are told apart by their folders.
        let parts = if is_repeated(short_name, &short_names) {
            2
        } else {
            1
        };
        let mut name = system.name(parts);
        if reserved_system_names().contains(&name.as_str()) {
            name.insert_str(0, "./");
        }
        names.push(name);
    }
    for name in &names {
        if name.is_empty() || is_repeated(name, &names) {
            return Err(Error::Settings(format!(
                "each system needs a name of its own, and {} is not; write NAME=FILE",
                excerpt(name)
            )));
        }
    }
    Ok(names)
}

fn is_repeated(name: &str, names: &[String]) -> bool {
    names.iter().filter(|other| *other == name).count() > 1
}
