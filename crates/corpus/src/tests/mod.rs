mod in_memory;

use std::fs;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn read_with(sources: &[Source], options: &ReadOptions) -> (String, Stats) {
    let mut lines = Vec::new();
    let stats = read(sources, options, &|_, _| Ok(()), |paragraph| {
        lines.push(paragraph.to_string());
        Ok(())
    });
    (lines.join("\n"), stats.unwrap())
}

fn read_as(format: Format, text: &str) -> (String, Stats) {
    read_with(
        &[Source::bytes("t", text)],
        &ReadOptions {
            format,
            ..Default::default()
        },
    )
}

pub fn encoded(text: &str, spelling: Spelling) -> phrasemark_io::Result<EncodedCorpus> {
    EncodedCorpus::temporary(
        &[Source::bytes("t", text)],
        &Default::default(),
        spelling,
        &std::env::temp_dir(),
        &|_, _| Ok(()),
    )
}

#[test]
fn tokens_follow_conll() {
    for (text, tokens) in [
        (
            "He didn't, can't and won't.",
            "He did n't , ca n't and wo n't .",
        ),
        (
            "John’s dogs' “bone”; I'd've",
            "John 's dogs ' \" bone \" ; I 'd 've",
        ),
        (
            "O'Brien's well-known U.S.-led 20-year-old",
            "O'Brien 's well-known U.S.-led 20-year-old",
        ),
        (
            "$1,250.50 (3%) at 10:30 a.m. on 1996–08–22, 1/2 .500 +3",
            "$ 1,250.50 ( 3 % ) at 10:30 a.m. on 1996-08-22 , 1/2 .500 +3",
        ),
        (
            "Mr. J. R. Smith of AT&T Inc. paid US$5 in the U.S.",
            "Mr. J. R. Smith of AT&T Inc. paid US$ 5 in the U.S.",
        ),
        (
            "the end.The war—World War I. So... and/or a_b a*b",
            "the end . The war -- World War I . So ... and / or a _ b a * b",
        ),
        ("cafe\u{301} Straße हिन्दी x\u{a0}y", "café Straße हिन्दी x y"),
    ] {
        assert_eq!(tokenise(text).join(" "), tokens);
    }
}

#[test]
fn wikitext_leaves_prose_and_phrases() {
    for (source, text) in [
        ("{{box|k={{in|1}}|m=[[Z]]}}Owls fly.", "Owls fly ."),
        ("It is {{convert|7|km|mi}} long.", "It is 7 km long ."),
        (
            "{{Convert|2|to|3|m|abbr=on}} on {{USS|Owl|BB-1}}",
            "2 to 3 m on [[USS Owl]]",
        ),
        ("[[File:o.png|thumb|An [[owl]] rests]]Night.", "Night ."),
        (
            "[[image:o|by [http://x.example Al]]]Night[[Datei:o.JPG|mini|Eule]].",
            "Night .",
        ),
        (
            "See [[Vulpes vulpes|red fox]] run.",
            "See [[red fox]] run .",
        ),
        (
            "[[barn owl]]s of [[New York]]'s [[New York]]-based [[owl]]",
            "[[barn owls]] of [[New York]] 's [[New York-based]] owl",
        ),
        (
            "A<ref name=x>{{cite|t}}</REF> b<ref name=x /> k<!-- d -->.<br>E<sup>2</sup>",
            "A b k . E2",
        ),
        (
            "'''Owls''' ({{IPA|aul}}; ''Strix'') ({{x}}) of ''Titanic'''s deck",
            "Owls ( Strix ) of Titanic 's deck",
        ),
        (
            "One\ntwo\n\n== Head ==\n* three\n{|\n|a\n{|\n|}\nb\n|}\nfour",
            "One two\nthree\nfour",
        ),
        (
            "A\n==References==\n* b\n===More===\nc\n==Life==\nD\n[[Category:E]]\n[[fr:F]]",
            "A\nD",
        ),
        (
            "[http://x.example/a the site] at https://x.example/b?c=d now __NOTOC__",
            "the site at now",
        ),
        (
            "1<U+2013>2&nbsp;caf<U+00E9> &amp; x < y <nowiki>[[a|b]]</nowiki>",
            "1-2 café & x < y [ [ a | b ] ]",
        ),
        ("{{open\n| a = b\nText [[here\n\nand }} there", "there"),
        (
            "{{open\n| a = b\nText [[here\n\nand there",
            "open\nText here\nand there",
        ),
        ("A<ref name=\"p. 1<U+2013>2\">b</ref>", "A"),
        ("#REDIRECT [[Owl]]", ""),
    ] {
        assert_eq!(read_as(Format::Wikitext, source).0, text, "{source}");
    }
    assert_eq!(
        read_as(Format::Auto, "{{a}} {{nowrap|b}} {{c|{{d}}}}")
            .1
            .dropped_templates,
        3
    );
}

#[test]
fn the_format_is_told_from_the_content() {
    assert_eq!(
        read_as(Format::Auto, "a [[b c]]\nd | e [[f | g]]").0,
        "a [[b c]]\nd | e [[f | g]]"
    );
    assert_eq!(read_as(Format::Auto, "a [[x|b c]]\r\nd").0, "a [[b c]] d");
    assert_eq!(
        read_as(Format::Auto, &format!("{{{{ a\n{}", "b c\n".repeat(5000)))
            .1
            .paragraphs,
        5001
    );
    let story = "<DOC id=\"x\">\n<HEADLINE>\nNo\n</HEADLINE>\n<TEXT>\n<P>\n``A &amp;\nb''\n</P>\n<P>\nc\n</P>\n</TEXT>\n</DOC>";
    assert_eq!(read_as(Format::Auto, story).0, "\" A & b \"\nc");
}

#[test]
fn a_link_of_over_ten_tokens_is_plain_words() {
    let (text, stats) = read_as(
        Format::Auto,
        "[[a b c d e f g h i j]] [[a b c d e f g h i j k]] [[a]] [[ b",
    );
    assert_eq!(
        text,
        "[[a b c d e f g h i j]] a b c d e f g h i j k a [ [ b"
    );
    assert_eq!(
        (stats.phrases, stats.long_phrases, stats.phrase_tokens()),
        (1, 1, 10)
    );
}

#[test]
fn unclosed_and_deep_markup_is_read_to_its_end() {
    for opening in [
        "{{",
        "[[",
        "<ref>",
        "<a ",
        "[[a|",
        "{{nowrap|",
        "(",
        "&",
        "[http://x ",
        "]]]",
        "a's",
    ] {
        let (text, _) = read_as(
            Format::Wikitext,
            &format!("{}\n\nOwls fly.", opening.repeat(100_000)),
        );
        assert!(text.ends_with("Owls fly ."), "{opening}");
    }
}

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
fn wikiextractors_articles_are_counted_across_pieces() {
    let article = format!(
        "<doc id=\"1\" url=\"u\" title=\"T\">\nT\n\n{}\n</doc>\n",
        "wordsandwords ".repeat(70)
    );
    let (_, stats) = read_as(Format::Auto, &article.repeat(5000));
    assert_eq!((stats.documents, stats.tokens), (5000, 350_000));
}

#[test]
fn encoding_ranks_words_and_keeps_boundaries() {
    let corpus = encoded(
        "b [[A 12]]\na 34 a",
        Spelling {
            lowercase: true,
            zero_digits: true,
        },
    )
    .unwrap();
    assert_eq!(corpus.words(), ["a", "00", "b"]);
    assert_eq!(corpus.counts(), [3, 2, 1]);
    assert_eq!(corpus.vocabulary_size(2), 2);
    let mut tokens = Vec::new();
    corpus.read_chunk(0, &mut tokens).unwrap();
    let found: Vec<_> = tokens
        .iter()
        .map(|token| (token.word().0, token.starts_paragraph(), token.joined()))
        .collect();
    assert_eq!(
        found,
        [
            (2, true, false),
            (0, false, false),
            (1, false, true),
            (0, true, false),
            (1, false, false),
            (0, false, false)
        ]
    );
    assert!(
        encoded("", Spelling::default())
            .err()
            .unwrap()
            .to_string()
            .contains("0 tokens read")
    );
}

#[test]
fn a_cut_or_newer_encoded_corpus_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("c");
    let mut file = phrasemark_io::AtomicFile::create(&path).unwrap();
    encode(
        &[Source::bytes("t", "a b c")],
        &Default::default(),
        Spelling::default(),
        &mut file,
        &|_, _| Ok(()),
    )
    .unwrap();
    file.commit().unwrap();
    let mut bytes = fs::read(&path).unwrap();
    for length in 0..bytes.len() {
        fs::write(&path, &bytes[..length]).unwrap();
        assert!(EncodedCorpus::open(&path).is_err(), "{length}");
    }
    bytes[12] = 9;
    fs::write(&path, &bytes).unwrap();
    assert!(
        EncodedCorpus::open(&path)
            .err()
            .unwrap()
            .to_string()
            .contains("upgrade")
    );
}

/// The file is nearly all a hole, which reads as the word with id 0.
#[cfg(unix)]
#[test]
fn a_corpus_of_over_four_billion_tokens_is_read_to_its_end() {
    use std::os::unix::fs::FileExt;
    let (file, many) = (tempfile::NamedTempFile::new().unwrap(), 1_u64 << 32);
    let (words, chunk_ends) = (vec!["a".into(), "b".into()], vec![many, many + 2]);
    let index = encoded::Index {
        spelling: Spelling::default(),
        rewritten: false,
        stats: Stats::default(),
        chunk_ends,
        words,
        counts: vec![many + 1, 1],
    };
    let end = [
        &[1, 0, 0, 0],
        &serde_json::to_vec(&index).unwrap()[..],
        &(16 + 4 * (many + 2)).to_le_bytes(),
    ]
    .concat();
    file.as_file()
        .write_all_at(b"PHRASEMARK\0C\x01", 0)
        .unwrap();
    file.as_file()
        .write_all_at(&end, 16 + 4 * (many + 1))
        .unwrap();
    let (corpus, mut tokens) = (EncodedCorpus::open(file.path()).unwrap(), Vec::new());
    corpus.read_chunk(1, &mut tokens).unwrap();
    assert_eq!(
        (corpus.tokens(), tokens[0].word().0, tokens[1].word().0),
        (many + 2, 0, 1)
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

#[test]
fn phrases_are_found_from_counts_and_held_against_the_marked_ones() {
    let long = "a b c d e f g h i j k l";
    let line = |n: usize| {
        format!(
            "w{} [[Red Fox Inn]] v{} , [[u{n} t{n}]]\nw{} v{} s{n} {long}\n",
            n % 23,
            n % 29,
            n % 19,
            n % 31
        )
    };
    let corpus = encoded(&(0..40).map(line).collect::<String>(), Spelling::default()).unwrap();
    for finder in [Finder::NPMI, Finder::Word2phrase(10.0)] {
        let (found, mut lines) = (
            finder.mark_temporary(&corpus, &|_, _| Ok(())).unwrap(),
            Vec::new(),
        );
        found
            .for_each_line(|line| {
                lines.push(line.to_owned());
                Ok(())
            })
            .unwrap();
        assert_eq!(lines[0], "w0 [[Red Fox Inn]] v0 , u0 t0");
        assert_eq!(
            (found.stats().marked_phrases, found.stats().found_again),
            (Some(80), Some(40))
        );
        // Twelve words that always stand together are still no one phrase.
        assert!(lines[1].matches("[[").count() > 1, "{}", lines[1]);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn printed_text_reads_back_the_same(text in r"(\[\[|\]\]|n't|'s|Mr|U\.S|[aAsé01 .,:'&$+|\[\]{=\n–-]){0,30}") {
        let (printed, _) = read_as(Format::Text, &text);
        prop_assert_eq!(read_as(Format::Auto, &printed).0, printed);
    }

    #[test]
    fn any_wikitext_gives_clean_tokens(text in r"(\[\[|\]\]|\{\{|\}\}|<ref>|</ref>|<nowiki>|</nowiki>|<!--|<U\+|convert|&#1;|://|''|__|[aé(){}<>|=:;& \n\x01]){0,40}") {
        let (printed, stats) = read_as(Format::Wikitext, &text);
        prop_assert_eq!(printed.split_whitespace().count() as u64, stats.tokens);
        prop_assert!(!printed.contains(|c: char| c.is_control() && c != '\n'));
    }

    #[test]
    fn every_markup_gives_back_the_units_that_were_written_in_it(
        units in prop::collection::vec("[a-cé]{1,3}( [a-cé]{1,3}){0,2}", 1..6),
    ) {
        let each = |write: &dyn Fn(&str) -> String| units.iter().map(|unit| write(unit)).collect::<Vec<_>>().join(" ");
        let plain = each(&|unit| if unit.contains(' ') { format!("[[{unit}]]") } else { unit.into() });
        for (format, text) in [
            (Format::Wikitext, each(&|unit| format!("[[T|{unit}]]"))),
            (Format::Html, each(&|unit| format!("<a href='t'>{unit}</a>"))),
            (Format::Markdown, each(&|unit| format!("[{unit}](t)"))),
            (Format::Jsonl, serde_json::json!({ "text": plain }).to_string()),
            (Format::Conll, each(&|unit| format!("{} E-X\n", unit.replace(' ', " I-X\n")))),
        ] {
            prop_assert_eq!(&read_as(format, &text).0, &plain);
        }
    }

    #[test]
    fn located_tokens_are_the_tokenisers_and_lie_where_they_say(text in "(n't|Mr|e\u{301}|[aA1 .,!'’“…\u{ad}–-]){0,20}") {
        let (mut tokens, mut last) = (Vec::new(), 0);
        for sentence in locate(&text) {
            for (token, place) in sentence.tokens.into_iter().zip(sentence.places) {
                prop_assert!(place.start >= std::mem::replace(&mut last, place.start));
                prop_assert!(!text[place.clone()].is_ascii() || text[place] == token);
                tokens.push(token);
            }
        }
        prop_assert_eq!(tokens, tokenise(&text));
    }
}
