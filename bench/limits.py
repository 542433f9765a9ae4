"""How near each hot loop comes to one core's measured limits."""

import os
import random

from common import BINARY, WORK, encoded, epoch, publish, table, timed


def main() -> None:
    lines = timed(BINARY.parent / "examples" / "limits").out.splitlines()
    limits = {(name, simd): float(rate) for name, simd, rate in map(str.split, lines)}
    rng, words = random.Random(1), [f"w{number}" for number in range(200)]
    small = WORK / "small-vocabulary.txt"
    small.write_text("".join(" ".join(rng.choices(words, k=100)) + os.linesep for _ in range(20_000)))
    machine, loops = [], []
    for simd in dict.fromkeys(simd for _, simd in limits):
        peak = limits["multiply-adds", simd]
        machine.append(
            [simd, *(f"{limits[name, simd]:.1f}" for name in ["multiply-adds", "bytes-in-cache", "bytes-in-memory"])]
        )
        product = limits["product", simd]
        loops.append([simd, "The tagger's matrix product", f"{product:.1f}", f"{product / peak:.0%}", ""])
        for dim in [100, 300]:
            for name, corpus, sample in [("rows in cache", small, 0), ("real text", encoded(15_000_000), 1e-4)]:
                run = epoch(corpus, "--dim", dim, "--simd", simd, "--threads", 1, "--sample", sample)
                pairs = run["pairs"] / run["updates"] / 1e9
                # A pair takes 6 products and 12 updates, and visits 2 rows and its share of 5 negatives.
                rate, traffic = pairs * 18 * dim, pairs * (2 + 5 / 16) * 4 * dim
                loops.append([simd, f"Updates at {dim}, {name}", f"{rate:.1f}", f"{rate / peak:.0%}", f"{traffic:.1f}"])
    header = ["Instructions", "Billion multiply-adds a second", "Rows in cache, GB/s", "Rows in memory, GB/s"]
    publish("machine", table(header, machine))
    header = ["Instructions", "Loop", "Billion multiply-adds a second", "Of the limit", "Rows visited, GB/s"]
    publish("loops", table(header, loops))


if __name__ == "__main__":
    main()
