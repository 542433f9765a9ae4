//! Vector instructions chosen at run time, and the kernels that several crates share.
//!
//! ```
//! use phrasemark_simd::Level;
//!
//! // Results repeat to the byte at one level, so pin it to agree with another machine.
//! let level: Level = "plain".parse()?;
//! assert!(Level::available().iter().any(|known| known.name() == level.name()));
//! # Ok::<(), String>(())
//! ```
//!
//! A kernel is written once against `Lanes` and compiled for every instruction set. Dispatch
//! happens once, outside the hot loop.

mod lanes;
mod level;
mod matrix;
#[allow(unsafe_code)]
mod raw;

#[doc(hidden)]
pub use lanes::Lanes;
#[doc(hidden)]
pub use level::Kernel;
pub use level::Level;
#[doc(hidden)]
pub use matrix::{Matrix, add_product};
#[doc(hidden)]
pub use pulp::Simd;
#[doc(hidden)]
pub use raw::prefetch;

/// A digest of this crate's source, for cache keys.
#[doc(hidden)]
pub const SOURCE_DIGEST: &str = env!("SOURCE_DIGEST");

#[cfg(test)]
mod tests;
