"""Loading a gigabyte of text vectors beside gensim, and reading unclosed markup at two sizes."""

import sys

import numpy as np
from common import BINARY, WORK, Timed, publish, ratio, spread, table, timed, turns

WORDS, DIM = 352_000, 300


def write_vectors() -> None:
    """Rows repeat in a long cycle, which no reader can tell."""
    rng = np.random.default_rng(1)
    rows = [" ".join(f"{value:.6f}" for value in row) for row in rng.normal(0, 0.4, (5000, DIM))]
    with (WORK / "large.vec").open("w") as out:
        out.write(f"{WORDS} {DIM}\n")
        out.writelines(f"word{word} {rows[word % len(rows)]}\n" for word in range(WORDS))


def unclosed(opening: str, count: int) -> float:
    (WORK / "unclosed.txt").write_text(opening * count + " x")
    return min(
        timed(BINARY, "corpus", "stats", WORK / "unclosed.txt", "--format", "wikitext").seconds for _ in range(3)
    )


def main() -> None:
    write_vectors()
    path = WORK / "large.vec"
    load = "import sys, gensim; gensim.models.KeyedVectors.load_word2vec_format(sys.argv[1])"
    runs: dict[str, list[Timed]] = turns(
        {
            "phrasemark": lambda: timed(BINARY, "vectors", "info", path),
            "gensim": lambda: timed(sys.executable, "-c", load, path),
        }
    )
    seconds = {name: [run.seconds for run in own] for name, own in runs.items()}
    rows = [
        [
            name,
            spread(seconds[name]),
            ratio(seconds["gensim"], seconds[name]),
            spread([run.peak / (4 * WORDS * DIM) for run in own]),
        ]
        for name, own in runs.items()
    ]
    publish("loading", table(["Reader", "Seconds", "Times gensim", "Peak memory, in matrices"], rows))
    path.unlink()
    sizes = [100_000, 1_000_000]
    rows = [
        [f"`{opening}`", *(f"{unclosed(opening, size):.3f}" for size in sizes)] for opening in ["{{", "[[", "<ref>"]
    ]
    publish("unclosed", table(["Opening", *(f"Seconds for {size:,}" for size in sizes)], rows))


if __name__ == "__main__":
    main()
