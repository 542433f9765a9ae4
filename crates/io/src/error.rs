//! The error type of every phrasemark library.

use std::fmt::Display;
use std::io;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

/// The result of anything that reads, writes or trains.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, where, and what to do about it.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The system refused a read or a write, or a compressed stream is broken.
    #[error("{}: cannot {action}: {source}{}", path.display(), remedy(source))]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// What was tried, as a verb phrase.
        action: &'static str,
        /// The system's own error.
        source: io::Error,
    },
    /// A file's content is malformed, or is in a format that is not supported.
    #[error("{}{}: {problem}", path.display(), line_suffix(*line))]
    Input {
        /// The file.
        path: PathBuf,
        /// The line, counted from 1, if the fault has one.
        line: Option<u64>,
        /// The fault and its remedy.
        problem: String,
    },
    /// A task's file is valid, but the vectors cover too little of it to be tested.
    #[error("{}: {problem}", path.display())]
    Unsuited {
        /// The task's file.
        path: PathBuf,
        /// What is lacking, and the remedy.
        problem: String,
    },
    /// A setting is out of range, or does not suit the data.
    #[error("{0}")]
    Settings(String),
    /// Training diverged, so its weights are not usable.
    #[error("{0}")]
    Diverged(String),
    /// A dataset is in neither the cache nor a mirror, and could not be downloaded.
    #[error("{0}")]
    Unavailable(String),
    /// The caller stopped the work, through its [`Progress`](crate::Progress).
    #[error("interrupted")]
    Interrupted,
    /// A library failed in a way that no input should cause.
    #[error("internal error: {0}; please report it with the command that you ran")]
    Internal(String),
}

impl Error {
    /// An [`Error::Input`] about a file as a whole. `problem` should end with its remedy.
    pub fn in_file(path: impl AsRef<Path>, problem: impl Into<String>) -> Self {
        Self::Input {
            path: path.as_ref().into(),
            line: None,
            problem: problem.into(),
        }
    }

    /// An [`Error::Input`] about one line of a file, counted from 1.
    pub fn at_line(path: impl AsRef<Path>, line: u64, problem: impl Into<String>) -> Self {
        Self::Input {
            path: path.as_ref().into(),
            line: Some(line),
            problem: problem.into(),
        }
    }

    /// An [`Error::Unsuited`] about a task's file.
    pub fn unsuited(path: impl AsRef<Path>, problem: impl Into<String>) -> Self {
        Self::Unsuited {
            path: path.as_ref().into(),
            problem: problem.into(),
        }
    }
}

/// Returns an [`Error::Settings`] if a setting's value is outside `range`.
pub fn check_range<T: PartialOrd + Display>(
    setting: &str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<()> {
    if range.contains(&value) {
        return Ok(());
    }
    Err(Error::Settings(format!(
        "{setting} is {value}, but must be from {} to {}",
        range.start(),
        range.end()
    )))
}

/// The error for a file that is recognised but not supported. `kind` completes "is ...".
pub(crate) fn unsupported(path: &Path, kind: &str) -> Error {
    let problem = format!("is {kind}, which is not read; unpack or export it first");
    Error::in_file(path, problem)
}

fn line_suffix(line: Option<u64>) -> String {
    match line {
        Some(number) => format!(":{number}"),
        None => String::new(),
    }
}

fn remedy(error: &io::Error) -> &'static str {
    use io::ErrorKind as Kind;
    match error.kind() {
        Kind::NotFound => "; check the path",
        Kind::PermissionDenied | Kind::ReadOnlyFilesystem => {
            "; check its permissions, or choose another place"
        }
        Kind::StorageFull | Kind::QuotaExceeded | Kind::FileTooLarge => {
            "; free some space or choose another disk, then run the command again"
        }
        Kind::IsADirectory => "; give a file, not a folder",
        Kind::UnexpectedEof => "; the file is truncated, so copy or download it again",
        Kind::InvalidData | Kind::InvalidInput => {
            "; the file is damaged, so copy or download it again"
        }
        _ => "",
    }
}

/// Adds the path and the action to a system error.
pub trait Context<T> {
    /// `action` completes "cannot ...".
    fn context(self, action: &'static str, path: impl AsRef<Path>) -> Result<T>;
}

impl<T> Context<T> for io::Result<T> {
    fn context(self, action: &'static str, path: impl AsRef<Path>) -> Result<T> {
        self.map_err(|source| Error::Io {
            path: path.as_ref().into(),
            action,
            source,
        })
    }
}
