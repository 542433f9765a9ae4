"""One file of cases gives the command line's spans and labels in every package."""

import functools
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
FIXTURES = ROOT / "tests" / "fixtures"
# docs/embedding.md states this.
TOLERANCE = 0.005

CASES = [json.loads(line) for line in (HERE / "cases.jsonl").read_text().splitlines()]
TEXTS = [case["text"] * case.get("repeat", 1) for case in CASES]
TAGGERS = ["english", FIXTURES / "tagger-2.bin", FIXTURES / "release-1" / "tagger.bin"]
CLASSIFIERS = {
    "classifier-1.bin": ["text"],
    "classifier-1-pairs.bin": ["premise", "hypothesis"],
    "classifier-1-contexts.bin": ["before", "after"],
}
# The encoding whose units each package's offsets count, with the bytes in a unit.
UNITS = {
    "rust": ("utf-8", 1),
    "c": ("utf-8", 1),
    "node": ("utf-16-le", 2),
    "browser": ("utf-16-le", 2),
    "python": ("utf-32-le", 4),
}


@pytest.fixture(scope="module", params=UNITS)
def package(request):
    return request.param


@pytest.fixture(scope="module")
def runner(package, release, request):
    if package == "c":
        return [request.getfixturevalue("compile_c")(HERE / "runner.c")]
    if package == "node":
        return ["node", request.getfixturevalue("node_project") / "runner.mjs"]
    if package == "browser":
        return ["node", ROOT / "javascript" / "tests" / "browser-runner.js"]
    return [sys.executable, HERE / "runner.py"] if package == "python" else [release / "phrasemark-runner"]


@functools.cache
def answers_of(command, lines):
    output = subprocess.run(command, input=lines.encode(), stdout=subprocess.PIPE, check=True).stdout
    return [json.loads(line) for line in output.splitlines()]


def run(runner, job, model, batch, inputs):
    encode = functools.partial(re.sub, "[%\t\n\r\0]", lambda match: f"%{ord(match[0]):02X}")
    return answers_of((*runner, job, model, str(batch)), "".join("\t".join(map(encode, row)) + "\n" for row in inputs))


def run_command_line(release, words, records):
    lines = "".join(json.dumps(record) + "\n" for record in records)
    return answers_of((release / "phrasemark", *words, "--json", "--quiet"), lines)


def offsets(text, package):
    """The offset of each code point in a package's units."""
    encoding, size = UNITS[package]
    found = [0]
    for character in text:
        found.append(found[-1] + len(character.encode(encoding)) // size)
    return found


@pytest.mark.parametrize("model", TAGGERS, ids=["english", "format 2", "format 1"])
def test_a_tagger_finds_the_same_entities(package, runner, release, model):
    words = ["ner", "tag", "model:english" if model == "english" else model]
    expected = [record["entities"] for record in run_command_line(release, words, [{"text": t} for t in TEXTS])]
    assert sum(map(bool, expected)) >= 5
    for batch in [1] if package == "browser" else [1, 7]:
        answers = run(runner, "tag", model, batch, [[text] for text in TEXTS])
        for case, text, answer, entities in zip(CASES, TEXTS, answers, expected, strict=True):
            at = offsets(text, package)
            assert [own[:3] for own in answer] == [[e["type"], at[e["start"]], at[e["end"]]] for e in entities], case
            assert [own[3] for own in answer] == pytest.approx([e["score"] for e in entities], abs=TOLERANCE), case


@pytest.mark.parametrize("name", CLASSIFIERS)
def test_a_classifier_gives_the_same_labels(runner, release, name):
    fields = CLASSIFIERS[name]
    inputs = [[text, TEXTS[index - 4]][: len(fields)] for index, text in enumerate(TEXTS)]
    records = [dict(zip(fields, row, strict=True)) for row in inputs]
    expected = run_command_line(release, ["classify", "predict", FIXTURES / name], records)
    assert len({record["score"] for record in expected}) >= 5
    for case, answer, record in zip(CASES, run(runner, "classify", FIXTURES / name, 7, inputs), expected, strict=True):
        given = [[record["label"], pytest.approx(record["score"], abs=TOLERANCE)]] if record["label"] else []
        assert answer == given, case
