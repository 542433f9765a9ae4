//! Where an epoch's time went, for `--verbose` and the benchmarks.

use std::time::{Duration, Instant};

pub(super) struct EpochTiming {
    start: Instant,
    pub partitioning: Duration,
    pub making_pairs: Duration,
    pub updating: Duration,
    pub pairs: u64,
    /// The sum of the episodes' critical paths, in pairs.
    pub critical_path: usize,
}

impl EpochTiming {
    pub fn start() -> Self {
        Self {
            start: Instant::now(),
            partitioning: Duration::ZERO,
            making_pairs: Duration::ZERO,
            updating: Duration::ZERO,
            pairs: 0,
            critical_path: 0,
        }
    }

    /// `bench/common.py` reads the five numbers of this line in order.
    pub fn log(&self, epoch: usize) {
        let parallelism = self.pairs as f64 / self.critical_path.max(1) as f64;
        log::debug!(
            "epoch {}: {:.3} s; partitioning {:.3} s, pairs {:.3} s, updates {:.3} s; \
             work for {parallelism:.1} threads",
            epoch + 1,
            self.start.elapsed().as_secs_f64(),
            self.partitioning.as_secs_f64(),
            self.making_pairs.as_secs_f64(),
            self.updating.as_secs_f64(),
        );
    }
}
