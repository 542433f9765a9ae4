//! Files that appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tempfile::TempPath;

use crate::{Context, Result};

const PREFIX: &str = ".phrasemark-";
const SUFFIX: &str = ".partial";
/// Bytes between two syncs. A process cannot exit during one, so none may take long.
const SYNC_EVERY: usize = 64 << 20;

static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn unfinished() -> MutexGuard<'static, Vec<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A hidden file beside its destination, which takes the destination's name on [`commit`].
///
/// Dropping it leaves the destination as it was. A destination that is not a regular file, such
/// as a pipe or `/dev/null`, is written in place, since renaming would replace it.
///
/// [`commit`]: AtomicFile::commit
pub struct AtomicFile {
    path: PathBuf,
    file: BufWriter<File>,
    partial: Option<TempPath>,
    unsynced: usize,
}

impl AtomicFile {
    /// Starts a file, making its folder if need be.
    pub fn create(path: &Path) -> Result<Self> {
        if fs::metadata(path).is_ok_and(|found| !found.is_file()) {
            let file = File::options().write(true).open(path).context("write it", path)?;
            return Ok(Self { path: path.into(), file: BufWriter::new(file), partial: None, unsynced: 0 });
        }
        // A link is written through, not replaced.
        let path =
            if path.is_symlink() { fs::canonicalize(path).context("follow the link", path)? } else { path.into() };
        let folder = path.parent().filter(|parent| *parent != Path::new("")).unwrap_or(Path::new("."));
        fs::create_dir_all(folder).context("make the folder", folder)?;
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        let mut registry = unfinished();
        let made = builder.prefix(PREFIX).suffix(SUFFIX).tempfile_in(folder).context("write it", &path)?;
        let (file, partial) = made.into_parts();
        // The lock only tells `sweep_abandoned` that a writer lives; some file systems have none.
        let _ = file.try_lock();
        registry.push(partial.to_path_buf());
        Ok(Self { path, file: BufWriter::with_capacity(1 << 18, file), partial: Some(partial), unsynced: 0 })
    }

    /// Where the file will be.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// A folder for scratch files: beside this one, since the system's may be held in memory.
    #[doc(hidden)]
    pub fn scratch_folder(&self) -> PathBuf {
        self.partial.as_ref().and_then(|partial| partial.parent()).map_or_else(std::env::temp_dir, Path::to_owned)
    }

    /// Puts the finished file in place.
    pub fn commit(mut self) -> Result<()> {
        self.file.flush().context("write it", &self.path)?;
        if self.partial.is_some() {
            self.file.get_ref().sync_all().context("write it", &self.path)?;
        }
        match self.release() {
            Some(partial) => partial.persist(&self.path).map_err(|failed| failed.error).context("write it", &self.path),
            None => Ok(()),
        }
    }

    fn release(&mut self) -> Option<TempPath> {
        let partial = self.partial.take()?;
        unfinished().retain(|path| **path != *partial);
        Some(partial)
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.unsynced >= SYNC_EVERY && self.partial.is_some() {
            self.file.get_ref().sync_data()?;
            self.unsynced = 0;
        }
        self.file.write(&bytes[..bytes.len().min(SYNC_EVERY)]).inspect(|written| self.unsynced += written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Drop for AtomicFile {
    fn drop(&mut self) {
        self.release();
    }
}

/// Writes a whole file through an [`AtomicFile`].
pub fn write_atomically(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    let mut file = AtomicFile::create(path)?;
    file.write_all(bytes.as_ref()).context("write it", path)?;
    file.commit()
}

/// Removes this process's unfinished files, then calls `exit` while no new one can start.
pub fn discard_unfinished(exit: impl FnOnce()) {
    let registry = unfinished();
    for path in registry.iter() {
        let _ = fs::remove_file(path);
    }
    exit();
}

/// Removes the unfinished files that killed processes left in `folder`.
pub fn sweep_abandoned(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let ours = entry.file_name().to_str().is_some_and(|name| name.starts_with(PREFIX) && name.ends_with(SUFFIX));
        // A writer locks its file just after making it; the age covers that gap.
        let age = || entry.metadata().ok()?.modified().ok()?.elapsed().ok();
        if ours
            && age() > Some(Duration::from_secs(1))
            && File::open(entry.path()).is_ok_and(|file| file.try_lock().is_ok())
        {
            let _ = fs::remove_file(entry.path());
        }
    }
}
