//! Which instruction set runs a kernel.

use std::fmt;
use std::str::FromStr;

use pulp::Simd;

use crate::Lanes;

/// Code to be compiled for every instruction set.
///
/// `run`, and everything hot that it calls, must be `#[inline(always)]`: a function that is not
/// inlined is compiled without the instruction set, and is many times slower.
pub trait Kernel {
    /// What the kernel returns.
    type Output;
    /// The kernel's body.
    fn run<S: Lanes>(self, simd: S) -> Self::Output;
}

/// An instruction set that this CPU has.
///
/// Sums are grouped differently on each, so results agree to rounding and not to the byte.
#[derive(Clone, Copy, Debug)]
pub struct Level(Set);

#[derive(Clone, Copy, Debug)]
enum Set {
    #[cfg(target_arch = "x86_64")]
    Avx512(pulp::x86::V4),
    #[cfg(target_arch = "x86_64")]
    Avx2(pulp::x86::V3),
    #[cfg(target_arch = "aarch64")]
    Neon(pulp::aarch64::Neon),
    Plain,
}

impl Level {
    /// Every level that this CPU can run, fastest first.
    pub fn available() -> Vec<Self> {
        let sets = [
            #[cfg(target_arch = "x86_64")]
            pulp::x86::V4::try_new().map(Set::Avx512),
            #[cfg(target_arch = "x86_64")]
            pulp::x86::V3::try_new().map(Set::Avx2),
            #[cfg(target_arch = "aarch64")]
            pulp::aarch64::Neon::try_new().map(Set::Neon),
            Some(Set::Plain),
        ];
        sets.into_iter().flatten().map(Self).collect()
    }

    /// The fastest level that this CPU can run.
    pub fn best() -> Self {
        Self::available()[0]
    }

    /// `avx512`, `avx2`, `neon` or `plain`.
    pub fn name(self) -> &'static str {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Set::Avx512(_) => "avx512",
            #[cfg(target_arch = "x86_64")]
            Set::Avx2(_) => "avx2",
            #[cfg(target_arch = "aarch64")]
            Set::Neon(_) => "neon",
            Set::Plain => "plain",
        }
    }

    /// Runs a kernel at this level.
    #[doc(hidden)]
    pub fn run<K: Kernel>(self, kernel: K) -> K::Output {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Set::Avx512(simd) => Simd::vectorize(simd, Bound(simd, kernel)),
            #[cfg(target_arch = "x86_64")]
            Set::Avx2(simd) => Simd::vectorize(simd, Bound(simd, kernel)),
            #[cfg(target_arch = "aarch64")]
            Set::Neon(simd) => Simd::vectorize(simd, Bound(simd, kernel)),
            Set::Plain => Simd::vectorize(pulp::Scalar, Bound(pulp::Scalar, kernel)),
        }
    }
}

/// Carries our own token through pulp's dispatch, which would hand back only a `Simd`.
struct Bound<S, K>(S, K);

impl<S: Lanes, K: Kernel> pulp::WithSimd for Bound<S, K> {
    type Output = K::Output;

    #[inline(always)]
    fn with_simd<T: Simd>(self, _: T) -> K::Output {
        self.1.run(self.0)
    }
}

impl FromStr for Level {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let levels = Self::available();
        let found = levels
            .iter()
            .find(|level| name == "auto" || level.name().eq_ignore_ascii_case(name));
        found.copied().ok_or_else(|| {
            let names: Vec<_> = levels.iter().map(|level| level.name()).collect();
            format!(
                "this CPU runs {}; choose one of those, or auto",
                names.join(", ")
            )
        })
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for Level {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}
