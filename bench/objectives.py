"""The SPhrase paper's sampled softmax beside negative sampling, on the same part of the corpus, with AVX2."""

import argparse
import json
import re

from common import BINARY, WORK, phrasemark, publish, table, timed, values

SOFTMAX: list[object] = ["--objective", "sampled-softmax"]
OBJECTIVES = {
    "negative sampling": [],
    "sampled softmax, defaults": SOFTMAX,
    "sampled softmax, tuned": [*SOFTMAX, "--learning-rate", 0.01, "--candidates", 500, "--batch", 30_000],
}
TESTS = [
    ("analogy", "google", "accuracy"),
    ("similarity", "wordsim353", "spearman"),
    ("phrases", "conll2003", "accuracy"),
]
EPOCH_LINE = re.compile(r"epoch \d+: ([\d.]+) s; products ([\d.]+) s a thread, at ([\d.]+) billion")


def peak_rate() -> float:
    """One core's billions of multiply-adds a second."""
    lines = timed(BINARY.parent / "examples" / "limits").out.splitlines()
    return next(float(line.split()[2]) for line in lines if line.startswith("multiply-adds avx2"))


def product_shares(log: str, peak: float) -> list[str]:
    """The products' share of the last epoch's time, and their speed as a share of the peak."""
    epochs = EPOCH_LINE.findall(log)
    if not epochs:
        return ["", ""]
    seconds, product_seconds, rate = map(float, epochs[-1])
    return [f"{product_seconds / seconds:.0%}", f"{rate / peak:.0%}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tokens", type=int, default=10_000_000)
    parser.add_argument("--epochs", type=int, default=2)
    options = parser.parse_args()
    corpus, out = WORK / "part.corpus", WORK / "objective.bin"
    reading = ["--drop-repeats", "--zero-digits", "--max-tokens", options.tokens]
    phrasemark("corpus", "encode", "data:wikipedia", *reading, "-o", corpus)
    peak = peak_rate()
    rows = []
    for name, flags in OBJECTIVES.items():
        settings = ["--model", "sphrase-r", "--epochs", options.epochs, "--simd", "avx2", "--threads", 2, *flags]
        run = timed(BINARY, "train", corpus, "-o", out, *settings, "--json", "--verbose")
        seconds = json.loads(run.out)["training_seconds"]
        scores = [values(phrasemark("eval", task, out), data, out.name, metric)[0] for task, data, metric in TESTS]
        rows.append([name, f"{seconds:.0f}", *product_shares(run.err, peak), *(f"{score:.2f}" for score in scores)])
    header = ["Objective", "Seconds", "In products", "Their speed, of the limit"]
    publish("objectives", table([*header, "Analogies", "WordSim-353", "Phrase similarity, CoNLL"], rows))


if __name__ == "__main__":
    main()
