import json
from pathlib import Path

import pytest

from phrasemark import Entity, Tagger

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
