"""BiLSTM-CRF training and tagging beside PyTorch: the same model, vectors and data, on one thread each.

Training covers scoring the development set after each epoch. Our tagging goes from words
to entities, and PyTorch's from ready tensors to tags.
"""

import argparse
import os
import random
import re
import time
from itertools import count
from pathlib import Path

import torch
import torch_tagger
from common import BINARY, WORK, phrasemark, publish, ratio, spread, table, timed, turns, word_vectors

COPIES = 3


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--epochs", type=int, default=5)
    epochs = parser.parse_args().epochs
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    files = {Path(file).name: Path(file) for file in phrasemark("data", "fetch", "conll2003")}
    rows, vectors = torch_tagger.read_vectors(word_vectors())
    sets = {name: torch_tagger.read_conll(path, rows) for name, path in files.items()}
    tokens, seeds = sum(len(words) for words, _ in sets["eng.train"]), count(1)
    text, model = WORK / "to-tag.conll", WORK / "bench.tagger"
    text.write_text(files["eng.train"].read_text() * COPIES)

    def ours(simd: str) -> tuple[float, float, float]:
        flags = ["--threads", 1, "--simd", simd]
        data = [files["eng.train"], "--dev", files["eng.testa"], "--test", files["eng.testb"]]
        settings = ["--whole-vectors", "--vectors", word_vectors(), "--epochs", epochs, "--seed", next(seeds)]
        settings += ["--without", "case,characters,names,document", "--hidden", 100, "--dropout", 0.35]
        settings += ["--learning-rate", 0.004]
        run = phrasemark("ner", "train", *data, *settings, "-o", model, *flags)
        log = timed(BINARY, "ner", "tag", model, text, "--verbose", *flags, out=Path(os.devnull)).err
        (tagging,) = map(float, re.findall(r"sentences in ([\d.]+) s", log))
        return epochs * tokens / run["training_seconds"], COPIES * tokens / tagging, run["test_f1"]

    def theirs() -> tuple[float, float, float]:
        start = time.perf_counter()
        tagger = torch_tagger.train(vectors, sets["eng.train"], sets["eng.testa"], epochs, next(seeds))
        training, f1 = time.perf_counter() - start, torch_tagger.f1(tagger, sets["eng.testb"])
        batches = torch_tagger.batches(sets["eng.train"] * COPIES, 256, random.Random(0))
        start = time.perf_counter()
        with torch.inference_mode():
            for words, _ in batches:
                tagger.decode(words)
        return epochs * tokens / training, COPIES * tokens / (time.perf_counter() - start), f1

    runs = turns(
        {"phrasemark, auto": lambda: ours("auto"), "phrasemark, avx2": lambda: ours("avx2"), "PyTorch": theirs}
    )
    lines, peer = [], [list(column) for column in zip(*runs["PyTorch"], strict=True)]
    for name, own in runs.items():
        training, tagging, f1 = (list(column) for column in zip(*own, strict=True))
        speeds = [spread(training, 0), ratio(training, peer[0]), spread(tagging, 0), ratio(tagging, peer[1])]
        lines.append([name, *speeds, spread(f1)])
    header = ["Tagger", "Tokens trained a second", "Times PyTorch", "Tokens tagged a second", "Times PyTorch", "F1"]
    publish("tagger", table(header, lines))


if __name__ == "__main__":
    main()
