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
//! The default feature `serde` makes [`Level`] serialisable.

pub mod internal;
mod lanes;
mod level;
mod matrix;
mod product;
mod quantised;
#[allow(unsafe_code)]
mod raw;

pub use level::Level;

#[cfg(test)]
mod tests;
