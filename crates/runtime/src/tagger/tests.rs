use serde_json::{Value, json};

use super::features::{Location, SparseFeature};
use super::votes::{Mention, add_votes};
use super::windows::WINDOW;
use crate::{Error, Feature, Span, Tagger, locate};

/// The length of the magic bytes, the kind and the format.
const PREAMBLE: usize = 16;

fn fixture(name: &str) -> Vec<u8> {
    let folder = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../../tests/fixtures/release-1"
    );
    std::fs::read(format!("{folder}/{name}")).unwrap()
}

fn text_fixture(name: &str) -> String {
    String::from_utf8(fixture(name)).unwrap()
}

fn released_tagger() -> Tagger {
    let tagger = Tagger::from_bytes(&fixture("tagger.bin")).unwrap();
    tagger.with_level("plain".parse().unwrap())
}

fn iob2(spans: &[Span], length: usize) -> Vec<String> {
    let mut tags = vec!["O".to_owned(); length];
    for span in spans {
        tags[span.start..span.end].fill(format!("I-{}", span.kind));
        tags[span.start] = format!("B-{}", span.kind);
    }
    tags
}

/// The cells of each row of each sentence.
fn rows(conll: &str) -> Vec<Vec<Vec<&str>>> {
    let sentences = conll.split("\n\n").filter(|block| !block.trim().is_empty());
    sentences
        .map(|block| {
            block
                .trim()
                .lines()
                .map(|row| row.split_whitespace().collect())
                .collect()
        })
        .collect()
}

#[test]
fn a_released_tagger_gives_tokens_the_tags_that_it_gave_then() {
    let tagger = released_tagger();
    let expected = text_fixture("dev-tags.conll");
    let sentences = rows(&expected);
    let mut compared = 0;
    for document in sentences.split(|sentence| sentence[0][0] == "-DOCSTART-") {
        let tokens: Vec<Vec<&str>> = document
            .iter()
            .map(|sentence| sentence.iter().map(|cells| cells[0]).collect())
            .collect();
        for (sentence, spans) in document.iter().zip(tagger.tag_tokens(&tokens)) {
            let tags: Vec<&str> = sentence
                .iter()
                .map(|cells| cells[cells.len() - 1])
                .collect();
            assert_eq!(iob2(&spans, tags.len()), tags);
            compared += tags.len();
        }
    }
    assert_eq!(compared, 361);
}

#[test]
fn a_released_tagger_gives_text_the_tags_that_it_gave_then() {
    let tagger = released_tagger();
    let mut written = String::new();
    for line in text_fixture("text.txt").lines() {
        let entities = tagger.tag(line);
        for sentence in locate(line) {
            for place in sentence.places {
                let entity = entities
                    .iter()
                    .find(|entity| entity.bytes.contains(&place.start));
                let tag = match entity {
                    Some(entity) if entity.bytes.start == place.start => {
                        format!("B-{}", entity.kind)
                    }
                    Some(entity) => format!("I-{}", entity.kind),
                    None => "O".to_owned(),
                };
                written += &format!("{}\t{tag}\n", &line[place]);
            }
            written += "\n";
        }
    }
    assert_eq!(written, text_fixture("text-tags.conll"));
}

#[test]
fn offsets_count_both_code_points_and_bytes() {
    let text = format!("“Zoë” — 北京。\n{}", text_fixture("text.txt"));
    let characters: Vec<char> = text.chars().collect();
    let entities = released_tagger().tag(&text);
    assert!(entities.len() > 10);
    for entity in entities {
        assert_eq!(
            String::from_iter(&characters[entity.start..entity.end]),
            entity.text
        );
        assert_eq!(text[entity.bytes], entity.text);
    }
}

#[test]
fn threads_can_share_a_tagger() {
    fn assert_send_and_sync(_: &(impl Send + Sync)) {}
    let tagger = released_tagger();
    assert_send_and_sync(&tagger);
    let text = text_fixture("text.txt");
    std::thread::scope(|scope| {
        let other = scope.spawn(|| tagger.tag(&text));
        assert_eq!(tagger.tag(&text), other.join().unwrap());
    });
}

#[test]
fn empty_and_very_long_sentences_are_tagged() {
    let tagger = released_tagger();
    assert_eq!(tagger.tag(" \n"), []);
    let text = text_fixture("text.txt");
    let long: Vec<&str> = text.split_whitespace().cycle().take(3 * WINDOW).collect();
    let spans = tagger.tag_tokens(&[Vec::new(), long, vec![""]]);
    assert_eq!(spans[0], []);
    assert!(spans[1].is_sorted_by(|first, second| first.end <= second.start));
    assert!(spans[1].last().unwrap().start > 2 * WINDOW);
}

/// The parts of the released tagger, to be changed and then stored with a valid digest.
struct Parts {
    header: Value,
    weights: Vec<u8>,
    vocabulary: Value,
    word_vectors: Vec<u8>,
    ngram_vectors: Vec<u8>,
}

impl Parts {
    fn released() -> Self {
        let bytes = fixture("tagger.bin");
        let mut rest = &bytes[PREAMBLE..];
        let mut next_part = || {
            let length = u64::from_le_bytes(rest.split_off(..8).unwrap().try_into().unwrap());
            rest.split_off(..length as usize).unwrap().to_vec()
        };
        Self {
            header: serde_json::from_slice(&next_part()).unwrap(),
            weights: next_part(),
            vocabulary: serde_json::from_slice(&next_part()).unwrap(),
            word_vectors: next_part(),
            ngram_vectors: next_part(),
        }
    }

    fn load(self) -> Result<Tagger, Error> {
        let header = self.header.to_string().into_bytes();
        let vocabulary = self.vocabulary.to_string().into_bytes();
        let mut bytes = fixture("tagger.bin")[..PREAMBLE].to_vec();
        for part in [
            header,
            self.weights,
            vocabulary,
            self.word_vectors,
            self.ngram_vectors,
        ] {
            bytes.extend((part.len() as u64).to_le_bytes());
            bytes.extend(part);
        }
        let digest = blake3::hash(&bytes);
        bytes.extend(digest.as_bytes());
        Tagger::from_bytes(&bytes)
    }
}

#[test]
fn other_bytes_and_newer_formats_are_named() {
    let expected = "tagger";
    for bytes in [
        Vec::new(),
        fixture("vectors.bin"),
        fixture("tagger.checkpoint"),
    ] {
        assert_eq!(
            Tagger::from_bytes(&bytes).unwrap_err(),
            Error::WrongKind { expected }
        );
    }
    let mut newer = fixture("tagger.bin");
    newer[PREAMBLE - 4] = 3;
    let error = Tagger::from_bytes(&newer).unwrap_err();
    assert!(
        error
            .to_string()
            .contains("has format 3, and this release reads 2")
    );
}

#[test]
fn truncated_changed_and_extended_bytes_are_refused() {
    let whole = fixture("tagger.bin");
    let assert_damaged =
        |bytes: &[u8]| assert_eq!(Tagger::from_bytes(bytes).unwrap_err(), Error::Damaged);
    // The first eight offsets are the stated length of the header.
    for offset in (PREAMBLE..PREAMBLE + 8).chain((PREAMBLE..whole.len()).step_by(997)) {
        assert_damaged(&whole[..offset]);
        let mut changed = whole.clone();
        changed[offset] ^= 0x40;
        assert_damaged(&changed);
    }
    assert_damaged(&[&whole[..], &[0]].concat());
}

#[test]
fn parts_that_do_not_fit_together_are_refused_despite_a_valid_digest() {
    assert!(Parts::released().load().is_ok());
    let changes: &[fn(&mut Parts)] = &[
        |parts| parts.header = json!([]),
        |parts| parts.header["settings"]["hidden"] = json!(0),
        |parts| parts.header["settings"]["hidden"] = json!(4096),
        |parts| parts.header["settings"]["hidden"] = json!(u64::MAX),
        |parts| parts.header["settings"]["bidirectional"] = json!(false),
        |parts| parts.header["settings"]["features"] = json!(["case"]),
        |parts| parts.header["settings"]["features"] = json!(["colour"]),
        |parts| parts.header["kinds"] = json!([]),
        |parts| parts.header["kinds"] = json!(vec!["X"; 100_000]),
        |parts| parts.header["clues"] = json!([]),
        |parts| parts.header["clues"] = json!(vec![3; 100_000]),
        |parts| parts.header["vote"] = json!("high"),
        |parts| parts.weights.clear(),
        |parts| parts.weights.push(0),
        |parts| parts.weights.extend([0; 4]),
        |parts| parts.weights[..4].copy_from_slice(&f32::NAN.to_le_bytes()),
        |parts| parts.vocabulary[0] = json!(0),
        |parts| parts.vocabulary[0] = json!(u64::MAX),
        |parts| parts.vocabulary[1] = json!([1, u32::MAX]),
        |parts| parts.vocabulary[2][1] = parts.vocabulary[2][0].clone(),
        |parts| {
            parts.vocabulary = json!([1_u64 << 40, null, []]);
            parts.word_vectors.clear();
        },
        |parts| parts.word_vectors[..4].copy_from_slice(&f32::INFINITY.to_le_bytes()),
        |parts| parts.ngram_vectors.clear(),
    ];
    for (index, change) in changes.iter().enumerate() {
        let mut parts = Parts::released();
        change(&mut parts);
        assert_eq!(parts.load().err(), Some(Error::Damaged), "change {index}");
    }
}

#[test]
fn weights_that_overflow_still_give_entities_within_the_text() {
    let text = text_fixture("text.txt");
    for period in [1, 7, 101] {
        let mut parts = Parts::released();
        parts.header["vote"] = json!(1e300);
        for (index, weight) in parts.weights.chunks_mut(4).step_by(period).enumerate() {
            let extreme = if index % 2 == 0 { f32::MAX } else { f32::MIN };
            weight.copy_from_slice(&extreme.to_le_bytes());
        }
        for entity in parts.load().unwrap().tag(&text) {
            assert_eq!(text[entity.bytes], entity.text);
        }
    }
}

#[test]
fn a_key_follows_the_stated_rule() {
    let feature = SparseFeature::OtherMention {
        shape: "Xx",
        is_first: false,
        follows_capital: true,
        precedes_capital: false,
    };
    let mut hash = 0xcbf2_9ce4_8422_2325_u64;
    for &byte in b"\x07Xx false [true, false]" {
        hash = (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    }
    assert_eq!(feature.key().0, (hash << 2) | 2);
}

#[test]
fn an_unknown_feature_is_refused_with_the_choices() {
    assert_eq!("names".parse(), Ok(Feature::Names));
    assert!(
        "name"
            .parse::<Feature>()
            .unwrap_err()
            .contains("`case`, `characters`")
    );
}

#[test]
fn a_sure_mention_sways_an_unsure_one_and_no_other_word() {
    let mut sure = [0.0, 0.0, 0.0, 0.0, 30.0];
    let mut unsure = [1.0, 0.0, 0.0, 0.0, 0.0];
    let mut other_word = unsure;
    let mention = |position, scores| Mention {
        first_mention: Location {
            sentence: 0,
            position,
        },
        scores,
    };
    let mentions = vec![
        mention(7, &mut sure[..]),
        mention(7, &mut unsure[..]),
        mention(8, &mut other_word[..]),
    ];
    add_votes(mentions, 2.0);
    assert_eq!(unsure.map(f32::round), [1.0, 2.0, 2.0, 2.0, 2.0]);
    assert_eq!(other_word, [1.0, 0.0, 0.0, 0.0, 0.0]);
}
