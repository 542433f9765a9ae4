//! The published reports must be what each `results.json` gives, and the docs must agree with them.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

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

/// The numbers in a text that have a decimal point or a comma, without their signs.
fn figures(text: &str) -> BTreeSet<&str> {
    text.split(|c: char| !c.is_ascii_digit() && c != '.' && c != ',')
        .map(|number| number.trim_matches(['.', ',']))
        .filter(|number| number.contains(['.', ',']))
        .collect()
}

#[test]
fn the_readmes_figures_are_in_a_report_or_a_benchmark() {
    let sources = [
        "docs/benchmarks.md",
        "docs/method.md",
        "reports/tables/verdicts.md",
        "reports/sensitivity/tables/variations.md",
        "reports/beyond/tables/verdicts.md",
        "reports/applied/README.md",
    ];
    let sources = sources.map(committed).concat();
    let readme = committed("README.md");
    let (_, results) = readme.split_once("## Beside other tools").unwrap();
    let (results, _) = results.split_once("## Limits").unwrap();
    let quoted = figures(results);
    assert!(quoted.len() > 20, "{quoted:?}");
    let known = figures(&sources);
    let unknown: Vec<_> = quoted.difference(&known).collect();
    assert!(unknown.is_empty(), "no source has {unknown:?}");
}

/// The README and the recipes call `cargo run` with no `--bin`, which needs just one default among the default members.
#[test]
fn cargo_run_chooses_the_command() {
    let output = Command::new(env!("CARGO"))
        .args(["metadata", "--no-deps", "--offline", "--format-version=1"])
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .output()
        .unwrap();
    let metadata: Value = serde_json::from_slice(&output.stdout).unwrap();
    let members = metadata["workspace_default_members"].as_array().unwrap();
    let packages = metadata["packages"].as_array().unwrap().iter();
    let defaults: Vec<&str> = packages
        .filter(|package| members.contains(&package["id"]))
        .filter_map(|package| package["default_run"].as_str())
        .collect();
    assert_eq!(defaults, ["phrasemark"]);
}

#[test]
fn every_link_between_the_docs_leads_to_a_file_and_a_heading() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut pages = vec![root.join("README.md"), root.join("ARCHITECTURE.md")];
    for folder in ["docs", "docs/tutorials"] {
        let entries = fs::read_dir(root.join(folder)).unwrap();
        let paths = entries.map(|entry| entry.unwrap().path());
        pages.extend(paths.filter(|path| path.is_file()));
    }
    let mut broken = Vec::new();
    for page in &pages {
        let text = fs::read_to_string(page).unwrap();
        let prose: String = text.split("```").step_by(2).collect();
        for rest in prose.split("](").skip(1) {
            let (link, _) = rest.split_once(')').unwrap();
            if !link.starts_with("http") && !leads_somewhere(page, link) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

fn leads_somewhere(page: &Path, link: &str) -> bool {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let target = match file {
        "" => page.to_owned(),
        _ => page.with_file_name(file),
    };
    if anchor.is_empty() {
        return target.exists();
    }
    let text = fs::read_to_string(target).unwrap_or_default();
    let mut headings = text.lines().filter(|line| line.starts_with('#'));
    headings.any(|heading| {
        let words = heading.trim_start_matches(['#', ' ']).to_lowercase();
        let words = words.replace(' ', "-");
        words.replace(|c: char| !c.is_alphanumeric() && c != '-', "") == anchor
    })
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
