"""What a tagger costs beside the NER of spaCy's `md`: its file, speed, start and memory, and its training time.

Needs Linux, AVX2, spaCy and en_core_web_md.
"""

import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from common import BINARY, WORK, phrasemark, publish, ratio, spread, table, timed, turns

SPACY = "spaCy `md`"
SENTENCE = "Ada Lovelace lived in London.\n"
TRAINED = WORK / "conll.tagger"


@dataclass
class Tagging:
    """One process that tagged one file."""

    whole_seconds: float
    # What counts towards its speed: all of our command, but spaCy's time only once it has loaded.
    tagging_seconds: float
    peak_bytes: int
    file_bytes: int | None


@contextmanager
def cores(count: int) -> Iterator[None]:
    """Keeps this process, and those that it starts, on so many cores."""
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(allowed)[:count])
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)


def write_raw_text(path: Path) -> int:
    """Writes the untokenised text of EWT's training set, a document a line, and returns its number of tokens."""
    (source,) = (file for file in phrasemark("data", "fetch", "uner-en-ewt") if file.endswith("train.iob2"))
    documents: list[list[str]] = []
    tokens = 0
    for line in Path(source).read_text().splitlines():
        if line.startswith("# newdoc"):
            documents.append([])
        elif line.startswith("# text = "):
            documents[-1].append(line.removeprefix("# text = "))
        elif line[:1].isdigit():
            tokens += 1
    path.write_text("".join(" ".join(sentences) + "\n" for sentences in documents))
    return tokens


def train() -> float:
    data = ["data:conll2003/eng.train", "--dev", "data:conll2003/eng.testa"]
    return timed(BINARY, "ner", "train", *data, "--simd", "avx2", "--threads", 2, "-o", TRAINED).seconds


def ours(model: Path | None, text: Path) -> Tagging:
    """`None` is the built-in tagger, which has no file of its own."""
    answers = WORK / "entities.jsonl"
    flags = ["--json", "--simd", "avx2", "--threads", 1]
    run = timed(BINARY, "ner", "tag", model or "model:english", text, *flags, out=answers)
    assert any(json.loads(line)["entities"] for line in answers.read_bytes().splitlines())
    return Tagging(run.seconds, run.seconds, run.peak, model.stat().st_size if model else None)


def theirs(text: Path) -> Tagging:
    run = timed(sys.executable, Path(__file__).with_name("spacy_tagger.py"), text)
    answer = json.loads(run.out)
    assert answer["entities"] > 0
    return Tagging(run.seconds, answer["seconds"], run.peak, answer["bytes"])


def tag_in_turns(text: Path) -> dict[str, list[Tagging]]:
    taggers = {
        "phrasemark, built in": partial(ours, None, text),
        "phrasemark, trained on `eng.train`": partial(ours, TRAINED, text),
        SPACY: partial(theirs, text),
    }
    with cores(1):
        return turns(taggers)


def main() -> None:
    phrasemark("data", "fetch", "conll2003")
    with cores(2):
        seconds = turns({"training": train})["training"]
    publish("tagger-training", table(["Training on `eng.train`", "Seconds"], [["Two cores", spread(seconds, 0)]]))

    sentence = WORK / "sentence.txt"
    sentence.write_text(SENTENCE)
    text = WORK / "raw.txt"
    tokens = write_raw_text(text)
    long_runs = tag_in_turns(text)
    short_runs = tag_in_turns(sentence)

    speeds = {name: [tokens / run.tagging_seconds for run in runs] for name, runs in long_runs.items()}
    rows = []
    for name, runs in long_runs.items():
        file_bytes = runs[0].file_bytes
        rows.append(
            [
                name,
                f"{file_bytes / 1e6:.1f}" if file_bytes else "",
                spread(speeds[name], 0),
                ratio(speeds[name], speeds[SPACY]),
                spread([1000 * run.whole_seconds for run in short_runs[name]], 0),
                spread([run.peak_bytes / 1e6 for run in short_runs[name]], 0),
                spread([run.peak_bytes / 1e6 for run in runs], 0),
            ]
        )
    speed_columns = ["Tokens a second", "Times spaCy", "First answer, ms"]
    header = ["Tagger", "File, MB", *speed_columns, "Peak on a sentence, MB", "Peak on the text, MB"]
    publish("tagging-cost", table(header, rows))


if __name__ == "__main__":
    main()
