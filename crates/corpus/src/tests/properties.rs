//! Properties that hold for any text.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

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
        let mut tokens = Vec::new();
        let mut last = 0;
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
