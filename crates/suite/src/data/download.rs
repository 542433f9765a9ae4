//! Downloads one file over a real network: with time-outs, retries and resuming.

use std::fs::File;
use std::io::{ErrorKind, Read, Write};
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use phrasemark_io::internal::Context;
use phrasemark_io::{Error, Progress, Result};
use ureq::http::{Response, StatusCode, header};
use ureq::tls::{RootCerts, TlsConfig};

/// Attempts in a row that bring no new bytes, after which a download fails.
const MAX_ATTEMPTS: u32 = 6;
/// A server that asks for a longer wait is given up on.
const MAX_RETRY_AFTER: Duration = Duration::from_secs(600);
/// A line is logged each time this many more bytes have come.
const LOG_EVERY_BYTES: u64 = 50_000_000;

/// How long a download waits.
#[derive(Clone, Copy, Debug)]
pub(super) struct Timeouts {
    /// For any byte of a response.
    pub read: Duration,
    /// Before the first retry. It doubles for each further one.
    pub first_backoff: Duration,
}

impl Default for Timeouts {
    fn default() -> Self {
        Self {
            read: Duration::from_secs(30),
            first_backoff: Duration::from_secs(1),
        }
    }
}

/// What is known of a file's size beforehand.
#[derive(Clone, Copy)]
pub(super) struct Size {
    /// What the progress is measured against, if the server does not say.
    pub expected: u64,
    /// A server that sends more than this is not sending the file, and must not fill the disk.
    pub limit: u64,
}

/// Why an attempt ended early.
enum Failure {
    /// Another attempt may succeed, after any wait that the server asked for.
    Transient {
        cause: String,
        retry_after: Option<Duration>,
    },
    Fatal(Error),
}

impl Failure {
    fn transient(cause: impl ToString) -> Self {
        Self::Transient {
            cause: cause.to_string(),
            retry_after: None,
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Fatal(error)
    }
}

pub(super) struct Downloader {
    agent: ureq::Agent,
    timeouts: Timeouts,
    /// Until a server has answered, a failure to reach it means that there is no network, which is reported at once.
    has_connected: bool,
}

impl Downloader {
    /// Uses the system's certificates, and any proxy that the environment names.
    #[expect(
        deprecated,
        reason = "ring lacks post-quantum ciphers, but these files are public and checked by digest"
    )]
    pub fn new(timeouts: Timeouts) -> Self {
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
        let config = ureq::Agent::config_builder()
            .tls_config(tls.build())
            .http_status_as_error(false)
            .timeout_resolve(Some(Duration::from_secs(10)))
            .timeout_connect(Some(Duration::from_secs(10)))
            .timeout_per_read(Some(timeouts.read));
        Self {
            agent: config.build().into(),
            timeouts,
            has_connected: false,
        }
    }

    /// Completes the file at `partial`, resuming after any bytes that it has.
    pub fn download(
        &mut self,
        url: &str,
        partial: &Path,
        size: Size,
        progress: Progress,
    ) -> Result<()> {
        let mut file = File::options()
            .create(true)
            .append(true)
            .open(partial)
            .context("write it", partial)?;
        let mut most_held = 0;
        let mut attempts = 0;
        loop {
            let (cause, retry_after) = match self.attempt(url, &mut file, partial, size, progress) {
                Ok(()) => return Ok(()),
                Err(Failure::Fatal(error)) => return Err(error),
                Err(Failure::Transient { cause, retry_after }) => (cause, retry_after),
            };
            let held = file.metadata().context("read it", partial)?.len();
            attempts = if held > most_held { 1 } else { attempts + 1 };
            most_held = most_held.max(held);
            let wait = retry_after.unwrap_or(self.timeouts.first_backoff * (1 << (attempts - 1)));
            if attempts == MAX_ATTEMPTS || wait > MAX_RETRY_AFTER {
                return Err(Error::in_file(
                    url,
                    format!("{cause}, after {attempts} attempts; what has come so far is kept"),
                ));
            }
            log::info!(
                "{url}: {cause}; trying again in {:.0} s",
                wait.as_secs_f64()
            );
            let start = Instant::now();
            while let Some(left) = wait.checked_sub(start.elapsed()) {
                progress(held, size.expected.max(held))?;
                std::thread::sleep(left.min(Duration::from_millis(100)));
            }
        }
    }

    fn attempt(
        &mut self,
        url: &str,
        file: &mut File,
        partial: &Path,
        size: Size,
        progress: Progress,
    ) -> Result<(), Failure> {
        let mut held = file.metadata().context("read it", partial)?.len();
        let mut request = self.agent.get(url);
        if held > 0 {
            request = request.header(header::RANGE, format!("bytes={held}-"));
        }
        let response = request.call().map_err(|error| self.classify(url, error))?;
        self.has_connected = true;
        let status = response.status();
        let resumes = header_of(&response, header::CONTENT_RANGE)
            .is_some_and(|range| range.starts_with(&format!("bytes {held}-")));
        match status {
            StatusCode::PARTIAL_CONTENT if resumes => {}
            StatusCode::OK => {
                file.set_len(0).context("write it", partial)?;
                held = 0;
            }
            StatusCode::PARTIAL_CONTENT | StatusCode::RANGE_NOT_SATISFIABLE => {
                file.set_len(0).context("write it", partial)?;
                return Err(Failure::transient("the server cannot resume"));
            }
            _ if status.is_server_error()
                || matches!(
                    status,
                    StatusCode::TOO_MANY_REQUESTS | StatusCode::REQUEST_TIMEOUT
                ) =>
            {
                return Err(Failure::Transient {
                    cause: format!("HTTP {status}"),
                    retry_after: retry_after(&response),
                });
            }
            _ => {
                return Err(
                    Error::in_file(url, format!("cannot download it: HTTP {status}")).into(),
                );
            }
        }
        append_body(response, file, partial, held, size, progress)
    }

    fn classify(&self, url: &str, error: ureq::Error) -> Failure {
        let is_transient = match &error {
            ureq::Error::Io(cause) => match cause.kind() {
                ErrorKind::ConnectionReset
                | ErrorKind::ConnectionAborted
                | ErrorKind::UnexpectedEof
                | ErrorKind::BrokenPipe => true,
                // A certificate that is refused.
                ErrorKind::InvalidData => false,
                _ => self.has_connected,
            },
            ureq::Error::Timeout(ureq::Timeout::Resolve | ureq::Timeout::Connect) => {
                self.has_connected
            }
            ureq::Error::HostNotFound | ureq::Error::ConnectionFailed => self.has_connected,
            ureq::Error::Timeout(_) | ureq::Error::Protocol(_) => true,
            _ => false,
        };
        if is_transient {
            Failure::transient(error)
        } else {
            Error::in_file(url, format!("cannot download it: {error}")).into()
        }
    }
}

/// Appends a response's body to `file`, which is at `partial` and already holds `held` bytes.
fn append_body(
    response: Response<ureq::Body>,
    file: &mut File,
    partial: &Path,
    mut held: u64,
    size: Size,
    progress: Progress,
) -> Result<(), Failure> {
    let total = match response.body().content_length() {
        Some(rest) => held.saturating_add(rest),
        None => size.expected,
    };
    let mut body = response.into_body().into_reader();
    let mut buffer = vec![0; 1 << 16];
    while held <= size.limit {
        progress(held, total.max(held))?;
        let length = match body.read(&mut buffer) {
            Ok(0) => break,
            Ok(length) => length,
            Err(error) if error.kind() == ErrorKind::Interrupted => continue,
            Err(error) => {
                return Err(Failure::transient(error));
            }
        };
        file.write_all(&buffer[..length])
            .context("write it", partial)?;
        held += length as u64;
        if held % LOG_EVERY_BYTES < length as u64 {
            log::info!(
                "downloaded {} of about {} MB",
                held / 1_000_000,
                total / 1_000_000
            );
        }
    }
    Ok(())
}

fn header_of(response: &Response<ureq::Body>, name: header::HeaderName) -> Option<&str> {
    response.headers().get(name)?.to_str().ok()
}

/// `Retry-After` is a number of seconds or a date.
fn retry_after(response: &Response<ureq::Body>) -> Option<Duration> {
    let value = header_of(response, header::RETRY_AFTER)?.trim();
    if let Ok(seconds) = value.parse() {
        return Some(Duration::from_secs(seconds));
    }
    let date = httpdate::parse_http_date(value).ok()?;
    Some(date.duration_since(SystemTime::now()).unwrap_or_default())
}
