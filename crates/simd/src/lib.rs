//! Vector instructions chosen at run time, and the kernels that several crates share.
//!
//! A kernel is written once against [`Lanes`] and compiled for every instruction set. Dispatch
//! happens once, outside the hot loop.
//!
//! ```
//! use phrasemark_simd::{Level, Matrix, add_product};
//!
//! let mut c = [0.5];
//! add_product(Level::best(), &mut c, 1, Matrix::new(&[1.0, 2.0], 1, 2), Matrix::new(&[3.0, 4.0], 2, 1));
//! assert_eq!(c, [11.5]);
//! ```

mod lanes;
mod level;
mod matrix;
#[allow(unsafe_code)]
mod raw;

pub use lanes::Lanes;
pub use level::{Kernel, Level};
pub use matrix::{Matrix, add_product};
pub use pulp::Simd;
pub use raw::prefetch;

/// A digest of this crate's source, for cache keys.
pub const SOURCE_DIGEST: &str = env!("SOURCE_DIGEST");

#[cfg(test)]
mod tests;
