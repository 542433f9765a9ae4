//! Notices that a user's file has changed since its digest was taken, even if it has been put back since.

use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use phrasemark_io::list_folder;

/// Folders are followed this deep, as the readers do.
const MAX_DEPTH: usize = 32;

/// What the file system says of one file.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Status {
    length: u64,
    modified: Option<SystemTime>,
    /// A program can set the time of modification back, but not the inode or its time of change.
    #[cfg(unix)]
    inode: u64,
    #[cfg(unix)]
    changed: [i64; 2],
}

impl Status {
    fn of(metadata: Metadata) -> Self {
        #[cfg(unix)]
        use std::os::unix::fs::MetadataExt;
        Self {
            length: metadata.len(),
            modified: metadata.modified().ok(),
            #[cfg(unix)]
            inode: metadata.ino(),
            #[cfg(unix)]
            changed: [metadata.ctime(), metadata.ctime_nsec()],
        }
    }
}

/// The status of every file and link behind an input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Fingerprint(Vec<(PathBuf, Status)>);

impl Fingerprint {
    pub fn of(input: &Path) -> Self {
        let mut fingerprint = Self(Vec::new());
        // A member of an archive changes with the archive.
        fingerprint.add(
            input
                .ancestors()
                .find(|outer| outer.is_file())
                .unwrap_or(input),
            0,
        );
        for side_file in super::digest::side_files(input) {
            fingerprint.add(&side_file, 0);
        }
        fingerprint
    }

    fn add(&mut self, path: &Path, depth: usize) {
        let link = path.symlink_metadata().ok().filter(Metadata::is_symlink);
        let file = path.metadata().ok().filter(Metadata::is_file);
        self.0.extend(
            link.into_iter()
                .chain(file)
                .map(|metadata| (path.to_owned(), Status::of(metadata))),
        );
        if path.is_dir() && depth < MAX_DEPTH {
            for entry in list_folder(path).unwrap_or_default() {
                self.add(&entry, depth + 1);
            }
        }
    }
}
