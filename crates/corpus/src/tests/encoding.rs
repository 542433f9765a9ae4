//! Encoded corpora, and phrases that are found in them from counts.

use std::fs;

use super::*;

#[test]
fn encoding_ranks_words_and_keeps_boundaries() {
    let corpus = encoded(
        "b [[A 12]]\na 34 a",
        Spelling {
            lowercase: true,
            zero_digits: true,
        },
    )
    .unwrap();
    assert_eq!(corpus.words(), ["a", "00", "b"]);
    assert_eq!(corpus.counts(), [3, 2, 1]);
    assert_eq!(corpus.vocabulary_size(2), 2);
    let mut tokens = Vec::new();
    corpus.read_chunk(0, &mut tokens).unwrap();
    let found: Vec<_> = tokens
        .iter()
        .map(|token| (token.word().0, token.starts_paragraph(), token.joined()))
        .collect();
    assert_eq!(
        found,
        [
            (2, true, false),
            (0, false, false),
            (1, false, true),
            (0, true, false),
            (1, false, false),
            (0, false, false)
        ]
    );
    assert!(
        encoded("", Spelling::default())
            .err()
            .unwrap()
            .to_string()
            .contains("0 tokens read")
    );
}

#[test]
fn a_cut_or_newer_encoded_corpus_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("c");
    let mut file = phrasemark_io::AtomicFile::create(&path).unwrap();
    encode(
        &[Source::bytes("t", "a b c")],
        &Default::default(),
        Spelling::default(),
        &mut file,
        &|_, _| Ok(()),
    )
    .unwrap();
    file.commit().unwrap();
    let mut bytes = fs::read(&path).unwrap();
    for length in 0..bytes.len() {
        fs::write(&path, &bytes[..length]).unwrap();
        assert!(EncodedCorpus::open(&path).is_err(), "{length}");
    }
    bytes[12] = 9;
    fs::write(&path, &bytes).unwrap();
    assert!(
        EncodedCorpus::open(&path)
            .err()
            .unwrap()
            .to_string()
            .contains("upgrade")
    );
}

/// The file is nearly all a hole, which reads as the word with id 0.
#[cfg(unix)]
#[test]
fn a_corpus_of_over_four_billion_tokens_is_read_to_its_end() {
    use std::os::unix::fs::FileExt;
    let file = tempfile::NamedTempFile::new().unwrap();
    let many = 1_u64 << 32;
    let words = vec!["a".into(), "b".into()];
    let chunk_ends = vec![many, many + 2];
    let index = crate::encoded::Index {
        spelling: Spelling::default(),
        rewritten: false,
        stats: Stats::default(),
        chunk_ends,
        words,
        counts: vec![many + 1, 1],
    };
    let end = [
        &[1, 0, 0, 0],
        &serde_json::to_vec(&index).unwrap()[..],
        &(16 + 4 * (many + 2)).to_le_bytes(),
    ]
    .concat();
    file.as_file()
        .write_all_at(b"PHRASEMARK\0C\x01", 0)
        .unwrap();
    file.as_file()
        .write_all_at(&end, 16 + 4 * (many + 1))
        .unwrap();
    let corpus = EncodedCorpus::open(file.path()).unwrap();
    let mut tokens = Vec::new();
    corpus.read_chunk(1, &mut tokens).unwrap();
    assert_eq!(
        (corpus.tokens(), tokens[0].word().0, tokens[1].word().0),
        (many + 2, 0, 1)
    );
}

#[test]
fn phrases_are_found_from_counts_and_compared_with_the_marked_ones() {
    let long = "a b c d e f g h i j k l";
    let line = |n: usize| {
        format!(
            "w{} [[Red Fox Inn]] v{} , [[u{n} t{n}]]\nw{} v{} s{n} {long}\n",
            n % 23,
            n % 29,
            n % 19,
            n % 31
        )
    };
    let corpus = encoded(&(0..40).map(line).collect::<String>(), Spelling::default()).unwrap();
    for finder in [Finder::NPMI, Finder::Word2phrase(10.0)] {
        let found = finder.mark_temporary(&corpus, &|_, _| Ok(())).unwrap();
        let mut lines = Vec::new();
        found
            .for_each_line(|line| {
                lines.push(line.to_owned());
                Ok(())
            })
            .unwrap();
        assert_eq!(lines[0], "w0 [[Red Fox Inn]] v0 , u0 t0");
        assert_eq!(
            (found.stats().marked_phrases, found.stats().found_again),
            (Some(80), Some(40))
        );
        // Twelve words that always stand together are still no one phrase.
        assert!(lines[1].matches("[[").count() > 1, "{}", lines[1]);
    }
}
