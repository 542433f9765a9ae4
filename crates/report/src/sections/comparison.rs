//! The files of a comparison, the scope of its verdicts, and the tasks that a run left out.

use phrasemark_io::internal::thousands;

use super::selection::distinct;
use crate::details::Comparison;
use crate::page::Block;
use crate::results::Results;
use crate::table::{Cell, Table};

pub(super) fn blocks(results: &Results) -> Vec<Block> {
    vec![Block::Table(files(results)), Block::Table(skipped(results))]
}

/// Says whether a comparison's verdicts are about methods, or only about the files.
pub(super) fn scope(comparison: &Comparison) -> String {
    let systems = comparison.files.chunk_by(|a, b| a.system == b.system);
    let single_files = systems.filter(|files| files.len() == 1);
    let names = distinct(single_files.map(|files| files[0].system.as_str()));
    if names.is_empty() {
        return "Each system's files stand for its seeds, so the verdicts are about the methods \
            that made them."
            .into();
    }
    format!(
        "With one file for {}, the verdicts are about those files and not their methods: another \
         seed could give another answer. Give several files for each system to test its method.",
        names.join(" and for ")
    )
}

pub(super) fn files(results: &Results) -> Table {
    let comparison = results.details.comparison.as_ref();
    let vocabulary = match comparison.and_then(|comparison| comparison.shared_words) {
        Some(count) => format!(
            "All were cut down to the {} words that each has, with no subwords.",
            thousands(count)
        ),
        None => "Each keeps its own words, so a score also rewards coverage.".into(),
    };
    let caption = format!(
        "Case and digits were told from each file's words, and words are looked up to suit. A \
         word that is not there as it is written takes the most frequent one that differs only in \
         case, or its subwords. Failing that it is unknown: zeros to the tagger and the \
         classifiers, and not covered elsewhere. Vectors are frozen. {vocabulary} The random \
         baseline has the first file's words and dimension."
    );
    let mut table = Table::new("vectors", "The vectors", &caption)
        .with_columns(["System", "File", "Format", "Words", "Dimension"])
        .with_columns(["Case", "Digits", "Subwords"]);
    for file in comparison.iter().flat_map(|comparison| &comparison.files) {
        table.rows.push(vec![
            Cell::from(&file.system),
            Cell::from(&file.file),
            Cell::from(&file.format),
            Cell::Count(file.words),
            Cell::Count(file.dim),
            Cell::from(if file.cased { "kept" } else { "lower" }),
            Cell::from(&file.digits),
            Cell::yes_or_no(file.subwords),
        ]);
    }
    table
}

pub(super) fn skipped(results: &Results) -> Table {
    let caption = "Name one with --only to make that an error.";
    let mut table =
        Table::new("skipped", "Tasks that were not run", caption).with_columns(["Task", "Why"]);
    for (task, reason) in &results.details.skipped {
        table.rows.push(vec![task.name().into(), reason.into()]);
    }
    table
}
