//! Measures one core's limits, which `bench/limits.py` holds the hot loops against.
//! Each line is a name, an instruction set, and billions a second.

use std::hint::black_box;
use std::time::Instant;

use phrasemark_simd::{Kernel, Lanes, Level, Matrix, add_product, prefetch};

/// Twelve chains that never wait for each other, or for memory.
struct MultiplyAdds;

/// Reads and writes whole rows in a given order, each asked for well ahead.
struct Visit<'a>(&'a mut [f32], &'a [usize]);

const ROW: usize = 304;

impl Kernel for MultiplyAdds {
    type Output = usize;

    #[inline(always)]
    fn run<S: Lanes>(self, simd: S) -> usize {
        const STEPS: usize = 2_000_000;
        let (mut sums, factor) = (
            black_box([simd.splat_f32s(1.0); 12]),
            black_box(simd.splat_f32s(1e-4)),
        );
        for _ in 0..STEPS {
            for sum in &mut sums {
                *sum = simd.mul_add_e_f32s(factor, factor, *sum);
            }
        }
        black_box(simd.sums(std::array::from_fn(|at| {
            simd.add_f32s(sums[at], sums[at + 4])
        })));
        STEPS * 12 * S::F32_LANES
    }
}

impl Kernel for Visit<'_> {
    type Output = usize;

    #[inline(always)]
    fn run<S: Lanes>(self, _: S) -> usize {
        for rows in self.1.windows(4) {
            self.0[rows[3] * ROW..][..ROW]
                .chunks(16)
                .for_each(|line| prefetch(line.as_ptr()));
            self.0[rows[0] * ROW..][..ROW]
                .iter_mut()
                .for_each(|value| *value += 1.0);
        }
        self.1.len() * ROW * 4
    }
}

/// The best of several tries, since other work only ever slows one.
fn report(name: &str, level: Level, mut work: impl FnMut() -> usize) {
    let rate = |_| {
        let start = Instant::now();
        work() as f64 / start.elapsed().as_secs_f64() / 1e9
    };
    println!(
        "{name} {level} {:.2}",
        (0..15).map(rate).fold(0.0, f64::max)
    );
}

fn main() {
    for level in Level::available()
        .into_iter()
        .filter(|level| level.name() != "plain")
    {
        report("multiply-adds", level, || level.run(MultiplyAdds));
        // The tagger's largest product: a batch's inputs by one direction's weights.
        let (a, b, mut c) = (
            vec![0.5; 480 * 100],
            vec![0.5; 100 * 400],
            vec![0.0; 480 * 400],
        );
        report("product", level, || {
            add_product(
                level,
                &mut c,
                400,
                Matrix::new(&a, 480, 100),
                Matrix::new(&b, 100, 400),
            );
            480 * 100 * 400
        });
        for (name, rows) in [("bytes-in-cache", 400), ("bytes-in-memory", 400_000)] {
            let order: Vec<usize> = (0..200_000_usize)
                .map(|at| at.wrapping_mul(2_654_435_761) % rows)
                .collect();
            let mut table = vec![1.0; rows * ROW + 16];
            let aligned = table.as_ptr().align_offset(64);
            report(name, level, || {
                level.run(Visit(&mut table[aligned..], &order))
            });
        }
    }
}
