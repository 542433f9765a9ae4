//! The error type of every phrasemark library.

use std::io;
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
    /// A file's content is not what its reader takes.
    #[error("{}{}: {problem}", path.display(), line.map(|n| format!(":{n}")).unwrap_or_default())]
    Input {
        /// The file.
        path: PathBuf,
        /// The line, counted from 1, if the fault has one.
        line: Option<u64>,
        /// The fault and its remedy.
        problem: String,
    },
    /// A task's file is sound, but the vectors cover too little of it to be tested.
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
    /// Training reached numbers that mean nothing.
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
    /// A fault in a file as a whole.
    #[doc(hidden)]
    pub fn in_file(path: impl AsRef<Path>, problem: impl Into<String>) -> Self {
        Self::Input {
            path: path.as_ref().into(),
            line: None,
            problem: problem.into(),
        }
    }

    /// A fault on one line of a file.
    #[doc(hidden)]
    pub fn at_line(path: impl AsRef<Path>, line: u64, problem: impl Into<String>) -> Self {
        Self::Input {
            path: path.as_ref().into(),
            line: Some(line),
            problem: problem.into(),
        }
    }

    /// A test that these vectors cannot take.
    #[doc(hidden)]
    pub fn unsuited(path: impl AsRef<Path>, problem: impl Into<String>) -> Self {
        Self::Unsuited {
            path: path.as_ref().into(),
            problem: problem.into(),
        }
    }

    /// Refuses a setting outside `range`.
    #[doc(hidden)]
    pub fn unless_within<T: PartialOrd + std::fmt::Display>(
        setting: &str,
        value: T,
        range: std::ops::RangeInclusive<T>,
    ) -> Result<()> {
        if range.contains(&value) {
            return Ok(());
        }
        let (low, high) = range.into_inner();
        Err(Self::Settings(format!(
            "{setting} is {value}, but must be from {low} to {high}"
        )))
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

/// Quotes the start of a user's text for a message, with control characters made visible.
pub fn excerpt(text: &str) -> String {
    const SHOWN: usize = 60;
    let mut quoted = String::from("`");
    for c in text.chars().take(SHOWN) {
        if c.is_control() || c == '\u{feff}' {
            quoted.extend(c.escape_default());
        } else {
            quoted.push(c);
        }
    }
    quoted
        + if text.chars().nth(SHOWN).is_some() {
            "...`"
        } else {
            "`"
        }
}

/// ``; did you mean `x`?`` for the first of the nearest of `known`, or nothing if none is near.
pub fn suggestion<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let typed = typed.to_lowercase();
    let slips = (typed.chars().count() / 3).clamp(1, 3);
    let near = known
        .into_iter()
        .filter(|word| word.len().abs_diff(typed.len()) <= 2 * slips);
    let scored = near.map(|word| (strsim::osa_distance(&typed, &word.to_lowercase()), word));
    let best = scored
        .filter(|(distance, _)| *distance <= slips)
        .min_by_key(|(distance, _)| *distance);
    best.map(|(_, word)| format!("; did you mean {}?", excerpt(word)))
        .unwrap_or_default()
}
