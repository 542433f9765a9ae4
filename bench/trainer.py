"""Skip-gram training beside gensim, on the same tokens, settings and cores."""

import argparse
import statistics
import subprocess
import time
from pathlib import Path

from common import BINARY, WORK, phrasemark, print_table, spread, values
from gensim.models import Word2Vec


def write_text(path: Path) -> None:
    """The benchmark corpus as plain tokens, which both trainers then read."""
    command = [str(BINARY), "corpus", "text", "data:wikipedia", "--drop-repeats", "--lowercase", "--zero-digits"]
    marked = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
    path.write_bytes(marked.replace(b"[[", b"").replace(b"]]", b""))


def ours(text: Path, out: Path, options: argparse.Namespace, seed: int) -> tuple[float, int]:
    """Seconds of training, without counting the vocabulary or saving; and the tokens in the text."""
    flags = ["--dim", 100, "--window", 5, "--negative", 5, "--sample", 1e-4, "--min-count", 5]
    flags += ["--epochs", options.epochs, "--threads", options.threads, "--seed", seed]
    done = phrasemark("train", text, "-o", out, *flags)
    return done["training_seconds"], done["tokens"]


def gensim(text: Path, out: Path, options: argparse.Namespace, seed: int) -> tuple[float, int]:
    model = Word2Vec(
        sg=1, vector_size=100, window=5, negative=5, sample=1e-4, min_count=5, workers=options.threads, seed=seed
    )
    model.build_vocab(corpus_file=str(text))
    start = time.perf_counter()
    model.train(corpus_file=str(text), total_words=model.corpus_total_words, epochs=options.epochs)
    seconds = time.perf_counter() - start
    model.wv.save_word2vec_format(str(out), binary=True)
    return seconds, model.corpus_total_words


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--epochs", type=int, default=5)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--rounds", type=int, default=1, help="turns that each trainer takes")
    options = parser.parse_args()
    WORK.mkdir(parents=True, exist_ok=True)
    text = WORK / "tokens.txt"
    write_text(text)
    trainers = {"phrasemark": ours, "gensim": gensim}
    speeds: dict[str, list[float]] = {name: [] for name in trainers}
    scores: dict[str, list[float]] = {name: [] for name in trainers}
    for seed in range(1, options.rounds + 1):
        for name, train in trainers.items():
            out = WORK / f"{name}.bin"
            seconds, tokens = train(text, out, options, seed)
            speeds[name].append(tokens * options.epochs / seconds / 1e6)
            scores[name] += values(phrasemark("eval", "analogy", out), "google", out.name, "accuracy")
    ratio = {name: statistics.median(speeds[name]) / statistics.median(speeds["gensim"]) for name in trainers}
    rows = [[name, spread(speeds[name]), f"{ratio[name]:.1f}", spread(scores[name])] for name in trainers]
    print_table(["Trainer", "Million tokens a second", "Times gensim", "Analogies, % of all"], rows)


if __name__ == "__main__":
    main()
