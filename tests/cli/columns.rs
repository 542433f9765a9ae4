//! Files with a token on each row, as people keep them.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

/// Each sentence's tokens and tags, as `Ada/B-PER left/O`, and the warnings.
pub fn read_with(sandbox: &Sandbox, arguments: &str) -> (Vec<String>, String) {
    let (out, err) = sandbox.exits(0, &format!("ner convert --to jsonl -q {arguments}"));
    let sentence = |line: &str| {
        let record: Value = serde_json::from_str(line).unwrap();
        let pairs = record["tokens"]
            .as_array()
            .unwrap()
            .iter()
            .zip(record["ner_tags"].as_array().unwrap());
        let words: Vec<_> = pairs
            .map(|(a, b)| format!("{}/{}", a.as_str().unwrap(), b.as_str().unwrap()))
            .collect();
        words.join(" ")
    };
    (out.lines().map(sentence).collect(), err)
}

pub fn read(content: &str) -> Vec<String> {
    read_with(Sandbox::new().write("f", content), "f").0
}

#[test]
fn every_table_of_tokens_gives_the_same_sentences() {
    for content in [
        "sentence_id\twords\tlabels\n0\tAda\tB-PER\n0\tleft\tO\n1\tOslo\tB-LOC\n",
        "0\tAda\tB-PER\n0\tleft\tO\n1\tOslo\tB-LOC\n",
        "s7,Ada,B-PER\ns7,left,O\ns9,Oslo,B-LOC\n",
        ",sentence_id,words,labels\n0,0,Ada,B-PER\n1,0,left,O\n2,1,Oslo,B-LOC\n",
        "Sentence #,Word,POS,Tag\nSentence: 1,Ada,NNP,B-PER\n,left,VBD,O\nSentence: 2,Oslo,NNP,B-LOC\n",
        "My labels;\r\nword;tag\r\nAda;B-PER\r\nleft;O\r\n;\r\nOslo;B-LOC\r\n",
        "\"Ada\",\"B-PER\"\n\"left\",\"O\"\n\n\"Oslo\",\"B-LOC\"\n",
        "word\ttag\tnote\nAda\tB-PER\tx\nleft\tO\t\n\nOslo\tB-LOC\n",
        "B-PER\tAda\nO\tleft\n\nB-LOC\tOslo\n",
        "# text = Ada left\n1\tAda\tB-PER\t-\t-\n2\tleft\tO\n\n# text = Oslo\n1\tOslo\tB-LOC\t-\t-\n",
        "Ada,B-PER,1\nleft,O,1\nOslo,B-LOC,2\n",
        "1-2\tAdaleft\t_\n1\tAda\tB-PER\n2\tleft\tO\n\n1\tOslo\tB-LOC\n",
        "a.txt\t1\tAda\tB-PER\na.txt\t1\tleft\tO\na.txt\t2\tOslo\tB-LOC\n",
        "B-PER\t0\t3\tAda\nO\t4\t8\tleft\n\nB-LOC\t9\t13\tOslo\n",
        "#\tnews\t[2009]\n1\tAda\tB-PER\n2\tleft\tO\n\n#\tnews\t[2010]\n1\tOslo\tB-LOC\n",
        "1 Ada B-PER\n2 left O\n1 Oslo B-LOC\n",
        "# id a1\nAda _ _ B-PER\nleft _ _ O\n\n# id a2\nOslo _ _ B-LOC\n",
        "Ada NNP B-NP I-PER\nleft VBD B-VP O\n\nOslo NNP B-NP I-LOC\n",
        "Ada\tPER\nleft\tO\n\nOslo\tLOC\n",
        "Ada PER-B\nleft O\n\nOslo LOC-B\n",
        "Ada|B-PER\nleft|O\n\nOslo|B-LOC\n",
        "Ada|NNP|B-PER left|VBD|O\nOslo|NNP|B-LOC\n",
        "Ada/PER left/O\nOslo/LOC\n",
        "text,labels\nAda left,B-PER O\nOslo,B-LOC\n",
        "Ada left\tB-PER O\nOslo\tB-LOC\n",
        "id,tokens,ner_tags\n1,\"['Ada', 'left']\",\"['B-PER', 'O']\"\n2,['Oslo'],['B-LOC']\n",
    ] {
        assert_eq!(
            read(content),
            ["Ada/B-PER left/O", "Oslo/B-LOC"],
            "{content:?}"
        );
    }
}

#[test]
fn a_comma_is_a_token_with_or_without_quotes() {
    let content = "Sentence #,Word,POS,Tag\nSentence: 1,Ada,NNP,B-per\n,\",\",\",\",O\nSentence: 2,Oslo,NNP,B-geo\n";
    assert_eq!(read(content), ["Ada/B-per ,/O", "Oslo/B-geo"]);
    let unquoted = "word,tag\nAda,B-PER\n,,O\n1,200,O\nleft,O\nOslo,B-LOC\n";
    assert_eq!(read(unquoted), ["Ada/B-PER ,/O 1,200/O left/O Oslo/B-LOC"]);
}

#[test]
fn every_notation_of_tags_is_read() {
    assert_eq!(
        read("北 B-LOC\n京 M-LOC\n市 E-LOC\n"),
        ["北/B-LOC 京/I-LOC 市/I-LOC"]
    );
    assert_eq!(
        read("New\tLOCATION\nYork\tLOCATION\nis\tO\n"),
        ["New/B-LOCATION York/I-LOCATION is/O"]
    );
    assert_eq!(
        read("New\tlocation-GPE\nYork\tlocation-GPE\nis\tO\n"),
        ["New/B-location-GPE York/I-location-GPE is/O"]
    );
    assert_eq!(
        read("head -X- _ B-Job Title\ncook -X- _ I-Job Title\n"),
        ["head/B-Job Title cook/I-Job Title"]
    );
    assert_eq!(
        read("a O\nb O\ncook B-JOB TITLE\n"),
        ["a/O b/O cook/B-JOB TITLE"]
    );
    assert_eq!(
        read("Ada B-PER NNP\nKing I-PER NNP\n"),
        ["Ada/B-PER King/I-PER"]
    );
    let sandbox = Sandbox::new();
    sandbox
        .write("f", "1\tAda\t1\n2\tleft\t0\n")
        .fails(1, "ner stats f", "pass --tag-names");
    assert_eq!(
        read_with(&sandbox, "f --tag-names O,B-PER").0,
        ["Ada/B-PER left/O"]
    );
    assert_eq!(
        read_with(&sandbox, "f --tag-names O,B-PER --ignore-types PER").0,
        ["Ada/O left/O"]
    );
}

#[test]
fn odd_rows_are_read_with_one_counted_warning() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "f",
        "Ada\tNNP\tB-PER\nleft\tO\n \t_\tO\nNew York\tNNP\tB-LOC\n",
    );
    let (sentences, warnings) = read_with(&sandbox, "f");
    assert_eq!(sentences, ["Ada/B-PER left/O  /O New York/B-LOC"]);
    assert!(
        warnings.lines().count() == 1
            && warnings.contains("f:2:")
            && warnings.contains(": 2, the first"),
        "{warnings}"
    );
    sandbox
        .write("f", "Ada NNP B-NP B-PER\nleft VBD B-VP O\nRome NNP B-NP\n")
        .fails(1, "ner stats f", "f:3:");
}

#[test]
fn the_layout_is_announced_and_two_readings_are_both_named() {
    let sandbox = Sandbox::new();
    sandbox.write("f", "word;tag\nAda;B-PER\n");
    sandbox.fails(
        0,
        "ner stats f",
        "semicolons, a header on line 1; tokens in column 1 (`word`), tags in column 2",
    );
    sandbox
        .write("f", NESTED)
        .fails(1, "ner stats f", "`--tag-column 3` or `--tag-column 4`");
}

const NESTED: &str = "1\tAda\tB-PER\tO\n2\tleft\tO\tO\n3\tRome\tB-LOC\tO\n";

#[test]
fn gold_is_never_scored_against_its_own_copy() {
    let sandbox = Sandbox::new();
    sandbox.write("G", NESTED).write(
        "P",
        "1\tAda\tB-PER\tO\tO\n2\tleft\tO\tO\tO\n3\tRome\tB-LOC\tO\tB-LOC\n",
    );
    for command in [
        "--gold G --pred P --tag-column 3",
        "P --tag-column 3",
        "P --tag-column 3 --pred-column 5",
    ] {
        assert!(
            sandbox
                .ok(&format!("ner score {command}"))
                .contains("FB1:  66.67"),
            "{command}"
        );
    }
    sandbox.fails(1, "ner score P", "`--tag-column 3` or `--tag-column 4`");
    sandbox.fails(1, "ner score P --tag-column 4", "--pred-column");
    sandbox.fails(
        2,
        "ner score P --tag-column 3 --pred-column 3",
        "one column",
    );
    // Here the predictions have taken the place of the inner layer.
    sandbox.write(
        "P",
        "1\tAda\tB-PER\tO\n2\tleft\tO\tO\n3\tRome\tB-LOC\tB-LOC\n",
    );
    sandbox.fails(
        1,
        "ner score --gold G --pred P --tag-column 3",
        "a copy of the gold tags",
    );
    assert!(
        sandbox
            .ok("ner score --gold G --pred P --tag-column 3 --pred-column 4")
            .contains("FB1:  66.67")
    );
}

#[test]
fn universal_ners_other_names_are_no_entities() {
    let rows = "# sent_id = 1\n1\tAda\tB-PER\t-\tx\n2\tsaw\tO\n3\tHamlet\tB-OTH\t-\tx\n4\tthere\tB-O\t-\tx\n";
    let stats = Sandbox::new().write("f", rows).json("ner stats f");
    assert_eq!(
        (&stats["types"], &stats["ignored_tags"]),
        (&json!({ "PER": 1 }), &json!(2))
    );
    assert_eq!(read("Hamlet B-OTH\n"), ["Hamlet/B-OTH"]);
}
