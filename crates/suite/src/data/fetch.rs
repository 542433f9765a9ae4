//! Brings one entry of the manifest into the cache, or nothing.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use phrasemark_io::{AtomicFile, Context, Error, Input, Progress, Result};

use super::digest;
use super::download::{Downloader, Patience, Size};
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

/// One entry on its way to the cache.
pub(super) struct Fetch<'a> {
    pub entry: &'a Entry,
    pub target: &'a Path,
    /// A folder in which downloads outlast a run that fails or is stopped.
    pub downloads: &'a Path,
    pub patience: Patience,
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
            return self.store(place, &[place.into()]);
        }
        // Each source has its own folder, since two may pack one set differently.
        let folder = self
            .downloads
            .join(&digest::of_lines([place.as_str(), &self.entry.sha256])[..16]);
        fs::create_dir_all(self.downloads).context("make the folder", self.downloads)?;
        let lock_path = self.downloads.join(".lock");
        let lock = File::create(&lock_path).context("write it", &lock_path)?;
        // Some file systems have no locks. Two runs then spoil each other's download, which the digest shows.
        let _ = lock.lock();
        if super::is_whole(self.entry, self.target) {
            return Ok(());
        }
        let mut is_resumed =
            fs::read_dir(&folder).is_ok_and(|mut entries| entries.next().is_some());
        loop {
            fs::create_dir_all(&folder).context("make the folder", &folder)?;
            let files = self.download(origin, place, &folder)?;
            let outcome = self.store(place, &files);
            let _ = fs::remove_dir_all(&folder);
            // What an earlier run left may be the damaged part.
            if outcome.is_ok() || !std::mem::take(&mut is_resumed) {
                return outcome;
            }
        }
    }

    /// Returns the one file or archive, or else each member of the set.
    fn download(&self, origin: &Origin, url: &str, folder: &Path) -> Result<Vec<PathBuf>> {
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
        let mut downloader = Downloader::new(self.patience);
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
            return downloader
                .download(url, &file, size, self.progress)
                .map(|()| vec![file]);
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
        Ok(files)
    }

    /// Checks what has come from `source`, and puts it in the cache.
    fn store(&self, source: &str, files: &[PathBuf]) -> Result<()> {
        let Self { entry, target, .. } = *self;
        let source = Path::new(source);
        let open = |file: &PathBuf| File::open(file).context("open it", source);
        let check = |found: String| {
            let problem = format!(
                "refused: its SHA-256 is {found} and not {}, so it is cut short or altered",
                entry.sha256
            );
            if found == entry.sha256 {
                Ok(())
            } else {
                Err(Error::in_file(source, problem))
            }
        };
        let mut out = AtomicFile::create(target)?;
        if !entry.is_set() {
            check(
                digest::copy(
                    &mut open(&files[0])?.take(entry.bytes + 1),
                    source,
                    &mut out,
                    target,
                )?
                .0,
            )?;
            return out.commit();
        }
        let mut set = Gathering::new(target.parent().unwrap_or(target), MAX_GROWTH * entry.bytes)?;
        if files[0]
            .extension()
            .is_some_and(|extension| extension == "member")
        {
            for (name, file) in entry.members.iter().zip(files) {
                set.add(name, &mut open(file)?, source)?;
            }
        } else {
            let within = entry.within.as_deref().unwrap_or_default();
            set.add_archive(Input::new(source, open(&files[0])?)?, within, self.progress)?;
        }
        check(set.digest())?;
        set.write(&mut out).context("write it", target)?;
        out.commit()
    }
}

pub(super) fn megabytes(bytes: u64) -> String {
    format!(
        "{:.decimals$} MB",
        bytes as f64 / 1e6,
        decimals = usize::from(bytes < 10_000_000)
    )
}
