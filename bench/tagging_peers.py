"""The F1 of CRFsuite and of spaCy's `md` on every test of the `applied` profile.

Needs python-crfsuite, spaCy and en_core_web_md. phrasemark reads each file and scores each tool's
tags, so the peers get the same tokens and the same scorer as our taggers.
"""

import json
import tempfile
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pycrfsuite
import spacy
from common import BINARY, ROOT, WORK, phrasemark, publish, table, timed
from spacy.tokens import Doc

PROFILE = ROOT / "profiles" / "applied.toml"
# L-BFGS with elastic-net penalties, at the usual untuned values.
CRF_SETTINGS = {"c1": 0.1, "c2": 0.1, "max_iterations": 100, "feature.possible_transitions": True}
# spaCy's OntoNotes types that count as ours. Its other types are left out.
SPACY_TYPES = {"PERSON": "PER", "GPE": "LOC", "LOC": "LOC", "FAC": "LOC", "ORG": "ORG"}


@dataclass
class Sentence:
    tokens: list[str]
    tags: list[str]


def read(data: str, view: str | None = None, max_tokens: int | None = None) -> list[Sentence]:
    """A file's sentences with IOB2 tags, cut and recased as the profile says."""
    sentences = []
    total = 0
    for line in timed(BINARY, "ner", "convert", data, "--to", "jsonl").out.rstrip("\n").split("\n"):
        record = json.loads(line)
        tokens = record["tokens"]
        total += len(tokens)
        if max_tokens is not None and total > max_tokens:
            break
        if view == "lower-case":
            tokens = [token.lower() for token in tokens]
        elif view == "upper-case":
            tokens = [token.upper() for token in tokens]
        sentences.append(Sentence(tokens, record["ner_tags"]))
    return sentences


def f1(gold: list[Sentence], predictions: list[list[str]], types: list[str] | None) -> float:
    """conlleval's F1, on `types` alone if there are any."""

    def scored(tag: str) -> str:
        return tag if not types or tag[2:] in types else "O"

    with tempfile.NamedTemporaryFile("w", dir=WORK, suffix=".conll") as file:
        for sentence, found in zip(gold, predictions, strict=True):
            for gold_tag, found_tag in zip(sentence.tags, found, strict=True):
                file.write(f"token {scored(gold_tag)} {scored(found_tag)}\n")
            file.write("\n")
        file.flush()
        return float(phrasemark("ner", "score", file.name)["f1"])


def shape(token: str) -> str:
    """A token's classes of character, without repeats: `McCoy-2` is `XxXx-d`."""
    classes = ""
    for character in token:
        if character.isdigit():
            kind = "d"
        elif character.isalpha():
            kind = "X" if character.isupper() else "x"
        else:
            kind = character
        if not classes.endswith(kind):
            classes += kind
    return classes


def crf_features(tokens: list[str]) -> list[list[str]]:
    """For each token: its affixes, and the words and shapes within two places of it."""
    words = ["<s>", "<s>", *(token.lower() for token in tokens), "</s>", "</s>"]
    shapes = ["<s>", "<s>", *map(shape, tokens), "</s>", "</s>"]
    rows = []
    for position in range(2, len(tokens) + 2):
        row = ["bias"]
        for length in range(1, 5):
            row.append(f"prefix{length}={words[position][:length]}")
            row.append(f"suffix{length}={words[position][-length:]}")
        for offset in range(-2, 3):
            row.append(f"word{offset}={words[position + offset]}")
            row.append(f"shape{offset}={shapes[position + offset]}")
        rows.append(row)
    return rows


def train_crf(sentences: list[Sentence], model: Path) -> Any:
    trainer = pycrfsuite.Trainer(params=CRF_SETTINGS, verbose=False)
    for sentence in sentences:
        trainer.append(crf_features(sentence.tokens), sentence.tags)
    trainer.train(str(model))
    tagger = pycrfsuite.Tagger()
    tagger.open(str(model))
    return tagger


def spacy_tags(doc: Any, trims: bool) -> list[str]:
    """OntoNotes puts a leading "the" and a trailing "'s" inside a name, and these sets do not. `trims` drops them."""
    tags = ["O"] * len(doc)
    for entity in doc.ents:
        kind = SPACY_TYPES.get(entity.label_)
        if kind is None:
            continue
        start = entity.start
        end = entity.end
        if trims and end - start > 1 and doc[start].text == "the":
            start += 1
        if trims and end - start > 1 and doc[end - 1].text in ("'s", "’s"):
            end -= 1
        tags[start:end] = [f"B-{kind}"] + [f"I-{kind}"] * (end - start - 1)
    return tags


def crf_model(training: Any) -> Path:
    return WORK / f"{training['name']}.crfsuite"


def crf_scores(trainings: list[Any]) -> dict[str, float]:
    """CRFsuite's F1 on each test, when trained on that test's training file."""
    scores = {}
    for training in trainings:
        sentences = read(training["train"], max_tokens=training.get("max_tokens"))
        tagger = train_crf(sentences, crf_model(training))
        for test in training["tests"]:
            gold = read(test["file"], test.get("view"))
            predictions = [tagger.tag(crf_features(sentence.tokens)) for sentence in gold]
            scores[test["name"]] = f1(gold, predictions, test.get("types"))
    return scores


def spacy_scores(tests: list[Any]) -> tuple[dict[str, float], dict[str, float]]:
    """spaCy's F1 on each test as it ships, and with its entities trimmed."""
    nlp = spacy.load("en_core_web_md")
    shipped = {}
    trimmed = {}
    for test in tests:
        gold = read(test["file"], test.get("view"))
        docs = list(nlp.pipe(Doc(nlp.vocab, words=sentence.tokens) for sentence in gold))
        shipped[test["name"]] = f1(gold, [spacy_tags(doc, trims=False) for doc in docs], test.get("types"))
        trimmed[test["name"]] = f1(gold, [spacy_tags(doc, trims=True) for doc in docs], test.get("types"))
    return shipped, trimmed


def check_targets(tests: list[Any], scores: dict[str, float]) -> None:
    """Stops if a target that the profile takes from a peer is not that peer's score."""
    stale = [
        f"{test['name']} = {scores[test['name']]:.1f}"
        for test in tests
        if "peer" in test and abs(test["target"] - scores[test["name"]]) > 0.1
    ]
    if stale:
        raise SystemExit(f"{PROFILE} has stale targets; they should be {', '.join(stale)}")


def main() -> None:
    profile = tomllib.loads(PROFILE.read_text())["applied"]["ner"]

    built_in_tests = profile["built_in"]["tests"]
    shipped, trimmed = spacy_scores(built_in_tests)
    rows = [[name, f"{shipped[name]:.1f}", f"{trimmed[name]:.1f}"] for name in shipped]
    publish("spacy", table(["Test", "spaCy `md`", "Trimmed"], rows))

    crf = crf_scores(profile["trainings"])
    rows = [
        [test["name"], f"{crf[test['name']]:.1f}", f"{crf_model(training).stat().st_size / 1e6:.1f}"]
        for training in profile["trainings"]
        for test in training["tests"]
    ]
    publish("crfsuite", table(["Test", "CRFsuite", "Its file, MB"], rows))

    trained_tests = [test for training in profile["trainings"] for test in training["tests"]]
    check_targets(built_in_tests + trained_tests, trimmed | crf)


if __name__ == "__main__":
    main()
