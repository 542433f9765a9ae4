use std::fs;
use std::io::Write;
use std::time::{Duration, SystemTime};

use crate::internal::{sweep_abandoned, thousands, write_atomically};
use crate::{AtomicFile, Lines, Result};

fn lines_of(bytes: &[u8]) -> Result<Vec<String>> {
    let mut lines = Lines::from_bytes("f", bytes)?;
    let mut all = Vec::new();
    while let Some(line) = lines.read()? {
        all.push(line.text.to_owned());
    }
    Ok(all)
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn bzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = bzip2::write::BzEncoder::new(Vec::new(), Default::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn zstandard(bytes: &[u8]) -> Vec<u8> {
    zstd::encode_all(bytes, 1).unwrap()
}

#[test]
fn encodings_and_line_ends_give_the_same_lines() {
    let little = |text: &str| {
        text.encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>()
    };
    let big = |text: &str| {
        text.encode_utf16()
            .flat_map(u16::to_be_bytes)
            .collect::<Vec<_>>()
    };
    for bytes in [
        "café\n\nx\n".into(),
        "café\r\n\r\nx".into(),
        "café\r\rx\r".into(),
        "\u{feff}café\n\n\u{feff}x".into(),
        b"caf\xe9\n\nx\n".to_vec(),
        little("\u{feff}café\r\n\r\nx"),
        little("café\n\nx"),
        big("\u{feff}café\n\nx"),
        big("café\n\nx"),
    ] {
        assert_eq!(lines_of(&bytes).unwrap(), ["café", "", "x"], "{bytes:?}");
    }
}

#[test]
fn every_stream_of_a_compressed_file_is_read_and_a_cut_one_is_refused() {
    for pack in [gzip, bzip, zstandard] {
        let bytes = [pack(b"x y\n"), pack(b"z\n")].concat();
        assert_eq!(lines_of(&bytes).unwrap(), ["x y", "z"]);
        let error = lines_of(&bytes[..bytes.len() - 3]).unwrap_err().to_string();
        assert!(
            error.starts_with("f: ") && error.contains("truncated"),
            "{error}"
        );
    }
}

#[test]
fn binary_data_long_lines_and_deep_compression_are_refused() {
    assert!(
        lines_of(b"ok\n\x01\x02\0\0")
            .unwrap_err()
            .to_string()
            .starts_with("f:2: holds a zero byte")
    );
    assert!(
        lines_of(&vec![b'x'; 17 << 20])
            .unwrap_err()
            .to_string()
            .contains("limit of 16 MiB")
    );
    assert_eq!(lines_of(&gzip(&gzip(&gzip(b"x")))).unwrap(), ["x"]);
    assert!(
        lines_of(&gzip(&gzip(&gzip(&gzip(b"x")))))
            .unwrap_err()
            .to_string()
            .contains("more than 3 times")
    );
}

#[test]
fn an_unfinished_file_leaves_the_old_one_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out");
    write_atomically(&path, "old").unwrap();
    let mut file = AtomicFile::create(&path).unwrap();
    file.write_all(b"new").unwrap();
    drop(file);
    assert_eq!(fs::read(&path).unwrap(), b"old");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn sweeping_takes_abandoned_files_and_spares_live_ones() {
    let folder = tempfile::tempdir().unwrap();
    let abandoned = folder.path().join(".phrasemark-dead.partial");
    fs::write(&abandoned, "half").unwrap();
    let live = AtomicFile::create(&folder.path().join("out")).unwrap();
    for entry in fs::read_dir(folder.path()).unwrap() {
        let file = fs::File::options()
            .write(true)
            .open(entry.unwrap().path())
            .unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(60))
            .unwrap();
    }
    sweep_abandoned(folder.path());
    assert!(!abandoned.exists());
    live.commit().unwrap();
}

#[test]
fn counts_get_separators() {
    assert_eq!(
        [0, 999, 1000, 60_003_020].map(thousands),
        ["0", "999", "1,000", "60,003,020"]
    );
}

#[cfg(not(feature = "zip"))]
#[test]
fn a_zip_archive_names_the_feature_that_reads_it() {
    let error = lines_of(b"PK\x03\x04").unwrap_err().to_string();
    assert!(error.contains("`zip` feature"), "{error}");
}

#[cfg(not(feature = "tar"))]
#[test]
fn a_tar_archive_names_the_feature_that_reads_it() {
    let header = [&[0; 257], b"ustar\0".as_slice()].concat();
    let input = crate::Input::new("f", header.as_slice()).unwrap();
    let error = crate::internal::for_each_member(input, |_, _| Ok(true)).unwrap_err();
    assert!(error.to_string().contains("`tar` feature"), "{error}");
}
