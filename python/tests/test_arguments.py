"""Arguments of the wrong kind get a TypeError that says what to pass."""

from pathlib import Path

import pandas as pd
import pytest

import phrasemark

TAGGER = Path(__file__).parents[2] / "tests/fixtures/release-1/tagger.bin"
FRAME = pd.DataFrame({"text": ["Ada left"]})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (FRAME, "pass one column"),
        ({"text": "Ada left"}, "is a dict; pass a string"),
        (b"Ada left", "is a bytes; pass a string"),
        (Path("news.txt"), "pass a string"),
        ([["Ada", "left"]], "tag_tokens"),
        (["Ada left", float("nan")], "text 1 is nan"),
    ],
)
def test_tag_takes_only_texts(text, message):
    with pytest.raises(TypeError, match=message):
        phrasemark.Tagger(TAGGER).tag(text)


def test_tag_takes_a_column_of_texts():
    tagger = phrasemark.Tagger(TAGGER)
    texts = (TAGGER.parent / "text.txt").read_text().splitlines()
    assert tagger.tag(pd.Series(texts)) == tagger.tag(iter(texts)) == [tagger.tag(text) for text in texts]


@pytest.mark.parametrize(
    ("sentences", "message"),
    [
        (FRAME, "pass one column"),
        ([{"tokens": ["Ada"]}], "sentence 0 is a dict"),
        ([[("Ada", "B-PER")]], "every token must be a string"),
    ],
)
def test_tag_tokens_takes_only_tokens(sentences, message):
    with pytest.raises(TypeError, match=message):
        phrasemark.Tagger(TAGGER).tag_tokens(sentences)


@pytest.mark.parametrize("train", [[[("Ada", "B-PER")]], FRAME, {"tokens": []}])
def test_labels_are_given_by_path(train):
    with pytest.raises(TypeError, match="train takes a file's path"):
        phrasemark.evaluate((["a"], [[1.0]]), "ner", train=train)


@pytest.mark.parametrize(("corpus", "message"), [(["a sentence"], "list of tokens"), (FRAME, "one column")])
def test_train_takes_no_raw_sentences(corpus, message):
    with pytest.raises(TypeError, match=message):
        phrasemark.train(corpus)


def test_a_missing_file_with_a_space_in_its_name_is_still_missing():
    with pytest.raises(FileNotFoundError):
        phrasemark.train("my corpus.txt")
