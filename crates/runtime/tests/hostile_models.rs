//! Fuzzes the loaders behind the checksum. `FUZZ_CASES` sets the number of files made from each fixture.
//!
//! It is a program of its own, with one test, so that the allocator counts only its memory.

#[path = "../src/container/tests.rs"]
mod container;

use std::panic::catch_unwind;
use std::{env, fs};

use container::{CHANGES, parts_of, with_valid_digest};
use peak_alloc::PeakAlloc;
use phrasemark_runtime::{Classifier, Error, Tagger};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt, SeedableRng};

#[global_allocator]
static ALLOCATOR: PeakAlloc = PeakAlloc;

const FIXTURES: [&str; 6] = [
    "tagger-1.bin",
    "release-1/tagger.bin",
    "tagger-2.bin",
    "classifier-1.bin",
    "classifier-1-pairs.bin",
    "classifier-1-contexts.bin",
];
const TEXT: &str = "Jane Eyre sailed to New York. Zoë won't take 2 aspirin in 北京 🌧, Jane said.";
/// Loading a file and running it on [`TEXT`] may take this many times its size, and [`SLACK`] more.
const MEMORY_FACTOR: usize = 40;
const SLACK: usize = 1 << 20;
/// Sizes at which arithmetic goes wrong, and the bits of floats that do: the greatest, infinity and NaN.
const EDGE_WORDS: [u32; 16] = [
    0,
    1,
    2,
    3,
    8,
    255,
    256,
    4096,
    65_535,
    65_536,
    1 << 24,
    1 << 31,
    u32::MAX,
    0x7f7f_ffff,
    0xff7f_ffff,
    0x7f80_0000,
];
const EDGE_NUMBERS: [&str; 8] = [
    "0",
    "1",
    "2",
    "-1",
    "4096",
    "1000000000",
    "18446744073709551615",
    "1e38",
];

fn mutate(parts: &mut Vec<Vec<u8>>, rng: &mut impl Rng) {
    let number = rng.random_range(0..parts.len());
    let other = rng.random_range(0..parts.len());
    let part = &mut parts[number];
    let at = rng.random_range(0..=part.len());
    match rng.random_range(0..10) {
        0 => CHANGES.choose(rng).unwrap()(part),
        1 => part.truncate(at / 4 * 4),
        2 => part
            .iter_mut()
            .skip(at)
            .take(1)
            .for_each(|byte| *byte = rng.random()),
        3..=5 => {
            let word = EDGE_WORDS.choose(rng).unwrap().to_le_bytes();
            let words = *[1, 1, usize::MAX].choose(rng).unwrap();
            let (all, _) = part.as_chunks_mut();
            all.iter_mut()
                .skip(at / 4)
                .take(words)
                .for_each(|own| *own = word);
        }
        6 => replace_number(part, at, EDGE_NUMBERS.choose(rng).unwrap()),
        7 => parts[number] = parts[other].clone(),
        8 if parts.len() > 1 => drop(parts.remove(number)),
        // Neighbours that are resized alike may still fit each other.
        _ => {
            let halves = rng.random_range(0..5);
            for part in parts.iter_mut().skip(number).take(rng.random_range(1..8)) {
                match <[u8; 4]>::try_from(&part[..]) {
                    Ok(word) => {
                        *part = (u32::from_le_bytes(word).wrapping_mul(halves) / 2)
                            .to_le_bytes()
                            .into()
                    }
                    Err(_) => *part = part.repeat(2)[..part.len() * halves as usize / 2].into(),
                }
            }
        }
    }
}

/// Replaces the first run of digits from `at` on, as a part that is JSON has them.
fn replace_number(part: &mut Vec<u8>, at: usize, number: &str) {
    if let Some(start) = (at..part.len()).find(|&index| part[index].is_ascii_digit()) {
        let length = part[start..]
            .iter()
            .take_while(|byte| byte.is_ascii_digit())
            .count();
        part.splice(start..start + length, number.bytes());
    }
}

/// Loads a model of either kind, and checks that its answers are at least well formed.
fn load_and_run(bytes: &[u8]) -> Result<(), Error> {
    let is_score = |score: f64| (0.0..=1.0).contains(&score);
    match Tagger::from_bytes(bytes) {
        Err(Error::WrongKind { .. }) => {
            let classifier = Classifier::from_bytes(bytes)?;
            let texts = &[TEXT, "No rain today"][..classifier.text_count()];
            let prediction = classifier.predict_texts(texts).unwrap();
            assert!(
                prediction
                    .top(usize::MAX)
                    .iter()
                    .all(|own| is_score(own.score))
            );
            classifier.explain(texts).unwrap();
        }
        tagger => {
            let tagger = tagger?;
            for entity in tagger.tag(TEXT) {
                assert!(TEXT[entity.bytes] == entity.text && is_score(entity.score));
                assert!(tagger.kinds().contains(&entity.kind));
            }
        }
    }
    Ok(())
}

#[test]
fn no_damaged_file_panics_or_takes_much_memory() {
    let cases: u64 = env::var("FUZZ_CASES").map_or(5000, |cases| cases.parse().unwrap());
    let mut failures = Vec::new();
    for name in FIXTURES {
        let original = fs::read(format!("../../tests/fixtures/{name}")).unwrap();
        let mut newer = original.clone();
        newer[12] = 99;
        assert!(
            load_and_run(&newer)
                .unwrap_err()
                .to_string()
                .contains("upgrade")
        );

        let mut loaded = 0;
        for seed in 0..cases {
            let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
            let mut parts = parts_of(&original);
            for _ in 0..rng.random_range(1..=3) {
                mutate(&mut parts, &mut rng);
            }
            let mut bytes = with_valid_digest(&original, &parts);
            // The first part's stated length is false too, now and then.
            if seed.is_multiple_of(50) {
                bytes[16 + rng.random_range(0..8)] = rng.random();
            }
            let allowed = ALLOCATOR.current_usage() + MEMORY_FACTOR * bytes.len() + SLACK;
            ALLOCATOR.reset_peak_usage();
            match catch_unwind(|| load_and_run(&bytes)) {
                Err(_) => failures.push(format!("{name}, seed {seed}: a panic")),
                Ok(_) if ALLOCATOR.peak_usage() > allowed => {
                    failures.push(format!(
                        "{name}, seed {seed}: {} bytes",
                        ALLOCATOR.peak_usage()
                    ));
                }
                Ok(outcome) => loaded += u64::from(outcome.is_ok()),
            }
        }
        println!("{name}: {loaded} of {cases} loaded");
        // Otherwise the files would test only the first checks, or none.
        assert!((cases / 50..cases * 9 / 10).contains(&loaded), "{name}");
    }
    assert!(failures.is_empty(), "{failures:#?}");
}
