"""The p-values of `classify compare` and `ner compare` beside SciPy's, on real taggers' and classifiers' predictions.

Needs SciPy.
"""

import json
from pathlib import Path
from typing import Any

import numpy as np
from common import BINARY, ROOT, WORK, phrasemark, publish, table, timed
from scipy import stats

PAGE = ROOT / "docs" / "comparing-predictions.md"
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


def spans(tags: list[str]) -> set[tuple[int, int, str]]:
    """The entities of IOB2 tags."""
    found: list[list[Any]] = []
    for index, tag in enumerate(tags):
        if tag.startswith("I-") and found and found[-1][1:] == [index, tag[2:]]:
            found[-1][1] += 1
        elif tag != "O":
            found.append([index, index + 1, tag[2:]])
    return {(start, end, kind) for start, end, kind in found}


def sentence_tags(file: Path) -> list[list[str]]:
    sentences = (block.split("\n") for block in file.read_text().strip().split("\n\n"))
    return [[line.split()[-1] for line in lines] for lines in sentences if not lines[0].startswith("-DOCSTART-")]


def taggers() -> list[list[str]]:
    gold = WORK / "verdicts-gold.conll"
    timed(BINARY, "ner", "convert", EWT, "--to", "conll", out=gold)
    files = {threshold: WORK / f"verdicts-{threshold}.conll" for threshold in (0, 0.4, 0.6, 0.8)}
    for threshold, file in files.items():
        timed(BINARY, "ner", "tag", "model:english", gold, "--threshold", threshold, "--scheme", "iob2", out=file)
    verdicts = phrasemark("ner", "compare", "--gold", gold, *files.values(), "--by-sentence")["verdicts"]

    # Each sentence's correct entities and its part of F1's denominator, as one complex number.
    def counts(file: Path) -> Any:
        pairs = zip(map(spans, sentence_tags(gold)), map(spans, sentence_tags(file)), strict=True)
        return np.array([complex(len(right & found), len(right) + len(found)) for right, found in pairs])

    ours, *rivals = map(counts, files.values())
    rows = []
    for threshold, verdict, theirs in zip(list(files)[1:], verdicts, rivals, strict=True):
        both = np.concatenate([ours, theirs])

        def difference(a: Any, b: Any, axis: int, both: Any = both) -> Any:
            first, second = (both[side.astype(int)].sum(axis) for side in (a, b))
            return first.real / first.imag - second.real / second.imag

        places = np.arange(len(both)).reshape(2, -1)
        test = stats.permutation_test(
            places, difference, permutation_type="samples", n_resamples=RESAMPLES, batch=500, vectorized=True, rng=1
        )
        rows.append(
            row(
                f"EWT: the built-in tagger against `--threshold {threshold}`",
                verdict,
                "`permutation_test`",
                test.pvalue,
            )
        )
    return rows


if __name__ == "__main__":
    publish(
        "scipy", table(["Comparison", "Difference", "Our p", "SciPy's", "Its test"], classifiers() + taggers()), PAGE
    )
