"""The components, which spaCy must find by their entry points alone."""

import inspect
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import spacy
from spacy.tokens import Doc

import phrasemark

FIXTURES = Path(__file__).parents[2] / "tests" / "fixtures"
TEXT = "🎉 Ada Lovelace lived in London."


def pipeline(**config):
    nlp = spacy.blank("en")
    nlp.add_pipe("phrasemark_ner", config=config)
    return nlp


def entities(doc):
    return [(span.text, span.label_) for span in doc.ents]


def test_the_entities_are_the_taggers():
    found = [(s.text, s.label_, s.start_char, s.end_char, s._.phrasemark_score) for s in pipeline()(TEXT).ents]
    assert len(found) == 2 and found == [(*entity, entity.score) for entity in phrasemark.Tagger().tag(TEXT)]
    assert entities(pipeline(threshold=1.0)(TEXT)) == []


def test_earlier_entities_stay_unless_they_are_overwritten():
    for overwrite, first in [(False, ("Ada", "LANGUAGE")), (True, ("Ada Lovelace", "PER"))]:
        nlp = pipeline(overwrite=overwrite)
        nlp.add_pipe("entity_ruler", first=True).add_patterns([{"label": "LANGUAGE", "pattern": "Ada"}])
        assert entities(nlp(TEXT)) == [first, ("London", "LOC")]


def test_entities_within_one_token_become_one():
    nlp = pipeline()
    assert entities(nlp(Doc(nlp.vocab, [TEXT], [False]))) == [(TEXT, "PER")]


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize("processes", [1, 2])
def test_a_stream_gets_the_same_entities(processes):
    nlp = pipeline()
    texts = [TEXT, "", "Grace Hopper joined the United States Navy."] * 4
    expected = [entities(nlp(text)) for text in texts]
    assert [entities(doc) for doc in nlp.pipe(texts, batch_size=5, n_process=processes)] == expected


def test_a_saved_pipeline_holds_its_models():
    shutil.copy(FIXTURES / "classifier-1.bin", "topics")
    nlp = pipeline()
    nlp.add_pipe("phrasemark_textcat", config={"model": "topics"})
    doc = nlp("Will it rain in London?")
    assert list(doc.cats.values()) == list(phrasemark.Classifier.load("topics").predict_proba([doc.text])[0])
    nlp.to_disk("pipeline")
    stored = nlp.to_bytes()
    Path("topics").unlink()

    copy = spacy.util.load_model_from_config(nlp.config).from_bytes(stored)(doc.text)
    assert (entities(copy), copy.cats) == (entities(doc), doc.cats)
    script = f"import spacy; doc = spacy.load('pipeline')({doc.text!r})"
    script += "; print(*doc.ents, max(doc.cats, key=doc.cats.get))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "London weather\n"


@pytest.mark.parametrize("factory", ["phrasemark_ner", "phrasemark_textcat"])
def test_probing_a_component_reads_no_file(factory):
    # spaCy probes attributes while it builds a saved pipeline, in an order that changes from run to run.
    component = spacy.blank("en").add_pipe(factory, config={"model": "gone"})
    assert "model" not in dict(inspect.getmembers(component))


def test_a_model_of_the_wrong_kind_is_refused():
    with pytest.raises(ValueError, match="classifier-1.bin"):
        pipeline(model=str(FIXTURES / "classifier-1.bin"))(TEXT)
