"""BiLSTM-CRF training beside PyTorch: the same model, vectors and data, on one thread each.

A time covers training and scoring the development set after each epoch. Ours is the whole
command's, so it also covers reading the files and tagging the test sets.
"""

import argparse
import statistics
import tempfile
import time
from pathlib import Path

import torch
import torch_tagger
from common import WORK, phrasemark, print_table, spread, values


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--vectors", type=Path, default=WORK / "phrasemark.bin", help="from trainer.py")
    parser.add_argument("--epochs", type=int, default=20)
    parser.add_argument("--seeds", type=int, default=3)
    options = parser.parse_args()
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    files = {Path(file).name: Path(file) for file in phrasemark("data", "fetch", "conll2003", "wikigold")}
    rows, table = torch_tagger.read_vectors(options.vectors)
    sets = {name: torch_tagger.read_conll(path, rows) for name, path in files.items()}
    tests = {"conll2003": sets["eng.testb"], "wikigold": sets["wikigold.conll.txt"]}
    tokens = options.epochs * sum(len(words) for words, _ in sets["eng.train"])

    speeds: dict[str, list[float]] = {"phrasemark": [], "PyTorch": []}
    scores: dict[str, dict[str, list[float]]] = {name: {test: [] for test in tests} for name in speeds}
    with tempfile.TemporaryDirectory(dir=WORK) as cache:
        mirror = files["eng.train"].parent.parent
        for seed in range(1, options.seeds + 1):
            # Each call adds one seed to those that are already in this fresh cache.
            flags = ["--seeds", seed, "--epochs", options.epochs, "--threads", 1, "--cache", cache, "--mirror", mirror]
            start = time.perf_counter()
            results = phrasemark("eval", "ner", options.vectors, *flags)
            speeds["phrasemark"].append(tokens / (time.perf_counter() - start))
            start = time.perf_counter()
            tagger = torch_tagger.train(table, sets["eng.train"], sets["eng.testa"], options.epochs, seed)
            speeds["PyTorch"].append(tokens / (time.perf_counter() - start))
            for test, sentences in tests.items():
                scores["phrasemark"][test] = values(results, test, options.vectors.name, "f1")
                scores["PyTorch"][test].append(torch_tagger.f1(tagger, sentences))

    def row(name: str) -> list[str]:
        ratio = statistics.median(speeds[name]) / statistics.median(speeds["PyTorch"])
        return [name, spread(speeds[name], 0), f"{ratio:.1f}", *map(spread, scores[name].values())]

    print_table(["Tagger", "Tokens a second", "Times PyTorch", "CoNLL F1", "Wikigold F1"], list(map(row, speeds)))


if __name__ == "__main__":
    main()
