"""Our classifier beside fastText and a TF-IDF SVM: accuracy, training time, size and speed; and its growth with rows.

Needs scikit-learn, and fasttext-wheel with NumPy 1. `--only` takes `peers`, `scale` or both.
"""

import argparse
import json
import os
import random
import re
import statistics
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from common import BINARY, WORK, phrasemark, publish, table, timed, turns

# Each test set is repeated to about this many words, so that starting a process costs little.
TIMED_WORDS = 2_000_000


@dataclass
class Dataset:
    name: str
    train: str
    test: str
    dev: str | None = None

    def flags(self) -> list[str]:
        return [self.train, "--test", self.test, *(["--dev", self.dev] if self.dev else [])]


CLINC = "data:clinc150/data_full.json"
SETS = [
    Dataset("TREC", "data:trec/TREC.train", "data:trec/TREC.test"),
    Dataset("SST-2", "data:sst2/stsa.binary.train", "data:sst2/stsa.binary.test", "data:sst2/stsa.binary.dev"),
    Dataset("R8", "data:r8/train.txt", "data:r8/test.txt"),
    Dataset("Banking77", "data:banking77/train.csv", "data:banking77/test.csv"),
    Dataset("CLINC150", CLINC, CLINC, CLINC),
    Dataset("MSRP", "data:msrp/msr_paraphrase_train.txt", "data:msrp/msr_paraphrase_test.txt"),
    Dataset("SICK", "data:sick/SICK_train.txt", "data:sick/SICK_test_annotated.txt", "data:sick/SICK_trial.txt"),
]
TEXT_FIELDS = ["text", "#1 String", "#2 String", "sentence_A", "sentence_B"]
LABEL_FIELDS = ["gold_label", "category", "Quality", "entailment_judgment"]


@dataclass
class Rows:
    texts: list[list[str]]
    labels: list[str]

    def for_peers(self) -> list[str]:
        """In lower case with punctuation set apart, as fastText's tutorial has it. A pair is joined."""
        return [" ".join(re.findall(r"\w+|[^\w\s]", " ".join(texts).lower())) for texts in self.texts]


def read(model: Path, file: str, split: str) -> Rows:
    """A file's rows as we read them, so that every tool gets the same."""
    output = timed(BINARY, "classify", "predict", model, file, "--split", split, "--json", "--quiet").out
    records = [json.loads(line) for line in output.split("\n") if line]
    return Rows(
        [[" ".join(record[name].split()) for name in TEXT_FIELDS if name in record] for record in records],
        [next(record[name] for name in LABEL_FIELDS if name in record) for record in records],
    )


def accuracy(gold: list[str], predicted: Any) -> str:
    return f"{100 * statistics.mean(a == b for a, b in zip(gold, predicted, strict=True)):.2f}"


def train_fasttext(rows: Rows) -> Any:
    import fasttext

    lines = [f"__label__{label} {text}\n" for label, text in zip(rows.labels, rows.for_peers(), strict=True)]
    random.Random(1).shuffle(lines)
    file = WORK / "fasttext.train"
    file.write_text("".join(lines))
    return fasttext.train_supervised(str(file), wordNgrams=2, epoch=25, lr=1.0, thread=1, verbose=0)


def train_svm(rows: Rows) -> Any:
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_pipeline, make_union
    from sklearn.svm import LinearSVC

    words = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True, token_pattern=r"\S+")
    characters = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), sublinear_tf=True)
    return make_pipeline(make_union(words, characters), LinearSVC()).fit(rows.for_peers(), rows.labels)


def texts_per_second(model: Path, peer: Any, test: Rows) -> dict[str, float]:
    """Ours is the whole command, from raw text to JSON. fastText's is one call, on prepared texts in memory."""
    prepared = test.for_peers()
    repeats = max(1, TIMED_WORDS // sum(len(text.split()) for text in prepared))
    file = WORK / "texts.txt"
    file.write_text("".join("\t".join(texts) + "\n" for texts in test.texts) * repeats)
    layout = ["--layout", "lines"] if len(test.texts[0]) == 1 else ["--quotes", "text", "--header", "no"]
    command = [BINARY, "classify", "predict", model, file, *layout, "--json", "--threads", 1]

    def theirs() -> float:
        start = time.perf_counter()
        peer.predict(prepared * repeats)
        return time.perf_counter() - start

    seconds = turns({"ours": lambda: timed(*command, out=Path(os.devnull)).seconds, "fastText": theirs})
    return {name: repeats * len(prepared) / statistics.median(times) for name, times in seconds.items()}


def peers() -> None:
    scores, costs = [], []
    model = WORK / "bench.classifier"
    for data in SETS:
        run = timed(BINARY, "classify", "train", *data.flags(), "-o", model, "--threads", 2, "--json")
        ours = json.loads(run.out)
        train, test = read(model, data.train, "train"), read(model, data.test, "test")
        fasttext = train_fasttext(train)
        theirs = [labels[0].removeprefix("__label__") for labels in fasttext.predict(test.for_peers())[0]]
        svm = train_svm(train).predict(test.for_peers())
        own_scores = [f"{ours[field]:.2f}" for field in ("test_accuracy", "test_majority")]
        scores.append(
            [data.name, own_scores[0], accuracy(test.labels, theirs), accuracy(test.labels, svm), own_scores[1]]
        )
        speeds = texts_per_second(model, fasttext, test)
        size = f"{ours['bytes'] / 1e6:.1f}"
        costs.append([data.name, f"{run.seconds:.1f}", size, f"{speeds['ours']:,.0f}", f"{speeds['fastText']:,.0f}"])
    publish("classifier-scores", table(["Test", "Ours", "fastText", "TF-IDF SVM", "Majority"], scores))
    publish("classifier-costs", table(["Set", "Training, s", "File, MB", "Texts a second", "fastText's"], costs))


def scale() -> None:
    """CLINC150, and ten times as many rows, each of which joins halves of two texts of one class."""
    model = WORK / "bench.classifier"
    phrasemark("classify", "train", CLINC, "--no-base", "--cost", 0.1, "-o", model)
    rows = read(model, CLINC, "train")
    by_label: dict[str, list[list[str]]] = {}
    for (text,), label in zip(rows.texts, rows.labels, strict=True):
        by_label.setdefault(label, []).append(text.split())
    lines = []
    for times in (1, 10):
        choose = random.Random(1).choice
        file = WORK / "scale.tsv"
        with file.open("w") as out:
            for label in rows.labels * times:
                first, second = choose(by_label[label]), choose(by_label[label])
                print(label, " ".join(first[: len(first) // 2] + second[len(second) // 2 :]), sep="\t", file=out)
        train = timed(BINARY, "classify", "train", file, "--quotes", "text", "-o", model, "--threads", 2)
        predict = timed(BINARY, "classify", "predict", model, file, "--quotes", "text", out=Path(os.devnull))
        megabytes = [f"{size / 1e6:.0f}" for size in (train.peak, model.stat().st_size, predict.peak)]
        lines.append([f"{times * len(rows.labels):,}", f"{train.seconds:.1f}", *megabytes])
    publish(
        "classifier-scale", table(["Rows", "Training, s", "Its memory, MB", "File, MB", "Memory to predict, MB"], lines)
    )


def main() -> None:
    parts = {"peers": peers, "scale": scale}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    for name in parser.parse_args().only:
        parts[name]()


if __name__ == "__main__":
    main()
