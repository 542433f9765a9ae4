import doctest
import os
import re
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pytest

import phrasemark
from phrasemark import _options

SAMPLE = "data:sample/corpus.txt"
TASKS = ["ner", "analogy", "phrases", "similarity", "animacy", "paraphrase"]


def test_the_opening_example_runs():
    assert doctest.testmod(phrasemark) == (0, 3)


@pytest.mark.parametrize(
    ("options", "flags"),
    [
        ({}, ""),
        ({"model": "sphrase-r", "seed": np.int64(7), "sample": 1e-3}, "--model sphrase-r --seed 7 --sample 0.001"),
        ({"model": "joint", "subwords": True, "buckets": 99}, "--model joint --subwords --buckets 99"),
        (
            {"model": "lexicon", "lexicon": ["data:sample/phrases.txt"]},
            "--model lexicon --lexicon data:sample/phrases.txt",
        ),
    ],
)
def test_the_same_seed_gives_the_command_lines_bytes(cli, options, flags):
    cli(f"train {SAMPLE} --dim 8 --threads 1 {flags} -o cli/v.bin")
    phrasemark.train(SAMPLE, dim=8, threads=3, **options).save("saved/v.bin")
    phrasemark.train([SAMPLE], dim=8, output=Path("output/v.bin"), **options)
    files = [{file.name: file.read_bytes() for file in Path(name).iterdir()} for name in ("cli", "saved", "output")]
    assert files[0] == files[1] == files[2]


def test_tokens_with_spans_give_the_bytes_of_the_same_marked_text(cli):
    def sentence(line):
        tokens, spans = [], []
        for phrase, word in re.findall(r"\[\[(.+?)\]\]|(\S+)", line):
            spans += [(len(tokens), len(tokens) + len(phrase.split()))] if phrase else []
            tokens += (phrase or word).split()
        return (tokens, spans) if spans else tokens

    cli(f"train {SAMPLE} --model sphrase --dim 8 --lowercase -o cli.bin")
    sentences = map(sentence, cli(f"corpus text {SAMPLE}").splitlines())
    phrasemark.train(sentences, model="sphrase", dim=8, lowercase=True).save("own.bin")
    assert Path("own.bin").read_bytes() == Path("cli.bin").read_bytes()


def test_tokens_are_taken_as_they_are():
    tokens = ("didn't", "a_b", "[[x]]", "<p>", "“é”")
    assert set(phrasemark.train([tokens, [], tokens[:2]] * 9, dim=2).words) == set(tokens)


@pytest.mark.parametrize(
    ("corpus", "options", "kind", "message"),
    [
        ("nowhere.txt", {}, FileNotFoundError, "nowhere.txt"),
        ("data:wikipedia", {}, FileNotFoundError, "could not be fetched"),
        (iter([]), {}, ValueError, "empty"),
        ([["a"], "b c"], {}, TypeError, "^sentences:2: it is a str"),
        ([["a"], ["b", 3]], {}, ValueError, "^sentences:2: .*not a list of strings"),
        ([["New York"]], {}, ValueError, "^sentences:1: .*white space"),
        ([(["a", "b"], [(1, 3)])], {}, ValueError, "does not lie within its 2 tokens"),
        ([(["a", "b"], [(-1, 1)])], {}, ValueError, "not pairs"),
        ([(["a", "b", "c"], [(1, 3), (0, 2)])], {}, ValueError, "overlap"),
        ([["a", "b"]], {}, ValueError, "lower min_count"),
        (SAMPLE, {"size": 8}, TypeError, "'size'"),
        (SAMPLE, {"dim": 0}, ValueError, "dim is 0"),
        (SAMPLE, {"model": "glove"}, ValueError, "^model cannot be .*the models are word2vec"),
        (SAMPLE, {"dim": -1}, ValueError, "^dim cannot be"),
        (SAMPLE, {"dim": [8]}, TypeError, "^dim takes a string or a number, not a list"),
        (SAMPLE, {"buckets": 9}, ValueError, "^buckets applies only with subwords"),
        (SAMPLE, {"skip": 3}, ValueError, "^skip applies only"),
        (SAMPLE, {"learning_rate": 1e9}, ArithmeticError, "lower learning_rate"),
    ],
)
def test_faults_are_ordinary_exceptions(corpus, options, kind, message):
    with pytest.raises(kind, match=message):
        phrasemark.train(corpus, **options)


def test_warnings_are_pythons_own():
    with pytest.warns(UserWarning, match="marks no phrases"):
        phrasemark.train([["a", "b"]] * 9, model="sphrase", dim=2)


@pytest.mark.parametrize(
    ("options", "commands"),
    [
        (_options.Training, ["train"]),
        (_options.Comparison, ["compare"]),
        (_options.Evaluation, [f"eval {task}" for task in TASKS]),
    ],
)
def test_the_typed_options_are_the_commands_flags(cli, options, commands):
    shown = {flag for name in commands for flag in re.findall(r"(?m)^  (?:-\w,|   ) --([a-z-]+)", cli(f"{name} -h"))}
    typed = {name.replace("_", "-") for name in options.__annotations__}
    assert shown - typed <= {"json", "quiet", "verbose", "help", "out"}
    # `eval ner` has these as hidden aliases.
    assert typed - shown <= {"ner-train", "ner-dev", "ner-test"}


def test_every_typed_option_reaches_its_request():
    table = (["a"], [[1.0]])
    calls = [(_options.Training, [partial(phrasemark.train, SAMPLE)])]
    calls.append((_options.Comparison, [partial(phrasemark.compare, {"a": table})]))
    calls.append((_options.Evaluation, [partial(phrasemark.evaluate, table, task) for task in TASKS]))
    for options, functions in calls:
        for name in options.__annotations__:
            errors = []
            for function in functions:
                with pytest.raises((TypeError, ValueError)) as raised:
                    function(**{name: object()})
                errors.append(str(raised.value))
            assert any(error.startswith(f"{name} takes ") for error in errors), errors


def test_sentences_and_tables_in_memory_need_no_temporary_folder(monkeypatch):
    monkeypatch.setenv("TMPDIR", str(Path("absent").resolve()))
    monkeypatch.setattr(tempfile, "tempdir", os.environ["TMPDIR"])
    sentences = [line.split() for line in ("they turn it off", "they turn off the cat", "a dog and a car")] * 20
    Path("list").write_text("turn off\n")
    Path("pets.csv").write_text("cat,dog,9\ncat,car,2\ndog,car,1\n")
    vectors = phrasemark.train(sentences, model="lexicon", lexicon="list", dim=4)
    assert "turn_off" in vectors.words
    assert phrasemark.evaluate(vectors, "similarity", pairs="pets.csv").records()
