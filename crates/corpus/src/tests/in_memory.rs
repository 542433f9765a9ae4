//! Sentences and encoded corpora that are held in memory.

use std::ops::Range;

use phrasemark_io::Progress;

use super::read_with;
use crate::encoded::Scratch;
use crate::{Collection, EncodedCorpus, Finder, Format, Lexicon};
use crate::{ReadOptions, Sentences, Source, Spelling};

const QUIET: Progress = &|_, _| Ok(());

struct Sentence {
    tokens: Vec<String>,
    phrases: Vec<Range<usize>>,
}

/// Enough sentences for several blocks and chunks, with every edge case among them.
fn varied_sentences() -> Vec<Sentence> {
    let long_token = "x".repeat(201);
    let mut sentences = Vec::new();
    for number in 0..40_000 {
        let (text, phrases) = match number % 5 {
            0 => (String::new(), vec![]),
            1 => (format!("Red Fox w{number} Barn Owl"), vec![3..5, 0..2]),
            2 => (
                format!("a {long_token} b didn't [[x]] “é”"),
                vec![0..3, 3..4],
            ),
            3 => ("a b c d e f g h i j k l m".into(), vec![0..11, 11..13]),
            _ => (format!("turn it off v{}", number % 7), vec![]),
        };
        let tokens = text.split_whitespace().map(String::from).collect();
        sentences.push(Sentence { tokens, phrases });
    }
    sentences
}

fn in_memory(sentences: &[Sentence]) -> Sentences {
    let mut stored = Sentences::new("sentences");
    for sentence in sentences {
        stored.push(&sentence.tokens, &sentence.phrases).unwrap();
    }
    stored
}

fn as_json_lines(sentences: &[Sentence]) -> Source {
    let mut text = String::new();
    for sentence in sentences {
        let phrases = sentence.phrases.iter();
        let spans: Vec<[usize; 2]> = phrases.map(|span| [span.start, span.end]).collect();
        let record = serde_json::json!({ "tokens": sentence.tokens, "phrase_spans": spans });
        text += &format!("{record}\n");
    }
    Source::bytes("sentences", text)
}

#[test]
fn sentences_give_the_corpus_that_the_same_json_lines_do() {
    let sentences = varied_sentences();
    let stored = in_memory(&sentences);
    assert_eq!(stored.len(), sentences.len());
    assert!(stored.blocks().len() > 1);
    let memory_sources = [Source::from(stored)];
    let file_sources = [as_json_lines(&sentences)];
    let spelling = Spelling {
        lowercase: true,
        zero_digits: false,
    };
    let folder = tempfile::tempdir().unwrap();

    let filtered = ReadOptions {
        format: Format::Jsonl,
        drop_repeats: true,
        ..Default::default()
    };
    for options in [ReadOptions::default(), filtered] {
        let memory = EncodedCorpus::in_memory(&memory_sources, &options, spelling, QUIET).unwrap();
        let file =
            EncodedCorpus::temporary(&file_sources, &options, spelling, folder.path(), QUIET)
                .unwrap();
        assert!(memory.chunks() > 1);
        assert_eq!(memory.stats(), file.stats());
        assert_eq!(memory.digest().unwrap(), file.digest().unwrap());
    }
}

#[test]
fn corpora_derived_from_one_in_memory_stay_in_memory() {
    let sources = [Source::from(in_memory(&varied_sentences()[..200]))];
    let options = ReadOptions::default();
    let corpus = EncodedCorpus::in_memory(&sources, &options, Spelling::default(), QUIET).unwrap();
    let list = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(list.path(), "turn off").unwrap();
    let collection = Collection::read(&[list.path()]).unwrap();
    let lexicon = Lexicon::learn(&collection, &corpus).unwrap();

    let marked = Finder::NPMI.mark_temporary(&corpus, QUIET).unwrap();
    assert!(matches!(marked.scratch(), Scratch::Memory));
    assert_eq!(marked.tokens(), corpus.tokens());
    let rewritten = lexicon.rewrite_temporary(&corpus, QUIET).unwrap();
    assert!(matches!(rewritten.scratch(), Scratch::Memory));
    assert!(rewritten.words().contains(&"turn_off".into()));
}

#[test]
fn a_bad_sentence_is_refused_by_its_number_and_leaves_no_trace() {
    let mut sentences = Sentences::new("sentences");
    sentences.push(&["a"], &[]).unwrap();
    for (tokens, phrases, problem) in [
        (vec!["b", "New York"], vec![], "white space"),
        (vec![""], vec![], "is empty"),
        (vec!["b\u{1}"], vec![], "control character"),
        (vec!["b", "c"], vec![0..1, 1..3], "within its 2 tokens"),
        (vec!["b", "c"], vec![0..1, 1..1], "within its 2 tokens"),
        (vec!["b", "c", "d"], vec![1..3, 0..2], "overlap"),
    ] {
        let message = sentences.push(&tokens, &phrases).unwrap_err().to_string();
        assert!(message.starts_with("sentences:2: "), "{message}");
        assert!(message.contains(problem), "{message}");
    }
    let (text, stats) = read_with(&[sentences.into()], &ReadOptions::default());
    assert_eq!(text, "a");
    assert_eq!(stats.documents, 1);
}

#[test]
fn the_digest_follows_tokens_and_phrases_but_not_the_name() {
    let digest = |name: &str, tokens: &[&str], phrases: &[Range<usize>]| {
        let mut sentences = Sentences::new(name);
        sentences.push(tokens, phrases).unwrap();
        sentences.digest()
    };
    let tokens = ["a", "b", "c", "d"];
    let original = digest("x", &tokens, &[0..2, 2..4]);
    assert_eq!(original, digest("y", &tokens, &[2..4, 0..2]));
    assert_ne!(original, digest("x", &tokens, &[0..3, 3..4]));
    assert_ne!(original, digest("x", &["a", "b", "c", "e"], &[0..2, 2..4]));
}
