use phrasemark_io::{Lines, Result};

use crate::internal::{Need, Split, Wanted, align, read_answers, read_both, read_wanted};
use crate::{Evaluation, Example, LabelledTexts, ReadOptions};

const ROWS: [(&str, &str); 4] = [
    ("Where is my card?", "card"),
    ("Send money, now", "transfer"),
    ("A new card please", "card"),
    ("Pay my friend today", "transfer"),
];

fn read_as(content: &str, options: &ReadOptions, wanted: &Wanted) -> Result<LabelledTexts> {
    read_wanted(Lines::from_bytes("f", content)?, options, wanted)
}

fn read(content: &str) -> Result<LabelledTexts> {
    read_as(content, &ReadOptions::default(), &Wanted::default())
}

/// Each row as its texts and its labels, with bars between several.
fn rows(set: &LabelledTexts) -> Vec<(String, String)> {
    let row = |example: &Example| (example.texts.join("|"), example.labels.join("|"));
    set.examples.iter().map(row).collect()
}

fn owned(rows: &[(&str, &str)]) -> Vec<(String, String)> {
    rows.iter()
        .map(|&(text, label)| (text.into(), label.into()))
        .collect()
}

/// A file with `{t}` and `{l}` in `row` standing for each text and label.
fn file(start: &str, row: &str, end: &str) -> String {
    let filled = ROWS.map(|(text, label)| row.replace("{t}", text).replace("{l}", label));
    format!("{start}{}{end}", filled.concat())
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(outcome: Result<T>, message: &str) {
    let error = outcome.unwrap_err().to_string();
    assert!(error.contains(message), "{error}");
}

#[test]
fn every_layout_gives_the_same_rows() {
    for (start, row, end) in [
        ("text,label\n", "\"{t}\",{l}\n", ""),
        ("\u{feff}Category;Message\r\n", "{l};{t}\r\n", ";\r\n"),
        ("My export\n\nid,Text,Label\n", "7,\"{t}\",{l}\n", ""),
        (
            "Export,,\nBy Ada,,\nMay,,\n,,\nid,Text,Label\n",
            "7,\"{t}\",{l}\n",
            "",
        ),
        ("frage,art\n", "\"{t}\",{l}\n", ""),
        ("", "\"{t}\",{l}\n", ""),
        ("", "{l}\t{t}\n", ""),
        ("", "{t}\t{l}\n\n", ""),
        ("", "{l} {t}\n", ""),
        ("", "__label__{l} {t}\n", ""),
        ("", "{t} __label__{l}\n", ""),
        ("", "__label__{l},\"{t}\"\n", ""),
        (
            "",
            "{\"id\": 1, \"text\": \"{t}\", \"label\": \"{l}\"}\n",
            "",
        ),
        ("", "{\"was\": \"{t}\", \"art\": [\"{l}\"]}\n", ""),
        ("", "[\"{t}\", \"{l}\"]\n", ""),
    ] {
        let content = file(start, row, end);
        assert_eq!(rows(&read(&content).unwrap()), owned(&ROWS), "{content}");
    }
}

#[test]
fn a_json_document_gives_the_list_for_its_use_with_each_records_line() {
    let document = "{\"train\": [\n[\"a b\", \"x\"],\n[\"c d\", \"y\"]],\n\"test\": [[\"e f\", \"x\"]], \"oos\": [[\"g h\", \"z\"]]}";
    let train = read(document).unwrap();
    assert_eq!(rows(&train), owned(&[("a b", "x"), ("c d", "y")]));
    assert_eq!(train.examples[1].line, 3);

    let wanted = |split| Wanted {
        split,
        ..Wanted::default()
    };
    let mut options = ReadOptions::default();
    assert_eq!(
        rows(&read_as(document, &options, &wanted(Split::Test)).unwrap()),
        owned(&[("e f", "x")])
    );
    assert_refused(
        read_as(document, &options, &wanted(Split::Dev)),
        "choose among them with --split",
    );
    options.splits = vec!["test".into(), "oos".into()];
    assert_eq!(
        read_as(document, &options, &wanted(Split::Test))
            .unwrap()
            .labels(),
        ["x", "z"]
    );

    let list = "[{\"text\": \"a b\", \"label\": 0}, {\"text\": \"c d\", \"label\": true}]";
    assert_eq!(
        rows(&read(list).unwrap()),
        owned(&[("a b", "0"), ("c d", "true")])
    );
}

#[test]
fn trecs_labels_are_coarse_unless_the_whole_ones_are_asked_for() {
    let content = "NUM:dist How far is it ?\nLOC:city Where , then ?\n";
    assert_eq!(read(content).unwrap().labels(), ["LOC", "NUM"]);
    let options = ReadOptions {
        whole_labels: true,
        ..ReadOptions::default()
    };
    let fine = read_as(content, &options, &Wanted::default()).unwrap();
    assert_eq!(fine.labels(), ["LOC:city", "NUM:dist"]);
    let test = read_as(content, &ReadOptions::default(), &fine.wanted_of_others()).unwrap();
    assert_eq!(test.labels(), fine.labels());
}

#[test]
fn several_labels_are_read_from_lists_prefixes_and_separated_cells() {
    let options = ReadOptions {
        label_separator: Some(";".into()),
        ..ReadOptions::default()
    };
    for content in [
        "text,tags\nx y,b; a\nz w,\n",
        "text,tags\nx y,\"['b', 'a']\"\nz w,[]\n",
        "{\"text\": \"x y\", \"labels\": [\"b\", \"a\", \"b\"]}\n{\"text\": \"z w\", \"labels\": null}\n",
    ] {
        let set = read_as(content, &options, &Wanted::default()).unwrap();
        assert_eq!(
            rows(&set),
            owned(&[("x y", "a|b"), ("z w", "")]),
            "{content}"
        );
    }
    assert_eq!(
        rows(&read("__label__b __label__a x y\n").unwrap()),
        owned(&[("x y", "a|b")])
    );
}

#[test]
fn a_label_is_the_same_however_its_accents_are_encoded() {
    assert_eq!(
        read("text,label\na b,café\nc d,cafe\u{301}\n")
            .unwrap()
            .labels(),
        ["café"]
    );
}

#[test]
fn pairs_are_found_by_their_names_and_scores_are_no_labels() {
    let sick = "pair_ID\tsentence_A\tsentence_B\trelatedness_score\tentailment_judgment\n1\ta b\tc d\t4.5\tNEUTRAL\n";
    assert_eq!(rows(&read(sick).unwrap()), owned(&[("a b|c d", "NEUTRAL")]));
    let msrp =
        "Quality\t#1 ID\t#2 ID\t#1 String\t#2 String\n1\t7\t8\t\"Go, he said.\tHe said go.\n";
    assert_eq!(
        rows(&read(msrp).unwrap()),
        owned(&[("\"Go, he said.|He said go.", "1")])
    );
}

#[test]
fn a_file_that_could_be_read_in_two_ways_names_the_choices() {
    assert_refused(
        read(&file(
            "label,title,body\n",
            "{l},\"{t}\",\"{t} again\"\n",
            "",
        )),
        "`title`, `body` could each be the text",
    );
    assert_refused(
        read(&file("text,topic,intent\n", "\"{t}\",{l},{l}\n", "")),
        "`intent`, `topic` could each be the labels",
    );
    assert_refused(
        read(&file("", "{l}\t{t}\t{t} again\n", "")),
        "column 2, column 3 could each be the text",
    );
}

#[test]
fn a_fault_is_refused_with_its_line() {
    assert_refused(
        read(&file("text,label\n", "{t},{l}\n", "")),
        "f:3: has 3 columns where other rows have 2",
    );
    assert_refused(
        read(&file("id,text\n", "1,\"{t}\"\n", "")),
        "has no column of labels",
    );
    assert_refused(
        read("{\"text\": \"a b\", \"label\": 1}\n{\"label\": 0}\n"),
        "f:2: the field `text` is missing",
    );
    assert_refused(
        read("{\"text\": \"a b\", \"label\": 1}\n{\"text\": \n"),
        "f:2: is not a JSON record",
    );
    assert_refused(read("\n\n"), "is empty");
    assert_refused(read("text,label\n"), "has no rows");
    let mut options = ReadOptions::default();
    options.selection.label_column = Some("lable".parse().unwrap());
    assert_refused(
        read_as(
            &file("text,label\n", "\"{t}\",{l}\n", ""),
            &options,
            &Wanted::default(),
        ),
        "did you mean `label`?",
    );
}

#[test]
fn sentences_with_no_labels_are_not_learnt_by_their_first_words() {
    let prose =
        "The cat sat on the mat.\nThe dog did not.\nIt was warm.\nIt was late.\n".repeat(10);
    assert_refused(read(&prose), "has no column of labels");
}

#[test]
fn inputs_are_whole_lines_unless_they_clearly_have_labels_or_columns() {
    let wanted = Wanted {
        need: Need::Inputs,
        ..read(&file("", "{l} {t}\n", "")).unwrap().wanted_of_others()
    };
    let texts = |content: &str| {
        let set = read_as(content, &ReadOptions::default(), &wanted).unwrap();
        Vec::from_iter(
            set.examples
                .into_iter()
                .map(|example| example.texts.concat()),
        )
    };
    assert_eq!(
        texts("card lost, help\n\n[urgent] yes, now\n"),
        ["card lost, help", "", "[urgent] yes, now"]
    );
    for (start, row) in [
        ("", "{t}\n"),
        ("", "{l} {t}\n"),
        ("", "\"{t}\",{l}\n"),
        ("id,text\n", "3,\"{t}\"\n"),
    ] {
        assert_eq!(
            texts(&file(start, row, "")),
            ROWS.map(|(text, _)| text),
            "{row}"
        );
    }
}

fn answers(predicted: &str) -> Result<Vec<String>> {
    let gold = read(&file("text,label\n", "\"{t}\",{l}\n", ""))?;
    let predicted = read_answers(
        Lines::from_bytes("p", predicted)?,
        &ReadOptions::default(),
        &gold,
    )?;
    Ok(align(&gold, &predicted)?
        .iter()
        .map(|labels| labels.join("|"))
        .collect())
}

#[test]
fn predictions_are_read_in_any_layout() {
    for (start, row) in [
        ("", "{l}\n"),
        ("prediction\n", "{l}\n"),
        ("", "__label__{l} 0.93\n"),
        ("", "{l}\t0.93\n"),
        ("", "{\"label\": \"{l}\"}\n"),
        ("text,label,pred\n", "\"{t}\",other,{l}\n"),
        (
            "",
            "{\"text\": \"{t}\", \"gold_label\": \"other\", \"label\": \"{l}\", \"score\": 1}\n",
        ),
    ] {
        assert_eq!(
            answers(&file(start, row, "")).unwrap(),
            ROWS.map(|(_, label)| label),
            "{row}"
        );
    }
    assert_eq!(
        answers("card\nnone\nother\ncard\n").unwrap(),
        ["card", "", "other", "card"]
    );
}

#[test]
fn predictions_that_do_not_line_up_are_refused_at_the_first_such_line() {
    assert_refused(
        answers("card\ncard\ncard\n"),
        "p:4: has no prediction for f:5",
    );
    assert_refused(
        answers(&"card\n".repeat(6)),
        "p:5: goes on after the 4 rows",
    );
    assert_refused(
        answers("card\twhere is my card ?\ncard\tA new card please\n"),
        "p:2: has `A new card please` where f:3 has `Send money, now`",
    );
    assert_refused(answers("0\n1\n0\n1\n"), "none of its labels");
}

#[test]
fn the_likeliest_of_several_labels_is_not_taken_for_the_gold_one() {
    let output = "{\"tags\": [\"a\", \"b\"], \"label\": \"c\", \"score\": 0.9, \"labels\": [\"c\", \"a\"]}\n";
    let [gold, predicted] = read_both(
        Lines::from_bytes("f", output).unwrap(),
        &ReadOptions::default(),
    )
    .unwrap();
    assert_eq!(gold.examples[0].labels, ["a", "b"]);
    assert_eq!(predicted.examples[0].labels, ["a", "c"]);
}

fn evaluate(rows: &[(&str, &str)], none_label: Option<&str>) -> Evaluation {
    let labels = |text: &str| Vec::from_iter(text.chars().map(String::from));
    let rows: Vec<_> = rows
        .iter()
        .map(|(gold, predicted)| (labels(gold), labels(predicted)))
        .collect();
    Evaluation::of(
        rows.iter()
            .map(|(gold, predicted)| (&gold[..], &predicted[..])),
        none_label,
    )
}

#[test]
fn scores_are_those_worked_out_by_hand() {
    let rows = [("a", "a"), ("a", "a"), ("a", "b"), ("b", "b"), ("c", "")];
    let scores = evaluate(&rows, None);
    assert_eq!(
        (scores.accuracy, scores.majority_accuracy, scores.unanswered),
        (60.0, 60.0, 1)
    );
    // F1 is 4/5 for a, 2/3 for b and 0 for c. Always answering a has 3/4 for a alone.
    assert!((scores.macro_f1 - (80.0 + 200.0 / 3.0) / 3.0).abs() < 1e-9);
    assert_eq!(scores.majority_macro_f1, 25.0);
    assert_eq!(
        (scores.classes["b"].precision, scores.classes["b"].recall),
        (50.0, 100.0)
    );
    let confusions = scores
        .confusions
        .iter()
        .map(|confusion| (&*confusion.gold, &*confusion.predicted));
    assert!(confusions.eq([("a", "b"), ("c", "none")]));
    assert_eq!(evaluate(&rows, Some("c")).accuracy, 80.0);

    let several = evaluate(&[("ab", "a"), ("b", "bc"), ("", "")], None);
    assert_eq!(
        (several.accuracy, several.micro_f1),
        (100.0 / 3.0, 200.0 / 3.0)
    );
}
