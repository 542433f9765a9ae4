"""Every model's time and memory on the benchmark corpus, and on ten times as much text.

The larger text is ten copies, in which words seen under five times take a new spelling in every
third copy. Its vocabulary then grows about fourfold, as real text's does over a tenfold stretch.
"""

import os
import re
from collections import Counter
from pathlib import Path

from common import BINARY, WORK, encoded, epoch, publish, table, timed, tokens

MODELS = ["word2vec", "sphrase", "sphrase-r", "sphrase-nu", "placebo", "skipb", "lexicon"]
EPOCHS = 5


def write_copies() -> list[Path]:
    lines = tokens(marked=True).read_bytes().split(b"\n")
    counts: Counter[bytes] = Counter()
    for line in tokens().read_bytes().split(b"\n"):
        counts.update(line.split())
    rare = {word: word + b"\1" for word, count in counts.items() if count < 5 and re.fullmatch(rb".*[a-z]", word)}
    marked = b"\n".join(b" ".join([rare.get(word, word) for word in line.split()]) for line in lines)
    paths = [WORK / f"copy-{number}.txt" for number in range(4)]
    for path, ending in zip(paths, [b"", b"qa", b"qb", b"qc"], strict=True):
        path.write_bytes(marked.replace(b"\1", ending))
    return [paths[copy // 3] for copy in range(10)]


def main() -> None:
    large, copies = WORK / "large.corpus", write_copies()
    encoding = timed(BINARY, "corpus", "encode", *copies, "--format", "text", "-o", large)
    for path in set(copies):
        path.unlink()
    rows = [["`corpus encode`", "", "", "", f"{encoding.seconds / 60:.1f}", "", f"{encoding.peak / 2**20:,.0f}"]]
    for model in MODELS:
        # A lexicon model is saved as two files, so it cannot be thrown away as the others are.
        out = WORK / "lexicon.bin" if model == "lexicon" else Path(os.devnull)
        small, big = runs = [epoch(corpus, "--model", model, "--threads", 2, out=out) for corpus in [encoded(), large]]
        # What comes before and after the epoch, counting included, is spread over a whole run.
        whole = [run["wall"] + (EPOCHS - 1) * run["epoch"] for run in runs]
        before, after = (seconds / EPOCHS / run["tokens"] * 1e9 for seconds, run in zip(whole, runs, strict=True))
        matrices = 2 * big["words"] * big["dim"] * 4
        rows.append(
            [
                model,
                f"{small['words']:,} to {big['words']:,}",
                f"{before:.0f} to {after:.0f}",
                f"{after / before - 1:+.0%}",
                f"{whole[1] / 60:.1f}",
                f"{matrices / 2**20:,.0f}",
                f"{big['peak'] / 2**20:,.0f}",
            ]
        )
        print(rows[-1], flush=True)
    large.unlink()
    header = ["Model", "Vectors", "Nanoseconds a token", "Growth", "Minutes", "Matrices, MiB", "Peak, MiB"]
    publish("scale", table(header, rows))


if __name__ == "__main__":
    main()
