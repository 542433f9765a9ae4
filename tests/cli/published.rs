//! The published reports, and the README's tables, must be what each `results.json` gives.

use std::fs;
use std::path::Path;

use crate::sandbox::Sandbox;

fn committed(name: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(name))
        .unwrap_or_else(|error| panic!("{name}: {error}"))
}

/// `reports`, and each folder in it that has results of its own.
fn published_reports() -> Vec<String> {
    let mut reports = vec!["reports".to_owned()];
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("reports")).unwrap() {
        let entry = entry.unwrap();
        if entry.path().join("results.json").exists() {
            reports.push(format!("reports/{}", entry.file_name().display()));
        }
    }
    reports
}

#[test]
fn the_reports_agree_with_their_results() {
    for report in published_reports() {
        let (sandbox, results) = (Sandbox::new(), format!("{report}/results.json"));
        sandbox
            .write(&results, committed(&results))
            .ok(&format!("report {report}"));
        sandbox.ok(&format!("check {report}"));
        for folder in ["", "/tables", "/plots"].map(|folder| format!("{report}{folder}")) {
            let names = sandbox
                .list(&folder)
                .into_iter()
                .map(|name| format!("{folder}/{name}"));
            for name in names.filter(|name| sandbox.path(name).is_file()) {
                assert!(
                    sandbox.text(&name) == committed(&name),
                    "{name} has drifted; run `phrasemark report {report}`"
                );
            }
        }
    }
}

#[test]
fn the_readme_copies_its_tables_from_the_report() {
    for table in ["reports/tables/verdicts.md", "reports/tables/ner-means.md"] {
        let drawn = committed(table);
        let grid: String = drawn
            .lines()
            .filter(|line| line.starts_with('|'))
            .map(|line| format!("{line}\n"))
            .collect();
        assert!(
            committed("README.md").contains(&grid),
            "the README's copy of {table} has drifted"
        );
    }
}

#[test]
fn every_dataset_is_credited_with_its_licence() {
    let (listed, credits) = (
        Sandbox::new().json("data list"),
        committed("docs/credits.md"),
    );
    for set in listed.as_array().unwrap() {
        let [name, credit, licence] =
            ["name", "credit", "licence"].map(|field| set[field].as_str().unwrap());
        let line = format!("| `{name}` | {credit} | {licence} |");
        assert!(
            credits.contains(&line),
            "docs/credits.md lacks the line {line}"
        );
    }
}
