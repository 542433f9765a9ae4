//! The kernels that phrasemark's own crates share. **This module is outside the stability
//! promise**, and may change in any release.
//!
//! A [`Kernel`] is written once against [`Lanes`] and compiled for every instruction set.
//! [`run_kernel`] dispatches once, outside the hot loop.

pub use pulp::Simd;

pub use crate::lanes::Lanes;
pub use crate::level::{Kernel, run_kernel};
pub use crate::matrix::Matrix;
pub use crate::product::add_product;
pub use crate::quantised::QuantisedMatrix;
pub use crate::raw::prefetch;

/// A digest of this crate's source, for cache keys.
pub const SOURCE_DIGEST: &str = env!("SOURCE_DIGEST");
