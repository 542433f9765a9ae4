"""How a tagger's cost grows: training time with the number of types, and memory with the size of the input."""

import zlib
from functools import partial
from pathlib import Path

from common import BINARY, WORK, phrasemark, publish, ratio, spread, table, timed, turns

TRAINING_LINES = 60_000


def with_types(conll: str, count: int) -> Path:
    """The start of a CoNLL file, with each entity's type replaced by one of `count`, chosen by its first word."""
    rows = []
    kind = None
    for line in conll.splitlines()[:TRAINING_LINES]:
        cells = line.split()
        if not cells or cells[-1] == "O":
            kind = None
            rows.append(f"{cells[0]} O" if cells else "")
        elif kind is None:
            kind = f"T{zlib.crc32(cells[0].encode()) % count}"
            rows.append(f"{cells[0]} B-{kind}")
        else:
            rows.append(f"{cells[0]} I-{kind}")
    path = WORK / f"types-{count}.conll"
    path.write_text("\n".join(rows) + "\n")
    return path


def train(labels: Path, vectors: Path) -> float:
    model = labels.with_suffix(".tagger")
    flags = ["--whole-vectors", "--vectors", vectors, "--epochs", 2, "--threads", 1]
    run = phrasemark("ner", "train", labels, *flags, "-o", model)
    return float(run["training_seconds"])


def peak_megabytes(*arguments: object) -> str:
    return f"{timed(BINARY, 'ner', *arguments, '--threads', 2, out=WORK / 'tagged.txt').peak / 1e6:.0f}"


def main() -> None:
    files = {Path(file).name: Path(file) for file in phrasemark("data", "fetch", "conll2003")}
    conll = files["eng.train"].read_text()
    vectors = WORK / "conll-words.bin"
    phrasemark("train", files["eng.train"], "--epochs", 1, "-o", vectors)

    seconds = turns({str(count): partial(train, with_types(conll, count), vectors) for count in (25, 250)})
    rows = [[count, spread(own, 1), ratio(own, seconds["25"])] for count, own in seconds.items()]
    publish("types", table(["Types", "Seconds", "Times 25 types"], rows))

    words = [line.split()[0] for line in conll.splitlines() if line.strip() and not line.startswith("-DOCSTART-")]
    predictions = "".join(f"{line} {line.split()[-1]}\n" if line.strip() else "\n" for line in conll.splitlines())
    path = WORK / "long.txt"
    rows = []
    for copies in (1, 10):
        path.write_text("".join(f"{word} O\n" for word in words) * copies)
        tagging = peak_megabytes("tag", WORK / "types-25.tagger", path)
        path.write_text(predictions * copies)
        rows.append([f"{len(words) * copies:,}", tagging, peak_megabytes("score", path, "--tag-column", 4)])
    publish("streaming", table(["Tokens", "`ner tag`, MB", "`ner score`, MB"], rows))


if __name__ == "__main__":
    main()
