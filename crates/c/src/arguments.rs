//! Checks what C passes, as far as it can be checked.

use std::ffi::{CStr, CString, c_char};
use std::{fs, slice, str};

use phrasemark_runtime::Error;

use crate::status::{Failure, Status};

/// A text in UTF-8.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Text {
    /// Its first byte. It may be NULL if `length` is 0.
    pub data: *const c_char,
    /// Its length in bytes.
    pub length: usize,
}

fn null_argument(name: &str) -> Failure {
    Failure::new(Status::InvalidArgument, format!("`{name}` is NULL"))
}

/// `pointer` must be NULL or a live handle.
pub(crate) unsafe fn handle<'a, T>(pointer: *const T, name: &str) -> Result<&'a T, Failure> {
    // SAFETY: by the contract.
    unsafe { pointer.as_ref() }.ok_or_else(|| null_argument(name))
}

/// `first` must be NULL or point to `count` items.
pub(crate) unsafe fn array<'a, T>(
    first: *const T,
    count: usize,
    name: &str,
) -> Result<&'a [T], Failure> {
    if count == 0 {
        return Ok(&[]);
    }
    if first.is_null() {
        return Err(null_argument(name));
    }
    // A length of -1, which some libraries take to mean "up to the NUL", ends here.
    if count > isize::MAX as usize / size_of::<T>() {
        let message = format!("the length of `{name}` is impossible; pass its true length");
        return Err(Failure::new(Status::InvalidArgument, message));
    }
    // SAFETY: by the contract and the checks.
    Ok(unsafe { slice::from_raw_parts(first, count) })
}

/// `first` must be NULL or point to `count` texts, each with as many bytes as it states.
pub(crate) unsafe fn strings<'a>(
    first: *const Text,
    count: usize,
) -> Result<Vec<&'a str>, Failure> {
    let mut strings = Vec::new();
    // SAFETY: by the contract.
    for (number, text) in unsafe { array(first, count, "texts") }?.iter().enumerate() {
        // SAFETY: by the contract.
        let bytes = unsafe { array(text.data.cast::<u8>(), text.length, "text") }?;
        strings.push(str::from_utf8(bytes).map_err(|error| {
            let at = error.valid_up_to();
            let message = format!("text {number} is not UTF-8 at byte {at}; convert it first");
            Failure::new(Status::InvalidText, message)
        })?);
    }
    Ok(strings)
}

/// Loads a model from a file. `path` must be NULL or end in NUL.
pub(crate) unsafe fn open<T>(
    path: *const c_char,
    load: impl FnOnce(&[u8]) -> Result<T, Error>,
) -> Result<T, Failure> {
    if path.is_null() {
        return Err(null_argument("path"));
    }
    // SAFETY: by the contract.
    let path = unsafe { CStr::from_ptr(path) }.to_str().map_err(|_| {
        let message = "the path is not UTF-8; read the file yourself, and load its bytes";
        Failure::new(Status::InvalidText, message)
    })?;
    fs::read(path)
        .map_err(|error| Failure::new(Status::UnreadableFile, error))
        .and_then(|bytes| Ok(load(&bytes)?))
        .map_err(|failure| failure.in_file(path))
}

/// C cannot hold a NUL within a string, so one becomes U+FFFD.
pub(crate) fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}
