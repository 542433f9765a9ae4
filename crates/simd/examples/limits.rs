//! Measures one core's peak rates, with which `bench/limits.py` compares the hot loops.
//! Each line of output is a name, an instruction set, and a rate in billions per second.

use std::hint::black_box;
use std::time::Instant;

use phrasemark_simd::Level;
use phrasemark_simd::internal::{Kernel, Lanes, Matrix, add_product, prefetch, run_kernel};

/// The values in a row: 300 dimensions, padded to whole cache lines.
const ROW: usize = 304;
/// The values in a cache line.
const LINE: usize = 16;

/// Twelve chains of multiply-adds that never wait for each other, or for memory.
struct MultiplyAdds;

impl Kernel for MultiplyAdds {
    /// The number of multiply-adds.
    type Output = usize;

    #[inline(always)]
    fn run<S: Lanes>(self, simd: S) -> usize {
        const STEPS: usize = 2_000_000;
        const CHAINS: usize = 12;
        let mut sums = black_box([simd.splat_f32s(1.0); CHAINS]);
        let factor = black_box(simd.splat_f32s(1e-4));
        for _ in 0..STEPS {
            for sum in &mut sums {
                *sum = simd.mul_add_e_f32s(factor, factor, *sum);
            }
        }
        let folded = std::array::from_fn(|at| simd.add_f32s(sums[at], sums[at + 4]));
        black_box(simd.sums(folded));
        STEPS * CHAINS * S::F32_LANES
    }
}

/// Reads and writes whole rows in a given order, and prefetches each three rows ahead.
struct UpdateRows<'a> {
    matrix: &'a mut [f32],
    order: &'a [usize],
}

impl Kernel for UpdateRows<'_> {
    /// The number of bytes.
    type Output = usize;

    #[inline(always)]
    fn run<S: Lanes>(self, _: S) -> usize {
        for rows in self.order.windows(4) {
            for line in self.matrix[rows[3] * ROW..][..ROW].chunks(LINE) {
                prefetch(line.as_ptr());
            }
            for value in &mut self.matrix[rows[0] * ROW..][..ROW] {
                *value += 1.0;
            }
        }
        self.order.len() * ROW * size_of::<f32>()
    }
}

/// Prints the best rate of several tries, since other processes can only slow a try.
fn report(name: &str, level: Level, mut work: impl FnMut() -> usize) {
    let mut best: f64 = 0.0;
    for _ in 0..15 {
        let start = Instant::now();
        let units = work() as f64;
        best = best.max(units / start.elapsed().as_secs_f64() / 1e9);
    }
    println!("{name} {level} {best:.2}");
}

/// Times the tagger's largest product: a batch's inputs by one direction's weights.
fn report_product(level: Level) {
    const TOKENS: usize = 480;
    const INPUTS: usize = 100;
    const GATES: usize = 400;
    let inputs = vec![0.5; TOKENS * INPUTS];
    let weights = vec![0.5; INPUTS * GATES];
    let mut gates = vec![0.0; TOKENS * GATES];
    report("product", level, || {
        let left = Matrix::new(&inputs, TOKENS, INPUTS);
        let right = Matrix::new(&weights, INPUTS, GATES);
        add_product(level, &mut gates, GATES, left, right);
        TOKENS * INPUTS * GATES
    });
}

fn report_bandwidth(name: &str, level: Level, rows: usize) {
    // Knuth's multiplicative hash scatters the rows.
    let order: Vec<usize> = (0..200_000_usize)
        .map(|at| at.wrapping_mul(2_654_435_761) % rows)
        .collect();
    let mut values = vec![1.0_f32; rows * ROW + LINE];
    let aligned = values.as_ptr().align_offset(64);
    report(name, level, || {
        let matrix = &mut values[aligned..];
        run_kernel(
            level,
            UpdateRows {
                matrix,
                order: &order,
            },
        )
    });
}

fn main() {
    for level in Level::available() {
        if level.name() == "plain" {
            continue;
        }
        report("multiply-adds", level, || run_kernel(level, MultiplyAdds));
        report_product(level);
        report_bandwidth("bytes-in-cache", level, 400);
        report_bandwidth("bytes-in-memory", level, 400_000);
    }
}
