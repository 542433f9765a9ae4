use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

use super::*;

/// Answers one request for each body, on loopback, promising `extra` bytes more than it sends.
fn serve(bodies: Vec<Vec<u8>>, extra: usize) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for (body, stream) in bodies.into_iter().zip(listener.incoming()) {
            let mut stream = stream.unwrap();
            BufReader::new(&stream).lines().find(|line| line.as_ref().unwrap().is_empty());
            write!(stream, "HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: {}\r\n\r\n", body.len() + extra)
                .unwrap();
            let _ = stream.write_all(&body);
        }
    });
    url
}

fn sha256(text: &str) -> String {
    digest::of_stream(&mut text.as_bytes(), Path::new("")).unwrap()
}

fn store(cache: &Path, mirror: Option<&Path>, sha256: &str, url: &str, more: &str) -> Store {
    let manifest = format!(
        "[[dataset]]\nname='d'\nabout=''\nlicence=''\ncredit=''\n[[dataset.file]]\npath='d/f'\nbytes=5\nsha256='{sha256}'\nurl='{url}'\n{more}"
    );
    let assets = Assets { manifest: manifest.leak(), ..Default::default() };
    Store::new(&assets, Some(cache.into()), mirror.map(|path| path.to_str().unwrap().into()), url.is_empty()).unwrap()
}

fn get(store: &Store) -> Result<Vec<u8>> {
    Ok(fs::read(store.path(&DataRef("data:d".into()), &())?).unwrap())
}

fn archive(members: &[(&str, &str)]) -> Vec<u8> {
    let mut builder = tar::Builder::new(flate2::write::GzEncoder::new(Vec::new(), Default::default()));
    for (name, text) in members {
        let mut header = tar::Header::new_gnu();
        header.set_size(text.len() as u64);
        builder.append_data(&mut header, name, text.as_bytes()).unwrap();
    }
    builder.into_inner().unwrap().finish().unwrap()
}

#[test]
fn the_digest_is_sha256() {
    assert_eq!(sha256("abc"), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}

#[test]
fn a_download_is_cached_and_a_damaged_copy_is_replaced() {
    let cache = tempfile::tempdir().unwrap();
    let with = |url: &str| store(cache.path(), None, &sha256("hello"), url, "");
    assert_eq!(get(&with(&serve(vec!["hello".into()], 0))).unwrap(), b"hello");
    assert_eq!(get(&with("")).unwrap(), b"hello");
    fs::write(cache.path().join("data/d/f"), "jello").unwrap();
    assert_eq!(with("").verify(with("").manifest.dataset("d").unwrap())[0].1, Some(false));
    assert!(matches!(get(&with("")), Err(Error::Unavailable(_))));
    assert_eq!(get(&with(&serve(vec!["hello".into()], 0))).unwrap(), b"hello");
}

#[test]
fn a_cut_or_altered_download_never_enters_the_cache() {
    for (body, extra) in [("hel", 2), ("hel", 0), ("jello", 0), ("hello!", 0)] {
        let cache = tempfile::tempdir().unwrap();
        let outcome = get(&store(cache.path(), None, &sha256("hello"), &serve(vec![body.into()], extra), ""));
        assert!(matches!(outcome, Err(Error::Unavailable(_))), "{body}");
        assert_eq!(fs::read_dir(cache.path().join("data/d")).unwrap().count(), 0);
    }
}

#[test]
fn the_mirror_comes_first_but_only_if_its_copy_is_right() {
    let (cache, mirror) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let with = |cache: &Path, url: &str| get(&store(cache, Some(mirror.path()), &sha256("hello"), url, ""));
    write_atomically(&mirror.path().join("d/f"), "jello").unwrap();
    assert!(with(cache.path(), "").unwrap_err().to_string().contains("cut short or altered"));
    assert_eq!(with(cache.path(), &serve(vec!["hello".into()], 0)).unwrap(), b"hello");
    write_atomically(&mirror.path().join("d/f"), "hello").unwrap();
    assert_eq!(with(&cache.path().join("new"), "").unwrap(), b"hello");
}

#[test]
fn a_set_is_stored_alike_from_any_source() {
    let mut digests = [sha256("one"), sha256("two")];
    digests.sort();
    let set = digest::of_lines(digests.iter().map(String::as_str));
    let stored = |bodies, more| get(&store(tempfile::tempdir().unwrap().path(), None, &set, &serve(bodies, 0), more));
    let first = stored(vec![archive(&[("text/a", "one"), ("text/b", "two")])], "within='text'").unwrap();
    let public = archive(&[("top/text/b", "two"), ("top/other/c", "three"), ("top/text/a", "one")]);
    assert_eq!(stored(vec![public], "within='text'").unwrap(), first);
    assert_eq!(stored(vec!["two".into(), "one".into()], "members=['b', 'a']").unwrap(), first);
    assert!(stored(vec![archive(&[("text/a", "one")])], "within='text'").is_err());
}
