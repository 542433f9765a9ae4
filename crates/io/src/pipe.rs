//! A pipe that can be asked whether more input is on its way.

use std::cell::Cell;
use std::io::{self, Cursor, Read};
use std::rc::Rc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::time::Duration;

/// A pipe that is silent for this long after a whole line is assumed to be waiting for an answer.
pub const PAUSE: Duration = Duration::from_millis(40);

const CHUNK_BYTES: usize = 1 << 16;
/// Chunks that are read ahead, which bounds the memory that a fast writer can take.
const CHUNKS_AHEAD: usize = 8;

/// A handle to a [`Pipe`]'s read timeout. A read that times out fails with `WouldBlock`.
#[derive(Clone, Default)]
pub(crate) struct Timeout(Rc<Cell<Option<Duration>>>);

impl Timeout {
    /// Runs `read` with the timeout set to `limit`.
    pub fn during<T>(&self, limit: Duration, read: impl FnOnce() -> T) -> T {
        self.0.set(Some(limit));
        let outcome = read();
        self.0.set(None);
        outcome
    }
}

/// A stream that is read on a thread of its own, since the standard library has no timed read of a
/// pipe.
pub(crate) struct Pipe {
    chunks: Receiver<io::Result<Vec<u8>>>,
    current: Cursor<Vec<u8>>,
    timeout: Timeout,
}

impl Pipe {
    pub fn new(stream: impl Read + Send + 'static, timeout: Timeout) -> io::Result<Self> {
        let (sender, chunks) = sync_channel(CHUNKS_AHEAD);
        std::thread::Builder::new().spawn(move || forward_chunks(stream, sender))?;
        Ok(Self {
            chunks,
            current: Cursor::default(),
            timeout,
        })
    }
}

/// Sends what `stream` gives, until it ends or fails, or the [`Pipe`] is dropped.
fn forward_chunks(mut stream: impl Read, sender: SyncSender<io::Result<Vec<u8>>>) {
    let mut buffer = vec![0; CHUNK_BYTES];
    loop {
        let chunk = match stream.read(&mut buffer) {
            Ok(0) => return,
            Ok(length) => Ok(buffer[..length].to_vec()),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            Err(error) => Err(error),
        };
        let has_failed = chunk.is_err();
        if sender.send(chunk).is_err() || has_failed {
            return;
        }
    }
}

impl Read for Pipe {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.current.position() == self.current.get_ref().len() as u64 {
            let limit = self.timeout.0.get().unwrap_or(Duration::MAX);
            match self.chunks.recv_timeout(limit) {
                Ok(chunk) => self.current = Cursor::new(chunk?),
                Err(RecvTimeoutError::Timeout) => return Err(io::ErrorKind::WouldBlock.into()),
                Err(RecvTimeoutError::Disconnected) => return Ok(0),
            }
        }
        self.current.read(buffer)
    }
}
