"""A script written against release 939096f. It uses every name and keyword of that release, and must keep passing."""

import pathlib

import numpy as np
import pytest

import phrasemark

ROOT = pathlib.Path(__file__).parents[2]
RELEASE = ROOT / "tests/fixtures/release-1"
SAMPLE = ROOT / "datasets/sample"
VECTORS = RELEASE / "vectors.bin"
CORPUS = RELEASE / "corpus.txt"

pytestmark = pytest.mark.filterwarnings("ignore")


def test_vectors():
    assert phrasemark.__version__.count(".") == 2
    vectors = phrasemark.Vectors(["a", "b"], [[1, 0], [0, 2]])
    assert (vectors.words, len(vectors), list(vectors)) == (("a", "b"), 2, ["a", "b"])
    assert "A" in vectors and vectors["b"].tolist() == [0, 2] and vectors.matrix.dtype == np.float32
    vectors.save("saved", format="glove", progress=False)
    loaded = phrasemark.Vectors.load("saved", progress=False)
    assert np.array_equal(phrasemark.Vectors.from_gensim(loaded.to_gensim()).matrix, vectors.matrix)


@pytest.mark.parametrize(
    "options",
    [
        dict(threads=1, simd="plain", cache="cache", mirror=".", offline=True, progress=False),
        dict(model="sphrase-r", window=2, min_count=2, negative=3, sample=0.01, learning_rate=0.02, seed=2, shards=2),
        dict(subwords=True, buckets=100),
        dict(objective="sampled-softmax", batch=100, candidates=10),
        dict(model="skipb", skip=3, max_skip_bigrams=100, count_memory=16, min_count=1),
        dict(model="lexicon", lexicon=[SAMPLE / "phrases.txt"], filter=True),
        dict(format="text", phrases=SAMPLE / "phrases.txt", lowercase=True, zero_digits=True, drop_repeats=True),
        dict(boundaries="npmi", threshold=0.4, max_tokens=900),
        dict(output="saved", to="binary", checkpoint_every=0.0, restart=True),
    ],
)
def test_training_options(options):
    assert phrasemark.train(CORPUS, dim=4, epochs=1, **options).matrix.shape[1] == 4


def test_training_inputs():
    sentences = [(["flights", "to", "New", "York"], [(2, 4)]), ["no", "phrase"]] * 10
    assert len(phrasemark.train(iter(sentences), model="joined", dim=4)) == 5
    pathlib.Path("rows").write_text('{"said": "one two"}\n' * 10)
    assert phrasemark.train(["rows"], text_field="said", dim=4).words == ("one", "two")


@pytest.mark.parametrize(
    ("task", "options"),
    [
        ("ner", dict(train=RELEASE / "train.conll", dev=RELEASE / "dev.conll", test=RELEASE / "dev.conll", epochs=1)),
        ("ner", dict(ner_train=RELEASE / "train.conll", ner_test=RELEASE / "dev.conll", set={"ner.tagger.epochs": 1})),
        ("ner", dict(epochs=1, token_column=1, tag_column=2, comments=True, delimiter=" ")),
        ("analogy", dict(questions=SAMPLE / "analogies.txt", cap=100, exact_case=True)),
        ("similarity", dict(pairs=SAMPLE / "similarity.tsv")),
        ("phrases", dict(phrases=SAMPLE / "phrases.txt")),
        ("animacy", dict(coref=SAMPLE / "coreference.conll", folds=3, export="rows")),
        ("paraphrase", dict(train=SAMPLE / "paraphrase-train.tsv", test=SAMPLE / "paraphrase-test.tsv", align=True)),
    ],
)
def test_evaluation_options(task, options):
    seeds = {"seeds": 1} if task == "ner" else {}
    records = phrasemark.evaluate(VECTORS, task, profile="sample", progress=False, **seeds, **options).records()
    assert {"task", "dataset", "system", "metric", "subset", "window", "value"} <= records[0].keys()
    assert records[0]["task"] == task and "vectors.bin" in {record["system"] for record in records}


def test_skip_bigrams_combined_with_their_words():
    vectors = phrasemark.train(SAMPLE / "corpus.txt", model="skipb", dim=4, epochs=1, min_count=2)
    alone = phrasemark.evaluate(vectors, "animacy", profile="sample")
    combined = phrasemark.evaluate(vectors, "animacy", profile="sample", combine=True)
    assert len(combined.records()) > len(alone.records())


def test_comparisons_and_results():
    vectors = phrasemark.Vectors.load(VECTORS)
    results = phrasemark.compare(
        {"file": VECTORS, "array": (vectors.words, np.sign(vectors.matrix)), "gensim": [vectors.to_gensim()]},
        only=["ner", "paraphrase"],
        profile="sample",
        shared_vocab=True,
        seeds=2,
        ner_train=RELEASE / "train.conll",
        ner_dev=RELEASE / "dev.conll",
        ner_test=[RELEASE / "dev.conll"],
        pairs_train=SAMPLE / "paraphrase-train.tsv",
        pairs_test=SAMPLE / "paraphrase-test.tsv",
        set={"ner.tagger.epochs": 1},
    )
    assert {"claim", "system", "rival", "verdict", "difference", "low", "high", "p"} <= results.verdicts()[0].keys()
    results.save("report")
    assert phrasemark.Results.load("report").records() == results.records()
    assert "array" in repr(results)
    first = phrasemark.Results.load(RELEASE / "beyond.json").verdicts()[0]
    assert (first["claim"], round(first["difference"], 2)) == ("subwords beats word2vec at NER on sample", 1.57)


def test_tagger():
    tagger = phrasemark.Tagger(RELEASE / "tagger.bin", threads=1, simd="plain")
    assert tagger.types == ["LOC", "MISC", "ORG", "PER"]
    rows = [line.split("\t") for line in (RELEASE / "text-tags.conll").read_text(encoding="utf-8").splitlines() if line]
    lines = (RELEASE / "text.txt").read_text(encoding="utf-8").splitlines()
    found = tagger.tag(lines, progress=False)
    assert [entity.type for own in found for entity in own] == [tag[2:] for _, tag in rows if tag.startswith("B-")]
    text, kind, start, end = tagger.tag(lines[0])[0]
    assert phrasemark.Entity(text, kind, start, end) == found[0][0] and lines[0][start:end] == text
    tokens = ["Oliver", "Twist", "works", "in", "New", "York", "."]
    entities = tagger.tag_tokens([tokens])[0]
    assert entities and all(" ".join(tokens[entity.start : entity.end]) == entity.text for entity in entities)


def test_exceptions():
    with pytest.raises(FileNotFoundError):
        phrasemark.Vectors.load("absent")
    with pytest.raises(ValueError):
        phrasemark.train(CORPUS, dim=0)
    with pytest.raises(TypeError):
        phrasemark.train(CORPUS, dims=4)
