use phrasemark_io::{Lines, Result};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

pub fn dataset(text: &str) -> Result<Dataset> {
    Dataset::read(Lines::from_bytes("f", text)?)
}

fn counts(text: &str) -> (u64, u64, u64) {
    let total = Evaluation::read(Lines::from_bytes("f", text).unwrap(), &Default::default())
        .unwrap()
        .score
        .total();
    (total.gold, total.found, total.correct)
}

fn edges(text: &str) -> Vec<(usize, usize)> {
    dataset(text).unwrap().sentences[0]
        .spans
        .iter()
        .map(|span| (span.start, span.end))
        .collect()
}

#[test]
fn document_markers_are_not_sentences_wherever_they_stand() {
    for text in [
        "-DOCSTART- O\n\nOslo B-LOC\n\n-DOCSTART- O\n\nx O\n",
        "Oslo B-LOC\n\n-DOCSTART- O\n\nx O\n\n-DOCSTART- O\n",
    ] {
        let set = dataset(text).unwrap();
        assert_eq!(
            (set.documents(), set.sentences.len(), set.tokens().count()),
            (2, 2, 2)
        );
    }
}

#[test]
fn a_hash_is_a_token() {
    let set = dataset("#oslo B-LOC\n# O\n3 O\n").unwrap();
    assert_eq!((set.tokens().count(), set.entities().count()), (3, 1));
}

#[test]
fn files_as_people_save_them_read_the_same() {
    let read = |text: &str| {
        dataset(text)
            .unwrap()
            .sentences
            .into_iter()
            .map(|s| (s.tokens, s.spans))
            .collect::<Vec<_>>()
    };
    for text in [
        "\u{feff}x\tB-PER\r\n\t\r\n\r\n\u{feff}y\tO",
        "word tag\nx b-per\n\ny o\n",
        "\n x  NN  U-PER \n\ny NN O\n",
    ] {
        assert_eq!(read(text), read("x B-PER\n\ny O\n"), "{text:?}");
    }
    assert_eq!(read("x\tO\nNew York\tB-LOC")[0].0, ["x", "New York"]);
}

#[test]
fn columns_that_only_entities_have_are_not_read_as_tags() {
    let set = dataset("1\tAda\tB-PER\t-\tsam\n2\tleft\tO\n3\tfor\tO\n4\tit\tO\n").unwrap();
    assert_eq!(
        set.sentences[0].spans,
        [Span {
            start: 0,
            end: 1,
            kind: "PER".into()
        }]
    );
}

#[test]
fn malformed_lines_are_named() {
    for (text, message) in [
        ("x O\ny\n", "f:2: `y` is not a token and a tag"),
        (
            "x NN O\nz NN O\ny NN\n",
            "f:3: `y NN` is not a token and a tag: other rows have 3 columns",
        ),
        ("x B-PER\ny PER\n", "f:2: `PER` is not a tag"),
        ("x B-\n", "f:1: `B-` is not a tag"),
        ("x O\n#sent_id\nx O\n", "--comments"),
        ("\n", "holds no tokens"),
    ] {
        let error = dataset(text).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn every_scheme_gives_the_same_spans() {
    for (text, scheme) in [
        ("x I-X\ny B-X\nz I-X\n", Scheme::Iob1),
        ("x B-X\ny B-X\nz I-X\n", Scheme::Iob2),
        ("x S-X\ny B-X\nz E-X\n", Scheme::Bioes),
        ("x U-X\ny B-X\nz L-X\n", Scheme::Bilou),
    ] {
        assert_eq!(
            (edges(text), dataset(text).unwrap().scheme),
            (vec![(0, 1), (1, 3)], scheme)
        );
    }
}

#[test]
fn spans_are_counted_as_conlleval_counts_them() {
    assert_eq!(counts("x I-X I-X\ny O O\nz I-Y O\n"), (2, 1, 1));
    assert_eq!(counts("x O O\ny B-X I-X\nz I-X I-X\n"), (1, 1, 1));
    assert_eq!(counts("x B-X B-X\r\n\r\ny O O\r\n"), (1, 1, 1));
    assert_eq!(counts("x B-X B-X\ny I-X I-Y\n\nz I-X I-X\n"), (2, 3, 1));
}

#[test]
fn the_report_has_conllevals_layout() {
    let report = Evaluation::read(
        Lines::from_bytes("f", "x B-X B-X\n\ny B-Y O\n").unwrap(),
        &Default::default(),
    )
    .unwrap()
    .to_string();
    let expected = [
        "processed 2 tokens with 2 phrases; found: 1 phrases; correct: 1.",
        "accuracy:  50.00%; precision: 100.00%; recall:  50.00%; FB1:  66.67",
        "                X: precision: 100.00%; recall: 100.00%; FB1: 100.00  1",
        "                Y: precision:   0.00%; recall:   0.00%; FB1:   0.00  0",
    ];
    assert!(report.lines().eq(expected), "{report}");
}

#[test]
fn files_that_drift_apart_are_not_scored() {
    let score = |predicted: &str| {
        Evaluation::read_apart(
            Lines::from_bytes("g", "x B-X\ny O\n\nz O")?,
            Lines::from_bytes("p", predicted)?,
            &Default::default(),
        )
    };
    assert_eq!(
        score("x I-X\ny O\n\nz O").unwrap().score.total().f1(),
        100.0
    );
    assert!(
        score("x B-X\nw O\n\nz O")
            .unwrap_err()
            .to_string()
            .starts_with("p:2: has `w` where g:2 has `y`")
    );
    assert!(
        score("x B-X\ny O")
            .unwrap_err()
            .to_string()
            .contains("no more tokens")
    );
}

#[test]
fn the_name_list_takes_the_longest_name_with_one_type() {
    let training = dataset("a B-X\nb I-X\n\na B-Y\n\nc B-X\n\nc B-Y").unwrap();
    let found = NameList::new(&training).tag(&["c", "a", "b", "a"].map(String::from));
    assert_eq!(
        found,
        [
            Span {
                start: 1,
                end: 3,
                kind: "X".into()
            },
            Span {
                start: 3,
                end: 4,
                kind: "Y".into()
            }
        ]
    );
}

/// `bench/seqeval_cases.py` wrote the cases, each with seqeval's counts in its two modes.
#[test]
fn counts_equal_seqevals_on_random_tags_in_both_modes() {
    let mut cases = Lines::from_bytes("cases", include_bytes!("seqeval.txt.gz")).unwrap();
    let mut seen = 0;
    while let Some(line) = cases.read().unwrap() {
        let [scheme, gold, predicted, loose, strict] =
            line.text.split('\t').collect::<Vec<_>>()[..]
        else {
            panic!()
        };
        let rows: String = gold
            .split(' ')
            .zip(predicted.split(' '))
            .map(|(a, b)| format!("w {a} {b}\n"))
            .collect();
        for (mode, expected) in [(Mode::Conlleval, loose), (Mode::Strict, strict)] {
            let options = ScoreOptions {
                mode,
                scheme: scheme.parse().ok(),
                ..Default::default()
            };
            let Counts {
                gold,
                found,
                correct,
            } = Evaluation::read(Lines::from_bytes("f", &rows).unwrap(), &options)
                .unwrap()
                .score
                .total();
            assert_eq!(
                format!("{gold} {found} {correct}"),
                expected,
                "{mode:?}: {}",
                line.text
            );
        }
        seen += 1;
    }
    assert_eq!(seen, 4000);
}

#[test]
fn a_development_set_takes_whole_documents_and_loses_no_sentence() {
    let text: String = (0..60)
        .map(|n| format!("-DOCSTART- O\n\nw{n} B-X\n\nw{n} O\n\n"))
        .collect();
    let [rest, dev] = dataset(&text).unwrap().split_dev().unwrap();
    assert_eq!(
        (rest.sentences.len(), dev.sentences.len(), dev.documents()),
        (108, 12, 6)
    );
    assert!(
        dev.tokens()
            .all(|token| rest.tokens().all(|other| other != token))
    );
    assert!(
        dataset("x B-X")
            .unwrap()
            .split_dev()
            .unwrap_err()
            .to_string()
            .contains("too few entities")
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn spans_survive_every_scheme_and_layout(
        texts in prop::collection::vec("O|[BIES]-[XY]", 1..12),
        gap in " |\t|  | NN ",
        end in "\n|\r\n| \n",
    ) {
        let parsed: Vec<_> = texts.iter().map(|text| tags::Tag::parse(text).unwrap()).collect();
        let spans = tags::spans(&parsed);
        for scheme in Scheme::ALL {
            let mut rows = String::new();
            for tag in scheme.tags(&spans, texts.len()) {
                rows += &format!("é{gap}{tag}{end}");
            }
            prop_assert_eq!(&dataset(&rows).unwrap().sentences[0].spans, &spans);
        }
    }
}

fn sentence_lengths(text: &str) -> Vec<usize> {
    let sentences = dataset(text).unwrap().sentences;
    sentences.iter().map(|own| own.tokens.len()).collect()
}

#[test]
fn an_empty_row_ends_no_sentence_where_ids_do() {
    for text in [
        "sentence_id,word,tag\n1,Ada,B-PER\n,,\n1,Byron,I-PER\n \n1,left,O\n2,Oslo,B-LOC\n",
        "Sentence #,Word,Tag\nSentence: 1,Ada,B-PER\n\n,Byron,I-PER\n,left,O\nSentence: 2,Oslo,B-LOC\n",
        "7\tAda\tB-PER\n\n7\tByron\tI-PER\n7\tleft\tO\n8\tOslo\tB-LOC\n",
        "Ada\t7\tB-PER\n\nByron\t7\tI-PER\nleft\t7\tO\nOslo\t8\tB-LOC\n",
    ] {
        assert_eq!(sentence_lengths(text), [3, 1], "{text:?}");
    }
}

#[test]
fn blank_rows_separate_the_sentences_of_one_document_id() {
    let text = "d1 Ada B-PER\nd1 left O\n\nd1 Go O\n\nd1 Stop O\nd2 Oslo B-LOC\n";
    assert_eq!(sentence_lengths(text), [2, 1, 1, 1]);
}

#[test]
fn ids_are_not_taken_for_missing_tokens() {
    let error = dataset("sentence_id,tag\n1,B-PER\n1,O\n2,B-LOC\n2,O\n").unwrap_err();
    assert!(error.to_string().contains("no column of tokens"), "{error}");
}

#[test]
fn a_title_above_a_list_of_records_is_named() {
    for text in [
        "Export\n[{\"text\": \"Ada\", \"label\": []}]\n",
        "Export\n\n[\n  {\n    \"text\": \"Ada\",\n    \"label\": []\n  }\n]\n",
    ] {
        let error = dataset(text).unwrap_err().to_string();
        assert!(error.contains("f:1: `Export` is not a JSON"), "{error}");
    }
}
