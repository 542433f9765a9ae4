//! Saves a run's state from time to time, and reads it back.

use std::io::Seek;
use std::time::{Duration, Instant};

use phrasemark_io::{AtomicFile, Checkpoint, Context, Error, Input, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::stored::{FileKind, StoredReader, StoredWriter};

/// The least time between saves, unless the checkpoint has an interval of its own.
const PAUSE: Duration = Duration::from_secs(60);
/// The run works at least this many times as long as a save takes, so saving costs at most 2%.
const WORK_PER_SAVE: u32 = 50;

/// One run's use of a [`Checkpoint`]. `T` is all that the run's result depends on.
pub struct Checkpointer<T> {
    checkpoint: Checkpoint,
    kind: FileKind,
    identity: T,
    last: Instant,
    pause: Duration,
}

impl<T: Serialize + DeserializeOwned> Checkpointer<T> {
    /// Starts the clock.
    pub fn new(checkpoint: &Checkpoint, kind: FileKind, identity: T) -> Self {
        Self {
            checkpoint: checkpoint.clone(),
            kind,
            identity,
            last: Instant::now(),
            pause: checkpoint.interval().unwrap_or(PAUSE),
        }
    }

    /// Gives the saved state to `read`, if there is one. That of any other run is refused.
    pub fn resume<S>(
        &self,
        read: impl FnOnce(&mut StoredReader) -> Result<S>,
    ) -> Result<Option<S>> {
        let path = self.checkpoint.path();
        // Another run that shares the file may remove it at any time, so it is opened only once.
        let Ok(file) = std::fs::File::open(path) else {
            return Ok(None);
        };
        let open = || StoredReader::new(Input::new(path, &file)?, self.kind);
        let whole = open().and_then(StoredReader::verify);
        (&file).rewind().context("read it", path)?;
        // A crash can leave an empty file or zeros. A newer format, or a file of some other kind, is not ours to replace.
        let is_remnant = is_remnant(Input::new(path, &file)?.head());
        (&file).rewind().context("read it", path)?;
        let stored = (!is_remnant).then(open).transpose()?;
        let Some(mut stored) = stored.filter(|_| whole.is_ok()) else {
            log::warn!(
                "{}: this checkpoint is damaged, so the run starts again",
                path.display()
            );
            return Ok(None);
        };
        // Reading it as `T` gives the settings that an older release lacked their defaults.
        let [then, now] = [&stored.json::<T>()?, &self.identity]
            .map(|identity| serde_json::to_value(identity).unwrap_or_default());
        if let Some(change) = first_change("", &then, &now) {
            let problem = format!(
                "is from another run: {change}; undo that to go on, or pass --restart to discard it"
            );
            return Err(Error::in_file(path, problem));
        }
        log::info!("going on from {}", path.display());
        let state = read(&mut stored)?;
        stored.finish().map(|()| Some(state))
    }

    /// Lets `write` save the state, if that is due. The last checkpoint stays until this one is whole.
    pub fn offer(&mut self, write: impl FnOnce(&mut StoredWriter) -> Result<()>) -> Result<()> {
        if self.last.elapsed() < self.pause {
            return Ok(());
        }
        let (start, mut file) = (Instant::now(), AtomicFile::create(self.checkpoint.path())?);
        let mut out = StoredWriter::new(&mut file, self.kind)?;
        out.json(&self.identity)?;
        write(&mut out)?;
        out.finish()?;
        file.commit()?;
        (self.last, self.pause) = (
            Instant::now(),
            self.checkpoint
                .interval()
                .unwrap_or(PAUSE.max(WORK_PER_SAVE * start.elapsed())),
        );
        Ok(())
    }
}

/// Whether a file is too short to say what it is, or starts with zeros.
fn is_remnant(head: &[u8]) -> bool {
    const HEADER_BYTES: usize = 16;
    head.get(..HEADER_BYTES)
        .is_none_or(|header| header == [0; HEADER_BYTES])
}

fn first_change(name: &str, then: &Value, now: &Value) -> Option<String> {
    match then {
        _ if then == now => None,
        // A setting that is left at its default may be missing from either.
        Value::Object(fields) if now.is_object() => {
            let mut names = fields
                .keys()
                .chain(now.as_object().into_iter().flat_map(|fields| fields.keys()));
            names.find_map(|name| first_change(name, &then[name], &now[name]))
        }
        // A digest means nothing to a reader.
        Value::String(digest) if digest.len() == 64 => {
            Some(format!("the {} changed", name.replace('_', " ")))
        }
        _ => Some(format!(
            "{} was {then} and is now {now}",
            name.replace('_', "-")
        )),
    }
}
