//! What our kernels need beyond pulp's portable operations.

use std::f32::consts::{LN_2, LOG2_E};

use bytemuck::cast;
use pulp::Simd;

/// The bits of an `f32` that lie below its exponent field.
const MANTISSA_BITS: u32 = 23;

/// An instruction set's register of `f32` lanes.
pub trait Lanes: Simd {
    /// Loads as many of `values` as fit a register; missing lanes are zero.
    #[inline(always)]
    fn load(self, values: &[f32]) -> Self::f32s {
        match values.get(..Self::F32_LANES) {
            Some(full) => bytemuck::pod_read_unaligned(bytemuck::cast_slice(full)),
            None => self.partial_load_f32s(values),
        }
    }

    /// Stores as many lanes as fit `values`.
    #[inline(always)]
    fn store(self, values: &mut [f32], register: Self::f32s) {
        match values.get_mut(..Self::F32_LANES) {
            Some(full) => full.copy_from_slice(bytemuck::cast_slice(&[register])),
            None => self.partial_store_f32s(values, register),
        }
    }

    /// The sum of each of eight registers' lanes.
    #[inline(always)]
    fn sums(self, registers: [Self::f32s; 8]) -> [f32; 8] {
        let mut sums = [0.0; 8];
        for (sum, register) in sums.iter_mut().zip(registers) {
            *sum = self.reduce_sum_f32s(register);
        }
        sums
    }

    /// Adds eight products to each lane of `sums`: the four bytes of each of `inputs`, times the
    /// four signed bytes in that lane of the matching `weights`. All bytes hold 7-bit numbers.
    #[inline(always)]
    fn multiply_bytes(
        self,
        sums: Self::i32s,
        inputs: [u32; 2],
        weights: [Self::i32s; 2],
    ) -> Self::i32s {
        let mut sums = [sums];
        for (input, weights) in inputs.into_iter().zip(weights) {
            let weights = [weights];
            let lanes: &[[i8; 4]] = bytemuck::cast_slice(&weights);
            for (sum, lane) in bytemuck::cast_slice_mut::<_, i32>(&mut sums)
                .iter_mut()
                .zip(lanes)
            {
                for (byte, &weight) in input.to_ne_bytes().into_iter().zip(lane) {
                    *sum = sum.wrapping_add(i32::from(byte) * i32::from(weight));
                }
            }
        }
        sums[0]
    }

    /// eˣ, to a relative error of 10⁻⁵, with x clamped to ±60 so that products stay normal.
    #[inline(always)]
    fn exp(self, x: Self::f32s) -> Self::f32s {
        let at_least_low = self.max_f32s(self.splat_f32s(-60.0), x);
        let x = self.min_f32s(self.splat_f32s(60.0), at_least_low);

        // eˣ = 2ⁿ × eʳ, where n is x / ln 2 rounded to a whole number and r is the remainder.
        // Adding 1.5 × 2²³ does the rounding, and leaves n in the mantissa's low bits. Adding 127
        // more makes those bits the exponent field of 2ⁿ.
        let shift = self.splat_f32s(12_582_912.0 + 127.0);
        let shifted = self.mul_add_e_f32s(x, self.splat_f32s(LOG2_E), shift);
        let n = self.sub_f32s(shifted, shift);
        let remainder = self.mul_add_e_f32s(n, self.splat_f32s(-LN_2), x);

        // This is the Taylor series of eʳ, by Horner's rule.
        let mut series = self.splat_f32s(1.0 / 720.0);
        for coefficient in [1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0] {
            series = self.mul_add_e_f32s(series, remainder, self.splat_f32s(coefficient));
        }
        let power_of_two =
            self.wrapping_dyn_shl_u32s(cast(shifted), self.splat_u32s(MANTISSA_BITS));
        self.mul_f32s(series, cast(power_of_two))
    }

    /// 1 / (1 + e⁻ˣ).
    #[inline(always)]
    fn sigmoid(self, x: Self::f32s) -> Self::f32s {
        let one = self.splat_f32s(1.0);
        let denominator = self.add_f32s(one, self.exp(self.neg_f32s(x)));
        self.div_f32s(one, denominator)
    }

    /// tanh x, as 2σ(2x) − 1.
    #[inline(always)]
    fn tanh(self, x: Self::f32s) -> Self::f32s {
        let sigmoid = self.sigmoid(self.add_f32s(x, x));
        self.mul_add_e_f32s(sigmoid, self.splat_f32s(2.0), self.splat_f32s(-1.0))
    }
}

impl Lanes for pulp::Scalar {}

#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
impl Lanes for pulp::wasm::Simd128 {}

#[cfg(target_arch = "aarch64")]
impl Lanes for pulp::aarch64::Neon {
    #[inline(always)]
    fn multiply_bytes(
        self,
        sums: pulp::i32x4,
        inputs: [u32; 2],
        weights: [pulp::i32x4; 2],
    ) -> pulp::i32x4 {
        use std::arch::aarch64::int8x8_t;
        let neon = self.neon;
        let first_input: int8x8_t = pulp::cast([inputs[0]; 2]);
        let second_input: int8x8_t = pulp::cast([inputs[1]; 2]);
        let [first, second]: [[int8x8_t; 2]; 2] = pulp::cast(weights);
        let low = neon.vmlal_s8(
            neon.vmull_s8(first[0], first_input),
            second[0],
            second_input,
        );
        let high = neon.vmlal_s8(
            neon.vmull_s8(first[1], first_input),
            second[1],
            second_input,
        );
        let products = neon.vpaddlq_s16(neon.vpaddq_s16(low, high));
        self.add_i32s(sums, pulp::cast(products))
    }
}

/// On x86, `sums` is a tree that transposes as it adds, which is about a third of the work of eight
/// reductions.
#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::{__m256, __m512};

    use bytemuck::cast;
    use pulp::x86::{V3, V4};
    use pulp::{f32x8, f32x16, i32x8, i32x16};

    impl super::Lanes for V3 {
        #[inline(always)]
        fn multiply_bytes(self, sums: i32x8, inputs: [u32; 2], weights: [i32x8; 2]) -> i32x8 {
            let avx = self.avx2;
            let first = avx._mm256_maddubs_epi16(cast([inputs[0]; 8]), cast(weights[0]));
            let second = avx._mm256_maddubs_epi16(cast([inputs[1]; 8]), cast(weights[1]));
            let halves = avx._mm256_add_epi16(first, second);
            let products = avx._mm256_madd_epi16(halves, cast([1_i16; 16]));
            self.wrapping_add_i32x8(sums, cast(products))
        }

        #[inline(always)]
        fn sums(self, registers: [f32x8; 8]) -> [f32; 8] {
            let avx = self.avx;
            let r: [__m256; 8] = cast(registers);
            let low = avx._mm256_hadd_ps(
                avx._mm256_hadd_ps(r[0], r[1]),
                avx._mm256_hadd_ps(r[2], r[3]),
            );
            let high = avx._mm256_hadd_ps(
                avx._mm256_hadd_ps(r[4], r[5]),
                avx._mm256_hadd_ps(r[6], r[7]),
            );
            cast(avx._mm256_add_ps(
                avx._mm256_permute2f128_ps::<0x20>(low, high),
                avx._mm256_permute2f128_ps::<0x31>(low, high),
            ))
        }
    }

    /// In each 128-bit quarter: the sums of `a`'s two pairs, then of `b`'s.
    #[inline(always)]
    fn add_pairs(simd: V4, a: __m512, b: __m512) -> __m512 {
        let avx = simd.avx512f;
        avx._mm512_add_ps(
            avx._mm512_shuffle_ps::<0x88>(a, b),
            avx._mm512_shuffle_ps::<0xdd>(a, b),
        )
    }

    /// The sums of `a`'s two pairs of quarters, then of `b`'s.
    #[inline(always)]
    fn add_quarters(simd: V4, a: __m512, b: __m512) -> __m512 {
        let avx = simd.avx512f;
        avx._mm512_add_ps(
            avx._mm512_shuffle_f32x4::<0x88>(a, b),
            avx._mm512_shuffle_f32x4::<0xdd>(a, b),
        )
    }

    impl super::Lanes for V4 {
        #[inline(always)]
        fn multiply_bytes(self, sums: i32x16, inputs: [u32; 2], weights: [i32x16; 2]) -> i32x16 {
            let avx = self.avx512bw;
            let first = avx._mm512_maddubs_epi16(cast([inputs[0]; 16]), cast(weights[0]));
            let second = avx._mm512_maddubs_epi16(cast([inputs[1]; 16]), cast(weights[1]));
            let halves = avx._mm512_add_epi16(first, second);
            let products = avx._mm512_madd_epi16(halves, cast([1_i16; 32]));
            self.wrapping_add_i32x16(sums, cast(products))
        }

        #[inline(always)]
        fn sums(self, registers: [f32x16; 8]) -> [f32; 8] {
            let r: [__m512; 8] = cast(registers);
            let low = add_pairs(
                self,
                add_pairs(self, r[0], r[1]),
                add_pairs(self, r[2], r[3]),
            );
            let high = add_pairs(
                self,
                add_pairs(self, r[4], r[5]),
                add_pairs(self, r[6], r[7]),
            );
            let halves = add_quarters(self, low, high);
            let [sums, _copy]: [[f32; 8]; 2] = cast(add_quarters(self, halves, halves));
            sums
        }
    }
}
