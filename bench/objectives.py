"""The SPhrase paper's sampled softmax beside negative sampling, on the same part of the corpus."""

import argparse
import math

from common import WORK, phrasemark, publish, table, values

BATCH = 15_000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tokens", type=int, default=10_000_000)
    parser.add_argument("--epochs", type=int, default=2)
    parser.add_argument("--models", nargs="+", default=["sphrase-r"])
    options = parser.parse_args()
    corpus, out = WORK / "part.corpus", WORK / "objective.bin"
    reading = ["--drop-repeats", "--zero-digits", "--max-tokens", options.tokens]
    phrasemark("corpus", "encode", "data:wikipedia", *reading, "-o", corpus)
    rows = []
    for objective, flags in (("negative-sampling", []), ("sampled-softmax", ["--batch", BATCH])):
        for model in options.models:
            settings = ["--model", model, "--objective", objective, "--epochs", options.epochs, *flags]
            done = phrasemark("train", corpus, "-o", out, *settings)
            steps = f"{math.ceil(done['pairs'] / BATCH):,}" if flags else ""
            tests = [("analogy", "google", "accuracy"), ("similarity", "wordsim353", "spearman")]
            tests.append(("phrases", "conll2003", "accuracy"))
            scores = [values(phrasemark("eval", task, out), data, out.name, metric)[0] for task, data, metric in tests]
            rows.append([objective, model, steps, f"{done['training_seconds']:.0f}", *(f"{s:.2f}" for s in scores)])
    publish(
        "objectives",
        table(["Objective", "Model", "Adam steps", "Seconds", "Analogies", "WordSim-353", "Phrases"], rows),
    )


if __name__ == "__main__":
    main()
