"""Writes the random tag sequences, with seqeval's counts, that the scorer's tests hold it to."""

import gzip
import random

from common import ROOT
from seqeval.metrics.sequence_labeling import get_entities
from seqeval.scheme import BILOU, IOB1, IOB2, IOBES, Entities

SCHEMES = {"iob1": (IOB1, "BI"), "iob2": (IOB2, "BI"), "bioes": (IOBES, "BIES"), "bilou": (BILOU, "BILU")}


def loose(tags: list[str]) -> set[object]:
    # The default mode knows L and U only under their BIOES names.
    return set(get_entities([tag.replace("L-", "E-").replace("U-", "S-") for tag in tags]))


def counts(gold: set[object], found: set[object]) -> str:
    return f"{len(gold)} {len(found)} {len(gold & found)}"


def main() -> None:
    rng, lines = random.Random(1), []
    for name, (scheme, letters) in SCHEMES.items():
        tags = ["O", "O", *(f"{letter}-{kind}" for letter in letters for kind in "XY")]
        for _ in range(1000):
            gold = rng.choices(tags, k=rng.randint(1, 10))
            found = [tag if rng.random() < 0.7 else rng.choice(tags) for tag in gold]
            strict = [set(Entities([sentence], scheme).entities[0]) for sentence in (gold, found)]
            fields = [name, " ".join(gold), " ".join(found), counts(loose(gold), loose(found)), counts(*strict)]
            lines.append("\t".join(fields) + "\n")
    (ROOT / "crates/labels/src/seqeval.txt.gz").write_bytes(gzip.compress("".join(lines).encode(), mtime=0))


if __name__ == "__main__":
    main()
