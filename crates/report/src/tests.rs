use phrasemark_io::Lines;

use super::*;

fn results(system: &str, values: &[f64]) -> Results {
    let mut results = Results::new("p", true, serde_json::json!({"a": {"b": [1]}}));
    for (seed, value) in (1..).zip(values) {
        results.push(
            Key::new(Task::Ner, "d", system, "f1"),
            Run {
                vector_seed: Some(seed),
                task_seed: Some(seed),
            },
            Some(*value),
        );
    }
    results
}

#[test]
fn a_table_gives_the_spread_and_every_seed() {
    let text = headline(&results("s", &[90.0, 91.0, 92.0]));
    assert!(
        text.contains("| 91.00 | 1.00 | 90.00 | 92.00 |     3 | 90.00 91.00 92.00 |"),
        "{text}"
    );
}

#[test]
fn results_read_back_and_damage_is_refused() {
    let results = results("s", &[90.0, 1.0 / 3.0]);
    let json = results.to_json().unwrap();
    let folder = tempfile::tempdir().unwrap();
    let parse = |text: &str| {
        std::fs::write(folder.path().join("results.json"), text).unwrap();
        Results::read(folder.path())
    };
    assert_eq!(parse(&json).unwrap(), results);
    for (text, message) in [
        (
            json.replace("\"format\": 1", "\"format\": 2"),
            "has format 2",
        ),
        (json[..json.len() - 9].into(), "is not whole results"),
        (json.replace("90.0,", ""), "1 values for 2 runs"),
        (json.replace("90.0", "null"), "is not whole results"),
    ] {
        assert!(
            parse(&text).unwrap_err().to_string().contains(message),
            "{text}"
        );
    }
}

#[test]
fn ranges_follow_the_spread_and_catch_what_is_wrong() {
    let csv = Ranges::derive(&[results("s", &[90.0, 91.0, 92.0])])
        .to_csv()
        .unwrap();
    assert!(csv.ends_with(b"p,ner,d,s,f1,3,86.91,95.09\n"));
    let saved_again = String::from_utf8_lossy(&csv)
        .replace(',', ";")
        .replace("low", "Low")
        + ";;;\n";
    let ranges = Ranges::read(Lines::from_bytes("ranges", csv).unwrap()).unwrap();
    assert_eq!(
        Ranges::read(Lines::from_bytes("ranges", saved_again).unwrap()).unwrap(),
        ranges
    );
    let fault = |run: Results| ranges.check(&run).unwrap().remove(0).fault;
    assert_eq!(fault(results("s", &[87.0; 3])), None);
    assert_eq!(fault(results("s", &[86.0; 3])).unwrap(), "out of range");
    assert_eq!(fault(results("s", &[96.0; 3])).unwrap(), "out of range");
    assert_eq!(
        fault(results("s", &[91.0; 2])).unwrap(),
        "has 2 of its 3 seeds"
    );
    assert_eq!(
        fault(results("t", &[91.0; 3])).unwrap(),
        "the row is missing"
    );
    assert!(
        ranges
            .check(&Results::new("other", true, Default::default()))
            .is_err()
    );
}

#[test]
fn users_text_stays_text_in_every_format() {
    let name = "=1+<script>|50%_[a](b)\\";
    let files = folder::files(&results(name, &[90.0, 91.0])).unwrap();
    let file = |wanted: &str| {
        String::from_utf8(
            files
                .iter()
                .find(|(name, _)| name == wanted)
                .unwrap()
                .1
                .clone(),
        )
        .unwrap()
    };
    for name in [
        "index.html",
        "README.md",
        "plots/ner-1.svg",
        "tables/ner.md",
        "tables/ner.tex",
    ] {
        assert!(
            file(name).contains("script") && !file(name).contains("<script"),
            "{name}"
        );
    }
    assert!(file("tables/ner.md").contains(r"=1+&lt;script>\|50%\_\[a\](b)\\ |"));
    assert!(
        file("tables/ner.tex")
            .contains(r"\textgreater{}\textbar{}50\%\_{[}a{]}(b)\textbackslash{} &")
    );
    assert!(file("tables/ner.csv").contains(",'=1+") && file("results.csv").contains(",'=1+"));
}

#[test]
fn verdicts_follow_the_counts() {
    let outcome = |gain: i64| {
        let mut results = Results::new("p", true, Default::default());
        for (system, gain) in [("word2vec", 0), ("sphrase-r", gain)] {
            for seed in 1..=5 {
                let right = |document: i64| {
                    (50 + gain + (document * 7 + seed * (3 + system.len() as i64)) % 11) as u64
                };
                let counts: Vec<_> = (0..30)
                    .map(|document| [100, 100, right(document)])
                    .collect();
                results.push_counts(
                    Key::new(Task::Ner, "conll2003", system, "f1"),
                    Run {
                        vector_seed: Some(seed as u64),
                        task_seed: None,
                    },
                    &counts,
                );
            }
        }
        claims::verdicts(&results)
            .iter()
            .map(|verdict| verdict.outcome().name())
            .collect::<Vec<_>>()
    };
    assert_eq!(
        [5, 0, -5].map(outcome),
        [["holds"], ["no clear difference"], ["reversed"]]
    );
}

#[test]
fn a_new_report_removes_the_old_ones_tables_and_spares_other_files() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    write_report(&results("s", &[1.0]), folder.path()).unwrap();
    std::fs::write(path("tables/mine.csv"), "").unwrap();
    assert!(path("tables/ner.csv").exists());
    write_report(&Results::new("p", true, Default::default()), folder.path()).unwrap();
    assert!(!path("tables/ner.csv").exists() && path("tables/mine.csv").exists());
    std::fs::write(path("README.md"), "My project").unwrap();
    assert!(
        write_report(&results("s", &[1.0]), folder.path())
            .unwrap_err()
            .to_string()
            .contains("would be replaced")
    );
}
