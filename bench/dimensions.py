"""Skip-gram's speed at the dimensions that people pick, with AVX2 on two threads. No size should fall off a cliff.

BENCH_TOKENS takes less of the corpus, for a trial.
"""

import os
from functools import partial

from common import encoded, epoch, publish, spread, table, turns

DIMENSIONS = [50, 64, 100, 128, 200, 256, 300]
TOKENS = int(os.environ.get("BENCH_TOKENS", 15_000_000))


def speed(dim: int) -> float:
    """Million tokens a second, without counting the vocabulary or saving."""
    run = epoch(encoded(TOKENS), "--dim", dim, "--threads", 2, "--simd", "avx2")
    return run["tokens"] / run["training_seconds"] / 1e6


def main() -> None:
    speeds = turns({str(dim): partial(speed, dim) for dim in DIMENSIONS})
    rows = [[dim, spread(each)] for dim, each in speeds.items()]
    publish("dimensions", table(["Dimensions", "Million tokens a second"], rows))


if __name__ == "__main__":
    main()
