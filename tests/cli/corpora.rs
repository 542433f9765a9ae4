//! Corpora as other tools write them, and the odd corners of each format.

use crate::sandbox::{Sandbox, bzip};

/// What `corpus text` prints for a file of this name and content.
fn text_of(name: &str, content: &str) -> String {
    Sandbox::new()
        .write(name, content)
        .ok(&format!("corpus text {name}"))
}

#[test]
fn markdown_has_front_matter_only_at_its_start() {
    for (source, expected) in [
        (
            "One.\n\n---\nTwo.\n\nThree.\n\n---\n\nFour.\n",
            "One .\nTwo .\nThree .\nFour .\n",
        ),
        ("One.\n\n---\nNote: two.\n\n---\n", "One .\nNote : two .\n"),
        (
            "---\nOne.\n\nTwo.\n\n---\nThree.\n",
            "One .\nTwo .\nThree .\n",
        ),
        (
            "---\ntitle: Owls\ntags:\n  - birds\n---\nOne.\n\n---\nTwo.\n\n---\n",
            "One .\nTwo .\n",
        ),
        (
            "\u{feff}---\r\n# a comment\r\ntitle: Owls\r\n...\r\nOne.\r\n",
            "One .\n",
        ),
        ("+++\ntitle = \"Owls\"\n+++\nOne.\n", "One .\n"),
        ("---\nNote: never closed.\n", "Note : never closed .\n"),
    ] {
        assert_eq!(text_of("page.md", source), expected, "{source}");
    }
}

#[test]
fn wikiextractors_output_gives_articles_with_links_as_phrases() {
    let element =
        |body: &str| format!("<doc id=\"1\" url=\"u\" title=\"Owl\">\nOwl\n\n{body}\n</doc>\n");
    let record = |body: &str| {
        format!(
            "{}\n",
            serde_json::json!({ "id": "1", "revid": "2", "url": "u", "title": "Owl", "text": body })
        )
    };
    let linked = "Owls live in <a href=\"NY\">New York</a>.";
    let escaped = "Owls live in &lt;a href=\"New%20York\"&gt;New York&lt;/a&gt;.";
    let marked = "Owls live in [[New York]] .\n";
    for (article, expected) in [
        (
            element("Owls live in New York."),
            "Owls live in New York .\n",
        ),
        (element(linked), marked),
        (element(escaped), marked),
        (element(linked).replace('\n', "\r\n"), marked),
        (record(linked), marked),
        (record(escaped), marked),
        (record(&format!("Owl\n\n{linked}")), marked),
        (
            element("AT&amp;T: a&lt;b and c&gt;d"),
            "AT&T : a < b and c > d\n",
        ),
        (
            element("<h2>Life</h2>\n<ul>\n<li><b>O</b>wls</li>\n</ul>"),
            "Owls\n",
        ),
        (element("Section::::Life.\nBULLET::::- Owls"), "Owls\n"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("wiki_00", article.repeat(2));
        assert_eq!(
            sandbox.ok("corpus text wiki_00"),
            expected.repeat(2),
            "{article}"
        );
        assert_eq!(
            sandbox.json("corpus stats wiki_00")["documents"],
            2,
            "{article}"
        );
    }
}

#[test]
fn wikiextractors_links_and_titles_are_carried_within_their_own_article() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "wiki_00",
        "<doc id=\"1\" url=\"u\" title=\"Barn Owl (bird)\">\nBarn Owl (bird)\n\nA Barn Owl in <a href=\"x\">New York</a>\n\
         New York\n</doc>\n<doc id=\"2\" url=\"u\" title=\"\"Al\" Fox\">\n\"Al\" Fox\n\nA Barn Owl in New York\n</doc>\n",
    );
    let (text, warnings) = sandbox.exits(0, "corpus text wiki_00 --boundaries carried");
    assert_eq!(
        text,
        "A [[Barn Owl]] in [[New York]]\n[[New York]]\nA Barn Owl in New York\n"
    );
    assert!(!warnings.contains("warning"), "{warnings}");
}

#[test]
fn a_dump_gives_only_the_newest_wikitext_of_articles() {
    let revision = |fields: &str| format!("<revision>{fields}</revision>");
    let dated = |year: u32, text: &str| {
        revision(&format!(
            "<timestamp>{year}-01-01T00:00:00Z</timestamp><text>{text}</text>"
        ))
    };
    let article = |revisions: &str| format!("<page><title>A</title><ns>0</ns>{revisions}</page>");
    let old_page = |title: &str, text: &str| {
        format!("<page><title>{title}</title>{}</page>", dated(2006, text))
    };
    let slot = "<content><role>extra</role><model>json</model><text>slot</text></content>";
    for (page, expected) in [
        (
            article(&(revision("<text>old</text>") + &revision("<text bytes=\"0\"/>"))),
            "",
        ),
        (
            article(&(revision("<text>old</text>") + &revision("<text deleted=\"deleted\"/>"))),
            "",
        ),
        (
            article(&(dated(2001, "old") + &dated(2002, "new"))),
            "new\n",
        ),
        (
            article(&(dated(2002, "new") + &dated(2001, "old"))),
            "new\n",
        ),
        (
            article(&revision(&format!(
                "<model>wikitext</model><text>main</text>{slot}"
            ))),
            "main\n",
        ),
        (
            article(&revision("<model>json</model><text>{\"a\": \"b\"}</text>")),
            "",
        ),
        (
            article(&revision(
                "<model>wikibase-item</model><text>{\"a\": \"b\"}</text>",
            )),
            "",
        ),
        (old_page("Wikipedia:About", "project"), ""),
        (old_page("User talk:Ada", "talk"), ""),
        (old_page("Eule", "#WEITERLEITUNG [[Eulen]]"), ""),
        (old_page("Alien: Resurrection", "film"), "film\n"),
    ] {
        let namespaces = "<namespaces><namespace key=\"0\"/><namespace key=\"4\">Wikipedia</namespace></namespaces>";
        let dump = format!(
            "<mediawiki><siteinfo>{namespaces}</siteinfo>{page}{}</mediawiki>",
            old_page("Z", "last")
        );
        assert_eq!(
            text_of("dump.xml", &dump),
            format!("{expected}last\n"),
            "{page}"
        );
    }
}

#[test]
fn a_stub_dump_is_called_one() {
    let dump = "<mediawiki><page><ns>0</ns><revision><text id=\"5\" bytes=\"80\"/></revision></page></mediawiki>";
    Sandbox::new()
        .write("stub.xml", dump)
        .fails(1, "corpus stats stub.xml", "as in a stub dump");
}

#[test]
fn a_dump_that_was_cut_on_purpose_keeps_its_whole_pages_with_a_flag() {
    let page =
        "<page><title>A</title><ns>0</ns><revision><text>Owls fly.</text></revision></page>\n";
    let cut = format!("<mediawiki>\n{page}<page><title>B</title><ns>0</ns><revision><text>Foxes r");
    let second_stream = bzip(page);
    let sandbox = Sandbox::new();
    for bytes in [
        cut.clone().into_bytes(),
        format!("{cut}\n</mediawiki>\n").into_bytes(),
        page.into(),
        [
            bzip(&cut),
            second_stream[..second_stream.len() / 2].to_vec(),
        ]
        .concat(),
    ] {
        sandbox.write("cut", bytes);
        sandbox.fails(
            1,
            "corpus stats cut",
            "if it was cut on purpose, pass --allow-truncated",
        );
        let (text, warnings) = sandbox.exits(0, "corpus text cut --allow-truncated");
        assert_eq!(text, "Owls fly .\n");
        assert!(
            warnings.contains("truncated after 1 pages, which are kept"),
            "{warnings}"
        );
    }
    sandbox.write(
        "damaged",
        format!("<mediawiki>{page}<page></text>{page}</mediawiki>"),
    );
    sandbox.fails(
        1,
        "corpus stats damaged --allow-truncated",
        "the dump is damaged after 1 pages",
    );
}

#[test]
fn one_warning_names_the_files_that_lose_most_of_their_text() {
    let sandbox = Sandbox::new();
    let story = "Owls fly by night and sleep by day.";
    sandbox.write(
        "site/a.html",
        format!("<html><script>{story}{story}</script><pre>x</pre><p>{story}</html>"),
    );
    assert!(!sandbox.exits(0, "corpus text site").1.contains("warning"));
    sandbox.write("site/b.html", format!("<html><pre>{story}</pre></html>"));
    sandbox.fails(
        1,
        "corpus stats site/b.html",
        "b.html: most of its text (100%) is dropped, as it stands in <pre>",
    );
    sandbox.write("site/c.html", format!("<html><title>Owls<p>{story}</html>"));
    sandbox.write("site/d.md", format!("Code:\n\n```\n{story}\n```\n"));
    let (_, warnings) = sandbox.exits(0, "corpus text site");
    assert_eq!(warnings.matches("warning").count(), 1, "{warnings}");
    assert!(
        warnings.contains("b.html") && warnings.contains("2 other files"),
        "{warnings}"
    );
}

#[test]
fn gigawords_tables_and_notes_are_dropped() {
    let document = |kind: &str, body: &str| {
        format!("<DOC id=\"x\" type=\"{kind}\" >\n<TEXT>\n{body}\n</TEXT>\n</DOC>\n")
    };
    let documents = [
        document(
            "other",
            "Oslo 12 4 cloudy\nRome 25 17 clear\nLima 21 16 rain",
        ),
        document("story", "<P>\nOwls\nfly.\n</P>"),
        document("advis", "EDITORS: call the desk."),
        document("multi", "Foxes\nrun.\n\nCats nap."),
    ];
    let (text, warnings) = Sandbox::new()
        .write("news", documents.concat())
        .exits(0, "corpus text news");
    assert_eq!(text, "Owls fly .\nFoxes run .\nCats nap .\n");
    assert!(
        warnings.contains("news: most of its text") && warnings.contains("`other`"),
        "{warnings}"
    );
}

#[test]
fn our_own_outputs_in_a_corpus_folder_are_not_read_as_text() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "pages/a.txt",
        "Owls fly by night.\nFoxes run by day.\n".repeat(20),
    );
    let clean = sandbox.ok("corpus text pages");
    sandbox.ok("corpus encode pages -o pages/encoded");
    for output in ["w.vec", "w.bin", "w.npy", "w.vec.gz"] {
        sandbox.ok(&format!(
            "train pages -o pages/{output} --dim 8 --epochs 1 --min-count 1"
        ));
    }
    let first = sandbox.read("pages/w.vec");
    sandbox.ok("train pages -o pages/w.vec --dim 8 --epochs 1 --min-count 1");
    assert_eq!(sandbox.read("pages/w.vec"), first);
    sandbox.write("pages/killed.checkpoint", b"PHRASEMARK\0V\x01\0\0\0");
    let (text, warnings) = sandbox.exits(0, "corpus text pages");
    assert_eq!(text, clean);
    assert!(
        warnings.contains("w.vec: left out of the corpus"),
        "{warnings}"
    );
}

#[test]
fn every_labelled_layout_is_a_corpus() {
    let conllu = |id, word, misc| format!("{id}\t{word}\t_\t_\t_\t_\t_\t_\t_\t{misc}\n");
    for content in [
        "# text = New York won\n1\tNew\tB-LOC\t-\t-\n2\tYork\tI-LOC\t-\t-\n3\twon\tO\t-\t-\n",
        "sentence_id,words,labels\n0,New,B-LOC\n0,York,I-LOC\n0,won,O\n",
        "B-LOC\tNew\nI-LOC\tYork\nO\twon\n",
        "New|B-LOC York|I-LOC won|O\n",
        r#"{"tokens":["New","York","won"],"ner_tags":["B-LOC","I-LOC","O"]}"#,
        r#"[{"text":"New York won","label":[[0,8,"LOC"]]}]"#,
        &[
            conllu("1", "New", "Entity=(e2-event(e1-place"),
            conllu("2", "York", "Entity=e1)"),
            conllu("2.1", "x", "_"),
            conllu("3", "won", "Entity=e2)"),
        ]
        .concat(),
    ] {
        assert_eq!(
            text_of("labels", content),
            "[[New York]] won\n",
            "{content}"
        );
    }
    assert_eq!(
        text_of("prose", "I have type O\nTake the I-95\n"),
        "I have type O\nTake the I-95\n"
    );
    assert_eq!(
        text_of(
            "classes",
            r#"{"text":"New York won","label":"sport","tags":["news"]}"#
        ),
        "New York won\n"
    );
}

#[test]
fn an_encoded_corpus_with_any_damage_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.ok("corpus encode data:sample/corpus.txt -o whole");
    let whole = sandbox.read("whole");
    let mut zeroed = whole.clone();
    zeroed[16..whole.len() / 2].fill(0);
    let flipped = |at: usize| [&whole[..at], &[whole[at] ^ 1], &whole[at + 1..]].concat();
    for bytes in [
        zeroed,
        flipped(16),
        flipped(whole.len() - 100),
        flipped(whole.len() - 1),
        whole[..20].to_vec(),
    ] {
        sandbox
            .write("damaged", bytes)
            .fails(1, "train damaged -o v", "damaged encoded corpus");
    }
}
