use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use phrasemark_corpus::{EncodedCorpus, Source};
use phrasemark_io::{Checkpoint, Error, Result};
use phrasemark_simd::Level;
use phrasemark_vectors::{Lookup, Vectors};

use crate::random::{Purpose, below, stream};
use crate::summary::Loss;
use crate::{Model, Objective, Settings, Subwords, Trained, Training};

pub fn corpus(text: &str) -> EncodedCorpus {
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

pub fn run(
    corpus: &EncodedCorpus,
    model: Model,
    settings: &Settings,
    seed: u64,
) -> Result<Trained> {
    Training::new(corpus, model, settings, seed, Level::best()).run(&|_, _| Ok(()))
}

/// Runs `work` on a pool of so many threads.
pub fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    pool.unwrap().install(work)
}

#[derive(Clone, Copy, PartialEq)]
pub enum Markup {
    Plain,
    /// The first two words of each paragraph are a phrase.
    Phrases,
}

/// Paragraphs of ten words, each of which keeps to the even or the odd words.
pub fn two_topics(tokens: usize, words: usize, markup: Markup) -> EncodedCorpus {
    let rng = &mut stream(7, Purpose::Pairs, &[]);
    let mut text = String::new();
    for paragraph in 0..tokens / 10 {
        let line = [(); 10].map(|()| format!("w{}", 2 * below(rng, words / 2) + paragraph % 2));
        let start = line[..2].join(" ");
        let rest = line[2..].join(" ");
        text += &match markup {
            Markup::Plain => format!("{start} {rest}\n"),
            Markup::Phrases => format!("[[{start}]] {rest}\n"),
        };
    }
    corpus(&text)
}

fn cosine(vectors: &Vectors, a: &str, b: &str) -> f32 {
    let unit = |word| Lookup::new(vectors).unit_vector(word).unwrap();
    unit(a).iter().zip(unit(b)).map(|(x, y)| x * y).sum()
}

/// Whether each of the first `words` words of [`two_topics`] is clearly nearer to its own topic.
pub fn separates_topics(vectors: &Vectors, words: usize) -> bool {
    let similarity = |a: usize, b: usize| cosine(vectors, &format!("w{a}"), &format!("w{b}"));
    (0..words).all(|word| similarity(word, word + 2) > similarity(word, word + 1) + 0.3)
}

#[test]
fn subwords_place_an_unknown_word_by_its_spelling_on_any_number_of_threads() {
    let rng = &mut stream(7, Purpose::Pairs, &[]);
    let mut text = String::new();
    for suffix in ["ing", "ness"].iter().cycle().take(30_000) {
        let line = [(); 10].map(|()| format!("{}{suffix}", below(rng, 600)));
        text += &line.join(" ");
        text.push('\n');
    }
    let corpus = corpus(&text);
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
    let train = || run(&corpus, Model::Word2vec, &settings, 1).unwrap().vectors;
    let vectors = on_threads(1, train);
    assert!(vectors == on_threads(2, train));
    assert!(vectors == on_threads(7, train));
    assert!(cosine(&vectors, "walking", "5ing") > cosine(&vectors, "walking", "5ness") + 0.3);
}

#[test]
fn the_bytes_follow_the_seed_and_not_the_threads() {
    let corpus = two_topics(4_300_000, 9000, Markup::Phrases);
    let settings = Settings {
        dim: 16,
        window: 1,
        epochs: 2,
        ..Default::default()
    };
    let train = |threads, seed| {
        on_threads(threads, || {
            run(&corpus, Model::SphraseR, &settings, seed).unwrap()
        })
    };
    let first = train(1, 1);
    for threads in [2, 8] {
        let other = train(threads, 1);
        assert!(other.vectors == first.vectors, "{threads}");
        assert_eq!(other.summary, first.summary);
    }
    assert!(first.vectors != train(2, 2).vectors);
}

/// Stops a run after `steps` reports of progress, so each try gets a little further than the last.
fn run_steps(training: Training, steps: usize) -> Option<Trained> {
    let reports = AtomicUsize::new(0);
    let progress = |_, _| match reports.fetch_add(1, Ordering::Relaxed) {
        done if done < steps => Ok(()),
        _ => Err(Error::Interrupted),
    };
    match training.run(&progress) {
        Err(Error::Interrupted) => None,
        outcome => Some(outcome.unwrap()),
    }
}

#[test]
fn a_run_that_is_stopped_anywhere_ends_with_the_same_bytes() {
    let long = two_topics(2_200_000, 3000, Markup::Phrases);
    let short = two_topics(70_000, 200, Markup::Plain);
    let other = two_topics(70_010, 200, Markup::Plain);
    for (corpus, model, objective) in [
        (&short, Model::Joint, Objective::NegativeSampling),
        (&long, Model::SphraseR, Objective::NegativeSampling),
        (&short, Model::Skipb, Objective::NegativeSampling),
        (&short, Model::Word2vec, Objective::SampledSoftmax),
    ] {
        let mut settings = Settings {
            dim: 8,
            window: 1,
            epochs: 4,
            objective,
            batch: 100,
            ..Default::default()
        };
        // Sampled softmax saves no checkpoint until it has taken enough batches.
        let steps = if objective == Objective::SampledSoftmax {
            2
        } else {
            1
        };
        if model == Model::Joint {
            settings.subwords = Some(Subwords {
                buckets: 999,
                ..Default::default()
            });
        }
        let unbroken = run(corpus, model, &settings, 1).unwrap();

        let folder = tempfile::tempdir().unwrap();
        let checkpoint = Checkpoint::beside(&folder.path().join("v"), Some(Duration::ZERO));
        let training = |corpus, settings| {
            Training::new(corpus, model, settings, 1, Level::best())
                .with_checkpoint(Some(&checkpoint))
        };
        let (tries, resumed) = (1..20)
            .find_map(|tries| Some((tries, run_steps(training(corpus, &settings), steps)?)))
            .unwrap();
        assert!(tries >= 4, "{model}");
        assert!(resumed.vectors == unbroken.vectors, "{model}");
        assert_eq!(resumed.summary, unbroken.summary, "{model}");

        let longer = Settings {
            epochs: 5,
            ..settings.clone()
        };
        let refusal = |training: Training| training.run(&|_, _| Ok(())).unwrap_err().to_string();
        assert!(refusal(training(&other, &settings)).contains("the corpus changed"));
        assert!(refusal(training(corpus, &longer)).contains("epochs was 4 and is now 5"));
    }
}

#[test]
fn with_no_phrases_every_model_is_word2vec() {
    let settings = Settings {
        dim: 8,
        epochs: 1,
        sample: 1e-3,
        ..Default::default()
    };
    for markup in [Markup::Plain, Markup::Phrases] {
        let corpus = two_topics(20_000, 100, markup);
        let vectors = |model| run(&corpus, model, &settings, 1).unwrap().vectors;
        for model in [
            Model::Sphrase,
            Model::SphraseR,
            Model::SphraseNu,
            Model::Placebo,
        ] {
            assert_eq!(
                vectors(model) == vectors(Model::Word2vec),
                markup == Markup::Plain,
                "{model}"
            );
        }
    }
}

#[test]
fn words_of_one_topic_come_together_at_every_level() {
    let corpus = two_topics(100_000, 1200, Markup::Plain);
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
        assert!(separates_topics(&vectors, 1000), "{level}");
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
    let mut loss = Loss {
        sum: 134_217_728.0,
        pairs: 1,
    };
    loss += Loss { sum: 1.0, pairs: 0 };
    assert_eq!(loss.mean(), 134_217_729.0);
}
