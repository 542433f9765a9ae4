//! phrasemark's runtime as a C library. `include/phrasemark.h` is made from this source, and states
//! the rules that hold for every function.

#![allow(unsafe_code, reason = "C passes raw pointers")]
#![allow(
    clippy::missing_safety_doc,
    reason = "the header states one contract for every function"
)]

mod arguments;
mod classifier;
mod status;
mod tagger;

use std::ffi::c_char;

pub use self::arguments::Text;
pub use self::classifier::*;
pub use self::status::{Status, phrasemark_last_error};
pub use self::tagger::*;

/// The library's version, such as "0.1.0". It lasts as long as the program.
#[unsafe(no_mangle)]
pub extern "C" fn phrasemark_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

#[cfg(test)]
mod tests;
