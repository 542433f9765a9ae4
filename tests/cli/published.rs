//! The published report, and the README's tables, must be what `reports/results.json` gives.

use std::fs;
use std::path::Path;

use crate::sandbox::Sandbox;

fn committed(name: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(name))
        .unwrap_or_else(|error| panic!("{name}: {error}"))
}

#[test]
fn the_report_and_the_readme_agree_with_the_results() {
    let sandbox = Sandbox::new();
    sandbox.write("reports/results.json", committed("reports/results.json")).ok("report reports");
    sandbox.ok("check reports");
    for folder in ["reports", "reports/tables", "reports/plots"] {
        for name in sandbox
            .list(folder)
            .iter()
            .map(|name| format!("{folder}/{name}"))
            .filter(|name| sandbox.path(name).is_file())
        {
            assert!(sandbox.text(&name) == committed(&name), "{name} has drifted; run `phrasemark report reports`");
        }
    }
    for table in ["verdicts", "ner-means"] {
        let drawn = sandbox.text(&format!("reports/tables/{table}.md"));
        let grid: String = drawn.lines().filter(|line| line.starts_with('|')).map(|line| format!("{line}\n")).collect();
        assert!(committed("README.md").contains(&grid), "the README's copy of reports/tables/{table}.md has drifted");
    }
}

#[test]
fn every_dataset_is_credited_with_its_licence() {
    let (listed, credits) = (Sandbox::new().json("data list"), committed("docs/credits.md"));
    for set in listed.as_array().unwrap() {
        let [name, credit, licence] = ["name", "credit", "licence"].map(|field| set[field].as_str().unwrap());
        let line = format!("| `{name}` | {credit} | {licence} |");
        assert!(credits.contains(&line), "docs/credits.md lacks the line {line}");
    }
}
