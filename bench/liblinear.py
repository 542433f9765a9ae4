"""Our logistic regressions beside LIBLINEAR's, on the rows that `--export` writes.

Needs `liblinear-train` and `liblinear-predict`, which Debian has in liblinear-tools.
"""

import argparse
import re
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path

from common import WORK, phrasemark, publish, table, word_vectors


def answers(stem: Path) -> list[tuple[str, str, str]]:
    """The gold label, ours and LIBLINEAR's for each test row."""
    train, test, model, out = (f"{stem}.{end}" for end in ("train", "test", "model", "out"))
    _, cost, *ours = Path(f"{stem}.ours").read_text().split()
    # LIBLINEAR penalises the intercept and we do not; a large constant feature makes that penalty nothing.
    subprocess.run(["liblinear-train", "-q", "-s", "0", "-c", cost, "-B", "10", "-e", "1e-4", train, model], check=True)
    subprocess.run(["liblinear-predict", "-q", test, model, out], check=True)
    gold = [line[0] for line in Path(test).read_text().splitlines()]
    return list(zip(gold, ours, Path(out).read_text().split(), strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--vectors", type=Path, default=word_vectors())
    vectors = parser.parse_args().vectors
    rows: dict[str, list[tuple[str, str, str]]] = defaultdict(list)
    with tempfile.TemporaryDirectory(dir=WORK) as folder:
        for task in ("animacy", "paraphrase"):
            phrasemark("eval", task, vectors, "--export", folder)
        for file in sorted(Path(folder).glob("*.ours")):
            rows[re.sub(r"\.fold\d+$", "", file.stem)] += answers(file.with_suffix(""))
    lines = []
    for name, found in rows.items():
        ours, theirs = (100 * sum(row[0] == row[side] for row in found) / len(found) for side in (1, 2))
        lines.append([name, f"{len(found):,}", f"{ours:.2f}", f"{theirs:.2f}"])
    publish("liblinear", table(["Data and system", "Rows", "Our accuracy", "LIBLINEAR's"], lines))


if __name__ == "__main__":
    main()
