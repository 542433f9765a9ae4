"""From a text file to vectors on disk, beside gensim's five epochs: the scores, and the time to equal them."""

import argparse
import statistics
import sys
from pathlib import Path

from common import BINARY, ROUNDS, WORK, phrasemark, publish, ratio, spread, table, timed, tokens, values

GENSIM = """
import sys, gensim
text, out, dim, seed = sys.argv[1:]
settings = dict(sg=1, window=5, negative=5, sample=1e-4, min_count=5, epochs=5, workers=2)
model = gensim.models.Word2Vec(corpus_file=text, vector_size=int(dim), seed=int(seed), **settings)
model.wv.save_word2vec_format(out, binary=True)
"""

# For each seed: seconds, analogies, and word similarity.
Runs = list[tuple[float, float, float]]


def scored(out: Path, *command: object) -> tuple[float, float, float]:
    seconds, rated = timed(*command).seconds, phrasemark("eval", "similarity", out)
    sets = [values(rated, name, out.name, "spearman")[0] for name in ["wordsim353", "simlex999", "men"]]
    return seconds, values(phrasemark("eval", "analogy", out), "google", out.name, "accuracy")[0], statistics.mean(sets)


def column(runs: Runs, at: int) -> list[float]:
    return [run[at] for run in runs]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tokens", type=int, default=15_000_000)
    parser.add_argument("--peer-seeds", type=int, default=1, help="each takes minutes")
    options = parser.parse_args()
    text, out, rows = tokens(options.tokens), WORK / "quality.bin", []
    for dim in [100, 300]:
        seeds = range(1, options.peer_seeds + 1)
        peer = [scored(out, sys.executable, "-c", GENSIM, text, out, dim, seed) for seed in seeds]
        results = {"gensim, 5 epochs": peer}
        for epochs in range(5, 11):
            train = [BINARY, "train", text, "-o", out, "--dim", dim, "--epochs", epochs, "--threads", 2]
            train += ["--simd", "avx2", "--seed"]
            own = results[f"phrasemark, {epochs} epochs"] = [scored(out, *train, seed + 1) for seed in range(ROUNDS)]
            if statistics.median(column(own, 1)) >= statistics.median(column(peer, 1)):
                break
        for name, runs in results.items():
            times = [spread(column(runs, 0), 1), ratio(column(peer, 0), column(runs, 0))]
            rows.append([str(dim), name, *times, spread(column(runs, 1)), spread(column(runs, 2))])
    publish("quality", table(["Dimensions", "Trainer", "Seconds", "Times gensim", "Analogies", "Similarity"], rows))


if __name__ == "__main__":
    main()
