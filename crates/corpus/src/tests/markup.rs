//! Tokens and phrases from each markup.

use super::*;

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
fn the_format_is_detected_from_the_content() {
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
fn wikiextractors_articles_are_counted_across_pieces() {
    let article = format!(
        "<doc id=\"1\" url=\"u\" title=\"T\">\nT\n\n{}\n</doc>\n",
        "wordsandwords ".repeat(70)
    );
    let (_, stats) = read_as(Format::Auto, &article.repeat(5000));
    assert_eq!((stats.documents, stats.tokens), (5000, 350_000));
}
