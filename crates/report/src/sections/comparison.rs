//! The files of a comparison, how far its verdicts reach, and the tasks that a run left out.

use super::select::distinct;
use crate::page::Block;
use crate::table::{Cell, Table};
use crate::{Compared, Results};

/// What the verdicts of a comparison are about, to follow their caption.
pub(super) fn reach(results: &Results) -> String {
    let Some(comparison) = &results.details.comparison else {
        return String::new();
    };
    let systems = comparison.files.chunk_by(|a, b| a.system == b.system);
    let lone = distinct(
        systems
            .filter(|files| files.len() == 1)
            .map(|files| &*files[0].system),
    );
    if lone.is_empty() {
        return " Each system's files stand for its seeds, so the verdicts are about the methods that made them."
            .into();
    }
    format!(
        " With one file for {}, the verdicts are about those files and not their methods: another seed could give \
         another answer. Give several files for each system to test its method.",
        lone.join(" and for ")
    )
}

pub(super) fn files(results: &Results) -> Table {
    let comparison = results.details.comparison.as_ref();
    let words = match comparison.and_then(|comparison| comparison.shared_words) {
        Some(count) => format!(
            "All were cut down to the {} words that each has, with no subwords.",
            phrasemark_io::thousands(count)
        ),
        None => "Each keeps its own words, so a score also rewards coverage.".into(),
    };
    let caption = format!(
        "Case and digits were told from each file's words, and words are looked up to suit. A word that is not there as it is \
         written takes the most frequent one that differs only in case, or its subwords. Failing that it is unknown: zeros to \
         the tagger and the classifiers, and not covered elsewhere. Vectors are frozen. {words} The random baseline has the \
         first file's words and dimension."
    );
    let columns = [
        "System",
        "File",
        "Format",
        "Words",
        "Dimension",
        "Case",
        "Digits",
        "Subwords",
    ];
    let mut table = Table::new("vectors", "The vectors", caption, &columns);
    for Compared {
        system,
        file,
        format,
        words,
        dim,
        cased,
        digits,
        subwords,
    } in comparison.iter().flat_map(|comparison| &comparison.files)
    {
        let (case, subwords) = (
            if *cased { "kept" } else { "lower" },
            if *subwords { "yes" } else { "no" },
        );
        let sizes = [Cell::Count(*words), Cell::Count(*dim)];
        table.rows.push(
            [system, file, format]
                .map(Cell::from)
                .into_iter()
                .chain(sizes)
                .chain([case, digits, subwords].map(Cell::from))
                .collect(),
        );
    }
    table
}

pub(super) fn skipped(results: &Results) -> Table {
    let mut table = Table::new(
        "skipped",
        "Tasks that were not run",
        "Name one with --only to make that an error.",
        &["Task", "Why"],
    );
    table.rows.extend(
        results
            .details
            .skipped
            .iter()
            .map(|(task, why)| vec![task.name().into(), why.into()]),
    );
    table
}

pub(super) fn blocks(results: &Results) -> Vec<Block> {
    vec![Block::Table(files(results)), Block::Table(skipped(results))]
}
