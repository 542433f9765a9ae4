//! Brings one entry of the manifest into the cache, or nothing.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use phrasemark_io::internal::Context;
use phrasemark_io::{AtomicFile, Error, Input, Progress, Result};

use super::digest;
use super::download::{Downloader, Size, Timeouts};
use super::manifest::Entry;
use super::set::{SetBuilder, digest_as_stored};

/// A set unpacks to less than this many times its packed size.
const MAX_GROWTH: u64 = 50;

/// Each source's unfinished download has a folder, named by this many digits of a digest.
pub(super) const SOURCE_FOLDER_NAME_LENGTH: usize = 16;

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

/// Whether the cached file at `path` has the digest that the manifest gives it.
pub(super) fn is_intact(entry: &Entry, path: &Path) -> bool {
    let digest = if entry.is_set() {
        digest_as_stored(path)
    } else {
        digest::of_path(path)
    };
    digest.is_ok_and(|digest| digest == entry.sha256)
}

/// What a source gave, before its digest is checked.
enum Received {
    /// The entry's file, or an archive of its set.
    Whole(PathBuf),
    /// A file for each member of its set.
    Members(Vec<PathBuf>),
}

/// One entry on its way to the cache.
pub(super) struct Fetch<'a> {
    pub entry: &'a Entry,
    pub target: &'a Path,
    /// A folder in which downloads outlast a run that fails or is stopped.
    pub downloads: &'a Path,
    pub timeouts: Timeouts,
    pub progress: Progress<'a>,
}

impl Fetch<'_> {
    /// Copies the entry to its target, if its digest is right.
    pub fn from(&self, origin: &Origin) -> Result<()> {
        let place = match origin {
            Origin::Mirror(place) => place,
            Origin::Public => &self.entry.url,
        };
        if !is_url(place) {
            return self.store(place, &Received::Whole(place.into()));
        }
        // Each source has its own folder, since two may pack one set differently.
        let source_digest = digest::of_lines([place, &self.entry.sha256]);
        let folder = self
            .downloads
            .join(&source_digest[..SOURCE_FOLDER_NAME_LENGTH]);
        fs::create_dir_all(self.downloads).context("make the folder", self.downloads)?;
        let lock_path = self.downloads.join(".lock");
        let lock = File::create(&lock_path).context("write it", &lock_path)?;
        // Some file systems have no locks. Two runs then spoil each other's download, which the digest shows.
        let _ = lock.lock();
        if is_intact(self.entry, self.target) {
            return Ok(());
        }
        let is_resumed = fs::read_dir(&folder).is_ok_and(|mut entries| entries.next().is_some());
        let received = self.download(origin, place, &folder)?;
        let outcome = self.store_and_clear(place, &received, &folder);
        if outcome.is_ok() || !is_resumed {
            return outcome;
        }
        // What an earlier run left may have been the damaged part.
        let received = self.download(origin, place, &folder)?;
        self.store_and_clear(place, &received, &folder)
    }

    /// Stores a download, and removes its folder whether or not it was sound.
    fn store_and_clear(&self, source: &str, received: &Received, folder: &Path) -> Result<()> {
        let outcome = self.store(source, received);
        // What is left behind costs only space, and `cache clear --data` removes it.
        let _ = fs::remove_dir_all(folder);
        outcome
    }

    fn download(&self, origin: &Origin, url: &str, folder: &Path) -> Result<Received> {
        fs::create_dir_all(folder).context("make the folder", folder)?;
        let entry = self.entry;
        let is_public = matches!(origin, Origin::Public);
        let expected = if is_public {
            entry.download_size()
        } else {
            entry.bytes
        };
        log::info!(
            "downloading {}, about {}, from {url}",
            entry.path,
            megabytes(expected)
        );
        let mut downloader = Downloader::new(self.timeouts);
        let size = Size {
            expected,
            limit: if entry.is_set() {
                MAX_GROWTH * entry.bytes
            } else {
                entry.bytes
            },
        };
        if !is_public || entry.members.is_empty() {
            let file = folder.join("whole");
            downloader.download(url, &file, size, self.progress)?;
            return Ok(Received::Whole(file));
        }
        let mut files = Vec::new();
        for (index, name) in entry.members.iter().enumerate() {
            let file = folder.join(format!("{index}.member"));
            if !file.exists() {
                let partial = file.with_extension("partial");
                let progress = |_, _| (self.progress)(index as u64, entry.members.len() as u64);
                downloader.download(&format!("{url}{name}"), &partial, size, &progress)?;
                fs::rename(&partial, &file).context("write it", &file)?;
            }
            files.push(file);
        }
        Ok(Received::Members(files))
    }

    /// Checks what has come from `source`, and puts it in the cache.
    fn store(&self, source: &str, received: &Received) -> Result<()> {
        let Self { entry, target, .. } = *self;
        let source = Path::new(source);
        let open = |file: &Path| File::open(file).context("open it", source);
        let mut out = AtomicFile::create(target)?;
        if let Received::Whole(file) = received
            && !entry.is_set()
        {
            let mut content = open(file)?.take(entry.bytes + 1);
            let copied = digest::copy(&mut content, source, &mut out, target)?;
            self.check_digest(&copied.digest, source)?;
            return out.commit();
        }

        let mut set = SetBuilder::new(target.parent().unwrap_or(target), MAX_GROWTH * entry.bytes)?;
        match received {
            Received::Whole(archive) => {
                let within = entry.within.as_deref().unwrap_or_default();
                set.add_archive(Input::new(source, open(archive)?)?, within, self.progress)?;
            }
            Received::Members(files) => {
                for (name, file) in entry.members.iter().zip(files) {
                    set.add(name, &mut open(file)?, source)?;
                }
            }
        }
        self.check_digest(&set.digest(), source)?;
        set.write(&mut out).context("write it", target)?;
        out.commit()
    }

    fn check_digest(&self, found: &str, source: &Path) -> Result<()> {
        let expected = &self.entry.sha256;
        if found == expected {
            return Ok(());
        }
        let problem = format!(
            "refused: its SHA-256 is {found} and not {expected}, so it is cut short or altered"
        );
        Err(Error::in_file(source, problem))
    }
}

pub(super) fn megabytes(bytes: u64) -> String {
    let megabytes = bytes as f64 / 1e6;
    if megabytes < 10.0 {
        format!("{megabytes:.1} MB")
    } else {
        format!("{megabytes:.0} MB")
    }
}
