//! Which instruction set runs a kernel.

use std::fmt;
use std::str::FromStr;

use pulp::Simd;

use crate::lanes::Lanes;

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
pub struct Level(InstructionSet);

#[derive(Clone, Copy, Debug)]
enum InstructionSet {
    #[cfg(target_arch = "x86_64")]
    Avx512(pulp::x86::V4),
    #[cfg(target_arch = "x86_64")]
    Avx2(pulp::x86::V3),
    #[cfg(target_arch = "aarch64")]
    Neon(pulp::aarch64::Neon),
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    Simd128(pulp::wasm::Simd128),
    Plain,
}

impl Level {
    /// Every level that this CPU can run, fastest first.
    #[allow(
        clippy::vec_init_then_push,
        reason = "some targets have only the plain level"
    )]
    pub fn available() -> Vec<Self> {
        let mut levels = Vec::new();
        #[cfg(target_arch = "x86_64")]
        if let Some(simd) = pulp::x86::V4::try_new() {
            levels.push(Self(InstructionSet::Avx512(simd)));
        }
        #[cfg(target_arch = "x86_64")]
        if let Some(simd) = pulp::x86::V3::try_new() {
            levels.push(Self(InstructionSet::Avx2(simd)));
        }
        #[cfg(target_arch = "aarch64")]
        if let Some(simd) = pulp::aarch64::Neon::try_new() {
            levels.push(Self(InstructionSet::Neon(simd)));
        }
        // WebAssembly cannot ask what it runs on, so this is settled when it is compiled.
        #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
        if let Some(simd) = pulp::wasm::Simd128::try_new() {
            levels.push(Self(InstructionSet::Simd128(simd)));
        }
        levels.push(Self(InstructionSet::Plain));
        levels
    }

    /// The fastest level that this CPU can run.
    pub fn best() -> Self {
        Self::available()[0]
    }

    /// `avx512`, `avx2`, `neon`, `simd128` or `plain`.
    pub fn name(self) -> &'static str {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512(_) => "avx512",
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2(_) => "avx2",
            #[cfg(target_arch = "aarch64")]
            InstructionSet::Neon(_) => "neon",
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            InstructionSet::Simd128(_) => "simd128",
            InstructionSet::Plain => "plain",
        }
    }

    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    pub(crate) fn is_simd128(self) -> bool {
        matches!(self.0, InstructionSet::Simd128(_))
    }
}

/// Runs a kernel with the instruction set of `level`.
pub fn run_kernel<K: Kernel>(level: Level, kernel: K) -> K::Output {
    match level.0 {
        #[cfg(target_arch = "x86_64")]
        InstructionSet::Avx512(simd) => Simd::vectorize(simd, BoundKernel { simd, kernel }),
        #[cfg(target_arch = "x86_64")]
        InstructionSet::Avx2(simd) => Simd::vectorize(simd, BoundKernel { simd, kernel }),
        #[cfg(target_arch = "aarch64")]
        InstructionSet::Neon(simd) => Simd::vectorize(simd, BoundKernel { simd, kernel }),
        #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
        InstructionSet::Simd128(simd) => Simd::vectorize(simd, BoundKernel { simd, kernel }),
        InstructionSet::Plain => {
            let simd = pulp::Scalar;
            Simd::vectorize(simd, BoundKernel { simd, kernel })
        }
    }
}

/// A kernel with its [`Lanes`] token, since pulp's dispatch would hand back only a [`Simd`].
struct BoundKernel<S, K> {
    simd: S,
    kernel: K,
}

impl<S: Lanes, K: Kernel> pulp::WithSimd for BoundKernel<S, K> {
    type Output = K::Output;

    #[inline(always)]
    fn with_simd<T: Simd>(self, _: T) -> K::Output {
        self.kernel.run(self.simd)
    }
}

impl FromStr for Level {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        if name == "auto" {
            return Ok(Self::best());
        }
        let mut names = Vec::new();
        for level in Self::available() {
            if level.name().eq_ignore_ascii_case(name) {
                return Ok(level);
            }
            names.push(level.name());
        }
        Err(format!(
            "this CPU runs {}; choose one of those, or auto",
            names.join(", ")
        ))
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
