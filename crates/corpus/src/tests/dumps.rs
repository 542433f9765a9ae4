//! MediaWiki dumps, whole and cut short.

use super::*;

#[test]
fn a_dump_gives_its_articles_and_a_cut_one_is_refused() {
    let page = |fields: &str, text: &str| {
        format!("<page><title>T</title>{fields}<revision><text>{text}</text></revision></page>")
    };
    let pages = [
        page(
            "<ns>0</ns>",
            "[[kategorie:Eulen]]Eulen &amp;amp; [[Rote F&#252;chse]]&lt;ref&gt;x&lt;/ref&gt;",
        ),
        page("<ns>0</ns><redirect title='T' />", "#WEITERLEITUNG [[T]]"),
        page("<ns>1</ns>", "Talk"),
    ];
    let dump = format!(
        "<mediawiki><namespace key='14'>Kategorie</namespace>{}</mediawiki>",
        pages.concat()
    );
    let (text, stats) = read_as(Format::Auto, &dump);
    assert_eq!(
        (text.as_str(), stats.documents),
        ("Eulen & [[Rote Füchse]]", 1)
    );
    for (cut, pages) in [
        (&dump[..dump.len() - 12], 3),
        (&dump[..dump.len() - 3], 3),
        ("<mediawiki><page><text>Owls f", 0),
    ] {
        let error = encoded(cut, Spelling::default()).err().unwrap().to_string();
        assert!(
            error.starts_with(&format!(
                "t: the dump is truncated or damaged after {pages} pages"
            )),
            "{error}"
        );
    }
}

#[test]
fn a_dump_cut_at_any_byte_gives_its_whole_pages_when_that_is_allowed() {
    let page = |word: &str| {
        format!("<page><ns>0</ns><revision><text a='b'>{word} &amp; é</text></revision></page>")
    };
    let dump = format!("<mediawiki>{}{}</mediawiki>", page("one"), page("two"));
    let options = ReadOptions {
        allow_truncated: true,
        ..Default::default()
    };
    for length in "<mediawiki>".len()..dump.len() {
        let cut = &dump.as_bytes()[..length];
        let whole_pages = String::from_utf8_lossy(cut).matches("</page>").count();
        let (text, _) = read_with(&[Source::bytes("t", cut)], &options);
        assert_eq!(
            text,
            ["one & é", "two & é"][..whole_pages].join("\n"),
            "{length}"
        );
    }
}

#[test]
fn a_page_over_the_limit_is_named_and_is_no_truncation() {
    let dump = format!(
        "<mediawiki><page><title>Big</title><revision><text>{}</text>",
        "a".repeat(65 << 20)
    );
    let options = ReadOptions {
        allow_truncated: true,
        ..Default::default()
    };
    let error = read(
        &[Source::bytes("t", dump)],
        &options,
        &|_, _| Ok(()),
        |_| Ok(()),
    )
    .unwrap_err()
    .to_string();
    assert!(
        error.starts_with("t: the page `Big` is over the limit of 64 MiB"),
        "{error}"
    );
    assert!(!error.contains("download"), "{error}");
}
