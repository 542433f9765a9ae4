"""Streams of texts, and models in other processes."""

import itertools
import multiprocessing
import pickle
import subprocess
import sys
from pathlib import Path

import pytest

import phrasemark

FIXTURES = Path(__file__).parents[2] / "tests" / "fixtures"
TEXTS = ["Ada Lovelace lived in London.", "", "🌧 Will it rain in Paris?", "Play some jazz.\r\nThanks, Zoë"] * 3


@pytest.fixture(scope="module")
def tagger():
    return phrasemark.Tagger()


@pytest.fixture(scope="module")
def classifier():
    return phrasemark.Classifier.load(FIXTURES / "classifier-1.bin")


def with_scores(found):
    return [[(*entity, entity.score) for entity in entities] for entities in found]


@pytest.mark.parametrize("batch_size", [1, 5, 1000])
def test_a_stream_gets_the_answers_of_a_list(tagger, classifier, batch_size):
    assert with_scores(tagger.pipe(iter(TEXTS), batch_size=batch_size)) == with_scores(tagger.tag(TEXTS))
    assert list(classifier.pipe(iter(TEXTS), batch_size=batch_size)) == classifier.classify(TEXTS)
    assert not any(tagger.pipe(TEXTS, threshold=1.0)) and not any(classifier.pipe(TEXTS, threshold=1.0))


def test_a_stream_is_read_no_further_than_its_batch(tagger, classifier):
    for model in (tagger, classifier):
        numbers = itertools.count()
        assert next(model.pipe((f"Ada Lovelace met {number} people." for number in numbers), batch_size=7))
        assert next(numbers) == 7
    numbers = itertools.count()
    next(classifier.pipe("rain " * 100_000 for _ in numbers))
    assert next(numbers) == 2


def test_pairs_are_streamed_too():
    pairs = [("We had rain", "We had no rain"), ("We had 2 good songs", "We had songs")]
    classifier = phrasemark.Classifier.load(FIXTURES / "classifier-1-pairs.bin")
    assert [given[0].label for given in classifier.pipe(iter(pairs))] == ["contradicts", "entails"]


def test_a_wrong_stream_is_refused_with_its_place(tagger, classifier):
    for model in (tagger, classifier):
        with pytest.raises(TypeError, match="one string"):
            model.pipe("Ada")
        with pytest.raises(ValueError, match="batch_size"):
            model.pipe(TEXTS, batch_size=0)
        with pytest.raises(TypeError, match=" 12 .*None"):
            list(model.pipe([*TEXTS, None], batch_size=5))


INHERITED = {}


def tag_with_inherited(text):
    return INHERITED["tagger"].tag(text)


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_a_model_that_has_been_used_works_in_another_process(tagger, classifier, method):
    expected = with_scores(tagger.tag(TEXTS))
    INHERITED["tagger"] = tagger
    with multiprocessing.get_context(method).Pool(2) as pool:
        assert with_scores(pool.map_async(tagger.tag, TEXTS, chunksize=6).get(60)) == expected
        assert pool.apply_async(classifier.classify, [TEXTS]).get(60) == classifier.classify(TEXTS)
        if method == "fork":
            assert with_scores(pool.map_async(tag_with_inherited, TEXTS).get(60)) == expected


def test_an_entity_keeps_its_score_in_a_pickle(tagger):
    found = tagger.tag(TEXTS)
    assert with_scores(pickle.loads(pickle.dumps(found))) == with_scores(found)


def test_importing_loads_no_optional_package():
    script = "import sys, phrasemark; print(*{'spacy', 'sklearn', 'gensim', 'pandas'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == ""
