"""Skip-gram's speed beside gensim and fastText, with the whole corpus's vocabulary, on two threads.

The peers would take minutes for an epoch, so each turn times a stretch of one.
"""

import re
import subprocess
import time
from collections.abc import Callable
from functools import partial

from common import WORK, encoded, epoch, publish, ratio, spread, table, tokens, turns
from gensim.models import Word2Vec

STRETCH = 4_000_000


def ours(dim: int, simd: str) -> float:
    run = epoch(encoded(), "--dim", dim, "--threads", 2, "--simd", simd)
    return run["tokens"] / run["training_seconds"] / 1e6


def gensim(dim: int) -> Callable[[], float]:
    model = Word2Vec(sg=1, vector_size=dim, window=5, negative=5, sample=1e-4, min_count=5, workers=2)
    model.build_vocab(corpus_file=str(tokens()))

    def turn() -> float:
        start = time.perf_counter()
        _, read = model.train(corpus_file=str(tokens()), total_words=STRETCH, epochs=1)
        return float(read) / (time.perf_counter() - start) / 1e6

    return turn


def fasttext(dim: int, subwords: str = "-maxn 0") -> float:
    """From the speed that it prints for each thread, a fiftieth of the way through an epoch."""
    flags = f"{subwords} -dim {dim} -ws 5 -neg 5 -t 1e-4 -minCount 5 -epoch 1 -thread 2".split()
    command = ["fasttext", "skipgram", "-input", str(tokens()), "-output", str(WORK / "fasttext"), *flags]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        assert process.stderr
        reports = (re.search(r"Progress: +([\d.]+)% words/sec/thread: +(\d+)", line) for line in process.stderr)
        speed = next(int(report[2]) for report in reports if report and float(report[1]) >= 2)
        process.kill()
    return 2 * speed / 1e6


def main() -> None:
    rows = []
    for dim in [100, 300]:
        work: dict[str, Callable[[], float]] = {
            f"phrasemark, {simd}": partial(ours, dim, simd) for simd in ["auto", "avx2"]
        }
        work.update(gensim=gensim(dim), fastText=partial(fasttext, dim))
        speeds = turns(work)
        faster = max(speeds["gensim"], speeds["fastText"], key=sum)
        rows += [[str(dim), name, spread(own), ratio(own, faster)] for name, own in speeds.items()]
    publish("trainer", table(["Dimensions", "Trainer", "Million tokens a second", "Times the faster peer"], rows))


if __name__ == "__main__":
    main()
