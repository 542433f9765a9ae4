"""Skip-gram with subwords beside fastText, and our model as fastText and gensim load it."""

import subprocess

import numpy as np
from common import WORK, encoded, phrasemark, publish, ratio, spread, table, turns
from gensim.models.fasttext import load_facebook_vectors
from trainer import fasttext

MODEL = WORK / "subwords.bin"
WORDS = ["the", "paris", "unheardofword", "zürichers"]


def ours() -> float:
    run = phrasemark("train", encoded(), "--subwords", "--epochs", 1, "--threads", 2, "-o", MODEL)
    return float(run["tokens"] / run["training_seconds"] / 1e6)


def main() -> None:
    speeds = turns({"phrasemark": ours, "fastText": lambda: fasttext(100, "-bucket 500000")})
    own = [entry["vector"] for entry in phrasemark("vectors", "get", MODEL, *WORDS)]
    printed = subprocess.check_output(["fasttext", "print-word-vectors", MODEL], input=" ".join(WORDS), text=True)
    assert np.allclose(own, np.array([line.split()[1:] for line in printed.splitlines()], float), rtol=1e-4, atol=1e-6)
    assert np.allclose(own, load_facebook_vectors(str(MODEL))[WORDS], atol=1e-6)
    rows = [[name, spread(each), ratio(each, speeds["fastText"])] for name, each in speeds.items()]
    publish("subwords", table(["Trainer", "Million tokens a second", "Times fastText"], rows))


if __name__ == "__main__":
    main()
