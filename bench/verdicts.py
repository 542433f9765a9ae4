"""The p-values of `classify compare` and `ner compare` beside SciPy's, on real taggers' and classifiers' predictions.

Needs SciPy.
"""

import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from common import BINARY, WORK, phrasemark, publish, table, timed
from scipy import stats

RESAMPLES = 20_000
TREC = "data:trec/TREC.test"
EWT = "data:uner-en-ewt/en_ewt-ud-test.iob2"


def records(file: Path) -> list[Any]:
    return [json.loads(line) for line in file.read_text().split("\n") if line]


def row(name: str, verdict: Any, test: str, p: float) -> list[str]:
    return [name, f"{verdict['difference']:+.2f}", f"{verdict['uncorrected_p']:.4f}", f"{p:.4f}", test]


def classifiers() -> list[list[str]]:
    files: dict[str, Path] = {}
    for flags in ([], ["--no-base"], ["--cost", "0.01"]):
        model, file = WORK / "verdicts.classifier", WORK / f"verdicts{len(files)}.jsonl"
        phrasemark("classify", "train", "data:trec/TREC.train", "-o", model, *flags)
        timed(BINARY, "classify", "predict", model, TREC, "--json", out=file)
        files[" ".join(flags)] = file
    verdicts = phrasemark("classify", "compare", "--gold", TREC, *files.values())["verdicts"]
    ours, *rivals = (np.array([r["label"] == r["gold_label"] for r in records(file)]) for file in files.values())
    rows = []
    for name, verdict, theirs in zip(list(files)[1:], verdicts, rivals, strict=True):
        p = stats.binomtest(int((ours & ~theirs).sum()), int((ours != theirs).sum())).pvalue
        rows.append(row(f"TREC: the default against `{name}`", verdict, "`binomtest`", p))
    return rows


@dataclass(frozen=True)
class Span:
    start: int
    end: int
    kind: str


def spans(tags: list[str]) -> set[Span]:
    """The entities of IOB2 tags."""
    found: list[Span] = []
    for index, tag in enumerate(tags):
        kind = tag[2:]
        if tag.startswith("I-") and found and found[-1].end == index and found[-1].kind == kind:
            found[-1] = replace(found[-1], end=index + 1)
        elif tag != "O":
            found.append(Span(index, index + 1, kind))
    return set(found)


def sentence_tags(file: Path) -> list[list[str]]:
    sentences = (block.split("\n") for block in file.read_text().strip().split("\n\n"))
    return [[line.split()[-1] for line in lines] for lines in sentences if not lines[0].startswith("-DOCSTART-")]


def permutation_p(gold: list[set[Span]], ours: list[set[Span]], theirs: list[set[Span]]) -> float:
    """SciPy's paired permutation test of the difference in F1, which swaps the two answers for a sentence."""
    answers = list(zip(gold + gold, ours + theirs, strict=True))
    correct = np.array([len(right & found) for right, found in answers])
    gold_and_found = np.array([len(right) + len(found) for right, found in answers])

    def f1(places: Any, axis: int) -> Any:
        rows = places.astype(int)
        return 2 * correct[rows].sum(axis) / gold_and_found[rows].sum(axis)

    def difference(first: Any, second: Any, axis: int) -> Any:
        return f1(first, axis) - f1(second, axis)

    places = np.arange(len(answers)).reshape(2, -1)
    test = stats.permutation_test(
        places, difference, permutation_type="samples", n_resamples=RESAMPLES, batch=500, vectorized=True, rng=1
    )
    return float(test.pvalue)


def taggers() -> list[list[str]]:
    gold = WORK / "verdicts-gold.conll"
    timed(BINARY, "ner", "convert", EWT, "--to", "conll", out=gold)
    files = {threshold: WORK / f"verdicts-{threshold}.conll" for threshold in (0, 0.4, 0.6, 0.8)}
    for threshold, file in files.items():
        timed(BINARY, "ner", "tag", "model:english", gold, "--threshold", threshold, "--scheme", "iob2", out=file)
    verdicts = phrasemark("ner", "compare", "--gold", gold, *files.values(), "--by-sentence")["verdicts"]
    right, ours, *rivals = ([spans(tags) for tags in sentence_tags(file)] for file in (gold, *files.values()))
    rows = []
    for threshold, verdict, theirs in zip(list(files)[1:], verdicts, rivals, strict=True):
        name = f"EWT: the built-in tagger against `--threshold {threshold}`"
        rows.append(row(name, verdict, "`permutation_test`", permutation_p(right, ours, theirs)))
    return rows


if __name__ == "__main__":
    publish("scipy", table(["Comparison", "Difference", "Our p", "SciPy's", "Its test"], classifiers() + taggers()))
