//! The time that an epoch's matrix products took, for `--verbose` and the benchmarks.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

pub(super) struct EpochTiming {
    start: Instant,
    /// These two are summed over all threads.
    product_nanoseconds: AtomicU64,
    multiply_adds: AtomicU64,
}

impl EpochTiming {
    pub fn start() -> Self {
        Self {
            start: Instant::now(),
            product_nanoseconds: AtomicU64::new(0),
            multiply_adds: AtomicU64::new(0),
        }
    }

    /// Runs some products of `multiply_adds` in all.
    pub fn products(&self, multiply_adds: usize, run: impl FnOnce()) {
        let start = Instant::now();
        run();
        let nanoseconds = start.elapsed().as_nanos() as u64;
        self.product_nanoseconds
            .fetch_add(nanoseconds, Ordering::Relaxed);
        self.multiply_adds
            .fetch_add(multiply_adds as u64, Ordering::Relaxed);
    }

    /// `bench/objectives.py` reads the three numbers of this line in order.
    pub fn log(self, epoch: usize) {
        let nanoseconds = self.product_nanoseconds.into_inner().max(1) as f64;
        log::debug!(
            "epoch {}: {:.3} s; products {:.3} s a thread, at {:.1} billion multiply-adds a second",
            epoch + 1,
            self.start.elapsed().as_secs_f64(),
            nanoseconds / 1e9 / rayon::current_num_threads() as f64,
            self.multiply_adds.into_inner() as f64 / nanoseconds,
        );
    }
}
