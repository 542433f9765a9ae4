"""The classifier, as scikit-learn and the command line see it; and verdicts on predictions in memory."""

import json
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone, is_classifier
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from phrasemark import Classifier, compare_labels, compare_tags

SUBJECTS = {"food": ["pizza", "soup", "salad"], "music": ["jazz", "songs", "drums"], "weather": ["rain", "snow", "fog"]}
FRAMES = ["I like {}", "No {}, thanks", "Tell me about the {}", "More {} today?"]
FRAME = pd.DataFrame(
    [(frame.format(word), label) for frame in FRAMES for label, words in SUBJECTS.items() for word in words],
    columns=["text", "label"],
)


def test_it_has_the_bytes_and_the_scores_of_the_command(cli):
    FRAME.to_csv("train.csv", header=False, index=False)
    cli("classify train train.csv -o theirs")
    Classifier().fit(FRAME["text"], FRAME["label"]).save("ours")
    assert Path("ours").read_bytes() == Path("theirs").read_bytes()

    classifier = Classifier.load("theirs")
    row = json.loads(cli("classify predict theirs --json --explain", "some loud jazz"))
    assert classifier.classify(["some loud jazz"]) == [[(row["label"], row["score"])]]
    assert classifier.predict_proba(["some loud jazz"]).max() == pytest.approx(row["score"], abs=1e-4)
    assert classifier.explain("some loud jazz")[0] == ("jazz", row["words"][0]["weight"])
    assert classifier.classify(["a tax return", ""], threshold=0.95) == [[], []]
    assert classifier.info() == json.loads(cli("model info theirs --json"))


def test_labels_keep_their_type_and_order():
    numbers = FRAME["label"].map({"food": 10, "music": 2, "weather": -1})
    classifier = Classifier(no_base=True, class_weight={10: 2}).fit(list(FRAME["text"]), numbers.to_numpy())
    assert classifier.classes_.tolist() == [-1, 2, 10]
    assert classifier.predict(["rain", "jazz", "pizza"]).tolist() == [-1, 2, 10]
    scores = classifier.predict_proba(np.array(["rain", "jazz", "pizza"]))
    assert scores.argmax(axis=1).tolist() == [0, 1, 2]
    np.testing.assert_allclose(scores.sum(axis=1), 1)
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(classifier)).predict_proba(["rain"]), scores[:1])
    assert classifier.predict([]).shape == (0,)


def test_it_works_in_scikit_learns_tools():
    classifier = Classifier(no_base=True, seed=3)
    assert is_classifier(classifier) and clone(classifier).get_params() == classifier.get_params()
    assert repr(classifier) == "Classifier(no_base=True, seed=3)"
    pipeline = make_pipeline(FunctionTransformer(lambda texts: texts.str.lower()), classifier)
    assert cross_val_score(pipeline, FRAME["text"], FRAME["label"], cv=3).min() > 0.9
    assert cross_val_score(classifier, FRAME[["text"]], FRAME["label"], cv=2, scoring="neg_log_loss").min() > -0.7
    scores = cross_val_predict(classifier, list(FRAME["text"]), FRAME["label"], cv=2, method="predict_proba", n_jobs=2)
    assert scores.shape == (len(FRAME), 3)
    search = GridSearchCV(classifier, {"cost": [0.1, 1.0]}, cv=2).fit(FRAME["text"], FRAME["label"])
    assert search.best_estimator_.info()["settings"]["cost"] == search.best_params_["cost"]
    with pytest.raises(NotFittedError):
        clone(search.best_estimator_).predict(["jazz"])


def test_pairs_and_several_labels():
    words = [word for words in SUBJECTS.values() for word in words]
    pairs = pd.DataFrame([(f"we had {a}", f"they had {b}") for a in words for b in (a, "nothing else")])
    classifier = Classifier(no_base=True).fit(pairs, [True, False] * len(words))
    assert classifier.predict([("we had tea", "they had tea")]).tolist() == [True]
    with pytest.raises(ValueError, match="takes a pair"):
        classifier.predict(["we had tea"])

    subject = {word: label for label, words in SUBJECTS.items() for word in words}
    texts = [f"{a} and {b}" for a in words for b in words]
    lists = [{subject[a], subject[b]} for a in words for b in words]
    assert Classifier(no_base=True).fit(texts, lists).predict(["fog and jazz"])[0] == ["music", "weather"]
    matrix = np.array([[label in labels for label in SUBJECTS] for labels in lists], dtype=int)
    classifier = Classifier(no_base=True).fit(texts, matrix)
    assert classifier.predict(["fog and jazz"]).tolist() == [[0, 1, 1]]
    assert classifier.score(texts, matrix) == 1


@pytest.mark.parametrize(
    ("texts", "labels", "error", "message"),
    [
        ("a text", ["a"], TypeError, "X is a str"),
        (["a", None], ["a", "b"], TypeError, "row 1 of X holds None"),
        (np.zeros((2, 5)), ["a", "b"], ValueError, "row 0 of X has 5 items"),
        (["a", "b"], ["a"], ValueError, "X has 2 rows and y has 1"),
        (["a", "b"], ["a", "a"], ValueError, "only one class"),
    ],
)
def test_wrong_data_is_refused(texts, labels, error, message):
    with pytest.raises(error, match=message):
        Classifier(no_base=True).fit(texts, labels)


def test_labels_in_memory_get_the_commands_verdicts(cli):
    gold = np.arange(100) % 2
    good, bad = (np.where(np.arange(100) < wrong, 1 - gold, gold) for wrong in (3, 20))
    for name, labels in {"gold": gold, "good": good, "bad": bad}.items():
        np.savetxt(name, labels, fmt="%d")
    verdicts = compare_labels(gold, {"good": pd.Series(good), "bad": list(bad.astype(float))})
    assert verdicts == json.loads(cli("classify compare --gold gold good bad --json"))
    assert str(verdicts).startswith("good beats bad by 17.00 points")

    seeds = compare_labels(
        gold, {"both": [good, bad], "files": ["good", "bad"]}, texts=[f"row {n}" for n in range(100)]
    )
    assert [system["runs"] for system in seeds["systems"]] == [[97, 80], [97, 80]]
    with pytest.raises(ValueError, match="short:100: has no prediction for gold:100"):
        compare_labels(gold, {"good": good, "short": bad[:-1]})


def test_tags_in_memory_get_verdicts_with_or_without_tokens():
    gold = [["B-PER", "O", "B-LOC"]] * 30
    worse = [["O", "O", "B-LOC"]] * 15 + gold[15:]
    bare = compare_tags(gold, {"a": gold, "b": [worse, worse]})
    assert [system["runs"] for system in bare["systems"]] == [[100], [pytest.approx(85.7143)] * 2]
    with_tokens = compare_tags([(["Ada", "left", "Rome"], tags) for tags in gold], {"a": gold, "b": worse})
    verdict = with_tokens["verdicts"][0]
    assert (verdict["winner"], verdict["examples"][0]["rival_answer"]) == ("a", "Rome [LOC]")
