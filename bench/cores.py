"""SPhrase against word2vec, one thread against two, and what the block scheme leaves for many cores."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from common import ROUNDS, encoded, epoch, publish, spread, table, turns


def speed_up(run: dict[str, float], cores: int) -> float:
    """From an epoch on two threads. All that is neither making pairs nor updating counts as serial."""
    making, updates = 2 * run["making"], 2 * run["updates"]
    serial = run["epoch"] - run["making"] - run["updates"]
    # Graham's bound for any schedule that leaves no thread idle while a block is ready.
    slowest = updates / cores + (1 - 1 / cores) * updates / run["room"]
    return (serial + making + updates) / (serial + making / cores + slowest)


def side_by_side(corpus: Path) -> dict[str, float]:
    """Two runs of one thread that share nothing: all that a second core gives on this machine."""
    with ThreadPoolExecutor() as pool:
        runs = list(pool.map(lambda _: epoch(corpus, "--threads", 1), range(2)))
    return {"pairs": sum(run["pairs"] / run["training_seconds"] for run in runs), "training_seconds": 1}


def main() -> None:
    # The differences are smaller than the machine's drift, so turns are many and short, and are paired.
    corpus = encoded(15_000_000)
    work: dict[str, Callable[[], dict[str, float]]] = {"word2vec, two runs of 1 thread": partial(side_by_side, corpus)}
    work["word2vec, 1 thread"] = partial(epoch, corpus, "--threads", 1)
    for model in ["word2vec", "sphrase", "sphrase-r", "sphrase-nu"]:
        work[model] = partial(epoch, corpus, "--threads", 2, "--model", model)
    runs = turns(work, 3 * ROUNDS)
    speeds = {name: [run["pairs"] / run["training_seconds"] / 1e6 for run in own] for name, own in runs.items()}
    rows = []
    for name, own in speeds.items():
        bases = [speeds["word2vec"], speeds["word2vec, 1 thread"]]
        rows.append([name, spread(own), *(spread([a / b for a, b in zip(own, base, strict=True)]) for base in bases)])
    publish("models", table(["Model", "Million pairs a second", "Times word2vec", "Times 1 thread"], rows))

    rows = []
    for shards in [32, 64, 128, 256]:
        run = epoch(encoded(), "--threads", 2, "--shards", shards)
        serial = 100 * (run["epoch"] - run["making"] - run["updates"]) / (2 * run["epoch"])
        forecasts = [f"{speed_up(run, cores):.0f}" for cores in [16, 32, 64]]
        rows.append([str(shards), f"{run['epoch']:.1f}", f"{serial:.2f}%", f"{run['room']:.0f}", *forecasts])
    header = ["Shards", "Seconds", "Serial share", "Work over longest chain", "16 cores", "32 cores", "64 cores"]
    publish("cores", table(header, rows))


if __name__ == "__main__":
    main()
