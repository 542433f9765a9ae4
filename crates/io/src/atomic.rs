//! Files that appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tempfile::TempPath;

use crate::error::{Context, Error, Result};
use crate::paths::{
    STANDARD_OUTPUT, folder_of, is_standard_stream, is_stream, nearest_existing, resolve,
};

const PREFIX: &str = ".phrasemark-";
const SUFFIX: &str = ".partial";
/// Bytes between two syncs. A process cannot exit during one, so none may take long.
const SYNC_EVERY: usize = 64 << 20;

const BUFFER_BYTES: usize = 1 << 18;

/// The temporary files of this process, which Ctrl-C must remove.
static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn unfinished() -> MutexGuard<'static, Vec<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A hidden file beside its destination, which takes the destination's name on [`commit`].
///
/// Dropping it leaves the destination as it was, and a destination that is replaced keeps its mode.
/// Standard output, given as `-`, is written in place. So is any destination that is not a regular
/// file, such as a pipe or `/dev/null`, since renaming would replace it.
///
/// [`commit`]: AtomicFile::commit
pub struct AtomicFile {
    path: PathBuf,
    file: BufWriter<File>,
    /// The temporary file, or `None` for a stream that is written in place.
    partial: Option<TempPath>,
    /// The bytes written since the last sync.
    unsynced: usize,
    attached: Vec<AtomicFile>,
}

impl AtomicFile {
    /// Starts a file, making its folder if need be.
    pub fn create(path: &Path) -> Result<Self> {
        let folder = folder_of(path);
        fs::create_dir_all(folder).context("make the folder", folder)?;
        Self::start(path)
    }

    /// Starts a file in the nearest folder that exists. Any missing folder is made on commit.
    pub(crate) fn start(path: &Path) -> Result<Self> {
        if is_standard_stream(path) {
            let name = Path::new(STANDARD_OUTPUT);
            let file = standard_output().context("write to it", name)?;
            return Ok(Self::in_place(name, file));
        }
        if is_stream(path) {
            let file = File::options()
                .write(true)
                .open(path)
                .context("write it", path)?;
            return Ok(Self::in_place(path, file));
        }
        Self::temporary(path)
    }

    fn temporary(path: &Path) -> Result<Self> {
        // A link is written through, not replaced.
        let path = if path.is_symlink() {
            fs::canonicalize(path).context("follow the link", path)?
        } else {
            path.into()
        };
        let replaced = fs::metadata(resolve(&path)).ok();
        let mut builder = tempfile::Builder::new();
        builder.prefix(PREFIX).suffix(SUFFIX);
        // The file is private until it has the mode of the one that it replaces.
        #[cfg(unix)]
        if replaced.is_none() {
            builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        }
        let mut registry = unfinished();
        let made = builder
            .tempfile_in(nearest_existing(folder_of(&path)))
            .context("write it", &path)?;
        let (file, partial) = made.into_parts();
        if let Some(replaced) = replaced {
            copy_access(&replaced, &file);
        }
        // The lock only tells `sweep_abandoned` that a writer lives; some file systems have none.
        let _ = file.try_lock();
        registry.push(partial.to_path_buf());
        let file = BufWriter::with_capacity(BUFFER_BYTES, file);
        Ok(Self {
            path,
            file,
            partial: Some(partial),
            unsynced: 0,
            attached: Vec::new(),
        })
    }

    fn in_place(path: &Path, file: File) -> Self {
        Self {
            path: path.into(),
            file: BufWriter::new(file),
            partial: None,
            unsynced: 0,
            attached: Vec::new(),
        }
    }

    /// Where the file will be.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether this is standard output, which must then carry nothing else.
    pub fn is_standard_output(&self) -> bool {
        self.partial.is_none() && self.path == Path::new(STANDARD_OUTPUT)
    }

    /// Makes another file a part of this one's [`commit`](Self::commit).
    ///
    /// All the files are on the disk before any takes its name, so a full disk leaves every old
    /// file as it was. This one takes its name last.
    pub fn attach(&mut self, side_file: AtomicFile) -> Result<()> {
        if self.partial.is_none() {
            return Err(no_place_beside(&self.path));
        }
        self.attached.push(side_file);
        Ok(())
    }

    /// Puts the finished file in place, with any that are attached to it.
    pub fn commit(mut self) -> Result<()> {
        self.sync()?;
        // Ctrl-C waits for this lock, so it cannot fall between two renames.
        let mut registry = unfinished();
        let outcome = self.rename(&mut registry);
        drop(registry);
        outcome
    }

    fn sync(&mut self) -> Result<()> {
        for side_file in &mut self.attached {
            side_file.sync()?;
        }
        self.file.flush().context("write it", &self.path)?;
        if self.partial.is_some() {
            self.file
                .get_ref()
                .sync_all()
                .context("write it", &self.path)?;
            let folder = folder_of(&self.path);
            fs::create_dir_all(folder).context("make the folder", folder)?;
        }
        Ok(())
    }

    fn rename(&mut self, registry: &mut Vec<PathBuf>) -> Result<()> {
        for side_file in &mut self.attached {
            side_file.rename(registry)?;
        }
        let Some(partial) = self.partial.take() else {
            return Ok(());
        };
        registry.retain(|path| **path != *partial);
        partial
            .persist(&self.path)
            .map_err(|failed| failed.error)
            .context("write it", &self.path)
    }
}

/// The error for a side file of an output that is a stream.
pub(crate) fn no_place_beside(stream: &Path) -> Error {
    Error::Settings(format!(
        "this output is saved as two files, so it cannot go to {}; give a file's name, or \
         choose a format or model that has no .words or .phrases file",
        stream.display()
    ))
}

/// Gives a new file the owner, group and mode of an old one, as far as the user and the file system
/// allow.
fn copy_access(old: &fs::Metadata, new: &File) {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        let _ = fchown(new, None, Some(old.gid()));
        let _ = fchown(new, Some(old.uid()), None);
    }
    let _ = new.set_permissions(old.permissions());
}

/// Standard output as a file, which has none of the line buffering of `io::Stdout`.
fn standard_output() -> io::Result<File> {
    #[cfg(unix)]
    let handle = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned()?;
    #[cfg(windows)]
    let handle = std::os::windows::io::AsHandle::as_handle(&io::stdout()).try_clone_to_owned()?;
    Ok(handle.into())
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.unsynced >= SYNC_EVERY && self.partial.is_some() {
            self.file.get_ref().sync_data()?;
            self.unsynced = 0;
        }
        let piece = &bytes[..bytes.len().min(SYNC_EVERY)];
        let written = self.file.write(piece)?;
        self.unsynced += written;
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Drop for AtomicFile {
    fn drop(&mut self) {
        if let Some(partial) = self.partial.take() {
            unfinished().retain(|path| **path != *partial);
        }
    }
}

/// A folder for scratch files. It is the one that `file` is written in, since the system's
/// temporary folder may be held in memory.
pub fn scratch_folder(file: &AtomicFile) -> PathBuf {
    match file.partial.as_deref().and_then(Path::parent) {
        Some(folder) => folder.to_owned(),
        None => std::env::temp_dir(),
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
    let Ok(entries) = fs::read_dir(folder) else {
        return;
    };
    for entry in entries.flatten() {
        if is_abandoned(&entry) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// Whether an entry is one of our temporary files, and no live writer holds its lock.
fn is_abandoned(entry: &fs::DirEntry) -> bool {
    let is_temporary = entry
        .file_name()
        .to_str()
        .is_some_and(|name| name.starts_with(PREFIX) && name.ends_with(SUFFIX));
    if !is_temporary {
        return false;
    }
    // A writer locks its file just after making it, so a new file may not be locked yet.
    let is_old = age(entry).is_some_and(|age| age > Duration::from_secs(1));
    is_old && File::open(entry.path()).is_ok_and(|file| file.try_lock().is_ok())
}

fn age(entry: &fs::DirEntry) -> Option<Duration> {
    let modified = entry.metadata().ok()?.modified().ok()?;
    modified.elapsed().ok()
}
