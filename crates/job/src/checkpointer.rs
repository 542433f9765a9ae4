//! Saves a run's state from time to time, and reads it back.

use std::fs::File;
use std::io::Seek;
use std::time::{Duration, Instant};

use phrasemark_io::internal::Context;
use phrasemark_io::{AtomicFile, Checkpoint, Error, Input, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::stored::{FileKind, HEADER_BYTES, StoredReader, StoredWriter};

/// The least time between saves, unless the checkpoint has an interval of its own.
const DEFAULT_INTERVAL: Duration = Duration::from_secs(60);
/// The run works at least this many times as long as a save takes, so saving costs at most 2%.
const WORK_PER_SAVE: u32 = 50;

/// Saves and restores one run's state in a [`Checkpoint`].
///
/// `T` is the run's identity: everything that its result depends on.
pub struct Checkpointer<T> {
    checkpoint: Checkpoint,
    kind: FileKind,
    identity: T,
    last_save: Instant,
    interval: Duration,
}

impl<T: Serialize + DeserializeOwned> Checkpointer<T> {
    /// The first save is due one interval from now.
    pub fn new(checkpoint: &Checkpoint, kind: FileKind, identity: T) -> Self {
        Self {
            checkpoint: checkpoint.clone(),
            kind,
            identity,
            last_save: Instant::now(),
            interval: checkpoint.interval().unwrap_or(DEFAULT_INTERVAL),
        }
    }

    /// Calls `read` on the saved state, if there is one. The state of any other run is an error.
    pub fn resume<S>(
        &self,
        read: impl FnOnce(&mut StoredReader) -> Result<S>,
    ) -> Result<Option<S>> {
        let path = self.checkpoint.path();
        // Another run that shares the file may remove it at any time, so it is opened only once.
        let Ok(file) = File::open(path) else {
            return Ok(None);
        };
        if self.is_damaged(&file)? {
            log::warn!(
                "{}: this checkpoint is damaged, so the run starts again",
                path.display()
            );
            return Ok(None);
        }
        let mut stored = StoredReader::new(self.read_from_start(&file)?, self.kind)?;
        // Parsing it as `T` gives defaults to the settings that an older release lacked.
        self.check_identity(&stored.json()?)?;
        log::info!("going on from {}", path.display());
        let state = read(&mut stored)?;
        stored.finish()?;
        Ok(Some(state))
    }

    /// Whether the file is a broken checkpoint, which may be replaced. A file of another kind or of
    /// a newer format may not be, and is an error.
    fn is_damaged(&self, file: &File) -> Result<bool> {
        let input = self.read_from_start(file)?;
        if is_left_by_crash(input.head()) {
            return Ok(true);
        }
        let stored = StoredReader::new(input, self.kind)?;
        Ok(stored.verify().is_err())
    }

    fn read_from_start<'f>(&self, mut file: &'f File) -> Result<Input<'f>> {
        let path = self.checkpoint.path();
        file.rewind().context("read it", path)?;
        Input::new(path, file)
    }

    fn check_identity(&self, saved: &T) -> Result<()> {
        let saved = serde_json::to_value(saved).unwrap_or_default();
        let current = serde_json::to_value(&self.identity).unwrap_or_default();
        let Some(change) = first_change("", &saved, &current) else {
            return Ok(());
        };
        let problem = format!(
            "is from another run: {change}; undo that to go on, or pass --restart to discard it"
        );
        Err(Error::in_file(self.checkpoint.path(), problem))
    }

    /// Calls `write` to save the state, if a save is due. The last checkpoint stays until this one
    /// is complete.
    pub fn offer(&mut self, write: impl FnOnce(&mut StoredWriter) -> Result<()>) -> Result<()> {
        if self.last_save.elapsed() < self.interval {
            return Ok(());
        }
        let start = Instant::now();
        let mut file = AtomicFile::create(self.checkpoint.path())?;
        let mut writer = StoredWriter::new(&mut file, self.kind)?;
        writer.json(&self.identity)?;
        write(&mut writer)?;
        writer.finish()?;
        file.commit()?;

        self.last_save = Instant::now();
        let automatic = DEFAULT_INTERVAL.max(WORK_PER_SAVE * start.elapsed());
        self.interval = self.checkpoint.interval().unwrap_or(automatic);
        Ok(())
    }
}

/// Whether a file is shorter than a header, or starts with zeros, as a crash can leave it.
fn is_left_by_crash(head: &[u8]) -> bool {
    head.get(..HEADER_BYTES)
        .is_none_or(|header| header == [0; HEADER_BYTES])
}

/// Describes the first field that differs between two identities. `name` is the field they are in.
fn first_change(name: &str, saved: &Value, current: &Value) -> Option<String> {
    const DIGEST_DIGITS: usize = 64;
    if saved == current {
        return None;
    }
    if let Value::Object(saved_fields) = saved
        && let Value::Object(current_fields) = current
    {
        // A setting that is left at its default may be missing from either.
        let mut names = saved_fields.keys().chain(current_fields.keys());
        return names.find_map(|name| first_change(name, &saved[name], &current[name]));
    }
    // A digest means nothing to a reader, so it is not shown.
    if saved
        .as_str()
        .is_some_and(|text| text.len() == DIGEST_DIGITS)
    {
        return Some(format!("the {} changed", name.replace('_', " ")));
    }
    Some(format!(
        "{} was {saved} and is now {current}",
        name.replace('_', "-")
    ))
}
