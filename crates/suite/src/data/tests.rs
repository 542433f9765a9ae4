use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::Path;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use phrasemark_io::internal::write_atomically;
use phrasemark_io::{Error, Result};

use super::catalogue::{FileStatus, verify_datasets};
use super::download::Timeouts;
use super::*;
use crate::assets::{AssetFiles, Assets};

/// Answers one request for each body, on loopback, promising `extra` bytes more than it sends.
fn serve(bodies: Vec<Vec<u8>>, extra: usize) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for (body, stream) in bodies.into_iter().zip(listener.incoming()) {
            let mut stream = stream.unwrap();
            BufReader::new(&stream)
                .lines()
                .find(|line| line.as_ref().unwrap().is_empty());
            write!(
                stream,
                "HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: {}\r\n\r\n",
                body.len() + extra
            )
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
    let assets = Assets(AssetFiles {
        manifest: manifest.leak(),
        ..Default::default()
    });
    let mirror = mirror.map(|path| path.to_str().unwrap().into());
    let timeouts = Timeouts {
        read: Duration::from_secs(2),
        first_backoff: Duration::from_millis(1),
    };
    let mut store = Store::new(&assets, Some(cache.into()), mirror, url.is_empty()).unwrap();
    store.repository.timeouts = timeouts;
    store
}

fn get(store: &Store) -> Result<Vec<u8>> {
    Ok(fs::read(store.path(&DataRef("data:d".into()), &())?).unwrap())
}

fn archive(members: &[(&str, &str)]) -> Vec<u8> {
    let mut builder = tar::Builder::new(flate2::write::GzEncoder::new(
        Vec::new(),
        Default::default(),
    ));
    for (name, text) in members {
        let mut header = tar::Header::new_gnu();
        header.set_size(text.len() as u64);
        builder
            .append_data(&mut header, name, text.as_bytes())
            .unwrap();
    }
    builder.into_inner().unwrap().finish().unwrap()
}

#[test]
fn the_digest_is_sha256() {
    assert_eq!(
        sha256("abc"),
        "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"
    );
}

#[test]
fn a_download_is_cached_and_a_damaged_copy_is_replaced() {
    let cache = tempfile::tempdir().unwrap();
    let with = |url: &str| store(cache.path(), None, &sha256("hello"), url, "");
    assert_eq!(
        get(&with(&serve(vec!["hello".into()], 0))).unwrap(),
        b"hello"
    );
    assert_eq!(get(&with("")).unwrap(), b"hello");
    fs::write(cache.path().join("data/d/f"), "jello").unwrap();
    let verified = verify_datasets(&[], &with("")).unwrap();
    assert_eq!(verified.files[0].status, FileStatus::Damaged);
    assert!(matches!(get(&with("")), Err(Error::Unavailable(_))));
    assert_eq!(
        get(&with(&serve(vec!["hello".into()], 0))).unwrap(),
        b"hello"
    );
}

#[test]
fn a_cut_or_altered_download_never_enters_the_cache() {
    for (body, extra) in [("hel", 2), ("hel", 0), ("jello", 0), ("hello!", 0)] {
        let cache = tempfile::tempdir().unwrap();
        let outcome = get(&store(
            cache.path(),
            None,
            &sha256("hello"),
            &serve(vec![body.into()], extra),
            "",
        ));
        assert!(matches!(outcome, Err(Error::Unavailable(_))), "{body}");
        assert_eq!(
            fs::read_dir(cache.path().join("data/d"))
                .into_iter()
                .flatten()
                .count(),
            0
        );
    }
}

#[test]
fn the_mirror_comes_first_but_only_if_its_copy_is_right() {
    let (cache, mirror) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let with = |cache: &Path, url: &str| {
        get(&store(
            cache,
            Some(mirror.path()),
            &sha256("hello"),
            url,
            "",
        ))
    };
    write_atomically(&mirror.path().join("d/f"), "jello").unwrap();
    assert!(
        with(cache.path(), "")
            .unwrap_err()
            .to_string()
            .contains("cut short or altered")
    );
    assert_eq!(
        with(cache.path(), &serve(vec!["hello".into()], 0)).unwrap(),
        b"hello"
    );
    write_atomically(&mirror.path().join("d/f"), "hello").unwrap();
    assert_eq!(with(&cache.path().join("new"), "").unwrap(), b"hello");
}

#[test]
fn a_set_is_stored_alike_from_any_source() {
    let mut digests = [sha256("one"), sha256("two")];
    digests.sort();
    let set = digest::of_lines(digests.iter().map(String::as_str));
    let stored = |bodies, more| {
        get(&store(
            tempfile::tempdir().unwrap().path(),
            None,
            &set,
            &serve(bodies, 0),
            more,
        ))
    };
    let first = stored(
        vec![archive(&[("text/a", "one"), ("text/b", "two")])],
        "within='text'",
    )
    .unwrap();
    let public = archive(&[
        ("top/text/b", "two"),
        ("top/other/c", "three"),
        ("top/text/a", "one"),
    ]);
    assert_eq!(stored(vec![public], "within='text'").unwrap(), first);
    assert_eq!(
        stored(vec!["two".into(), "one".into()], "members=['b', 'a']").unwrap(),
        first
    );
    assert!(stored(vec![archive(&[("text/a", "one")])], "within='text'").is_err());
}

/// Sends each response as it is, and passes on each request in lower case. One that ends in `...` then stalls.
fn script(responses: &[&str]) -> (String, Receiver<String>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/", listener.local_addr().unwrap());
    let responses: Vec<String> = responses
        .iter()
        .map(|response| response.replace('\n', "\r\n"))
        .collect();
    let (sender, requests) = channel();
    std::thread::spawn(move || {
        let mut stalled = Vec::new();
        for (response, stream) in responses.into_iter().zip(listener.incoming()) {
            let mut stream = stream.unwrap();
            let lines = BufReader::new(&stream)
                .lines()
                .map(Result::unwrap)
                .take_while(|line| !line.is_empty());
            let _ = sender.send(lines.collect::<Vec<_>>().join("\n").to_lowercase());
            let _ = stream.write_all(response.trim_end_matches("...").as_bytes());
            stalled.extend(response.ends_with("...").then_some(stream));
        }
    });
    (url, requests)
}

const WHOLE: &str = "HTTP/1.1 200 OK\nConnection: close\nContent-Length: 5\n\nhello";
const START: &str = "HTTP/1.1 200 OK\nConnection: close\nContent-Length: 5\n\nhe";
const REST: &str = "HTTP/1.1 206 Partial Content\nConnection: close\nContent-Range: bytes 2-4/5\nContent-Length: 3\n\nllo";
const BUSY: &str = "HTTP/1.1 503 Service Unavailable\nConnection: close\nContent-Length: 0\n\n";
const MISSING: &str = "HTTP/1.1 404 Not Found\nConnection: close\nContent-Length: 0\n\n";

#[test]
fn a_busy_server_or_a_dropped_connection_is_tried_again() {
    let cache = tempfile::tempdir().unwrap();
    let limited =
        "HTTP/1.1 429 Too Many Requests\nConnection: close\nRetry-After: 1\nContent-Length: 0\n\n";
    let (url, _) = script(&[BUSY, "", limited, WHOLE]);
    let start = Instant::now();
    assert_eq!(
        get(&store(cache.path(), None, &sha256("hello"), &url, "")).unwrap(),
        b"hello"
    );
    assert!(start.elapsed() >= Duration::from_secs(1));
}

#[test]
fn a_cut_or_stalled_download_resumes_where_the_server_allows() {
    for responses in [
        [START, REST],
        [&format!("{START}..."), REST],
        [START, WHOLE],
    ] {
        let cache = tempfile::tempdir().unwrap();
        let (url, requests) = script(&responses);
        assert_eq!(
            get(&store(cache.path(), None, &sha256("hello"), &url, "")).unwrap(),
            b"hello"
        );
        assert!(requests.iter().nth(1).unwrap().contains("range: bytes=2-"));
    }
}

#[test]
fn a_run_that_fails_keeps_the_members_that_it_fetched() {
    let cache = tempfile::tempdir().unwrap();
    let set = digest::of_lines([&*sha256("hello"); 2]);
    let (url, requests) = script(&[WHOLE, MISSING, WHOLE]);
    let with = || get(&store(cache.path(), None, &set, &url, "members=['a', 'b']"));
    assert!(with().unwrap_err().to_string().contains("404"));
    with().unwrap();
    let paths: Vec<String> = requests
        .iter()
        .map(|request| request.split(' ').nth(1).unwrap().to_owned())
        .collect();
    assert_eq!(paths, ["/a", "/b", "/b"]);
}

#[test]
fn a_damaged_start_from_an_earlier_run_is_fetched_again() {
    let cache = tempfile::tempdir().unwrap();
    let (url, _) = script(&[&START.replace("\nhe", "\nje"), MISSING, REST, WHOLE]);
    let with = || get(&store(cache.path(), None, &sha256("hello"), &url, ""));
    assert!(with().is_err());
    assert_eq!(with().unwrap(), b"hello");
}
