use phrasemark_corpus::{EncodedCorpus, Source};
use phrasemark_io::Result;
use phrasemark_simd::Level;
use rand::RngExt;

use super::*;
use crate::pairs::Pair;
use crate::random::{Use, below, stream};
use crate::shards::{Deal, Table};
use crate::update::{BATCH, Block, Loss};

const PAPER: &str = "British Airways to [[New York]] has Departed";

fn corpus(text: &str) -> EncodedCorpus {
    let source = [Source::bytes("text", text)];
    EncodedCorpus::temporary(
        &source,
        &Default::default(),
        Default::default(),
        &std::env::temp_dir(),
        &|_, _| Ok(()),
    )
    .unwrap()
}

fn contexts_of(target: &str, text: &str, model: Model, window: usize, seed: u64) -> String {
    let mut contexts = Vec::new();
    list_pairs(
        &corpus(text),
        model,
        &Settings {
            window,
            ..Default::default()
        },
        seed,
        |word, context| {
            contexts.extend((word == target).then(|| context.to_owned()));
            Ok(())
        },
    )
    .unwrap();
    contexts.join(" ")
}

pub fn run(
    corpus: &EncodedCorpus,
    model: Model,
    settings: &Settings,
    seed: u64,
) -> Result<Trained> {
    Training::new(corpus, model, settings, seed, Level::best()).run(&|_, _| Ok(()))
}

/// Paragraphs that each keep to the even or the odd words.
pub fn two_topics(tokens: usize, words: usize, phrases: bool) -> EncodedCorpus {
    let rng = &mut stream(7, Use::Pairs, &[]);
    let mut text = String::new();
    for paragraph in 0..tokens / 10 {
        let mut word = || format!("w{}", 2 * below(rng, words / 2) + paragraph % 2);
        let (open, close) = if phrases { ("[[", "]]") } else { ("", "") };
        text += &format!(
            "{open}{} {}{close} {}\n",
            word(),
            word(),
            [(); 8].map(|_| word()).join(" ")
        );
    }
    corpus(&text)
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
fn subwords_place_an_unknown_word_by_its_spelling_on_any_number_of_threads() {
    let rng = &mut stream(7, Use::Pairs, &[]);
    let line = |n: usize| {
        [(); 10]
            .map(|()| format!("{}{}", below(rng, 600), ["ing", "ness"][n % 2]))
            .join(" ")
            + "\n"
    };
    let corpus = corpus(&(0..30_000).map(line).collect::<String>());
    let settings = Settings {
        dim: 16,
        epochs: 2,
        sample: 0.0,
        subwords: Some(Subwords {
            buckets: 50_000,
            ..Default::default()
        }),
        ..Default::default()
    };
    let [one, two, seven] = [1, 2, 7].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        pool.install(|| run(&corpus, Model::Word2vec, &settings, 1))
            .unwrap()
            .vectors
    });
    assert!(one == two && one == seven);
    let unit = |word| {
        phrasemark_vectors::Lookup::new(&one)
            .unit_vector(word)
            .unwrap()
    };
    let cosine = |a, b| unit(a).iter().zip(unit(b)).map(|(x, y)| x * y).sum::<f32>();
    assert!(cosine("walking", "5ing") > cosine("walking", "5ness") + 0.3);
}

/// fastText adds the gradient of a word's mean to each of its rows, so the mean moves by just that.
#[test]
fn a_word_that_shares_no_subword_ends_where_its_target_moved() {
    let names = ["abc", "xyz"].map(String::from);
    let mut parts = subwords::Parts::new(&names, 2, Subwords::default(), || 0.5);
    let mut targets = Table::zeros(Deal::new(2, 1, &mut stream(1, Use::Deal, &[])), 2).unwrap();
    parts.want(&[Pair {
        target: 0,
        context: 1,
    }]);
    parts.compose(&mut targets);
    targets.vector_mut(0)[1] += 0.25;
    parts.spread(&mut targets);
    assert!(
        parts
            .means(&[0, 1])
            .iter()
            .zip([0.5, 0.75, 0.5, 0.5])
            .all(|(found, expected)| (found - expected).abs() < 1e-6)
    );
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
    let mut scratch = pairs::Scratch::default();
    pairs::for_model(&corpus, Model::Sphrase, &settings, 1, true)
        .unwrap()
        .1
        .make(0, 0, &mut scratch)
        .unwrap();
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
    corpus(&"[[a b]] c d e [[f g h]] i j k l\nm\n".repeat(500))
        .read_chunk(0, &mut tokens)
        .unwrap();
    pairs::placebo::scatter(&mut tokens, &mut stream(1, Use::Placebo, &[]));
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

fn skip_pairs(text: &str, skip: usize) -> Vec<String> {
    let mut pairs = Vec::new();
    let settings = Settings {
        skip,
        ..Default::default()
    };
    list_pairs(
        &corpus(text),
        Model::Skipb,
        &settings,
        1,
        |target, context| {
            pairs.push(format!("{target} {context}"));
            Ok(())
        },
    )
    .unwrap();
    pairs.sort();
    pairs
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
    let rng = &mut stream(1, Use::Pairs, &[]);
    let keys: Vec<u64> = (0..20_000)
        .map(|_| (below(rng, 70) * below(rng, 70)) as u64)
        .collect();
    let mut expected = std::collections::BTreeMap::new();
    keys.iter()
        .for_each(|key| *expected.entry(*key).or_insert(0) += 1);
    for capacity in [7, 1000, 100_000] {
        let (mut tally, mut found) = (
            phrasemark_corpus::Tally::new(capacity, &std::env::temp_dir()),
            Vec::new(),
        );
        keys.iter().for_each(|key| tally.add(*key).unwrap());
        tally.finish(|key, count| found.push((key, count))).unwrap();
        assert!(found.into_iter().eq(expected.clone()), "{capacity}");
    }
}

#[test]
fn the_bytes_follow_the_seed_and_not_the_threads() {
    let corpus = two_topics(4_300_000, 9000, true);
    let settings = Settings {
        dim: 16,
        window: 1,
        epochs: 2,
        ..Default::default()
    };
    let on = |threads, seed| {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        let trained = pool
            .install(|| run(&corpus, Model::SphraseR, &settings, seed))
            .unwrap();
        (trained.vectors, trained.summary)
    };
    let one = on(1, 1);
    assert!(one == on(2, 1) && one == on(8, 1));
    assert!(one.0 != on(2, 2).0);
}

#[test]
fn a_run_that_is_stopped_anywhere_ends_with_the_same_bytes() {
    let (long, short) = (
        two_topics(2_200_000, 3000, true),
        two_topics(70_000, 200, false),
    );
    for (corpus, model, objective) in [
        (&short, Model::Joint, Objective::NegativeSampling),
        (&long, Model::SphraseR, Objective::NegativeSampling),
        (&short, Model::Skipb, Objective::NegativeSampling),
        (&short, Model::Word2vec, Objective::SampledSoftmax),
    ] {
        let settings = Settings {
            dim: 8,
            window: 1,
            epochs: 4,
            objective,
            batch: 700,
            subwords: (model == Model::Joint).then_some(Subwords {
                buckets: 999,
                ..Default::default()
            }),
            ..Default::default()
        };
        let (unbroken, folder) = (
            run(corpus, model, &settings, 1).unwrap(),
            tempfile::tempdir().unwrap(),
        );
        let checkpoint =
            phrasemark_io::Checkpoint::beside(&folder.path().join("v"), Some(Default::default()));
        let training = |corpus, settings| {
            Training::new(corpus, model, settings, 1, Level::best())
                .with_checkpoint(Some(&checkpoint))
        };
        // Each try is stopped at its second report, and so gets one step further than the last.
        let stopped = || {
            let first = std::sync::OnceLock::new();
            match training(corpus, &settings).run(&|_, _| {
                first
                    .set(())
                    .map_err(|()| phrasemark_io::Error::Interrupted)
            }) {
                Err(phrasemark_io::Error::Interrupted) => None,
                outcome => Some(outcome.unwrap()),
            }
        };
        let (tries, resumed) = (1..20).find_map(|tries| Some((tries, stopped()?))).unwrap();
        assert!(
            tries >= 4
                && resumed.vectors == unbroken.vectors
                && resumed.summary == unbroken.summary,
            "{model}"
        );
        let (other, longer) = (
            two_topics(70_010, 200, false),
            Settings {
                epochs: 5,
                ..settings.clone()
            },
        );
        let refusal = |training: Training| training.run(&|_, _| Ok(())).unwrap_err().to_string();
        assert!(refusal(training(&other, &settings)).contains("the corpus changed"));
        assert!(refusal(training(corpus, &longer)).contains("epochs was 4 and is now 5"));
    }
}

#[test]
fn the_schedule_gives_every_shard_its_rounds_in_order() {
    let (mut targets, mut contexts) = (
        [[0.0]; 8],
        std::array::from_fn::<_, 8, _>(|shard| [0.0, shard as f32]),
    );
    let work = |round: usize, shard: usize, targets: &mut [f32], contexts: &mut [f32]| {
        assert_eq!(
            [targets[0], contexts[0], contexts[1]],
            [round, round, (shard + round) % 8].map(|n| n as f32)
        );
        (targets[0], contexts[0]) = (targets[0] + 1.0, contexts[0] + 1.0);
        (8 * round + shard, if shard == 3 { 5 } else { 1 })
    };
    let (done, chain) = schedule::run(
        targets.iter_mut().map(|shard| &mut shard[..]).collect(),
        contexts.iter_mut().map(|shard| &mut shard[..]).collect(),
        &work,
    );
    assert!(done.into_iter().eq(0..64) && chain == 40);
}

#[test]
fn counts_past_32_bits_thin_and_sample_as_their_shares_do() {
    let chances = |scale: u64| {
        pairs::Thinning::new(&[600_000 * scale, 300_000 * scale, 100_000 * scale], 0.01).chances
    };
    assert!(chances(1).len() == 4 && chances(1) == chances(1 << 20));
}

#[test]
fn with_no_phrases_every_model_is_word2vec() {
    let settings = Settings {
        dim: 8,
        epochs: 1,
        sample: 1e-3,
        ..Default::default()
    };
    for phrases in [false, true] {
        let corpus = two_topics(20_000, 100, phrases);
        let vectors = |model| run(&corpus, model, &settings, 1).unwrap().vectors;
        for model in [
            Model::Sphrase,
            Model::SphraseR,
            Model::SphraseNu,
            Model::Placebo,
        ] {
            assert_eq!(
                vectors(model) == vectors(Model::Word2vec),
                !phrases,
                "{model}"
            );
        }
    }
}

#[test]
fn words_of_one_topic_come_together_at_every_level() {
    let corpus = two_topics(100_000, 1200, false);
    let settings = Settings {
        dim: 20,
        sample: 0.0,
        ..Default::default()
    };
    for level in Level::available() {
        let Trained { vectors, summary } =
            Training::new(&corpus, Model::Word2vec, &settings, 1, level)
                .run(&|_, _| Ok(()))
                .unwrap();
        let unit = |word: usize| vectors.unit_vector(vectors.row(&format!("w{word}")).unwrap());
        let cosine = |a, b| unit(a).iter().zip(unit(b)).map(|(x, y)| x * y).sum::<f32>();
        assert!(
            (0..1000).all(|word| cosine(word, word + 2) > cosine(word, word + 1) + 0.3),
            "{level}"
        );
        assert!(summary.losses[4] < summary.losses[0]);
    }
}

#[test]
fn the_end_of_a_very_long_line_is_trained() {
    let line: String =
        (0..10_000).map(|n| format!("w{n} ")).collect::<String>() + &"p q ".repeat(50);
    let corpus = corpus(&line);
    let settings = Settings {
        min_count: 1,
        sample: 0.0,
        ..Default::default()
    };
    let vectors = run(&corpus, Model::Word2vec, &settings, 1).unwrap().vectors;
    assert_eq!(corpus.tokens(), 10_100);
    assert!(
        vectors
            .vector(vectors.row("p").unwrap())
            .iter()
            .any(|value| value.abs() > 0.01)
    );
}

#[test]
fn hopeless_runs_are_refused() {
    let error = |text: &str, settings| {
        run(&corpus(text), Model::Word2vec, &settings, 1)
            .unwrap_err()
            .to_string()
    };
    assert!(
        error("x y", Settings::default())
            .contains("2 tokens read, but the highest count, 1, is under the minimum count of 5")
    );
    assert!(error(&"x\n".repeat(9), Settings::default()).contains("no word has a context"));
    let wild = Settings {
        learning_rate: Some(1e30),
        ..Default::default()
    };
    assert!(
        error(&"x y z\n".repeat(1000), wild)
            .contains("diverged in epoch 1 at a learning rate of 1e30")
    );
    assert!(
        error(
            "x",
            Settings {
                dim: 0,
                ..Default::default()
            }
        )
        .contains("dim is 0")
    );
}

#[test]
fn a_small_loss_is_not_lost_in_a_large_sum() {
    assert_eq!(
        Loss {
            sum: 134_217_728.0,
            pairs: 1
        }
        .plus(Loss { sum: 1.0, pairs: 0 })
        .mean(),
        134_217_729.0
    );
}

#[test]
fn dealing_again_keeps_every_row_and_samplers_follow_the_deal() {
    let deal = |seed| Deal::new(2100, 32, &mut stream(seed, Use::Deal, &[]));
    let mut table = Table::zeros(deal(1), 1).unwrap();
    (0..2100).for_each(|word| table.vector_mut(word)[0] = word as f32);
    table.deal_again(deal(2));
    assert!((0..2100).all(|word| table.vector_mut(word)[0] == word as f32));
    let weights: Vec<f64> = (0..2100)
        .map(|word| if word == 77 { 1e9 } else { 1.0 })
        .collect();
    let sampler = &table.deal.samplers(&weights)[table.deal.shard(77)];
    assert_eq!(
        sampler.draw(&mut stream(1, Use::Negatives, &[])),
        table.deal.row(77)
    );
}

#[test]
fn the_sampler_draws_in_proportion() {
    let weights = [8.0, 0.0, 1.0, 0.5, 10.0, 0.5];
    let (sampler, rng, mut counts) = (
        random::Sampler::new(weights.to_vec()),
        &mut stream(1, Use::Negatives, &[]),
        [0.0_f64; 6],
    );
    (0..200_000).for_each(|_| counts[sampler.draw(rng) as usize] += 1e-4);
    assert!(
        counts[1] == 0.0
            && counts
                .iter()
                .zip(weights)
                .all(|(count, weight)| (count - weight).abs() < 0.08),
        "{counts:?}"
    );
}

const DIM: usize = 100;
const STRIDE: usize = 112;
const ROWS: usize = 30;

/// A target shard and then a context shard.
fn random_shards() -> Vec<f64> {
    let rng = &mut stream(1, Use::Weights, &[]);
    (0..2 * ROWS * STRIDE)
        .map(|at| {
            if at % STRIDE < DIM {
                rng.random_range(-0.5..0.5_f32).into()
            } else {
                0.0
            }
        })
        .collect()
}

fn fast_update(
    level: Level,
    shards: &[f64],
    pairs: &[Pair],
    negatives: &[u32],
    rate: f32,
) -> (Vec<f64>, Loss) {
    let mut memory = memmap2::MmapMut::map_anon(4 * shards.len()).unwrap();
    let values: &mut [f32] = bytemuck::cast_slice_mut(&mut memory);
    values
        .iter_mut()
        .zip(shards)
        .for_each(|(to, from)| *to = *from as f32);
    let (targets, contexts) = values.split_at_mut(ROWS * STRIDE);
    let loss = level.run(Block {
        targets,
        contexts,
        dim: DIM,
        stride: STRIDE,
        pairs,
        negatives,
        rate,
    });
    (values.iter().map(|value| f64::from(*value)).collect(), loss)
}

fn starts(pair: Pair, row: u32) -> (usize, usize) {
    (
        pair.target as usize * STRIDE,
        (ROWS + row as usize) * STRIDE,
    )
}

fn probability(shards: &[f64], pair: Pair, row: u32) -> f64 {
    let (target, other) = starts(pair, row);
    1.0 / (1.0
        + (-(0..DIM)
            .map(|d| shards[target + d] * shards[other + d])
            .sum::<f64>())
        .exp())
}

/// The kernel's plain twin.
fn plain_update(shards: &mut [f64], pairs: &[Pair], negatives: &[u32], each: usize, rate: f64) {
    for (pairs, negatives) in pairs.chunks(BATCH).zip(negatives.chunks(each)) {
        for (pass, negatives) in negatives.chunks(5).enumerate() {
            let before = shards.to_vec();
            let mut to_negatives = vec![0.0; shards.len()];
            for &pair in pairs {
                let (target, context) = starts(pair, pair.context);
                for d in 0..DIM {
                    let (t, c) = (shards[target + d], shards[context + d]);
                    let step = if pass == 0 {
                        rate * (1.0 - probability(&before, pair, pair.context))
                    } else {
                        0.0
                    };
                    shards[target + d] += step * c;
                    shards[context + d] += step * t;
                    for &row in negatives.iter().filter(|row| **row != pair.context) {
                        let step = -rate * probability(&before, pair, row);
                        shards[target + d] += step * before[starts(pair, row).1 + d];
                        to_negatives[starts(pair, row).1 + d] += step * t;
                    }
                }
            }
            shards
                .iter_mut()
                .zip(to_negatives)
                .for_each(|(value, change)| *value += change);
        }
    }
}

#[test]
fn the_kernel_agrees_with_its_plain_twin() {
    let rng = &mut stream(2, Use::Pairs, &[]);
    for (count, each) in [(0, 5), (1, 1), (8, 5), (29, 5), (19, 3), (20, 12)] {
        // Few rows, so that batches repeat them.
        let pairs: Vec<Pair> = (0..count)
            .map(|_| Pair {
                target: below(rng, 6) as u32,
                context: below(rng, 9) as u32,
            })
            .collect();
        let negatives: Vec<u32> = (0..pairs.len().div_ceil(BATCH) * each)
            .map(|_| below(rng, 9) as u32)
            .collect();
        let mut expected = random_shards();
        plain_update(&mut expected, &pairs, &negatives, each, 0.1);
        for level in Level::available() {
            let (found, _) = fast_update(level, &random_shards(), &pairs, &negatives, 0.1);
            assert!(
                found
                    .iter()
                    .zip(&expected)
                    .all(|(a, b)| (a - b).abs() < 1e-5),
                "{level}: {count} pairs, {each} negatives"
            );
        }
    }
}

#[test]
fn the_step_is_the_gradient_of_the_loss() {
    let pairs: Vec<Pair> = (0..7)
        .map(|n| Pair {
            target: n,
            context: n + 1,
        })
        .collect();
    let negatives = [20, 21, 22, 23, 24];
    let loss = |shards: &[f64]| -> f64 {
        let of_negatives = |pair| {
            negatives
                .iter()
                .map(|row| (1.0 - probability(shards, pair, *row)).ln())
                .sum::<f64>()
        };
        pairs
            .iter()
            .map(|&pair| -probability(shards, pair, pair.context).ln() - of_negatives(pair))
            .sum()
    };
    let start = random_shards();
    for level in Level::available() {
        let (moved, reported) = fast_update(level, &start, &pairs, &negatives, 1.0);
        assert!((reported.sum - loss(&start)).abs() < 1e-4 && reported.pairs == 7);
        for at in 0..start.len() {
            let nudged =
                |by: f64| loss(&[&start[..at], &[start[at] + by], &start[at + 1..]].concat());
            let slope = (nudged(1e-5) - nudged(-1e-5)) / 2e-5;
            assert!(
                (start[at] - moved[at] - slope).abs() < 1e-5,
                "{level}: value {at}"
            );
        }
    }
}
