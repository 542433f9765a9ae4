//! A run as separate steps.

use serde_json::Value;

use crate::beyond::SMALL;
use crate::sandbox::Sandbox;

/// Runs each step in a process of its own, as late as its inputs allow, so that any it does not name are missing.
fn run_steps(sandbox: &Sandbox, plan: &Value, id: &str, done: &mut Vec<String>) {
    if done.iter().any(|known| known == id) {
        return;
    }
    let step = plan["steps"]
        .as_array()
        .unwrap()
        .iter()
        .find(|step| step["id"] == id)
        .unwrap();
    for input in step["inputs"].as_array().unwrap().iter().rev() {
        run_steps(sandbox, plan, input.as_str().unwrap(), done);
    }
    let (_, log) = sandbox.exits(
        0,
        &format!("step {id} --cache grid-cache --threads {}", step["threads"]),
    );
    let is_heavy = |line: &&str| {
        let heavy_steps = ["] train ", "] tagger ", "] make "];
        !line.ends_with("cached") && heavy_steps.iter().any(|step| line.contains(step))
    };
    assert!(
        log.lines().filter(is_heavy).count()
            <= usize::from(id.starts_with("vectors-") || id.starts_with("ner-")),
        "{id}\n{log}"
    );
    done.push(id.into());
}

fn assert_steps_equal_one_process(sandbox: &Sandbox, flags: &str) {
    let (plan, mut done) = (
        sandbox.json(&format!(
            "plan {flags} --simd plain --threads 3 --out grid -o plan.json"
        )),
        Vec::new(),
    );
    run_steps(sandbox, &plan, "report", &mut done);
    assert_eq!(done.len(), plan["steps"].as_array().unwrap().len());
    sandbox.ok(&format!("reproduce {flags} --simd plain --out alone"));
    for file in ["results.json", "index.html"] {
        assert!(
            sandbox.read(&format!("grid/{file}")) == sandbox.read(&format!("alone/{file}")),
            "{file}"
        );
    }
}

#[test]
fn the_papers_steps_give_one_processs_bytes() {
    let fewer = "--set sphrase.seeds=3 --set ner.seeds=2 --set generalized.seeds=2 --set grid.windows=[3,5]";
    assert_steps_equal_one_process(
        &Sandbox::new(),
        &format!("--profile sample --set ner.tagger.epochs=1 {fewer}"),
    );
}

#[test]
fn the_steps_beyond_the_papers_give_one_processs_bytes() {
    let fewer = "--set beyond.seeds=1 --set ner.seeds=1";
    assert_steps_equal_one_process(
        Sandbox::new().write("small.toml", SMALL),
        &format!("--profile small.toml {fewer}"),
    );
}

#[test]
fn the_steps_of_an_applied_run_give_one_processs_bytes() {
    assert_steps_equal_one_process(
        Sandbox::new().write("small.toml", crate::applied::SMALL),
        "--profile small.toml --set applied.ner.seeds=1",
    );
}

#[test]
fn a_step_is_refused_before_its_inputs_and_against_its_plan() {
    let sandbox = Sandbox::new();
    let listed = sandbox.ok("plan --profile sample --only ner -o plan.json");
    assert!(
        listed
            .lines()
            .any(|line| line.starts_with("ner-word2vec-3 ")
                && line.ends_with(" vectors-sphrase-word2vec-2"))
    );
    sandbox.fails(1, "step ner-word2vec-3", "run this step's inputs first");
    sandbox.fails(2, "step reprot", "did you mean `report`?");
    let mut plan: Value = serde_json::from_slice(&sandbox.read("plan.json")).unwrap();
    plan["simd"] = "sse9".into();
    sandbox
        .write("plan.json", plan.to_string())
        .fails(2, "step data", "which this CPU lacks");
    sandbox.fails(
        2,
        "step data --simd plain",
        "the plan pins `sse9`, not plain",
    );
    sandbox
        .write("plan.json", "{\"format\": 2}")
        .fails(1, "step data", "upgrade");
}

#[test]
fn the_papers_profile_is_costed_without_its_files() {
    let plan = Sandbox::new().json("plan --profile paper --threads 16");
    let skip_bigrams = plan["steps"]
        .as_array()
        .unwrap()
        .iter()
        .find(|step| step["id"] == "vectors-generalized-skipb-1")
        .unwrap();
    // Twenty million rows of 200 numbers, twice.
    assert!(skip_bigrams["memory_mib"].as_u64().unwrap() > 32_000 && skip_bigrams["threads"] == 16);
}
