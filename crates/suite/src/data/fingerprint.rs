//! Notices that a user's file has changed since its digest was taken, even if it has been put back since.

use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use phrasemark_io::internal::list_folder;

/// Folders are followed this deep, as the readers do.
const MAX_DEPTH: usize = 32;

/// What the file system says of one file.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Status {
    path: PathBuf,
    length: u64,
    modified: Option<SystemTime>,
    /// A program can set the time of modification back, but not the inode or its time of change.
    #[cfg(unix)]
    inode: u64,
    #[cfg(unix)]
    changed_seconds: i64,
    #[cfg(unix)]
    changed_nanoseconds: i64,
}

impl Status {
    fn of(path: &Path, metadata: &Metadata) -> Self {
        #[cfg(unix)]
        use std::os::unix::fs::MetadataExt;
        Self {
            path: path.into(),
            length: metadata.len(),
            modified: metadata.modified().ok(),
            #[cfg(unix)]
            inode: metadata.ino(),
            #[cfg(unix)]
            changed_seconds: metadata.ctime(),
            #[cfg(unix)]
            changed_nanoseconds: metadata.ctime_nsec(),
        }
    }
}

/// The status of every file and link behind an input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Fingerprint(Vec<Status>);

impl Fingerprint {
    pub fn of(input: &Path) -> Self {
        let mut fingerprint = Self(Vec::new());
        // A member of an archive changes with the archive.
        let file = input.ancestors().find(|outer| outer.is_file());
        fingerprint.add(file.unwrap_or(input), 0);
        for side_file in super::digest::side_files(input) {
            fingerprint.add(&side_file, 0);
        }
        fingerprint
    }

    fn add(&mut self, path: &Path, depth: usize) {
        if let Ok(link) = path.symlink_metadata()
            && link.is_symlink()
        {
            self.0.push(Status::of(path, &link));
        }
        if let Ok(file) = path.metadata()
            && file.is_file()
        {
            self.0.push(Status::of(path, &file));
        }
        if path.is_dir() && depth < MAX_DEPTH {
            for entry in list_folder(path).unwrap_or_default() {
                self.add(&entry, depth + 1);
            }
        }
    }
}
