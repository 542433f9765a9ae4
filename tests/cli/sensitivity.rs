//! The claims under several conditions, the controls, and a preview of the published run.

use serde_json::Value;

use crate::sandbox::{Sandbox, values};

const PROFILE: &str = r#"
extends = "sample"
grid = false
similarity = false
sphrase = { models = ["word2vec", "sphrase-r"], seeds = 3 }
ner = { seeds = 3 }

[sensitivity]
conditions = [
    { name = "all" },
    { name = "Little", max_tokens = 800, systems = ["word2vec", "sphrase-r"] },
    { name = "within", like = "all", title = "its own words", systems = ["sphrase-r"], tasks = ["phrases"], vectors = { within_phrases = true } },
    { name = "again", like = "all", systems = ["word2vec"], seed_offset = 3 },
]
controls = [
    { claim = "More text helps", kind = "positive", winner = "word2vec@all", rival = "word2vec@Little", tasks = ["ner"] },
    { claim = "Seeds help", kind = "negative", winner = "word2vec@again", rival = "word2vec@all", tasks = ["phrases", "paraphrase"] },
]
"#;

fn claims(results: &Value) -> &Vec<Value> {
    results["description"]["claims"].as_array().unwrap()
}

#[test]
fn each_condition_changes_only_what_it_names() {
    let sandbox = Sandbox::new();
    sandbox.write("p.toml", PROFILE);
    let varied = sandbox.json("reproduce --profile p.toml --out varied");
    let plain = sandbox
        .json("reproduce --profile p.toml --set sensitivity=false --only phrases --out plain");
    let scores = |results, system| values(results, ["phrases", "sample", system, "accuracy"]);
    assert_eq!(
        scores(&varied, "sphrase-r@all"),
        scores(&plain, "sphrase-r")
    );
    assert_ne!(
        scores(&varied, "sphrase-r@within"),
        scores(&plain, "sphrase-r")
    );
    let first_seeds = scores(&plain, "word2vec");
    assert!(
        scores(&varied, "word2vec@again")
            .iter()
            .all(|score| !first_seeds.contains(score))
    );

    // A condition that trains no word2vec is held against that of the one that it is like.
    let within: Vec<&Value> = claims(&varied)
        .iter()
        .filter(|claim| claim["condition"] == "within")
        .collect();
    assert_eq!(within.len(), 3);
    assert!(
        within
            .iter()
            .all(|claim| claim["contrast"]["rival"] == "word2vec@all")
    );

    let controls = sandbox.text("varied/tables/controls.csv");
    assert!(
        controls.contains("More text helps at NER on sample,a gain,yes"),
        "{controls}"
    );
    assert_eq!(controls.matches(",nothing,yes").count(), 2, "{controls}");
    assert!(
        sandbox
            .text("varied/plots/size-1.svg")
            .contains("Million tokens")
    );
    assert!(
        sandbox
            .text("varied/README.md")
            .contains("From the least text to the most")
    );

    sandbox.ok("plan --profile p.toml -o plan.json");
    // The systems of a condition share one step that reads their text, whatever its name's case.
    let plan = sandbox.text("plan.json");
    assert!(plan.contains("corpus-sphrase-little\""), "{plan}");
    assert!(!plan.contains("corpus-sphrase-little_"), "{plan}");
}

#[test]
fn an_unscored_corpus_is_kept_out_of_the_text() {
    let sandbox = Sandbox::new();
    let leaked = "one two three four five six seven eight nine ten eleven twelve thirteen";
    let filler = "Paris is the capital of France\n".repeat(50);
    sandbox.write("text", format!("{leaked}\n{filler}"));
    let rows: String = (leaked.split(' ').enumerate())
        .map(|(place, word)| format!("story 0 {place} {word} -\n"))
        .collect();
    sandbox.write(
        "other.conll",
        format!("#begin document (story); part 000\n{rows}\n#end document\n"),
    );
    let dropped = |unscored: &str| {
        let profile = format!(
            "extends = 'sample'\ncorpus = {{ text = ['text'] }}\nanimacy = {{ unscored = [{unscored}] }}"
        );
        let results = sandbox
            .write("p.toml", profile)
            .json("reproduce --profile p.toml --only similarity");
        results["details"]["corpora"][0]["overlapping"].clone()
    };
    assert_eq!(dropped(""), 0);
    assert_eq!(dropped("'other.conll'"), 1);
}

#[test]
fn a_wrong_condition_or_control_is_refused() {
    let sandbox = Sandbox::new();
    for (right, wrong, message) in [
        ("within_phrases", "within", "unknown field `within`"),
        ("within_phrases = true", "window = 0", "window"),
        (
            r#"like = "all", title"#,
            "title",
            "name the condition that it is `like`",
        ),
        (
            r#"like = "all", title"#,
            r#"like = "again", title"#,
            "sets only a size",
        ),
        (r#"["sphrase-r"]"#, r#"["glove"]"#, "`glove`"),
        (
            "word2vec@Little",
            "word2vec@tiny",
            "`word2vec@tiny`, which is not trained",
        ),
        ("grid = false", "", "set `grid` and `beyond` to false"),
    ] {
        sandbox.write("p.toml", PROFILE.replace(right, wrong));
        sandbox.fails(1, "reproduce --profile p.toml", message);
    }
}

#[test]
fn a_preview_says_so_first_and_shows_the_published_verdicts() {
    let sandbox = Sandbox::new();
    let printed =
        sandbox.ok("reproduce --profile sample --only phrases --set preview=true --out preview");
    assert!(printed.starts_with("This is a preview"), "{printed}");
    let published = include_str!("../../reports/tables/verdicts.csv");
    let claim = "SPhrase (R) puts a name's words closer together";
    let row = published
        .lines()
        .find(|line| line.starts_with(claim))
        .unwrap();
    let verdict = row.split(',').nth(1).unwrap();
    assert!(
        sandbox
            .text("preview/index.html")
            .contains(&format!("published: {verdict} ("))
    );
    assert!(printed.contains("Published verdict"));
    assert!(
        !sandbox
            .ok("reproduce --profile sample --only phrases")
            .contains("Published verdict")
    );
}
