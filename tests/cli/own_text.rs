//! Anyone's text: every markup, however it is packed or saved.

use crate::sandbox::{Sandbox, bzip, values, zip};

const TOKENS: &str = "See [[red fox]] run , café .\nOwls fly .\n";
const DUMP: &str = "<mediawiki><siteinfo><namespace key=\"6\">Datei</namespace></siteinfo>\n<page><title>A</title><ns>0</ns>\
    <revision><text>[[Datei:f|mini|Ein [[Fuchs]]]]See [[Vulpes|red fox]] run, café.\n\nOwls fly.</text></revision></page>\n</mediawiki>\n";
const MARKUPS: [&str; 7] = [
    "See [[red fox]] run, café.\nOwls fly.\n",
    "See [[Vulpes|red fox]] ''run'', café.{{fact}}\n\nOwls fly.\n",
    "<html><script>a<b</script><nav>Home</nav>\n<p>See <a href=x>red <b>fox</b></a> run, café&#46;<p>Owls fly.</html>\n",
    "See [red fox](fox.md) *run*, café.\n\n```\ncode\n```\n\nOwls fly.\n",
    "{\"id\": 1, \"text\": \"See [[red fox]] run, café.\"}\n\n{\"Text\": \"Owls fly.\"}\n",
    "See O\nred B-X\nfox I-X\nrun O\n, O\ncafé O\n. O\n\nOwls B-X\nfly B-X\n. O\n",
    DUMP,
];

#[test]
fn every_markup_gives_the_same_tokens_however_it_was_saved() {
    let sandbox = Sandbox::new();
    for text in MARKUPS {
        let (front, back) = text.split_at(10);
        for (how, bytes) in [
            ("clean", text.into()),
            ("CRLF", text.replace('\n', "\r\n").into()),
            ("no last newline", text.trim_end().into()),
            ("BOM", format!("\u{feff}{text}").into()),
            (
                "UTF-16",
                format!("\u{feff}{text}")
                    .encode_utf16()
                    .flat_map(u16::to_le_bytes)
                    .collect(),
            ),
            ("Latin-1", text.chars().map(|c| c as u8).collect()),
            ("two streams", [bzip(front), bzip(back)].concat()),
            ("zip", zip(&[("__MACOSX/a", b"\0"), ("a", text.as_bytes())])),
        ] {
            if (how, text) == ("Latin-1", DUMP) {
                sandbox
                    .write("dump", bytes)
                    .fails(1, "corpus text dump", "is not UTF-8");
            } else {
                assert_eq!(
                    sandbox.piped("corpus text -", bytes),
                    TOKENS,
                    "{how}: {text}"
                );
            }
        }
    }
}

#[test]
fn a_cut_dump_is_refused_and_leaves_no_output() {
    let (sandbox, packed) = (Sandbox::new(), bzip(DUMP));
    sandbox.write("cut.bz2", &packed[..packed.len() - 10]);
    sandbox.fails(
        1,
        "train cut.bz2 -o v --min-count 1",
        "cut.bz2: the dump is truncated or damaged after 1 pages",
    );
    assert_eq!(sandbox.list(""), ["cut.bz2"]);
}

#[test]
fn json_lines_name_their_faults_and_take_a_field() {
    let sandbox = Sandbox::new();
    sandbox
        .write("a", "{\"doc\": {\"words\": [\"x\", \"y\"]}}\n")
        .write("b", "{\"text\": \"x\"}\n{\"text\": \n");
    sandbox.fails(
        1,
        "corpus text a",
        "a:1: has no text under `text`; its fields are [`doc`]",
    );
    assert_eq!(sandbox.ok("corpus text a --text-field doc.words"), "x y\n");
    sandbox.fails(1, "corpus text b", "b:2: is not one whole JSON value");
    sandbox
        .write("titled", "// exported\n{\"text\": \"x\"}")
        .fails(1, "corpus text titled", "titled:1: is not one whole JSON");
    sandbox
        .write("c", "[{\"text\": \"x\"}]")
        .fails(1, "corpus text c", "is one JSON list");
}

#[test]
fn a_list_marks_the_longest_phrase_and_leaves_links_alone() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "list",
        "\u{feff}new york\r\n\r\nNew_York_Times,12\r\nWhite House\r\n",
    );
    let marked = sandbox.piped(
        "corpus text - --phrases list",
        "The New York Times , NEW YORK , a white house , [[old New]] York",
    );
    assert_eq!(
        marked,
        "The [[New York Times]] , [[NEW YORK]] , a white house , [[old New]] York\n"
    );
    sandbox.write("words", "one\ntwo\n").fails(
        1,
        "corpus text list --phrases words",
        "holds no phrase",
    );
}

#[test]
fn no_member_of_an_archive_is_written_anywhere() {
    let sandbox = Sandbox::new();
    sandbox
        .write(
            "in/a.zip",
            zip(&[("../escaped", b"x y"), ("sub/b", b"x y")]),
        )
        .ok("corpus encode in -o out");
    assert_eq!(
        [sandbox.list(".."), sandbox.list(""), sandbox.list("in")].concat(),
        ["work", "in", "out", "a.zip"]
    );
    assert_eq!(sandbox.json("corpus stats out")["tokens"], 4);
}

#[test]
fn the_papers_question_is_answered_on_a_users_text_and_labels() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "text",
        include_str!("../../datasets/sample/corpus.txt")
            .replace("[[", "")
            .replace("]]", ""),
    );
    sandbox
        .write("list", "New York\nCape Town\n")
        .write("mine", include_str!("../../datasets/sample/ner-test.conll"));
    let sets = "--ner-train data:sample/ner-train.conll --ner-test mine";
    let results = sandbox.json(&format!(
        "reproduce --profile sample --only ner --corpus text --phrases list {sets} --out run"
    ));
    assert!(results["details"]["corpora"][0]["phrases_by_length"][0].as_u64() > Some(0));
    assert_eq!(
        values(&results, ["ner", "mine", "sphrase-r", "f1"]).len(),
        10
    );
    assert!(
        sandbox
            .text("run/README.md")
            .contains("SPhrase (R) beats word2vec at NER on mine")
    );
}

#[test]
fn json_lines_with_spans_keep_their_tokens() {
    let sandbox = Sandbox::new();
    let long = "x".repeat(201);
    let record = serde_json::json!({ "tokens": ["didn't", long, "New", "York", "a_b", "c"], "phrase_spans": [[4, 6], [2, 4]] });
    sandbox.write(
        "t.jsonl",
        format!("{record}\n{{\"tokens\": [\"didn't\"]}}\n"),
    );
    assert_eq!(
        sandbox.ok("corpus text t.jsonl"),
        "didn't [[New York]] [[a_b c]]\ndid n't\n"
    );
    sandbox.write(
        "t.jsonl",
        format!("{record}\n{{\"tokens\": [\"a\"], \"phrase_spans\": [[0, 2]]}}\n"),
    );
    sandbox.fails(1, "corpus text t.jsonl", "t.jsonl:2: the span [0, 2]");
}
