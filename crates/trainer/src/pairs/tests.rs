use std::collections::BTreeMap;

use phrasemark_corpus::internal::read_chunk;

use super::subsampling::Subsampler;
use super::*;
use crate::random::{Purpose, below, stream};
use crate::tests::{corpus, run};

const PAPER: &str = "British Airways to [[New York]] has Departed";

/// Every pair, as its target, a space and its context.
fn pairs_of(text: &str, model: Model, settings: &Settings, seed: u64) -> Vec<String> {
    let mut pairs = Vec::new();
    let collect = |target: &str, context: &str| {
        pairs.push(format!("{target} {context}"));
        Ok(())
    };
    list_pairs(&corpus(text), model, settings, seed, collect).unwrap();
    pairs
}

fn contexts_of(target: &str, text: &str, model: Model, window: usize, seed: u64) -> String {
    let settings = Settings {
        window,
        ..Default::default()
    };
    let pairs = pairs_of(text, model, &settings, seed);
    let prefix = format!("{target} ");
    let contexts: Vec<&str> = pairs
        .iter()
        .filter_map(|pair| pair.strip_prefix(&prefix))
        .collect();
    contexts.join(" ")
}

fn skip_pairs(text: &str, skip: usize) -> Vec<String> {
    let settings = Settings {
        skip,
        ..Default::default()
    };
    let mut pairs = pairs_of(text, Model::Skipb, &settings, 1);
    pairs.sort();
    pairs
}

#[test]
fn the_papers_example_gives_the_papers_pairs() {
    assert_eq!(contexts_of("New", PAPER, Model::Word2vec, 1, 1), "to York");
    assert_eq!(contexts_of("York", PAPER, Model::Word2vec, 1, 1), "New has");
    for model in [Model::Sphrase, Model::SphraseR, Model::SphraseNu] {
        assert_eq!(contexts_of("New", PAPER, model, 1, 1), "to has");
        assert_eq!(contexts_of("York", PAPER, model, 1, 1), "to has");
    }
}

#[test]
fn a_phrases_words_can_stay_each_others_context() {
    let pairs = |model, within_phrases| {
        let settings = Settings {
            window: 1,
            within_phrases,
            ..Default::default()
        };
        pairs_of("to [[New York City]] by", model, &settings, 1)
    };
    let mut added = pairs(Model::Sphrase, true);
    added.retain(|pair| !pairs(Model::Sphrase, false).contains(pair));
    assert_eq!(added, ["New York", "York New", "York City", "City York"]);
    assert_eq!(pairs(Model::Word2vec, true), pairs(Model::Word2vec, false));
}

#[test]
fn the_variants_differ_in_what_a_context_phrase_gives() {
    assert_eq!(
        contexts_of("to", PAPER, Model::Sphrase, 2, 1),
        "British Airways New York has"
    );
    assert_eq!(
        contexts_of("to", PAPER, Model::SphraseNu, 2, 1),
        "British Airways New York"
    );
    let drawn: std::collections::BTreeSet<_> = (0..16)
        .map(|seed| contexts_of("to", PAPER, Model::SphraseR, 2, seed))
        .collect();
    assert!(
        drawn
            .iter()
            .eq(["British Airways New has", "British Airways York has"])
    );
    assert_eq!(contexts_of("b", "a b\nc d", Model::Word2vec, 5, 1), "a");
}

#[test]
fn a_whole_phrase_takes_its_words_place_or_stands_beside_them() {
    for (model, to, york) in [
        (Model::Joined, "Airways New_York", ""),
        (Model::Joint, "Airways New New_York", "New has"),
    ] {
        assert_eq!(
            ["New_York", "to", "York"].map(|target| contexts_of(target, PAPER, model, 1, 1)),
            ["to has", to, york]
        );
    }
}

#[test]
fn dropped_words_go_before_windows_are_laid() {
    let corpus = corpus("a [[r1 r2]] [[r3 b c]] r4 d\na\nb\nc\nd");
    let settings = Settings {
        window: 1,
        min_count: 2,
        sample: 0.0,
        ..Default::default()
    };
    let mut scratch = Scratch::default();
    let source = for_model(&corpus, Model::Sphrase, &settings, 1, Window::Dynamic(1)).unwrap();
    source.maker.make(0, 0, &mut scratch).unwrap();
    let pairs: Vec<_> = scratch
        .pairs
        .iter()
        .map(|pair| (pair.target, pair.context))
        .collect();
    assert_eq!(
        pairs,
        [
            (0, 1),
            (0, 2),
            (1, 0),
            (1, 3),
            (2, 0),
            (2, 3),
            (3, 1),
            (3, 2)
        ]
    );
}

#[test]
fn subsampling_keeps_word2vecs_share() {
    // One word is the whole corpus, so it survives with chance (√100 + 1) / 100.
    let settings = Settings {
        window: 1,
        epochs: 1,
        sample: 0.01,
        ..Default::default()
    };
    let pairs = run(
        &corpus(&"x ".repeat(200_000)),
        Model::Word2vec,
        &settings,
        1,
    )
    .unwrap()
    .summary
    .pairs;
    assert!((pairs as f64 / 400_000.0 - 0.11).abs() < 0.003, "{pairs}");
}

#[test]
fn the_placebo_keeps_the_spans_and_moves_them() {
    let mut tokens = Vec::new();
    let corpus = corpus(&"[[a b]] c d e [[f g h]] i j k l\nm\n".repeat(500));
    read_chunk(&corpus, 0, &mut tokens).unwrap();
    placebo::scatter(&mut tokens, &mut stream(1, Purpose::Placebo, &[]));
    let units = || tokens.chunk_by(|_, next| next.joined());
    assert_eq!(
        [2, 3, 4].map(|length| units().filter(|unit| unit.len() == length).count()),
        [500, 500, 0]
    );
    assert!(
        !tokens
            .iter()
            .any(|token| token.joined() && token.starts_paragraph())
    );
    assert!(
        units()
            .filter(|unit| unit.len() == 2 && unit[0].starts_paragraph())
            .count()
            < 100
    );
}

#[test]
fn a_four_gram_gives_the_papers_four_sentences_both_ways() {
    assert_eq!(skip_pairs("a b c\nd", 2), ["a*c b", "b a*c"]);
    assert_eq!(
        skip_pairs("a b c d", 3),
        [
            "a*c b", "a*d b", "a*d c", "b a*c", "b a*d", "b*d c", "c a*d", "c b*d"
        ]
    );
    assert_eq!(
        skip_pairs("a b c d e", 3)
            .iter()
            .filter(|pair| *pair == "b*d c")
            .count(),
        1
    );
}

#[test]
fn skip_bigrams_are_kept_by_count_and_never_collide_with_text() {
    let kept = |text: &str, min_count, max_skip_bigrams| {
        let settings = Settings {
            dim: 4,
            skip: 3,
            min_count,
            max_skip_bigrams,
            sample: 0.0,
            ..Default::default()
        };
        let vectors = run(&corpus(text), Model::Skipb, &settings, 1)
            .unwrap()
            .vectors;
        let mut names: Vec<&str> = vectors.words().filter(|word| word.len() > 1).collect();
        names.sort();
        names.join(" ")
    };
    // `p*q` stands in two sentences, but occurs only once.
    let text = "a x b\na x b\na x b\nc x d\nc x d\np x x q";
    assert_eq!(kept(text, 2, 9), "a*b c*d");
    assert_eq!(kept(text, 2, 1), "a*b");
    assert_eq!(kept("a*b\n* x a\na x *", 1, 9), "**a a** a*b");
}

#[test]
fn counting_gives_the_same_totals_however_often_it_spills() {
    let rng = &mut stream(1, Purpose::Pairs, &[]);
    let keys: Vec<u64> = (0..20_000)
        .map(|_| (below(rng, 70) * below(rng, 70)) as u64)
        .collect();
    let mut expected = BTreeMap::new();
    for key in &keys {
        *expected.entry(*key).or_insert(0) += 1;
    }
    let corpus = corpus("a");
    for capacity in [7, 1000, 100_000] {
        let mut tally = maker::new_tally(&corpus, &Settings::default(), capacity);
        for key in &keys {
            tally.add(*key).unwrap();
        }
        let mut found = Vec::new();
        tally.finish(|key, count| found.push((key, count))).unwrap();
        assert!(found.into_iter().eq(expected.clone()), "{capacity}");
    }
}

#[test]
fn counts_past_32_bits_are_subsampled_as_their_shares_are() {
    let subsampler = |scale: u64, sample| {
        Subsampler::new(&[600_000 * scale, 300_000 * scale, 100_000 * scale], sample)
    };
    assert_eq!(subsampler(1, 0.01), subsampler(1 << 20, 0.01));
    assert_ne!(subsampler(1, 0.01), subsampler(1, 0.0));
}
