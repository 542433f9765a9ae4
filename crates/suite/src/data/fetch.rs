//! Brings one entry of the manifest into the cache, or nothing.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use phrasemark_io::{AtomicFile, Context, Error, Input, Progress, Result};

use super::digest;
use super::manifest::Entry;
use super::set::Gathering;

/// A set unpacks to less than this many times its packed size.
const MAX_GROWTH: u64 = 50;

/// Where a copy may be.
pub(super) enum Origin {
    /// A file or a URL laid out as the cache is.
    Mirror(String),
    /// The entry's own URL.
    Public,
}

pub(super) fn is_url(place: &str) -> bool {
    place.starts_with("http://") || place.starts_with("https://")
}

/// Copies `entry` to `target`, if its digest is right.
pub(super) fn fetch(entry: &Entry, origin: &Origin, target: &Path, progress: Progress) -> Result<()> {
    let place = match origin {
        Origin::Mirror(place) => place,
        Origin::Public => &entry.url,
    };
    let (source, agent) = (Path::new(place), agent());
    let check = |found: String| {
        let problem =
            format!("refused: its SHA-256 is {found} and not {}, so it is cut short or altered", entry.sha256);
        if found == entry.sha256 { Ok(()) } else { Err(Error::in_file(source, problem)) }
    };
    let mut out = AtomicFile::create(target)?;
    if !entry.is_set() {
        check(digest::copy(&mut open(&agent, place, progress)?.take(entry.bytes + 1), source, &mut out, target)?.0)?;
        return out.commit();
    }
    let mut set = Gathering::new(target.parent().unwrap_or(target), MAX_GROWTH * entry.bytes)?;
    if matches!(origin, Origin::Public) && !entry.members.is_empty() {
        for (done, name) in entry.members.iter().enumerate() {
            let url = format!("{place}{name}");
            set.add(name, &mut open(&agent, &url, &|_, _| Ok(()))?, Path::new(&url))?;
            progress(done as u64, entry.members.len() as u64)?;
        }
    } else {
        set.add_archive(
            Input::new(source, open(&agent, place, progress)?)?,
            entry.within.as_deref().unwrap_or_default(),
        )?;
    }
    check(set.digest())?;
    set.write(&mut out).context("write it", target)?;
    out.commit()
}

#[expect(deprecated, reason = "ring lacks post-quantum ciphers, but these files are public and checked by digest")]
fn agent() -> ureq::Agent {
    let tls = ureq::tls::TlsConfig::builder()
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
    // With no network, a newcomer should hear so in seconds. The large archive may take its time.
    let wait = |seconds| Some(Duration::from_secs(seconds));
    let config =
        ureq::Agent::config_builder().tls_config(tls.build()).timeout_resolve(wait(10)).timeout_connect(wait(10));
    config.timeout_recv_response(wait(300)).timeout_recv_body(wait(4 * 3600)).build().into()
}

fn open<'a>(agent: &ureq::Agent, place: &str, progress: Progress<'a>) -> Result<impl Read + use<'a>> {
    let (stream, size): (Box<dyn Read>, u64) = if is_url(place) {
        let body = agent.get(place).call().map_err(io::Error::other).context("download it", place)?.into_body();
        let size = body.content_length().unwrap_or(0);
        (Box::new(body.into_reader()), size)
    } else {
        let file = File::open(place).context("open it", place)?;
        let size = file.metadata().context("open it", place)?.len();
        (Box::new(file), size)
    };
    Ok(Watched { stream, done: 0, size, progress })
}

/// A stream that reports its progress, and breaks off if it is told to.
struct Watched<'a> {
    stream: Box<dyn Read>,
    done: u64,
    size: u64,
    progress: Progress<'a>,
}

impl Read for Watched<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        (self.progress)(self.done, self.size).map_err(io::Error::other)?;
        self.stream.read(buffer).inspect(|read| self.done += *read as u64)
    }
}
