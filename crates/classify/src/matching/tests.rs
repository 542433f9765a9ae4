use phrasemark_io::Lines;
use phrasemark_vectors::Vectors;

use super::*;

#[test]
fn features_are_finite_and_do_not_depend_on_the_sentences_order() {
    let vectors = Vectors::new(["shares", "stock", "fell", "went_down"], 3, vec![0.0; 12])
        .unwrap()
        .randomised(1);
    let texts = [
        "Shares fell 3.5 % on Monday.",
        "The stock went down 4 %, not é 1,000",
        "…",
    ];
    let example = |first, second| Example {
        first: MatchSentence::new(tokenise(first)),
        second: MatchSentence::new(tokenise(second)),
        is_paraphrase: true,
    };
    let weights = learn_weights(&[example(texts[0], texts[1])], None);
    let lookup = Lookup::new(&vectors);
    for a in texts {
        for b in texts {
            let forward = example(a, b).features(&weights, Some(&lookup));
            let backward = example(b, a).features(&weights, Some(&lookup));
            assert_eq!(forward, backward, "{a} | {b}");
            assert!(forward.iter().all(|value| value.is_finite()), "{a} | {b}");
        }
    }
}

#[test]
fn only_vectors_can_tell_a_phrase_put_another_way_from_a_different_one() {
    let pairs = |rows: String| Pairs::read(Lines::from_bytes("f", rows).unwrap()).unwrap();
    // Each word is in one pair alone, so that no weight can be learnt for it, and every fold is
    // balanced.
    let words = Vec::from_iter(('一'..).take(51).map(String::from));
    let same = |at: usize| u8::from((at / FOLDS).is_multiple_of(2));
    let row = |at: usize| format!("{}\tit {}\tit went down\n", same(at), words[at]);
    let train = pairs((0..40).map(row).collect());
    let test = pairs([40, 50].map(row).concat());
    let values = (0..51)
        .chain([0])
        .map(|at| f32::from(same(at)) - 0.5)
        .collect();
    let vectors = Vectors::new(
        words.iter().map(String::as_str).chain(["went_down"]),
        1,
        values,
    )
    .unwrap();
    let predict = |lookup: Option<&Lookup>| {
        match_paraphrases([&train, &test], lookup, None)
            .unwrap()
            .predictions
    };
    assert_eq!(predict(Some(&Lookup::new(&vectors))), [true, false]);
    assert_ne!(predict(None), [true, false]);
}
