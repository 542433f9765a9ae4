use std::path::Path;

use phrasemark_io::Lines;

use super::*;

fn results(system: &str, values: &[f64]) -> Results {
    let mut results = Results::new("p", true, serde_json::json!({"a": {"b": [1]}}));
    for (seed, value) in (1..).zip(values) {
        results.push(
            Key::new(Task::Ner, "d", system, "f1"),
            Run { vector_seed: Some(seed), task_seed: Some(seed) },
            Some(*value),
        );
    }
    results
}

#[test]
fn a_table_gives_the_spread_and_every_seed() {
    let text = headline(&results("s", &[90.0, 91.0, 92.0]));
    assert!(text.contains("| 91.00 | 1.00 | 90.00 | 92.00 |     3 | 90.00 91.00 92.00 |"), "{text}");
}

#[test]
fn results_read_back_and_damage_is_refused() {
    let results = results("s", &[90.0, 1.0 / 3.0]);
    let json = results.to_json().unwrap();
    let parse = |text: &str| Results::parse(text.as_bytes(), Path::new("r"));
    assert_eq!(parse(&json).unwrap(), results);
    for (text, message) in [
        (json.replace("\"format\": 1", "\"format\": 2"), "has format 2"),
        (json[..json.len() - 9].into(), "is not whole results"),
        (json.replace("90.0,", ""), "1 values for 2 runs"),
        (json.replace("90.0", "null"), "is not whole results"),
    ] {
        assert!(parse(&text).unwrap_err().to_string().contains(message), "{text}");
    }
}

#[test]
fn ranges_follow_the_spread_and_catch_what_is_wrong() {
    let csv = Ranges::derive(&[results("s", &[90.0, 91.0, 92.0])]).to_csv().unwrap();
    assert!(csv.ends_with(b"p,ner,d,s,f1,3,86.91,95.09\n"));
    let ranges = Ranges::read(Lines::from_bytes("ranges", csv).unwrap()).unwrap();
    let fault = |run: Results| ranges.check(&run).unwrap().remove(0).fault;
    assert_eq!(fault(results("s", &[87.0; 3])), None);
    assert_eq!(fault(results("s", &[86.0; 3])).unwrap(), "out of range");
    assert_eq!(fault(results("s", &[96.0; 3])).unwrap(), "out of range");
    assert_eq!(fault(results("s", &[91.0; 2])).unwrap(), "has 2 of its 3 seeds");
    assert_eq!(fault(results("t", &[91.0; 3])).unwrap(), "the row is missing");
    assert!(ranges.check(&Results::new("other", true, Default::default())).is_err());
}
