//! Sources, and the options that filter and mark what is read.

use std::fs;

use super::*;

#[test]
fn one_endless_line_loses_no_token_or_phrase() {
    let (text, stats) = read_as(Format::Auto, &"x [[p q]] ".repeat(200_000));
    assert_eq!(
        (stats.documents, stats.tokens, stats.phrases),
        (1, 600_000, 200_000)
    );
    assert!(text.lines().all(|line| line.split(' ').count() <= 10_000));
}

#[test]
fn repeats_and_evaluation_text_are_dropped_and_counted() {
    let shared = "one two three four five six seven eight nine ten eleven twelve-thirteen";
    let mut options = ReadOptions {
        drop_repeats: true,
        ..Default::default()
    };
    options.exclude.add(
        "So ONE two three , four five six seven eight nine ten eleven twelve - thirteen".split(' '),
    );
    let twelve = shared.trim_end_matches("-thirteen");
    let sources = [
        format!("'''Gone'''\n\n{shared}"),
        format!("kept\n{shared}\nkept\n{twelve}"),
    ]
    .map(|text| Source::bytes("t", text));
    let (text, stats) = read_with(&sources, &options);
    assert_eq!(text, format!("kept\n{twelve}"));
    assert_eq!((stats.overlapping, stats.repeated_paragraphs), (2, 1));
}

#[test]
fn folders_and_archives_give_a_document_a_file() {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [("b", "two"), ("a", "one"), (".DS_Store", "\0")] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let mut archive = tar::Builder::new(Vec::new());
    for name in ["a", ".DS_Store", "b"] {
        archive
            .append_path_with_name(folder.path().join(name), name)
            .unwrap();
    }
    for source in [
        Source::Path(folder.path().into()),
        Source::bytes("t.tar", archive.into_inner().unwrap()),
    ] {
        let (text, stats) = read_with(&[source], &Default::default());
        assert_eq!((text.as_str(), stats.documents), ("one\ntwo", 2));
    }
}

#[test]
fn a_sources_own_format_holds_unless_another_is_asked_for() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("stub"), "[[Red Fox]] runs.\nA Red Fox").unwrap();
    let sources = [
        Source::Formatted(folder.path().into(), Format::Wikitext),
        Source::bytes("t", "a\nb"),
    ];
    assert_eq!(
        read_with(&sources, &ReadOptions::default()).0,
        "[[Red Fox]] runs . A Red Fox\na\nb"
    );
    let as_text = ReadOptions {
        format: Format::Text,
        ..Default::default()
    };
    assert_eq!(
        read_with(&sources, &as_text).0,
        "[[Red Fox]] runs .\nA Red Fox\na\nb"
    );
}

#[test]
fn links_and_the_title_are_carried_to_later_mentions_in_their_own_article() {
    let articles = [
        "Red Fox hunts.\n\n'''Barn Owl''' meets a [[Red Fox]].\n\nA Red Fox , a red fox , a Barn Owl",
        "{{x}}Red Fox",
    ];
    let (text, _) = read_with(
        &articles.map(|text| Source::bytes("t", text)),
        &ReadOptions {
            carry: true,
            ..Default::default()
        },
    );
    assert_eq!(
        text,
        "Red Fox hunts .\n[[Barn Owl]] meets a [[Red Fox]] .\nA [[Red Fox]] , a red fox , a [[Barn Owl]]\nRed Fox"
    );
}
