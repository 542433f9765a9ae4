use phrasemark_io::{AtomicFile, Input, Result};
use phrasemark_simd::Level;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::internal::Search;
use crate::{Format, Lookup, Vectors};

fn read(bytes: &[u8]) -> Result<Vectors> {
    Ok(Vectors::read_from(Input::new("v", bytes)?, Default::default())?.0)
}

fn table(words: &[&str], values: &[f32]) -> Vectors {
    Vectors::new(
        words.iter().copied(),
        values.len() / words.len(),
        values.to_vec(),
    )
    .unwrap()
}

#[test]
fn formats_are_detected_from_content() {
    for (bytes, words, values) in [
        (
            &b"2 2\nx\xc2\xa0y 1 2\n\xe2\x80\x89 3 4\n"[..],
            &["x\u{a0}y", "\u{2009}"][..],
            &[1.0, 2.0, 3.0, 4.0][..],
        ),
        (
            b"2 1\nup \x00\x00\x80\x3fsky \x00\x00\x00\x40",
            &["up", "sky"],
            &[1.0, 2.0],
        ),
        (
            b"2 1\nup \x00\x00\x80\x3f\nsky \x00\x00\x00\x40\n",
            &["up", "sky"],
            &[1.0, 2.0],
        ),
        (b"3 1\nx 1\ny 2\nx 3\n", &["x", "y"], &[1.0, 2.0]),
        (
            b"sun 1 2\nsea 3 4\n",
            &["sun", "sea"],
            &[1.0, 2.0, 3.0, 4.0],
        ),
        (b"1 2\nx 1 2 \n", &["x"], &[1.0, 2.0]),
        (b"\xef\xbb\xbf1 2\r\n\r\nx\t1\t2 \r\n", &["x"], &[1.0, 2.0]),
        (b"1 2\ncaf\xe9 1 2", &["café"], &[1.0, 2.0]),
    ] {
        assert_eq!(read(bytes).unwrap(), table(words, values), "{bytes:?}");
    }
}

#[test]
fn broken_files_are_refused_with_their_cause() {
    for (bytes, message) in [
        (
            &b"3 1\nx 1\ny 2\n"[..],
            "promises 3 words but the file holds 2",
        ),
        (
            b"2 1\nup \x00\x00\x80\x3fsky \x00\x00",
            "promises 2 words but the file holds 1",
        ),
        (b"99999999999 2\nx 1 2\n", "promises 99999999999"),
        (b"1 99999999999\nx 1\n", "outside the limits"),
        (b"x 1 2\ny 3\n", "v:2: has 1 values"),
        (b"x 1 nan\n", "v:1: `nan` is not a finite number"),
        (b"x 0,5 1,5\n", "a point for decimals"),
        (b"1 1\nx \x00\x00\xc0\x7f", "row 1 is not finite"),
        (b"", "holds no vectors"),
    ] {
        let error = read(bytes).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn an_outputs_extension_chooses_its_format() {
    let format = |name: &str, has_subwords| Format::for_path(name.as_ref(), has_subwords);
    assert_eq!(format("v.BIN.gz", false), Format::Binary);
    assert_eq!(format("v.bin", true), Format::FastText);
    assert_eq!(format("v.npy", true), Format::Npy);
    assert_eq!(format("v", true), Format::Text);
}

#[test]
fn changing_a_clone_leaves_the_original() {
    let original = table(&["a", "b"], &[1.0, 2.0]);
    assert_ne!(original.clone().randomised(1), original);
    assert_eq!(original.values(), [1.0, 2.0]);
}

#[test]
fn a_word_with_a_space_is_not_written() {
    let folder = tempfile::tempdir().unwrap();
    let mut file = AtomicFile::create(&folder.path().join("v")).unwrap();
    assert!(
        table(&["red fox"], &[1.0])
            .write(&mut file, Format::Text)
            .unwrap_err()
            .to_string()
            .contains("`red fox`")
    );
}

#[test]
fn lookup_prefers_the_exact_word_then_the_most_frequent_case() {
    let vectors = table(&["Bush", "bush", "US", "us", "00", "straße"], &[0.0; 6]);
    let lookup = Lookup::new(&vectors);
    let rows = ["bush", "BUSH", "Us", "42", "4", "strasse"].map(|word| lookup.row(word));
    assert_eq!(rows, [Some(1), Some(0), Some(2), Some(4), None, None]);
    assert_eq!(lookup.row_ignoring_case("bush"), Some(0));
    assert_eq!(
        Lookup::new(&table(&["10", "00"], &[0.0; 2])).row("42"),
        None
    );
}

#[test]
fn search_agrees_with_a_plain_scan() {
    let vectors = Vectors::new((0..1000).map(|n| n.to_string()), 13, vec![0.0; 13_000])
        .unwrap()
        .randomised(1);
    let queries: Vec<f32> = (0..200).flat_map(|row| vectors.unit_vector(row)).collect();
    let plain = |query: usize| {
        let cosine = |row| {
            vectors
                .unit_vector(row)
                .iter()
                .zip(&queries[query * 13..])
                .map(|(a, b)| a * b)
                .sum::<f32>()
        };
        let mut rows: Vec<(usize, f32)> = (0..900)
            .filter(|row| *row != query)
            .map(|row| (row, cosine(row)))
            .collect();
        rows.sort_by(|a, b| b.1.total_cmp(&a.1));
        rows[..3].iter().map(|(row, _)| *row).collect::<Vec<_>>()
    };
    let expected: Vec<_> = (0..200).map(plain).collect();
    for level in Level::available() {
        let found =
            Search::new(&vectors, 900, level).nearest(&queries, 3, |query, row| query != row);
        let rows: Vec<Vec<usize>> = found
            .iter()
            .map(|best| best.iter().map(|neighbour| neighbour.row).collect())
            .collect();
        assert_eq!(rows, expected, "{level}");
    }
}

#[test]
fn a_skip_bigrams_neighbours_are_skip_bigrams() {
    let vectors = table(
        &["a*b", "x", "c*d", "*"],
        &[1.0, 0.0, 1.0, 0.1, 1.0, 1.0, 0.0, 1.0],
    );
    let found = vectors.neighbours(&[0, 1], 5, Level::best());
    assert_eq!(
        found
            .iter()
            .map(|best| best.iter().map(|n| n.row).collect())
            .collect::<Vec<Vec<_>>>(),
        [[2], [3]]
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn what_is_written_reads_back_exactly(
        rows in prop::collection::btree_map("[a-cé0-9#\u{a0}]{1,4}", prop::array::uniform3(prop::num::f32::NORMAL | prop::num::f32::ZERO), 1..6),
    ) {
        let vectors = Vectors::new(rows.keys().cloned(), 3, rows.values().flatten().copied().collect()).unwrap();
        let folder = tempfile::tempdir().unwrap();
        for &format in Format::ALL {
            let path = folder.path().join("v.bin");
            let mut file = AtomicFile::create(&path).unwrap();
            vectors.write(&mut file, format).unwrap();
            file.commit().unwrap();
            prop_assert_eq!(&Vectors::read(&path).unwrap(), &vectors);
        }
    }
}
