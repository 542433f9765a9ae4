use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use unicode_segmentation::UnicodeSegmentation;

use super::*;

fn sentences(text: &str) -> Vec<String> {
    locate(text)
        .iter()
        .map(|sentence| sentence.tokens.join(" "))
        .collect()
}

#[test]
fn quotes_stay_with_their_sentence() {
    assert_eq!(
        sentences("\"Ada went to Paris,\" he said."),
        ["\" Ada went to Paris , \" he said ."]
    );
    assert_eq!(
        sentences("He left. \"Ada went?\" Becky asked."),
        ["He left .", "\" Ada went ? \" Becky asked ."]
    );
    assert_eq!(
        sentences("“Go!” He left. (See it.) Yes"),
        ["\" Go ! \"", "He left .", "( See it . )", "Yes"]
    );
    assert_eq!(
        sentences("\" Go . \" He left . \" Why ? \""),
        ["\" Go . \"", "He left .", "\" Why ? \""]
    );
}

#[test]
fn abbreviations_end_no_sentence() {
    assert_eq!(sentences("See Fig. 2 today."), ["See Fig. 2 today ."]);
    assert_eq!(
        sentences("No. 10 of the Dept. Of Works."),
        ["No. 10 of the Dept. Of Works ."]
    );
    assert_eq!(
        sentences("I ate a fig. Ada said no. She left."),
        ["I ate a fig .", "Ada said no .", "She left ."]
    );
}

#[test]
fn urls_addresses_names_and_tags_stay_whole() {
    for (text, tokens) in [
        (
            "See https://example.org/Paris?x=1 or info@example.org today.",
            "See https://example.org/Paris?x=1 or info@example.org today .",
        ),
        (
            "(www.example.org/a_(b)), a.b+c@example.org.",
            "( www.example.org/a_(b) ) , a.b+c@example.org .",
        ),
        (
            "@ada_l's #NewYork is #1 in C# @ 5",
            "@ada_l 's #NewYork is # 1 in C # @ 5",
        ),
    ] {
        assert_eq!(sentences(text), [tokens]);
    }
}

#[test]
fn emoji_are_single_tokens() {
    assert_eq!(
        sentences("🇳🇴🇫🇷👍🏽a👩‍👩‍👧 \u{fe0f}1\u{fe0f}\u{20e3}"),
        ["🇳🇴 🇫🇷 👍🏽 a 👩‍👩‍👧 1\u{fe0f}\u{20e3}"]
    );
}

#[test]
fn text_with_no_spaces_is_split_into_known_words_or_graphemes() {
    assert_eq!(
        sentences("我住在北京。他用iPhone！"),
        ["我 住 在 北 京 。", "他 用 iPhone ！"]
    );
    let found = locate_with("我住在北京。", &|word| word == "北京").remove(0);
    assert_eq!(found.tokens, ["我", "住", "在", "北京", "。"]);
    assert_eq!(found.places[3], 9..15);
}

#[test]
fn a_line_break_ends_a_sentence_unless_the_text_is_wrapped() {
    let text = "New\nYork\n\nParis";
    let places = |line_breaks| -> Vec<_> {
        let sentences = locate_paragraphs(text, line_breaks, &|_| false);
        let starts = |sentence: &Located| -> Vec<usize> {
            sentence.places.iter().map(|place| place.start).collect()
        };
        sentences.iter().map(starts).collect()
    };
    assert_eq!(places(LineBreaks::EndParagraph), [[0], [4], [10]]);
    assert_eq!(places(LineBreaks::Wrap), [vec![0, 4], vec![10]]);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 3000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn places_slice_the_text_at_graphemes_and_miss_no_letter(
        text in "(n't|Fig|http://|a@b\\.c|\r\n|[aA1 .,!\"@#(—…’北ก\u{e31}\u{301}\u{fe0f}\u{200d}\u{ad}🇳👍🏽]|\\PC){0,16}",
    ) {
        let mut edges: Vec<usize> = text.grapheme_indices(true).map(|(at, _)| at).collect();
        edges.push(text.len());
        let mut end = 0;
        let mut left_out = String::new();
        for sentence in locate(&text) {
            prop_assert!(!sentence.tokens.is_empty());
            for (token, place) in sentence.tokens.iter().zip(sentence.places) {
                prop_assert!(end <= place.start && edges.contains(&place.start) && edges.contains(&place.end));
                let written = &text[place.clone()];
                prop_assert!(!written.contains(char::is_whitespace) && !token.trim().is_empty());
                prop_assert!(!written.is_ascii() || written == token);
                left_out += &text[end..place.start];
                end = place.end;
            }
        }
        left_out += &text[end..];
        prop_assert!(!left_out.contains(|c: char| c.is_ascii_graphic() || c == '北'));
    }
}
