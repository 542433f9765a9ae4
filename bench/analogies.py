"""Analogies beside gensim: the time, and the count of right answers, on the same vectors."""

import argparse
import tempfile
import time
from pathlib import Path

from common import WORK, phrasemark, publish, table, values, word_vectors
from gensim.models import KeyedVectors


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--vectors", type=Path, default=word_vectors())
    parser.add_argument("--cap", type=int, default=150_000)
    options = parser.parse_args()
    (questions,) = (file for file in phrasemark("data", "fetch", "analogy") if file.endswith("words.txt"))
    total = sum(not line.startswith(":") for line in Path(questions).read_text().splitlines())

    with tempfile.TemporaryDirectory(dir=WORK) as cache:
        start = time.perf_counter()
        flags = ["--questions", questions, "--cap", options.cap, "--cache", cache]
        results = phrasemark("eval", "analogy", options.vectors, *flags)
        seconds = time.perf_counter() - start
    shares = (values(results, Path(questions).name, options.vectors.name, m)[0] for m in ("accuracy", "coverage"))
    rows = [
        ["phrasemark, with its random baseline", *(f"{round(s * total / 100):,}" for s in shares), f"{seconds:.1f}"]
    ]

    start = time.perf_counter()
    vectors = KeyedVectors.load_word2vec_format(options.vectors, binary=True)
    found = vectors.evaluate_word_analogies(questions, restrict_vocab=options.cap)[1][-1]
    right, covered = len(found["correct"]), len(found["correct"]) + len(found["incorrect"])
    rows.append(["gensim", f"{right:,}", f"{covered:,}", f"{time.perf_counter() - start:.1f}"])
    publish("analogies", table([f"Over {min(options.cap, len(vectors)):,} words", "Right", "Covered", "Seconds"], rows))


if __name__ == "__main__":
    main()
