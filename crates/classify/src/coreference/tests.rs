//! CorefUD's additions to the brackets of CoNLL-U.

use super::*;
use crate::Form;

/// Reads rows of an id, a word and any marks, with spaces between.
fn read(attributes: &str, rows: &[&str]) -> Coreference {
    let mut text = format!("# newdoc id = a\n# global.Entity = {attributes}\n");
    for row in rows {
        let fields: Vec<&str> = row.split(' ').collect();
        let misc = fields
            .get(2)
            .map_or("_".into(), |marks| format!("Entity={marks}"));
        text += &format!(
            "{}\t{}\t_\t_\t_\t_\t_\t_\t_\t{misc}\n",
            fields[0], fields[1]
        );
    }
    let mut documents = Vec::new();
    parse(Input::new("f", text.as_bytes()).unwrap(), &mut documents).unwrap();
    Coreference::new(Path::new("f"), documents).unwrap()
}

fn chains(attributes: &str, rows: &[&str]) -> String {
    format!("{:?}", read(attributes, rows).documents[0].chains)
}

#[test]
fn the_parts_of_a_split_mention_are_one_mention_of_their_chain() {
    let rows = [
        "1 A (e1[1/2]-person",
        "2 man e1[1/2])",
        "3 came",
        "4 who (e1[2/2]-person",
        "5 sang e1[2/2])",
        "6 he (e1)",
    ];
    assert_eq!(chains("eid-etype", &rows), r#"{"e1": {(0, 4), (5, 5)}}"#);
    assert_eq!(read("eid-etype", &rows).markables().len(), 2);
    let three_parts = [
        "1 a (e1[1/3])",
        "2 b (e1)",
        "3 c (e1[2/3])",
        "4 d (e2)",
        "5 e (e1[3/3])",
    ];
    assert_eq!(
        chains("eid", &three_parts),
        r#"{"e1": {(0, 4), (1, 1)}, "e2": {(3, 3)}}"#
    );
    let nested = [
        "1 a (e1[1/2])",
        "2 b (e1[1/2])",
        "3 c (e1[2/2])",
        "4 d (e1[2/2])",
    ];
    assert_eq!(chains("eid", &nested), r#"{"e1": {(0, 3), (1, 2)}}"#);
    assert_eq!(
        chains("eid", &["1 a (e1[1/2]-person", "2 b e1[2/2])"]),
        r#"{"e1": {(0, 1)}}"#
    );
    assert_eq!(
        chains("eid", &["1 a (e1[1/2])", "2 b"]),
        r#"{"e1": {(0, 0)}}"#
    );
}

#[test]
fn a_mention_may_start_or_end_on_an_empty_node() {
    let rows = [
        "1 a",
        "1.1 _ (e1-person",
        "2 b",
        "3 c e1)",
        "4 d (e2",
        "4.1 _ e2)",
        "5 e",
    ];
    assert_eq!(
        chains("eid-etype", &rows),
        r#"{"e1": {(1, 2)}, "e2": {(3, 3)}}"#
    );
}

#[test]
fn a_zero_mention_is_a_markable_but_no_token() {
    let corpus = read(
        "eid",
        &["1 so", "2 Ann (e1)", "3 came", "3.1 she (e1)", "4 sang"],
    );
    assert_eq!(corpus.documents[0].tokens, ["so", "Ann", "came", "sang"]);
    let markables = corpus.markables();
    let found: Vec<_> = markables
        .iter()
        .map(|found| {
            (
                found.context.as_ref().unwrap().join("*"),
                found.animate,
                found.form,
            )
        })
        .collect();
    assert_eq!(
        found,
        [
            ("so*came".to_owned(), true, Form::Word),
            ("came*sang".to_owned(), true, Form::Pronoun)
        ]
    );
}

#[test]
fn the_header_says_which_attribute_is_the_chain() {
    let rows = [
        "1 a (person-7-new",
        "2 b 7)",
        "3 c (person-7-giv",
        "4 d person-7)",
    ];
    assert_eq!(
        chains("entity-GRP-infstat", &rows),
        r#"{"7": {(0, 1), (2, 3)}}"#
    );
}
