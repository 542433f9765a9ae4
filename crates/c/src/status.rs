//! Turns errors and panics into statuses with messages.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr;

use phrasemark_runtime::Error;

use crate::arguments::c_string;

/// How a call ended. A later release may add other errors.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// It worked.
    Ok = 0,
    /// A pointer is NULL, or a classifier was given the wrong number of texts.
    InvalidArgument = 1,
    /// A text is not UTF-8.
    InvalidText = 2,
    /// A file could not be read.
    UnreadableFile = 3,
    /// The bytes are not a model of the kind that was asked for.
    WrongKind = 4,
    /// The model comes from a later release.
    NewerFormat = 5,
    /// The model is truncated or damaged.
    Damaged = 6,
    /// The library was built without the English tagger.
    NotBuiltIn = 7,
    /// The library has a fault. Its handles can still be used.
    Internal = 8,
}

pub(crate) struct Failure {
    status: Status,
    message: String,
}

impl Failure {
    pub fn new(status: Status, message: impl Display) -> Self {
        let message = message.to_string();
        Self { status, message }
    }

    /// The same failure, said of a file.
    pub fn in_file(self, path: impl Display) -> Self {
        Self::new(self.status, format!("{path}: {}", self.message))
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let status = match error {
            Error::WrongKind { .. } => Status::WrongKind,
            Error::NewerFormat { .. } => Status::NewerFormat,
            _ => Status::Damaged,
        };
        Self::new(status, error)
    }
}

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// The message of the last call on this thread that failed, or "" if none has. It lasts until the
/// next one fails.
#[unsafe(no_mangle)]
pub extern "C" fn phrasemark_last_error() -> *const c_char {
    let stored = LAST_ERROR.try_with(|message| message.borrow().as_ptr());
    stored.unwrap_or(c"".as_ptr())
}

/// Runs `make`, and hands what it made to the caller through `out`. No panic gets past this.
///
/// `out` must be NULL or writable.
pub(crate) unsafe fn hand_over<T>(
    out: *mut *mut T,
    make: impl FnOnce() -> Result<T, Failure>,
) -> Status {
    if out.is_null() {
        return report(Failure::new(Status::InvalidArgument, "`out` is NULL"));
    }
    // A handle is never changed, so a panic cannot leave one half made.
    let outcome = catch_unwind(AssertUnwindSafe(make)).unwrap_or_else(|_| {
        let message = "phrasemark has a fault; please report it, with the model and the text";
        Err(Failure::new(Status::Internal, message))
    });
    let (handle, status) = match outcome {
        Ok(value) => (Box::into_raw(Box::new(value)), Status::Ok),
        Err(failure) => (ptr::null_mut(), report(failure)),
    };
    // SAFETY: it is not NULL, and so is writable.
    unsafe { out.write(handle) };
    status
}

/// Frees a handle, which must be NULL or come from [`hand_over`].
pub(crate) unsafe fn take_back<T>(handle: *mut T) {
    if !handle.is_null() {
        // SAFETY: `hand_over` boxed it.
        drop(unsafe { Box::from_raw(handle) });
    }
}

fn report(failure: Failure) -> Status {
    // A thread that is ending may already have lost its place for the message.
    let _ = LAST_ERROR.try_with(|message| message.replace(c_string(&failure.message)));
    failure.status
}
