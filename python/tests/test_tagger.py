import json
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from phrasemark import Entity, Tagger, Vectors

FIXTURE = Path(__file__).parents[2] / "tests/fixtures/tagger-1.bin"


def test_offsets_are_in_characters_across_lines():
    text = "“Café…”\r\n\nJane Eyre sailed to Oslo."
    found = Tagger(FIXTURE).tag(text)
    assert found[-2:] == [Entity("Jane Eyre", "PER", 10, 19), Entity("Oslo", "LOC", 30, 34)]
    assert all(text[entity.start : entity.end] == entity.text for entity in found)


def test_many_texts_get_the_command_lines_entities(cli):
    Path("tagger").write_bytes(FIXTURE.read_bytes())
    texts = cli("corpus text data:sample/ner-test.conll").replace("[[", "").replace("]]", "").splitlines()
    printed = cli("ner tag tagger --input text --json", "\n".join(texts)).splitlines()
    expected = [[Entity(**entity) for entity in json.loads(line)["entities"]] for line in printed]
    assert any(expected) and Tagger("tagger").tag(iter(["", *texts])) == [[], *expected]


def test_tokens_get_spans_of_tokens():
    tagger = Tagger(FIXTURE)
    found = tagger.tag_tokens([[], ("Jane", "Eyre", "sailed", "to", "Oslo", ".")])
    assert found == [[], [("Jane Eyre", "PER", 0, 2), ("Oslo", "LOC", 4, 5)]] and "PER" in tagger.types
    with pytest.raises(TypeError, match="list of tokens"):
        tagger.tag_tokens(["Jane", "Eyre"])


def test_another_kind_of_file_is_refused():
    with pytest.raises(ValueError, match="tagger"):
        Tagger(__file__)


def test_the_built_in_tagger_scores_each_entity_and_takes_a_threshold():
    tagger = Tagger()
    text = "Ada Lovelace lived in London."
    found = tagger.tag(text)
    assert found == [("Ada Lovelace", "PER", 0, 12), ("London", "LOC", 22, 28)]
    lowest = min(entity.score for entity in found)
    assert 0.5 < lowest < 1 and "score=" in repr(found[0])
    assert tagger.tag(text, threshold=lowest) == found
    assert len(tagger.tag(text, threshold=lowest + 0.00005)) < 2
    assert pickle.loads(pickle.dumps(found))[0].score == found[0].score
    with pytest.raises(ValueError, match="threshold"):
        tagger.tag(text, threshold=50)


def test_training_gives_the_command_lines_bytes_and_scores(cli):
    line = "ner train data:sample/ner-train.conll --test data:sample/ner-test.conll --epochs 2 --seed 3 -o theirs"
    printed = json.loads(cli(f"{line} --json"))
    tagger = Tagger.train("data:sample/ner-train.conll", epochs=2, seed=3)
    tagger.save("ours")
    assert Path("ours").read_bytes() == Path("theirs").read_bytes()
    for copy in (tagger, Tagger.load("ours"), pickle.loads(pickle.dumps(tagger))):
        score = copy.score("data:sample/ner-test.conll")
        assert round(score["f1"], 2) == printed["test_f1"] > 0
    assert sum(own["correct"] for own in score["types"].values()) == score["correct"]
    assert tagger.info() == json.loads(cli("model info theirs --json"))


DRUGS = ["aspirin", "codeine", "zinc"] * 15
TOKENS = [["take", drug, "daily"] for drug in DRUGS]
FORMS = {
    "tokens and tags": ([(tokens, ["O", "B-DRUG", "O"]) for tokens in TOKENS], {}),
    "arrays": ([(np.array(tokens), np.array([0, 1, 0])) for tokens in TOKENS], {"tag_names": ["O", "B-DRUG"]}),
    "text and spans": ([(f"take {drug} daily", [(5, 5 + len(drug), "DRUG")]) for drug in DRUGS], {}),
    "spacy": ([(f"take {drug} daily", {"entities": [(5, 5 + len(drug), "DRUG")]}) for drug in DRUGS], {}),
    "entities": ([(f"take {drug} daily", [Entity(drug, "DRUG", 5, 5 + len(drug))]) for drug in DRUGS], {}),
    "frame": (pd.DataFrame({"tokens": TOKENS, "ner_tags": [["O", "B-DRUG", "O"]] * len(TOKENS)}), {}),
}


@pytest.mark.parametrize("form", FORMS)
def test_labels_in_memory_train_and_score(form):
    labels, options = FORMS[form]
    tagger = Tagger.train(labels, epochs=10, hidden=8, no_base=True, **options)
    assert tagger.tag("take zinc daily") == [("zinc", "DRUG", 5, 9)]
    assert tagger.score(labels, **options)["f1"] == 100


def test_training_takes_vectors_and_a_tagger_from_memory():
    labels = FORMS["text and spans"][0]
    vectors = Vectors(["take", "zinc"], np.eye(2))
    assert "2 vectors of 2 values" in Tagger.train(labels, vectors=vectors, epochs=1).info()["data"]
    assert Tagger.train(labels, start=Tagger(), epochs=1).types == ["LOC", "ORG", "PER", "DRUG"]


@pytest.mark.parametrize(
    ("labels", "error", "message"),
    [
        ([], ValueError, "empty"),
        (["take zinc"], TypeError, "labels:1"),
        ([("take zinc", "DRUG")], TypeError, "labels:1"),
        ([(["a"], ["B-X"]), (["a", "b"], ["O"])], ValueError, "labels:2"),
        ([("take zinc", [(5, 99, "DRUG")])], ValueError, "labels:1"),
    ],
)
def test_bad_labels_in_memory_are_refused_with_their_place(labels, error, message):
    with pytest.raises(error, match=message):
        Tagger.train(labels)
